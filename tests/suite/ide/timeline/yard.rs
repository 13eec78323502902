//! Ann digs and waters one plant after another, in 10 units of time each, while Bob sweeps in turns of 30.

use std::{fs, path::Path};

use egui::{PointerButton, Pos2, pos2};
use playact::internal::{
    game::{Action, Call, Entity, Game, State, Tick},
    learn::Outline,
    trace::{ActionId, Entry, ShownAction, Status, Trace},
};

use crate::ide::window::Window;

pub const TRACE: &str = "traces/day.trace.jsonl";

const GAME: &str = r#"{
    "format": "playact-game/1", "name": "yard",
    "actions": [
        {"name": "Dig", "params": [{"name": "plant", "type": "entity"}]},
        {"name": "Water", "params": [{"name": "plant", "type": "entity"}]},
        {"name": "Sweep", "params": []}
    ],
    "goals": [
        {"name": "TendAll", "success": "all(p in plant: p.wet)"},
        {"name": "Tend", "params": [{"name": "crop", "type": "entity"}], "success": "crop.wet"},
        {"name": "Tidy", "ongoing": true},
        {"name": "Visit", "params": [{"name": "spot", "type": "position"}]}
    ]
}"#;

pub fn game() -> Game {
    Game::from_json(GAME).unwrap()
}

/// An entry every 5 units of time. Of many plants, only the last three are in the state.
pub fn day(plants: usize, annotated: bool) -> Trace {
    let (mut trace, mut ids) = (Trace::new("day", "yard"), 0..);
    for time in (0..=plants * 20).step_by(5) {
        let (turn, going_on) = (time / 20, time < plants * 20);
        let plant = |n: usize| {
            Entity::new(format!("plant{}", n + 1), "plant")
                .at(n as i32 % 9, 4)
                .with("wet", turn > n)
        };
        let people =
            [Entity::new("ann", "gardener").at(0, 0), Entity::new("bob", "sweeper").at(5, 0)];
        let in_state = (0..plants).filter(|n| n.abs_diff(turn) <= 3).map(plant);
        let mut tick = Tick::new(time as f64, State::new(people.into_iter().chain(in_state)));
        let mut actions = Vec::new();
        let id = format!("plant{}", turn + 1);
        let work = Action::new("ann", if time % 20 == 0 { "Dig" } else { "Water" })
            .with("plant", id.as_str());
        let sweep = (30, Action::new("bob", "Sweep"), Call::new("Tidy", Vec::new()));
        for (_, action, goal) in [(10, work, Call::new("Tend", vec![id.into()])), sweep]
            .into_iter()
            .filter(|it| time % it.0 == 0)
        {
            tick = if time > 0 { tick.with_ended(&action.actor, true) } else { tick };
            let mut shown = ShownAction::new(ActionId(ids.next().unwrap()), action);
            if annotated {
                shown.annotate(goal, Status::Authored);
            }
            actions.extend(going_on.then_some(shown));
        }
        trace.entries.push(Entry { tick, actions, ..Entry::default() });
    }
    trace
}

pub fn write(folder: &Path, trace: &Trace) {
    fs::create_dir_all(folder.join("traces")).unwrap();
    fs::write(folder.join("yard.game.json"), GAME).unwrap();
    fs::write(folder.join(format!("traces/{}.trace.jsonl", trace.name)), trace.to_jsonl()).unwrap();
}

/// Three plants, and so 60 units of time.
pub fn open(annotated: bool) -> Window {
    Window::on(|folder| write(folder, &day(3, annotated)))
}

/// The goals that the saved trace would teach, as `Tend(plant1) 0-20`.
pub fn bars(window: &Window) -> Vec<String> {
    let outline = Outline::of(&game(), &window.trace(TRACE), false);
    outline
        .intervals
        .iter()
        .map(|it| format!("{} {}-{}", it.goal, it.time.start, it.time.end))
        .collect()
}

/// The position of a time, level with a control, while all 60 units are in view.
pub fn at(window: &Window, time: f32, level_with: &str) -> Pos2 {
    let ruler = window.control("Time ruler").rect();
    pos2(ruler.left() + ruler.width() * time / 60.0, window.control(level_with).rect().center().y)
}

pub fn drag(window: &mut Window, level_with: &str, from: f32, to: f32) {
    window.gesture(
        PointerButton::Primary,
        at(window, from, level_with),
        at(window, to, level_with),
    );
}

pub fn scrub(window: &mut Window, time: f32) {
    drag(window, "Time ruler", time, time);
}
