use playact::internal::{
    library::{Change, Edit},
    practice::{Finding, Practised},
    sandbox::rts::Player,
    scores::{Grid, PinFiles, Proposal, ScoreTable, Scores},
};
use tempfile::TempDir;

use super::sample_project;

#[test]
fn stored_scores_keep_the_games_before_them_for_comparison() {
    let home = TempDir::new().unwrap();
    let mut project = sample_project(home.path());
    let library = project.libraries().next().unwrap().content.clone();
    let mut grid = Grid::default();
    grid.maps.truncate(1);
    grid.opponents.truncate(1);
    let player = Player::Library(library.clone());
    let results = grid.rehearsal(&project).unwrap().run_counting(&player, || true).unwrap();
    let scores = Scores::of_games(&library, results);

    for _ in 0..2 {
        scores.clone().store(&mut project, "rush");
    }

    let stored = Scores::from_json(project.text(&Scores::path(&project, "rush")).unwrap()).unwrap();
    assert_eq!(stored.earlier.len(), grid.games());
    let table = ScoreTable::of(&stored, &library);
    assert!(!table.is_stale);
    assert_eq!(table.cell(None, None).unwrap().change.unwrap().gain, 0.0);
}

#[test]
fn a_grid_with_a_map_that_is_gone_names_it() {
    let home = TempDir::new().unwrap();
    let grid = Grid { maps: vec!["atlantis".into()], ..Grid::default() };
    let error = grid.rehearsal(&sample_project(home.path())).err().unwrap();
    assert!(error.to_string().contains("the map atlantis"), "{error}");
}

#[test]
fn findings_give_the_same_library_in_whatever_order_they_are_accepted() {
    let home = TempDir::new().unwrap();
    let project = sample_project(home.path());
    let (document, pins) = (project.libraries().next().unwrap(), PinFiles::of(&project));
    let original = &document.content;
    let behavior = original.behaviors.iter().find(|it| it.steps.len() > 2).unwrap();
    let removal = |index: usize| Finding {
        edits: vec![Edit::new(behavior.id, Some(behavior.steps[index].id), Change::Remove)],
        rearrangements: Vec::new(),
        steps: Vec::new(),
        gain: None,
        contradicts: Vec::new(),
    };
    let practised = Practised { findings: vec![removal(0), removal(1)], ..Practised::default() };
    let mut proposal = Proposal::new(document.path.clone(), original.clone(), practised);

    let second = proposal.accept(original, &[1], &pins).unwrap();
    let both = proposal.accept(&second, &[0], &pins).unwrap();

    assert_eq!(both, proposal.accept(original, &[0, 1], &pins).unwrap());
    let counts = [original, &second, &both].map(|it| proposal.accepted_in(it).unwrap().len());
    assert_eq!(counts, [0, 1, 2]);
    let edited = both.edited_behaviors().into_iter().find(|it| it.id == behavior.id).unwrap();
    assert_eq!(edited.steps.len(), behavior.steps.len() - 2);
}
