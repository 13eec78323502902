//! One rehearsal on one thread and on two.

use std::time::Instant;

use playact::internal::{
    microrts::built_in_maps,
    sandbox::rts::{Entrant, Played, Player, Rehearsal, Script},
};

/// One thread and two take turns so often, and the least time counts, since the machine's other
/// work only adds to it.
const ROUNDS: usize = 5;

/// The cycles a second on one thread and on two, against the light rush on every built-in map.
pub fn rates(player: &Player, seeds: u64) -> [f64; 2] {
    let opponent = Entrant { name: "light-rush".into(), player: Player::Script(Script::LightRush) };
    let rehearsal = Rehearsal { maps: built_in_maps(), opponents: vec![opponent], seeds: 0..seeds };
    let rehearse = |threads: usize| -> (f64, Vec<Played>) {
        let start = Instant::now();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .expect("the threads start");
        let games =
            pool.install(|| rehearsal.run(player, || true)).expect("the player plays the RTS");
        (
            games.iter().map(|game| f64::from(game.cycles)).sum::<f64>()
                / start.elapsed().as_secs_f64(),
            games,
        )
    };
    (0..ROUNDS).fold([0.0; 2], |best: [f64; 2], _| {
        let [(one, alone), (two, together)] = [1, 2].map(rehearse);
        assert_eq!(alone, together, "two threads must give the same results as one");
        [best[0].max(one), best[1].max(two)]
    })
}
