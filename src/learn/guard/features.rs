//! The grammar of guards: the features that a guard can test, and what each costs.

use super::group_cache::{GroupMeasure, GroupQuery};
use crate::{
    game::{
        Expr, Name,
        expr::{Function, Operator, Quantifier, Rank},
    },
    learn::{
        corpus::{Corpus, DecisionPoint},
        lists::{recurring, sample_evenly},
        priors::{Prior, bits},
        statistics::{Group, choices, has_many_words},
        terms::{self, PathTerm},
    },
    library::Step,
};

/// How many other steps and actions a guard may refer to, so that the work is not quadratic in
/// their number.
const MAX_OTHERS: usize = 6;
const AXES: [&str; 3] = ["x", "y", "z"];

/// An expression that a guard may test, with its cost in bits.
#[derive(Clone, Debug)]
pub(in crate::learn) struct Feature {
    pub expr: Expr,
    pub cost: f64,
    /// It is a boolean, rather than a number to compare with a threshold.
    pub is_flag: bool,
    /// The only side of a threshold that a test may keep. For example, a step that waited for its
    /// own product would never start.
    pub only: Option<Side>,
    pub prior: Option<GuardPrior>,
    /// Thresholds are written as multiples of this.
    pub scale: Option<Expr>,
    /// A faster way to compute the same value.
    pub(super) query: Option<GroupQuery>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::learn) enum Side {
    Low,
    High,
}

/// A prior belief that a step should also start at lower values of a feature than were
/// demonstrated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::learn) enum GuardPrior {
    /// The feature counts what the step supplies: things that it makes, or actors on a lasting job.
    Shortage,
    /// The feature is the distance to the target that the step pursues.
    Nearness,
}

/// The properties of a step that decide which features its guard may use, and at what cost.
#[derive(Clone, Debug, Default)]
pub(in crate::learn) struct StepTraits {
    pub name: Name,
    /// Its arguments that are fixed words.
    pub words: Vec<Name>,
    /// It does nothing but call off what the actor is doing.
    pub cancels: bool,
    /// It goes on until something replaces it, or for much of a demonstration.
    pub lasting: bool,
    /// Its targets move about.
    pub pursues: bool,
    /// Several actors work side by side.
    pub in_a_team: bool,
}

impl StepTraits {
    pub fn of(step: &Step) -> Self {
        let words = step.args.iter().filter_map(|arg| match &arg.description {
            Expr::Const(value) => value.as_text().cloned(),
            _ => None,
        });
        Self { name: step.task.name().into(), words: words.collect(), ..Self::default() }
    }

    /// An expression for how many team-mates are doing the step.
    pub fn underway(&self) -> Expr {
        let args = [&self.name].into_iter().chain(self.words.first()).map(text);
        Function::Underway.of(args.collect::<Vec<_>>())
    }
}

impl Feature {
    pub fn flag(expr: Expr, cost: f64) -> Self {
        Self { is_flag: true, ..Self::number(expr, cost) }
    }

    pub fn number(expr: Expr, cost: f64) -> Self {
        Self { expr, cost, is_flag: false, only: None, prior: None, scale: None, query: None }
    }

    pub fn only(self, side: Side) -> Self {
        Self { only: Some(side), ..self }
    }

    /// Whether its value can differ between steps at one decision point.
    pub fn is_step_specific(&self) -> bool {
        self.expr.contains(|part| match part {
            Expr::Call(function, _) => {
                matches!(
                    function,
                    Function::Underway | Function::Doing | Function::Since | Function::Ever
                )
            }
            other => *other == Expr::Chosen,
        })
    }

    pub fn is_clock(&self) -> bool {
        matches!(self.expr, Expr::Call(Function::Since, _))
    }
}

fn text(name: &Name) -> Expr {
    Expr::constant(name.clone())
}

/// All the features for a step's guard at these decision points. `others` are the other steps,
/// which team-mates may be doing.
pub(in crate::learn) fn features(
    corpus: &Corpus<'_>,
    points: &[&DecisionPoint],
    traits: &StepTraits,
    others: &[StepTraits],
) -> Vec<Feature> {
    let terms = terms::at(corpus, points);
    // The entities that the step is about: the goal's, the actor and the chosen one.
    let subjects: Vec<&PathTerm> =
        terms.iter().filter(|term| term.is_entity() && term.cost < bits::HOP).collect();
    let mut features = of_terms(corpus, &terms);
    features.extend(of_positions(&subjects));
    for (index, group) in corpus.statistics.groups.iter().enumerate() {
        features.extend(of_group(corpus, index, group, &subjects));
    }
    features.extend(between_groups(corpus));
    features.extend(of_team(corpus, &subjects, traits, others));
    features.extend(of_past(corpus, &subjects, traits));
    let reach = corpus.distance(Expr::Actor, Expr::Chosen);
    for feature in features
        .iter_mut()
        .filter(|it| it.expr == reach && traits.pursues && corpus.uses(Prior::Nearness))
    {
        (feature.prior, feature.cost) = (Some(GuardPrior::Nearness), bits::NEARNESS);
    }
    let mut scaled = Vec::new();
    for feature in features
        .iter()
        .filter(|it| !it.is_flag && it.cost <= bits::FARTHEST && is_distance(corpus, &it.expr))
    {
        let by = |scale: Expr| Feature { scale: Some(scale), ..feature.clone() };
        scaled.extend(corpus.scales().map(by));
    }
    [features, scaled].concat()
}

/// Equality tests for terms with too many values to test each. Only values that recur at the step's
/// starts are used.
pub(in crate::learn) fn of_rare_words(
    corpus: &Corpus<'_>,
    starts: &[&DecisionPoint],
) -> Vec<Feature> {
    let vocabulary = corpus.vocabulary();
    let is_wordy = |term: &PathTerm| {
        let mut attributes = vocabulary
            .kinds
            .values()
            .chain(vocabulary.events.values())
            .chain([&vocabulary.globals]);
        term.is_word()
            && attributes.any(|seen| {
                term.attribute().and_then(|name| seen.get(name)).is_some_and(has_many_words)
            })
    };
    let mut features = Vec::new();
    for term in terms::at(corpus, starts).into_iter().filter(is_wordy) {
        let values = sample_evenly(starts, 100)
            .map(|point| corpus.context(point).eval(&term.expr).to_value());
        for word in recurring(values.filter(|value| value.as_text().is_some())) {
            features.push(Feature::flag(
                term.expr.clone().binary(Operator::Equal, Expr::Const(word)),
                term.cost + bits::RARE_WORD,
            ));
        }
    }
    features
}

/// A measured distance, or an attribute of the actor or its choice that changes as they move.
fn is_distance(corpus: &Corpus<'_>, expr: &Expr) -> bool {
    match expr {
        Expr::Attribute(owner, name) => {
            matches!(**owner, Expr::Actor | Expr::Chosen) && corpus.statistics.is_spatial(name)
        }
        other => matches!(other, Expr::Call(Function::Steps | Function::Distance, _)),
    }
}

fn of_terms(corpus: &Corpus<'_>, terms: &[PathTerm]) -> Vec<Feature> {
    let mut features = Vec::new();
    let terms = &terms[..terms.len().min(100)];
    for (index, term) in terms.iter().enumerate() {
        let is_total =
            matches!(&term.expr, Expr::Global(name) if corpus.statistics.clocks.contains(name));
        let cost =
            term.cost + if is_total && corpus.uses(Prior::Settings) { bits::SETTING } else { 0.0 };
        let is_spatial =
            matches!(&term.expr, Expr::Attribute(_, name) if corpus.statistics.is_spatial(name));
        // A number that changes with movement is probably the game's own distance, and is not
        // penalised as a heading is.
        let cost =
            cost + if is_spatial && !term.is_number() { corpus.location_bits() } else { 0.0 };
        if term.seen.is_flag() {
            features.push(Feature::flag(term.expr.clone(), cost + bits::FLAG));
        }
        if term.is_number() {
            features.push(Feature::number(term.expr.clone(), cost + bits::NUMBER));
        }
        for word in choices(&term.seen) {
            features.push(Feature::flag(
                term.expr.clone().binary(Operator::Equal, text(word)),
                cost + bits::FLAG + (term.seen.words.len() as f64).log2(),
            ));
        }
        for other in terms[..index].iter().take(30) {
            features.extend(of_pair(corpus, term, other, cost + other.cost + bits::RELATION));
        }
    }
    features
}

/// The features that relate a term to a cheaper one.
fn of_pair(corpus: &Corpus<'_>, term: &PathTerm, other: &PathTerm, cost: f64) -> Vec<Feature> {
    let mut features = Vec::new();
    let against = |operator| term.expr.clone().binary(operator, other.expr.clone());
    if (term.is_word() && other.is_word())
        || term.kinds.iter().any(|kind| other.kinds.contains(kind))
    {
        // A comparison with the actor, such as ownership, costs no more than a flag.
        let discount = if other.expr == Expr::Actor { bits::RELATION - bits::FLAG } else { 0.0 };
        features.push(Feature::flag(against(Operator::Equal), cost - discount));
    }
    let is_near = term.cost <= bits::GLOBAL + bits::CHOSEN;
    let is_scale =
        matches!(&term.expr, Expr::Global(name) if corpus.statistics.scales.contains(name));
    let varies = term.seen.is_varying_number() || other.seen.is_varying_number();
    if term.is_number() && other.is_number() && varies && !is_scale && is_near {
        features.extend(
            [Operator::Less, Operator::Greater]
                .map(|it| Feature::flag(against(it), cost + bits::NUMBER)),
        );
    }
    if term.is_entity() && other.is_entity() && is_near {
        let target = if term.expr == Expr::Actor { other } else { term };
        let location_cost = corpus.location_cost(&target.kinds);
        features.push(Feature::number(
            corpus.distance(other.expr.clone(), term.expr.clone()),
            cost - bits::FLAG + location_cost,
        ));
    }
    for (list, item) in [(term, other), (other, term)] {
        if list.seen.may_hold(&item.seen) {
            features.push(Feature::flag(
                Function::Has.of([list.expr.clone(), item.expr.clone()]),
                cost,
            ));
        }
    }
    features
}

/// Each subject's coordinates, and its offset from the actor.
fn of_positions(subjects: &[&PathTerm]) -> Vec<Feature> {
    let mut features = Vec::new();
    for subject in subjects {
        for axis in AXES {
            let own = subject.expr.clone().dot(axis);
            if subject.expr != Expr::Actor {
                features.push(Feature::number(
                    own.clone().binary(Operator::Subtract, Expr::Actor.dot(axis)),
                    subject.cost + bits::OFFSET,
                ));
            }
            features.push(Feature::number(own, subject.cost + bits::COORDINATE));
        }
    }
    features
}

/// The features of one group. Cheaper groups get more of them.
fn of_group(
    corpus: &Corpus<'_>,
    index: usize,
    group: &Group,
    subjects: &[&PathTerm],
) -> Vec<Feature> {
    let nearest = || group.pick(Rank::Nearest(Expr::Actor));
    let asking = |measure: GroupMeasure, cost: f64| {
        let expr = match &measure {
            GroupMeasure::Count => group.count(),
            GroupMeasure::Nearest(from) => {
                corpus.distance(from.clone(), group.pick(Rank::Nearest(from.clone())))
            }
            GroupMeasure::Farthest(from) => {
                corpus.distance(from.clone(), group.pick(Rank::Farthest(from.clone())))
            }
            GroupMeasure::Least(name) => group.pick(Rank::Least(Expr::It.dot(name))).dot(name),
            GroupMeasure::Greatest(name) => {
                group.pick(Rank::Greatest(Expr::It.dot(name))).dot(name)
            }
            GroupMeasure::NumberOfNearest(name) | GroupMeasure::FlagOfNearest(name) => {
                nearest().dot(name)
            }
            GroupMeasure::OffsetOfNearest(axis) => {
                nearest().dot(axis).binary(Operator::Subtract, Expr::Actor.dot(axis))
            }
        };
        let is_flag = matches!(measure, GroupMeasure::FlagOfNearest(_));
        Feature {
            query: Some(GroupQuery { group: index, measure }),
            is_flag,
            ..Feature::number(expr, cost + group.cost)
        }
    };
    let mut features = vec![asking(GroupMeasure::Count, bits::COUNT)];
    if group.cost <= 2.5 {
        features.push(asking(
            GroupMeasure::Nearest(Expr::Actor),
            bits::NEAREST + corpus.location_cost(group.kind.as_slice()),
        ));
    }
    if group.cost > 1.0 {
        return features;
    }
    for subject in subjects {
        features.push(asking(GroupMeasure::Farthest(subject.expr.clone()), bits::FARTHEST));
        if subject.expr != Expr::Actor {
            features.push(asking(GroupMeasure::Nearest(subject.expr.clone()), bits::FARTHEST));
        }
    }
    features.extend(AXES.map(|axis| {
        asking(GroupMeasure::OffsetOfNearest(axis.into()), bits::OFFSET + bits::NEAREST)
    }));
    let attributes = match &group.kind {
        Some(kind) => corpus.vocabulary().attributes([kind]),
        None => corpus.vocabulary().attributes(corpus.vocabulary().kinds.keys()),
    };
    for (name, seen) in &attributes {
        if seen.is_varying_number() {
            let measures =
                [GroupMeasure::NumberOfNearest, GroupMeasure::Least, GroupMeasure::Greatest];
            features.extend(measures.map(|measure| asking(measure(name.clone()), bits::DESCRIBED)));
        }
        if seen.is_flag() {
            features.push(asking(GroupMeasure::FlagOfNearest(name.clone()), bits::DESCRIBED));
        }
        // Counts the members that refer to a subject, such as the tickets for a table.
        for subject in subjects.iter().filter(|_| seen.refers()) {
            let belongs = Expr::It.dot(name).binary(Operator::Equal, subject.expr.clone());
            let filter = Expr::all([belongs].into_iter().chain(group.filter.clone()));
            let count = Expr::quantified(Quantifier::Count, group.kind.clone(), filter);
            features.push(Feature::number(count, bits::COUNT + bits::NUMBER + group.cost));
        }
    }
    features
}

/// How many more there are of one side than of another.
fn between_groups(corpus: &Corpus<'_>) -> Vec<Feature> {
    let last_test = |group: &Group| {
        group.filter.as_ref().and_then(|filter| filter.conjuncts().get(1).copied().cloned())
    };
    let sides: Vec<&Group> =
        corpus.statistics.groups.iter().filter(|group| group.kind.is_none()).collect();
    let mut features = Vec::new();
    for (index, first) in sides.iter().enumerate() {
        for other in sides[..index]
            .iter()
            .filter(|it| it.cost == first.cost && last_test(it) == last_test(first))
        {
            let lead = first.count().binary(Operator::Subtract, other.count());
            features.push(Feature::number(lead, 2.0 * bits::COUNT + bits::FLAG));
        }
    }
    features
}

/// What team-mates are doing.
fn of_team(
    corpus: &Corpus<'_>,
    subjects: &[&PathTerm],
    traits: &StepTraits,
    others: &[StepTraits],
) -> Vec<Feature> {
    let prior = corpus.uses(Prior::Shortage).then_some(GuardPrior::Shortage);
    let shortage = if prior.is_some() { bits::SHORTAGE } else { bits::TEAM_MATES };
    let staffing = if traits.lasting { shortage + bits::NUMBER } else { bits::COUNT };
    let mut features = vec![Feature {
        prior: prior.filter(|_| traits.lasting && traits.words.is_empty() && !traits.pursues),
        ..Feature::number(traits.underway(), staffing).only(Side::Low)
    }];
    features.extend(
        others
            .iter()
            .take(MAX_OTHERS)
            .map(|other| Feature::number(other.underway(), bits::TEAM_MATES)),
    );
    // What is being made is counted together with what exists.
    if let Some(made) =
        traits.words.first().filter(|word| corpus.vocabulary().kinds.contains_key(*word))
    {
        let count =
            Expr::quantified(Quantifier::Count, Some(made.clone()), corpus.own_side.clone());
        let coming = Feature::number(count.binary(Operator::Add, traits.underway()), shortage)
            .only(Side::Low);
        features.push(Feature { prior, ..coming });
    }
    if traits.cancels {
        features.push(Feature::flag(Function::Doing.of([Expr::Actor]), 0.0));
    }
    if subjects.iter().any(|subject| subject.expr == Expr::Chosen) {
        features.push(
            Feature::number(Function::Claimed.of([Expr::Chosen]), bits::COUNT).only(Side::Low),
        );
    }
    // The distance to the farthest team member of any kind, for waiting until all have arrived.
    if (2..=4).contains(&corpus.actor_kinds.len()) {
        let is = |kind: &Name| Expr::It.dot("kind").binary(Operator::Equal, text(kind));
        let filter = corpus
            .actor_kinds
            .iter()
            .map(is)
            .reduce(|left, right| left.binary(Operator::Or, right));
        let farthest = Group { kind: None, filter, cost: 0.0 }.pick(Rank::Farthest(Expr::Actor));
        features.push(Feature::number(corpus.distance(Expr::Actor, farthest), bits::FARTHEST));
    }
    features
}

/// Whether and when things last happened.
fn of_past(corpus: &Corpus<'_>, subjects: &[&PathTerm], traits: &StepTraits) -> Vec<Feature> {
    let actions = corpus.game.actions.iter().map(|action| &action.name);
    let own = actions.clone().find(|name| **name == traits.name);
    let others = actions.filter(|name| **name != traits.name).take(MAX_OTHERS);
    let actions: Vec<(&Name, f64)> = own
        .map(|name| (name, bits::OWN_PAST))
        .into_iter()
        .chain(others.map(|name| (name, bits::OTHER_PAST)))
        .collect();
    let events = || corpus.vocabulary().events.keys();

    let mut features = Vec::new();
    for (name, cost) in actions.iter().copied().chain(events().map(|event| (event, bits::EVENT))) {
        let about = subjects
            .iter()
            .map(|subject| vec![text(name), subject.expr.clone()])
            .chain([vec![text(name)]]);
        let is_action = corpus.game.action(name).is_some();
        // The actor's own other actions are left out. They are effects of the real reasons, and
        // would be learned in their place.
        for args in about.filter(|args| {
            !is_action || Some(name) == own || args.get(1).is_some_and(|it| *it != Expr::Actor)
        }) {
            let ever = Feature::flag(Function::Ever.of(args.clone()), cost);
            let is_first_time = traits.in_a_team
                && args.get(1) == Some(&Expr::Actor)
                && corpus.uses(Prior::FirstTime);
            features.push(match Some(name) == own {
                true if is_first_time => Feature { cost: bits::FIRST_TIME, ..ever.only(Side::Low) },
                true => ever.only(Side::Low),
                false => ever,
            });
            let since = Feature::number(Function::Since.of(args), cost + bits::FLAG);
            features.push(if is_action { since.only(Side::High) } else { since });
        }
    }
    // Whether an event is more recent than an action, and so has not been responded to.
    let since = |name: &Name| Function::Since.of([text(name)]);
    for (answer, _) in &actions {
        let cost = if Some(*answer) == own { bits::WORD } else { 2.0 * bits::WORD };
        features.extend(
            events().map(|event| {
                Feature::flag(since(event).binary(Operator::Less, since(answer)), cost)
            }),
        );
    }
    features
}
