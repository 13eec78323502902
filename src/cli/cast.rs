use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Answer, print, tell, write};
use crate::{
    cast::{CastFault, CastWithLibrary, Catalogue},
    game::{Error, json},
    load::cast::{LoadedCast, read_scene},
    project::{FileKind, Output},
    sandbox::{
        casting,
        casting::{CastPerformance, patterns},
        stage::Stage,
    },
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Run a scene without a player, and print a line of JSON for each thing that a character begins or ends
    Simulate {
        #[command(flatten)]
        source: Source,
        #[arg(long, value_name = "N")]
        ticks: u32,
        /// Settles the choices that are left to chance
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// Also tell what is said and done, on standard error
        #[arg(long)]
        narrate: bool,
        /// At the end, tell why this character does what it does, on standard error
        #[arg(long, value_name = "CHARACTER")]
        why: Option<String>,
    },
    /// Name everything that is wrong with a cast
    Check(Source),
    /// Write a cast with its patterns and its library as one file, for serve or a game to load
    Export {
        #[command(flatten)]
        source: Source,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// List the built-in patterns, or print one as a file to adapt
    Patterns { name: Option<String> },
    /// Play the patterns' scripted demonstrations, and learn the built-in behaviors from them again
    LearnPatterns {
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
pub(super) struct Source {
    /// A scene, or for check and export also a cast's own file
    #[arg(value_name = "SCENE")]
    file: PathBuf,
    /// The library to play with, in place of the one that the file names or holds
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Simulate { source, ticks, seed, narrate, why } => {
                simulate(&source, ticks, seed, narrate, why)
            }
            Self::Check(source) => {
                let LoadedCast { casting, faults, .. } = source.load()?;
                faults
                    .iter()
                    .try_for_each(|fault| print(format_args!("{}\n", source.located(fault))))?;
                if !faults.is_empty() {
                    return Ok(Answer::No);
                }
                print(format_args!(
                    "{}: {} parts, and no fault\n",
                    source.file.display(),
                    casting.parts.len()
                ))
            }
            Self::Export { source, output } => export(&source, output.as_deref()),
            Self::Patterns { name } => show_patterns(name.as_deref()),
            Self::LearnPatterns { output } => write(
                Output::new(&output, &FileKind::tagged("library"), &[])?,
                patterns::learn_library()?.to_json(),
            ),
        }
        .map(|()| Answer::Yes)
    }
}

impl Source {
    fn located(&self, fault: &CastFault) -> Error {
        fault.clone().into_error().in_file(self.file.display())
    }

    fn warn(&self, faults: &[CastFault]) {
        for fault in faults {
            tell(format_args!("warning: {}", self.located(fault)));
        }
    }

    fn load(&self) -> Result<LoadedCast, Error> {
        LoadedCast::read(&self.file, self.library.as_deref())
    }
}

fn simulate(
    source: &Source,
    ticks: u32,
    seed: u64,
    narrate: bool,
    why: Option<String>,
) -> Result<(), Error> {
    let (scene, library) = read_scene(&source.file, source.library.as_deref())?;
    source.warn(&casting::faults(&scene, &library));
    if scene.cast.parts.is_empty() {
        tell(format_args!("warning: {}: nobody in this scene has a role", source.file.display()));
    }
    let mut stage = Stage::new(&scene).map_err(|error| error.in_file(source.file.display()))?;
    let mut performance = CastPerformance::new(&scene, Arc::new(library), seed);
    if let Some(actor) = &why {
        performance.troupe().why(&actor.as_str().into()).map_err(|error| error.at("--why"))?;
        performance.troupe_mut().keep_choices();
    }
    for _ in 0..ticks {
        performance.play(&mut stage);
        performance
            .happenings()
            .iter()
            .try_for_each(|it| print(format_args!("{}\n", json::line(it))))?;
        stage.step();
        for event in stage.events().iter().filter(|_| narrate) {
            tell(format_args!("{:>5}  {}", event.time, stage.narrate(event)));
        }
    }
    why.map_or(Ok(()), |actor| {
        performance.troupe().why(&actor.into()).map(|why| tell(format_args!("{}", why.trim_end())))
    })
}

fn export(source: &Source, output: Option<&Path>) -> Result<(), Error> {
    let LoadedCast { casting, catalogue, library, faults } = source.load()?;
    source.warn(&faults);
    let text = CastWithLibrary::for_shipping(&casting, &catalogue, &library).to_json();
    let Some(output) = output else { return print(text) };
    write(Output::new(output, &FileKind::tagged("cast"), &[&source.file])?, text)
}

fn show_patterns(name: Option<&str>) -> Result<(), Error> {
    let Catalogue { patterns } = patterns::catalogue();
    let Some(name) = name else {
        return patterns.iter().try_for_each(|pattern| {
            let options: Vec<&str> =
                pattern.options.iter().map(|option| option.name.as_str()).collect();
            print(format_args!("{}({})\n  {}\n", pattern.name, options.join(", "), pattern.about))
        });
    };
    let pattern = patterns.iter().find(|pattern| pattern.name == name).ok_or_else(|| {
        let hint =
            crate::game::did_you_mean(name, patterns.iter().map(|pattern| pattern.name.as_str()));
        Error::new(format!("there is no pattern called {name}; {hint}"))
    })?;
    print(pattern.to_json())
}
