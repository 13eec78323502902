//! Plays a replay's actions through our engine, and compares every state.

use super::replay::{Entry, Replay};
use crate::{
    game::Error,
    sandbox::rts::{Engine, Unit, World},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verification {
    Agrees {
        entries: usize,
        cycles: i32,
    },
    /// The first difference, and where it is.
    Differs(Error),
}

/// Re-simulates a replay. Fails if its rules are random, since the random numbers are not recorded.
pub fn verify(replay: &Replay) -> Result<Verification, Error> {
    if let Some(luck) = replay.table.randomness() {
        return Err(Error::new(format!("it cannot be re-simulated, because {luck}")));
    }
    let first = &replay.entries[0];
    let mut engine = Engine::new(replay.world(first)?, 0);
    for (number, entry) in (1..).zip(&replay.entries) {
        engine.advance_to(entry.time);
        if let Some(difference) = difference(engine.world(), entry) {
            return Ok(Verification::Differs(
                Error::new(difference).at(format!("entry {number} (time {})", entry.time)),
            ));
        }
        for (id, primitive) in &entry.actions {
            // New units get their ids from outside the game, so ours are found by cell.
            if let Some(ours) = entry.unit(*id).and_then(|unit| engine.world().unit_at(unit.cell)) {
                engine.issue(ours.id, *primitive);
            }
        }
    }
    Ok(Verification::Agrees {
        entries: replay.entries.len(),
        cycles: engine.world().time() - first.time,
    })
}

fn difference(world: &World, entry: &Entry) -> Option<String> {
    let describe = |unit: &Unit| {
        let owner = unit.owner.map_or("the".into(), |side| format!("player {side}'s"));
        format!("{owner} {} at {}", world.type_of(unit).name, unit.cell)
    };
    if **world.ground() != *entry.ground {
        return Some("the terrain is not that of the first entry".into());
    }
    for theirs in &entry.units {
        let Some(ours) = world.unit_at(theirs.cell) else {
            return Some(format!(
                "the replay has {}, and the rules leave that cell empty",
                describe(theirs)
            ));
        };
        if (ours.kind, ours.owner) != (theirs.kind, theirs.owner) {
            return Some(format!(
                "the replay has {}, and the rules give {}",
                describe(theirs),
                describe(ours)
            ));
        }
        let amounts =
            [("hit points", theirs.hp, ours.hp), ("resources", theirs.resources, ours.resources)];
        if let Some((what, recorded, simulated)) = amounts.into_iter().find(|(_, a, b)| a != b) {
            return Some(format!(
                "{} has {recorded} {what} in the replay, and {simulated} by the rules",
                describe(theirs)
            ));
        }
    }
    if world.units().len() != entry.units.len() {
        let missing = world
            .units()
            .iter()
            .find(|ours| entry.units.iter().all(|theirs| theirs.cell != ours.cell))?;
        return Some(format!("the rules give {}, which the replay lacks", describe(missing)));
    }
    let side = (0..2).find(|side| world.stock(*side) != entry.stock[*side])?;
    Some(format!(
        "player {side} has {} resources in the replay, and {} by the rules",
        entry.stock[side],
        world.stock(side)
    ))
}
