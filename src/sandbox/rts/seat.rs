use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Executor, Observer, Order, Primitive, Recorder, Script, Side, UnitId, World};
use crate::{
    game::{Ended, Error, State, Tick},
    trace::Entry,
};

/// Who gives a side's orders.
#[derive(Clone, Debug)]
pub enum Player {
    /// Whoever calls [`super::Match::order`].
    Human,
    Script(Script),
}

enum Mind {
    Human,
    Script(Script, Box<ChaCha8Rng>),
}

/// One side of one game: its player, its orders and its recording.
pub struct Seat {
    mind: Mind,
    executor: Executor,
    /// Made when a state is first needed, which for a script that is not recorded is never.
    observer: Option<Observer>,
    recorder: Option<Recorder>,
    /// The orders of this cycle, at most one for each unit.
    orders: Vec<(UnitId, Order)>,
    /// The world has changed since the player was last asked.
    stale: bool,
}

impl Seat {
    pub fn new(player: &Player, side: Side, seed: u64) -> Result<Self, Error> {
        let mind = match player {
            Player::Human => Mind::Human,
            Player::Script(script) => {
                let mut luck = ChaCha8Rng::seed_from_u64(seed);
                luck.set_stream(1 + side as u64);
                Mind::Script(*script, Box::new(luck))
            }
        };
        let executor = Executor::new(side);
        Ok(Self { mind, executor, observer: None, recorder: None, orders: Vec::new(), stale: true })
    }

    /// Takes an order, which is given and recorded in the next [`Self::play`].
    pub fn order(&mut self, world: &World, unit: UnitId, order: Order) -> Result<(), Error> {
        order.check(world, self.executor.side(), unit)?;
        self.orders.retain(|(other, _)| *other != unit);
        self.orders.push((unit, order));
        Ok(())
    }

    /// A unit's latest order, if it is not over.
    pub fn order_of(&self, unit: UnitId) -> Option<Order> {
        let taken = self.orders.iter().find(|(other, _)| *other == unit);
        taken.map(|(_, order)| *order).or_else(|| self.executor.order_of(unit))
    }

    /// The stock that is not promised, counting the orders that were taken in this cycle.
    pub fn stock(&self, world: &World) -> i32 {
        let mut ahead = self.executor.clone();
        for (unit, order) in &self.orders {
            ahead.give(world, *unit, *order).ok();
        }
        ahead.stock(world)
    }

    /// The world as this side sees it now.
    pub fn state(&self, world: &World) -> State {
        let mut observer = self.observer.clone().unwrap_or_else(|| Observer::new(world, self.executor.side()));
        observer.look(world, self.executor.stock(world));
        observer.state().clone()
    }

    pub fn record(&mut self) {
        self.recorder.get_or_insert_default();
        self.stale = true;
    }

    /// What was recorded since the last call.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        self.recorder.as_mut().map(Recorder::take).unwrap_or_default()
    }

    /// Plays one cycle, adding the side's primitive actions. `changed` may be false only if no action has completed
    /// since the last call.
    #[inline]
    pub fn play(&mut self, world: &World, changed: bool, primitives: &mut Vec<(UnitId, Primitive)>) {
        self.stale |= changed;
        if self.stale || !self.orders.is_empty() || self.executor.is_due(world.time()) {
            self.decide(world);
            self.executor.act(world, primitives);
        }
    }

    fn decide(&mut self, world: &World) {
        self.executor.review(world);
        self.stale = false;
        if let Mind::Script(script, luck) = &mut self.mind {
            script.decide(world, &self.executor, luck, &mut self.orders);
        }
        let tick = self.moment(world, false);
        self.executor.clear_ended();
        if let (Some(recorder), Some(tick)) = (&mut self.recorder, tick) {
            recorder.note(tick, &self.orders, world.table());
        }
        for (unit, order) in self.orders.drain(..) {
            // The executor reports a refusal as a failed order.
            self.executor.give(world, unit, order).ok();
        }
    }

    /// Closes the recording with the last state, in which the game's result shows.
    pub fn finish(&mut self, world: &World) {
        self.executor.review(world);
        self.orders.clear();
        let tick = self.moment(world, true);
        self.executor.clear_ended();
        if let (Some(recorder), Some(tick)) = (&mut self.recorder, tick) {
            recorder.note(tick, &[], world.table());
        }
    }

    /// This cycle as a tick, if anyone listens and it is a moment of choice: orders are given or have ended, or the
    /// state has changed while a unit is free to act.
    fn moment(&mut self, world: &World, last: bool) -> Option<Tick> {
        self.recorder.as_ref()?;
        let side = self.executor.side();
        let eventful = last || !self.orders.is_empty() || !self.executor.ended().is_empty();
        if !eventful && world.units_of(side).all(|unit| unit.pending.is_some()) {
            return None;
        }
        let observer = self.observer.get_or_insert_with(|| Observer::new(world, side));
        let changed = observer.look(world, self.executor.stock(world));
        (changed || eventful).then(|| {
            let mut tick = Tick::new(world.time(), observer.state().clone());
            tick.ended.extend(self.executor.ended().iter().map(|(unit, ok)| Ended::new(unit.to_string(), *ok)));
            tick
        })
    }
}
