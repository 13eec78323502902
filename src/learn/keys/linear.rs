//! The normal equations of a small weighted least-squares problem.

/// Adds a multiple of the values to the sums, of which there may be fewer.
#[inline(always)]
pub(super) fn add_to(sums: &mut [f64], factor: f64, values: &[f64]) {
    let values = &values[..sums.len()];
    for index in 0..sums.len() {
        sums[index] += factor * values[index];
    }
}

#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (mut sum, count) = (0.0, a.len().min(b.len()));
    for index in 0..count {
        sum += a[index] * b[index];
    }
    sum
}

pub(super) struct Equations {
    size: usize,
    /// Row by row. Only the part on and below the diagonal is kept.
    matrix: Vec<f64>,
    pub right: Vec<f64>,
}

/// The lower triangle `L` of a matrix `L Lᵀ`.
pub(super) struct Factor {
    size: usize,
    lower: Vec<f64>,
}

impl Equations {
    pub fn new(size: usize) -> Self {
        Self { size, matrix: vec![0.0; size * size], right: vec![0.0; size] }
    }

    /// One observation: that the weights make `target` of `row`.
    #[inline]
    pub fn add(&mut self, row: &[f64], target: f64, weight: f64) {
        add_to(&mut self.right, weight * target, row);
        for line in 0..self.size {
            add_to(self.row(line), weight * row[line], row);
        }
    }

    /// A row of the matrix, as far as the diagonal.
    #[inline]
    pub fn row(&mut self, line: usize) -> &mut [f64] {
        &mut self.matrix[line * self.size..][..line + 1]
    }

    /// Adds a ridge penalty that pulls one unknown toward a value.
    pub fn regularise(&mut self, index: usize, strength: f64, toward: f64) {
        self.matrix[index * self.size + index] += strength;
        self.right[index] += strength * toward;
    }

    /// The Cholesky factor. `None` if the matrix is not positive definite.
    pub fn factor(&self) -> Option<Factor> {
        let (size, mut lower) = (self.size, self.matrix.clone());
        for line in 0..size {
            for column in 0..=line {
                let rest = lower[line * size + column]
                    - dot(&lower[line * size..][..column], &lower[column * size..]);
                if column == line && (rest <= 0.0 || !rest.is_finite()) {
                    return None;
                }
                lower[line * size + column] =
                    if column < line { rest / lower[column * size + column] } else { rest.sqrt() };
            }
        }
        Some(Factor { size, lower })
    }

    pub fn solve(&self) -> Option<Vec<f64>> {
        let factor = self.factor()?;
        let mut solution = factor.forward(self.right.clone());
        for line in (0..self.size).rev() {
            let later: f64 = (line + 1..self.size)
                .map(|it| factor.lower[it * self.size + line] * solution[it])
                .sum();
            solution[line] = (solution[line] - later) / factor.lower[line * self.size + line];
        }
        Some(solution)
    }
}

impl Factor {
    /// Solves `L x = right`.
    pub fn forward(&self, mut right: Vec<f64>) -> Vec<f64> {
        for line in 0..self.size {
            let row = &self.lower[line * self.size..];
            right[line] = (right[line] - dot(&row[..line], &right)) / row[line];
        }
        right
    }
}
