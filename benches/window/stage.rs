//! A window on a project of its own.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use egui::{Key, Modifiers, Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use playact::internal::ide::App;
use tempfile::TempDir;

pub struct Window {
    pub harness: Harness<'static, App>,
    folder: TempDir,
}

#[derive(Clone, Copy)]
pub struct Frame {
    /// The window's own time on a processor, where the system tells it. Other threads and programs do not add to it.
    pub work: Duration,
    /// By the clock.
    pub waited: Duration,
}

fn time_on_processor() -> Option<Duration> {
    // Linux brings the figure up to date when a thread gives way.
    std::thread::yield_now();
    let figures = fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(figures.split(' ').next()?.parse().ok()?))
        .filter(|time| !time.is_zero())
}

impl Window {
    pub fn on(prepare: impl FnOnce(&Path)) -> Self {
        let folder = TempDir::new().expect("there is a place for temporary files");
        let (project, home) = (folder.path().join("project"), folder.path().join("home"));
        let settings = r#"{"format": "playact-settings/1", "has_seen_guide": true}"#;
        let made = fs::create_dir(&project)
            .and(fs::create_dir(&home))
            .and(fs::write(home.join("settings.json"), settings));
        made.expect("the folder can be written");
        prepare(&project);
        Self::again(folder)
    }

    pub fn close(self) -> TempDir {
        self.folder
    }

    /// On what a window that was closed has left.
    pub fn again(folder: TempDir) -> Self {
        let (project, home) = (folder.path().join("project"), folder.path().join("home"));
        let builder = Harness::builder().with_size([1920.0, 1080.0]);
        let harness =
            builder.build_eframe(|creation| App::new(&creation.egui_ctx, Some(project), home));
        let mut window = Self { harness, folder };
        window.settle();
        window
    }

    /// One frame, up to the triangles that a renderer would be given.
    pub fn frame(&mut self) -> Frame {
        let (start, worked) = (Instant::now(), time_on_processor());
        self.harness.step();
        let output = self.harness.output();
        std::hint::black_box(
            self.harness.ctx.tessellate(output.shapes.clone(), output.pixels_per_point),
        );
        let waited = start.elapsed();
        Frame {
            work: time_on_processor().zip(worked).map_or(waited, |(now, before)| now - before),
            waited,
        }
    }

    /// Runs frames until no job is left.
    pub fn settle(&mut self) -> Vec<Frame> {
        let (mut frames, mut idle) = (Vec::new(), 0);
        // A row that scrolls into view has no position until the frame after.
        while idle < 6 {
            frames.push(self.frame());
            idle = if self.harness.state().is_busy() { 0 } else { idle + 1 };
            let pause = if idle == 0 { frames.len().min(100) } else { 0 };
            std::thread::sleep(Duration::from_millis(pause as u64));
        }
        frames
    }

    /// The topmost control of this name, or else the first whose name starts so.
    pub fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let named = |fits: fn(&str, &str) -> bool| {
            self.harness.query_all_by(move |node| {
                node.role() != Role::Label && node.label().is_some_and(|it| fits(&it, name))
            })
        };
        let found = named(|label, name| label == name)
            .next_back()
            .or_else(|| named(|label, name| label.starts_with(name)).next());
        found.unwrap_or_else(|| {
            panic!(
                "the window has no control {name:?}, only {:?}",
                self.words().collect::<Vec<_>>()
            )
        })
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value()))
    }

    pub fn click(&mut self, start: &str) {
        self.control(start).click();
        self.settle();
    }

    /// As one frame's input, where the harness's own way would take a frame for each event.
    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        };
        self.harness.input_mut().events.extend([event(true), event(false)]);
    }
}
