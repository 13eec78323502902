mod play;
mod report;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

use super::{Answer, print, tell};
use crate::{
    game::Error,
    load::story as files,
    story::{
        Budget, Diagnosed, Halt, Mediator, Motives, NoPlan, Plan, PlanStatus, Plot, Sources, Story,
        Survey, Task, Teller,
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
        /// Print the steps, their causal links, their orderings and their reasons as JSON
        #[arg(long)]
        json: bool,
        /// Put each step's reasons after it, as a comment
        #[arg(long, conflicts_with = "json")]
        why: bool,
        /// Print up to this many different plans
        #[arg(long, value_name = "N", default_value = "1")]
        stories: NonZeroUsize,
        /// Let characters act without reasons
        #[arg(long)]
        ignore_intentions: bool,
        #[command(flatten)]
        limit: Limit,
    },
    /// Be the player, and have each action mediated
    Play {
        story: PathBuf,
        /// Read one action a line, and answer each with a line of JSON
        #[arg(long)]
        stdio: bool,
        #[command(flatten)]
        players: PlayerNames,
    },
    /// Find each way in which the player can put the ending out of reach
    Check {
        story: PathBuf,
        #[command(flatten)]
        players: PlayerNames,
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

#[derive(clap::Args)]
pub(super) struct PlayerNames {
    /// A character who is a player beside the story's own. It may be given several times
    #[arg(long, value_name = "NAME")]
    join: Vec<String>,
}

impl PlayerNames {
    fn mediator(&self, path: &Path) -> Result<Mediator, Error> {
        let mut mediator = Mediator::new(load(path)?);
        for name in &self.join {
            mediator
                .join(name)
                .map_err(|cause| Error::new(cause).at("--join").in_file(path.display()))?;
        }
        if mediator.players().objects().is_empty() {
            let missing = Error::new("the story has no player; name one of its objects");
            return Err(missing.at("\"player\"").in_file(path.display()));
        }
        Ok(mediator)
    }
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
    fn found<T>(&self, result: Result<Result<T, NoPlan>, Halt>) -> Result<T, Answer> {
        result.map_err(|_| self.gave_up())?.map_err(|why| no_plan(&why))
    }
}

fn no_plan(why: &NoPlan) -> Answer {
    match why {
        NoPlan::Unreachable(why) => tell(format_args!("no plan exists: {why}")),
        NoPlan::Unbelievable(_) => tell(why),
    }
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

pub(super) fn load(path: &Path) -> Result<Arc<Story>, Error> {
    let (file, sources) = files::load(path)?;
    accept(Story::read(file, &sources, &NEVER), &sources).map(Arc::new)
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Plan { domain, problem, json, why, stories, ignore_intentions, limit } => {
                let (count, budget) = (stories.get(), &mut limit.budget());
                let report = |task: &Task, found| match limit.found(found) {
                    Ok(plots) => print_plans(task, plots, count, json, why).map(|()| Answer::Yes),
                    Err(answer) => Ok(answer),
                };
                let Some(problem) = problem else {
                    let story = load(&domain)?;
                    let motives = story.players.motives().filter(|_| !ignore_intentions);
                    let found =
                        story.task.plots(motives, |act| story.is_ordinary(act), count, budget);
                    return report(&story.task, found);
                };
                let sources = files::load_pddl(&domain, &problem)?;
                let task = accept(Task::read(&sources, &NEVER), &sources)?;
                let motives = if ignore_intentions {
                    Ok(None)
                } else {
                    Motives::new(&task, |_| true, &NEVER)
                };
                let motives = motives.map_err(|note| sources.locate(&note))?;
                report(&task, task.plots(motives.as_ref(), |_| true, count, budget))
            }
            Self::Play { story, stdio, players } => play::run(players.mediator(&story)?, stdio),
            Self::Check { story, players, limit } => check(&players.mediator(&story)?, &limit),
            Self::Tell { story: path, events, point, json, limit } => {
                let (story, mut budget) = (load(&path)?, limit.budget());
                let mut teller = match limit.found(story.events(&mut budget)) {
                    Ok(events) => {
                        for (event, agent) in story.unexplained(&events) {
                            let why = story.task.no_reason(events.steps[event], agent);
                            tell(format_args!(
                                "warning: {}: event {} of the plot: {why}",
                                path.display(),
                                event + 1
                            ));
                        }
                        Teller::new(&story, events)
                    }
                    Err(answer) => return Ok(answer),
                };
                let (point, events) = teller
                    .choose(point, events)
                    .map_err(|it| Error::new(it).in_file(path.display()))?;
                let text = teller.tell(point, events, &mut budget).and_then(|telling| match json {
                    true => report::telling_json(&story, &mut teller, &telling, &mut budget),
                    false => Ok(report::prose(&story, &teller.plan, &telling)),
                });
                text.map_or_else(|_| Ok(limit.gave_up()), |text| print(text).map(|()| Answer::Yes))
            }
        }
    }
}

fn print_plans(
    task: &Task,
    plots: Vec<Plot>,
    asked: usize,
    json: bool,
    why: bool,
) -> Result<(), Error> {
    if plots.len() < asked {
        tell(format_args!(
            "found {} of the {asked} different plans that were asked for",
            plots.len()
        ));
    }
    for (number, plot) in (1..).zip(plots) {
        if json {
            print(report::plan_json(task, &Plan::new(task, &task.start, &task.goal(), plot)))?;
            continue;
        } else if asked > 1 {
            print(format_args!("{}; story {number}\n", if number > 1 { "\n" } else { "" }))?;
        }
        print(report::steps(task, &plot, why))?;
    }
    Ok(())
}

fn check(mediator: &Mediator, limit: &Limit) -> Result<Answer, Error> {
    let Ok(survey) = Survey::of(mediator.story(), mediator.players(), &mut limit.budget()) else {
        return Ok(limit.gave_up());
    };
    if let PlanStatus::Lost(why) = &survey.start {
        return Ok(no_plan(why));
    }
    print(report::survey(mediator, &survey))?;
    let doubt = (!survey.is_complete).then(|| limit.gave_up());
    Ok(if survey.breaches.is_empty() { doubt.unwrap_or(Answer::Yes) } else { Answer::No })
}
