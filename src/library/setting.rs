//! The controls, cut into the parts that an author can change one at a time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::game::{
    ActionType, Error, Game, Name,
    controls::{Heading, Movement, Obstacle},
    did_you_mean,
};

/// One fact about the controls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    /// This action is held.
    Key(Name),
    Channel {
        action: Name,
        channel: Name,
    },
    /// All the moves of one action.
    Moves {
        action: Name,
        moves: Vec<Movement>,
    },
    Cell(f64),
    Speed(f64),
    Inertia(f64),
    Heading(Heading),
    Obstacle(Obstacle),
    Skill(ActionType),
}

/// What a setting is about. A game has at most one setting for each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingKey {
    Key(Name),
    Channel(Name),
    Moves(Name),
    Cell,
    Speed,
    Inertia,
    Heading,
    Obstacle(Name),
    Skill(Name),
}

impl Setting {
    /// In the game's own order.
    pub fn all(game: &Game) -> Vec<Self> {
        let names = |test: fn(&ActionType) -> bool| {
            game.actions.iter().filter(move |action| test(action)).map(|action| action.name.clone())
        };
        let mut subjects: Vec<SettingKey> =
            names(ActionType::is_key).map(SettingKey::Key).collect();
        subjects.extend(names(|action| action.channel.is_some()).map(SettingKey::Channel));
        subjects
            .extend(game.controls.moves.iter().map(|own| SettingKey::Moves(own.action.clone())));
        subjects.extend([
            SettingKey::Cell,
            SettingKey::Speed,
            SettingKey::Inertia,
            SettingKey::Heading,
        ]);
        subjects.extend(
            game.controls.obstacles.iter().map(|own| SettingKey::Obstacle(own.kind.clone())),
        );
        subjects.extend(names(|action| action.skill.is_some()).map(SettingKey::Skill));
        let mut seen = BTreeSet::new();
        subjects
            .iter()
            .filter(|subject| seen.insert(*subject))
            .filter_map(|subject| subject.read(game))
            .collect()
    }

    pub fn subject(&self) -> SettingKey {
        match self {
            Self::Key(action) => SettingKey::Key(action.clone()),
            Self::Channel { action, .. } => SettingKey::Channel(action.clone()),
            Self::Moves { action, .. } => SettingKey::Moves(action.clone()),
            Self::Cell(_) => SettingKey::Cell,
            Self::Speed(_) => SettingKey::Speed,
            Self::Inertia(_) => SettingKey::Inertia,
            Self::Heading(_) => SettingKey::Heading,
            Self::Obstacle(obstacle) => SettingKey::Obstacle(obstacle.kind.clone()),
            Self::Skill(action) => SettingKey::Skill(action.name.clone()),
        }
    }

    /// Every action that it names.
    pub(super) fn actions_mut(&mut self) -> Vec<&mut Name> {
        match self {
            Self::Key(action) | Self::Channel { action, .. } => vec![action],
            Self::Moves { action, moves } => {
                moves.iter_mut().map(|own| &mut own.action).chain([action]).collect()
            }
            Self::Skill(ActionType {
                name,
                skill: Some(crate::game::controls::Skill::Go { then, .. }),
                ..
            }) => then.iter_mut().chain([name]).collect(),
            Self::Skill(action) => vec![&mut action.name],
            _ => Vec::new(),
        }
    }
}

impl SettingKey {
    pub fn read(&self, game: &Game) -> Option<Setting> {
        let controls = &game.controls;
        match self {
            Self::Key(name) => game.action(name)?.is_key().then(|| Setting::Key(name.clone())),
            Self::Channel(name) => Some(Setting::Channel {
                action: name.clone(),
                channel: game.channel_of(name)?.clone(),
            }),
            Self::Moves(name) => {
                let moves: Vec<Movement> =
                    controls.moves.iter().filter(|own| own.action == *name).cloned().collect();
                (!moves.is_empty()).then(|| Setting::Moves { action: name.clone(), moves })
            }
            Self::Cell => controls.cell.map(Setting::Cell),
            Self::Speed => (controls.speed != 0.0).then_some(Setting::Speed(controls.speed)),
            Self::Inertia => {
                (controls.inertia != 0.0).then_some(Setting::Inertia(controls.inertia))
            }
            Self::Heading => controls.heading.clone().map(Setting::Heading),
            Self::Obstacle(kind) => controls.obstacle(kind).cloned().map(Setting::Obstacle),
            Self::Skill(name) => {
                let action = game.action(name).filter(|action| action.skill.is_some())?;
                Some(Setting::Skill(ActionType { held: None, channel: None, ..action.clone() }))
            }
        }
    }

    /// Gives the game this setting, or takes away the one that it has.
    pub(super) fn write(&self, game: &mut Game, wanted: Option<&Setting>) {
        let Game { actions, controls, .. } = game;
        let number = match wanted {
            Some(Setting::Cell(number) | Setting::Speed(number) | Setting::Inertia(number)) => {
                Some(*number)
            }
            _ => None,
        };
        match self {
            Self::Key(name) => {
                for it in actions.iter_mut().filter(|it| it.name == *name) {
                    it.held = wanted.map(|_| true);
                }
            }
            Self::Channel(name) => {
                let new = if let Some(Setting::Channel { channel, .. }) = wanted {
                    Some(channel)
                } else {
                    None
                };
                for it in actions.iter_mut().filter(|it| it.name == *name) {
                    it.channel = new.cloned();
                }
            }
            Self::Moves(name) => {
                let new = if let Some(Setting::Moves { moves, .. }) = wanted {
                    moves.clone()
                } else {
                    Vec::new()
                };
                replace(&mut controls.moves, |own| own.action == *name, new);
            }
            Self::Cell => controls.cell = number,
            Self::Speed => controls.speed = number.unwrap_or_default(),
            Self::Inertia => controls.inertia = number.unwrap_or_default(),
            Self::Heading => {
                controls.heading =
                    if let Some(Setting::Heading(new)) = wanted { Some(new.clone()) } else { None };
            }
            Self::Obstacle(kind) => {
                let new = if let Some(Setting::Obstacle(new)) = wanted {
                    Some(new.clone())
                } else {
                    None
                };
                replace(&mut controls.obstacles, |own| own.kind == *kind, new);
            }
            Self::Skill(name) => {
                let is_old = |it: &ActionType| it.name == *name && it.skill.is_some();
                let old = actions.iter().find(|it| is_old(it));
                let (held, channel) =
                    old.map(|it| (it.held, it.channel.clone())).unwrap_or_default();
                let new = match wanted {
                    Some(Setting::Skill(new)) => Some(ActionType { held, channel, ..new.clone() }),
                    _ => None,
                };
                replace(actions, is_old, new);
            }
        }
    }

    /// The game as [`Self::write`] would leave it, unless that adds a problem.
    pub(super) fn checked(&self, game: &Game, wanted: Option<&Setting>) -> Result<Game, Error> {
        match (self, wanted) {
            (Self::Key(name) | Self::Channel(name) | Self::Moves(name), Some(_))
                if game.action(name).is_none() =>
            {
                let hint =
                    did_you_mean(name, game.actions.iter().map(|action| action.name.as_str()));
                return Err(Error::new(format!(
                    "{} has no action called {name}; {hint}",
                    game.name
                )));
            }
            (Self::Skill(name), Some(_))
                if game.action(name).is_some_and(|action| action.skill.is_none()) =>
            {
                return Err(Error::new(format!(
                    "{name} is an action of the game; give the skill another name"
                )));
            }
            _ => {}
        }
        let mut changed = game.clone();
        self.write(&mut changed, wanted);
        changed.check_limits()?;
        let known = game.problems();
        changed
            .problems()
            .into_iter()
            .find(|it| !known.contains(it))
            .map_or(Ok(changed), |it| Err(Error::new(it.cause())))
    }
}

/// Puts the new items where the first old one stood, or else at the end.
fn replace<T>(list: &mut Vec<T>, is_old: impl Fn(&T) -> bool, new: impl IntoIterator<Item = T>) {
    let index = list.iter().position(&is_old).unwrap_or(list.len());
    list.retain(|item| !is_old(item));
    list.splice(index..index, new);
}
