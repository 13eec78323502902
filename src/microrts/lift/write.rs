//! Makes the entries that a recording of the lifted game would have had: the same states, moments
//! and endings.

use std::collections::BTreeMap;

use super::{
    frames::{self, Frame, Viewpoint},
    orders::LiftedOrder,
};
use crate::{
    game::Error,
    sandbox::rts::{Observer, Order, Recorder, Unit, UnitId},
    trace::Entry,
};

/// `given` is by frame.
pub(super) fn entries(
    viewpoint: Viewpoint<'_>,
    given: &[LiftedOrder],
) -> Result<Vec<Entry>, Error> {
    let Viewpoint { replay, side, .. } = viewpoint;
    let mut observer = Observer::new(&replay.world(&replay.entries[0])?, side);
    let mut recorder = Recorder::default();
    let mut running: BTreeMap<UnitId, LiftedOrder> = BTreeMap::new();
    let mut later = given;
    let end = replay.entries.last().map(|entry| entry.time);
    frames::for_each(viewpoint, |frame, _| {
        let world = &frame.world;
        let now;
        (now, later) = later.split_at(later.partition_point(|given| given.frame == frame.index));
        let mut ended = Vec::new();
        running.retain(|id, given| {
            let Some(unit) = world.unit(*id) else { return false };
            let ending = ending(given, unit, frame, now.iter().any(|next| next.unit == *id));
            ended.extend(ending.map(|ok| (*id, ok)));
            ending.is_none()
        });
        let promises = running.values().map(|given| given.order.cost(world.table()));
        let stock = promises.fold(world.stock(side), i32::saturating_sub);
        let mut orders = Vec::new();
        for next in now {
            if next.order != Order::Stop || running.contains_key(&next.unit) {
                running.insert(next.unit, *next);
                orders.push((next.unit, next.order));
            }
        }
        let eventful = !orders.is_empty() || !ended.is_empty() || Some(world.time()) == end;
        if eventful || world.units_of(side).any(|unit| unit.pending.is_none()) {
            let changed = observer.look(world, stock);
            if changed || eventful {
                recorder.note(
                    observer.tick(world.time(), ended.into_iter()),
                    &orders,
                    world.table(),
                );
            }
        }
    })?;
    Ok(recorder.take())
}

/// Whether an order is over, and if so whether it worked.
fn ending(given: &LiftedOrder, unit: &Unit, frame: &Frame, changes_now: bool) -> Option<bool> {
    match given.order {
        Order::Stop => Some(true),
        Order::Build(..) | Order::Train(_) => {
            (given.delivered == Some(frame.index)).then_some(true)
        }
        _ if unit.pending.is_some() => None,
        Order::Move(to) => (unit.cell == to).then_some(true),
        // The executor gives up without a stockpile. A bot may harvest on, and until it stops the
        // order stands.
        order => order.ending(&frame.world, unit).filter(|ok| *ok || changes_now),
    }
}
