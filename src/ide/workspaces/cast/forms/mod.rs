//! The forms in which a cast is written. Each changes a copy of the cast, and ends in one edit.

mod behavior;
mod change;
mod cue;
mod formula;
mod from_take;
mod part;
mod role;
mod short_forms;

use std::collections::{BTreeMap, BTreeSet};

use egui::{DragValue, Ui};

pub use behavior::BehaviorForm;
pub use change::ChangeForm;
pub use from_take::RoleFromTakeForm;
pub use part::PartForm;
pub use role::RoleForm;
pub use short_forms::{ExportCastForm, PatternForm, SettingsForm};

use super::{Selected, commands::CastEdit};
use crate::{
    cast::{CastFault, Casting, FaultLocation, Role},
    editing::cast::OpenCast,
    game::{Entity, GoalType, Name, State, Value},
    ide::{
        condition::{ConditionEditor, MenuVocabulary},
        model::Model,
        theme::ROW,
        widgets,
    },
    sandbox::{casting::patterns, stage::Stage},
};

/// What the stage's characters can notice.
const STAGE_EVENTS: [&str; 15] = [
    "Took", "Gave", "Struck", "Fell", "Entered", "Left", "Opened", "Closed", "Locked", "Unlocked",
    "Used", "Sat", "Read", "Gestured", "Spoke",
];

/// The cast that a form began from, and all that its menus offer.
pub struct CastDraft {
    cast: OpenCast,
    vocabulary: MenuVocabulary,
    /// The game's goals, those that have behaviors first.
    goals: Vec<GoalType>,
    events: BTreeSet<Name>,
    event_attributes: BTreeSet<Name>,
    /// The builders that are open, by the names of their fields.
    builders: BTreeMap<String, ConditionEditor>,
    checked: Option<(Casting, Vec<CastFault>)>,
}

impl CastDraft {
    pub fn new(model: &Model, cast: &OpenCast) -> Self {
        let (mut vocabulary, mut events, mut event_attributes) =
            (MenuVocabulary::of(model), BTreeSet::new(), BTreeSet::new());
        let ticks = model
            .project
            .traces()
            .flat_map(|trace| &trace.content.entries)
            .map(|entry| &entry.tick);
        for (name, value) in ticks.flat_map(|tick| &tick.events).flat_map(|event| event.iter()) {
            match value.as_text().filter(|_| name == "name") {
                Some(event) => events.insert(event.clone()),
                None => event_attributes.insert(name.clone()),
            };
        }
        let mut taught: Vec<Name> =
            cast.library.behaviors.iter().map(|behavior| behavior.goal.clone()).collect();
        if let Some(scene) = &cast.scene {
            events.extend(STAGE_EVENTS.map(Name::from));
            event_attributes.extend(["by", "to", "thing", "text"].map(Name::from));
            taught.extend(patterns::library().behaviors.into_iter().map(|behavior| behavior.goal));
            if let Ok(stage) = &Stage::new(scene) {
                vocabulary.note(&stage.world());
                for who in stage.characters().take(1) {
                    vocabulary.note(&stage.knowledge(who));
                }
            }
        }
        // The builder knows only entities, so the cue's event is shown to it as one.
        let attribute =
            |name: &Name| (name.clone(), Value::from(if name == "text" { "" } else { "event" }));
        let event = Entity {
            attributes: event_attributes.iter().map(attribute).collect(),
            ..Entity::new("event", "event")
        };
        vocabulary.note(&State::new([event]));
        let mut goals: Vec<_> = model.project.listed_goals().into_iter().cloned().collect();
        goals.sort_by_key(|goal| !taught.contains(&goal.name));
        Self {
            cast: cast.clone(),
            vocabulary,
            goals,
            events,
            event_attributes,
            builders: BTreeMap::new(),
            checked: None,
        }
    }

    /// The cast with a change to one role, which it then holds as its own.
    fn with_role(&self, name: &Name, change: impl FnOnce(&mut Role)) -> Casting {
        let mut casting = self.cast.casting.clone();
        if let Some(role) = casting.role_mut(name, &self.cast.catalogue()) {
            change(role);
        }
        casting
    }

    /// Shows the errors that the form's part of the cast would have. It can be saved all the same.
    fn warn(&mut self, ui: &mut Ui, casting: &Casting, is_here: impl Fn(&FaultLocation) -> bool) {
        if self.checked.as_ref().is_none_or(|(checked, _)| checked != casting) {
            self.checked =
                Some((casting.clone(), self.cast.faults_of(&self.cast.completed(casting.clone()))));
        }
        let faults = self
            .checked
            .iter()
            .flat_map(|(_, faults)| faults)
            .filter(|fault| is_here(&fault.location));
        for fault in faults {
            widgets::warning(ui, &fault.to_string());
        }
    }
}

fn replace(label: String, casting: Casting, then: Option<Selected>) -> CastEdit {
    CastEdit::Replace { label, casting: Box::new(casting), then }
}

/// What is typed keeps its spaces, which [`trimmed`] takes off at the end.
fn name_field(ui: &mut Ui, label: &str, name: &mut Name, hint: &str, width: f32) {
    let mut text = name.to_string();
    if widgets::text_field(ui, label, &mut text, hint, width).changed() {
        *name = text.into();
    }
}

fn trimmed(name: &Name) -> Name {
    name.trim().into()
}

fn number(
    ui: &mut Ui,
    name: &str,
    value: &mut f64,
    range: std::ops::RangeInclusive<f64>,
    speed: f64,
) -> bool {
    let field = DragValue::new(value)
        .speed(speed)
        .range(range)
        .clamp_existing_to_range(false)
        .max_decimals(4);
    ui.add_sized([72.0, ROW], field).accessible_name(name).changed()
}

fn whole(ui: &mut Ui, name: &str, value: &mut u8, most: u8) {
    ui.add_sized([72.0, ROW], DragValue::new(value).speed(0.05).range(0..=most))
        .accessible_name(name);
}

/// A tick box for something that may be left out.
fn optional<T>(ui: &mut Ui, label: &str, value: &mut Option<T>, first: impl FnOnce() -> T) {
    let mut is_given = value.is_some();
    if ui.checkbox(&mut is_given, label).changed() {
        *value = is_given.then(first);
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(2.0);
    widgets::title(ui, text);
}

/// For a long form: close rows, and room for the scroll bar.
fn compact(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 5.0;
    ui.set_max_width(ui.available_width() - 10.0);
}
