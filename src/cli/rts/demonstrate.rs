use std::path::PathBuf;

use super::{entrant, script_hint};
use crate::{
    cli::{Answer, print, write_trace},
    game::Error,
    microrts::{BUILT_IN_MAPS, load_map},
    project::{FileKind, Output},
    sandbox::rts::{Finish, Script, demonstrate},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The built-in script to record
    script: String,
    /// A built-in map's name, or a microRTS map file
    #[arg(long, default_value = BUILT_IN_MAPS[0].0)]
    map: PathBuf,
    /// A built-in script or a library file
    #[arg(long, default_value = "passive", value_name = "PLAYER")]
    opponent: String,
    /// The side that the script plays
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..2))]
    side: u8,
    /// Play under fog of war: each side knows only what its units have seen
    #[arg(long)]
    fog: bool,
    /// Settles whatever is left to luck
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The trace to write
    #[arg(short, long, value_name = "TRACE")]
    output: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<Answer, Error> {
        let unknown = || {
            Error::new(format!(
                "no built-in script is called {}; {}",
                self.script,
                script_hint(&self.script)
            ))
        };
        let (script, side) = (Script::named(&self.script).ok_or_else(unknown)?, self.side.into());
        let output = Output::new(
            &self.output,
            &FileKind::tagged("trace"),
            &[&self.map, self.opponent.as_ref()],
        )?;
        let map = load_map(&self.map)?.with_fog(self.fog);
        let (trace, verdict) =
            demonstrate(script, &map, &entrant(&self.opponent)?, side, self.seed)?;
        write_trace(output, &trace)?;
        let result = match Finish::of(verdict, side) {
            Finish::Win => "won",
            Finish::Draw => "drawn",
            Finish::Loss => "lost",
        };
        print(format_args!(
            "{}: {} orders in a {result} game\n",
            self.output.display(),
            trace.actions().count()
        ))?;
        Ok(Answer::Yes)
    }
}
