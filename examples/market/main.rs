//! Two small games whose characters were taught by demonstration: a shopkeeper, and a squad on the
//! road to market.
//!
//! `cargo run --no-default-features --example market` plays a level of each that no demonstration
//! showed. With `-- record FOLDER` it writes the game files and the demonstrations, for `playact
//! learn`.

mod level;
mod shop;
mod squad;

use std::{error::Error, path::Path, process::ExitCode};

use level::{Level, Size, play, record_lessons};
use playact::Library;
use shop::Shop;
use squad::Squad;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => {
            let shop = show(Shop::new(100, Size::Large), include_str!("shop.library.json"))?;
            let squad = show(
                Squad::new(100, Size::Large).losing("medic", 60),
                include_str!("squad.library.json"),
            )?;
            Ok(if shop && squad { ExitCode::SUCCESS } else { ExitCode::FAILURE })
        }
        [command, folder] if command == "record" => {
            let files = [
                record_lessons::<Shop>(Path::new(folder))?,
                record_lessons::<Squad>(Path::new(folder))?,
            ];
            for file in files.iter().flatten() {
                println!("wrote {}", file.display());
            }
            Ok(ExitCode::SUCCESS)
        }
        _ => Err("usage: market [record FOLDER]".into()),
    }
}

/// Prints what the characters do, and returns whether they did everything right.
fn show<L: Level>(mut level: L, library: &str) -> Result<bool, playact::Error> {
    println!("The {}", L::GAME);
    play(&mut level, &Library::from_json(library)?, |time, action| {
        println!("{time:5}  {:8}{action}", action.actor)
    })?;
    let faults = level.faults();
    println!("{}\n", if faults.is_empty() { "No faults.".into() } else { faults.join("\n") });
    Ok(faults.is_empty())
}
