//! Which plot points must come before which, and which rule others out.

use rustc_hash::FxHashSet;

use super::{DramaFile, PointSet, file::Need};

/// The ordering constraints.
#[derive(Clone, Debug)]
pub(super) struct Ordering {
    /// For each plot point, the sets of which one member each must come first.
    pub needs: Vec<Vec<PointSet>>,
    pub endings: PointSet,
    /// For each plot point, those after which it can no longer happen.
    pub closers: Vec<PointSet>,
    /// For each plot point, those that can no longer happen after it.
    pub closes: Vec<PointSet>,
    /// The plot points that have closers.
    closable: PointSet,
    /// The plot points that bear on whether an ending can happen.
    decisive: PointSet,
}

/// Whether a player can get to where no ending is in reach.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum DeadEnd {
    None,
    /// The plot points that lead there, in order.
    After(Vec<usize>),
    /// There were too many combinations to try.
    Unknown,
}

/// The plot points of these names. Unknown names are ignored.
pub(super) fn known(file: &DramaFile, names: &[String]) -> PointSet {
    names.iter().filter_map(|name| file.point(name)).collect()
}

/// `first`, and all that `next` leads to from there.
fn closure(first: PointSet, next: impl Fn(usize) -> PointSet) -> PointSet {
    let (mut all, mut done) = (first, PointSet::NONE);
    while let Some(point) = (all - done).iter().next() {
        done.insert(point);
        all = all | next(point);
    }
    all
}

impl Ordering {
    pub fn new(file: &DramaFile) -> Self {
        let points = || 0..file.points.len();
        let sets = |after: &[Need]| {
            let sets = after.iter().map(|need| known(file, need.names()));
            sets.filter(|set| !set.is_empty()).collect()
        };
        let needs: Vec<Vec<PointSet>> = file.points.iter().map(|it| sets(&it.after)).collect();
        let endings = points().filter(|point| file.points[*point].ending).collect();
        let excludes: Vec<_> = file.points.iter().map(|it| known(file, &it.excludes)).collect();
        let closers_of = |point: usize| {
            let excluders = points().filter(|other| excludes[*other].has(point)).collect();
            let named = known(file, &file.points[point].before) | excludes[point] | excluders;
            named - endings - PointSet::only(point)
        };
        let closers: Vec<PointSet> = points().map(closers_of).collect();
        let closed_by = |point| points().filter(|other| closers[*other].has(point)).collect();
        let bears_on = |point: usize| needs[point].iter().fold(closers[point], |all, it| all | *it);
        Self {
            closes: points().map(closed_by).collect(),
            closable: points().filter(|point| !closers[*point].is_empty()).collect(),
            decisive: closure(endings, bears_on),
            needs,
            endings,
            closers,
        }
    }

    pub fn all(&self) -> PointSet {
        (0..self.needs.len()).collect()
    }

    /// Whether all that a plot point comes after has happened.
    pub fn allows(&self, point: usize, happened: PointSet) -> bool {
        self.needs[point].iter().all(|need| need.meets(happened))
    }

    /// The plot points that have not happened, and are ruled out by those that have.
    pub fn closed(&self, happened: PointSet) -> PointSet {
        (self.closable - happened).iter().filter(|it| self.closers[*it].meets(happened)).collect()
    }

    /// All that has happened or still can, if nothing in `barred` does and nothing is ruled out.
    /// Nothing follows an ending.
    pub fn reach(&self, happened: PointSet, barred: PointSet) -> PointSet {
        let (candidates, mut reached) = (self.all() - barred, happened);
        loop {
            let allowed = |point: &usize| self.allows(*point, reached - self.endings);
            let more: PointSet = (candidates - reached).iter().filter(allowed).collect();
            if more.is_empty() {
                return reached;
            }
            reached = reached | more;
        }
    }

    /// Looks among at most `most` combinations of plot points for one after which no ending can
    /// happen, if nothing in `barred` does.
    pub fn dead_end(&self, happened: PointSet, barred: PointSet, most: usize) -> DeadEnd {
        self.dead_end_from(happened, barred, most, &mut FxHashSet::default())
    }

    /// A way from the start to a dead end, without the plot points that play no part in it.
    pub fn shortened(&self, mut way: Vec<usize>) -> Vec<usize> {
        for at in (0..way.len()).rev() {
            let shorter = [&way[..at], &way[at + 1..]].concat();
            let happened = shorter.iter().try_fold(PointSet::NONE, |happened, point| {
                self.allows(*point, happened).then(|| happened | PointSet::only(*point))
            });
            if happened.is_some_and(|it| !self.reach(it, self.closed(it)).meets(self.endings)) {
                way = shorter;
            }
        }
        way
    }

    fn dead_end_from(
        &self,
        happened: PointSet,
        barred: PointSet,
        most: usize,
        tried: &mut FxHashSet<u64>,
    ) -> DeadEnd {
        let possible = self.reach(happened, barred | self.closed(happened)) - happened;
        if !possible.meets(self.endings) {
            return DeadEnd::After(Vec::new());
        }
        let at_risk: PointSet = (possible & self.closable)
            .iter()
            .filter(|it| self.closers[*it].meets(possible))
            .collect();
        let is_sure =
            || self.reach(happened, self.all() - (possible - at_risk)).meets(self.endings);
        if at_risk.is_empty() || is_sure() || !tried.insert(happened.0) {
            return DeadEnd::None;
        } else if tried.len() > most {
            return DeadEnd::Unknown;
        }
        for point in self.rivals(happened, (possible & self.decisive) - self.endings).iter() {
            match self.dead_end_from(happened | PointSet::only(point), barred, most, tried) {
                DeadEnd::None => {}
                DeadEnd::After(rest) => return DeadEnd::After([vec![point], rest].concat()),
                DeadEnd::Unknown => return DeadEnd::Unknown,
            }
        }
        DeadEnd::None
    }

    /// Some open plot points among the `possible`, which no others can affect before one of them has
    /// happened. Trying only these next misses no dead end (they are one of Valmari's stubborn sets).
    fn rivals(&self, happened: PointSet, possible: PointSet) -> PointSet {
        let open: PointSet = possible.iter().filter(|it| self.allows(*it, happened)).collect();
        let tied = |point: usize| {
            let unmet = self.needs[point].iter().find(|need| !need.meets(happened));
            unmet.copied().unwrap_or(self.closers[point] | self.closes[point]) & possible
        };
        let sets = open.iter().map(|point| closure(PointSet::only(point), tied) & open);
        sets.min_by_key(|set| set.len()).unwrap_or_default()
    }
}
