//! `check` takes every file that Playact writes, and a whole project.

use std::{fs, path::Path};

use serde_json::{Value as Json, json};

use super::{farm, put, sample};
use crate::program::{Folder, assert_mentions, run};

#[test]
fn every_frozen_file_and_every_asset() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [
        "tests/frozen/files",
        "assets/scenes",
        "assets/dramas",
        "assets/patterns",
        "assets/maps",
        "assets/stories/spy",
    ];
    let mut checked = 0;
    for path in folders
        .iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap())
        .map(|it| it.unwrap().path())
    {
        let name = path.file_name().unwrap().to_str().unwrap();
        let is_of_window = ["grid", "scores", "settings"].iter().any(|kind| name.starts_with(kind));
        // That scene names a library of another game, which is rightly refused.
        if name.ends_with(".lines")
            || name == "scene-1.json"
            || (is_of_window && cfg!(not(feature = "ide")))
        {
            continue;
        }
        let game = if name.ends_with(".txt") { " game-1.json" } else { "" };
        assert_mentions(
            &run(path.parent().unwrap(), &format!("check {name}{game}")).printed_with(0),
            &["0 errors"],
        );
        checked += 1;
    }
    assert!(checked > 40, "{checked}");
}

#[test]
fn every_export() {
    let folder = farm::learned();
    folder.write("well.drama.json", sample("tests/frozen/programs/well.drama.json"));
    folder
        .run("drama leverage well.drama.json --stories 20 --runs 20 --budget 100 --leaf-sizes 2 -o out")
        .printed_with(0);
    for format in ["script", "dot", "svg", "json"] {
        folder
            .run(&format!("export l.library.json --format {format} -o out/l.{format}"))
            .printed_with(0);
    }
    folder.run("annotations export a.trace.jsonl -o out/goals.csv").printed_with(0);
    folder.run("schema library -o out").printed_with(0);
    let names = fs::read_dir(folder.file("out"))
        .unwrap()
        .map(|it| format!("out/{}", it.unwrap().file_name().display()));
    let names: Vec<String> = names.collect();
    let said = folder.run(&format!("check well.drama.json {}", names.join(" "))).printed_with(0);
    assert_mentions(&said, &[&format!("in {} files", names.len() + 1)]);
}

#[test]
fn the_authors_own_goals_of_a_built_in_game_need_no_game_file() {
    let folder = Folder::new();
    let mut game: Json = serde_json::from_str(&sample("assets/games/rts.game.json")).unwrap();
    game["goals"].as_array_mut().unwrap().push(json!({"name": "Loaf"}));
    folder.write("rts.game.json", game);
    folder.write("loaf.txt", "behavior WinGame()\n  Loaf()\nbehavior Loaf()\n  Wait(5)\n");
    folder.run("apply loaf.txt behaviors/l.library.json --game rts.game.json").printed_with(0);
    let entry = json!({"time": 0, "state": {"entities": [{"id": 1, "kind": "Worker"}]},
        "actions": [{"actor": 1, "name": "Stop", "goals": ["Loaf()"]}]});
    put(
        &folder,
        "traces/t.trace.jsonl",
        format!("{}\n{entry}\n", json!({"format": "playact-trace/1", "game": "rts"})),
    );
    folder.run("check traces/t.trace.jsonl").printed_with(0);
    fs::remove_file(folder.file("rts.game.json")).unwrap();
    folder.run("check behaviors/l.library.json traces/t.trace.jsonl").printed_with(0);
    assert_mentions(
        &folder.run("check traces/t.trace.jsonl").printed_with(2),
        &["no goal called Loaf"],
    );
}

#[test]
fn a_project_and_each_of_its_faults() {
    let folder = farm::learned();
    let files = [
        ("scenes/vault.scene.json", "vault.scene.json", "[\"hall\"]", "[\"attic\"]"),
        ("stories/gate.story.json", "gate.story.json", "gate.domain", "gone.domain"),
        ("stories/gate.domain.pddl", "gate.domain.pddl", "(define", "(defy"),
        ("stories/gate.problem.pddl", "gate.problem.pddl", "(define", "((define"),
        ("dramas/well.drama.json", "well.drama.json", "\"ending\": true", "\"ending\": false"),
        ("dramas/well.policy.json", "well.policy.json", "gossip", "dance"),
        ("pins/dry.pin.json", "dry.pin.json", "\"actor\": \"", "\"actor\": \"no "),
        ("casts/farm.cast.json", "farm.cast.json", "\"roles\"", "\"rolls\""),
        ("maps/map.xml", "../files/map-1.xml", "width=\"6\"", "width=\"7\""),
        (
            "behaviors/rush.library.json",
            "../../../behaviors/light-rush.library.json",
            "playact-library/",
            "playact-library/9",
        ),
    ];
    let sound = |source: &str| sample(&format!("tests/frozen/programs/{source}"));
    for (path, source, ..) in &files {
        put(&folder, path, sound(source));
    }
    put(&folder, "drafts/l.txt", "behavior Half(");
    put(&folder, "package.json", "{}");
    assert_mentions(&folder.run("check .").printed_with(0), &["0 errors", "in 15 files"]);
    for (path, source, old, new) in files {
        assert_mentions(&sound(source), &[old]);
        put(&folder, path, sound(source).replacen(old, new, 1));
        let said = folder.run("check .").printed_with(2);
        let name = path.rsplit('/').next().unwrap();
        assert!(
            said.lines().any(|line| line.starts_with("error") && line.contains(name)),
            "{said}"
        );
        put(&folder, path, sound(source));
    }
    assert_mentions(&folder.run("check drafts").printed_with(2), &["none of Playact's files"]);
}
