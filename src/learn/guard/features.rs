//! The grammar of guards: what can be asked about a moment, and what each question costs.

use super::census::{Question, Survey};
use crate::{
    game::{
        Expr, Name,
        expr::{Function, Operator, Quantifier, Rank},
    },
    learn::{
        corpus::{Corpus, Spot},
        lists::{recurring, spread},
        priors::{Prior, bits},
        statistics::{Group, choices, has_many_words},
        terms::{self, Term},
    },
    library::Step,
};

/// How many other steps and actions a guard may ask about, so that a game with many does not cost their square.
const MOST_OTHERS: usize = 6;
const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Debug)]
pub(in crate::learn) struct Feature {
    pub expr: Expr,
    pub cost: f64,
    /// Asked as a yes or no, where others are compared with a number.
    pub is_flag: bool,
    /// The only side of a threshold that may be kept. A step that waited for its own product would never start.
    pub only: Option<Side>,
    pub guess: Option<Guess>,
    /// The number is a multiple of this.
    pub scale: Option<Expr>,
    /// A quicker way to the same number.
    pub(super) survey: Option<Survey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::learn) enum Side {
    Low,
    High,
}

/// A reason to act that grows as a feature falls, beyond what the demonstrations show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::learn) enum Guess {
    /// How many there are of what the step supplies: what it makes, or those at work that lasts.
    Shortage,
    /// How far off what it pursues is.
    Nearness,
}

/// The step that a guard is for.
#[derive(Clone, Debug, Default)]
pub(in crate::learn) struct Topic {
    pub name: Name,
    /// Its arguments that are fixed words.
    pub words: Vec<Name>,
    /// It does nothing but call off what the actor is doing.
    pub calls_off: bool,
    /// It goes on until something replaces it, or for much of a demonstration.
    pub lasting: bool,
    /// Its targets move about.
    pub pursues: bool,
    /// Several actors work side by side.
    pub in_a_team: bool,
}

impl Topic {
    pub fn of(step: &Step) -> Self {
        let words = step.args.iter().filter_map(|arg| match &arg.description {
            Expr::Const(value) => value.as_text().cloned(),
            _ => None,
        });
        Self { name: step.task.name().into(), words: words.collect(), ..Self::default() }
    }

    /// How many team-mates are at it.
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
        Self { expr, cost, is_flag: false, only: None, guess: None, scale: None, survey: None }
    }

    pub fn only(self, side: Side) -> Self {
        Self { only: Some(side), ..self }
    }

    /// Whether it differs from step to step at one moment.
    pub fn is_topical(&self) -> bool {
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

/// `others` are the steps beside this one, which team-mates may be doing.
pub(in crate::learn) fn features(
    corpus: &Corpus<'_>,
    spots: &[&Spot],
    topic: &Topic,
    others: &[Topic],
) -> Vec<Feature> {
    let terms = terms::at(corpus, spots);
    // The entities that the step is about: the goal's, the actor and the chosen one.
    let subjects: Vec<&Term> =
        terms.iter().filter(|term| term.is_entity() && term.cost < bits::HOP).collect();
    let mut features = of_terms(corpus, &terms);
    features.extend(of_positions(&subjects));
    for (place, group) in corpus.statistics.groups.iter().enumerate() {
        features.extend(of_group(corpus, place, group, &subjects));
    }
    features.extend(between_groups(corpus));
    features.extend(of_team(corpus, &subjects, topic, others));
    features.extend(of_past(corpus, &subjects, topic));
    let reach = corpus.apart(Expr::Actor, Expr::Chosen);
    for feature in features
        .iter_mut()
        .filter(|it| it.expr == reach && topic.pursues && corpus.uses(Prior::Nearness))
    {
        (feature.guess, feature.cost) = (Some(Guess::Nearness), bits::NEARNESS);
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

/// For the terms that have too many words to ask about each, those that they had where a step was started.
pub(in crate::learn) fn of_rare_words(corpus: &Corpus<'_>, starts: &[&Spot]) -> Vec<Feature> {
    let vocabulary = corpus.vocabulary();
    let is_wordy = |term: &Term| {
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
        let values =
            spread(starts, 100).map(|spot| corpus.context(spot).eval(&term.expr).to_value());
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

fn of_terms(corpus: &Corpus<'_>, terms: &[Term]) -> Vec<Feature> {
    let mut features = Vec::new();
    let terms = &terms[..terms.len().min(100)];
    for (place, term) in terms.iter().enumerate() {
        let is_total =
            matches!(&term.expr, Expr::Global(name) if corpus.statistics.clocks.contains(name));
        let cost =
            term.cost + if is_total && corpus.uses(Prior::Settings) { bits::SETTING } else { 0.0 };
        let is_spatial =
            matches!(&term.expr, Expr::Attribute(_, name) if corpus.statistics.is_spatial(name));
        // A number that changes with every step is a distance of the game's own, and says more than a heading does.
        let cost =
            cost + if is_spatial && !term.is_number() { corpus.whereabouts_cost() } else { 0.0 };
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
        for other in terms[..place].iter().take(30) {
            features.extend(of_pair(corpus, term, other, cost + other.cost + bits::RELATION));
        }
    }
    features
}

/// How a term stands to a cheaper one.
fn of_pair(corpus: &Corpus<'_>, term: &Term, other: &Term, cost: f64) -> Vec<Feature> {
    let mut features = Vec::new();
    let against = |operator| term.expr.clone().binary(operator, other.expr.clone());
    if (term.is_word() && other.is_word())
        || term.kinds.iter().any(|kind| other.kinds.contains(kind))
    {
        // That something is the actor's own is as plain as a flag.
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
        let whereabouts = corpus.whereabouts(&target.kinds);
        features.push(Feature::number(
            corpus.apart(other.expr.clone(), term.expr.clone()),
            cost - bits::FLAG + whereabouts,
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

/// Where each subject is, and where it is from the actor.
fn of_positions(subjects: &[&Term]) -> Vec<Feature> {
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

/// The plainer a group, the more is asked about it.
fn of_group(corpus: &Corpus<'_>, place: usize, group: &Group, subjects: &[&Term]) -> Vec<Feature> {
    let nearest = || group.pick(Rank::Nearest(Expr::Actor));
    let asking = |question: Question, cost: f64| {
        let expr = match &question {
            Question::Count => group.count(),
            Question::Nearest(from) => {
                corpus.apart(from.clone(), group.pick(Rank::Nearest(from.clone())))
            }
            Question::Farthest(from) => {
                corpus.apart(from.clone(), group.pick(Rank::Farthest(from.clone())))
            }
            Question::Least(name) => group.pick(Rank::Least(Expr::It.dot(name))).dot(name),
            Question::Greatest(name) => group.pick(Rank::Greatest(Expr::It.dot(name))).dot(name),
            Question::NumberOfNearest(name) | Question::FlagOfNearest(name) => nearest().dot(name),
            Question::OffsetOfNearest(axis) => {
                nearest().dot(axis).binary(Operator::Subtract, Expr::Actor.dot(axis))
            }
        };
        let is_flag = matches!(question, Question::FlagOfNearest(_));
        Feature {
            survey: Some(Survey { group: place, question }),
            is_flag,
            ..Feature::number(expr, cost + group.cost)
        }
    };
    let mut features = vec![asking(Question::Count, bits::COUNT)];
    if group.cost <= 2.5 {
        features.push(asking(
            Question::Nearest(Expr::Actor),
            bits::NEAREST + corpus.whereabouts(group.kind.as_slice()),
        ));
    }
    if group.cost > 1.0 {
        return features;
    }
    for subject in subjects {
        features.push(asking(Question::Farthest(subject.expr.clone()), bits::FARTHEST));
        if subject.expr != Expr::Actor {
            features.push(asking(Question::Nearest(subject.expr.clone()), bits::FARTHEST));
        }
    }
    features.extend(
        AXES.map(|axis| {
            asking(Question::OffsetOfNearest(axis.into()), bits::OFFSET + bits::NEAREST)
        }),
    );
    let attributes = match &group.kind {
        Some(kind) => corpus.vocabulary().attributes([kind]),
        None => corpus.vocabulary().attributes(corpus.vocabulary().kinds.keys()),
    };
    for (name, seen) in &attributes {
        if seen.is_varying_number() {
            let questions = [Question::NumberOfNearest, Question::Least, Question::Greatest];
            features
                .extend(questions.map(|question| asking(question(name.clone()), bits::DESCRIBED)));
        }
        if seen.is_flag() {
            features.push(asking(Question::FlagOfNearest(name.clone()), bits::DESCRIBED));
        }
        // What belongs to a subject, as the tickets that refer to a table.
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
    for (place, first) in sides.iter().enumerate() {
        for other in sides[..place]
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
    subjects: &[&Term],
    topic: &Topic,
    others: &[Topic],
) -> Vec<Feature> {
    let guess = corpus.uses(Prior::Shortage).then_some(Guess::Shortage);
    let shortage = if guess.is_some() { bits::SHORTAGE } else { bits::TEAM_MATES };
    let staffing = if topic.lasting { shortage + bits::NUMBER } else { bits::COUNT };
    let mut features = vec![Feature {
        guess: guess.filter(|_| topic.lasting && topic.words.is_empty() && !topic.pursues),
        ..Feature::number(topic.underway(), staffing).only(Side::Low)
    }];
    features.extend(
        others
            .iter()
            .take(MOST_OTHERS)
            .map(|other| Feature::number(other.underway(), bits::TEAM_MATES)),
    );
    // What is being made counts with what there is.
    if let Some(made) =
        topic.words.first().filter(|word| corpus.vocabulary().kinds.contains_key(*word))
    {
        let count =
            Expr::quantified(Quantifier::Count, Some(made.clone()), corpus.own_side.clone());
        let coming = Feature::number(count.binary(Operator::Add, topic.underway()), shortage)
            .only(Side::Low);
        features.push(Feature { guess, ..coming });
    }
    if topic.calls_off {
        features.push(Feature::flag(Function::Doing.of([Expr::Actor]), 0.0));
    }
    if subjects.iter().any(|subject| subject.expr == Expr::Chosen) {
        features.push(
            Feature::number(Function::Claimed.of([Expr::Chosen]), bits::COUNT).only(Side::Low),
        );
    }
    // The members of a team, whatever their kinds, as for waiting until all have arrived.
    if (2..=4).contains(&corpus.actor_kinds.len()) {
        let is = |kind: &Name| Expr::It.dot("kind").binary(Operator::Equal, text(kind));
        let filter = corpus
            .actor_kinds
            .iter()
            .map(is)
            .reduce(|left, right| left.binary(Operator::Or, right));
        let farthest = Group { kind: None, filter, cost: 0.0 }.pick(Rank::Farthest(Expr::Actor));
        features.push(Feature::number(corpus.apart(Expr::Actor, farthest), bits::FARTHEST));
    }
    features
}

/// Whether and when things last happened.
fn of_past(corpus: &Corpus<'_>, subjects: &[&Term], topic: &Topic) -> Vec<Feature> {
    let actions = corpus.game.actions.iter().map(|action| &action.name);
    let own = actions.clone().find(|name| **name == topic.name);
    let others = actions.filter(|name| **name != topic.name).take(MOST_OTHERS);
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
        // What the actor itself last did follows from what it wanted, and would stand in for that.
        for args in about.filter(|args| {
            !is_action || Some(name) == own || args.get(1).is_some_and(|it| *it != Expr::Actor)
        }) {
            let ever = Feature::flag(Function::Ever.of(args.clone()), cost);
            let is_first_time = topic.in_a_team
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
    // An event that has not been answered yet.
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
