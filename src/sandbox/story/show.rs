//! A story on the stage. Learned behaviors carry out its steps, the stage is then made to agree
//! with what each step should have done, and whatever else changes there is reported to the
//! mediator.

use std::{collections::VecDeque, sync::Arc};

use super::LoggedAct;
use crate::{
    game::{Action, Call, Error, Point, Value},
    library::Library,
    planner::Status,
    sandbox::stage::{Cell, CharacterId, Destination, Pursuits, Scene, Stage, TICKS_PER_SECOND},
    story::{ActId, AttributeChange, FactId, Literal, Mediator, RulingOutcome, Story},
};

/// The pause before the others start further steps, which gives the player time to meddle.
const PAUSE_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// A behavior that runs for longer than this is taken to have failed.
const LONGEST_STEP: u32 = 60 * TICKS_PER_SECOND;

/// An act that is being carried out.
struct RunningAct {
    act: ActId,
    /// `None` for something that just happens.
    who: Option<CharacterId>,
    /// The first is being pursued, once `has_begun`.
    goals: VecDeque<Call>,
    has_begun: bool,
    /// Whether the mediator knows of it. The player's acts are ruled on before they are carried
    /// out.
    is_reported: bool,
    deadline: u32,
}

/// The stage on which a story is played, with the acts that are being carried out on it.
pub struct StagedStory {
    pub stage: Stage,
    pub player: CharacterId,
    /// Each time that a behavior could not carry out its step.
    pub failures: Vec<String>,
    library: Arc<Library>,
    pub pursuits: Pursuits,
    running_acts: Vec<RunningAct>,
    next_start: u32,
}

impl StagedStory {
    pub(super) fn new(story: &Story, scene: &Scene, library: Arc<Library>) -> Result<Self, Error> {
        let player = story
            .player
            .ok_or_else(|| Error::new("the story has no player; choose one of its objects"))?;
        let mut objects = story.bound_facts().flat_map(|fact| story.task.fact(fact).1);
        if let Some(missing) = objects.find(|object| scene.piece(story.entity(**object)).is_none())
        {
            let (id, object) =
                (story.entity(*missing), &story.task.pddl.objects[*missing as usize].name);
            return Err(Error::new(format!(
                "the scene {} has no {id} to stand for the object {object}",
                scene.name
            )));
        }
        let stage = Stage::new(scene)?;
        let (player, pursuits) =
            (stage.require_character(story.entity(player))?, Pursuits::new(library.clone(), 0));
        let mut show = Self {
            stage,
            player,
            failures: vec![],
            library,
            pursuits,
            running_acts: vec![],
            next_start: PAUSE_TICKS,
        };
        show.enforce(
            story,
            story.bound_facts().map(|fact| story.task.start.literal(fact)).collect(),
        );
        Ok(show)
    }

    pub(super) fn seconds(&self) -> f64 {
        f64::from(self.stage.time()) / f64::from(TICKS_PER_SECOND)
    }

    pub fn is_player_free(&self) -> bool {
        self.running_acts.iter().all(|running| running.who != Some(self.player))
    }

    pub(super) fn is_still(&self) -> bool {
        self.running_acts.is_empty()
    }

    /// The steps of the plan that are under way.
    pub fn under_way(&self) -> impl Iterator<Item = ActId> {
        self.running_acts.iter().filter(|running| !running.is_reported).map(|running| running.act)
    }

    pub(super) fn walk(&mut self, [x, y]: Cell) {
        if self.is_player_free() {
            let to = Point::new(f64::from(x), f64::from(y));
            // Where there is no way, the player just stays.
            let _ = self.stage.act(&Action::new(self.stage.id(self.player), "Walk").with("to", to));
        }
    }

    fn performer(&self, story: &Story, act: ActId) -> Option<CharacterId> {
        self.stage.who(story.entity(story.task.act(act).actor()?))
    }

    pub(super) fn begin(&mut self, story: &Story, act: ActId, is_reported: bool) {
        let (who, deadline) = (self.performer(story, act), self.stage.time() + LONGEST_STEP);
        if let Some(who) = who {
            self.stage.stop(who);
        }
        self.running_acts.push(RunningAct {
            act,
            who,
            goals: story.goals(act).into(),
            has_begun: false,
            is_reported,
            deadline,
        });
    }

    pub(super) fn step(&mut self, mediator: &mut Mediator, log: &mut Vec<LoggedAct>) {
        let story = mediator.story().clone();
        self.follow_plan(&story, mediator);
        self.pursuits.play(&mut self.stage);
        self.stage.step();
        for mut running in std::mem::take(&mut self.running_acts) {
            let is_done = !self.pursue(&story, &mut running);
            // Report it as soon as it shows, so that the player cannot prevent what has visibly
            // happened.
            if !running.is_reported
                && (is_done || self.has_shown(&story, mediator, running.act))
                && mediator.observe(running.act)
            {
                log.push(LoggedAct { act: running.act, ruling: None });
                running.is_reported = true;
            }
            if is_done {
                self.finish(&story, mediator, &running);
            } else {
                self.running_acts.push(running);
            }
        }
        if !mediator.course().is_over()
            && let Some(RulingOutcome { ruling, happened: Some(act) }) =
                mediator.sense(&self.settled_facts(&story))
        {
            log.push(LoggedAct { act, ruling: Some(ruling) });
        }
    }

    /// Calls off the steps that the plan has dropped, and starts those whose turn has come.
    fn follow_plan(&mut self, story: &Story, mediator: &Mediator) {
        let cues = mediator.cues();
        let is_impossible = |act: ActId| !story.task.act(act).precondition.holds(mediator.facts());
        let is_dropped = |act: ActId| {
            mediator.course().plan().is_some() && !cues.contains(&act) || is_impossible(act)
        };
        for running in self
            .running_acts
            .extract_if(.., |running| !running.is_reported && is_dropped(running.act))
        {
            if let Some(who) = running.who {
                self.pursuits.release(&mut self.stage, who);
            }
        }
        // Wait for reported acts to finish, since a step may need their effects.
        if self.stage.time() >= self.next_start
            && self.running_acts.iter().all(|running| !running.is_reported)
        {
            for act in cues {
                let who = self.performer(story, act);
                if self
                    .running_acts
                    .iter()
                    .all(|running| running.act != act && (who.is_none() || running.who != who))
                {
                    self.begin(story, act, false);
                }
            }
        }
    }

    /// Keeps a turn's performer at its goals, and says whether any is left.
    fn pursue(&mut self, story: &Story, running: &mut RunningAct) -> bool {
        while let Some((who, goal)) = running.who.zip(running.goals.front()) {
            let failure = match (
                std::mem::replace(&mut running.has_begun, true),
                self.pursuits.status(who),
            ) {
                (false, _) => match self.pursuits.pursue(&mut self.stage, who, goal) {
                    Ok(()) => return true,
                    Err(error) => Some(error.to_string()),
                },
                (true, Some(Status::Running)) if self.stage.time() < running.deadline => {
                    return true;
                }
                (true, Some(Status::Running)) => Some("it took too long".into()),
                (true, _) => self.pursuits.failure(who).map(String::from),
            };
            let step = story.task.act_text(running.act);
            self.failures
                .extend(failure.map(|why| format!("{goal} did not carry out {step}: {why}")));
            (_, running.has_begun) = (running.goals.pop_front(), false);
        }
        false
    }

    fn has_shown(&self, story: &Story, mediator: &Mediator, act: ActId) -> bool {
        let (act, world) = (story.task.act(act), self.stage.world());
        let after = act.apply(mediator.facts());
        let news =
            act.literals().filter(|literal| after.has(*literal) && !mediator.facts().has(*literal));
        let shown: Vec<_> = news
            .filter_map(|news| story.literal_in_game(news.fact(), &self.library.game, &world))
            .collect();
        !shown.is_empty() && shown.iter().all(|literal| after.has(*literal))
    }

    fn finish(&mut self, story: &Story, mediator: &Mediator, running: &RunningAct) {
        if let Some(who) = running.who {
            self.pursuits.release(&mut self.stage, who);
        }
        if running.is_reported {
            let touched = story.task.act(running.act).literals();
            self.enforce(
                story,
                touched.map(|literal| mediator.facts().literal(literal.fact())).collect(),
            );
        }
        self.next_start = self.stage.time() + PAUSE_TICKS;
    }

    /// Makes the stage show these literals, as far as their conditions can be set.
    fn enforce(&mut self, story: &Story, mut literals: Vec<Literal>) {
        // Giving a prop to one character already takes it from another.
        literals.sort_by_key(|literal| !literal.holds());
        for literal in literals {
            let (game, world) = (&self.library.game, self.stage.world());
            if story.literal_in_game(literal.fact(), game, &world) != Some(!literal) {
                continue;
            }
            let Some(AttributeChange { entity, attribute, value }) =
                story.setting(literal, game, &world)
            else {
                continue;
            };
            let set = match (attribute.as_str(), value) {
                ("holder" | "inside" | "room", Value::Text(place)) => {
                    self.stage.put(&entity, Destination::Inside(place))
                }
                ("holder" | "inside", Value::Null) => {
                    self.stage.put(&entity, Destination::Offstage)
                }
                (attribute, value) => self.stage.set(&entity, attribute, value),
            };
            self.failures.extend(
                set.err().map(|why| {
                    format!("{} cannot be shown: {why}", story.task.literal_text(literal))
                }),
            );
        }
    }

    /// The bound facts, except those that involve an act in progress or its performer.
    fn settled_facts(&self, story: &Story) -> Vec<Literal> {
        let is_moving = |fact: FactId| {
            self.running_acts.iter().map(|running| story.task.act(running.act)).any(|act| {
                act.literals().any(|literal| literal.fact() == fact)
                    || act.actor().is_some_and(|actor| story.task.fact(fact).1.contains(&actor))
            })
        };
        let world = self.stage.world();
        story
            .bound_facts()
            .filter(|it| !is_moving(*it))
            .filter_map(|it| story.literal_in_game(it, &self.library.game, &world))
            .collect()
    }
}
