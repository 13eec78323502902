use std::{collections::HashMap, path::PathBuf, sync::Arc};

use super::Lanes;
use crate::{
    game::{Call, Error},
    ide::roster::Roster,
    learn::Outline,
    project::{Document, Project},
    trace::{ActionId, Shown, Status, Trace},
};

/// What is worked out from a trace once, so that a frame costs the same however long the trace is.
pub struct Study {
    pub path: PathBuf,
    /// The project's, when this was made.
    pub revision: u64,
    /// Tells this trace's pictures from those of an earlier one at the same path.
    pub identity: (PathBuf, u64),
    /// One for each action, in order.
    pub rows: Vec<Row>,
    places: HashMap<ActionId, usize>,
    pub roster: Arc<Roster>,
    pub outline: Outline,
    /// The intervals with their depths, each followed by its subgoals.
    pub tree: Vec<(usize, usize)>,
    pub lanes: Lanes,
    /// Each suggested goal with its actions, in the order in which they start.
    pub suggestions: Vec<(Call, Vec<ActionId>)>,
    /// How many actions have a goal of the author's.
    pub annotated: usize,
    pub problems: Vec<Error>,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub id: ActionId,
    pub entry: usize,
    /// Among the entry's actions.
    place: usize,
}

impl Row {
    pub fn shown(self, trace: &Trace) -> &Shown {
        &trace.entries[self.entry].actions[self.place]
    }
}

impl Study {
    /// `earlier` is a study of the same trace before an edit, which changes no state.
    pub fn of(project: &Project, document: &Document<Trace>, earlier: Option<Self>) -> Self {
        let (game, trace) = (project.game(), &document.content);
        let rows = trace.entries.iter().enumerate().flat_map(|(entry, moment)| {
            moment.actions.iter().enumerate().map(move |(place, shown)| Row { id: shown.id, entry, place })
        });
        let rows: Vec<Row> = rows.collect();
        let identity =
            earlier.as_ref().map_or((document.path.clone(), project.revision()), |study| study.identity.clone());
        let roster = earlier.map_or_else(|| Arc::new(Roster::of(&trace.entries)), |study| study.roster);
        let outline = Outline::of(game, trace, true);
        let tree = tree(&outline);
        let misfits = trace.problems(game).into_iter().map(|error| error.in_file(document.path.display()));
        Self {
            path: document.path.clone(),
            revision: project.revision(),
            identity,
            places: rows.iter().enumerate().map(|(place, row)| (row.id, place)).collect(),
            lanes: Lanes::of(game, trace, &roster).with_goals(game, &outline, &tree, &roster),
            suggestions: suggestions(trace),
            annotated: trace.actions().filter(|(_, shown)| shown.goals().next().is_some()).count(),
            problems: document.unread.iter().cloned().chain(misfits).collect(),
            rows,
            roster,
            outline,
            tree,
        }
    }

    /// An action's place among the rows.
    pub fn place(&self, id: ActionId) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub fn row(&self, id: ActionId) -> Option<Row> {
        self.place(id).map(|place| self.rows[place])
    }
}

fn tree(outline: &Outline) -> Vec<(usize, usize)> {
    let path = |interval: usize| {
        let mut path: Vec<usize> = [interval].into_iter().chain(outline.ancestors(interval)).collect();
        path.reverse();
        path
    };
    let mut paths: Vec<_> = (0..outline.intervals.len()).map(path).collect();
    paths.sort();
    paths.iter().map(|path| (path[path.len() - 1], path.len() - 1)).collect()
}

fn suggestions(trace: &Trace) -> Vec<(Call, Vec<ActionId>)> {
    let (mut suggestions, mut places) = (Vec::<(Call, Vec<ActionId>)>::new(), HashMap::new());
    for (_, shown) in trace.actions() {
        for goal in shown.with_status(Status::Suggested) {
            let place = *places.entry(goal.to_string()).or_insert_with(|| {
                suggestions.push((goal.clone(), Vec::new()));
                suggestions.len() - 1
            });
            suggestions[place].1.push(shown.id);
        }
    }
    suggestions
}
