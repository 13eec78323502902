//! Debugging a run: breakpoints, rewinding, Why, Try and Take over, in the RTS and in a game that connects.

mod connected;
mod farm;
mod keys;
mod rts;

use super::window::Window;

impl Window {
    /// The figure of this name beside the clock.
    pub fn gauge(&self, name: &str) -> f64 {
        self.words().iter().find_map(|words| words.strip_prefix(name)?.trim().parse().ok()).unwrap()
    }

    fn watch_for(&mut self, part: &str) {
        self.watch_until(|window| window.shows(part));
        self.settle();
    }
}
