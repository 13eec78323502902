//! The commands that play many games: `practice`, and `rehearse` for a game other than the RTS.

mod levels;
mod place;
pub(super) mod report;

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

pub(super) use self::{levels::Levels, place::Place};
use super::{Answer, is_same_file, pool, tell, tell_kept};
use crate::{
    game::{Error, workers::DynWorkers},
    library::Library,
    pins::{ENDING, FOLDER, Pin},
    practice::{self, FEWEST_GAMES, Practised, Settings, Subject},
    project::{FileKind, Output, Threads, files, folder, traces},
    trace::Trace,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    library: PathBuf,
    /// The traces that it was learned from, or folders that hold them
    #[arg(required = true, value_name = "TRACE")]
    traces: Vec<PathBuf>,
    /// The most levels to play
    #[arg(long, default_value_t = Settings::default().games as u32, value_name = "N",
        value_parser = clap::value_parser!(u32).range(FEWEST_GAMES as i64..=1_000_000))]
    games: u32,
    /// From 0, at which only the score counts, to 1, at which no demonstrated decision may be contradicted
    #[arg(long, default_value_t = Settings::default().faithfulness, value_name = "X")]
    faithfulness: f64,
    /// Settles which levels are played, and which changes together
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    rts: place::RtsOptions,
    #[command(flatten)]
    place: Place,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Where to write the library with the changes. It may be LIBRARY itself
    #[arg(short, long, value_name = "LIBRARY2")]
    output: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<Answer, Error> {
        let settings = Settings {
            games: self.games as usize,
            faithfulness: self.faithfulness,
            seed: self.seed,
        };
        settings.check()?;
        let library = files::load_library(&self.library)?;
        let (traces, pins) = (self.load_traces(&library)?, pins_for(&self.library, &library)?);
        // Refused before the games, not after them.
        self.output()?;
        let game = self.place.open(&self.library, &library, &self.rts)?;
        let subject =
            Subject { library: &library, traces: &traces.iter().collect::<Vec<_>>(), pins: &pins };
        let bar = ProgressBar::new(settings.games as u64);
        let practised = pool(self.threads)?.install(|| {
            let workers = DynWorkers::new(&Threads::UNWATCHED);
            practice::practise(subject, game.environment(), settings, &workers, &|_| bar.inc(1))
        });
        bar.finish_and_clear();
        let practised = practised?;
        for lost in &practised.lost {
            tell(format_args!("warning: {} does not count: {}", lost.name, lost.problem));
        }
        self.write(library, &practised)?;
        self.place.say(report::findings(&practised, &self.output))?;
        game.finish();
        Ok(Answer::Yes)
    }

    fn output(&self) -> Result<Output, Error> {
        Output::new(&self.output, &FileKind::tagged("library"), &[])
    }

    fn load_traces(&self, library: &Library) -> Result<Vec<Trace>, Error> {
        let paths = traces::with_folders_opened(&self.traces)?;
        let budget = traces::MemoryBudget::for_reading(&paths);
        let load = |path: &PathBuf| {
            let trace = budget.load(path, false)?.trace;
            let problem = trace.problems(&library.game).into_iter().next();
            problem.map_or(Ok(trace), |problem| Err(problem.in_file(path.display())))
        };
        paths.iter().map(load).collect()
    }

    /// Only what was confirmed is written, so that the library is never left worse.
    fn write(&self, mut library: Library, practised: &Practised) -> Result<(), Error> {
        let (output, is_in_place) = (self.output()?, is_same_file(&self.library, &self.output));
        if is_in_place && files::load_library(&self.library)? != library {
            let cause = "it was changed while practice ran, and is left as it is; practise again";
            return Err(Error::new(cause).in_file(self.library.display()));
        }
        for finding in practised.findings.iter().filter(|it| it.gain.is_some()) {
            finding.accept(&mut library)?;
        }
        let text = library.to_json();
        tell_kept(if is_in_place { output.update(&text, false)? } else { output.write(text)? });
        Ok(())
    }
}

/// The pins of the project that holds the library, in its own folder or the one above.
fn pins_for(path: &Path, library: &Library) -> Result<Vec<Pin>, Error> {
    let whole = std::path::absolute(path).map_err(|error| files::io_error(path, "open", &error))?;
    let project = whole.ancestors().skip(1).take(2).find(|it| it.join(FOLDER).is_dir());
    let mut pins = Vec::new();
    for file in project.map(folder::files).unwrap_or_default() {
        if folder::has_ending(&file, ENDING) {
            let pin = Pin::from_json(&files::read_text(&file)?)
                .map_err(|it| it.in_file(file.display()))?;
            pins.extend(pin.is_for(&files::stem(path), library).then_some(pin));
        }
    }
    Ok(pins)
}
