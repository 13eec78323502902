//! How each kind of entity bears on the way to somewhere.

use std::collections::BTreeSet;

use egui::Ui;

use super::{ControlsForm, number, part};
use crate::{
    game::{Expr, Name, controls::Obstacle},
    ide::{condition::ConditionEditor, widgets},
};

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Never,
    Always,
    Sometimes,
}

const ENTRIES: [(Entry, &str); 3] = [
    (Entry::Never, "Is never entered"),
    (Entry::Always, "Can be entered"),
    (Entry::Sometimes, "Can be entered if…"),
];

impl ControlsForm {
    /// Says whether every condition can be read.
    pub(super) fn obstacles(&mut self, ui: &mut Ui) -> bool {
        let Self { stated, learned, vocabulary, conditions, .. } = self;
        let listed = learned.controls.obstacles.iter().map(|obstacle| &obstacle.kind);
        let mut is_complete = true;
        for kind in vocabulary.kinds().chain(listed).collect::<BTreeSet<&Name>>() {
            let mut own = stated.controls.obstacle(kind).cloned();
            let known = (
                learned.controls.obstacle(kind).cloned(),
                Obstacle { kind: kind.clone(), ..Obstacle::default() },
            );
            part(ui, kind, &mut own, known, |ui, obstacle| {
                let is_edited = ui.is_enabled() && conditions.contains_key(kind);
                if row(ui, obstacle, is_edited) != Entry::Sometimes {
                    conditions.remove(kind);
                } else if ui.is_enabled() {
                    let old = obstacle.passable.as_ref().filter(|it| **it != Expr::TRUE);
                    let new = || {
                        ConditionEditor::new(format!("{kind} condition"), vocabulary.clone(), old)
                            .about(kind)
                    };
                    let condition =
                        conditions.entry(kind.clone()).or_insert_with(new).show(ui, &[]);
                    is_complete &= condition.is_some();
                    obstacle.passable = condition.or(obstacle.passable.take());
                } else if let Some(condition) = &obstacle.passable {
                    conditions.remove(kind);
                    widgets::code_block(ui, egui::RichText::new(condition.to_string()).monospace());
                }
            });
            let all = &mut stated.controls.obstacles;
            let place = all.iter().position(|obstacle| obstacle.kind == *kind);
            all.splice(place.map_or(all.len()..all.len(), |place| place..place + 1), own);
        }
        widgets::note(ui, "On a grid, a kind of which nothing is known blocks its cell.");
        is_complete
    }
}

fn row(ui: &mut Ui, obstacle: &mut Obstacle, has_condition: bool) -> Entry {
    let Obstacle { kind, passable, moves, clearance } = obstacle;
    let mut entry = match passable {
        _ if has_condition => Entry::Sometimes,
        None => Entry::Never,
        Some(always) if *always == Expr::TRUE => Entry::Always,
        Some(_) => Entry::Sometimes,
    };
    ui.horizontal(|ui| {
        let current = ENTRIES.iter().find(|(it, _)| *it == entry).map_or("", |(_, words)| words);
        let choices = ENTRIES.map(|(it, words)| (it, words.into()));
        entry = widgets::menu(ui, &format!("Entering {kind}"), current, 170.0, choices)
            .unwrap_or(entry);
        ui.checkbox(moves, "moves by itself").accessible_name(format!("{kind} moves"));
        ui.weak("keep away by");
        number(ui, &format!("Clearance of {kind}"), clearance, 0.0..=f64::MAX);
    });
    if entry != Entry::Sometimes {
        *passable = (entry == Entry::Always).then_some(Expr::TRUE);
    }
    entry
}
