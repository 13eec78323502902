//! Answers an outside game's lines. The same lines, with the same inputs from the author, always
//! get the same answers.

use std::sync::Arc;

use serde::{Deserialize, de::IgnoredAny};

use super::level::Level;
use crate::{
    game::{Action, Call, Context, Error, Game, Name, State, Tick, json},
    library::Library,
    live::{Controller, controller::RemoteInput},
    messages::AgentsSession,
    planner::{Actors, Planner},
    trace::Header,
};

#[derive(Clone, Default)]
pub struct Conversation {
    /// Made for the first line, when it is known whether a library plays.
    session: Option<AgentsSession>,
    pub last: Tick,
    /// The actors of the agents that the game has started.
    pub actors: Vec<Name>,
    /// In a run of one level, which the game must ask for.
    pub level: Option<Level>,
}

/// What a line may hold beside a request.
#[derive(Default, Deserialize)]
#[serde(default)]
struct LineExtras {
    format: Option<IgnoredAny>,
    actions: Vec<ReportedAction>,
    image: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an action: an object with \"actor\" and \"name\"")]
struct ReportedAction {
    #[serde(flatten)]
    action: Action,
    #[serde(default)]
    goals: Vec<Call>,
}

impl LineExtras {
    fn read(line: &str) -> Result<Self, Error> {
        // Most lines have none, and are not parsed twice.
        if !["\"format\"", "\"actions\"", "\"image\""].iter().any(|key| line.contains(key)) {
            return Ok(Self::default());
        }
        serde_json::from_str(line)
            .map_err(|error| json::unlocated(&error).at(format!("column {}", error.column())))
    }

    fn remote_input(self, game: &Game) -> Result<RemoteInput, Error> {
        let check = |ReportedAction { action, goals }| {
            game.conform_action(&action)?;
            Ok((
                action,
                goals.iter().map(|goal| game.conform_goal(goal)).collect::<Result<_, _>>()?,
            ))
        };
        let actions = self.actions.into_iter().map(check).collect::<Result<_, Error>>();
        Ok(RemoteInput {
            actions: actions.map_err(|error| error.at("\"actions\""))?,
            image: self.image,
        })
    }
}

impl Conversation {
    pub fn new(level: Option<u64>) -> Self {
        Self { level: level.map(Level::Unasked), ..Self::default() }
    }

    /// As it would be after this line, if that is a tick of this time or later.
    pub fn at_tick(&self, line: &str, controller: &Controller, time: f64) -> Option<Self> {
        let (mut after, mut controller) = (self.clone(), controller.clone());
        after.answer(line, &mut controller).ok()?;
        let is_tick = !controller.take_report().entries.is_empty();
        (is_tick && after.last.time >= time).then_some(after)
    }

    pub fn answer(&mut self, line: &str, controller: &mut Controller) -> Result<String, Error> {
        if let Some(reply) = self.level.as_mut().and_then(|level| level.answer(line)) {
            return reply;
        }
        let (line, game) = (&*json::finite(line), controller.game.clone());
        let extras = LineExtras::read(line).inspect_err(|_| self.note_refused(line, controller))?;
        if extras.format.is_some() {
            let header = Header::from_line(line)?;
            if header.game != game.name {
                return Err(Error::new(format!(
                    "this is a header for {}, and the game is {}",
                    header.game, game.name
                )));
            }
            // As after a `start`, time may begin again.
            self.session.take_if(|_| controller.planner.is_none());
            return Ok(json::line(&serde_json::json!({"actions": [], "status": "running"})));
        }
        let mut remote_input =
            extras.remote_input(&game).inspect_err(|_| self.note_refused(line, controller))?;
        let session = self.session.get_or_insert_with(|| session_for(controller));
        let mut lent = controller.planner.take();
        let plays = lent.is_some();
        if let Some(planner) = &mut lent {
            std::mem::swap(planner, session.planner_mut());
        }
        let answer = session.answer_with(line, &mut |planner, tick| {
            let mut actors = remote_input.actions.iter().map(|(action, _)| &action.actor);
            if let Some(absent) = actors.find(|actor| tick.state.entity(actor).is_none()) {
                return Err(
                    Error::new(format!("the state has no entity {absent}")).at("\"actions\"")
                );
            }
            (self.last, self.actors) = (tick.clone(), actors_of(planner, &tick.state));
            controller.decide_with(
                plays.then_some(planner),
                tick,
                std::mem::take(&mut remote_input),
            )
        });
        if let Some(planner) = &mut lent {
            std::mem::swap(planner, session.planner_mut());
        }
        controller.planner = lent;
        if plays { answer } else { answer.map(still_running) }
    }

    fn note_refused(&mut self, line: &str, controller: &Controller) {
        self.session.get_or_insert_with(|| session_for(controller)).note_refused(line);
    }
}

fn session_for(controller: &Controller) -> AgentsSession {
    let empty = || Arc::new(Library::empty((*controller.game).clone()));
    let mut session = AgentsSession::new(
        &controller.planner.as_ref().map_or_else(empty, |it| it.library().clone()),
        0,
    );
    session.admit_ticks();
    session
}

/// A recording goes on for as long as the game does, whether or not that has started an agent.
fn still_running(answer: String) -> String {
    let Ok(mut reply) = serde_json::from_str::<serde_json::Value>(&answer) else { return answer };
    if let Some(status) = reply.get_mut("status") {
        *status = "running".into();
    }
    reply.to_string()
}

/// A game that has started no agent has not said who can act, and so anything may.
fn actors_of(planner: &Planner, state: &State) -> Vec<Name> {
    let teams: Vec<&Actors> = planner.teams().map(|(.., actors)| actors).collect();
    let context = Context::new(&planner.library().game, state);
    let acting = state.of_kind(None).filter(|entity| {
        teams.is_empty()
            || teams.iter().any(|team| match team {
                Actors::These(ids) => ids.contains(&entity.id),
                Actors::Where(condition) => {
                    Context { actor: Some(entity), ..context }.eval_on(condition, entity).holds()
                }
            })
    });
    acting.map(|entity| entity.id.clone()).collect()
}
