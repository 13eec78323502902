//! The two game loops: one in which a demonstrator plays and is recorded, and one in which Playact
//! plays.

use std::{
    error::Error,
    fs::{self, File},
    path::{Path, PathBuf},
};

use playact::{Action, Actors, Annotated, Decision, Library, Recorder, Runtime, Tick};

/// Demonstrations are given on small levels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Small,
    Large,
}

pub trait Level {
    const GAME: &str;
    const GAME_FILE: &str;
    const GOAL: &str;

    fn new(seed: u64, size: Size) -> Self;
    /// The world as the player's side sees it, and what ended in the last step.
    fn observe(&self) -> Tick;
    /// What a person at the controls would do now. Here a script stands in for one.
    fn demonstrate(&self) -> Vec<Annotated>;
    fn begin(&mut self, action: &Action);
    fn cancel(&mut self, actor: &str);
    fn step(&mut self);
    fn is_over(&self) -> bool;
    /// What the characters did wrong or left undone.
    fn faults(&self) -> Vec<String>;

    /// Carries out a decision, and lets a tick pass.
    fn obey(&mut self, decision: &Decision) {
        for actor in &decision.cancel {
            self.cancel(actor);
        }
        for action in &decision.actions {
            self.begin(action);
        }
        self.step();
    }
}

/// Lets a library play a level to its end.
pub fn play<L: Level>(
    level: &mut L,
    library: &Library,
    mut watch: impl FnMut(f64, &Action),
) -> Result<(), playact::Error> {
    let mut runtime = Runtime::new(library);
    runtime.start(L::GAME, L::GOAL, Actors::matching("mine")?)?;
    while !level.is_over() {
        let tick = level.observe();
        let decision = runtime.tick(&tick)?;
        for action in &decision.actions {
            watch(tick.time, action);
        }
        level.obey(&decision);
    }
    Ok(())
}

/// Writes the game file and then three demonstrations, and returns their paths.
pub fn record_lessons<L: Level>(folder: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let mut files = vec![folder.join(format!("{}.game.json", L::GAME))];
    fs::create_dir_all(folder)?;
    fs::write(&files[0], L::GAME_FILE)?;
    for seed in 1..=3 {
        let path = folder.join(format!("{}-{seed}.trace.jsonl", L::GAME));
        let (mut level, mut recorder) =
            (L::new(seed, Size::Small), Recorder::new(File::create(&path)?, L::GAME)?);
        while !level.is_over() {
            let chosen = level.demonstrate();
            recorder.record(&level.observe(), &chosen)?;
            for chosen in &chosen {
                level.begin(chosen.action());
            }
            level.step();
        }
        // The last moment shows that the goal was met.
        recorder.record(&level.observe(), &[])?;
        if let Some(fault) = level.faults().pop() {
            return Err(format!("the demonstrator went wrong: {fault}").into());
        }
        files.push(path);
    }
    Ok(files)
}

/// The distance on a grid without diagonal moves.
pub fn steps([x, y]: [i32; 2], [to_x, to_y]: [i32; 2]) -> i32 {
    (to_x - x).abs() + (to_y - y).abs()
}

/// An action's argument that is an id or other text; empty if it has none.
pub fn text<'a>(action: &'a Action, param: &str) -> &'a str {
    action.args.get(param).and_then(|value| value.as_text()).map_or("", |text| text)
}
