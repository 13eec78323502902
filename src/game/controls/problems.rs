//! Finds what is wrong with a game's controls and skills.

use super::{Controls, Skill};
use crate::game::{Error, Game, Name, ParamType, limits};

impl Game {
    /// Everything that is wrong with the controls and the skills.
    pub(in crate::game) fn control_problems(&self) -> Vec<Error> {
        let Controls { moves, cell, speed, inertia, obstacles, .. } = &self.controls;
        let mut causes: Vec<String> = Vec::new();
        let is_given = |name: &Name| self.action(name).is_some_and(|action| action.skill.is_none());
        for own in moves.iter().take(limits::COMBINATIONS.max) {
            let params = self.action(&own.action).map_or(&[][..], |action| &action.params);
            let param = own
                .param
                .as_ref()
                .map(|name| (name, params.iter().find(|param| param.name == *name)));
            causes.extend(match (param, &own.value) {
                _ if !is_given(&own.action) => {
                    Some(format!("a move names {}, which is no action", own.action))
                }
                (None, _) if !params.is_empty() => {
                    Some(format!("a move of {} must name a parameter", own.action))
                }
                (Some((name, None)), _) => {
                    Some(format!("{} has no parameter called {name}", own.action))
                }
                (Some((name, Some(param))), value)
                    if param.kind.conform(value.as_ref().unwrap_or(&1.into())).is_none() =>
                {
                    Some(format!("a move must give {}'s {name} {}", own.action, param.kind))
                }
                _ => None,
            });
        }
        let limits = [
            (moves.len() <= limits::COMBINATIONS.max, limits::COMBINATIONS.cause()),
            (cell.is_none_or(|cell| cell > 0.0), "a cell's width must be more than 0".into()),
            (*speed >= 0.0, "the speed cannot be less than 0".into()),
            ((0.0..=1.0).contains(inertia), "the inertia must be from 0 to 1".into()),
            (
                obstacles.iter().all(|it| it.clearance >= 0.0),
                "a clearance cannot be less than 0".into(),
            ),
        ];
        causes.extend(limits.into_iter().filter(|(holds, _)| !holds).map(|(_, cause)| cause));
        let mut problems: Vec<Error> =
            causes.into_iter().map(|cause| Error::new(cause).at("\"controls\"")).collect();
        for action in &self.actions {
            let first = action.params.first().map(|param| param.kind);
            let cause = match &action.skill {
                Some(Skill::Steer) if first != Some(ParamType::Position) => {
                    "its first parameter must be a position"
                }
                Some(Skill::Go { stance, .. })
                    if stance.has_target()
                        && !matches!(first, Some(ParamType::Entity | ParamType::Position)) =>
                {
                    "its first parameter must be an entity or a position"
                }
                Some(Skill::Go { stance, then: Some(then), .. })
                    if !is_given(then)
                        || self
                            .action(then)
                            .map(|it| it.params.len() + usize::from(stance.has_target()))
                            != Some(action.params.len()) =>
                {
                    "\"then\" must name an action that takes its other parameters"
                }
                _ if action
                    .params
                    .iter()
                    .flat_map(|param| param.range)
                    .any(|[least, most]| least > most) =>
                {
                    "a range goes from the least to the most"
                }
                _ => continue,
            };
            problems.push(Error::new(cause).at(format!("action {}", action.name)));
        }
        problems
    }
}
