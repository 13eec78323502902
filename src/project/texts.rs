//! The files that a project keeps as plain text: maps, pins, scenes, casts, stories and dramas.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Document, Edit, Project, files,
    folder::{self, MAP_ENDING, MAPS},
};
use crate::game::Error;

impl Project {
    /// Those whose names end so, by name. A document's `Arc` is replaced when its text changes, and
    /// only then.
    pub fn texts<'a>(&'a self, ending: &'a str) -> impl Iterator<Item = &'a Document<String>> {
        self.texts.iter().filter(move |text| folder::has_ending(&text.path, ending))
    }

    pub fn text(&self, path: &Path) -> Option<&Arc<String>> {
        self.texts.iter().find(|text| text.path == path).map(|text| &text.content)
    }

    pub fn maps(&self) -> impl Iterator<Item = &Path> {
        self.texts(MAP_ENDING).map(|map| map.path.as_path())
    }

    /// Copies a map file into the project, unless it is there already, and says where it is.
    pub fn add_map(&mut self, source: &Path) -> Result<PathBuf, Error> {
        if self.text(source).is_some() {
            return Ok(source.into());
        }
        let text = files::read_text(source)?;
        if let Some(same) = self.texts(MAP_ENDING).find(|map| *map.content == text) {
            return Ok(same.path.clone());
        }
        let path = self.free_path(MAPS, &files::stem(source), MAP_ENDING);
        self.edit(format!("add {}", files::stem(&path)), Edit::text(path.clone(), text));
        Ok(path)
    }
}
