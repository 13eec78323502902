//! A map as its author paints it, and its file.

use std::{collections::BTreeMap, fmt::Write, sync::Arc};

use crate::{
    export::escaped,
    game::{Error, limits},
    sandbox::rts::{Cell, Ground, Side, Unit, UnitId, UnitKind, UnitTable, World},
};

/// What can be put on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Floor,
    Wall,
    /// With the amount that it holds.
    Resource(i32),
    Unit(UnitKind, Side),
}

/// How whatever is painted is repeated for the other side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    None,
    /// By half a turn about the middle.
    #[default]
    Turned,
    LeftRight,
    TopBottom,
}

/// An editable map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    size: [i32; 2],
    /// Row by row.
    walls: Vec<bool>,
    units: BTreeMap<Cell, Unit>,
    pub stock: [i32; 2],
    pub table: Arc<UnitTable>,
}

impl Level {
    pub fn empty(width: i32, height: i32) -> Result<Self, Error> {
        let (walls, table) =
            (vec![false; Ground::area(width, height)?], Arc::new(UnitTable::standard()));
        Ok(Self { size: [width, height], walls, units: BTreeMap::new(), stock: [5; 2], table })
    }

    pub fn of(world: &World) -> Self {
        let ground = world.ground();
        Self {
            size: [ground.width(), ground.height()],
            walls: ground.cells().map(|cell| ground.is_wall(cell)).collect(),
            units: world.units().iter().map(|unit| (unit.cell, *unit)).collect(),
            stock: [world.stock(0), world.stock(1)],
            table: world.table().clone(),
        }
    }

    pub fn world(&self) -> Result<World, Error> {
        let ground = Arc::new(Ground::new(self.size[0], self.size[1], self.walls.clone())?);
        World::new(
            ground,
            self.table.clone(),
            0,
            self.stock,
            self.units.values().copied().collect(),
        )
    }

    /// Width and height.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    fn slot(&self, Cell { x, y }: Cell) -> Option<usize> {
        let [width, height] = self.size;
        ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize)
    }

    /// `None` outside the map.
    pub fn at(&self, cell: Cell) -> Option<Paint> {
        let wall = self.walls[self.slot(cell)?];
        Some(match self.units.get(&cell) {
            Some(unit) => unit
                .owner
                .map_or(Paint::Resource(unit.resources), |side| Paint::Unit(unit.kind, side)),
            None if wall => Paint::Wall,
            None => Paint::Floor,
        })
    }

    /// The mirror image of a cell, unless that is the cell itself.
    pub fn twin(&self, cell: Cell, symmetry: Symmetry) -> Option<Cell> {
        let (x, y) = (self.size[0] - 1 - cell.x, self.size[1] - 1 - cell.y);
        let twin = match symmetry {
            Symmetry::None => cell,
            Symmetry::Turned => Cell { x, y },
            Symmetry::LeftRight => Cell { x, ..cell },
            Symmetry::TopBottom => Cell { y, ..cell },
        };
        (twin != cell).then_some(twin)
    }

    /// Paints these cells and their twins. On a twin, a unit belongs to the other side.
    pub fn paint_all(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        paint: Paint,
        symmetry: Symmetry,
    ) {
        let mut last_id = self.units.values().map(|unit| unit.id).max().unwrap_or(0);
        for cell in cells {
            self.put(cell, paint, &mut last_id);
            if let Some(twin) = self.twin(cell, symmetry) {
                self.put(twin, paint.opposed(), &mut last_id);
            }
        }
    }

    fn put(&mut self, cell: Cell, paint: Paint, last_id: &mut UnitId) {
        let Some(slot) = self.slot(cell) else { return };
        self.walls[slot] = paint == Paint::Wall;
        if self.at(cell) == Some(paint) {
            return;
        }
        self.units.remove(&cell);
        let resource = self.table.types.iter().position(|kind| kind.is_resource).map(UnitKind);
        let (kind, owner, resources) = match (paint, resource) {
            (Paint::Resource(amount), Some(kind)) => (kind, None, amount),
            (Paint::Unit(kind, side), _) => (kind, Some(side), 0),
            _ => return,
        };
        if self.units.len() == limits::ENTITIES.max {
            return;
        }
        *last_id += 1;
        self.units.insert(
            cell,
            Unit {
                id: *last_id,
                kind,
                owner,
                cell,
                hp: self.table[kind].hp,
                resources,
                pending: None,
            },
        );
    }

    /// Moves a unit or a resource to a cell of bare floor, and its twin likewise if it has one.
    pub fn shift(&mut self, from: Cell, to: Cell, symmetry: Symmetry) {
        let twins = self.twin(from, symmetry).zip(self.twin(to, symmetry));
        let twins = twins.filter(|(twin, _)| self.at(*twin) == self.at(from).map(Paint::opposed));
        for (from, to) in [(from, to)].into_iter().chain(twins) {
            if self.at(to) != Some(Paint::Floor) {
                return;
            }
            let moved = self.units.remove(&from).map(|unit| (to, Unit { cell: to, ..unit }));
            self.units.extend(moved);
        }
    }

    /// Adds or takes out rows and columns in the middle, so that what is near an edge stays near
    /// it, and a fair map stays fair.
    pub fn resized(&self, width: i32, height: i32) -> Result<Self, Error> {
        let mut level =
            Self { stock: self.stock, table: self.table.clone(), ..Self::empty(width, height)? };
        let source = |at: i32, old: i32, new: i32| {
            let common = old.min(new);
            if at < common / 2 {
                Some(at)
            } else if new - at <= common / 2 {
                Some(old - (new - at))
            } else {
                (common % 2 == 1 && at == new / 2).then_some(old / 2)
            }
        };
        for (slot, cell) in
            (0..height).flat_map(|y| (0..width).map(move |x| Cell { x, y })).enumerate()
        {
            let from =
                source(cell.x, self.size[0], width).zip(source(cell.y, self.size[1], height));
            let Some(from) = from.map(|(x, y)| Cell { x, y }) else { continue };
            level.walls[slot] = self.slot(from).is_some_and(|from| self.walls[from]);
            level.units.extend(self.units.get(&from).map(|unit| (cell, Unit { cell, ..*unit })));
        }
        Ok(level)
    }

    /// The map's file, as microRTS reads it.
    pub fn to_xml(&self) -> String {
        let ([width, height], [first, second]) = (self.size, self.stock);
        let terrain: String = self.walls.iter().map(|wall| if *wall { '1' } else { '0' }).collect();
        let mut text = format!(
            "<rts.PhysicalGameState width=\"{width}\" height=\"{height}\">\n  <terrain>{terrain}</terrain>\n  <players>\n    \
            <rts.Player ID=\"0\" resources=\"{first}\"/>\n    <rts.Player ID=\"1\" resources=\"{second}\"/>\n  \
            </players>\n  <units>\n"
        );
        let mut units: Vec<&Unit> = self.units.values().collect();
        units.sort_by_key(|unit| unit.id);
        for Unit { id, kind, owner, cell: Cell { x, y }, hp, resources, .. } in units {
            let (kind, player) =
                (escaped(&self.table[*kind].name), owner.map_or(-1, |side| side as i32));
            let _ = writeln!(
                text,
                "    <rts.units.Unit type=\"{kind}\" ID=\"{id}\" player=\"{player}\" x=\"{x}\" y=\"{y}\" \
                resources=\"{resources}\" hitpoints=\"{hp}\"/>"
            );
        }
        text + "  </units>\n</rts.PhysicalGameState>\n"
    }
}

impl Paint {
    fn opposed(self) -> Self {
        if let Self::Unit(kind, side) = self { Self::Unit(kind, 1 - side) } else { self }
    }
}
