//! Reads and writes version 1 of the game file, which has no controls or fog. In such a file, fields with
//! the names that version 2 uses are the author's own, and must not be interpreted.

use serde_json::Value as Json;

use super::{Game, json::Format};

pub const FORMAT: Format = Format { version: 1, ..Game::FORMAT };

/// What version 2 adds to the game, to an action and to a parameter.
pub const ADDED: [&[&str]; 3] =
    [&["controls", "fog"], &["held", "channel", "skill"], &["range", "kinds"]];

/// Takes those fields out of a file of version 1, and gives their names.
pub fn take_own_fields(file: &mut Json) -> Vec<&'static str> {
    let mut taken = Vec::new();
    if file["format"] != FORMAT.tag() {
        return taken;
    }
    let mut take =
        |owner: &mut Json, names: &[&'static str]| {
            taken.extend(names.iter().filter(|name| {
                owner.as_object_mut().is_some_and(|it| it.remove(**name).is_some())
            }));
        };
    take(file, ADDED[0]);
    for list in ["actions", "goals"] {
        for owner in items(file, list) {
            take(owner, if list == "actions" { ADDED[1] } else { &[] });
            for param in items(owner, "params") {
                take(param, ADDED[2]);
            }
        }
    }
    taken
}

fn items<'a>(owner: &'a mut Json, list: &str) -> impl Iterator<Item = &'a mut Json> + use<'a> {
    owner.get_mut(list).and_then(Json::as_array_mut).into_iter().flatten()
}

/// Whether version 1 can express this game. If so it is written as version 1, so that the author's
/// own fields keep their meaning.
pub fn holds(game: &Game) -> bool {
    let mut params = game
        .actions
        .iter()
        .flat_map(|it| &it.params)
        .chain(game.goals.iter().flat_map(|it| &it.params));
    game.controls == super::controls::Controls::default()
        && game.fog.is_none()
        && game
            .actions
            .iter()
            .all(|it| it.held.is_none() && it.channel.is_none() && it.skill.is_none())
        && params.all(|param| param.range.is_none() && param.kinds.is_empty())
}
