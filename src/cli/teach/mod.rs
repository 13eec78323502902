//! `learn`, `show`, `apply` and `edits`.

mod edit;

use std::path::PathBuf;

use super::{Answer, print, tell};
use crate::{
    exchange::check::{fit_report, lookalikes},
    game::{Error, Game, count},
    learn::{Options, Settings, learn_with},
    library::{Library, script},
    project::files,
    trace::Trace,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Learn a library of behaviors from annotated traces
    Learn(Learn),
    /// Print a library as a readable script
    Show { library: PathBuf },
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
            Self::Show { library } => print(script::text(&files::load_library(&library)?)),
        }
        .map(|()| Answer::Yes)
    }
}

impl Learn {
    fn run(self) -> Result<(), Error> {
        let traces = self.traces.iter().map(|path| files::load_trace(path)).collect::<Result<Vec<Trace>, Error>>()?;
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
        let earlier = self.earlier()?.filter(|earlier| earlier.game.name == game.name);
        let cases_off = earlier.as_ref().map(Library::cases_off).unwrap_or_default();
        let settings = Settings { options: Options { suggest: self.suggest }, cases_off, without: None };
        let traces: Vec<&Trace> = traces.iter().collect();
        let mut library =
            super::progress::with_progress(None, |threads, _| learn_with(&game, &traces, &settings, threads))?;
        earlier.iter().for_each(|earlier| library.inherit(earlier));
        files::write_atomically(&self.output, library.to_json())?;
        edit::warn(&library, &self.output, |warning| warning.edit.is_some());
        lookalikes(&library).iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        if library.behaviors.is_empty() {
            let advice = if self.suggest {
                "the traces have no actions"
            } else {
                "no action has a goal; annotate some, or add --suggest"
            };
            tell(format_args!("warning: nothing was learned: {advice}"));
        }
        fit_report(&library).iter().for_each(tell);
        let (behaviors, cases) = (count(library.behaviors.len(), "behavior"), count(library.cases.len(), "case"));
        print(format_args!("{}: {behaviors} from {cases}\n", self.output.display()))
    }

    fn game(&self, first: &Trace) -> Result<Game, Error> {
        let name = &first.header.game;
        let unknown =
            || Error::new(format!("{name} is not a built-in game; give its game file with --game")).at("line 1");
        let game = super::tables::game_of(first, &self.traces[0], self.game.as_deref())?;
        game.ok_or_else(|| unknown().in_file(self.traces[0].display()))
    }

    /// The library that is being replaced. Any other file with something in it is left alone.
    fn earlier(&self) -> Result<Option<Library>, Error> {
        if !std::fs::metadata(&self.output).is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(None);
        }
        let earlier = files::read_text(&self.output).and_then(|text| Library::FORMAT.parse(&text));
        let refuse = |error: Error| {
            let cause = format!(
                "it is not replaced, since it cannot be read as a library ({}); remove it or write elsewhere",
                error.cause()
            );
            Error::new(cause).in_file(self.output.display())
        };
        earlier.map(Some).map_err(refuse)
    }
}
