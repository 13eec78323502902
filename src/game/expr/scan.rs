//! Tests each entity of a kind, which is where evaluation spends its time.

use super::{Context, Datum, Expr, Operator, Quantified, Quantifier, eval::Scope};
use crate::game::{Entity, Name, Value};

/// A condition prepared for testing many entities. Most conditions begin with a boolean attribute,
/// as `enemy` or `u.mine and u.hp > 2` do, and that name is resolved once and not for each entity.
#[derive(Clone, Copy)]
pub(super) struct PreparedFilter<'a> {
    /// The attribute that is looked at first, and whether it must hold.
    pub flag: Option<(&'a Name, bool)>,
    pub rest: Option<&'a Expr>,
    /// What the condition calls the entity, if not `it`.
    variable: Option<&'a Name>,
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn prepare_filter(
        &self,
        condition: Option<&'a Expr>,
        variable: Option<&'a Name>,
        scope: &Scope<'a, '_>,
    ) -> PreparedFilter<'a> {
        let attribute = |expr: &'a Expr| match (expr, variable) {
            (Expr::Name(name), None) if !self.is_bound(name, scope) => Some(name),
            (Expr::Attribute(owner, name), Some(own)) if matches!(&**owner, Expr::Name(it) if it == own) => {
                Some(name)
            }
            _ => None,
        };
        let flag = |expr: &'a Expr| match expr {
            Expr::Not(inner) => attribute(inner).map(|name| (name, false)),
            other => attribute(other).map(|name| (name, true)),
        };
        let (flag, rest) = match condition {
            None | Some(Expr::Const(Value::Bool(true))) => (None, None),
            Some(whole @ Expr::Binary(Operator::And, first, rest)) => match flag(first) {
                Some(flag) => (Some(flag), Some(&**rest)),
                None => (None, Some(whole)),
            },
            Some(whole) => flag(whole).map_or((None, Some(whole)), |flag| (Some(flag), None)),
        };
        PreparedFilter { flag, rest, variable }
    }

    /// The entities to test with `filter`. Tells the tracker that their flag is read.
    #[inline]
    pub(super) fn candidates(
        &self,
        kind: Option<&Name>,
        filter: PreparedFilter<'_>,
    ) -> impl Iterator<Item = &'a Entity> + use<'a> {
        self.each(kind, filter.flag.map(|(name, _)| name.key()))
    }

    #[inline(always)]
    pub(super) fn passes(
        &self,
        filter: PreparedFilter<'a>,
        entity: &'a Entity,
        scope: &Scope<'a, '_>,
    ) -> bool {
        if let Some((name, wanted)) = filter.flag {
            let holds = match entity.attributes.value(name) {
                Some(Value::Bool(flag)) => *flag,
                other => self.holds_as_flag(other, entity, name, scope),
            };
            if holds != wanted {
                return false;
            }
        }
        match (filter.rest, filter.variable) {
            (None, _) => true,
            (Some(rest), Some(name)) => self.holds_in(rest, &scope.with_variable(name, entity)),
            (Some(rest), None) => self.holds_in(rest, &scope.with_it(entity)),
        }
    }

    /// Kept out of line, so that the loops around [`Self::passes`] stay small.
    #[inline(never)]
    fn holds_as_flag(
        &self,
        own: Option<&'a Value>,
        entity: &'a Entity,
        name: &Name,
        scope: &Scope<'a, '_>,
    ) -> bool {
        own.map_or_else(|| self.implicit_attribute(entity, name, scope), Datum::from).holds()
    }

    pub(super) fn quantified(
        &self,
        quantified: &'a Quantified,
        scope: &Scope<'a, '_>,
    ) -> Datum<'a> {
        let filter =
            self.prepare_filter(Some(&quantified.condition), quantified.variable.as_ref(), scope);
        let kind = match (&quantified.kind, quantified.quantifier) {
            (None, Quantifier::Any | Quantifier::Count) => self.kind_asked_for(filter, scope),
            (kind, _) => kind.as_ref(),
        };
        let mut count = 0_u32;
        for entity in self.candidates(kind, filter) {
            match (self.passes(filter, entity, scope), quantified.quantifier) {
                (true, Quantifier::Any) => return Datum::Bool(true),
                (false, Quantifier::All) => return Datum::Bool(false),
                (passes, _) => count += u32::from(passes),
            }
        }
        match quantified.quantifier {
            Quantifier::Count => Datum::Number(count.into()),
            other => Datum::Bool(other == Quantifier::All),
        }
    }

    /// The only kind that can pass a filter such as `u.mine and u.kind == wanted`, which is how a
    /// goal speaks of a kind that is its parameter.
    fn kind_asked_for(
        &self,
        filter: PreparedFilter<'a>,
        scope: &Scope<'a, '_>,
    ) -> Option<&'a Name> {
        let (Expr::Binary(Operator::Equal, left, right), own) = (filter.rest?, filter.variable?)
        else {
            return None;
        };
        let (Expr::Attribute(owner, attribute), Expr::Name(wanted)) = (&**left, &**right) else {
            return None;
        };
        let is_its_kind = matches!(&**owner, Expr::Name(it) if it == own) && attribute == "kind";
        let is_parameter = wanted != own && scope.variable(wanted).is_none();
        let bound = self.params.iter().find(|bound| bound.name == *wanted)?;
        bound.value.as_text().filter(|_| is_its_kind && is_parameter && !bound.entity)
    }

    /// Calls `found` with each entity for which a condition holds, with that entity as `it` and as
    /// `actor`.
    pub fn actors_where(&self, condition: &'a Expr, mut found: impl FnMut(&'a Entity)) {
        let (scope, mut context) = (Scope::default(), *self);
        let filter = self.prepare_filter(Some(condition), None, &scope);
        for entity in self.candidates(None, filter) {
            context.actor = Some(entity);
            if context.passes(filter, entity, &scope) {
                found(entity);
            }
        }
    }
}
