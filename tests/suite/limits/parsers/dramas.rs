//! Dramas, their policies and the manager.

use std::sync::LazyLock;

use playact::{
    DramaManager,
    internal::{
        drama,
        drama::{
            Drama, DramaFile,
            tree::{Classifier, Tree},
        },
        export::leverage::arff,
        game::Error,
        messages::DramaSession,
        project::Threads,
    },
};

use super::{Parser, converse, of_text, reads_back, shipped};

pub const PARSERS: &[Parser] = &[
    of_text!(drama, [HEIST, shipped!("assets/dramas/dungeon-small.drama.json")]),
    of_text!(policy, [POLICY]),
    of_text!(drama_protocol, [REQUESTS]),
    of_text!(drama_save, [1, 3].map(|points| play(MANAGER.clone(), points).save())),
    of_text!(arff, [ARFF]),
];

const HEIST: &str = r#"{"format": "playact-drama/1", "name": "heist", "player": "wanderer", "start": "street",
"weights": {"motivation": 3, "location_flow": 1, "plot_mixing": 1, "choices": 1, "manipulativity": 1},
"features": [{"name": "late", "weight": 1, "score": "min(door / length, 1) - abs(exists(tip))"}],
"points": [{"name": "tip", "quest": "gem", "location": "street"},
  {"name": "key", "quest": "door", "location": "hall", "when": "any(k in key: k.held)"}, {"name": "crowbar"},
  {"name": "door", "location": "hall", "after": [{"any": ["key", "crowbar"]}]},
  {"name": "gem", "after": ["door"], "motivated_by": ["tip"], "ending": true}],
"actions": [{"name": "phone", "does": "cause", "point": "tip", "manipulation": 0.4, "goal": "Call(thief)", "actor": "fence"},
  {"name": "patrol", "does": "deny", "point": "door", "for": 2, "early": true}, {"name": "lift", "does": "re-enable", "point": "door"},
  {"name": "glint", "does": "hint", "point": "key", "strength": 3}, {"name": "drop", "does": "relocate", "point": "key", "to": "street"}],
"rooms": [{"name": "street", "at": [0, 0], "doors": ["hall"]}, {"name": "hall", "at": [1, 0]}]}"#;

const POLICY: &str = r#"{"format": "playact-policy/1", "drama": "heist", "nodes": [{"if": {"last": "tip"}},
{"if": {"used": "phone"}}, {"do": ["glint"]}, {"do": ["patrol", "none"]}, {"if": {"before": ["tip", "key"]}}, {"do": ["lift"]},
{"if": {"available": "door"}}, {"do": ["phone", "drop"]}, {"do": []}]}"#;

const REQUESTS: &str = r#"{"happened": "tip"}
{"state": {"entities": [{"id": 1, "kind": "key", "held": true}]}}
{"relent": true}
{"save": true}
{"happened": "door"}
{"restart": true}"#;

const ARFF: &str = "% Moves\n@relation 'a b'\n@attribute 'has key' {no, yes}\n@attribute late {0,1}\n\
    @attribute move {none, \"wait\", 'it\\'s'}\n@data\nno,0,none\nyes,1,wait\nyes, 0, 'it\\'s'\nno,1,none\n";

static MANAGER: LazyLock<DramaManager> = LazyLock::new(|| {
    DramaManager::with_policy(&playact::Drama::from_json(HEIST).unwrap(), POLICY).unwrap()
});

fn play(mut manager: DramaManager, points: usize) -> DramaManager {
    for _ in 0..points {
        let Some(point) = manager.available().next().map(String::from) else { break };
        manager.report(&point).unwrap();
    }
    manager.restore(&manager.save()).unwrap();
    manager
}

fn drama(text: &str) -> Result<(), Error> {
    let file = DramaFile::from_json(text)?;
    reads_back(&file, DramaFile::to_json, DramaFile::from_json);
    let is_sound = drama::check(&file).iter().all(|finding| !finding.is_error);
    let drama = playact::Drama::from_json(text);
    assert_eq!(drama.is_ok(), is_sound);
    let quality = play(DramaManager::with_search(&drama?, 30), 12).quality();
    assert!(quality.is_none_or(|quality| (0.0..=1.0).contains(&quality)), "{quality:?}");
    Ok(())
}

fn policy(text: &str) -> Result<(), Error> {
    let drama = Drama::from_json(HEIST).unwrap();
    let tree = Tree::from_json(text, &drama)?;
    reads_back(&tree, |tree| tree.to_json(&drama), |text| Tree::from_json(text, &drama));
    assert!(tree.triggers(&drama).len() <= tree.outline(&drama).len());
    play(DramaManager::with_policy(&playact::Drama::from_json(HEIST).unwrap(), text).unwrap(), 5);
    Ok(())
}

fn drama_protocol(text: &str) -> Result<(), Error> {
    let mut session = DramaSession::new(MANAGER.clone());
    converse(text, |line| session.answer(line, &Threads::UNWATCHED))
}

fn drama_save(text: &str) -> Result<(), Error> {
    let mut manager = MANAGER.clone();
    manager.restore(text)?;
    play(manager, 5).relent();
    Ok(())
}

fn arff(text: &str) -> Result<(), Error> {
    let (table, _) = arff::read(text)?;
    let (again, _) = arff::read(&arff::write(&table, "again")).unwrap();
    assert_eq!(Classifier::learn(&again, 1).size(), Classifier::learn(&table, 1).size());
    Ok(())
}
