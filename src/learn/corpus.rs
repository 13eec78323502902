//! All the demonstrations together, with their goal intervals as one list of pursuits.

use std::{collections::HashSet, ops::Range, sync::Arc};

use super::{
    Outline,
    demo::Demo,
    distinct, intent,
    priors::{Prior, bits},
    score,
    statistics::Statistics,
    team::{Activity, Team},
};
use crate::{
    game::{
        Call, Context, Entity, Expr, Game, Metric, Name, Value,
        expr::{Bound, Function},
        vocabulary::Vocabulary,
    },
    library::Id,
    trace::{Ending, Trace},
};

pub(super) struct Corpus<'a> {
    pub game: &'a Game,
    pub top: Call,
    pub demos: Vec<Demo<'a>>,
    pub outlines: Vec<Outline>,
    pub pursuits: Vec<Pursuit>,
    pub statistics: Statistics,
    pub metric: Metric,
    /// The kinds of entity that ever acted.
    pub actor_kinds: Vec<Name>,
    /// The test, over `it`, for being on the demonstrator's side.
    pub own_side: Option<Expr>,
    /// The prior that is switched off, if one is.
    without: Option<Prior>,
    /// For each demonstration.
    activity: Vec<Activity>,
    /// The actions that were seen to finish by themselves.
    finishing: HashSet<Name>,
}

/// One goal interval of one demonstration.
pub(super) struct Pursuit {
    pub id: Id,
    pub demo: usize,
    pub interval: usize,
    pub goal: Call,
    pub params: Arc<[Bound]>,
    pub entries: Range<usize>,
    /// Every act beneath it.
    pub acts: Vec<usize>,
    /// The acts that are in none of its subgoals.
    pub own: Vec<usize>,
    pub children: Vec<usize>,
    pub outermost: bool,
    pub actors: Vec<Name>,
    pub met: bool,
}

/// A moment of a demonstration as one actor faced it.
#[derive(Clone)]
pub(super) struct Spot {
    pub demo: usize,
    pub entry: usize,
    pub actor: Option<Name>,
    pub params: Arc<[Bound]>,
    pub team: Team,
    /// What `chosen` is.
    pub chosen: Option<Value>,
}

impl<'a> Corpus<'a> {
    pub fn new(
        game: &'a Game,
        top: &Call,
        traces: impl Iterator<Item = &'a Trace>,
        with_suggested: bool,
    ) -> Self {
        Self::without(None, game, top, traces, with_suggested)
    }

    pub fn without(
        without: Option<Prior>,
        game: &'a Game,
        top: &Call,
        traces: impl Iterator<Item = &'a Trace>,
        with_suggested: bool,
    ) -> Self {
        let mut demos: Vec<Demo<'_>> = traces
            .filter(|trace| !trace.entries.is_empty())
            .map(|trace| Demo::new(game, trace))
            .collect();
        intent::pool_reaction_times(&mut demos);
        for demo in &mut demos {
            match without {
                Some(Prior::Reaction) => demo.reaction = 0.0,
                Some(Prior::Slips) => {
                    for act in &mut demo.acts {
                        act.slip = false;
                    }
                }
                _ => {}
            }
        }
        let mut outlines: Vec<Outline> =
            demos.iter().map(|demo| Outline::of_demo(demo, with_suggested)).collect();
        let shown = outlines
            .iter()
            .any(|outline| outline.intervals.iter().any(|interval| interval.goal == *top));
        for (outline, demo) in outlines.iter_mut().zip(&demos) {
            // A trace of one other goal is a lesson in that goal, and no second way to the top one.
            if !shown || outline.outermost().len() > 1 {
                outline.crown(demo, top);
            }
        }
        let mut pursuits: Vec<Pursuit> = Vec::new();
        for (place, outline) in outlines.iter().enumerate() {
            let first = pursuits.len();
            pursuits.extend(pursuits_of(&demos[place], place, outline, first));
        }
        let first_of = |demo: usize| pursuits.partition_point(|pursuit| pursuit.demo < demo);
        let of_demo = |demo: usize| &pursuits[first_of(demo)..first_of(demo + 1)];
        let acts = || demos.iter().flat_map(|demo| demo.acts.iter().map(move |act| (demo, act)));
        let mut statistics = Statistics::of(game, &demos);
        let own_side = statistics.own_side(
            &acts().filter_map(|(demo, act)| demo.actor_at(act, act.start)).collect::<Vec<_>>(),
        );
        if let Some(side) = &own_side {
            statistics.keep_to_side(side);
        }
        let finished = acts().filter(|(_, act)| act.ending == Ending::Finished);
        Self {
            game,
            top: top.clone(),
            activity: (0..demos.len())
                .map(|demo| Activity::of(&demos[demo], of_demo(demo)))
                .collect(),
            finishing: finished.map(|(_, act)| act.call.name.clone()).collect(),
            actor_kinds: distinct(
                acts().filter_map(|(demo, act)| Some(demo.actor_at(act, act.start)?.kind.clone())),
            ),
            own_side,
            statistics,
            without,
            metric: game.nearest.unwrap_or_else(|| likeliest_metric(&demos)),
            demos,
            outlines,
            pursuits,
        }
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.statistics.vocabulary
    }

    pub fn uses(&self, prior: Prior) -> bool {
        self.without != Some(prior)
    }

    /// See [`score::length_factor`].
    pub fn length_factor(&self, decisions: f64) -> f64 {
        if self.uses(Prior::Support) { score::length_factor(decisions) } else { 1.0 }
    }

    /// The distance between two places, by the library's metric.
    pub fn apart(&self, from: Expr, to: Expr) -> Expr {
        Function::measuring(self.metric).of([from, to])
    }

    /// What it adds to ask how far the actor is from things of these kinds. No kinds are all of them.
    pub fn whereabouts(&self, kinds: &[Name]) -> f64 {
        let stay_put = !kinds.is_empty() && kinds.iter().all(|kind| !self.statistics.moves(kind));
        if stay_put { self.whereabouts_cost() } else { 0.0 }
    }

    pub fn whereabouts_cost(&self) -> f64 {
        if self.uses(Prior::Settings) { bits::WHEREABOUTS } else { 0.0 }
    }

    /// What a distance may be a multiple of.
    pub fn scales(&self) -> impl Iterator<Item = Expr> {
        self.statistics
            .scales
            .iter()
            .filter(|_| self.uses(Prior::Scale))
            .map(|name| Expr::Global(name.clone()))
    }

    pub fn context<'b>(&'b self, spot: &'b Spot) -> Context<'b> {
        let context = self.demos[spot.demo].context(spot.entry, spot.actor.as_ref());
        Context {
            params: &spot.params,
            team: &spot.team,
            chosen: spot.chosen.as_ref(),
            metric: self.metric,
            ..context
        }
    }

    /// The moment once everything issued at this entry is under way.
    pub fn spot(&self, pursuit: &Pursuit, entry: usize, actor: Option<&Name>) -> Spot {
        self.spot_before(pursuit, entry, actor, usize::MAX)
    }

    /// The moment before anything is issued at this entry.
    pub fn spot_at_start(&self, pursuit: &Pursuit, entry: usize, actor: Option<&Name>) -> Spot {
        self.spot_before(
            pursuit,
            entry,
            actor,
            self.demos[pursuit.demo].acts.partition_point(|act| act.start < entry),
        )
    }

    /// The moment at which an act was chosen: those issued later at the same entry have not begun.
    pub fn spot_of(&self, pursuit: &Pursuit, act: usize, actor: Option<&Name>) -> Spot {
        self.spot_before(pursuit, self.demos[pursuit.demo].acts[act].start, actor, act)
    }

    fn spot_before(
        &self,
        pursuit: &Pursuit,
        entry: usize,
        actor: Option<&Name>,
        act: usize,
    ) -> Spot {
        let team = self.activity[pursuit.demo].before(&self.demos[pursuit.demo], entry, actor, act);
        Spot {
            demo: pursuit.demo,
            entry,
            actor: actor.cloned(),
            params: pursuit.params.clone(),
            team,
            chosen: None,
        }
    }

    /// The act that the actor is doing once this entry is over.
    pub fn act_of(&self, demo: usize, entry: usize, actor: &Name) -> Option<usize> {
        self.demos[demo].act_at(entry, actor)
    }

    /// The end of another goal, begun earlier and neither above nor beneath this one, that the act served too.
    pub fn end_of_earlier_claim(&self, pursuit: &Pursuit, act: usize) -> Option<usize> {
        let outline = &self.outlines[pursuit.demo];
        let apart = |other: usize| {
            !outline.is_within(other, pursuit.interval)
                && !outline.is_within(pursuit.interval, other)
        };
        let others = outline
            .served(act)
            .iter()
            .copied()
            .filter(|other| *other < pursuit.interval && apart(*other));
        others.map(|other| outline.intervals[other].entries.end).max()
    }

    pub fn entity(&self, demo: usize, entry: usize, id: &Name) -> Option<&'a Entity> {
        self.demos[demo].state(entry).entity(id)
    }

    /// Whether an action was never seen to end unless something replaced it.
    pub fn is_endless(&self, action: &Name) -> bool {
        !self.finishing.contains(action)
    }
}

fn pursuits_of(demo: &Demo<'_>, place: usize, outline: &Outline, first: usize) -> Vec<Pursuit> {
    let pursuit = |(interval, shown): (usize, &super::Interval)| {
        // A misclick that was put right by turning to another goal was no start on this one.
        let is_false_start = |act: &&usize| {
            let next = |act: &usize| {
                if let (true, Ending::Replaced(next)) =
                    (demo.acts[*act].slip, demo.acts[*act].ending)
                {
                    Some(next)
                } else {
                    None
                }
            };
            std::iter::successors(Some(**act), next)
                .last()
                .is_some_and(|meant| shown.acts.binary_search(&meant).is_err())
        };
        let mut acts: Vec<usize> =
            shown.acts.iter().filter(|act| !is_false_start(act)).copied().collect();
        if acts.is_empty() {
            acts.clone_from(&shown.acts);
        }
        let actors: HashSet<&Name> = acts.iter().map(|act| demo.acts[*act].actor()).collect();
        let mut actors: Vec<Name> = actors.into_iter().cloned().collect();
        actors.sort();
        Pursuit {
            id: Id::of(format_args!("{} {} {}", demo.name, shown.goal, shown.actions[0].0)),
            demo: place,
            interval,
            goal: shown.goal.clone(),
            params: Bound::all(
                demo.game.goal(&shown.goal.name).map_or(&[], |goal| &goal.params),
                &shown.goal.args,
            )
            .into(),
            entries: demo.acts[acts[0]].start
                ..acts.iter().map(|act| demo.acts[*act].end).max().unwrap_or(shown.entries.end),
            acts,
            own: Vec::new(),
            children: Vec::new(),
            outermost: shown.parent.is_none(),
            actors,
            met: shown.met,
        }
    };
    let mut pursuits: Vec<Pursuit> = outline.intervals.iter().enumerate().map(pursuit).collect();
    let mut delegated: HashSet<(usize, usize)> = HashSet::new();
    for (child, interval) in outline.intervals.iter().enumerate() {
        if let Some(parent) = interval.parent {
            pursuits[parent].children.push(first + child);
            delegated.extend(interval.acts.iter().map(|act| (parent, *act)));
        }
    }
    for (place, pursuit) in pursuits.iter_mut().enumerate() {
        pursuit.own = pursuit
            .acts
            .iter()
            .copied()
            .filter(|act| !delegated.contains(&(place, *act)))
            .collect();
    }
    pursuits
}

/// The metric by which more targets were the nearest of their like. Undecided, it is steps on a grid.
fn likeliest_metric(demos: &[Demo<'_>]) -> Metric {
    let moves_freely =
        |demo: &Demo<'_>| demo.game.has_controls() && demo.game.controls.cell.is_none();
    let (mut lead_of_steps, mut on_grid) = (0, !demos.iter().any(moves_freely));
    for (demo, act) in demos.iter().flat_map(|demo| demo.acts.iter().map(move |act| (demo, act))) {
        let state = demo.state(act.start);
        let target = act.call.args.iter().find_map(|arg| state.entity(arg.as_text()?));
        let Some(from) = demo.actor_at(act, act.start).and_then(|actor| actor.position) else {
            continue;
        };
        on_grid &= from.is_whole();
        let Some((target, to)) = target.and_then(|target| Some((target, target.position?))) else {
            continue;
        };
        let flags = || target.attributes.iter().filter(|(_, value)| value.as_bool().is_some());
        let alike = |other: &&Entity| {
            other.id != *act.actor()
                && flags().all(|(name, it)| other.attributes.value(name) == Some(it))
        };
        let is_nearest = |metric: Metric| {
            let mut others =
                state.of_kind(Some(&target.kind)).filter(alike).filter_map(|other| other.position);
            i32::from(others.all(|other| metric.between(from, to) <= metric.between(from, other)))
        };
        lead_of_steps += is_nearest(Metric::Steps) - is_nearest(Metric::Straight);
    }
    if lead_of_steps + if on_grid { 2 } else { -1 } > 0 { Metric::Steps } else { Metric::Straight }
}
