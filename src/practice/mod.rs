//! Lets play settle what the demonstrations leave open.
//!
//! Practice goes in rounds. In each, `propose`, `numbers` and `boundaries` list small tweaks of the
//! library, `screen` throws out those that would break the author's word and prices the rest by the
//! demonstrated decisions that they contradict, and `race` finds the few that play best. At the
//! end, `confirm` plays what the rounds found on levels that none of them saw, and keeps it only if
//! it is better beyond chance.

mod boundaries;
mod change;
mod confirm;
mod disagreement;
mod effects;
mod games;
mod numbers;
mod propose;
mod race;
mod screen;
mod sites;
mod tweak;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use change::{Finding, StepChange};
pub use disagreement::{Disagreement, disagreement};
pub use games::{LostLevel, Progress};

use self::{change::Draft, games::Games, screen::Screen, tweak::Variant};
use crate::{
    environment::{Environment, Stopped},
    game::{
        Error,
        workers::{DynWorkers, Workers},
    },
    learn::with_judge,
    library::Library,
    pins::Pin,
    trace::Trace,
};

/// Fewer games could not tell a gain from chance.
pub const FEWEST_GAMES: usize = 40;
/// The share of the games that is kept for checking the result on fresh levels.
const CONFIRMING: f64 = 0.3;
/// The share that the library plays as it is, to show what runs and how much scores vary.
const OPENING: f64 = 0.02;
/// A round has at least this many games, unless it is the only one.
const SHORTEST_ROUND: usize = 64;
const MAX_ROUNDS: usize = 3;

/// What the author chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The most levels that are played, in all.
    pub games: usize,
    /// From 0, at which only the score counts, to 1, at which no demonstrated decision that the
    /// library makes now may be contradicted.
    pub faithfulness: f64,
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { games: 300, faithfulness: 0.5, seed: 0 }
    }
}

/// What is practised, and what it is held to.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub library: &'a Library,
    pub traces: &'a [&'a Trace],
    /// Those that the library keeps now, it keeps afterwards too.
    pub pins: &'a [Pin],
}

#[derive(Clone, Debug, Default)]
pub struct Practised {
    /// In the order in which they were tried: each gain is on top of the findings before it.
    pub findings: Vec<Finding>,
    pub played: usize,
    pub lost: Vec<LostLevel>,
    /// Why it ended early. The findings are then the best so far, and have no gain.
    pub stopped: Option<Stopped>,
}

/// The result is the same however many workers there are. `on_progress` is called after each game,
/// from any thread.
pub fn practise(
    subject: Subject<'_>,
    environment: &dyn Environment,
    settings: Settings,
    workers: &DynWorkers<'_>,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Practised, Error> {
    settings.check()?;
    with_judge(subject.library, subject.traces, workers, |judge| {
        let original = Variant::of(subject.library);
        let screen = Screen::new(judge, &original, subject.pins, settings.faithfulness);
        let mut games = Games::new(environment, settings, workers, on_progress);
        let mut drafts = Vec::new();
        let confirmed = search(subject, &screen, &mut games, settings, &mut drafts)
            .and_then(|()| confirm::confirmed(&screen, &mut games, drafts.clone()));
        let (findings, stopped) = match confirmed {
            Ok(findings) => (findings, None),
            Err(stopped) => (confirm::unconfirmed(&screen, drafts), Some(stopped)),
        };
        Practised { findings, played: games.played(), lost: games.into_lost(), stopped }
    })
}

impl Settings {
    pub fn check(&self) -> Result<(), Error> {
        if self.games < FEWEST_GAMES {
            let cause =
                format!("practice needs at least {FEWEST_GAMES} games to tell a gain from chance");
            return Err(Error::new(cause));
        }
        if !(0.0..=1.0).contains(&self.faithfulness) {
            return Err(Error::new(format!(
                "faithfulness is from 0 to 1, not {}",
                self.faithfulness
            )));
        }
        Ok(())
    }
}

/// Plays the rounds, and adds each one's winners to `drafts`.
fn search(
    subject: Subject<'_>,
    screen: &Screen<'_>,
    games: &mut Games<'_>,
    settings: Settings,
    drafts: &mut Vec<Draft>,
) -> Result<(), Stopped> {
    let share = |share: f64| (settings.games as f64 * share).ceil() as usize;
    let (mut base, workers) = (screen.original.clone(), games.workers);
    let counts = games.open(&base, share(OPENING).max(4))?;
    let racing = settings.games - games.played() - share(CONFIRMING);
    let rounds = (racing / SHORTEST_ROUND).clamp(1, MAX_ROUNDS);
    let readings = propose::other_readings(subject, screen.judge, workers);
    let scales = numbers::Samples::of(subject.library, subject.traces);
    let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
    let mut race = race::Race::default();
    for _ in 0..rounds {
        let mut tweaks = propose::small_edits(&base.played.behaviors);
        tweaks.extend(numbers::tweaks(&base.played, &scales));
        tweaks.extend(boundaries::tweaks(&base.played.behaviors));
        tweaks.extend(
            readings.iter().filter(|it| !drafts.iter().any(|own| own.overlaps(it))).cloned(),
        );
        // A behavior that the opening never ran can hardly matter. One that a round wrote is new.
        let ran = |id| counts.contains_key(&id) || screen.original.behavior(id).is_none();
        tweaks.retain(|tweak| tweak.behaviors().any(ran));
        let entrants = screen.entrants(&base, tweaks, workers);
        workers.check_cancelled().map_err(|_| Stopped::Cancelled)?;
        let (winners, ending) =
            race.run(&base, entrants, racing / rounds, screen, games, &mut random);
        base = Draft::add_all(drafts, &base, &winners, screen);
        ending?;
    }
    Ok(())
}
