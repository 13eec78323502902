//! What the window remembers from one run to the next, whatever the project.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{layout::Tile, stored_workspace::StoredWorkspace};
use crate::{
    game::{Error, json::Format},
    project::{Jobs, Output, Waker, files},
};

pub const FORMAT: Format = Format { kind: "settings", version: 1 };
const MOST_RECENT: usize = 8;
pub const SCALES: [f32; 7] = [0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Settings {
    format: String,
    /// `None` follows the desktop.
    pub dark: Option<bool>,
    pub scale: f32,
    /// The last first.
    pub recent: Vec<PathBuf>,
    /// Of the workspaces whose panels the author has moved.
    pub layouts: BTreeMap<StoredWorkspace, Tile>,
    pub has_seen_guide: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let (recent, layouts) = Default::default();
        Self {
            format: FORMAT.tag(),
            dark: None,
            scale: 1.0,
            recent,
            layouts,
            has_seen_guide: false,
        }
    }
}

impl Settings {
    fn path(home: &Path) -> PathBuf {
        home.join("settings.json")
    }

    /// Gives the defaults if there is no file.
    pub fn load(home: &Path) -> Result<Self, Error> {
        let path = Self::path(home);
        if !path.exists() {
            return Ok(Self::default());
        }
        let mut settings: Self =
            Self::from_json(&files::read_text(&path)?).map_err(|it| it.in_file(path.display()))?;
        settings.scale = settings.scale.clamp(SCALES[0], SCALES[SCALES.len() - 1]);
        settings.recent.retain(|folder| folder.is_dir());
        Ok(settings)
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        FORMAT.parse(text)
    }

    pub fn to_json(&self) -> Result<String, Error> {
        Ok(serde_json::to_string_pretty(self).map_err(Error::new)? + "\n")
    }

    /// A file from a newer release is not overwritten.
    fn save(&self, home: &Path) -> Result<(), Error> {
        let path = Self::path(home);
        let output = Output::any(&path);
        if version_in(&path).is_some_and(|version| version > FORMAT.version) {
            return Ok(());
        }
        // A file that cannot be read is backed up, since it may be the author's own edit with a
        // typing error.
        output.update(&self.to_json()?, Self::load(home).is_err()).map(drop)
    }

    pub fn remember(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.into());
        self.recent.truncate(MOST_RECENT);
    }

    /// Goes up or down by this many scales, or with 0 back to the default.
    pub fn rescale(&mut self, steps: isize) {
        let index =
            SCALES.partition_point(|scale| *scale < self.scale).saturating_add_signed(steps);
        self.scale = if steps == 0 { 1.0 } else { SCALES[index.min(SCALES.len() - 1)] };
    }

    pub fn apply(&self, ctx: &egui::Context) {
        use egui::ThemePreference::{Dark, Light, System};
        ctx.set_theme(self.dark.map_or(System, |dark| if dark { Dark } else { Light }));
        ctx.set_zoom_factor(self.scale);
    }
}

fn version_in(path: &Path) -> Option<u32> {
    let file: serde_json::Value = serde_json::from_str(&files::read_text(path).ok()?).ok()?;
    file["format"].as_str()?.rsplit_once('/')?.1.parse().ok()
}

/// Writes the settings whenever they have changed, one save at a time.
pub struct SettingsSaver {
    home: PathBuf,
    saved: Settings,
    saves: Jobs<()>,
}

impl SettingsSaver {
    pub fn new(home: PathBuf, saved: Settings, waker: Waker) -> Self {
        Self { home, saved, saves: Jobs::new(waker) }
    }

    /// Gives the error of a save that has failed.
    pub fn keep(&mut self, settings: &Settings) -> Option<Error> {
        let failure = self.saves.poll().and_then(|(_, result)| result.err());
        if !self.is_busy() && self.saved != *settings {
            self.saved = settings.clone();
            let (settings, home) = (settings.clone(), self.home.clone());
            self.saves.start("Saving the settings".into(), move |_| settings.save(&home));
        }
        failure
    }

    pub fn is_busy(&self) -> bool {
        !self.saves.running().is_empty()
    }
}
