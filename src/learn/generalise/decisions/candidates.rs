//! The steps that may become rules, and what each could have done in each row of a decision table.

use std::collections::HashMap;

use super::{DecisionRow, saving, timeline::HESITATION};
use crate::{
    game::{
        Call, Context, Entity, Expr, Name, Param, ParamType, Value,
        expr::{Datum, Function, Pick},
        fog,
    },
    learn::{
        corpus::DecisionPoint,
        describe::{
            CandidateTable, Closeness, Description, Example, Targets, closeness, picks_out,
        },
        distinct,
        generalise::{
            StepOccurrence, TrainingSet, calls, clusters::StepCluster, effects, order,
            wrapper::WrapperCall,
        },
        guard::{self, Column, GuardPrior, StepTraits},
        median,
        priors::{Prior, bits},
        score, share, terms,
    },
    library::Task,
};

/// The most missed starts that one wait can count as.
const MAX_TIMES: f64 = 9.0;

/// One cluster as a possible standing rule for one kind of actor, with all that the search for its
/// guard needs.
pub(in crate::learn::generalise) struct RuleCandidate<'a> {
    pub cluster: usize,
    pub occurrences: Vec<usize>,
    pub wrapper: Option<WrapperCall<'a>>,
    /// Tests that there is enough of what it consumes. Every rule for it includes them.
    pub needs: Vec<Expr>,
    pub targets: Targets,
    /// The features that are specific to this step.
    pub columns: Vec<Column>,
    /// The cost of each of its own columns, and then of each of the table's.
    pub costs: Vec<f64>,
    /// The index of its column that counts how many actors were ready together.
    pub group_column: Option<usize>,
    /// For each row, the loss from starting the step there if the demonstrator did not.
    pub wrong_start_cost: Vec<f64>,
    /// The multiplier of a rule's length. See [`score::length_factor`].
    pub length_factor: f64,
    /// At how many rows it was begun, and at how many of those it cut another step short.
    pub starts: usize,
    pub interruptions: usize,
    /// It was cancelled or often cut short, so it may be meant to run only while its guard holds.
    pub may_yield: bool,
    /// It does nothing but end what the actor is doing.
    pub cancels: bool,
    /// The demonstrator kept changing its target.
    pub retargets: bool,
    /// It mostly runs until something replaces it, so the rules above it should interrupt.
    pub never_ends: bool,
}

impl<'a> RuleCandidate<'a> {
    /// `index` is that of its cluster, `own` is its index among the table's candidates, and
    /// `shared` are the table's columns.
    pub fn new(
        training: &TrainingSet<'a>,
        clusters: &[StepCluster],
        index: usize,
        own: usize,
        occurrences: Vec<usize>,
        rows: &[DecisionRow],
        shared: &[Column],
    ) -> Self {
        let (corpus, cluster) = (training.corpus, &clusters[index]);
        let count =
            |test: &dyn Fn(&DecisionRow) -> bool| rows.iter().filter(|row| test(row)).count();
        let starts = count(&|row| row.takes(own));
        let interruptions = count(&|row| row.takes(own) && row.running.is_some() && !row.runs(own));
        let cut_short = count(&|row| row.runs(own) && row.taken.is_some() && !row.takes(own));
        // A change of target is no new decision to do the step.
        let is_fresh = |row: &DecisionRow| row.takes(own) && !row.runs(own);
        let lasts = |occurrence: &usize| {
            let occurrence = &training.occurrences[*occurrence];
            !occurrence.finished
                || 3 * occurrence.entries.len()
                    > training.span(training.cases[occurrence.case]).len()
        };
        let lasting = training.team && share(&occurrences, lasts) > 0.5;
        let cancels = cluster.args.is_empty() && interruptions * 10 >= starts * 9;
        let moves = |kind: &Name| corpus.statistics.moves(kind);
        let pursues = cluster.search().is_some_and(|pick| {
            pick.kind.as_ref().map_or(
                training.team
                    || occurrences
                        .iter()
                        .filter_map(|it| training.occurrences[*it].target(corpus))
                        .any(|it| moves(&it.kind)),
                moves,
            )
        });
        let traits = StepTraits { pursues, lasting, in_a_team: training.team, ..cluster.traits() };

        let wrapper = WrapperCall::of(training, &occurrences, true)
            .filter(|wrapper| wrapper.suits_a_rule(training, clusters, cluster));
        let mut availability =
            Availability::new(training, clusters, cluster, own, wrapper.as_ref(), rows);
        let mut needs = if corpus.uses(Prior::Causes) {
            effects::needs(training, &occurrences)
        } else {
            Vec::new()
        };
        if corpus.uses(Prior::Saving) {
            needs.extend(saving::need(training, rows, own));
        }
        needs.extend(cancels.then(|| Function::Doing.of([Expr::Actor])));
        needs.retain(|need| availability.require(need));
        let (targets, points) = match cluster.search() {
            Some(pick) => availability.searched(pick, &occurrences),
            None => availability.fixed(),
        };
        let others: Vec<StepTraits> = clusters
            .iter()
            .filter(|other| other.label != cluster.label)
            .map(StepCluster::traits)
            .collect();
        let columns = own_columns(
            training,
            &occurrences,
            rows,
            &points,
            &traits,
            &others,
            cluster.search().is_some(),
        );
        let own_rows = || rows.iter().filter(|row| is_fresh(row));
        let decisions: f64 = own_rows().map(|row| (row.weight / row.sample_weight).min(1.0)).sum();
        let sample_weight = own_rows().next().map_or(1.0, |row| row.sample_weight);
        Self {
            costs: costs(&columns, shared),
            wrong_start_cost: wrong_start_cost(training, &occurrences, rows),
            // Scaling up a sample scales its noise too, so the length is scaled by the same factor.
            length_factor: corpus.length_factor(decisions) * sample_weight,
            may_yield: cut_short >= 2 && cut_short * 10 >= starts,
            cancels,
            retargets: retargets(training, cluster, own, rows, starts, pursues && training.team),
            cluster: index,
            group_column: None,
            occurrences,
            wrapper,
            needs,
            targets,
            columns,
            starts,
            interruptions,
            never_ends: lasting && corpus.uses(Prior::Preemption),
        }
    }
}

/// Works out in which rows a step could have been started.
struct Availability<'a> {
    training: &'a TrainingSet<'a>,
    cluster: &'a StepCluster,
    own: usize,
    rows: &'a [DecisionRow],
    /// For each row, whether nothing but the step's own arguments could have kept it from starting.
    is_available: Vec<bool>,
}

impl<'a> Availability<'a> {
    fn new(
        training: &'a TrainingSet<'a>,
        clusters: &[StepCluster],
        cluster: &'a StepCluster,
        own: usize,
        wrapper: Option<&WrapperCall<'_>>,
        rows: &'a [DecisionRow],
    ) -> Self {
        let window = order::window(training, clusters, cluster);
        let limit = wrapper.and_then(|wrapper| wrapper.limit(&cluster.descriptions()));
        let starts =
            cluster.occurrences.iter().map(|occurrence| &training.occurrences[*occurrence].point);
        let starts: rustc_hash::FxHashSet<_> =
            starts.map(|point| (point.demo, point.entry)).collect();
        let is_available = |row: &DecisionRow| {
            // If another actor started the step at this entry, whether this one could have too
            // depends on an unknown order of assignment.
            let is_beside_a_start =
                row.taken.is_some() && starts.contains(&(row.point.demo, row.point.entry));
            let is_met = |(goal, args): &(Task, Vec<Expr>)| {
                possible(&training.corpus.context(&row.point), goal, args).is_none()
            };
            window[row.case].contains(&row.point.entry)
                && !is_beside_a_start
                && !limit.as_ref().is_some_and(is_met)
        };
        Self { training, cluster, own, rows, is_available: rows.iter().map(is_available).collect() }
    }

    /// Marks as unavailable the rows at which a condition fails, and returns whether there were
    /// any.
    fn require(&mut self, condition: &Expr) -> bool {
        let mut is_needed = false;
        for (row, is_available) in self.rows.iter().zip(&mut self.is_available) {
            if !self.training.corpus.context(&row.point).holds(condition) {
                (is_needed, *is_available) = (true, false);
            }
        }
        is_needed
    }

    /// The step's occurrence that started at a row, or else the one that was running.
    fn own_occurrence(&self, row: &DecisionRow) -> Option<&'a StepOccurrence> {
        let own = [row.taken, row.running]
            .into_iter()
            .flatten()
            .find(|step| step.candidate == Some(self.own));
        own.map(|step| &self.training.occurrences[step.occurrence])
    }

    /// The targets of a step whose descriptions are not searched, and the decision point that its
    /// guard sees in each available row.
    fn fixed(&self) -> (Targets, Vec<Option<DecisionPoint>>) {
        let Self { training, cluster, .. } = self;
        let (corpus, descriptions) = (training.corpus, cluster.descriptions());
        let params = cluster.task.params(corpus.game).unwrap_or_default();
        let (mut points, mut rows) = (Vec::new(), Vec::new());
        for (row, is_available) in self.rows.iter().zip(&self.is_available) {
            let own = self.own_occurrence(row);
            let would_call = || {
                possible(&corpus.context(&row.point), &cluster.task, &descriptions)
                    .filter(|it| self.can_pay(row, it))
            };
            let call = own
                .map(|occurrence| occurrence.call.clone())
                .or_else(|| is_available.then(would_call)?);
            points.push(call.map(|call| DecisionPoint {
                chosen: Param::chosen(params, &call.args).cloned(),
                ..row.point.clone()
            }));
            let close = own
                .filter(|_| row.takes(self.own))
                .map_or(Closeness::Same, |occurrence| self.closeness(occurrence));
            rows.push(points[points.len() - 1].as_ref().map(|_| close));
        }
        (Targets::fixed(&rows), points)
    }

    fn closeness(&self, occurrence: &StepOccurrence) -> Closeness {
        let corpus = self.training.corpus;
        let params = self.cluster.task.params(corpus.game).unwrap_or_default();
        // A position only matters if it is the sole argument. Where to build is a detail, but where
        // to go is the whole action.
        let decisive = params
            .iter()
            .enumerate()
            .filter(|(_, param)| param.kind != ParamType::Position || params.len() == 1);
        let of_argument = |(index, param): (usize, &Param)| {
            let example = Example {
                point: &occurrence.point_for(corpus, index),
                value: &occurrence.call.args[index],
            };
            closeness(
                corpus,
                param.kind,
                without_free_cell(&self.cluster.args[index].expr),
                &example,
            )
        };
        decisive.map(of_argument).min().unwrap_or(Closeness::Same)
    }

    /// As [`Self::fixed`], for a step whose one argument is searched for.
    fn searched(
        &self,
        usual: &Pick,
        occurrences: &[usize],
    ) -> (Targets, Vec<Option<DecisionPoint>>) {
        let Self { training, cluster, .. } = self;
        let (corpus, params) =
            (training.corpus, cluster.task.params(training.corpus.game).unwrap_or_default());
        let likely = distinct(occurrences.iter().filter_map(|occurrence| {
            Some(training.occurrences[*occurrence].target(corpus)?.kind.clone())
        }));
        // The description's kind limits the targets only if every picked target was of that kind.
        let kind = usual.kind.as_ref().filter(|kind| likely.iter().all(|it| it == *kind));
        let action =
            cluster.task.goal().map_or(corpus.game.action(&cluster.task.name().into()), |_| None);
        let is_always_open = action.is_some_and(|it| {
            it.precondition.is_none() && it.cost.is_none() && params[0].kinds.is_empty()
        });
        let (mut table, mut points) = (CandidateTable::default(), Vec::new());
        for (row, is_available) in self.rows.iter().zip(&self.is_available) {
            let context = corpus.context(&row.point);
            let target =
                self.own_occurrence(row).and_then(|occurrence| occurrence.call.args[0].as_text());
            let picked = target.filter(|_| row.takes(self.own));
            let is_open = |entity: &&Entity| {
                let call = Call::new(cluster.task.name(), vec![entity.id.clone().into()]);
                Some(&entity.id) == picked
                    || (is_applicable(&context, &cluster.task, &call) && self.can_pay(row, &call))
            };
            let entities: Vec<&Entity> = match target {
                Some(running) if picked.is_none() => Vec::from_iter(context.state.entity(running)),
                None if !is_available => Vec::new(),
                _ if is_always_open => context.state.of_kind(kind).collect(),
                _ => context.state.of_kind(kind).filter(is_open).collect(),
            };
            let is_candidate =
                |entity: &Entity| entities.iter().any(|it| std::ptr::eq(*it, entity));
            let chosen = target
                .filter(|_| picked.is_none())
                .or_else(|| Some(&context.pick(usual, is_candidate)?.id));
            points.push((!entities.is_empty()).then(|| DecisionPoint {
                chosen: chosen.cloned().map(Value::Text),
                ..row.point.clone()
            }));
            table.add(context, entities, picked, &likely);
        }
        let named = usual.kind.clone().filter(|_| kind.is_none());
        let is_of_kind = named.map(|kind| {
            Expr::It.dot("kind").binary(crate::game::expr::Operator::Equal, Expr::constant(kind))
        });
        let filter = Expr::all(is_of_kind.into_iter().chain(usual.filter.clone()));
        let usual = Pick { kind: kind.cloned(), rank: usual.rank.clone(), filter };
        let terms = terms::at(
            corpus,
            &occurrences
                .iter()
                .map(|occurrence| &training.occurrences[*occurrence].point)
                .collect::<Vec<_>>(),
        );
        let hints = calls::hints(corpus.game, &cluster.task, params, &params[0]);
        let goes_on = |row: usize| self.rows[row].runs(self.own) && self.rows[row].taken.is_none();
        (Targets::searched(corpus, &table, goes_on, &usual, &terms, &hints), points)
    }

    /// Whether the stock would still have covered an action after what others began at that entry.
    fn can_pay(&self, row: &DecisionRow, action: &Call) -> bool {
        let (corpus, point) = (self.training.corpus, &row.point);
        let context = corpus.context(point);
        // A goal is affordable if its first action is.
        let first = &self.training.occurrences[self.cluster.occurrences[0]];
        let action = if self.cluster.task.goal().is_some() {
            &corpus.demos[first.point.demo].acts[first.acts[0]].call
        } else {
            action
        };
        let Some((stock, _)) = context.cost(action) else { return true };
        let others = corpus.demos[point.demo]
            .begun_at(point.entry)
            .iter()
            .filter(|act| Some(act.actor()) != point.actor.as_ref());
        let spent =
            others.filter_map(|act| context.cost(&act.call)).filter(|(other, _)| *other == stock);
        is_affordable(&context, action, spent.map(|(_, amount)| amount).sum())
    }
}

fn own_columns(
    training: &TrainingSet<'_>,
    occurrences: &[usize],
    rows: &[DecisionRow],
    points: &[Option<DecisionPoint>],
    traits: &StepTraits,
    others: &[StepTraits],
    is_searched: bool,
) -> Vec<Column> {
    let corpus = training.corpus;
    let mut features =
        guard::features(corpus, &points.iter().flatten().collect::<Vec<_>>(), traits, others);
    // For a searched target, any test but its distance is left to the description's filters.
    features.retain(|it| {
        it.is_step_specific()
            && (!is_searched
                || it.prior == Some(GuardPrior::Nearness)
                || !it.expr.contains(|it| *it == Expr::Chosen))
    });
    features.extend(guard::of_rare_words(
        corpus,
        &occurrences.iter().map(|it| &training.occurrences[*it].point).collect::<Vec<_>>(),
    ));
    let mut columns =
        Column::table(corpus, features, &points.iter().map(Option::as_ref).collect::<Vec<_>>());
    // A timer could explain any delay, so a hesitation gets the timer's value at the order that
    // ends it.
    let row_of: HashMap<usize, usize> =
        rows.iter().enumerate().filter_map(|(row, it)| Some((it.taken?.occurrence, row))).collect();
    let hesitations: Vec<(usize, usize)> = rows
        .iter()
        .enumerate()
        .filter_map(|(row, it)| Some((row, *row_of.get(&it.before?)?)))
        .collect();
    for column in columns.iter_mut().filter(|column| column.feature.is_clock()) {
        column.copy_rows(&hesitations);
    }
    columns
}

/// What each column costs this step's guard.
fn costs(own: &[Column], shared: &[Column]) -> Vec<f64> {
    let costs: Vec<f64> = own.iter().chain(shared).map(|column| column.feature.cost).collect();
    // The features that a prior makes nearly free are left out of the normaliser, or they would
    // make all the others expensive.
    let normaliser = score::normaliser(costs.iter().copied().filter(|cost| *cost > bits::FLAG));
    costs.into_iter().map(|cost| cost + normaliser).collect()
}

/// For each row, the loss from wrongly starting the step there. It is small if some actor was about
/// to be given the step. For a step with a cost, it grows with the number of times that the step
/// would have fitted into the wait.
fn wrong_start_cost(
    training: &TrainingSet<'_>,
    occurrences: &[usize],
    rows: &[DecisionRow],
) -> Vec<f64> {
    let starts: Vec<(usize, usize)> = occurrences
        .iter()
        .map(|it| (training.occurrences[*it].case, training.occurrences[*it].entries.start))
        .collect();
    let lasted = |occurrence: &usize| {
        let (occurrence, demo) = (
            &training.occurrences[*occurrence],
            &training.corpus.demos[training.occurrences[*occurrence].point.demo],
        );
        demo.time(occurrence.entries.end) - demo.time(occurrence.entries.start)
    };
    let spends = training
        .corpus
        .game
        .action(&training.occurrences[occurrences[0]].call.name)
        .is_some_and(|it| it.cost.is_some());
    let duration = median(occurrences.iter().map(lasted).collect());
    let wrong_start_cost = |row: &DecisionRow| {
        let demo = &training.corpus.demos[row.point.demo];
        let next =
            starts.get(starts.partition_point(|start| *start <= (row.case, row.point.entry)));
        let is_soon = |(case, entry): &(usize, usize)| {
            *case == row.case
                && demo.time(*entry) - demo.time(row.point.entry) <= demo.reaction_window()
        };
        let is_excused = row.taken.is_none()
            && row.before.is_none()
            && training.team
            && next.is_some_and(is_soon);
        let times = if row.before.is_none() && spends {
            row.idle_for / duration.max(demo.reaction_window())
        } else {
            1.0
        };
        // The stock would not have covered all the busy actors, so leaving them at their work
        // counts as one decision.
        let rivals = if spends && row.running.is_some() { row.busy.max(1) } else { 1 };
        row.weight / f64::from(rivals)
            * if is_excused { HESITATION } else { times.clamp(1.0, MAX_TIMES).sqrt() }
    };
    rows.iter().map(wrong_start_cost).collect()
}

/// Whether the demonstrator switched to a better target more often than staying with a worse one.
/// For a step that `pursues` moving targets, it is enough never to have stayed with a worse one.
fn retargets(
    training: &TrainingSet<'_>,
    cluster: &StepCluster,
    own: usize,
    rows: &[DecisionRow],
    starts: usize,
    pursues: bool,
) -> bool {
    // A position that an attribute holds can move on while the actor walks to it.
    let may_change = |(arg, param): (&Description, &Param)| {
        arg.searches()
            || (param.kind == ParamType::Position && matches!(arg.expr, Expr::Attribute(..)))
    };
    let params = cluster.task.params(training.corpus.game).unwrap_or_default();
    let Some(param) = cluster.args.iter().zip(params).position(may_change) else { return false };
    let changes = rows.iter().filter(|row| row.takes(own) && row.runs(own)).count();
    let kept_to = |row: &DecisionRow| {
        let occurrence = row
            .running
            .filter(|_| row.runs(own) && row.taken.is_none() && row.before.is_none())?
            .occurrence;
        let example = Example {
            point: &row.point,
            value: &training.occurrences[occurrence].call.args[param],
        };
        // Under fog a target often slips away while its pursuer is busy, which is no choice to stay.
        let state = training.corpus.context(&row.point).state;
        let is_lost = example.value.as_text().is_some_and(|id| state.entity(id).is_none())
            && fog::is_annotated(state);
        (training.occurrences[occurrence].finished
            && !is_lost
            && !picks_out(training.corpus, &cluster.args[param].expr, &example))
        .then_some(row.weight)
    };
    let kept: f64 = rows.iter().filter_map(kept_to).sum();
    (pursues && kept == 0.0)
        || (changes >= 2 && (changes * 8 >= starts || 2.0 * changes as f64 >= kept))
}

/// The call that a step would make in this context. `None` if the action is not allowed or
/// affordable, or the goal is already met.
pub(in crate::learn) fn possible(
    context: &Context<'_>,
    task: &Task,
    descriptions: &[Expr],
) -> Option<Call> {
    let params: &[Param] = task.params(context.game)?;
    let mut call = Call::new(task.name(), Vec::new());
    for (param, description) in params.iter().zip(descriptions) {
        let context = Context { chosen: Param::chosen(params, &call.args), ..*context };
        let value = argument(&context, param.kind, without_free_cell(description))?;
        call.args.push(value);
    }
    let is_paid_for = task.goal().is_some() || is_affordable(context, &call, 0.0);
    (is_applicable(context, task, &call) && is_paid_for).then_some(call)
}

/// Strips `free(...)`. Finding the exact cell is slow, and a guard needs only the rough position.
fn without_free_cell(description: &Expr) -> &Expr {
    if let Expr::Call(Function::Free, args) = description { &args[0] } else { description }
}

/// Whether an action is allowed, or a goal unmet.
fn is_applicable(context: &Context<'_>, task: &Task, call: &Call) -> bool {
    match task {
        Task::Goal(goal) => {
            context.game.goal(goal).is_some_and(|goal| goal.ongoing)
                || context.is_met(call) != Some(true)
        }
        _ => context.allows(call),
    }
}

fn argument(context: &Context<'_>, kind: ParamType, description: &Expr) -> Option<Value> {
    let is_slow = |test: &Expr| {
        test.contains(|part| {
            matches!(part, Expr::Call(Function::Claimed | Function::Ever | Function::Since, _))
        })
    };
    match description {
        // These tests scan the team or the history, so they are evaluated only for a candidate that
        // would rank first.
        Expr::Pick(pick) if pick.filter.as_ref().is_some_and(is_slow) => {
            let unfiltered =
                Pick { kind: pick.kind.clone(), rank: pick.rank.clone(), filter: None };
            let picked = context.pick(&unfiltered, |it| {
                pick.filter.iter().all(|test| context.eval_on(test, it).holds())
            });
            context.argument(kind, &Datum::Entity(picked?))
        }
        _ => context.argument(kind, &context.eval(description)),
    }
}

/// Whether the stock covers an action after `spent` is taken from it.
pub(in crate::learn) fn is_affordable(context: &Context<'_>, action: &Call, spent: f64) -> bool {
    context.cost(action).is_none_or(|(stock, amount)| in_stock(context, stock) - spent >= amount)
}

pub(in crate::learn) fn in_stock(context: &Context<'_>, stock: &Name) -> f64 {
    context.state.globals().value(stock).and_then(Value::as_number).unwrap_or(0.0)
}
