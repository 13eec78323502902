use std::{collections::HashMap, ops::Range};

use rustc_hash::FxHashMap;

use crate::{
    game::{Call, Context, Entity, Game, History, Name, State},
    library::Moment,
    trace::{Ending, Shown, Trace},
};

/// A trace made ready for learning.
pub(super) struct Demo<'a> {
    pub game: &'a Game,
    pub trace: &'a Trace,
    pub name: Name,
    /// The actions that the game knows, in order.
    pub acts: Vec<Act<'a>>,
    pub history: History,
    /// The shortest usual time from one entry to the next.
    pub beat: f64,
    careers: FxHashMap<&'a Name, Career>,
}

/// One actor's part in a demonstration.
#[derive(Default)]
struct Career {
    /// From the first entry that has it to the last.
    entries: Range<usize>,
    acts: Vec<usize>,
}

pub(super) struct Act<'a> {
    pub shown: &'a Shown,
    pub call: Call,
    /// The entries over which it ran, half-open and never empty.
    pub start: usize,
    pub end: usize,
    /// A replacement is given by its place among the acts.
    pub ending: Ending,
    /// A misclick: it was replaced at once.
    pub slip: bool,
}

/// An action that lasts less than this share of the usual, before it is replaced, was a misclick.
const SLIP_SHARE: f64 = 0.05;

impl<'a> Act<'a> {
    pub fn actor(&self) -> &'a Name {
        &self.shown.action.actor
    }
}

impl<'a> Demo<'a> {
    pub fn new(game: &'a Game, trace: &'a Trace) -> Self {
        let (mut acts, mut places) = (Vec::new(), Vec::new());
        for span in trace.spans() {
            let call = game.conform_action(&span.shown.action).ok();
            places.push(call.is_some().then_some(acts.len()));
            let (shown, start, ending) = (span.shown, span.start, span.ending);
            acts.extend(call.map(|call| Act { shown, call, start, end: span.end.max(start + 1), ending, slip: false }));
        }
        for act in &mut acts {
            if let Ending::Replaced(next) = act.ending {
                act.ending = places[next].map_or(Ending::Open, Ending::Replaced);
            }
        }
        let (name, careers) = (trace.name.as_str().into(), careers(trace, &acts));
        let mut demo = Self { game, trace, name, acts, history: History::default(), beat: beat(trace), careers };
        demo.mark_slips();
        demo.write_history();
        demo
    }

    fn mark_slips(&mut self) {
        let mut durations: HashMap<Name, Vec<f64>> = HashMap::new();
        for act in &self.acts {
            durations.entry(act.call.name.clone()).or_default().push(self.time(act.end) - self.time(act.start));
        }
        let usual: HashMap<Name, f64> =
            durations.into_iter().map(|(name, times)| (name, super::median(times))).collect();
        let beat = self.beat;
        // By action: how often it was begun, how often in place of another, and how often it finished.
        let mut habits: HashMap<Name, [usize; 3]> = HashMap::new();
        for act in &self.acts {
            let counts = habits.entry(act.call.name.clone()).or_default();
            counts[0] += 1;
            counts[2] += usize::from(act.ending == Ending::Finished);
            if let Ending::Replaced(next) = act.ending {
                let name = &self.acts[next].call.name;
                habits.entry(name.clone()).or_default()[1] += usize::from(*name != act.call.name);
            }
        }
        for place in 0..self.acts.len() {
            let act = &self.acts[place];
            let Ending::Replaced(next) = act.ending else { continue };
            let (next, lasted) = (&self.acts[next], self.time(act.end) - self.time(act.start));
            let at_once = next.start == act.start || (next.start == act.start + 1 && lasted <= beat);
            let brief = at_once || (next.start <= act.start + 3 && lasted < SLIP_SHARE * usual[&act.call.name]);
            // What was begun in earnest can also be cut short at once, by something that is given to interrupting.
            let ([begun, in_place, _], [.., finished]) = (habits[&next.call.name], habits[&act.call.name]);
            let interrupted =
                next.call.name != act.call.name && next.start > act.start && finished > 0 && 2 * in_place >= begun;
            self.acts[place].slip = brief && !interrupted;
        }
    }

    fn write_history(&mut self) {
        let mut finished: Vec<&Act<'_>> = self.acts.iter().filter(|act| act.ending == Ending::Finished).collect();
        finished.sort_by_key(|act| act.end);
        let mut history = History::default();
        finished.into_iter().for_each(|act| history.completed(self.time(act.end), act.actor(), &act.call));
        for tick in self.trace.entries.iter().map(|entry| &entry.tick) {
            tick.events.iter().for_each(|event| history.happened(tick.time, event));
        }
        self.history = history;
    }

    /// The entries from an actor's first appearance to its last.
    pub fn lifetime(&self, actor: &Name) -> Range<usize> {
        self.careers.get(actor).map_or(0..0, |career| career.entries.clone())
    }

    /// The act that the actor is doing once this entry is over.
    pub fn act_at(&self, entry: usize, actor: &Name) -> Option<usize> {
        let own = &self.careers.get(actor)?.acts;
        let latest = *own[..own.partition_point(|act| self.acts[*act].start <= entry)].last()?;
        (entry < self.acts[latest].end).then_some(latest)
    }

    pub fn len(&self) -> usize {
        self.trace.entries.len()
    }

    /// Past the last entry, this is the last one's state.
    pub fn state(&self, entry: usize) -> &'a State {
        &self.trace.entries[entry.min(self.len() - 1)].tick.state
    }

    pub fn time(&self, entry: usize) -> f64 {
        self.trace.entries.get(entry).or(self.trace.entries.last()).map_or(0.0, |entry| entry.tick.time)
    }

    pub fn actor_at(&self, act: &Act<'_>, entry: usize) -> Option<&'a Entity> {
        self.state(entry).entity(act.actor())
    }

    pub fn context(&self, entry: usize, actor: Option<&Name>) -> Context<'_> {
        let state = self.state(entry);
        let actor = actor.and_then(|actor| state.entity(actor));
        Context { actor, history: Some(&self.history), now: self.time(entry), ..Context::new(self.game, state) }
    }

    pub fn is_met(&self, goal: &Call, entry: usize, actor: &Name) -> bool {
        self.context(entry, Some(actor)).is_met(goal) == Some(true)
    }

    pub fn moment(&self, act: usize) -> Moment {
        let act = &self.acts[act];
        Moment { trace: self.name.clone(), entry: act.start, time: self.time(act.start), action: act.shown.id.0 }
    }
}

fn beat(trace: &Trace) -> f64 {
    let gaps = trace.entries.windows(2).map(|pair| pair[1].tick.time - pair[0].tick.time);
    let mut gaps: Vec<f64> = gaps.filter(|gap| *gap > 0.0).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 20).copied().unwrap_or(1.0)
}

fn careers<'a>(trace: &Trace, acts: &[Act<'a>]) -> FxHashMap<&'a Name, Career> {
    let mut careers: FxHashMap<&Name, Career> = FxHashMap::default();
    acts.iter().enumerate().for_each(|(place, act)| careers.entry(act.actor()).or_default().acts.push(place));
    let mut start = 0;
    for run in trace.entries.chunk_by(|a, b| a.tick.state.shares_cast_with(&b.tick.state)) {
        for entity in run[0].tick.state.of_kind(None) {
            if let Some(Career { entries, .. }) = careers.get_mut(&entity.id) {
                *entries = if entries.end == 0 { start } else { entries.start }..start + run.len();
            }
        }
        start += run.len();
    }
    careers
}
