use std::{path::PathBuf, sync::Arc};

use super::channel::Channel;
use crate::{
    cast::CastWithLibrary,
    cli::tell,
    embed::{Cast, Story},
    game::Error,
    messages::{AgentsSession, CastSession},
    microrts,
    project::{Threads, files, folder},
    sandbox::rts,
    server::{SharedStory, converse},
    story::ENDING,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The library to play with, a cast that was exported with its library, a story to mediate, or a drama to manage
    library: PathBuf,
    #[command(flatten)]
    channel: Channel,
    /// Play real microRTS, over its own socket protocol in JSON or XML
    #[arg(long)]
    microrts: bool,
    /// Settles the choices that are left to chance. Every connection starts from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    drama: crate::cli::drama::Serving,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        if folder::has_ending(&self.library, ENDING) {
            return self.serve_story();
        } else if !self.microrts
            && let Some(session) = self.drama.session(&self.library)?
        {
            return self.channel.open(|input, output| {
                let mut session = session.clone();
                converse(input, output, |line| session.answer(line, &Threads::UNWATCHED))
            });
        }
        let text = files::read_text(&self.library)?;
        if CastWithLibrary::is_in(&text) {
            return self.serve_cast(&text);
        }
        let library = Arc::new(files::load_library(&self.library)?);
        if self.microrts && !crate::adapter::of(&library.game.name).is_microrts_compatible() {
            let cause = format!(
                "this is a library for {}, and microRTS needs one for {}",
                library.game.name,
                rts::NAME
            );
            return Err(Error::new(cause).in_file(self.library.display()));
        }
        self.channel.open(|input, output| {
            if self.microrts {
                return microrts::serve_connection(&library, self.seed, input, output);
            }
            let mut session = AgentsSession::new(&library, self.seed);
            converse(input, output, |line| session.answer(line))
        })
    }

    fn serve_story(self) -> Result<(), Error> {
        if self.microrts {
            let cause = "this is a story, and microRTS needs a library";
            return Err(Error::new(cause).in_file(self.library.display()));
        }
        let story = SharedStory::new(&Story::loaded(crate::cli::story::load(&self.library)?));
        self.channel.open(|input, output| story.serve(input, output))
    }

    fn serve_cast(self, text: &str) -> Result<(), Error> {
        let file = self.library.display();
        if self.microrts {
            return Err(Error::new("this is a cast, and microRTS needs a library").in_file(file));
        }
        let cast = Cast::from_json(text).map_err(|error| error.in_file(&file))?;
        for fault in cast.faults() {
            tell(format_args!("warning: {}", fault.in_file(&file)));
        }
        self.channel.open(|input, output| {
            let mut session = CastSession::new(&cast, self.seed);
            converse(input, output, |line| session.answer(line))
        })
    }
}
