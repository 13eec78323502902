use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Answer, print, refuse, tell, write_trace};
use crate::{
    game::{Call, Error},
    planner::Status,
    project::{FileKind, Output, files, naming},
    sandbox::stage::{Lessons, Pursuits, Scene, Stage},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play scripted lessons in a scene, and write a trace of each
    Demonstrate {
        scene: PathBuf,
        lessons: PathBuf,
        /// The folder to write the traces to
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
    /// Have one character pursue a goal by a library's behaviors, and print what happens
    Try(Try),
    /// Name everything that is wrong with a scene
    Check { scene: PathBuf },
}

#[derive(clap::Args)]
pub(super) struct Try {
    scene: PathBuf,
    library: PathBuf,
    /// A character's id
    character: String,
    /// As in "Greet(clara)"
    goal: String,
    /// Give up after so many ticks
    #[arg(long, default_value_t = 5000)]
    ticks: u32,
    /// Settles the choice among behaviors
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Demonstrate { scene, lessons, output } => demonstrate(&scene, &lessons, &output),
            Self::Try(arguments) => arguments.run(),
            Self::Check { scene } => check(&scene),
        }
    }
}

fn load<T>(path: &Path, read: impl FnOnce(&str) -> Result<T, Error>) -> Result<T, Error> {
    read(&files::read_text(path)?).map_err(|error| error.in_file(path.display()))
}

fn demonstrate(scene: &Path, lessons: &Path, folder: &Path) -> Result<Answer, Error> {
    let scene = load(scene, Scene::from_json)?;
    let record = |text: &str| {
        let all = Lessons::from_json(text)?;
        match naming::unfit(all.lessons.iter().map(|lesson| lesson.name.as_str())) {
            Some((at, cause)) => {
                Err(Error::new(cause).at(format!("lesson {} ({})", at + 1, all.lessons[at].name)))
            }
            None => all.record(&scene),
        }
    };
    let traces = load(lessons, record)?;
    let paths: Vec<PathBuf> = traces
        .iter()
        .map(|it| folder.join(format!("{}{}", it.name, files::TRACE_ENDING)))
        .collect();
    let outputs = paths.iter().map(|path| Output::new(path, &FileKind::tagged("trace"), &[]));
    for ((output, trace), path) in
        outputs.collect::<Result<Vec<_>, _>>()?.into_iter().zip(&traces).zip(&paths)
    {
        write_trace(output, trace)?;
        print(format_args!("{}: {} actions\n", path.display(), trace.actions().count()))?;
    }
    Ok(Answer::Yes)
}

fn check(path: &Path) -> Result<Answer, Error> {
    let scene = load(path, Scene::draft)?;
    for it in scene.warnings() {
        tell(format_args!("warning: {}", it.error.in_file(path.display())));
    }
    refuse(scene.problems().into_iter().map(|it| it.error.in_file(path.display())))?;
    print(format_args!("{}: {} things, and no error\n", path.display(), scene.things.len()))
        .map(|()| Answer::Yes)
}

impl Try {
    fn run(self) -> Result<Answer, Error> {
        let mut stage = Stage::new(&load(&self.scene, Scene::from_json)?)?;
        let who = stage
            .require_character(&self.character)
            .map_err(|error| error.in_file(self.scene.display()))?;
        let goal: Call = self.goal.parse()?;
        let mut pursuits = Pursuits::new(Arc::new(files::load_library(&self.library)?), self.seed);
        pursuits.pursue(&mut stage, who, &goal)?;
        while stage.time() < self.ticks {
            pursuits.play(&mut stage);
            match pursuits.status(who) {
                Some(Status::Running) => stage.step(),
                Some(Status::Succeeded) => return Ok(Answer::Yes),
                _ => {
                    tell(format_args!(
                        "{goal} failed: {}",
                        pursuits.failure(who).unwrap_or_default()
                    ));
                    return Ok(Answer::No);
                }
            }
            for event in stage.events() {
                print(format_args!("{:>5}  {}\n", event.time, stage.narrate(event)))?;
            }
        }
        tell(format_args!("{goal} is not met after {} ticks", self.ticks));
        Ok(Answer::GaveUp)
    }
}
