//! Saying who is to do what at a pinned moment.

use std::{path::PathBuf, sync::Arc};

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::{PinCommand, name_of};
use crate::{
    game::{Call, Context, Error, Game, Name, Param, ParamType, Point, Record, State, Value},
    ide::{
        dialogs::{Buttons, Form},
        model::Model,
        theme::{GAP, ROW},
        widgets,
    },
    index::{EntityLabels, pin_reports::labels_of},
    pins::{Expected, Pin},
    planner::Actors,
    trace::Trace,
};

const ANYTHING: &str = "Anything";
const EVERY_LIBRARY: &str = "Every library";

pub struct PinForm {
    game: Arc<Game>,
    labels: Arc<EntityLabels>,
    pin: Arc<Pin>,
    /// Who can be pinned, each with what it was doing.
    actors: Vec<(Name, Expected)>,
    libraries: Vec<String>,
    name: String,
    replaces: Option<PathBuf>,
}

impl PinForm {
    /// The first of `actors` that is there is the one offered. `agent` is a run's goal and side.
    pub fn new(
        model: &Model,
        trace: Arc<Trace>,
        entry: usize,
        actors: Vec<Name>,
        agent: Option<(Option<Call>, Actors)>,
    ) -> Result<Self, Error> {
        let (mut seen, state) = (
            std::collections::BTreeSet::new(),
            trace.entries.get(entry).map(|entry| &entry.tick.state),
        );
        let present = actors.into_iter().filter(|id| {
            state.is_some_and(|it| it.entity(id).is_some()) && seen.insert(id.clone())
        });
        let present: Vec<Name> = present.collect();
        let first =
            present.first().ok_or_else(|| Error::new("there is no actor to pin at this moment"))?;
        let mut pin = Pin::at(&trace, entry, first)?;
        pin.terms.library = model.library_index.as_ref().map(|index| index.name.clone());
        if let Some(agent) = agent {
            (pin.terms.goal, pin.terms.actors) = agent;
        }
        let actors =
            present.iter().cloned().zip(Expected::shown(&trace, entry, &present)).collect();
        Ok(Self {
            actors,
            name: String::new(),
            replaces: None,
            ..Self::changing(model, pin, PathBuf::new())
        })
    }

    pub fn changing(model: &Model, pin: Pin, path: PathBuf) -> Self {
        Self {
            game: model.game_with_skills(),
            labels: labels_of(&pin),
            actors: vec![(pin.terms.actor.clone(), pin.terms.expect.clone())],
            pin: Arc::new(pin),
            libraries: model.project.libraries().map(|library| library.name()).collect(),
            name: name_of(&path),
            replaces: Some(path),
        }
    }

    /// As `Worker 5 Attack at 120`.
    fn usual_name(&self) -> String {
        let terms = &self.pin.terms;
        let action_text =
            if let Expected::Action { name, .. } = &terms.expect { name } else { "waits" };
        format!(
            "{} {action_text} at {}",
            self.labels.label(&terms.actor),
            widgets::time(self.pin.moment.time)
        )
    }

    fn arguments(&self, ui: &mut Ui, action: &Name, args: &mut Record) {
        let state = &self.pin.moment.state;
        for param in self.game.action(action).map_or(&[][..], |action| &action.params) {
            let mut value = args.value(&param.name).cloned();
            widgets::field(ui, &param.name, |ui, width| {
                argument(ui, param, &mut value, width, state, &self.labels)
            });
            let others = args
                .iter()
                .filter(|(name, _)| **name != param.name)
                .map(|(name, it)| (name.clone(), it.clone()));
            *args = others.chain(value.map(|value| (param.name.clone(), value))).collect();
        }
    }

    /// Whether the game rules out what is expected, as far as that is given.
    fn is_barred(&self) -> bool {
        let (Expected::Action { name, args }, state) =
            (&self.pin.terms.expect, &self.pin.moment.state)
        else {
            return false;
        };
        let params = self.game.action(name).map_or(&[][..], |action| &action.params);
        let values: Option<Vec<Value>> =
            params.iter().map(|param| args.value(&param.name).cloned()).collect();
        let context = Context {
            actor: state.entity(&self.pin.terms.actor),
            ..Context::new(&self.game, state)
        };
        values.is_some_and(|values| !context.allows(&Call::new(name, values)))
    }
}

impl Form for PinForm {
    fn title(&self) -> String {
        format!("Pin the moment at {}", widgets::time(self.pin.moment.time))
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::note(
            ui,
            "Say what should happen here. It is checked after every learning and every edit.",
        );
        let mut terms = self.pin.terms.clone();
        widgets::field(ui, "Actor", |ui, width| {
            let actors = self.actors.iter().map(|actor| (actor, self.labels.label(&actor.0)));
            if let Some(chosen) =
                widgets::menu(ui, "Pinned actor", &self.labels.label(&terms.actor), width, actors)
            {
                (terms.actor, terms.expect) = chosen.clone();
            }
        });
        widgets::field(ui, "Is to do", |ui, width| {
            let actions = self
                .game
                .actions
                .iter()
                .map(|it| Expected::Action { name: it.name.clone(), args: Record::default() });
            let label = |it: &Expected| {
                if let Expected::Action { name, .. } = it {
                    name.to_string()
                } else {
                    "Nothing".into()
                }
            };
            let choices = [Expected::Nothing]
                .into_iter()
                .chain(actions)
                .map(|it| (label(&it), it))
                .map(|(label, it)| (it, label));
            let chosen =
                widgets::menu(ui, "Expected action", &label(&terms.expect), width, choices);
            terms.expect = chosen
                .filter(|it| label(it) != label(&terms.expect))
                .unwrap_or(terms.expect.clone());
        });
        if let Expected::Action { name, args } = &mut terms.expect {
            self.arguments(ui, name, args);
        }
        if self.is_barred() {
            widgets::warning(ui, "The game does not allow this here, so the pin cannot hold.");
        }
        ui.separator();
        widgets::field(ui, "Library", |ui, width| {
            let named = self.libraries.iter().map(|name| (Some(name.clone()), name.clone()));
            let current = terms.library.as_deref().unwrap_or(EVERY_LIBRARY);
            if let Some(chosen) = widgets::menu(
                ui,
                "Pinned library",
                current,
                width,
                named.chain([(None, EVERY_LIBRARY.into())]),
            ) {
                terms.library = chosen;
            }
        });
        if terms != self.pin.terms {
            Arc::make_mut(&mut self.pin).terms = terms;
        }
        let usual = self.usual_name();
        widgets::field(ui, "Name", |ui, width| {
            widgets::text_field(ui, "Pin name", &mut self.name, &usual, width)
        });
        let name = if self.name.trim().is_empty() { usual } else { self.name.clone() };
        let save =
            PinCommand::Save { name, pin: self.pin.clone(), replaces: self.replaces.clone() };
        Buttons {
            delete: self.replaces.clone().map(|path| PinCommand::Remove(path).into()),
            ..Buttons::confirm(Icon::Pin, "Pin", Some(save))
        }
    }
}

/// `None` is anything.
fn argument(
    ui: &mut Ui,
    param: &Param,
    value: &mut Option<Value>,
    width: f32,
    state: &State,
    labels: &EntityLabels,
) {
    let name = format!("Expected {}", param.name);
    let choices: Vec<Value> = match param.kind {
        ParamType::Entity => {
            state.entities().iter().map(|entity| entity.id.clone().into()).collect()
        }
        ParamType::Boolean => vec![true.into(), false.into()],
        _ => param.choices.iter().cloned().map(Value::from).collect(),
    };
    if !choices.is_empty() {
        let label = |value: &Value| {
            labels.value(
                &param.kind.conform(value).unwrap_or_default(),
                param.kind == ParamType::Entity,
            )
        };
        let choices = choices
            .into_iter()
            .map(|choice| (label(&choice), choice))
            .map(|(label, choice)| (Some(choice), label));
        let current = value.as_ref().map_or(ANYTHING.into(), label);
        if let Some(chosen) = widgets::menu(
            ui,
            &name,
            &current,
            width,
            [(None, ANYTHING.into())].into_iter().chain(choices),
        ) {
            *value = chosen;
        }
        return;
    }
    let mut is_free = value.is_none();
    ui.checkbox(&mut is_free, ANYTHING).accessible_name(format!("Any {}", param.name));
    let given = value.take().unwrap_or_default();
    *value = (!is_free).then(|| match param.kind {
        ParamType::Position => {
            let mut point = given.as_point().unwrap_or_default();
            let Point { x, y, .. } = &mut point;
            for (axis, coordinate) in [("x", x), ("y", y)] {
                ui.add_sized([56.0, ROW], DragValue::new(coordinate).speed(1.0))
                    .accessible_name(format!("{name} {axis}"));
            }
            point.into()
        }
        ParamType::Number => {
            let mut number = given.as_number().unwrap_or_default();
            widgets::number_field(ui, &name, &mut number);
            number.into()
        }
        _ => {
            let mut text = given.as_text().map(|text| text.to_string()).unwrap_or_default();
            widgets::text_field(ui, &name, &mut text, "", ui.available_width() - GAP);
            text.into()
        }
    });
}
