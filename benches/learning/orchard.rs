//! An outside game. A picker goes to the nearest tree, props it if it is tall, and stores its fruit in that fruit's bin.

use playact::internal::{
    game::{Action, Call, Ended, Entity, Game, Name, State, Tick, Value},
    trace::{ActionId, Entry, ShownAction, Status, Trace},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::growth::{Play, TIMES};

pub const GAME: &str = r#"{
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
const SIDE: i32 = 40;

pub fn game() -> Game {
    Game::from_json(GAME).expect("the game is sound")
}

#[derive(Clone)]
pub struct Harvest(Vec<Moment>);

#[derive(Clone, Default)]
struct Moment {
    entities: Vec<Entity>,
    ended: Vec<Name>,
    /// Each with the tree that it is for.
    actions: Vec<(Action, Name)>,
}

/// The trees, then the bins, then the picker.
fn plant(random: &mut ChaCha8Rng) -> Vec<Entity> {
    let trees = (0..TREES).map(|place| {
        let tree =
            Entity::new(format!("t{place}"), "tree").with("fruit", FRUITS[place % FRUITS.len()]);
        let tree = tree.with("tall", random.random_bool(0.4)).with("propped", false);
        tree.with("picked", false).with("stored", false)
    });
    let bins = (0..)
        .zip(FRUITS)
        .map(|(place, fruit)| Entity::new(format!("b{place}"), "bin").with("fruit", fruit));
    let picker = Entity::new("ann", "picker").with("holding", Value::Null);
    let entities: Vec<Entity> = trees.chain(bins).chain([picker]).collect();
    entities
        .into_iter()
        .map(|entity| entity.at(random.random_range(0..SIDE), random.random_range(0..SIDE)))
        .collect()
}

impl Moment {
    /// The same in another plot, where all have other ids but those who `stay`.
    fn in_plot(&self, plot: usize, east: i32, stay: &[&str]) -> Self {
        let id = |id: &Name| {
            if stay.contains(&id.as_str()) { id.clone() } else { format!("{id}.{plot}").into() }
        };
        let entity = |entity: &Entity| {
            let at = entity.position.unwrap_or_default();
            let mut entity = entity.clone().at(at.x + f64::from(east), at.y);
            entity.id = id(&entity.id);
            match entity.attributes.get("holding").and_then(Value::as_text).map(id) {
                Some(held) => entity.with("holding", held),
                None => entity,
            }
        };
        let action = |(action, tree): &(Action, Name)| {
            let mut moved = Action::new(id(&action.actor), &action.name);
            moved.args =
                action.args.iter().map(|(param, value)| (param, value.as_text().map(id))).collect();
            (moved, id(tree))
        };
        Self {
            entities: self.entities.iter().map(entity).collect(),
            ended: self.ended.iter().map(id).collect(),
            actions: self.actions.iter().map(action).collect(),
        }
    }
}

impl Play for Harvest {
    fn numbered(number: usize) -> Self {
        let mut entities = plant(&mut ChaCha8Rng::seed_from_u64(number as u64));
        let (picker, mut moments, mut ended) = (entities.len() - 1, Vec::new(), Vec::new());
        let mut left: Vec<usize> = (0..TREES).collect();
        while !left.is_empty() {
            let cell = |place: usize| entities[place].position.unwrap_or_default().cell();
            left.sort_by_key(|tree| {
                (0..2).map(|axis| cell(*tree)[axis].abs_diff(cell(picker)[axis])).sum::<u32>()
            });
            let tree = left.remove(0);
            let (id, bin) = (entities[tree].id.clone(), TREES + tree % FRUITS.len());
            let steps = [
                ("Prop", "tree", tree, "propped"),
                ("Pick", "tree", tree, "picked"),
                ("Store", "bin", bin, "stored"),
            ];
            let is_tall = entities[tree].attributes.get("tall") == Some(&true.into());
            for (name, param, target, effect) in steps.into_iter().skip(usize::from(!is_tall)) {
                let actions = vec![(
                    Action::new("ann", name).with(param, entities[target].id.clone()),
                    id.clone(),
                )];
                moments.push(Moment { entities: entities.clone(), ended, actions });
                moments.extend(
                    (1..TICKS_AN_ACTION)
                        .map(|_| Moment { entities: entities.clone(), ..Moment::default() }),
                );
                (entities[picker].position, ended) =
                    (entities[target].position, vec!["ann".into()]);
                entities[picker].attributes.set("holding", (name == "Pick").then(|| id.clone()));
                entities[tree].attributes.set(effect, true);
            }
        }
        moments.push(Moment { entities, ended, actions: Vec::new() });
        Self(moments)
    }

    fn one_after_another(plays: &[Self]) -> Self {
        let season = |(plot, play): (usize, &Self)| -> Vec<Moment> {
            play.0.iter().map(|moment| moment.in_plot(plot, 0, &["ann"])).collect()
        };
        Self(plays.iter().enumerate().flat_map(season).collect())
    }

    /// The others are trees that need no more work, so every search for a tree has to pass over them.
    fn among_bystanders(&self) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(self.0.len() as u64);
        let done = |number: usize| {
            let mut tree = plant(&mut random)
                .swap_remove(number % TREES)
                .with("picked", true)
                .with("stored", true);
            tree.id = format!("old{number}").into();
            tree
        };
        let others: Vec<Entity> = (0..(TIMES - 1) * self.0[0].entities.len()).map(done).collect();
        let crowded = |moment: &Moment| Moment {
            entities: [&moment.entities[..], &others].concat(),
            ..moment.clone()
        };
        Self(self.0.iter().map(crowded).collect())
    }

    fn side_by_side(plays: &[Self]) -> Self {
        let mut moments = vec![Moment::default(); plays[0].0.len()];
        for (plot, play) in plays.iter().enumerate() {
            for (all, own) in moments.iter_mut().zip(&play.0) {
                let own = own.in_plot(plot, 4 * SIDE * plot as i32, &[]);
                all.entities.extend(own.entities);
                all.ended.extend(own.ended);
                all.actions.extend(own.actions);
            }
        }
        Self(moments)
    }
}

impl Harvest {
    /// What was done, as someone would note it in a spreadsheet.
    #[allow(dead_code, reason = "only one of the benchmarks that share this file imports")]
    pub fn table(&self) -> String {
        let rows = self.0.iter().enumerate().flat_map(|(time, moment)| {
            moment.actions.iter().map(move |(Action { actor, name, args, .. }, tree)| {
                let target = args.values()[0].as_text().map_or("", Name::as_str);
                format!("{time},{actor},{name},{target},\"Harvest(), Clear({tree})\"\n")
            })
        });
        ["time,actor,action,arguments,goals\n".into()].into_iter().chain(rows).collect()
    }

    /// The trace's file.
    pub fn jsonl(&self, annotated: bool) -> String {
        let (mut trace, mut ids) = (Trace::new("", "orchard"), 0..);
        for (time, Moment { entities, ended, actions }) in (0..).zip(&self.0) {
            let mut tick = Tick::new(time, State::new(entities.clone()));
            tick.ended = ended.iter().map(|actor| Ended::new(actor, true)).collect();
            let shown = |((action, tree), id): (&(Action, Name), u32)| {
                let mut shown = ShownAction::new(ActionId(id), action.clone());
                let goals = [
                    Call::new("Harvest", Vec::new()),
                    Call::new("Clear", vec![tree.clone().into()]),
                ];
                for goal in goals.into_iter().filter(|_| annotated) {
                    shown.annotate(goal, Status::Authored);
                }
                shown
            };
            trace.entries.push(Entry {
                tick,
                actions: actions.iter().zip(&mut ids).map(shown).collect(),
                ..Entry::default()
            });
        }
        trace.to_jsonl()
    }
}
