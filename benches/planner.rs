//! What the planner costs a game: ticks in which nothing happens, its worst ticks, and steering.
//! Also what a second thread adds to a rehearsal.
//!
//! Run it with `cargo bench --bench planner`. It exits with 1 if a target is missed.

#[path = "planner/allocations.rs"]
mod allocations;
#[path = "planner/battle.rs"]
mod battle;
#[path = "cast/clock.rs"]
mod clock;

#[path = "planner/flock.rs"]
mod flock;
#[path = "planner/quiet.rs"]
mod quiet;
#[path = "planner/threads.rs"]
mod threads;

use std::process::ExitCode;

use playact::internal::sandbox::rts::{Player, Script};

const MOST_TIMES_THE_MEDIAN: f64 = 10.0;
const MOST_TIMES_BY_HAND: f64 = 3.0;
const LEAST_GAIN: f64 = 1.7;

/// The figure below which this share of them lie.
fn percentile(figures: &mut [f64], share: f64) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[((figures.len() as f64 * share).ceil() as usize).max(1) - 1]
}

fn report(row: &str, figure: f64, most: f64) -> bool {
    println!("{row}{figure:8.1}   target {most}{}", if figure <= most { "" } else { ", missed" });
    figure <= most
}

fn idle_ticks() -> bool {
    println!("allocations in a runtime's ticks with no relevant change, while");
    let mut met = true;
    for scene in quiet::SCENES {
        let counts = quiet::CHANGES.map(|change| quiet::allocations(scene, change));
        met &= report(&format!("{:72}", scene.about), counts.iter().sum::<usize>() as f64, 0.0);
    }
    met
}

fn worst_ticks() -> bool {
    println!(
        "\n{:42}{:>10}{:>10}{:>10}{:>8}",
        "ticks with an order, in microseconds", "ticks", "median", "99%", "ratio"
    );
    let met =
        [("128 by 128, 200 units, open ground", false), ("128 by 128, 200 units, walls", true)]
            .map(|(about, walls)| {
                let mut ticks = battle::ticks_with_orders(walls);
                let [median, worst] = [0.5, 0.99].map(|share| percentile(&mut ticks, share) * 1e6);
                report(
                    &format!("{about:42}{:10}{median:10.1}{worst:10.1}", ticks.len()),
                    worst / median,
                    MOST_TIMES_THE_MEDIAN,
                )
            });
    met.iter().all(|met| *met)
}

fn rehearsing() -> bool {
    println!("\n{:52}{:>10}{:>10}{:>8}", "thousands of cycles a second, on threads", 1, 2, "ratio");
    let players = [
        ("a script", Player::Script(Script::LightRush), 40),
        ("the sample library", Player::Library(battle::sample_library()), 10),
    ];
    let met = players.map(|(about, player, seeds)| {
        let [one, two] = threads::rates(&player, seeds).map(|rate| rate / 1e3);
        let (gain, note) = (two / one, if two / one < LEAST_GAIN { ", missed" } else { "" });
        println!("{about:52}{one:10.0}{two:10.0}{gain:8.2}   at least {LEAST_GAIN}{note}");
        gain >= LEAST_GAIN
    });
    met.iter().all(|met| *met)
}

fn steering() -> bool {
    println!(
        "\n{:52}{:>10}{:>10}{:>8}",
        "1,000 steering among 1,000, in milliseconds", "Playact", "by hand", "ratio"
    );
    let met =
        [(true, "as one team"), (false, "each an agent of its own")].map(|(is_one_team, about)| {
            let [own, by_hand] = flock::timed(is_one_team).map(|seconds| seconds * 1e3);
            report(
                &format!("{about:52}{own:10.2}{by_hand:10.2}"),
                own / by_hand,
                MOST_TIMES_BY_HAND,
            )
        });
    met.iter().all(|met| *met)
}

fn main() -> ExitCode {
    if idle_ticks() & worst_ticks() & steering() & rehearsing() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
