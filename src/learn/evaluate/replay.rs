//! Runs the planner beside a demonstration, and notes each decision with what the planner made of
//! it.

use std::{borrow::Cow, collections::HashMap, ops::Range, sync::Arc};

use crate::{
    game::{
        Action, Call, Context, Expr, Game, Name, Tick, Value,
        expr::{Bound, Rank},
    },
    learn::{
        corpus::{Corpus, DecisionPoint, DemoCase},
        demo::Demo,
        describe::{Example, picks_out},
        generalise::in_stock,
        score,
    },
    library::{Library, Step},
    planner::{ActorIntent, Actors, LiveGoal, Planner},
    trace::Entry,
};

/// Beside the entries at which something happened, about this many of a trace are given to the
/// planner.
const MAX_QUIET_ENTRIES: usize = 200;
/// A position within this distance of the planner's counts as the same, since a person aims
/// imprecisely.
const CLOSE: f64 = 2.0;
/// The same for a number, as a share of it.
const ROUNDING: f64 = 0.02;

/// An order or a wait of the demonstrator's, with what the planner wanted there.
pub(in crate::learn) struct ReplayedDecision {
    pub entry: usize,
    /// `None` for a wait.
    pub act: Option<usize>,
    pub intent: ActorIntent,
    /// It has no parameters. See [`Self::point_with`].
    pub point: DecisionPoint,
    pub agreement: Agreement,
}

/// How much of a decision the planner would have made too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::learn) enum Agreement {
    None,
    /// The same action, with another argument.
    Action,
    Whole,
}

impl Agreement {
    /// How much of a decision is wrong.
    pub fn loss(self) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Action => 1.0 - score::PART_CREDIT,
            Self::Whole => 0.0,
        }
    }
}

/// The planner beside one outermost goal of a demonstration.
pub(in crate::learn) struct Replay<'a> {
    corpus: &'a Corpus<'a>,
    case: &'a DemoCase,
    demo: &'a Demo<'a>,
    pub planner: Planner,
    pub decisions: Vec<ReplayedDecision>,
    pub equivalence: Equivalence,
    /// A wait within the demonstrator's time to react is no decision.
    pub allows_for_reaction: bool,
    /// The actors that have not been given an order since their last one.
    waits: HashMap<Name, Wait>,
}

/// One actor's wait so far: since when it is idle, and when the planner first wanted to act.
#[derive(Default)]
struct Wait {
    idle_since: Option<usize>,
    disagreement: Option<ReplayedDecision>,
    is_counted: bool,
}

impl<'a> Replay<'a> {
    /// `None` if the library's game has no such goal.
    pub fn new(corpus: &'a Corpus<'a>, library: &Arc<Library>, case: &'a DemoCase) -> Option<Self> {
        let mut planner = Planner::new(library.clone(), 0);
        planner.start("", &case.goal, Actors::These(case.actors.clone())).ok()?;
        // Force the behavior that was learned from this case, since retrieval is not what is being
        // tested.
        if let Some(own) = library
            .behaviors_for(&case.goal.name)
            .find(|behavior| behavior.cases.contains(&case.id))
        {
            planner.force("", own.id).ok()?;
        }
        Some(Self {
            corpus,
            case,
            demo: &corpus.demos[case.demo],
            planner,
            decisions: Vec::new(),
            equivalence: Equivalence::ByRank,
            allows_for_reaction: true,
            waits: HashMap::new(),
        })
    }

    fn entries(&self) -> Range<usize> {
        if self.case.goal == self.corpus.top {
            0..self.demo.len()
        } else {
            self.case.entries.clone()
        }
    }

    /// Follows the demonstration up to this entry, or to its end.
    pub fn run(mut self, until: Option<usize>) -> Self {
        let entries = self.entries();
        let stride = entries.len().div_ceil(MAX_QUIET_ENTRIES);
        for entry in entries.start..until.unwrap_or(entries.end) {
            let own = &self.demo.trace.entries[entry];
            let is_eventful = !(own.actions.is_empty()
                && own.tick.ended.is_empty()
                && own.tick.events.is_empty());
            if (is_eventful || (entry - entries.start).is_multiple_of(stride))
                && self.follow(entry).is_none()
            {
                break;
            }
        }
        self
    }

    fn follow(&mut self, entry: usize) -> Option<()> {
        let demo = self.demo;
        let first = demo.acts.partition_point(|act| act.start < entry);
        let acts: Vec<usize> = (first..first + demo.begun_at(entry).len())
            .filter(|act| !demo.acts[*act].slip)
            .collect();
        let shown: Vec<Action> =
            acts.iter().map(|act| demo.acts[*act].shown.action.clone()).collect();
        let intents = self
            .planner
            .follow(&with_enough_stock(demo.game, &demo.trace.entries[entry]), &shown)
            .ok()?;
        let act_of: HashMap<&Name, usize> =
            acts.iter().map(|act| (demo.acts[*act].actor(), *act)).collect();
        for intent in &intents {
            match act_of.get(&intent.actor) {
                Some(act) => self.judge_order(*act, intent, &intents, &act_of),
                None if entry + 1 < demo.len() => self.judge_wait(entry, intent),
                None => {}
            }
        }
        Some(())
    }

    fn judge_order(
        &mut self,
        index: usize,
        own: &ActorIntent,
        all: &[ActorIntent],
        act_of: &HashMap<&Name, usize>,
    ) {
        let act = &self.demo.acts[index];
        self.waits.remove(&own.actor);
        let is_repeated = own.was.as_ref().is_some_and(|was| was.action == act.call);
        if self.case.acts.binary_search(&index).is_err() || is_repeated {
            return;
        }
        // That the planner would have given the order to another actor is no disagreement.
        let stands_in = |other: &&ActorIntent| {
            !act_of.contains_key(&other.actor) && other.is_eager() && other.wants(&act.call.name)
        };
        let intent =
            if own.wants(&act.call.name) { own } else { all.iter().find(stands_in).unwrap_or(own) };
        let point = DecisionPoint {
            params: Arc::default(),
            ..self.corpus.point_of(self.case, index, Some(&intent.actor))
        };
        let library = self.planner.library();
        let agreement = match &intent.wanted {
            Some(wanted)
                if is_near(
                    self.corpus,
                    library,
                    intent,
                    &point,
                    wanted,
                    &act.call,
                    self.equivalence,
                ) =>
            {
                Agreement::Whole
            }
            _ if intent.wants(&act.call.name)
                && has_same_words(self.corpus, intent.wanted.as_ref(), &act.call) =>
            {
                Agreement::Action
            }
            _ => Agreement::None,
        };
        self.decisions.push(ReplayedDecision {
            entry: act.start,
            act: Some(index),
            intent: intent.clone(),
            point,
            agreement,
        });
    }

    /// A wait is one decision, once it has outlasted the time to react.
    fn judge_wait(&mut self, entry: usize, intent: &ActorIntent) {
        let (demo, corpus, case) = (self.demo, self.corpus, self.case);
        let is_idle = demo.act_at(entry, &intent.actor).is_none();
        if !is_idle && !intent.is_eager() {
            self.waits.remove(&intent.actor);
            return;
        }
        let wait = self.waits.entry(intent.actor.clone()).or_default();
        let decision = |agreement| {
            let point = DecisionPoint {
                params: Arc::default(),
                ..corpus.point(case, entry, Some(&intent.actor))
            };
            ReplayedDecision { entry, act: None, intent: intent.clone(), point, agreement }
        };
        let is_long_ago = |since: usize| {
            !self.allows_for_reaction
                || (entry >= demo.first_order_entry()
                    && demo.time(entry) - demo.time(since) > demo.reaction_window())
        };
        wait.disagreement = intent
            .is_eager()
            .then(|| wait.disagreement.take().unwrap_or_else(|| decision(Agreement::None)));
        let earlier = self
            .decisions
            .iter()
            .rposition(|it| wait.is_counted && it.act.is_none() && it.intent.actor == intent.actor);
        if wait.disagreement.as_ref().is_some_and(|disagreement| is_long_ago(disagreement.entry)) {
            match earlier {
                Some(earlier) if self.decisions[earlier].agreement == Agreement::None => return,
                Some(earlier) => drop(self.decisions.remove(earlier)),
                None => {}
            }
            self.decisions.extend(wait.disagreement.take());
            wait.is_counted = true;
        } else if is_idle
            && !wait.is_counted
            && wait.disagreement.is_none()
            && is_long_ago(*wait.idle_since.get_or_insert(entry))
        {
            self.decisions.push(decision(Agreement::Whole));
            wait.is_counted = true;
        }
    }
}

impl ReplayedDecision {
    /// The decision point with a goal's parameters.
    pub fn point_with(&self, params: &[Bound]) -> DecisionPoint {
        DecisionPoint { params: params.into(), ..self.point.clone() }
    }
}

/// An entry's tick with enough stock for each of its orders. A game may let an order wait for its
/// stock, but the planner never gives an unaffordable order, and so would seem to disagree.
pub(in crate::learn) fn with_enough_stock<'a>(game: &Game, entry: &'a Entry) -> Cow<'a, Tick> {
    let mut tick = Cow::Borrowed(&entry.tick);
    for action in entry.actions.iter().map(|shown| &shown.action) {
        let state = tick.state.clone();
        let context = Context { actor: state.entity(&action.actor), ..Context::new(game, &state) };
        let cost = game.conform_action(action).ok().and_then(|call| context.cost(&call));
        if let Some((stock, amount)) =
            cost.filter(|(stock, amount)| in_stock(&context, stock) < *amount)
        {
            tick.to_mut().state = state.clone().with_global(stock, amount);
        }
    }
    tick
}

pub(in crate::learn) fn step_of<'a>(
    behaviors: &'a [crate::library::Behavior],
    frame: &LiveGoal,
) -> Option<&'a Step> {
    behaviors.iter().find(|behavior| behavior.id == frame.behavior)?.step(frame.step.as_ref()?.0)
}

/// Whether two calls of one action agree in their text arguments, which say what kind of thing is
/// done.
fn has_same_words(corpus: &Corpus<'_>, wanted: Option<&Call>, shown: &Call) -> bool {
    let params = corpus.game.action(&shown.name).map_or(&[][..], |action| &action.params);
    let mut args = params.iter().zip(wanted.iter().flat_map(|it| &it.args)).zip(&shown.args);
    args.all(|((param, own), value)| param.kind != crate::game::ParamType::Text || own == value)
}

/// Which other targets are as good as the one that a description gave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::learn) enum Equivalence {
    /// Those that tie with it in rank. `any` and `random` make no others equivalent.
    ByRank,
    /// Also, for `any` and `random`, all that pass the filter.
    ByFilter,
}

/// Whether what was shown is what the planner wanted, or something that its descriptions could as
/// well have given.
pub(in crate::learn) fn is_near(
    corpus: &Corpus<'_>,
    library: &Library,
    intent: &ActorIntent,
    point: &DecisionPoint,
    wanted: &Call,
    shown: &Call,
    equivalence: Equivalence,
) -> bool {
    let is_predictive = |description: &Expr| match description {
        Expr::Pick(pick) => {
            equivalence == Equivalence::ByFilter || !matches!(pick.rank, Rank::Any | Rank::Random)
        }
        _ => false,
    };
    let could_pick = |own: &Value, value: &Value| {
        let mut described = intent.goals.iter().filter_map(|frame| {
            let index = frame.step.as_ref()?.1.args.iter().position(|arg| arg == own)?;
            Some((frame, &step_of(&library.behaviors, frame)?.args.get(index)?.description))
        });
        described.find(|(_, description)| is_predictive(description)).is_some_and(
            |(frame, description)| {
                picks_out(
                    corpus,
                    description,
                    &Example {
                        point: &DecisionPoint { params: frame.params[..].into(), ..point.clone() },
                        value,
                    },
                )
            },
        )
    };
    let is_near =
        |(own, value): (&Value, &Value)| match (own.as_point().zip(value.as_point()), own, value) {
            (Some((a, b)), ..) => corpus.metric.between(a, b) <= CLOSE,
            (_, Value::Number(a), Value::Number(b)) => (a - b).abs() <= ROUNDING * a.abs(),
            _ => own == value || could_pick(own, value),
        };
    wanted.name == shown.name && wanted.args.iter().zip(&shown.args).all(is_near)
}
