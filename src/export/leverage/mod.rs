//! What the leverage experiment exports: its report, plots, training sets and trees.

pub mod arff;
mod plots;
mod report;

pub(crate) use report::report_schema;
pub use report::{report_json, report_text};

use crate::{
    drama::{
        Drama,
        leverage::Leverage,
        tree::{Flag, Node, TrainingSet, Tree},
    },
    export::escaped,
    load::drama::POLICY_ENDING,
};

/// A tree as an outline, and then as triggers.
pub fn tree_text(tree: &Tree, drama: &Drama) -> String {
    let outline: String = tree.outline(drama).iter().map(|line| format!("{line}\n")).collect();
    let triggers: Vec<String> =
        tree.triggers(drama).iter().map(|trigger| format!("{trigger}\n")).collect();
    format!(
        "{outline}\nAs triggers, of which there are {}:\n\n{}",
        triggers.len(),
        triggers.concat()
    )
}

/// Graphviz reads entities even in a plain label, takes `\N` and the like for commands, and refuses
/// a very long line.
fn label(words: &str) -> String {
    let letters: Vec<char> = words.chars().collect();
    let lines =
        letters.chunks(1000).map(|line| escaped(&String::from_iter(line)).replace('\\', "\\\\"));
    lines.collect::<Vec<_>>().join("\\n")
}

pub fn tree_dot(tree: &Tree, drama: &Drama) -> String {
    let node = |(at, node): (usize, &Node)| {
        let label = label(&node.words(drama));
        match node {
            Node::Leaf(_) => format!("  {at} [label=\"{label}\", shape=box];\n"),
            Node::Test { otherwise, .. } => {
                format!(
                    "  {at} [label=\"{label}\"];\n  {at} -> {} [label=yes];\n  {at} -> {otherwise} [label=no];\n",
                    at + 1
                )
            }
        }
    };
    format!(
        "digraph policy {{\n{}}}\n",
        tree.nodes().iter().enumerate().map(node).collect::<String>()
    )
}

/// The name and the text of each file that the experiment leaves.
pub fn exports(drama: &Drama, leverage: &Leverage) -> Vec<(String, String)> {
    let (found, flags) = (&leverage.complexity, Flag::of_history(drama));
    let mut files = vec![
        ("report.txt".into(), report_text(drama, leverage)),
        ("report.json".into(), report_json(drama, leverage)),
        ("quality.svg".into(), plots::quality(found)),
        ("variety.svg".into(), plots::variety(&leverage.variety)),
    ];
    files.extend(
        (!leverage.versions.is_empty())
            .then(|| ("change.svg".into(), plots::change(&leverage.versions))),
    );
    for (name, examples) in [("training", &found.training), ("held-out", &found.held_out)] {
        let table = TrainingSet::of(drama, &flags, examples);
        files.push((format!("{name}.arff"), arff::write(&table, &drama.file().name)));
        files.push((format!("{name}.csv"), arff::write_csv(&table)));
    }
    for learned in &found.trees {
        files.push((learned.name().replace(' ', "-") + POLICY_ENDING, learned.tree.to_json(drama)));
    }
    files.extend(
        found.closest().map(|closest| ("closest.dot".into(), tree_dot(&closest.tree, drama))),
    );
    files
}
