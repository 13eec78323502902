//! What microRTS's documents mean: unit tables, terrain, states and actions.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::document::Node;
use crate::{
    game::{Error, limits},
    sandbox::rts::{
        Cell, ClashRule, Direction, Ground, Primitive, Unit, UnitId, UnitKind, UnitTable, UnitType,
        World,
    },
};

pub(super) const TABLE: &str = "rts.units.UnitTypeTable";
pub(super) const STATE: &str = "rts.PhysicalGameState";

const MAX_AMOUNT: i32 = limits::AMOUNT.max as i32;
/// Greater ids do not survive a reader that holds numbers as floats.
const GREATEST_ID: UnitId = 1 << 52;

/// Reads a unit table in XML or JSON.
pub fn read_unit_table(text: &str) -> Result<UnitTable, Error> {
    table(&Node::parse(text, TABLE, "unit table")?)
}

pub(super) fn table(node: &Node<'_>) -> Result<UnitTable, Error> {
    let rules = [ClashRule::Both, ClashRule::Random, ClashRule::Alternating];
    let clash_rule =
        rules[node.number_or("moveConflictResolutionStrategy", 1..=3, 1)? as usize - 1];
    let nodes = &node.find("unitTypes").unwrap_or(node).children;
    if nodes.is_empty() {
        return Err(node.error("the unit table has no types"));
    }
    limits::UNIT_TYPES.check(nodes.len()).map_err(|error| node.locate(error))?;
    let mut table =
        UnitTable { types: nodes.iter().map(unit_type).collect::<Result<_, _>>()?, clash_rule };
    for (index, node) in nodes.iter().enumerate() {
        if table.kind(&table.types[index].name)? != UnitKind(index) {
            return Err(
                node.error(format!("two unit types are called {}", table.types[index].name))
            );
        }
        // XML has an element for each product, and JSON one list of names.
        let lists = node.children.iter().filter(|child| child.name == "produces");
        let names = lists.flat_map(|list| {
            list.attribute("type").into_iter().chain(list.children.iter().map(|it| &*it.text))
        });
        let makes = names.map(|name| table.kind(name).map_err(|error| node.locate(error)));
        table.types[index].makes = makes.collect::<Result<_, _>>()?;
    }
    Ok(table)
}

fn unit_type(node: &Node<'_>) -> Result<UnitType, Error> {
    let amount = |name| node.amount(name, 0);
    // Early versions of microRTS have one figure for damage.
    let damage = |name| amount(if node.attribute("damage").is_some() { "damage" } else { name });
    Ok(UnitType {
        name: node.word("name")?.into(),
        cost: amount("cost")?,
        hp: amount("hp")?,
        min_damage: damage("minDamage")?,
        max_damage: damage("maxDamage")?,
        range: amount("attackRange")?,
        sight: node.number_or("sightRadius", 0..=MAX_AMOUNT, 0)?,
        produce_time: amount("produceTime")?,
        move_time: amount("moveTime")?,
        attack_time: amount("attackTime")?,
        harvest_time: amount("harvestTime")?,
        harvest_amount: node
            .attribute("harvestAmount")
            .map_or(Ok(1), |_| amount("harvestAmount"))?,
        is_resource: node.flag("isResource")?,
        is_stockpile: node.flag("isStockpile")?,
        harvests: node.flag("canHarvest")?,
        moves: node.flag("canMove")?,
        attacks: node.flag("canAttack")?,
        makes: Vec::new(),
    })
}

/// A state's ground. `known` stands in where the state leaves it out, and is shared where it is the
/// same.
fn ground(node: &Node<'_>, known: Option<&Arc<Ground>>) -> Result<Arc<Ground>, Error> {
    let Some(terrain) =
        node.find("terrain").map(|terrain| &*terrain.text).or(node.attribute("terrain"))
    else {
        return known
            .cloned()
            .ok_or_else(|| node.error("the state has no terrain, and none was given before it"));
    };
    let side = |name| node.number(name, 1..=i32::MAX);
    let (width, height) = (side("width")?, side("height")?);
    let area = Ground::area(width, height).map_err(|error| node.locate(error))?;
    let ground = walls(terrain, area).and_then(|walls| Ground::new(width, height, walls));
    let ground = ground.map_err(|error| node.find("terrain").unwrap_or(node).locate(error))?;
    Ok(known.filter(|known| ***known == ground).cloned().unwrap_or_else(|| Arc::new(ground)))
}

/// Reads a digit for each cell, or runs of `A` (free) and `B` (wall), each with an optional count.
fn walls(terrain: &str, area: usize) -> Result<Vec<bool>, Error> {
    let stray = |letter: char| {
        Error::new(format!(
            "the terrain holds {letter:?}, and must be 0s and 1s, or runs of A and B"
        ))
    };
    let excess = || Error::new(format!("the terrain has more than the map's {area} cells"));
    let mut letters = terrain.chars().filter(|letter| !letter.is_whitespace()).peekable();
    if !matches!(letters.peek(), Some('A' | 'B')) {
        let wall =
            |letter: char| letter.to_digit(2).map(|digit| digit == 1).ok_or_else(|| stray(letter));
        let walls: Result<_, _> =
            letters.by_ref().take(limits::MAP_SIDE.max.pow(2)).map(wall).collect();
        return if letters.next().is_some() { walls.and(Err(excess())) } else { walls };
    }
    let mut walls = Vec::with_capacity(area);
    while let Some(letter) = letters.next() {
        if !matches!(letter, 'A' | 'B') {
            return Err(stray(letter));
        }
        let digits: String =
            std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)).take(20).collect();
        let run = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
        if run > area - walls.len() {
            return Err(excess());
        }
        walls.resize(walls.len() + run, letter == 'B');
    }
    // microRTS's writer drops a last run of one cell.
    if let Some(&last) = walls.last().filter(|_| walls.len() + 1 == area) {
        walls.push(!last);
    }
    Ok(walls)
}

/// A state without its actions.
pub(super) fn world(
    node: &Node<'_>,
    table: &Arc<UnitTable>,
    time: i32,
    known: Option<&Arc<Ground>>,
) -> Result<World, Error> {
    let ground = ground(node, known)?;
    let mut stock = [0; 2];
    for player in &node.child("players", "players")?.children {
        stock[player.number("ID", 0..=1_usize)?] = player.amount("resources", -MAX_AMOUNT)?;
    }
    let list = node.child("units", "units")?;
    limits::ENTITIES.check(list.children.len()).map_err(|error| list.locate(error))?;
    let units = list.children.iter().map(|node| unit(node, table)).collect::<Result<_, _>>()?;
    World::new(ground, table.clone(), time, stock, units).map_err(|error| list.locate(error))
}

fn unit(node: &Node<'_>, table: &UnitTable) -> Result<Unit, Error> {
    Ok(Unit {
        id: unit_id(node, "ID")?,
        kind: table.kind(node.word("type")?).map_err(|error| node.locate(error))?,
        owner: usize::try_from(node.number("player", -1..=1)?).ok(),
        cell: cell(node)?,
        hp: node.amount("hitpoints", -MAX_AMOUNT)?,
        resources: node.amount("resources", 0)?,
        pending: None,
    })
}

pub(super) fn unit_id(node: &Node<'_>, name: &str) -> Result<UnitId, Error> {
    node.number(name, 0..=GREATEST_ID)
}

fn cell(node: &Node<'_>) -> Result<Cell, Error> {
    Ok(Cell::new(node.amount("x", -MAX_AMOUNT)?, node.amount("y", -MAX_AMOUNT)?))
}

/// The action of a unit of this kind. One with no real direction is illegal, and so a wait of the
/// same length.
pub(super) fn primitive(
    node: &Node<'_>,
    kind: UnitKind,
    table: &UnitTable,
) -> Result<Primitive, Error> {
    let parameter = node.number_or("parameter", i32::MIN..=i32::MAX, -1)?;
    let direction = usize::try_from(parameter).ok().and_then(|number| Direction::ALL.get(number));
    let way = direction.copied().unwrap_or(Direction::Up);
    let primitive = match node.number("type", 0..=5)? {
        0 => return Ok(Primitive::Wait(parameter.clamp(-MAX_AMOUNT, MAX_AMOUNT))),
        1 => Primitive::Move(way),
        2 => Primitive::Harvest(way),
        3 => Primitive::Return(way),
        4 => Primitive::Produce(
            way,
            table.kind(node.word("unitType")?).map_err(|error| node.locate(error))?,
        ),
        _ => return Ok(Primitive::Attack(cell(node)?)),
    };
    Ok(if direction.is_some() { primitive } else { Primitive::Wait(primitive.length(kind, table)) })
}

/// The reverse of [`primitive`].
pub(super) fn primitive_fields(primitive: Primitive, table: &UnitTable) -> Map<String, Value> {
    let (code, arguments): (u8, Vec<(&str, Value)>) = match primitive {
        Primitive::Wait(cycles) => (0, vec![("parameter", cycles.into())]),
        Primitive::Move(way) => (1, vec![("parameter", (way as u8).into())]),
        Primitive::Harvest(way) => (2, vec![("parameter", (way as u8).into())]),
        Primitive::Return(way) => (3, vec![("parameter", (way as u8).into())]),
        Primitive::Produce(way, kind) => (
            4,
            vec![("parameter", (way as u8).into()), ("unitType", table[kind].name.as_str().into())],
        ),
        Primitive::Attack(cell) => (5, vec![("x", cell.x.into()), ("y", cell.y.into())]),
    };
    [("type", code.into())]
        .into_iter()
        .chain(arguments)
        .map(|(name, value)| (name.into(), value))
        .collect()
}
