//! The commands of the drama manager.

mod endings;
mod leverage;
mod play;
mod trees;

use std::path::{Path, PathBuf};

pub(super) use play::Serving;

use super::{Answer, print, refuse};
use crate::{
    drama,
    drama::{Drama, Search, file::Player},
    game::{Error, count},
    load::drama::read_drama,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play stories with a simulated player, and print a line of JSON for each
    Simulate(play::Simulate),
    /// Play stories, and print how often each ending comes with the manager and without
    Endings(endings::Endings),
    /// Name everything that is wrong with dramas
    Check {
        #[arg(required = true, value_name = "DRAMA")]
        dramas: Vec<PathBuf>,
    },
    /// Measure what the manager saves an author: complexity, change and variety
    Leverage(leverage::Arguments),
    /// Compile the search into a small policy that a game can ship
    Compile(trees::Compile),
    /// Print a policy as a tree and as triggers
    Show(trees::Show),
    /// Learn a C4.5 tree from an ARFF file, and print its size and accuracy
    Classify(trees::Classify),
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Simulate(arguments) => arguments.run(),
            Self::Endings(arguments) => arguments.run(),
            Self::Check { dramas } => check(&dramas),
            Self::Leverage(arguments) => arguments.run(),
            Self::Compile(arguments) => arguments.run(),
            Self::Show(arguments) => arguments.run(),
            Self::Classify(arguments) => arguments.run(),
        }
        .map(|()| Answer::Yes)
    }
}

fn check(paths: &[PathBuf]) -> Result<(), Error> {
    let (mut errors, mut warnings) = (0, 0);
    for path in paths {
        let findings = read_drama(path).map_or_else(
            |error| vec![(true, error)],
            |file| {
                drama::check(&file)
                    .into_iter()
                    .map(|finding| (finding.is_error, finding.error))
                    .collect()
            },
        );
        for (is_error, error) in findings {
            let (severity, tally) =
                if is_error { ("error", &mut errors) } else { ("warning", &mut warnings) };
            *tally += 1;
            print(format_args!("{severity}: {}\n", error.in_file(path.display())))?;
        }
    }

    let summary = format!("{} and {}", count(errors, "error"), count(warnings, "warning"));
    if errors == 0 { print(summary + "\n") } else { Err(Error::new(summary)) }
}

/// What every command that plays stories takes.
#[derive(clap::Args)]
struct Playing {
    /// Settles the simulated player's choices
    #[arg(long, default_value_t = 0, value_name = "S")]
    seed: u64,
    /// The simulated player: even, explorer or wanderer [default: the drama's own]
    #[arg(long, value_parser = player)]
    player: Option<Player>,
    /// About how many plot points the search may play out for each decision
    #[arg(long, default_value_t = Search::DEFAULT_BUDGET, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    budget: u64,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn player(name: &str) -> Result<Player, &'static str> {
    Player::ALL
        .into_iter()
        .find(|player| player.name() == name)
        .ok_or("the players are even, explorer and wanderer")
}

/// A number of stories that are all held in memory with their decisions.
fn some_stories() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=200_000)
}

/// The drama, or all of its errors.
fn load(path: &Path, player: Option<Player>) -> Result<Drama, Error> {
    let mut file = read_drama(path)?;
    file.player = player.unwrap_or(file.player);
    let errors = drama::check(&file).into_iter().filter(|finding| finding.is_error);
    refuse(errors.map(|finding| finding.error.in_file(path.display())))?;
    Drama::new(file)
}
