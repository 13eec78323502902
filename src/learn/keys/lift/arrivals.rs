//! Finds arrivals: the entries at which a walk reached something, each with the targets that it may
//! have been for.

use super::{contacts, is_move, stride};
use crate::{
    game::{
        Call, Context, Entity, Expr, Game, Name, Point, Value,
        controls::{Cell, Lattice, Pose, Stance, Vector, observable_values},
    },
    learn::{
        keys::track::{Press, Track, is_plain},
        median, sample_evenly, share,
    },
    trace::ActionEnding,
};

/// Scores for the evidence that an entity was the target of a walk.
pub(super) mod salience {
    pub const PRESENT: u32 = 1;
    /// For each global that names its kind or one of its attributes, and for a goal's condition
    /// that names its kind.
    pub const DESCRIBED: u32 = 1;
    pub const REFERRED_TO: u32 = 2;
    pub const NAMED: u32 = 8;
    pub const CHANGED: u32 = 16;
}

/// The end of a walk.
pub(super) struct Arrival {
    /// The entry at which the actor stood there.
    pub at: usize,
    /// The press that it was given there, as an index into the track's.
    pub press: Option<usize>,
    /// The press was seen to change something.
    pub shows: bool,
    /// What that press may have been aimed at.
    pub candidates: Vec<TargetCandidate>,
    /// What it may have walked to, regardless of any press.
    pub stops: Vec<TargetCandidate>,
}

/// A possible target of an arrival, and how the actor stood relative to it.
#[derive(Clone, Debug)]
pub(super) struct TargetCandidate {
    /// `Within` holds the actual distance.
    pub stance: Stance,
    /// An entity's id, or a position.
    pub target: Option<Value>,
    pub salience: u32,
}

/// A track with its game, for answering questions about the actor's surroundings.
pub(super) struct TrackContext<'a> {
    pub game: &'a Game,
    pub track: &'a Track<'a>,
    /// An entity within this distance may be the target.
    pub near: f64,
}

/// A track's arrivals, in order of time.
pub(super) fn of(game: &Game, track: &Track<'_>) -> Vec<Arrival> {
    let walk = TrackContext::new(game, track);
    let others: Vec<usize> = (0..track.presses.len())
        .filter(|it| !is_move(game, &track.presses[*it].call.name))
        .collect();
    let is_visible: Vec<bool> =
        others.iter().map(|press| walk.shows_an_effect(&track.presses[*press])).collect();
    let mut arrivals = Vec::new();
    for (name, own) in crate::learn::grouped(
        others.iter().zip(&is_visible).map(|it| (&track.presses[*it.0].call.name, it)),
    ) {
        // A key that almost never has a visible effect may have a hidden one, so all its presses
        // count.
        let is_order = game.action(name).is_some_and(|action| !is_plain(action));
        let always_counts = is_order || share(&own, |(_, is_visible)| **is_visible) < 0.1;
        for (index, shows) in
            own.into_iter().filter(|(_, is_visible)| always_counts || **is_visible)
        {
            let press = &track.presses[*index];
            if is_order || press.ending != ActionEnding::Failed {
                let candidates = if is_order { Vec::new() } else { walk.stances(press) };
                let stops = walk.stops(press.start, press);
                arrivals.push(Arrival {
                    at: press.start,
                    press: Some(*index),
                    shows: *shows,
                    candidates,
                    stops,
                });
            }
        }
    }
    // A contact is dropped if a key is pressed at the same position, since the press was the
    // purpose of the walk.
    let is_pressed_there = |contact: &Arrival| {
        let next = arrivals.iter().filter(|it| it.at >= contact.at).min_by_key(|it| it.at);
        next.is_some_and(|next| {
            (contact.at..=next.at).all(|entry| track.position(entry) == track.position(contact.at))
        })
    };
    let mut contacts = contacts::of(&walk);
    contacts.retain(|contact| !is_pressed_there(contact));
    arrivals.extend(contacts);
    arrivals.sort_by_key(|arrival| (arrival.at, arrival.press));
    arrivals
}

impl<'a> TrackContext<'a> {
    fn new(game: &'a Game, track: &'a Track<'a>) -> Self {
        let entries: Vec<usize> = track.active().collect();
        let distances = sample_evenly(&entries, 30)
            .filter_map(|entry| Some((*entry, track.position(*entry)?)))
            .flat_map(|(entry, here)| {
                track
                    .others(entry)
                    .take(100)
                    .filter_map(move |it| Some(Vector::between(here, it.position?).length()))
            });
        let near = game
            .controls
            .cell
            .unwrap_or_else(|| (0.25 * median(distances.collect())).max(3.0 * stride(game, track)));
        Self { game, track, near }
    }

    fn pose(&self, entry: usize) -> Option<(Lattice, Pose)> {
        self.game.controls.pose_of(self.track.entity(entry)?)
    }

    /// The entities within reach at an entry, with their distances, but for those that the actor
    /// carries.
    pub fn around(&self, entry: usize) -> Vec<(&'a Entity, f64)> {
        let Some(here) = self.track.position(entry) else { return Vec::new() };
        let distances = self
            .track
            .others(entry)
            .filter_map(|it| Some((it, Vector::between(here, it.position?).length())));
        distances
            .filter(|(it, distance)| *distance <= self.near * 1.001 && !self.is_carried(it, entry))
            .collect()
    }

    /// Whether the entity is at the actor's position, and either is referred to by the actor or
    /// moved there with it.
    pub fn is_carried(&self, entity: &Entity, entry: usize) -> bool {
        let track = self.track;
        let is_with_it = |entry: usize| {
            track.state(entry).entity(&entity.id).and_then(|it| it.position)
                == track.position(entry)
        };
        let is_held = || {
            let mut own =
                track.entity(entry).into_iter().flat_map(|actor| actor.attributes.iter_values());
            own.any(|value| value.as_text() == Some(&entity.id))
        };
        let moved_at =
            || (0..entry).rev().find(|before| track.position(*before) != track.position(entry));
        is_with_it(entry) && (is_held() || moved_at().is_some_and(is_with_it))
    }

    fn has_changed(&self, entity: &Entity, press: &Press<'_>) -> bool {
        let steady = |entity: &Entity| {
            let values = entity.attributes.iter_values();
            values
                .map(|it| {
                    Some(it.clone()).filter(|it| it.as_number().is_none_or(|it| it.fract() == 0.0))
                })
                .collect::<Vec<_>>()
        };
        let after = self.track.state(press.end).entity(&entity.id);
        after.is_none_or(|after| {
            steady(after) != steady(entity)
                || (after.position != entity.position && self.is_carried(after, press.end))
        })
    }

    fn shows_an_effect(&self, press: &Press<'_>) -> bool {
        let signs = |entry: usize| {
            self.track
                .entity(entry)
                .map(|actor| observable_values(self.track.state(entry), actor, None))
        };
        let ahead =
            self.pose(press.start).and_then(|(lattice, pose)| Some(lattice.point(pose.ahead()?)));
        let is_in_reach =
            |it: &Entity, distance: f64| ahead.is_none() || it.position == ahead || distance == 0.0;
        signs(press.start) != signs(press.end)
            || self
                .around(press.start)
                .iter()
                .any(|(it, far)| is_in_reach(it, *far) && self.has_changed(it, press))
            || ahead.is_some_and(|ahead| {
                self.holds_something(ahead, press.end) != self.holds_something(ahead, press.start)
            })
    }

    fn holds_something(&self, position: Point, entry: usize) -> bool {
        self.track.others(entry).any(|entity| entity.position == Some(position))
    }

    /// An entity's salience, not counting whether the press changed it.
    pub fn salience(&self, entity: &Entity, entry: usize, press: &Press<'_>) -> u32 {
        let state = self.track.state(entry);
        let is_named = press.call.mentions(&entity.id)
            || press.shown.goals().any(|goal| goal.mentions(&entity.id));
        let mut values = state
            .of_kind(None)
            .flat_map(|it| it.attributes.iter_values())
            .chain(state.globals().values());
        let is_referred_to = values.any(|value| value.as_text() == Some(&entity.id));
        let describes = |word: &&Name| {
            **word == entity.kind
                || entity.attributes.iter_values().any(|it| it.as_text() == Some(word))
        };
        let in_globals =
            state.globals().values().iter().filter_map(Value::as_text).filter(describes).count()
                as u32;
        let names_its_kind = |part: &Expr| match part {
            Expr::Quantified(it) => it.kind.as_ref() == Some(&entity.kind),
            _ => false,
        };
        let conditions = self
            .met_by(press, entry, press.end.max(entry + 1))
            .filter_map(|goal| self.game.goal(&goal.name)?.success.as_ref());
        let in_goals =
            conditions.filter(|condition| condition.contains(names_its_kind)).count() as u32;
        salience::PRESENT
            + salience::NAMED * u32::from(is_named)
            + salience::REFERRED_TO * u32::from(is_referred_to)
            + salience::DESCRIBED * (in_globals + in_goals)
    }

    /// Of a press's goals and the game's root, those that came to be met between two entries.
    pub fn met_by(&self, press: &Press<'_>, from: usize, to: usize) -> impl Iterator<Item = Call> {
        let is_met = move |goal: &Call, entry: usize| {
            let context = Context::new(self.game, self.track.state(entry));
            Context { actor: self.track.entity(entry), now: self.track.time(entry), ..context }
                .is_met(goal)
                == Some(true)
        };
        let goals = press.shown.goals().cloned().chain(self.game.root_goal());
        let goals =
            crate::learn::distinct(goals.filter_map(|goal| self.game.conform_goal(&goal).ok()));
        goals.into_iter().filter(move |goal| is_met(goal, to) && !is_met(goal, from))
    }

    fn stances(&self, press: &Press<'_>) -> Vec<TargetCandidate> {
        let (entry, pose) = (press.start, self.pose(press.start));
        let ahead = pose.and_then(|(lattice, pose)| Some(lattice.point(pose.ahead()?)));
        let mut candidates = Vec::new();
        let mut around = self.around(entry);
        around.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (entity, distance) in around {
            let salience = self.salience(entity, entry, press)
                + salience::CHANGED * u32::from(self.has_changed(entity, press));
            let candidate = |stance| TargetCandidate {
                stance,
                target: Some(entity.id.clone().into()),
                salience,
            };
            candidates.extend((entity.position == ahead).then(|| candidate(Stance::Facing)));
            candidates.push(candidate(Stance::Within(distance.min(self.closest(entity, press)))));
        }
        let is_put_down = |ahead: &Point| {
            !self.holds_something(*ahead, entry) && self.holds_something(*ahead, press.end)
        };
        let Some(((lattice, pose), ahead)) = pose.zip(ahead.filter(is_put_down)) else {
            return candidates;
        };
        // The press put something in the cell ahead, so the entities nearby were not its target.
        let mut candidates = Vec::new();
        let stances = match self.is_floor(lattice, lattice.cell(ahead)) {
            Some(true) => &[Stance::FacingFree][..],
            Some(false) => &[Stance::FacingWall],
            None => &[Stance::FacingFree, Stance::FacingWall],
        };
        candidates.extend(stances.iter().map(|stance| TargetCandidate {
            stance: *stance,
            target: None,
            salience: salience::PRESENT,
        }));
        for entity in
            self.track.others(entry).filter(|it| it.position != self.track.position(entry))
        {
            if entity
                .position
                .is_some_and(|it| pose.suits(Stance::FacingBeside, lattice.cell(it), lattice))
            {
                let (target, salience) =
                    (Some(entity.id.clone().into()), self.salience(entity, entry, press));
                candidates.extend((salience > salience::PRESENT).then_some(TargetCandidate {
                    stance: Stance::FacingBeside,
                    target,
                    salience,
                }));
            }
        }
        candidates
    }

    /// Off a grid, how near the actor went to an entity while the key was down and the entity was
    /// there. A person presses early and keeps walking, so the key may work only at the end.
    fn closest(&self, entity: &Entity, press: &Press<'_>) -> f64 {
        let is_there = |entry: &usize| self.track.state(*entry).entity(&entity.id).is_some();
        let distance = |entry: usize| {
            Some(Vector::between(self.track.position(entry + 1)?, entity.position?).length())
        };
        let entries = (press.start..press.end).filter(|_| self.game.controls.cell.is_none());
        entries.take_while(is_there).filter_map(distance).fold(f64::INFINITY, f64::min)
    }

    /// Whether a cell can be entered. `None` if the state does not say, and the actor never tried.
    fn is_floor(&self, lattice: Lattice, cell: Cell) -> Option<bool> {
        let (track, position) = (self.track, lattice.point(cell));
        let terrain = track.state(0).terrain();
        if !terrain.blocked.is_empty() {
            return Some(terrain.is_open(position.cell()));
        }
        let is_refused =
            |entry: usize| {
                let held =
                    self.game.controls.moves.iter().filter(|it| {
                        crate::learn::keys::controls::amount_in(it, track, entry) != 0.0
                    });
                let mut ends = held.filter_map(|input| Some(self.pose(entry)?.1.after(input).cell));
                ends.any(|end| end == cell) && !self.holds_something(position, entry)
            };
        let is_entered = (0..=track.last()).any(|entry| track.position(entry) == Some(position));
        if is_entered { Some(true) } else { track.active().any(is_refused).then_some(false) }
    }

    /// What the actor may have walked to: each entity within reach, and the position itself.
    pub fn stops(&self, entry: usize, press: &Press<'_>) -> Vec<TargetCandidate> {
        let mut around = self.around(entry);
        around.sort_by(|a, b| a.1.total_cmp(&b.1));
        let at_entities = around.into_iter().map(|(entity, distance)| TargetCandidate {
            stance: Stance::Within(distance),
            target: Some(entity.id.clone().into()),
            salience: self.salience(entity, entry, press),
        });
        let at_position = |here: Point| TargetCandidate {
            stance: Stance::Within(0.0),
            target: Some(here.into()),
            salience: 0,
        };
        at_entities.chain(self.track.position(entry).map(at_position)).collect()
    }
}
