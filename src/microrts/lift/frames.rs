use crate::{
    game::Error,
    microrts::Replay,
    sandbox::rts::{Engine, Primitive, UnitId, World},
};

/// One cycle of a replay: all of its entries with one time.
pub(super) struct Frame {
    pub index: usize,
    /// The replay's own state, with the earlier actions that are still under way.
    pub world: World,
    /// The same once this cycle's actions are issued, which shows what the rules made of them.
    pub issued: World,
    /// As they were asked for.
    pub actions: Vec<(UnitId, Primitive)>,
}

/// Goes through a replay's cycles with the one before each, keeping no more than those two.
pub(super) fn for_each(
    replay: &Replay,
    mut visit: impl FnMut(&Frame, Option<&Frame>),
) -> Result<(), Error> {
    let mut last: Option<Frame> = None;
    for (index, entries) in replay.entries.chunk_by(|a, b| a.time == b.time).enumerate() {
        let mut world = replay.world(&entries[0])?;
        let actions: Vec<_> =
            entries.iter().flat_map(|entry| entry.actions.iter().copied()).collect();
        if let Some(last) = &last {
            world.count_deliveries_since(&last.world);
            let mut acting: Vec<UnitId> = actions.iter().map(|(id, _)| *id).collect();
            acting.sort_unstable();
            for unit in last.issued.units() {
                // If a random clash went otherwise than in our engine, the replay shows the unit to
                // be free.
                let busy = world.unit(unit.id).is_some_and(|now| now.cell == unit.cell)
                    && acting.binary_search(&unit.id).is_err();
                if let Some(pending) =
                    unit.pending.filter(|pending| busy && pending.end > world.time())
                {
                    world.set_under_way(unit.id, pending.primitive, pending.start);
                }
            }
        }
        let mut engine = Engine::new(world.clone(), 0);
        for (id, primitive) in &actions {
            engine.issue(*id, *primitive);
        }
        let frame = Frame { index, world, issued: engine.into_world(), actions };
        visit(&frame, last.as_ref());
        last = Some(frame);
    }
    Ok(())
}
