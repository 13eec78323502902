//! How each kind of entity bears on the way to somewhere.

use std::collections::BTreeSet;

use egui::Ui;

use super::{ControlsForm, number, part};
use crate::{
    game::{Expr, Name, controls::Obstacle},
    ide::{condition::ConditionEditor, widgets},
};

#[derive(Clone, Copy, PartialEq)]
enum Passability {
    Never,
    Always,
    Sometimes,
}

const ENTRIES: [(Passability, &str); 3] = [
    (Passability::Never, "Is never entered"),
    (Passability::Always, "Can be entered"),
    (Passability::Sometimes, "Can be entered if…"),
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
                if row(ui, obstacle, is_edited) != Passability::Sometimes {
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
            let index = all.iter().position(|obstacle| obstacle.kind == *kind);
            all.splice(index.map_or(all.len()..all.len(), |index| index..index + 1), own);
        }
        widgets::note(ui, "On a grid, a kind of which nothing is known blocks its cell.");
        is_complete
    }
}

fn row(ui: &mut Ui, obstacle: &mut Obstacle, has_condition: bool) -> Passability {
    let Obstacle { kind, passable, moves, clearance } = obstacle;
    let mut entry = match passable {
        _ if has_condition => Passability::Sometimes,
        None => Passability::Never,
        Some(always) if *always == Expr::TRUE => Passability::Always,
        Some(_) => Passability::Sometimes,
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
    if entry != Passability::Sometimes {
        *passable = (entry == Passability::Always).then_some(Expr::TRUE);
    }
    entry
}
