//! What the benchmark prints.

use playact::internal::learn::Prior;

use super::{
    TARGET,
    row::{Row, Trial, mean, mean_score},
};

/// A smaller loss prints as 0.00, and names no game.
const LEAST_LOSS: f64 = 0.005;

pub fn print_heading() {
    println!(
        "{:32}{:>8}{:>7}{:>7}{:>8}{:>7}{:>9}{:>10}",
        "", "written", "mean", "worst", "spread", "lines", "matched", "learn, ms"
    );
}

pub fn print_row(row: &Row<'_>, trials: &[Trial]) {
    let (name, written, score) = (row.name(), row.exam.written_score(), mean_score(trials));
    let worst = trials.iter().map(|trial| trial.score).fold(1.0, f64::min);
    let spread = trials.iter().map(|trial| trial.score).fold(0.0, f64::max) - worst;
    let lines = trials.iter().map(|trial| lines_of_code(&trial.script)).max().unwrap_or_default();
    let decisions: usize = trials.iter().map(|trial| trial.decisions).sum();
    let matched =
        trials.iter().map(|trial| trial.matched).sum::<usize>() as f64 / decisions.max(1) as f64;
    let time = 1e3 * mean(trials.iter().map(|trial| trial.seconds_to_learn));
    let verdict = if score < TARGET { format!("  under {TARGET}") } else { String::new() };
    println!(
        "{name:32}{written:8.2}{score:7.2}{worst:7.2}{spread:8.2}{lines:7}{matched:9.2}{time:10.0}{verdict}"
    );
}

/// Without the first line, blank lines and comments.
fn lines_of_code(script: &str) -> usize {
    script
        .lines()
        .skip(1)
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .count()
}

pub fn print_scripts(trials: &[Trial]) {
    for (number, Trial { score, matched, decisions, script, .. }) in (1..).zip(trials) {
        println!(
            "\n# Set {number} scores {score:.2}, and matches {matched} of {decisions} decisions.\n{script}"
        );
    }
}

/// Learns every row again without each prior. `means` are the rows' scores with all of them.
pub fn print_priors(rows: &[Row<'_>], means: &[f64]) {
    let demonstrations: Vec<_> = rows.iter().map(Row::demonstrations).collect();
    println!("\n{:12}{:>7}  {:18}reason", "without", "change", "loses most");
    for prior in Prior::ALL {
        let mut changes = Vec::new();
        for ((row, traces), before) in rows.iter().zip(&demonstrations).zip(means) {
            changes.push((
                row.exam.game.name.as_str(),
                mean_score(&row.trials(traces, Some(prior))) - before,
            ));
        }
        let (mut loser, mut least_change) = (String::new(), -LEAST_LOSS);
        for of_game in changes.chunk_by(|a, b| a.0 == b.0) {
            let change = mean(of_game.iter().map(|(_, change)| *change));
            if change < least_change {
                (loser, least_change) = (format!("{} {change:+.2}", of_game[0].0), change);
            }
        }
        let change = mean(changes.iter().map(|(_, change)| *change));
        println!("{:12}{change:+7.3}  {loser:18}{}", format!("{prior:?}"), prior.reason());
    }
}
