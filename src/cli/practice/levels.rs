//! `rehearse` on the levels of the stage or of an outside game.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use indicatif::ProgressBar;

use super::{Place, place::RtsOptions, report};
use crate::{
    cli::{Answer, pool, tell},
    environment::{Coverage, LEVEL_LIMIT, LevelResults, LevelScore, play_levels},
    game::{Error, json, workers::DynWorkers},
    library::Library,
    project::{Threads, files},
};

const USUAL_LEVELS: u32 = 20;

#[derive(clap::Args)]
pub(in crate::cli) struct Levels {
    /// For the stage or an outside game: how many levels to play [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    levels: Option<u32>,
    /// Also play this library on the same levels, and show the change from it
    #[arg(long, value_name = "LIBRARY")]
    against: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
}

impl Levels {
    pub(in crate::cli) fn is_given(&self) -> bool {
        self.levels.is_some() || self.against.is_some() || self.place.is_given()
    }

    pub(in crate::cli) fn run(
        &self,
        path: &Path,
        first: u64,
        threads: Option<u16>,
        as_json: bool,
    ) -> Result<Answer, Error> {
        let levels = first..first.saturating_add(self.levels.unwrap_or(USUAL_LEVELS).into());
        if levels.end > LEVEL_LIMIT {
            return Err(Error::new(format!(
                "levels are numbered below {LEVEL_LIMIT}; give a lower --seed"
            )));
        }
        let library = files::load_library(path)?;
        let earlier = self.against.as_deref().map(|path| load_rival(path, &library)).transpose()?;
        let (game, pool) =
            (self.place.open(path, &library, &RtsOptions::default())?, pool(threads)?);
        let bar = ProgressBar::new((levels.end - first) * (1 + u64::from(earlier.is_some())));
        let play = |library: &Library, levels: Range<u64>| -> Result<LevelResults, Error> {
            let (environment, workers) = (game.environment(), DynWorkers::new(&Threads::UNWATCHED));
            pool.install(|| play_levels(environment, library, levels, &workers, &|| bar.inc(1)))
                .map_err(Error::new)
        };
        let results = play(&library, levels.clone())?;
        let earlier = earlier.map(|earlier| play(&earlier, levels)).transpose()?;
        bar.finish_and_clear();
        for LevelScore { level, problem, .. } in &results.levels {
            if let Some(problem) = problem {
                tell(format_args!("warning: level {level} does not count: {problem}"));
            }
        }
        self.place.say(if as_json {
            let lines: Vec<String> = results.levels.iter().map(json::line).collect();
            format!("{{\"levels\": [\n{}\n]}}\n", lines.join(",\n"))
        } else {
            report::levels(game.environment(), &results, earlier.as_ref())
                + &report::coverage(&Coverage::of(&library, &results.counts))
        })?;
        game.finish();
        Ok(Answer::Yes)
    }
}

fn load_rival(path: &Path, library: &Library) -> Result<Library, Error> {
    let rival = files::load_library(path)?;
    if rival.game.name != library.game.name {
        let cause =
            format!("this library plays {}, and not {}", rival.game.name, library.game.name);
        return Err(Error::new(cause).in_file(path.display()));
    }
    Ok(rival)
}
