//! Files and piped lines as Windows and editors save them give the same result as clean ones.

use std::{
    io::{BufReader, Cursor, Read, Write},
    sync::Arc,
};

use playact::internal::{
    microrts::Replay,
    project::{Project, files},
};
use proptest::prelude::*;

use super::{odd_text, put, sample};
use crate::{
    program::{Folder, assert_mentions},
    seeded::config,
};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// In UTF-8 and UTF-16, with a byte-order mark and CRLF.
fn from_windows(text: &str) -> [Vec<u8>; 3] {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into_bytes()]
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_text_comes_back_from_any_encoding(text in odd_text(), piece in 1..9usize) {
        let text = format!("{{ {}\n", text.replace('\r', ""));
        for bytes in from_windows(&text) {
            let mut piped = String::new();
            files::decode_stream(BufReader::with_capacity(piece, &bytes[..])).read_to_string(&mut piped).unwrap();
            prop_assert_eq!(&files::decode(piped.into_bytes()).unwrap(), &text);
            prop_assert_eq!(&files::decode(bytes).unwrap(), &text);
        }
        prop_assert_eq!(&files::decode(text.replace('\n', "\r").into_bytes()).unwrap(), &text);
    }
}

#[test]
fn an_encoding_that_would_have_to_be_guessed_is_refused_with_the_remedy() {
    let refusal = files::decode(b"{\n\"caf\xe9\"}".to_vec()).unwrap_err();
    assert_mentions(&refusal.to_string(), &["line 2: this is not UTF-8", "save it as UTF-8"]);
}

/// Holds that a command does the same whichever way its files and its input were saved.
#[track_caller]
fn check(texts: &[(&str, String)], arguments: &str, input: &str) {
    let run = |save: &dyn Fn(&str) -> Vec<u8>| {
        let folder = Folder::new();
        for (name, text) in texts {
            put(&folder, name, save(&format!("\n{text}\n\n")));
        }
        folder.feed(arguments, save(input)).printed_with(0)
    };
    let clean = run(&|text| text.into());
    assert!(!clean.is_empty() && !clean.contains("\"error\""), "{clean}");
    for way in [0, 2] {
        assert_eq!(run(&|text| from_windows(text)[way].clone()), clean, "{arguments}");
    }
}

#[test]
fn a_game_a_trace_a_library_and_a_script_read_the_same() {
    let (library, game) =
        (sample("behaviors/light-rush.library.json"), sample("assets/games/rts.game.json"));
    let script = "script 1 for rts\n\n# Mine.\nbehavior WinGame()\n  Wait(1)\n".to_string();
    let trace = sample("traces/light-rush-meadow.trace.jsonl");
    check(&[("g", game), ("t", trace), ("l", library.clone()), ("s", script)], "check g t l s", "");
    let lines = "{\"start\": {\"goal\": \"WinGame()\", \"actors\": [\"荷物\"]}}\n{\"time\": 0, \"state\": {\"entities\": [{\"id\": \"荷物\", \"kind\": \"Worker\"}]}}\n";
    check(&[("l", library)], "serve l --stdio", lines);
}

#[test]
fn a_story_and_the_players_lines_read_the_same() {
    let names = ["island.story.json", "domain.pddl", "problem.pddl"];
    let texts = names.map(|name| (name, sample(&format!("assets/stories/island/{name}"))));
    check(&texts, "story play island.story.json --stdio", "(go bob beach vending)\n\nnext\n");
}

#[test]
fn a_scene_a_drama_and_a_map_read_the_same() {
    check(
        &[("s", sample("assets/scenes/guard-post.scene.json"))],
        "cast simulate s --ticks 20",
        "",
    );
    check(
        &[("d", sample("assets/dramas/dungeon-small.drama.json"))],
        "drama simulate d --policy none --stories 2",
        "",
    );
    let rehearse = "rehearse worker-rush --maps m --opponents passive --seeds 1 --json";
    check(&[("m", sample("assets/maps/meadow-8.xml"))], rehearse, "");
}

#[test]
fn a_project_opens_the_same_after_a_visit_to_windows_and_macos() {
    let (clean, travelled) = (Folder::new(), Folder::new());
    for (path, source) in [
        ("rts.game.json", "assets/games/rts.game.json"),
        ("traces/a.trace.jsonl", "traces/light-rush-meadow.trace.jsonl"),
        ("behaviors/a.library.json", "behaviors/light-rush.library.json"),
        ("casts/a.pattern.json", "assets/patterns/guard.pattern.json"),
        ("stories/a.pddl", "assets/stories/island/domain.pddl"),
    ] {
        put(&clean, path, sample(source));
        let (name, ending) = path.split_once('.').unwrap();
        put(
            &travelled,
            &format!("{name}.{}", ending.to_uppercase()),
            &from_windows(&sample(source))[0],
        );
    }
    put(&travelled, "traces/._a.trace.jsonl", b"\0\x05\x16\x07");
    let [clean, travelled] = [clean, travelled].map(|folder| {
        let project = Project::open(folder.path(), Arc::new(|| {})).unwrap();
        assert_eq!(project.damaged().len(), 0);
        let traces = project.traces().map(|it| (it.name(), it.content.to_jsonl()));
        let libraries = project.libraries().map(|it| (it.name(), it.content.to_json()));
        let texts = project.texts("").map(|it| (it.name(), it.content.to_string()));
        traces.chain(libraries).chain(texts).collect::<Vec<_>>()
    });
    assert!(clean.len() == 4 && clean == travelled);
}

#[test]
fn a_zipped_replay_may_lie_in_a_folder_and_beside_what_macos_adds() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("games/", ""),
        ("games/.DS_Store", "?"),
        ("../game.xml", "<inner/>"),
        ("__MACOSX/._game.xml", "?"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let error = Replay::from_bytes(zip.finish().unwrap().into_inner()).unwrap_err();
    assert_mentions(error.cause(), &["it starts with <inner>"]);
}

#[test]
fn an_old_encoding_is_borne_in_the_comments_of_pddl_and_not_in_its_names() {
    let folder = Folder::new();
    put(&folder, "problem", sample("assets/stories/island/problem.pddl"));
    let domain = sample("assets/stories/island/domain.pddl").into_bytes();
    put(&folder, "domain", [b"; By Ren\xe9\n", &domain[..]].concat());
    folder.run("story plan domain problem").printed_with(0);
    put(&folder, "domain", b"; By Ren\xe9\n(define (domain caf\xe9))");
    assert_mentions(
        &folder.run("story plan domain problem").printed_with(2),
        &["domain: line 2: this is not UTF-8"],
    );
}

#[test]
fn a_line_that_is_no_utf8_spoils_no_other() {
    let mut text = Vec::new();
    files::decode_stream(&b"caf\xe9\n{}\n"[..]).read_to_end(&mut text).unwrap();
    assert_eq!(text, b"caf\xe9\n{}\n");
}

#[test]
fn a_game_may_pass_on_a_file_with_its_byte_order_mark() {
    let marked = |path: &str| format!("\u{feff}{}", sample(path).replace('\n', "\r\n"));
    playact::Library::from_json(&marked("examples/market/shop.library.json")).unwrap();
    playact::Drama::from_json(&marked("assets/dramas/dungeon-small.drama.json")).unwrap();
    let [story, domain, problem] = ["island.story.json", "domain.pddl", "problem.pddl"]
        .map(|name| marked(&format!("assets/stories/island/{name}")));
    playact::Story::from_texts(&story, &domain, &problem).unwrap();
    let folder = Folder::new();
    put(&folder, "scene", sample("assets/scenes/guard-post.scene.json"));
    playact::Cast::from_json(&format!("\u{feff}{}", folder.run("cast export scene").output))
        .unwrap();
}
