//! Checks a drama file for errors and warnings.

use std::fmt::Display;

use super::{
    DramaFile, PointSet, RoomMap,
    file::{Action, Does, PlotPoint, Weights},
    formula::Formula,
    ordering::{DeadEnd, Ordering},
};
use crate::game::{Error, did_you_mean, limits};

/// Past this many, names that are unknown go unreported.
const MAX_FINDINGS: usize = 1000;

/// The part of a drama that a finding is about, by its index in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Whole,
    Point(usize),
    Action(usize),
    Room(usize),
    /// One of the author's own.
    Feature(usize),
}

/// An error or a warning about a drama.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DramaFinding {
    pub subject: Subject,
    /// Otherwise it is a warning, and the drama runs.
    pub is_error: bool,
    pub error: Error,
}

/// All findings, errors first.
pub fn check(file: &DramaFile) -> Vec<DramaFinding> {
    let mut checker = Checker { file, findings: Vec::new() };
    checker.sizes();
    if checker.findings.is_empty() {
        let (map, ordering) = (RoomMap::new(file), Ordering::new(file));
        checker.names();
        checker.rooms();
        checker.points(&map);
        checker.ordering(&ordering);
        checker.exclusions(&ordering);
        for (index, action) in file.actions.iter().enumerate() {
            checker.action(Subject::Action(index), action, &map);
            checker.way_back(Subject::Action(index), action, &ordering);
        }
        checker.evaluation();
        checker.balance();
    }
    checker.findings.sort_by_key(|finding| !finding.is_error);
    checker.findings
}

struct Checker<'a> {
    file: &'a DramaFile,
    findings: Vec<DramaFinding>,
}

impl Checker<'_> {
    fn note(&mut self, is_error: bool, subject: Subject, cause: impl Display) {
        let (file, error) = (self.file, Error::new(cause));
        let error = match subject {
            Subject::Whole => error,
            Subject::Point(index) => error.at(format!("plot point {}", file.points[index].name)),
            Subject::Action(index) => error.at(format!("action {}", file.actions[index].name)),
            Subject::Room(index) => error.at(format!("room {}", file.rooms[index].name)),
            Subject::Feature(index) => error.at(format!("feature {}", file.features[index].name)),
        };
        self.findings.push(DramaFinding { subject, is_error, error });
    }

    fn error(&mut self, subject: Subject, cause: impl Display) {
        self.note(true, subject, cause);
    }

    fn sizes(&mut self) {
        let file = self.file;
        let sizes = [
            (file.points.len(), limits::PLOT_POINTS),
            (file.actions.len(), limits::DRAMA_ACTIONS),
            (file.rooms.len(), limits::ROOMS),
        ];
        for (_, limit) in sizes.into_iter().filter(|(count, limit)| *count > limit.max) {
            self.error(Subject::Whole, limit.cause());
        }
    }

    fn names(&mut self) {
        let file = self.file;
        self.distinct(Subject::Point, file.points.iter().map(|point| &point.name), &[]);
        self.distinct(
            Subject::Action,
            file.actions.iter().map(|action| &action.name),
            &[Action::NONE],
        );
        self.distinct(Subject::Room, file.rooms.iter().map(|room| &room.name), &[]);
        self.distinct(Subject::Feature, file.features.iter().map(|it| &it.name), &Weights::NAMES);
    }

    fn distinct<'n>(
        &mut self,
        subject: fn(usize) -> Subject,
        names: impl Iterator<Item = &'n String>,
        kept: &[&str],
    ) {
        let mut seen = std::collections::BTreeSet::new();
        for (index, name) in names.enumerate() {
            if name.trim().is_empty() || name.contains(char::is_control) {
                self.error(
                    subject(index),
                    format!("number {} in its list needs a name of one line", index + 1),
                );
            } else if kept.contains(&name.as_str()) {
                self.error(subject(index), "this name has a meaning already; choose another");
            } else if !seen.insert(name) {
                self.error(subject(index), "another has the same name");
            }
        }
    }

    fn known_point(&mut self, subject: Subject, field: &str, name: &str) {
        if self.file.point(name).is_none() && self.findings.len() < MAX_FINDINGS {
            let help = did_you_mean(name, self.file.points.iter().map(|point| point.name.as_str()));
            self.error(
                subject,
                format!("\"{field}\" names {name}, and there is no such plot point; {help}"),
            );
        }
    }

    fn known_room(&mut self, subject: Subject, field: &str, name: &str) -> Option<usize> {
        let room = self.file.room(name);
        if room.is_none() && self.findings.len() < MAX_FINDINGS {
            let help = did_you_mean(name, self.file.rooms.iter().map(|room| room.name.as_str()));
            self.error(
                subject,
                format!("\"{field}\" names {name}, and there is no such room; {help}"),
            );
        }
        room
    }

    fn reached_room(
        &mut self,
        subject: Subject,
        field: &str,
        name: Option<&String>,
        map: &RoomMap,
    ) {
        if let Some(name) = name
            && self.known_room(subject, field, name).is_some_and(|room| !map.is_reached(room))
        {
            self.error(subject, format!("no doors lead from the start to room {name}"));
        }
    }

    fn rooms(&mut self) {
        let file = self.file;
        if let Some(start) = &file.start {
            self.known_room(Subject::Whole, "start", start);
        }
        for (index, room) in file.rooms.iter().enumerate() {
            for door in &room.doors {
                self.known_room(Subject::Room(index), "doors", door);
            }
        }
    }

    fn points(&mut self, map: &RoomMap) {
        for (index, point) in self.file.points.iter().enumerate() {
            let subject = Subject::Point(index);
            self.reached_room(subject, "location", point.location.as_ref(), map);
            for need in &point.after {
                for name in need.names() {
                    self.known_point(subject, "after", name);
                }
                if need.names().is_empty() {
                    self.error(subject, "\"any\" needs at least one plot point");
                }
            }
            for name in &point.motivated_by {
                self.known_point(subject, "motivated_by", name);
            }
            self.closers(subject, point);
            if point.motivated_by.contains(&point.name) {
                self.note(false, subject, "it cannot motivate itself");
            }
            for name in point.when.iter().flat_map(|when| when.unknown_names(&[])) {
                self.error(
                    subject,
                    format!("\"when\" uses {name}, which means nothing here; an id goes in quotes"),
                );
            }
        }
    }

    fn closers(&mut self, subject: Subject, point: &PlotPoint) {
        for (field, names) in [("before", &point.before), ("excludes", &point.excludes)] {
            for name in names {
                self.known_point(subject, field, name);
            }
            if names.contains(&point.name) {
                self.error(subject, format!("\"{field}\" names the plot point itself"));
            }
        }
        let file = self.file;
        let is_ending = |name: &&String| file.point(name).is_some_and(|it| file.points[it].ending);
        if let Some(name) = point.before.iter().find(is_ending) {
            self.note(
                false,
                subject,
                format!("nothing follows {name}, so \"before\" need not name it"),
            );
        }
    }

    /// Finds the plot points that are always ruled out, and the stories that cannot be finished.
    fn exclusions(&mut self, ordering: &Ordering) {
        let reach = |barred| ordering.reach(PointSet::NONE, barred);
        let reached = reach(PointSet::NONE);
        let without: Vec<PointSet> =
            ordering.all().iter().map(|it| reach(PointSet::only(it))).collect();
        for point in reached.iter() {
            let needed: PointSet = (reached - PointSet::only(point))
                .iter()
                .filter(|other| !without[*other].has(point))
                .collect();
            let rivals = |one: usize| ordering.closers[one] & ordering.closes[one] & needed;
            let cause = if !reach(ordering.closers[point]).has(point) {
                let closers = ordering.closers[point];
                let named = if closers.meets(needed) { closers & needed } else { closers };
                format!("it comes after {}, which rules it out", self.list(named.iter(), " or "))
            } else if let Some(one) = needed.iter().find(|one| !rivals(*one).is_empty()) {
                let pair = self.list([one].into_iter().chain(rivals(one).iter().take(1)), " and ");
                format!("it comes after {pair}, which exclude each other")
            } else {
                continue;
            };
            self.error(Subject::Point(point), format!("it can never happen: {cause}"));
        }
        if self.findings.iter().any(|finding| finding.is_error) {
            return;
        }
        match ordering.dead_end(PointSet::NONE, PointSet::NONE, limits::EXCLUSIONS.max) {
            DeadEnd::None => {}
            DeadEnd::After(way) => {
                let way = ordering.shortened(way);
                let subject = way.last().map_or(Subject::Whole, |last| Subject::Point(*last));
                let way = self.list(way.into_iter(), ", ");
                self.error(
                    subject,
                    format!("no ending can be reached in a story that begins {way}"),
                );
            }
            DeadEnd::Unknown => self.error(Subject::Whole, limits::EXCLUSIONS.cause()),
        }
    }

    fn list(&self, points: impl Iterator<Item = usize>, between: &str) -> String {
        points.map(|point| self.file.points[point].name.as_str()).collect::<Vec<_>>().join(between)
    }

    fn ordering(&mut self, ordering: &Ordering) {
        if ordering.endings.is_empty() {
            self.error(Subject::Whole, "no plot point is an ending, so no story can finish");
        }
        let reached = ordering.reach(PointSet::NONE, PointSet::NONE);
        let unreached = ordering.all() - reached;
        let unmet = |point: usize| {
            ordering.needs[point].iter().filter(|need| !need.meets(reached - ordering.endings))
        };
        let blockers =
            |point: usize| unmet(point).fold(PointSet::NONE, |all, need| all | *need) & unreached;
        let mut in_cycles = PointSet::NONE;
        for point in unreached.iter() {
            if !in_cycles.has(point)
                && let Some(cycle) = shortest_cycle(point, blockers)
            {
                in_cycles = in_cycles | cycle.iter().copied().collect();
                let chain = self.list(cycle.into_iter().chain([point]), " comes after ");
                self.error(Subject::Point(point), format!("the ordering has a cycle: {chain}"));
            }
        }
        for point in (unreached - (in_cycles - ordering.endings)).iter() {
            let need = unmet(point).next().copied().unwrap_or_default();
            let what = if ordering.endings.has(point) {
                "this ending cannot be reached"
            } else {
                "it can never happen"
            };
            let why = if need.meets(reached) {
                "the story is over by then"
            } else {
                "that can never happen"
            };
            let need = self.list(need.iter(), " or ");
            self.error(Subject::Point(point), format!("{what}: it comes after {need}, and {why}"));
        }
    }

    fn action(&mut self, subject: Subject, action: &Action, map: &RoomMap) {
        self.known_point(subject, "point", &action.point);
        self.reached_room(subject, "to", action.to.as_ref(), map);
        let does = action.does;
        let faults = [
            (!(0.0..=1.0).contains(&action.manipulation), "\"manipulation\" must be from 0 to 1"),
            (action.lasts.is_some() && does != Does::Deny, "only a denial has \"for\""),
            (action.lasts.is_some_and(|lasts| lasts < 1), "\"for\" must be at least 1 plot point"),
            (action.to.is_some() && does != Does::Relocate, "only a relocation has \"to\""),
            (action.to.is_none() && does == Does::Relocate, "a relocation needs \"to\", a room"),
            (action.strength.is_some() && does != Does::Hint, "only a hint has \"strength\""),
            (
                action.strength.is_some_and(|it| !(1.0..=1000.0).contains(&it)),
                "\"strength\" must be from 1 to 1000",
            ),
            (
                action.early && does == Does::Cause,
                "a cause cannot be \"early\": it would break the ordering",
            ),
            (
                action.actor.is_some() && action.goal.is_none(),
                "it has an \"actor\", and no \"goal\" to pursue",
            ),
        ];
        for (_, cause) in faults.into_iter().filter(|(is_so, _)| *is_so) {
            self.error(subject, cause);
        }
    }

    fn way_back(&mut self, subject: Subject, action: &Action, ordering: &Ordering) {
        let (file, name) = (self.file, &action.point);
        let Some(point) = file.point(name) else { return };
        let another =
            |does| file.actions.iter().any(|other| other.does == does && other.point == *name);
        if action.does == Does::ReEnable && !another(Does::Deny) {
            self.note(false, subject, format!("no action denies {name}, so this is never taken"));
        }
        if action.does == Does::Deny && action.lasts.is_none() && !another(Does::ReEnable) {
            let finishes = |barred| ordering.reach(PointSet::NONE, barred).meets(ordering.endings);
            let is_needed = finishes(PointSet::NONE) && !finishes(PointSet::only(point));
            let stakes =
                if is_needed { "no story ends without it" } else { "stories can end without it" };
            let cure = "add an action that re-enables it, or deny it only for a time";
            self.note(
                is_needed,
                subject,
                format!("it denies {name} with no way back, and {stakes}; {cure}"),
            );
        }
    }

    fn balance(&mut self) {
        let file = self.file;
        for (index, point) in file.points.iter().enumerate() {
            if point.share.is_some() && !point.ending {
                self.error(Subject::Point(index), "only an ending has \"share\"");
            } else if !(0.0..=1e6).contains(&point.wanted_share()) {
                self.error(Subject::Point(index), "\"share\" must be from 0 to a million");
            }
        }
        let endings: Vec<&PlotPoint> = file.points.iter().filter(|point| point.ending).collect();
        let counts = file.weights.ending_balance > 0.0;
        if !endings.is_empty() && endings.iter().all(|ending| ending.wanted_share() == 0.0) {
            self.error(
                Subject::Whole,
                "every ending has a share of 0, and stories must end somehow",
            );
        } else if counts && endings.len() == 1 {
            self.note(
                false,
                Subject::Whole,
                "there is only one ending, so ending_balance does nothing",
            );
        } else if !counts && endings.len() > 1 && endings.iter().any(|it| it.share.is_some()) {
            let cause = "the endings' shares do nothing while the weight of ending_balance is 0";
            self.note(false, Subject::Whole, cause);
        }
    }

    fn evaluation(&mut self) {
        let file = self.file;
        let weights = file.weights().chain([(Weights::BALANCE, file.weights.ending_balance)]);
        for (name, weight) in weights.filter(|(_, weight)| !(0.0..=1e6).contains(weight)) {
            self.error(
                Subject::Whole,
                format!("the weight of {name} is {weight}, and must be from 0 to a million"),
            );
        }
        if file.weights().all(|(_, weight)| weight == 0.0) {
            let other = if file.weights.ending_balance > 0.0 { "other " } else { "" };
            self.error(
                Subject::Whole,
                format!("every {other}weight is 0, so no story is better than another"),
            );
        }
        for (index, feature) in file.features.iter().enumerate() {
            if let Err(error) = Formula::new(&feature.score, file) {
                self.error(Subject::Feature(index), error);
            }
        }
    }
}

/// The shortest way from a plot point back to itself, starting with it.
fn shortest_cycle(start: usize, next: impl Fn(usize) -> PointSet) -> Option<Vec<usize>> {
    let (mut ways, mut seen) =
        (std::collections::VecDeque::from([(start, vec![start])]), PointSet::only(start));
    while let Some((end, way)) = ways.pop_front() {
        if next(end).has(start) {
            return Some(way);
        }
        ways.extend(
            (next(end) - seen).iter().map(|point| (point, [way.as_slice(), &[point]].concat())),
        );
        seen = seen | next(end);
    }
    None
}
