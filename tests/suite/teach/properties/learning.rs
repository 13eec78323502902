//! Whatever is demonstrated, what is learned from it can be saved, read and run.

use playact::internal::{
    game::Value,
    library::{Library, script},
    trace::Trace,
};
use proptest::{collection::vec, prelude::*, sample::subsequence};

use super::values::{name, title};
use crate::teach::fixture::{Rules, Run, learned_with};

fn workshop() -> Rules {
    Rules::new()
        .action("Mend(thing)", "thing.mended = true")
        .lasting(2)
        .action("Spoil(thing)", "thing.mended = false")
        .action("Label(thing, words: text, price: number, at: position)", "thing.label = words")
        .goal("MendAll()", "all(t in thing: t.mended)")
        .goal("Fix(item)", "item.mended")
        .goal("Potter()", "")
        .ongoing("Mind()")
}

prop_compose! {
    /// With no plan behind it: any action, for any goals, whether or not the last has ended.
    fn aimless_demonstration()(
        attribute in title(),
        words in name(),
        deeds in vec((0..2usize, 0..3usize, 0..3, subsequence(vec![0, 1, 2, 3], 0..=3).prop_shuffle(), 0..3usize), 0..12),
    ) -> Trace {
        let mut world = workshop().world("ann smith @0,0 mine; bob porter @5,5 mine; 0 thing @1,1; 1 thing @4,2; 2 thing");
        world.set("1", &attribute, words.clone());
        for (actor, action, thing, goals, pause) in deeds {
            let label = format!("Label({thing}, {}, {pause}, [{thing}, 2])", Value::from(words.clone()));
            let action = &[format!("Mend({thing})"), format!("Spoil({thing})"), label][action];
            let known = ["MendAll()", "Mind()", "Potter()", &format!("Fix({thing})")];
            let goals: Vec<&str> = goals.into_iter().map(|goal: usize| known[goal]).collect();
            world.order(&format!("{}: {action}", ["ann", "bob"][actor]), &goals).pass(pause);
        }
        world.trace("aimless")
    }
}

prop_compose! {
    fn library()(traces in vec(aimless_demonstration(), 1..4), suggest: bool) -> Library {
        learned_with(&workshop().game, &traces, suggest)
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(300))]

    #[test]
    fn a_library_is_sound_and_survives(library in library()) {
        prop_assert_eq!(library.problems(), [], "{}", script::text(&library));
        prop_assert_eq!(Library::from_json(&library.to_json()), Ok(library));
    }

    #[test]
    fn a_script_fits_its_width_and_shows_every_step(library in library()) {
        let lines = script::lines(&library);
        prop_assert!(lines.iter().all(|line| line.to_string().chars().count() <= script::WIDTH));
        for step in library.behaviors.iter().flat_map(|behavior| &behavior.steps) {
            prop_assert!(lines.iter().any(|line| line.step == Some(step.id) && line.code.contains(step.task.name())));
        }
    }

    #[test]
    fn only_the_agents_actors_get_orders_and_the_seed_settles_which(library in library(), seed: u64) {
        let world = workshop().world("cy smith @2,0 mine; di porter @0,4 mine; ed smith @1,1; 1 thing @3,3; 7 thing @1,2");
        let play = || Run::seeded(&library, "MendAll()", world.clone(), seed).pass(30).log.clone();
        let log = play();
        prop_assert!(log.iter().all(|order| order.contains(" cy: ") || order.contains(" di: ")), "{log:?}");
        prop_assert_eq!(log, play());
    }
}
