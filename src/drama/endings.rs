//! The balance of endings: how near their shares of many stories come to those that the author wants.

use super::{Drama, FinishedStory, leverage::mean_quality};

/// One ending, in some stories.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EndingShare {
    pub point: usize,
    /// The fractions of the stories that should end with it, and that do.
    pub wanted: f64,
    pub found: f64,
}

/// 1 minus the fraction of the stories that would have to end otherwise.
pub fn balance(shares: &[EndingShare]) -> f64 {
    1.0 - shares.iter().map(|share| (share.found - share.wanted).abs()).sum::<f64>() / 2.0
}

impl Drama {
    /// In the order of the plot points.
    pub fn ending_shares(&self, stories: &[FinishedStory]) -> Vec<EndingShare> {
        let (endings, points) = (self.ordering.endings.iter(), &self.file().points);
        let total: f64 = endings.clone().map(|point| points[point].wanted_share()).sum();
        let share = |point: usize| {
            let own = stories.iter().filter(|story| story.points.last() == Some(&(point as u8)));
            let found = own.count() as f64 / stories.len().max(1) as f64;
            EndingShare { point, wanted: points[point].wanted_share() / total, found }
        };
        endings.map(share).collect()
    }

    /// What the balance counts for, where the quality counts for 1.
    pub(super) fn balance_weight(&self) -> f64 {
        let others: f64 = self.file().weights().map(|(_, weight)| weight).sum();
        if self.ordering.endings.len() < 2 {
            0.0
        } else {
            self.file().weights.ending_balance / others
        }
    }

    /// What a manager is to make as high as it can: the mean quality of its stories, less what is
    /// lost if their endings are out of balance.
    pub fn merit(&self, stories: &[FinishedStory]) -> f64 {
        let imbalance = 1.0 - balance(&self.ending_shares(stories));
        mean_quality(stories) - self.balance_weight() * imbalance
    }
}
