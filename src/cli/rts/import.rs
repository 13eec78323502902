use std::path::PathBuf;

use crate::{
    cli::{Answer, print},
    exchange::microrts::{Imported, Replay, import},
    game::Error,
    project::files,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A microRTS replay, as XML or zipped
    replay: PathBuf,
    /// The side to learn from: 0 or 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..2))]
    player: u8,
    /// The trace to write
    #[arg(short, long, value_name = "TRACE")]
    output: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<Answer, Error> {
        let imported = import(&Replay::load(&self.replay)?, self.player.into(), &files::stem(&self.output));
        let Imported { trace, primitives, explained } =
            imported.map_err(|error| error.in_file(self.replay.display()))?;
        files::write_atomically(&self.output, trace.to_jsonl())?;
        let (name, orders) = (self.output.display(), trace.actions().count());
        print(format_args!("{name}: {orders} orders, which explain {explained} of {primitives} primitive actions\n"))?;
        Ok(Answer::Yes)
    }
}
