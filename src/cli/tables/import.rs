use std::path::PathBuf;

use super::{game_file_beside, named_game};
use crate::{
    cli::{print, tell, write, write_trace},
    game::{Error, count},
    microrts,
    microrts::Replay,
    project::{FileKind, Output, files, folder},
    sandbox::built_in_game,
    tables,
    tables::{Choices, Dash, Decimal, Imported, Players, Table},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A table of actions (CSV, TSV, .xlsx or .ods), or a microRTS replay (XML or JSON, plain or zipped)
    file: PathBuf,
    /// Whose actions to learn: 0 or 1 in a replay, or a name in a table, where it may be repeated
    #[arg(long)]
    player: Vec<String>,
    /// Keep in each state of a replay only what that side had seen
    #[arg(long)]
    fog: bool,
    /// Learn all the players of a table as one side
    #[arg(long, conflicts_with = "player")]
    all_players: bool,
    /// What "-" means among a table's goals
    #[arg(long, value_enum, ignore_case = true)]
    dash: Option<Dash>,
    /// What stands before a fraction, where a table's numbers do not show it
    #[arg(long, value_enum, ignore_case = true)]
    decimal: Option<Decimal>,
    /// A table's game: a game file, rts or stage [default: one is worked out and written beside the trace]
    #[arg(long)]
    game: Option<PathBuf>,
    /// The trace to write
    #[arg(short, long, value_name = "TRACE")]
    output: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let output = Output::new(&self.output, &FileKind::tagged("trace"), &[&self.file])?;
        let bytes = files::read_bytes(&self.file)?;
        let imported = if tables::is_table(&self.file, &bytes) {
            self.table(bytes, output)
        } else {
            self.replay(bytes, output)
        };
        imported.map_err(|error| error.in_file(self.file.display()))
    }

    fn replay(&self, bytes: Vec<u8>, output: Output) -> Result<(), Error> {
        let replay = Replay::from_bytes(bytes)?;
        if self.all_players || self.dash.is_some() || self.decimal.is_some() || self.game.is_some()
        {
            return Err(Error::new(
                "--all-players, --dash, --decimal and --game are for tables, and this is a replay",
            ));
        }
        let side = match self.player.as_slice() {
            [side] if side == "0" => 0,
            [side] if side == "1" => 1,
            _ => {
                return Err(Error::new(
                    "say which side of the replay to learn, with --player 0 or --player 1",
                ));
            }
        };
        let import = if self.fog { microrts::import_under_fog } else { microrts::import };
        let microrts::LiftedReplay { trace, primitives, explained } =
            import(&replay, side, &files::stem(&self.output))?;
        write_trace(output, &trace)?;
        let (name, orders) = (self.output.display(), trace.actions().count());
        print(format_args!(
            "{name}: {orders} orders, which explain {explained} of {primitives} primitive actions\n"
        ))
    }

    fn table(&self, bytes: Vec<u8>, output: Output) -> Result<(), Error> {
        if self.fog {
            return Err(Error::new("--fog is for replays, and this is a table"));
        }
        let table = Table::read(&tables::text_of(&self.file, bytes)?)?;
        let players = match self.player.as_slice() {
            [] if self.all_players => Players::All,
            [] => Players::Unsaid,
            names => Players::These(names.into()),
        };
        let choices = Choices { players, dash: self.dash, decimal: self.decimal };
        let (Imported { trace, game, warnings }, game_file) = match &self.game {
            Some(game) => (
                table.import(&files::stem(&self.output), Some(&named_game(game)?), &choices)?,
                None,
            ),
            None => self
                .with_game_beside(&table, &choices)
                .map(|(imported, file)| (imported, Some(file)))?,
        };
        if let Some((game, file)) = game.as_ref().zip(game_file.as_ref()) {
            write(Output::new(file, &FileKind::tagged("game"), &[&self.file])?, game.to_json())?;
        }
        write_trace(output, &trace)?;
        for warning in warnings {
            tell(format_args!("warning: {}", warning.in_file(self.file.display())));
        }
        let (actions, all) =
            (trace.actions().count(), table.players.iter().map(|it| it.actions).sum::<usize>());
        let annotated = trace.actions().filter(|(_, shown)| !shown.annotations.is_empty()).count();
        let others = if all > actions {
            format!(", and {} of other players left out", all - actions)
        } else {
            String::new()
        };
        print(format_args!(
            "{}: {}, {annotated} with goals{others}\n",
            self.output.display(),
            count(actions, "action")
        ))?;
        let origin =
            if game.is_some() { "worked out from the table" } else { "which was there already" };
        game_file.map_or(Ok(()), |file| {
            print(format_args!("{}: its game, {origin}\n", file.display()))
        })?;
        if !table.has_state() {
            tell(
                "note: the table has no column of state, so it teaches the goals' steps and their order, and no guard",
            );
        }
        Ok(())
    }

    /// A game file beside the trace may hold the author's work, so it is used if the table fits it
    /// and never replaced.
    fn with_game_beside(
        &self,
        table: &Table,
        choices: &Choices,
    ) -> Result<(Imported, PathBuf), Error> {
        // Short enough that a number after it stays in the file's name.
        let stem: String = folder::file_name(&files::stem(&self.output)).chars().take(40).collect();
        let (mut name, mut number) = (stem.clone(), 1);
        loop {
            let file = game_file_beside(&self.output, &name);
            if built_in_game(&name).is_none() && !file.exists() {
                return Ok((table.import(&name, None, choices)?, file));
            }
            let game = files::load_game(&file).ok().filter(|game| game.name == name.as_str());
            if let Some(imported) =
                game.and_then(|game| table.import(&name, Some(&game), choices).ok())
            {
                return Ok((imported, file));
            }
            number += 1;
            name = format!("{stem}-{number}");
        }
    }
}
