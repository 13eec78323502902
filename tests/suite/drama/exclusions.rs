//! Plot points that rule out others.

use playact::{
    DramaManager, State,
    internal::drama::{Drama, DramaFile, Playthrough, Search, Sequential, check},
};
use rand::RngExt;
use serde_json::json;

use super::{
    fixture::{after, drama, duel, luck, random_dramas},
    rules::unfinished,
    search::brute_force,
};

fn next(events: &str) -> String {
    let drama = drama(&duel());
    let points = after(&drama, &format!("feast hunt {events}")).next();
    points.iter().map(|point| drama.point_name(point)).collect::<Vec<_>>().join(" ")
}

#[test]
fn before_works_one_way_and_an_exclusion_both_ways() {
    assert_eq!(next("insult"), "apology challenge");
    assert_eq!(next("insult apology"), "challenge");
    assert_eq!(next("insult challenge"), "spare slay");
    assert_eq!(next("insult challenge spare"), "peace");
    assert_eq!(next("insult challenge slay"), "exile");
}

#[test]
fn the_game_is_told_what_is_ruled_out_and_may_not_report_it() {
    let mut file = duel();
    for point in [3, 4] {
        file["points"][point]["when"] = json!("true");
    }
    file["points"].as_array_mut().unwrap().swap(3, 4);
    let policy = json!({"format": "playact-policy/1", "drama": "duel", "nodes": [{"do": []}]});
    let drama = playact::Drama::from_json(&file.to_string()).unwrap();
    let mut manager = DramaManager::with_policy(&drama, &policy.to_string()).unwrap();
    manager.report("insult").unwrap();
    let mut twin = manager.clone();
    assert_eq!(twin.observe(&State::default()).happened, ["apology", "challenge"]);
    for point in ["challenge", "slay"] {
        manager.report(point).unwrap();
    }
    twin.restore(&manager.save()).unwrap();
    assert_eq!(twin.denied().collect::<Vec<_>>(), ["apology", "spare"]);
    assert_eq!(twin.report("spare").unwrap_err().to_string(), "spare cannot happen after slay");
}

/// Whether some order of plot points gets stuck, by the documented rules alone.
fn gets_stuck(file: &DramaFile, story: &[&String]) -> bool {
    let has = |name: &String| story.contains(&name);
    let mut open = file.points.iter().filter(|point| {
        let excludes =
            |name: &&String| file.points[file.point(name).unwrap()].excludes.contains(&point.name);
        !has(&point.name)
            && point.after.iter().all(|need| need.names().iter().any(has))
            && !point.before.iter().chain(&point.excludes).any(has)
            && !story.iter().any(excludes)
    });
    open.clone().count() == 0
        || open.any(|point| !point.ending && gets_stuck(file, &[story, &[&point.name]].concat()))
}

#[test]
fn the_check_finds_exactly_the_dead_ends_and_no_legal_choice_makes_one() {
    let (mut luck, mut counts) = (luck(1), [0, 0]);
    for plain in random_dramas(6, 5).take(250) {
        let mut file = plain.file().clone();
        for _ in 0..2 {
            let (own, other) = (luck.random_range(0..6), luck.random_range(1..6));
            let point = &mut file.points[own];
            let names = if luck.random() { &mut point.before } else { &mut point.excludes };
            names.push(format!("p{}", (own + other) % 6));
        }
        let error = check(&file).into_iter().find(|it| it.is_error).map(|it| it.error.to_string());
        if error.as_ref().is_some_and(|error| error.contains("can never happen")) {
            continue;
        }
        assert_eq!(error.is_some(), gets_stuck(&file, &[]), "{error:?} {}", file.to_json());
        counts[usize::from(error.is_some())] += 1;
        if error.is_none() && counts[0] <= 60 {
            let drama = Drama::new(file).unwrap();
            let course = Playthrough::new(&drama);
            assert_eq!(unfinished(&drama, &course), 0, "{}", drama.file().to_json());
        }
    }
    assert!(counts.iter().all(|count| *count > 30), "{counts:?}");
}

#[test]
fn the_search_is_exact_with_exclusions() {
    let mut file = duel();
    file["weights"] = json!({"choices": 1, "manipulativity": 1});
    let drama = drama(&file);
    let search = Search::new(&drama, 0, &Sequential).unwrap().with_budget(u64::MAX);
    let course = after(&drama, "insult");
    let verdict = search.decide(&drama, &course, &Sequential).unwrap();
    assert!((verdict.value - brute_force(&drama, &course, verdict.choice)).abs() < 1e-9);
}
