//! The leverage experiment's results, as tables to read and as JSON.

use schemars::JsonSchema;
use serde::Serialize;

use super::tree_text;
use crate::{
    drama::{
        Drama,
        leverage::{Change, Complexity, Learned, Leverage, Summary, Variety, Version},
    },
    game::json::{self, Format},
};

/// The first column is set to the left, and the others to the right.
fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = [headings.iter().map(|heading| heading.to_string()).collect()]
        .into_iter()
        .chain(rows)
        .collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let cell = |(column, cell): (usize, &String)| match (column, width(column).unwrap_or(0)) {
        (0, width) => format!("{cell:width$}"),
        (_, width) => format!("  {cell:>width$}"),
    };
    rows.iter()
        .map(|row| {
            row.iter().enumerate().map(cell).collect::<String>().trim_end().to_string() + "\n"
        })
        .collect()
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn count(number: Option<usize>) -> String {
    number.map_or("-".into(), |number| number.to_string())
}

fn policy(name: &str, nodes: Option<usize>, summary: &Summary) -> Vec<String> {
    vec![
        name.into(),
        count(nodes),
        format!("{:.3}", summary.quality),
        format!("{:.1}", summary.percentile),
    ]
}

fn complexity(drama: &Drama, found: &Complexity) -> String {
    let plain = found.policies().take(2).map(|(name, summary)| policy(&name, None, summary));
    let trees = found.trees.iter().map(|learned| {
        let shares = [learned.kept, learned.agreement, learned.overruled].map(percent);
        [policy(&learned.name(), Some(learned.nodes), &learned.summary), shares.into()].concat()
    });
    let headings =
        ["policy", "nodes", "quality", "percentile", "gain kept", "agreement", "overruled"];
    let (name, stories, rows) = (&drama.file().name, found.sweep.stories, found.training.len());
    let mut text = format!(
        "Complexity: {name}, learned from {stories} stories ({rows} decisions), tried on as many others\n"
    );
    text += &table(&headings, plain.chain(trees));
    if let Some(closest) = found.closest() {
        let enough = format!("keeps {:.0}% of the gain", 100.0 * found.sweep.close);
        let verdict = match found.is_close(closest) {
            true => format!("The smallest tree that {enough}"),
            false => format!("No tree of the sweep {enough}. The best"),
        };
        text +=
            &format!("\n{verdict} has {}:\n\n{}", closest.name(), tree_text(&closest.tree, drama));
    }
    text
}

fn change(leverage: &Leverage) -> String {
    let versions = leverage.versions.iter().map(|version| {
        let counts = [version.points, version.actions, version.rows].map(|count| count.to_string());
        let tree = [version.nodes.to_string(), percent(version.kept), count(version.noise)];
        [&[version.name.clone()][..], &counts, &[format!("{:.1}", version.percentile)], &tree]
            .concat()
    });
    let changes = leverage.changes.iter().map(|change| {
        vec![
            format!("{} to {}", change.from, change.to),
            change.drama_edits.to_string(),
            count(change.tree_edits),
        ]
    });
    let headings = [
        "version",
        "points",
        "actions",
        "decisions",
        "percentile",
        "nodes",
        "gain kept",
        "edits by chance",
    ];
    format!(
        "\nChange: the smallest tree that comes close, for each version\n{}\n{}",
        table(&headings, versions),
        table(&["change", "edits of the drama", "edits of the tree"], changes)
    )
}

pub fn report_text(drama: &Drama, leverage: &Leverage) -> String {
    let rows = leverage.variety.iter().map(|variety| {
        let summary = &variety.summary;
        let spread = vec![summary.distinct.to_string(), format!("{:.2}", summary.branching)];
        [policy(&variety.policy, variety.nodes, summary), spread].concat()
    });
    format!(
        "{}{}\nVariety: {} runs of each policy\n{}",
        complexity(drama, &leverage.complexity),
        if leverage.versions.is_empty() { String::new() } else { change(leverage) },
        leverage.variety.first().map_or(0, |variety| variety.summary.stories),
        table(&["policy", "nodes", "quality", "percentile", "distinct", "branching"], rows)
    )
}

const FORMAT: Format = Format { kind: "leverage", version: 1 };

#[derive(Serialize, JsonSchema)]
struct Report<'a> {
    format: String,
    /// The drama's name.
    drama: &'a str,
    complexity: Sizes<'a>,
    change: Edits<'a>,
    variety: &'a [Variety],
}

/// How large a tree has to be to do as well as the search.
#[derive(Serialize, JsonSchema)]
struct Sizes<'a> {
    /// How many of the search's decisions the trees were learned from.
    decisions: usize,
    none: &'a Summary,
    search: &'a Summary,
    trees: &'a [Learned],
    closest_leaf_size: Option<usize>,
}

/// How much of the tree changes with the drama.
#[derive(Serialize, JsonSchema)]
struct Edits<'a> {
    versions: &'a [Version],
    changes: &'a [Change],
}

pub fn report_json(drama: &Drama, leverage: &Leverage) -> String {
    let found = &leverage.complexity;
    json::line(&Report {
        format: FORMAT.tag(),
        drama: &drama.file().name,
        complexity: Sizes {
            decisions: found.training.len(),
            none: &found.none,
            search: &found.search,
            trees: &found.trees,
            closest_leaf_size: found.closest().and_then(|closest| closest.leaf_size),
        },
        change: Edits { versions: &leverage.versions, changes: &leverage.changes },
        variety: &leverage.variety,
    }) + "\n"
}

pub(crate) fn report_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    FORMAT.schema::<Report<'_>>(generator)
}
