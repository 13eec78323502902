//! The entities of a state, in the game's order, found by id and by kind.
//!
//! A state that differs from an earlier one in a few entities shares that one's list and index, and
//! holds only a patch. Once the patch has grown to about the root of the list's length, a new list
//! is cheaper. So a line of changes costs little more than its own length, however many entities
//! stand still.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{Entity, Name};

/// A list of entities with an index by id and kind, and an optional patch on top of both.
#[derive(Clone, Debug, Default)]
pub(super) struct Population {
    list: Arc<[Arc<Entity>]>,
    index: Arc<Index>,
    patch: Option<Arc<Patch>>,
}

/// Where each id and each kind is in a list. It holds for as long as no entity comes or goes.
#[derive(Debug, Default)]
struct Index {
    /// Sorted by the id's key.
    ids: Vec<(u64, u32)>,
    kinds: Vec<(Name, Vec<u32>)>,
    all: Vec<u32>,
}

/// A slot's new content: an entity of the same id and kind as before, or `None` if it was removed.
/// Slots past the list's end hold added entities.
type Edit = (u32, Option<Arc<Entity>>);

/// The differences from the shared list.
#[derive(Debug)]
struct Patch {
    /// By rising slot.
    edits: Vec<Edit>,
    len: usize,
    /// Whether any entity was added or removed.
    changes_membership: bool,
    /// The list with the edits applied. It is built only for a caller that needs a slice.
    applied: OnceLock<Arc<[Arc<Entity>]>>,
}

impl Index {
    fn of(entities: &[Arc<Entity>]) -> Self {
        let mut ids: Vec<_> = entities.iter().map(|entity| entity.id.key()).zip(0..).collect();
        ids.sort_unstable();
        let mut kinds: Vec<(Name, Vec<u32>)> = Vec::new();
        for (index, entity) in (0..).zip(entities) {
            add_to_kind(&mut kinds, &entity.kind, index);
        }
        Self { ids, kinds, all: (0..entities.len() as u32).collect() }
    }

    /// The index of the list after `edits`. It is derived from this index, without reading the
    /// unchanged entities.
    fn after(&self, edits: &[Edit]) -> Self {
        let mut indices: Vec<Option<u32>> = vec![Some(0); self.all.len()];
        let (listed, newcomers) =
            edits.split_at(edits.partition_point(|(slot, _)| (*slot as usize) < self.all.len()));
        for (slot, _) in listed.iter().filter(|(_, entity)| entity.is_none()) {
            indices[*slot as usize] = None;
        }
        let mut len = 0;
        for index in indices.iter_mut().flatten() {
            (*index, len) = (len, len + 1);
        }
        let moved = |slot: &u32| indices[*slot as usize];
        let mut ids = Vec::with_capacity(len as usize + newcomers.len());
        ids.extend(self.ids.iter().filter_map(|(key, slot)| Some((*key, moved(slot)?))));
        let mut kinds: Vec<(Name, Vec<u32>)> = Vec::with_capacity(self.kinds.len());
        for (kind, slots) in &self.kinds {
            let mut kept = Vec::with_capacity(slots.len());
            kept.extend(slots.iter().filter_map(moved));
            kinds.extend((!kept.is_empty()).then(|| (kind.clone(), kept)));
        }
        for entity in newcomers.iter().filter_map(|(_, entity)| entity.as_ref()) {
            ids.push((entity.id.key(), len));
            add_to_kind(&mut kinds, &entity.kind, len);
            len += 1;
        }
        // The stable sort is fast here, since all but the added ids are in order already.
        ids.sort_by_key(|(key, _)| *key);
        Self { ids, kinds, all: (0..len).collect() }
    }
}

fn add_to_kind(kinds: &mut Vec<(Name, Vec<u32>)>, kind: &Name, index: u32) {
    match kinds.iter_mut().find(|(known, _)| known == kind) {
        Some((_, indices)) => indices.push(index),
        None => kinds.push((kind.clone(), vec![index])),
    }
}

pub(super) fn same<T: PartialEq + ?Sized>(a: &Arc<T>, b: &Arc<T>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}

impl Population {
    /// A population of `entities` that shares what it can with this one.
    pub fn next(&self, entities: Vec<Arc<Entity>>) -> Self {
        let alike = |(a, b): (&Arc<Entity>, &Arc<Entity>)| {
            Arc::ptr_eq(a, b) || (a.id == b.id && a.kind == b.kind)
        };
        if entities.len() == self.len()
            && entities.iter().zip(self.of_kind(None)).all(|(a, b)| same(a, b))
        {
            return self.clone();
        }
        let same_members =
            entities.len() == self.list.len() && entities.iter().zip(&*self.list).all(alike);
        let index = if same_members { self.index.clone() } else { Arc::new(Index::of(&entities)) };
        Self { list: entities.into(), index, patch: None }
    }

    /// This population with a patch applied. Changed entities keep their order, and new ones go
    /// last. New entities must have distinct ids.
    pub fn patched(&self, changed: &[Arc<Entity>], gone: &[Name]) -> Self {
        let end = self.list.len() as u32;
        let first_free = self.edits().last().map_or(end, |(slot, _)| end.max(slot + 1));
        let mut fresh =
            SmallVec::<[(u32, Option<&Arc<Entity>>); 8]>::with_capacity(changed.len() + gone.len());
        let (mut came, mut changes_kind) = (0, false);
        // Of several edits to one slot the first is kept: a removal, or else the last change.
        fresh.extend(
            gone.iter().filter_map(|id| Some((self.locate(id.key(), |it| it.id == *id)?.0, None))),
        );
        let departures = fresh.len();
        for entity in changed {
            let before = self.locate(entity.id.key(), |it| it.id == entity.id);
            changes_kind |= before.is_some_and(|(_, before)| before.kind != entity.kind);
            fresh.push((before.map_or(first_free + came, |(slot, _)| slot), Some(entity)));
            came += u32::from(before.is_none());
        }
        if fresh.is_empty() {
            return self.clone();
        }
        fresh[departures..].reverse();
        fresh.sort_by_key(|(slot, _)| *slot);
        fresh.dedup_by_key(|(slot, _)| *slot);
        let went = fresh.iter().filter(|(_, entity)| entity.is_none()).count();
        let len = self.len() + came as usize - went;
        let changes_membership = came > 0
            || went > 0
            || self.patch.as_ref().is_some_and(|patch| patch.changes_membership);
        let (mut edits, mut old) =
            (Vec::with_capacity(self.edits().len() + fresh.len()), self.edits());
        for (slot, entity) in fresh {
            let (earlier, later) = old.split_at(old.partition_point(|(other, _)| *other < slot));
            edits.extend_from_slice(earlier);
            edits.extend((slot < end || entity.is_some()).then(|| (slot, entity.cloned())));
            old = if later.first().is_some_and(|(other, _)| *other == slot) {
                &later[1..]
            } else {
                later
            };
        }
        edits.extend_from_slice(old);
        // After additions or removals a new list needs a new index too, so the patch may grow
        // larger first.
        if !changes_kind
            && edits.len().saturating_pow(2) <= len * if changes_membership { 6 } else { 2 }
        {
            let patch = Patch { edits, len, changes_membership, applied: OnceLock::new() };
            return Self {
                list: self.list.clone(),
                index: self.index.clone(),
                patch: Some(Arc::new(patch)),
            };
        }
        let mut entities = Vec::with_capacity(len);
        entities.extend(Members { edits: &edits, ..self.of_kind(None) }.cloned());
        let index = match changes_membership {
            _ if changes_kind => Arc::new(Index::of(&entities)),
            true => Arc::new(self.index.after(&edits)),
            false => self.index.clone(),
        };
        Self { list: entities.into(), index, patch: None }
    }

    #[inline]
    fn edits(&self) -> &[Edit] {
        self.patch.as_ref().map_or(&[], |patch| &patch.edits)
    }

    pub fn is_patch(&self) -> bool {
        self.patch.is_some()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.patch.as_ref().map_or(self.list.len(), |patch| patch.len)
    }

    #[inline]
    pub fn list(&self) -> &Arc<[Arc<Entity>]> {
        match &self.patch {
            None => &self.list,
            Some(patch) => patch.applied.get_or_init(|| self.of_kind(None).cloned().collect()),
        }
    }

    /// The entity whose id has this key and that passes the test, with its slot.
    #[inline]
    pub fn locate(&self, key: u64, is_it: impl Fn(&Entity) -> bool) -> Option<(u32, &Arc<Entity>)> {
        let ids = &self.index.ids[self.index.ids.partition_point(|(other, _)| *other < key)..];
        let slots = ids.iter().take_while(|(other, _)| *other == key).map(|(_, slot)| *slot);
        let listed =
            slots.map(|slot| (slot, &self.list[slot as usize])).find(|(_, entity)| is_it(entity));
        let Some(Patch { edits, .. }) = self.patch.as_deref() else { return listed };
        let present = listed.and_then(|(slot, entity)| {
            match edits.binary_search_by_key(&slot, |(slot, _)| *slot) {
                Ok(edit) => Some((slot, edits[edit].1.as_ref()?)),
                Err(_) => Some((slot, entity)),
            }
        });
        present.or_else(|| {
            self.newcomers().find(|(_, entity)| entity.id.key() == key && is_it(entity))
        })
    }

    /// The entities that the patch adds, last first.
    fn newcomers(&self) -> impl Iterator<Item = (u32, &Arc<Entity>)> {
        let edits =
            self.edits().iter().rev().take_while(|(slot, _)| *slot as usize >= self.list.len());
        edits.filter_map(|(slot, entity)| Some((*slot, entity.as_ref()?)))
    }

    /// The index in [`Self::list`] of the entity in this slot.
    #[inline]
    pub fn index_of(&self, slot: u32) -> usize {
        if slot as usize >= self.list.len() {
            return self.len() - self.newcomers().filter(|(other, _)| *other >= slot).count();
        }
        slot as usize
            - self
                .edits()
                .iter()
                .filter(|(other, entity)| *other < slot && entity.is_none())
                .count()
    }

    #[inline]
    pub fn of_kind(&self, kind: Option<&Name>) -> Members<'_> {
        let slots = match kind {
            None => self.index.all.as_slice(),
            Some(kind) => self
                .index
                .kinds
                .iter()
                .find(|(other, _)| other == kind)
                .map_or(&[][..], |(_, slots)| slots),
        };
        let kind = kind.filter(|_| self.patch.is_some()).cloned();
        Members { list: &self.list, slots: slots.iter(), edits: self.edits(), kind }
    }

    #[inline]
    pub fn has_same_members_as(&self, other: &Self) -> bool {
        let is_patched = self.patch.is_some() || other.patch.is_some();
        Arc::ptr_eq(&self.index, &other.index)
            && (!is_patched || self.membership_changes().eq(other.membership_changes()))
    }

    /// The entities that were added or removed since the list was made.
    fn membership_changes(&self) -> impl Iterator<Item = (u32, Option<(&Name, &Name)>)> {
        let edits = self
            .edits()
            .iter()
            .filter(|(slot, entity)| entity.is_none() || *slot as usize >= self.list.len());
        edits
            .map(|(slot, entity)| (*slot, entity.as_ref().map(|entity| (&entity.id, &entity.kind))))
    }

    /// Whether both share the same list and patch. It compares pointers only.
    #[inline]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        let address = |it: &Self| it.patch.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.list, &other.list) && address(self) == address(other)
    }

    pub fn repeated_id(&self) -> Option<&Name> {
        let id = |(_, slot): (u64, u32)| &self.list[slot as usize].id;
        let mut pairs = self.index.ids.windows(2);
        pairs
            .find(|pair| pair[0].0 == pair[1].0 && id(pair[0]) == id(pair[1]))
            .map(|pair| id(pair[0]))
    }
}

impl PartialEq for Population {
    fn eq(&self, other: &Self) -> bool {
        let pairs = || self.of_kind(None).zip(other.of_kind(None));
        self.ptr_eq(other) || (self.len() == other.len() && pairs().all(|(a, b)| same(a, b)))
    }
}

/// Iterates over some slots of a list with a patch applied, and then over the added entities of a
/// kind.
#[derive(Clone)]
pub(super) struct Members<'a> {
    list: &'a [Arc<Entity>],
    slots: std::slice::Iter<'a, u32>,
    /// The edits that have not been reached yet.
    edits: &'a [Edit],
    kind: Option<Name>,
}

impl<'a> Iterator for Members<'a> {
    type Item = &'a Arc<Entity>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.edits.is_empty() {
            return self.slots.next().map(|slot| &self.list[*slot as usize]);
        }
        self.next_patched()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (
            self.slots.len().saturating_sub(self.edits.len()),
            Some(self.slots.len() + self.edits.len()),
        )
    }
}

impl<'a> Members<'a> {
    fn next_patched(&mut self) -> Option<&'a Arc<Entity>> {
        while let Some(slot) = self.slots.next().copied() {
            while self.edits.first().is_some_and(|(edited, _)| *edited < slot) {
                self.edits = &self.edits[1..];
            }
            match self.edits.first().filter(|(edited, _)| *edited == slot) {
                None => return Some(&self.list[slot as usize]),
                Some((_, Some(entity))) => return Some(entity),
                Some((_, None)) => {}
            }
        }
        while let Some((slot, entity)) = self.edits.split_off_first() {
            let newcomer = entity.as_ref().filter(|_| *slot as usize >= self.list.len());
            if newcomer
                .is_some_and(|entity| self.kind.as_ref().is_none_or(|kind| *kind == entity.kind))
            {
                return newcomer;
            }
        }
        None
    }
}
