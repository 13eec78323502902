use super::{Cell, Side, Unit, UnitId, UnitKind, UnitTable, World};
use crate::game::{Action, Error, Point, Value};

/// What a player tells a unit. It lasts over many primitive actions, and a new one replaces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// Walks to a cell, or as near as it can if the cell is taken.
    Move(Cell),
    /// Hauls from a resource to the nearest stockpile until the resource is gone.
    Harvest(UnitId),
    Build(UnitKind, Cell),
    /// Makes one unit.
    Train(UnitKind),
    /// Chases an enemy until it is dead.
    Attack(UnitId),
    Stop,
}

impl Order {
    /// The action's name in the game file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Move(_) => "Move",
            Self::Harvest(_) => "Harvest",
            Self::Build(..) => "Build",
            Self::Train(_) => "Train",
            Self::Attack(_) => "Attack",
            Self::Stop => "Stop",
        }
    }

    /// What it makes.
    pub fn product(self) -> Option<UnitKind> {
        if let Self::Build(kind, _) | Self::Train(kind) = self { Some(kind) } else { None }
    }

    pub fn cost(self, table: &UnitTable) -> i32 {
        self.product().map_or(0, |kind| table[kind].cost)
    }

    /// Says why a side cannot give this order to a unit, if it cannot. Being short of stock is no
    /// reason: the order waits.
    pub fn check(self, world: &World, side: Side, actor: UnitId) -> Result<(), Error> {
        let unit = world.unit(actor).filter(|unit| unit.owner == Some(side));
        let own = world
            .type_of(unit.ok_or_else(|| Error::new(format!("player {side} has no unit {actor}")))?);
        let cannot = |what: &str| Err(Error::new(format!("a {} cannot {what}", own.name)));
        match self {
            Self::Move(_) if !own.moves => cannot("move"),
            Self::Move(cell) | Self::Build(_, cell) if !world.ground().contains(cell) => {
                Err(Error::new(format!("{cell} is off the map")))
            }
            Self::Harvest(_) if !own.harvests => cannot("harvest"),
            Self::Harvest(id)
                if !world.unit(id).is_some_and(|it| world.type_of(it).is_resource) =>
            {
                cannot("harvest what is not a resource")
            }
            Self::Build(kind, _) | Self::Train(kind) if !own.makes.contains(&kind) => {
                cannot(&format!(
                    "make a {}",
                    world.table().types.get(kind.0).map_or("unit", |it| &it.name)
                ))
            }
            Self::Build(..) if !own.moves => cannot("build"),
            Self::Train(_) if own.moves => cannot("train"),
            Self::Build(_, cell) if world.is_built_up(cell) => {
                Err(Error::new(format!("{cell} is taken")))
            }
            Self::Attack(_) if !own.attacks => cannot("attack"),
            Self::Attack(id) if !world.unit(id).is_some_and(|it| it.is_enemy_of(side)) => {
                cannot("attack what is not an enemy")
            }
            _ => Ok(()),
        }
    }

    /// Whether the world shows that a unit's order is over, and if so whether it worked. What an
    /// order has made cannot be told from the world alone.
    pub fn ending(self, world: &World, unit: &Unit) -> Option<bool> {
        match self {
            Self::Move(to) => (unit.cell == to
                || (unit.cell.steps_to(to) == 1 && !world.is_empty(to)))
            .then_some(true),
            Self::Harvest(resource) if unit.resources == 0 && world.unit(resource).is_none() => {
                Some(true)
            }
            Self::Harvest(_) => {
                let mut own = world.units_of(unit.owner?);
                (!own.any(|it| world.type_of(it).is_stockpile)).then_some(false)
            }
            Self::Build(_, at) => world.is_built_up(at).then_some(false),
            Self::Attack(target) => world.unit(target).is_none().then_some(true),
            Self::Train(_) => None,
            Self::Stop => Some(true),
        }
    }

    /// As traces and the planner have it.
    pub fn to_action(self, actor: UnitId, table: &UnitTable) -> Action {
        let action = Action::new(actor.to_string(), self.name());
        match self {
            Self::Move(cell) => action.with("to", Point::from(cell)),
            Self::Harvest(id) => action.with("resource", id.to_string()),
            Self::Build(kind, cell) => {
                action.with("kind", table[kind].name.clone()).with("at", Point::from(cell))
            }
            Self::Train(kind) => action.with("kind", table[kind].name.clone()),
            Self::Attack(id) => action.with("target", id.to_string()),
            Self::Stop => action,
        }
    }

    /// The reverse of [`Self::to_action`]. A move off the map goes to its edge.
    pub fn from_action(action: &Action, world: &World) -> Option<Self> {
        let arg = |name| action.args.get(name);
        let id = |name| arg(name)?.as_id()?.parse().ok();
        let kind = || world.table().kind(arg("kind").and_then(Value::as_text)?).ok();
        let cell = |name| arg(name)?.as_point().map(Point::cell).map(|[x, y]| Cell { x, y });
        Some(match action.name.as_str() {
            "Move" => Self::Move(world.ground().clamp(cell("to")?)),
            "Harvest" => Self::Harvest(id("resource")?),
            "Build" => Self::Build(kind()?, cell("at")?),
            "Train" => Self::Train(kind()?),
            "Attack" => Self::Attack(id("target")?),
            "Stop" => Self::Stop,
            _ => return None,
        })
    }
}
