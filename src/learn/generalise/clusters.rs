//! Clusters similar step occurrences, and decides which clusters become standing rules.

use super::{StepOccurrence, TrainingSet, calls, effects, occurrences::args_of_type};
use crate::{
    game::{Expr, Name, ParamType, expr::Pick},
    learn::{
        corpus::DecisionPoint,
        describe::{Description, Example, picks_out},
        grouped,
        guard::StepTraits,
        priors::bits,
        terms::{self, PathTerm},
    },
    library::Task,
};

/// A description that fits this share of its examples is taken to be what the demonstrator meant.
pub(super) const GOOD_FIT: f64 = 0.8;
/// A cluster is not split if its description leaves fewer bits than this for each example.
const UNSURPRISING: f64 = 0.6;
const MAX_PARTS: usize = 12;
/// A cluster with more occurrences than this in one case is not kept as a sequence.
const MAX_IN_SEQUENCE: usize = 40;
/// The same where several actors work at once, and a long sequence would say little.
const MAX_IN_TEAM_SEQUENCE: usize = 6;

/// A property by which a cluster may be split.
type Key<'a> = &'a dyn Fn(&StepOccurrence) -> Option<Name>;

/// Similar occurrences, which become one rule or a series of steps: they have the same task, and
/// one description covers their arguments.
#[derive(Clone)]
pub(super) struct StepCluster {
    pub label: String,
    pub task: Task,
    pub occurrences: Vec<usize>,
    /// One for each parameter.
    pub args: Vec<Description>,
    pub form: ClusterForm,
}

/// What a cluster becomes in the behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClusterForm {
    Rule,
    /// Steps that run once. The first occurrence in each case is one step, the second another, and
    /// so on.
    Once,
    /// Nothing: it has too many occurrences for a sequence, and no guard explains them.
    Dropped,
}

/// Clusters a training set's occurrences, and gives each cluster its form.
pub(super) fn of(training: &TrainingSet<'_>) -> Vec<StepCluster> {
    let labelled = grouped(
        training
            .occurrences
            .iter()
            .enumerate()
            .map(|(index, occurrence)| (&occurrence.label, index)),
    );
    let cluster = |index: usize| {
        StepCluster::new(training, labelled[index].0.clone(), labelled[index].1.clone())
            .split(training)
    };
    let clusters = training.map(labelled.len(), cluster).into_iter().flatten();
    let mut clusters: Vec<StepCluster> =
        clusters.flat_map(|cluster| cluster.split_by_effect(training)).collect();
    let mut labels = std::collections::BTreeSet::new();
    for cluster in &mut clusters {
        // Step ids are hashed from the labels, which a game's own words can make equal.
        while !labels.insert(cluster.label.clone()) {
            cluster.label.push('+');
        }
        cluster.form = if cluster.loops(training) { ClusterForm::Rule } else { ClusterForm::Once };
    }
    let looping: Vec<usize> = clusters
        .iter()
        .filter(|cluster| cluster.form == ClusterForm::Rule)
        .flat_map(|cluster| cluster.occurrences.clone())
        .collect();
    for cluster in clusters.iter_mut().filter(|cluster| cluster.form == ClusterForm::Once) {
        cluster.form = if cluster.reacts(training, &looping) {
            ClusterForm::Rule
        } else {
            cluster.form_if_no_rule(training)
        };
    }
    clusters
}

impl StepCluster {
    fn new(training: &TrainingSet<'_>, label: String, occurrences: Vec<usize>) -> Self {
        let own: Vec<&StepOccurrence> =
            occurrences.iter().map(|occurrence| &training.occurrences[*occurrence]).collect();
        Self {
            label,
            task: own[0].task.clone(),
            args: calls::describe_all(training, &own),
            occurrences,
            form: ClusterForm::Once,
        }
    }

    /// One action may have several purposes. This splits the cluster by path, by actor kind or by
    /// target kind, if the parts can be described in fewer bits than the whole.
    fn split(self, training: &TrainingSet<'_>) -> Vec<Self> {
        let corpus = training.corpus;
        let params = self.task.params(corpus.game).unwrap_or_default();
        let Some(param) = params.iter().position(|param| param.kind == ParamType::Entity) else {
            return vec![self];
        };
        let part = |name: &dyn std::fmt::Display, occurrences| {
            Self::new(training, format!("{} / {name}", self.label), occurrences)
        };
        if let Some(groups) = self.by_path(training, param) {
            return groups
                .into_iter()
                .map(|(path, occurrences)| part(&path, occurrences))
                .collect();
        }
        if self.args[param].surprise < UNSURPRISING {
            return vec![self];
        }
        let actor_kind = |occurrence: &StepOccurrence| occurrence.kind.clone();
        let target_kind = |occurrence: &StepOccurrence| {
            Some(
                corpus
                    .entity(
                        occurrence.point.demo,
                        occurrence.point.entry,
                        occurrence.call.args[param].as_text()?,
                    )?
                    .kind
                    .clone(),
            )
        };
        let mut keys: Vec<Key<'_>> = vec![&actor_kind];
        // If the game restricts the targets, one rule must also cover the kinds that were never
        // shown.
        let is_action = self.task.goal().is_none();
        if !is_action
            || calls::hints(corpus.game, &self.task, params, &params[param]).required.is_empty()
        {
            keys.push(&target_kind);
        }
        let total = |cluster: &Self| {
            bits::FURTHER_RULE
                + cluster.args[param].length
                + cluster.args[param].surprise * cluster.occurrences.len() as f64
        };
        for key in keys {
            let groups = grouped(
                self.occurrences
                    .iter()
                    .map(|occurrence| (key(&training.occurrences[*occurrence]), *occurrence)),
            );
            if (2..=MAX_PARTS).contains(&groups.len()) {
                let parts: Vec<Self> = groups
                    .into_iter()
                    .map(|(key, occurrences)| part(&key.unwrap_or_default(), occurrences))
                    .collect();
                if parts.iter().map(total).sum::<f64>() < total(&self) {
                    return parts;
                }
            }
        }
        vec![self]
    }

    fn split_by_effect(self, training: &TrainingSet<'_>) -> Vec<Self> {
        match self
            .search()
            .filter(|_| self.task.goal().is_none())
            .and_then(|_| effects::purposes(training, &self.occurrences))
        {
            Some(parts) => parts
                .into_iter()
                .map(|(effect, occurrences)| {
                    Self::new(training, format!("{} / {effect}", self.label), occurrences)
                })
                .collect(),
            None => vec![self],
        }
    }

    /// Groups the occurrences by the path from the goal's parameters to their entity, if a few
    /// paths cover all, as `item.left` and `item.right` do.
    fn by_path(&self, training: &TrainingSet<'_>, param: usize) -> Option<Vec<(Expr, Vec<usize>)>> {
        const MAX_PATHS: usize = 4;
        let points: Vec<&DecisionPoint> = self
            .occurrences
            .iter()
            .map(|occurrence| &training.occurrences[*occurrence].point)
            .collect();
        let from_the_goal = |term: &PathTerm| {
            term.is_entity() && term.expr.contains(|part| matches!(part, Expr::Name(_)))
        };
        let paths: Vec<Expr> = terms::at(training.corpus, &points)
            .into_iter()
            .filter(from_the_goal)
            .map(|term| term.expr)
            .collect();
        let leads_to = |path: &Expr, occurrence: &usize| {
            let occurrence = &training.occurrences[*occurrence];
            picks_out(
                training.corpus,
                path,
                &Example { point: &occurrence.point, value: &occurrence.call.args[param] },
            )
        };
        let (mut left, mut groups) = (self.occurrences.clone(), Vec::new());
        while !left.is_empty() && groups.len() < MAX_PATHS {
            let best = paths.iter().rev().max_by_key(|path| {
                left.iter().filter(|occurrence| leads_to(path, occurrence)).count()
            })?;
            let (reached, rest): (Vec<usize>, Vec<usize>) =
                left.iter().partition(|occurrence| leads_to(best, occurrence));
            groups.push((best.clone(), Some(reached).filter(|reached| !reached.is_empty())?));
            left = rest;
        }
        (left.is_empty() && groups.len() > 1).then_some(groups)
    }

    fn counts(&self, training: &TrainingSet<'_>) -> Vec<usize> {
        let mut counts = vec![0; training.cases.len()];
        for occurrence in &self.occurrences {
            counts[training.occurrences[*occurrence].case] += 1;
        }
        counts
    }

    fn most_in_a_case(&self, training: &TrainingSet<'_>) -> usize {
        self.counts(training).into_iter().max().unwrap_or(0)
    }

    pub fn fit(&self) -> f64 {
        self.args.iter().map(Description::fit).fold(1.0, f64::min)
    }

    /// Whether it repeats as a loop, rather than being similar steps of a fixed sequence.
    fn loops(&self, training: &TrainingSet<'_>) -> bool {
        let counts = self.counts(training);
        let is_redone = |pair: &[usize]| {
            training.occurrences[pair[0]].is_redone_by(training, &training.occurrences[pair[1]])
        };
        let retries = self.occurrences.windows(2).filter(|pair| is_redone(pair)).count();
        if !training.team
            && self.occurrences.len() - retries <= counts.iter().filter(|count| **count > 0).count()
            || self.most_in_a_case(training) < 2
        {
            return false;
        }
        let searches = self.args.iter().any(Description::searches);
        let targets = |occurrence: &usize| {
            args_of_type(
                training.corpus,
                &self.task,
                &training.occurrences[*occurrence].call,
                ParamType::Entity,
            )
        };
        let varies_target = searches
            && self
                .occurrences
                .iter()
                .any(|occurrence| targets(occurrence) != targets(&self.occurrences[0]));
        let open_ended = training.goal.success.is_some()
            || training.goal.ongoing
            || counts.iter().any(|count| *count != counts[0]);
        let is_route = self.fit() < 0.5 && !searches;
        training.is_wrapper
            || self.most_in_a_case(training) > MAX_IN_SEQUENCE
            || (training.team && (self.fit() >= 0.3 || searches))
            || (!is_route && (open_ended || (varies_target && self.fit() >= GOOD_FIT)))
    }

    /// Whether it is a reaction to the state, rather than a step of a sequence, although it does
    /// not loop.
    fn reacts(&self, training: &TrainingSet<'_>, looping: &[usize]) -> bool {
        let occurrences =
            || self.occurrences.iter().map(|occurrence| &training.occurrences[*occurrence]);
        if training.is_wrapper
            || self.fit() < 0.5
            || occurrences().any(|occurrence| occurrence.actor.is_none())
        {
            return false;
        }
        let alike = |a: &StepOccurrence, b: &StepOccurrence| a.case == b.case && a.actor == b.actor;
        let amid_a_loop = |occurrence: &StepOccurrence| {
            let theirs = || {
                looping
                    .iter()
                    .map(|it| &training.occurrences[*it])
                    .filter(|it| alike(it, occurrence))
            };
            theirs().any(|it| it.acts[0] < occurrence.acts[0])
                && theirs().any(|it| it.acts[0] > occurrence.acts[0])
        };
        let breaks_in = |occurrence: &StepOccurrence| {
            let around = |other: &StepOccurrence| {
                other.acts[0] < occurrence.acts[0] && other.last_act() > occurrence.last_act()
            };
            let is_resumed = |other: &StepOccurrence| {
                training
                    .occurrences
                    .iter()
                    .any(|it| it.acts[0] > occurrence.acts[0] && other.is_redone_by(training, it))
            };
            let cut = |other: &StepOccurrence| {
                other.entries.end == occurrence.entries.start
                    && !other.finished
                    && is_resumed(other)
            };
            training
                .occurrences
                .iter()
                .any(|other| alike(other, occurrence) && (around(other) || cut(other)))
        };
        // A sequence that never came to its goal cannot be the whole plan.
        let goes_on =
            !looping.is_empty() || (training.goal.success.is_some() && !training.is_ever_met);
        let in_a_team = training.team && !training.is_deliberate(self.occurrences[0]) && goes_on;
        // Within an ongoing goal, a subgoal is pursued again whenever it stops being met.
        let has_condition = |name: &Name| {
            training.corpus.game.goal(name).is_some_and(|goal| goal.success.is_some())
        };
        let is_kept_up =
            training.team && training.goal.ongoing && self.task.goal().is_some_and(has_condition);
        in_a_team
            || is_kept_up
            || occurrences()
                .take(30)
                .any(|occurrence| amid_a_loop(occurrence) || breaks_in(occurrence))
    }

    pub fn form_if_no_rule(&self, training: &TrainingSet<'_>) -> ClusterForm {
        let most = if training.team { MAX_IN_TEAM_SEQUENCE } else { MAX_IN_SEQUENCE };
        // A repeated step that only some of a team's cases have would hold up an actor for no known
        // reason.
        let is_usual = !training.team
            || self.most_in_a_case(training) == 1
            || !self.counts(training).contains(&0);
        if self.most_in_a_case(training) <= most && is_usual {
            ClusterForm::Once
        } else {
            ClusterForm::Dropped
        }
    }

    /// Its description, if it has one argument and searches for that.
    pub fn search(&self) -> Option<&Pick> {
        match &self.args[..] {
            [only @ Description { expr: Expr::Pick(pick), .. }] if only.is_of_an_entity => {
                Some(pick)
            }
            _ => None,
        }
    }

    pub fn descriptions(&self) -> Vec<Expr> {
        self.args.iter().map(|arg| arg.expr.clone()).collect()
    }

    pub fn traits(&self) -> StepTraits {
        let word = |arg: &Description| {
            if let Expr::Const(value) = &arg.expr { value.as_text().cloned() } else { None }
        };
        StepTraits {
            name: self.task.name().into(),
            words: self.args.iter().filter_map(word).collect(),
            ..StepTraits::default()
        }
    }
}

impl StepOccurrence {
    /// Whether it failed or was cut short, and `other` is a retry of it.
    pub fn is_redone_by(&self, training: &TrainingSet<'_>, other: &Self) -> bool {
        let ending = training.corpus.demos[self.point.demo].acts[self.last_act()].ending;
        ending != crate::trace::ActionEnding::Finished
            && (self.case, &self.actor, &self.call) == (other.case, &other.actor, &other.call)
    }
}
