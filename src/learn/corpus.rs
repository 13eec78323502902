//! The learner's input: all the demonstrations, their cases, and statistics over them.

use std::{collections::HashSet, ops::Range, sync::Arc};

use super::{
    Outline,
    demo::Demo,
    distinct, intent,
    priors::{Prior, bits},
    score,
    statistics::Statistics,
    team::{TeamActivity, TeamView},
};
use crate::{
    game::{
        Call, Context, Entity, Expr, Game, Metric, Name, Value,
        expr::{Bound, Function},
        vocabulary::Vocabulary,
    },
    library::Id,
    trace::{ActionEnding, Trace},
};

/// All the demonstrations of one game, prepared for learning. Every later stage reads from it.
pub(super) struct Corpus<'a> {
    pub game: &'a Game,
    /// The goal whose behavior calls all the others.
    pub top: Call,
    pub demos: Vec<Demo<'a>>,
    pub outlines: Vec<Outline>,
    pub cases: Vec<DemoCase>,
    pub statistics: Statistics,
    pub metric: Metric,
    /// The kinds of entity that ever acted.
    pub actor_kinds: Vec<Name>,
    /// A test on `it` that holds for entities on the demonstrator's side.
    pub own_side: Option<Expr>,
    /// The prior that is switched off, if one is.
    without: Option<Prior>,
    /// What the team was doing, for each demonstration.
    activity: Vec<TeamActivity>,
    /// The actions that were seen to finish by themselves.
    finishing: HashSet<Name>,
}

/// A case: one pursuit of a goal in one demonstration. It refers to the corpus by indices, whereas
/// [`crate::library::Case`] is the stored form.
pub(super) struct DemoCase {
    pub id: Id,
    pub demo: usize,
    /// Its index in the demonstration's outline.
    pub interval: usize,
    pub goal: Call,
    pub params: Arc<[Bound]>,
    pub entries: Range<usize>,
    /// All its acts, including those of its subgoals, as indices into the demonstration's.
    pub acts: Vec<usize>,
    /// The acts that are in none of its subgoals.
    pub own: Vec<usize>,
    /// Its direct subgoals, as indices into the corpus's cases.
    pub children: Vec<usize>,
    pub outermost: bool,
    pub actors: Vec<Name>,
    pub met: bool,
}

/// A point in a demonstration at which something was or could have been decided, with all that the
/// planner would know there. [`Corpus::context`] evaluates expressions at it.
#[derive(Clone)]
pub(super) struct DecisionPoint {
    pub demo: usize,
    pub entry: usize,
    pub actor: Option<Name>,
    pub params: Arc<[Bound]>,
    pub team: TeamView,
    /// The value of `chosen` in expressions.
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
            // A trace that shows a single other goal teaches that goal. It is not another way to
            // reach the top goal.
            if !shown || outline.outermost().len() > 1 {
                outline.nest_under_top(demo, top);
            }
        }
        let mut cases: Vec<DemoCase> = Vec::new();
        for (index, outline) in outlines.iter().enumerate() {
            let first = cases.len();
            cases.extend(cases_of(&demos[index], index, outline, first));
        }
        let first_of = |demo: usize| cases.partition_point(|case| case.demo < demo);
        let of_demo = |demo: usize| &cases[first_of(demo)..first_of(demo + 1)];
        let acts = || demos.iter().flat_map(|demo| demo.acts.iter().map(move |act| (demo, act)));
        let mut statistics = Statistics::of(game, &demos);
        let own_side = statistics.own_side(
            &acts().filter_map(|(demo, act)| demo.actor_at(act, act.start)).collect::<Vec<_>>(),
        );
        if let Some(side) = &own_side {
            statistics.keep_to_side(side);
        }
        let finished = acts().filter(|(_, act)| act.ending == ActionEnding::Finished);
        Self {
            game,
            top: top.clone(),
            activity: (0..demos.len())
                .map(|demo| TeamActivity::of(&demos[demo], of_demo(demo)))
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
            cases,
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

    /// An expression for the distance between two positions, in the library's metric.
    pub fn distance(&self, from: Expr, to: Expr) -> Expr {
        Function::measuring(self.metric).of([from, to])
    }

    /// The extra cost, in bits, of testing the actor's distance to entities of these kinds. If they
    /// never move, that distance only says where the actor stands, which seldom generalises. An
    /// empty list means any kind.
    pub fn location_cost(&self, kinds: &[Name]) -> f64 {
        let stay_put = !kinds.is_empty() && kinds.iter().all(|kind| !self.statistics.moves(kind));
        if stay_put { self.location_bits() } else { 0.0 }
    }

    pub fn location_bits(&self) -> f64 {
        if self.uses(Prior::Settings) { bits::LOCATION } else { 0.0 }
    }

    /// The globals, such as a level's size, that a distance threshold may be a multiple of.
    pub fn scales(&self) -> impl Iterator<Item = Expr> {
        self.statistics
            .scales
            .iter()
            .filter(|_| self.uses(Prior::Scale))
            .map(|name| Expr::Global(name.clone()))
    }

    pub fn context<'b>(&'b self, point: &'b DecisionPoint) -> Context<'b> {
        let context = self.demos[point.demo].context(point.entry, point.actor.as_ref());
        Context {
            params: &point.params,
            team: &point.team,
            chosen: point.chosen.as_ref(),
            metric: self.metric,
            ..context
        }
    }

    /// The decision point after all the actions of this entry have been issued.
    pub fn point(&self, case: &DemoCase, entry: usize, actor: Option<&Name>) -> DecisionPoint {
        self.point_before(case, entry, actor, usize::MAX)
    }

    /// The decision point before any action of this entry has been issued.
    pub fn point_at_start(
        &self,
        case: &DemoCase,
        entry: usize,
        actor: Option<&Name>,
    ) -> DecisionPoint {
        self.point_before(
            case,
            entry,
            actor,
            self.demos[case.demo].acts.partition_point(|act| act.start < entry),
        )
    }

    /// The decision point at which an act was chosen. Acts issued later in the same entry have not
    /// begun.
    pub fn point_of(&self, case: &DemoCase, act: usize, actor: Option<&Name>) -> DecisionPoint {
        self.point_before(case, self.demos[case.demo].acts[act].start, actor, act)
    }

    fn point_before(
        &self,
        case: &DemoCase,
        entry: usize,
        actor: Option<&Name>,
        act: usize,
    ) -> DecisionPoint {
        let team = self.activity[case.demo].before(&self.demos[case.demo], entry, actor, act);
        DecisionPoint {
            demo: case.demo,
            entry,
            actor: actor.cloned(),
            params: case.params.clone(),
            team,
            chosen: None,
        }
    }

    /// The act that the actor is doing once this entry is over.
    pub fn act_of(&self, demo: usize, entry: usize, actor: &Name) -> Option<usize> {
        self.demos[demo].act_at(entry, actor)
    }

    /// If the act also served an earlier goal that is neither an ancestor nor a descendant of this
    /// case, the entry at which that goal ended.
    pub fn end_of_earlier_claim(&self, case: &DemoCase, act: usize) -> Option<usize> {
        let outline = &self.outlines[case.demo];
        let apart = |other: usize| {
            !outline.is_within(other, case.interval) && !outline.is_within(case.interval, other)
        };
        let others = outline
            .served(act)
            .iter()
            .copied()
            .filter(|other| *other < case.interval && apart(*other));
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

fn cases_of(demo: &Demo<'_>, index: usize, outline: &Outline, first: usize) -> Vec<DemoCase> {
    let case = |(interval, shown): (usize, &super::Interval)| {
        // A slip that was corrected by an action for another goal does not belong to this case.
        let is_false_start = |act: &&usize| {
            let next = |act: &usize| {
                if let (true, ActionEnding::Replaced(next)) =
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
        DemoCase {
            id: Id::of(format_args!("{} {} {}", demo.name, shown.goal, shown.actions[0].0)),
            demo: index,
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
    let mut cases: Vec<DemoCase> = outline.intervals.iter().enumerate().map(case).collect();
    let mut delegated: HashSet<(usize, usize)> = HashSet::new();
    for (child, interval) in outline.intervals.iter().enumerate() {
        if let Some(parent) = interval.parent {
            cases[parent].children.push(first + child);
            delegated.extend(interval.acts.iter().map(|act| (parent, *act)));
        }
    }
    for (index, case) in cases.iter_mut().enumerate() {
        case.own =
            case.acts.iter().copied().filter(|act| !delegated.contains(&(index, *act))).collect();
    }
    cases
}

/// The metric under which more of the chosen targets were the nearest among similar entities. A
/// close result goes to steps on a grid, and otherwise to straight lines.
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
