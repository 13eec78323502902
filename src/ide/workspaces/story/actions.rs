//! The domain's actions: a list, and a form for one.

use egui::{Panel, Ui};
use lucide_icons::Icon;

use super::{
    clauses::{ClauseKind, Clauses},
    forms::{FormContext, TypedNames, card, new_name, scrolled_cards},
    requests::StoryCommand,
};
use crate::{
    ide::{file_list, theme::Tokens, widgets},
    story::pddl::{
        outline::{Declared, Outline, Splice},
        tree::Node,
    },
};

#[derive(Default)]
pub struct ActionsView {
    pub chosen: String,
}

impl ActionsView {
    pub fn selected<'a>(&self, outline: &'a Outline) -> Option<(&'a str, &'a Node)> {
        outline
            .actions()
            .find(|(name, _)| *name == self.chosen)
            .or_else(|| outline.actions().next())
    }

    pub fn show(&mut self, ui: &mut Ui, forms: FormContext<'_>, typed_names: &mut TypedNames) {
        let frame = Tokens::of(ui).panel_frame(8);
        Panel::left("story actions")
            .exact_size(168.0)
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| self.list(ui, forms, typed_names));
        match self.selected(forms.outline) {
            Some((name, action)) => {
                scrolled_cards(ui, name, |ui| form(ui, forms, name, action, typed_names))
            }
            None => widgets::canvas(ui, |ui| {
                let advice = "Add one at the left. It needs some facts to be true, and changes others. In a story with a scene, a take can show which.";
                widgets::empty(ui, Icon::Zap, "No actions yet", advice, |_| {});
            }),
        }
    }

    fn list(&mut self, ui: &mut Ui, forms: FormContext<'_>, typed_names: &mut TypedNames) {
        let (tokens, outline, selected) =
            (Tokens::of(ui), forms.outline, self.selected(forms.outline).map(|it| it.0));
        if forms.file.scene.is_some() {
            forms
                .cx
                .out
                .on(widgets::button(ui, Icon::Film, "From a take…"), StoryCommand::ProposeAction);
        }
        if let Some(name) = new_name(ui, "action", "action", typed_names, |name| {
            outline.actions().any(|it| it.0 == name)
        }) {
            let player = outline
                .objects
                .iter()
                .find(|object| Some(&object.name) == forms.file.player.as_ref());
            let doer = format!("?who - {}", player.map_or("object", |player| &player.kind));
            forms.splice(format!("add the action {name}"), [outline.add_action(&name, &doer)]);
            self.chosen = name;
        }
        widgets::scrolled(ui, "actions", |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (name, action) in outline.actions() {
                let is_faulty =
                    forms.open.notes.iter().any(|it| it.is_error && action.span.contains(it.span));
                let icon = match name.to_owned() {
                    _ if is_faulty => (Icon::CircleAlert, tokens.bad),
                    name if forms
                        .file
                        .failure_modes
                        .values()
                        .any(|modes| modes.contains(&name)) =>
                    {
                        (Icon::ShieldAlert, tokens.warning)
                    }
                    name if forms.file.repairs.contains(&name) => (Icon::Wrench, tokens.keyword),
                    _ => (Icon::Zap, tokens.weak),
                };
                if file_list::file(ui, "Action", name, icon, selected == Some(name)).clicked() {
                    self.chosen = name.into();
                }
            }
        });
    }
}

fn form(
    ui: &mut Ui,
    forms: FormContext<'_>,
    name: &str,
    action: &Node,
    typed_names: &mut TypedNames,
) {
    let source = forms.outline.source(action.span);
    let removal = |ui: &mut Ui| {
        if widgets::tool(ui, Icon::Trash, &format!("Remove the action {name}")).clicked() {
            let erased = [Splice::erase(source, action.span)];
            forms.splice_and_revise(format!("remove the action {name}"), erased, |file| {
                file.forget_action(name)
            });
        }
    };
    widgets::line(ui, |ui| ui.heading(name), removal);
    card(ui, "Parameters", "The first does it, unless only others act willingly.", |ui| {
        let list = action.field(":parameters");
        let add = |variable: &str, kind: &str| match list {
            Some(list) => Declared::add(source, list, &list.items, variable, kind),
            None => Splice::after(
                action.rest()[0].span,
                format!("\n    :parameters ({variable} - {kind})"),
            ),
        };
        ui.horizontal_wrapped(|ui| {
            forms.variables(ui, name, list.map_or(&[], |list| &list.items), add, typed_names)
        });
    });
    let advice = "Each needs a goal that it serves. With nobody ticked, it just happens.";
    card(ui, "Who acts willingly", advice, |ui| agents(ui, forms, name, action));
    let send =
        |label: String, splices: Vec<Splice>| forms.splice(format!("{label} of {name}"), splices);
    for (heading, advice, key, kind) in [
        (
            "Needs",
            "It can happen only when all of this holds.",
            ":precondition",
            ClauseKind::Condition,
        ),
        ("Effects", "What it changes.", ":effect", ClauseKind::Effect),
    ] {
        let (outline, scope) = (forms.outline, action.parameters());
        let clauses = Clauses {
            outline,
            file: forms.file,
            source,
            name: heading.into(),
            kind,
            scope,
            send: &send,
        };
        let create = |text: &str| Splice::append(source, action, &format!("{key} {text}"));
        card(ui, heading, advice, |ui| clauses.slot(ui, action.field(key), &create));
    }
}

fn agents(ui: &mut Ui, forms: FormContext<'_>, name: &str, action: &Node) {
    let agents = action.agents();
    let others = agents.iter().filter(|agent| !agent.starts_with('?')).cloned();
    ui.horizontal_wrapped(|ui| {
        for term in action.parameters().into_iter().map(|it| it.name).chain(others) {
            let (plain, mut is_agent) = (term.trim_start_matches('?'), agents.contains(&term));
            let tick = ui.checkbox(&mut is_agent, plain);
            if tick.accessible_name(format!("{plain} acts willingly")).changed() {
                let mut agents = agents.clone();
                agents.retain(|agent| *agent != term);
                agents.extend(is_agent.then(|| term.clone()));
                forms.splice(
                    format!("change who acts willingly in {name}"),
                    [action.set_agents(forms.outline.source(action.span), &agents)],
                );
            }
        }
    });
}
