use std::sync::Arc;

use smallvec::SmallVec;

use super::{Cell, Side, Unit, UnitId, UnitKind, UnitTable, World, fog::ENEMY_SURVIVES};
use crate::game::{
    Ended, Entity, Name, Record, State, Tick, Value,
    fog::{self, Leads},
};

/// All that an entity's attributes depend on, besides what never changes for one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct UnitSnapshot {
    cell: Cell,
    hp: i32,
    resources: i32,
    distance_to_base: Option<i32>,
    /// A building with no empty cell beside it cannot train, which is not the same as choosing not
    /// to.
    shut_in: bool,
    /// Under fog: whether it is only remembered, and its leads.
    fog: Option<(bool, Option<Leads>)>,
}

const OWNED: [&str; 9] =
    ["mine", "enemy", "hp", "building", "damage", "range", "harvests", "makes", "distance_to_base"];
const NEUTRAL: [&str; 4] = ["mine", "enemy", "resources", "distance_to_base"];
const GLOBALS: [&str; 5] = ["stock", "gathered", "width", "height", "prices"];

fn id_of(unit: UnitId) -> Name {
    i64::try_from(unit).map_or_else(|_| unit.to_string().into(), Name::of_whole)
}

/// Converts a [`World`] into the [`State`] that one side sees. Each state shares what did not
/// change with the one before.
#[derive(Clone, Debug)]
pub struct Observer {
    side: Side,
    last: State,
    /// By rising id.
    known: Vec<(UnitId, UnitSnapshot, Arc<Entity>)>,
    /// Where the side's bases stood.
    bases: SmallVec<[Cell; 4]>,
    harvester_slots: Arc<[Name]>,
    soldier_slots: Arc<[Name]>,
    building_slots: Arc<[Name]>,
    neutral_slots: Arc<[Name]>,
    global_slots: Arc<[Name]>,
    /// By kind. The names are copied, so that games on other threads do not contend for their
    /// reference counts.
    kinds: Vec<Name>,
    makes: Vec<Value>,
    prices: Value,
}

impl Observer {
    pub fn new(world: &World, side: Side) -> Self {
        let slots = |names: &[&str]| names.iter().copied().map(Name::new).collect();
        let table: &UnitTable = world.table();
        let kinds: Vec<Name> = table.types.iter().map(|kind| Name::new(&kind.name)).collect();
        let names = |made: &[UnitKind]| {
            made.iter().map(|kind| kinds[kind.0].clone()).collect::<Vec<_>>().into()
        };
        let for_sale = table.types.iter().filter(|kind| !kind.is_resource);
        let prices = for_sale.flat_map(|kind| [Value::from(kind.name.as_str()), kind.cost.into()]);
        Self {
            side,
            last: State::default().on_terrain(Arc::new(world.ground().terrain())),
            known: Vec::new(),
            bases: SmallVec::new(),
            harvester_slots: slots(&[&OWNED[..], &["carrying"]].concat()),
            soldier_slots: slots(&OWNED),
            building_slots: slots(&[&OWNED[..], &["shut_in"]].concat()),
            neutral_slots: slots(&NEUTRAL),
            global_slots: slots(&GLOBALS),
            makes: table.types.iter().map(|kind| names(&kind.makes)).collect(),
            prices: prices.collect::<Vec<_>>().into(),
            kinds,
        }
    }

    /// The state that [`Self::look`] saw last.
    pub fn state(&self) -> &State {
        &self.last
    }

    /// That state as a tick, with the units whose orders ended and whether each worked.
    pub fn tick(&self, time: i32, ended: impl Iterator<Item = (UnitId, bool)>) -> Tick {
        let mut tick = Tick::new(time, self.last.clone());
        tick.ended.extend(ended.map(|(unit, ok)| Ended::new(id_of(unit), ok)));
        tick
    }

    /// Brings the state up to date, and says whether it changed. `stock` is what the side has not
    /// promised.
    pub fn look(&mut self, world: &World, stock: i32) -> bool {
        let changed = self.forget_gone(world) | self.update_units(world);
        let counts =
            [stock, world.gathered(self.side), world.ground().width(), world.ground().height()]
                .map(Value::from);
        let survives = world.knowledge.as_ref().map(|it| Value::from(it.enemy_survives));
        let before = self.last.globals().values();
        let has_same_counts =
            before.starts_with(&counts) && before.get(GLOBALS.len()) == survives.as_ref();
        if changed || !has_same_counts {
            let globals = match has_same_counts {
                true => self.last.globals().clone(),
                false => {
                    let values = counts.into_iter().chain([self.prices.clone()]);
                    let mut globals = Record::with_slots(self.global_slots.clone(), values);
                    if let Some(survives) = survives {
                        globals.set(ENEMY_SURVIVES, survives);
                    }
                    globals
                }
            };
            self.last = self
                .last
                .next(self.known.iter().map(|(.., entity)| entity.clone()).collect(), globals);
        }
        changed || !has_same_counts
    }

    /// Says whether any unit has gone.
    fn forget_gone(&mut self, world: &World) -> bool {
        let (known, mut ids) = (self.known.len(), world.units().iter().map(|unit| unit.id));
        if self.known.iter().all(|(id, ..)| ids.next() == Some(*id)) {
            return false;
        }
        self.known.retain(|(id, ..)| world.unit(*id).is_some());
        self.known.len() != known
    }

    /// Describes the units that are new or have changed, and says whether there were any.
    fn update_units(&mut self, world: &World) -> bool {
        let bases = world.units_of(self.side).filter(|unit| world.type_of(unit).is_stockpile);
        let bases = bases.map(|base| base.cell);
        // Otherwise a unit can look different though it has not changed itself.
        let is_plain = world.knowledge.is_none() && bases.clone().eq(self.bases.iter().copied());
        if !is_plain {
            self.bases = bases.collect();
        }
        let mut changed = false;
        for (index, unit) in world.units().iter().enumerate() {
            let seen = self.known.get(index).filter(|(id, ..)| *id == unit.id).map(|it| &it.1);
            let is_building = unit.owner.is_some() && !world.type_of(unit).moves;
            let shut_in =
                is_building && !unit.cell.neighbours().into_iter().any(|cell| world.is_empty(cell));
            let own = (unit.cell, unit.hp, unit.resources, shut_in);
            if is_plain && seen.is_some_and(|it| (it.cell, it.hp, it.resources, it.shut_in) == own)
            {
                continue;
            }
            let look = UnitSnapshot {
                cell: unit.cell,
                hp: unit.hp,
                resources: unit.resources,
                distance_to_base: self.bases.iter().map(|base| base.steps_to(unit.cell)).min(),
                shut_in,
                fog: world
                    .knowledge
                    .as_ref()
                    .map(|_| (world.is_remembered(unit.id), world.leads(unit.id))),
            };
            if seen == Some(&look) {
                continue;
            }
            let fresh = (unit.id, look, Arc::new(self.describe(world, unit, id_of(unit.id), look)));
            match seen {
                Some(_) => self.known[index] = fresh,
                None => self.known.insert(index, fresh),
            }
            changed = true;
        }
        changed
    }

    fn describe(&self, world: &World, unit: &Unit, id: Name, look: UnitSnapshot) -> Entity {
        let own = world.type_of(unit);
        let [mine, enemy] =
            [unit.owner == Some(self.side), unit.is_enemy_of(self.side)].map(Value::from);
        let distance_to_base = look.distance_to_base.into();
        let mut attributes = if unit.owner.is_none() {
            let values = [mine, enemy, unit.resources.into(), distance_to_base];
            Record::with_slots(self.neutral_slots.clone(), values)
        } else {
            let (damage, range) = if own.attacks {
                (f64::from(own.min_damage + own.max_damage) / 2.0, own.range)
            } else {
                (0.0, 0)
            };
            // A soldier has no slot for the last value.
            let (slots, last) = match (own.harvests, own.moves) {
                (true, _) => (&self.harvester_slots, unit.resources.into()),
                (false, true) => (&self.soldier_slots, Value::Null),
                (false, false) => (&self.building_slots, look.shut_in.into()),
            };
            let values = [
                mine,
                enemy,
                unit.hp.into(),
                (!own.moves).into(),
                damage.into(),
                range.into(),
                own.harvests.into(),
                self.makes[unit.kind.0].clone(),
                distance_to_base,
                last,
            ];
            Record::with_slots(slots.clone(), values)
        };
        if let Some((remembered, leads)) = look.fog {
            fog::annotate(&mut attributes, remembered, leads);
        }
        Entity {
            id,
            kind: self.kinds[unit.kind.0].clone(),
            position: Some(unit.cell.into()),
            attributes,
            numbered: true,
        }
    }
}
