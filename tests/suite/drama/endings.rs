//! The balance of endings.

use playact::internal::drama::{Drama, Policy, Search, Sequential, Simulation, tree::Compilation};
use serde_json::json;

use super::fixture::{drama, duel};
use crate::program::{Folder, assert_mentions};

/// The share of the stories that end in exile.
fn exiled(drama: &Drama, policy: Policy) -> f64 {
    let stories = Simulation::new(drama, 600, 7).play(policy, &Sequential).unwrap();
    drama.ending_shares(&stories)[1].found
}

fn search(drama: &Drama) -> Search {
    Search::new(drama, 1000, &Sequential).unwrap()
}

#[test]
fn the_search_and_its_tree_keep_the_endings_near_their_shares() {
    let drama = drama(&duel());
    let search = search(&drama);
    let compilation = Compilation { stories: 400, rounds: 2, ..Compilation::default() };
    let tree = compilation.run(&drama, &search, &Sequential).unwrap().tree;
    for policy in [Policy::Search(&search), Policy::Tree(&tree)] {
        let share = exiled(&drama, policy);
        assert!((share - 2.0 / 3.0).abs() < 0.1, "{share}");
    }
}

#[test]
fn a_small_weight_does_not_outweigh_the_better_story() {
    let mut file = duel();
    file["weights"]["ending_balance"] = json!(0.1);
    let drama = drama(&file);
    assert!((exiled(&drama, Policy::None) - 0.5).abs() < 0.06);
    assert_eq!(exiled(&drama, Policy::Search(&search(&drama))), 0.0);
}

#[test]
fn the_command_prints_each_share() {
    let folder = Folder::new();
    folder.write("duel.drama.json", duel());
    let policy =
        json!({"format": "playact-policy/1", "drama": "duel", "nodes": [{"do": ["goad"]}]});
    folder.write("goad.policy.json", policy);
    let done = folder.run("drama endings duel.drama.json --policy goad.policy.json --stories 50");
    let printed = done.printed_with(0);
    let cells = |name| -> Vec<&str> {
        printed.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace().collect()
    };
    assert_eq!(
        [cells("exile")[1], cells("exile")[3], cells("balance")[2]],
        ["66.7%", "100.0%", "0.667"]
    );
    assert_mentions(&printed, &["no manager"]);
}
