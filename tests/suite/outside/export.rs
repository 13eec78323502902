use playact::internal::{
    export::{
        Format,
        graph::{EdgeKind, Graph, NodeKind, Rect},
        render,
    },
    game::{Game, GoalType},
    library::{Behavior, Id, Library, Step, Task},
};
use proptest::prelude::*;
use quick_xml::events::Event;

use super::fixture::{self, assert_mentions};

#[test]
fn each_format_is_written_to_a_file_or_printed() {
    let folder = fixture::folder();
    for (format, start) in
        [("json", "{"), ("script", "script 2 for farm"), ("dot", "digraph"), ("svg", "<svg")]
    {
        assert_eq!(
            folder.run(&format!("export farm.library.json --format {format} -o out/{format}")).code,
            0
        );
        let text = folder.read(&format!("out/{format}"));
        assert!(text.starts_with(start), "{text}");
        assert_mentions(&text, &["Harvest", "Tend", "crop.dry"]);
        assert_eq!(folder.run(&format!("export farm.library.json --format {format}")).output, text);
    }
    assert_eq!(Library::from_json(&folder.read("out/json")).unwrap(), *fixture::library());
}

#[test]
fn an_export_does_not_replace_its_library_by_less() {
    let folder = fixture::folder();
    for arguments in [
        "--shipping -o ./farm.library.json",
        "--format svg -o farm.library.json",
        "--format dot --shipping",
    ] {
        assert_eq!(folder.run(&format!("export farm.library.json {arguments}")).code, 2);
    }
    assert_eq!(folder.read("farm.library.json"), fixture::library_json().to_string());
}

#[test]
fn a_users_text_stays_text() {
    let text =
        fixture::library_json().to_string().replace("Tend", r#"</text><script>\"&\\N\u0007"#);
    let library = Library::from_json(&text).unwrap();
    for format in [Format::Svg, Format::Dot] {
        let markup = render(&library, format);
        assert_mentions(&markup, &["&lt;/text&gt;&lt;script&gt;&quot;&amp;"]);
        assert!(!markup.contains("<script>") && !markup.contains('\u{7}'));
    }
    assert_mentions(&render(&library, Format::Dot), &[r"\\N"]);
    let svg = render(&library, Format::Svg);
    let mut reader = quick_xml::Reader::from_str(&svg);
    while reader.read_event().unwrap() != Event::Eof {}
}

#[test]
fn the_graph_has_calls_order_and_recursion() {
    let graph = Graph::of(&fixture::library());
    let ends = |kind| {
        let edges = graph.edges.iter().filter(|edge| edge.kind == kind);
        edges
            .map(|edge| [edge.from, edge.to].map(|node| graph.nodes[node].lines[0].as_str()))
            .collect::<Vec<_>>()
    };
    assert_eq!(ends(EdgeKind::Order), [["if crop.dry: Water(crop)", "Pick(crop)"]]);
    assert_eq!(ends(EdgeKind::Recursion), [["Dither()", "Dither()"]]);
    assert!(
        matches!(ends(EdgeKind::Call)[..], [[step, "Tend(crop)"]] if step.starts_with("repeat Tend("))
    );
}

#[test]
fn a_library_without_goals_still_exports() {
    for format in Format::ALL {
        assert!(!render(&Library::default(), format).is_empty());
    }
}

/// A library in which goal `n` calls the goals in `calls[n]`.
fn calling(calls: &[Vec<usize>]) -> Library {
    let name = |goal: usize| format!("Goal{}", "s".repeat(goal % calls.len())).into();
    let goals =
        (0..calls.len()).map(|goal| GoalType { name: name(goal), ..GoalType::default() }).collect();
    let behavior = |(goal, callees): (usize, &Vec<usize>)| {
        let step = |(index, callee): (usize, &usize)| {
            Step::new(Id::of(goal * 9 + index), Task::Goal(name(*callee)), [])
        };
        Behavior {
            goal: name(goal),
            steps: callees.iter().enumerate().map(step).collect(),
            ..Behavior::default()
        }
    };
    let behaviors = calls.iter().enumerate().map(behavior).collect();
    Library { behaviors, ..Library::empty(Game { goals, ..Game::default() }) }
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn panels_keep_apart_and_calls_go_round_them(calls in prop::collection::vec(prop::collection::vec(0..12usize, 0..5), 1..12)) {
        let graph = Graph::of(&calling(&calls));
        let panels: Vec<Rect> = graph.nodes.iter().filter(|it| it.kind == NodeKind::Panel).map(|it| it.rect).collect();
        prop_assert_eq!((panels.len(), graph.edges.len()), (calls.len(), calls.concat().len()));
        for (index, a) in panels.iter().enumerate() {
            prop_assert!(a.x > 0.0 && a.y > 0.0 && a.right() < graph.size[0] && a.bottom() < graph.size[1]);
            let meets = |b: &Rect| a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
            prop_assert!(!panels[..index].iter().any(meets));
            let within = |[x, y]: [f32; 2]| a.x + 0.1 < x && x < a.right() - 0.1 && a.y < y && y < a.bottom();
            // The first piece of a call runs from its step to the edge of its own panel.
            let mut pieces = graph.edges.iter().flat_map(|edge| edge.points[1..].windows(2));
            prop_assert!(!pieces.any(|ends| within([0, 1].map(|axis| ends[0][axis].midpoint(ends[1][axis])))));
        }
    }
}
