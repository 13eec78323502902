//! Where in a trace a condition holds.

use std::{
    collections::BTreeSet,
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use super::Outline;
use crate::{
    game::{
        Context, Doing, Expr, Game, Name,
        expr::{Bound, Function},
    },
    learn::demo::Demo,
    trace::Trace,
};

/// Values for a condition's parameters and actor, and the entries over which they apply.
struct Binding<'a> {
    entries: Range<usize>,
    params: Vec<Bound>,
    actors: BTreeSet<&'a Name>,
}

impl Outline {
    /// Calls `visit` with the index and the context of each entry, for as long as it returns true.
    pub fn visit_moments(
        game: &Game,
        trace: &Trace,
        actor: Option<&Name>,
        mut visit: impl FnMut(usize, &Context<'_>) -> bool,
    ) {
        let demo = Demo::new(game, trace);
        let (outline, mut team) = (Self::of_demo(&demo, true), TeamTracker::default());
        for entry in 0..demo.len() {
            team.advance(&demo, &outline, entry);
            if !visit(entry, &Context { team: &team.doings, ..demo.context(entry, actor) }) {
                break;
            }
        }
    }

    /// The runs of entries at which a condition holds for some actor. `chosen` is the expression
    /// that gives `chosen` its value. If the condition uses `goal`'s parameters, each of the goal's
    /// intervals binds them, from its start until the entry at which it is over. Elsewhere the
    /// condition does not hold.
    pub fn where_holds(
        game: &Game,
        trace: &Trace,
        condition: &Expr,
        goal: Option<&Name>,
        chosen: Option<&Expr>,
        cancel: &AtomicBool,
    ) -> Vec<Range<usize>> {
        let demo = Demo::new(game, trace);
        let outline = Self::of_demo(&demo, true);
        let uses = |test: &dyn Fn(&Expr) -> bool| {
            [condition].into_iter().chain(chosen).any(|expr| expr.contains(test))
        };
        let params = goal.and_then(|goal| game.goal(goal)).map_or(&[][..], |goal| &goal.params);
        let of_params = uses(
            &|part| matches!(part, Expr::Name(name) if params.iter().any(|it| it.name == *name)),
        );
        let of_team = uses(&|part| {
            matches!(part, Expr::Call(Function::Claimed | Function::Doing | Function::Underway, _))
        });
        let of_actor = of_team || uses(&|part| matches!(part, Expr::Actor | Expr::Pick(_)));

        let bindings: Vec<Binding<'_>> = if of_params {
            let intervals =
                outline.intervals.iter().filter(|interval| Some(&interval.goal.name) == goal);
            let binding = intervals.map(|interval| Binding {
                entries: interval.entries.start..interval.entries.end + 1,
                params: Bound::all(params, &interval.goal.args),
                actors: interval.acts.iter().map(|act| demo.acts[*act].actor()).collect(),
            });
            binding.collect()
        } else {
            let actors = demo.acts.iter().map(|act| act.actor()).collect();
            vec![Binding { entries: 0..demo.len(), params: Vec::new(), actors }]
        };

        let (mut holds, mut team) = (vec![false; demo.len()], TeamTracker::default());
        let (mut coming, mut open) = (bindings.iter().peekable(), Vec::new());
        for (entry, holds) in
            holds.iter_mut().enumerate().take_while(|_| !cancel.load(Ordering::Relaxed))
        {
            open.extend(std::iter::from_fn(|| {
                coming.next_if(|binding| binding.entries.start <= entry)
            }));
            open.retain(|binding| binding.entries.end > entry);
            if of_team {
                team.advance(&demo, &outline, entry);
            }
            let test = |binding: &Binding<'_>, actor: Option<&Name>| {
                let context = Context {
                    params: &binding.params,
                    team: &team.doings,
                    ..demo.context(entry, actor)
                };
                let value = chosen.map(|chosen| context.eval(chosen).to_value());
                Context { chosen: value.as_ref(), ..context }.holds(condition)
            };
            *holds = open.iter().any(|binding| {
                let mut present =
                    binding.actors.iter().filter(|actor| demo.state(entry).entity(actor).is_some());
                if of_actor {
                    present.any(|actor| test(binding, Some(actor)))
                } else {
                    test(binding, None)
                }
            });
        }
        let mut start = 0;
        let runs = holds.chunk_by(|a, b| a == b).filter_map(|run| {
            start += run.len();
            run[0].then(|| start - run.len()..start)
        });
        runs.collect()
    }
}

/// What the actors are doing as they choose, at one entry after another.
#[derive(Default)]
struct TeamTracker {
    /// The entry at which each of `doings` ends.
    ends: Vec<usize>,
    doings: Vec<Doing>,
    begun: usize,
}

impl TeamTracker {
    fn advance(&mut self, demo: &Demo<'_>, outline: &Outline, entry: usize) {
        while let Some(act) = demo.acts.get(self.begun).filter(|act| act.start < entry) {
            let served = outline.served(self.begun).iter().map(|index| &outline.intervals[*index]);
            let goals = served
                .filter(|interval| interval.parent.is_some())
                .map(|interval| interval.goal.clone());
            self.doings.push(Doing {
                actor: act.actor().clone(),
                action: act.call.clone(),
                goals: goals.collect(),
            });
            self.ends.push(act.end);
            self.begun += 1;
        }
        let mut ends = self.ends.iter();
        self.doings.retain(|_| ends.next().is_some_and(|end| *end > entry));
        self.ends.retain(|end| *end > entry);
    }
}
