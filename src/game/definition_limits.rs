//! Checks a game's definition against the limits on input. This comes before the other checks, some
//! of which take quadratic time.

use std::collections::{BTreeMap, BTreeSet};

use super::{Error, Expr, Game, Name, limits};

impl Game {
    pub(crate) fn check_limits(&self) -> Result<(), Error> {
        limits::DEFINITIONS.check(self.actions.len() + self.goals.len() + self.derived.len())?;
        let actions = self.actions.iter().map(|it| ("action", &it.name, &it.params));
        for (what, name, params) in
            actions.chain(self.goals.iter().map(|it| ("goal", &it.name, &it.params)))
        {
            limits::PARAMETERS
                .check(params.len())
                .map_err(|error| error.at(format!("{what} {name}")))?;
        }
        // Derived attributes that each use the next many times are short to write, but take
        // exponential time to evaluate.
        let mut sizes: BTreeMap<&Name, Size> = BTreeMap::new();
        for _ in 0..limits::DERIVING.max {
            let inner = std::mem::take(&mut sizes);
            for derived in &self.derived {
                let size = sizes.entry(&derived.name).or_default();
                let Size { parts, chain } = Size::of(&derived.value, &inner);
                *size = Size { parts: parts.max(size.parts), chain: chain.max(size.chain) };
                let checked =
                    limits::DERIVATION.check(parts).and(limits::DERIVING_CHAIN.check(chain));
                checked.map_err(|error| error.at(format!("derived attribute {}", derived.name)))?;
            }
        }
        self.check_deriving()
    }

    /// Refuses a chain of derived attributes that is too deep. A cycle is allowed, since an entity
    /// that carries the attribute itself ends the recursion.
    fn check_deriving(&self) -> Result<(), Error> {
        let mut open: BTreeSet<&Name> = self.derived.iter().map(|derived| &derived.name).collect();
        for level in 1..=limits::DERIVING.max + 1 {
            let is_open = |part: &Expr| matches!(part, Expr::Attribute(_, it) | Expr::Name(it) if open.contains(it));
            let deeper = self.derived.iter().filter(|derived| derived.value.contains(is_open));
            let deeper: BTreeSet<&Name> = deeper.map(|derived| &derived.name).collect();
            if let Some(name) = open.difference(&deeper).next() {
                limits::DERIVING
                    .check(level)
                    .map_err(|error| error.at(format!("derived attribute {name}")))?;
            }
            open = deeper;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    /// The number of nodes, with the derived attributes that it reads expanded.
    parts: usize,
    /// Its own parts, and those of the longest chain of derived attributes that it reads.
    chain: usize,
}

impl Size {
    fn of(expr: &Expr, derived: &BTreeMap<&Name, Self>) -> Self {
        let (mut own, mut read) = (0, Self::default());
        expr.walk(&mut |part| {
            own += 1;
            if let Expr::Attribute(_, name) | Expr::Name(name) = part
                && let Some(size) = derived.get(name)
            {
                read = Self { parts: read.parts + size.parts, chain: read.chain.max(size.chain) };
            }
        });
        Self { parts: own + read.parts, chain: own + read.chain }
    }
}
