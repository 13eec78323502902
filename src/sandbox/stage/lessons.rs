//! Scripted demonstrations: the stage plays each and records it, as it records an author's.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Cell, Line, NAME, Scene, Stage, lenient};
use crate::{
    game::{Error, Name, json::Format},
    trace::Trace,
};

/// A lesson that is not over after this many ticks is taken to be stuck.
const MAX_TICKS: u32 = 20_000;

#[derive(Clone, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
pub struct Lessons {
    pub lessons: Vec<Lesson>,
}

/// One take, from the start of a scene. The scene's own scripts are not played.
#[derive(Clone, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a lesson: an object with \"name\", \"actor\" and \"lines\""
)]
pub struct Lesson {
    /// The trace's name.
    pub name: String,
    /// The character who demonstrates.
    pub actor: Name,
    /// Characters and props that begin somewhere else.
    #[serde(default, deserialize_with = "lenient::cells")]
    #[schemars(with = "Option<BTreeMap<Name, Cell>>")]
    pub moved: BTreeMap<Name, Cell>,
    pub lines: Vec<Line>,
    /// The scripts of other characters.
    #[serde(default)]
    pub others: BTreeMap<Name, Vec<Line>>,
}

impl Lessons {
    pub const FORMAT: Format = Format { kind: "lessons", version: 1 };

    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::FORMAT.parse(text)
    }

    pub fn record(&self, scene: &Scene) -> Result<Vec<Trace>, Error> {
        let placed = |number, lesson: &Lesson| format!("lesson {number} ({})", lesson.name);
        (1..)
            .zip(&self.lessons)
            .map(|(number, it)| it.record(scene).map_err(|error| error.at(placed(number, it))))
            .collect()
    }
}

impl Lesson {
    /// Refuses a lesson in which a line of the actor's fails, since it would teach something that
    /// was not meant.
    pub fn record(&self, scene: &Scene) -> Result<Trace, Error> {
        let mut stage = self.stage(scene)?;
        let who = stage.require_character(&self.actor).map_err(|error| error.at("\"actor\""))?;
        stage.set_script(who, self.lines.clone());
        stage.record(who);
        while stage.is_scripted(who) || stage.is_busy(who) {
            stage.step();
            let ended = std::mem::take(&mut stage.person_mut(who).mind.inbox).ended;
            let (started, refusal) = stage.progress(who);
            if let Some(line) = self.lines[..started].last().filter(|_| ended.contains(&false)) {
                let failure = Error::new(format!("{} failed at tick {}", line.call, stage.time()));
                return Err(refusal.cloned().unwrap_or(failure).at(format!("line {started}")));
            }
            if stage.time() > MAX_TICKS {
                let cause = format!("it has not started after {MAX_TICKS} ticks");
                return Err(Error::new(cause).at(format!("line {}", started + 1)));
            }
        }
        stage.step();
        let mut trace = Trace::new(&self.name, NAME);
        trace.header.about = format!("Scripted in {}, as {}", scene.name, stage.title(&self.actor));
        trace.entries = stage.take_entries(who);
        Ok(trace)
    }

    fn stage(&self, scene: &Scene) -> Result<Stage, Error> {
        let mut scene = scene.clone();
        for piece in &mut scene.things {
            piece.script.clear();
        }
        let unknown =
            |id: &Name, field: &str| Error::new(format!("the scene has no {id}")).at(field);
        for (id, cell) in &self.moved {
            let piece = scene.piece_mut(id).ok_or_else(|| unknown(id, "\"moved\""))?;
            (piece.at, piece.inside) = (Some(*cell), None);
        }
        for (id, lines) in &self.others {
            scene.piece_mut(id).ok_or_else(|| unknown(id, "\"others\""))?.script = lines.clone();
        }
        Stage::new(&scene)
    }
}
