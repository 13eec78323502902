//! The JSON Schema of every file and line that Playact reads or writes, generated from the types
//! that do so.

mod files;
mod lines;
mod values;

pub use files::FILES;
pub use lines::LINES;
use schemars::{
    Schema, SchemaGenerator,
    generate::SchemaSettings,
    json_schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::Value as Json;

use crate::game::{Error, json::Format};

/// A kind of file or line that has a schema.
#[derive(Clone, Copy, Debug)]
pub struct SchemaEntry {
    pub name: &'static str,
    pub about: &'static str,
    describe: fn(&mut SchemaGenerator) -> Schema,
    /// For `check`, where it has nothing more to say of a file than whether that can be read.
    pub read: Option<Read>,
}

type Read = fn(&str) -> Result<(), Error>;

impl SchemaEntry {
    pub const fn new(
        name: &'static str,
        about: &'static str,
        describe: fn(&mut SchemaGenerator) -> Schema,
    ) -> Self {
        Self { name, about, describe, read: None }
    }

    #[must_use]
    pub const fn read_by(self, read: Read) -> Self {
        Self { read: Some(read), ..self }
    }

    /// A file's format, with the newest version that its schema takes.
    pub fn format(&self) -> Format {
        let (text, format) = (self.text(), |version| Format { kind: self.name, version });
        format(
            (1..).take_while(|version| text.contains(&format(*version).tag())).last().unwrap_or(1),
        )
    }

    pub fn file_name(&self) -> String {
        format!("{}.schema.json", self.name)
    }

    /// A document that refers to no other. It is in draft 7, which the most editors and validators
    /// know.
    pub fn text(&self) -> String {
        let mut generator = SchemaSettings::draft07().into_generator();
        let mut body = (self.describe)(&mut generator);
        body.remove("description");
        let mut root = json_schema!({
            "$schema": generator.settings().meta_schema,
            "title": format!("Playact {}", self.name),
            "description": format!("{}.", self.about),
        });
        root.ensure_object().append(body.ensure_object());
        let definitions = generator.take_definitions(false);
        if !definitions.is_empty() {
            root.insert("definitions".into(), definitions.into());
        }
        for transform in generator.transforms_mut() {
            transform.transform(&mut root);
        }
        RecursiveTransform(without_rust).transform(&mut root);
        // A schema writes its keywords in the customary order, which its value does not.
        serde_json::to_string_pretty(&root).unwrap_or_default() + "\n"
    }
}

/// Takes out what speaks of Rust: the names of number types, which strict validators refuse, and
/// rustdoc's markup.
fn without_rust(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Json::String(text)) = schema.get_mut("description") {
        *text = text
            .replace("`None`", "`null`")
            .replace("[`crate::", "`")
            .replace("[`", "`")
            .replace("`]", "`")
            .replace('\n', " ");
    }
}
