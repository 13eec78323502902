use std::{borrow::Cow, sync::Arc};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{
    Executor, Fog, NAME, Observer, Order, Primitive, Recorder, Script, Side, SideMemory, UnitId,
    World,
};
use crate::{
    game::{Error, Expr, State, Tick},
    library::Library,
    planner::{Actors, Decision, Planner},
    trace::Entry,
};

/// What a library's agent is called in its seat's planner.
pub const AGENT: &str = "player";

/// Who gives a side's orders.
#[derive(Clone, Debug)]
pub enum Player {
    /// Whoever calls [`super::Match::order`].
    Human,
    Script(Script),
    /// Pursues the library's top goal with all of the side's units.
    Library(Arc<Library>),
}

impl Player {
    /// Says why this player cannot play the RTS, if it cannot.
    pub fn check(&self) -> Result<(), Error> {
        Seat::new(self, 0, 0).map(drop)
    }
}

#[derive(Clone)]
enum Controller {
    Human,
    Script(Script, Box<ChaCha8Rng>),
    Library(Box<Planner>),
}

fn start_planner(library: &Arc<Library>, seed: u64) -> Result<Planner, Error> {
    if library.game.name != NAME {
        return Err(Error::new(format!(
            "this library plays {}, and the game here is {NAME}",
            library.game.name
        )));
    }
    let top = library.top.clone().or_else(|| library.game.root_goal());
    let top = top.ok_or_else(|| Error::new("this library has no top goal to pursue"))?;
    let mut planner = Planner::new(library.clone(), seed);
    planner.start(AGENT, &top, own_units())?;
    Ok(planner)
}

/// The actors of a library that plays a side.
pub fn own_units() -> Actors {
    Actors::Where(Expr::Name("mine".into()))
}

/// The seed of a side's planner in a game of this seed.
pub fn planner_seed(seed: u64, side: Side) -> u64 {
    seed.wrapping_mul(2) + side as u64
}

/// A callback that decides for a side, at the moments at which a library in its seat would.
pub struct Guide<'a> {
    /// Call it in this cycle even if nothing has happened.
    pub eager: bool,
    pub decide: &'a mut dyn FnMut(&Tick) -> Decision,
}

/// A side's view of the world, which its memory takes in.
#[inline]
fn look<'a>(memory: &mut Option<SideMemory>, world: &'a World, side: Side) -> Cow<'a, World> {
    if world.fog() == Fog::Off {
        return Cow::Borrowed(world);
    }
    Cow::Owned(memory.get_or_insert_with(|| SideMemory::new(world, side)).view(world))
}

/// One side of one game: its player, its orders and its recording.
#[derive(Clone)]
pub struct Seat {
    controller: Controller,
    executor: Executor,
    /// Made when a state is first needed, which for a script that is not recorded is never.
    observer: Option<Observer>,
    recorder: Option<Recorder>,
    /// Made when the side first looks at a world with fog.
    memory: Option<SideMemory>,
    /// The orders of this cycle, at most one for each unit.
    orders: Vec<(UnitId, Order)>,
    /// The world has changed since the player was last asked.
    stale: bool,
    /// The cycle at which a pause of its library ends.
    alarm: i32,
}

impl Seat {
    pub fn new(player: &Player, side: Side, seed: u64) -> Result<Self, Error> {
        let controller = match player {
            Player::Human => Controller::Human,
            Player::Script(script) => {
                let mut rng = ChaCha8Rng::seed_from_u64(seed);
                rng.set_stream(1 + side as u64);
                Controller::Script(*script, Box::new(rng))
            }
            Player::Library(library) => {
                Controller::Library(Box::new(start_planner(library, planner_seed(seed, side))?))
            }
        };
        let executor = match player {
            Player::Script(_) => Executor::for_script(side),
            _ => Executor::new(side),
        };
        Ok(Self {
            controller,
            executor,
            observer: None,
            recorder: None,
            memory: None,
            orders: Vec::new(),
            stale: true,
            alarm: i32::MAX,
        })
    }

    /// A library's planner, whose one agent is called [`AGENT`].
    pub fn planner(&self) -> Option<&Planner> {
        if let Controller::Library(planner) = &self.controller { Some(planner) } else { None }
    }

    pub fn planner_mut(&mut self) -> Option<&mut Planner> {
        if let Controller::Library(planner) = &mut self.controller { Some(planner) } else { None }
    }

    /// The next cycle at which there is work even if nothing in the world changes.
    pub fn due(&self) -> i32 {
        self.executor.due().min(self.alarm)
    }

    /// Takes an order, which is given and recorded in the next [`Self::play`].
    pub fn order(&mut self, world: &World, unit: UnitId, order: Order) -> Result<(), Error> {
        order.check(&self.view(world), self.executor.side(), unit)?;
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

    /// The world as this side knows it, which without fog is all of it.
    pub fn view<'a>(&self, world: &'a World) -> Cow<'a, World> {
        look(&mut self.memory.clone(), world, self.executor.side())
    }

    /// That view as a state.
    pub fn state(&self, world: &World) -> State {
        let world = &*self.view(world);
        let mut observer =
            self.observer.clone().unwrap_or_else(|| Observer::new(world, self.executor.side()));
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

    /// Plays one cycle, adding the side's primitive actions. `changed` may be false only if no
    /// action has completed since the last call.
    #[inline]
    pub fn play(
        &mut self,
        world: &World,
        changed: bool,
        primitives: &mut Vec<(UnitId, Primitive)>,
    ) {
        self.stale |= changed;
        if self.stale || !self.orders.is_empty() || world.time() >= self.due() {
            let world = &*look(&mut self.memory, world, self.executor.side());
            self.decide(world);
            self.executor.act(world, primitives);
        }
    }

    /// As [`Self::play`], with a guide's decisions.
    pub(super) fn play_guided(
        &mut self,
        world: &World,
        changed: bool,
        guide: &mut Guide<'_>,
        primitives: &mut Vec<(UnitId, Primitive)>,
    ) {
        if std::mem::take(&mut self.stale) || changed || guide.eager || world.time() >= self.due() {
            let world = &*look(&mut self.memory, world, self.executor.side());
            self.executor.review(world);
            if let Some(tick) = self.moment(world, true, guide.eager) {
                self.obey(world, &(guide.decide)(&tick));
            }
            self.give_orders(world);
            self.executor.act(world, primitives);
        }
    }

    /// Shows a guide the last state.
    pub(super) fn finish_guided(&mut self, world: &World, guide: &mut Guide<'_>) {
        let world = &*self.view(world);
        self.executor.review(world);
        self.moment(world, true, true).inspect(|tick| drop((guide.decide)(tick)));
    }

    fn needs_ticks(&self) -> bool {
        self.recorder.is_some() || self.planner().is_some()
    }

    fn decide(&mut self, world: &World) {
        self.executor.review(world);
        self.stale = false;
        if let Controller::Script(script, rng) = &mut self.controller {
            script.decide(world, &self.executor, rng, &mut self.orders);
        }
        let tick = self.moment(world, self.needs_ticks(), world.time() >= self.alarm);
        if let Some(tick) = tick {
            self.consult(world, &tick);
            if let Some(recorder) = &mut self.recorder {
                recorder.note(tick, &self.orders, world.table());
            }
        }
        self.give_orders(world);
    }

    fn give_orders(&mut self, world: &World) {
        for (unit, order) in self.orders.drain(..) {
            // The executor reports a refusal as a failed order.
            self.executor.give(world, unit, order).ok();
        }
    }

    /// Lets a library decide.
    fn consult(&mut self, world: &World, tick: &Tick) {
        // The planner refuses only time that runs backwards, and a seat is for one game.
        if let Some(Ok(decision)) = self.planner_mut().map(|planner| planner.tick(tick)) {
            self.obey(world, &decision);
        }
        self.alarm =
            self.planner().and_then(Planner::due).map_or(i32::MAX, |time| time.ceil() as i32);
    }

    fn obey(&mut self, world: &World, decision: &Decision) {
        for unit in decision.cancel.iter().filter_map(|actor| actor.parse().ok()) {
            self.executor.cancel(unit);
        }
        for action in &decision.actions {
            let Ok(unit) = action.actor.parse() else { continue };
            match Order::from_action(action, world) {
                Some(order) => self.orders.push((unit, order)),
                None => self.executor.refuse(unit),
            }
        }
    }

    /// Shows the last state, in which the game's result is plain, to the recording and to a
    /// library.
    pub fn finish(&mut self, world: &World) {
        let world = &*self.view(world);
        self.executor.review(world);
        let Some(tick) = self.moment(world, self.needs_ticks(), true) else { return };
        self.consult(world, &tick);
        self.orders.clear();
        if let Some(recorder) = &mut self.recorder {
            recorder.note(tick, &[], world.table());
        }
    }

    /// This cycle as a tick, if anything needs one and it is a moment of choice: orders were given
    /// or have ended, or the state changed while a unit is free to act.
    fn moment(&mut self, world: &World, needed: bool, forced: bool) -> Option<Tick> {
        let side = self.executor.side();
        let eventful = forced || !self.orders.is_empty() || self.executor.has_ended();
        if !needed || (!eventful && world.units_of(side).all(|unit| unit.pending.is_some())) {
            self.executor.take_ended().for_each(drop);
            return None;
        }
        let observer = self.observer.get_or_insert_with(|| Observer::new(world, side));
        let changed = observer.look(world, self.executor.stock(world));
        (changed || eventful).then(|| observer.tick(world.time(), self.executor.take_ended()))
    }
}
