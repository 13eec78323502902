//! The index of one trace, from which its table, timeline and intervals are drawn.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{EntityLabels, Lanes, orders::LiftedOrders};
use crate::{
    game::{Call, Error, Game},
    learn::{Interval, Outline},
    project::{Document, Project, annotate::discard},
    trace::{ActionId, ShownAction, Status, Trace},
};

/// What is computed from a trace once, so that a frame costs the same however long the trace is.
pub struct TraceIndex {
    pub path: PathBuf,
    /// The version that was indexed. A long trace is indexed in a job, so for a moment after an
    /// edit this is older than the project's.
    stored: Arc<Trace>,
    /// What is shown: the stored trace, or one that has orders in place of its keys.
    pub trace: Arc<Trace>,
    /// Empty unless it was played with keys.
    pub orders: Arc<LiftedOrders>,
    /// It was built while the author had chosen to see raw keys.
    for_keys: bool,
    /// With its learned controls.
    pub game: Arc<Game>,
    /// The project's folder, in which screenshots are looked for.
    pub folder: PathBuf,
    /// The key of this trace's thumbnails. It differs from that of an earlier trace at the same
    /// path.
    pub identity: (PathBuf, u64),
    /// One for each action, in order.
    pub rows: Vec<ActionRow>,
    indices: HashMap<ActionId, usize>,
    pub labels: Arc<EntityLabels>,
    /// With every suggested goal.
    pub outline: Outline,
    /// The intervals with their depths, each followed by its subgoals.
    pub tree: Vec<(usize, usize)>,
    /// The indices of the intervals that are still to be accepted or rejected, in ascending order.
    pub suggested_intervals: Vec<usize>,
    pub lanes: Lanes,
    /// How many actions have a goal of the author's.
    pub annotated: usize,
    /// How long an action usually takes, in the game's unit of time.
    pub usual_duration: f64,
    pub problems: Vec<Error>,
}

#[derive(Clone, Copy, Debug)]
pub struct ActionRow {
    pub id: ActionId,
    pub entry: usize,
    /// Among the entry's actions.
    index: usize,
}

impl ActionRow {
    /// `trace` must be the one that the index holds.
    pub fn shown(self, trace: &Trace) -> &ShownAction {
        &trace.entries[self.entry].actions[self.index]
    }
}

impl TraceIndex {
    /// Returns the work of indexing a trace, which can be done on any thread. What still holds of
    /// the `earlier` index is reused.
    pub fn work(
        project: &Project,
        document: &Document<Trace>,
        game: Arc<Game>,
        for_keys: bool,
        earlier: Option<&Self>,
    ) -> impl FnOnce() -> Self + Send + use<> {
        static PICTURED: AtomicU64 = AtomicU64::new(0);
        let folder = project.folder().to_owned();
        let (path, stored, unread) =
            (document.path.clone(), document.content.clone(), document.unread.clone());
        // An order has the id of one of its keys but a different picture, so thumbnails are kept
        // only while the same of the two is shown.
        let is_alike =
            |earlier: &&Self| earlier.for_keys == for_keys && earlier.game.actions == game.actions;
        let kept =
            earlier.filter(is_alike).filter(|earlier| has_same_states(&earlier.stored, &stored));
        let kept = kept.map(|earlier| (earlier.identity.1, earlier.labels.clone()));
        move || {
            let (pictured, labels) = kept.unwrap_or_else(|| {
                (
                    PICTURED.fetch_add(1, Ordering::Relaxed),
                    Arc::new(EntityLabels::of(&stored.entries)),
                )
            });
            let (orders, trace) = match LiftedOrders::of(&game, &stored) {
                Some((orders, lifted)) if !for_keys => (orders, Arc::new(lifted)),
                other => (other.map(|(orders, _)| orders).unwrap_or_default(), stored.clone()),
            };
            let rows = trace.entries.iter().enumerate().flat_map(|(entry, moment)| {
                moment.actions.iter().enumerate().map(move |(index, shown)| ActionRow {
                    id: shown.id,
                    entry,
                    index,
                })
            });
            let rows: Vec<ActionRow> = rows.collect();
            let indices: HashMap<_, _> =
                rows.iter().enumerate().map(|(index, row)| (row.id, index)).collect();
            let outline = Outline::of(&game, &trace, true);
            let is_suggestion = |interval: &Interval| {
                let mut actions = interval
                    .actions
                    .iter()
                    .filter_map(|id| Some(rows[*indices.get(id)?].shown(&trace)));
                actions.any(|shown| {
                    shown
                        .annotation(&interval.goal)
                        .is_some_and(|it| it.status == Status::Suggested)
                })
            };
            let suggested_intervals: Vec<_> = (0..outline.intervals.len())
                .filter(|it| is_suggestion(&outline.intervals[*it]))
                .collect();
            let tree = tree(&outline);
            let lanes = Lanes::of(&game, &trace, &labels).with_goals(
                &game,
                &outline,
                &tree,
                &labels,
                &suggested_intervals,
            );
            let misfits =
                stored.problems(&game).into_iter().map(|error| error.in_file(path.display()));
            Self {
                problems: unread.into_iter().chain(misfits).collect(),
                identity: (path.clone(), pictured),
                annotated: trace
                    .actions()
                    .filter(|(_, shown)| shown.goals().next().is_some())
                    .count(),
                usual_duration: usual_duration(&lanes),
                path,
                stored,
                trace,
                orders: Arc::new(orders),
                for_keys,
                game,
                folder,
                rows,
                indices,
                labels,
                outline,
                tree,
                suggested_intervals,
                lanes,
            }
        }
    }

    pub fn is_of(&self, document: &Document<Trace>, game: &Arc<Game>, for_keys: bool) -> bool {
        Arc::ptr_eq(&self.stored, &document.content)
            && Arc::ptr_eq(&self.game, game)
            && self.for_keys == for_keys
    }

    /// Whether its rows are orders that stand for the stored trace's keys.
    pub fn shows_orders(&self) -> bool {
        !Arc::ptr_eq(&self.stored, &self.trace)
    }

    /// Maps an order or a key to whichever of the two this index shows.
    pub fn shown_for(&self, id: ActionId) -> Option<ActionId> {
        let other =
            if self.shows_orders() { self.orders.order_of(id) } else { self.orders.main_key(id) };
        [id, other].into_iter().find(|id| self.row_of(*id).is_some())
    }

    /// An action's lane among the actors'.
    pub fn lane(&self, id: ActionId) -> Option<usize> {
        self.lanes.lane_for(&self.game, &self.shown(id)?.action)
    }

    /// Drops it, on another thread if it is long, since that would hold up a frame.
    pub fn discard(self) {
        if self.trace.is_long() {
            discard(self);
        }
    }

    /// The index of an action's row.
    pub fn row_of(&self, id: ActionId) -> Option<usize> {
        self.indices.get(&id).copied()
    }

    pub fn row(&self, id: ActionId) -> Option<ActionRow> {
        self.row_of(id).map(|index| self.rows[index])
    }

    pub fn shown(&self, id: ActionId) -> Option<&ShownAction> {
        self.row(id).map(|row| row.shown(&self.trace))
    }

    /// The actions begun at or before an entry.
    pub fn rows_until(&self, entry: usize) -> &[ActionRow] {
        &self.rows[..self.rows.partition_point(|row| row.entry <= entry)]
    }

    /// The interval of this goal that has this action, or goes on around it.
    pub fn interval_at(&self, goal: &Call, action: ActionId) -> Option<usize> {
        let index = Some(self.row_of(action)?);
        let [first, last] = [<[_]>::first, <[_]>::last]
            .map(|end| move |it: &Interval| self.row_of(*end(&it.actions)?));
        self.outline
            .intervals
            .iter()
            .position(|it| it.goal == *goal && first(it) <= index && index <= last(it))
    }
}

/// An edit shares the states that it keeps and removes entries only from the ends, so comparing the
/// length and the first state is enough.
fn has_same_states(a: &Trace, b: &Trace) -> bool {
    let first =
        |trace: &Trace| trace.entries.first().map(|entry| entry.tick.state.entities().as_ptr());
    a.entries.len() == b.entries.len() && first(a) == first(b)
}

fn usual_duration(lanes: &Lanes) -> f64 {
    let durations =
        lanes.actors.iter().flat_map(|lane| &lane.bars).map(|bar| bar.time.end - bar.time.start);
    let mut durations: Vec<f64> = durations.filter(|it| it.is_finite() && *it > 0.0).collect();
    durations.sort_by(f64::total_cmp);
    durations
        .get(durations.len() / 2)
        .copied()
        .unwrap_or((lanes.time.end - lanes.time.start) / 10.0)
}

fn tree(outline: &Outline) -> Vec<(usize, usize)> {
    let path = |interval: usize| {
        let mut path: Vec<usize> =
            [interval].into_iter().chain(outline.ancestors(interval)).collect();
        path.reverse();
        path
    };
    let mut paths: Vec<_> = (0..outline.intervals.len()).map(path).collect();
    paths.sort();
    paths.iter().map(|path| (path[path.len() - 1], path.len() - 1)).collect()
}
