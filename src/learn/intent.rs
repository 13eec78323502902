//! Infers decisions from raw input: the demonstrator's reaction time, which orders were slips, and
//! which were one order to a group.

use std::collections::HashMap;

use super::{
    demo::{Act, Demo},
    generalise::is_affordable,
    quantile,
};
use crate::{game::Name, trace::ActionEnding};

/// With fewer delays than this, a trace takes the reaction time of all the traces together.
const FEW_DELAYS: usize = 8;

/// The longest delay that counts as reacting or thinking, given the delays seen. Up to a third of
/// them may be deliberate waits. If they hardly vary, all are deliberate, since human reactions do
/// vary.
pub(super) fn reaction_time(mut delays: Vec<f64>) -> f64 {
    let is_steady =
        delays.len() >= 4 && quantile(delays.clone(), 0.25) == quantile(delays.clone(), 1.0);
    if is_steady || quantile(delays.clone(), 2.0 / 3.0) == 0.0 {
        return 0.0;
    }
    // An order that was queued, or given with the game paused, does not say how late the others may
    // be.
    delays.retain(|delay| *delay > 0.0);
    2.0 * quantile(delays, 2.0 / 3.0)
}

/// Uses the pooled reaction time for traces that are too short for an estimate, and for those that
/// seem quicker, as one with many queued orders does.
pub(super) fn pool_reaction_times(demos: &mut [Demo<'_>]) {
    let pooled = reaction_time(demos.iter().flat_map(Demo::delays).collect());
    for demo in
        demos.iter_mut().filter(|demo| demo.delays().len() < FEW_DELAYS || demo.reaction < pooled)
    {
        demo.reaction = pooled;
        demo.mark_slips();
    }
}

impl Demo<'_> {
    /// How long before an order its cause may lie. Even a program may take a tick or two.
    pub fn reaction_window(&self) -> f64 {
        self.reaction.max(2.0 * self.tick_length)
    }

    /// The entry of a person's first order, before which they were only looking over the level. It
    /// is 0 for a program. With keys there is no telling, since a walk takes in its delays.
    pub fn first_order_entry(&self) -> usize {
        let may_be_a_person = self.reaction > 0.0 || self.game.has_controls();
        self.acts.first().filter(|_| may_be_a_person).map_or(0, |act| act.start)
    }

    /// Whether an actor is seen to be left idle, from this entry on, for longer than a reaction
    /// takes.
    pub fn stays_idle(&self, actor: &Name, from: usize) -> bool {
        let until = self.trace.entry_at(self.time(from) + self.reaction_window()) + 1;
        until < self.lifetime(actor).end
            && (from..until).all(|entry| self.act_at(entry, actor).is_none())
    }

    pub(super) fn read_intent(&mut self) {
        self.mark_groups();
        self.measure_delays();
        self.reaction = reaction_time(self.delays());
        self.mark_slips();
    }

    fn mark_groups(&mut self) {
        for together in
            self.acts.chunk_by_mut(|a, b| a.start == b.start && a.call.name == b.call.name)
        {
            let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
            for (index, act) in together.iter().enumerate().filter(|_| together.len() > 1) {
                groups.entry(act.call.to_string()).or_default().push(index);
            }
            for members in groups.values() {
                for member in members {
                    together[*member].group_size = members.len();
                    together[*member].leads_group = *member == members[0];
                }
            }
        }
    }

    fn delays(&self) -> Vec<f64> {
        self.acts.iter().filter_map(|act| act.delay).collect()
    }

    fn measure_delays(&mut self) {
        let mut previous: HashMap<&Name, usize> = HashMap::new();
        for index in 0..self.acts.len() {
            let act = &self.acts[index];
            let before = previous.insert(act.actor(), index).map(|before| &self.acts[before]);
            if before.is_some_and(|before| matches!(before.ending, ActionEnding::Replaced(_))) {
                continue;
            }
            let free = before.map_or(self.lifetime(act.actor()).start, |before| before.end);
            let is_possible = |entry: &usize| {
                let context = self.context(*entry, Some(act.actor()));
                context.allows(&act.call) && is_affordable(&context, &act.call, 0.0)
            };
            let first = (free..act.start).rev().take_while(is_possible).last().unwrap_or(act.start);
            self.acts[index].delay = Some(self.time(act.start) - self.time(first));
        }
        // A group's delay counts from when its last member was ready.
        for together in
            self.acts.chunk_by_mut(|a, b| a.start == b.start && a.call.name == b.call.name)
        {
            for member in
                (0..together.len()).filter(|it| !together[*it].leads_group).collect::<Vec<_>>()
            {
                let delay = together[member].delay.take();
                let leader = together
                    .iter()
                    .position(|it| it.call == together[member].call)
                    .unwrap_or(member);
                together[leader].delay =
                    together[leader].delay.into_iter().chain(delay).reduce(f64::min);
            }
        }
    }

    fn mark_slips(&mut self) {
        #[derive(Default)]
        struct Counts {
            begun: usize,
            in_place_of_another: usize,
            finished: usize,
            /// Those that soon changed the arguments of an order, and were as soon changed again.
            in_a_stream: usize,
        }
        let soon = self.reaction.max(self.tick_length);
        let soon_replaced_by = |demo: &Self, act: &Act<'_>| match act.ending {
            ActionEnding::Replaced(next) => Some(next)
                .filter(|next| demo.time(demo.acts[*next].start) - demo.time(act.start) <= soon),
            _ => None,
        };
        let redirected = |act: &Act<'_>| {
            let next = &self.acts[soon_replaced_by(self, act)?];
            (next.call.name == act.call.name && next.call != act.call).then_some(next)
        };
        let mut counts: HashMap<Name, Counts> = HashMap::new();
        for act in &self.acts {
            let own = counts.entry(act.call.name.clone()).or_default();
            own.begun += 1;
            own.finished += usize::from(act.ending == ActionEnding::Finished);
            own.in_a_stream += usize::from(redirected(act).and_then(redirected).is_some());
            if let ActionEnding::Replaced(next) = act.ending {
                let name = &self.acts[next].call.name;
                counts.entry(name.clone()).or_default().in_place_of_another +=
                    usize::from(*name != act.call.name);
            }
        }
        for index in 0..self.acts.len() {
            let act = &self.acts[index];
            let Some(next) = soon_replaced_by(self, act).map(|next| &self.acts[next]) else {
                self.acts[index].slip = false;
                continue;
            };
            // Slips are rare. If most orders of an action come in streams, it follows a moving target.
            let follows = 2 * counts[&act.call.name].in_a_stream > counts[&act.call.name].begun;
            // A deliberate action can also be cut short at once, by an action that usually
            // interrupts.
            let usually_interrupts =
                2 * counts[&next.call.name].in_place_of_another >= counts[&next.call.name].begun;
            let is_interrupted = next.call.name != act.call.name
                && next.start > act.start
                && counts[&act.call.name].finished > 0
                && usually_interrupts;
            self.acts[index].slip = !follows && !is_interrupted;
        }
    }
}
