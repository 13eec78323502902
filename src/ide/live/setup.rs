use std::path::PathBuf;

use crate::{
    game::Error,
    project::{Project, files},
    sandbox::rts::{Entrant, Map, Player, Script, Side},
};

/// The terms of a game of the RTS.
#[derive(Clone, Debug)]
pub struct Setup {
    pub map: Map,
    pub opponent: Opponent,
    pub side: Side,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opponent {
    Script(Script),
    Library(PathBuf),
}

impl Opponent {
    pub fn name(&self) -> String {
        match self {
            Self::Script(script) => script.name().into(),
            Self::Library(path) => format!("{} (learned)", files::stem(path)),
        }
    }

    pub fn entrant(&self, project: &Project) -> Result<Entrant, Error> {
        let player = match self {
            Self::Script(script) => Player::Script(*script),
            Self::Library(path) => {
                let gone = || Error::new("this library is no longer in the project").in_file(path.display());
                Player::Library(project.library(path).ok_or_else(gone)?.content.clone())
            }
        };
        Ok(Entrant { name: self.name(), player })
    }
}
