//! The two files of rehearsals: the grid that the author chose, and each library's last results.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::StagePart;
use crate::{
    environment::{LevelResults, LevelScore},
    game::{
        Error,
        json::{self, Format},
    },
    library::{Id, Library},
    live::rts::Opponent,
    microrts::{BUILT_IN_MAPS, built_in_map, read_map},
    project::{Edit, Project, files},
    sandbox::rts::{Map, Played, Rehearsal, Results, Script},
};

const FOLDER: &str = "rehearsals";
pub const GRID: Format = Format { kind: "grid", version: 1 };
pub const SCORES: Format = Format { kind: "scores", version: 1 };
pub const MOST_SEEDS: u64 = 100;

/// What is played. Maps and opponents are named as the window names them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Grid {
    pub maps: Vec<String>,
    pub opponents: Vec<String>,
    /// For each map, opponent and side.
    #[schemars(range(min = 1, max = MOST_SEEDS))]
    pub seeds: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Scores {
    /// Of the behaviors that played, to tell whether they have changed since.
    pub fingerprint: Id,
    #[serde(flatten)]
    pub results: Results,
    /// The games of the rehearsal before.
    #[serde(default)]
    pub earlier: Vec<Played>,
    /// For the stage or an outside game, in place of `games`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<LevelScore>,
    /// The levels of the rehearsal before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_levels: Vec<LevelScore>,
    /// For the stage, what the library played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<StagePart>,
}

impl Default for Grid {
    fn default() -> Self {
        let scripts = [Script::Passive, Script::WorkerRush, Script::LightRush, Script::Turtle];
        Self {
            maps: BUILT_IN_MAPS.iter().take(4).map(|(name, _)| (*name).into()).collect(),
            opponents: scripts.map(|script| script.name().into()).into(),
            seeds: 1,
        }
    }
}

impl Grid {
    pub fn path(project: &Project) -> PathBuf {
        project.folder().join(FOLDER).join("grid.json")
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        let grid: Self = GRID.parse(text)?;
        let refuse = || {
            Error::new(format!("there are 1 to {MOST_SEEDS} seeds, and not {}", grid.seeds))
                .at("\"seeds\"")
        };
        (1..=MOST_SEEDS).contains(&grid.seeds).then_some(()).ok_or_else(refuse)?;
        Ok(grid)
    }

    pub fn to_json(&self) -> String {
        written(GRID, self)
    }

    pub fn games(&self) -> usize {
        self.maps.len() * self.opponents.len() * 2 * self.seeds as usize
    }

    pub fn rehearsal(&self, project: &Project) -> Result<Rehearsal, Error> {
        let entrant = |name: &String| {
            let entrant = opponent(project, name)?.entrant(project)?;
            entrant.player.check().map_err(|error| error.in_file(name))?;
            Ok(entrant)
        };
        Ok(Rehearsal {
            maps: self
                .maps
                .iter()
                .map(|name| Ok(Map { name: name.clone(), ..map(project, name)? }))
                .collect::<Result<_, Error>>()?,
            opponents: self.opponents.iter().map(entrant).collect::<Result<_, Error>>()?,
            seeds: 0..self.seeds,
        })
    }
}

impl Scores {
    pub fn of_games(library: &Library, results: Results) -> Self {
        Self { fingerprint: fingerprint(library), results, ..Self::default() }
    }

    pub fn of_levels(library: &Library, results: LevelResults, part: Option<StagePart>) -> Self {
        let LevelResults { levels, counts } = results;
        let results = Results { games: Vec::new(), tallies: counts };
        Self { levels, part, ..Self::of_games(library, results) }
    }

    pub fn path(project: &Project, library: &str) -> PathBuf {
        project.folder().join(FOLDER).join(format!("{library}.scores.json"))
    }

    /// Stores a library's results, and keeps those of the rehearsal before for comparison.
    pub fn store(&mut self, project: &mut Project, library: &str) {
        let path = Self::path(project, library);
        let last = project.text(&path).and_then(|text| Self::from_json(text).ok());
        // The levels of another scene, character or goal have only their numbers in common.
        if let Some(last) = last.filter(|last| last.part == self.part) {
            // More games with the same behaviors are still compared with the behaviors before them.
            let has_earlier = !last.earlier.is_empty() || !last.earlier_levels.is_empty();
            (self.earlier, self.earlier_levels) =
                if last.fingerprint == self.fingerprint && has_earlier {
                    (last.earlier, last.earlier_levels)
                } else {
                    (last.results.games, last.levels)
                };
        }
        project.derive(Edit::text(path, self.to_json()));
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        let scores: Self = SCORES.parse(text)?;
        let misfit = scores.results.games.iter().find(|game| game.side > 1);
        misfit.map_or(Ok(()), |game| {
            Err(Error::new(format!("a side is 0 or 1, and not {}", game.side)).at("\"games\""))
        })?;
        Ok(scores)
    }

    pub fn to_json(&self) -> String {
        written(SCORES, self)
    }
}

pub fn fingerprint(library: &Library) -> Id {
    let shipped = library.for_shipping();
    Id::of(json::line(&(&shipped.behaviors, &shipped.outcomes)))
}

/// Each with its file, unless it is built in.
pub fn maps(project: &Project) -> impl Iterator<Item = (String, Option<&std::path::Path>)> {
    let own = project.maps().map(|path| {
        let name = files::stem(path);
        let is_taken = BUILT_IN_MAPS.iter().any(|(built_in, _)| *built_in == name);
        (if is_taken { format!("{name} (edited)") } else { name }, Some(path))
    });
    BUILT_IN_MAPS.iter().map(|(name, _)| ((*name).into(), None)).chain(own)
}

pub fn map(project: &Project, name: &str) -> Result<Map, Error> {
    let path = maps(project).find(|(known, _)| known == name).and_then(|(_, path)| path);
    match path.and_then(|path| Some((path, project.text(path)?))) {
        Some((path, text)) => {
            read_map(&path.to_string_lossy(), text).map_err(|error| error.in_file(path.display()))
        }
        None => built_in_map(name)
            .ok_or_else(|| Error::new(format!("the map {name} is no longer in the project"))),
    }
}

pub fn opponent(project: &Project, name: &str) -> Result<Opponent, Error> {
    let gone = || Error::new(format!("the opponent {name} is no longer in the project"));
    Opponent::all(project).find(|opponent| opponent.name() == name).ok_or_else(gone)
}

/// With a line for each game, so that a change shows as a small difference.
fn written(format: Format, value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    let part = |(key, part): (&String, &serde_json::Value)| match part
        .as_array()
        .filter(|it| it.iter().any(|it| it.is_object()))
    {
        Some(items) => format!(
            ",\n\"{key}\": [\n{}\n]",
            items.iter().map(json::line).collect::<Vec<_>>().join(",\n")
        ),
        None => format!(",\n\"{key}\": {part}"),
    };
    let parts: String = value.as_object().into_iter().flatten().map(part).collect();
    format!("{{\n\"format\": \"{}\"{parts}\n}}\n", format.tag())
}
