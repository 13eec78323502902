//! Practice settles which of two behaviors suits the situations between their demonstrations.

use std::sync::Arc;

use playact::internal::{
    environment::{Attempt, Environment, Keep, Playthrough, Stopped},
    game::{
        Error, Game, Record,
        workers::{DynWorkers, Sequential},
    },
    library::{Library, Situation, script},
    messages::AgentsSession,
    practice::{Settings, Subject, practise},
};
use serde_json::json;

/// A level is a ditch from 2 to 12 wide. Jumping is right up to this width, and wading beyond it.
struct Ditches(u64);

/// Whether the library jumps, and the session in which it decided that.
fn jumps(library: &Arc<Library>, width: u64) -> (bool, AgentsSession) {
    let mut session = AgentsSession::new(library, 0);
    session.planner_mut().watch(Keep::Counts.watch_level());
    let start = json!({"start": {"goal": "Cross()", "actors": ["me"]}});
    session.answer(&start.to_string()).unwrap();
    let state = json!({"entities": [{"id": "me", "kind": "hiker"}], "globals": {"width": width}});
    let answer = session.answer(&json!({"time": 0, "state": state}).to_string()).unwrap();
    (answer.contains("Jump"), session)
}

impl Environment for Ditches {
    fn play(
        &self,
        attempts: &[Attempt],
        _: &DynWorkers<'_>,
        _: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Playthrough, Error>>, Stopped> {
        let play = |Attempt { library, level, .. }: &Attempt| {
            let width = 2 + level % 11;
            let (has_jumped, mut session) = jumps(library, width);
            let score = f64::from(has_jumped == (width <= self.0));
            let counts = session.planner_mut().run_counts().clone();
            Ok(Playthrough { score, counts, ..Playthrough::default() })
        };
        Ok(attempts.iter().map(play).collect())
    }
}

/// As if jumping had been shown at a width of 2, and wading at 12.
fn shown() -> Library {
    let game = json!({"format": "playact-game/1", "name": "ditches",
        "actions": [{"name": "Jump"}, {"name": "Wade"}], "goals": [{"name": "Cross"}]});
    let game = Game::from_json(&game.to_string()).unwrap();
    let mut written = Library::empty(game.clone());
    written.apply_script("behavior Cross()\n  Jump()\nbehavior Cross()\n  Wade()\n").unwrap();
    let mut behaviors = written.edited_behaviors();
    for (behavior, width) in behaviors.iter_mut().zip([2, 12]) {
        let globals: Record = [("width", width)].into_iter().collect();
        behavior.situations = vec![Situation { globals, ..Situation::default() }];
    }
    Library { behaviors, ..Library::empty(game) }
}

#[test]
fn play_moves_the_boundary_between_two_behaviors() {
    let widest_jump =
        |library: &Library| (2..=12).rfind(|it| jumps(&Arc::new(library.clone()), *it).0);
    assert_eq!(widest_jump(&shown()), Some(4));
    let mut library = shown();
    let (subject, workers) =
        (Subject { library: &library, traces: &[], pins: &[] }, DynWorkers::new(&Sequential));
    let practised =
        practise(subject, &Ditches(10), Settings::default(), &workers, &|_| {}).unwrap();
    let [finding] = &practised.findings[..] else { panic!("{:?}", practised.findings) };
    assert_eq!(finding.steps[0].heading, "the behavior that begins with Jump()");
    let heading = "behavior Cross() preferred if globals.width < 11";
    assert_eq!(finding.steps[0].after.as_deref(), Some(heading));
    finding.accept(&mut library).unwrap();
    assert!(script::text(&library).contains(heading));
    assert_eq!(widest_jump(&library), Some(10));
}
