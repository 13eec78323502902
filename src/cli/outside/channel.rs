use std::io::{self, BufRead, Write};

use crate::{
    cli::{print, tell},
    game::Error,
    project::files,
    server::{self, Server},
};

/// Where a game's lines come from.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("way").required(true).args(["stdio", "port", "connect"]))]
pub(super) struct Channel {
    /// Talk to one game over standard input and output
    #[arg(long)]
    pub stdio: bool,
    /// Listen for any number of games on this TCP port; 0 picks a free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Connect to one game that listens at this address, as microRTS does in its server mode
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<String>,
    /// The address to listen on. Anyone who can reach it is served
    #[arg(long, default_value = "127.0.0.1", conflicts_with_all = ["stdio", "connect"])]
    host: String,
}

impl Channel {
    /// Calls `serve` once for each game.
    pub fn open(
        &self,
        serve: impl Fn(&mut dyn BufRead, &mut dyn Write) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        if let Some(address) = &self.connect {
            let stream = server::connect(address)?;
            let served = serve(&mut io::BufReader::new(&stream), &mut &stream);
            return served.map_err(|error| error.at(format!("connection to {address}")));
        }
        let Some(port) = self.port else {
            return serve(&mut files::decode_stream(io::stdin().lock()), &mut io::stdout().lock());
        };
        let server = Server::bind(&self.host, port)?;
        print(format_args!("listening on {}\n", server.address()))?;
        server.run(
            |mut input, mut output| serve(&mut input, &mut output),
            |error| tell(format_args!("error: {error}")),
        );
        Ok(())
    }
}
