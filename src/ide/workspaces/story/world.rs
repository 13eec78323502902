//! What there is, what can be true of it, and how the story starts and ends.

use egui::Ui;
use lucide_icons::Icon;

use super::{
    clauses::{ClauseKind, Clauses, is_wish},
    forms::{FormContext, TypedNames, card, new_name, scrolled_cards},
    requests::StoryCommand,
};
use crate::{
    editing::story::object_for,
    ide::{theme::Tokens, widgets},
    sandbox::stage::Scene,
    story::{
        SourceKind, SourceSpan,
        pddl::{
            outline::{Declared, Splice},
            tree,
        },
    },
};

pub fn show(ui: &mut Ui, forms: FormContext<'_>, typed_names: &mut TypedNames) {
    scrolled_cards(ui, "world", |ui| {
        ending(ui, forms);
        start(ui, forms);
        card(
            ui,
            "Objects",
            "Each with its type, what prose calls it, and what it is in the game.",
            |ui| objects(ui, forms, typed_names),
        );
        card(ui, "Types", "Each is a kind of another.", |ui| types(ui, forms, typed_names));
        card(ui, "Facts", "What can be true, and how the game shows it.", |ui| {
            predicates(ui, forms, typed_names)
        });
        card(ui, "Hope", "What the reader hopes for. Left empty, it is the ending.", |ui| {
            hope(ui, forms)
        });
    });
}

const NAME_WIDTH: f32 = 120.0;

fn objects(ui: &mut Ui, forms: FormContext<'_>, typed_names: &mut TypedNames) {
    let (outline, file) = (forms.outline, forms.file);
    for object in &outline.objects {
        let name = &object.name;
        ui.horizontal(|ui| {
            widgets::cell(ui, NAME_WIDTH, name);
            forms.type_menu(ui, &format!("Type of {name}"), object);
            let width = ((ui.available_width() - 48.0) / 2.0).clamp(60.0, 220.0);
            forms.entry_field(
                ui,
                &format!("Name of {name}"),
                (|it| &mut it.names, name),
                file.names.get(name),
                name,
                width,
            );
            match &forms.open.scene.1 {
                Some(scene) => thing(ui, forms, scene, name, width),
                None => {
                    forms.entry_field(
                        ui,
                        &format!("Id of {name}"),
                        (|it| &mut it.entities, name),
                        file.entities.get(name),
                        name,
                        width,
                    );
                }
            }
            if widgets::tool(ui, Icon::X, &format!("Remove the object {name}")).clicked() {
                let splices = outline
                    .remove_facts(name, false)
                    .into_iter()
                    .chain([object.remove(outline.source_of(object))]);
                forms.splice_and_revise(format!("remove the object {name}"), splices, |file| {
                    file.forget_object(name)
                });
            }
        });
    }
    if let Some(name) = new_name(ui, "object", "object", typed_names, |name| {
        outline.objects.iter().any(|it| it.name == name)
    }) {
        forms.splice(
            format!("add the object {name}"),
            [outline.declare(":objects", &name, "object")],
        );
    }
    let things = forms.open.scene.1.iter().flat_map(|scene| &scene.things);
    let lacking = things.filter(|piece| object_for(outline, file, &piece.id).is_none()).count();
    if lacking > 0 {
        let label = format!("Add {} from the scene", widgets::count(lacking, "thing"));
        forms.cx.out.on(widgets::button(ui, Icon::Armchair, &label), StoryCommand::FillFromScene);
    }
}

/// The menu of the scene's things, of which an object stands for one.
fn thing(ui: &mut Ui, forms: FormContext<'_>, scene: &Scene, object: &str, width: f32) {
    let piece = scene.piece(forms.file.entities.get(object).map_or(object, |id| id));
    let current = piece.map_or("nothing in the scene".into(), |piece| scene.label(piece));
    let things = scene.things.iter().map(|piece| (&piece.id, scene.label(piece)));
    if let Some(id) = widgets::menu(ui, &format!("Thing of {object}"), &current, width, things) {
        forms.revise(format!("choose the thing of {object}"), |file| {
            file.entities.insert(object.into(), id.to_string());
        });
    }
}

fn types(ui: &mut Ui, forms: FormContext<'_>, typed_names: &mut TypedNames) {
    let outline = forms.outline;
    for (index, kind) in outline.types.iter().enumerate() {
        let name = &kind.name;
        let row = |ui: &mut Ui| {
            widgets::cell(ui, NAME_WIDTH, name);
            forms.type_menu(ui, &format!("Parent of {name}"), kind);
            if widgets::tool(ui, Icon::X, &format!("Remove the type {name}")).clicked() {
                forms.splice(
                    format!("remove the type {name}"),
                    [kind.remove(outline.source_of(kind))],
                );
            }
        };
        ui.push_id(index, |ui| ui.horizontal(row));
    }
    if let Some(name) = new_name(ui, "type", "type", typed_names, |name| {
        outline.type_names().iter().any(|it| it == name)
    }) {
        forms.splice(format!("add the type {name}"), [outline.declare(":types", &name, "object")]);
    }
}

fn predicates(ui: &mut Ui, forms: FormContext<'_>, typed_names: &mut TypedNames) {
    let (outline, tokens) = (forms.outline, Tokens::of(ui));
    for (index, predicate) in outline.predicates().enumerate() {
        let (name, source) = (predicate.head(), outline.source(predicate.span));
        let tools = |ui: &mut Ui| {
            if widgets::tool(ui, Icon::Trash, &format!("Remove the fact {name}")).clicked() {
                let splices = outline
                    .remove_facts(name, true)
                    .into_iter()
                    .chain([Splice::erase(source, predicate.span)]);
                forms.splice_and_revise(format!("remove the fact {name}"), splices, |file| {
                    drop(file.facts.remove(name))
                });
            }
            forms.cx.out.on(
                widgets::tool(ui, Icon::Link, &format!("Bind {name} to the game")),
                StoryCommand::Bind(name.into()),
            );
            widgets::aside(
                ui,
                forms.file.facts.get(name).map_or("not bound to the game", String::as_str),
            );
        };
        let add = |variable: &str, kind: &str| {
            Declared::add(source, predicate, predicate.rest(), variable, kind)
        };
        ui.push_id(index, |ui| {
            widgets::line(ui, |ui| ui.colored_label(tokens.keyword, name), tools);
            ui.horizontal_wrapped(|ui| {
                forms.variables(ui, name, predicate.rest(), add, typed_names)
            });
            ui.separator();
        });
    }
    if let Some(name) = new_name(ui, "fact", "fact", typed_names, |name| {
        outline.predicates().any(|it| it.head() == name)
    }) {
        forms.splice(
            format!("add the fact {name}"),
            [outline.add(":predicates", &format!("({name})"))],
        );
    }
}

/// A card with the clauses of a section of the problem. `show` gets that section's nodes, and a way
/// to add one.
fn problem_card(
    ui: &mut Ui,
    forms: FormContext<'_>,
    (name, advice): (&str, &str),
    (head, kind): (&str, ClauseKind),
    show: impl FnOnce(&mut Ui, Clauses<'_>, &[tree::Node], &dyn Fn(&str) -> Splice),
) {
    let (outline, send) =
        (forms.outline, |label: String, splices: Vec<Splice>| forms.splice(label, splices));
    let section = outline.sections(head).find(|section| section.span.part == SourceKind::Problem);
    let clauses = Clauses {
        outline,
        file: forms.file,
        source: outline.sources.text(SourceKind::Problem),
        name: name.into(),
        kind,
        scope: Vec::new(),
        send: &send,
    };
    let nodes = section.map_or(&[][..], tree::Node::rest);
    card(ui, name, advice, |ui| show(ui, clauses, nodes, &|text| outline.add(head, text)));
}

fn ending(ui: &mut Ui, forms: FormContext<'_>) {
    let (words, section) =
        (("Ending", "What must be true at last."), (":goal", ClauseKind::Condition));
    problem_card(ui, forms, words, section, |ui, clauses, nodes, add| {
        clauses.slot(ui, nodes.first(), add)
    });
}

fn start(ui: &mut Ui, forms: FormContext<'_>) {
    let words = ("Start", "What is true at first. All else is false.");
    let wishes =
        ("Wants", "The goals that characters have at first. Actions can give them others.");
    for (words, kind) in [(words, ClauseKind::Facts), (wishes, ClauseKind::Wishes)] {
        problem_card(ui, forms, words, (":init", kind), |ui, clauses, nodes, add| {
            let own = nodes.iter().filter(|node| is_wish(node) == (kind == ClauseKind::Wishes));
            clauses.rows(ui, &own.cloned().collect::<Vec<_>>(), false, add)
        });
    }
}

fn hope(ui: &mut Ui, forms: FormContext<'_>) {
    let source = forms.file.suspense.hope.as_deref().unwrap_or("(and)");
    let send = |label: String, splices: Vec<Splice>| {
        forms.revise(label, |file| {
            file.suspense.hope = Some(Splice::apply(source, &splices)).filter(|it| it != "(and)")
        });
    };
    let nodes = tree::parse(source, SourceKind::Story, &mut Vec::new()).unwrap_or_default();
    let clauses = Clauses {
        outline: forms.outline,
        file: forms.file,
        source,
        name: "Hope".into(),
        kind: ClauseKind::Condition,
        scope: vec![],
        send: &send,
    };
    let whole = SourceSpan { part: SourceKind::Story, start: 0, end: source.len() };
    clauses.slot(ui, nodes.first(), &|text| Splice::replace(whole, text));
}
