//! How well the learner does on small games, from three scripted demonstrations at a time.
//!
//! Run it with `cargo bench --bench lessons`. Words after `--` choose the rows that have them, but for these two:
//! `priors` also switches off each prior in turn, and `scripts` prints what was learned from each set.

#[path = "cast/clock.rs"]
mod clock;
#[path = "lessons/demonstrator.rs"]
mod demonstrator;
#[path = "lessons/exam.rs"]
mod exam;
#[path = "lessons/games/mod.rs"]
mod games;
#[path = "lessons/row.rs"]
mod row;
#[path = "lessons/rules.rs"]
mod rules;
#[path = "lessons/simulation.rs"]
mod simulation;
#[path = "lessons/tables.rs"]
mod tables;
#[path = "lessons/world.rs"]
mod world;

use std::process::ExitCode;

use self::{demonstrator::Style, exam::Exam, row::Row};

/// The least mean score of a game with any one demonstrator.
const TARGET: f64 = 0.85;

/// Removes a word from the list, and says whether it was there.
fn take_word(words: &mut Vec<String>, word: &str) -> bool {
    let before = words.len();
    words.retain(|it| it != word);
    words.len() < before
}

fn main() -> ExitCode {
    let args = std::env::args().skip(1).filter(|word| !word.starts_with("--"));
    let mut words: Vec<String> = args.map(|word| word.to_lowercase()).collect();
    let with_priors = take_word(&mut words, "priors");
    let with_scripts = take_word(&mut words, "scripts");

    let exams = games::ALL.map(Exam::new);
    let mut rows = Vec::new();
    for exam in &exams {
        for style in &Style::ALL {
            let row = Row { exam, style };
            if words.iter().all(|word| row.name().contains(word)) {
                rows.push(row);
            }
        }
    }
    if rows.is_empty() {
        eprintln!("no row has all of these words: {}", words.join(" "));
        return ExitCode::from(2);
    }

    tables::print_heading();
    let mut means = Vec::new();
    for row in &rows {
        let trials = row.trials(&row.demonstrations(), None);
        tables::print_row(row, &trials);
        if with_scripts {
            tables::print_scripts(&trials);
        }
        means.push(row::mean_score(&trials));
    }
    if with_priors {
        tables::print_priors(&rows, &means);
    }
    ExitCode::from(u8::from(means.iter().any(|mean| *mean < TARGET)))
}
