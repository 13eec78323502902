//! Fuzzes the parser that `PARSER` names. Without one, it lists them.

#![no_main]

#[path = "../../tests/suite/limits/parsers/mod.rs"]
#[allow(unused_imports, reason = "the tests use more of it")]
mod parsers;
#[path = "../../tests/suite/rts"]
#[allow(dead_code, reason = "the tests use more of it")]
mod rts {
    pub mod fixtures;
}
#[path = "../../tests/suite/written.rs"]
mod written;

use std::{
    collections::BTreeSet,
    env, fs, panic,
    sync::{LazyLock, Mutex},
};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use parsers::{Parser, harm::Harm};

static PARSER: LazyLock<&Parser> = LazyLock::new(|| {
    let name = env::var("PARSER").unwrap_or_default();
    parsers::all().find(|parser| parser.name == name).unwrap_or_else(|| {
        for parser in parsers::all() {
            println!("{}", parser.name);
        }
        std::process::exit(i32::from(!name.is_empty()))
    })
});
static PLACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
/// What was said by a panic at a place where none was before.
static NEWS: Mutex<Option<String>> = Mutex::new(None);

fn file(folder: &str, name: impl std::fmt::Display) -> String {
    let folder = format!("{}/{folder}/{}", env!("CARGO_MANIFEST_DIR"), PARSER.name);
    fs::create_dir_all(&folder).unwrap();
    format!("{folder}/{name}")
}

fn start() {
    for (number, seed) in (PARSER.seeds)().iter().enumerate() {
        fs::write(file("corpus", format_args!("seed-{number}")), seed).unwrap();
    }
    // A panic is kept and the run goes on, so that one that is easy to reach hides no other.
    panic::set_hook(Box::new(|panic| {
        if PLACES.lock().unwrap().insert(panic.location().unwrap().to_string()) {
            *NEWS.lock().unwrap() = Some(panic.to_string());
        }
    }));
}

fuzz_target!(init: start(), |bytes: &[u8]| {
    let _ = panic::catch_unwind(|| (PARSER.read)(bytes));
    if let Some(said) = NEWS.lock().unwrap().take() {
        let input = file("artifacts", format_args!("panic-{}", PLACES.lock().unwrap().len()));
        fs::write(format!("{input}.txt"), said).and_then(|()| fs::write(input, bytes)).unwrap();
    }
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let luck = u64::from(seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    if luck >> 62 == 0 {
        return fuzzer_mutate(bytes, size, most);
    }
    let harm = Harm {
        how: (luck >> 52) as u8,
        place: (luck >> 36) as u16 as usize,
        with: (luck >> 20) as u16 as usize,
    };
    let harmed = harm.done_to(&bytes[..size]);
    let size = harmed.len().min(most).min(bytes.len());
    bytes[..size].copy_from_slice(&harmed[..size]);
    size
});
