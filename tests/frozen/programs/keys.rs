//! A game in which one actor does two things at once.

use playact::{Ended, Entity, Library, Release, Runtime, State, Tick};

#[test]
fn each_channel_is_ended_and_released_by_itself() -> Result<(), Box<dyn std::error::Error>> {
    let mut runtime = Runtime::new(&Library::from_json(include_str!("keys.library.json"))?);
    runtime.start("yard", "Guard()", ["ann"])?;
    let ann = Entity::new("ann", "farmer").at(0, 0);
    let state = State::new([ann.clone(), Entity::new("crow", "crow")]);
    assert_eq!(runtime.tick(&Tick::new(0, state.clone()))?.actions.len(), 2);

    let tick = Tick::new(1, state).with_ended_action("ann", "Wave", true);
    assert_eq!(tick.ended, [Ended::new("ann", true).only("Wave")]);
    let again = runtime.tick(&tick)?.actions;
    assert!(again.len() == 1 && again[0].name == "Wave");

    let released: Vec<Release> = runtime.tick(&Tick::new(2, State::new([ann])))?.release;
    assert!(released.len() == 1 && released[0].actor == "ann" && released[0].name == "Wave");
    Ok(())
}
