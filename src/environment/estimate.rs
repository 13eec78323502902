//! A mean score or gain, and how sure it is.

use std::fmt;

use crate::learn::rounded;

/// The mean of a sample, with its standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    /// Infinite for a sample of one.
    pub error: f64,
    pub count: usize,
}

impl Estimate {
    /// `None` if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let (count, n) = (values.len(), values.len() as f64);
        let mean = values.iter().sum::<f64>() / n;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let error = if count > 1 { (squares / (n - 1.0) / n).sqrt() } else { f64::INFINITY };
        (count > 0).then_some(Self { mean, error, count })
    }

    /// The standard deviation of the values.
    pub fn deviation(&self) -> f64 {
        if self.count > 1 { self.error * (self.count as f64).sqrt() } else { 0.0 }
    }

    /// Half the width of Student's 95% interval.
    pub fn margin(&self) -> f64 {
        let freedom = self.count.saturating_sub(1).max(1) as f64;
        // A fit to the quantiles of Student's distribution, within 2% of them.
        let terms = [2.996, 2.556, 2.822, 2.372, 1.96];
        let quantile = terms.iter().fold(0.0, |sum, term| sum / freedom + term);
        quantile * self.error
    }

    /// Whether the interval leaves out 0, which for a gain means that it is more than chance.
    pub fn is_clear(&self) -> bool {
        self.mean.abs() > self.margin()
    }

    /// As `0.41 to 0.64`.
    pub fn interval(&self) -> String {
        if !self.error.is_finite() {
            return "unknown".into();
        }
        let [low, high] = [-1.0, 1.0].map(|sign| rounded(self.mean + sign * self.margin(), 3));
        format!("{low} to {high}")
    }

    /// The estimate as a gain, as `+0.12, more than chance`.
    pub fn as_change(&self) -> String {
        if self.mean == 0.0 && self.deviation() == 0.0 {
            return "every level ended as before".into();
        }
        let sureness = if self.is_clear() { "more than chance" } else { "too few to be sure" };
        format!("{:+}, {sureness}", rounded(self.mean, 3))
    }
}

/// The mean, to three digits.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        rounded(self.mean, 3).fmt(f)
    }
}
