//! A save is the planner's own, together with what the runtime has seen of the level.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Runtime, level::LevelState};
use crate::game::{
    Call, Error,
    json::{self, Format},
};

const FORMAT: Format = Format { kind: "save", version: 1 };

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Saved {
    format: String,
    level: Option<LevelState>,
    newcomers: BTreeMap<String, Call>,
    #[cfg_attr(feature = "cli", schemars(schema_with = "crate::planner::Planner::save_schema"))]
    planner: Box<RawValue>,
}

impl Runtime {
    #[cfg(feature = "cli")]
    pub(crate) fn save_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Saved>(generator)
    }

    /// Everything about the running agents, as one line of JSON to keep in the game's own save.
    pub fn save(&self) -> String {
        json::line(&Saved {
            format: FORMAT.tag(),
            level: self.level.clone(),
            newcomers: self.newcomers.clone(),
            planner: RawValue::from_string(self.planner.save()).unwrap_or_default(),
        })
    }

    /// Replaces all agents by those that were saved. Given the same ticks, they go on exactly as
    /// they would have.
    ///
    /// # Errors
    /// If the text is not a save, or was saved with a library whose behaviors differ from this
    /// one's.
    pub fn restore(&mut self, saved: &str) -> Result<(), Error> {
        let Saved { level, newcomers, planner, .. } = FORMAT.parse(saved)?;
        for goal in newcomers.values() {
            self.planner.library().game.conform_goal(goal)?;
        }
        self.planner.restore(planner.get())?;
        (self.level, self.newcomers) = (level, newcomers);
        Ok(())
    }
}
