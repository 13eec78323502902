//! Writes a game into its file, and keeps whatever else the file holds.

use std::path::Path;

use serde::Deserialize;

use super::files;
use crate::game::{ActionType, Game, controls::Controls, version_1};

/// The text of a game file with the game's goals, its choice of actions and its controls. Whatever
/// else an outside game wrote in it stays as it is.
pub(super) fn text(path: &Path, game: &Game) -> String {
    let patched = || {
        let mut whole: serde_json::Value =
            serde_json::from_str(&files::read_text(path).ok()?).ok()?;
        if whole.is_object() && !version_1::holds(game) {
            version_1::take_own_fields(&mut whole);
            whole["format"] = Game::FORMAT.tag().into();
        }
        let has_controls = whole["format"] != version_1::FORMAT.tag();
        let file = whole.as_object_mut()?;
        file.insert("goals".into(), serde_json::to_value(&game.goals).ok()?);
        if let Some(root) = &game.root {
            file.insert("root".into(), serde_json::to_value(root).ok()?);
        }

        let written = file.get("actions").and_then(|actions| actions.as_array());
        let action = |action: &ActionType| {
            let same = written.into_iter().flatten().find(|it| it["name"] == action.name.as_str());
            let new = serde_json::to_value(action).ok()?;
            let Some(mut same) = same.cloned() else { return Some(new) };
            if !has_controls {
                return Some(same);
            }
            copy_fields(&new, &mut same, &["held", "channel"]);
            let params = same
                .get_mut("params")
                .and_then(|params| params.as_array_mut())
                .into_iter()
                .flatten();
            for (param, new) in params.zip(new["params"].as_array()?) {
                copy_fields(new, param, &["range", "kinds"]);
            }
            Some(same)
        };
        let actions = game.actions.iter().map(action).collect::<Option<Vec<_>>>()?;
        if written.is_some() || !actions.is_empty() {
            file.insert("actions".into(), actions.into());
        }
        // Controls that mean the same stay as they were written.
        let controls = file
            .get("controls")
            .map_or(Some(Controls::default()), |it| Controls::deserialize(it).ok());
        if has_controls && controls.as_ref() != Some(&game.controls) {
            copy_fields(&serde_json::to_value(game).ok()?, &mut whole, &["controls"]);
        }
        Some(serde_json::to_string_pretty(&whole).ok()? + "\n")
    };
    patched().unwrap_or_else(|| game.to_json())
}

/// A field that `from` lacks is removed.
fn copy_fields(from: &serde_json::Value, to: &mut serde_json::Value, names: &[&str]) {
    let Some(to) = to.as_object_mut() else { return };
    for name in names {
        match from.get(name) {
            Some(value) => drop(to.insert((*name).into(), value.clone())),
            None => to.retain(|own, _| own != name),
        }
    }
}
