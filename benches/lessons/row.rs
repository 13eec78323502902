//! One game with one demonstrator: several sets of demonstrations, each learned from and tested by itself.

use playact::internal::{
    game::workers::Sequential,
    learn::{Options, Prior, Settings, learn_with},
    library::script,
    trace::Trace,
};

use super::{
    clock,
    demonstrator::{Style, demonstrate},
    exam::Exam,
    rules::Size,
    simulation::Simulation,
};

const SETS: u64 = 5;
const TRACES_IN_A_SET: u64 = 3;

pub struct Row<'a> {
    pub exam: &'a Exam,
    pub style: &'a Style,
}

/// What came of one set.
pub struct Trial {
    /// Kept between 0 and 1, so that a lucky set cannot make up for a bad one.
    pub score: f64,
    pub script: String,
    /// The demonstrated decisions, and those of them that the library's report says it would have made.
    pub decisions: usize,
    pub matched: usize,
    pub seconds_to_learn: f64,
}

impl Row<'_> {
    pub fn name(&self) -> String {
        format!("{}, {}", self.exam.game.name, self.style.name)
    }

    /// Every demonstrator plays the same levels.
    pub fn demonstrations(&self) -> Vec<Trace> {
        let mut traces = Vec::new();
        for seed in 0..SETS * TRACES_IN_A_SET {
            let mut simulation =
                Simulation::new(self.exam.rules, &self.exam.game, seed, Size::Small);
            let trace = demonstrate(&mut simulation, self.style);
            // States that are read from a file share what did not change, and the learner's speed depends on that.
            traces
                .push(Trace::from_jsonl(&trace.name, &trace.to_jsonl()).expect("the trace reads"));
        }
        traces
    }

    pub fn trials(&self, demonstrations: &[Trace], without: Option<Prior>) -> Vec<Trial> {
        let options = Options { suggest: !self.style.annotates };
        let settings = Settings { options, without, ..Settings::default() };
        demonstrations
            .chunks(TRACES_IN_A_SET as usize)
            .map(|set| self.trial(set, &settings))
            .collect()
    }

    fn trial(&self, set: &[Trace], settings: &Settings) -> Trial {
        let traces: Vec<&Trace> = set.iter().collect();
        let start = clock::seconds();
        let library = learn_with(&self.exam.game, &traces, settings, &Sequential)
            .expect("the traces fit the game");
        Trial {
            seconds_to_learn: clock::seconds() - start,
            script: script::text(&library),
            decisions: library.report.traces.iter().map(|fit| fit.decisions).sum(),
            matched: library.report.traces.iter().map(|fit| fit.matched).sum(),
            score: self.exam.score(library).clamp(0.0, 1.0),
        }
    }
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

pub fn mean_score(trials: &[Trial]) -> f64 {
    mean(trials.iter().map(|trial| trial.score))
}
