//! What a rehearsal says of a library.

use playact::internal::sandbox::rts::{Comparison, Finish, Played, Score};

use crate::{program, teach::fixture::assert_mentions, written::library_from_script};

/// A game for each of the letters `w`, `d` and `l`, each of another length.
fn games(results: &str) -> Vec<Played> {
    let game = |(seed, letter): (u64, char)| {
        let result = [Finish::Win, Finish::Draw, Finish::Loss]["wdl".find(letter).unwrap()];
        Played {
            map: "map".into(),
            opponent: "foe".into(),
            side: 0,
            seed,
            result,
            cycles: 100 + seed as i32,
        }
    };
    (0..).zip(results.chars()).map(game).collect()
}

#[test]
fn the_interval_is_wilsons_and_a_repeated_game_does_not_narrow_it() {
    let interval = |games: &[Played]| Score::of(games).unwrap().interval();
    assert_eq!(interval(&games("wwwwwwwwll")), "0.49 to 0.94");
    assert_eq!(interval(&games("wwwwwwwwww")), "0.72 to 1.00");
    let repeated: Vec<Played> =
        games("wwwwwwwwww").into_iter().map(|game| Played { cycles: 7, ..game }).collect();
    assert_eq!(interval(&repeated), interval(&games("w")));
    assert_eq!(Score::of(&games("wd")).unwrap().mean, 0.75);
    assert_eq!(Score::of(&[]), None);
}

#[test]
fn a_comparison_pairs_games_and_knows_what_chance_could_do() {
    let change =
        |now, then| Comparison::of(&games(now), &games(then)).map(|change| change.to_string());
    assert_eq!(
        change("wwwww", "lllll").unwrap(),
        "+1.00: 5 better and 0 worse, too few to be sure"
    );
    assert_eq!(
        change("ddddddll", "llllll").unwrap(),
        "+0.50: 6 better and 0 worse, more than chance"
    );
    assert_eq!(change("wl", "wl").unwrap(), "every game ended as before");
    assert_eq!(change("wl", ""), None);
}

#[test]
fn the_command_prints_intervals_and_what_never_ran() {
    let folder = tempfile::tempdir().unwrap();
    let script = "script 1 for rts\n\nbehavior WinGame()\n  repeat if globals.stock > 99: Train(\"Worker\") by each Base\n  \
                  repeat Attack(nearest entity where enemy) by each Worker\n\nbehavior KillUnit(unit)\n  Attack(unit)\n";
    let library = library_from_script(script, &playact::internal::sandbox::rts::game()).unwrap();
    std::fs::write(folder.path().join("lone.library.json"), library.to_json()).unwrap();
    let done = program::run(
        folder.path(),
        "rehearse lone.library.json --maps meadow-8 --opponents passive",
    );
    let parts = [
        "95% interval",
        "1.00  0.",
        " to 1.00",
        "Never ran:\n  Train(\"Worker\") in WinGame\n  KillUnit(unit)\n",
    ];
    assert_mentions(&done.printed_with(0), &parts);
}
