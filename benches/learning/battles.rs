//! Games of the light rush in the RTS sandbox, as microRTS replays.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/rts/fixtures.rs"]
mod fixtures;

use std::{fmt::Write, sync::Arc};

use playact::internal::{
    microrts::{Replay, built_in_maps, import},
    sandbox::rts::{
        Cell, Engine, Ground, Player, Primitive, Script, Seat, Unit, UnitId, UnitTable, World,
    },
};

use super::growth::{Play, TIMES};

const MOST_CYCLES: i32 = 2000;
/// More ids than one game uses.
const IDS: UnitId = 1000;

#[derive(Clone)]
pub struct Battle {
    ground: Arc<Ground>,
    moments: Vec<Moment>,
}

#[derive(Clone)]
struct Moment {
    time: i32,
    stock: [i32; 2],
    units: Vec<Unit>,
    actions: Vec<(UnitId, Primitive)>,
}

impl Moment {
    /// The same with other ids, further east.
    fn shifted(&self, copy: usize, east: i32) -> Self {
        let (id, cell) =
            (|id| id + IDS * copy as UnitId, |cell: Cell| Cell::new(cell.x + east, cell.y));
        let action = |(unit, primitive): &(UnitId, Primitive)| match *primitive {
            Primitive::Attack(at) => (id(*unit), Primitive::Attack(cell(at))),
            other => (id(*unit), other),
        };
        let units = self
            .units
            .iter()
            .map(|unit| Unit { id: id(unit.id), cell: cell(unit.cell), ..*unit })
            .collect();
        Self { units, actions: self.actions.iter().map(action).collect(), ..*self }
    }
}

impl Play for Battle {
    /// On one map, against each opponent in turn, with stocks of several sizes.
    fn numbered(number: usize) -> Self {
        let opponents = [
            Script::WorkerRush,
            Script::HeavyRush,
            Script::Random,
            Script::RangedRush,
            Script::Passive,
        ];
        let map = built_in_maps()
            .into_iter()
            .find(|map| map.name == "plains-16")
            .expect("it is built in")
            .world;
        let stock = [5 + number as i32 % 7, 5 + number as i32 % 3];
        let world =
            World::new(map.ground().clone(), map.table().clone(), 0, stock, map.units().to_vec());
        let scripts = [Script::LightRush, opponents[number % opponents.len()]];
        let seat = |side: usize| {
            Seat::new(&Player::Script(scripts[side]), side, number as u64).expect("scripts play")
        };
        let (mut seats, mut engine) =
            ([0, 1].map(seat), Engine::new(world.expect("the map is sound"), 0));
        let (mut moments, mut changed) = (Vec::new(), true);
        loop {
            let (world, mut actions) = (engine.world(), Vec::new());
            let over = engine.is_over() || world.time() == MOST_CYCLES;
            for seat in seats.iter_mut().filter(|_| !over) {
                seat.play(world, true, &mut actions);
            }
            if changed || over || !actions.is_empty() {
                let (stock, units) = ([0, 1].map(|side| world.stock(side)), world.units().to_vec());
                moments.push(Moment { time: world.time(), stock, units, actions: actions.clone() });
            }
            if over {
                return Self { ground: map.ground().clone(), moments };
            }
            for (id, primitive) in actions {
                engine.issue(id, primitive);
            }
            changed = engine.advance();
        }
    }

    fn one_after_another(plays: &[Self]) -> Self {
        let mut moments: Vec<Moment> = Vec::new();
        for (copy, play) in plays.iter().enumerate() {
            let start = moments.last().map_or(0, |last| last.time + 1);
            moments.extend(
                play.moments
                    .iter()
                    .map(|it| Moment { time: start + it.time, ..it.shifted(copy, 0) }),
            );
        }
        Self { ground: plays[0].ground.clone(), moments }
    }

    /// The others are resources, on a map ten times as large that is all open to the units.
    fn among_bystanders(&self) -> Self {
        let ground = self.widened(false);
        let usual = self.moments.iter().map(|moment| moment.units.len()).sum::<usize>()
            / self.moments.len();
        let pile = self.moments[0]
            .units
            .iter()
            .find(|unit| unit.owner.is_none())
            .expect("the map has resources");
        let cells = ground
            .cells()
            .filter(|cell| cell.x > 2 * self.ground.width() && !ground.is_wall(*cell));
        let piles = cells.step_by(11).zip(IDS..).map(|(cell, id)| Unit { id, cell, ..*pile });
        let piles: Vec<Unit> = piles.take((TIMES - 1) * usual).collect();
        assert_eq!(piles.len(), (TIMES - 1) * usual);
        let crowded = |moment: &Moment| Moment {
            units: [&moment.units[..], &piles].concat(),
            ..moment.clone()
        };
        Self { moments: self.moments.iter().map(crowded).collect(), ground }
    }

    fn side_by_side(plays: &[Self]) -> Self {
        let (mut moments, apart) = (plays[0].moments.clone(), plays[0].ground.width());
        for (copy, play) in plays.iter().enumerate().skip(1) {
            for (all, own) in moments.iter_mut().zip(&play.moments) {
                let own = own.shifted(copy, apart * copy as i32);
                all.stock = [0, 1].map(|side| all.stock[side] + own.stock[side]);
                all.units.extend(own.units);
                all.actions.extend(own.actions);
            }
        }
        Self { ground: plays[0].widened(true), moments }
    }
}

impl Battle {
    /// Ten times as wide, and to the east either empty or the same again.
    fn widened(&self, again: bool) -> Arc<Ground> {
        let (width, height) = (self.ground.width(), self.ground.height());
        let is_wall =
            |x: i32, y: i32| (again || x < width) && self.ground.is_wall(Cell::new(x % width, y));
        let wide = width * TIMES as i32;
        let walls = (0..wide * height).map(|place| is_wall(place % wide, place / wide)).collect();
        Arc::new(Ground::new(wide, height, walls).expect("the map is within the limits"))
    }

    pub fn xml(&self) -> String {
        let table = Arc::new(UnitTable::standard());
        let mut xml = format!("<rts.Trace>\n{}<entries>\n", fixtures::table_xml(&table));
        for Moment { time, stock, units, actions } in &self.moments {
            let world =
                World::new(self.ground.clone(), table.clone(), *time, *stock, units.clone());
            let state = fixtures::state_xml(&world.expect("the units are apart"));
            let _ = write!(xml, "<rts.TraceEntry time=\"{time}\">\n{state}<actions>\n");
            for (id, primitive) in actions {
                let _ = writeln!(
                    xml,
                    "<action unitID=\"{id}\">{}</action>",
                    fixtures::action_xml(*primitive, &table)
                );
            }
            xml += "</actions>\n</rts.TraceEntry>\n";
        }
        xml + "</entries>\n</rts.Trace>\n"
    }
}

/// The trace's file, as `playact import` makes it.
pub fn imported(xml: &str) -> String {
    let replay = Replay::from_bytes(xml.into()).expect("the replay reads");
    import(&replay, 0, "").expect("player 0 has units").trace.to_jsonl()
}
