use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::json;

use super::{Playing, load};
use crate::{
    drama::{Drama, FinishedStory, Search, Simulation, Subtask, Workers},
    embed::{DramaManager, DramaPolicy},
    game::Error,
    load::drama::{is_drama, load_policy},
    messages::DramaSession,
    project::Threads,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Simulate {
    /// A drama file, or dungeon-small, dungeon-medium or dungeon-large
    drama: PathBuf,
    /// none, search, or a policy file
    #[arg(long, default_value = "search")]
    policy: PathBuf,
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = clap::value_parser!(u64).range(..=1_000_000_000))]
    stories: u64,
    #[command(flatten)]
    playing: Playing,
}

pub(super) fn policy(
    name: &Path,
    drama: &Drama,
    budget: u64,
    workers: &impl Workers,
) -> Result<DramaPolicy, Error> {
    Ok(match name.to_str() {
        Some("none") => DramaPolicy::None,
        Some("search") => {
            DramaPolicy::Search(Search::new(drama, budget, workers).map_err(Error::new)?)
        }
        _ if !name.exists() => {
            let cause = "there is no such file; a policy is none, search, or a file from playact drama compile";
            return Err(Error::new(cause).in_file(name.display()));
        }
        _ => DramaPolicy::Tree(load_policy(name, drama)?),
    })
}

fn line(drama: &Drama, story: &FinishedStory) -> String {
    let points: Vec<&str> =
        story.points.iter().map(|point| drama.point_name((*point).into())).collect();
    let actions = story.choices.iter().filter_map(|choice| choice.action());
    let moves: Vec<&String> = actions.map(|action| &drama.action(action).name).collect();
    format!("{}\n", json!({"points": points, "moves": moves, "quality": story.quality}))
}

impl Simulate {
    pub(super) fn run(self) -> Result<(), Error> {
        let drama = load(&self.drama, self.playing.player)?;
        crate::cli::progress::with_progress(self.playing.threads, |workers, bar| {
            let policy = policy(
                &self.policy,
                &drama,
                self.playing.budget,
                &Subtask::new(workers, 0.0..0.2),
            )?;
            let policy = policy.as_policy();
            for batch in Simulation::new(&drama, self.stories, self.playing.seed).batches() {
                let share = |story: u64| 0.2 + 0.8 * story as f64 / self.stories as f64;
                let stories = batch
                    .play(
                        policy,
                        &Subtask::new(
                            workers,
                            share(batch.stories.start)..share(batch.stories.end),
                        ),
                    )
                    .map_err(Error::new)?;
                let lines: String = stories.iter().map(|story| line(&drama, story)).collect();
                match bar.suspend(|| io::stdout().write_all(lines.as_bytes())) {
                    // The reader has seen enough, so the other stories need not be played.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                    written => {
                        written.map_err(|error| Error::new(format!("cannot print: {error}")))?
                    }
                }
            }
            Ok(())
        })
    }
}

/// What `serve` takes for a drama.
#[derive(clap::Args)]
pub(in crate::cli) struct Serving {
    /// For a drama: none, search, or a policy file [default: search]
    #[arg(long)]
    policy: Option<PathBuf>,
    /// For a drama: about how many plot points the search may play out for each decision [default: 30000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    budget: Option<u64>,
}

impl Serving {
    /// The session that each connection starts from; `None` if the file is not a drama.
    pub fn session(&self, path: &Path) -> Result<Option<DramaSession>, Error> {
        if self.policy.is_none() && self.budget.is_none() && !is_drama(path) {
            return Ok(None);
        }
        let (drama, budget) = (load(path, None)?, self.budget.unwrap_or(Search::DEFAULT_BUDGET));
        let policy = policy(
            self.policy.as_deref().unwrap_or(Path::new("search")),
            &drama,
            budget,
            &Threads::UNWATCHED,
        )?;
        Ok(Some(DramaSession::new(DramaManager::new(Arc::new(drama), policy))))
    }
}
