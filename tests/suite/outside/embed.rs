//! The public API, as a game uses it.

use playact::{
    Action, Annotated, Entity, Library, Record, Recorder, Runtime, State, Status, Tick,
    internal::trace::Trace,
};
use serde_json::{Value as Json, json};

use super::fixture::{assert_mentions, library_json};

fn load(library: &Json) -> Library {
    Library::from_json(&library.to_string()).unwrap()
}

fn field(time: i32, others: impl IntoIterator<Item = Entity>) -> Tick {
    Tick::new(time, State::new([Entity::new("ann", "farmer").at(0, 0)].into_iter().chain(others)))
}

#[test]
fn a_hundred_agents_share_a_state_on_another_thread() {
    let library = load(&library_json());
    let play = move || {
        let mut runtime = Runtime::new(&library);
        let pair =
            |n| [Entity::new(format!("f{n}"), "farmer"), Entity::new(format!("p{n}"), "plant")];
        for n in 0..100 {
            runtime.start(&n.to_string(), &format!("Tend(p{n})"), [format!("f{n}")]).unwrap();
        }
        (runtime.tick(&field(0, (0..100).flat_map(pair))).unwrap(), runtime)
    };
    let (decision, runtime) = std::thread::spawn(play).join().unwrap();
    let expected =
        (0..100).map(|n| Action::new(format!("f{n}"), "Pick").with("plant", format!("p{n}")));
    assert_eq!(decision.actions, expected.collect::<Vec<_>>());
    assert_eq!((runtime.status("99"), runtime.status("100")), (Some(Status::Running), None));
}

#[test]
fn a_reference_to_a_vanished_entity_is_null_even_after_a_restore() {
    let mut library = library_json();
    library["behaviors"][1]["steps"][0]["guard"] = json!("crop.pest == null");
    let (library, bean) = (load(&library), Entity::new("bean", "plant").with("pest", "slug"));
    let (mut runtime, mut restored) = (Runtime::new(&library), Runtime::new(&library));
    runtime.start("farm", "Tend(bean)", ["ann"]).unwrap();
    assert_eq!(
        runtime.tick(&field(0, [bean.clone(), Entity::new("slug", "pest")])).unwrap().actions[0]
            .name,
        "Pick"
    );
    runtime.tick(&field(1, [bean.clone()])).unwrap();
    restored.restore(&runtime.save()).unwrap();
    restored.set_goal("farm", "Tend(bean)").unwrap();
    assert_eq!(restored.tick(&field(2, [bean])).unwrap().actions[0].name, "Water");
}

#[test]
fn chance_goes_on_identically_from_a_save_at_any_tick() {
    let mut library = library_json();
    library["behaviors"][0]["steps"][0]["args"][0]["description"] =
        json!("random plant where not picked");
    let library = load(&library);
    let (mut steady, mut restored) = (Runtime::with_seed(&library, 5), Runtime::new(&library));
    steady.start("farm", "Harvest()", ["ann"]).unwrap();
    steady.start("other", "Harvest()", ["ann"]).unwrap();
    restored.restore(&steady.save()).unwrap();
    let mut picked = Vec::new();
    for time in 0..60 {
        let plant = |n: i32| {
            Entity::new(n.to_string(), "plant")
                .with("picked", picked[..time as usize / 5].contains(&n))
        };
        let tick = field(time, (0..30).map(plant));
        let decision = steady.tick(&tick).unwrap();
        restored.restore(&restored.save()).unwrap();
        assert_eq!(restored.tick(&tick).unwrap(), decision, "at {time}");
        picked.extend(
            decision
                .actions
                .iter()
                .map(|it| it.args.values()[0].as_text().unwrap().parse::<i32>().unwrap()),
        );
    }
    assert!(picked.len() == 12 && !picked.is_sorted(), "{picked:?}");
}

#[test]
fn a_save_does_not_fit_other_behaviors() {
    let mut other = library_json();
    other["behaviors"].as_array_mut().unwrap().pop();
    let saved = Runtime::new(&load(&library_json())).save();
    assert_mentions(
        Runtime::new(&load(&other)).restore(&saved).unwrap_err().cause(),
        &["other behaviors"],
    );
}

#[test]
fn the_runtime_and_the_recorder_refuse_the_same_ticks() {
    let (mut runtime, mut written) = (Runtime::new(&load(&library_json())), Vec::new());
    let mut recorder = Recorder::new(&mut written, "farm").unwrap();
    let good = field(5, [Entity::new("bean", "plant")])
        .with_event("Rain", Record::from_iter([("heavy", true)]));
    let pick = Annotated::new(Action::new("ann", "Pick").with("plant", "bean"));
    runtime.start("farm", "Harvest()", ["ann"]).unwrap();
    runtime.tick(&good).unwrap();
    recorder.record(&good, &[pick.clone().serving("Tend(bean)")]).unwrap();
    for (tick, cause) in [
        (field(4, []), "time runs backwards"),
        (Tick::new(f64::NAN, State::default()), "not a finite number"),
        (field(6, [Entity::new("ann", "twin")]), "two entities have the id ann"),
    ] {
        assert_mentions(runtime.tick(&tick).unwrap_err().cause(), &[cause]);
        assert_mentions(recorder.record(&tick, &[]).unwrap_err().cause(), &[cause]);
    }
    assert_mentions(
        recorder.record(&good, &[pick.serving("Tend(bean")]).unwrap_err().cause(),
        &["cannot read the goal"],
    );
    let trace = Trace::from_jsonl("", &String::from_utf8(written).unwrap()).unwrap();
    assert_eq!(trace.entries.iter().map(|entry| &entry.tick).collect::<Vec<_>>(), [&good]);
    assert_eq!(
        trace.entries[0].actions[0].goals().map(ToString::to_string).collect::<Vec<_>>(),
        ["Tend(bean)"]
    );
}
