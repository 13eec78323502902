use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Casting, Catalogue};
use crate::{
    game::{Error, json::Format},
    library::Library,
};

/// A cast together with its library: what a game ships.
#[derive(Clone, Debug, PartialEq)]
pub struct CastWithLibrary {
    pub casting: Casting,
    pub library: Arc<Library>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct File {
    cast: Casting,
    /// The behaviors that the roles' goals are pursued by. An exported cast has them, and a
    /// project's does not.
    #[cfg_attr(feature = "cli", schemars(default, schema_with = "library_schema"))]
    library: Option<Box<RawValue>>,
}

#[cfg(feature = "cli")]
fn library_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"anyOf": [Library::FORMAT.schema::<Library>(generator), {"type": "null"}]})
}

impl CastWithLibrary {
    pub const FORMAT: Format = Format { kind: "cast", version: 1 };

    /// It needs neither the catalogue nor the demonstrations.
    pub fn for_shipping(casting: &Casting, catalogue: &Catalogue, library: &Library) -> Self {
        Self {
            casting: casting.self_contained(catalogue),
            library: Arc::new(library.for_shipping()),
        }
    }

    /// Whether the text claims to be a cast, of any version.
    pub fn is_in(text: &str) -> bool {
        #[derive(Deserialize)]
        struct Tagged {
            format: String,
        }

        let tagged = serde_json::from_str::<Tagged>(crate::game::json::without_bom(text));
        tagged.is_ok_and(|tagged| {
            tagged.format.starts_with(&format!("playact-{}/", Self::FORMAT.kind))
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Self::FORMAT.schema::<File>(generator)
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        let (casting, library) = Self::parts(text)?;
        let lack = || {
            Error::new("this cast has no library in it; make one that has with playact cast export")
        };
        Ok(Self { casting, library: Arc::new(library.ok_or_else(lack)?) })
    }

    /// Reads a cast's file, which holds a library once it has been exported.
    pub fn parts(text: &str) -> Result<(Casting, Option<Library>), Error> {
        let File { cast, library } = Self::FORMAT.parse(text)?;
        let library = library.map(|library| Library::from_json(library.get())).transpose();
        Ok((cast, library.map_err(|error| error.at("\"library\""))?))
    }

    pub fn to_json(&self) -> String {
        let cast = serde_json::to_string_pretty(&self.casting).unwrap_or_default();
        let (format, library) = (Self::FORMAT.tag(), self.library.to_json());
        format!("{{\n\"format\": \"{format}\",\n\"cast\": {cast},\n\"library\": {library}}}\n")
    }
}

impl Casting {
    /// A cast's file without a library, as a project keeps it.
    pub fn to_json(&self) -> String {
        format!(
            "{:#}\n",
            serde_json::json!({"format": CastWithLibrary::FORMAT.tag(), "cast": self})
        )
    }
}
