//! A trace indexed for learning.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{
    game::{Call, Context, Entity, Game, History, Name, State},
    library::Moment,
    trace::{ActionEnding, ActionSpan, ShownAction, Trace},
};

/// A demonstration: a trace with its actions resolved into [`Act`]s, and with estimates of the
/// demonstrator's timing.
pub(super) struct Demo<'a> {
    pub game: &'a Game,
    pub trace: &'a Trace,
    pub name: Name,
    /// The actions that the game knows, in order.
    pub acts: Vec<Act<'a>>,
    pub history: History,
    /// The usual time from one entry to the next, taken from the short end of the range.
    pub tick_length: f64,
    /// The longest delay before an order that counts as reaction time rather than as a wait.
    pub reaction: f64,
    timelines: FxHashMap<&'a Name, ActorTimeline>,
}

/// When one actor exists in a demonstration, and the indices of its acts.
#[derive(Default)]
struct ActorTimeline {
    /// From the first entry that has it to the last.
    entries: Range<usize>,
    acts: Vec<usize>,
}

/// One action of a demonstration, with the entries over which it ran.
pub(super) struct Act<'a> {
    pub shown: &'a ShownAction,
    pub call: Call,
    /// The entries over which it ran, half-open and never empty.
    pub start: usize,
    pub end: usize,
    /// `Replaced` holds an index into the demonstration's acts.
    pub ending: ActionEnding,
    /// A misclick: it was replaced as soon as the demonstrator could react.
    pub slip: bool,
    /// How many actors were given this same order at once.
    pub group_size: usize,
    /// It is the first act of its group, and represents the group when decisions are counted.
    pub leads_group: bool,
    /// How long it had been possible to give it, if its actor was free.
    pub delay: Option<f64>,
}

impl<'a> Act<'a> {
    pub fn actor(&self) -> &'a Name {
        &self.shown.action.actor
    }
}

impl<'a> Demo<'a> {
    pub fn new(game: &'a Game, trace: &'a Trace) -> Self {
        let acts = acts(game, trace);
        let (name, timelines) = (trace.name.as_str().into(), timelines(trace, &acts));
        let (history, tick_length) = (History::default(), tick_length(trace));
        let mut demo =
            Self { game, trace, name, acts, history, tick_length, reaction: 0.0, timelines };
        demo.write_history();
        demo.read_intent();
        demo
    }

    fn write_history(&mut self) {
        let mut finished: Vec<&Act<'_>> =
            self.acts.iter().filter(|act| act.ending == ActionEnding::Finished).collect();
        finished.sort_by_key(|act| act.end);
        let mut history = History::default();
        for act in finished {
            history.completed(self.time(act.end), act.actor(), &act.call);
        }
        for tick in self.trace.entries.iter().map(|entry| &entry.tick) {
            for event in &tick.events {
                history.happened(tick.time, event);
            }
            if self.game.has_controls() {
                history.record_state(tick.time, &tick.state);
            }
        }
        self.history = history;
    }

    /// The entries from an actor's first appearance to its last.
    pub fn lifetime(&self, actor: &Name) -> Range<usize> {
        self.timelines.get(actor).map_or(0..0, |timeline| timeline.entries.clone())
    }

    /// The act that the actor is doing once this entry is over.
    pub fn act_at(&self, entry: usize, actor: &Name) -> Option<usize> {
        let own = &self.timelines.get(actor)?.acts;
        let latest = *own[..own.partition_point(|act| self.acts[*act].start <= entry)].last()?;
        (entry < self.acts[latest].end).then_some(latest)
    }

    /// The acts that were given at an entry.
    pub fn begun_at(&self, entry: usize) -> &[Act<'a>] {
        let first = self.acts.partition_point(|act| act.start < entry);
        &self.acts[first..first + self.acts[first..].partition_point(|act| act.start == entry)]
    }

    /// The slip that this act corrected, if any.
    pub fn slip_before(&self, act: usize) -> Option<usize> {
        let own = &self.timelines.get(self.acts[act].actor())?.acts;
        own[..own.partition_point(|other| *other < act)]
            .last()
            .copied()
            .filter(|before| self.acts[*before].slip)
    }

    pub fn len(&self) -> usize {
        self.trace.entries.len()
    }

    /// Past the last entry, this is the last one's state.
    pub fn state(&self, entry: usize) -> &'a State {
        &self.trace.entries[entry.min(self.len() - 1)].tick.state
    }

    pub fn time(&self, entry: usize) -> f64 {
        self.trace
            .entries
            .get(entry)
            .or(self.trace.entries.last())
            .map_or(0.0, |entry| entry.tick.time)
    }

    pub fn actor_at(&self, act: &Act<'_>, entry: usize) -> Option<&'a Entity> {
        self.state(entry).entity(act.actor())
    }

    pub fn context(&self, entry: usize, actor: Option<&Name>) -> Context<'_> {
        let state = self.state(entry);
        let actor = actor.and_then(|actor| state.entity(actor));
        Context {
            actor,
            history: Some(&self.history),
            now: self.time(entry),
            ..Context::new(self.game, state)
        }
    }

    pub fn is_met(&self, goal: &Call, entry: usize, actor: &Name) -> bool {
        self.context(entry, Some(actor)).is_met(goal) == Some(true)
    }

    pub fn moment(&self, act: usize) -> Moment {
        let act = &self.acts[act];
        Moment {
            trace: self.name.clone(),
            entry: act.start,
            time: self.time(act.start),
            action: act.shown.id.0,
        }
    }
}

/// The actions that the game knows. Those of one entry are sorted so that the file's order does not
/// matter: by name, and then as the planner assigns them, with the actor nearest to its target
/// first.
fn acts<'a>(game: &Game, trace: &'a Trace) -> Vec<Act<'a>> {
    let spans = trace.spans_in(game);
    let calls: Vec<Option<Call>> =
        spans.iter().map(|span| game.conform_action(&span.shown.action).ok()).collect();
    let mut order: Vec<usize> = (0..spans.len()).filter(|span| calls[*span].is_some()).collect();
    for together in
        order.chunk_by_mut(|a, b| spans[*a].start == spans[*b].start).filter(|it| it.len() > 1)
    {
        together.sort_by_cached_key(|index| {
            // An actor's orders within one entry stay in order, and are sorted by the last of them.
            let mut last = *index;
            while let ActionEnding::Replaced(next) = spans[last].ending
                && spans[next].start == spans[last].start
            {
                last = next;
            }
            let (action, state) =
                (&spans[last].shown.action, &trace.entries[spans[last].start].tick.state);
            let context = Context::new(game, state);
            let here = state.entity(&action.actor).and_then(|actor| actor.position);
            let there = action.args.values().iter().find_map(|arg| context.position(&arg.into()));
            let distance =
                here.zip(there).map_or(0.0, |(here, there)| context.metric.between(here, there));
            (&action.name, distance.to_bits(), &action.actor)
        });
    }
    let mut indices = vec![None; spans.len()];
    for (index, span) in order.iter().enumerate() {
        indices[*span] = Some(index);
    }
    let act = |index: &usize| {
        let ActionSpan { shown, start, end, ending } = spans[*index];
        let ending = match ending {
            ActionEnding::Replaced(next) => {
                indices[next].map_or(ActionEnding::Open, ActionEnding::Replaced)
            }
            other => other,
        };
        let (call, end) = (calls[*index].clone()?, end.max(start + 1));
        Some(Act {
            shown,
            call,
            start,
            end,
            ending,
            slip: false,
            group_size: 1,
            leads_group: true,
            delay: None,
        })
    };
    order.iter().filter_map(act).collect()
}

/// The lower quartile of the gaps. A trace that has entries only where something changed has a few
/// very short gaps in a fight, which do not say how promptly orders come elsewhere.
fn tick_length(trace: &Trace) -> f64 {
    let gaps = trace.entries.windows(2).map(|pair| pair[1].tick.time - pair[0].tick.time);
    let mut gaps: Vec<f64> = gaps.filter(|gap| *gap > 0.0).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 4).copied().unwrap_or(1.0)
}

fn timelines<'a>(trace: &Trace, acts: &[Act<'a>]) -> FxHashMap<&'a Name, ActorTimeline> {
    let mut timelines: FxHashMap<&Name, ActorTimeline> = FxHashMap::default();
    for (index, act) in acts.iter().enumerate() {
        timelines.entry(act.actor()).or_default().acts.push(index);
    }
    let mut start = 0;
    for run in trace.entries.chunk_by(|a, b| a.tick.state.has_same_members_as(&b.tick.state)) {
        for entity in run[0].tick.state.of_kind(None) {
            if let Some(ActorTimeline { entries, .. }) = timelines.get_mut(&entity.id) {
                *entries = if entries.end == 0 { start } else { entries.start }..start + run.len();
            }
        }
        start += run.len();
    }
    timelines
}
