//! The form for a game's actions and controls. Each part shows what was learned, until the author
//! states it.

mod actions;
mod moves;
mod obstacles;
mod space;

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::{Buttons, Form};
use crate::{
    game::{Game, Name},
    ide::{
        command::ProjectCommand,
        condition::{ConditionEditor, MenuVocabulary},
        model::Model,
        theme::ROW,
        widgets,
    },
};

/// The width of the names that begin the rows.
const NAMES: f32 = 120.0;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Actions,
    Moves,
    Space,
    Obstacles,
}

pub struct ControlsForm {
    /// The game as it is to be saved.
    stated: Game,
    /// The game as it is played now.
    learned: Arc<Game>,
    vocabulary: MenuVocabulary,
    /// For the stated obstacles that can sometimes be entered, by kind.
    conditions: BTreeMap<Name, ConditionEditor>,
    tab: Tab,
}

impl ControlsForm {
    pub fn new(model: &Model) -> Self {
        Self {
            stated: model.game().clone(),
            learned: model.game_with_skills(),
            vocabulary: MenuVocabulary::of(model),
            conditions: BTreeMap::new(),
            tab: Tab::Actions,
        }
    }
}

impl Form for ControlsForm {
    fn title(&self) -> String {
        format!("Actions and controls of {}", self.stated.name)
    }

    fn width(&self) -> f32 {
        790.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let tabs = [
            (Tab::Actions, "Actions"),
            (Tab::Moves, "Moves"),
            (Tab::Space, "Heading and speed"),
            (Tab::Obstacles, "Obstacles"),
        ];
        self.tab = widgets::segments(ui, &self.tab, tabs.map(|(tab, name)| (tab, name.into())))
            .unwrap_or(self.tab);
        let advice = match self.tab {
            Tab::Actions => {
                "What you choose here is kept in the game's file, and is no longer learned."
            }
            _ => {
                "What is grey was learned. Tick “State” to keep it in the game's file, and to change it."
            }
        };
        widgets::note(ui, advice);
        let mut is_complete = true;
        ui.scope(|ui| {
            // The tabs stay under the pointer, though the form is centred.
            ui.set_min_height(380.0);
            match self.tab {
                Tab::Actions => self.actions(ui),
                Tab::Moves => self.moves(ui),
                Tab::Space => self.space(ui),
                Tab::Obstacles => is_complete = self.obstacles(ui),
            }
        });

        Buttons::confirm(
            Icon::Check,
            "Save controls",
            is_complete.then(|| ProjectCommand::Controls(self.stated.clone().into())),
        )
    }
}

/// A part that is either stated or left to be learned. `fields` is given the stated one, or a
/// greyed copy of the learned one. Stating it begins from the learned one, or else from `blank`.
fn part<T: Clone>(
    ui: &mut Ui,
    name: &str,
    stated: &mut Option<T>,
    (learned, blank): (Option<T>, T),
    fields: impl FnOnce(&mut Ui, &mut T),
) {
    let row = |ui: &mut Ui| {
        widgets::cell(ui, NAMES, name);
        if ui
            .checkbox(&mut stated.is_some(), "State")
            .accessible_name(format!("State {name}"))
            .changed()
        {
            *stated = stated.is_none().then(|| learned.clone().unwrap_or(blank));
        }
        ui.vertical(|ui| match (stated, learned) {
            (Some(stated), _) => fields(ui, stated),
            (None, Some(mut learned)) => {
                ui.add_enabled_ui(false, |ui| fields(ui, &mut learned)).inner
            }
            (None, None) => drop(ui.horizontal(|ui| ui.weak("Nothing was learned"))),
        });
    };
    ui.push_id(name, |ui| ui.horizontal_top(row));
}

fn number(ui: &mut Ui, name: &str, number: &mut f64, range: RangeInclusive<f64>) {
    let field = DragValue::new(number).range(range).clamp_existing_to_range(false).speed(0.05);
    ui.add_sized([56.0, ROW], field.custom_formatter(|number, _| number.to_string()))
        .accessible_name(name);
}

const ANY_NUMBER: RangeInclusive<f64> = f64::MIN..=f64::MAX;
