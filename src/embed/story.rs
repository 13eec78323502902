use std::sync::{Arc, atomic::AtomicBool};

pub use crate::story::Ruling;
use crate::{
    game::{Error, Game, State},
    story::{self, ActId, Budget, Literal, RulingOutcome, Sources, StoryFile},
};

/// A story with its PDDL, ready to be mediated. Clones share it.
#[derive(Clone, Debug)]
pub struct Story {
    story: Arc<story::Story>,
    warnings: Arc<[Error]>,
}

impl Story {
    /// Reads the texts of a story file, and of the domain and the problem that it names.
    ///
    /// # Errors
    /// The first error in any of the three.
    pub fn from_texts(story: &str, domain: &str, problem: &str) -> Result<Self, Error> {
        let file = StoryFile::from_json(story)?;
        let names = [file.domain.clone(), file.problem.clone(), "the story file".into()];
        let sources =
            Sources { names, texts: [domain, problem, story].map(|text| Arc::new(text.into())) };
        let reading = story::Story::read(file, &sources, &AtomicBool::new(false));
        let mut errors =
            reading.notes.iter().filter(|note| note.is_error).map(|note| sources.locate(note));
        let story = reading
            .value
            .ok_or_else(|| errors.next().unwrap_or_else(|| Error::new("it cannot be read")))?;
        Ok(Self {
            story: Arc::new(story),
            warnings: reading.notes.iter().map(|note| sources.locate(note)).collect(),
        })
    }

    /// A story that the program has read from its files.
    #[cfg(feature = "cli")]
    pub(crate) fn loaded(story: Arc<story::Story>) -> Self {
        Self { story, warnings: Arc::default() }
    }

    /// The minor mistakes that did not stop it from being read, each with its location.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// An action such as `(go bob beach drawbridge)` as a sentence, from the author's templates.
    ///
    /// # Errors
    /// If the story has no such action.
    pub fn sentence(&self, action: &str) -> Result<String, Error> {
        read_act(&self.story, action).map(|act| self.story.sentence(act))
    }

    /// The goals, such as `GoTo(quay)`, by which an action's actor carries it out, one
    /// after another. Each can be given to [`Runtime::start`](crate::Runtime::start).
    ///
    /// # Errors
    /// If the story has no such action.
    pub fn goals(&self, action: &str) -> Result<Vec<String>, Error> {
        read_act(&self.story, action)
            .map(|act| self.story.goals(act).iter().map(ToString::to_string).collect())
    }
}

fn read_act(story: &story::Story, action: &str) -> Result<ActId, Error> {
    let act = story.task.read_act(action).map_err(Error::new)?;
    act.ok_or_else(|| Error::new(format!("{action} can never happen in this story")))
}

/// What came of an action of the player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    pub ruling: Ruling,
    /// What the game is to show: the action itself or a failure mode. `None` if it was impossible.
    pub happened: Option<String>,
}

/// Why a character takes a step of the plan.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CharacterReason {
    /// The step's index in the plan.
    pub step: usize,
    pub agent: String,
    /// What the character intends, such as `(has army ark)`.
    pub goal: String,
    /// What it expects to happen, from this step until the goal is met.
    pub plan: Vec<String>,
    /// The steps of that plan that will not happen. If there are any, it is thwarted.
    pub undone: Vec<String>,
}

impl CharacterReason {
    pub(crate) fn all(task: &story::Task, plan: &story::Plan) -> Vec<Self> {
        let mut all = Vec::new();
        for (step, reasons) in plan.reasons.iter().enumerate() {
            all.extend(reasons.iter().map(|reason| Self {
                step,
                agent: task.pddl.objects[reason.intention(task).agent as usize].name.clone(),
                goal: task.goal_text(reason.intention(task)),
                plan: task.act_texts(&reason.plan),
                undone: task.act_texts(&reason.undone(&plan.steps[step..])),
            }));
        }
        all
    }
}

/// The planning that decides ahead of time on what the player may do next. Run it on a thread of
/// the game's own.
#[derive(Debug)]
pub struct Speculation(story::Speculation);

impl Speculation {
    /// Works until all is decided, the story has moved on or `cancel` is set.
    pub fn run(&self, cancel: &AtomicBool) {
        self.0.run(cancel);
    }

    /// Makes one decision, for a game without threads. It is false when none is left to make.
    pub fn step(&self, cancel: &AtomicBool) -> bool {
        self.0.step(cancel)
    }
}

/// Keeps a story's ending within reach, whatever the player does. A call that returns an error has
/// changed nothing.
///
/// ```
/// use std::sync::atomic::AtomicBool;
///
/// use playact::{Mediator, Ruling, Story};
///
/// let read = |name: &str| std::fs::read_to_string(format!("assets/stories/island/{name}"));
/// let story = Story::from_texts(&read("island.story.json")?, &read("domain.pddl")?, &read("problem.pddl")?)?;
/// let (mut mediator, cancel) = (Mediator::new(&story), AtomicBool::new(false));
///
/// mediator.decide("(go bob beach vending)", &cancel)?;
/// let verdict = mediator.decide("(buy bob chips coin vending)", &cancel)?;
/// assert_eq!(verdict.ruling, Ruling::Intervene);
/// assert_eq!(verdict.happened.as_deref(), Some("(refund bob chips coin vending)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Mediator(story::Mediator);

impl Mediator {
    /// At the story's start. It has no plan until a speculation has run, or [`Self::decide`] or
    /// [`Self::replan`] has.
    pub fn new(story: &Story) -> Self {
        Self(story::Mediator::new(story.story.clone()))
    }

    /// Takes in a plan that was found meanwhile, and gives any new work that there is. Call it once
    /// a frame.
    pub fn speculation(&mut self) -> Option<Speculation> {
        self.0.speculation().map(Speculation)
    }

    /// Rules on an action of the player without any search. `None` means that it is undecided: ask
    /// again in the next frame. Once `now`, in seconds, has moved on by the story's patience, it is
    /// accommodated.
    ///
    /// # Errors
    /// If the story has no such action or object.
    pub fn attempt(&mut self, action: &str, now: f64) -> Result<Option<Verdict>, Error> {
        self.0.take_new_plan();
        let choice = self.0.find(action).map_err(Error::new)?;
        let outcome =
            choice.map_or(Some(RulingOutcome::IMPOSSIBLE), |choice| self.0.attempt(choice, now));
        Ok(outcome.map(|outcome| self.verdict(outcome)))
    }

    /// Rules on an action of the player, and searches here and now if it is undecided.
    ///
    /// # Errors
    /// If the story has no such action or object, or `cancel` is set.
    pub fn decide(&mut self, action: &str, cancel: &AtomicBool) -> Result<Verdict, Error> {
        self.0.find(action).map_err(Error::new)?;
        self.replan(cancel)?;
        let choice = self.0.find(action).map_err(Error::new)?;
        let outcome =
            choice.map_or(Ok(RulingOutcome::IMPOSSIBLE), |choice| self.0.rule(choice, cancel));
        outcome.map(|outcome| self.verdict(outcome)).map_err(|_| cancelled())
    }

    /// Rules on actions that several players tried at the same time. They are settled in the order
    /// of [`Self::players`], each in the state that the last one left, so a later one may have
    /// become impossible. Each verdict comes with its index in `actions`, in the order of settling.
    ///
    /// # Errors
    /// If the story has no such action or object, or `cancel` is set.
    pub fn decide_together(
        &mut self,
        actions: &[impl AsRef<str>],
        cancel: &AtomicBool,
    ) -> Result<Vec<(usize, Verdict)>, Error> {
        let acts = actions.iter().map(|action| self.0.story().task.read_act(action.as_ref()));
        let acts: Vec<_> = acts.collect::<Result<_, _>>().map_err(Error::new)?;
        let outcomes = self.0.rule_together(&acts, cancel).map_err(|_| cancelled())?;
        Ok(outcomes.into_iter().map(|(index, outcome)| (index, self.verdict(outcome))).collect())
    }

    /// The characters that people play, in the order in which they joined. At first that is the
    /// story's own `player`.
    pub fn players(&self) -> Vec<String> {
        let objects = &self.0.story().task.pddl.objects;
        self.0.players().objects().iter().map(|it| objects[*it as usize].name.clone()).collect()
    }

    /// Makes a character a player. Its actions are then ruled on, are no longer among the cues, and
    /// need no reasons.
    ///
    /// # Errors
    /// If the story has no such object, it has no actions, or it is a player already.
    pub fn join(&mut self, character: &str) -> Result<(), Error> {
        self.0.join(character).map_err(Error::new)
    }

    /// Hands a player's character back to the story. If it has no reasons for its steps, the story
    /// is planned anew.
    ///
    /// # Errors
    /// If it is not a player.
    pub fn leave(&mut self, character: &str) -> Result<(), Error> {
        self.0.leave(character).map_err(Error::new)
    }

    /// Searches here and now for up to `count` different plans. The first is the present one, and
    /// there are none if the story has no plan. It may take some seconds.
    ///
    /// # Errors
    /// If `cancel` is set.
    pub fn alternatives(
        &mut self,
        count: usize,
        cancel: &AtomicBool,
    ) -> Result<Vec<Vec<String>>, Error> {
        self.replan(cancel)?;
        let plots = self.0.alternatives(count)(&mut Budget::new(Budget::DEFAULT_STEPS, cancel));
        let task = &self.0.story().task;
        Ok(plots.map_err(|_| cancelled())?.iter().map(|it| task.act_texts(&it.steps)).collect())
    }

    /// Makes these steps the plan, such as one of the [`Self::alternatives`]. Any that the ending
    /// does not need are dropped.
    ///
    /// # Errors
    /// If they do not reach the ending, a character has no reason for one, or `cancel` is set.
    pub fn follow(&mut self, steps: &[impl AsRef<str>], cancel: &AtomicBool) -> Result<(), Error> {
        let acts = steps.iter().map(|step| read_act(self.0.story(), step.as_ref()));
        let acts: Vec<ActId> = acts.collect::<Result<_, _>>()?;
        let plot =
            self.0.explain(&acts, &mut Budget::new(u64::MAX, cancel)).map_err(|_| cancelled())?;
        let is_taken = self.0.adopt(plot.map_err(Error::new)?);
        is_taken
            .then_some(())
            .ok_or_else(|| Error::new("the reasons for these steps take too long to check"))
    }

    /// Why the characters take the steps of [`Self::plan`]. Empty in a story without intentions.
    pub fn reasons(&self) -> Vec<CharacterReason> {
        let plan = self.0.course().plan();
        plan.map(|plan| CharacterReason::all(&self.0.story().task, plan)).unwrap_or_default()
    }

    /// Searches here and now, if a plan is wanted.
    ///
    /// # Errors
    /// If `cancel` is set.
    pub fn replan(&mut self, cancel: &AtomicBool) -> Result<(), Error> {
        self.0.settle(cancel).map_err(|_| cancelled())
    }

    fn verdict(&self, outcome: RulingOutcome) -> Verdict {
        Verdict {
            ruling: outcome.ruling,
            happened: outcome.happened.map(|act| self.0.story().task.act_text(act)),
        }
    }

    /// Takes in an action that has happened already: a step that a character has finished, or one
    /// that nothing stops.
    ///
    /// # Errors
    /// If the story has no such action, or it is not possible now.
    pub fn observe(&mut self, action: &str) -> Result<(), Error> {
        let act = read_act(self.0.story(), action)?;
        self.0
            .observe(act)
            .then_some(())
            .ok_or_else(|| Error::new(format!("{action} is not possible now")))
    }

    /// Takes in a change that no action of the story made, to a fact such as `(has bob coin)`.
    ///
    /// # Errors
    /// If that fact can never change: no action brings it about, and the story file does not bind
    /// it under `facts`.
    pub fn observe_fact(&mut self, fact: &str, holds: bool) -> Result<(), Error> {
        let fact = self.0.story().task.read_fact(fact).map_err(Error::new)?;
        self.0.observe_facts(&[Literal::new(fact, holds)]);
        Ok(())
    }

    /// Takes in the facts that the story file binds to conditions, as this state has them. If one
    /// action of the player explains what changed, it is taken to have happened. Leave it uncalled
    /// while a step is half done.
    pub fn observe_state(&mut self, state: &State) {
        let (story, game) = (self.0.story().clone(), Game::default());
        self.0.sense(
            &story
                .bound_facts()
                .filter_map(|fact| story.literal_in_game(fact, &game, state))
                .collect::<Vec<_>>(),
        );
    }

    /// All that the players can do now. An action is its first argument's, unless only others are its
    /// `:agents`.
    pub fn choices(&self) -> Vec<String> {
        self.0.choices().iter().map(|choice| self.0.story().task.act_text(choice.act)).collect()
    }

    /// The steps that other characters can start now. Report each to [`Self::observe`] when it is
    /// done.
    pub fn cues(&self) -> Vec<String> {
        self.0.story().task.act_texts(&self.0.cues())
    }

    /// The steps that remain, which are none once the ending is reached. `None` while there is no
    /// plan.
    pub fn plan(&self) -> Option<Vec<String>> {
        self.0.course().plan().map(|plan| self.0.story().task.act_texts(&plan.steps))
    }

    /// Why no plan is coming: the ending is out of reach, or the search gave up.
    pub fn failure(&self) -> Option<String> {
        self.0.course().trouble()
    }

    /// The facts, the plan, the players and the failures that they have seen, as one line of JSON for the
    /// game's own save.
    pub fn save(&self) -> String {
        self.0.save()
    }

    /// Goes back to a save. Given the same actions, [`Self::decide`] then rules as it would have.
    ///
    /// # Errors
    /// If the text is not a save, or names what this story does not have.
    pub fn restore(&mut self, saved: &str) -> Result<(), Error> {
        self.0.restore(saved)
    }
}

fn cancelled() -> Error {
    Error::new("the search was cancelled")
}
