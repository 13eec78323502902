//! What the forms of a story share.

use std::collections::BTreeMap;

use egui::{Frame, Key, Ui};
use lucide_icons::Icon;

use super::{StoryState, open::OpenStory, requests::StoryEdit};
use crate::{
    editing::story::pddl_name,
    ide::{
        context::ViewContext,
        theme::{GAP, RADIUS, Tokens},
        widgets,
    },
    story::{
        StoryFile,
        pddl::{
            outline::{Declared, Outline, Splice},
            tree::Node,
        },
    },
};

/// What has been typed into each field that names something new.
pub type TypedNames = BTreeMap<String, String>;

/// One of the maps of a story file.
type Entries = fn(&mut StoryFile) -> &mut BTreeMap<String, String>;

#[derive(Clone, Copy)]
pub struct FormContext<'a> {
    pub cx: ViewContext<'a, StoryState>,
    pub open: &'a OpenStory,
    pub outline: &'a Outline,
    pub file: &'a StoryFile,
}

impl<'a> FormContext<'a> {
    pub fn of(cx: ViewContext<'a, StoryState>, open: &'a OpenStory) -> Option<Self> {
        Some(Self { cx, open, outline: open.outline.as_ref()?, file: open.file.as_ref().ok()? })
    }

    fn change(
        self,
        label: String,
        splices: Vec<Splice>,
        revise: impl FnOnce(&mut StoryFile),
    ) -> StoryEdit {
        let mut file = self.file.clone();
        revise(&mut file);
        StoryEdit {
            label,
            base: self.open.sources.texts.clone(),
            splices,
            file: Some(file),
            joins_last_edit: false,
        }
    }

    pub fn splice(self, label: impl Into<String>, splices: impl IntoIterator<Item = Splice>) {
        self.splice_and_revise(label, splices, |_| {});
    }

    pub fn revise(self, label: impl Into<String>, revise: impl FnOnce(&mut StoryFile)) {
        self.splice_and_revise(label, [], revise);
    }

    pub fn splice_and_revise(
        self,
        label: impl Into<String>,
        splices: impl IntoIterator<Item = Splice>,
        revise: impl FnOnce(&mut StoryFile),
    ) {
        self.cx.out.send(self.change(label.into(), splices.into_iter().collect(), revise));
    }

    /// For typing and dragging, which are undone as a whole.
    pub fn keep_revising(self, label: impl Into<String>, revise: impl FnOnce(&mut StoryFile)) {
        self.cx.out.send(StoryEdit {
            joins_last_edit: true,
            ..self.change(label.into(), Vec::new(), revise)
        });
    }

    /// A field for one entry of a map in the story file. An empty one is taken out.
    pub fn entry_field(
        self,
        ui: &mut Ui,
        name: &str,
        (map, key): (Entries, &str),
        current: Option<&String>,
        hint: &str,
        width: f32,
    ) {
        let mut text = current.cloned().unwrap_or_default();
        if widgets::text_field(ui, name, &mut text, hint, width).changed() {
            self.keep_revising(format!("change the {}", name.to_lowercase()), |file| {
                let _ = if text.is_empty() {
                    map(file).remove(key)
                } else {
                    map(file).insert(key.into(), text)
                };
            });
        }
    }

    pub fn type_menu(self, ui: &mut Ui, name: &str, declared: &Declared) {
        let kinds = self.outline.type_names().into_iter().map(|kind| (kind.clone(), kind));
        if let Some(kind) = widgets::menu(ui, name, &declared.kind, 104.0, kinds) {
            self.splice(format!("change the type of {}", declared.name), declared.retype(&kind));
        }
    }

    /// The variables of an action or a predicate, and a field that adds one. `nodes` are those of
    /// the list.
    pub fn variables(
        self,
        ui: &mut Ui,
        owner: &str,
        nodes: &[Node],
        add: impl Fn(&str, &str) -> Splice,
        typed_names: &mut TypedNames,
    ) {
        let all = Declared::all(nodes);
        for variable in &all {
            let plain = variable.name.trim_start_matches('?');
            together(ui, 170.0 + widgets::chip_width(ui, plain), |ui| {
                ui.label(plain);
                self.type_menu(ui, &format!("Type of {plain} in {owner}"), variable);
                if widgets::tool(ui, Icon::X, &format!("Remove {plain} from {owner}")).clicked() {
                    self.splice(
                        format!("remove {plain} from {owner}"),
                        [variable.remove(self.outline.source_of(variable))],
                    );
                }
            });
        }
        let is_taken = |name: &str| all.iter().any(|it| it.name.trim_start_matches('?') == name);
        if let Some(name) =
            new_name(ui, &format!("parameter of {owner}"), "parameter", typed_names, is_taken)
        {
            self.splice(format!("add {name} to {owner}"), [add(&format!("?{name}"), "object")]);
        }
    }
}

/// Keeps controls on one line of a row that wraps.
pub fn together<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    if ui.layout().main_wrap && ui.available_size_before_wrap().x < width {
        ui.end_row();
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        contents(ui)
    })
    .inner
}

/// A field and a button that give a name which PDDL accepts.
pub fn new_name(
    ui: &mut Ui,
    what: &str,
    hint: &str,
    typed_names: &mut TypedNames,
    is_taken: impl Fn(&str) -> bool,
) -> Option<String> {
    let draft = typed_names.entry(what.into()).or_default();
    let name = together(ui, 150.0, |ui| {
        let field =
            widgets::text_field(ui, &format!("New {what}"), draft, &format!("new {hint}"), 116.0);
        let name = pddl_name(draft).filter(|name| !is_taken(name));
        let is_valid = name.is_some();
        let button = ui
            .add_enabled_ui(is_valid, |ui| {
                widgets::tool(ui, Icon::Plus, &format!("Add the {what}"))
            })
            .inner;
        let button = button
            .on_disabled_hover_text("Type a name that starts with a letter, and is not in use.");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        name.filter(|_| button.clicked() || is_entered)
    });
    name.inspect(|_| draft.clear())
}

/// A titled box on the canvas.
pub fn card(ui: &mut Ui, heading: &str, advice: &str, contents: impl FnOnce(&mut Ui)) {
    let tokens = Tokens::of(ui);
    let frame = Frame::new()
        .fill(tokens.panel)
        .stroke(tokens.line())
        .corner_radius(RADIUS)
        .inner_margin(GAP * 1.25);
    frame.show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.horizontal(|ui| {
            widgets::title(ui, heading);
            widgets::aside(ui, advice);
        });
        ui.push_id(heading, contents);
    });
}

/// Cards one below another, which scroll.
pub fn scrolled_cards(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    widgets::canvas(ui, |ui| {
        widgets::scrolled(ui, id, |ui| drop(Frame::new().inner_margin(12).show(ui, contents)))
    });
}
