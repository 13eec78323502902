//! The agent's end of microRTS's socket protocol: a library plays the real game through a sandbox
//! [`Seat`].

use std::{
    io::{BufRead, Read, Write},
    sync::Arc,
};

use super::{
    document::{Language, Node},
    read_unit_table, schema,
};
use crate::{
    game::{Error, limits},
    library::Library,
    sandbox::rts::{Fog, Ground, Player, Primitive, Seat, Side, UnitId, UnitTable, World},
};

/// In XML, a state under fog has a root element of its own.
const STATE_UNDER_FOG: &str = "rts.PartiallyObservableGameState";

/// Answers one connection's requests, for any number of games, until it closes. Bad input ends it
/// with an error.
pub fn serve_connection(
    library: &Arc<Library>,
    seed: u64,
    reader: impl BufRead,
    mut writer: impl Write,
) -> Result<(), Error> {
    let player = Player::Library(library.clone()).for_fog();
    player.check()?;
    let table = Arc::new(UnitTable::standard());
    let mut session = Session { player, seed, table, ground: None, games: [None, None] };
    let mut lines = Lines { reader, number: 0 };
    let mut answer = String::from("Playact");
    loop {
        // One write, since a line sent in two parts waits for an acknowledgement in between.
        answer.push('\n');
        let sent = writer.write_all(answer.as_bytes()).and_then(|()| writer.flush());
        sent.map_err(|error| Error::new(format!("cannot answer: {error}")))?;
        let next = lines.next().and_then(|request| {
            request.map(|request| session.answer(&request, &mut lines)).transpose()
        });
        match next.map_err(|error| error.at(format!("line {} from the game", lines.number)))? {
            Some(next) => answer = next,
            None => return Ok(()),
        }
    }
}

struct Lines<R> {
    reader: R,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// The next line that is not blank.
    fn next(&mut self) -> Result<Option<String>, Error> {
        loop {
            let mut line = String::new();
            self.number += 1;
            match self.reader.by_ref().take(limits::LINE.max as u64 + 1).read_line(&mut line) {
                Ok(0) => return Ok(None),
                Ok(length) if length > limits::LINE.max && !line.ends_with('\n') => {
                    return Err(limits::LINE.error());
                }
                Ok(_) if line.trim().is_empty() => {}
                Ok(_) => return Ok(Some(line)),
                Err(error) => return Err(Error::new(format!("cannot read it: {error}"))),
            }
        }
    }
}

struct Session {
    player: Player,
    seed: u64,
    table: Arc<UnitTable>,
    /// The last that was sent, for states that leave it out.
    ground: Option<Arc<Ground>>,
    /// By side: its seat, and the last world that it saw.
    games: [Option<(Seat, World)>; 2],
}

impl Session {
    fn answer(&mut self, request: &str, lines: &mut Lines<impl BufRead>) -> Result<String, Error> {
        let mut words = request.split_whitespace();
        let verb = words.next().unwrap_or_default();
        let mut payload = || {
            lines.next()?.ok_or_else(|| Error::new(format!("the connection closed after {verb}")))
        };
        match verb {
            "budget" => {}
            "utt" => {
                let table = read_unit_table(&payload()?)?;
                if table != *self.table {
                    (self.table, self.games) = (Arc::new(table), [None, None]);
                }
            }
            "preGameAnalysis" => {
                self.read_state(&payload()?)?;
                self.games = [None, None];
            }
            "getAction" => {
                let side = words.next().and_then(|word| word.parse().ok()).filter(|side| *side < 2);
                let side = side.ok_or_else(|| Error::new("getAction needs a player, 0 or 1"))?;
                let state = payload()?;
                let world = self.read_state(&state)?;
                return Ok(write_actions(
                    &self.play(side, world)?,
                    &self.table,
                    Language::of(&state),
                ));
            }
            "gameOver" => self.games = [None, None],
            _ => {
                let known = "budget, utt, preGameAnalysis, getAction and gameOver";
                return Err(Error::new(format!(
                    "\"{verb:.40}\" is not a request; those are {known}"
                )));
            }
        }
        Ok("ack".into())
    }

    fn read_state(&mut self, text: &str) -> Result<World, Error> {
        let root = if text.contains(STATE_UNDER_FOG) { STATE_UNDER_FOG } else { "rts.GameState" };
        let node = Node::parse(text, root, "game state")?;
        let time = node.amount("time", 0)?;
        let mut world = schema::world(
            node.child(schema::STATE, "pgs")?,
            &self.table,
            time,
            self.ground.as_ref(),
        )?;
        self.ground = Some(world.ground().clone());
        for pending in node.find("actions").iter().flat_map(|actions| &actions.children) {
            if let Some(&unit) = world.unit(schema::unit_id(pending, "ID")?) {
                let primitive = schema::primitive(
                    pending.child("UnitAction", "action")?,
                    unit.kind,
                    &self.table,
                )?;
                world.set_under_way(unit.id, primitive, pending.amount("time", 0)?);
            }
        }
        Ok(world)
    }

    /// An action for each of the side's free units.
    fn play(&mut self, side: Side, mut world: World) -> Result<Vec<(UnitId, Primitive)>, Error> {
        // A new game need not be announced.
        let goes_on = |last: &World| last.time() <= world.time() && last.ground() == world.ground();
        let game = self.games[side].take().filter(|(_, last)| goes_on(last));
        // Nor need fog be. It is assumed until the game shows a unit that the side cannot see.
        if game.as_ref().is_none_or(|(_, last)| last.fog() != Fog::Off) {
            let sees = world.sight_of(side);
            if world.units().iter().all(|unit| sees(unit.cell)) {
                world.set_fog(Fog::Applied);
            }
        }
        let mut seat = match game {
            Some((seat, last)) => {
                world.count_deliveries_since(&last);
                seat
            }
            None => Seat::new(&self.player, side, self.seed)?,
        };
        let mut actions = Vec::new();
        seat.play(&world, true, &mut actions);
        let wait = Primitive::Wait(quiet_cycles(&world).min(seat.due() - world.time()).max(1));
        let idle = world
            .units_of(side)
            .filter(|unit| unit.pending.is_none() && actions.iter().all(|(id, _)| *id != unit.id));
        let waits: Vec<_> = idle.map(|unit| (unit.id, wait)).collect();
        actions.extend(waits);
        self.games[side] = Some((seat, world));
        Ok(actions)
    }
}

/// The cycles before any action, pending or yet to be issued, can complete. An idle unit misses
/// nothing by waiting them out, and the game is spared asking in each.
fn quiet_cycles(world: &World) -> i32 {
    let pending = world
        .units()
        .iter()
        .filter_map(|unit| unit.pending)
        .map(|pending| pending.end - world.time());
    let types = world.table().types.iter();
    let fresh = types
        .flat_map(|kind| [kind.move_time, kind.attack_time, kind.harvest_time, kind.produce_time]);
    pending.chain(fresh).min().unwrap_or(1)
}

fn write_actions(actions: &[(UnitId, Primitive)], table: &UnitTable, language: Language) -> String {
    let written = actions.iter().map(|(id, primitive)| {
        let fields = schema::primitive_fields(*primitive, table);
        match language {
            Language::Json => serde_json::json!({"unitID": id, "unitAction": fields}).to_string(),
            Language::Xml => {
                let attributes = fields.iter().map(|(name, value)| {
                    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
                    format!(" {name}=\"{}\"", quick_xml::escape::escape(text))
                });
                format!(
                    "<action unitID=\"{id}\"><UnitAction{}></UnitAction></action>",
                    attributes.collect::<String>()
                )
            }
        }
    });
    match language {
        Language::Json => format!("[{}]", written.collect::<Vec<_>>().join(",")),
        Language::Xml => format!("<PlayerAction>{}</PlayerAction>", written.collect::<String>()),
    }
}
