//! Holds a game's definition to its limits, before anything goes through it pair by pair.

use std::collections::{BTreeMap, BTreeSet};

use super::{Error, Expr, Game, Name, limits};

impl Game {
    pub(crate) fn check_limits(&self) -> Result<(), Error> {
        limits::DEFINITIONS.check(self.actions.len() + self.goals.len() + self.derived.len())?;
        let actions = self.actions.iter().map(|it| ("action", &it.name, &it.params));
        for (what, name, params) in actions.chain(self.goals.iter().map(|it| ("goal", &it.name, &it.params))) {
            limits::PARAMETERS.check(params.len()).map_err(|error| error.at(format!("{what} {name}")))?;
        }
        // A few that each use the next many times are small to write, and vast to work out.
        let mut sizes: BTreeMap<&Name, usize> = BTreeMap::new();
        for _ in 0..limits::DERIVING.most {
            let inner = std::mem::take(&mut sizes);
            for derived in &self.derived {
                let size = sizes.entry(&derived.name).or_default();
                *size = parts(&derived.value, &inner).max(*size);
                limits::DERIVATION.check(*size).map_err(|it| it.at(format!("derived attribute {}", derived.name)))?;
            }
        }
        self.check_deriving()
    }

    /// Refuses a chain too long to be worked out. A ring is let through, since the entities may end it.
    fn check_deriving(&self) -> Result<(), Error> {
        let mut open: BTreeSet<&Name> = self.derived.iter().map(|derived| &derived.name).collect();
        for level in 1..=limits::DERIVING.most + 1 {
            let is_open = |part: &Expr| matches!(part, Expr::Attribute(_, it) | Expr::Name(it) if open.contains(it));
            let deeper = self.derived.iter().filter(|derived| derived.value.contains(is_open));
            let deeper: BTreeSet<&Name> = deeper.map(|derived| &derived.name).collect();
            if let Some(name) = open.difference(&deeper).next() {
                limits::DERIVING.check(level).map_err(|error| error.at(format!("derived attribute {name}")))?;
            }
            open = deeper;
        }
        Ok(())
    }
}

/// With the derived attributes that it reads written out.
fn parts(expr: &Expr, derived: &BTreeMap<&Name, usize>) -> usize {
    let mut parts = 0;
    expr.walk(&mut |part| {
        parts += match part {
            Expr::Attribute(_, name) | Expr::Name(name) => 1 + derived.get(name).unwrap_or(&0),
            _ => 1,
        };
    });
    parts
}
