//! The simulated players.

use super::{Drama, Playthrough, file::Player, rng::SplitMix64};

impl Player {
    /// How likely the player is to bring a plot point about next, against the others that can
    /// happen.
    pub fn weight(self, drama: &Drama, course: &Playthrough, point: usize) -> f32 {
        match self {
            Self::Even => 1.0,
            Self::Explorer | Self::Wanderer => {
                course.hint_factor(point)
                    / (1.0 + f32::from(drama.map.distance(course.room(), course.room_of(point))))
            }
        }
    }

    pub(super) fn weights(
        self,
        drama: &Drama,
        course: &Playthrough,
    ) -> impl Iterator<Item = (usize, f32)> + Clone {
        course.next().iter().map(move |point| (point, self.weight(drama, course, point)))
    }

    /// Each plot point that can happen next, with its probability.
    pub fn odds(self, drama: &Drama, course: &Playthrough) -> impl Iterator<Item = (usize, f64)> {
        let total: f64 = self.weights(drama, course).map(|(_, weight)| f64::from(weight)).sum();
        self.weights(drama, course).map(move |(point, weight)| (point, f64::from(weight) / total))
    }
}

/// A simulated player in the middle of a story.
#[derive(Clone, Debug)]
pub(super) struct SimulatedPlayer {
    player: Player,
    rng: SplitMix64,
    /// How often a wanderer has entered each room.
    visits: Vec<u16>,
}

impl SimulatedPlayer {
    pub fn new(player: Player, rng: SplitMix64) -> Self {
        Self { player, rng, visits: Vec::new() }
    }

    /// The next plot point; `None` when the story is over.
    pub fn next(&mut self, drama: &Drama, course: &Playthrough) -> Option<usize> {
        match self.player {
            Player::Wanderer if course.next().len() > 1 => self.wander(drama, course),
            player => self.rng.pick(player.weights(drama, course)),
        }
    }

    /// Every room with a plot point can be reached, and every door has a chance, so the walk ends.
    fn wander(&mut self, drama: &Drama, course: &Playthrough) -> Option<usize> {
        let (map, mut room) = (&drama.map, course.room());
        self.visits.resize(map.rooms(), 0);
        loop {
            self.visits[room] = self.visits[room].saturating_add(1);
            let is_here =
                |point: &usize| course.is_anywhere(*point) || course.room_of(*point) == room;
            let here = course
                .next()
                .iter()
                .filter(is_here)
                .map(|point| (point, course.hint_factor(point)));
            if let Some(point) = self.rng.pick(here) {
                return Some(point);
            }
            let appeal = |next: usize| {
                let nears = |point: &usize| {
                    map.distance(next, course.room_of(*point))
                        < map.distance(room, course.room_of(*point))
                };
                let pull = course
                    .next()
                    .iter()
                    .filter(nears)
                    .map(|point| course.hint_factor(point))
                    .fold(1.0, f32::max);
                (next, pull / (1.0 + f32::from(self.visits[next])))
            };
            room = self.rng.pick(map.neighbours(room).iter().copied().map(appeal))?;
        }
    }
}
