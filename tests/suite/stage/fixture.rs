//! A cottage of three rooms in a row and a locked cellar, and short ways to play in it.

use playact::{
    Value,
    internal::sandbox::stage::{CharacterId, Line, Scene, Stage},
};

pub const COTTAGE: &str = r#"{"format": "playact-scene/1", "name": "cottage", "things": [
  {"kind": "room", "id": "parlour", "at": [1, 1], "size": [12, 5]},
  {"kind": "room", "id": "passage", "at": [14, 1], "size": [3, 5]},
  {"kind": "room", "id": "pantry", "at": [18, 1], "size": [5, 5]},
  {"kind": "room", "id": "cellar", "at": [1, 7], "size": [5, 3]},
  {"kind": "door", "id": "west", "at": [13, 3]},
  {"kind": "door", "id": "east", "at": [17, 3]},
  {"kind": "door", "id": "hatch", "at": [3, 6], "locked": true, "key": "latchkey"},
  {"kind": "container", "id": "box", "at": [1, 1]},
  {"kind": "container", "id": "shelf", "at": [5, 1], "size": [2, 1], "lidless": true},
  {"kind": "seat", "id": "stool", "at": [8, 1]},
  {"kind": "fixture", "id": "tap", "at": [10, 1], "use": {"makes": "ale", "needs": "latchkey"}},
  {"kind": "fixture", "id": "lamp", "at": [12, 1], "use": {"toggle": "lit"}},
  {"kind": "prop", "id": "ale", "use": {"spends": true, "user": {"merry": true}}},
  {"kind": "prop", "id": "gem", "inside": "box"},
  {"kind": "prop", "id": "latchkey", "name": "old key", "inside": "shelf"},
  {"kind": "prop", "id": "poker", "at": [7, 5], "attributes": {"damage": 3}},
  {"kind": "prop", "id": "note", "inside": "shelf", "use": {"reads": "Bob hates Cy."}},
  {"kind": "prop", "id": "cheese", "at": [21, 2]},
  {"kind": "character", "id": "ann", "name": "Ann", "at": [2, 3], "private": {"debt": 5}, "feelings": {"bob": 80}},
  {"kind": "character", "id": "bob", "name": "Bob", "at": [4, 3], "feelings": {"cy": -60}},
  {"kind": "character", "id": "cy", "name": "Cy", "at": [20, 4]}
]}"#;

pub fn cottage() -> Stage {
    Stage::new(&Scene::from_json(COTTAGE).unwrap()).unwrap()
}

pub fn action(actor: &str, call: &str) -> playact::Action {
    playact::internal::sandbox::stage::game().action_for(&actor.into(), &call.parse().unwrap())
}

pub fn lines(calls: &[&str]) -> Vec<Line> {
    calls.iter().map(|call| Line::new(call.parse().unwrap())).collect()
}

pub trait Play {
    fn the(&self, id: &str) -> CharacterId;
    /// Plays one action to its end, and says whether it worked.
    fn does(&mut self, actor: &str, call: &str) -> bool;
    /// An attribute as it truly is.
    fn truth(&self, id: &str, attribute: &str) -> Value;
    /// An attribute as someone believes it to be, or `None` if they do not know of the thing.
    fn belief(&self, viewer: &str, id: &str, attribute: &str) -> Option<Value>;
    /// The names of the events that someone has not yet been told of.
    fn heard(&mut self, viewer: &str) -> Vec<String>;
}

impl Play for Stage {
    fn the(&self, id: &str) -> CharacterId {
        self.who(id).unwrap()
    }

    #[track_caller]
    fn does(&mut self, actor: &str, call: &str) -> bool {
        let (who, start) = (self.the(actor), self.time());
        self.tick_for(who);
        self.act(&action(actor, call)).unwrap();
        while self.is_busy(who) {
            self.step();
            assert!(self.time() < start + 3000, "{call} never ends");
        }
        let ended = self.tick_for(who).ended;
        assert_eq!(ended.len(), 1);
        ended[0].ok
    }

    fn truth(&self, id: &str, attribute: &str) -> Value {
        self.entity(id).unwrap().attributes.get(attribute).cloned().unwrap_or_default()
    }

    fn belief(&self, viewer: &str, id: &str, attribute: &str) -> Option<Value> {
        Some(
            self.known(self.the(viewer), &id.into())?
                .attributes
                .get(attribute)
                .cloned()
                .unwrap_or_default(),
        )
    }

    fn heard(&mut self, viewer: &str) -> Vec<String> {
        let events = self.tick_for(self.the(viewer)).events;
        events
            .iter()
            .map(|event| event.get("name").unwrap().as_text().unwrap().to_string())
            .collect()
    }
}
