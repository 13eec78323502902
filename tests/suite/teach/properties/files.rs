//! Saving and then loading gives back what there was.

use playact::internal::{
    game::{
        Action, ActionType, Cost, Derived, Ended, Entity, Expr, Game, GoalType, KindStyle, Metric,
        Param, ParamType, Point, Record, State, Tick,
    },
    trace::{ActionId, Annotation, Entry, Link, Override, ShownAction, Status, Trace},
};
use proptest::{
    collection::{btree_map, btree_set, vec},
    option,
    prelude::*,
    sample::{select, subsequence},
};

use super::values::{call, expression, name, title, value};

fn params() -> impl Strategy<Value = Vec<Param>> {
    let param = |(name, (kind, choices))| Param { choices, ..Param::new(name, kind) };
    // Such a parameter hides the word, so a condition that uses the word could not be written.
    let own_name = name()
        .prop_filter("it hides a word", |it| !["actor", "chosen", "it"].contains(&it.as_str()));
    btree_map(own_name, (select(ParamType::ALL.to_vec()), vec(name(), 0..2)), 0..3)
        .prop_map(move |params| params.into_iter().map(param).collect())
}

/// A condition that speaks of no parameter, and so fits any goal or action.
fn condition() -> impl Strategy<Value = Option<Expr>> {
    option::of(
        expression().prop_filter("it has a parameter", |it| it.unknown_names(&[]).is_empty()),
    )
}

prop_compose! {
    fn game()(
        game_name in title(),
        actions in btree_map(title(), (params(), condition(), condition(), ".{0,8}"), 0..3),
        goals in btree_map(title(), (params(), condition(), condition(), any::<bool>()), 0..3),
        derived in vec((name(), option::of(name()), expression()), 0..2),
        kinds in btree_map(name(), option::of("#[0-9a-f]{6}").prop_map(|colour| KindStyle { colour }), 0..2),
        nearest in option::of(select(vec![Metric::Steps, Metric::Straight])),
    ) -> Game {
        let actions = actions.into_iter().map(|(name, (params, precondition, amount, about))| {
            let cost = Option::map(amount, |amount| Cost { global: "gold".into(), amount });
            ActionType { name, about, params, precondition, cost, ..ActionType::default() }
        });
        let goals = goals.into_iter().map(|(name, (params, precondition, success, ongoing))| {
            GoalType { name, about: String::new(), params, precondition, success, ongoing }
        });
        let derived = derived.into_iter().map(|(name, kind, value)| Derived { name, kind, value }).collect();
        let (actions, goals) = (actions.collect(), goals.collect());
        let game = Game { name: game_name, actions, goals, root: None, derived, kinds, nearest, ..Game::default() };
        Game { root: game.root_goal(), ..game }
    }
}

/// No text that [`value`] makes is among them, since a reference to an entity that has gone is loaded as null.
const IDS: [&str; 6] = ["41", "-42", "18446744073709551615", "0043", "entity-44", "宝箱-45"];

fn record() -> impl Strategy<Value = Record> {
    let own = name().prop_filter("it is built in", |name| {
        !["id", "kind", "x", "y", "z"].contains(&name.as_str())
    });
    // Often empty, so that entities also stay as they were.
    prop_oneof![Just(Record::default()), btree_map(own, value(), 0..3).prop_map(Record::from_iter)]
}

prop_compose! {
    fn state()(
        cast in prop_oneof![
            subsequence(vec![0, 1, 2, 3, 4, 5], 0..=6),
            subsequence(vec![0, 1, 2, 3, 4, 5], 0..=6).prop_shuffle(),
        ],
        details in vec((select(vec!["crate", "ящик"]), option::of((0..2, 0..2, 0..2)), record()), IDS.len()),
        globals in record(),
        blocked in btree_set([-1..1, 0..2], 0..2),
    ) -> State {
        let entity = |place: usize| {
            let (kind, position, attributes) = details[place].clone();
            let mut entity = Entity::new(IDS[place], kind);
            entity.position = position.map(|(x, y, z)| Point { z: f64::from(z), ..Point::new(x, f64::from(y) / 3.0) });
            (entity.attributes, entity.numbered) = (attributes, place < 3);
            entity.into()
        };
        State::default().next(cast.into_iter().map(entity).collect(), globals).with_blocked(blocked)
    }
}

prop_compose! {
    fn shown()(
        actor in name(),
        action in title(),
        args in record(),
        mut goals in vec((select(vec![Status::Authored, Status::Suggested, Status::Rejected]), call()), 0..4),
    ) -> ShownAction {
        // A file keeps the order of the goals within each status.
        goals.sort_by_key(|(status, _)| *status);
        let mut action = Action::new(actor, action);
        action.args = args;
        let annotations = goals.into_iter().map(|(status, goal)| Annotation::new(goal, status)).collect();
        ShownAction { id: ActionId(0), action, annotations, unused: None }
    }
}

prop_compose! {
    fn entry()(
        time in 0..400,
        state in state(),
        ended in vec((name(), any::<bool>()), 0..2),
        events in vec((name(), record()), 0..2),
        actions in vec(shown(), 0..3),
        image in option::of(".{0,8}"),
    ) -> Entry {
        let mut tick = Tick::new(f64::from(time) / 10.0, state);
        tick.ended = ended.into_iter().map(|(actor, ok)| Ended::new(actor, ok)).collect();
        let tick = events.into_iter().fold(tick, |tick, (name, attributes)| tick.with_event(&name, attributes));
        Entry { tick, actions, image, unused: None }
    }
}

prop_compose! {
    fn trace()(game in name(), about in ".{0,8}", mut entries in vec(entry(), 0..6), wish in option::of(call())) -> Trace {
        entries.sort_by(|a, b| a.tick.time.total_cmp(&b.tick.time));
        let mut trace = Trace { entries, ..Trace::new("trace", game) };
        // Falling, as no reader would number them.
        trace.actions_mut().zip((0..99).rev()).for_each(|(shown, id)| shown.id = ActionId(id));
        trace.header.about = about;
        trace.header.other.insert("level".into(), 3.into());
        trace.header.overrides.extend(wish.map(|goal| {
            Override { first: (goal.clone(), ActionId(98)), second: (goal, ActionId(97)), link: Link::Parallel, other: Default::default() }
        }));
        trace
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(200))]

    #[test]
    fn a_game_survives(game in game()) {
        prop_assert_eq!(Game::from_json(&game.to_json()), Ok(game));
    }

    #[test]
    fn a_trace_survives(trace in trace()) {
        prop_assert_eq!(Trace::from_jsonl("trace", &trace.to_jsonl()), Ok(trace));
    }
}
