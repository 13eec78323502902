//! `learn`, `show`, `apply` and `edits`.

mod edit;

use std::path::PathBuf;

use super::{Answer, print, tell, tell_kept};
use crate::{
    check::{NO_POSITIONS, fit_report, lookalikes},
    game::{Error, Game, count},
    learn::Options,
    library::{Library, script},
    project::{
        FileKind, Output, files,
        learning::{learn_after, needs_backup},
        traces,
    },
    trace::{LoadedTrace, Trace},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Learn a library of behaviors from annotated traces
    Learn(Learn),
    /// Print a library as a readable script
    Show {
        library: PathBuf,
        /// Print it as plain sentences, which cannot be applied
        #[arg(long)]
        plain: bool,
    },
    /// Make a library run as a script says, or make a new library from a script
    Apply(edit::Apply),
    /// List a library's edits, take some back, or switch its cases off and on
    Edits(edit::Edits),
}

#[derive(clap::Args)]
pub(super) struct Learn {
    /// The game file [default: the game that the traces name, built in or in a file beside them]
    #[arg(long)]
    game: Option<PathBuf>,
    /// The traces, or folders that hold them
    #[arg(required = true, value_name = "TRACE")]
    traces: Vec<PathBuf>,
    /// Fill in suggested goals where actions have none
    #[arg(long)]
    suggest: bool,
    /// Where to write the library. One that is there already hands on its edits and its record of outcomes
    #[arg(short, long, value_name = "LIBRARY")]
    output: PathBuf,
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Learn(learn) => learn.run(),
            Self::Apply(apply) => apply.run(),
            Self::Edits(edits) => edits.run(),
            Self::Show { library, plain: true } => {
                print(crate::wording::plain_text(&files::load_library(&library)?))
            }
            Self::Show { library, .. } => print(script::file_text(&files::load_library(&library)?)),
        }
        .map(|()| Answer::Yes)
    }
}

impl Learn {
    fn run(mut self) -> Result<(), Error> {
        self.traces = traces::with_folders_opened(&self.traces)?;
        // Traces of one name are told apart by their order, which must not be that of the command
        // line.
        self.traces.sort_by_cached_key(|path| (files::stem(path), path.canonicalize().ok()));
        let traces = self.load()?;
        let game = self.game(&traces[0])?;
        for (trace, path) in traces.iter().zip(&self.traces) {
            if let Some(problem) = trace.problems(&game).into_iter().next() {
                return Err(problem.in_file(path.display()));
            }
            for action in trace.retired_actions(&game) {
                tell(format_args!(
                    "warning: {}: {} has no action called {action}, so it is passed over",
                    path.display(),
                    game.name
                ));
            }
        }
        let library = self.learn(&game, traces)?;
        edit::warn(&library, &self.output, |warning| warning.edit.is_some());
        for warning in &lookalikes(&library) {
            tell(format_args!("warning: {warning}"));
        }
        if library.behaviors.is_empty() {
            let advice = if self.suggest {
                "the traces have no actions"
            } else {
                "no action has a goal; annotate some, or add --suggest"
            };
            tell(format_args!("warning: nothing was learned: {advice}"));
        }
        fit_report(&library).iter().for_each(tell);
        let (behaviors, cases) =
            (count(library.behaviors.len(), "behavior"), count(library.cases.len(), "case"));
        print(format_args!("{}: {behaviors} from {cases}\n", self.output.display()))
    }

    /// The traces, thinned if they would not fit into memory together.
    fn load(&self) -> Result<Vec<Trace>, Error> {
        let budget = traces::MemoryBudget::for_reading(&self.traces);
        let loaded = self
            .traces
            .iter()
            .map(|path| budget.load(path, false))
            .collect::<Result<Vec<LoadedTrace>, Error>>()?;
        for cut in loaded.iter().flat_map(|it| &it.cut) {
            tell(format_args!("warning: {cut}"));
        }
        if let thinned @ 1.. = loaded.iter().filter(|it| it.is_thinned).count() {
            tell(format_args!(
                "note: to fit into memory, the changing numbers of {} were sampled",
                count(thinned, "trace")
            ));
        }
        if loaded.iter().all(|it| it.trace.lacks_positions()) {
            tell(format_args!("warning: {NO_POSITIONS}"));
        }
        Ok(loaded.into_iter().map(|it| it.trace).collect())
    }

    fn game(&self, first: &Trace) -> Result<Game, Error> {
        let name = &first.header.game;
        let unknown = || {
            Error::new(format!("{name} is not a built-in game; give its game file with --game"))
                .at("line 1")
        };
        let game = super::tables::game_of(first, &self.traces[0], self.game.as_deref())?;
        game.ok_or_else(|| unknown().in_file(self.traces[0].display()))
    }

    /// Learns the library, and writes it with the edits of the one that it replaces.
    fn learn(&self, game: &Game, traces: Vec<Trace>) -> Result<Library, Error> {
        let (options, (_, earlier)) = (Options { suggest: self.suggest }, self.earlier()?);
        // The traces and the earlier library are let go with this, before the new one is written
        // out.
        let mut library = super::progress::with_progress(None, move |threads, _| {
            learn_after(
                earlier.as_ref(),
                game,
                &traces.iter().collect::<Vec<_>>(),
                options,
                threads,
            )
        })?;
        // Read again, for what was applied to it while this ran.
        let (output, earlier) = self.earlier()?;
        let is_foreign = earlier.as_ref().is_some_and(|earlier| !earlier.game.is_version_of(game));
        for earlier in earlier.iter().filter(|_| !is_foreign) {
            library.inherit(earlier);
        }
        tell_kept(if is_foreign {
            output.write(library.to_json())?
        } else {
            output.update(&library.to_json(), earlier.as_ref().is_some_and(needs_backup))?
        });
        Ok(library)
    }

    /// The file to write, and the library that it holds.
    fn earlier(&self) -> Result<(Output, Option<Library>), Error> {
        let output = Output::new(&self.output, &FileKind::tagged("library"), &[])?;
        if !std::fs::metadata(&self.output).is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok((output, None));
        }
        let earlier = files::read_text(&self.output).and_then(|text| Library::FORMAT.parse(&text));
        let refuse = |error: Error| {
            let cause = format!(
                "it is not replaced, since it cannot be read as a library ({}); remove it or write elsewhere",
                error.cause()
            );
            Error::new(cause).in_file(self.output.display())
        };
        Ok((output, Some(earlier.map_err(refuse)?)))
    }
}
