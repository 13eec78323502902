use std::{
    collections::{BTreeMap, VecDeque},
    path::PathBuf,
};

use super::{Live, Setup};
use crate::{
    game::Error,
    project::{Project, Recording, files},
    sandbox::rts::{Kind, Order, Player, UnitId},
};

const LONGEST_QUEUE: usize = 5;

/// A game that the author plays, which is written to its trace as it goes.
pub struct Demonstration {
    pub live: Live,
    pub path: PathBuf,
    /// What each building is to train next. Each becomes an order only when the building is free for it, since a new
    /// order would replace the one under way.
    pub queues: BTreeMap<UnitId, VecDeque<Kind>>,
    /// `None` once the trace is closed, or its file has failed.
    recording: Option<Recording>,
    written: usize,
    closed: bool,
}

impl Demonstration {
    /// It starts paused, so that the first orders need no hurry.
    pub fn start(project: &Project, setup: &Setup, name: &str) -> Result<Self, Error> {
        let (mut live, path) = (Live::new(project, setup, &Player::Human)?, project.new_trace_path(name));
        let (map, opponent) = (files::stem(setup.map.name.as_ref()), setup.opponent.name());
        live.trace.header.about = format!("Played in the IDE on {map}, as player {} against {opponent}.", setup.side);
        (live.trace.name, live.paused) = (files::stem(&path), true);
        let recording = Some(Recording::start(path.clone(), &live.trace.header)?);
        Ok(Self { live, path, queues: BTreeMap::new(), recording, written: 0, closed: false })
    }

    pub fn is_recording(&self) -> bool {
        !self.closed
    }

    pub fn order(&mut self, unit: UnitId, order: Order) -> Result<(), Error> {
        let Live { game, side, .. } = &mut self.live;
        order.check(game.world(), *side, unit)?;
        match order {
            Order::Train(kind) if matches!(game.order_of(unit), Some(Order::Train(_))) => {
                let queue = self.queues.entry(unit).or_default();
                if queue.len() == LONGEST_QUEUE {
                    return Err(Error::new("the queue is full"));
                }
                queue.push_back(kind);
                Ok(())
            }
            _ => {
                self.queues.remove(&unit);
                game.order(*side, unit, order)
            }
        }
    }

    /// Plays the cycles that are due, and writes them down. If the file fails, the game goes on in memory.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        let side = self.live.side;
        self.live.catch_up(|game| {
            self.queues.retain(|unit, queue| match game.order_of(*unit) {
                Some(_) => true,
                None => queue.pop_front().is_some_and(|kind| game.order(side, *unit, Order::Train(kind)).is_ok()),
            });
        });
        let new = &self.live.trace.entries[self.written..];
        self.written += new.len();
        let written = self.recording.as_mut().map_or(Ok(()), |recording| recording.append(new));
        written.inspect_err(|_| self.recording = None)
    }

    /// Ends the game, and makes its trace part of the project. Says whether there was any order to keep.
    pub fn close(&mut self, project: &mut Project) -> Result<bool, Error> {
        let shown = |live: &Live| live.trace.actions().next().is_some();
        if !std::mem::replace(&mut self.closed, true) {
            // One more cycle, which records the orders that were given while paused.
            self.live.game.step();
            self.live.game.abandon();
            self.live.catch_up(|_| {});
            match self.recording.take() {
                _ if shown(&self.live) => project.add_recorded(self.path.clone(), self.live.trace.clone()),
                recording => recording.map_or(Ok(()), Recording::discard)?,
            }
        }
        Ok(shown(&self.live))
    }
}
