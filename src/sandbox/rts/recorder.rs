use super::{Order, UnitId, UnitTable};
use crate::{
    game::Tick,
    trace::{ActionId, Entry, ShownAction},
};

/// Collects the entries of one side's trace.
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    entries: Vec<Entry>,
    actions: u32,
}

impl Recorder {
    /// Adds a moment with the orders that were given at it, if any were.
    pub fn note(&mut self, tick: Tick, orders: &[(UnitId, Order)], table: &UnitTable) {
        let shown = |((unit, order), id): (&(UnitId, Order), u32)| {
            ShownAction::new(ActionId(id), order.to_action(*unit, table))
        };
        let actions = orders.iter().zip(self.actions..).map(shown).collect();
        self.actions += orders.len() as u32;
        self.entries.push(Entry { tick, actions, ..Entry::default() });
    }

    /// The entries since the last call.
    pub fn take(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.entries)
    }
}
