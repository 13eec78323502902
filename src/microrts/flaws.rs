//! Checks that a map gives a playable game.

use std::collections::HashSet;

use crate::sandbox::rts::{Cell, Side, Unit, World};

/// What the sides are called on a map that is being made.
pub const SIDE_NAMES: [&str; 2] = ["Blue", "Red"];

/// Something wrong with a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// No game can be played. Otherwise one can, though hardly as it was meant.
    pub fatal: bool,
    pub text: String,
    /// Where to look.
    pub cells: Vec<Cell>,
}

/// All flaws of a map, the fatal ones first.
pub fn flaws(world: &World) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let mut report = |fatal, text: String, cells| flaws.push(Flaw { fatal, text, cells });
    let cells_where = |test: &dyn Fn(&Unit) -> bool| {
        world.units().iter().filter(|it| test(it)).map(|it| it.cell).collect::<Vec<_>>()
    };
    let walled = cells_where(&|unit| world.ground().is_wall(unit.cell));
    if !walled.is_empty() {
        report(true, "Something stands in a wall. Erase it, or paint it again.".into(), walled);
    }
    let spent = cells_where(&|unit| world.type_of(unit).is_resource && unit.resources == 0);
    if !spent.is_empty() {
        report(false, "A resource holds nothing.".into(), spent);
    }
    let reaches = [0, 1].map(|side| reach(world, side));
    for (side, name) in SIDE_NAMES.into_iter().enumerate() {
        let own = |test: &dyn Fn(&Unit) -> bool| {
            cells_where(&|unit| unit.owner == Some(side) && test(unit))
        };
        if world.units_of(side).next().is_none() {
            report(
                true,
                format!("{name} has no units, and so has lost before the game starts."),
                Vec::new(),
            );
            continue;
        }
        if !can_arm(world, side) {
            let text = format!(
                "{name} can never attack. Give it a unit that fights, or the stock to train one."
            );
            report(!can_arm(world, 1 - side), text, own(&|_| true));
        }
        let resources = cells_where(&|unit| world.type_of(unit).is_resource);
        let bases = own(&|unit| world.type_of(unit).is_stockpile);
        if !bases.is_empty() && !resources.iter().any(|cell| reaches[side].contains(cell)) {
            report(
                false,
                format!("{name} has a base, and no resource that it can walk to."),
                bases,
            );
        }
        let is_solid = |cell: Cell| world.is_built_up(cell);
        let shut_in = own(&|unit| unit.cell.neighbours().into_iter().all(is_solid));
        if !shut_in.is_empty() {
            report(
                false,
                format!("{name} has a unit or building that is shut in on every side."),
                shut_in,
            );
        }
    }
    if reaches.iter().all(|reach| !reach.is_empty()) && reaches[0].is_disjoint(&reaches[1]) {
        let range = world.table().types.iter().map(|kind| kind.range).max().unwrap_or(1);
        let around = |cell: Cell| {
            (-range..=range)
                .flat_map(move |y| (-range..=range).map(move |x| Cell::new(cell.x + x, cell.y + y)))
        };
        let in_range = reaches[0]
            .iter()
            .any(|at| around(*at).any(|to| at.reaches(to, range) && reaches[1].contains(&to)));
        let text = if in_range {
            "Walls part the two sides, so only ranged units can fight."
        } else {
            "Walls part the two sides, so nobody can win. Erase a way through."
        };
        report(!in_range, text.into(), cells_where(&|unit| unit.owner.is_some()));
    }
    flaws.sort_by_key(|flaw| !flaw.fatal);
    flaws
}

/// The cells to which a side can come. Only walls stop it, since resources run out and buildings
/// fall.
fn reach(world: &World, side: Side) -> HashSet<Cell> {
    let mut waiting: Vec<Cell> = world.units_of(side).map(|unit| unit.cell).collect();
    let mut reached: HashSet<Cell> = waiting.iter().copied().collect();
    while let Some(cell) = waiting.pop() {
        waiting.extend(
            cell.neighbours()
                .into_iter()
                .filter(|next| !world.ground().is_wall(*next) && reached.insert(*next)),
        );
    }
    reached
}

fn can_arm(world: &World, side: Side) -> bool {
    let affordable =
        |kind: &_| world.table()[*kind].attacks && world.table()[*kind].cost <= world.stock(side);
    world
        .units_of(side)
        .map(|unit| world.type_of(unit))
        .any(|own| own.attacks || own.makes.iter().any(affordable))
}
