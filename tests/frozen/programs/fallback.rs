//! A game that is told when a stalled behavior falls back.

use playact::{Entity, Fallback, Library, Name, Runtime, State, Tick};

#[test]
fn a_decision_names_the_steps_that_were_forced() -> Result<(), Box<dyn std::error::Error>> {
    let mut runtime = Runtime::new(&Library::from_json(include_str!("patient.library.json"))?);
    runtime.start("farm", "Harvest()", ["ann"])?;
    let state = State::new([Entity::new("ann", "farmer"), Entity::new("bean", "plant").with("age", 1)]);
    assert_eq!(runtime.tick(&Tick::new(0, state.clone()))?.fallback, []);

    let forced: Vec<Fallback> = runtime.tick(&Tick::new(11, state))?.fallback;
    let Fallback { actor, goal, step, .. } = forced.first().ok_or("nothing was forced")?.clone();
    assert_eq!((actor, goal), (Some(Name::new("ann")), String::from("Harvest()")));
    assert!(step.contains("Pick"));
    Ok(())
}
