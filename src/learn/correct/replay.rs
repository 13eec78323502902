//! Runs the planner beside a trace, and labels each row by whether the planner wanted what was
//! done.

use std::{collections::HashMap, sync::Arc};

use super::run::{LAG, ReplayRun};
use crate::{
    game::{Action, Call, Doing, Name, expr::Bound},
    learn::{
        corpus::{Corpus, DecisionPoint},
        evaluate,
    },
    library::{Id, Library, Step},
    planner::{ActorIntent, Actors, LiveGoal, Planner},
};

/// How much of a demonstration is replayed.
const MAX_ENTRIES: usize = 1500;
/// One actor at one entry of a replay: what the planner wanted, what was done, and how the two
/// compare.
#[derive(Clone)]
pub(super) struct ReplayRow {
    pub demo: usize,
    pub entry: usize,
    pub intent: ActorIntent,
    /// The act that it was given there.
    pub act: Option<usize>,
    /// What the team was doing when its turn came.
    pub team: Arc<[Doing]>,
    /// The frame of the step that it has just finished.
    pub finished: Option<LiveGoal>,
    pub label: RowLabel,
    /// Its last action was one that the planner had not wanted.
    pub follows_dispute: bool,
}

/// How the author's input at a row compares with what the planner wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RowLabel {
    /// The author was not in control: this is a demonstration, a lead-up, or an actor that was not
    /// taken over.
    Usual,
    Agreed,
    /// The author chose a target that the planner's description fits equally well.
    Near,
    /// The planner would act and the author has not yet, in a wait that lasts this long.
    Hesitant(f64),
    /// It is not evidence: a slip, the entries just before an order, or the end of the recording.
    Unsure,
    /// The author did something else. A wait is a single dispute, which its first row opens.
    Disputed {
        opens: bool,
    },
}

impl ReplayRow {
    pub fn actor(&self) -> &Name {
        &self.intent.actor
    }

    pub fn key(&self) -> (usize, Name) {
        (self.entry, self.actor().clone())
    }

    pub fn shown<'a>(&self, corpus: &'a Corpus<'_>) -> Option<&'a Call> {
        self.act.map(|act| &corpus.demos[self.demo].acts[act].call)
    }

    /// The steps that have the actor, from the top down.
    pub fn steps(&self) -> impl Iterator<Item = Id> {
        self.intent.goals.iter().filter_map(|frame| Some(frame.step.as_ref()?.0))
    }

    pub fn point(&self, params: &[Bound]) -> DecisionPoint {
        let (actor, team) = (Some(self.actor().clone()), self.team.clone().into());
        DecisionPoint {
            demo: self.demo,
            entry: self.entry,
            actor,
            params: params.into(),
            team,
            chosen: None,
        }
    }

    /// Whether the planner would start something, and nothing was started.
    fn is_eager(&self) -> bool {
        self.act.is_none() && self.intent.is_eager()
    }
}

pub(super) fn step_of<'a>(library: &'a Library, frame: &LiveGoal) -> Option<&'a Step> {
    evaluate::step_of(&library.behaviors, frame)
}

impl ReplayRun {
    pub fn replay(&self, corpus: &Corpus<'_>, library: &Library) -> Vec<ReplayRow> {
        let mut rows = self.rows(corpus, library);
        for actor in &self.controlled {
            let mut own: Vec<&mut ReplayRow> =
                rows.iter_mut().filter(|it| it.actor() == actor && it.entry >= self.from).collect();
            for row in &mut own {
                row.label = self.label(corpus, library, row);
            }
            self.judge_waits(corpus, &mut own);
            mark_reaction_lag(&mut own);
            let mut follows_dispute = false;
            for row in own {
                row.follows_dispute = follows_dispute;
                follows_dispute = row
                    .act
                    .map_or(follows_dispute, |_| matches!(row.label, RowLabel::Disputed { .. }));
            }
        }
        rows
    }

    fn rows(&self, corpus: &Corpus<'_>, library: &Library) -> Vec<ReplayRow> {
        let (demo, mut planner) =
            (&corpus.demos[self.demo], Planner::new(Arc::new(library.clone()), self.seed));
        let (mut rows, mut leaves, mut next) = (Vec::new(), HashMap::<Name, LiveGoal>::new(), 0);
        let length = if self.controlled.is_empty() { MAX_ENTRIES } else { usize::MAX };
        let Ok(()) = planner.start("", &self.goal, Actors::These(self.actors.clone())) else {
            return rows;
        };
        for (entry, tick) in
            demo.trace.entries.iter().map(|entry| &entry.tick).enumerate().take(length)
        {
            let acts = next..next + demo.acts[next..].partition_point(|act| act.start == entry);
            let shown: Vec<Action> =
                demo.acts[acts.clone()].iter().map(|act| act.shown.action.clone()).collect();
            if entry == 0 && self.joins_late {
                planner.catch_up(tick, &shown);
            }
            let before: Vec<Name> =
                planner.team().iter().map(|doing| doing.actor.clone()).collect();
            let Ok(intents) = planner.follow(tick, &shown) else { break };
            let (after, all): (Vec<Doing>, Arc<[Doing]>) =
                (planner.team().to_vec(), planner.team().into());
            for mut intent in intents {
                let act = acts.clone().rfind(|act| *demo.acts[*act].actor() == intent.actor);
                // Those who were given their orders later in the entry have not begun.
                let is_later = |it: &Doing| {
                    (act.unwrap_or(acts.end)..acts.end)
                        .any(|act| *demo.acts[act].actor() == it.actor)
                };
                let begun = after.iter().filter(|it| !is_later(it)).chain(&intent.was).cloned();
                let team = if act.is_some() { begun.collect() } else { all.clone() };
                let has_ended = intent.was.is_none() && before.contains(&intent.actor);
                let finished = leaves.get(&intent.actor).filter(|_| has_ended).cloned();
                if let Some(leaf) = intent.goals.iter().rfind(|frame| frame.step.is_some()) {
                    leaves.insert(intent.actor.clone(), leaf.clone());
                }
                if intent.goals.is_empty() {
                    intent.goals.extend(library.behaviors_for(&self.goal.name).next().map(|top| {
                        LiveGoal { behavior: top.id, params: Vec::new(), step: None, fresh: false }
                    }));
                }
                rows.push(ReplayRow {
                    demo: self.demo,
                    entry,
                    intent,
                    act,
                    team,
                    finished,
                    label: RowLabel::Usual,
                    follows_dispute: false,
                });
            }
            next = acts.end;
        }
        rows
    }

    fn label(&self, corpus: &Corpus<'_>, library: &Library, row: &ReplayRow) -> RowLabel {
        let demo = &corpus.demos[row.demo];
        match (row.act.map(|act| &demo.acts[act]), &row.intent.wanted) {
            (None, _) if row.entry + 1 == demo.len() && row.entry > self.from => RowLabel::Unsure,
            (None, _) if row.is_eager() => RowLabel::Hesitant(0.0),
            (None, _) => RowLabel::Agreed,
            (Some(act), Some(wanted)) if act.call == *wanted => RowLabel::Agreed,
            (Some(act), _) if act.slip => RowLabel::Unsure,
            (Some(act), Some(wanted))
                if !self.is_strict
                    && evaluate::is_near(
                        corpus,
                        library,
                        &row.intent,
                        &row.point(&[]),
                        wanted,
                        &act.call,
                        evaluate::Equivalence::ByFilter,
                    ) =>
            {
                RowLabel::Near
            }
            (Some(_), _) => RowLabel::Disputed { opens: true },
        }
    }

    /// Labels one actor's waits: a short one is a hesitation, and a long one a dispute.
    fn judge_waits(&self, corpus: &Corpus<'_>, rows: &mut [&mut ReplayRow]) {
        let demo = &corpus.demos[self.demo];
        let is_hesitant = |row: &ReplayRow| matches!(row.label, RowLabel::Hesitant(_));
        for wait in rows
            .chunk_by_mut(|a, b| is_hesitant(a) && is_hesitant(b))
            .filter(|wait| is_hesitant(wait[0]))
        {
            let (length, end) = (wait.len(), wait[wait.len() - 1].entry + 1);
            let lasted = demo.time(end) - demo.time(wait[0].entry);
            let ends_in_order =
                demo.acts.iter().any(|act| act.start == end && act.actor() == wait[0].actor());
            let firm = length - if ends_in_order { LAG.min(length / 2) } else { 0 };
            for (index, row) in wait.iter_mut().enumerate() {
                row.label = match index {
                    _ if lasted < self.patience => RowLabel::Hesitant(lasted),
                    _ if index < firm => RowLabel::Disputed { opens: index == 0 },
                    _ => RowLabel::Unsure,
                };
            }
        }
    }
}

/// Marks the rows just before each order as unsure, since the author may already have decided on
/// it.
fn mark_reaction_lag(rows: &mut [&mut ReplayRow]) {
    for index in 0..rows.len() {
        if rows[index].act.is_some() {
            let earlier = rows[..index].iter_mut().rev().take(LAG);
            for row in earlier.take_while(|row| row.act.is_none() && row.label == RowLabel::Agreed)
            {
                row.label = RowLabel::Unsure;
            }
        }
    }
}
