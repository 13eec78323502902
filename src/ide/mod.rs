//! The window.
//!
//! Views read the [`model`] and send [`command`]s, which `dispatch` carries out once the frame is laid out. A view keeps
//! only what is nobody else's business: a camera, a tab, a form that is being filled in.

mod annotate;
mod app;
mod arena;
mod argument;
mod behaviors;
mod cast;
mod command;
mod demonstrate;
mod dialogs;
mod dispatch;
mod drama;
mod learning;
mod levels;
mod live;
mod model;
mod parts;
mod picture;
mod pins;
mod rehearse;
mod roster;
mod schemas;
mod scores;
mod settings;
mod shell;
mod stage;
mod story;
mod tables;
mod theme;
mod threads;
mod timeline;
mod view;
mod widgets;

use std::path::PathBuf;

pub use app::App;
pub use schemas::SCHEMAS;
pub use scores::record::{Grid, Scores};
pub use settings::Settings;

use crate::{game::Error, project::folder};

/// Opens the IDE on a project folder or a file, or on the last one, or on the sample project.
pub fn run(project: Option<PathBuf>) -> Result<(), Error> {
    let no_window = |cause: &dyn std::fmt::Display| {
        Error::new(format!(
            "cannot open a window: {cause}; playact --help lists the commands that need none"
        ))
    };
    project.as_deref().filter(|path| !path.is_file()).map_or(Ok(()), folder::check)?;
    let unset = |name: &&str| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].iter().all(unset)
    {
        return Err(no_window(&"there is no display"));
    }
    // Without a home folder the window still opens, and remembers nothing for long.
    let home = directories::ProjectDirs::from("", "", "Playact");
    let home = home
        .map_or_else(|| std::env::temp_dir().join("playact"), |folders| folders.data_dir().into());
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([1120.0, 620.0])
        .with_app_id("playact")
        .with_icon(shell::window_icon());
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "Playact",
        options,
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, project, home)))),
    )
    .map_err(|error| no_window(&error))
}
