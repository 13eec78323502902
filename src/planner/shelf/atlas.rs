//! Finds the behaviors whose situations are most like the present, without comparing it with most of them.
//!
//! The situations form a tree. A page holds up to sixteen boxes side by side, each around the situations beneath it,
//! and one pass over the page gives the best score that each box could hold. The box around one situation is that
//! situation, so the same pass scores a leaf. It follows [`Situation::similarity`], in single precision.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{
    choice::{WORD, ways_in},
    feature::{BOXES, Feature, Row, greater},
    survey::{GOAL, Legend, Mark, PARTS, Query},
};
use crate::{library::Situation, planner::playbook::Play};

/// How far an estimate can be from the score.
pub(super) const SLACK: f64 = 1e-4;
/// How many pairs of situations are compared to find the feature that divides them best.
const SAMPLES: usize = 48;
const GOAL_SHARE: f32 = Situation::GOAL_SHARE as f32;

/// Some behaviors, as words of a choice with their places.
type Group = Vec<(usize, u64)>;

#[derive(Debug)]
pub(super) struct Atlas {
    legend: Legend,
    top: Page,
    /// Those with no situation, which are taken to be at home in any, and their score.
    unshown: (Group, f64),
}

#[derive(Debug)]
struct Page {
    features: [Vec<Feature>; PARTS],
    /// The best record of a behavior in each box.
    records: Row,
    /// Whether each box has a situation whose goal has no features.
    goalless: [bool; BOXES],
    contents: Vec<Content>,
}

#[derive(Debug)]
enum Content {
    Page(Box<Page>),
    Behaviors(Group),
}

/// One situation, and the behaviors of one best record that know it.
struct Site {
    marks: Vec<(usize, Mark)>,
    record: f32,
    behaviors: Group,
}

impl Site {
    fn mark(&self, feature: usize) -> Option<Mark> {
        self.marks
            .binary_search_by_key(&feature, |(place, _)| *place)
            .ok()
            .map(|at| self.marks[at].1)
    }
}

fn join(group: &mut Group, way: usize) {
    match group.last_mut() {
        Some((word, bits)) if *word == way / WORD => *bits |= 1 << (way % WORD),
        _ => group.push((way / WORD, 1 << (way % WORD))),
    }
}

impl Atlas {
    pub fn new(plays: &[&Play]) -> Self {
        let (mut legend, mut sites, mut unshown) =
            (Legend::default(), Vec::new(), (Group::new(), 0.0));
        let mut places = FxHashMap::default();
        for (way, play) in plays.iter().enumerate() {
            let record = play.best_record();
            if play.situations().next().is_none() {
                join(&mut unshown.0, way);
                unshown.1 = record;
            }
            for situation in play.situations() {
                let marks = legend.survey(situation);
                let bits: Vec<_> = marks
                    .iter()
                    .map(|(at, it)| (*at, it.code.to_bits(), it.number.to_bits()))
                    .collect();
                let place = *places.entry((bits, record.to_bits())).or_insert(sites.len());
                if place == sites.len() {
                    sites.push(Site { marks, record: record as f32, behaviors: Group::new() });
                }
                join(&mut sites[place].behaviors, way);
            }
        }
        Self { top: Page::new(&mut sites, &legend), legend, unshown }
    }

    /// Shows `visit` groups of behaviors, the promising first, with the similarity of one of their situations times
    /// their best record. It answers with the least such estimate that is still of use.
    pub fn search(
        &self,
        situation: &Situation,
        mut visit: impl FnMut(&[(usize, u64)], f64) -> f64,
    ) {
        let mut floor = visit(&self.unshown.0, self.unshown.1) as f32;
        self.top.search(&self.legend.query(situation), &mut floor, &mut visit);
    }
}

impl Page {
    fn new(sites: &mut [Site], legend: &Legend) -> Self {
        let mut size = 1;
        while size * BOXES < sites.len() {
            size *= BOXES;
        }
        if size > 1 {
            arrange(sites, size, legend);
        }
        let (mut records, mut goalless) = ([0.0; BOXES], [false; BOXES]);
        for (lane, boxed) in sites.chunks(size).enumerate() {
            records[lane] = boxed.iter().map(|site| site.record).fold(0.0, f32::max);
            goalless[lane] =
                boxed.iter().any(|site| site.marks.iter().all(|(at, _)| legend.parts[*at] != GOAL));
        }
        let mut features: [Vec<Feature>; PARTS] = Default::default();
        let places: BTreeSet<usize> =
            sites.iter().flat_map(|site| &site.marks).map(|(place, _)| *place).collect();
        for place in places {
            let boxes =
                sites.chunks(size).map(|boxed| boxed.iter().map(move |site| site.mark(place)));
            features[legend.parts[place]].push(Feature::new(place, boxes));
        }
        let content = |boxed: &mut [Site]| match boxed {
            [site] => Content::Behaviors(std::mem::take(&mut site.behaviors)),
            several => Content::Page(Box::new(Self::new(several, legend))),
        };
        Self {
            features,
            records,
            goalless,
            contents: sites.chunks_mut(size).map(content).collect(),
        }
    }

    fn search(
        &self,
        query: &Query,
        floor: &mut f32,
        visit: &mut impl FnMut(&[(usize, u64)], f64) -> f64,
    ) {
        let bounds = self.bounds(query);
        let worth = |floor: f32| {
            (0..BOXES).fold(0, |lanes, lane| lanes | u64::from(bounds[lane] >= floor) << lane)
        };
        let mut left = worth(*floor) & ((1 << self.contents.len()) - 1);
        // The best box raises the floor the most.
        while let Some(lane) = ways_in(0, left)
            .reduce(|best, lane| if bounds[lane] > bounds[best] { lane } else { best })
            && bounds[lane] >= *floor
        {
            let before = *floor;
            match &self.contents[lane] {
                Content::Page(page) => page.search(query, floor, visit),
                Content::Behaviors(group) => *floor = visit(group, bounds[lane].into()) as f32,
            }
            left &= !(1 << lane) & if *floor > before { worth(*floor) } else { left };
        }
    }

    /// For each box, a score that none of its situations exceeds.
    fn bounds(&self, query: &Query) -> Row {
        let mut agreement = [[0.0; BOXES]; PARTS];
        let mut has_goal = [false; BOXES];
        for (part, features) in self.features.iter().enumerate() {
            let (mut unlikeness, mut counts) = ([0.0; BOXES], [query.counts[part]; BOXES]);
            // What the present has and the page lacks is compared with zero.
            let mut lacked = query.unlikeness[part];
            for feature in features {
                let (mark, against_zero) = query.marks[feature.place];
                feature.compare(mark, &mut unlikeness, &mut counts);
                lacked -= against_zero;
            }
            agreement[part] = std::array::from_fn(|lane| {
                1.0 - (unlikeness[lane] + lacked) / greater(counts[lane], 1.0)
            });
            if part == GOAL {
                has_goal = counts.map(|count| count > 0.0);
            }
        }
        let [goal, counts, globals, spread] = agreement;
        let is_goalless = query.counts[GOAL] == 0.0;
        std::array::from_fn(|lane| {
            let world = (counts[lane] + globals[lane] + spread[lane]) / 3.0;
            let with_goal = if has_goal[lane] {
                GOAL_SHARE * goal[lane] + (1.0 - GOAL_SHARE) * world
            } else {
                0.0
            };
            let without = if is_goalless & self.goalless[lane] { world } else { 0.0 };
            greater(with_goal, without) * self.records[lane]
        })
    }
}

/// Orders sites so that each run of `size` holds like ones, by halving them along the feature that matters most.
fn arrange(sites: &mut [Site], size: usize, legend: &Legend) {
    if sites.len() <= size {
        return;
    }
    // By feature, with `None` for the record.
    let mut differences: BTreeMap<Option<usize>, f32> = BTreeMap::new();
    for sample in 0..SAMPLES.min(sites.len()) {
        // Two primes, so that the pairs do not keep to an order that the sites are in already.
        let (a, b) =
            (&sites[sample * 7919 % sites.len()], &sites[(sample + 1) * 104_729 % sites.len()]);
        let mut counts = [0.0_f32; PARTS];
        for (place, _) in &a.marks {
            counts[legend.parts[*place]] += 1.0;
        }
        let share = |part: usize| match part {
            _ if counts[GOAL] == 0.0 => 1.0 / 3.0,
            GOAL => GOAL_SHARE,
            _ => (1.0 - GOAL_SHARE) / 3.0,
        };
        *differences.entry(None).or_default() += (a.record - b.record).abs() / a.record;
        for (place, mark) in &a.marks {
            let (part, unlikeness) =
                (legend.parts[*place], mark.unlikeness(b.mark(*place).unwrap_or_default()));
            *differences.entry(Some(*place)).or_default() +=
                unlikeness * share(part) / counts[part];
        }
    }
    if let Some((widest, _)) = differences.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        let key = |site: &Site| {
            widest.map_or(Mark { code: 0.0, number: site.record }, |place| {
                site.mark(place).unwrap_or_default()
            })
        };
        sites.sort_by(|a, b| {
            key(a).code.total_cmp(&key(b).code).then(key(a).number.total_cmp(&key(b).number))
        });
    }
    let (first, second) = sites.split_at_mut(sites.len().div_ceil(size) / 2 * size);
    arrange(first, size, legend);
    arrange(second, size, legend);
}
