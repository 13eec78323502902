//! Finds where a run first departs from a demonstration.
//!
//! A person is slower and less regular than a library, so orders are not compared one for one. The
//! two differ where one gives an order and the other gives none like it at about that time.

use std::sync::Arc;

use crate::{
    game::{Action, Game, Metric, Name, ParamType, Point, State, Value},
    index::EntityLabels,
    trace::{Entry, Trace},
};

/// An order may come later by this share of its time, and by this share of the demonstration.
const DRIFT: f64 = 0.25;
const SLACK: f64 = 0.05;
/// Places this many steps apart count as the same.
const NEAR: f64 = 3.0;

pub struct Comparison {
    pub trace: Arc<Trace>,
    pub labels: Arc<EntityLabels>,
    /// Whether the run's first state has the same things in the same places.
    pub starts_alike: bool,
    pub difference: Option<Difference>,
    shown: Vec<Order>,
    /// How many of `shown` the run is known to have matched.
    matched: usize,
    given: Vec<Order>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub time: f64,
    /// The order that has no counterpart.
    pub action: Action,
    /// It is the run's, and not the demonstration's.
    pub is_of_run: bool,
}

struct Order {
    time: f64,
    action: Action,
    /// The actor's kind, the action's name, its words and the kinds of its targets.
    shape: Vec<Name>,
    place: Option<Point>,
}

fn orders<'a>(game: &'a Game, entries: &'a [Entry]) -> impl Iterator<Item = Order> + 'a {
    let actions =
        entries.iter().flat_map(|entry| entry.actions.iter().map(move |it| (entry, &it.action)));
    actions.map(|(Entry { tick, .. }, action)| {
        let kind = |id: &Name| tick.state.entity(id).map(|it| it.kind.clone()).unwrap_or_default();
        let (mut shape, mut place) = (vec![kind(&action.actor), action.name.clone()], None);
        for param in game.action(&action.name).into_iter().flat_map(|it| &it.params) {
            let value = action.args.value(&param.name);
            match param.kind {
                ParamType::Entity => shape.extend(value.and_then(Value::as_id).map(|id| kind(&id))),
                ParamType::Text => shape.extend(value.and_then(Value::as_text).cloned()),
                ParamType::Position => place = value.and_then(Value::as_point),
                ParamType::Number | ParamType::Boolean => {}
            }
        }
        Order { time: tick.time, action: action.clone(), shape, place }
    })
}

impl Comparison {
    /// `start` is the run's first state.
    pub fn new(game: &Game, trace: Arc<Trace>, start: &State) -> Self {
        let layout = |state: &State| {
            state.of_kind(None).map(|it| (it.kind.clone(), it.position)).collect::<Vec<_>>()
        };
        let first = trace.entries.first().map(|entry| layout(&entry.tick.state));
        Self {
            labels: Arc::new(EntityLabels::of(&trace.entries)),
            starts_alike: first == Some(layout(start)),
            difference: None,
            shown: orders(game, &trace.entries).collect(),
            matched: 0,
            given: Vec::new(),
            trace,
        }
    }

    /// Takes in one step of the run, which has reached `now`. Says whether that has brought the
    /// first difference to light.
    pub fn follow(&mut self, game: &Game, entries: &[Entry], now: f64, is_over: bool) -> bool {
        if self.difference.is_some() {
            return false;
        }
        let known = self.given.len();
        self.given.extend(orders(game, entries));
        let unshown = self.given[known..].iter().find(|it| !self.has_counterpart(it, &self.shown));
        // Past the demonstration's end there is nothing to compare with.
        let unshown = unshown.filter(|order| order.time <= self.span()[1]);
        let mut found = unshown.map(|it| (it, true));
        while let Some(order) = self.shown.get(self.matched) {
            if self.has_counterpart(order, &self.given) {
                self.matched += 1;
                continue;
            }
            if is_over && order.time <= now || now > order.time + self.tolerance(order.time) {
                found = Some((order, false));
            }
            break;
        }
        self.difference = found.map(|(Order { time, action, .. }, is_of_run)| Difference {
            time: *time,
            action: action.clone(),
            is_of_run,
        });
        self.difference.is_some()
    }

    /// The demonstration's first and last time.
    pub fn span(&self) -> [f64; 2] {
        let entries = &self.trace.entries;
        [entries.first(), entries.last()].map(|entry| entry.map_or(0.0, |it| it.tick.time))
    }

    fn tolerance(&self, time: f64) -> f64 {
        let [start, end] = self.span();
        DRIFT * (time - start) + SLACK * (end - start)
    }

    fn has_counterpart(&self, order: &Order, others: &[Order]) -> bool {
        let from = others.partition_point(|it| it.time < order.time - self.tolerance(order.time));
        let is_near = |other: &Order| {
            let places = order.place.zip(other.place).filter(|_| self.starts_alike);
            places.is_none_or(|(a, b)| Metric::Steps.between(a, b) <= NEAR)
        };
        let mut in_time =
            others[from..].iter().take_while(|it| it.time <= order.time + self.tolerance(it.time));
        in_time.any(|other| other.shape == order.shape && is_near(other))
    }
}
