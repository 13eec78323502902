//! What the story file says of one action: its sentence, its failure modes and how it is mediated.

use egui::{TextEdit, Ui};
use lucide_icons::Icon;

use super::{binding, forms::FormContext};
use crate::{
    ide::widgets,
    story::{
        StoryFile,
        pddl::{outline::Splice, plain_name, tree::Node},
    },
};

type List = fn(&mut StoryFile) -> &mut Vec<String>;

pub fn show(ui: &mut Ui, forms: FormContext<'_>, name: &str, action: &Node) {
    let params: Vec<String> =
        action.parameters().iter().map(|param| plain_name(&param.name)).collect();
    let (file, owned) = (forms.file, name.to_owned());
    widgets::section(ui, "Sentence", |ui| sentence(ui, forms, name, &params));
    if file.failure_modes.values().any(|modes| modes.contains(&owned)) {
        widgets::section(ui, "As a failure mode", |ui| {
            mark(ui, forms, name, "Avoid using it on a second object", &file.once, |it| {
                &mut it.once
            });
            mark(ui, forms, name, "Once seen, it always happens", &file.lasting, |it| {
                &mut it.lasting
            });
        });
    } else {
        widgets::section(ui, "Failure modes", |ui| failure_modes(ui, forms, name, action, &params));
        widgets::section(ui, "Mediation", |ui| {
            mark(ui, forms, name, "Prevent it whenever it threatens", &file.prevent, |it| {
                &mut it.prevent
            });
            mark(ui, forms, name, "Only observe it", &file.observed, |it| &mut it.observed);
            mark(ui, forms, name, "Plan it only as a repair", &file.repairs, |it| &mut it.repairs);
        });
    }
    widgets::section(ui, "Carried out by", |ui| binding::goals(ui, forms, name, &params));
}

fn sentence(ui: &mut Ui, forms: FormContext<'_>, name: &str, params: &[String]) {
    let old = forms.file.templates.get(name).cloned().unwrap_or_default();
    let mut text = old.clone();
    let field =
        TextEdit::multiline(&mut text).id_salt(name).desired_rows(2).desired_width(f32::INFINITY);
    ui.add(field.hint_text("How prose tells of it").return_key(None)).accessible_name("Sentence");
    ui.horizontal_wrapped(|ui| {
        for param in params {
            if ui
                .small_button(param)
                .accessible_name(format!("Put {param} in the sentence"))
                .clicked()
            {
                text = format!("{} {{{param}}}", text.trim_end()).trim_start().into();
            }
        }
    });
    if text != old {
        forms.keep_revising(format!("change the sentence of {name}"), |file| {
            file.templates.insert(name.into(), text);
            file.templates.retain(|_, template| !template.is_empty());
        });
    }
}

fn mark(
    ui: &mut Ui,
    forms: FormContext<'_>,
    name: &str,
    label: &str,
    marked: &[String],
    list: List,
) {
    let mut is_marked = marked.iter().any(|other| other == name);
    if ui.checkbox(&mut is_marked, label).changed() {
        forms.revise(format!("change how {name} is mediated"), |file| {
            list(file).retain(|other| other != name);
            list(file).extend(is_marked.then(|| name.to_owned()));
        });
    }
}

fn failure_modes(
    ui: &mut Ui,
    forms: FormContext<'_>,
    name: &str,
    action: &Node,
    params: &[String],
) {
    let (outline, old) =
        (forms.outline, forms.file.failure_modes.get(name).cloned().unwrap_or_default());
    let (mut modes, mut splices) = (old.clone(), Vec::new());
    for (at, mode) in old.iter().enumerate() {
        widgets::line(
            ui,
            |ui| ui.add(egui::Label::new(format!("{}. {mode}", at + 1)).truncate()),
            |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                if widgets::tool(ui, Icon::X, &format!("Remove the failure mode {mode}")).clicked()
                {
                    modes.remove(at);
                } else if at > 0
                    && widgets::tool(ui, Icon::ArrowUp, &format!("Prefer {mode}")).clicked()
                {
                    modes.swap(at, at - 1);
                }
            },
        );
    }
    let fits = |(other, node): &(&str, &Node)| {
        *other != name
            && node.parameters().len() == params.len()
            && !old.iter().any(|it| it == other)
    };
    let others = outline.actions().filter(fits).map(|(other, _)| (Some(other), other.to_owned()));
    let choices = [(None, "A new one, which changes nothing".to_owned())].into_iter().chain(others);
    match widgets::menu(ui, "Add a failure mode", "Add…", ui.available_width(), choices) {
        Some(Some(mode)) => modes.push(mode.into()),
        Some(None) => {
            let mut names = (1..).map(|number| {
                if number == 1 { format!("{name}-fails") } else { format!("{name}-fails-{number}") }
            });
            let mode = names
                .find(|mode| outline.actions().all(|(other, _)| other != mode))
                .unwrap_or_default();
            let copy = |key| {
                action.field(key).map_or("()", |node| &outline.source(node.span)[node.span.range()])
            };
            let (parameters, needs) = (copy(":parameters"), copy(":precondition"));
            let text = format!(
                "\n\n  (:action {mode}\n    :parameters {parameters}\n    :precondition {needs}\n    :effect (and))"
            );
            splices.push(Splice::after(action.span, text));
            modes.push(mode);
        }
        None => {}
    }
    if modes != old {
        forms.splice_and_revise(format!("change the failure modes of {name}"), splices, |file| {
            file.failure_modes.insert(name.into(), modes);
            file.failure_modes.retain(|_, modes| !modes.is_empty());
        });
    }
    let Some(last) = params.last().filter(|_| !old.is_empty()) else { return };
    let (blamed, choices) =
        (forms.file.blame.get(name).unwrap_or(last), params.iter().map(|it| (it, it.clone())));
    if let Some(param) =
        widgets::field(ui, "Blame", |ui, width| widgets::menu(ui, "Blame", blamed, width, choices))
    {
        forms.revise(format!("change what {name} blames"), |file| {
            drop(file.blame.insert(name.into(), param.clone()))
        });
    }
}
