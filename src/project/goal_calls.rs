//! Renames goals in the files that call them by name: casts, patterns, pins, scenes, lessons,
//! stories and dramas.
//!
//! Only the strings that change are replaced, so a file keeps its layout and its unused fields.

use serde_json::value::RawValue;

use super::{
    Document, Edit, FileKind, Project,
    unused::{self, fields, items},
};
use crate::{
    game::{Call, CallSyntax, Expr, Name, json},
    library::{Library, Renames},
};

/// No format has a call deeper than this.
const MAX_DEPTH: usize = 12;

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
            let mut search =
                CallFinder { kind: &kind, renames, keys: Vec::new(), found: Vec::new() };
            is_of_game.then(|| search.visit(root, 0))?;
            (!search.found.is_empty())
                .then(|| Edit::text(path.clone(), replaced(content, search.found)))
        };
        self.texts.iter().filter_map(edit).collect()
    }
}

struct CallFinder<'a> {
    kind: &'a str,
    renames: &'a Renames,
    /// The fields that lead to the value that is visited.
    keys: Vec<String>,
    /// Parts of the text, each with its replacement.
    found: Vec<(&'a str, String)>,
}

impl<'a> CallFinder<'a> {
    fn visit(&mut self, value: &'a RawValue, level: usize) {
        if self.kind == "cast" && self.keys == ["library"] {
            self.found.extend(self.library(value.get()).map(|new| (value.get(), new)));
        } else if let Ok(text) = serde_json::from_str::<String>(value.get()) {
            self.found.extend(self.string(&text).map(|new| (value.get(), json::line(&new))));
        } else if level < MAX_DEPTH && self.keys != ["moments"] {
            for (key, field) in fields(value).unwrap_or_default() {
                self.keys.push(key);
                self.visit(field, level + 1);
                self.keys.pop();
            }
            for item in items(value).into_iter().flatten() {
                self.visit(item, level + 1);
            }
        }
    }

    /// An exported cast plays by a library of its own.
    fn library(&self, text: &str) -> Option<String> {
        let old = Library::from_json(text).ok()?;
        let mut new = old.clone();
        new.rename(self.renames);
        (new != old).then(|| unused::carry(text, &new.to_json()).text.trim_end().into())
    }

    fn string(&self, text: &str) -> Option<String> {
        match (self.kind, &self.keys.iter().map(String::as_str).collect::<Vec<_>>()[..]) {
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

fn replaced(text: &str, mut parts: Vec<(&str, String)>) -> String {
    parts.sort_by_key(|(old, _)| old.as_ptr());
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (old, new) in parts {
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        result.extend([&text[copied..start], &new]);
        copied = start + old.len();
    }
    result + &text[copied..]
}
