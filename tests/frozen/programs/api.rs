//! A game written from the first release's documentation of the crate.

use std::{collections::HashSet, sync::atomic::AtomicBool};

use playact::{
    Action, Actors, Annotated, Beat, Cast, Decision, Drama, DramaAction, DramaDirection, DramaEffect, DramaManager,
    Ended, Entity, Error, Happening, Library, Mediator, Name, Outcome, Point, Record, Recorder, Ruling, Runtime,
    Speculation, State, Status, Story, Tick, Troupe, Value, Verdict,
};

fn field(time: u32, picked: bool) -> Tick {
    let bean = Entity::new("bean", "plant").at(0, 2.0).with("dry", true).with("picked", picked);
    let state = State::new([Entity::new("ann", "farmer").at(0, 0), bean]);
    Tick::new(time, state.with_global("rain", 0).with_size(9, 9).with_blocked([[4, 4]]))
}

fn work(name: &str) -> Action {
    Action::new("ann", name).with("plant", "bean")
}

#[test]
fn values() -> Result<(), Box<dyn std::error::Error>> {
    let name = Name::new("bean");
    assert!(name == "bean" && name.as_str() == &*name && name < Name::from(String::from("leek")));
    assert_eq!(HashSet::from([Name::from(&name), Name::from("bean"), Name::default()]).len(), 2);

    let point = Point { x: 1.0, y: 2.25, z: 0.0 };
    assert_eq!((Value::from(point).as_point(), point.cell()), (Some(Point::new(1, 2.25)), [1, 2]));
    assert_eq!([Value::from(1), Value::from(1_u32), Value::from(1.0)].map(|it| it.as_number()), [Some(1.0); 3]);
    assert_eq!((Value::from(true), Value::Bool(true).as_bool()), (Value::Bool(true), Some(true)));
    assert_eq!(Value::from(String::from("bean")).as_text(), Some(&name));
    assert_eq!((Value::from(name.clone()), Value::from(None::<bool>)), (Value::Text(name), Value::Null));
    assert_eq!(Value::from(vec![1]), Value::List([Value::Number(1.0)].into()));

    let mut record: Record = [("loud", true)].into_iter().collect();
    record.set("by", "ann");
    assert_eq!((record.get("by"), record.values().len(), record.is_empty()), (Some(&"ann".into()), 2, false));
    assert!(record.iter().map(|(name, _): (&Name, &Value)| name.as_str()).eq(["loud", "by"]));

    let Tick { time, state, ended, events, .. } = field(3, false).with_ended("ann", true).with_event("Bell", record);
    assert_eq!((time, events[0].get("name")), (3.0, Some(&"Bell".into())));
    assert_eq!((&ended[0], ended[0].actor.as_str(), ended[0].ok), (&Ended::new("ann", true), "ann", true));
    let Entity { id, kind, position, attributes, .. } = state.find("bean").ok_or("no bean")?;
    assert!(*id == "bean" && *kind == "plant" && *position == Some(Point::new(0, 2)) && !attributes.is_empty());
    assert_eq!(serde_json::from_str::<State>(&serde_json::to_string(&state)?)?, state);

    let Action { actor, name, args, .. } = serde_json::from_str(&serde_json::to_string(&work("Pick"))?)?;
    assert!(actor == "ann" && name == "Pick" && args.get("plant") == Some(&"bean".into()));

    let error: Error = Library::from_json("[").unwrap_err().in_file("farm.json");
    assert!(error.to_string().contains("farm.json") && error.to_string().contains(error.cause()));
    Ok(())
}

#[test]
fn what_a_game_may_copy_and_hand_to_other_threads() {
    fn shared<T: Clone + Send + Sync + std::fmt::Debug + 'static>() {}
    fn sent<T: Send + std::fmt::Debug + 'static>() {}
    shared::<(Library, Runtime, Cast, Troupe, Story, Drama, DramaManager, Error)>();
    shared::<(Tick, Decision, Actors, Annotated, Happening, Verdict, DramaDirection)>();
    sent::<(Mediator, Speculation, Recorder<Vec<u8>>)>();
    assert_eq!((Decision::default().actions, Tick::default().state), (Vec::new(), State::default()));
}

#[test]
fn playing() -> Result<(), Error> {
    let library: Library = Library::from_json(include_str!("farm.library.json"))?;
    assert_eq!(library.game(), "farm");
    let mut runtime = Runtime::with_seed(&library, 7_u64);
    runtime.start("farm", "Harvest()", Actors::matching("kind == \"farmer\"")?)?;
    runtime.set_goal("farm", "Tend(bean)")?;
    runtime.set_actors("farm", ["ann"])?;
    runtime.set_actors("farm", vec![String::from("ann")])?;
    runtime.set_actors("farm", std::iter::once("ann").collect::<Actors>())?;
    let Decision { actions, cancel, .. } = runtime.tick(&field(0, false))?;
    assert_eq!((actions, cancel), (vec![work("Water")], Vec::<Name>::new()));
    let [why, tree]: [String; 2] = [runtime.why("ann"), runtime.goal_tree("farm")?];
    assert!(why.contains("Water") && tree.contains("Water"));

    let mut loaded = Runtime::new(&library);
    loaded.restore(&runtime.save())?;
    assert_eq!(loaded.tick(&field(1, false).with_ended("ann", true))?.actions, [work("Pick")]);
    loaded.tick(&field(2, true).with_ended("ann", true))?;
    assert_eq!((loaded.status("farm"), loaded.failure("farm")), (Some(Status::Succeeded), None::<&str>));
    assert!(runtime.status("farm") == Some(Status::Running) && runtime.status("other") != Some(Status::Failed));

    assert_eq!(runtime.agents().collect::<Vec<&str>>(), ["farm"]);
    runtime.stop("farm")?;
    assert_eq!(runtime.tick(&field(1, false))?.cancel, ["ann"]);
    Ok(())
}

#[test]
fn recording() -> Result<(), Error> {
    let mut trace = Vec::new();
    let shown = Annotated::new(work("Pick")).serving("Harvest()").serving(String::from("Tend(bean)"));
    assert_eq!(shown.action(), &work("Pick"));
    let mut recorder = Recorder::new(&mut trace, "farm")?;
    recorder.record(&field(0, false), &[shown])?;
    recorder.record(&field(1, true).with_ended("ann", true), &[])?;
    assert_eq!(String::from_utf8_lossy(&trace).lines().count(), 3);
    Ok(())
}

#[test]
fn casting() -> Result<(), Error> {
    let cast = Cast::from_json(include_str!("farm.cast.json"))?;
    assert_eq!((cast.faults(), cast.library().game()), (Vec::<Error>::new(), "farm"));
    let mut troupe = Troupe::with_seed(&cast, 7_u64).with_explanations();
    assert_eq!(troupe.tick(&field(0, false))?.actions, [work("Water")]);
    let Happening { time, actor, event, name, with, outcome, .. } = troupe.happenings()[0].clone();
    assert!(time == 0.0 && actor == "ann" && event == Beat::Role && name == "Farmer");
    assert_eq!((with, outcome), (None::<Name>, None::<Outcome>));
    assert_eq!((troupe.role("ann"), troupe.behaviors("ann")), (Some("Farmer".into()), vec![Name::new("Tend")]));
    assert_eq!((troupe.motive("ann", "worry"), troupe.actors().collect()), (Some(20.0), vec!["ann"]));
    assert!(troupe.why("ann")?.contains("Farmer"));

    let (mut loaded, seen) = (Troupe::new(&cast), field(1, false).with_ended("ann", true));
    loaded.restore(&troupe.save())?;
    assert_eq!(loaded.tick_with_views(&field(1, false), |_: &str| Some(&seen))?.actions, [work("Pick")]);
    loaded.tick(&field(2, true).with_ended("ann", true))?;
    assert_eq!((loaded.happenings()[0].event, loaded.happenings()[0].outcome), (Beat::Finish, Some(Outcome::Done)));

    troupe.take_over("ann")?;
    troupe.hand_back("ann")?;
    troupe.dismiss("ann")?;
    troupe.cast("tom", "Farmer", [("crop", "bean")].into_iter().collect())?;
    let state = State::new([Entity::new("tom", "farmer"), Entity::new("bean", "plant")]);
    assert_eq!(troupe.tick(&Tick::new(1, state))?.actions, [Action::new("tom", "Pick").with("plant", "bean")]);
    let rest = ([Beat::Start, Beat::Interrupt, Beat::Resume], [Outcome::Failed, Outcome::Abandoned]);
    assert_eq!(serde_json::json!(rest), serde_json::json!([["start", "interrupt", "resume"], ["failed", "abandoned"]]));
    Ok(())
}

#[test]
fn mediating() -> Result<(), Error> {
    let [story, domain, problem] =
        [include_str!("gate.story.json"), include_str!("gate.domain.pddl"), include_str!("gate.problem.pddl")];
    let (story, cancel) = (Story::from_texts(story, domain, problem)?, AtomicBool::new(false));
    let (pay, toss, unlock) = ("(pay ann penny)", "(toss ann penny)", "(unlock tom ann)");
    assert_eq!(story.warnings(), &[] as &[Error]);
    assert_eq!((story.sentence(pay)?, story.goals(pay)?), ("Ann pays a penny.".into(), vec!["Tend(penny)".into()]));

    let mut mediator = Mediator::new(&story);
    while let Some(speculation) = mediator.speculation() {
        if speculation.step(&cancel) {
            speculation.run(&cancel);
        }
    }
    assert_eq!((mediator.plan(), mediator.failure()), (Some(vec![pay.into(), unlock.into()]), None::<String>));
    assert!(mediator.choices().contains(&toss.into()));
    let Some(Verdict { ruling, happened, .. }) = mediator.attempt(toss, 0.0)? else { panic!("it is undecided") };
    assert_eq!((ruling, happened), (Ruling::Intervene, Some("(fumble ann penny)".into())));

    let mut loaded = Mediator::new(&story);
    loaded.restore(&mediator.save())?;
    assert_eq!(
        [loaded.decide(pay, &cancel)?.ruling, loaded.decide(pay, &cancel)?.ruling],
        [Ruling::Allow, Ruling::Impossible]
    );
    assert_eq!(loaded.cues(), [unlock]);
    loaded.observe(unlock)?;
    assert_eq!(loaded.plan(), Some(Vec::new()));

    mediator.observe_fact("(has ann penny)", false)?;
    mediator.replan(&cancel)?;
    assert!(mediator.failure().is_some());
    let people = ["ann", "tom"].map(|id| Entity::new(id, "person"));
    mediator.observe_state(&State::new(people.into_iter().chain([Entity::new("penny", "coin").with("holder", "ann")])));
    assert!(matches!(mediator.decide(pay, &cancel)?.ruling, Ruling::Allow | Ruling::Accommodate));
    Ok(())
}

#[test]
fn managing() -> Result<(), Error> {
    let drama = Drama::from_json(include_str!("well.drama.json"))?;
    let mut manager = DramaManager::with_policy(&drama, include_str!("well.policy.json"))?;
    assert!(manager.available().eq(["drought", "rumour"]) && manager.denied().next().is_none());
    let DramaDirection { happened, lapsed, action, .. } = manager.observe(&field(0, false).state);
    assert_eq!((happened, lapsed), (vec![String::from("drought")], Vec::<String>::new()));
    let Some(DramaAction { name, does, point, to, goal, actor, .. }) = action else { panic!("it does nothing") };
    assert_eq!((name.as_str(), does, point.as_str()), ("gossip", DramaEffect::Cause, "rumour"));
    assert_eq!([to, goal, actor], [None, Some(String::from("Tend(bean)")), Some(String::from("tom"))]);
    assert_eq!(manager.relent(), DramaDirection::default());

    let mut loaded = DramaManager::with_search(&drama, 100_u64);
    loaded.restore(&manager.save())?;
    loaded.report("rumour")?;
    loaded.report("well")?;
    assert!(loaded.is_over() && loaded.quality() == Some(1.0) && loaded.happened().eq(["drought", "rumour", "well"]));
    loaded.restart();
    assert!(!loaded.is_over());
    let rest = [DramaEffect::Hint, DramaEffect::Deny, DramaEffect::ReEnable, DramaEffect::Relocate];
    assert_eq!(rest.map(DramaEffect::name), ["hint", "deny", "re-enable", "relocate"]);
    Ok(())
}
