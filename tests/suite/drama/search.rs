use playact::internal::{
    drama::{
        Cancelled, Drama, ManagerChoice, Playthrough, Policy, Search, Sequential, Simulation,
        leverage::{Qualities, Summary, Sweep},
    },
    project::Threads,
};

use super::fixture::{after, dungeon, random_dramas};

/// Expectimax with no memory, no sampling and no pruning.
pub fn brute_force(drama: &Drama, course: &Playthrough, choice: ManagerChoice) -> f64 {
    let mut course = course.clone();
    course.take(drama, choice);
    let outcome = |point| {
        let mut course = course.clone();
        course.happen(drama, point);
        let values = course.legal(drama).map(|choice| brute_force(drama, &course, choice));
        values.reduce(f64::max).unwrap_or_else(|| drama.quality(&course))
    };
    drama.file().player.odds(drama, &course).map(|(point, odds)| odds * outcome(point)).sum()
}

/// The stories after one plot point.
fn openings(drama: &Drama) -> Vec<Playthrough> {
    let firsts =
        Playthrough::new(drama).next().iter().map(|point| after(drama, drama.point_name(point)));
    firsts.filter(|course| !course.is_over()).collect()
}

#[test]
fn the_value_of_a_small_story_equals_brute_force() {
    let mut interventions = 0;
    for drama in random_dramas(5, 8).take(25).chain(random_dramas(7, 5).take(4)) {
        let search = Search::new(&drama, 0, &Sequential).unwrap().with_budget(u64::MAX);
        for course in openings(&drama) {
            let verdict = search.decide(&drama, &course, &Sequential).unwrap();
            let best = course
                .legal(&drama)
                .map(|choice| brute_force(&drama, &course, choice))
                .fold(0.0, f64::max);
            assert!(verdict.is_exact && (verdict.value - best).abs() < 1e-9, "{verdict:?}, {best}");
            assert!((brute_force(&drama, &course, verdict.choice) - best).abs() < 1e-8);
            interventions += usize::from(verdict.choice != ManagerChoice::NONE);
        }
    }
    assert!(interventions > 10, "{interventions}");
}

#[test]
fn sampled_endings_come_near_the_exact_value() {
    let drama = dungeon("small");
    let course = after(&drama, "hear_of_wyrm hear_of_prisoner get_key hear_of_sword");
    let search = Search::new(&drama, 10_000, &Threads::UNWATCHED).unwrap();
    let sampled = search.decide(&drama, &course, &Sequential).unwrap();
    let exact = search.with_budget(u64::MAX).decide(&drama, &course, &Sequential).unwrap();
    assert!(exact.is_exact && !sampled.is_exact);
    assert!((sampled.value - exact.value).abs() < 0.015, "{sampled:?} {exact:?}");
}

#[test]
fn the_small_dungeon_is_managed_well_with_variety_and_compiles_to_a_tree_that_keeps_the_gain() {
    let (drama, workers) = (dungeon("small"), Threads::UNWATCHED);
    let search = Search::new(&drama, Search::DEFAULT_BUDGET, &workers).unwrap();
    let mut found = Sweep { leaf_sizes: vec![10, 1000], ..Sweep::default() }
        .run(&drama, &search, &workers)
        .unwrap();
    found.compile(&drama, &search, &workers).unwrap();
    assert!(found.search.percentile >= 90.0 && found.search.distinct >= 250, "{:?}", found.search);
    let [large, small, compiled] = &found.trees[..] else { panic!() };
    assert!(
        small.nodes < large.nodes && small.kept < 0.9 && large.kept >= 0.9,
        "{small:?} {large:?}"
    );
    assert_eq!(found.closest().unwrap().leaf_size, Some(10));
    assert!(compiled.kept >= 0.9 && compiled.nodes < large.nodes, "{compiled:?}");
}

#[test]
fn the_large_dungeon_is_managed_well_even_on_a_small_budget() {
    let (drama, workers) = (dungeon("large"), Threads::UNWATCHED);
    let search = Search::new(&drama, 4000, &workers).unwrap();
    let unmanaged =
        Qualities::of(&Simulation::new(&drama, 2000, 0).play(Policy::None, &workers).unwrap());
    let managed = Simulation::new(&drama, 60, 0).play(Policy::Search(&search), &workers).unwrap();
    let summary = Summary::of(&managed, &unmanaged);
    assert!(summary.percentile >= 85.0 && summary.distinct > 50, "{summary:?}");
}

#[test]
fn the_dungeons_have_the_sizes_of_the_paper() {
    for (size, expected) in
        [("small", [10, 33, 3, 25]), ("medium", [14, 47, 5, 64]), ("large", [18, 62, 6, 64])]
    {
        let drama = dungeon(size);
        let points = &drama.file().points;
        let quests: std::collections::BTreeSet<_> =
            points.iter().map(|point| &point.quest).collect();
        assert_eq!(
            [points.len(), drama.choices().len(), quests.len(), drama.map.rooms()],
            expected
        );
        assert_eq!(playact::internal::drama::check(drama.file()), []);
    }
}

#[test]
fn a_story_is_the_same_whichever_others_are_played_with_it() {
    let drama = dungeon("small");
    let search = Search::new(&drama, 1000, &Sequential).unwrap();
    let all = Simulation::new(&drama, 150, 3);
    let together = all.play(Policy::Search(&search), &Threads::UNWATCHED).unwrap();
    for (number, story) in (0..).zip(together) {
        let one = Simulation { stories: number..number + 1, ..all.clone() };
        assert_eq!(one.play(Policy::Search(&search), &Sequential).unwrap(), [story]);
    }
}

#[test]
fn a_search_of_any_size_stops_when_it_is_cancelled() {
    let drama = dungeon("large");
    let search = Search::new(&drama, 0, &Sequential).unwrap().with_budget(u64::MAX);
    let cancelled = Threads { is_cancelled: &|| true, ..Threads::UNWATCHED };
    assert_eq!(search.decide(&drama, &after(&drama, "get_key"), &cancelled), Err(Cancelled));
    assert_eq!(Simulation::new(&drama, 10, 0).play(Policy::None, &cancelled), Err(Cancelled));
}
