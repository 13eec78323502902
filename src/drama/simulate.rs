//! Plays stories with a simulated player.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rustc_hash::FxHashMap;

use super::{
    Cancelled, Drama, ManagerChoice, Playthrough, Search, SearchDecision, Workers,
    player::SimulatedPlayer, rng::SplitMix64, tree::Tree,
};
use crate::game::workers::{Nested, Subtask};

/// How many stories are played side by side, which bounds the memory.
const BATCH: u64 = 50_000;

/// What chooses the manager's actions.
#[derive(Clone, Copy, Debug)]
pub enum Policy<'a> {
    None,
    Search(&'a Search),
    Tree(&'a Tree),
}

/// A finished story.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FinishedStory {
    pub points: Vec<u8>,
    /// One after each plot point but the last.
    pub choices: Vec<ManagerChoice>,
    pub quality: f64,
}

/// A training example: a story so far, and the search's decision in it.
#[derive(Clone, Debug)]
pub struct Example {
    /// The story's number.
    pub story: u64,
    pub course: Playthrough,
    pub decision: SearchDecision,
}

/// A run of simulated stories. Each story's number seeds its own random stream, so it is the same
/// whichever others are played with it.
#[derive(Clone, Debug)]
pub struct Simulation<'a> {
    pub drama: &'a Drama,
    pub seed: u64,
    pub stories: Range<u64>,
    /// The words for the progress report.
    pub doing: &'a str,
}

struct RunningStory {
    number: u64,
    simulated_player: SimulatedPlayer,
    course: Playthrough,
    choices: Vec<ManagerChoice>,
}

impl RunningStory {
    /// Lets the player bring about a plot point. Returns whether the manager then has a choice to
    /// make.
    fn advance(&mut self, drama: &Drama) -> bool {
        let next = self.simulated_player.next(drama, &self.course);
        next.map(|point| self.course.happen(drama, point)).is_some() && !self.course.is_over()
    }

    fn take(&mut self, drama: &Drama, choice: ManagerChoice) {
        self.course.take(drama, choice);
        self.choices.push(choice);
    }

    fn finish(self, drama: &Drama) -> FinishedStory {
        FinishedStory {
            points: self.course.order().into(),
            quality: drama.quality(&self.course),
            choices: self.choices,
        }
    }
}

impl<'a> Simulation<'a> {
    /// The first `stories` stories.
    pub fn new(drama: &'a Drama, stories: u64, seed: u64) -> Self {
        Self { drama, seed, stories: 0..stories, doing: "Playing stories" }
    }

    /// The same stories, a part at a time.
    pub fn batches(&self) -> impl Iterator<Item = Self> {
        let starts = self.stories.clone().step_by(BATCH as usize);
        starts.map(|start| Self {
            stories: start..self.stories.end.min(start.saturating_add(BATCH)),
            ..self.clone()
        })
    }

    pub fn play(
        &self,
        policy: Policy<'_>,
        workers: &impl Workers,
    ) -> Result<Vec<FinishedStory>, Cancelled> {
        let mut stories = Vec::new();
        let batches = self.batches().count();
        for (index, batch) in self.batches().enumerate() {
            let workers = &Subtask::nth(workers, index, batches);
            stories.extend(match policy {
                Policy::None => batch.each_alone(|_| ManagerChoice::NONE, workers)?,
                Policy::Tree(tree) => {
                    batch.each_alone(|course| tree.decide(self.drama, course), workers)?
                }
                Policy::Search(search) => {
                    batch.in_lockstep(search, |_, verdict| verdict.choice, workers)?
                }
            });
        }
        Ok(stories)
    }

    /// The stories that the search manages, and its decision at each step.
    pub fn examples(
        &self,
        search: &Search,
        workers: &impl Workers,
    ) -> Result<(Vec<FinishedStory>, Vec<Example>), Cancelled> {
        self.examples_along(search, |_, verdict| verdict.choice, workers)
    }

    /// As [`Self::examples`], but the stories follow the legal choices that `steer` returns.
    pub(super) fn examples_along(
        &self,
        search: &Search,
        mut steer: impl FnMut(&Playthrough, &SearchDecision) -> ManagerChoice,
        workers: &impl Workers,
    ) -> Result<(Vec<FinishedStory>, Vec<Example>), Cancelled> {
        let mut examples = Vec::new();
        let choose = |story: &RunningStory, verdict: &SearchDecision| {
            examples.push(Example {
                story: story.number,
                course: story.course.clone(),
                decision: verdict.clone(),
            });
            steer(&story.course, verdict)
        };
        let stories = self.in_lockstep(search, choose, workers)?;
        examples.sort_by_key(|example| example.story);
        Ok((stories, examples))
    }

    fn begin(&self, number: u64) -> RunningStory {
        let simulated_player =
            SimulatedPlayer::new(self.drama.file().player, SplitMix64::new(self.seed, number));
        RunningStory {
            number,
            simulated_player,
            course: Playthrough::new(self.drama),
            choices: Vec::new(),
        }
    }

    fn each_alone(
        &self,
        choose: impl Fn(&Playthrough) -> ManagerChoice + Sync,
        workers: &impl Workers,
    ) -> Result<Vec<FinishedStory>, Cancelled> {
        let play = |index: usize| {
            workers.check_cancelled()?;
            let mut story = self.begin(self.stories.start + index as u64);
            while story.advance(self.drama) {
                story.take(self.drama, choose(&story.course));
            }
            Ok(story.finish(self.drama))
        };
        workers.map(self.stories.clone().count(), play).into_iter().collect()
    }

    /// Plays all stories a step at a time, so that those in the same state share one search without
    /// any lock.
    fn in_lockstep(
        &self,
        search: &Search,
        mut choose: impl FnMut(&RunningStory, &SearchDecision) -> ManagerChoice,
        workers: &impl Workers,
    ) -> Result<Vec<FinishedStory>, Cancelled> {
        let drama = self.drama;
        let mut stories: Vec<RunningStory> =
            self.stories.clone().map(|number| self.begin(number)).collect();
        let steps = drama.points.len();
        for step in 0..steps {
            let (mut known, mut distinct, mut waiting) =
                (FxHashMap::default(), Vec::new(), Vec::new());
            for (index, story) in stories.iter_mut().enumerate() {
                if story.advance(drama) {
                    // The key includes the manipulation, so that a decision is bit for bit the same
                    // whichever story asks first.
                    let key = (story.course.key(drama), story.course.manipulation.to_bits());
                    let twin = *known.entry(key).or_insert(distinct.len());
                    distinct.extend((twin == distinct.len()).then_some(index));
                    waiting.push((index, twin));
                }
            }
            let done = AtomicUsize::new(0);
            let decide = |twin: usize| {
                workers.check_cancelled()?;
                let share = done.fetch_add(1, Relaxed) as f64 / distinct.len() as f64;
                workers.report(self.doing, (step as f64 + share) / steps as f64);
                search.decide(
                    drama,
                    &stories[distinct[twin]].course,
                    &Nested(&|| workers.is_cancelled()),
                )
            };
            let verdicts: Vec<SearchDecision> = match distinct.as_slice() {
                [only] => vec![search.decide(drama, &stories[*only].course, workers)?],
                _ => workers.map(distinct.len(), decide).into_iter().collect::<Result<_, _>>()?,
            };
            for (index, twin) in waiting {
                let choice = choose(&stories[index], &verdicts[twin]);
                stories[index].take(drama, choice);
            }
        }
        Ok(stories.into_iter().map(|story| story.finish(drama)).collect())
    }
}
