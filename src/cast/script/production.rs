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
pub struct Production {
    pub casting: Casting,
    pub library: Arc<Library>,
}

impl Production {
    pub const FORMAT: Format = Format { kind: "cast", version: 1 };

    /// It needs neither the catalogue nor the demonstrations.
    pub fn for_shipping(casting: &Casting, catalogue: &Catalogue, library: &Library) -> Self {
        Self { casting: casting.self_contained(catalogue), library: Arc::new(library.for_shipping()) }
    }

    /// Whether the text claims to be a cast, of any version.
    pub fn is_in(text: &str) -> bool {
        #[derive(Deserialize)]
        struct Tagged {
            format: String,
        }

        let tagged = serde_json::from_str::<Tagged>(text.trim_start_matches('\u{feff}'));
        tagged.is_ok_and(|tagged| tagged.format.starts_with(&format!("playact-{}/", Self::FORMAT.kind)))
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct File {
            cast: Casting,
            library: Box<RawValue>,
        }

        let File { cast, library } = Self::FORMAT.parse(text)?;
        let library = Library::from_json(library.get()).map_err(|error| error.at("\"library\""))?;
        Ok(Self { casting: cast, library: Arc::new(library) })
    }

    pub fn to_json(&self) -> String {
        let cast = serde_json::to_string_pretty(&self.casting).unwrap_or_default();
        let (format, library) = (Self::FORMAT.tag(), self.library.to_json());
        format!("{{\n\"format\": \"{format}\",\n\"cast\": {cast},\n\"library\": {library}}}\n")
    }
}
