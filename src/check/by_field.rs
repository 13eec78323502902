//! Reads a game file or a library one field at a time, so that a bad field hides no other.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value as Json, json};

use super::Report;
use crate::{
    game::{ActionType, Derived, Error, Expr, Game, GoalType, Param, ParamType, json},
    library::{Behavior, Id, Library, Step, Task},
};

/// A walk through a file.
struct Inspection<'a> {
    report: &'a mut Report,
    /// Innermost first.
    locations: Vec<String>,
}

pub(super) fn game(text: &str, report: &mut Report) -> Result<Game, Error> {
    let mut file = Game::FORMAT.parse(text)?;
    if let Some(field) = crate::game::version_1::take_own_fields(&mut file).first() {
        let cause = format!(
            "\"{field}\" is passed over as a field of your own; for Playact to read it, write"
        );
        report.warn(Error::new(format!("{cause} \"{}\"", Game::FORMAT.tag())).at("\"format\""));
    }
    Inspection { report, locations: Vec::new() }.game(&mut file);
    parse(&file)
}

pub(super) fn library(text: &str, report: &mut Report) -> Result<Library, Error> {
    // A library is large and seldom edited by hand, so a sound one is read at once.
    Library::FORMAT.parse(text).or_else(|_| {
        let mut file = Library::FORMAT.parse(text)?;
        Inspection { report, locations: Vec::new() }.library(&mut file);
        parse(&file)
    })
}

/// Through text, since states are read from text only.
fn parse<T: DeserializeOwned>(value: &Json) -> Result<T, Error> {
    serde_json::from_str(&value.to_string()).map_err(|error| json::unlocated(&error))
}

impl Inspection<'_> {
    fn game(&mut self, game: &mut Json) {
        let params = |this: &mut Self, owner: &mut Json| {
            this.each(owner, "params", "parameter", |this, it| {
                this.mend(it, &Param::new("?", ParamType::Entity))
            });
        };
        self.each(game, "actions", "action", |this, action| {
            params(this, action);
            this.mend(action, &ActionType { name: "?".into(), ..ActionType::default() });
        });
        self.each(game, "goals", "goal", |this, goal| {
            params(this, goal);
            this.mend(goal, &GoalType { name: "?".into(), ..GoalType::default() });
        });
        self.each(game, "derived", "derived attribute", |this, derived| {
            this.mend(derived, &Derived { name: "?".into(), kind: None, value: Expr::TRUE });
        });
        self.mend(game, &Game { name: "?".into(), ..Game::default() });
    }

    fn library(&mut self, library: &mut Json) {
        if let Some(game) = library.get_mut("game") {
            self.within("\"game\"".into(), |this| this.game(game));
        }
        self.each(library, "behaviors", "behavior", |this, behavior| {
            this.each(behavior, "steps", "step", |this, step| {
                this.mend(step, &Step::new(Id::default(), Task::Wait(0.0), []))
            });
            this.mend(behavior, &Behavior::default());
        });
        self.mend(library, &Library::default());
    }

    fn within(&mut self, location: String, inspect: impl FnOnce(&mut Self)) {
        self.locations.insert(0, location);
        inspect(self);
        self.locations.remove(0);
    }

    fn located(&self, error: Error) -> Error {
        self.locations.iter().fold(error, Error::at)
    }

    fn each(
        &mut self,
        owner: &mut Json,
        list: &str,
        noun: &str,
        inspect: impl Fn(&mut Self, &mut Json),
    ) {
        let items = owner.get_mut(list).and_then(Json::as_array_mut).into_iter().flatten();
        for (number, item) in (1..).zip(items) {
            let name = item
                .get("name")
                .or(item.get("goal"))
                .and_then(Json::as_str)
                .filter(|name| !name.is_empty());
            let location =
                format!("{noun} {}", name.map_or_else(|| number.to_string(), String::from));
            self.within(location, |this| inspect(this, item));
        }
    }

    /// Reports each field of `object` that is bad, missing or unknown. Bad and missing ones are
    /// replaced from `stand_in`, so that checking can go on.
    fn mend<T: Serialize + DeserializeOwned>(&mut self, object: &mut Json, stand_in: &T) {
        let sound = json!(stand_in);
        let with = |field: &str, value: Option<&Json>| {
            let mut trial = sound.as_object().cloned().unwrap_or_default();
            trial.shift_remove(field);
            trial.extend(value.map(|value| (field.to_string(), value.clone())));
            parse::<T>(&trial.into()).map(drop)
        };
        let Json::Object(given) = std::mem::replace(object, sound.clone()) else {
            return self
                .report
                .errors([self.located(Error::new("this must be an object, in { }"))]);
        };
        let missing = sound
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .filter(|field| !given.contains_key(*field));
        for field in missing.filter(|field| with(field, None).is_err()) {
            self.report.errors([self.located(Error::new(format!("it needs \"{field}\"")))]);
        }
        // The tag was checked when the file was parsed, and "$schema" is for editors.
        for (field, value) in
            given.into_iter().filter(|(field, _)| field != "format" && field != "$schema")
        {
            match with(&field, Some(&value)) {
                Err(error) => self.report.errors([self.located(error.at(format!("\"{field}\"")))]),
                // No real field accepts this value, so a field that does is being ignored.
                Ok(()) if with(&field, Some(&json!([[[[{}]]]]))).is_ok() => {
                    self.report.warn(self.located(Error::new(format!(
                        "\"{field}\" means nothing here, and is passed over"
                    ))));
                }
                Ok(()) => object[&field] = value,
            }
        }
    }
}
