//! Small statistics and list helpers, which every stage uses.

/// The middle one, or the lower of the two in the middle. Zero if there are none.
pub(super) fn median(numbers: Vec<f64>) -> f64 {
    quantile(numbers, 0.5)
}

/// The one that this share of the others lies below, or the lower of two. Zero if there are none.
pub(super) fn quantile(mut numbers: Vec<f64>, share: f64) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get((numbers.len().saturating_sub(1) as f64 * share) as usize).copied().unwrap_or(0.0)
}

/// Pearson's correlation, over the pairs in which both are finite. NaN if either never varies.
pub(super) fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let pairs = || a.iter().zip(b).filter(|(a, b)| a.is_finite() && b.is_finite());
    let count = pairs().count() as f64;
    let (mean_a, mean_b) =
        pairs().fold((0.0, 0.0), |(x, y), (a, b)| (x + a / count, y + b / count));
    let sum =
        |term: fn(f64, f64) -> f64| pairs().map(|(a, b)| term(a - mean_a, b - mean_b)).sum::<f64>();
    sum(|a, b| a * b) / (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt()
}

/// The number with the fewest digits in `low < n <= high`, near the middle.
pub(super) fn round_between(low: f64, high: f64) -> f64 {
    let middle = low / 2.0 + high / 2.0;
    let rounded = |digits: i32| (middle * 10f64.powi(digits)).round() / 10f64.powi(digits);
    (0..12).map(rounded).find(|number| low < *number && *number <= high).unwrap_or(high)
}

/// At most `most` of the items, evenly spread.
pub(super) fn sample_evenly<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |index| &items[index * items.len() / count])
}

/// The share of the items for which the test holds; zero if there are none.
pub(super) fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f64 {
    let (hits, all) = items
        .into_iter()
        .fold((0u32, 0u32), |(hits, all), item| (hits + u32::from(test(item)), all + 1));
    f64::from(hits) / f64::from(all.max(1))
}

/// The item that occurs most often, and among equals the first.
pub(super) fn commonest<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let groups = grouped(items.into_iter().map(|item| (item, ())));
    groups.into_iter().rev().max_by_key(|(_, members)| members.len()).map(|(item, _)| item)
}

/// The few items that occur most often, of those that occur more than once.
pub(super) fn recurring<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut groups = grouped(items.into_iter().map(|item| (item, ())));
    groups.retain(|(_, members)| members.len() > 1);
    groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    groups.into_iter().take(3).map(|(item, _)| item).collect()
}

/// The values by their keys, in the order in which the keys first occur.
pub(super) fn grouped<K: PartialEq, V>(
    pairs: impl IntoIterator<Item = (K, V)>,
) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, members)) => members.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// As [`grouped`], for keys that may be many.
pub(super) fn hash_grouped<K: Eq + std::hash::Hash + Copy, V>(
    pairs: impl IntoIterator<Item = (K, V)>,
) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut indices) = (Vec::new(), rustc_hash::FxHashMap::default());
    for (key, value) in pairs {
        let index = *indices.entry(key).or_insert(groups.len());
        if index == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[index].1.push(value);
    }
    groups
}

/// Each item once, in the order in which they first occur.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    grouped(items.into_iter().map(|item| (item, ()))).into_iter().map(|(item, _)| item).collect()
}
