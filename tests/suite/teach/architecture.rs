//! Reads the source, and holds the rules that keep the core free of any game, window or machine.

use std::{fs, path::Path};

use playact::internal::sandbox::rts;

/// The modules that an outside game embeds or learns with.
const CORE: [&str; 8] = ["game", "trace", "library", "learn", "planner", "cast", "story", "drama"];
/// Above the core, each may use the core and those before it.
const LAYERS: [&str; 24] = [
    "embed",
    "messages",
    "c",
    "sandbox",
    "adapter",
    "wording",
    "project",
    "tables",
    "load",
    "export",
    "microrts",
    "pins",
    "schema",
    "server",
    "environment",
    "practice",
    "check",
    "index",
    "editing",
    "live",
    "scores",
    "manual",
    "ide",
    "cli",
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

    /// Its module's path, as `["ide", "shell", "dock"]`.
    fn module_path(&self) -> Vec<&str> {
        self.path.trim_end_matches(".rs").split(['/', '\\']).filter(|name| *name != "mod").collect()
    }

    /// Every path that it writes with `crate` or `super`, from the crate's root.
    fn absolute_paths(&self) -> Vec<Vec<String>> {
        let (mut written, mut rest) = (Vec::new(), String::new());
        for statement in self.code.split(';') {
            let tree =
                statement.split_once("use super::").map(|(_, tree)| format!("super::{tree}"));
            match tree.or(statement.split_once("use crate::").map(|(_, it)| format!("crate::{it}")))
            {
                Some(tree) => written.extend(expand_braces(&tree)),
                None => rest.extend([statement, " "]),
            }
        }
        let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
        written.extend(rest.split(|letter| !is_in_path(letter)).map(String::from));
        let mut paths = Vec::new();
        for path in
            written.iter().filter(|it| it.starts_with("crate::") || it.starts_with("super::"))
        {
            let mut absolute = self.module_path();
            for name in path.split("::") {
                match name {
                    "crate" => absolute.clear(),
                    "super" => drop(absolute.pop()),
                    name => absolute.push(name),
                }
            }
            paths.push(absolute.into_iter().map(String::from).collect());
        }
        paths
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

/// Every path that a `use` declaration brings in, with its braces multiplied out.
fn expand_braces(tree: &str) -> Vec<String> {
    let Some((prefix, inner)) = tree.split_once('{') else { return vec![tree.trim().into()] };
    let mut depth = 0;
    let items = inner.trim_end().strip_suffix('}').unwrap().split(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0 && letter == ','
    });
    items.flat_map(expand_braces).map(|item| format!("{}{item}", prefix.trim())).collect()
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

/// The paths by which a file of the window reaches a layer that it must not know.
fn forbidden_in_window(source: &Source) -> Vec<String> {
    let own = source.module_path();
    let is_allowed = |path: &[&str]| match (&own[1..], path) {
        // `ide/mod.rs` starts the shell, and `workspaces/mod.rs` is the register.
        ([] | ["workspaces"], _) => true,
        (["shell", ..], ["ide", "workspaces", rest @ ..]) => matches!(rest, [] | ["all"]),
        (["shell", ..], _) => true,
        (["workspaces", mine, ..], ["ide", "workspaces", other, ..]) => mine == other,
        (_, ["ide", "workspaces" | "shell" | "App" | "*", ..] | ["ide"] | ["internal", ..]) => {
            false
        }
        _ => true,
    };
    let paths = source.absolute_paths();
    let paths = paths.iter().map(|path| path.iter().map(String::as_str).collect::<Vec<_>>());
    paths.filter(|path| !is_allowed(path)).map(|path| path.join("::")).collect()
}

#[test]
fn no_workspace_knows_another_and_the_shared_parts_know_none() {
    check(|module| module == "ide", forbidden_in_window);
}

#[test]
fn a_forbidden_import_in_the_window_is_found_however_it_is_written() {
    let cases: [(&str, &str, &[&str]); 8] = [
        ("ide/workspaces/cast/run.rs", "use super::{State, open::read};", &[]),
        ("ide/workspaces/cast/mod.rs", "use crate::ide::{widgets, workspace::Workspace};", &[]),
        ("ide/shell/dispatch.rs", "use crate::ide::{context, workspaces};", &[]),
        ("ide/workspaces/cast/mod.rs", "use super::story;", &["ide::workspaces::story"]),
        (
            "ide/workspaces/cast/run.rs",
            "fn f() { super::super::drama::create() }",
            &["ide::workspaces::drama::create"],
        ),
        ("ide/workspaces/cast/run.rs", "use crate::ide::App;", &["ide::App"]),
        (
            "ide/model/mod.rs",
            "use crate::{game::{Call, Name}, ide::{play, workspaces::{cast::State}}};",
            &["ide::workspaces::cast::State"],
        ),
        ("ide/timeline/mod.rs", "pub use super::shell::Settings;", &["ide::shell::Settings"]),
    ];
    for (path, code, expected) in cases {
        assert_eq!(
            forbidden_in_window(&Source { path: path.into(), code: code.into() }),
            expected,
            "{code}"
        );
    }
}

#[test]
fn the_window_asks_an_adapter_and_tests_no_name_of_a_game() {
    let names = ["stage::NAME", "rts::NAME", "\"stage\"", "\"rts\""];
    check(
        |module| module == "ide",
        |source| {
            let is_test = |line: &&str| ["==", "!=", "=>"].iter().any(|sign| line.contains(sign));
            let lines = source.code.lines().filter(is_test);
            lines
                .filter(|line| names.iter().any(|name| line.contains(name)))
                .map(Into::into)
                .collect()
        },
    );
}
