//! The commands that edit a library: `apply` and `edits`.

use std::path::{Path, PathBuf};

use crate::{
    cli::{is_same_file, print, tell, tell_kept},
    game::{Error, Game, count},
    library::{Id, Library, Warning, script},
    project::{FileKind, Output, files, unused},
    sandbox::built_in_game,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Apply {
    /// A script, as `playact show` prints it
    script: PathBuf,
    /// The library to change. If there is none yet, it is made from the script alone
    library: PathBuf,
    /// The game file, for a new library [default: the built-in game that the script names]
    #[arg(long)]
    game: Option<PathBuf>,
    /// Where to write the result [default: over the library]
    #[arg(short, long, value_name = "LIBRARY")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Edits {
    library: PathBuf,
    /// Take back the edits with these numbers
    #[arg(long, value_name = "NUMBER", num_args = 1..)]
    revert: Vec<usize>,
    /// List the cases with their ids, in place of the edits
    #[arg(long)]
    cases: bool,
    /// Leave these cases out when learning again
    #[arg(long, value_name = "ID", num_args = 1..)]
    case_off: Vec<Id>,
    /// Learn from these cases again
    #[arg(long, value_name = "ID", num_args = 1..)]
    case_on: Vec<Id>,
}

impl Apply {
    pub(super) fn run(self) -> Result<(), Error> {
        let text = files::read_text(&self.script)?;
        let in_script = |error: Error| error.in_file(self.script.display());
        if text.trim().is_empty() {
            return Err(in_script(Error::new("the file is empty, where a script was expected")));
        }
        if text.trim_start().starts_with('{') {
            return Err(in_script(Error::new(
                "this is JSON, where a script was expected; the script comes first",
            )));
        }
        let path = self.output.as_ref().unwrap_or(&self.library);
        let output = Output::new(path, &FileKind::tagged("library"), &[&self.script])?;
        let old = self.library.exists().then(|| files::read_text(&self.library)).transpose()?;
        let mut library = match (&old, &self.game) {
            (Some(old), game) => {
                let library = Library::from_json(old)
                    .map_err(|error| error.in_file(self.library.display()))?;
                if game
                    .as_deref()
                    .map(files::load_game)
                    .transpose()?
                    .is_some_and(|game| !is_for(&library, &game))
                {
                    tell(
                        "warning: --game is passed over, since a library that is there already has its own game",
                    );
                }
                library
            }
            (None, _) => Library::empty(Library::with_top(&self.game(&text)?).0),
        };
        script::check_learning(&text, &library).map_err(in_script)?;
        let before = library.edits.clone();
        if let Err(errors) = library.apply_script(&text) {
            for error in &errors {
                tell(format_args!("error: {}", in_script(error.clone())));
            }
            return Err(in_script(Error::new(format!(
                "nothing was changed, because of {}",
                count(errors.len(), "error")
            ))));
        }
        tell_kept(if is_same_file(path, &self.library) {
            // The script may be older than an edit that it takes back.
            output.update(&library.to_json(), !library.edits.cover(&before))?
        } else {
            output.write(&*unused::carry(&old.unwrap_or_default(), &library.to_json()).text)?
        });
        warn(&library, path, |_| true);
        let (behaviors, edits) = (library.edited_behaviors().len(), library.edits.changes.len());
        print(format_args!(
            "{}: {} with {}\n",
            path.display(),
            count(behaviors, "behavior"),
            count(edits, "edit")
        ))
    }

    fn game(&self, text: &str) -> Result<Game, Error> {
        let missing = || {
            let cause = "there is no such library; to make it from the script alone, give the game file with --game";
            Error::new(cause).in_file(self.library.display())
        };
        match &self.game {
            Some(path) => files::load_game(path),
            None => script::game_of(text).and_then(|name| built_in_game(&name)).ok_or_else(missing),
        }
    }
}

/// Learning may have added a goal for the top behavior.
fn is_for(library: &Library, game: &Game) -> bool {
    let mut learned =
        Library { game: library.game.clone(), edits: library.edits.clone(), ..Library::default() };
    while learned.revert(0).is_some() {}
    learned.game == Library::with_top(game).0.with_controls_of(&learned.game)
}

impl Edits {
    pub(super) fn run(self) -> Result<(), Error> {
        let output = Output::any(&self.library);
        let mut library = files::load_library(&self.library)?;
        let before = library.edits.clone();
        self.change(&mut library).map_err(|error| error.in_file(self.library.display()))?;
        if library.edits != before {
            tell_kept(output.update(&library.to_json(), false)?);
        }
        if before.changes != library.edits.changes
            && !(self.case_off.is_empty() && self.case_on.is_empty())
        {
            tell("note: learn again for the steps to be drawn from the cases that are on");
        }
        if self.cases {
            let off = library.cases_off();
            let switch = |id| if off.contains(id) { "off" } else { "on " };
            return library
                .cases
                .iter()
                .try_for_each(|it| print(format_args!("{}  {}  {it}\n", it.id, switch(&it.id))));
        }
        let stray = library.revision().unapplied;
        library.edits.changes.iter().enumerate().try_for_each(|(index, edit)| {
            let why = stray
                .iter()
                .find(|(it, _)| *it == index)
                .map(|(_, why)| format!(" (not made: {why})"));
            print(format_args!(
                "{}. {}{}\n",
                index + 1,
                library.describe_edit(edit),
                why.unwrap_or_default()
            ))
        })
    }

    fn change(&self, library: &mut Library) -> Result<(), Error> {
        let edits = library.edits.changes.len();
        if let Some(number) = self.revert.iter().find(|number| !(1..=edits).contains(*number)) {
            return Err(Error::new(format!(
                "there is no edit {number}; the library has {}",
                count(edits, "edit")
            )));
        }
        for number in (1..=edits).rev().filter(|number| self.revert.contains(number)) {
            library.revert(number - 1);
        }
        self.case_off.iter().try_for_each(|case| library.switch_case(*case, false))?;
        self.case_on.iter().try_for_each(|case| library.switch_case(*case, true))
    }
}

pub(super) fn warn(library: &Library, path: &Path, wanted: impl Fn(&Warning) -> bool) {
    let behaviors = library.edited_behaviors();
    for warning in library.warnings().into_iter().filter(wanted) {
        let behavior = behaviors.iter().find(|behavior| Some(behavior.id) == warning.behavior);
        let step = behavior.and_then(|behavior| behavior.step(warning.step?)).map(script::call);
        let locations =
            step.into_iter().chain(behavior.map(|behavior| format!("behavior {}", behavior.goal)));
        tell(format_args!(
            "warning: {}",
            locations.fold(Error::new(warning.text), Error::at).in_file(path.display())
        ));
    }
}
