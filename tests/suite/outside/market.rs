//! The example's two games: recorded and learned afresh, and then played on levels that no demonstration showed.

#[path = "../../../examples/market/level.rs"]
mod level;
#[path = "../../../examples/market/shop.rs"]
mod shop;
#[path = "../../../examples/market/squad.rs"]
mod squad;

use std::sync::LazyLock;

use level::{Level, Size, play, record_lessons};
use playact::{Action, Actors, Library, Runtime};
use shop::Shop;
use squad::Squad;

use crate::program::Folder;

/// A library as it was learned, and as it is shipped.
struct Learned {
    whole: String,
    shipped: String,
}

static SHOP: LazyLock<Learned> = LazyLock::new(learn::<Shop>);
static SQUAD: LazyLock<Learned> = LazyLock::new(learn::<Squad>);

fn learn<L: Level>() -> Learned {
    let folder = Folder::new();
    let files = record_lessons::<L>(folder.path()).unwrap();
    let names = files
        .iter()
        .map(|file| file.file_name().unwrap().to_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ");
    for command in
        [format!("learn -o whole.json --game {names}"), format!("check whole.json {names}")]
    {
        let done = folder.run(&command);
        assert_eq!(done.code, 0, "{}{}", done.output, done.errors);
    }
    Learned {
        whole: folder.read("whole.json"),
        shipped: folder.run("export whole.json --shipping").output,
    }
}

/// Returns every action with its time.
#[track_caller]
fn assert_faultless(
    mut level: impl Level,
    library: &str,
    case: impl std::fmt::Debug,
) -> Vec<(f64, Action)> {
    let mut actions = Vec::new();
    play(&mut level, &Library::from_json(library).unwrap(), |time, action| {
        actions.push((time, action.clone()))
    })
    .unwrap();
    assert_eq!(level.faults(), [""; 0], "in {case:?}");
    actions
}

#[test]
fn the_shopkeeper_greets_each_customer_once_by_name_and_prices_from_cost() {
    for seed in 100..120 {
        assert_faultless(Shop::new(seed, Size::Large), &SHOP.whole, seed);
    }
}

#[test]
fn the_squad_waits_for_its_members_and_each_plays_its_role() {
    for seed in 100..120 {
        assert_faultless(Squad::new(seed, Size::Large), &SQUAD.whole, seed);
    }
}

#[test]
fn the_squad_survives_losing_any_member_at_any_time() {
    for role in ["scout", "guard", "medic"] {
        for time in (1..90).step_by(4) {
            assert_faultless(
                Squad::new(200 + u64::from(time), Size::Large).losing(role, time),
                &SQUAD.whole,
                (role, time),
            );
        }
    }
}

#[test]
fn a_character_without_behaviors_does_nothing_and_is_found_at_fault() {
    let empty = format!(
        r#"{{"format": "playact-library/1", "nearest": "steps", "behaviors": [], "game": {}}}"#,
        Shop::GAME_FILE
    );
    let mut shop = Shop::new(100, Size::Large);
    play(&mut shop, &Library::from_json(&empty).unwrap(), |_, action| panic!("{action}")).unwrap();
    assert_eq!(shop.faults().len(), 24);
}

#[test]
fn the_libraries_beside_the_example_play_without_fault() {
    assert_faultless(
        Shop::new(100, Size::Large),
        include_str!("../../../examples/market/shop.library.json"),
        "shop",
    );
    let squad = Squad::new(100, Size::Large).losing("medic", 60);
    assert_faultless(squad, include_str!("../../../examples/market/squad.library.json"), "squad");
}

#[test]
fn a_shipped_library_is_small_and_decides_identically() {
    fn compare<L: Level>(Learned { whole, shipped }: &Learned) {
        assert!(shipped.len() * 2 < whole.len(), "{} bytes of {}", shipped.len(), whole.len());
        let actions = |library| assert_faultless(L::new(300, Size::Large), library, L::GAME);
        assert_eq!(actions(shipped), actions(whole));
    }
    compare::<Shop>(&SHOP);
    compare::<Squad>(&SQUAD);
}

#[test]
fn a_run_that_is_saved_and_restored_at_every_tick_goes_on_identically() {
    fn compare<L: Level>(mut level: L, library: &str) {
        let library = Library::from_json(library).unwrap();
        let mut steady = Runtime::new(&library);
        steady.start(L::GAME, L::GOAL, Actors::matching("mine").unwrap()).unwrap();
        let mut saved = steady.save();
        while !level.is_over() {
            let (tick, mut restored) = (level.observe(), Runtime::with_seed(&library, 9));
            restored.restore(&saved).unwrap();
            let decision = steady.tick(&tick).unwrap();
            assert_eq!(restored.tick(&tick).unwrap(), decision, "at {}", tick.time);
            saved = restored.save();
            level.obey(&decision);
        }
        assert_eq!(level.faults(), [""; 0]);
    }
    compare(Shop::new(400, Size::Large), &SHOP.whole);
    compare(Squad::new(400, Size::Large).losing("guard", 50), &SQUAD.whole);
}
