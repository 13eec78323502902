use playact::internal::{
    sandbox::rts::Player,
    scores::{Grid, ScoreTable, Scores},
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
