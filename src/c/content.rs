//! What an author made: read once, and shared by any number of sessions.

use std::ffi::c_char;

use serde_json::json;

use super::{
    PlayactAnswer,
    boundary::{create, free, handle, text},
};
use crate::{
    embed::{Cast, Drama, Library, Story},
    game::Error,
};

/// Everything learned for one game.
pub struct PlayactLibrary {
    pub(super) library: Library,
}

/// Roles, who plays them, and the library that they draw on.
pub struct PlayactCast {
    pub(super) cast: Cast,
}

/// A story with its PDDL.
pub struct PlayactStory {
    pub(super) story: Story,
}

/// Plot points, a manager's actions, and what makes a story good.
pub struct PlayactDrama {
    pub(super) drama: Drama,
}

fn listing(field: &str, errors: &[Error]) -> PlayactAnswer {
    PlayactAnswer::new(
        json!({field: errors.iter().map(Error::to_string).collect::<Vec<_>>()}).to_string(),
    )
}

/// Reads the text that `playact learn` or `playact export --format json` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_library_read(json: *const c_char) -> *mut PlayactLibrary {
    create(|| Ok(PlayactLibrary { library: Library::from_json(unsafe { text(json, "json") }?)? }))
}

/// Answers {"game": the name of the game that it was learned for}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_library_about(
    library: *const PlayactLibrary,
) -> *mut PlayactAnswer {
    create(|| {
        Ok(PlayactAnswer::new(
            json!({"game": unsafe { handle(library, "library") }?.library.game()}).to_string(),
        ))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_library_free(library: *mut PlayactLibrary) {
    unsafe { free(library) }
}

/// Reads the text that `playact cast export` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_cast_read(json: *const c_char) -> *mut PlayactCast {
    create(|| Ok(PlayactCast { cast: Cast::from_json(unsafe { text(json, "json") }?)? }))
}

/// Answers {"faults": [what is wrong in its roles and parts]}. All else still runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_cast_about(cast: *const PlayactCast) -> *mut PlayactAnswer {
    create(|| Ok(listing("faults", &unsafe { handle(cast, "cast") }?.cast.faults())))
}

/// A new handle to a cast's library, to run agents beside the characters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_cast_library(cast: *const PlayactCast) -> *mut PlayactLibrary {
    create(|| Ok(PlayactLibrary { library: unsafe { handle(cast, "cast") }?.cast.library() }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_cast_free(cast: *mut PlayactCast) {
    unsafe { free(cast) }
}

/// Reads the texts of a story file, and of the domain and the problem that it names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_story_read(
    json: *const c_char,
    domain: *const c_char,
    problem: *const c_char,
) -> *mut PlayactStory {
    create(|| {
        let (json, domain, problem) =
            unsafe { (text(json, "json")?, text(domain, "domain")?, text(problem, "problem")?) };
        Ok(PlayactStory { story: Story::from_texts(json, domain, problem)? })
    })
}

/// Answers {"warnings": [the minor mistakes that did not stop it from being read]}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_story_about(story: *const PlayactStory) -> *mut PlayactAnswer {
    create(|| Ok(listing("warnings", unsafe { handle(story, "story") }?.story.warnings())))
}

/// For an action such as "(go bob beach drawbridge)", answers {"sentence": the author's words for
/// it, "goals": [the goals by which its actor carries it out, one after another]}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_story_describe(
    story: *const PlayactStory,
    action: *const c_char,
) -> *mut PlayactAnswer {
    create(|| {
        let (story, action) = unsafe { (&handle(story, "story")?.story, text(action, "action")?) };
        let (sentence, goals) = (story.sentence(action)?, story.goals(action)?);
        Ok(PlayactAnswer::new(json!({"sentence": sentence, "goals": goals}).to_string()))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_story_free(story: *mut PlayactStory) {
    unsafe { free(story) }
}

/// Reads the text of a drama file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_drama_read(json: *const c_char) -> *mut PlayactDrama {
    create(|| Ok(PlayactDrama { drama: Drama::from_json(unsafe { text(json, "json") }?)? }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_drama_free(drama: *mut PlayactDrama) {
    unsafe { free(drama) }
}
