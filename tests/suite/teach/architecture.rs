//! Reads the source, and holds the rules that keep the core free of any game, window or machine.

use std::{fs, path::Path};

use playact::internal::sandbox::rts;

/// The modules that an outside game embeds or learns with.
const CORE: [&str; 8] = ["game", "trace", "library", "learn", "planner", "cast", "story", "drama"];
/// Above the core, each may use the core and those before it.
const LAYERS: [&str; 15] = [
    "embed", "messages", "c", "sandbox", "project", "tables", "load", "export", "microrts", "pins",
    "schema", "server", "check", "ide", "cli",
];

fn may_use(module: &str, other: &str) -> bool {
    let layer = |name| LAYERS.iter().position(|layer| *layer == name);
    match module {
        _ if module == other => true,
        "game" => false,
        "trace" | "library" | "story" | "drama" => other == "game",
        "learn" => ["game", "trace", "library", "planner"].contains(&other),
        "planner" => ["game", "library"].contains(&other),
        "cast" => ["game", "library", "planner"].contains(&other),
        _ => layer(other) < layer(module),
    }
}

struct Source {
    /// From `src`.
    path: String,
    /// Without its comments.
    code: String,
}

impl Source {
    fn module(&self) -> &str {
        self.path.split(['/', '\\']).next().unwrap()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
    }

    /// The first name of each path that starts with `root`, whether it stands alone or in braces.
    fn paths_from(&self, root: &str) -> Vec<String> {
        let mut names = Vec::new();
        for rest in self.code.split(root).skip(1) {
            let first = |text: &str| {
                text.trim_start()
                    .chars()
                    .take_while(|it| it.is_alphanumeric() || *it == '_')
                    .collect()
            };
            names.push(first(rest));
            let mut depth = 0;
            for (offset, letter) in rest.char_indices() {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                match (depth, letter) {
                    (..=0, _) => break,
                    (1, '{' | ',') => names.push(first(&rest[offset + 1..])),
                    _ => {}
                }
            }
        }
        names.retain(|name: &String| !name.is_empty());
        names
    }
}

/// Every file of every module.
fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut sources, mut folders) = (Vec::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if folder != root && path.extension().is_some_and(|ending| ending == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let code: Vec<&str> =
                    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
                let path = path.strip_prefix(&root).unwrap().display().to_string();
                sources.push(Source { path, code: code.join("\n") });
            }
        }
    }
    sources
}

/// Holds that `offences` finds nothing in any file of the modules that `concerns` picks.
#[track_caller]
fn check(concerns: impl Fn(&str) -> bool, offences: impl Fn(&Source) -> Vec<String>) {
    let sources: Vec<Source> =
        sources().into_iter().filter(|source| concerns(source.module())).collect();
    let found: Vec<_> = sources
        .iter()
        .map(|it| (&it.path, offences(it)))
        .filter(|(_, it)| !it.is_empty())
        .collect();
    assert!(!sources.is_empty() && found.is_empty(), "{found:#?}");
}

fn in_core(module: &str) -> bool {
    CORE.contains(&module)
}

#[test]
fn imports_are_read_in_all_their_forms() {
    let code =
        "use crate::{\n  game::{Call, Name},\n  trace,\n};\nfn f() { crate::learn::suggest(a, b) }"
            .into();
    assert_eq!(
        Source { path: String::new(), code }.paths_from("crate::"),
        ["game", "trace", "learn"]
    );
}

#[test]
fn each_module_uses_only_those_below_it() {
    let is_placed = |module: &str| in_core(module) || LAYERS.contains(&module);
    check(
        |_| true,
        |source| Vec::from_iter((!is_placed(source.module())).then(|| "it is in no layer".into())),
    );
    check(is_placed, |source| {
        // What the crate's root exports comes from `embed`.
        let home = |name: String| if is_placed(&name) { name } else { "embed".into() };
        source
            .paths_from("crate::")
            .into_iter()
            .map(home)
            .filter(|other| !may_use(source.module(), other))
            .collect()
    });
}

#[test]
fn only_the_ide_knows_of_egui() {
    let is_gui = |word: &&str| word.starts_with("egui") || ["eframe", "rfd"].contains(word);
    check(
        |module| module != "ide",
        |source| source.words().filter(is_gui).map(Into::into).collect(),
    );
}

#[test]
fn the_core_touches_no_file_clock_thread_or_global() {
    let outside = ["fs", "io", "path", "time", "env", "thread", "net", "process"];
    let banned = ["thread_local", "println", "eprintln", "dbg", "rayon", "include_str", "LazyLock"];
    check(in_core, |source| {
        let mut found: Vec<String> =
            source.paths_from("std::").into_iter().filter(|it| outside.contains(&&**it)).collect();
        found.extend(source.words().filter(|word| banned.contains(word)).map(Into::into));
        found.extend(
            source.code.split_whitespace().filter(|word| *word == "static").map(Into::into),
        );
        found
    });
}

#[test]
fn the_core_names_nothing_of_any_game() {
    let game = rts::game();
    let kinds = game.goals.iter().flat_map(|goal| &goal.params).flat_map(|param| &param.choices);
    let named = game
        .actions
        .iter()
        .map(|it| &it.name)
        .chain(game.goals.iter().map(|it| &it.name))
        .chain(kinds);
    let others = [
        "Resource",
        "Greet",
        "Deliver",
        "parcel",
        "courier",
        "customer",
        "distance_to_base",
        "hp",
        "enemy",
    ];
    let names: Vec<&str> = named.map(|name| name.as_str()).chain(others).collect();
    check(in_core, |source| {
        source.words().filter(|word| names.contains(word)).map(Into::into).collect()
    });
}
