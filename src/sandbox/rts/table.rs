use std::ops::Index;

use crate::game::{Error, Name, did_you_mean};

/// A unit type's index in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitKind(pub usize);

/// What all units of one kind share. Times are in cycles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UnitType {
    pub name: Name,
    pub cost: i32,
    pub hp: i32,
    pub min_damage: i32,
    pub max_damage: i32,
    pub range: i32,
    /// How far it sees under fog, in a straight line.
    pub sight: i32,
    /// How long it takes to make a unit of this type.
    pub produce_time: i32,
    pub move_time: i32,
    pub attack_time: i32,
    pub harvest_time: i32,
    pub harvest_amount: i32,
    pub is_resource: bool,
    pub is_stockpile: bool,
    pub harvests: bool,
    pub moves: bool,
    pub attacks: bool,
    pub makes: Vec<UnitKind>,
}

/// Which of two actions that clash in one cycle is cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClashRule {
    Both,
    Random,
    Alternating,
}

/// The rules that differ from one game to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitTable {
    pub types: Vec<UnitType>,
    pub clash_rule: ClashRule,
}

impl UnitTable {
    /// The sandbox's own rules, which microRTS calls finetuned.
    pub fn standard() -> Self {
        let [base, barracks, worker, light, heavy, ranged] = [1, 2, 3, 4, 5, 6].map(UnitKind);
        let still = |name: &str, cost, hp, produce_time| UnitType {
            name: name.into(),
            cost,
            hp,
            produce_time,
            move_time: 10,
            attack_time: 5,
            harvest_time: 20,
            harvest_amount: 1,
            sight: 3,
            ..UnitType::default()
        };
        let armed = |body: UnitType, damage, range| UnitType {
            min_damage: damage,
            max_damage: damage,
            range,
            moves: true,
            attacks: true,
            ..body
        };
        let types = vec![
            UnitType { is_resource: true, sight: 0, ..still("Resource", 1, 1, 10) },
            UnitType {
                is_stockpile: true,
                sight: 5,
                makes: vec![worker],
                ..still("Base", 10, 10, 200)
            },
            UnitType { makes: vec![light, heavy, ranged], ..still("Barracks", 5, 4, 100) },
            UnitType {
                harvests: true,
                makes: vec![base, barracks],
                ..armed(still("Worker", 1, 1, 50), 1, 1)
            },
            UnitType { move_time: 8, sight: 2, ..armed(still("Light", 2, 4, 80), 2, 1) },
            UnitType { sight: 2, ..armed(still("Heavy", 3, 8, 120), 4, 1) },
            armed(still("Ranged", 2, 1, 100), 1, 3),
        ];
        Self { types, clash_rule: ClashRule::Both }
    }

    pub fn kind(&self, name: &str) -> Result<UnitKind, Error> {
        self.types.iter().position(|known| known.name == name).map(UnitKind).ok_or_else(|| {
            let hint = did_you_mean(name, self.types.iter().map(|known| known.name.as_str()));
            Error::new(format!("there is no unit type called {name}; {hint}"))
        })
    }

    /// Why games under these rules are random, if they are.
    pub fn randomness(&self) -> Option<String> {
        match self.types.iter().find(|kind| kind.attacks && kind.min_damage != kind.max_damage) {
            Some(kind) => Some(format!(
                "a {} does {} to {} damage",
                kind.name, kind.min_damage, kind.max_damage
            )),
            None => (self.clash_rule == ClashRule::Random)
                .then(|| "clashes are settled at random".into()),
        }
    }
}

impl Index<UnitKind> for UnitTable {
    type Output = UnitType;

    #[inline]
    fn index(&self, kind: UnitKind) -> &UnitType {
        &self.types[kind.0]
    }
}
