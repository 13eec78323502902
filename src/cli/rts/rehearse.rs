use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use indicatif::ProgressBar;

use super::entrant;
use crate::{
    adapter,
    cli::{
        Answer, pool,
        practice::{Levels, report::coverage},
        print, tell, tell_kept,
    },
    environment::Coverage,
    game::{Error, json},
    library::Library,
    microrts::{BUILT_IN_MAPS, load_map},
    project::{FileKind, Output, files},
    sandbox::rts::{Played, Player, Rehearsal, Score},
};

/// The options for playing numbered levels, in place of the RTS's grid.
const BY_LEVELS: [&str; 5] = ["levels", "against", "stdio", "port", "scene"];

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A library file, or one of passive, random, worker-rush, light-rush, heavy-rush, ranged-rush and turtle
    player: String,
    /// Built-in maps' names, or microRTS map files
    #[arg(long, num_args = 1.., value_name = "MAP", conflicts_with_all = BY_LEVELS, default_values = BUILT_IN_MAPS.map(|(name, _)| name))]
    maps: Vec<PathBuf>,
    /// Library files or built-in scripts
    #[arg(long, num_args = 1.., value_name = "PLAYER", conflicts_with_all = BY_LEVELS, default_values = ["passive", "worker-rush", "light-rush", "turtle"])]
    opponents: Vec<String>,
    /// Play under fog of war: each side knows only what its units have seen
    #[arg(long, conflicts_with_all = BY_LEVELS)]
    fog: bool,
    /// How many games to play for each map, opponent and side
    #[arg(long, default_value_t = 1, value_name = "N", conflicts_with_all = BY_LEVELS, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    seeds: u64,
    /// The first seed or level
    #[arg(long, default_value_t = 0, value_name = "S")]
    seed: u64,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print every game as JSON, in place of the table
    #[arg(long)]
    json: bool,
    /// First try each of the library's top behaviors in every game, and save in the library how each fared
    #[arg(long, conflicts_with_all = BY_LEVELS)]
    remember: bool,
    #[command(flatten)]
    levels: Levels,
}

impl Arguments {
    pub(super) fn run(self) -> Result<Answer, Error> {
        let (path, entered) = (Path::new(&self.player), entrant(&self.player));
        let has_no_grid = |library: Library| !adapter::of(&library.game.name).has_maps();
        if self.levels.is_given()
            || (entered.is_err() && files::load_library(path).is_ok_and(has_no_grid))
        {
            return self.levels.run(path, self.seed, self.threads, self.json);
        }
        let mut player = entered?.player;
        let end = self
            .seed
            .checked_add(self.seeds)
            .ok_or_else(|| Error::new("--seed is too great for so many seeds"))?;
        let map = |name| load_map(name).map(|map| map.with_fog(self.fog));
        let rehearsal = Rehearsal {
            maps: self.maps.iter().map(map).collect::<Result<_, _>>()?,
            opponents: self.opponents.iter().map(|name| entrant(name)).collect::<Result<_, _>>()?,
            seeds: self.seed..end,
        };
        let pool = pool(self.threads)?;
        if self.remember {
            let Player::Library(library) = player else {
                return Err(Error::new(format!(
                    "--remember needs a library, and {} is a built-in script",
                    self.player
                )));
            };
            let library =
                pool.install(|| remember(&rehearsal, &library, Path::new(&self.player)))?;
            player = Player::Library(Arc::new(library));
        }
        if self.json {
            let games = pool.install(|| {
                with_progress(rehearsal.games(), |check_cancelled| {
                    rehearsal.run(&player, check_cancelled)
                })
            })?;
            let lines: Vec<String> = games.iter().map(json::line).collect();
            print(format_args!("{{\"games\": [\n{}\n]}}\n", lines.join(",\n")))?;
            return Ok(Answer::Yes);
        }
        let results = pool.install(|| {
            with_progress(rehearsal.games(), |check_cancelled| {
                rehearsal.run_counting(&player, check_cancelled)
            })
        })?;
        print(table(&results.games))?;
        if let Player::Library(library) = &player {
            print(coverage(&Coverage::of(library, &results.tallies)))?;
        }
        Ok(Answer::Yes)
    }
}

/// The bar draws itself only on a terminal.
fn with_progress<T>(games: usize, work: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T) -> T {
    let bar = ProgressBar::new(games as u64);
    let done = work(&|| {
        bar.inc(1);
        true
    });
    bar.finish_and_clear();
    done
}

fn remember(rehearsal: &Rehearsal, tried: &Library, path: &Path) -> Result<Library, Error> {
    let output = || Output::new(path, &FileKind::tagged("library"), &[]);
    // Refused before the games, not after them.
    output()?;
    let trials = rehearsal.trials(tried);
    let outcomes =
        with_progress(trials, |check_cancelled| rehearsal.try_behaviors(tried, check_cancelled))?;
    // Read again, for what was applied to it while they ran.
    let (output, mut library) = (output()?, files::load_library(path)?);
    for outcome in outcomes {
        library.remember(outcome);
    }
    tell_kept(output.update(&library.to_json(), false)?);
    tell(format_args!("{}: remembered the outcomes of {trials} trial games", path.display()));
    Ok(library)
}

/// A row for each map and opponent, and one for all.
fn table(games: &[Played]) -> String {
    let width = |heading: &str, text: fn(&Played) -> &str| {
        games.iter().map(text).chain([heading]).map(|text| text.chars().count()).max().unwrap_or(0)
    };
    let (maps, opponents) =
        (width("map", |game| &game.map), width("opponent", |game| &game.opponent));
    let row = |map: &str, opponent: &str, games: &[Played]| {
        let Some(score @ Score { won, drawn, lost, mean, .. }) = Score::of(games) else {
            return String::new();
        };
        let cycles =
            games.iter().map(|game| f64::from(game.cycles)).sum::<f64>() / games.len() as f64;
        let counts = format!("{won:5}  {drawn:5}  {lost:5}");
        format!(
            "{map:maps$}  {opponent:opponents$}  {counts}  {mean:5.2}  {}  {cycles:6.0}\n",
            score.interval()
        )
    };
    let groups = games.chunk_by(|a, b| (&a.map, &a.opponent) == (&b.map, &b.opponent));
    let rows: String = groups.map(|group| row(&group[0].map, &group[0].opponent, group)).collect();
    format!(
        "{:maps$}  {:opponents$}    won  drawn   lost  score  95% interval  cycles\n{rows}{}",
        "map",
        "opponent",
        row("all", "", games)
    )
}
