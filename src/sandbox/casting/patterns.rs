//! The built-in catalogue, the behaviors that it rests on, and the scene that shows it.

use std::sync::atomic::AtomicBool;

use crate::{
    cast::{Casting, Catalogue, Role},
    game::{Error, Name},
    learn::{Options, learn},
    library::Library,
    sandbox::stage::{self, Lessons, Scene},
    trace::Trace,
};

pub const GUARD_POST: &str = "guard-post";
pub const GUARD_POST_FILE: &str = include_str!("../../../assets/scenes/guard-post.scene.json");

const PATTERN_FILES: [&str; 5] = [
    include_str!("../../../assets/patterns/guard.pattern.json"),
    include_str!("../../../assets/patterns/flee.pattern.json"),
    include_str!("../../../assets/patterns/travel.pattern.json"),
    include_str!("../../../assets/patterns/tavern-patron.pattern.json"),
    include_str!("../../../assets/patterns/server.pattern.json"),
];
const LESSONS_FILE: &str = include_str!("../../../assets/patterns/patterns.lessons.json");
const LIBRARY_FILE: &str = include_str!("../../../assets/patterns/patterns.library.json");

// The built-in patterns. A test checks that the embedded files parse.

pub fn catalogue() -> Catalogue {
    Catalogue {
        patterns: PATTERN_FILES.into_iter().filter_map(|file| Role::from_json(file).ok()).collect(),
    }
}

/// What was learned from [`demonstrations`].
pub fn library() -> Library {
    Library::from_json(LIBRARY_FILE).unwrap_or_else(|_| Library::empty(stage::game()))
}

pub fn guard_post() -> Result<Scene, Error> {
    Scene::from_json(GUARD_POST_FILE)
}

/// The scripted demonstrations of the patterns' goals, played afresh.
pub fn demonstrations() -> Result<Vec<Trace>, Error> {
    Lessons::from_json(LESSONS_FILE)?.record(&guard_post()?)
}

/// Learns [`library`] again. Behaviors for the root goal are dropped, since no role needs them.
pub fn learn_library() -> Result<Library, Error> {
    let (traces, game) = (demonstrations()?, stage::game());
    let learned = learn(
        &game,
        &traces.iter().collect::<Vec<_>>(),
        Options::default(),
        &AtomicBool::new(false),
    )?;
    let mut library = learned.for_shipping();
    library
        .behaviors
        .retain(|behavior| game.root_goal().is_none_or(|root| root.name != behavior.goal));
    Ok(library)
}

/// A copy of `own`, plus the built-in behaviors for each goal that the cast needs and `own` has
/// none for.
pub fn supplemented(own: &Library, casting: &Casting) -> Library {
    let (catalogue, built_in, mut library) = (catalogue(), library(), own.clone());
    let behaviors = casting.roles_in_use(&catalogue).into_iter().flat_map(|role| &role.behaviors);
    let mut wanted: Vec<&Name> =
        behaviors.flat_map(|behavior| &behavior.goals).map(|errand| &errand.goal).collect();
    while let Some(name) = wanted.pop() {
        let is_taught = library.behaviors_for(name).next().is_some();
        let Some(goal) = built_in.game.goal(name).filter(|_| !is_taught) else { continue };
        match library.game.goal(name) {
            // The author's goal of this name is another goal.
            Some(own) if own.params != goal.params => continue,
            Some(_) => {}
            None => library.game.goals.push(goal.clone()),
        }
        for behavior in built_in.behaviors_for(name) {
            wanted.extend(behavior.subgoals());
            library.behaviors.push(behavior.clone());
        }
    }
    library
}
