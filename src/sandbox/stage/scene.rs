use serde::{Deserialize, Serialize};

use super::{Kind, Piece, Words, lenient};
use crate::game::{
    Error, Name,
    json::{self, Format, is_default},
};

/// A set, its props and its characters, as they are when the curtain rises.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Scene {
    #[serde(default, deserialize_with = "lenient::or_default")]
    #[schemars(with = "Option<String>")]
    pub name: String,
    #[serde(default, deserialize_with = "lenient::or_default", skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub about: String,
    /// The library that its cast plays: a file beside the scene, or a built-in library's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub library: Option<String>,
    /// What every character knows from the start. A room stands for all that shows in it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub known: Vec<Name>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub words: Words,
    /// Its rooms, doors, furniture, props and characters.
    pub things: Vec<Piece>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cast: crate::cast::Casting,
    /// Fields that mean nothing here, kept as they are.
    #[serde(flatten)]
    pub other: serde_json::Map<String, serde_json::Value>,
}

impl Scene {
    pub const FORMAT: Format = Format { kind: "scene", version: 1 };

    /// Reads a scene, and refuses one with any of [`Self::problems`].
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let scene = Self::draft(text)?;
        scene.problems().into_iter().next().map_or(Ok(scene), |problem| Err(problem.error))
    }

    /// Reads a scene that may have problems, so that it can be mended.
    pub fn draft(text: &str) -> Result<Self, Error> {
        let mut scene: Self = Self::FORMAT.parse(text)?;
        scene.other.shift_remove("format");
        Ok(scene)
    }

    /// With one thing a line, so that a change to one is a change to one line.
    pub fn to_json(&self) -> String {
        let mut fields = vec![format!("  \"format\": \"{}\"", Self::FORMAT.tag())];
        if let Ok(serde_json::Value::Object(own)) = serde_json::to_value(self) {
            fields.extend(own.iter().map(|(name, value)| {
                let text = match (name.as_str(), value) {
                    ("things", serde_json::Value::Array(things)) if !things.is_empty() => {
                        let lines: Vec<String> = things.iter().map(json::line).collect();
                        format!("[\n    {}\n  ]", lines.join(",\n    "))
                    }
                    ("cast", _) => format!("{value:#}").replace('\n', "\n  "),
                    _ => json::line(value),
                };
                format!("  {}: {text}", json::line(name))
            }));
        }
        format!("{{\n{}\n}}\n", fields.join(",\n"))
    }

    pub fn piece(&self, id: &str) -> Option<&Piece> {
        self.things.iter().find(|piece| piece.id == id)
    }

    pub fn piece_mut(&mut self, id: &str) -> Option<&mut Piece> {
        self.things.iter_mut().find(|piece| piece.id == id)
    }

    /// The character that the author plays unless they choose another. Of the playable ones, it is
    /// the first that has no role to play by itself.
    pub fn lead(&self) -> Option<&Piece> {
        self.of_kind(Kind::Character)
            .min_by_key(|it| (it.at.is_none(), !it.playable, self.cast.part(&it.id).is_some()))
    }

    /// What a thing is called in a list, where two may have one name.
    pub fn label(&self, piece: &Piece) -> String {
        let is_shared =
            self.things.iter().any(|other| other.id != piece.id && other.title() == piece.title());
        if is_shared { format!("{} ({})", piece.title(), piece.id) } else { piece.title().into() }
    }

    /// The room with this id, or else with this label.
    pub fn room_called(&self, name: &str) -> Option<&Piece> {
        let rooms = || self.of_kind(Kind::Room);
        rooms()
            .find(|room| room.id == name)
            .or_else(|| rooms().find(|room| self.label(room) == name))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Piece> {
        self.things.iter().filter(move |piece| piece.kind == kind)
    }
}
