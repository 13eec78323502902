//! Compares changed behaviors with the demonstrations, and offers the learner's other finalists.

use super::{
    Options,
    corpus::Corpus,
    evaluate::Evaluator,
    generalise,
    keys::{OrderView, Reflexes},
    prepared,
};
use crate::{
    game::{
        Call, Error, Name,
        workers::{DynWorkers, Sequential},
    },
    library::{Behavior, Library, Moment},
    trace::Trace,
};

/// An order, a held key or a wait of the demonstrator's.
#[derive(Clone, Debug, PartialEq)]
pub struct ShownDecision {
    pub moment: Moment,
    pub actor: Name,
    /// `None` is a wait.
    pub shown: Option<Call>,
}

/// As `level-1 at 612, where 7 was given Attack(9)`.
impl std::fmt::Display for ShownDecision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} at {}, where {} ", self.moment.trace, self.moment.time, self.actor)?;
        match &self.shown {
            Some(call) => write!(f, "was given {call}"),
            None => f.write_str("waited"),
        }
    }
}

/// How a library fits the demonstrations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Agreement {
    pub decisions: usize,
    /// Those that it would not have made.
    pub missed: Vec<ShownDecision>,
}

/// The demonstrations, prepared once for judging many variants of one library.
pub struct Judge<'a> {
    corpus: &'a Corpus<'a>,
    library: &'a Library,
    evaluator: Evaluator<'a>,
    /// In a game that is played by reflexes, with the action that stands for a stretch of keys.
    reflexes: Option<(&'a Name, Reflexes<'a>)>,
}

/// Calls `work` with a judge for variants of the library. An error about a trace has its name as
/// the file.
pub fn with_judge<T>(
    library: &Library,
    traces: &[&Trace],
    workers: &DynWorkers<'_>,
    work: impl FnOnce(&Judge<'_>) -> T,
) -> Result<T, Error> {
    let mut traces = traces.to_vec();
    traces.retain(|trace| trace.header.correction.is_none());
    traces.sort_by(|a, b| a.name.cmp(&b.name));
    let orders = OrderView::of(&library.game);
    let prepared = prepared(&orders, &traces, Options { suggest: library.suggested }, workers)?;
    let (game, top) = match &library.top {
        Some(top) => (orders.game.clone(), top.clone()),
        None => Library::with_top(&orders.game),
    };
    let demonstrations = prepared.iter().map(|(trace, _)| &**trace);
    let mut corpus = Corpus::new(&game, &top, demonstrations, library.suggested);
    corpus.metric = library.nearest;
    // Variants are judged side by side, so each has one thread.
    let one_thread = DynWorkers::new(&Sequential);
    let played = || prepared.iter().map(|(trace, played)| (trace.name.as_str(), *played));
    let reflexes = orders.placeholder.as_ref().map(|it| (it, Reflexes::new(&corpus, it, played())));
    let mut evaluator = Evaluator::new(&corpus, &library.cases_off(), &one_thread);
    // Otherwise a rule that never waits would pass for one that only reacts faster. Waits that were
    // mere lateness count against every variant alike.
    evaluator.allows_for_reaction = false;
    Ok(work(&Judge { corpus: &corpus, library, evaluator, reflexes }))
}

impl Judge<'_> {
    /// `behaviors` are as they run, with all edits applied.
    pub fn agreement(&self, mut behaviors: Vec<Behavior>) -> Agreement {
        self.match_cases(&mut behaviors);
        let judged = match &self.reflexes {
            None => self.evaluator.judged(behaviors),
            Some((placeholder, reflexes)) => {
                let (game, nearest) = (self.library.game.clone(), self.library.nearest);
                let variant = Library { nearest, behaviors, ..Library::empty(game) };
                let mut judged = reflexes.judged(&variant);
                let is_order = |call: &Call| call.name != **placeholder;
                let acts = self.corpus.demos.iter().flat_map(|demo| &demo.acts);
                if acts.map(|act| &act.call).any(is_order) {
                    let orders = self.evaluator.judged(variant.behaviors).into_iter();
                    judged.extend(orders.filter(|(it, _)| it.shown.as_ref().is_some_and(is_order)));
                }
                judged
            }
        };
        let decisions = judged.len();
        let missed = judged.into_iter().filter(|(_, is_matched)| !is_matched).map(|it| it.0);
        Agreement { decisions, missed: missed.collect() }
    }

    /// A behavior that was written, or whose traces were renamed, answers for all of its goal's
    /// cases.
    fn match_cases(&self, behaviors: &mut [Behavior]) {
        let cases = &self.corpus.cases;
        for behavior in behaviors {
            if cases.iter().all(|case| !behavior.cases.contains(&case.id)) {
                let own = cases.iter().filter(|case| case.goal.name == behavior.goal);
                behavior.cases = own.map(|case| case.id).collect();
            }
        }
    }

    /// The sets of behaviors, each for one goal, among which learning chose. Reflexes have none.
    pub fn finalists(&self, workers: &DynWorkers<'_>) -> Vec<Vec<Behavior>> {
        if self.reflexes.is_some() {
            return Vec::new();
        }
        let goals = generalise::finalists(self.corpus, &self.library.cases_off(), workers);
        let rivals = goals.into_iter().filter(|finalists| finalists.len() > 1).flatten();
        rivals.map(|finalist| finalist.behaviors).collect()
    }
}
