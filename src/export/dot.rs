//! The hierarchy for Graphviz: a table for each goal, and an edge from each step to the goal that
//! it calls.

use std::fmt::Write;

use super::{
    graph::{EdgeKind, Graph},
    markup::{FAINT_INK, INK, PANEL, RULE_LINE, escaped, goal_colour},
    outline::{DEFAULT_COLUMNS, GoalOutline, Notation, StepOutline, outline},
};
use crate::library::Library;

pub(super) fn render(library: &Library) -> String {
    let goals = outline(library, Notation::Script, DEFAULT_COLUMNS);
    let Graph { nodes, edges, .. } = Graph::of(library);
    let recursions = edges.iter().filter(|edge| edge.kind == EdgeKind::Recursion);
    let recursive: Vec<_> = recursions.filter_map(|edge| nodes[edge.from].step).collect();
    let colour = |goal: usize| goal_colour(&library.game, &goals[goal].name);
    let mut dot = format!(
        "digraph behaviors {{\n  graph [rankdir=LR, ranksep=0.9, nodesep=0.4, pad=0.3];\n  \
         node [shape=plain, fontname=\"DejaVu Sans Mono\", fontsize=11, fontcolor=\"{INK}\"];\n  \
         edge [arrowsize=0.7];\n"
    );
    for (index, goal) in goals.iter().enumerate() {
        let _ = writeln!(dot, "  goal{index} [label=<\n{}  >];", table(goal, colour(index)));
    }
    for (caller, goal) in goals.iter().enumerate() {
        for (port, step) in goal.behaviors.iter().flat_map(|behavior| &behavior.steps).enumerate() {
            if let Some(callee) = step.calls {
                // Graphviz takes a line that runs backwards between ports through other tables.
                let (ends, style) = if recursive.contains(&step.id) {
                    (format!("goal{caller} -> goal{callee}"), ", style=dashed, constraint=false")
                } else {
                    (format!("goal{caller}:step{port}:e -> goal{callee}:heading:w"), "")
                };
                let _ = writeln!(dot, "  {ends} [color=\"{}\"{style}];", colour(callee));
            }
        }
    }
    dot + "}\n"
}

fn table(goal: &GoalOutline, colour: &str) -> String {
    let faint = |lines: &[String]| format!("<font color=\"{FAINT_INK}\">{}</font>", text(lines));
    let band = |style: &str, content: String| {
        format!("<td colspan=\"2\" align=\"left\" {style}>{content}</td>")
    };
    let heading = format!("<font color=\"white\"><b>{}</b></font>", text(&goal.heading));
    let mut rows = vec![
        band(&format!("port=\"heading\" bgcolor=\"{colour}\""), heading),
        band(&format!("bgcolor=\"{PANEL}\""), faint(&goal.note)),
    ];
    let ruled = format!("border=\"1\" sides=\"t\" color=\"{RULE_LINE}\"");
    let mut port = 0;
    for behavior in &goal.behaviors {
        rows.push(band(&format!("bgcolor=\"{PANEL}\" {ruled}"), faint(&behavior.caption)));
        for (index, step) in behavior.steps.iter().enumerate() {
            rows.push(format!(
                "<td align=\"left\" {ruled}>{}</td><td port=\"step{port}\" align=\"left\" {ruled}>{}</td>",
                faint(&[order(index, step)]),
                text(&step.lines)
            ));
            port += 1;
        }
    }
    format!(
        "    <table border=\"1\" color=\"{colour}\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"5\">\n      \
         <tr>{}</tr>\n    </table>\n",
        rows.join("</tr>\n      <tr>")
    )
}

/// A step's number, and those of the steps that it follows.
fn order(index: usize, step: &StepOutline) -> String {
    let earlier: Vec<String> = step.after.iter().map(|earlier| (earlier + 1).to_string()).collect();
    if earlier.is_empty() {
        (index + 1).to_string()
    } else {
        format!("{} after {}", index + 1, earlier.join(", "))
    }
}

/// Graphviz reads `\N` and the like as commands even within a table.
fn text(lines: &[String]) -> String {
    lines.iter().map(|line| escaped(line).replace('\\', "\\\\") + "<br align=\"left\"/>").collect()
}
