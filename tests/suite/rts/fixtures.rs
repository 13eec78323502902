//! Worlds drawn as text, microRTS documents of them, and a small library.

use std::sync::Arc;

use playact::internal::{
    game::{Expr, Name},
    library::{Behavior, Id, Library, Performer, Recurrence, Step, Task},
    sandbox::rts::{
        self, Cell, ClashRule, Engine, Ground, Player, Primitive, Seat, Unit, UnitId, UnitKind,
        UnitTable, World,
    },
    trace::Entry,
};

pub fn kind(name: &str) -> UnitKind {
    UnitTable::standard().kind(name).unwrap()
}

/// `#` is wall and `$` a resource of 2. Base, barracKs, Worker, Light, Heavy and Ranged are player 0's in capitals and
/// player 1's in small letters. Ids count from 1 in reading order.
pub fn world_with(rows: &[&str], stock: i32, table: UnitTable) -> World {
    let cells = (0..)
        .zip(rows)
        .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, sign)| (Cell::new(x, y), sign)));
    let walls = cells.clone().map(|(_, sign)| sign == '#').collect();
    let units =
        (1..).zip(cells.filter(|(_, sign)| !".#".contains(*sign))).map(|(id, (cell, sign))| {
            let kind = UnitKind("$BKWLHR".find(sign.to_ascii_uppercase()).unwrap());
            let owner = (sign != '$').then_some(usize::from(sign.is_lowercase()));
            Unit {
                id,
                kind,
                owner,
                cell,
                hp: table[kind].hp,
                resources: if sign == '$' { 2 } else { 0 },
                pending: None,
            }
        });
    let (ground, units) =
        (Ground::new(rows[0].len() as i32, rows.len() as i32, walls).unwrap(), units.collect());
    World::new(Arc::new(ground), Arc::new(table), 0, [stock; 2], units).unwrap()
}

pub fn world(rows: &[&str], stock: i32) -> World {
    world_with(rows, stock, UnitTable::standard())
}

pub fn table_xml(table: &UnitTable) -> String {
    let rule = [ClashRule::Both, ClashRule::Random, ClashRule::Alternating]
        .iter()
        .position(|it| *it == table.clash_rule);
    let mut xml = format!(
        "<rts.units.UnitTypeTable moveConflictResolutionStrategy=\"{}\">\n",
        rule.unwrap() + 1
    );
    for it in &table.types {
        let amounts = [
            ("cost", it.cost),
            ("hp", it.hp),
            ("minDamage", it.min_damage),
            ("maxDamage", it.max_damage),
            ("attackRange", it.range),
            ("sightRadius", it.sight),
            ("produceTime", it.produce_time),
            ("moveTime", it.move_time),
            ("attackTime", it.attack_time),
            ("harvestTime", it.harvest_time),
            ("harvestAmount", it.harvest_amount),
        ];
        let flags = [
            ("isResource", it.is_resource),
            ("isStockpile", it.is_stockpile),
            ("canHarvest", it.harvests),
            ("canMove", it.moves),
            ("canAttack", it.attacks),
        ];
        xml += &format!("<rts.units.UnitType name=\"{}\"", it.name);
        xml.extend(amounts.map(|(name, value)| format!(" {name}=\"{value}\"")));
        xml.extend(flags.map(|(name, value)| format!(" {name}=\"{value}\"")));
        xml += ">";
        xml.extend(
            it.makes.iter().map(|kind| format!("<produces type=\"{}\"/>", table[*kind].name)),
        );
        xml += "</rts.units.UnitType>\n";
    }
    xml + "</rts.units.UnitTypeTable>\n"
}

pub fn terrain(world: &World) -> String {
    world
        .ground()
        .cells()
        .map(|cell| if world.ground().is_wall(cell) { '1' } else { '0' })
        .collect()
}

pub fn state_xml(world: &World) -> String {
    let (width, height, terrain) =
        (world.ground().width(), world.ground().height(), terrain(world));
    let mut xml = format!(
        "<rts.PhysicalGameState width=\"{width}\" height=\"{height}\">\n<terrain>{terrain}</terrain>\n<players>\n"
    );
    xml.extend(
        [0, 1].map(|side| {
            format!("<rts.Player ID=\"{side}\" resources=\"{}\"/>\n", world.stock(side))
        }),
    );
    xml += "</players>\n<units>\n";
    for unit @ Unit { id, cell: Cell { x, y }, hp, resources, .. } in world.units() {
        let (name, player) = (&world.type_of(unit).name, unit.owner.map_or(-1, |side| side as i32));
        xml += &format!(
            "<rts.units.Unit type=\"{name}\" ID=\"{id}\" player=\"{player}\" x=\"{x}\" y=\"{y}\""
        );
        xml += &format!(" resources=\"{resources}\" hitpoints=\"{hp}\"/>\n");
    }
    xml + "</units>\n</rts.PhysicalGameState>\n"
}

pub fn action_xml(primitive: Primitive, table: &UnitTable) -> String {
    let fields = match primitive {
        Primitive::Wait(cycles) => format!("type=\"0\" parameter=\"{cycles}\""),
        Primitive::Move(way) => format!("type=\"1\" parameter=\"{}\"", way as u8),
        Primitive::Harvest(way) => format!("type=\"2\" parameter=\"{}\"", way as u8),
        Primitive::Return(way) => format!("type=\"3\" parameter=\"{}\"", way as u8),
        Primitive::Produce(way, kind) => {
            format!("type=\"4\" parameter=\"{}\" unitType=\"{}\"", way as u8, table[kind].name)
        }
        Primitive::Attack(Cell { x, y }) => format!("type=\"5\" x=\"{x}\" y=\"{y}\""),
    };
    format!("<UnitAction {fields}/>")
}

/// Plays up to `cycles` with the actions that `choose` adds in each, and writes the replay.
pub fn replay_xml(
    world: World,
    cycles: i32,
    mut choose: impl FnMut(&World, &mut Vec<(UnitId, Primitive)>),
) -> String {
    let mut xml = format!("<rts.Trace>\n{}<entries>\n", table_xml(world.table()));
    let (mut engine, mut changed) = (Engine::new(world, 0), true);
    loop {
        let (world, mut actions) = (engine.world(), Vec::new());
        let over = engine.is_over() || world.time() == cycles;
        if !over {
            choose(world, &mut actions);
        }
        if changed || over || !actions.is_empty() {
            xml += &format!(
                "<rts.TraceEntry time=\"{}\">\n{}<actions>\n",
                world.time(),
                state_xml(world)
            );
            xml.extend(actions.iter().map(|(id, it)| {
                format!("<action unitID=\"{id}\">{}</action>\n", action_xml(*it, world.table()))
            }));
            xml += "</actions>\n</rts.TraceEntry>\n";
        }
        if over {
            return xml + "</entries>\n</rts.Trace>\n";
        }
        for (id, primitive) in actions {
            engine.issue(id, primitive);
        }
        changed = engine.advance();
    }
}

/// The replay of two scripts' game, and the recording of player 0.
pub fn scripted_replay(world: World, scripts: [rts::Script; 2]) -> (String, Vec<Entry>) {
    let mut seats = [0, 1].map(|side| Seat::new(&Player::Script(scripts[side]), side, 0).unwrap());
    seats[0].record();
    let xml = replay_xml(world, 1200, |world, actions| {
        for seat in &mut seats {
            seat.play(world, true, actions);
        }
    });
    (xml, seats[0].take_entries())
}

/// Each order of a trace, as `time actor Order(arguments)`.
pub fn orders_of(entries: &[Entry]) -> Vec<String> {
    let shown = entries
        .iter()
        .flat_map(|entry| entry.actions.iter().map(|shown| (entry.tick.time, &shown.action)));
    shown
        .map(|(time, action)| format!("{time} {} {action}", action.actor).replace('"', ""))
        .collect()
}

/// A standing rule for one kind of unit.
pub fn rule(by: &str, action: &str, args: &[&str]) -> Step {
    let descriptions = args.iter().map(|text| text.parse::<Expr>().unwrap());
    let step =
        Step::new(Id::of(format!("{by} {action}")), Task::Action(action.into()), descriptions);
    Step {
        by: Performer::Kinds(vec![Name::new(by)]),
        recurrence: Recurrence::Rule,
        retarget: true,
        ..step
    }
}

/// A library with one behavior for WinGame for each list of rules.
pub fn library(behaviors: Vec<Vec<Step>>) -> Library {
    let behavior = |(number, steps): (usize, Vec<Step>)| Behavior {
        id: Id::of(number),
        goal: "WinGame".into(),
        steps,
        demonstrations: 1,
        ..Behavior::default()
    };
    Library {
        behaviors: behaviors.into_iter().enumerate().map(behavior).collect(),
        ..Library::empty(rts::game())
    }
}

/// Trains workers, and sends them all to fight.
pub fn swarm() -> Vec<Step> {
    vec![
        rule("Base", "Train", &["\"Worker\""]),
        rule("Worker", "Attack", &["nearest entity where enemy"]),
    ]
}

/// The same, and workers that know of no enemy look for one.
pub fn scouting_swarm() -> Vec<Step> {
    let mut rules = swarm();
    rules[1].interrupt = true;
    rules.push(rule("Worker", "Move", &["actor.nearest_unexplored"]));
    rules
}
