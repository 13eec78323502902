use std::{
    io::{self, Cursor},
    path::Path,
    sync::Arc,
};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{document::Node, schema};
use crate::{
    game::{Error, json, limits},
    project::files,
    sandbox::rts::{Ground, Primitive, Unit, UnitId, UnitTable, World},
};

/// A recorded game of microRTS. It has at least one entry, and its times never fall.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(super) table: Arc<UnitTable>,
    pub(super) entries: Vec<Entry>,
}

/// A state, and the actions that were asked for in it, legal or not.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub time: i32,
    pub ground: Arc<Ground>,
    pub stock: [i32; 2],
    /// By rising id.
    pub units: Vec<Unit>,
    pub actions: Vec<(UnitId, Primitive)>,
}

/// Each entry is parsed by itself, and let go.
#[derive(Deserialize)]
#[serde(expecting = "a microRTS replay: an object with \"utt\" and \"entries\"")]
struct JsonReplay<'a> {
    #[serde(borrow)]
    utt: &'a RawValue,
    #[serde(borrow)]
    entries: Vec<&'a RawValue>,
}

impl Entry {
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.binary_search_by_key(&id, |unit| unit.id).ok().map(|index| &self.units[index])
    }
}

impl Replay {
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::from_bytes(files::read_bytes(path)?).map_err(|error| error.in_file(path.display()))
    }

    /// Reads XML or JSON, plain or as the only entry of a zip.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        let text = files::decode(if bytes.starts_with(b"PK") { unzip(&bytes)? } else { bytes })?;
        let (mut table, mut entries, mut terrains) = (None, Vec::<Entry>::new(), 0);
        let mut add = |node: &Node<'_>, table: &Arc<UnitTable>| {
            let entry = read_entry(node, table, entries.last()).and_then(|entry| {
                // A terrain takes a few letters to write, and as much memory as the map.
                terrains += usize::from(
                    entries.last().is_some_and(|last| !Arc::ptr_eq(&last.ground, &entry.ground)),
                );
                limits::TERRAINS.check(terrains).map(|()| entry)
            });
            entries.push(entry.map_err(|error| error.at(format!("entry {}", entries.len() + 1)))?);
            Ok::<(), Error>(())
        };
        if text.trim_start().starts_with('{') {
            let JsonReplay { utt, entries: texts } =
                serde_json::from_str(&text).map_err(|error| json::located(&error, 1))?;
            let node = |raw| Node::parse(RawValue::get(raw), "rts.Trace", "replay");
            let table = Arc::new(
                node(utt)
                    .and_then(|node| schema::table(&node))
                    .map_err(|error| error.at("\"utt\""))?,
            );
            texts.into_iter().try_for_each(|raw| add(&node(raw)?, &table))?;
            return Self::of(table, entries);
        }
        // The table comes first as microRTS writes it, so that each entry can be read and let go.
        let root = Node::from_long_xml(&text, "rts.Trace", "replay", |within, node| {
            match (within, &table) {
                ([_], None) if node.name == schema::TABLE => {
                    table = Some(Arc::new(schema::table(node)?));
                    Ok(false)
                }
                ([_, list], Some(table)) if list.name == "entries" => {
                    add(node, table).map(|()| true)
                }
                _ => Ok(false),
            }
        })?;
        let table = table
            .map_or_else(|| schema::table(root.child(schema::TABLE, "utt")?).map(Arc::new), Ok)?;
        root.child("entries", "entries")?.children.iter().try_for_each(|node| add(node, &table))?;
        Self::of(table, entries).map_err(|error| root.locate(error))
    }

    fn of(table: Arc<UnitTable>, entries: Vec<Entry>) -> Result<Self, Error> {
        if entries.is_empty() {
            Err(Error::new("the replay has no entries"))
        } else {
            Ok(Self { table, entries })
        }
    }

    /// An entry's state, with no action under way. Entries do not keep theirs, which is as large as
    /// the map.
    pub(super) fn world(&self, entry: &Entry) -> Result<World, Error> {
        World::new(
            entry.ground.clone(),
            self.table.clone(),
            entry.time,
            entry.stock,
            entry.units.clone(),
        )
    }
}

fn read_entry(
    node: &Node<'_>,
    table: &Arc<UnitTable>,
    before: Option<&Entry>,
) -> Result<Entry, Error> {
    let time = node.amount("time", 0)?;
    if let Some(before) = before.filter(|before| time < before.time) {
        return Err(node.error(format!("time runs backwards, from {} to {time}", before.time)));
    }
    let world = schema::world(
        node.child(schema::STATE, "pgs")?,
        table,
        time,
        before.map(|before| &before.ground),
    )?;
    let actions = node.child("actions", "actions")?.children.iter().map(|action| {
        let id = schema::unit_id(action, "unitID")?;
        let unit = world.unit(id).ok_or_else(|| {
            action.error(format!("the state has no unit {id} to take this action"))
        })?;
        Ok((id, schema::primitive(action.child("UnitAction", "action")?, unit.kind, table)?))
    });
    let actions = actions.collect::<Result<_, Error>>()?;
    let stock = [0, 1].map(|side| world.stock(side));
    Ok(Entry {
        time,
        ground: world.ground().clone(),
        stock,
        units: world.units().to_vec(),
        actions,
    })
}

fn unzip(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let damaged = |error: &dyn std::fmt::Display| {
        Error::new(format!("the zip archive is damaged or cut short: {error}"))
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    // Zipping a file on macOS, or its folder anywhere, adds entries. No entry's name is ever used
    // as a path.
    let is_content = |name: &str| {
        !name.ends_with(['/', '\\'])
            && !name.starts_with("__MACOSX/")
            && !name.ends_with(".DS_Store")
    };
    let contents: Vec<usize> = (0..archive.len())
        .filter(|at| {
            archive.name_for_index(*at).and_then(Result::ok).is_none_or(|name| is_content(&name))
        })
        .collect();
    let [only] = contents[..] else {
        return Err(Error::new(format!(
            "a zipped replay holds one file, and this holds {}",
            contents.len()
        )));
    };
    let file = archive.by_index(only).map_err(|error| damaged(&error))?;
    let size = file.size();
    limits::UNZIPPED.check(size.try_into().unwrap_or(usize::MAX))?;
    // The size that an archive states may be false.
    let text =
        files::read_up_to(file, size as usize, size as usize).map_err(|error| {
            match error.kind() {
                io::ErrorKind::OutOfMemory => Error::new("there is too little memory to unzip it"),
                _ => damaged(&error),
            }
        })?;
    text.ok_or_else(|| damaged(&format!("unzipped, it is over the {size} bytes that it states")))
}
