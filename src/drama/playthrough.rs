//! The rules of a story.
//!
//! An action is legal only if the player is left something to do and an ending stays within reach
//! whatever the player does, counting on the re-enabling actions that are still unused. Doing nothing
//! is held to the same rule. So a legal choice always exists, and any policy that makes only legal
//! choices finishes its story.

use super::{
    Drama, PointSet, bits::MAX_POINTS, compiled::Effect, evaluation::FeatureTotals, file::Does,
    ordering::DeadEnd, rng::StateHash,
};

/// The manager's choice after a plot point: one action, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ManagerChoice(pub(super) u8);

impl ManagerChoice {
    pub const NONE: Self = Self(0);

    pub fn of(action: u8) -> Self {
        Self(action + 1)
    }

    pub fn action(self) -> Option<u8> {
        self.0.checked_sub(1)
    }

    /// Its index among [`Drama::choices`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

const ANYWHERE: u16 = u16::MAX;
/// A denial that is not shown to be safe within this many combinations of plot points is not legal.
const DENIAL_COMBINATIONS: usize = 256;

/// One story so far: what has happened, what is denied, and which actions are used. It holds
/// nothing on the heap, so a search copies it cheaply.
#[derive(Clone, Debug)]
pub struct Playthrough {
    happened: PointSet,
    /// Not yet happened, and with their ordering constraints met.
    open: PointSet,
    /// Not happened, and ruled out by one that has.
    closed: PointSet,
    denied: PointSet,
    /// The denied ones whose denial runs out.
    timed: PointSet,
    /// Everything that an action has caused. A game may be slow to carry a cause out, and no other
    /// action may interfere meanwhile.
    caused: PointSet,
    /// What the last action caused.
    forced: PointSet,
    is_over: bool,
    length: u8,
    room: u16,
    used: [u64; 4],
    pub(super) tally: FeatureTotals,
    pub(super) manipulation: f64,
    order: [u8; MAX_POINTS],
    /// Each plot point's position in the story, counted from 1, or 0 if it has not happened.
    positions: [u8; MAX_POINTS],
    /// For each timed denial, the story length at which it runs out.
    denial_ends: [u8; MAX_POINTS],
    rooms: [u16; MAX_POINTS],
    /// For each plot point, the product of the strengths of its hints.
    hint_factors: [f32; MAX_POINTS],
}

impl Playthrough {
    pub fn new(drama: &Drama) -> Self {
        let room =
            |point: usize| drama.points.get(point).and_then(|point| point.room).unwrap_or(ANYWHERE);
        Self {
            happened: PointSet::NONE,
            open: drama
                .ordering
                .all()
                .iter()
                .filter(|point| drama.ordering.allows(*point, PointSet::NONE))
                .collect(),
            closed: PointSet::NONE,
            denied: PointSet::NONE,
            timed: PointSet::NONE,
            caused: PointSet::NONE,
            forced: PointSet::NONE,
            is_over: false,
            length: 0,
            room: drama.map.start as u16,
            used: [0; 4],
            tally: FeatureTotals::default(),
            manipulation: 0.0,
            order: [0; MAX_POINTS],
            positions: [0; MAX_POINTS],
            denial_ends: [0; MAX_POINTS],
            rooms: std::array::from_fn(room),
            hint_factors: [1.0; MAX_POINTS],
        }
    }

    pub fn happened(&self) -> PointSet {
        self.happened
    }

    pub fn order(&self) -> &[u8] {
        &self.order[..self.length.into()]
    }

    pub fn last(&self) -> Option<usize> {
        self.order().last().map(|point| usize::from(*point))
    }

    /// A plot point's position in the story, counted from 1. `None` if it has not happened.
    pub fn position(&self, point: usize) -> Option<usize> {
        Some(self.positions[point].into()).filter(|position| *position > 0)
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The plot points that the ordering allows next, denied or not.
    pub fn open(&self) -> PointSet {
        self.open
    }

    /// The plot points that another has ruled out.
    pub fn closed(&self) -> PointSet {
        self.closed
    }

    pub fn denied(&self) -> PointSet {
        self.denied
    }

    /// The plot points that the player can bring about.
    pub fn available(&self) -> PointSet {
        self.open - self.denied
    }

    /// The plot points of which one happens next.
    pub fn next(&self) -> PointSet {
        if self.forced.is_empty() { self.available() } else { self.forced }
    }

    pub fn has_used(&self, action: u8) -> bool {
        self.used[usize::from(action / 64)] >> (action % 64) & 1 == 1
    }

    /// The player's room: that of the last plot point that the player went to.
    pub fn room(&self) -> usize {
        self.room.into()
    }

    /// Where a plot point would happen. One that is caused comes to the player.
    pub fn room_of(&self, point: usize) -> usize {
        if self.rooms[point] == ANYWHERE || self.forced.has(point) {
            self.room()
        } else {
            self.rooms[point].into()
        }
    }

    pub(super) fn is_anywhere(&self, point: usize) -> bool {
        self.rooms[point] == ANYWHERE
    }

    pub fn hint_factor(&self, point: usize) -> f32 {
        self.hint_factors[point]
    }

    /// Makes an open plot point happen. Returns the plot points whose denials ran out.
    pub fn happen(&mut self, drama: &Drama, point: usize) -> PointSet {
        let room = self.room_of(point);
        let options = if self.forced.has(point) { 1 } else { self.available().len() };
        self.tally =
            self.tally.after(drama, self, point, drama.map.distance(self.room(), room), options);
        self.order[usize::from(self.length)] = point as u8;
        self.length += 1;
        self.positions[point] = self.length;
        (self.room, self.forced) = (room as u16, PointSet::NONE);
        self.happened.insert(point);
        self.open.remove(point);
        self.lift(PointSet::only(point));
        if drama.ordering.endings.has(point) {
            (self.is_over, self.open) = (true, PointSet::NONE);
            return PointSet::NONE;
        }
        self.closed = self.closed | (drama.ordering.closes[point] - self.happened);
        self.open = self.open - self.closed;
        self.lift(self.closed);
        for follower in
            (drama.points[point].followers - self.happened - self.closed - self.open).iter()
        {
            if drama.ordering.allows(follower, self.happened) {
                self.open.insert(follower);
            }
        }
        if self.timed.is_empty() {
            return PointSet::NONE;
        }
        let due: PointSet =
            self.timed.iter().filter(|point| self.denial_ends[*point] <= self.length).collect();
        self.lift(due);
        // Time is counted in plot points, so a player with nothing else to do would wait for ever.
        if self.available().is_empty() { due | self.wait_out() } else { due }
    }

    /// Ends the timed denial of an open plot point that would run out first, if there is one.
    pub fn wait_out(&mut self) -> PointSet {
        let first = (self.timed & self.open)
            .iter()
            .min_by_key(|point| self.denial_ends[*point])
            .into_iter()
            .collect();
        self.lift(first);
        first
    }

    fn lift(&mut self, points: PointSet) {
        (self.denied, self.timed) = (self.denied - points, self.timed - points);
    }

    pub fn is_legal(&self, drama: &Drama, choice: ManagerChoice) -> bool {
        let available = self.available();
        let Some(action) = choice.action() else { return !available.is_empty() };
        let Effect { does, point, lasts, to, early, .. } = drama.effects[usize::from(action)];
        if self.is_over
            || self.has_used(action)
            || (self.happened | self.closed | self.caused).has(point)
        {
            return false;
        }
        let is_free =
            (early || self.open.has(point)) && !self.denied.has(point) && !available.is_empty();
        match does {
            Does::Cause => available.has(point),
            Does::Hint => is_free,
            Does::Relocate => is_free && to != Some(self.rooms[point]),
            Does::ReEnable => {
                self.denied.has(point) && (self.open.has(point) || !available.is_empty())
            }
            Does::Deny => {
                is_free
                    && available != PointSet::only(point)
                    && (lasts.is_some() || self.can_do_without(drama, point))
            }
        }
    }

    /// An unused action that re-enables the plot point.
    pub fn re_enabling_action(&self, drama: &Drama, point: usize) -> Option<ManagerChoice> {
        let fits = |action: &&u8| {
            drama.effects[usize::from(**action)].does == Does::ReEnable && !self.has_used(**action)
        };
        drama.points[point].actions.iter().find(fits).map(|action| ManagerChoice::of(*action))
    }

    fn can_do_without(&self, drama: &Drama, point: usize) -> bool {
        let is_lost = |point: &usize| self.re_enabling_action(drama, *point).is_none();
        let lost = || {
            ((self.denied - self.timed) | PointSet::only(point)).iter().filter(is_lost).collect()
        };
        !is_lost(&point)
            || drama.ordering.dead_end(self.happened, lost(), DENIAL_COMBINATIONS) == DeadEnd::None
    }

    /// In the order of [`Drama::choices`].
    pub fn legal<'a>(&'a self, drama: &'a Drama) -> impl Iterator<Item = ManagerChoice> + 'a {
        drama.choices().filter(|choice| self.is_legal(drama, *choice))
    }

    /// The action that re-enables an open plot point, and an ending only if there is no other.
    pub fn rescue(&self, drama: &Drama) -> Option<ManagerChoice> {
        let (blocked, endings) = (self.denied & self.open, drama.ordering.endings);
        (blocked - endings)
            .iter()
            .chain((blocked & endings).iter())
            .find_map(|point| self.re_enabling_action(drama, point))
    }

    /// The choice that interferes least: nothing, unless the player is stuck.
    pub fn least_intrusive(&self, drama: &Drama) -> ManagerChoice {
        if self.available().is_empty() {
            self.rescue(drama).unwrap_or_default()
        } else {
            ManagerChoice::NONE
        }
    }

    /// Takes a legal choice.
    pub fn take(&mut self, drama: &Drama, choice: ManagerChoice) {
        let Some(action) = choice.action() else { return };
        let Effect { does, point, lasts, to, strength, manipulation, .. } =
            drama.effects[usize::from(action)];
        self.used[usize::from(action / 64)] |= 1 << (action % 64);
        self.manipulation += manipulation;
        match does {
            Does::Cause => {
                (self.forced, self.caused) =
                    (PointSet::only(point), self.caused | PointSet::only(point))
            }
            Does::Hint => self.hint_factors[point] = (self.hint_factors[point] * strength).min(1e6),
            Does::Relocate => self.rooms[point] = to.unwrap_or(ANYWHERE),
            Does::ReEnable => self.lift(PointSet::only(point)),
            Does::Deny => {
                self.denied.insert(point);
                if let Some(lasts) = lasts {
                    self.timed.insert(point);
                    self.denial_ends[point] = self.length + lasts;
                }
            }
        }
    }

    /// A hash that is equal for two stories with the same possible futures, whose qualities will
    /// differ only by the manipulation so far.
    pub(super) fn key(&self, drama: &Drama) -> StateHash {
        let mut key = StateHash::default();
        let (to_come, last) = (
            drama.ordering.all() - self.happened,
            self.last().map(|last| drama.points[last].quest),
        );
        let here = u64::from(self.room) << 8 | last.unwrap_or(MAX_POINTS) as u64;
        for word in [self.happened.0, self.denied.0, self.forced.0, (self.caused & to_come).0, here]
        {
            key.add(word);
        }
        for point in to_come.iter() {
            let used = drama.points[point].actions.iter().filter(|action| self.has_used(**action));
            let denial_ends = if self.timed.has(point) { self.denial_ends[point] } else { 0 };
            for action in used {
                key.add(
                    u64::from(self.rooms[point]) << 16
                        | u64::from(denial_ends) << 8
                        | u64::from(*action),
                )
            }
        }
        drama.evaluation.add_past(drama, self, &mut key);
        key
    }
}
