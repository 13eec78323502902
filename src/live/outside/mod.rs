//! A game in a program of its own, which connects to the window and speaks the line protocol.
//!
//! Each of its lines is a step. The game waits for its answer, so a pause in the window is a pause in the game. Its
//! lines are kept, and the past is seen by answering them again.

mod link;
mod setup;
mod spool;

use std::{rc::Rc, sync::Arc};

use serde::{Deserialize, de::IgnoredAny};

pub use setup::{HELD, OutsideSetup};

use self::{link::Link, spool::Cursor};
use super::{Ending, LiveGame, Pilot, Remote, pilot::Witnessed};
use crate::{
    game::{Action, Call, Context, Error, Game, Name, State, Tick, json},
    library::Library,
    messages::Session,
    planner::{Actors, Planner},
    trace::Header,
};

#[derive(Clone)]
struct Outside {
    link: Rc<Link>,
    cursor: Cursor,
    /// Made for the first line, when it is known whether a library plays.
    session: Option<Session>,
    last: Tick,
    /// The actors of the agents that the game has started.
    actors: Vec<Name>,
    rate: f32,
}

/// What a line may hold beside a request.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    format: Option<IgnoredAny>,
    actions: Vec<Deed>,
    image: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an action: an object with \"actor\" and \"name\"")]
struct Deed {
    #[serde(flatten)]
    action: Action,
    #[serde(default)]
    goals: Vec<Call>,
}

impl Extras {
    fn read(line: &str) -> Result<Self, Error> {
        // Most lines have none, and are not parsed twice.
        if !["\"format\"", "\"actions\"", "\"image\""].iter().any(|key| line.contains(key)) {
            return Ok(Self::default());
        }
        serde_json::from_str(line)
            .map_err(|error| json::unlocated(&error).at(format!("column {}", error.column())))
    }

    fn witnessed(self, game: &Game) -> Result<Witnessed, Error> {
        let check = |Deed { action, goals }| {
            game.conform_action(&action)?;
            Ok((
                action,
                goals.iter().map(|goal| game.conform_goal(goal)).collect::<Result<_, _>>()?,
            ))
        };
        let actions = self.actions.into_iter().map(check).collect::<Result<_, Error>>();
        Ok(Witnessed {
            actions: actions.map_err(|error| error.at("\"actions\""))?,
            image: self.image,
        })
    }
}

impl Outside {
    fn answer(&mut self, line: &str, pilot: &mut Pilot) -> Result<String, Error> {
        let (line, game) = (&*json::finite(line), pilot.game.clone());
        let extras = Extras::read(line).inspect_err(|_| self.note_refused(line, pilot))?;
        if extras.format.is_some() {
            let header = Header::from_line(line)?;
            if header.game != game.name {
                return Err(Error::new(format!(
                    "this is a header for {}, and the game is {}",
                    header.game, game.name
                )));
            }
            // As after a `start`, time may begin again.
            self.session.take_if(|_| pilot.planner.is_none());
            return Ok(json::line(&serde_json::json!({"actions": [], "status": "running"})));
        }
        let mut witnessed =
            extras.witnessed(&game).inspect_err(|_| self.note_refused(line, pilot))?;
        let session = self.session.get_or_insert_with(|| session_for(pilot));
        let mut lent = pilot.planner.take();
        let plays = lent.is_some();
        if let Some(planner) = &mut lent {
            std::mem::swap(planner, session.planner_mut());
        }
        let answer = session.answer_with(line, &mut |planner, tick| {
            let mut actors = witnessed.actions.iter().map(|(action, _)| &action.actor);
            if let Some(absent) = actors.find(|actor| tick.state.entity(actor).is_none()) {
                return Err(
                    Error::new(format!("the state has no entity {absent}")).at("\"actions\"")
                );
            }
            (self.last, self.actors) = (tick.clone(), actors_of(planner, &tick.state));
            pilot.decide_with(plays.then_some(planner), tick, std::mem::take(&mut witnessed))
        });
        if let Some(planner) = &mut lent {
            std::mem::swap(planner, session.planner_mut());
        }
        pilot.planner = lent;
        if plays { answer } else { answer.map(still_running) }
    }

    fn note_refused(&mut self, line: &str, pilot: &Pilot) {
        self.session.get_or_insert_with(|| session_for(pilot)).note_refused(line);
    }
}

fn session_for(pilot: &Pilot) -> Session {
    let empty = || Arc::new(Library::empty((*pilot.game).clone()));
    let mut session =
        Session::new(&pilot.planner.as_ref().map_or_else(empty, |it| it.library().clone()), 0);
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
    let teams: Vec<&Actors> =
        planner.agents().filter_map(|(agent, _)| planner.actors(agent)).collect();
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

impl LiveGame for Outside {
    fn time(&self) -> f64 {
        self.last.time
    }

    fn rate(&self) -> f32 {
        self.rate
    }

    fn step(&mut self, pilot: &mut Pilot) -> Result<bool, Error> {
        let is_new = self.link.is_at_end(self.cursor);
        let Some(line) = self.link.next_line(&mut self.cursor)? else { return Ok(false) };
        let answer = self.answer(&line, pilot);
        if is_new {
            self.link.reply(answer);
        }
        Ok(true)
    }

    fn state(&self) -> State {
        self.last.state.clone()
    }

    fn actors(&self) -> Vec<Name> {
        self.actors.clone()
    }

    fn snapshot(&self) -> Box<dyn LiveGame> {
        Box::new(self.clone())
    }

    fn ending(&self) -> Option<Ending> {
        (self.link.is_closed() && self.link.is_at_end(self.cursor)).then_some(Ending::Over)
    }

    fn remote(&self) -> Option<&dyn Remote> {
        Some(&*self.link)
    }
}
