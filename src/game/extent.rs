//! Holds a game's definition to its limits, before anything goes through it pair by pair.

use std::collections::BTreeMap;

use super::{Error, Expr, Game, Name, expr::MOST_DERIVING, limits};

impl Game {
    pub(crate) fn check_limits(&self) -> Result<(), Error> {
        limits::DEFINITIONS.check(self.actions.len() + self.goals.len() + self.derived.len())?;
        let actions = self.actions.iter().map(|it| ("action", &it.name, &it.params));
        for (what, name, params) in actions.chain(self.goals.iter().map(|it| ("goal", &it.name, &it.params))) {
            limits::PARAMETERS.check(params.len()).map_err(|error| error.at(format!("{what} {name}")))?;
        }
        // A few that each use the next many times are small to write, and vast to work out.
        let mut sizes: BTreeMap<&Name, usize> = BTreeMap::new();
        for _ in 0..MOST_DERIVING {
            let inner = std::mem::take(&mut sizes);
            for derived in &self.derived {
                let size = sizes.entry(&derived.name).or_default();
                *size = parts(&derived.value, &inner).max(*size);
                limits::DERIVATION.check(*size).map_err(|it| it.at(format!("derived attribute {}", derived.name)))?;
            }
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
