//! A story's quality: the weighted mean of features that each run from 0 to 1.

use super::{
    Drama, DramaFile, FinishedStory, Playthrough, PointSet, compiled::Point, formula::Formula,
    rng::StateHash,
};
use crate::game::Error;

/// With this many plot points to choose from, a player has all the choice that counts.
const ENOUGH_OPTIONS: usize = 3;
/// The unit of motivation. Every count of motives up to 16 divides it, so sums are exact in any
/// order.
const FULLY_MOTIVATED: u32 = 720_720;

/// Running totals from which the built-in features are computed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FeatureTotals {
    motivation: u32,
    /// The plot points that have motives.
    motivated: u8,
    /// The plot points that kept to the quest of the one before.
    kept_to_quest: u8,
    spare_options: u16,
    doors: u32,
}

impl FeatureTotals {
    pub fn after(
        mut self,
        drama: &Drama,
        before: &Playthrough,
        point: usize,
        doors: u16,
        options: usize,
    ) -> Self {
        let Point { motives, quest, .. } = drama.points[point];
        if !motives.is_empty() {
            self.motivated += 1;
            self.motivation +=
                FULLY_MOTIVATED * (motives & before.happened()).len() as u32 / motives.len() as u32;
        }
        self.kept_to_quest +=
            u8::from(before.last().is_some_and(|last| drama.points[last].quest == quest));
        self.spare_options += options.clamp(1, ENOUGH_OPTIONS) as u16 - 1;
        self.doors += u32::from(doors);
        self
    }
}

#[derive(Clone, Debug)]
pub(super) struct Evaluation {
    /// They sum to 1, and the built-in ones come first.
    weights: Vec<f64>,
    formulas: Vec<Formula>,
    /// The plot points whose positions the formulas read.
    positioned: PointSet,
    /// How many plot points make a story's opening, and its close.
    act: usize,
    quests: usize,
    /// The most decisions that a story can have.
    turns: f64,
}

/// One feature of one story.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureScore<'a> {
    pub feature: &'a str,
    pub value: f64,
}

impl Evaluation {
    pub fn new(file: &DramaFile, points: &[Point]) -> Result<Self, Error> {
        let total: f64 = file.weights().map(|(_, weight)| weight).sum();
        let formulas = file.features.iter().map(|feature| Formula::new(&feature.score, file));
        let formulas = formulas.collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            weights: file.weights().map(|(_, weight)| weight / total).collect(),
            positioned: formulas.iter().fold(PointSet::NONE, |all, formula| all | formula.points()),
            formulas,
            act: points.len().div_ceil(3).max(2),
            quests: points.iter().map(|point| point.quest).collect::<PointSet>().len(),
            turns: (points.len().max(2) - 1) as f64,
        })
    }

    fn quests_in(drama: &Drama, points: &[u8]) -> PointSet {
        points.iter().map(|point| drama.points[usize::from(*point)].quest).collect()
    }

    fn opening<'a>(&self, course: &'a Playthrough) -> &'a [u8] {
        &course.order()[..self.act.min(course.order().len())]
    }

    fn built_in(&self, drama: &Drama, course: &Playthrough) -> [f64; 7] {
        let (order, tally) = (course.order(), &course.tally);
        let length = order.len() as f64;
        let share = |part: f64, whole: f64, otherwise: f64| {
            if whole > 0.0 { part / whole } else { otherwise }
        };
        let spread = |points: &[u8], otherwise| {
            let most = points.len().min(self.quests) as f64;
            share(Self::quests_in(drama, points).len() as f64 - 1.0, most - 1.0, otherwise)
        };
        [
            share(
                tally.motivation.into(),
                f64::from(tally.motivated) * f64::from(FULLY_MOTIVATED),
                1.0,
            ),
            share(tally.kept_to_quest.into(), length - 1.0, 1.0),
            1.0 - share(tally.doors.into(), length * drama.map.span as f64, 0.0),
            spread(self.opening(course), 1.0),
            1.0 - spread(&order[order.len().saturating_sub(self.act)..], 0.0),
            share(tally.spare_options.into(), length * (ENOUGH_OPTIONS - 1) as f64, 1.0),
            (1.0 - course.manipulation / self.turns).max(0.0),
        ]
    }

    /// The quality already lost to manipulation, however the story goes on.
    pub fn sunk(&self, course: &Playthrough) -> f64 {
        self.weights[6] * course.manipulation / self.turns
    }

    /// Adds to `key` everything in the past that can affect the quality, except the manipulation.
    pub fn add_past(&self, drama: &Drama, course: &Playthrough, key: &mut StateHash) {
        let FeatureTotals { motivation, kept_to_quest, spare_options, doors, .. } = course.tally;
        key.add(u64::from(motivation) << 32 | u64::from(doors));
        key.add(u64::from(kept_to_quest) << 32 | u64::from(spare_options));
        let opened = Self::quests_in(drama, self.opening(course));
        key.add(if course.order().len() < self.act { opened.0 } else { opened.len() as u64 });
        // At least one more plot point is to come, so the close can reach this far back.
        for count in 1..self.act.min(course.order().len() + 1) {
            key.add(Self::quests_in(drama, &course.order()[course.order().len() - count..]).0);
        }
        for point in self.positioned.iter() {
            key.add(course.position(point).unwrap_or(0) as u64);
        }
    }
}

impl Drama {
    fn features<'a>(&'a self, course: &'a Playthrough) -> impl Iterator<Item = f64> + 'a {
        let own = self.evaluation.formulas.iter().map(|formula| formula.score(course));
        self.evaluation.built_in(self, course).into_iter().chain(own)
    }

    /// From 0 to 1.
    pub fn quality(&self, course: &Playthrough) -> f64 {
        let weighted = self
            .features(course)
            .zip(&self.evaluation.weights)
            .map(|(value, weight)| value * weight);
        weighted.sum::<f64>().clamp(0.0, 1.0)
    }

    /// Each feature's mean over some stories, in the order of [`DramaFile::weights`].
    pub fn mean_scores(&self, stories: &[FinishedStory]) -> Vec<f64> {
        let mut means = vec![0.0; self.evaluation.weights.len()];
        for story in stories {
            let mut course = Playthrough::new(self);
            for (index, point) in story.points.iter().enumerate() {
                course.happen(self, usize::from(*point));
                if let Some(choice) = story.choices.get(index) {
                    course.take(self, *choice);
                }
            }
            for (mean, value) in means.iter_mut().zip(self.features(&course)) {
                *mean += value / stories.len() as f64;
            }
        }
        means
    }

    pub fn scores(&self, course: &Playthrough) -> Vec<FeatureScore<'_>> {
        self.file()
            .weights()
            .zip(self.features(course))
            .map(|((feature, _), value)| FeatureScore { feature, value })
            .collect()
    }
}
