//! The results of `practice` and `rehearse`, as text.

use std::path::Path;

use crate::{
    environment::{Coverage, Environment, LevelResults, LevelScore},
    game::count,
    learn::rounded,
    practice::{Finding, Practised},
};

/// How many failing behaviors and steps are listed.
const MAX_FAILING: usize = 8;
/// How many of the worst levels, and of the moments that a change contradicts.
const MAX_EXAMPLES: usize = 3;

pub(super) fn findings(practised: &Practised, output: &Path) -> String {
    let (output, games) = (output.display(), count(practised.played, "game"));
    match (practised.stopped, practised.findings.len()) {
        (Some(why), _) => {
            format!(
                "{output}: unchanged, since {why} after {games}, before any change was confirmed\n"
            )
        }
        (None, 0) => {
            format!("{output}: unchanged, since nothing was better beyond chance in {games}\n")
        }
        (None, changes) => {
            let listed: String =
                (1..).zip(&practised.findings).map(|(number, it)| finding(number, it)).collect();
            format!("{listed}{output}: {} from {games}\n", count(changes, "change"))
        }
    }
}

fn finding(number: usize, finding: &Finding) -> String {
    let mut lines = vec![format!("{number}. {}", finding.summary())];
    lines.extend(finding.rearrangements.iter().cloned());
    for steps in finding.steps.chunk_by(|a, b| a.heading == b.heading) {
        lines.push(format!("in {}", steps[0].heading));
        for step in steps {
            lines.extend(step.before.iter().map(|line| format!("- {line}")));
            lines.extend(step.after.iter().map(|line| format!("+ {line}")));
        }
    }
    lines.extend(finding.contradicts.iter().take(MAX_EXAMPLES).map(|it| format!("against {it}")));
    lines.join("\n   ") + "\n\n"
}

pub(super) fn levels(
    environment: &dyn Environment,
    results: &LevelResults,
    earlier: Option<&LevelResults>,
) -> String {
    let Some(score) = LevelScore::mean(&results.levels) else {
        return "No level gave a score.\n".into();
    };
    let levels = count(score.count, "level");
    let mut text = format!("Score: {score} on {levels} (95% interval {})\n", score.interval());
    if let Some(gain) = earlier.and_then(|it| LevelScore::gain(&results.levels, &it.levels)) {
        text += &format!("Change: {}\n", gain.as_change());
    }
    text += "Worst:\n";
    for (it, score) in LevelScore::worst_first(&results.levels).into_iter().take(MAX_EXAMPLES) {
        text += &format!("  {} in {}\n", rounded(score, 3), environment.level_name(it.level));
    }
    text
}

pub(in crate::cli) fn coverage(Coverage { never_ran, failing }: &Coverage) -> String {
    let listed = |heading: &str, none: &str, lines: Vec<String>| {
        if lines.is_empty() {
            format!("{none}\n")
        } else {
            format!("{heading}\n  {}\n", lines.join("\n  "))
        }
    };
    let failures =
        failing.iter().map(|it| format!("{} of {}  {}", it.tally.failed, it.tally.ran, it.label));
    format!(
        "\n{}{}",
        listed(
            "Never ran:",
            "Every behavior and step ran.",
            never_ran.iter().map(|it| it.label.clone()).collect()
        ),
        listed("Failed most:", "Nothing failed.", failures.take(MAX_FAILING).collect())
    )
}
