//! The requests and answers of a story's mediator.

use std::sync::{Arc, atomic::AtomicBool};

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::reply::Reply;
use crate::{
    embed::{Mediator, Ruling, Speculation, Story},
    game::{Error, RawState, StateReader, json},
};

/// One story being mediated.
#[derive(Debug)]
pub struct StorySession {
    mediator: Mediator,
    states: StateReader,
    speculation: Option<Arc<Speculation>>,
}

/// Other fields are passed over, so that a game can send the ticks that it sends to a library.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct RequestFields<'a> {
    attempt: Option<AttemptRequest>,
    decide: Option<String>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    replan: Option<IgnoredAny>,
    observe: Option<String>,
    observe_fact: Option<Fact>,
    #[serde(borrow)]
    state: Option<RawState<'a>>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    inspect: Option<IgnoredAny>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    save: Option<IgnoredAny>,
    restore: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with \"action\" and \"now\"")]
#[serde(rename = "Attempt")]
struct AttemptRequest {
    action: String,
    now: f64,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with \"fact\" and \"holds\"")]
struct Fact {
    fact: String,
    holds: bool,
}

enum StoryRequest<'a> {
    Attempt(AttemptRequest),
    Decide(String),
    Replan,
    Observe(String),
    ObserveFact(Fact),
    State(RawState<'a>),
    Inspect,
    Save,
    Restore(String),
}

impl<'a> StoryRequest<'a> {
    fn read(line: &'a str) -> Result<Self, Error> {
        let fields: RequestFields<'a> = super::read(line)?;
        let requests = [
            fields.attempt.map(Self::Attempt),
            fields.decide.map(Self::Decide),
            fields.replan.map(|_| Self::Replan),
            fields.observe.map(Self::Observe),
            fields.observe_fact.map(Self::ObserveFact),
            fields.state.map(Self::State),
            fields.inspect.map(|_| Self::Inspect),
            fields.save.map(|_| Self::Save),
            fields.restore.map(Self::Restore),
        ];
        let mut requests = requests.into_iter().flatten();
        requests.next().filter(|_| requests.next().is_none()).ok_or_else(|| {
            Error::new(
                "a request holds exactly one of \"attempt\", \"decide\", \"replan\", \"observe\", \"observe_fact\", \
                 \"state\", \"inspect\", \"save\" and \"restore\"",
            )
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Course")]
pub(crate) struct StoryAnswer {
    /// Null unless an action of the player has been ruled on.
    ruling: Option<Ruling>,
    /// The action that took place, if any did.
    happened: Option<String>,
    /// All that remains to be done, or null while there is no plan.
    plan: Option<Vec<String>>,
    /// The steps that other characters can start.
    cues: Vec<String>,
    /// What the player can do.
    choices: Vec<String>,
    /// Why there is no plan.
    failure: Option<String>,
}

// A line of `story play --stdio`.
#[cfg(feature = "cli")]
#[derive(Serialize, schemars::JsonSchema)]
pub(crate) struct TurnAnswer {
    pub ruling: Ruling,
    /// The action that took place, if any did.
    pub happened: Option<String>,
    /// All that remains to be done after it.
    pub plan: Vec<String>,
    /// Why the ending is out of reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost: Option<String>,
    /// Why the line could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl StorySession {
    pub fn new(story: &Story) -> Self {
        Self { mediator: Mediator::new(story), states: StateReader::default(), speculation: None }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn request_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <RequestFields<'_> as schemars::JsonSchema>::json_schema(generator)
    }

    /// A request that is refused changes nothing.
    pub fn answer(&mut self, line: &str, cancel: &AtomicBool) -> Result<String, Error> {
        let line = json::finite(line);
        self.respond(&line, cancel)
            .map(|reply| json::line(&reply))
            .inspect_err(|_| _ = self.states.skip_line(&line))
    }

    fn respond(&mut self, line: &str, cancel: &AtomicBool) -> Result<Reply<StoryAnswer>, Error> {
        let mut verdict = None;
        match StoryRequest::read(line)? {
            StoryRequest::Attempt(AttemptRequest { action, now }) => {
                verdict = self.mediator.attempt(&action, now)?
            }
            StoryRequest::Decide(action) => verdict = Some(self.mediator.decide(&action, cancel)?),
            StoryRequest::Replan => self.mediator.replan(cancel)?,
            StoryRequest::Observe(action) => self.mediator.observe(&action)?,
            StoryRequest::ObserveFact(Fact { fact, holds }) => {
                self.mediator.observe_fact(&fact, holds)?
            }
            StoryRequest::State(state) => {
                self.mediator.observe_state(&self.states.read_at(None, state)?)
            }
            StoryRequest::Inspect => {}
            StoryRequest::Save => return Ok(Reply::Saved { saved: self.mediator.save() }),
            StoryRequest::Restore(saved) => {
                self.mediator.restore(&saved).map_err(|error| error.at("\"restore\""))?;
                self.states = StateReader::default();
            }
        }
        Ok(Reply::Usual(StoryAnswer {
            ruling: verdict.as_ref().map(|verdict| verdict.ruling),
            happened: verdict.and_then(|verdict| verdict.happened),
            plan: self.mediator.plan(),
            cues: self.mediator.cues(),
            choices: self.mediator.choices(),
            failure: self.mediator.failure(),
        }))
    }

    /// Takes in a plan that was found meanwhile, and gives the latest planning ahead, which may be
    /// done already.
    pub fn speculation(&mut self) -> Option<Arc<Speculation>> {
        if let Some(new) = self.mediator.speculation() {
            self.speculation = Some(Arc::new(new));
        }
        self.speculation.clone()
    }
}
