//! Runs one level of any game: actors walk to their targets, pay for their actions, and work.

use std::{collections::BTreeMap, mem};

use playact::internal::game::{Call, Ended, Entity, Game, Name, Tick};

use super::{
    rules::{Progress, Rules, Size, Work},
    world::{Attributes, World, cell},
};

struct Task {
    order: Call,
    ticks_at_target: u32,
}

pub struct Simulation<'a> {
    pub rules: &'a dyn Rules,
    pub game: &'a Game,
    pub world: World,
    duration: u32,
    /// By actor.
    tasks: BTreeMap<Name, Task>,
    ended: Vec<Ended>,
}

impl<'a> Simulation<'a> {
    pub fn new(rules: &'a dyn Rules, game: &'a Game, seed: u64, size: Size) -> Self {
        let (world, duration) = (rules.level(seed, size), rules.duration(size));
        Self { rules, game, world, duration, tasks: BTreeMap::new(), ended: Vec::new() }
    }

    pub fn is_over(&self) -> bool {
        self.world.time >= self.duration || self.rules.is_over(&self.world)
    }

    /// The present state, and the actions that have ended since the last call.
    pub fn observe(&mut self) -> Tick {
        let mut tick = Tick::new(self.world.time, self.world.state());
        tick.ended = mem::take(&mut self.ended);
        tick
    }

    /// Replaces what the actor was doing. An order that cannot be paid for fails at once.
    pub fn issue(&mut self, actor: &Name, order: Call) {
        self.cancel(actor);
        if let Some((stock, amount)) = self.cost(&order) {
            if self.world.globals.number(stock) < amount {
                self.ended.push(Ended::new(actor, false));
                return;
            }
            self.world.add_global(stock, -amount);
        }
        if let Some((actor, target)) = self.actor_and_target(actor, &order) {
            self.rules.begin(&mut self.world, &actor, order.name.as_str(), &target);
        }
        self.tasks.insert(actor.clone(), Task { order, ticks_at_target: 0 });
    }

    pub fn cancel(&mut self, actor: &Name) {
        if let Some(task) = self.tasks.remove(actor) {
            self.refund(&task.order);
        }
    }

    pub fn advance(&mut self) {
        for (actor, mut task) in mem::take(&mut self.tasks) {
            match self.carry_on(&actor, &mut task) {
                Progress::Working => {
                    self.tasks.insert(actor, task);
                }
                Progress::Done => self.ended.push(Ended::new(actor, true)),
                Progress::Failed => {
                    self.refund(&task.order);
                    self.ended.push(Ended::new(actor, false));
                }
            }
        }
        self.world.advance();
        self.rules.advance(&mut self.world);
        self.tasks.retain(|actor, _| self.world.get(actor).is_some());
    }

    fn carry_on(&mut self, id: &Name, task: &mut Task) -> Progress {
        let Some((actor, target)) = self.actor_and_target(id, &task.order) else {
            return Progress::Failed;
        };
        if cell(&actor) != cell(&target) {
            self.world.step(id, cell(&target));
            self.world.add(id, "walked", 1.0);
        }
        let Some(actor) = self.world.get(id).filter(|actor| cell(actor) == cell(&target)).cloned()
        else {
            return Progress::Working;
        };
        task.ticks_at_target += 1;
        let work = Work {
            actor: &actor,
            action: task.order.name.as_str(),
            target: &target,
            ticks: task.ticks_at_target,
        };
        self.rules.work(&mut self.world, &work)
    }

    /// Copies, so that the rules can change the world while they read these.
    fn actor_and_target(&self, actor: &Name, order: &Call) -> Option<(Entity, Entity)> {
        let target = order.args.first().map_or(Some(actor), |arg| arg.as_text())?;
        Some((self.world.get(actor)?.clone(), self.world.get(target)?.clone()))
    }

    fn cost(&self, order: &Call) -> Option<(&'a str, f64)> {
        let cost = self.game.action(&order.name)?.cost.as_ref()?;
        Some((
            cost.global.as_str(),
            cost.amount.to_string().parse().expect("costs are plain numbers"),
        ))
    }

    fn refund(&mut self, order: &Call) {
        if let Some((stock, amount)) = self.cost(order) {
            self.world.add_global(stock, amount);
        }
    }
}
