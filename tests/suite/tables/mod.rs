//! Traces from tables, and annotations to a table and back.

mod annotations;
mod commands;
mod forms;
mod importing;
mod observations;

use playact::internal::{
    game::{Error, Game},
    tables::{Choices, Dash, Imported, Players, Table},
    trace::Trace,
};

/// Two people in a bakery, whose rows take turns.
pub const BAKERY: &str = r#"Time,Player,Action,Goals
4,Ines,Light(oven),-
10.5,Olaf,Sweep(),Tidy()
62,Ines,"Knead(dough, 2.5)",Bake(rye)
75,Olaf,Rest(),-
90.25,Ines,"Put(dough, oven)",-
1300,Ines,"Say(Olaf, ""Ready, Olaf!"")",Call(Olaf)
"#;

fn choices(player: &str, dash: Dash) -> Choices {
    Choices { players: Players::These(vec![player.into()]), dash: Some(dash), decimal: None }
}

fn import(text: &str, game: Option<&Game>, choices: &Choices) -> Result<Imported, Error> {
    Table::read(text)?.import("day", game, choices)
}

/// Each action as `time actor Call() for Goal() ...`.
fn rows(trace: &Trace) -> Vec<String> {
    let rows = trace.actions().map(|(entry, shown)| {
        let goals: String = shown.goals().map(|goal| format!(" for {goal}")).collect();
        format!("{} {} {}{goals}", trace.entries[entry].tick.time, shown.action.actor, shown.action)
    });
    rows.collect()
}

/// Imports a table that leaves nothing open.
#[track_caller]
fn check(text: &str, game: Option<&Game>, expected: &[&str]) -> Imported {
    let imported = import(text, game, &Choices::default()).unwrap();
    assert_eq!(rows(&imported.trace), expected, "{text}");
    assert_eq!(imported.trace.problems(game.or(imported.game.as_ref()).unwrap()), []);
    imported
}

#[track_caller]
fn check_refusal(text: &str, game: Option<&Game>, parts: &[&str]) {
    crate::program::assert_mentions(
        &import(text, game, &Choices::default()).unwrap_err().to_string(),
        parts,
    );
}
