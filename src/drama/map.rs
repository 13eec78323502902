use std::collections::VecDeque;

use super::DramaFile;

const NO_WAY: u16 = u16::MAX;

/// The rooms, and how many doors lie between any two. A drama without rooms has one.
#[derive(Clone, Debug)]
pub struct RoomMap {
    pub start: usize,
    neighbours: Vec<Vec<usize>>,
    distances: Vec<u16>,
    /// The greatest distance between two rooms that the player can reach.
    pub span: usize,
}

impl RoomMap {
    /// Builds the map, ignoring doors to unknown rooms.
    pub fn new(file: &DramaFile) -> Self {
        let count = file.rooms.len().max(1);
        let mut neighbours = vec![Vec::new(); count];
        for (from, room) in file.rooms.iter().enumerate() {
            for to in room.doors.iter().filter_map(|door| file.room(door)) {
                if to != from && !neighbours[from].contains(&to) {
                    neighbours[from].push(to);
                    neighbours[to].push(from);
                }
            }
        }
        let mut distances = vec![NO_WAY; count * count];
        for (from, row) in distances.chunks_mut(count).enumerate() {
            row[from] = 0;
            let mut queue = VecDeque::from([from]);
            while let Some(room) = queue.pop_front() {
                for &next in &neighbours[room] {
                    if row[next] == NO_WAY {
                        row[next] = row[room] + 1;
                        queue.push_back(next);
                    }
                }
            }
        }
        let start = file.start.as_ref().and_then(|start| file.room(start)).unwrap_or(0);
        let reached = distances.chunks(count).filter(|row| row[start] != NO_WAY).flatten();
        let span = reached
            .filter(|distance| **distance != NO_WAY)
            .max()
            .map_or(0, |span| usize::from(*span));
        Self { start, neighbours, distances, span }
    }

    pub fn rooms(&self) -> usize {
        self.neighbours.len()
    }

    pub fn neighbours(&self, room: usize) -> &[usize] {
        &self.neighbours[room]
    }

    pub fn distance(&self, from: usize, to: usize) -> u16 {
        self.distances[from * self.rooms() + to]
    }

    pub fn is_reached(&self, room: usize) -> bool {
        self.distance(self.start, room) != NO_WAY
    }
}
