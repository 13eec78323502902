//! Holds some work on an input of ten times the usual size to twelve times the time and the memory.

use super::{clock, heap};

pub const TIMES: usize = 10;
/// How many demonstrations are usual.
pub const FEW: usize = 3;
const TARGET: f64 = 12.0;
/// Work is done again while there is this much time, and the quickest run counts: a busy machine can only add to it.
const PATIENCE: f64 = 1.0;
const MOST_RUNS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Ten times as many demonstrations.
    Traces,
    /// Each is ten played one after another.
    Length,
    /// Each state has ten times the entities, and the same is done.
    Entities,
    /// Each state has ten times the entities, and ten times as many act.
    Actors,
    /// The game has ten times the kinds of action.
    #[allow(
        dead_code,
        reason = "only one of the benchmarks that share this file grows in this way"
    )]
    Kinds,
}

/// An input that has grown in one way, and inputs of the usual size whose mean it is held against.
pub struct Grown<T> {
    pub way: Way,
    pub usual: Vec<T>,
    pub large: T,
}

impl<T> Grown<T> {
    pub fn map<U>(&self, make: impl Fn(&T) -> U) -> Grown<U> {
        Grown {
            way: self.way,
            usual: self.usual.iter().map(&make).collect(),
            large: make(&self.large),
        }
    }

    pub fn row(&self, title: &str) -> String {
        format!("{title}: {}", format!("{:?}", self.way).to_lowercase())
    }
}

/// A game's demonstrations, before they are written down.
pub trait Play: Clone {
    /// No two numbers give the same.
    fn numbered(number: usize) -> Self;
    fn one_after_another(plays: &[Self]) -> Self;
    fn among_bystanders(&self) -> Self;
    fn side_by_side(plays: &[Self]) -> Self;

    fn grown() -> Vec<Grown<Vec<Self>>> {
        let all: Vec<Self> = (0..FEW * TIMES).map(Self::numbered).collect();
        let groups = || all.chunks(FEW).map(<[Self]>::to_vec).collect();
        let few = &all[..FEW];
        let alike = |play: &Self| Self::side_by_side(&vec![play.clone(); TIMES]);
        let ways = [
            (Way::Traces, groups(), all.clone()),
            (Way::Length, groups(), all.chunks(TIMES).map(Self::one_after_another).collect()),
            (Way::Entities, vec![few.to_vec()], few.iter().map(Self::among_bystanders).collect()),
            (Way::Actors, vec![few.to_vec()], few.iter().map(alike).collect()),
        ];
        ways.into_iter().map(|(way, usual, large)| Grown { way, usual, large }).collect()
    }
}

/// Whether the words on the command line, if there are any, are all in this row's name.
pub fn is_wanted(row: &str) -> bool {
    let mut words = std::env::args().skip(1).filter(|word| !word.starts_with("--"));
    words.all(|word| row.to_lowercase().contains(&word.to_lowercase()))
}

pub fn heading() {
    println!(
        "{:52}{:>10}{:>10}{:>8}{:>11}{:>10}{:>8}",
        "", "usual, ms", "large", "times", "usual, KiB", "large", "times"
    );
}

/// Prints a row, and says whether it meets the target. Memory is the most that the work held at once.
pub fn holds<T, R>(title: &str, input: &Grown<T>, work: impl Fn(&T) -> R) -> bool {
    holds_to(TARGET, title, input, work)
}

/// As [`holds`], with another target.
pub fn holds_to<T, R>(target: f64, title: &str, input: &Grown<T>, work: impl Fn(&T) -> R) -> bool {
    let row = input.row(title);
    if !is_wanted(&row) {
        return true;
    }
    let inputs: Vec<&T> = input.usual.iter().chain([&input.large]).collect();
    let (mut costs, begun) = (vec![[f64::INFINITY; 2]; inputs.len()], clock::seconds());
    for _ in (0..MOST_RUNS).take_while(|run| *run == 0 || clock::seconds() - begun < PATIENCE) {
        for (input, cost) in inputs.iter().zip(&mut costs) {
            let start = clock::seconds();
            let (_result, bytes) = heap::peak_during(|| work(input));
            *cost = [cost[0].min((clock::seconds() - start) * 1e3), bytes as f64 / 1024.0];
        }
    }
    let large = costs.pop().unwrap_or_default();
    let usual = [0, 1]
        .map(|measure| costs.iter().map(|cost| cost[measure]).sum::<f64>() / costs.len() as f64);
    let [time, memory] = [0, 1].map(|measure| large[measure] / usual[measure]);
    let met = time <= target && memory <= target;
    let verdict = if met { String::new() } else { format!("  over {target}") };
    println!(
        "{row:52}{:10.1}{:10.1}{time:8.1}{:11.0}{:10.0}{memory:8.1}{verdict}",
        usual[0], large[0], usual[1], large[1]
    );
    met
}
