//! What is kept of a game that changes more than can be stored.

use playact::{
    Action, Entity, Record, Recorder, State, Tick, Value,
    internal::{
        game::Detail,
        trace::{ActionId, Entry, EntryWriter, Loader, ShownAction, Trace},
    },
};

const BIRDS: usize = 100;
const TICKS: usize = 500;

/// Every bird has new numbers in every tick. Now and then one is called, lands, sings, hatches or changes its flag.
pub fn flock() -> Trace {
    let id = |number: usize| format!("bird{number}");
    let entry = |time: usize| {
        let bird = |number: usize| {
            let phase = (number * TICKS + time) as f64;
            let attributes: Record =
                (0..12).map(|it| (format!("a{it}"), (phase + f64::from(it)).sin())).collect();
            let mut bird = Entity::new(id(number), "bird").at(phase.cos(), phase);
            bird.attributes = attributes;
            bird.with("asleep", time > 7 * number)
        };
        // The hatchling stands first, so that the order changes.
        let birds =
            (time >= 333).then_some(BIRDS).into_iter().chain(usize::from(time >= 444)..BIRDS);
        let mut entry =
            Entry { tick: Tick::new(time as f64, State::new(birds.map(bird))), ..Entry::default() };
        match time % 50 {
            0 => entry.actions.push(ShownAction::new(
                ActionId(time as u32 / 50),
                Action::new(id(1), "Call").with("to", id(2)),
            )),
            20 => entry.tick = entry.tick.with_ended(id(1), true),
            30 => entry.tick = entry.tick.with_event("Song", [("by", id(3))].into_iter().collect()),
            _ => {}
        }
        entry
    };
    Trace { entries: (0..TICKS).map(entry).collect(), ..Trace::new("", "sky") }
}

fn is_exact(kept: &Entry, given: &Entry) -> bool {
    let (kept, given) = (&kept.tick.state, &given.tick.state);
    given.of_kind(None).all(|entity| kept.entity(&entity.id) == Some(entity))
}

/// Holds that nothing but numbers was held back, and says how many entries are exact.
#[track_caller]
fn assert_sampled(kept: &Trace, given: &Trace) -> usize {
    assert_eq!(kept.entries.len(), given.entries.len());
    for (kept, given) in kept.entries.iter().zip(&given.entries) {
        let (own, other) = (&kept.tick, &given.tick);
        assert_eq!(
            (own.time, &own.ended, &own.events, &kept.actions),
            (other.time, &other.ended, &other.events, &given.actions)
        );
        assert_eq!(own.state.entity_count(), other.state.entity_count());
        for bird in other.state.of_kind(None) {
            assert_eq!(
                own.state.entity(&bird.id).unwrap().attributes.get("asleep"),
                bird.attributes.get("asleep")
            );
        }
        let is_quiet =
            given.actions.is_empty() && other.ended.is_empty() && other.events.is_empty();
        assert!(is_quiet || is_exact(kept, given), "at {}", own.time);
    }
    kept.entries.iter().zip(&given.entries).filter(|(kept, given)| is_exact(kept, given)).count()
}

#[test]
fn a_large_recording_keeps_every_moment_and_samples_only_numbers_between_them() {
    let (given, mut text) = (flock(), Vec::new());
    let mut recorder = Recorder::new(&mut text, "sky").unwrap();
    for entry in &given.entries {
        let actions: Vec<_> =
            entry.actions.iter().map(|it| playact::Annotated::new(it.action.clone())).collect();
        recorder.record(&entry.tick, &actions).unwrap();
    }
    let kept = Trace::from_jsonl("", str::from_utf8(&text).unwrap()).unwrap();
    assert!((60..TICKS / 2).contains(&assert_sampled(&kept, &given)));
    assert!(kept.entries.iter().zip(&given.entries).take(20).all(|(kept, given)| kept == given));
    let caller = |entry: &Entry| entry.tick.state.find("bird1").cloned();
    assert!((450..470).all(|time| caller(&kept.entries[time]) == caller(&given.entries[time])));
}

#[test]
fn a_trace_is_thinned_in_reading_only_if_it_would_not_fit() {
    let given = flock();
    let (text, loader) =
        (given.to_jsonl(), |memory| Loader { memory: Some(memory), ..Loader::default() });
    assert!(text.contains("\"updates\""));
    let ample = loader(1 << 30).load_text("", &text).unwrap();
    assert!(!ample.is_thinned && ample.trace == given);
    let tight = loader(8 << 20).load_text("", &text).unwrap();
    assert!(tight.is_thinned && assert_sampled(&tight.trace, &given) < TICKS / 5);

    let called =
        |trace: &Trace, time: usize| trace.entries[time].tick.state.find("bird2").unwrap().position;
    assert!(
        [421, 422, 424, 428]
            .iter()
            .all(|time| called(&tight.trace, *time) == called(&given, *time))
    );

    // Where not even the decisions fit, they still have every position.
    let tiny = loader(1 << 20).load_text("", &text).unwrap().trace;
    let decisions =
        || tiny.entries.iter().zip(&given.entries).filter(|(entry, _)| !entry.actions.is_empty());
    assert!(!decisions().all(|(kept, given)| is_exact(kept, given)));
    for (kept, given) in decisions().map(|(kept, given)| (&kept.tick.state, &given.tick.state)) {
        assert!(
            given
                .of_kind(None)
                .all(|bird| kept.entity(&bird.id).unwrap().position == bird.position)
        );
    }
}

#[test]
fn a_key_that_is_pressed_in_every_frame_is_one_decision() {
    let (mut given, mut writer) = (flock(), EntryWriter::for_recording());
    for (entry, id) in given.entries.iter_mut().zip(0..) {
        entry.actions = vec![ShownAction::new(ActionId(id), Action::new("bird1", "Flap"))];
    }
    let recorded: usize =
        given.entries.iter().map(|entry| writer.checked_line(entry).unwrap().len()).sum();
    assert!(2 * recorded < given.to_jsonl().len());
}

#[test]
fn an_update_has_only_what_changed() {
    let ann = Entity::new("ann", "farmer").at(1, 2).with("gold", 5).with("tired", false);
    let mut writer = EntryWriter::with_detail(Detail::Attribute);
    let versions = [ann.clone(), ann.clone().at(1, 3).with("gold", 6), ann.with("hat", true)];
    let lines = versions.map(|ann| {
        writer.line(&Entry { tick: Tick::new(0, State::new([ann])), ..Entry::default() })
    });
    assert!(lines[1].contains(r#""updates":[{"id":"ann","y":3,"gold":6}]"#), "{}", lines[1]);
    assert!(
        lines[2].contains(r#""entities":[{"id":"ann","kind":"farmer","x":1,"y":2,"#),
        "{}",
        lines[2]
    );
}

#[test]
fn large_globals_are_sampled_between_decisions_and_small_ones_never() {
    let exact_entries = |cells: usize| {
        let mut given = flock();
        for (time, entry) in given.entries.iter_mut().enumerate() {
            let map =
                Value::List((0..cells).map(|cell| Value::from((cell + time) as f64)).collect());
            entry.tick.state = State::new([Entity::new("bird1", "bird")]).with_global("map", map);
        }
        let loader = Loader { memory: Some(2 << 20), ..Loader::default() };
        let kept = loader.load_text("", &given.to_jsonl()).unwrap().trace;
        let exact: Vec<_> = kept
            .entries
            .into_iter()
            .zip(given.entries)
            .filter(|(kept, given)| kept == given)
            .collect();
        assert_eq!(exact.iter().filter(|(entry, _)| !entry.actions.is_empty()).count(), TICKS / 50);
        exact.len()
    };
    assert_eq!(exact_entries(100), TICKS);
    assert!(exact_entries(1000) < TICKS / 4);
}
