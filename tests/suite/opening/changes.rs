//! A state that is read as changes shares an earlier one's list, and must answer as one made afresh does.

use std::collections::BTreeSet;

use playact::internal::{
    game::{Entity, Name, State, Value},
    trace::{EntryReader, Trace},
};
use proptest::{collection::vec, option, prelude::*};
use serde_json::json;

const IDS: usize = 60;
const KINDS: [&str; 3] = ["ant", "bee", "caterpillar"];

/// Some are short, and some long enough to be hashed.
fn id(number: usize) -> String {
    if number.is_multiple_of(3) { format!("the insect {number}") } else { format!("i{number}") }
}

fn entity() -> impl Strategy<Value = Entity> {
    let make = |(number, mutates, x, friend): (usize, bool, i32, Option<usize>)| {
        let kind = KINDS[(number + usize::from(mutates)) % KINDS.len()];
        Entity::new(id(number), kind).at(x, 0).with("friend", friend.map(id))
    };
    (0..IDS, prop::bool::weighted(0.03), 0..3, option::of(0..IDS)).prop_map(make)
}

/// What the format says of a line of changes, done the plain way.
#[derive(Default)]
struct Model {
    entities: Vec<Entity>,
    vanished: BTreeSet<Name>,
}

impl Model {
    fn apply(&mut self, changed: &[Entity], gone: &[String]) {
        let before: Vec<Name> = self.entities.iter().map(|entity| entity.id.clone()).collect();
        for entity in changed {
            self.vanished.remove(&entity.id);
            match self.entities.iter_mut().find(|known| known.id == entity.id) {
                Some(known) => *known = entity.clone(),
                None => self.entities.push(entity.clone()),
            }
        }
        self.vanished.extend(before.into_iter().filter(|id| gone.contains(&id.to_string())));
        self.entities.retain(|entity| !self.vanished.contains(&entity.id));
        for entity in &mut self.entities {
            if entity
                .attributes
                .get("friend")
                .and_then(Value::as_text)
                .is_some_and(|it| self.vanished.contains(it))
            {
                entity.attributes.set("friend", Value::Null);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(60))]

    #[test]
    fn a_run_of_changes_gives_the_states_that_it_says(
        first in vec(entity(), 0..80),
        later in vec((vec(entity(), 0..3), vec((0..IDS).prop_map(id), 0..2)), 0..60),
    ) {
        let (mut reader, mut model) = (EntryReader::default(), Model::default());
        let mut trace = Trace::new("", "garden");
        for (mut changed, gone) in [(first, Vec::new())].into_iter().chain(later) {
            let mut seen = BTreeSet::new();
            changed.retain(|entity| seen.insert(entity.id.clone()));
            let line = json!({"time": 0, "state": {"changes": true, "entities": changed, "gone": gone}});
            let entry = reader.read(&line.to_string()).unwrap();
            model.apply(&changed, &gone);
            let (read, made) = (&entry.tick.state, State::new(model.entities.clone()));
            prop_assert_eq!(read.entity_count(), model.entities.len());
            for id in (0..IDS).map(id) {
                prop_assert_eq!(read.find(&id), made.find(&id));
            }
            for kind in KINDS.map(Name::new) {
                prop_assert!(read.of_kind(Some(&kind)).eq(made.of_kind(Some(&kind))));
            }
            prop_assert_eq!(read.entities(), made.entities());
            trace.entries.push(entry);
        }
        prop_assert_eq!(Trace::from_jsonl("", &trace.to_jsonl()).unwrap(), trace);
    }

    #[test]
    fn names_short_and_long_compare_as_their_text_does(a in "[ab\\x00é]{0,9}", b in "[ab\\x00é]{0,9}") {
        let (first, second) = (Name::new(&a), Name::new(&b));
        prop_assert_eq!(first.as_str(), &a);
        prop_assert_eq!((first == second, first.cmp(&second)), (a == b, a.cmp(&b)));
    }
}

#[test]
fn a_number_is_the_same_id_as_its_digits() {
    for number in [0_i64, 7, -7, 10, 9_999_999, 10_000_000, 1 << 40] {
        let entity: Entity = serde_json::from_value(json!({"id": number, "kind": "ant"})).unwrap();
        let name: Name = serde_json::from_value(json!(number)).unwrap();
        assert_eq!([entity.id, name], [number.to_string(), number.to_string()].map(Name::from));
    }
}

#[test]
fn changes_that_bring_one_id_twice_are_refused_and_leave_no_mark() {
    let line =
        |entities| json!({"time": 0, "state": {"changes": true, "entities": entities}}).to_string();
    let (mut reader, ant) = (EntryReader::default(), json!({"id": 1, "kind": "ant"}));
    assert_eq!(
        reader.read(&line(json!([ant, ant]))).unwrap_err().cause(),
        "two entities have the id 1"
    );
    assert_eq!(reader.read(&line(json!([]))).unwrap().tick.state.entity_count(), 0);
}

/// A state's entities are read by jiter, and one by itself by serde_json.
#[test]
fn an_entity_in_a_state_is_read_as_it_is_by_itself() {
    let values = r#"0 -0 7 -7 0.1 -2.5e-7 1E3 1e+2 999999999999999 9007199254740993 -9007199254740993 1e999
        123456789012345678901234567890 true false null "" "a,b:c]}" "é宝" "\u00e9\ud83d\ude00" "a\"b\\" "\ud83d"
        [] [[]] [1,"a",[2.5,null]] [[[[[1]]]]] {} [{}]"#;
    for value in values.split_whitespace() {
        let texts = [
            format!(r#"{{"id":1,"kind":"ant","it":{value}}}"#),
            format!("{{ \"\\u0069t\" :\t{value} , \"kind\" : \"ant\" , \"id\" : \"a\" }}"),
            format!(r#"{{"x":{value},"id":"a","kind":"ant"}}"#),
        ];
        for text in texts {
            let entry = EntryReader::default()
                .read(&format!(r#"{{"time":0,"state":{{"entities":[{text}]}}}}"#));
            let read = entry.ok().map(|entry| Entity::clone(&entry.tick.state.entities()[0]));
            assert_eq!(read, serde_json::from_str(&text).ok(), "{text}");
        }
    }
}
