use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{Area, Cell, Line, REPEATS_SCRIPT, lenient};
use crate::game::{Name, Record, json::is_default};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Room,
    Door,
    /// Furniture that is neither sat on nor filled.
    Fixture,
    Container,
    Seat,
    /// Something that can be carried.
    #[default]
    Prop,
    Character,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Room,
        Self::Door,
        Self::Fixture,
        Self::Container,
        Self::Seat,
        Self::Prop,
        Self::Character,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Room => "room",
            Self::Door => "door",
            Self::Fixture => "fixture",
            Self::Container => "container",
            Self::Seat => "seat",
            Self::Prop => "prop",
            Self::Character => "character",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.as_str() == name)
    }

    pub fn is_furniture(self) -> bool {
        matches!(self, Self::Fixture | Self::Container | Self::Seat)
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::Prop | Self::Character)
    }

    pub fn shuts(self) -> bool {
        matches!(self, Self::Door | Self::Container)
    }

    pub fn has_size(self) -> bool {
        matches!(self, Self::Room | Self::Fixture | Self::Container)
    }

    /// The attributes that the stage itself keeps for this kind, which a scene cannot give.
    pub fn kept(self) -> impl Iterator<Item = &'static str> {
        let own: &[&str] = match self {
            Self::Room | Self::Fixture => &["area"],
            Self::Door => &["open", "locked", "key"],
            Self::Container => &["area", "open", "locked", "key"],
            Self::Seat => &["sitter"],
            Self::Prop => &["inside", "holder", "missing"],
            Self::Character => &[
                "colours", "down", "seat", "holding", "carries", "facing", "saying", "gesture",
                "missing", "feeling", "loves", "hates",
            ],
        };
        ["id", "kind", "x", "y", "z", "name", "look", "room", "visible"]
            .into_iter()
            .chain(own.iter().copied())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One thing in a scene, as it is when the scene begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(expecting = "a thing: an object with \"kind\" and \"id\"")]
pub struct Piece {
    pub kind: Kind,
    pub id: Name,
    /// What characters call it. Left out, it is the id.
    #[serde(default, deserialize_with = "lenient::or_default", skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub name: String,
    #[serde(default, deserialize_with = "lenient::or_default", skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub about: String,
    /// Which drawing it has.
    #[serde(default, deserialize_with = "lenient::or_default", skip_serializing_if = "is_default")]
    #[schemars(with = "Option<String>")]
    pub look: String,
    /// A character's clothes, hair and skin, each as `#rrggbb`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colours: Vec<String>,
    /// Its top left cell. With neither this nor `inside`, it waits offstage.
    #[serde(default, deserialize_with = "lenient::cell", skip_serializing_if = "is_default")]
    pub at: Option<Cell>,
    /// Its width and height, in cells.
    #[serde(default, deserialize_with = "lenient::cell", skip_serializing_if = "is_default")]
    pub size: Option<[i32; 2]>,
    /// The container or character that has this prop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inside: Option<Name>,
    /// A fixture that is walked over, as a rug is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flat: bool,
    /// A container that cannot be shut, as a table cannot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lidless: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub open: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// The prop that locks and unlocks it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: Option<Name>,
    #[serde(default, rename = "use", skip_serializing_if = "is_default")]
    pub purpose: Option<Purpose>,
    /// The author can play this character.
    #[serde(default, skip_serializing_if = "is_default")]
    pub playable: bool,
    /// What anyone who sees it knows.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub attributes: Record,
    /// What only this character knows of itself.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub private: Record,
    /// Toward other characters, from -100 to 100.
    #[serde(default, deserialize_with = "lenient::feelings", skip_serializing_if = "is_default")]
    #[schemars(with = "Option<BTreeMap<Name, i32>>")]
    pub feelings: BTreeMap<Name, i32>,
    /// What this character knows from the start. A room stands for all that shows in it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub knows: Vec<Name>,
    /// What this character does when no role and no player moves it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Vec<Line>,
    /// Fields that mean nothing here, kept as they are.
    #[serde(flatten)]
    pub other: serde_json::Map<String, serde_json::Value>,
}

/// What using a prop or a fixture does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Purpose {
    /// A prop that the user must carry.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Option<Name>,
    /// Attributes that the thing gets.
    #[serde(skip_serializing_if = "Record::is_empty")]
    pub set: Record,
    /// An attribute of the thing that turns from false to true, or back.
    #[serde(skip_serializing_if = "is_default")]
    pub toggle: Option<Name>,
    /// Attributes that the user gets.
    #[serde(skip_serializing_if = "Record::is_empty")]
    pub user: Record,
    /// A prop of which the user gets a copy.
    #[serde(skip_serializing_if = "is_default")]
    pub makes: Option<Name>,
    /// The prop is used up.
    #[serde(skip_serializing_if = "is_default")]
    pub spends: bool,
    /// Words that only the user takes in, as of a letter.
    #[serde(skip_serializing_if = "is_default")]
    pub reads: String,
}

impl Piece {
    pub fn new(kind: Kind, id: impl Into<Name>) -> Self {
        Self { kind, id: id.into(), ..Self::default() }
    }

    #[must_use]
    pub fn at(self, cell: Cell) -> Self {
        Self { at: Some(cell), ..self }
    }

    #[must_use]
    pub fn sized(self, size: [i32; 2]) -> Self {
        Self { size: Some(size), ..self }
    }

    pub fn title(&self) -> &str {
        if self.name.trim().is_empty() { &self.id } else { &self.name }
    }

    /// The cells that it covers, if it stands on the floor.
    pub fn area(&self) -> Option<Area> {
        Some(Area {
            at: self.at?,
            size: self.size.filter(|_| self.kind.has_size()).unwrap_or([1, 1]),
        })
    }

    pub fn repeats_script(&self) -> bool {
        self.attributes.get(REPEATS_SCRIPT) == Some(&true.into())
    }

    pub fn is_solid(&self) -> bool {
        self.kind.is_furniture() && !self.flat
    }
}
