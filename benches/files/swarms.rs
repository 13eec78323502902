//! Traces that are hard on a reader: in one nothing stays as it was, and in the others a short line
//! stands for a large state.

use playact::internal::{
    game::{Entity, State, Tick},
    trace::{Entry, EntryWriter, Trace},
};

fn unit(number: usize) -> Entity {
    let unit = Entity::new(format!("unit-{number:05}"), ["soldier", "engineer"][number % 2]);
    unit.at(number as f64 * 0.37, number as f64 % 53.0)
        .with("health", 100)
        .with("mine", number.is_multiple_of(3))
}

fn recorded(count: usize, ticks: usize, mut step: impl FnMut(usize, &mut Vec<Entity>)) -> String {
    let (mut units, mut writer) = ((0..count).map(unit).collect(), EntryWriter::default());
    let line = |tick: usize| {
        step(tick, &mut units);
        writer.line(&Entry {
            tick: Tick::new(tick as f64 / 60.0, State::new(units.clone())),
            ..Entry::default()
        })
    };
    [Trace::new("", "swarm").header.line()].into_iter().chain((0..ticks).map(line)).collect()
}

fn advance(unit: &mut Entity, tick: usize) {
    let at = unit.position.unwrap_or_default();
    *unit = unit
        .clone()
        .at(at.x + 0.25, at.y + 0.5)
        .with("stamina", at.x.round() + 1.0 / (tick + 1) as f64);
}

/// Each unit has a new position and a new attribute in every tick.
pub fn marching(count: usize) -> String {
    recorded(count, 250, |tick, units| {
        for unit in units {
            advance(unit, tick);
        }
    })
}

pub fn taking_turns(count: usize) -> String {
    recorded(count, 4 * count, |tick, units| advance(&mut units[tick * 7 % count], tick))
}

/// In every tick one goes from amid the list, and one comes that follows another.
pub fn passing_through(count: usize) -> String {
    recorded(count, 4 * count, |tick, units| {
        let gone = units.remove(tick * 7 % count).id.into();
        let bereft = units.iter_mut().filter(|unit| unit.attributes.get("follows") == Some(&gone));
        for unit in bereft {
            unit.attributes.set("follows", None::<bool>);
        }
        units.push(unit(count + tick).with("follows", units[tick % units.len()].id.clone()));
    })
}
