use std::sync::{Arc, OnceLock};

use crate::{library::Library, sandbox::rts::Player};

/// A player whose library is copied for each thread of the pool. A planner updates the reference
/// counts of its library's names at every step, so threads that shared one library would contend
/// for them.
pub(super) struct PerThreadLibraries {
    player: Player,
    copies: Vec<OnceLock<Player>>,
}

impl PerThreadLibraries {
    pub fn of(player: &Player) -> Self {
        let player = match player {
            // Each game would otherwise apply the edits again.
            Player::Library(library) => Player::Library(Arc::new(library.for_shipping())),
            other => other.clone(),
        };
        Self { player, copies: vec![OnceLock::new(); rayon::current_num_threads()] }
    }

    pub fn for_this_thread(&self) -> &Player {
        match (
            &self.player,
            rayon::current_thread_index().and_then(|thread| self.copies.get(thread)),
        ) {
            (Player::Library(library), Some(copy)) => {
                copy.get_or_init(|| Player::Library(unshared(library)))
            }
            _ => &self.player,
        }
    }
}

/// A deep copy, made through JSON because `clone` shares the names.
fn unshared(library: &Arc<Library>) -> Arc<Library> {
    let copy = Library::from_json(&library.to_json()).ok().filter(|copy| *copy == **library);
    copy.map_or_else(|| library.clone(), Arc::new)
}
