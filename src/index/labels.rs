//! Who is in a trace, and what to call them: a designer reads "parcel 3" where the game wrote
//! `e4f09a1c2d7`.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    game::{Action, Call, Entity, Game, Name, Param, ParamType, State, Value, capitalised},
    library::Task,
    trace::Entry,
    wording::{labelled_call, spaced},
};

#[derive(Clone, Debug)]
pub struct EntityLabels {
    labels: HashMap<Name, String>,
    numbers: HashMap<Name, usize>,
    /// The values of `name` attributes that some entity goes by.
    own_names: HashSet<Name>,
    /// Sorted by name, so that a kind has the same colour in every trace.
    pub kinds: BTreeSet<Name>,
    pub acting_kinds: BTreeSet<Name>,
    /// The lowest and the highest corner of the box around every position that was seen.
    pub extent: Option<[[f32; 2]; 2]>,
    /// Whether all positions are whole cells.
    pub gridded: bool,
}

impl Default for EntityLabels {
    fn default() -> Self {
        let (labels, numbers, own_names, kinds, acting_kinds) = Default::default();
        Self { labels, numbers, own_names, kinds, acting_kinds, extent: None, gridded: true }
    }
}

impl EntityLabels {
    pub fn of(entries: &[Entry]) -> Self {
        let mut labels = Self::default();
        labels.extend(entries);
        labels
    }

    pub fn extend(&mut self, entries: &[Entry]) {
        let mut last: Option<&State> = None;
        for Entry { tick, actions, .. } in entries {
            let state = &tick.state;
            if last.is_none_or(|last| !last.has_same_members_as(state)) {
                for entity in state.of_kind(None) {
                    self.add_entity(entity);
                }
            }
            if last.is_none_or(|last| !std::sync::Arc::ptr_eq(last.terrain(), state.terrain())) {
                let corners = state
                    .terrain()
                    .size
                    .into_iter()
                    .flat_map(|[x, y]| [[0, 0], [x.max(1) - 1, y.max(1) - 1]]);
                let cells = corners.chain(state.terrain().blocked.iter().copied());
                for [x, y] in cells {
                    self.extend_to([x as f32, y as f32]);
                }
            }
            for position in state.of_kind(None).filter_map(|entity| entity.position) {
                self.gridded &= position.is_whole();
                self.extend_to([position.x as f32, position.y as f32]);
            }
            let actors = actions.iter().filter_map(|shown| state.entity(&shown.action.actor));
            self.acting_kinds.extend(actors.map(|actor| actor.kind.clone()));
            last = Some(state);
        }
    }

    fn extend_to(&mut self, [x, y]: [f32; 2]) {
        if x.is_finite() && y.is_finite() {
            let [low, high] = self.extent.get_or_insert([[x, y]; 2]);
            *low = [low[0].min(x), low[1].min(y)];
            *high = [high[0].max(x), high[1].max(y)];
        }
    }

    fn add_entity(&mut self, Entity { id, kind, attributes, .. }: &Entity) {
        if self.labels.contains_key(id) {
            return;
        }
        self.kinds.insert(kind.clone());
        let number = self.numbers.entry(kind.clone()).or_default();
        *number += 1;
        let is_name = id.len() <= 16 && id.chars().filter(char::is_ascii_digit).count() <= 2;
        let own_name = attributes
            .get("name")
            .and_then(Value::as_text)
            .filter(|name| (1..=24).contains(&name.trim().len()));
        let label = if let Some(name) =
            own_name.filter(|name| self.own_names.insert(Name::clone(name)))
        {
            name.to_string()
        } else if *kind == Entity::UNKNOWN_KIND
            || (is_name && id.to_lowercase().contains(&kind.to_lowercase()))
        {
            id.to_string()
        } else if id.len() <= 5 || (is_name && !id.contains(|letter: char| letter.is_ascii_digit()))
        {
            format!("{kind} {id}")
        } else {
            format!("{kind} {number}")
        };
        self.labels.insert(id.clone(), label);
    }

    pub fn label(&self, id: &Name) -> String {
        self.labels.get(id).cloned().unwrap_or_else(|| id.to_string())
    }

    /// A value in a designer's words, with no quotes or square brackets. Only where `refers` can it
    /// name an entity.
    pub fn value(&self, value: &Value, refers: bool) -> String {
        match value {
            Value::Null => "nothing".into(),
            Value::Bool(value) => if *value { "yes" } else { "no" }.into(),
            Value::Number(number) => ((number * 100.0).round() / 100.0).to_string(),
            Value::Text(text) if refers => self.label(text),
            Value::Text(text) => text.to_string(),
            Value::List(items) => {
                let words = items
                    .iter()
                    .map(|item| self.value(item, refers))
                    .collect::<Vec<_>>()
                    .join(", ");
                if value.as_point().is_some() { format!("({words})") } else { words }
            }
        }
    }

    fn argument(&self, param: Option<&Param>, value: &Value) -> String {
        match value.as_id().filter(|_| param.is_some_and(|param| param.kind == ParamType::Entity)) {
            Some(id) => self.label(&id),
            None => self.value(value, false),
        }
    }

    /// `None` unless the game has the task with as many parameters.
    fn in_words(&self, game: &Game, task: &Task, args: &[Value]) -> Option<String> {
        let label = |param: &Param, value: &Value| match value.as_text() {
            Some(line) if param.kind == ParamType::Text && line.contains(' ') => {
                format!("“{line}”")
            }
            _ => self.argument(Some(param), value),
        };
        labelled_call(game, task, args, &label).map(|words| capitalised(&words))
    }

    /// A goal or an action, as "Deliver parcel 3".
    pub fn call(&self, game: &Game, call: &Call) -> String {
        let task = match game.goal(&call.name) {
            Some(_) => Task::Goal(call.name.clone()),
            None if call.args.is_empty() => return call.name.to_string(),
            None => Task::Action(call.name.clone()),
        };
        self.in_words(game, &task, &call.args).unwrap_or_else(|| {
            let args = call.args.iter().map(|arg| self.argument(None, arg));
            [capitalised(&spaced(&call.name))].into_iter().chain(args).collect::<Vec<_>>().join(" ")
        })
    }

    /// As "Build Barracks at (3, 4)". One without arguments, such as a key, goes by its name.
    pub fn action(&self, game: &Game, action: &Action) -> String {
        let params = game.action(&action.name).map_or(&[][..], |known| &known.params);
        let args: Option<Vec<Value>> =
            params.iter().map(|param| action.args.value(&param.name).cloned()).collect();
        let args = args.filter(|args| !args.is_empty() && args.len() == action.args.len());
        let task = Task::Action(action.name.clone());
        args.and_then(|args| self.in_words(game, &task, &args)).unwrap_or_else(|| {
            let args = action
                .args
                .iter()
                .map(|(name, arg)| self.argument(params.iter().find(|it| it.name == *name), arg));
            [action.name.to_string()].into_iter().chain(args).collect::<Vec<_>>().join(" ")
        })
    }
}
