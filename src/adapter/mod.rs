//! What each game offers beyond its definition: levels and other programs' files.
//!
//! Code that treats games differently asks the game's [`GameAdapter`], and never tests its name.
//! What needs a window, such as drawing, is added to the same types by `ide::games`.

use crate::{
    game::Name,
    sandbox::{rts, stage},
};

/// The defaults describe a game that runs in a program of its own.
pub trait GameAdapter {
    /// The name in the game's definition. `None` for the adapter of every game that is not built
    /// in.
    fn name(&self) -> Option<&'static str> {
        None
    }

    /// The kind of file in which a project keeps the game's levels, if Playact can edit them.
    fn level_format(&self) -> Option<LevelFormat> {
        None
    }

    /// Kinds of entity that the game has, even if no recorded state shows one.
    fn entity_kinds(&self) -> Vec<Name> {
        Vec::new()
    }

    /// How to word the actions and goals whose names do not read well as verbs. Each parameter
    /// stands in braces, and a number may be followed by the singular of what it counts.
    fn phrases(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether microRTS's replays are traces of this game, and its libraries can play in microRTS.
    fn is_microrts_compatible(&self) -> bool {
        false
    }

    fn has_maps(&self) -> bool {
        self.level_format() == Some(LevelFormat::Map)
    }

    fn has_scenes(&self) -> bool {
        self.level_format() == Some(LevelFormat::Scene)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelFormat {
    /// A microRTS map.
    Map,
    /// A scene of the stage, which also holds its cast.
    Scene,
}

/// The adapter of the game with this name.
pub fn of(game: &str) -> &'static dyn GameAdapter {
    let built_in: [&dyn GameAdapter; 2] = [&RtsAdapter, &StageAdapter];
    built_in.into_iter().find(|adapter| adapter.name() == Some(game)).unwrap_or(&OutsideAdapter)
}

pub struct RtsAdapter;

impl GameAdapter for RtsAdapter {
    fn name(&self) -> Option<&'static str> {
        Some(rts::NAME)
    }

    fn level_format(&self) -> Option<LevelFormat> {
        Some(LevelFormat::Map)
    }

    fn entity_kinds(&self) -> Vec<Name> {
        rts::UnitTable::standard().types.iter().map(|kind| kind.name.clone()).collect()
    }

    fn phrases(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("WinGame", "win the game"),
            ("SetupResourceInfrastructure", "work toward {workers} Worker and {bases} Base"),
            ("HaveUnits", "work toward {count} {kind}"),
            ("GatherResources", "gather {amount} resource"),
            ("DefendBase", "defend the base"),
        ]
    }

    fn is_microrts_compatible(&self) -> bool {
        true
    }
}

pub struct StageAdapter;

impl GameAdapter for StageAdapter {
    fn name(&self) -> Option<&'static str> {
        Some(stage::NAME)
    }

    fn level_format(&self) -> Option<LevelFormat> {
        Some(LevelFormat::Scene)
    }

    fn phrases(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("Speak", "say {text} to {to}"),
            ("Animate", "{gesture}"),
            ("Sit", "sit on {seat}"),
            ("PlayPart", "play the part"),
            ("Introduce", "make an introduction to {who}"),
            ("AskForObject", "ask {who} for {item}"),
            ("HandOver", "hand {item} to {who}"),
            ("Reply", "answer {who} with {words}"),
            ("ConfessLove", "confess love to {who}"),
            ("ConfessHate", "confess hate to {who}"),
            ("Patrol", "watch {post} from {spot}"),
            ("Rest", "rest on {seat}"),
            ("Remark", "remark {words} to {who}"),
            ("Order", "order a drink from {who}"),
            ("Serve", "serve {who} from {tap}"),
        ]
    }
}

/// For any game that is not built in.
pub struct OutsideAdapter;

impl GameAdapter for OutsideAdapter {}
