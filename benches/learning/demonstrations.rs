//! Scripted demonstrations, of which no two are the same.

use playact::internal::{
    exchange::microrts::built_in_maps,
    game::{Action, Call, Entity, Game, State, Tick},
    sandbox::rts::{self, Entrant, Player, Script, demonstrate},
    trace::{ActionId, Entry, Shown, Status, Trace},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The light rush, on each map, side and opponent in turn. Their numbers share no factor, so 70 games pass before a
/// pairing comes round again.
pub fn rts(count: usize) -> (Game, Vec<Trace>) {
    let maps = built_in_maps();
    let opponents = [Script::Passive, Script::Random, Script::WorkerRush, Script::HeavyRush, Script::RangedRush];
    let record = |number: usize| {
        let script = opponents[number % opponents.len()];
        let opponent = Entrant { name: script.name().into(), player: Player::Script(script) };
        let (map, side) = (&maps[number % maps.len()], number % 2);
        let (trace, _) = demonstrate(Script::LightRush, map, &opponent, side, number as u64).expect("scripts can play");
        Trace { name: format!("game {number}"), ..trace }
    };
    (rts::game(), (0..count).map(record).collect())
}

const ORCHARD: &str = r#"{
    "format": "playact-game/1",
    "name": "orchard",
    "actions": [
        {"name": "Prop", "params": [{"name": "tree", "type": "entity"}]},
        {"name": "Pick", "params": [{"name": "tree", "type": "entity"}]},
        {"name": "Store", "params": [{"name": "bin", "type": "entity"}]}
    ],
    "goals": [
        {"name": "Harvest", "success": "all(t in tree: t.stored)"},
        {"name": "Clear", "params": [{"name": "crop", "type": "entity"}], "success": "crop.stored"}
    ]
}"#;
const FRUITS: [&str; 3] = ["apple", "pear", "plum"];
const TREES: usize = 8;
const TICKS_AN_ACTION: usize = 4;

/// A picker goes to the nearest tree, props it if it is tall, and stores its fruit in the bin for that fruit.
pub fn orchard(count: usize) -> (Game, Vec<Trace>) {
    (Game::from_json(ORCHARD).expect("the game is sound"), (0..count as u64).map(harvest).collect())
}

/// The trees, then the bins, then the picker.
fn plant(random: &mut ChaCha8Rng) -> Vec<Entity> {
    let trees = (0..TREES).map(|place| {
        let tree = Entity::new(format!("tree{place}"), "tree").with("fruit", FRUITS[place % FRUITS.len()]);
        tree.with("tall", random.random_bool(0.4)).with("stored", false)
    });
    let bins = FRUITS.map(|fruit| Entity::new(format!("{fruit}s"), "bin").with("fruit", fruit));
    let entities: Vec<Entity> = trees.chain(bins).chain([Entity::new("ann", "picker")]).collect();
    entities.into_iter().map(|entity| entity.at(random.random_range(0..40), random.random_range(0..40))).collect()
}

fn harvest(seed: u64) -> Trace {
    let mut entities = plant(&mut ChaCha8Rng::seed_from_u64(seed));
    let (picker, mut trace) = (entities.len() - 1, Trace::new(format!("harvest {seed}"), "orchard"));
    let mut note = |entities: &[Entity], actions| {
        let time = trace.entries.len();
        let tick = Tick::new(time as f64, State::new(entities.to_vec()));
        let tick = if time > 0 && time % TICKS_AN_ACTION == 0 { tick.with_ended("ann", true) } else { tick };
        trace.entries.push(Entry { tick, actions, image: None });
    };
    let (mut left, mut orders): (Vec<usize>, _) = ((0..TREES).collect(), 0);
    while !left.is_empty() {
        let cell = |place: usize| entities[place].position.unwrap_or_default().cell();
        left.sort_by_key(|tree| (0..2).map(|axis| cell(*tree)[axis].abs_diff(cell(picker)[axis])).sum::<u32>());
        let tree = left.remove(0);
        let steps = [("Prop", "tree", tree), ("Pick", "tree", tree), ("Store", "bin", TREES + tree % FRUITS.len())];
        let is_tall = entities[tree].attributes.get("tall") == Some(&true.into());
        for (name, param, target) in steps.into_iter().skip(usize::from(!is_tall)) {
            let action = Action::new("ann", name).with(param, entities[target].id.clone());
            let mut shown = Shown::new(ActionId(orders), action);
            shown.annotate(Call::new("Clear", vec![entities[tree].id.clone().into()]), Status::Authored);
            note(&entities, vec![shown]);
            (1..TICKS_AN_ACTION).for_each(|_| note(&entities, Vec::new()));
            (entities[picker].position, orders) = (entities[target].position, orders + 1);
        }
        entities[tree].attributes.set("stored", true);
    }
    note(&entities, Vec::new());
    trace
}
