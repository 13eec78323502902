use std::{path::PathBuf, sync::Arc};

use super::channel::Channel;
use crate::{
    exchange::protocol::{Session, converse},
    game::Error,
    project::files,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The library to play with
    library: PathBuf,
    #[command(flatten)]
    channel: Channel,
    /// Settles the choices that are left to chance. Every connection starts from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let library = Arc::new(files::load_library(&self.library)?);
        self.channel.open(|input, output| {
            let mut session = Session::new(&library, self.seed);
            converse(input, output, |line| session.answer(line))
        })
    }
}
