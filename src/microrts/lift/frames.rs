use crate::{
    game::Error,
    microrts::Replay,
    sandbox::rts::{Engine, Primitive, Side, SideMemory, UnitId, World},
};

/// One side of a replay.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint<'a> {
    pub replay: &'a Replay,
    pub side: Side,
    /// The side knew only what it had seen.
    pub fog: bool,
}

/// One cycle of a replay: all of its entries with one time.
pub(super) struct Frame {
    pub index: usize,
    /// The replay's own state, with the earlier actions that are still under way. Under fog it
    /// is the side's view of that.
    pub world: World,
    /// The whole state once this cycle's actions are issued, which shows what the rules made of them.
    pub issued: World,
    /// As they were asked for.
    pub actions: Vec<(UnitId, Primitive)>,
}

/// Goes through a replay's cycles with the one before each, keeping no more than those two.
pub(super) fn for_each(
    Viewpoint { replay, side, fog }: Viewpoint<'_>,
    mut visit: impl FnMut(&Frame, Option<&Frame>),
) -> Result<(), Error> {
    let mut last: Option<Frame> = None;
    let mut memory = None;
    for (index, entries) in replay.entries.chunk_by(|a, b| a.time == b.time).enumerate() {
        let mut world = replay.world(&entries[0])?;
        let actions: Vec<_> =
            entries.iter().flat_map(|entry| entry.actions.iter().copied()).collect();
        if let Some(last) = &last {
            world.count_deliveries_since(&last.issued);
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
        if fog {
            world = memory.get_or_insert_with(|| SideMemory::new(&world, side)).view(&world);
        }
        let frame = Frame { index, world, issued: engine.into_world(), actions };
        visit(&frame, last.as_ref());
        last = Some(frame);
    }
    Ok(())
}
