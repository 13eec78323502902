//! Runs the planner beside a trace, and judges each moment: did it want what was done?

use std::{collections::HashMap, sync::Arc};

use super::take::{LAG, Take};
use crate::{
    game::{Action, Call, Doing, Name, expr::Bound},
    learn::{
        corpus::{Corpus, Spot},
        prove,
    },
    library::{Id, Library, Step},
    planner::{Actors, Frame, Intent, Planner},
};

/// How much of a demonstration is replayed.
const MOST_ENTRIES: usize = 1500;
/// One actor at one entry.
#[derive(Clone)]
pub(super) struct Row {
    pub demo: usize,
    pub entry: usize,
    pub intent: Intent,
    /// The act that it was given there.
    pub act: Option<usize>,
    /// What the team was doing when its turn came.
    pub team: Arc<[Doing]>,
    /// The goal whose step it has just finished.
    pub finished: Option<Frame>,
    pub verdict: Verdict,
    /// Its last action was one that the planner had not wanted.
    pub is_sequel: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    /// It is not the author's word: a demonstration, the lead-up, or an actor that was not taken over.
    Usual,
    Agreed,
    /// The author chose what the planner's description could as well have picked.
    Near,
    /// The planner would act and the author has not yet, in a wait that lasts this long.
    Hesitant(f64),
    /// A misclick, the moments just before an order, or the end of the recording.
    Unsure,
    /// A wait is one dispute, which its first row opens.
    Disputed {
        opens: bool,
    },
}

impl Row {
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
        self.intent.frames.iter().filter_map(|frame| Some(frame.step.as_ref()?.0))
    }

    pub fn spot(&self, params: &[Bound]) -> Spot {
        let (actor, team) = (Some(self.actor().clone()), self.team.clone().into());
        Spot {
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

pub(super) fn step_of<'a>(library: &'a Library, frame: &Frame) -> Option<&'a Step> {
    prove::step_of(&library.behaviors, frame)
}

impl Take {
    pub fn replay(&self, corpus: &Corpus<'_>, library: &Library) -> Vec<Row> {
        let mut rows = self.rows(corpus, library);
        for actor in &self.concerned {
            let mut own: Vec<&mut Row> =
                rows.iter_mut().filter(|it| it.actor() == actor && it.entry >= self.from).collect();
            for row in &mut own {
                row.verdict = self.verdict(corpus, library, row);
            }
            self.judge_waits(corpus, &mut own);
            excuse_lag(&mut own);
            let mut is_sequel = false;
            for row in own {
                row.is_sequel = is_sequel;
                is_sequel =
                    row.act.map_or(is_sequel, |_| matches!(row.verdict, Verdict::Disputed { .. }));
            }
        }
        rows
    }

    fn rows(&self, corpus: &Corpus<'_>, library: &Library) -> Vec<Row> {
        let (demo, mut planner) =
            (&corpus.demos[self.demo], Planner::new(Arc::new(library.clone()), self.seed));
        let (mut rows, mut leaves, mut next) = (Vec::new(), HashMap::<Name, Frame>::new(), 0);
        let length = if self.concerned.is_empty() { MOST_ENTRIES } else { usize::MAX };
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
                if let Some(leaf) = intent.frames.iter().rfind(|frame| frame.step.is_some()) {
                    leaves.insert(intent.actor.clone(), leaf.clone());
                }
                if intent.frames.is_empty() {
                    intent.frames.extend(library.behaviors_for(&self.goal.name).next().map(
                        |top| Frame {
                            behavior: top.id,
                            params: Vec::new(),
                            step: None,
                            fresh: false,
                        },
                    ));
                }
                rows.push(Row {
                    demo: self.demo,
                    entry,
                    intent,
                    act,
                    team,
                    finished,
                    verdict: Verdict::Usual,
                    is_sequel: false,
                });
            }
            next = acts.end;
        }
        rows
    }

    fn verdict(&self, corpus: &Corpus<'_>, library: &Library, row: &Row) -> Verdict {
        let demo = &corpus.demos[row.demo];
        match (row.act.map(|act| &demo.acts[act]), &row.intent.wanted) {
            (None, _) if row.entry + 1 == demo.len() && row.entry > self.from => Verdict::Unsure,
            (None, _) if row.is_eager() => Verdict::Hesitant(0.0),
            (None, _) => Verdict::Agreed,
            (Some(act), Some(wanted)) if act.call == *wanted => Verdict::Agreed,
            (Some(act), _) if act.slip => Verdict::Unsure,
            (Some(act), Some(wanted))
                if !self.fussy
                    && prove::is_near(
                        corpus,
                        library,
                        &row.intent,
                        &row.spot(&[]),
                        wanted,
                        &act.call,
                        prove::Equals::ByFilter,
                    ) =>
            {
                Verdict::Near
            }
            (Some(_), _) => Verdict::Disputed { opens: true },
        }
    }

    /// Tells one actor's waits from its hesitations.
    fn judge_waits(&self, corpus: &Corpus<'_>, rows: &mut [&mut Row]) {
        let demo = &corpus.demos[self.demo];
        let is_hesitant = |row: &Row| matches!(row.verdict, Verdict::Hesitant(_));
        for wait in rows
            .chunk_by_mut(|a, b| is_hesitant(a) && is_hesitant(b))
            .filter(|wait| is_hesitant(wait[0]))
        {
            let (length, end) = (wait.len(), wait[wait.len() - 1].entry + 1);
            let lasted = demo.time(end) - demo.time(wait[0].entry);
            let leads_up =
                demo.acts.iter().any(|act| act.start == end && act.actor() == wait[0].actor());
            let firm = length - if leads_up { LAG.min(length / 2) } else { 0 };
            for (place, row) in wait.iter_mut().enumerate() {
                row.verdict = match place {
                    _ if lasted < self.patience => Verdict::Hesitant(lasted),
                    _ if place < firm => Verdict::Disputed { opens: place == 0 },
                    _ => Verdict::Unsure,
                };
            }
        }
    }
}

/// The reason for an order may have come a little before the author gave it.
fn excuse_lag(rows: &mut [&mut Row]) {
    for place in 0..rows.len() {
        if rows[place].act.is_some() {
            let earlier = rows[..place].iter_mut().rev().take(LAG);
            for row in earlier.take_while(|row| row.act.is_none() && row.verdict == Verdict::Agreed)
            {
                row.verdict = Verdict::Unsure;
            }
        }
    }
}
