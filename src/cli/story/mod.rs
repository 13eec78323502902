mod play;
mod report;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

use super::{Answer, print, tell};
use crate::{
    game::Error,
    load::story as files,
    story::{
        Budget, Diagnosed, Halt, Plan, PlanStatus, Sources, Story, Survey, Task, Teller,
        Unreachable,
    },
};

/// Ctrl+C ends the whole process, so no command cancels a search.
static NEVER: AtomicBool = AtomicBool::new(false);

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a plan, one action a line
    Plan {
        /// A PDDL domain, or a story file alone
        domain: PathBuf,
        /// A PDDL problem
        problem: Option<PathBuf>,
        /// Print the steps, their causal links and their orderings as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        limit: Limit,
    },
    /// Be the player, and have each action mediated
    Play {
        story: PathBuf,
        /// Read one action a line, and answer each with a line of JSON
        #[arg(long)]
        stdio: bool,
    },
    /// Find each way in which the player can put the ending out of reach
    Check {
        story: PathBuf,
        #[command(flatten)]
        limit: Limit,
    },
    /// Tell the story with the events that give the most suspense
    Tell {
        story: PathBuf,
        /// How many of the events before the point to tell [default: the story's own number, or half]
        #[arg(long, value_name = "N")]
        events: Option<usize>,
        /// How many events have happened where suspense is measured [default: the story's own, or two thirds]
        #[arg(long, value_name = "K")]
        point: Option<usize>,
        /// Print the events and the suspense curve as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        limit: Limit,
    },
}

#[derive(clap::Args)]
pub(super) struct Limit {
    /// How many steps of search to make before giving up
    #[arg(long, value_name = "STEPS", default_value_t = Budget::DEFAULT_STEPS)]
    limit: u64,
}

impl Limit {
    fn budget(&self) -> Budget<'static> {
        Budget::new(self.limit, &NEVER)
    }

    fn gave_up(&self) -> Answer {
        tell(format_args!(
            "gave up after {} steps of search; a higher --limit may find the answer",
            self.limit
        ));
        Answer::GaveUp
    }

    /// What was found, or else how the command ends, having said why.
    fn found<T>(&self, result: Result<Result<T, Unreachable>, Halt>) -> Result<T, Answer> {
        result.map_err(|_| self.gave_up())?.map_err(|why| no_plan(&why))
    }
}

fn no_plan(why: &Unreachable) -> Answer {
    tell(format_args!("no plan exists: {why}"));
    Answer::No
}

/// Prints every note but the last error, which it returns.
fn accept<T>(reading: Diagnosed<T>, sources: &Sources) -> Result<T, Error> {
    let (mut errors, warnings): (Vec<_>, Vec<_>) =
        reading.notes.iter().partition(|note| note.is_error);
    let last = errors.pop().map(|note| sources.locate(note));
    for note in &warnings {
        tell(format_args!("warning: {}", sources.locate(note)));
    }
    for note in &errors {
        tell(format_args!("error: {}", sources.locate(note)));
    }
    reading.value.ok_or_else(|| {
        last.unwrap_or_else(|| Error::new("it cannot be read").in_file(&sources.names[0]))
    })
}

fn load(path: &Path) -> Result<Arc<Story>, Error> {
    let (file, sources) = files::load(path)?;
    accept(Story::read(file, &sources, &NEVER), &sources).map(Arc::new)
}

fn load_with_player(path: &Path) -> Result<Arc<Story>, Error> {
    let story = load(path)?;
    let missing =
        || Error::new("the story has no player; name one of its objects").at("\"player\"");
    story.player.map(|_| story).ok_or_else(|| missing().in_file(path.display()))
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Plan { domain, problem: Some(problem), json, limit } => {
                let sources = files::load_pddl(&domain, &problem)?;
                plan(&accept(Task::read(&sources, &NEVER), &sources)?, |_| true, json, &limit)
            }
            Self::Plan { domain, .. }
                if domain.extension().is_some_and(|it| it.eq_ignore_ascii_case("pddl")) =>
            {
                Err(Error::new("a domain needs a problem after it").in_file(domain.display()))
            }
            Self::Plan { domain, problem: None, json, limit } => {
                let story = load(&domain)?;
                plan(&story.task, |act| story.is_ordinary(act), json, &limit)
            }
            Self::Play { story, stdio } => play::run(load_with_player(&story)?, stdio),
            Self::Check { story, limit } => check(&load_with_player(&story)?, &limit),
            Self::Tell { story: path, events, point, json, limit } => {
                let (story, mut budget) = (load(&path)?, limit.budget());
                let mut teller = match limit.found(story.events(&mut budget)) {
                    Ok(events) => Teller::new(&story, events),
                    Err(answer) => return Ok(answer),
                };
                let (point, events) = teller
                    .choose(point, events)
                    .map_err(|it| Error::new(it).in_file(path.display()))?;
                let text = teller.tell(point, events, &mut budget).and_then(|telling| match json {
                    true => report::telling_json(&story, &mut teller, &telling, &mut budget),
                    false => Ok(report::prose(&story, &teller.plan.steps, &telling)),
                });
                text.map_or_else(|_| Ok(limit.gave_up()), |text| print(text).map(|()| Answer::Yes))
            }
        }
    }
}

fn plan(
    task: &Task,
    may_use: impl Fn(u32) -> bool,
    json: bool,
    limit: &Limit,
) -> Result<Answer, Error> {
    let steps = match limit.found(task.solve(may_use, &mut limit.budget())) {
        Ok(steps) => steps,
        Err(answer) => return Ok(answer),
    };
    match json {
        true => print(report::plan_json(task, &Plan::new(task, &task.start, &task.goal(), steps)))?,
        false => {
            print(task.act_texts(&steps).iter().flat_map(|step| [step, "\n"]).collect::<String>())?
        }
    }
    Ok(Answer::Yes)
}

fn check(story: &Arc<Story>, limit: &Limit) -> Result<Answer, Error> {
    let Ok(survey) = Survey::of(story, &mut limit.budget()) else { return Ok(limit.gave_up()) };
    if let PlanStatus::Lost(why) = &survey.start {
        return Ok(no_plan(why));
    }
    print(report::survey(story, &survey))?;
    let doubt = (!survey.is_complete).then(|| limit.gave_up());
    Ok(if survey.breaches.is_empty() { doubt.unwrap_or(Answer::Yes) } else { Answer::No })
}
