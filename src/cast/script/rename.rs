//! Renaming something in a cast, wherever it is named.

use super::{Casting, Cue, Formula, Role};
use crate::game::{Expr, Name};

impl Cue {
    fn formulas_mut(&mut self) -> impl Iterator<Item = &mut Formula> {
        let Self { near, after, every, within, who, condition, .. } = self;
        [near, after, every, within, who, condition].into_iter().flatten()
    }
}

impl Role {
    fn formulas_mut(&mut self) -> Vec<&mut Formula> {
        let mut all: Vec<_> =
            self.options.iter_mut().filter_map(|option| option.default.as_mut()).collect();
        for it in &mut self.behaviors {
            all.extend(
                [&mut it.within, &mut it.condition, &mut it.limit, &mut it.cooldown]
                    .into_iter()
                    .flatten(),
            );
            all.extend(it.goals.iter_mut().flat_map(|errand| &mut errand.args));
            all.extend(it.cue.iter_mut().flat_map(Cue::formulas_mut));
        }
        for change in &mut self.changes {
            all.extend(change.cue.formulas_mut().chain(change.options.values_mut()));
        }
        all
    }

    fn rewrite(&mut self, replace: &impl Fn(&Expr) -> Option<Expr>) {
        for formula in self.formulas_mut() {
            let changed =
                formula.expr().filter(|expr| expr.contains(|part| replace(part).is_some()));
            if let Some(expr) = changed {
                *formula = (&expr.rewritten(replace)).into();
            }
        }
    }

    /// Follows a behavior whose name has changed.
    pub fn follow_behavior(&mut self, old: &Name, new: &Name) {
        if self.behaviors.iter().all(|behavior| behavior.name != *old) {
            let cues = self.behaviors.iter_mut().flat_map(|it| &mut it.cue);
            let awaited = cues
                .chain(self.changes.iter_mut().map(|it| &mut it.cue))
                .flat_map(|cue| &mut cue.finished);
            for name in awaited.filter(|name| *name == old) {
                *name = new.clone();
            }
        }
    }
}

impl Casting {
    /// Follows an entity whose id has changed, through the formulas of its own roles.
    pub fn follow_id(&mut self, old: &Name, new: &Name) {
        for formula in self.roles.iter_mut().flat_map(Role::formulas_mut) {
            let renamed = formula
                .expr()
                .and_then(|expr| Some(expr.with_id_renamed(old, new)).filter(|it| *it != expr));
            if let Some(expr) = renamed {
                *formula = (&expr).into();
            }
        }
    }

    /// Renames one of its own roles.
    pub fn rename_role(&mut self, old: &Name, new: &Name) {
        let in_roles = self.roles.iter_mut().flat_map(|Role { name, changes, .. }| {
            changes.iter_mut().map(|change| &mut change.role).chain([name])
        });
        let names = in_roles.chain(self.parts.iter_mut().map(|part| &mut part.role));
        for name in names.filter(|name| *name == old) {
            *name = new.clone();
        }
    }

    /// Follows a role's options and motives whose names have changed, or that with `None` were
    /// removed. A formula that speaks of a removed one stays, and is reported.
    pub fn follow_names(&mut self, role: &Name, fates: &[(Name, Option<Name>)]) {
        let fate =
            |name: &Name| fates.iter().find(|(old, _)| old == name).map(|(_, new)| new.clone());
        let kept = |name: &Name| fate(name).unwrap_or_else(|| Some(name.clone()));
        for own in &mut self.roles {
            for change in own.changes.iter_mut().filter(|change| change.role == *role) {
                change.options = change
                    .options
                    .iter()
                    .filter_map(|(name, it)| Some((kept(name)?, it.clone())))
                    .collect();
            }
            if own.name == *role {
                own.rewrite(&|part| {
                    if let Expr::Name(name) = part { fate(name)?.map(Expr::Name) } else { None }
                });
                for amounts in
                    own.behaviors.iter_mut().flat_map(|it| [&mut it.urges, &mut it.effects])
                {
                    *amounts = amounts
                        .iter()
                        .filter_map(|(name, amount)| Some((kept(name)?, *amount)))
                        .collect();
                }
            }
        }
        let parts = self.parts.iter_mut().filter(|part| part.role == *role);
        for given in parts.flat_map(|part| [&mut part.options, &mut part.motives]) {
            *given = given
                .iter()
                .filter_map(|(name, value)| Some((kept(name)?, value.clone())))
                .collect();
        }
    }
}
