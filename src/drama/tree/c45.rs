//! C4.5 (Quinlan, 1993) for flags: splits by gain ratio, then pessimistic pruning with subtree
//! raising.

use super::TrainingSet;

/// Pruning's confidence, and the standard normal deviate that goes with it.
const CONFIDENCE: f64 = 0.25;
const DEVIATE: f64 = 0.674_489_750_196_081_7;
/// Learning recurses, so this bounds its stack.
const MAX_DEPTH: usize = 400;

/// A decision tree over a table's columns.
#[derive(Clone, Debug, PartialEq)]
pub enum Classifier {
    Leaf(usize),
    /// The column, the branch in which it holds, and the other.
    Split(usize, Box<[Classifier; 2]>),
}

impl Classifier {
    /// Each branch of a split must hold at least `leaf_size` rows.
    pub fn learn(table: &TrainingSet, leaf_size: usize) -> Self {
        let entropies =
            (0..=table.rows()).map(|count| count as f64 * (count.max(1) as f64).log2()).collect();
        let learner = Learner { table, leaf_size: leaf_size.max(1), entropies };
        let rows: Vec<u32> = (0..table.rows() as u32).collect();
        let (mut tree, _) = learner.grow(&rows, learner.count(&rows), 0);
        learner.prune(&mut tree, &rows);
        tree
    }

    pub fn classify(&self, table: &TrainingSet, row: usize) -> usize {
        match self {
            Self::Leaf(class) => *class,
            Self::Split(column, branches) => {
                branches[usize::from(!table.holds(row, *column))].classify(table, row)
            }
        }
    }

    /// The share of the rows that it classifies rightly.
    pub fn accuracy(&self, table: &TrainingSet) -> f64 {
        let right =
            (0..table.rows()).filter(|row| self.classify(table, *row) == table.class(*row)).count();
        right as f64 / table.rows().max(1) as f64
    }

    /// Its splits and its leaves.
    pub fn size(&self) -> usize {
        match self {
            Self::Leaf(_) => 1,
            Self::Split(_, branches) => 1 + branches[0].size() + branches[1].size(),
        }
    }
}

struct Learner<'a> {
    table: &'a TrainingSet,
    leaf_size: usize,
    /// `n * log2(n)` for every count, since logarithms would take most of the time.
    entropies: Vec<f64>,
}

impl Learner<'_> {
    /// For each class and column, the rows in which the column holds.
    fn count(&self, rows: &[u32]) -> Vec<u32> {
        let columns = self.table.headings.len();
        let mut counts = vec![0; self.table.class_names.len() * columns];
        for &row in rows {
            let of_class = &mut counts[self.table.class(row as usize) * columns..][..columns];
            self.table.each_set(row as usize, |column| of_class[column] += 1);
        }
        counts
    }

    fn classes(&self, rows: &[u32]) -> Vec<usize> {
        let mut classes = vec![0; self.table.class_names.len()];
        for row in rows {
            classes[self.table.class(*row as usize)] += 1;
        }
        classes
    }

    /// The commonest class, and the number of rows of other classes.
    fn majority(&self, rows: &[u32]) -> (usize, usize) {
        let commonest =
            self.classes(rows).into_iter().enumerate().rev().max_by_key(|(_, count)| *count);
        commonest.map_or((0, 0), |(class, count)| (class, rows.len() - count))
    }

    /// The tree, and its errors on the rows.
    fn grow(&self, rows: &[u32], mut counts: Vec<u32>, depth: usize) -> (Classifier, usize) {
        let (class, errors) = self.majority(rows);
        let may_split = errors > 0 && rows.len() / 2 >= self.leaf_size && depth < MAX_DEPTH;
        let Some(column) = may_split.then(|| self.best_split(rows, &counts)).flatten() else {
            return (Classifier::Leaf(class), errors);
        };
        let (yes, no) = self.table.split(rows, column);
        // Only the smaller side is counted. The other is what remains.
        let smaller = self.count(if yes.len() < no.len() { &yes } else { &no });
        for (count, part) in counts.iter_mut().zip(&smaller) {
            *count -= part;
        }
        let (yes_counts, no_counts) =
            if yes.len() < no.len() { (smaller, counts) } else { (counts, smaller) };
        let (yes, no) =
            (self.grow(&yes, yes_counts, depth + 1), self.grow(&no, no_counts, depth + 1));
        match yes.1 + no.1 {
            fewer if fewer < errors => (Classifier::Split(column, Box::new([yes.0, no.0])), fewer),
            _ => (Classifier::Leaf(class), errors),
        }
    }

    /// The best gain ratio among the splits whose gain is at least the mean.
    fn best_split(&self, rows: &[u32], counts: &[u32]) -> Option<usize> {
        let (columns, total, entropy) = (self.table.headings.len(), rows.len(), &self.entropies);
        let (mut held, mut purity) = (vec![0; columns], vec![0.0; columns]);
        for (class, all) in self.classes(rows).into_iter().enumerate().filter(|(_, all)| *all > 0) {
            for (column, count) in counts[class * columns..][..columns].iter().enumerate() {
                let count = *count as usize;
                held[column] += count;
                purity[column] += entropy[count] + entropy[all - count] - entropy[all];
            }
        }
        let splits = (0..columns)
            .filter(|column| held[*column].min(total - held[*column]) >= self.leaf_size);
        let gains = splits.map(|column| {
            let information =
                entropy[total] - entropy[held[column]] - entropy[total - held[column]];
            let gain = information + purity[column];
            (column, gain / total as f64, gain / information)
        });
        let gains: Vec<(usize, f64, f64)> = gains.collect();
        let mean = gains.iter().map(|(_, gain, _)| gain).sum::<f64>() / gains.len() as f64;
        let good = gains.into_iter().filter(|(_, gain, _)| *gain >= mean - 1e-3);
        good.fold(
            (None, 0.0),
            |best, (column, _, ratio)| {
                if ratio > best.1 + 1e-6 { (Some(column), ratio) } else { best }
            },
        )
        .0
    }

    /// Returns the errors to be expected of what is left.
    fn prune(&self, tree: &mut Classifier, rows: &[u32]) -> f64 {
        let (class, errors) = self.majority(rows);
        let as_leaf = expected_errors(rows.len(), errors);
        if let Classifier::Split(column, branches) = tree {
            let (yes, no) = self.table.split(rows, *column);
            let as_it_is = self.prune(&mut branches[0], &yes) + self.prune(&mut branches[1], &no);
            let larger = &mut branches[usize::from(no.len() > yes.len())];
            let raised = self.expected_of(larger, rows);
            // The simpler tree wins a near tie.
            if as_leaf > as_it_is.min(raised) + 0.1 {
                if raised > as_it_is + 0.1 {
                    return as_it_is;
                }
                *tree = std::mem::replace(larger, Classifier::Leaf(class));
                return self.prune(tree, rows);
            }
        }
        *tree = Classifier::Leaf(class);
        as_leaf
    }

    fn expected_of(&self, tree: &Classifier, rows: &[u32]) -> f64 {
        match tree {
            Classifier::Leaf(_) => expected_errors(rows.len(), self.majority(rows).1),
            Classifier::Split(column, branches) => {
                let (yes, no) = self.table.split(rows, *column);
                self.expected_of(&branches[0], &yes) + self.expected_of(&branches[1], &no)
            }
        }
    }
}

/// The upper confidence limit of a leaf's errors: exact for none, and otherwise Wilson's with a
/// continuity correction.
fn expected_errors(rows: usize, errors: usize) -> f64 {
    let (count, z) = (rows as f64, DEVIATE);
    match (rows, errors) {
        (0, _) => 0.0,
        (_, 0) => count * (1.0 - CONFIDENCE.powf(1.0 / count)),
        _ => {
            let rate = (errors as f64 + 0.5) / count;
            let spread = z * (rate * (1.0 - rate) / count + z * z / (4.0 * count * count)).sqrt();
            count * (rate + z * z / (2.0 * count) + spread) / (1.0 + z * z / count)
        }
    }
}
