//! A flawed behavior is taught, corrected by taking over a run, and then run on a level that was never shown.

mod deeds;
mod pins;
mod rts;
mod targets;
mod timing;

use playact::internal::{
    library::{Library, script},
    trace::{Correction, Trace},
};

use crate::{
    teach::fixture::{Rules, Run, World, assert_mentions, learned},
    written::library_from_script,
};

fn post() -> Rules {
    Rules::new()
        .action("PickUp(parcel)", "actor.holding = parcel; parcel.holder = actor")
        .action("Wrap(bench)", "actor.holding.wrapped = true")
        .action("Stamp(parcel)", "parcel.stamped = true")
        .action(
            "Drop(depot)",
            "actor.holding.delivered = true; actor.holding.holder = null; actor.holding = null",
        )
        .lasting(2)
        .action("Charge(parcel, fee: number)", "")
        .action("Shoo(dog)", "dog.tame = true")
        .goal("DeliverAll()", "all(p in parcel: p.delivered)")
        .goal("Deliver(item)", "item.delivered")
        .goal("Calm(beast)", "beast.tame")
}

/// A courier's level. Each parcel is given by its traits, and they lie ever further off, as `a`, `b` and so on.
fn round(parcels: &[&str]) -> World {
    let mut world = post()
        .world("bo courier @0,0 mine; desk bench @1,1; hub depot @2,0; yard depot @9,9 padded");
    for (place, (id, traits)) in ('a'..).zip(parcels).enumerate() {
        let flags = ["fragile", "urgent", "delivered"]
            .map(|flag| if traits.contains(flag) { String::new() } else { format!("!{flag}") });
        world.add(&format!("{id} parcel @0,{} {} {traits}", 2 + place, flags.join(" ")));
    }
    world
}

/// A demonstration in which four parcels are taken to the hub, in their order.
fn delivering(name: &str, parcels: &[&str; 4]) -> Trace {
    let mut world = round(parcels);
    for id in ["a", "b", "c", "d"] {
        let goals = ["DeliverAll()", &format!("Deliver({id})")];
        world.perform(&format!("bo: PickUp({id})"), &goals).perform("bo: Drop(hub)", &goals);
    }
    world.trace(name)
}

/// Two demonstrations in which every parcel, fragile and urgent ones too, is taken nearest first to the nearest depot.
fn careless() -> Vec<Trace> {
    let levels = [
        ["weight=3", "fragile weight=1", "weight=4", "urgent weight=2"],
        ["weight=2", "weight=5", "urgent weight=1", "fragile weight=3"],
    ];
    levels
        .iter()
        .enumerate()
        .map(|(place, parcels)| delivering(&format!("round-{place}"), parcels))
        .collect()
}

/// Demonstrations with their corrections, oldest first.
struct Course {
    rules: Rules,
    traces: Vec<Trace>,
    library: Library,
}

impl Course {
    fn new(rules: Rules, traces: Vec<Trace>) -> Self {
        Self { library: learned(&rules, &traces), rules, traces }
    }

    fn careless() -> Self {
        Self::new(post(), careless())
    }

    fn run(&self, world: World) -> Run {
        Run::new(&self.library, &self.library.top.as_ref().unwrap().to_string(), world)
    }

    /// Lets the library play for some ticks, and then has `show` play one actor.
    fn correct(
        &mut self,
        world: World,
        ticks: usize,
        actor: &str,
        show: impl FnOnce(&mut World),
    ) -> &mut Self {
        let mut run = self.run(world);
        run.pass(ticks);
        self.take_over(run.world, actor, show)
    }

    fn take_over(
        &mut self,
        mut world: World,
        actor: &str,
        show: impl FnOnce(&mut World),
    ) -> &mut Self {
        let (from, order) = (Some(world.now() as f64), Trace::next_correction(&self.traces));
        show(&mut world);
        // Named so that the order of their names is not that of their age.
        let mut trace = world.trace(&format!("fix-{}", 10 - order));
        trace.header.correction =
            Some(Correction { order, from, actors: vec![actor.into()], ..Correction::default() });
        self.traces.push(Trace::from_jsonl(&trace.name, &trace.to_jsonl()).unwrap());
        self.library = learned(&self.rules, &self.traces);
        self
    }

    #[track_caller]
    fn reads(&self, parts: &[&str]) -> &Self {
        let script = script::text(&self.library);
        assert_mentions(&script, parts);
        assert!(!script.contains("Left out"), "{script}");
        let read_back = library_from_script(&script, &self.library.game).unwrap();
        let statements = |library: &Library| -> Vec<String> {
            library
                .edited_behaviors()
                .iter()
                .flat_map(|it| &it.steps)
                .map(script::statement)
                .collect()
        };
        assert_eq!(statements(&read_back), statements(&self.library));
        self
    }

    /// Holds the actions in a level, without their times and their actor.
    #[track_caller]
    fn does(&self, world: World, actions: &str) -> &Self {
        let mut run = self.run(world);
        let log = run
            .pass(30)
            .log
            .iter()
            .filter_map(|line| line.split_once(": "))
            .map(|(_, action)| action);
        assert_eq!(
            log.collect::<Vec<_>>().join(" "),
            actions,
            "with this script:\n{}",
            script::text(&self.library)
        );
        self
    }
}
