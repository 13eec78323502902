//! The options that say where a library's levels are played.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    adapter,
    cli::{print, rts::entrant, tell},
    environment::{DEFAULT_PATIENCE, Environment, OutsideLevels, RtsLevels, StageLevels},
    game::{Error, Name},
    library::Library,
    microrts::load_map,
    project::files,
    sandbox::stage::Scene,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Place {
    /// Play the levels of one outside game, over standard input and output
    #[arg(long, conflicts_with = "port")]
    stdio: bool,
    /// Listen for any number of copies of an outside game on this TCP port; 0 picks a free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on. Anyone who can reach it is served
    #[arg(long, default_value = "127.0.0.1", requires = "port")]
    host: String,
    /// How many seconds an outside game may be silent before its level is given up
    #[arg(long, default_value_t = DEFAULT_PATIENCE.as_secs(), value_name = "SECONDS",
        value_parser = clap::value_parser!(u64).range(1..=86_400))]
    patience: u64,
    /// For the stage: the scene to play
    #[arg(long, conflicts_with_all = ["stdio", "port"])]
    scene: Option<PathBuf>,
    /// The character whom the library plays [default: the first that is playable]
    #[arg(long, requires = "scene", value_name = "ID")]
    character: Option<String>,
    /// The character's goal, as in "Greet(clara)" [default: the library's top goal]
    #[arg(long, requires = "scene")]
    goal: Option<String>,
}

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct RtsOptions {
    /// For the RTS: built-in maps' names, or microRTS map files [default: all that are built in]
    #[arg(long, num_args = 1.., value_name = "MAP")]
    maps: Vec<PathBuf>,
    /// For the RTS: library files or built-in scripts [default: the scripts that fight, and the library itself]
    #[arg(long, num_args = 1.., value_name = "PLAYER")]
    opponents: Vec<String>,
    /// For the RTS: play under fog of war
    #[arg(long)]
    fog: bool,
}

pub(super) enum OpenGame {
    BuiltIn(Box<dyn Environment>),
    Outside(OutsideLevels),
}

impl Place {
    pub(in crate::cli) fn is_given(&self) -> bool {
        self.stdio || self.port.is_some() || self.scene.is_some()
    }

    pub(super) fn open(
        &self,
        path: &Path,
        library: &Library,
        rts: &RtsOptions,
    ) -> Result<OpenGame, Error> {
        let (game, patience) =
            (adapter::of(&library.game.name), Duration::from_secs(self.patience));
        let refuse = |advice: &str| {
            Error::new(format!("this library plays {}; {advice}", library.game.name))
                .in_file(path.display())
        };
        if (self.is_given() || !game.has_maps()) && *rts != RtsOptions::default() {
            return Err(Error::new("--maps, --opponents and --fog are only for the built-in RTS"));
        }
        if self.stdio {
            let pipe = || (files::decode_stream(io::stdin().lock()), io::stdout());
            return OutsideLevels::on_pipe(pipe, patience).map(OpenGame::Outside);
        }
        if let Some(port) = self.port {
            let levels = OutsideLevels::listen(&self.host, port, patience)?;
            levels.address().map(|it| print(format_args!("listening on {it}\n"))).transpose()?;
            return Ok(OpenGame::Outside(levels));
        }
        Ok(OpenGame::BuiltIn(match &self.scene {
            Some(scene) if game.has_scenes() => Box::new(self.stage(scene, library)?),
            Some(_) => return Err(refuse("--scene is only for the stage")),
            None if game.has_maps() => Box::new(rts.levels(library)?),
            None if game.has_scenes() => return Err(refuse("give the scene to play with --scene")),
            None => return Err(refuse("let that game ask for levels, with --stdio or --port")),
        }))
    }

    fn stage(&self, path: &Path, library: &Library) -> Result<StageLevels, Error> {
        let goal = self
            .goal
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|it: Error| it.at("--goal"))?;
        let character = self.character.as_deref().map(Name::from);
        Scene::from_json(&files::read_text(path)?)
            .and_then(|scene| StageLevels::new(&scene, library, character, goal))
            .map_err(|error| error.in_file(path.display()))
    }

    /// Prints a result. Where standard output goes to the game, it uses standard error.
    pub(super) fn say(&self, text: String) -> Result<(), Error> {
        if !self.stdio {
            return print(text);
        }
        tell(text.trim_end());
        Ok(())
    }
}

impl RtsOptions {
    fn levels(&self, library: &Library) -> Result<RtsLevels, Error> {
        let mut maps: Vec<_> = self.maps.iter().map(load_map).collect::<Result<_, _>>()?;
        let mut opponents: Vec<_> =
            self.opponents.iter().map(|name| entrant(name)).collect::<Result<_, _>>()?;
        if maps.is_empty() {
            maps = RtsLevels::built_in_maps();
        }
        if opponents.is_empty() {
            opponents = RtsLevels::usual_opponents(library);
        }
        RtsLevels::new(maps.into_iter().map(|map| map.with_fog(self.fog)).collect(), opponents)
    }
}

impl OpenGame {
    pub fn environment(&self) -> &dyn Environment {
        match self {
            Self::BuiltIn(levels) => &**levels,
            Self::Outside(levels) => levels,
        }
    }

    /// Waits for an outside game to hear that there are no more levels.
    pub fn finish(self) {
        if let Self::Outside(levels) = self {
            levels.finish();
        }
    }
}
