//! The actions and goals of a table that a game does not have.

use std::borrow::Cow;

use super::{
    calls::Written,
    choices::Choices,
    deeds::{Deed, Table},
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
        let has = |deed: &Deed| actions.find(&deed.action.name).is_some();
        let mut written = self.goal_cells.iter().flat_map(|(_, goals)| goals);
        Overlap {
            some_actions: self.deeds.iter().any(has),
            all_actions: self.deeds.iter().all(has),
            all_goals: written.all(|goal| goals.find(&goal.name).is_some()),
        }
    }

    /// A game of only those actions and goals of the chosen players that `game` lacks.
    pub fn novelties(&self, game: &Game, choices: &Choices) -> Result<Game, Error> {
        let chosen = self.chosen(&choices.players)?;
        let deeds: Vec<&Deed> = self.deeds.iter().filter(|deed| chosen[deed.player]).collect();
        self.work_out(
            game,
            &deeds,
            choices.decimal.or(self.decimal).unwrap_or_default(),
            &mut Vec::new(),
        )
    }

    pub(super) fn work_out(
        &self,
        game: &Game,
        deeds: &[&Deed],
        mark: Decimal,
        warnings: &mut Vec<Error>,
    ) -> Result<Game, Error> {
        let actions = deeds.iter().map(|deed| {
            let number =
                deed.undivided.as_ref().filter(|_| mark == Decimal::Comma && deed.pair().is_some());
            (deed.line, number.unwrap_or(&deed.action))
        });
        let cells = deeds.iter().flat_map(|deed| &deed.goals).filter(|cell| !cell.dashed);
        let cells = cells.map(|cell| &self.goal_cells[cell.place]);
        let goals = cells.flat_map(|(line, goals)| goals.iter().map(move |goal| (*line, goal)));
        let mut signatures = |calls: Vec<(usize, &Written)>, known: &Signatures<'_>| {
            let read = |call| {
                if mark == Decimal::Comma {
                    Written::with_decimal_commas(call)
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
