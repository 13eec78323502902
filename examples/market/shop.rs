//! A shopkeeper greets each customer once, by name, and prices each ware from its cost.
//!
//! The state does not say who has been greeted: the keeper has to remember.

use playact::{Action, Annotated, Entity, State, Tick, Value};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::level::{Level, Size, steps, text};

const KEEPER: &str = "keeper";
const COUNTER: [i32; 2] = [6, 0];
const MARKUP: f64 = 1.2;
const TICKS_AN_ACTION: u32 = 3;
/// Those of small levels, and those of large ones.
const NAMES: [[&str; 12]; 2] = [
    [
        "Tracy", "Omar", "Ines", "Bao", "Karl", "Amara", "Yuki", "Pavel", "Lena", "Diego", "Noor",
        "Sven",
    ],
    [
        "Zofia", "Émile", "Hana", "Tomás", "Wren", "Idris", "Mei", "Oskar", "Priya", "Kofi", "Åsa",
        "Luca",
    ],
];

pub struct Shop {
    time: u32,
    closes: u32,
    customers: Vec<Customer>,
    wares: Vec<Ware>,
    /// The keeper's action, and when it will be done.
    doing: Option<(Action, u32)>,
    ended: Option<bool>,
    random: ChaCha8Rng,
}

struct Customer {
    id: String,
    name: &'static str,
    position: [i32; 2],
    stay: std::ops::Range<u32>,
    heard: Vec<String>,
}

struct Ware {
    id: String,
    position: [i32; 2],
    delivered: u32,
    cost: f64,
    weight: i32,
    price: Option<f64>,
}

fn greeting(customer: &Customer) -> String {
    format!("Good day, {}!", customer.name)
}

fn fair_price(ware: &Ware) -> f64 {
    (ware.cost * MARKUP * 100.0).round() / 100.0
}

impl Shop {
    fn customers_in(&self) -> impl Iterator<Item = &Customer> {
        self.customers.iter().filter(|customer| customer.stay.contains(&self.time))
    }

    fn wares_in(&self) -> impl Iterator<Item = &Ware> {
        self.wares.iter().filter(|ware| ware.delivered <= self.time)
    }

    /// `None` if the action's target is not there.
    fn finish(&mut self, action: &Action) -> Option<()> {
        if action.name == "Greet" {
            let here = |it: &&mut Customer| {
                it.id == text(action, "customer") && it.stay.contains(&self.time)
            };
            self.customers.iter_mut().find(here)?.heard.push(text(action, "words").into());
        } else {
            let ware = self.wares.iter_mut().find(|ware| ware.id == text(action, "ware"))?;
            ware.price = action.args.get("price").and_then(Value::as_number);
        }
        Some(())
    }
}

impl Level for Shop {
    const GAME: &str = "shop";
    const GAME_FILE: &str = include_str!("shop.game.json");
    const GOAL: &str = "KeepShop()";

    fn new(seed: u64, size: Size) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (count, names, costs) =
            if size == Size::Small { (6, NAMES[0], 3..40) } else { (12, NAMES[1], 40..400) };
        let (busy, first_name) = (count as u32 * 10, random.random_range(0..names.len()));
        let (mut customers, mut wares) = (Vec::new(), Vec::new());
        for number in 0..count {
            let enters = random.random_range(0..busy);
            customers.push(Customer {
                id: format!("customer{number}"),
                name: names[(first_name + number) % names.len()],
                position: [random.random_range(0..12), random.random_range(2..9)],
                stay: enters..enters + random.random_range(25..45),
                heard: Vec::new(),
            });
            wares.push(Ware {
                id: format!("ware{number}"),
                position: [random.random_range(0..12), 1],
                delivered: random.random_range(0..busy),
                cost: random.random_range::<i32, _>(costs.clone()).into(),
                weight: random.random_range(1..10),
                price: None,
            });
        }
        Self { time: 0, closes: busy + 45, customers, wares, doing: None, ended: None, random }
    }

    fn observe(&self) -> Tick {
        let at = |id: &str, kind, [x, y]: [i32; 2]| Entity::new(id, kind).at(x, y);
        let keeper = at(KEEPER, "shopkeeper", COUNTER).with("mine", true);
        let customers =
            self.customers_in().map(|it| at(&it.id, "customer", it.position).with("name", it.name));
        let wares = self.wares_in().map(|ware| {
            at(&ware.id, "ware", ware.position)
                .with("cost", ware.cost)
                .with("weight", ware.weight)
                .with("price", ware.price)
        });
        let tick =
            Tick::new(self.time, State::new([keeper].into_iter().chain(customers).chain(wares)));
        self.ended.iter().fold(tick, |tick, worked| tick.with_ended(KEEPER, *worked))
    }

    fn demonstrate(&self) -> Vec<Annotated> {
        let guest = self
            .customers_in()
            .filter(|it| it.heard.is_empty())
            .min_by_key(|it| steps(COUNTER, it.position));
        let ware = self
            .wares_in()
            .filter(|it| it.price.is_none())
            .min_by_key(|it| steps(COUNTER, it.position));
        let (action, goal) = match (&self.doing, guest, ware) {
            (None, Some(guest), _) => (
                Action::new(KEEPER, "Greet")
                    .with("customer", &*guest.id)
                    .with("words", greeting(guest)),
                format!("Welcome({})", guest.id),
            ),
            (None, None, Some(ware)) => (
                Action::new(KEEPER, "Tag").with("ware", &*ware.id).with("price", fair_price(ware)),
                format!("PutOnSale({})", ware.id),
            ),
            _ => return Vec::new(),
        };
        vec![Annotated::new(action).serving(Self::GOAL).serving(goal)]
    }

    fn begin(&mut self, action: &Action) {
        self.doing = Some((action.clone(), self.time + TICKS_AN_ACTION));
    }

    fn cancel(&mut self, _: &str) {
        self.doing = None;
    }

    fn step(&mut self) {
        self.time += 1;
        let done = self.doing.take_if(|(_, due)| *due <= self.time);
        self.ended = done.map(|(action, _)| self.finish(&action).is_some());
        for Customer { position: [x, y], .. } in &mut self.customers {
            *x = (*x + self.random.random_range(-1..=1)).clamp(0, 11);
            *y = (*y + self.random.random_range(-1..=1)).clamp(2, 8);
        }
    }

    fn is_over(&self) -> bool {
        self.time >= self.closes
    }

    fn faults(&self) -> Vec<String> {
        let slighted =
            self.customers.iter().filter(|customer| customer.heard != [greeting(customer)]);
        let mispriced = self
            .wares
            .iter()
            .filter(|it| it.price.is_none_or(|price| (price - fair_price(it)).abs() > 0.01));
        let slighted =
            slighted.map(|customer| format!("{} heard {:?}", customer.name, customer.heard));
        slighted
            .chain(mispriced.map(|ware| {
                format!("{} cost {} and is priced {:?}", ware.id, ware.cost, ware.price)
            }))
            .collect()
    }
}
