//! The pane in which one part of a step or heading is changed: the alternatives that fit the
//! demonstrations beside the menus that can say anything. It leaves the timeline in sight, which
//! shows where the condition holds.

use std::collections::HashSet;

use egui::{Margin, Panel, Ui};
use lucide_icons::Icon;

use super::{
    commands::{LibraryCommand, Target, behavior_of},
    inspector::evidence_words,
};
use crate::{
    editing::places,
    game::{Error, Expr, Name, Param, ParamType, capitalised, controls::Skill},
    ide::{
        condition::{ConditionEditor, MenuVocabulary},
        context::ViewContext,
        model::Model,
        theme::{GAP, ROW, Tokens, font},
        widgets,
    },
    index::LibraryIndex,
    learn::{Alternative, Alternatives},
    library::ExpressionSlot,
    library::{Behavior, Change, Edit, Evidence, Id, Named, NamedKind, Performer},
};

pub(super) struct Chooser {
    pub target: Target,
    pub slot: ExpressionSlot,
    /// The search for alternatives.
    pub job: Option<u64>,
    params: Vec<Param>,
    kinds: Vec<Name>,
    editor: ConditionEditor,
    /// What is chosen, unless that is the editor's expression.
    without_expr: Option<Change>,
    /// What the editor held when it was last shown.
    pub expr: Option<Expr>,
    offered: Option<Vec<(Change, Evidence)>>,
    /// The alternative that the pointer is on.
    hovered: Option<Expr>,
}

/// The expression that a change sets.
fn expr_of(change: &Change) -> Option<&Expr> {
    match change {
        Change::Guard(Some(expr))
        | Change::Description { to: expr, .. }
        | Change::Actor(Performer::Described(expr)) => Some(expr),
        _ => None,
    }
}

impl Chooser {
    pub fn new(model: &Model, target: Target, slot: ExpressionSlot) -> Result<Self, Error> {
        let (game, behavior) = (&model.library()?.library.game, behavior_of(model, target)?);
        let (step, mut vocabulary) =
            (target.step.and_then(|id| behavior.step(id)), MenuVocabulary::of(model));
        vocabulary.note_cases(&model.library()?.library, &behavior.goal);
        let (expr, kinds) = (slot.expr(behavior, step), vocabulary.kinds().cloned().collect());
        // A heading's conditions are judged before any step has named anything.
        let params = if step.is_some() {
            behavior.names(game)
        } else {
            Behavior { steps: Vec::new(), ..behavior.clone() }.names(game)
        };
        let takes = step.and_then(|step| step.task.params(game)).unwrap_or_default();
        let (editor, before) = match slot {
            ExpressionSlot::Description(index) if index < takes.len() => {
                (ConditionEditor::argument("Description", vocabulary, &takes[index], expr), index)
            }
            ExpressionSlot::Actor => {
                (ConditionEditor::description("Actor", vocabulary, ParamType::Entity, expr), 0)
            }
            _ => {
                (ConditionEditor::new("Condition", vocabulary, expr).starting_empty(), takes.len())
            }
        };
        let chosen = step
            .and_then(|step| step.chosen(game).filter(|(index, _)| *index < before))
            .map(|(_, it)| it);
        Ok(Self {
            target,
            slot,
            job: None,
            editor: editor.choosing(chosen, &params),
            params,
            kinds,
            without_expr: step
                .filter(|_| slot == ExpressionSlot::Actor && expr.is_none())
                .map(|it| Change::Actor(it.by.clone())),
            expr: expr.cloned(),
            offered: None,
            hovered: None,
        })
    }

    pub fn offer(&mut self, found: &Alternatives) {
        fn changes<T: Clone>(
            all: &[Alternative<T>],
            change: impl Fn(T) -> Change,
        ) -> Vec<(Change, Evidence)> {
            all.iter().map(|it| (change(it.choice.clone()), it.evidence)).collect()
        }
        let mut offered = match self.slot {
            ExpressionSlot::Description(index) => {
                changes(found.descriptions.get(index).map_or(&[], Vec::as_slice), |to| {
                    Change::Description { index, to }
                })
            }
            ExpressionSlot::Actor => changes(&found.actors, Change::Actor),
            _ => changes(&found.guards, Change::Guard),
        };
        // A number can fit as a place by chance, where it is also the id of something that was there.
        offered.retain(|(change, _)| {
            expr_of(change).is_none_or(|it| {
                Some(it) == self.expr.as_ref() || self.editor.accepts(it, &self.params)
            })
        });
        self.offered = Some(offered);
    }

    fn chosen(&self) -> Option<Change> {
        match &self.expr {
            _ if self.without_expr.is_some() => self.without_expr.clone(),
            None if self.editor.is_empty() => self.slot.change(None),
            expr => self.slot.change(Some(expr.clone()?)),
        }
    }

    /// What to draw on the board, and for which step.
    pub fn pointed(&self) -> Option<(Id, Expr)> {
        Some((self.target.step?, self.hovered.clone().or(self.expr.clone())?))
    }

    /// Shows it, and says whether it is to stay open.
    pub fn show(&mut self, ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) -> bool {
        let (tokens, mut stays, title) = (Tokens::of(ui), true, self.title(library_index));
        widgets::toolbar(ui, "chooser", |ui| {
            let buttons = |ui: &mut Ui| {
                let apply = ui
                    .add_enabled_ui(self.chosen().is_some(), |ui| {
                        widgets::primary(ui, Icon::Check, "Apply")
                    })
                    .inner;
                if let Some(it) = self.chosen() {
                    cx.out.on(apply.clone(), LibraryCommand::Make(self.target, it));
                }
                stays = !ui.button("Cancel").clicked();
                let behavior = library_index.behavior(self.target.behavior);
                let is_set = behavior
                    .and_then(|it| self.slot.expr(it, self.target.step.and_then(|id| it.step(id))))
                    .is_some();
                if let Some(none) = self.slot.change(None).filter(|_| is_set) {
                    let button =
                        widgets::button(ui, Icon::Trash, &format!("No {}", self.slot.noun()));
                    cx.out.on(button, LibraryCommand::Make(self.target, none));
                }
            };
            widgets::ends(ui, |ui| widgets::title(ui, title), buttons);
        });
        let frame = tokens.panel_frame(Margin::symmetric(10, 8));
        if self.slot.has_alternatives() {
            let list = Panel::left(widgets::sized_id(ui, "alternatives"))
                .frame(frame)
                .default_size(ui.available_width() * 0.48);
            list.show(ui, |ui| {
                widgets::scrolled(ui, "alternatives", |ui| self.alternatives(ui, cx, library_index))
            });
        }
        egui::CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            widgets::scrolled(ui, "builder", |ui| self.builder(ui, cx, library_index))
        });
        stays && !(cx.has_keys && ui.input(|input| input.key_pressed(egui::Key::Escape)))
    }

    fn title(&self, library_index: &LibraryIndex) -> String {
        let (glossary, behavior) =
            (library_index.glossary(), library_index.behavior(self.target.behavior));
        let of = behavior.map(|behavior| match self.target.step.and_then(|id| behavior.step(id)) {
            Some(step) => glossary.deed(behavior, step),
            None => glossary.goal(&behavior.goal),
        });
        format!("{} “{}”", self.slot.title(), of.unwrap_or_default())
    }

    fn words(&self, change: &Change, library_index: &LibraryIndex) -> String {
        let (glossary, step) =
            (library_index.glossary(), self.target.step.and_then(|id| library_index.step(id)));
        match (change, expr_of(change), step) {
            (_, Some(expr), Some((behavior, step))) => {
                glossary.slot(behavior, Some(step), self.slot, expr)
            }
            (Change::Actor(by), _, Some((_, step))) => {
                glossary.wording().performer(by, step.repeats())
            }
            _ => self.slot.absence().into(),
        }
    }

    fn steers(&self, library_index: &LibraryIndex) -> bool {
        let step = self.target.step.and_then(|id| library_index.step(id));
        let action =
            step.and_then(|(_, step)| library_index.library.game.action(&step.task.name().into()));
        action.is_some_and(|action| action.skill == Some(Skill::Steer))
    }

    fn alternatives(&mut self, ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) {
        let Some(offered) = self.offered.as_ref().filter(|offered| !offered.is_empty()) else {
            let advice = match self.offered {
                None if cx.jobs.iter().any(|job| Some(job.id) == self.job) => {
                    "Looking through the demonstrations…"
                }
                None => "The search for alternatives was stopped.",
                Some(_) if self.steers(library_index) => {
                    "Steering is fitted as a whole, so it has no alternatives."
                }
                Some(_) => {
                    "No demonstration in the project shows this step, so there is nothing to compare with."
                }
            };
            widgets::note(ui, advice);
            return;
        };
        widgets::note(ui, "What fits the demonstrations");
        ui.spacing_mut().item_spacing.y = 1.0;
        let (tokens, chosen, mut picked) = (Tokens::of(ui), self.chosen(), None);
        self.hovered = None;
        let mut listed = HashSet::new();
        for (index, (change, evidence)) in offered.iter().enumerate() {
            let (text, support) = (self.words(change, library_index), evidence_words(*evidence));
            // A step's target and the parameter that gives it read alike.
            if !listed.insert((text.clone(), support.clone())) && chosen.as_ref() != Some(change) {
                continue;
            }
            let colour = if evidence.against == 0 { tokens.good } else { tokens.weak };
            let width = ui.available_width() - widgets::chip_width(ui, &support) - 2.0 * GAP;
            let galley = ui.painter().layout(text.clone(), font::body(), tokens.text, width);
            let (name, height) =
                (format!("Alternative {text}: {support}"), (galley.size().y + GAP).max(ROW));
            let row = |ui: &mut Ui| {
                widgets::row(ui, &name, chosen.as_ref() == Some(change), height, |ui| {
                    let support =
                        egui::Label::new(egui::RichText::new(support).small().color(colour))
                            .selectable(false);
                    widgets::ends(
                        ui,
                        |ui| ui.add(egui::Label::new(galley).selectable(false)),
                        |ui| ui.add(support),
                    );
                })
            };
            let response = ui.push_id(index, row).inner;
            if response.contains_pointer() {
                self.hovered = expr_of(change).cloned();
            }
            picked = response.clicked().then(|| change.clone()).or(picked);
        }
        if let Some(change) = picked {
            self.expr = expr_of(&change).cloned();
            match &self.expr {
                Some(expr) => self.editor.set(expr.clone()),
                None => self.editor.clear(),
            }
            self.without_expr = matches!(change, Change::Actor(_))
                .then_some(change)
                .filter(|_| self.expr.is_none());
        }
    }

    fn builder(&mut self, ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) {
        self.names(ui, cx, library_index);
        widgets::note(ui, self.slot.meaning());
        if self.slot == ExpressionSlot::Actor {
            self.performer(ui, library_index);
        }
        self.editor.set_names(&library_index.glossary().names);
        self.expr =
            self.without_expr.is_none().then(|| self.editor.show(ui, &self.params)).flatten();
    }

    /// A field for the name of each place, group or condition that this part is or has.
    fn names(&self, ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) {
        let (glossary, step) =
            (library_index.glossary(), self.target.step.and_then(|id| library_index.step(id)));
        for (kind, meaning) in places::nameable(
            &glossary.game,
            step.map(|(_, step)| step),
            self.slot,
            self.expr.as_ref(),
        ) {
            let old = glossary.names.iter().find(|it| it.kind == kind && it.meaning == meaning);
            let mut named =
                Named { name: old.map(|it| it.name.clone()).unwrap_or_default(), kind, meaning };
            let hint = match kind {
                NamedKind::Group => format!("A word for {}", glossary.meaning(&named)),
                _ => format!("Your name for this {}", kind.noun()),
            };
            let field = format!("Name of the {}", kind.noun());
            let label = capitalised(kind.noun());
            let typed = widgets::field(ui, &label, |ui, width| {
                widgets::settled_text(ui, &field, &named.name, &hint, width)
            });
            let is_old = |edit: &Edit| matches!(&edit.change, Change::Term(it) if Some(it) == old);
            match (typed, library_index.library.edits.changes.iter().position(is_old)) {
                (Some(name), Some(index)) if name.is_empty() => {
                    cx.out.send(LibraryCommand::Revert(index))
                }
                (Some(name), _) => {
                    named.name = name;
                    cx.out.send(LibraryCommand::Name(named));
                }
                (None, _) => {}
            }
        }
    }

    fn performer(&mut self, ui: &mut Ui, library_index: &LibraryIndex) {
        let by =
            if let Some(Change::Actor(by)) = &self.without_expr { Some(by.clone()) } else { None };
        let mut kinds =
            if let Some(Performer::Kinds(kinds)) = &by { kinds.clone() } else { Vec::new() };
        let is_goal = self
            .target
            .step
            .and_then(|id| library_index.step(id))
            .is_some_and(|(_, step)| step.task.goal().is_some());
        let ways = [
            (Some(Performer::Anyone), "Anyone"),
            (Some(Performer::Kinds(kinds.clone())), "Some kinds"),
            (None, "A described one"),
        ];
        let ways = ways.into_iter().chain(is_goal.then_some((Some(Performer::Team), "The team")));
        let mut now =
            widgets::segments(ui, &by, ways.map(|(way, label)| (way, label.into()))).unwrap_or(by);
        if let Some(Performer::Kinds(own)) = &mut now {
            ui.horizontal_wrapped(|ui| {
                for kind in &self.kinds {
                    match (
                        kinds.contains(kind),
                        ui.checkbox(&mut kinds.contains(kind), kind.as_str()).changed(),
                    ) {
                        (true, true) => kinds.retain(|other| other != kind),
                        (false, true) => kinds.push(kind.clone()),
                        _ => {}
                    }
                }
            });
            *own = kinds;
        }
        self.without_expr = now.map(Change::Actor);
    }
}
