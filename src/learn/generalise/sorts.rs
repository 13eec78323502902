//! Groups like pieces, and decides which groups become standing rules.

use super::{Lesson, Piece, calls, pieces::typed};
use crate::{
    game::{Expr, Name, ParamType},
    learn::{
        corpus::Spot,
        describe::{Described, Example, picks_out},
        grouped,
        guard::Topic,
        share,
        terms::{self, Term},
    },
    library::Task,
};

/// A description that fits this share of its examples is taken to be what the demonstrator meant.
pub(super) const GOOD_FIT: f64 = 0.8;
/// More like steps than this in one case are not kept as a sequence.
const MOST_IN_SEQUENCE: usize = 40;
/// The same where several actors work at once, and a long sequence would say little.
const MOST_IN_TEAM_SEQUENCE: usize = 6;

/// Like pieces: the same task, with arguments that one description picks out.
pub(super) struct Sort {
    pub label: String,
    pub task: Task,
    pub pieces: Vec<usize>,
    /// One for each parameter.
    pub args: Vec<Described>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Rule,
    /// The first piece of each case is one step, the second another, and so on.
    Once,
    /// Too many to keep as shown, and with no pattern found.
    Dropped,
}

pub(super) fn of(lesson: &Lesson<'_>) -> Vec<Sort> {
    let labelled = grouped(lesson.pieces.iter().enumerate().map(|(place, piece)| (&piece.label, place)));
    let sorts = labelled.into_iter().flat_map(|(label, pieces)| Sort::new(lesson, label.clone(), pieces).split(lesson));
    let mut sorts: Vec<Sort> = sorts.collect();
    let mut labels = std::collections::BTreeSet::new();
    for sort in &mut sorts {
        // Steps get their ids from these, and a game's own words can make two alike.
        while !labels.insert(sort.label.clone()) {
            sort.label.push('+');
        }
        sort.form = if sort.loops(lesson) { Form::Rule } else { Form::Once };
    }
    let looping: Vec<usize> =
        sorts.iter().filter(|sort| sort.form == Form::Rule).flat_map(|sort| sort.pieces.clone()).collect();
    for sort in sorts.iter_mut().filter(|sort| sort.form == Form::Once) {
        if sort.reacts(lesson, &looping) {
            sort.form = Form::Rule;
        } else {
            sort.demote(lesson);
        }
    }
    sorts
}

impl Sort {
    fn new(lesson: &Lesson<'_>, label: String, pieces: Vec<usize>) -> Self {
        let own: Vec<&Piece> = pieces.iter().map(|piece| &lesson.pieces[*piece]).collect();
        Self { label, task: own[0].task.clone(), args: calls::describe_all(lesson, &own), pieces, form: Form::Once }
    }

    /// Parts the pieces whose entities one description cannot pick out, where two or more can.
    fn split(self, lesson: &Lesson<'_>) -> Vec<Self> {
        let params = self.task.params(lesson.corpus.game).unwrap_or_default();
        let Some(param) = params.iter().position(|param| param.kind == ParamType::Entity) else { return vec![self] };
        let whole = &self.args[param];
        // A description that lets in several kinds only by chance is as bad as one that does not fit.
        let is_loose = matches!(&whole.expr, Expr::Pick(pick) if pick.kind.is_none()) && !lesson.team;
        if let Some(groups) = self.by_path(lesson, param) {
            let part = |(path, pieces)| Self::new(lesson, format!("{} / {path}", self.label), pieces);
            return groups.into_iter().map(part).collect();
        }
        if whole.fit() >= 0.9 && !is_loose {
            return vec![self];
        }
        let target_kind = |piece: &Piece| {
            Some(
                lesson
                    .corpus
                    .entity(piece.spot.demo, piece.spot.entry, piece.call.args[param].as_text()?)?
                    .kind
                    .clone(),
            )
        };
        let by = |key: &dyn Fn(&Piece) -> Option<Name>| {
            grouped(self.pieces.iter().map(|it| (key(&lesson.pieces[*it]), *it)))
        };
        let by_fit =
            grouped(whole.hits.iter().map(|hit| hit.then(|| Name::new("first"))).zip(self.pieces.iter().copied()));
        let hits = |sort: &Self| sort.args[param].fit() * sort.pieces.len() as f64;
        // A search fits any two or three examples, so a part that small must be reached by a path.
        let is_sound =
            |part: &Self| part.args[param].fit() >= GOOD_FIT && (part.pieces.len() > 3 || !part.args[param].searches());
        let parted = |groups: Vec<(Option<Name>, Vec<usize>)>, worthwhile: &dyn Fn(f64, &[Self]) -> bool| {
            let part = |(key, pieces): (Option<Name>, _)| {
                Self::new(lesson, format!("{} / {}", self.label, key.unwrap_or_default()), pieces)
            };
            let parts: Vec<Self> = (2..=6).contains(&groups.len()).then(|| groups.into_iter().map(part).collect())?;
            let gain = (parts.iter().map(hits).sum::<f64>() - hits(&self)) / self.pieces.len() as f64;
            worthwhile(gain, &parts).then_some(parts)
        };
        let pays = |gain: f64, parts: &[Self]| gain >= 0.15 && parts.iter().all(is_sound);
        let alone = |gain: f64, parts: &[Self]| !lesson.team && (gain > 0.0 || self.pieces.len() < 3 * parts.len());
        let parts = parted(by(&|piece| piece.kind.clone()), &|gain, _| gain >= 0.1)
            .or_else(|| parted(by(&target_kind), &|gain, parts| pays(gain, parts) || alone(gain, parts)))
            .or_else(|| parted(by_fit, &pays));
        parts.unwrap_or_else(|| vec![self])
    }

    /// The pieces by the path from the goal's parameters that leads to their entity, if a few paths lead to all, as
    /// `item.left` and `item.right` do.
    fn by_path(&self, lesson: &Lesson<'_>, param: usize) -> Option<Vec<(Expr, Vec<usize>)>> {
        const MOST_PATHS: usize = 4;
        let spots: Vec<&Spot> = self.pieces.iter().map(|piece| &lesson.pieces[*piece].spot).collect();
        let from_the_goal = |term: &Term| term.is_entity() && term.expr.contains(|part| matches!(part, Expr::Name(_)));
        let paths: Vec<Expr> =
            terms::at(lesson.corpus, &spots).into_iter().filter(from_the_goal).map(|term| term.expr).collect();
        let leads_to = |path: &Expr, piece: &usize| {
            let piece = &lesson.pieces[*piece];
            picks_out(lesson.corpus, path, &Example { spot: &piece.spot, value: &piece.call.args[param] })
        };
        let (mut left, mut groups) = (self.pieces.clone(), Vec::new());
        while !left.is_empty() && groups.len() < MOST_PATHS {
            let best =
                paths.iter().rev().max_by_key(|path| left.iter().filter(|piece| leads_to(path, piece)).count())?;
            let (reached, rest): (Vec<usize>, Vec<usize>) = left.iter().partition(|piece| leads_to(best, piece));
            groups.push((best.clone(), Some(reached).filter(|reached| !reached.is_empty())?));
            left = rest;
        }
        (left.is_empty() && groups.len() > 1).then_some(groups)
    }

    fn counts(&self, lesson: &Lesson<'_>) -> Vec<usize> {
        let mut counts = vec![0; lesson.cases.len()];
        self.pieces.iter().for_each(|piece| counts[lesson.pieces[*piece].case] += 1);
        counts
    }

    fn most_in_a_case(&self, lesson: &Lesson<'_>) -> usize {
        self.counts(lesson).into_iter().max().unwrap_or(0)
    }

    pub fn fit(&self) -> f64 {
        self.args.iter().map(Described::fit).fold(1.0, f64::min)
    }

    /// Whether it recurs as a loop does, and not as the steps of a routine that happen to be alike.
    fn loops(&self, lesson: &Lesson<'_>) -> bool {
        let counts = self.counts(lesson);
        let is_redone = |pair: &[usize]| lesson.pieces[pair[0]].is_redone_by(lesson, &lesson.pieces[pair[1]]);
        let retries = self.pieces.windows(2).filter(|pair| is_redone(pair)).count();
        if !lesson.team && self.pieces.len() - retries <= counts.iter().filter(|count| **count > 0).count()
            || self.most_in_a_case(lesson) < 2
        {
            return false;
        }
        let searches = self.args.iter().any(Described::searches);
        let targets = |piece: &usize| typed(lesson.corpus, &self.task, &lesson.pieces[*piece].call, ParamType::Entity);
        let goes_round = searches && self.pieces.iter().any(|piece| targets(piece) != targets(&self.pieces[0]));
        let open_ended =
            lesson.goal.success.is_some() || lesson.goal.ongoing || counts.iter().any(|count| *count != counts[0]);
        let is_route = self.fit() < 0.5 && !searches;
        lesson.thin
            || self.most_in_a_case(lesson) > MOST_IN_SEQUENCE
            || (lesson.team && (self.fit() >= 0.3 || searches))
            || (!is_route && (open_ended || (goes_round && self.fit() >= GOOD_FIT)))
    }

    /// Whether, though it does not loop, it answers to the state and not to its place in a sequence.
    fn reacts(&self, lesson: &Lesson<'_>, looping: &[usize]) -> bool {
        let pieces = || self.pieces.iter().map(|piece| &lesson.pieces[*piece]);
        if lesson.thin || self.fit() < 0.5 || pieces().any(|piece| piece.actor.is_none()) {
            return false;
        }
        let alike = |a: &Piece, b: &Piece| a.case == b.case && a.actor == b.actor;
        let amid_a_loop = |piece: &Piece| {
            let theirs = || looping.iter().map(|it| &lesson.pieces[*it]).filter(|it| alike(it, piece));
            theirs().any(|it| it.acts[0] < piece.acts[0]) && theirs().any(|it| it.acts[0] > piece.acts[0])
        };
        let breaks_in = |piece: &Piece| {
            let around = |other: &Piece| other.acts[0] < piece.acts[0] && other.last_act() > piece.last_act();
            let is_resumed = |other: &Piece| {
                lesson.pieces.iter().any(|it| it.acts[0] > piece.acts[0] && other.is_redone_by(lesson, it))
            };
            let cut = |other: &Piece| other.entries.end == piece.entries.start && !other.finished && is_resumed(other);
            lesson.pieces.iter().any(|other| alike(other, piece) && (around(other) || cut(other)))
        };
        let authored = self.pieces.iter().any(|piece| lesson.is_authored_subgoal(*piece));
        let suggested = pieces().any(|piece| piece.wrapping.is_some_and(|it| !lesson.corpus.pursuits[it].authored));
        let in_a_team = lesson.team && !authored && (!looping.is_empty() || suggested);
        in_a_team || pieces().take(30).any(|piece| amid_a_loop(piece) || breaks_in(piece))
    }

    /// Makes it no rule.
    pub fn demote(&mut self, lesson: &Lesson<'_>) {
        let most = if lesson.team { MOST_IN_TEAM_SEQUENCE } else { MOST_IN_SEQUENCE };
        // An aside that only some of a team's demonstrations have would hold up an actor for no known reason.
        let is_usual =
            !lesson.team || self.most_in_a_case(lesson) == 1 || share(self.counts(lesson), |count| count > 0) == 1.0;
        self.form = if self.most_in_a_case(lesson) <= most && is_usual { Form::Once } else { Form::Dropped };
    }

    /// Whether it mostly does nothing but take the actor a step or two aside.
    pub fn is_shuffling(&self, lesson: &Lesson<'_>) -> bool {
        let is_a_step = |piece: &usize| {
            let piece = &lesson.pieces[*piece];
            let from = lesson.corpus.context(&piece.spot).actor.and_then(|actor| actor.position);
            let to = if let [only] = &piece.call.args[..] { only.as_point() } else { None };
            from.zip(to).is_some_and(|(from, to)| lesson.corpus.metric.between(from, to) <= 2.0)
        };
        share(&self.pieces, is_a_step) > 0.5
    }

    pub fn descriptions(&self) -> Vec<Expr> {
        self.args.iter().map(|arg| arg.expr.clone()).collect()
    }

    pub fn topic(&self) -> Topic {
        let word = |arg: &Described| if let Expr::Const(value) = &arg.expr { value.as_text().cloned() } else { None };
        Topic { name: self.task.name().into(), words: self.args.iter().filter_map(word).collect(), ..Topic::default() }
    }
}

impl Piece {
    /// Whether it failed or was cut short, and the other is the same thing done again.
    pub fn is_redone_by(&self, lesson: &Lesson<'_>, other: &Self) -> bool {
        let ending = lesson.corpus.demos[self.spot.demo].acts[self.last_act()].ending;
        ending != crate::trace::Ending::Finished
            && (self.case, &self.actor, &self.call) == (other.case, &other.actor, &other.call)
    }
}
