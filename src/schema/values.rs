//! The schemas of the types that read and write themselves, which no derive can tell.

use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{
    cast::Formula,
    game::{
        Call, Entity, Expr, Name, Record, State, Value,
        json::Whole,
        schema::{Event, Update},
    },
    library::Id,
    messages::{OrderedMap, WireId},
};

macro_rules! describe {
    ($type:ty, $name:literal, inline: $inline:literal, |$generator:pat_param| $schema:tt) => {
        #[doc(hidden)]
        impl JsonSchema for $type {
            fn inline_schema() -> bool {
                $inline
            }

            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

describe!(Name, "Name", inline: true, |_| {"type": ["string", "integer"]});
describe!(WireId, "WireId", inline: true, |_| {"type": ["string", "integer"]});
describe!(Whole, "Whole", inline: true, |_| {"type": "integer", "minimum": i32::MIN, "maximum": i32::MAX});
describe!(Id, "Id", inline: true, |_| {"type": "string", "pattern": "^[0-9a-fA-F]{1,16}$"});

describe!(Expr, "Expression", inline: false, |_| {
    "description": "Text in the condition language, such as `all(p in plant: p.picked)`.",
    "type": "string",
    "minLength": 1,
});

describe!(Formula, "Formula", inline: false, |_| {
    "description": "Text in the condition language, or a value as it is.",
    "type": ["string", "number", "boolean", "array"],
});

describe!(Call, "Call", inline: false, |_| {
    "description": "A goal or an action with its arguments, which are JSON values or bare ids: `Tend(bean)`.",
    "type": "string",
    "minLength": 1,
});

describe!(Value, "Value", inline: false, |generator| {
    "description": "A number, text, a boolean, null or a list of those. Text equal to an entity's id refers to it.",
    "type": ["number", "string", "boolean", "null", "array"],
    "items": generator.subschema_for::<Value>(),
});

/// Stands for a value in a record, where objects are allowed too.
struct Attribute;

describe!(Attribute, "Attribute", inline: false, |_| {
    "description": "Any value. What is within an object has a dotted name: `inventory.wood`.",
});

describe!(Update, "Update", inline: false, |generator| {
    "description": "An entity's id, with the coordinates and attributes that changed.",
    "type": "object",
    "properties": {"id": {"type": ["string", "integer"]}},
    "required": ["id"],
    "additionalProperties": generator.subschema_for::<Attribute>(),
});

describe!(Record, "Record", inline: false, |generator| {
    "description": "Values by name.",
    "type": "object",
    "additionalProperties": generator.subschema_for::<Attribute>(),
});

describe!(Event, "Event", inline: false, |generator| {
    "description": "Something that happened, with any attributes.",
    "type": "object",
    "properties": {"name": {"type": "string"}},
    "required": ["name"],
    "additionalProperties": generator.subschema_for::<Attribute>(),
});

describe!(Entity, "Entity", inline: false, |generator| {
    "description": "One thing in a game, with any attributes.",
    "type": "object",
    "properties": {
        "id": {"description": "7 and \"7\" are the same id.", "type": ["string", "integer"]},
        "kind": {"type": "string"},
        "x": {"type": ["number", "null"]},
        "y": {"type": ["number", "null"]},
        "z": {"type": ["number", "null"]},
    },
    "required": ["id", "kind"],
    "additionalProperties": generator.subschema_for::<Attribute>(),
});

describe!(State, "WholeState", inline: false, |generator| {
    "description": "A state by itself, which cannot be given as its changes from another.",
    "type": "object",
    "properties": {
        "entities": generator.subschema_for::<Vec<Entity>>(),
        "globals": generator.subschema_for::<Record>(),
        "size": generator.subschema_for::<Option<[i32; 2]>>(),
        "blocked": generator.subschema_for::<Vec<[i32; 2]>>(),
    },
});

impl<V: JsonSchema> JsonSchema for OrderedMap<V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, V>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, V>::json_schema(generator)
    }
}
