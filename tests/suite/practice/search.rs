use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering},
};

use playact::internal::{
    environment::{Estimate, Stopped},
    game::workers::{DynWorkers, Sequential},
    library::{Change, Edit, script},
    practice::{Progress, Settings, Subject, practise},
    project::Threads,
};

use super::fixture::{Bazaar, Lesson, guard, limit, the_rule};

#[test]
fn play_settles_a_number_that_the_demonstrations_leave_open() {
    let lesson = Lesson::new();
    assert!((5..=8).contains(&limit(&lesson.library)), "{}", script::text(&lesson.library));
    assert!((9..=11).contains(&limit(&lesson.practised(11.5, 0.5))));
    assert!((3..=5).contains(&limit(&lesson.practised(3.5, 0.5))));
}

#[test]
fn a_finding_has_its_lines_its_gain_and_what_it_contradicts() {
    let lesson = Lesson::new();
    let practised = lesson.practise_on(30.0, 0.0, &DynWorkers::new(&Sequential));
    let [finding] = &practised.findings[..] else { panic!("{:?}", practised.findings) };
    assert_eq!(finding.steps[0].before, Some(script::statement(&the_rule(&lesson.library))));
    assert!(finding.gain.is_some_and(|gain| gain.mean > 100.0 && gain.count >= 30));
    assert!(
        !finding.contradicts.is_empty() && finding.contradicts.iter().all(|it| it.shown.is_none())
    );
    assert!(practised.played <= 300);
}

#[test]
fn at_full_faithfulness_no_demonstrated_decision_is_contradicted() {
    let lesson = Lesson::new();
    assert_eq!(limit(&lesson.practised(30.0, 0.0)), 19);
    assert!((8..=11).contains(&limit(&lesson.practised(30.0, 1.0))));
}

#[test]
fn nothing_changes_where_nothing_is_better() {
    let lesson = Lesson::new();
    let worth = limit(&lesson.library) as f64 + 0.5;
    assert_eq!(lesson.practised(worth, 0.5), lesson.library);
}

#[test]
fn the_authors_edits_and_pins_hold() {
    let mut lesson = Lesson::new();
    lesson.pin_passing(10);
    assert!((8..=9).contains(&limit(&lesson.practised(30.0, 0.0))));

    let (behavior, step) = (lesson.library.behaviors[0].id, the_rule(&lesson.library).id);
    let edit = Edit::new(behavior, Some(step), Change::Guard(guard("globals.price < 5")));
    lesson.library.make(&edit).unwrap();
    assert_eq!(lesson.practised(30.0, 0.0), lesson.library);
}

#[test]
fn accepted_changes_survive_learning_and_can_be_practised_again() {
    let mut lesson = Lesson::new();
    let (practised, mut again) = (lesson.practised(11.5, 0.5), lesson.learned());
    again.inherit(&practised);
    assert_eq!(limit(&again), limit(&practised));
    assert!(script::text(&again).contains("# practised"), "{}", script::text(&again));
    lesson.library = again;
    assert!(limit(&lesson.practised(3.5, 0.5)) <= 6);
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let lesson = Lesson::new();
    let alone = lesson.practise_on(11.5, 0.5, &DynWorkers::new(&Sequential));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    let shared =
        pool.install(|| lesson.practise_on(11.5, 0.5, &DynWorkers::new(&Threads::UNWATCHED)));
    assert!(!alone.findings.is_empty());
    assert_eq!(format!("{alone:?}"), format!("{shared:?}"));
}

#[test]
fn cancelling_keeps_the_best_so_far_unconfirmed() {
    let (lesson, played) = (Lesson::new(), AtomicUsize::new(0));
    let is_cancelled = || played.load(Ordering::Relaxed) > 100;
    let threads = Threads { is_cancelled: &is_cancelled, ..Threads::UNWATCHED };
    let traces = Vec::from_iter(&lesson.traces);
    let subject = Subject { library: &lesson.library, traces: &traces, pins: &[] };
    let count = |it: Progress| played.store(it.played, Ordering::Relaxed);
    let workers = DynWorkers::new(&threads);
    let practised =
        practise(subject, &Bazaar(11.5), Settings::default(), &workers, &count).unwrap();
    assert_eq!(practised.stopped, Some(Stopped::Cancelled));
    assert!(practised.played < 130 && practised.findings[0].gain.is_none());
}

#[test]
fn the_score_in_the_progress_ends_at_that_of_the_best_library() {
    let lesson = Lesson::new();
    let traces = Vec::from_iter(&lesson.traces);
    let subject = Subject { library: &lesson.library, traces: &traces, pins: &[] };
    let scores = Mutex::new(Vec::new());
    let note = |it: Progress| scores.lock().unwrap().extend(it.score);
    let settings = Settings { faithfulness: 0.0, games: 600, ..Settings::default() };
    let practised =
        practise(subject, &Bazaar(30.0), settings, &DynWorkers::new(&Sequential), &note).unwrap();
    let (scores, gain) = (scores.into_inner().unwrap(), practised.findings[0].gain.unwrap().mean);
    let rise = scores[scores.len() - 1] - scores[0];
    assert!((rise / gain - 1.0).abs() < 0.3, "it rose by {rise}, and the gain is {gain}");
}

#[test]
fn intervals_are_students() {
    let margin = |count: usize| Estimate { mean: 0.0, error: 1.0, count }.margin();
    for (count, quantile) in [(2, 12.706), (3, 4.303), (6, 2.571), (11, 2.228), (31, 2.042)] {
        assert!((margin(count) / quantile - 1.0).abs() < 0.02, "{count}: {}", margin(count));
    }
    let estimate = Estimate::of([1.0, 2.0, 3.0, 4.0]).unwrap();
    assert_eq!((estimate.to_string(), estimate.is_clear()), ("2.5".into(), true));
    assert!(!Estimate::of([5.0]).unwrap().is_clear());
}
