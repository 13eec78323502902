//! The ambiguities in a table, and the author's answers to them.

use super::{
    Dash,
    action_rows::{ActionRow, Table},
    calls::{ArgumentSource, CellCall},
    listed,
    names::key,
    numbers::{self, Decimal},
    on_line, quote,
};
use crate::game::{Error, Name};

/// The author's answers. Each is needed only if the table is ambiguous on that point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub players: Players,
    pub dash: Option<Dash>,
    pub decimal: Option<Decimal>,
}

/// Whose actions to learn.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Players {
    #[default]
    Unsaid,
    These(Vec<String>),
    /// Everybody's, as one side.
    All,
}

impl Table {
    /// For each of [`Self::players`], whether it is to be learned.
    pub fn chosen(&self, players: &Players) -> Result<Vec<bool>, Error> {
        let all = || listed(self.players.iter().map(|player| quote(&player.name)));
        match players {
            Players::Unsaid if self.players.len() > 1 => Err(Error::new(format!(
                "the table has the actions of {}; say whose to learn with --player, or learn them as one side with --all-players",
                all()
            ))),
            Players::These(names) => {
                let mut chosen = vec![false; self.players.len()];
                for name in names.iter().map(|name| (name, key(name))) {
                    let unknown = || {
                        Error::new(format!(
                            "the table has no player {}, only {}",
                            quote(name.0),
                            all()
                        ))
                    };
                    chosen[self
                        .players
                        .iter()
                        .position(|it| key(&it.name) == name.1)
                        .ok_or_else(unknown)?] = true;
                }
                Ok(chosen)
            }
            _ => Ok(vec![true; self.players.len()]),
        }
    }

    /// The first line of these players' on which it matters what "-" means.
    pub fn first_dash(&self, chosen: &[bool]) -> Option<usize> {
        self.players
            .iter()
            .zip(chosen)
            .filter_map(|(player, chosen)| player.dash.filter(|_| *chosen))
            .min()
    }

    /// The first number in the table that can be read in two ways. With a game, the number of
    /// arguments settles some.
    pub fn doubtful_number(&self, has_game: bool) -> Option<Error> {
        if self.decimal.is_some() {
            return None;
        }
        // Only where commas do not separate cells are points likely to group thousands, as in 500
        // and then 1.250.
        let may_group = self.separator != ','
            && self.action_rows.iter().any(|action_row| !action_row.time.contains('.'));
        let cells = self.action_rows.iter().flat_map(own_cells);
        let has_commas = Decimal::shown_by(cells) == Some(Decimal::Comma);
        let in_cells = self.action_rows.iter().chain(&self.idle_rows).find_map(|action_row| {
            let time =
                Some(action_row.time.as_str()).filter(|time| may_group || time.contains(','));
            let cells = own_cells(action_row).filter(|text| has_commas || text.contains(','));
            let pair = action_row.pair().filter(|_| !has_game && self.separator != ',');
            let doubt = time.into_iter().chain(cells).find_map(numbers::two_meanings);
            doubt.or(pair.map(one_or_two)).map(|doubt| on_line(action_row.line, doubt))
        });
        // `Move(4,22)` is how many people write two numbers, but hardly `Knead(dough, 2,5)`.
        let mut mixed = self.calls().filter(|(_, call)| {
            !has_game && call.args.iter().filter(|it| it.source == ArgumentSource::Call).count() > 2
        });
        in_cells.or_else(|| {
            mixed.find_map(|(line, call)| Some(on_line(line, one_or_two(&call.pairs().next()?))))
        })
    }

    /// In a table with decimal commas, the first of each kind of number in a call that might mean
    /// something else.
    pub(super) fn assumed_numbers(&self, pairs_are_open: bool) -> impl Iterator<Item = Error> {
        let pair = self.calls().filter(|_| pairs_are_open).find_map(|(line, call)| {
            let cause = format!(
                "\"{}\" is read as one number; if it is two, put a space after the comma",
                call.pairs().next()?
            );
            Some(on_line(line, cause))
        });
        let point = self.calls().find_map(|(line, call)| {
            let mut numbers = call.args.iter().filter(|it| it.source == ArgumentSource::Call && !it.quoted);
            let doubt = numbers.find_map(|it| numbers::two_meanings(&it.text))?;
            Some(on_line(
                line,
                format!("{doubt}, and in a call it is read as the first; leave the point out for the second"),
            ))
        });
        pair.into_iter().chain(point)
    }

    /// The actions and then the goals, each with its line.
    pub(super) fn calls(&self) -> impl Iterator<Item = (usize, &CellCall)> {
        let goals =
            self.goal_cells.iter().flat_map(|(line, goals)| goals.iter().map(|goal| (*line, goal)));
        self.action_rows.iter().map(|action_row| (action_row.line, &action_row.action)).chain(goals)
    }
}

/// The arguments that have cells to themselves, and the cells of state.
fn own_cells(action_row: &ActionRow) -> impl Iterator<Item = &str> {
    let own = action_row
        .action
        .args
        .iter()
        .filter(|it| matches!(it.source, ArgumentSource::Cell | ArgumentSource::UsualColumn));
    own.map(|argument| argument.text.as_str()).chain(action_row.observed.iter().map(Name::as_str))
}

fn one_or_two(pair: &str) -> String {
    format!("\"{pair}\" could be two arguments or one number")
}
