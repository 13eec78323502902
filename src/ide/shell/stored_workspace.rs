//! A workspace's name as a key in the settings file.

use std::{borrow::Cow, sync::LazyLock};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::ide::workspaces;

/// It is stored as the name, and sorts in the order of the tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredWorkspace {
    pub(super) index: usize,
    pub(super) name: &'static str,
}

fn names() -> Vec<&'static str> {
    workspaces::all().iter().map(|workspace| workspace.tab().id.name).collect()
}

impl Serialize for StoredWorkspace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for StoredWorkspace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static NAMES: LazyLock<Vec<&str>> = LazyLock::new(names);
        let name = String::deserialize(deserializer)?;
        let index = NAMES.iter().position(|known| *known == name);
        let index = index.ok_or_else(|| de::Error::unknown_variant(&name, &NAMES))?;
        Ok(Self { index, name: NAMES[index] })
    }
}

impl JsonSchema for StoredWorkspace {
    fn schema_name() -> Cow<'static, str> {
        "Workspace".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": names() })
    }
}
