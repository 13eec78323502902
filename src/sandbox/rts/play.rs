use super::{
    Engine, Entrant, Fog, Guide, NAME, Order, Player, Primitive, Script, Seat, Side, UnitId, World,
};
use crate::{
    game::{Error, State},
    trace::{Entry, Trace},
};

/// A game that has gone on for this many cycles is a draw.
const CYCLE_LIMIT: i32 = 5000;

/// The world in which a game starts.
#[derive(Clone, Debug)]
pub struct Map {
    pub name: String,
    pub world: World,
}

impl Map {
    /// The same map, to be played with or without fog of war.
    #[must_use]
    pub fn with_fog(mut self, is_on: bool) -> Self {
        self.world.set_fog(if is_on { Fog::On } else { Fog::Off });
        self
    }

    pub fn has_fog(&self) -> bool {
        self.world.fog() != Fog::Off
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchResult {
    Won(Side),
    Draw,
}

/// One game between two players.
#[derive(Clone)]
pub struct Match {
    engine: Engine,
    seats: [Seat; 2],
    limit: i32,
    changed: bool,
    primitives: Vec<(UnitId, Primitive)>,
}

impl Match {
    /// The same map, players, seed and orders give the same game.
    pub fn new(map: &Map, players: [&Player; 2], seed: u64) -> Result<Self, Error> {
        let seat = |side: Side| match map.world.fog() {
            Fog::Off => Seat::new(players[side], side, seed),
            _ => Seat::new(&players[side].for_fog(), side, seed),
        };
        let seats = [seat(0)?, seat(1)?];
        let engine = Engine::new(map.world.clone(), seed);
        Ok(Self { engine, seats, limit: CYCLE_LIMIT, changed: true, primitives: Vec::new() })
    }

    /// A game with `player` on `side`.
    pub fn between(
        map: &Map,
        player: &Player,
        side: Side,
        opponent: &Player,
        seed: u64,
    ) -> Result<Self, Error> {
        Self::new(map, if side == 0 { [player, opponent] } else { [opponent, player] }, seed)
    }

    /// Calls the draw at another cycle than the 5,000th.
    #[must_use]
    pub fn with_limit(mut self, cycles: i32) -> Self {
        self.limit = cycles;
        self
    }

    pub fn world(&self) -> &World {
        self.engine.world()
    }

    pub fn seat(&self, side: Side) -> &Seat {
        &self.seats[side]
    }

    pub fn seat_mut(&mut self, side: Side) -> &mut Seat {
        &mut self.seats[side]
    }

    /// `None` while the game goes on.
    #[inline]
    pub fn result(&self) -> Option<MatchResult> {
        let over = self.engine.is_over() || self.world().time() >= self.limit;
        over.then(|| self.engine.winner().map_or(MatchResult::Draw, MatchResult::Won))
    }

    /// Plays one cycle, unless the game is over.
    #[inline]
    pub fn step(&mut self) {
        if self.result().is_some() {
            return;
        }
        for seat in &mut self.seats {
            seat.play(self.engine.world(), self.changed, &mut self.primitives);
        }
        self.advance();
        if self.result().is_some() {
            for seat in &mut self.seats {
                seat.finish(self.engine.world());
            }
        }
    }

    /// Plays one cycle in which `guide` decides for a side. Given a library's decisions, the game
    /// is identical to the one that the library would play from the seat.
    pub fn step_guided(&mut self, side: Side, mut guide: Guide<'_>) {
        if self.result().is_some() {
            return;
        }
        for (index, seat) in self.seats.iter_mut().enumerate() {
            match index == side {
                true => seat.play_guided(
                    self.engine.world(),
                    self.changed,
                    &mut guide,
                    &mut self.primitives,
                ),
                false => seat.play(self.engine.world(), self.changed, &mut self.primitives),
            }
        }
        self.advance();
        if self.result().is_some() {
            self.seats[side].finish_guided(self.engine.world(), &mut guide);
        }
    }

    #[inline]
    fn advance(&mut self) {
        for (unit, primitive) in self.primitives.drain(..) {
            self.engine.issue(unit, primitive);
        }
        self.changed = self.engine.advance();
    }

    /// Plays to the end.
    pub fn run(&mut self) -> MatchResult {
        loop {
            match self.result() {
                Some(verdict) => return verdict,
                None => self.step(),
            }
        }
    }

    /// Orders a unit at the present cycle, or says in a player's words why it cannot be done. The
    /// order shows in [`Self::order_of`] at once, and is recorded by the next [`Self::step`].
    pub fn order(&mut self, side: Side, unit: UnitId, order: Order) -> Result<(), Error> {
        self.seats[side].order(self.engine.world(), unit, order)
    }

    pub fn order_of(&self, unit: UnitId) -> Option<Order> {
        self.seats.iter().find_map(|seat| seat.order_of(unit))
    }

    /// What a side can still spend.
    pub fn stock(&self, side: Side) -> i32 {
        self.seats[side].stock(self.world())
    }

    /// The world as a side's trace or library sees it.
    pub fn state(&self, side: Side) -> State {
        self.seats[side].state(self.world())
    }

    /// Starts recording a side.
    pub fn record(&mut self, side: Side) {
        self.seats[side].record();
    }

    /// The entries of a recorded side since the last call. The game's end adds one with the last
    /// state.
    pub fn take_entries(&mut self, side: Side) -> Vec<Entry> {
        self.seats[side].take_entries()
    }
}

/// Plays a game and records a script's side of it, as a trace that says that it is scripted.
pub fn demonstrate(
    script: Script,
    map: &Map,
    opponent: &Entrant,
    side: Side,
    seed: u64,
) -> Result<(Trace, MatchResult), Error> {
    let mut game = Match::between(map, &Player::Script(script), side, &opponent.player, seed)?;
    game.record(side);
    let verdict = game.run();
    let mut trace = Trace::new(script.name(), NAME);
    trace.header.about = format!(
        "Scripted: the built-in {} as player {side} against {} on {}{}.",
        script.name(),
        opponent.name,
        map.name,
        if map.has_fog() { ", under fog" } else { "" }
    );
    trace.entries = game.take_entries(side);
    Ok((trace, verdict))
}
