//! A scene as a story's world: an object for each thing, and facts about where things are.

use super::{StoryDraft, free_name, pddl_name};
use crate::{
    game::{Entity, Error, Name, Value},
    sandbox::stage::{Kind, Piece, Scene, Stage},
    story::{StoryFile, pddl::outline::Outline},
};

/// A predicate that the stage can both tell and show.
pub(super) struct StageFact {
    pub name: &'static str,
    params: &'static str,
    condition: &'static str,
    /// The kinds of the entities whose attribute it reads.
    kinds: &'static [Kind],
    attribute: &'static str,
    /// The attribute's value is its first argument, and the entity its second.
    is_reversed: bool,
}

const FACTS: [StageFact; 4] = [
    StageFact {
        name: "at",
        params: "?who - person ?place - place",
        condition: "who.room == place",
        kinds: &[Kind::Character],
        attribute: "room",
        is_reversed: false,
    },
    StageFact {
        name: "has",
        params: "?who - person ?item - prop",
        condition: "item.holder == who",
        kinds: &[Kind::Prop],
        attribute: "holder",
        is_reversed: true,
    },
    StageFact {
        name: "inside",
        params: "?item - prop ?container - container",
        condition: "item.inside == container",
        kinds: &[Kind::Prop],
        attribute: "inside",
        is_reversed: false,
    },
    StageFact {
        name: "locked",
        params: "?thing - lockable",
        condition: "thing.locked",
        kinds: &[Kind::Door, Kind::Container],
        attribute: "locked",
        is_reversed: false,
    },
];

impl StageFact {
    /// The ids for which an entity's attribute makes it true.
    pub fn arguments(&self, entity: &Entity) -> Option<Vec<Name>> {
        Kind::named(&entity.kind).filter(|kind| self.kinds.contains(kind))?;
        let id = entity.id.clone();
        match entity.attributes.get(self.attribute)? {
            Value::Bool(true) => Some(vec![id]),
            Value::Text(other) if self.is_reversed => Some(vec![other.clone(), id]),
            Value::Text(other) => Some(vec![id, other.clone()]),
            _ => None,
        }
    }
}

/// The story's type for a kind of thing.
pub(super) fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Character => "person",
        Kind::Room => "place",
        other => other.as_str(),
    }
}

/// What a story's prose calls a thing: "Ada", or "the cake".
pub fn prose_name(piece: &Piece) -> String {
    let has_article = piece.title().to_lowercase().starts_with("the ");
    let article = if piece.kind == Kind::Character || has_article { "" } else { "the " };
    format!("{article}{}", piece.title())
}

/// The object that stands for a thing of the scene.
pub fn object_for<'a>(outline: &'a Outline, file: &StoryFile, id: &str) -> Option<&'a str> {
    let mut objects = outline.objects.iter().map(|it| it.name.as_str());
    objects.find(|object| file.entities.get(*object).map_or(*object, |it| it) == id)
}

impl StoryDraft {
    pub(super) fn object_for(&self, id: &str) -> Option<&str> {
        object_for(&self.outline, &self.file, id)
    }

    /// The facts of the stage that this story has, with the meaning that they have there.
    pub(super) fn stage_facts(&self) -> impl Iterator<Item = &'static StageFact> {
        FACTS
            .iter()
            .filter(|it| self.file.facts.get(it.name).is_some_and(|own| own == it.condition))
    }

    /// Adds an object for each thing that has none, and the facts about those things at the start.
    /// What the story has already stays as it is.
    pub fn fill_from(&mut self, scene: &Scene) -> Result<(), Error> {
        let world = Stage::new(scene)?.world();
        let had_facts: Vec<&str> = self.stage_facts().map(|fact| fact.name).collect();
        let mut new: Vec<_> =
            scene.things.iter().filter(|it| self.object_for(&it.id).is_none()).collect();
        let new_ids: Vec<Name> = new.iter().map(|piece| piece.id.clone()).collect();
        // A player who stands for nothing yet, as a blank story's hero does, becomes the lead.
        let stands_for_nothing =
            |it: &String| scene.piece(self.file.entities.get(it).unwrap_or(it)).is_none();
        let lead = scene.lead().filter(|lead| new_ids.contains(&lead.id));
        if let Some((player, lead)) = self.file.player.clone().filter(stands_for_nothing).zip(lead)
        {
            self.bind(player, lead);
            new.retain(|piece| piece.id != lead.id);
        }
        self.declare_types_and_facts();
        for piece in new {
            let kind = type_of(piece.kind);
            let name = pddl_name(piece.title()).unwrap_or_else(|| kind.into());
            let name =
                free_name(&name, |name| self.outline.objects.iter().any(|it| it.name == name));
            self.splice(self.outline.declare(":objects", &name, kind));
            self.bind(name, piece);
        }
        if self.file.player.is_none() {
            self.file.player =
                scene.lead().and_then(|it| self.object_for(&it.id)).map(String::from);
        }
        for fact in self.stage_facts().collect::<Vec<_>>() {
            for ids in world.entities().iter().filter_map(|entity| fact.arguments(entity)) {
                let is_new =
                    !had_facts.contains(&fact.name) || ids.iter().any(|id| new_ids.contains(id));
                let objects: Option<Vec<&str>> = ids.iter().map(|id| self.object_for(id)).collect();
                if let Some(objects) = objects.filter(|_| is_new) {
                    self.add_first_fact(&format!("({} {})", fact.name, objects.join(" ")));
                }
            }
        }
        Ok(())
    }

    fn bind(&mut self, object: String, piece: &Piece) {
        self.file.names.entry(object.clone()).or_insert_with(|| prose_name(piece));
        self.file.entities.insert(object, piece.id.to_string());
    }

    fn declare_types_and_facts(&mut self) {
        let parent = |kind: Kind| if kind.shuts() { "lockable" } else { "object" };
        let types = Kind::ALL.map(|kind| (type_of(kind), parent(kind)));
        for (name, parent) in [("lockable", "object")].into_iter().chain(types) {
            if self.outline.type_names().iter().all(|known| known != name) {
                self.splice(self.outline.declare(":types", name, parent));
            }
        }
        // A predicate of the author's with the same name may mean something else.
        for StageFact { name, params, condition, .. } in FACTS {
            if !self.has_predicate(name) {
                self.splice(self.outline.add(":predicates", &format!("({name} {params})")));
                self.file.facts.insert(name.into(), condition.into());
            }
        }
    }
}
