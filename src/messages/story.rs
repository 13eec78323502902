//! The requests and answers of a story's mediator.

use std::sync::{Arc, atomic::AtomicBool};

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::reply::Reply;
use crate::{
    embed::{CharacterReason, Mediator, Ruling, Speculation, Story},
    game::{Error, RawState, StateReader, json},
};

/// One story being mediated.
#[derive(Debug)]
pub struct StorySession {
    mediator: Mediator,
    states: StateReader,
    speculation: Option<Arc<Speculation>>,
    /// The players that joined by a request, each with the connection that it came from.
    joined: Vec<(String, usize)>,
    #[cfg(feature = "cli")]
    connections: usize,
}

/// Other fields are passed over, so that a game can send the ticks that it sends to a library.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct RequestFields<'a> {
    attempt: Option<AttemptRequest>,
    decide: Option<String>,
    /// Actions that several players tried at the same time.
    together: Option<Vec<String>>,
    /// A character that is a player from now on.
    join: Option<String>,
    leave: Option<String>,
    /// How many different plans to look for.
    alternatives: Option<usize>,
    /// Steps that are to be the plan.
    follow: Option<Vec<String>>,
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
    Together(Vec<String>),
    Join(String),
    Leave(String),
    Alternatives(usize),
    Follow(Vec<String>),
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
            fields.together.map(Self::Together),
            fields.join.map(Self::Join),
            fields.leave.map(Self::Leave),
            fields.alternatives.map(Self::Alternatives),
            fields.follow.map(Self::Follow),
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
                 \"state\", \"inspect\", \"save\", \"restore\", \"together\", \"join\", \"leave\", \"alternatives\" and \
                 \"follow\"",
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
    /// What the players can do.
    choices: Vec<String>,
    /// Why there is no plan.
    failure: Option<String>,
    /// In the order in which they joined.
    players: Vec<String>,
    /// Why the characters take the steps of the plan.
    reasons: Vec<CharacterReason>,
    /// The answer to `together`, in the order of settling.
    #[serde(skip_serializing_if = "Option::is_none")]
    rulings: Option<Vec<SettledAction>>,
    /// The answer to `alternatives`.
    #[serde(skip_serializing_if = "Option::is_none")]
    alternatives: Option<Vec<Vec<String>>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct SettledAction {
    /// As it was sent.
    action: String,
    ruling: Ruling,
    happened: Option<String>,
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
        Self {
            mediator: Mediator::new(story),
            states: StateReader::default(),
            speculation: None,
            joined: Vec::new(),
            #[cfg(feature = "cli")]
            connections: 0,
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn request_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <RequestFields<'_> as schemars::JsonSchema>::json_schema(generator)
    }

    /// A request that is refused changes nothing.
    pub fn answer(&mut self, line: &str, cancel: &AtomicBool) -> Result<String, Error> {
        self.answer_from(0, line, cancel)
    }

    /// Gives a number to one of several connections that share this session.
    #[cfg(feature = "cli")]
    pub fn connect(&mut self) -> usize {
        self.connections += 1;
        self.connections
    }

    /// Has the players leave that joined through a connection.
    #[cfg(feature = "cli")]
    pub fn disconnect(&mut self, connection: usize) {
        for (player, _) in self.joined.extract_if(.., |(_, from)| *from == connection) {
            // It fails only for a player whom a restored save does not have.
            let _ = self.mediator.leave(&player);
        }
    }

    pub fn answer_from(
        &mut self,
        connection: usize,
        line: &str,
        cancel: &AtomicBool,
    ) -> Result<String, Error> {
        let line = json::finite(line);
        self.respond(connection, &line, cancel)
            .map(|reply| json::line(&reply))
            .inspect_err(|_| _ = self.states.skip_line(&line))
    }

    fn respond(
        &mut self,
        connection: usize,
        line: &str,
        cancel: &AtomicBool,
    ) -> Result<Reply<StoryAnswer>, Error> {
        let (mut verdict, mut rulings, mut alternatives) = (None, None, None);
        match StoryRequest::read(line)? {
            StoryRequest::Attempt(AttemptRequest { action, now }) => {
                verdict = self.mediator.attempt(&action, now)?
            }
            StoryRequest::Decide(action) => verdict = Some(self.mediator.decide(&action, cancel)?),
            StoryRequest::Together(actions) => {
                let verdicts = self.mediator.decide_together(&actions, cancel)?.into_iter();
                let settled = verdicts.map(|(index, verdict)| SettledAction {
                    action: actions[index].clone(),
                    ruling: verdict.ruling,
                    happened: verdict.happened,
                });
                rulings = Some(settled.collect());
            }
            StoryRequest::Join(character) => {
                self.mediator.join(&character)?;
                if let Some(player) = self.mediator.players().pop() {
                    self.joined.retain(|(earlier, _)| *earlier != player);
                    self.joined.push((player, connection));
                }
            }
            StoryRequest::Leave(character) => self.mediator.leave(&character)?,
            StoryRequest::Alternatives(count) => {
                alternatives = Some(self.mediator.alternatives(count, cancel)?)
            }
            StoryRequest::Follow(steps) => self.mediator.follow(&steps, cancel)?,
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
            players: self.mediator.players(),
            reasons: self.mediator.reasons(),
            rulings,
            alternatives,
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
