//! A table's rows as they are written, before a player is chosen or a game is known.

use std::collections::HashMap;

use super::{
    calls::{self, ArgumentSource, CellCall},
    headings::ColumnRole,
    layout::Layout,
    names::{Spellings, is_blank, is_dash, is_formula_error, tidy},
    numbers::{self, Decimal},
    observations::{self, Column},
    on_line, quote,
    rows::Row,
    sheet::{Preview, Sheet},
};
use crate::game::{Error, Name, limits};

/// A table of actions as it was read. [`Table::import`] makes a trace of it.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub preview: Preview,
    /// In the order in which they first act. Without a column of players, each actor is one.
    pub players: Vec<Player>,
    pub(super) action_rows: Vec<ActionRow>,
    /// The rows without an action that say how things stood.
    pub(super) idle_rows: Vec<ActionRow>,
    pub(super) state_columns: Vec<Column>,
    /// The cells of goals, each with its line.
    pub(super) goal_cells: Vec<(usize, Vec<CellCall>)>,
    pub(super) spellings: Spellings,
    pub(super) names_actors: bool,
    pub(super) separator: char,
    /// The headings of the columns that mean nothing to us, each as an argument's name and as
    /// written.
    pub(super) other_columns: Vec<(Name, String)>,
    /// What was skipped.
    pub warnings: Vec<Error>,
    /// The decimal mark that the times use, if they show it.
    pub(super) decimal: Option<Decimal>,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub name: Name,
    pub actions: usize,
    /// The first line on which it matters what "-" means.
    pub dash: Option<usize>,
}

/// A row with an action, or with only a state.
#[derive(Clone, Debug)]
pub(super) struct ActionRow {
    pub line: usize,
    pub time: String,
    /// Its index among the players.
    pub player: usize,
    pub actor: Name,
    pub action: CellCall,
    /// The action with its cell of arguments read as one value, where that has commas.
    pub undivided: Option<CellCall>,
    /// Outermost column first.
    pub goals: Vec<GoalCell>,
    /// A cell for each of the table's columns of state.
    pub observed: Vec<Name>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GoalCell {
    /// Its index in the table's `goal_cells`.
    pub index: usize,
    /// The row has only a dash, and these are the goals above it.
    pub dashed: bool,
}

impl Table {
    pub fn read(text: &str) -> Result<Self, Error> {
        let sheet = Sheet::find(text)?;
        let layout = Layout::of(&sheet)?;
        let (preview, separator, names_actors) =
            (sheet.preview(), sheet.separator(), layout.actor.is_some());
        let mut table = Self { preview, separator, names_actors, ..Self::default() };
        table.state_columns = observations::columns(&sheet);
        let is_state =
            |index: usize| table.state_columns.iter().any(|column| column.index == index);
        let others = layout
            .arguments
            .iter()
            .filter(|(role, _, index)| *role == ColumnRole::Other && !is_state(*index));
        table.other_columns = others
            .map(|(_, name, index)| (name.clone(), quote(sheet.header.cell(*index))))
            .collect();

        let rows = table.rows_with_actions(&sheet, &layout)?;
        let names = rows.iter().flat_map(|row| [row.cell(layout.player), row.cell(layout.actor)]);
        table.spellings = Spellings::of(names.filter(|name| !name.is_empty()));
        let (mut player_indices, mut above) = (HashMap::new(), HashMap::new());
        for row in rows {
            table
                .add(&row, &layout, &mut player_indices, &mut above)
                .map_err(|error| error.at(format!("line {}", row.line)))?;
        }
        if table.action_rows.is_empty() {
            return Err(on_line(sheet.header.line, "no row below this header has an action"));
        }
        table.decimal =
            Decimal::shown_by(table.action_rows.iter().map(|action_row| action_row.time.as_str()));
        Ok(table)
    }

    /// A row with nothing but goals is a second line of the row above.
    fn rows_with_actions<'a>(
        &mut self,
        sheet: &Sheet<'a>,
        layout: &Layout,
    ) -> Result<Vec<Row<'a>>, Error> {
        let (mut rows, mut passed, mut swallowed) = (Vec::<Row<'a>>::new(), Vec::new(), None);
        for row in sheet.rows() {
            let mut row = row?;
            swallowed = swallowed.or_else(|| sheet.swallowed(&row));
            for cell in row.cells.iter_mut().filter(|cell| !cell.is_ascii()) {
                *cell = tidy(cell).into();
            }
            let goals =
                || layout.goals.iter().copied().filter(|column| !is_blank(row.cell(*column)));
            let is_observed =
                self.state_columns.iter().any(|column| !is_blank(row.cell(column.index)))
                    && row.cell(layout.time).contains(|letter: char| letter.is_ascii_digit())
                    && !is_blank(row.cell(layout.player));
            if !is_blank(row.cell(layout.action)) || is_observed {
                rows.push(row);
                limits::ENTRIES.check(rows.len())?;
            } else if let Some(column) = goals().next() {
                let is_bare =
                    row.cell(layout.time).is_empty() && row.cell(layout.player).is_empty();
                let cause = || {
                    format!(
                        "{} has no action to be the goal of; fill one in",
                        quote(row.cell(column))
                    )
                };
                let above = rows
                    .last_mut()
                    .filter(|_| is_bare)
                    .ok_or_else(|| on_line(row.line, cause()))?;
                above.cells.resize(above.cells.len().max(row.cells.len()), "".into());
                for column in goals() {
                    above.cells[column].to_mut().extend(["\n", row.cell(column)]);
                }
            } else if !row.cells.iter().all(|cell| is_blank(cell)) {
                passed.push(row.line);
            }
        }
        self.warnings.extend(swallowed);
        if !passed.is_empty() {
            self.warnings.push(Error::new(format!(
                "these lines have no action, and are left out: {}",
                super::listed(passed)
            )));
        }
        Ok(rows)
    }

    /// `above` has, for each player and column, the cell of goals that a dash would continue.
    fn add(
        &mut self,
        row: &Row<'_>,
        layout: &Layout,
        player_indices: &mut HashMap<Name, usize>,
        above: &mut HashMap<usize, HashMap<usize, usize>>,
    ) -> Result<(), Error> {
        let is_idle = is_blank(row.cell(layout.action));
        let (action, undivided) =
            if is_idle { Default::default() } else { layout.action_in(row)? };
        let (player, actor) = (row.cell(layout.player), row.cell(layout.actor));
        let args =
            action.args.iter().filter(|it| !it.quoted && it.source != ArgumentSource::OtherColumn);
        if let Some(fault) = args
            .map(|it| it.text.as_str())
            .chain([player, actor])
            .find(|cell| is_formula_error(cell))
        {
            return Err(Error::new(format!(
                "{} is a spreadsheet's error; mend its formula, or type the value",
                quote(fault)
            )));
        }
        if is_blank(player) {
            return Err(Error::new(format!(
                "the row does not say who does {}; fill that in",
                quote(&action.name)
            )));
        }
        let name = self.spellings.settle(player);
        let actor = if is_blank(actor) { name.clone() } else { self.spellings.settle(actor) };
        let player = *player_indices.entry(name.clone()).or_insert(self.players.len());
        if player == self.players.len() {
            self.players.push(Player { name, actions: 0, dash: None });
        }
        let observed =
            self.state_columns.iter().map(|column| row.cell(column.index).into()).collect();
        let (time, goals) = (row.cell(layout.time).into(), Vec::new());
        let action_row =
            ActionRow { line: row.line, time, player, actor, action, undivided, goals, observed };
        if is_idle {
            self.idle_rows.push(action_row);
            return Ok(());
        }
        self.players[player].actions += 1;
        let (before, mut goals) = (above.remove(&player).unwrap_or_default(), Vec::new());
        for column in &layout.goals {
            let cell = row.cell(*column);
            let found = if is_dash(cell) {
                before.get(column).map(|index| GoalCell { index: *index, dashed: true })
            } else if is_blank(cell) {
                None
            } else {
                let written = calls::goals(cell)?
                    .into_iter()
                    .map(CellCall::read)
                    .collect::<Result<_, _>>()?;
                self.goal_cells.push((row.line, written));
                Some(GoalCell { index: self.goal_cells.len() - 1, dashed: false })
            };
            found.inspect(|cell| _ = above.entry(player).or_default().insert(*column, cell.index));
            goals.extend(found);
        }
        limits::TABLE_GOALS
            .check(goals.iter().map(|cell| self.goal_cells[cell.index].1.len()).sum())?;
        if goals.iter().any(|cell| cell.dashed) {
            self.players[player].dash.get_or_insert(row.line);
        }
        self.action_rows.push(ActionRow { goals, ..action_row });
        Ok(())
    }
}

impl ActionRow {
    /// Its cell of arguments, if that is such as `4,22`.
    pub fn pair(&self) -> Option<&str> {
        let cell = self
            .undivided
            .as_ref()?
            .args
            .iter()
            .find(|argument| argument.source == ArgumentSource::Cell)?;
        Some(cell.text.as_str()).filter(|text| numbers::is_pair(text))
    }
}
