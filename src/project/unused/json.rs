//! The fields of a JSON document that its format's schema does not name.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    path::Path,
};

use serde_json::{Value as Json, value::RawValue};

use super::Carried;
use crate::{
    game::{json, version_1},
    project::FileKind,
};

/// The formats that pass over unknown fields and are written again. The others refuse such fields,
/// or hold them in their own types. A test keeps these files in step with the types.
const SCHEMAS: [(&str, &str); 7] = [
    ("game", include_str!("../../../docs/schemas/game.schema.json")),
    ("library", include_str!("../../../docs/schemas/library.schema.json")),
    ("cast", include_str!("../../../docs/schemas/cast.schema.json")),
    ("pin", include_str!("../../../docs/schemas/pin.schema.json")),
    ("grid", include_str!("../../../docs/schemas/grid.schema.json")),
    ("scores", include_str!("../../../docs/schemas/scores.schema.json")),
    ("settings", include_str!("../../../docs/schemas/settings.schema.json")),
];

/// Every format allows it, for the author's editor, and none reads it.
const EDITOR_FIELD: &str = "$schema";
/// The fields by which a list's old and new items are matched, most reliable first. `None` compares
/// all that Playact reads of an item.
const IDENTITIES: [Option<&str>; 8] = [
    Some("id"),
    None,
    Some("name"),
    Some("goal"),
    Some("task"),
    Some("step"),
    Some("behavior"),
    Some("time"),
];

pub(super) fn carry<'a>(old: &str, new: &'a str) -> Option<Carried<'a>> {
    let old: &RawValue = serde_json::from_str(old).ok()?;
    let kind = FileKind::of(Path::new(""), new);
    let schema =
        SCHEMAS.iter().find(|(name, _)| FileKind::tagged(name) == kind).map(|(_, schema)| schema);
    let mut root: Json =
        schema.and_then(|schema| serde_json::from_str(schema).ok()).unwrap_or_default();
    let mut dropped = if kind == FileKind::tagged("game") {
        allow_for_version_1(&mut root, old.get(), new)
    } else {
        0
    };
    let mut found = Vec::new();
    SchemaParts::of(&root, [&root]).find(old, serde_json::from_str(new).ok(), true, &mut found);
    let mut insertions = Vec::new();
    for UnusedField { name, value, home } in found {
        match home {
            Some(object) => {
                insertions.push((object.as_ptr().addr() - new.as_ptr().addr(), object, name, value))
            }
            None => dropped += 1,
        }
    }
    if insertions.is_empty() {
        return Some(Carried { text: new.into(), dropped });
    }
    insertions.sort_by_key(|(start, _, _, value)| (*start, value.as_ptr()));
    let (mut text, mut copied) = (String::with_capacity(new.len()), 0);
    for fields in insertions.chunk_by(|a, b| a.0 == b.0) {
        // They go first, laid out like the field that was first.
        let (start, rest) = (fields[0].0 + 1, &fields[0].1[1..]);
        let margin = &rest[..rest.len() - rest.trim_start().len()];
        let fields: Vec<_> = fields
            .iter()
            .map(|(.., name, value)| format!("{margin}{}: {value}", json::line(name)))
            .collect();
        text.extend([
            &new[copied..start],
            &fields.join(","),
            if rest.trim_start() == "}" { "" } else { "," },
        ]);
        copied = start;
    }
    Some(Carried { text: (text + &new[copied..]).into(), dropped })
}

/// Takes out of a game's schema what version 2 adds, if the new text is of version 1. Otherwise
/// gives the number of the author's own fields that cannot stay, since they would mean something.
fn allow_for_version_1(schema: &mut Json, old: &str, new: &str) -> usize {
    let [mut old, new] =
        [old, new].map(|text| serde_json::from_str::<Json>(text).unwrap_or_default());
    let own = version_1::take_own_fields(&mut old).len();
    if own == 0 || new["format"] != version_1::FORMAT.tag() {
        return own;
    }
    for (owner, names) in
        ["", "/definitions/ActionType", "/definitions/Param"].into_iter().zip(version_1::ADDED)
    {
        if let Some(Json::Object(fields)) = schema.pointer_mut(&format!("{owner}/properties")) {
            fields.retain(|name, _| !names.contains(&name.as_str()));
        }
    }
    0
}

struct UnusedField<'a> {
    name: String,
    value: &'a str,
    /// The object of the new text that is to have it.
    home: Option<&'a str>,
}

/// The parts of a schema that may describe one value.
struct SchemaParts<'s> {
    root: &'s Json,
    parts: Vec<&'s Json>,
}

impl<'s> SchemaParts<'s> {
    fn of(root: &'s Json, schemas: impl IntoIterator<Item = &'s Json>) -> Self {
        let (mut parts, mut open): (Vec<&Json>, Vec<&Json>) =
            (Vec::new(), schemas.into_iter().collect());
        while let Some(part) = open.pop() {
            open.extend(
                part["$ref"].as_str().and_then(|path| root.pointer(path.strip_prefix('#')?)),
            );
            open.extend(
                ["allOf", "anyOf", "oneOf"]
                    .iter()
                    .filter_map(|word| part[word].as_array())
                    .flatten(),
            );
            parts.push(part);
        }
        Self { root, parts }
    }

    /// `None` if the field is unused.
    fn field(&self, name: &str) -> Option<Self> {
        let described = |part: &&'s Json| {
            // A map with keys of one form has a single pattern, which the reader has already held
            // them to.
            let keyed =
                part["patternProperties"].as_object().and_then(|patterns| patterns.values().next());
            part["properties"]
                .get(name)
                .or(keyed)
                .or(part.get("additionalProperties").filter(|others| **others != false))
        };
        let shape = Self::of(self.root, self.parts.iter().filter_map(described));
        let lists_fields = self.parts.iter().any(|part| part.get("properties").is_some());
        (!shape.parts.is_empty() || !lists_fields).then_some(shape)
    }

    fn item(&self, index: usize) -> Self {
        let described = |part: &&'s Json| {
            part.get("items").and_then(|it| if it.is_array() { it.get(index) } else { Some(it) })
        };
        Self::of(self.root, self.parts.iter().filter_map(described))
    }

    /// Adds the unused fields in `old` that `new` lacks.
    fn find<'a>(
        &self,
        old: &'a RawValue,
        new: Option<&'a RawValue>,
        is_top: bool,
        found: &mut Vec<UnusedField<'a>>,
    ) {
        if self.parts.is_empty() || new.is_some_and(|new| new.get() == old.get()) {
            return;
        }
        if let Some(old) = fields(old) {
            let theirs = new.and_then(fields);
            for (name, value) in old {
                let their = theirs.as_ref().and_then(|theirs| theirs.get(&name).copied());
                match self.field(&name).filter(|_| !(is_top && name == EDITOR_FIELD)) {
                    Some(shape) => shape.find(value, their, false, found),
                    None if their.is_some() => {}
                    None => {
                        let home = new.filter(|_| theirs.is_some()).map(RawValue::get);
                        found.push(UnusedField { name, value: value.get(), home });
                    }
                }
            }
        } else if let Some(old) = items(old) {
            let before = found.len();
            for (index, item) in old.iter().enumerate() {
                self.item(index).find(item, None, false, found);
            }
            // Pairing the items is slow, and most lists have nothing to carry.
            if let Some(new) = new.filter(|_| found.len() > before).and_then(items) {
                found.truncate(before);
                for (index, (item, partner)) in
                    old.iter().zip(self.partners(&old, &new)).enumerate()
                {
                    self.item(index).find(item, partner.map(|at| new[at]), false, found);
                }
            }
        }
    }

    /// For each old item of a list, the index of the matching new one.
    fn partners(&self, old: &[&RawValue], new: &[&RawValue]) -> Vec<Option<usize>> {
        let read = |items: &[&RawValue]| -> Vec<Json> {
            items.iter().enumerate().map(|(index, item)| self.item(index).used(item)).collect()
        };
        let (old, new) = (read(old), read(new));
        let (mut partners, mut free) = (vec![None; old.len()], Vec::from_iter(0..new.len()));
        for identity in IDENTITIES {
            // A list that starts with a name or a number is a pair of that and a value.
            let key = |item: &'_ Json| match identity {
                Some("id") if item.is_array() => item.get(0).cloned(),
                Some(name) => item.get(name).cloned(),
                None => Some(item.clone()),
            };
            let mut by_key: HashMap<Json, VecDeque<usize>> = HashMap::new();
            for (key, index) in free.iter().filter_map(|index| Some((key(&new[*index])?, *index))) {
                by_key.entry(key).or_default().push_back(index);
            }
            for (partner, item) in
                partners.iter_mut().zip(&old).filter(|(partner, _)| partner.is_none())
            {
                *partner = key(item).and_then(|key| by_key.get_mut(&key)?.pop_front());
            }
            let mut taken: Vec<usize> = partners.iter().flatten().copied().collect();
            taken.sort_unstable();
            free.retain(|index| taken.binary_search(index).is_err());
        }
        // If equally many are left on each side, they are taken to be the same items renamed.
        let left: Vec<_> = partners.iter_mut().filter(|partner| partner.is_none()).collect();
        if left.len() == free.len() {
            for (partner, index) in left.into_iter().zip(free) {
                *partner = Some(index);
            }
        }
        partners
    }

    /// A value without its unused fields.
    fn used(&self, value: &RawValue) -> Json {
        if let Some(fields) = fields(value).filter(|_| !self.parts.is_empty()) {
            let used = |(name, value): (String, _)| {
                self.field(&name).map(|shape| (name, shape.used(value)))
            };
            Json::Object(fields.into_iter().filter_map(used).collect())
        } else if let Some(items) = items(value).filter(|_| !self.parts.is_empty()) {
            items.into_iter().enumerate().map(|(index, item)| self.item(index).used(item)).collect()
        } else {
            serde_json::from_str(value.get()).unwrap_or_default()
        }
    }
}

pub(in crate::project) fn fields(value: &RawValue) -> Option<BTreeMap<String, &RawValue>> {
    value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok())?
}

pub(in crate::project) fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok())?
}
