use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Cell, ClashRule, Primitive, Side, Unit, UnitId, World};

/// Runs the rules. A cycle is [`Self::issue`] for player 0's actions, then for player 1's, then
/// [`Self::advance`].
#[derive(Clone, Debug)]
pub struct Engine {
    world: World,
    rng: ChaCha8Rng,
    next_id: UnitId,
    clashes: u64,
    /// No action completes before this cycle, so those before it cost nothing.
    next_due: i32,
    has_units: [bool; 2],
    /// A reused buffer of pending actions, each with its turn and its unit's index.
    queue: Vec<(u64, usize, Primitive)>,
}

impl Engine {
    pub fn new(world: World, seed: u64) -> Self {
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            next_id: world.units.last().map_or(0, |unit| unit.id + 1),
            clashes: 0,
            next_due: world.time,
            has_units: sides_with_units(&world),
            queue: Vec::new(),
            world,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn into_world(self) -> World {
        self.world
    }

    pub fn is_over(&self) -> bool {
        self.has_units != [true; 2]
    }

    /// The only side that has units.
    pub fn winner(&self) -> Option<Side> {
        self.has_units.iter().position(|has| *has).filter(|_| self.is_over())
    }

    /// Starts an action, or the wait that the rules put in its place.
    pub fn issue(&mut self, id: UnitId, asked: Primitive) {
        let Some(index) = self.world.index_of(id) else { return };
        let unit = self.world.units[index];
        let mut primitive = asked;
        if !self.world.allows(&unit, asked) {
            primitive = Primitive::Wait(asked.length(unit.kind, self.world.table()));
        } else if let Some(cell) = asked.claim(unit.cell)
            && (matches!(asked, Primitive::Produce(..)) || !self.world.is_free(cell))
        {
            primitive = self.settle_clashes(&unit, asked, cell);
        }
        self.start(index, primitive);
    }

    fn start(&mut self, index: usize, primitive: Primitive) {
        self.world.start(index, primitive, self.world.time);
        self.next_due = self
            .next_due
            .min(self.world.units[index].pending.map_or(i32::MAX, |pending| pending.end));
    }

    /// Resolves a move or produce against each pending action. Returns the action, or the wait that
    /// replaces it.
    fn settle_clashes(&mut self, unit: &Unit, asked: Primitive, cell: Cell) -> Primitive {
        let table = self.world.table().clone();
        let (cost, stock) =
            (asked.cost(&table), unit.owner.map_or(0, |side| self.world.stock[side]));
        let mut left = asked;
        self.fill_queue(i32::MAX);
        for position in 0..self.queue.len() {
            let (_, index, old) = self.queue[position];
            let other = self.world.units[index];
            let overspends =
                cost > 0 && other.owner == unit.owner && cost + old.cost(&table) > stock;
            if old.claim(other.cell) != Some(cell) && !overspends {
                continue;
            }
            if other.pending.is_some_and(|pending| pending.start != self.world.time) {
                left = Primitive::Wait(-1);
                continue;
            }
            let wait =
                Primitive::Wait(old.length(other.kind, &table).min(left.length(unit.kind, &table)));
            let cancels_new = match table.clash_rule {
                ClashRule::Both => true,
                ClashRule::Random => self.rng.random(),
                ClashRule::Alternating => self.clashes.is_multiple_of(2),
            };
            self.clashes += 1;
            if cancels_new {
                left = wait;
            }
            if !cancels_new || table.clash_rule == ClashRule::Both {
                self.start(index, wait);
            }
        }
        left
    }

    /// Lists the actions that end by a cycle, in the order of issue. Returns when the first of the
    /// others ends.
    fn fill_queue(&mut self, by: i32) -> i32 {
        self.queue.clear();
        let mut next_end = i32::MAX;
        for (index, unit) in self.world.units.iter().enumerate() {
            match &unit.pending {
                Some(it) if it.end <= by => self.queue.push((it.turn, index, it.primitive)),
                Some(later) => next_end = next_end.min(later.end),
                None => {}
            }
        }
        self.queue.sort_unstable_by_key(|(turn, ..)| *turn);
        next_end
    }

    /// Lets one cycle pass, and says whether any action completed.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.world.time += 1;
        self.world.time >= self.next_due && self.complete_due()
    }

    /// Lets the cycles up to `time` pass, with no new actions.
    pub fn advance_to(&mut self, time: i32) {
        while self.world.time < time {
            self.world.time = self.world.time.max(self.next_due.min(time).saturating_sub(1));
            self.advance();
        }
    }

    fn complete_due(&mut self) -> bool {
        self.next_due = self.fill_queue(self.world.time);
        let mut removed = false;
        for position in 0..self.queue.len() {
            let (_, index, primitive) = self.queue[position];
            self.world.release(index);
            if let Some(spent) = self.complete(index, primitive) {
                self.world.release(spent);
                self.world.lift(spent);
                removed = true;
            }
        }
        if removed {
            self.world.sweep();
            self.has_units = sides_with_units(&self.world);
        }
        !self.queue.is_empty()
    }

    /// Applies an action's effect, even if its unit was killed earlier in this cycle. Returns the
    /// index of a unit that it killed or used up.
    fn complete(&mut self, index: usize, primitive: Primitive) -> Option<usize> {
        let world = &mut self.world;
        let unit = world.units[index];
        let (side, cell) = (unit.owner?, primitive.aim(unit.cell)?);
        let there = world.index_at(cell);
        match primitive {
            Primitive::Move(_) if world.is_standing(index) && there.is_none() => {
                world.lift(index);
                world.units[index].cell = cell;
                world.set_down(index);
            }
            Primitive::Harvest(_) => {
                let resource =
                    there.filter(|there| world.type_of(&world.units[*there]).is_resource)?;
                let amount = world.type_of(&unit).harvest_amount;
                world.units[index].resources = amount;
                world.units[resource].resources -= amount;
                return (world.units[resource].resources <= 0).then_some(resource);
            }
            Primitive::Return(_)
                if there.is_some_and(|there| world.type_of(&world.units[there]).is_stockpile) =>
            {
                world.stock[side] = world.stock[side].saturating_add(unit.resources);
                world.gathered[side] = world.gathered[side].saturating_add(unit.resources);
                world.units[index].resources = 0;
            }
            Primitive::Produce(_, kind)
                if there.is_none() && world.stock[side] >= world.table()[kind].cost =>
            {
                world.stock[side] -= world.table()[kind].cost;
                let hp = world.table()[kind].hp;
                world.add(Unit {
                    id: self.next_id,
                    kind,
                    owner: unit.owner,
                    cell,
                    hp,
                    resources: 0,
                    pending: None,
                });
                self.next_id += 1;
            }
            Primitive::Attack(_) => {
                let (victim, own) = (there?, world.type_of(&unit));
                let (least, most) = (own.min_damage, own.max_damage);
                world.units[victim].hp -=
                    if least < most { self.rng.random_range(least..=most) } else { least };
                return (world.units[victim].hp <= 0).then_some(victim);
            }
            _ => {}
        }
        None
    }
}

fn sides_with_units(world: &World) -> [bool; 2] {
    [0, 1].map(|side| world.units_of(side).next().is_some())
}
