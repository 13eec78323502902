//! Evaluates dotted paths. A state stores `bag.wood` under one flat name, while an expression
//! parses it as two steps.

use smallvec::{SmallVec, smallvec};

use super::{Context, Datum, Expr, eval::Scope, reads::GLOBALS};
use crate::game::{Name, Record, name::key_of};

impl<'a> Context<'a> {
    /// `owner.last`. A step that has no value is joined with those after it, until that makes the
    /// name of one.
    pub(super) fn path(&self, owner: &'a Expr, last: &'a Name, scope: &Scope<'a, '_>) -> Datum<'a> {
        // Last first, so that the next is taken from the end.
        let mut steps: SmallVec<[&Name; 8]> = smallvec![last];
        let mut root = owner;
        while let Expr::Attribute(owner, name) = root {
            steps.push(name);
            root = owner;
        }
        let mut value = match root {
            Expr::Global(name) => match self.global(name) {
                Some(value) => value.into(),
                None => self.joined(Some(GLOBALS), self.state.globals(), name, &mut steps),
            },
            Expr::Name(name) if !self.is_bound(name, scope) => {
                steps.push(name);
                scope.it.map_or(Datum::Null, Datum::Entity)
            }
            _ => self.eval_in(root, scope),
        };
        while let Some(step) = steps.pop() {
            value = match (self.part_of(&value, step, scope), &value) {
                (Datum::Null, Datum::Event(event)) => self.joined(None, event, step, &mut steps),
                (Datum::Null, owner) => match self.entity(owner) {
                    Some(entity) => {
                        self.joined(Some(entity.id.key()), &entity.attributes, step, &mut steps)
                    }
                    None => return Datum::Null,
                },
                (part, _) => part,
            };
        }
        value
    }

    /// Looks up `first` joined with as many of the following steps as it takes to name a value, and
    /// consumes those steps. `owner` is the record's key for the tracker.
    fn joined(
        &self,
        owner: Option<u64>,
        record: &'a Record,
        first: &Name,
        steps: &mut SmallVec<[&Name; 8]>,
    ) -> Datum<'a> {
        // On the stack, because a skipped tick must not allocate.
        let mut bytes = SmallVec::<[u8; 96]>::from_slice(first.utf8());
        while let Some(step) = steps.pop() {
            bytes.push(b'.');
            bytes.extend_from_slice(step.utf8());
            let name = str::from_utf8(&bytes).unwrap_or_default();
            owner.inspect(|owner| self.note(*owner, key_of(name)));
            if let Some(value) = record.get(name) {
                return value.into();
            }
        }
        Datum::Null
    }
}
