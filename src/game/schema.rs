//! Helpers for modules that describe their private file types in a JSON Schema.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value as Json, json};

use super::json::Format;

/// Stands for a record that needs a `name`.
pub struct Event;

/// Stands for a record that needs an `id`.
pub struct Update;

impl Format {
    /// The schema of an object that has this format's tag and the fields of `T`.
    pub(crate) fn schema<T: JsonSchema>(self, generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator);
        require(&mut schema, "format", self.tag_schema());
        allow(
            &mut schema,
            "$schema",
            json_schema!({"description": "For an editor: where this schema is.", "type": "string"}),
        );
        schema
    }

    /// Any version's tag, since the reader takes them all.
    pub fn tag_schema(self) -> Schema {
        let description = "The kind of file, and its version.";
        if self.version == 1 {
            return json_schema!({"description": description, "const": self.tag()});
        }
        let versions = (1..=self.version)
            .rev()
            .map(|version| json!({"const": Self { version, ..self }.tag()}));
        json_schema!({"description": description, "anyOf": versions.collect::<Vec<_>>()})
    }
}

/// Gives an object's schema an optional field, in place of any of that name.
pub fn allow(object: &mut Schema, name: &str, field: Schema) {
    object.ensure_object().entry("properties").or_insert_with(|| json!({}))[name] = field.into();
}

/// Gives an object's schema a field that must be there.
pub fn require(object: &mut Schema, name: &str, field: Schema) {
    allow(object, name, field);
    if let Json::Array(required) =
        object.ensure_object().entry("required").or_insert_with(|| json!([]))
        && !required.contains(&json!(name))
    {
        required.push(json!(name));
    }
}

/// Adds the spelling `color`, since a derived schema leaves out serde's aliases.
pub(super) fn allow_color(style: &mut Schema) {
    allow(
        style,
        "color",
        json_schema!({"description": "The same as `colour`.", "type": ["string", "null"]}),
    );
}
