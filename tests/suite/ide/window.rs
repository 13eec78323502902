//! A window without a display, used as a person would use it.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use playact::internal::{
    game::Call,
    ide::App,
    project::files,
    trace::{Status, Trace},
};
use tempfile::TempDir;

pub const SAMPLE_TRACE: &str = "traces/light-rush-canyon.trace.jsonl";

pub struct Window {
    pub harness: Harness<'static, App>,
    /// Holds the project folder, and whatever a test puts outside the project.
    pub scratch: Rc<TempDir>,
}

impl Window {
    /// Opens a project folder that `prepare` has made.
    pub fn on(prepare: impl FnOnce(&Path)) -> Self {
        let scratch = TempDir::new().unwrap();
        let folder = scratch.path().join("project");
        prepare(&folder);
        std::fs::create_dir(scratch.path().join("home")).unwrap();
        let settings = r#"{"format": "playact-settings/1", "has_seen_guide": true}"#;
        std::fs::write(scratch.path().join("home/settings.json"), settings).unwrap();
        Self::start(Rc::new(scratch), Some(folder))
    }

    /// Starts Playact as the user whose files are in `scratch`.
    pub fn start(scratch: Rc<TempDir>, project: Option<PathBuf>) -> Self {
        let home = scratch.path().join("home");
        let mut theme = egui::Theme::Dark;
        let harness = Harness::builder().with_size([1440.0, 1000.0]).build_eframe(|creation| {
            let app = App::new(&creation.egui_ctx, project, home);
            theme = creation.egui_ctx.theme();
            app
        });
        // The harness puts a theme of its own over the one that was remembered.
        harness.ctx.set_theme(theme);
        let mut window = Self { harness, scratch };
        window.settle();
        window
    }

    /// Closes the window, and starts Playact again without naming a project.
    pub fn restart(self) -> Self {
        drop(self.harness);
        Self::start(self.scratch, None)
    }

    /// Runs frames until something that comes from another thread or program is shown.
    #[track_caller]
    pub fn wait_for(&mut self, part: &str) {
        for _ in 0..1000 {
            if self.shows(part) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.harness.step();
        }
        self.settle();
        self.expect(part);
    }

    pub fn on_empty_project() -> Self {
        Self::on(|folder| std::fs::create_dir(folder).unwrap())
    }

    pub fn on_sample() -> Self {
        Self::on(|folder| crate::ide::sample::unpack(folder).unwrap())
    }

    pub fn path(&self, in_project: &str) -> PathBuf {
        self.scratch.path().join("project").join(in_project)
    }

    pub fn trace(&self, in_project: &str) -> Trace {
        files::load_trace(&self.path(in_project)).unwrap()
    }

    /// Runs frames until every job, save and picture is done.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.harness.state_mut().holds_clock = true;
        while self.harness.state().is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.harness.step();
        }
        self.harness.state_mut().holds_clock = false;
        self.harness.run_steps(2);
    }

    /// All the text and the names in the window.
    pub fn words(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes
            .filter(|node| node.role() != Role::TextRun)
            .flat_map(|node| [node.label(), node.value()])
            .flatten()
            .collect()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.words().iter().any(|words| words.contains(part))
    }

    #[track_caller]
    pub fn expect(&self, part: &str) {
        assert!(self.shows(part), "the window does not show {part:?}, only {:#?}", self.words());
    }

    /// The topmost control of this name. A name that ends with `*` stands for the first that starts so.
    #[track_caller]
    pub fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let fits = move |label: String| {
            name.strip_suffix('*').map_or(label == name, |start| label.starts_with(start))
        };
        let mut all = self
            .harness
            .query_all_by(move |node| node.role() != Role::Label && node.label().is_some_and(fits));
        let found = if name.ends_with('*') { all.next() } else { all.next_back() };
        found.unwrap_or_else(|| {
            panic!("the window has no control {name:?}, only {:#?}", self.words())
        })
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_with(Modifiers::NONE, name);
    }

    #[track_caller]
    pub fn click_with(&mut self, modifiers: Modifiers, name: &str) {
        self.control(name).click_modifiers(modifiers);
        self.settle();
    }

    #[track_caller]
    pub fn right_click(&mut self, name: &str) {
        self.control(name).click_secondary();
        self.settle();
    }

    /// Presses at one position and lets go at another, or at the same for a click.
    pub fn gesture(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let event = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves =
            [from.lerp(to, 0.5), to].map(Event::PointerMoved).into_iter().filter(|_| from != to);
        let events = [Event::PointerMoved(from), event(from, true)]
            .into_iter()
            .chain(moves)
            .chain([event(to, false)]);
        for event in events {
            self.harness.event(event);
        }
        self.settle();
    }

    /// Where a cell of the map `meadow-8` is, found from the resources in its corners.
    pub fn meadow_cell(&self, x: u8, y: u8) -> Pos2 {
        let corners = Rect::from_min_max(
            self.control("Resource 1").rect().center(),
            self.control("Resource 2").rect().center(),
        );
        corners.lerp_inside([f32::from(x) / 7.0, f32::from(y) / 7.0])
    }

    #[track_caller]
    pub fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, field: &str, text: impl AsRef<std::ffi::OsStr>) {
        self.click(field);
        self.press_with(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.as_ref().to_str().unwrap().into()));
        self.settle();
    }

    pub fn drop_file(&mut self, path: &Path) {
        #[derive(Debug)]
        struct Dropped(PathBuf);

        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }

        self.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.into())));
        self.settle();
    }

    /// Lets the game run until the window is as wanted. Each frame is a quarter of a second of play.
    #[track_caller]
    pub fn watch_until(&mut self, wanted: impl Fn(&Self) -> bool) {
        for _ in 0..600 {
            if wanted(self) {
                return;
            }
            self.harness.step();
        }
        panic!("the game never got there; the window shows {:#?}", self.words());
    }

    /// Lets a paused game run until the window shows something, and pauses it again.
    #[track_caller]
    pub fn play_until(&mut self, part: &str) {
        self.press(Key::Space);
        self.watch_until(|window| window.shows(part));
        self.press(Key::Space);
    }
}

/// For each action of a trace, its goals of one status.
pub fn goals(trace: &Trace, status: Status) -> Vec<Vec<String>> {
    trace
        .actions()
        .map(|(_, shown)| shown.with_status(status).map(Call::to_string).collect())
        .collect()
}

/// Each action of a trace, as `5 Harvest(1)`.
pub fn actions(trace: &Trace) -> Vec<String> {
    trace
        .actions()
        .map(|(_, shown)| format!("{} {}", shown.action.actor, shown.action).replace('"', ""))
        .collect()
}

/// Writes the sample project with no goals on its traces.
pub fn unannotated_sample(folder: &Path) {
    crate::ide::sample::unpack(folder).unwrap();
    let mut trace = files::load_trace(&folder.join(SAMPLE_TRACE)).unwrap();
    for shown in trace.actions_mut() {
        shown.annotations.clear();
    }
    std::fs::write(folder.join(SAMPLE_TRACE), trace.to_jsonl()).unwrap();
}
