//! Changes to a scene that touch more than one field, so that no reference is left behind.

use std::collections::BTreeMap;

use super::{Area, Cell, Kind, Piece, Scene, action::names_thing};
use crate::{
    game::{Call, Entity, Error, Name, Point, State, Value},
    sandbox::drama::Staging,
};

impl Scene {
    /// An id like `wanted` that nothing has.
    pub fn free_id(&self, wanted: &str) -> Name {
        let stem =
            wanted.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('_');
        let ids = (1..).map(|number| Name::from(format!("{stem}_{number}")));
        ids.into_iter().find(|id| self.piece(id).is_none()).unwrap_or_default()
    }

    /// The topmost thing that covers a cell.
    pub fn piece_at(&self, cell: Cell) -> Option<&Piece> {
        let covering = self.things.iter().filter(|piece| {
            piece.area().is_some_and(|area| area.is_valid() && area.contains(cell))
        });
        covering.max_by_key(|piece| (piece.kind, !piece.flat))
    }

    /// Puts a thing's corner at a cell. A room takes along what stands in it, and a prop goes into
    /// what is there.
    pub fn shift(&mut self, id: &str, to: Cell) {
        let Some(piece) = self.piece(id) else { return };
        let room = piece.area().filter(|area| piece.kind == Kind::Room && area.is_valid());
        let holder = self.piece_at(to).filter(|it| {
            piece.kind == Kind::Prop && matches!(it.kind, Kind::Container | Kind::Character)
        });
        let holder = holder.map(|holder| holder.id.clone());
        for piece in &mut self.things {
            if piece.id == id {
                (piece.at, piece.inside) = (holder.is_none().then_some(to), holder.clone());
            } else if let Some((room, at)) = room.zip(piece.area()).filter(|(room, it)| {
                it.is_valid() && room.contains(it.at) && piece.kind != Kind::Room
            }) {
                piece.at = Some([0, 1].map(|axis| at.at[axis] + to[axis] - room.at[axis]));
            }
        }
    }

    pub fn rename(&mut self, old: &Name, new: &Name) -> Result<(), Error> {
        if new.trim().is_empty() {
            return Err(Error::new("an id cannot be empty"));
        }
        if old != new && self.piece(new).is_some() {
            return Err(Error::new(format!("another thing has the id {new}")));
        }
        for piece in self.things.iter_mut().filter(|piece| piece.id == *old).take(1) {
            piece.id = new.clone();
        }
        self.redirect(old, Some(new));
        Ok(())
    }

    /// Removes a thing. What it held is left where it stood, and script lines that name it are
    /// removed.
    pub fn remove(&mut self, id: &Name) {
        let Some(index) = self.things.iter().position(|piece| piece.id == *id) else { return };
        let at = self.things.remove(index).at;
        for piece in self.things.iter_mut().filter(|piece| piece.inside.as_ref() == Some(id)) {
            piece.at = at;
        }
        self.redirect(id, None);
    }

    fn redirect(&mut self, old: &Name, new: Option<&Name>) {
        // Of two that shared an id, the other now has it alone.
        if self.piece(old).is_some() {
            return;
        }
        let follow = |id: Name| if id == *old { new.cloned() } else { Some(id) };
        let follow_all = |ids: &mut Vec<Name>| *ids = ids.drain(..).filter_map(follow).collect();
        let follow_call = |call: &mut Call| {
            let named: Vec<usize> = (0..call.args.len())
                .filter(|at| names_thing(call, *at) && call.args[*at].as_text() == Some(old))
                .collect();
            for at in &named {
                call.args[*at] = new.cloned().into();
            }
            named.is_empty() || new.is_some()
        };
        follow_all(&mut self.known);
        if let Some(new) = new {
            let conditions = self
                .things
                .iter_mut()
                .flat_map(|piece| &mut piece.script)
                .flat_map(|line| &mut line.when);
            for condition in conditions {
                *condition = condition.with_id_renamed(old, new);
            }
            self.cast.follow_id(old, new);
        }
        if let Ok(mut staging) = Staging::of(self) {
            staging.follow_thing(old, new);
            Staging::set(self, Some(&staging));
        }
        for piece in &mut self.things {
            let purpose = piece
                .purpose
                .iter_mut()
                .flat_map(|purpose| [&mut purpose.needs, &mut purpose.makes]);
            for id in purpose.chain([&mut piece.inside, &mut piece.key]) {
                *id = id.take().and_then(follow);
            }
            follow_all(&mut piece.knows);
            // An attribute that holds an id refers to that thing, as `actor.gift` does.
            for attributes in
                [&mut piece.attributes, &mut piece.private].into_iter().filter(|_| new.is_some())
            {
                let value = |it: &Value| {
                    if it.as_text() == Some(old) { new.cloned().into() } else { it.clone() }
                };
                *attributes =
                    attributes.iter().map(|(name, it)| (name.clone(), value(it))).collect();
            }
            let feelings = std::mem::take(&mut piece.feelings).into_iter();
            piece.feelings = feelings
                .filter_map(|(id, feeling)| Some((follow(id)?, feeling)))
                .collect::<BTreeMap<_, _>>();
            piece.script.retain_mut(|line| follow_call(&mut line.call));
        }
        self.cast.parts.retain_mut(|part| {
            let options = part.options.iter().filter_map(|(name, value)| match value {
                Value::Text(id) => Some((name, follow(id.clone())?.into())),
                other => Some((name, other.clone())),
            });
            part.options = options.collect();
            follow(part.actor.clone()).map(|actor| part.actor = actor).is_some()
        });
    }

    /// Its things as entities, for drawing. This works even if the scene has problems.
    pub fn sketch(&self) -> State {
        let entity = |piece: &Piece| {
            let holder = piece.inside.as_ref().and_then(|id| self.piece(id));
            let area = piece.area().or_else(|| holder?.area()).filter(|area| area.is_valid())?;
            let mut entity: Entity = piece.to_entity();
            entity.position = Some(Area::centre(area)).map(|[x, y]| Point::new(x, y));
            if let Some(holder) = holder {
                entity.attributes.set(
                    if holder.kind == Kind::Character { "holder" } else { "inside" },
                    holder.id.clone(),
                );
            }
            if piece.kind == Kind::Character {
                let held = self.things.iter().rfind(|prop| prop.inside.as_ref() == Some(&piece.id));
                entity.attributes.set("holding", held.map(|prop| prop.id.clone()));
            }
            Some(entity)
        };
        State::new(self.things.iter().filter_map(entity))
    }
}
