//! The drama manager, as a game runs it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crate::drama::file::Does as DramaEffect;
use crate::{
    drama::{self, ManagerChoice, Playthrough, PointSet, Search, Sequential, Workers, tree::Tree},
    game::{
        Context, Error, Game, State,
        json::{self, Format},
    },
};

const FORMAT: Format = Format { kind: "drama-save", version: 1 };

/// An author's plot points, actions and evaluation. Clones share it.
#[derive(Clone, Debug)]
pub struct Drama(pub(crate) Arc<drama::Drama>);

impl Drama {
    /// Reads a drama file.
    ///
    /// # Errors
    /// If the text is not a drama, or has an error that `playact drama check` would name.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        drama::Drama::from_json(text).map(|drama| Self(Arc::new(drama)))
    }
}

/// Follows one story, and after each plot point picks an action or none. Clones share the drama and
/// the policy.
///
/// A call that returns an error has changed nothing.
///
/// ```
/// use playact::{Drama, DramaManager};
///
/// let drama = Drama::from_json(&std::fs::read_to_string("assets/dramas/dungeon-small.drama.json")?)?;
/// let mut manager = DramaManager::with_search(&drama, 2_000);
/// if let Some(action) = manager.report("hear_of_sword")?.action {
///     println!("{}: {} {}", action.name, action.does.name(), action.point);
/// }
/// assert!(manager.happened().eq(["hear_of_sword"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct DramaManager {
    drama: Arc<drama::Drama>,
    policy: Arc<DramaPolicy>,
    course: Playthrough,
    events: Vec<SavedEvent>,
}

#[derive(Debug)]
pub(crate) enum DramaPolicy {
    None,
    Search(Search),
    Tree(Tree),
}

#[cfg(feature = "cli")]
impl DramaPolicy {
    pub(crate) fn as_policy(&self) -> drama::Policy<'_> {
        match self {
            Self::None => drama::Policy::None,
            Self::Search(search) => drama::Policy::Search(search),
            Self::Tree(tree) => drama::Policy::Tree(tree),
        }
    }
}

/// What the manager took in, and what the game is to do about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DramaDirection {
    /// The plot points that have just happened.
    pub happened: Vec<String>,
    /// The plot points whose denial has run out, which the game is to allow again. This comes
    /// before the action.
    pub lapsed: Vec<String>,
    pub action: Option<DramaAction>,
}

/// An action of the drama file, for the game to carry out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DramaAction {
    pub name: String,
    pub does: DramaEffect,
    /// The plot point that it acts on.
    pub point: String,
    /// The room that a relocation moves the plot point to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The goal that carries it out, as [`crate::Runtime::start`] takes it, if the drama gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// Who is to pursue the goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
}

/// A save is what happened, by name, so it outlasts a change of policy and additions to the drama.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[serde(rename = "Event")]
enum SavedEvent {
    Happened(String),
    Took(String),
    Waited,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Saved {
    format: String,
    events: Vec<SavedEvent>,
}

impl DramaManager {
    pub(crate) fn new(drama: Arc<drama::Drama>, policy: DramaPolicy) -> Self {
        Self {
            course: Playthrough::new(&drama),
            drama,
            policy: Arc::new(policy),
            events: Vec::new(),
        }
    }

    /// A manager that runs what `playact drama compile` wrote.
    ///
    /// # Errors
    /// If the text is not a policy, or names a plot point or an action that the drama does not
    /// have.
    pub fn with_policy(drama: &Drama, policy: &str) -> Result<Self, Error> {
        Ok(Self::new(drama.0.clone(), DramaPolicy::Tree(Tree::from_json(policy, &drama.0)?)))
    }

    /// A manager that searches on the calling thread, playing out about `budget` plot points for
    /// each decision. The commands use 30,000. It rehearses first, which can take seconds: make it
    /// once, and clone or restart it.
    pub fn with_search(drama: &Drama, budget: u64) -> Self {
        Self::new(
            drama.0.clone(),
            Search::new(&drama.0, budget, &Sequential)
                .map_or(DramaPolicy::None, DramaPolicy::Search),
        )
    }

    #[cfg(feature = "cli")]
    pub(crate) fn drama(&self) -> Arc<drama::Drama> {
        self.drama.clone()
    }

    #[cfg(feature = "ide")]
    pub(crate) fn scores(&self) -> Vec<drama::FeatureScore<'_>> {
        self.drama.scores(&self.course)
    }

    /// Begins a new story.
    pub fn restart(&mut self) {
        (self.course, self.events) = (Playthrough::new(&self.drama), Vec::new());
    }

    /// Takes in a plot point by name. The game has the last word, so a denied one is accepted.
    ///
    /// # Errors
    /// If there is no such plot point, it has happened, its ordering constraints are not met,
    /// another has ruled it out, or the story is over.
    pub fn report(&mut self, point: &str) -> Result<DramaDirection, Error> {
        self.report_with(point, &Sequential)
    }

    pub(crate) fn report_with(
        &mut self,
        point: &str,
        workers: &impl Workers,
    ) -> Result<DramaDirection, Error> {
        let mut direction = DramaDirection::default();
        self.happen(self.allowed(point)?, &mut direction);
        Ok(self.decide(direction, workers))
    }

    /// Takes in every plot point whose `when` holds in this state and whose ordering constraints
    /// are met, and then decides once. If there is none, the direction is empty.
    pub fn observe(&mut self, state: &State) -> DramaDirection {
        self.observe_with(state, &Sequential)
    }

    pub(crate) fn observe_with(&mut self, state: &State, workers: &impl Workers) -> DramaDirection {
        let (drama, game, mut direction) =
            (self.drama.clone(), Game::default(), DramaDirection::default());
        let (points, context) = (&drama.file().points, Context::new(&game, state));
        let holds =
            |point: &usize| points[*point].when.as_ref().is_some_and(|when| context.holds(when));
        loop {
            // What would cut off others that came with it goes last.
            let due: PointSet = self.course.open().iter().filter(holds).collect();
            let rank = |point: &usize| (points[*point].ending, drama.closes(*point).meets(due));
            let Some(point) = due.iter().min_by_key(rank) else { break };
            self.happen(point, &mut direction);
        }
        if direction.happened.is_empty() { direction } else { self.decide(direction, workers) }
    }

    /// Lifts one denial that is in the player's way, if there is one. The manager counts on the
    /// player to do what is left before it lifts a denial, so call this when a player has long made
    /// no progress.
    pub fn relent(&mut self) -> DramaDirection {
        let lapsed = self.course.wait_out();
        if lapsed.is_empty() {
            let action = self.course.rescue(&self.drama).and_then(|choice| self.take(choice));
            return DramaDirection { action, ..DramaDirection::default() };
        }
        self.events.push(SavedEvent::Waited);
        DramaDirection {
            lapsed: self.names(lapsed).map(String::from).collect(),
            ..DramaDirection::default()
        }
    }

    fn allowed(&self, name: &str) -> Result<usize, Error> {
        let point = self.drama.point_named(name)?;
        if self.course.open().has(point) {
            return Ok(point);
        }
        let has_happened = |name: &String| self.happened().any(|happened| happened == name);
        let unmet = self.drama.file().points[point]
            .after
            .iter()
            .find(|need| !need.names().iter().any(has_happened));
        let mut story = self.course.order().iter().map(|earlier| usize::from(*earlier));
        let closer = story.find(|earlier| self.drama.closes(*earlier).has(point));
        Err(Error::new(match (closer, unmet) {
            _ if self.course.happened().has(point) => format!("{name} has happened already"),
            (Some(closer), _) => {
                format!("{name} cannot happen after {}", self.drama.point_name(closer))
            }
            (_, Some(need)) if !self.is_over() => {
                format!("{name} cannot happen before {}", need.names().join(" or "))
            }
            _ => format!("{name} cannot happen, since the story is over"),
        }))
    }

    fn happen(&mut self, point: usize, direction: &mut DramaDirection) {
        let (lapsed, name) = (self.course.happen(&self.drama, point), self.drama.point_name(point));
        direction.lapsed.extend(self.names(lapsed).map(String::from));
        direction.happened.push(name.into());
        self.events.push(SavedEvent::Happened(name.into()));
    }

    fn decide(&mut self, direction: DramaDirection, workers: &impl Workers) -> DramaDirection {
        let (drama, course) = (&*self.drama, &self.course);
        let choice = match &*self.policy {
            _ if course.is_over() => None,
            DramaPolicy::None => None,
            DramaPolicy::Search(search) => {
                search.decide(drama, course, workers).ok().map(|verdict| verdict.choice)
            }
            DramaPolicy::Tree(tree) => Some(tree.decide(drama, course)),
        };
        DramaDirection {
            action: self.take(choice.unwrap_or_else(|| course.least_intrusive(drama))),
            ..direction
        }
    }

    fn take(&mut self, choice: ManagerChoice) -> Option<DramaAction> {
        let action = self.drama.action(choice.action()?).clone();
        self.course.take(&self.drama, choice);
        self.events.push(SavedEvent::Took(action.name.clone()));
        let goal = action.goal.map(|goal| goal.to_string());
        Some(DramaAction {
            name: action.name,
            does: action.does,
            point: action.point,
            to: action.to,
            goal,
            actor: action.actor,
        })
    }

    fn names(&self, points: PointSet) -> impl Iterator<Item = &str> {
        points.iter().map(|point| self.drama.point_name(point))
    }

    /// The plot points so far, in order.
    pub fn happened(&self) -> impl Iterator<Item = &str> {
        self.course.order().iter().map(|point| self.drama.point_name((*point).into()))
    }

    /// The plot points that the ordering allows next and that are not denied.
    pub fn available(&self) -> impl Iterator<Item = &str> {
        self.names(self.course.available())
    }

    /// The plot points that the game is to keep from happening: those that the manager has denied,
    /// and those that another plot point has ruled out for good.
    pub fn denied(&self) -> impl Iterator<Item = &str> {
        self.names(self.course.denied() | self.course.closed())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn course(&self) -> &Playthrough {
        &self.course
    }

    /// Whether an ending has happened.
    pub fn is_over(&self) -> bool {
        self.course.is_over()
    }

    /// The finished story's quality, from 0 to 1.
    pub fn quality(&self) -> Option<f64> {
        self.is_over().then(|| self.drama.quality(&self.course))
    }

    #[cfg(feature = "cli")]
    pub(crate) fn save_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Saved>(generator)
    }

    /// The story so far, as one line of JSON to keep in the game's own save.
    pub fn save(&self) -> String {
        json::line(&Saved { format: FORMAT.tag(), events: self.events.clone() })
    }

    /// Replaces the story by one that was saved. Given the same plot points, it goes on exactly as
    /// it would have.
    ///
    /// # Errors
    /// If the text is not a save, or its story is not possible in this drama.
    pub fn restore(&mut self, saved: &str) -> Result<(), Error> {
        let Saved { events, .. } = FORMAT.parse(saved)?;
        let mut restored = self.clone();
        restored.restart();
        for (index, event) in events.iter().enumerate() {
            restored.replay(event).map_err(|error| error.at(format!("event {}", index + 1)))?;
        }
        *self = restored;
        Ok(())
    }

    fn replay(&mut self, event: &SavedEvent) -> Result<(), Error> {
        match event {
            SavedEvent::Happened(point) => {
                self.happen(self.allowed(point)?, &mut DramaDirection::default())
            }
            SavedEvent::Took(name) => {
                let choice = self.drama.choice_named(name)?;
                if !self.course.is_legal(&self.drama, choice) {
                    return Err(Error::new(format!(
                        "the action {name} is not legal at that point of the story"
                    )));
                }
                self.take(choice);
            }
            SavedEvent::Waited => {
                self.course.wait_out();
                self.events.push(SavedEvent::Waited);
            }
        }
        Ok(())
    }
}
