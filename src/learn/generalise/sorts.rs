//! Groups like pieces, and decides which groups become standing rules.

use super::{Lesson, Piece, calls, effects, pieces::typed};
use crate::{
    game::{Expr, Name, ParamType, expr::Pick},
    learn::{
        corpus::Spot,
        describe::{Described, Example, picks_out},
        grouped,
        guard::Topic,
        priors::bits,
        terms::{self, Term},
    },
    library::Task,
};

/// A description that fits this share of its examples is taken to be what the demonstrator meant.
pub(super) const GOOD_FIT: f64 = 0.8;
/// A description that leaves fewer bits than this to say about each example needs no splitting.
const UNSURPRISING: f64 = 0.6;
const MOST_PARTS: usize = 12;
/// More like steps than this in one case are not kept as a sequence.
const MOST_IN_SEQUENCE: usize = 40;
/// The same where several actors work at once, and a long sequence would say little.
const MOST_IN_TEAM_SEQUENCE: usize = 6;

/// What pieces may be parted by.
type Key<'a> = &'a dyn Fn(&Piece) -> Option<Name>;

/// Like pieces: the same task, with arguments that one description picks out.
#[derive(Clone)]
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
    let labelled =
        grouped(lesson.pieces.iter().enumerate().map(|(place, piece)| (&piece.label, place)));
    let sort = |place: usize| {
        Sort::new(lesson, labelled[place].0.clone(), labelled[place].1.clone()).split(lesson)
    };
    let sorts = lesson.map(labelled.len(), sort).into_iter().flatten();
    let mut sorts: Vec<Sort> = sorts.flat_map(|sort| sort.split_by_effect(lesson)).collect();
    let mut labels = std::collections::BTreeSet::new();
    for sort in &mut sorts {
        // Steps get their ids from these, and a game's own words can make two alike.
        while !labels.insert(sort.label.clone()) {
            sort.label.push('+');
        }
        sort.form = if sort.loops(lesson) { Form::Rule } else { Form::Once };
    }
    let looping: Vec<usize> = sorts
        .iter()
        .filter(|sort| sort.form == Form::Rule)
        .flat_map(|sort| sort.pieces.clone())
        .collect();
    for sort in sorts.iter_mut().filter(|sort| sort.form == Form::Once) {
        sort.form =
            if sort.reacts(lesson, &looping) { Form::Rule } else { sort.form_if_no_rule(lesson) };
    }
    sorts
}

impl Sort {
    fn new(lesson: &Lesson<'_>, label: String, pieces: Vec<usize>) -> Self {
        let own: Vec<&Piece> = pieces.iter().map(|piece| &lesson.pieces[*piece]).collect();
        Self {
            label,
            task: own[0].task.clone(),
            args: calls::describe_all(lesson, &own),
            pieces,
            form: Form::Once,
        }
    }

    /// One verb may have several purposes. Parts the pieces by who did them or to what kind of thing, where the
    /// parts' descriptions are shorter than the whole's, together with what they get wrong.
    fn split(self, lesson: &Lesson<'_>) -> Vec<Self> {
        let corpus = lesson.corpus;
        let params = self.task.params(corpus.game).unwrap_or_default();
        let Some(param) = params.iter().position(|param| param.kind == ParamType::Entity) else {
            return vec![self];
        };
        let part = |name: &dyn std::fmt::Display, pieces| {
            Self::new(lesson, format!("{} / {name}", self.label), pieces)
        };
        if let Some(groups) = self.by_path(lesson, param) {
            return groups.into_iter().map(|(path, pieces)| part(&path, pieces)).collect();
        }
        if self.args[param].surprise < UNSURPRISING {
            return vec![self];
        }
        let actor_kind = |piece: &Piece| piece.kind.clone();
        let target_kind = |piece: &Piece| {
            Some(
                corpus
                    .entity(piece.spot.demo, piece.spot.entry, piece.call.args[param].as_text()?)?
                    .kind
                    .clone(),
            )
        };
        let mut keys: Vec<Key<'_>> = vec![&actor_kind];
        // Where the game says what can be a target, a rule must also cover the kinds that were never shown.
        let is_action = self.task.goal().is_none();
        if !is_action
            || calls::hints(corpus.game, &self.task, params, &params[param]).required.is_empty()
        {
            keys.push(&target_kind);
        }
        let total = |sort: &Self| {
            bits::FURTHER_RULE
                + sort.args[param].length
                + sort.args[param].surprise * sort.pieces.len() as f64
        };
        for key in keys {
            let groups =
                grouped(self.pieces.iter().map(|piece| (key(&lesson.pieces[*piece]), *piece)));
            if (2..=MOST_PARTS).contains(&groups.len()) {
                let parts: Vec<Self> = groups
                    .into_iter()
                    .map(|(key, pieces)| part(&key.unwrap_or_default(), pieces))
                    .collect();
                if parts.iter().map(total).sum::<f64>() < total(&self) {
                    return parts;
                }
            }
        }
        vec![self]
    }

    fn split_by_effect(self, lesson: &Lesson<'_>) -> Vec<Self> {
        match self
            .search()
            .filter(|_| self.task.goal().is_none())
            .and_then(|_| effects::purposes(lesson, &self.pieces))
        {
            Some(parts) => parts
                .into_iter()
                .map(|(effect, pieces)| {
                    Self::new(lesson, format!("{} / {effect}", self.label), pieces)
                })
                .collect(),
            None => vec![self],
        }
    }

    /// The pieces by the path from the goal's parameters that leads to their entity, if a few paths lead to all, as
    /// `item.left` and `item.right` do.
    fn by_path(&self, lesson: &Lesson<'_>, param: usize) -> Option<Vec<(Expr, Vec<usize>)>> {
        const MOST_PATHS: usize = 4;
        let spots: Vec<&Spot> =
            self.pieces.iter().map(|piece| &lesson.pieces[*piece].spot).collect();
        let from_the_goal = |term: &Term| {
            term.is_entity() && term.expr.contains(|part| matches!(part, Expr::Name(_)))
        };
        let paths: Vec<Expr> = terms::at(lesson.corpus, &spots)
            .into_iter()
            .filter(from_the_goal)
            .map(|term| term.expr)
            .collect();
        let leads_to = |path: &Expr, piece: &usize| {
            let piece = &lesson.pieces[*piece];
            picks_out(
                lesson.corpus,
                path,
                &Example { spot: &piece.spot, value: &piece.call.args[param] },
            )
        };
        let (mut left, mut groups) = (self.pieces.clone(), Vec::new());
        while !left.is_empty() && groups.len() < MOST_PATHS {
            let best = paths
                .iter()
                .rev()
                .max_by_key(|path| left.iter().filter(|piece| leads_to(path, piece)).count())?;
            let (reached, rest): (Vec<usize>, Vec<usize>) =
                left.iter().partition(|piece| leads_to(best, piece));
            groups.push((best.clone(), Some(reached).filter(|reached| !reached.is_empty())?));
            left = rest;
        }
        (left.is_empty() && groups.len() > 1).then_some(groups)
    }

    fn counts(&self, lesson: &Lesson<'_>) -> Vec<usize> {
        let mut counts = vec![0; lesson.cases.len()];
        for piece in &self.pieces {
            counts[lesson.pieces[*piece].case] += 1;
        }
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
        let is_redone =
            |pair: &[usize]| lesson.pieces[pair[0]].is_redone_by(lesson, &lesson.pieces[pair[1]]);
        let retries = self.pieces.windows(2).filter(|pair| is_redone(pair)).count();
        if !lesson.team
            && self.pieces.len() - retries <= counts.iter().filter(|count| **count > 0).count()
            || self.most_in_a_case(lesson) < 2
        {
            return false;
        }
        let searches = self.args.iter().any(Described::searches);
        let targets = |piece: &usize| {
            typed(lesson.corpus, &self.task, &lesson.pieces[*piece].call, ParamType::Entity)
        };
        let goes_round =
            searches && self.pieces.iter().any(|piece| targets(piece) != targets(&self.pieces[0]));
        let open_ended = lesson.goal.success.is_some()
            || lesson.goal.ongoing
            || counts.iter().any(|count| *count != counts[0]);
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
            let theirs =
                || looping.iter().map(|it| &lesson.pieces[*it]).filter(|it| alike(it, piece));
            theirs().any(|it| it.acts[0] < piece.acts[0])
                && theirs().any(|it| it.acts[0] > piece.acts[0])
        };
        let breaks_in = |piece: &Piece| {
            let around = |other: &Piece| {
                other.acts[0] < piece.acts[0] && other.last_act() > piece.last_act()
            };
            let is_resumed = |other: &Piece| {
                lesson
                    .pieces
                    .iter()
                    .any(|it| it.acts[0] > piece.acts[0] && other.is_redone_by(lesson, it))
            };
            let cut = |other: &Piece| {
                other.entries.end == piece.entries.start && !other.finished && is_resumed(other)
            };
            lesson.pieces.iter().any(|other| alike(other, piece) && (around(other) || cut(other)))
        };
        // A sequence that never came to its goal cannot be the whole plan.
        let goes_on = !looping.is_empty() || (lesson.goal.success.is_some() && !lesson.is_ever_met);
        let in_a_team = lesson.team && !lesson.is_deliberate(self.pieces[0]) && goes_on;
        // Within a goal that is kept up, what was once achieved is achieved again if it is lost.
        let has_condition =
            |name: &Name| lesson.corpus.game.goal(name).is_some_and(|goal| goal.success.is_some());
        let is_kept_up =
            lesson.team && lesson.goal.ongoing && self.task.goal().is_some_and(has_condition);
        in_a_team
            || is_kept_up
            || pieces().take(30).any(|piece| amid_a_loop(piece) || breaks_in(piece))
    }

    pub fn form_if_no_rule(&self, lesson: &Lesson<'_>) -> Form {
        let most = if lesson.team { MOST_IN_TEAM_SEQUENCE } else { MOST_IN_SEQUENCE };
        // An aside that only some of a team's demonstrations have would hold up an actor for no known reason.
        let is_usual =
            !lesson.team || self.most_in_a_case(lesson) == 1 || !self.counts(lesson).contains(&0);
        if self.most_in_a_case(lesson) <= most && is_usual { Form::Once } else { Form::Dropped }
    }

    /// Its description, if it has one argument and searches for that.
    pub fn search(&self) -> Option<&Pick> {
        match &self.args[..] {
            [only @ Described { expr: Expr::Pick(pick), .. }] if only.is_of_an_entity => Some(pick),
            _ => None,
        }
    }

    pub fn descriptions(&self) -> Vec<Expr> {
        self.args.iter().map(|arg| arg.expr.clone()).collect()
    }

    pub fn topic(&self) -> Topic {
        let word = |arg: &Described| {
            if let Expr::Const(value) = &arg.expr { value.as_text().cloned() } else { None }
        };
        Topic {
            name: self.task.name().into(),
            words: self.args.iter().filter_map(word).collect(),
            ..Topic::default()
        }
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
