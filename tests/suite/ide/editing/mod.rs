//! Editing behaviors in the script, in the graph and by menus.

mod conditions;
mod graph;
mod report;
mod script;
mod sentences;

use std::{fs, path::Path};

use playact::internal::{library::Library, project::files};

use super::window::Window;
use crate::teach::{
    fixture::learned,
    script::{code_of, harvests, rules},
};

const WATER: &str = "if crop.sunny: Water(crop) unless crop.wet";
const WATER_NODE: &str = "Node If that crop is sunny, water that crop, unless that crop is wet.";
const PICK_NODE: &str = "Node Pick that crop.";
const LIBRARY: &str = "behaviors/farm.library.json";

/// A game that is not built in, in which plants are watered if they are dry, and then picked.
fn farm(folder: &Path) {
    let write = |name: &str, text: String| crate::program::put(&folder.join(name), text);
    for name in ["traces", "behaviors"] {
        fs::create_dir_all(folder.join(name)).unwrap();
    }
    write("farm.game.json", rules().game.to_json());
    for trace in &harvests() {
        write(&format!("traces/{}.trace.jsonl", trace.name), trace.to_jsonl());
    }
    write(LIBRARY, learned(&rules(), &harvests()).to_json());
}

fn open() -> Window {
    let mut window = Window::on(farm);
    window.click("Behaviors");
    window
}

fn saved(window: &Window) -> Library {
    files::load_library(&window.path(LIBRARY)).unwrap()
}

/// The steps of Tend, as they are on disk.
fn tend(window: &Window) -> Vec<String> {
    code_of(&saved(window), "Tend").split_off(1)
}
