//! Whatever things are called, an export has the structure that we gave it, and their names in it as text.

use playact::internal::{
    drama::{
        Drama,
        tree::{Flag, TrainingSet, Tree},
    },
    export::{
        Format,
        leverage::{arff, tree_dot},
        render,
    },
    game::{
        ActionType, Expr, Game, GoalType, Name, Param, ParamType, Value,
        expr::{Word, is_unprintable},
    },
    library::{Argument, Behavior, Evidence, Id, Library, Performer, Question, Step, Task, script},
};
use proptest::{array::uniform, prelude::*};
use quick_xml::{Reader, escape::unescape, events::Event};
use serde_json::json;

use super::odd_text;
use crate::{seeded::config, written::library_from_script};

/// One behavior, with the given text wherever an author or a game can put any.
fn library(texts: &[String; 9]) -> Library {
    let [game, goal, action, param, kind, attribute, said, title, note] = texts;
    let callable = |text: &str, mark: &str| {
        Name::from(format!("{mark}{}{mark}", text.replace(['(', ')'], "")))
    };
    let (goal, action) = (callable(goal, "g"), callable(action, "a"));
    let params = vec![Param::new(param.as_str(), ParamType::Text)];
    let owned = Expr::Name(param.as_str().into()).dot(Name::from(attribute.as_str()));
    let listed = Expr::Const(Value::from(vec![Value::from(said.as_str())]));
    let step = |id: usize, task, description| Step {
        args: vec![Argument { description, alias: None, evidence: Evidence::default() }],
        guard: Some(owned.clone()),
        by: Performer::Kinds(vec![kind.as_str().into()]),
        note: note.clone(),
        corrections: vec![note.as_str().into()],
        ..Step::new(Id::of(id), task, [])
    };
    let advice = format!("Or {}", note.repeat(20));
    let mut behavior = Behavior {
        goal: goal.clone(),
        name: title.clone(),
        note: note.clone(),
        steps: vec![
            step(1, Task::Action(action.clone()), Expr::constant(said.as_str())),
            step(2, Task::Goal(goal.clone()), listed),
        ],
        questions: vec![Question { step: Id::of(1), taken: Expr::TRUE, other: Expr::TRUE, advice }],
        left_out: vec![(action.clone(), 1)],
        ..Behavior::default()
    };
    behavior.put_in_sequence();
    let game = Game {
        name: callable(game, "n"),
        actions: vec![ActionType { name: action, params: params.clone(), ..ActionType::default() }],
        goals: vec![GoalType { name: goal, params, ..GoalType::default() }],
        ..Game::default()
    };
    Library { behaviors: vec![behavior], ..Library::empty(game) }
}

/// The text of well-formed XML that has only these elements.
#[track_caller]
fn text_of(xml: &str, elements: &str) -> String {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.name().as_ref().to_owned();
                assert!(elements.split(' ').any(|known| known == name), "{name} in {xml}");
            }
            Event::End(_) | Event::Text(_) | Event::GeneralRef(_) => {}
            Event::Eof => break,
            other => panic!("{other:?} in {xml}"),
        }
    }
    assert!(!xml.contains(|it: char| it.is_control() && it != '\n' || it == '\u{ffff}'), "{xml}");
    let between_tags = xml.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    unescape(&between_tags.collect::<String>()).unwrap().into_owned()
}

/// Without what a picture may break a line at, or cannot show.
fn legible(text: &str) -> String {
    text.replace(
        |it: char| it.is_whitespace() || it.is_control() || ('\u{fffd}'..='\u{ffff}').contains(&it),
        "",
    )
}

/// Three plot points and an action, with these in their names.
fn drama(names: &[String; 4]) -> Drama {
    let [first, second, third, action] =
        [0, 1, 2, 3].map(|at| format!("{}{at}", names[at].replace(char::is_control, "")));
    let file = json!({
        "format": "playact-drama/1",
        "name": "odd",
        "points": [{"name": first}, {"name": second}, {"name": third, "after": [first], "ending": true}],
        "actions": [{"name": action, "does": "cause", "point": second}],
    });
    Drama::from_json(&file.to_string()).unwrap()
}

/// A row for each choice.
fn training_set(drama: &Drama) -> TrainingSet {
    let mut table = TrainingSet::of(drama, &Flag::all(drama), &[]);
    for class in 0..table.class_names.len() {
        table.push((0..).map(|column| column % 2 == class), class);
    }
    table
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_script_reads_back_the_same_and_has_no_line_but_ours(texts in uniform::<_, 9>(odd_text())) {
        let library = library(&texts);
        let text = script::text(&library);
        prop_assert!(!text.contains(|letter| is_unprintable(letter) && letter != '\n'), "{}", text);
        let read = library_from_script(&text, &library.game).unwrap_or_else(|errors| panic!("{errors:?} in:\n{text}"));
        let running = |library: &Library| -> Vec<_> {
            let step = |it: &Step| (it.task.clone(), it.guard.clone(), it.by.clone(), it.args[0].description.clone());
            let behavior = |it: Behavior| (it.steps.iter().map(step).collect::<Vec<_>>(), it.goal, it.name);
            library.edited_behaviors().into_iter().map(behavior).collect()
        };
        prop_assert_eq!(running(&read), running(&library), "{}", text);
    }

    #[test]
    fn the_pictures_of_a_library_show_every_name_as_text(texts in uniform::<_, 9>(odd_text())) {
        let library = library(&texts);
        let svg = text_of(&render(&library, Format::Svg), "svg title rect path text polyline polygon");
        let dot = render(&library, Format::Dot);
        let (label, edges) = dot.split_once("[label=<\n").unwrap().1.split_once("  >];\n").unwrap();
        prop_assert_eq!(edges.lines().count(), 2);
        let label = text_of(label, "table tr td font b br");
        prop_assert!(!label.replace("\\\\", "").contains('\\'), "{}", label);
        let behavior = &library.behaviors[0];
        let wanted = [Word(&behavior.goal).to_string(), behavior.name.clone(), script::statement(&behavior.steps[0])];
        for (shown, wanted) in [svg, label.replace("\\\\", "\\")].iter().flat_map(|it| wanted.iter().map(move |part| (it, part))) {
            prop_assert!(legible(shown).contains(&legible(wanted)), "{} is not in {}", wanted, shown);
        }
    }

    #[test]
    fn a_tree_has_its_names_in_labels_alone(names in uniform::<_, 4>(odd_text())) {
        let drama = drama(&names);
        let tree = Tree::test(Flag::Before(0, 1), Tree::leaf(drama.choices().collect()), Tree::leaf(Vec::new()));
        let dot = tree_dot(&tree, &drama);
        let labels: Vec<&str> = dot.split('"').skip(1).step_by(2).collect();
        prop_assert_eq!((labels.len(), dot.lines().count()), (3, 7), "{}", dot);
        for (label, node) in labels.into_iter().zip(tree.nodes()) {
            prop_assert!(!label.replace("\\\\", "").contains('\\'), "{}", label);
            prop_assert_eq!(legible(&unescape(label).unwrap().replace("\\\\", "\\")), legible(&node.words(&drama)));
        }
    }

    #[test]
    fn a_training_set_reads_back_the_same_from_arff(names in uniform::<_, 4>(odd_text()), relation in odd_text()) {
        let table = training_set(&drama(&names));
        prop_assert_eq!(arff::read(&arff::write(&table, &relation)).map(|(table, _)| table), Ok(table));
    }

    #[test]
    fn a_training_set_has_no_formula_in_csv(names in uniform::<_, 4>(odd_text())) {
        let table = training_set(&drama(&names));
        let text = arff::write_csv(&table);
        let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
        prop_assert_eq!(rows.len(), table.class_names.len());
        for (row, name) in rows.iter().zip(&table.class_names) {
            let cell = &row[table.headings.len()];
            let is_harmless = !cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.parse::<f64>().is_ok();
            prop_assert!(is_harmless && (cell == name || cell.strip_prefix('\'') == Some(name.as_str())), "{}", cell);
        }
    }
}

#[test]
fn no_line_is_longer_than_graphviz_reads() {
    let long = "荷&".repeat(9000);
    let drama = drama(&std::array::from_fn(|_| long.clone()));
    let tree = tree_dot(&Tree::leaf(drama.choices().collect()), &drama);
    let graph = render(
        &library(&std::array::from_fn(|at| if at == 8 { String::new() } else { long.clone() })),
        Format::Dot,
    );
    assert!(tree.split("\\n").chain(graph.split('<')).all(|line| line.len() < 16_000));
}

#[test]
fn no_two_columns_have_one_heading() {
    let points = ["a:b", "c", "a", "b:c"].map(|name| json!({"name": name, "ending": name == "c"}));
    let drama = Drama::from_json(
        &json!({"format": "playact-drama/1", "name": "", "points": points}).to_string(),
    )
    .unwrap();
    let headings = training_set(&drama).headings;
    assert_eq!(headings.iter().collect::<std::collections::BTreeSet<_>>().len(), headings.len());
}
