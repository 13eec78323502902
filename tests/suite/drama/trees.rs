use playact::internal::{
    drama::{
        Drama, FinishedStory, Policy, Sequential, Simulation,
        leverage::{Qualities, Summary},
        tree::{Classifier, Flag, Node, TrainingSet, Tree, edit_distance},
    },
    export::leverage::{arff, tree_text},
};
use rand::{Rng, RngExt};
use serde_json::json;

use super::fixture::{after, drama, dungeon, heist, luck, random_dramas};

/// The class is 2 if the first flag holds, else 1 if the next two do, else 0; one row in ten is mislabelled.
fn noisy_table(seed: u64, rows: usize) -> TrainingSet {
    let luck = &mut luck(seed);
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    let mut table = TrainingSet::new(
        names(&["a", "it's, b", "c {d}", "e\\", "%f"]),
        names(&["none", "two words", "?"]),
    );
    for _ in 0..rows {
        let flags: [bool; 5] = luck.random();
        let class = if flags[0] { 2 } else { usize::from(flags[1] && flags[2]) };
        table.push(
            flags.into_iter(),
            if luck.random_bool(0.1) { luck.random_range(0..3) } else { class },
        );
    }
    table
}

#[test]
fn c45_finds_the_rule_and_prunes_the_noise() {
    let table = noisy_table(0, 3000);
    let tree = Classifier::learn(&table, 2);
    assert!(tree.size() == 7 && tree.accuracy(&noisy_table(1, 3000)) > 0.91, "{tree:?}");
    assert_eq!(Classifier::learn(&table, 1000).size(), 3);
    assert_eq!(Classifier::learn(&table, 1501), Classifier::Leaf(2));
}

#[test]
fn a_table_reads_back_from_arff_and_has_as_many_rows_in_csv() {
    let table = noisy_table(0, 50);
    let text = arff::write(&table, "a name");
    assert_eq!(arff::read(&text).unwrap().0, table);
    assert_eq!(
        arff::read(&format!(
            "% a note\r\n{}",
            text.replace('\n', " \r\n").replace("@data", "@DATA")
        ))
        .unwrap()
        .0,
        table
    );
    let csv = arff::write_csv(&table);
    assert!(
        csv.starts_with(r#""a","it's, b","c {d}","e\","'%f","action""#)
            && csv.lines().count() == 51
    );
    let refusal = |text: &str| arff::read(text).err().unwrap().to_string();
    assert_eq!(refusal(&format!("{text}0,1\n")), "line 61: this row has fewer than 6 values");
    assert_eq!(
        refusal(&format!("{text}2,1,0,0,0,none\n")),
        "line 61: a cannot be 2, but only 0 or 1"
    );
    assert_eq!(
        refusal("@attribute x numeric"),
        "line 1: x must list its values in braces, as in {0,1}"
    );
}

fn random_tree(drama: &Drama, luck: &mut impl Rng, depth: usize) -> Tree {
    if depth == 0 || luck.random_bool(0.3) {
        let choice = |_| drama.choices().nth(luck.random_range(1..drama.choices().len())).unwrap();
        return Tree::leaf((0..1 + depth % 3).map(choice).collect());
    }
    let flags = Flag::all(drama);
    let flag = flags[luck.random_range(0..if depth < 3 { 3 } else { flags.len() })];
    Tree::test(flag, random_tree(drama, luck, depth - 1), random_tree(drama, luck, depth - 1))
}

#[test]
fn whatever_a_tree_asks_for_its_moves_are_legal_and_its_stories_end() {
    let luck = &mut luck(0);
    for drama in random_dramas(8, 16).take(40).chain([dungeon("small"), dungeon("large")]) {
        let tree = random_tree(&drama, luck, 7);
        assert_eq!(Tree::from_json(&tree.to_json(&drama), &drama).unwrap(), tree);
        for story in Simulation::new(&drama, 40, 0).play(Policy::Tree(&tree), &Sequential).unwrap()
        {
            let steps = story.points.iter().enumerate().map(|(at, point)| {
                let choice = story.choices.get(at).map_or("", |choice| drama.choice_name(*choice));
                format!("{} {choice} ", drama.point_name((*point).into()))
            });
            assert!(after(&drama, &steps.collect::<String>()).is_over());
        }
    }
}

fn policy(nodes: serde_json::Value) -> Result<Tree, String> {
    let text = json!({"format": "playact-policy/1", "drama": "heist", "nodes": nodes}).to_string();
    Tree::from_json(&text, &drama(&heist())).map_err(|error| error.to_string())
}

#[test]
fn a_tree_that_only_denies_is_made_to_re_enable() {
    let (drama, tree) = (drama(&heist()), policy(json!([{"do": ["lock"]}])).unwrap());
    let choice = |events| drama.choice_name(tree.decide(&drama, &after(&drama, events)));
    assert_eq!(choice("key"), "none");
    assert_eq!(choice("key door"), "lock");
    assert_eq!(choice("key door lock tip crowbar"), "unlock");
}

#[test]
fn a_policy_that_is_no_tree_or_is_for_another_drama_is_refused() {
    let (test, leaf) = (json!({"if": {"happened": "key"}}), json!({"do": []}));
    assert_eq!(
        policy(json!([test, leaf])),
        Err("node 1: this test needs two branches after it".into())
    );
    assert_eq!(
        policy(json!([leaf, leaf])),
        Err("node 2: the tree is complete before this node".into())
    );
    assert_eq!(policy(json!([])), Err("the tree has no nodes".into()));
    assert!(
        policy(json!([{"do": ["fly"]}])).unwrap_err().starts_with("node 1: there is no action fly")
    );
}

#[test]
fn a_tree_reads_as_an_outline_and_as_triggers() {
    let tree = policy(json!([
        {"if": {"happened": "key"}},
        {"if": {"before": ["tip", "key"]}}, {"do": ["patrol", "drop"]}, {"do": []},
        {"if": {"used": "glint"}}, {"do": []}, {"do": ["glint"]},
    ]));
    let expected = "\
if key has happened
  if key has come after tip
    do patrol, or else drop
  else do nothing
else if glint has been used
  do nothing
else do glint

As triggers, of which there are 2:

when key has come after tip
  do patrol, or else drop
when key has not happened
  and glint has not been used
  do glint
";
    assert_eq!(tree_text(&tree.unwrap(), &drama(&heist())), expected);
}

/// The definition of edit distance, on forests given by their roots.
fn slow_distance((a, b): (&Tree, &Tree), from: &[usize], to: &[usize], drama: &Drama) -> usize {
    let children = |tree: &Tree, at: usize| match tree.nodes()[at] {
        Node::Test { otherwise, .. } => vec![at + 1, otherwise],
        Node::Leaf(_) => Vec::new(),
    };
    let distance = |from: &[usize], to: &[usize]| slow_distance((a, b), from, to, drama);
    let deleting = from
        .split_last()
        .map(|(last, rest)| 1 + distance(&[rest, &children(a, *last)].concat(), to));
    let inserting = to
        .split_last()
        .map(|(last, rest)| 1 + distance(from, &[rest, &children(b, *last)].concat()));
    let matching = from.split_last().zip(to.split_last()).map(|((i, from), (j, to))| {
        let relabelling = usize::from(a.nodes()[*i].words(drama) != b.nodes()[*j].words(drama));
        relabelling + distance(from, to) + distance(&children(a, *i), &children(b, *j))
    });
    [deleting, inserting, matching].into_iter().flatten().min().unwrap_or(0)
}

#[test]
fn edit_distance_equals_its_definition() {
    let (drama, luck) = (drama(&heist()), &mut luck(0));
    for _ in 0..25 {
        let (a, b) = (random_tree(&drama, luck, 2), random_tree(&drama, luck, 2));
        assert_eq!(
            edit_distance((&a, &drama), (&b, &drama)),
            Some(slow_distance((&a, &b), &[0], &[0], &drama))
        );
    }
    let large = random_tree(&drama, luck, 9);
    let larger = Tree::test(Flag::Used(0), Tree::leaf(Vec::new()), large.clone());
    assert_eq!(edit_distance((&large, &drama), (&larger, &drama)), Some(2));
}

#[test]
fn a_summary_counts_distinct_stories_and_their_branching() {
    let story = |(points, quality): (&[u8], f64)| FinishedStory {
        points: points.into(),
        quality,
        ..FinishedStory::default()
    };
    let stories = [(&[0, 1][..], 0.1), (&[0, 1], 0.1), (&[0, 2], 0.5), (&[1, 2], 0.9)].map(story);
    let summary = Summary::of(&stories, &Qualities::of(&stories));
    // Two ways to begin for all four, then two ways on for three of them and one for the last.
    assert_eq!((summary.distinct, summary.branching), (3, (8.0 + 6.0 + 1.0) / 8.0));
    assert_eq!((summary.quality, summary.percentile, summary.histogram[5]), (0.4, 50.0, 0.5));
}

#[test]
fn a_held_out_file_is_read_by_the_names_of_its_attributes_and_values() {
    let folder = crate::program::Folder::new();
    let rows = |row: fn(u8, u8, &str) -> String| -> String {
        (0..16).map(|n| row(n % 2, n / 2 % 2, if n % 2 == 1 { "run" } else { "rest" })).collect()
    };
    let header =
        "@attribute foe {0,1}\n@attribute rain {0,1}\n@attribute action {rest,run}\n@data\n";
    folder.write(
        "a.arff",
        header.to_string() + &rows(|foe, rain, class| format!("{foe},{rain},{class}\n")),
    );
    let header =
        "@attribute rain {0,1}\n@attribute foe {1,0}\n@attribute action {run,rest}\n@data\n";
    folder.write(
        "b.arff",
        header.to_string() + &rows(|foe, rain, class| format!("{rain},{foe},{class}\n")),
    );
    for command in ["drama classify a.arff --test b.arff", "drama classify b.arff --test a.arff"] {
        crate::program::assert_mentions(
            &folder.run(command).printed_with(0),
            &["held-out accuracy: 100.00%"],
        );
    }
    folder.write(
        "c.arff",
        folder.read("a.arff").replace("foe {0,1}", "foe {no,yes}").replace("\n0,", "\nno,"),
    );
    let refusal = folder.run("drama classify a.arff --test c.arff").printed_with(2);
    crate::program::assert_mentions(&refusal, &["c.arff: line 5", "foe cannot be no"]);
}
