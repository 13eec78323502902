//! The actions and goals of a table that a game does not have.

use std::borrow::Cow;

use super::{
    action_rows::{ActionRow, Table},
    calls::CellCall,
    choices::Choices,
    fit::Signatures,
    infer,
    numbers::Decimal,
};
use crate::game::{ActionType, Error, Game, GoalType};

/// How much of a table a game has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    pub some_actions: bool,
    pub all_actions: bool,
    pub all_goals: bool,
}

impl Table {
    pub fn overlap(&self, game: &Game) -> Overlap {
        let [actions, goals] = known_to(game);
        let has = |action_row: &ActionRow| actions.find(&action_row.action.name).is_some();
        let mut written = self.goal_cells.iter().flat_map(|(_, goals)| goals);
        Overlap {
            some_actions: self.action_rows.iter().any(has),
            all_actions: self.action_rows.iter().all(has),
            all_goals: written.all(|goal| goals.find(&goal.name).is_some()),
        }
    }

    /// A game of only those actions and goals of the chosen players that `game` lacks.
    pub fn missing_from(&self, game: &Game, choices: &Choices) -> Result<Game, Error> {
        let chosen = self.chosen(&choices.players)?;
        let action_rows: Vec<&ActionRow> =
            self.action_rows.iter().filter(|action_row| chosen[action_row.player]).collect();
        self.work_out(
            game,
            &action_rows,
            choices.decimal.or(self.decimal).unwrap_or_default(),
            &mut Vec::new(),
        )
    }

    pub(super) fn work_out(
        &self,
        game: &Game,
        action_rows: &[&ActionRow],
        mark: Decimal,
        warnings: &mut Vec<Error>,
    ) -> Result<Game, Error> {
        let actions = action_rows.iter().map(|action_row| {
            let number = action_row
                .undivided
                .as_ref()
                .filter(|_| mark == Decimal::Comma && action_row.pair().is_some());
            (action_row.line, number.unwrap_or(&action_row.action))
        });
        let cells =
            action_rows.iter().flat_map(|action_row| &action_row.goals).filter(|cell| !cell.dashed);
        let cells = cells.map(|cell| &self.goal_cells[cell.index]);
        let goals = cells.flat_map(|(line, goals)| goals.iter().map(move |goal| (*line, goal)));
        let mut signatures = |calls: Vec<(usize, &CellCall)>, known: &Signatures<'_>| {
            let read = |call| {
                if mark == Decimal::Comma {
                    CellCall::with_decimal_commas(call)
                } else {
                    Cow::Borrowed(call)
                }
            };
            let new = calls.into_iter().filter(|(_, call)| known.find(&call.name).is_none());
            let read: Vec<_> = new.map(|(line, call)| (line, read(call))).collect();
            let read: Vec<_> = read.iter().map(|(line, call)| (*line, &**call)).collect();
            infer::signatures(&read, &self.spellings, warnings).map(Vec::into_iter)
        };
        let known = known_to(game);
        let (actions, goals) =
            (signatures(actions.collect(), &known[0])?, signatures(goals.collect(), &known[1])?);
        Ok(Game {
            name: game.name.clone(),
            actions: actions
                .map(|(name, params)| ActionType { name, params, ..ActionType::default() })
                .collect(),
            goals: goals
                .map(|(name, params)| GoalType { name, params, ..GoalType::default() })
                .collect(),
            ..Game::default()
        })
    }
}

/// Its actions and its goals.
pub(super) fn known_to(game: &Game) -> [Signatures<'_>; 2] {
    [Signatures::of_actions(game, Decimal::Point), Signatures::of_goals(game, Decimal::Point)]
}
