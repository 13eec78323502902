//! Exports a trace's annotations as a table, and imports that table again.
//!
//! Each row has a key, made of a fingerprint of the trace, the action's id and a hash of its
//! annotations. So rows may come back in any order, or not at all, and rows that belong to another
//! trace or are out of date can be detected.

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
};

use super::{
    Dash,
    calls::{self, CellCall},
    fit::{Signatures, unlisted},
    headings::{ColumnRole, KEY},
    names::{is_blank, is_dash, key, tidy},
    numbers::Decimal,
    on_line, quote,
    sheet::{Preview, Sheet},
    write,
};
use crate::{
    game::{Call, Error, Game, Name, ParamType, State, Value, stable_hash},
    trace::{ActionId, Amendment, Annotation, Revision, Seam, ShownAction, Status, Trace},
};

/// A column of goals.
#[derive(Clone, Copy)]
enum GoalColumn {
    Status(Status),
    Seam(Seam),
}

const LISTS: [(&str, ColumnRole, GoalColumn); 5] = [
    ("Goals", ColumnRole::Goals, GoalColumn::Status(Status::Authored)),
    ("Suggested", ColumnRole::Suggested, GoalColumn::Status(Status::Suggested)),
    ("Rejected", ColumnRole::Rejected, GoalColumn::Status(Status::Rejected)),
    ("Begins", ColumnRole::Begins, GoalColumn::Seam(Seam::Begins)),
    ("Continues", ColumnRole::Continues, GoalColumn::Seam(Seam::Continues)),
];

impl GoalColumn {
    fn of(self, annotations: &[Annotation]) -> Vec<Call> {
        let listed = annotations.iter().filter(|annotation| match self {
            Self::Status(status) => annotation.status == status,
            Self::Seam(seam) => annotation.seam == seam,
        });
        listed.map(|annotation| annotation.goal.clone()).collect()
    }
}

fn cell_of(goals: &[Call]) -> String {
    goals.iter().map(Call::to_string).collect::<Vec<_>>().join(" ")
}

/// It starts with letters that no spreadsheet takes for a number or a date, and does not depend on
/// the annotations.
fn fingerprint(trace: &Trace) -> String {
    let first = trace.entries.first().into_iter().flat_map(|entry| entry.tick.state.of_kind(None));
    let entities = first.map(|it| format!("{} {} {}", it.id, it.kind, Value::from(it.position)));
    let actions = trace.actions().map(|(entry, ShownAction { id, action, .. })| {
        format!("{} {} {} {action}", id.0, trace.entries[entry].tick.time, action.actor)
    });
    let start = stable_hash(&trace.header.game);
    let hash =
        entities.chain(actions).fold(start, |hash, part| stable_hash(&format!("{hash} {part}")));
    format!("k{:08x}", (hash ^ (hash >> 32)) as u32)
}

fn hash_of(annotations: &[Annotation]) -> u32 {
    stable_hash(&LISTS.map(|(.., list)| cell_of(&list.of(annotations))).join("\n")) as u32
}

/// The fingerprint, the id and the hash. An older table has no hash.
fn parts_of(key: &str) -> Option<(String, ActionId, Option<u32>)> {
    let mut parts = key.splitn(3, '-');
    let (fingerprint, id) = (parts.next()?.into(), ActionId(parts.next()?.parse().ok()?));
    Some((
        fingerprint,
        id,
        parts.next().map(|hash| u32::from_str_radix(hash, 16)).transpose().ok()?,
    ))
}

/// A table of annotations that was exported, edited and read again.
#[derive(Clone, Debug)]
pub struct Annotations {
    pub preview: Preview,
    /// The first line on which it matters what "-" means.
    pub dash: Option<usize>,
    /// Names the columns that are ignored, since one may hold goals under a mistyped heading.
    pub warning: Option<Error>,
    rows: Vec<AnnotationRow>,
}

#[derive(Clone, Debug)]
struct AnnotationRow {
    line: usize,
    fingerprint: String,
    id: ActionId,
    /// The hash of the action's annotations when the row was exported.
    exported: Option<u32>,
    action: String,
    /// As [`LISTS`]. `None` where the column was deleted.
    cells: [Option<String>; 5],
    /// If its cell of goals is a dash, the index of the row whose goals it would continue.
    continues: Option<usize>,
}

impl Annotations {
    /// The table of a trace. It starts with a byte-order mark, without which Excel misreads all but
    /// ASCII.
    pub fn export(trace: &Trace) -> String {
        let header = ["Time", "Actor", "Action"]
            .into_iter()
            .chain(LISTS.map(|(heading, ..)| heading))
            .chain([KEY]);
        let fingerprint = fingerprint(trace);
        let rows = trace.actions().map(|(entry, ShownAction { id, action, annotations, .. })| {
            let what = [
                trace.entries[entry].tick.time.to_string(),
                action.actor.to_string(),
                action.to_string(),
            ];
            let goals = LISTS.map(|(.., list)| cell_of(&list.of(annotations)));
            what.into_iter()
                .chain(goals)
                .chain([format!("{fingerprint}-{}-{:08x}", id.0, hash_of(annotations))])
                .collect::<Vec<_>>()
        });
        format!("\u{feff}{}", write([header.map(String::from).collect()].into_iter().chain(rows)))
    }

    /// Whether a table was exported from a trace.
    pub fn are_in(text: &str) -> bool {
        Sheet::find(text).is_ok_and(|sheet| sheet.columns(ColumnRole::Key).next().is_some())
    }

    pub fn read(text: &str) -> Result<Self, Error> {
        let sheet = Sheet::find(text)?;
        let unkeyed = format!(
            "no column is headed {KEY}, so the rows fit no trace; start from a table of exported annotations"
        );
        let keys =
            sheet.column(ColumnRole::Key)?.ok_or_else(|| on_line(sheet.header.line, unkeyed))?;
        let (actors, actions) =
            (sheet.column(ColumnRole::Actor)?, sheet.column(ColumnRole::Action)?);
        let mut columns = [None; 5];
        for (column, (_, role, _)) in columns.iter_mut().zip(LISTS) {
            *column = sheet.column(role)?;
        }
        if columns.iter().all(Option::is_none) {
            return Err(sheet.lacks("Goals"));
        }
        let read = [&columns[..], &[Some(keys), actors, actions, sheet.column(ColumnRole::Time)?]]
            .concat();
        let headings = sheet.header.cells.iter().enumerate();
        let unread = headings
            .filter(|(index, heading)| !heading.is_empty() && !read.contains(&Some(*index)));
        let warning = super::unread_columns(unread.map(|(_, heading)| quote(heading)));
        let mut table = Self { preview: sheet.preview(), dash: None, warning, rows: Vec::new() };
        let mut above = HashMap::new();
        for row in sheet.rows() {
            let row = row?;
            if columns
                .iter()
                .chain([&Some(keys), &actions])
                .all(|column| is_blank(row.cell(*column)))
            {
                continue;
            }
            let (line, cell) = (row.line, key(row.cell(keys)));
            let cause = || {
                format!(
                    "{} is no {KEY}; put the exported one back, or delete the row",
                    quote(row.cell(keys))
                )
            };
            let (fingerprint, id, exported) =
                parts_of(&cell).ok_or_else(|| on_line(line, cause()))?;
            let (actor, goals) = (key(row.cell(actors)), row.cell(columns[0]));
            let continues = above.get(&actor).copied().flatten().filter(|_| is_dash(goals));
            above.insert(actor, if is_blank(goals) { continues } else { Some(table.rows.len()) });
            table.dash = table.dash.or(continues.map(|_| line));
            let cells = columns.map(|column| column.map(|column| row.cell(column).into()));
            table.rows.push(AnnotationRow {
                line,
                fingerprint,
                id,
                exported,
                action: row.cell(actions).into(),
                cells,
                continues,
            });
        }
        Ok(table)
    }

    pub fn actions(&self) -> usize {
        self.rows.len()
    }

    /// Whether its first row came from this trace.
    pub fn is_of(&self, trace: &Trace) -> bool {
        self.rows.first().is_none_or(|row| row.fingerprint == fingerprint(trace))
    }

    /// The change that gives the trace's actions the goals of their rows. With a game, new goals
    /// must fit it.
    pub fn revision(
        &self,
        trace: &Trace,
        game: Option<&Game>,
        dash: Option<Dash>,
    ) -> Result<Revision, Error> {
        if let (None, Some(line)) = (dash, self.dash) {
            return Err(Dash::unsaid(line));
        }
        let (fingerprint, reader) = (fingerprint(trace), GoalReader::new(trace, game));
        let actions: HashMap<ActionId, _> =
            trace.actions().map(|(entry, shown)| (shown.id, (entry, shown))).collect();
        let (mut revision, mut seen) = (Revision::default(), HashMap::new());
        for row in &self.rows {
            let Some((entry, shown)) =
                actions.get(&row.id).filter(|_| row.fingerprint == fingerprint)
            else {
                let cause = format!(
                    "the row is from another trace than {0}, or from before {0} was cut; choose that trace, or export anew",
                    trace.name
                );
                return Err(on_line(row.line, cause));
            };
            let mut cells = row.cells.each_ref().map(Option::as_deref);
            if let Some(above) = row.continues.filter(|_| dash == Some(Dash::Continue)) {
                cells[0] = self.rows[above].cells[0].as_deref();
            }
            let annotations = check_action(&row.action, shown)
                .and_then(|()| reader.annotations(cells, shown, &trace.entries[*entry].tick.state))
                .map_err(|error| error.at(format!("line {}", row.line)))?;
            let is_same =
                LISTS.iter().all(|(.., list)| list.of(&annotations) == list.of(&shown.annotations));
            match seen.insert(row.id, (row.line, annotations.clone())) {
                Some((line, other)) if other != annotations => {
                    return Err(on_line(
                        row.line,
                        format!(
                            "line {line} gives the same action other goals; delete one of the rows"
                        ),
                    ));
                }
                None if !is_same => revision.annotate(*entry, row.id, annotations),
                _ => {}
            }
        }
        Ok(revision)
    }

    /// A warning for each action whose annotations are newer than its row, and which the revision
    /// would overwrite.
    pub fn undone(&self, trace: &Trace, revision: &Revision) -> Vec<Error> {
        let Some(Amendment::Annotations(changes)) = revision.amendment() else { return Vec::new() };
        let rows: HashMap<ActionId, &AnnotationRow> =
            self.rows.iter().map(|row| (row.id, row)).collect();
        let changes: HashMap<ActionId, Vec<Annotation>> = changes.into_iter().collect();
        let undone = |(entry, ShownAction { id, action, annotations, .. }): (
            usize,
            &ShownAction,
        )| {
            let (row, new) = (rows.get(id)?, changes.get(id)?);
            let drops_one = || annotations.iter().any(|annotation| !new.contains(annotation));
            row.exported
                .map_or_else(drops_one, |exported| exported != hash_of(annotations))
                .then_some(())?;
            let age = if row.exported.is_some() { "is" } else { "may be" };
            let (time, old, new) =
                (trace.entries[entry].tick.time, in_words(annotations), in_words(new));
            let cause = format!(
                "the row {age} older than the trace: {action} at time {time} goes from {old} back to {new}"
            );
            Some(on_line(row.line, cause))
        };
        trace.actions().filter_map(undone).collect()
    }
}

fn in_words(annotations: &[Annotation]) -> String {
    let lists = LISTS
        .iter()
        .map(|(heading, _, list)| (heading, list.of(annotations)))
        .filter(|(_, goals)| !goals.is_empty());
    let lists: Vec<String> = lists
        .map(|(heading, goals)| format!("{} {}", heading.to_lowercase(), cell_of(&goals)))
        .collect();
    if lists.is_empty() { "no goals".into() } else { lists.join(", ") }
}

/// An action that differs was edited, which would be lost, or its column was sorted without the
/// keys.
fn check_action(cell: &str, shown: &ShownAction) -> Result<(), Error> {
    let letters = |text: &str| {
        key(text).chars().filter(|letter| letter.is_alphanumeric()).collect::<String>()
    };
    let action = shown.action.to_string();
    if cell.is_empty() || cell == action || letters(cell) == letters(&action) {
        return Ok(());
    }
    let (cell, action) = (quote(cell), quote(&action));
    Err(Error::new(format!(
        "the action is {cell} here and {action} in the trace; change only goals, and sort whole rows"
    )))
}

struct GoalReader<'a> {
    trace: &'a Trace,
    game: Option<Signatures<'a>>,
    /// The goals that the trace has, by their text.
    known: HashMap<String, &'a Call>,
    ids: OnceCell<HashSet<&'a Name>>,
}

impl<'a> GoalReader<'a> {
    fn new(trace: &'a Trace, game: Option<&'a Game>) -> Self {
        let goals = || {
            trace
                .actions()
                .flat_map(|(_, shown)| &shown.annotations)
                .map(|it| (it.goal.to_string(), &it.goal))
        };
        let known = goals().map(|(text, goal)| (tidy(&text), goal)).chain(goals()).collect();
        Self {
            trace,
            game: game.map(|game| Signatures::of_goals(game, Decimal::Point)),
            known,
            ids: OnceCell::new(),
        }
    }

    /// A goal that was copied out of the suggestions is accepted or rejected as if it had been
    /// moved.
    fn annotations(
        &self,
        cells: [Option<&str>; 5],
        shown: &ShownAction,
        state: &State,
    ) -> Result<Vec<Annotation>, Error> {
        let mut annotations: Vec<Annotation> = Vec::new();
        for (cell, (.., list)) in cells.into_iter().zip(LISTS) {
            let goals = match (cell, list.of(&shown.annotations)) {
                (Some(cell), _) if is_blank(cell) => Vec::new(),
                (Some(cell), old) if cell != cell_of(&old) => calls::goals(cell)?
                    .into_iter()
                    .map(|goal| self.goal(goal, state))
                    .collect::<Result<_, _>>()?,
                (_, old) => old,
            };
            for goal in goals {
                match (list, annotations.iter_mut().find(|annotation| annotation.goal == goal)) {
                    (GoalColumn::Status(status), None) => {
                        annotations.push(Annotation::new(goal, status))
                    }
                    (GoalColumn::Status(Status::Rejected), Some(it))
                        if it.status != Status::Authored =>
                    {
                        it.status = Status::Rejected
                    }
                    (GoalColumn::Status(Status::Rejected), Some(_)) if cell.is_some() => {
                        return Err(Error::new(format!(
                            "{goal} is both a goal and rejected; take it out of one of the cells"
                        )));
                    }
                    (GoalColumn::Seam(seam), Some(annotation)) => annotation.seam = seam,
                    _ => {}
                }
            }
        }
        Ok(annotations)
    }

    fn goal(&self, text: &str, state: &State) -> Result<Call, Error> {
        if let Some(goal) = self.known.get(text).or_else(|| self.known.get(&tidy(text))) {
            return Ok(Call::clone(goal));
        }
        let written = CellCall::read(text)?;
        let Some(game) = &self.game else {
            if written.args.iter().any(|argument| argument.name.is_some()) {
                return Err(Error::new(format!(
                    "{} names its arguments; leave the names out, or give --game",
                    quote(text)
                )));
            }
            let args = written.args.into_iter().map(|it| {
                serde_json::from_str(&it.text)
                    .ok()
                    .filter(|_| !it.quoted)
                    .unwrap_or_else(|| Value::from(it.text))
            });
            return Ok(Call::new(written.name, args.collect()));
        };
        let (goal, params) = game.fit(&written, 0)?;
        let states = self.trace.entries.iter().map(|entry| &entry.tick.state);
        let is_kind =
            |text: &Name| states.clone().any(|state| state.of_kind(Some(text)).next().is_some());
        if let Some((_, cause)) = unlisted(&goal, params).find(|(text, _)| !is_kind(text)) {
            return Err(Error::new(cause));
        }
        let ids = || {
            self.ids.get_or_init(|| {
                states.clone().flat_map(|it| it.of_kind(None)).map(|it| &it.id).collect()
            })
        };
        let entities =
            goal.args.iter().zip(params).filter(|(_, param)| param.kind == ParamType::Entity);
        let mut named = entities.filter_map(|(value, _)| value.as_text());
        if let Some(id) = named.find(|id| state.entity(id).is_none() && !ids().contains(id)) {
            return Err(Error::new(format!(
                "{goal} speaks of {}, and the trace has no entity with that id; write the id alone, as in the Actor column",
                quote(id)
            )));
        }
        Ok(goal)
    }
}
