//! Renames goals in the files that call them by name: casts, patterns, pins, scenes, lessons,
//! stories and dramas.
//!
//! Only the strings that change are replaced, so a file keeps its layout and its unused fields.

use serde_json::value::RawValue;

use super::{
    Document, Edit, FileKind, Project, json_edits,
    unused::{self, fields},
};
use crate::{
    game::{Call, CallSyntax, Expr, Name, json},
    library::{Library, Renames},
};

impl Project {
    /// The edits that rename the chosen game's goal `old` in these files.
    pub(super) fn renamed_calls(&self, old: &Name, renames: &Renames) -> Vec<Edit> {
        // Most of them name no game, so one that could mean another game's goal is left as it is.
        let is_unique =
            self.games.iter().filter(|game| game.content.goal(old).is_some()).count() == 1;
        let game = &self.game().name;
        let edit = |Document { path, content, .. }: &Document<String>| {
            let FileKind::Tagged(kind) = FileKind::of(path, content) else { return None };
            let root: &RawValue = serde_json::from_str(content).ok()?;
            let is_of_game = match kind.as_str() {
                "pin" => {
                    serde_json::from_str::<Name>(fields(root)?.get("game")?.get()).ok()? == *game
                }
                "scene" | "lessons" => crate::adapter::of(game).has_scenes(),
                "cast" | "pattern" | "story" | "drama" => is_unique,
                _ => false,
            };
            let calls = CallRenamer { kind: &kind, renames };
            is_of_game.then_some(())?;
            let text = json_edits::with_values(content, &|keys, value| calls.value(keys, value))?;
            Some(Edit::text(path.clone(), text))
        };
        self.texts.iter().filter_map(edit).collect()
    }
}

struct CallRenamer<'a> {
    kind: &'a str,
    renames: &'a Renames,
}

impl CallRenamer<'_> {
    fn value(&self, keys: &[&str], value: &str) -> Option<String> {
        if self.kind == "cast" && keys == ["library"] {
            return self.library(value);
        }
        let text: String = serde_json::from_str(value).ok()?;
        self.string(keys, &text).map(|new| json::line(&new))
    }

    /// An exported cast plays by a library of its own.
    fn library(&self, text: &str) -> Option<String> {
        let old = Library::from_json(text).ok()?;
        let mut new = old.clone();
        new.rename(self.renames);
        (new != old).then(|| unused::carry(text, &new.to_json()).text.trim_end().into())
    }

    fn string(&self, keys: &[&str], text: &str) -> Option<String> {
        match (self.kind, keys) {
            (_, [.., "behaviors", "goals"]) | ("story", ["goals", _]) => {
                self.call(text, Name::to_string)
            }
            ("pin", ["goal"])
            | ("drama", ["actions", "goal"])
            | ("scene" | "lessons", [.., "for"]) => self.call(text, |name| {
                Call::new(name, Vec::new()).to_string().trim_end_matches("()").into()
            }),
            (_, [.., "if" | "when" | "actors"]) => {
                let old: Expr = text.parse().ok()?;
                let mut new = old.clone();
                self.renames.expr(&Name::default(), &mut new);
                (new != old).then(|| new.to_string())
            }
            _ => None,
        }
    }

    /// Its arguments stay as they were written.
    fn call(&self, text: &str, spell: impl Fn(&Name) -> String) -> Option<String> {
        let (head, _) = CallSyntax::Stored.name_and_arguments(text);
        let old = Call::new(head.trim().trim_matches('`'), Vec::new());
        let mut new = old.clone();
        self.renames.rename_goal(&mut new);
        (new != old).then(|| spell(&new.name) + &text[head.len()..])
    }
}
