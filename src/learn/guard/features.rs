//! What a guard can ask about a moment. Each question has a cost in bits: the nearer to the actor and its goal, the
//! cheaper.

use super::census::{Question, Survey};
use crate::{
    game::{
        Expr, Name,
        expr::{Function, Operator, Quantifier, Rank},
    },
    learn::{
        corpus::{Corpus, Spot},
        terms::{self, Term},
        vocabulary::Group,
    },
};

#[derive(Clone, Debug)]
pub(in crate::learn) struct Feature {
    pub expr: Expr,
    pub cost: f64,
    /// Asked as a yes or no, where others are compared with a number.
    pub is_flag: bool,
    pub urge: Option<Urge>,
    /// The stock that the step draws on.
    is_stock: bool,
    /// The number is a multiple of this.
    pub scale: Option<Expr>,
    /// A quicker way to the same number.
    pub(super) survey: Option<Survey>,
}

/// A reason to act that grows as a feature falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::learn) enum Urge {
    /// How many the team has or has coming of what the step makes, or how many are at a lasting step.
    Shortage,
    /// How far off the target of a lasting step is.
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
    /// It is a post to be manned, more than a job to be done.
    pub lasting: bool,
}

impl Topic {
    /// How many team-mates are at it.
    pub fn underway(&self) -> Expr {
        let args = [&self.name].into_iter().chain(self.words.first()).map(|word| Expr::constant(word.clone()));
        Function::Underway.of(args.collect::<Vec<_>>())
    }
}

impl Feature {
    fn flag(expr: Expr, cost: f64) -> Self {
        Self { expr, cost, is_flag: true, urge: None, is_stock: false, scale: None, survey: None }
    }

    fn number(expr: Expr, cost: f64) -> Self {
        Self { expr, cost, is_flag: false, urge: None, is_stock: false, scale: None, survey: None }
    }

    /// Whether it differs from step to step at one moment.
    pub fn is_topical(&self) -> bool {
        self.is_stock
            || self.expr.contains(|part| {
                matches!(
                    part,
                    Expr::Chosen
                        | Expr::Call(Function::Underway | Function::Doing | Function::Since | Function::Ever, _)
                )
            })
    }
}

/// `others` are the steps beside this one, which team-mates may be doing.
pub(in crate::learn) fn features(
    corpus: &Corpus<'_>,
    spots: &[&Spot],
    topic: &Topic,
    others: &[Topic],
) -> Vec<Feature> {
    let terms = terms::at(corpus, spots);
    let mut features = of_terms(corpus, &terms);
    features.extend(of_groups(corpus, &terms));
    features.extend(of_activity(corpus, &terms, topic, others));
    let reach = Function::measuring(corpus.metric).of([Expr::Actor, Expr::Chosen]);
    let pursued =
        features.iter_mut().filter(|feature| topic.lasting && topic.words.is_empty() && feature.expr == reach);
    pursued.for_each(|feature| feature.urge = Some(Urge::Nearness));
    // On a level twice the size, "near" may well be twice as far.
    let distances = features.iter().filter(|it| !it.is_flag && it.cost < 6.0 && is_distance(&it.expr));
    let scaled = distances.flat_map(|it| {
        corpus.vocabulary.scales.iter().map(|scale| Feature {
            scale: Some(Expr::Global(scale.clone())),
            cost: it.cost + 0.01,
            ..it.clone()
        })
    });
    let scaled: Vec<Feature> = scaled.collect();
    [features, scaled].concat()
}

/// A measured distance, or an attribute of the actor or its choice, which may be one.
fn is_distance(expr: &Expr) -> bool {
    match expr {
        Expr::Attribute(owner, _) => matches!(**owner, Expr::Actor | Expr::Chosen),
        other => matches!(other, Expr::Call(Function::Steps | Function::Distance, _)),
    }
}

fn of_terms(corpus: &Corpus<'_>, terms: &[Term]) -> Vec<Feature> {
    let mut features = Vec::new();
    let terms = &terms[..terms.len().min(100)];
    for (place, term) in terms.iter().enumerate() {
        let is_scale = matches!(&term.expr, Expr::Global(name) if corpus.vocabulary.scales.contains(name));
        // What only ever rises is a clock, which fits any one-off change of heart and carries over to nothing.
        let is_clock = matches!(&term.expr, Expr::Global(name) if corpus.vocabulary.clocks.contains(name));
        let (own, cost) = (term.expr.clone(), 1.0 + term.cost + if is_clock { 4.0 } else { 0.0 });
        if term.seen.is_flag() {
            features.push(Feature::flag(own.clone(), cost));
        }
        if term.is_number() {
            features.push(Feature::number(own.clone(), cost + 0.5));
        }
        let is =
            |word: &Name| Feature::flag(own.clone().binary(Operator::Equal, Expr::constant(word.clone())), cost + 1.0);
        features.extend(term.seen.choices().iter().map(is));
        for other in terms[..place].iter().take(30) {
            let (cost, against) =
                (cost + other.cost + 1.5, |operator| own.clone().binary(operator, other.expr.clone()));
            if (term.is_word() && other.is_word()) || term.kinds.iter().any(|kind| other.kinds.contains(kind)) {
                let is_its_own = other.expr == Expr::Actor;
                features.push(Feature::flag(against(Operator::Equal), if is_its_own { cost - 1.5 } else { cost }));
            }
            let varies = |term: &Term| term.seen.is_varying_number();
            if term.is_number() && other.is_number() && (varies(term) || varies(other)) && !is_scale && term.cost < 2.5
            {
                features.extend(
                    [Operator::Less, Operator::Greater].map(|operator| Feature::flag(against(operator), cost + 1.5)),
                );
            }
            if term.is_entity() && other.is_entity() && term.cost < 2.5 {
                let apart = Function::measuring(corpus.metric).of([other.expr.clone(), own.clone()]);
                features.push(Feature::number(apart, cost - 1.0));
            }
            for (list, item) in [(term, other), (other, term)] {
                if list.seen.may_hold(&item.seen) {
                    features.push(Feature::flag(Function::Has.of([list.expr.clone(), item.expr.clone()]), cost));
                }
            }
        }
    }
    features
}

fn of_groups(corpus: &Corpus<'_>, terms: &[Term]) -> Vec<Feature> {
    let vocabulary = &corpus.vocabulary;
    let apart = |from: Expr, to: Expr| Function::measuring(corpus.metric).of([from, to]);
    let mut features = Vec::new();
    for (place, group) in vocabulary.groups.iter().enumerate() {
        let asking = |question: Question, cost: f64| {
            let expr = match &question {
                Question::Count => group.count(),
                Question::Nearest(from) => apart(from.clone(), group.pick(Rank::Nearest(from.clone()))),
                Question::Farthest(from) => apart(from.clone(), group.pick(Rank::Farthest(from.clone()))),
                Question::Least(name) => group.pick(Rank::Least(Expr::It.dot(name))).dot(name),
                Question::Greatest(name) => group.pick(Rank::Greatest(Expr::It.dot(name))).dot(name),
            };
            Feature { survey: Some(Survey { group: place, question }), ..Feature::number(expr, cost + group.cost) }
        };
        features.push(asking(Question::Count, 3.5));
        if group.cost > 2.5 {
            continue;
        }
        features.push(asking(Question::Nearest(Expr::Actor), 4.0));
        if group.cost > 1.0 {
            continue;
        }
        features.push(asking(Question::Farthest(Expr::Actor), 6.0));
        for subject in terms.iter().filter(|term| term.is_entity() && term.cost < 1.0 && term.expr != Expr::Actor) {
            features.extend([Question::Nearest, Question::Farthest].map(|to| asking(to(subject.expr.clone()), 7.0)));
        }
        let attributes = match &group.kind {
            Some(kind) => vocabulary.attributes([kind]),
            None => vocabulary.attributes(vocabulary.kinds.keys()),
        };
        for (name, _) in attributes.iter().filter(|(_, seen)| seen.is_varying_number()) {
            features.extend([Question::Least, Question::Greatest].map(|extreme| asking(extreme(name.clone()), 6.5)));
        }
        // What belongs to a subject, as the tickets that refer to a table.
        for (name, _) in attributes.iter().filter(|(_, seen)| seen.refers) {
            for subject in terms.iter().filter(|term| term.is_entity() && term.cost < 1.0) {
                let belongs = Expr::It.dot(name).binary(Operator::Equal, subject.expr.clone());
                let filter = Expr::all([belongs].into_iter().chain(group.filter.clone()));
                features.push(Feature::number(
                    Expr::quantified(Quantifier::Count, group.kind.clone(), filter),
                    5.0 + group.cost,
                ));
            }
        }
    }
    // The members of a team, whatever their kinds, as for waiting until all have arrived.
    if (2..=4).contains(&corpus.actor_kinds.len()) {
        let is = |kind: &Name| Expr::It.dot("kind").binary(Operator::Equal, Expr::constant(kind.clone()));
        let filter = corpus.actor_kinds.iter().map(is).reduce(|left, right| left.binary(Operator::Or, right));
        let team = Group { kind: None, filter, cost: 0.0 };
        features.push(Feature::number(apart(Expr::Actor, team.pick(Rank::Farthest(Expr::Actor))), 7.0));
    }
    let sides: Vec<&Group> = vocabulary.groups.iter().filter(|group| group.kind.is_none()).collect();
    for (place, first) in sides.iter().enumerate() {
        let rivals =
            sides[..place].iter().filter(|other| other.cost == first.cost && last_test(other) == last_test(first));
        features
            .extend(rivals.map(|other| Feature::number(first.count().binary(Operator::Subtract, other.count()), 8.0)));
    }
    features
}

/// What two groups must share to be worth comparing, as our soldiers and theirs do.
fn last_test(group: &Group) -> Option<&Expr> {
    group.filter.as_ref().and_then(|filter| filter.conjuncts().get(1).copied())
}

fn of_activity(corpus: &Corpus<'_>, terms: &[Term], topic: &Topic, others: &[Topic]) -> Vec<Feature> {
    let text = |name: &Name| Expr::constant(name.clone());
    let underway = Topic::underway;
    let mut features = vec![Feature {
        urge: (topic.lasting && topic.words.is_empty()).then_some(Urge::Shortage),
        ..Feature::number(underway(topic), if topic.lasting { 1.0 } else { 3.5 })
    }];
    features.extend(others.iter().map(|other| Feature::number(underway(other), 6.0)));
    // What is being made counts with what there is.
    if let Some(made) = topic.words.first().filter(|word| corpus.vocabulary.kinds.contains_key(*word)) {
        let count = Expr::quantified(Quantifier::Count, Some(made.clone()), corpus.own_side.clone());
        features.push(Feature {
            urge: Some(Urge::Shortage),
            ..Feature::number(count.binary(Operator::Add, underway(topic)), 1.5)
        });
    }
    // What spends is likeliest to depend on what there is to spend.
    let stock = corpus.game.action(&topic.name).and_then(|action| action.cost.as_ref());
    features.extend(
        stock.map(|cost| Feature { is_stock: true, ..Feature::number(Expr::Global(cost.global.clone()), 0.5) }),
    );
    if topic.calls_off {
        features.push(Feature::flag(Function::Doing.of([Expr::Actor]), 0.5));
    }
    let subjects: Vec<&Term> = terms.iter().filter(|term| term.is_entity() && term.cost < 1.0).collect();
    features.extend(
        subjects
            .iter()
            .filter(|it| it.expr == Expr::Chosen)
            .map(|it| Feature::number(Function::Claimed.of([it.expr.clone()]), 4.0)),
    );
    let actions =
        corpus.game.actions.iter().map(|action| (&action.name, if action.name == topic.name { 5.0 } else { 9.0 }));
    for (name, cost) in actions.take(12).chain(corpus.vocabulary.events.keys().map(|event| (event, 2.5))) {
        let about = subjects.iter().map(|subject| vec![text(name), subject.expr.clone()]).chain([vec![text(name)]]);
        for args in about {
            features.push(Feature::flag(Function::Ever.of(args.clone()), cost));
            features.push(Feature::number(Function::Since.of(args), cost + 1.0));
        }
    }
    // An event that has not been answered yet.
    let since = |name: &Name| Function::Since.of([text(name)]);
    let answers =
        corpus.game.actions.iter().map(|action| (&action.name, if action.name == topic.name { 2.0 } else { 4.0 }));
    for (answer, cost) in answers.take(12) {
        let unanswered = |event: &Name| Feature::flag(since(event).binary(Operator::Less, since(answer)), cost);
        features.extend(corpus.vocabulary.events.keys().map(unanswered));
    }
    features
}
