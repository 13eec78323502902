//! The window. It has three layers, and each knows only those after it.
//!
//! - `shell` owns the window: the frame loop, the menus, the docks and the settings.
//! - `workspaces` has a folder for each tab. A workspace owns its state, and knows no other.
//! - The other modules are shared parts: the model, the commands, the timeline, the widgets.
//!
//! A view reads the model and sends commands, which are carried out once the frame is laid out.

mod annotation;
mod argument;
mod command;
mod condition;
mod conduct;
mod context;
mod dialogs;
mod file_list;
mod games;
mod goal_search;
mod highlight;
mod learning;
mod model;
mod picture;
mod pins;
mod play;
mod scenes;
mod sentence;
mod shell;
mod tables;
mod theme;
mod threads;
mod timeline;
mod widgets;
mod workspace;
mod workspaces;

use std::path::PathBuf;

pub use shell::{App, SCHEMAS, Settings};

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
