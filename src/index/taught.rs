//! A moment of a demonstration as a step saw it, in which to show what its parts pick out.

use std::sync::Arc;

use crate::{
    game::{
        Context, Doing, Entity, Expr, History, Name, Param, State, Value,
        expr::{Bound, Rank},
    },
    learn::Outline,
    library::{Behavior, CaseTask, Library, Performer, Question, Step},
    trace::Trace,
};

/// How many moments of a trace, and actors at each, are searched for a difference.
const MOST_ENTRIES: usize = 200;
const MOST_ACTORS: usize = 4;

#[derive(Clone, Default)]
pub struct StepMoment {
    pub trace: Name,
    pub time: f64,
    pub state: State,
    pub actor: Option<Name>,
    /// Two entities that have been given each other's value of an attribute, in a moment that is made up.
    pub swapped: Option<([Name; 2], Name)>,
    params: Vec<Bound>,
    /// The value of `chosen`.
    chosen: Option<Value>,
    history: History,
    team: Vec<Doing>,
}

fn may_do(step: &Step, entity: &Entity, library: &Library) -> bool {
    match &step.by {
        Performer::Kinds(kinds) => kinds.contains(&entity.kind),
        _ => library.cases.iter().flat_map(|case| &case.steps).take(MOST_ENTRIES).any(
            |shown| matches!(&shown.deed, CaseTask::Action(action) if action.actor == entity.id),
        ),
    }
}

impl StepMoment {
    /// The moment of one of a step's sources. For a step that was never shown, the first stored
    /// moment with an actor for it. Without its trace among `traces`, the past is unknown.
    pub fn taught(
        library: &Library,
        (behavior, step): (&Behavior, &Step),
        source: usize,
        traces: &[&Trace],
    ) -> Option<Self> {
        let shown = || library.cases.iter().flat_map(|case| &case.steps);
        let actor_at = |state: &State| {
            state.of_kind(None).find(|it| may_do(step, it, library)).map(|it| it.id.clone())
        };
        let moment = step.sources.get(source).or_else(|| {
            let mut moments = shown().map(|it| &it.moment).take(MOST_ENTRIES);
            moments.find(|moment| library.state_at(moment).and_then(actor_at).is_some())
        })?;
        let state = library.state_at(moment)?.clone();
        let actor = shown().find_map(|it| match &it.deed {
            CaseTask::Action(action) if it.moment == *moment => Some(action.actor.clone()),
            _ => None,
        });
        let actor = actor.filter(|_| !step.sources.is_empty()).or_else(|| actor_at(&state));
        let mut found = Self {
            trace: moment.trace.clone(),
            time: moment.time,
            state,
            actor,
            ..Self::default()
        };
        // A long trace would take more than a frame to go through.
        if let Some(trace) =
            traces.iter().find(|it| moment.trace == it.name.as_str() && !it.is_long())
        {
            let entry = trace.entry_at(moment.time);
            Outline::visit_moments(&library.game, trace, None, |index, context| {
                if index == entry {
                    found.take_past(context);
                }
                index < entry
            });
        }
        found.bind(library, behavior, step);
        Some(found)
    }

    /// A moment of the traces at which a question's two readings come apart, or else one that is
    /// made up from a moment that taught the step.
    pub fn where_they_differ(
        library: &Library,
        (behavior, step): (&Behavior, &Step),
        question: &Question,
        traces: &[&Trace],
    ) -> Option<Self> {
        let mut found = None;
        for trace in traces {
            let stride = trace.entries.len() / MOST_ENTRIES + 1;
            Outline::visit_moments(&library.game, trace, None, |index, context| {
                let actors = context.state.of_kind(None).filter(|it| may_do(step, it, library));
                let is_own = |it: &&Entity| it.attributes.get("mine") != Some(&false.into());
                for actor in
                    actors.filter(is_own).take(if index % stride == 0 { MOST_ACTORS } else { 0 })
                {
                    let mut moment = Self {
                        trace: trace.name.as_str().into(),
                        time: context.now,
                        state: context.state.clone(),
                        actor: Some(actor.id.clone()),
                        ..Self::default()
                    };
                    moment.bind(library, behavior, step);
                    let own = Context {
                        history: context.history,
                        team: context.team,
                        ..moment.context(library)
                    };
                    let [taken, other] =
                        [&question.taken, &question.other].map(|it| own.eval(it).to_value());
                    if taken != other && taken != Value::Null && other != Value::Null {
                        moment.take_past(context);
                        found = Some(moment);
                        break;
                    }
                }
                found.is_none()
            });
            if found.is_some() {
                break;
            }
        }
        let made_up = |source| {
            Self::taught(library, (behavior, step), source, traces)?
                .made_to_differ(library, question)
        };
        found.or_else(|| (0..step.sources.len().min(MOST_ACTORS)).find_map(made_up))
    }

    /// Where a reading ranks by an attribute, gives the best value of that to another candidate.
    fn made_to_differ(&self, library: &Library, question: &Question) -> Option<Self> {
        for reading in [&question.other, &question.taken] {
            let Expr::Pick(pick) = reading else { continue };
            let (Rank::Least(measure) | Rank::Greatest(measure)) = &pick.rank else { continue };
            let (Expr::Name(attribute) | Expr::Attribute(_, attribute)) = measure else { continue };
            let context = self.context(library);
            let Some(best) = context.pick(pick, |_| true) else { continue };
            let is_rival = |it: &&Entity| {
                it.id != best.id && pick.filter.iter().all(|test| context.eval_on(test, it).holds())
            };
            for rival in self.state.of_kind(pick.kind.as_ref()).filter(is_rival).take(MOST_ACTORS) {
                let swap = |entity: &Arc<Entity>| {
                    let other = [(best, rival), (rival, best)]
                        .into_iter()
                        .find(|(own, _)| own.id == entity.id);
                    other.map_or(entity.clone(), |(own, other)| {
                        Arc::new(
                            own.clone()
                                .with(attribute, context.attribute(other, attribute).to_value()),
                        )
                    })
                };
                let state = self.state.next(
                    self.state.entities().iter().map(swap).collect(),
                    self.state.globals().clone(),
                );
                let swapped = Some(([best.id.clone(), rival.id.clone()], attribute.clone()));
                let moment = Self { state, swapped, ..self.clone() };
                if moment.value(library, &question.taken) != moment.value(library, &question.other)
                {
                    return Some(moment);
                }
            }
        }
        None
    }

    fn take_past(&mut self, context: &Context<'_>) {
        (self.history, self.team) =
            (context.history.cloned().unwrap_or_default(), context.team.to_vec());
    }

    /// Gives values to the goal's parameters, the behavior's aliases and `chosen`.
    fn bind(&mut self, library: &Library, behavior: &Behavior, step: &Step) {
        let cases = library
            .cases
            .iter()
            .filter(|it| it.goal.name == behavior.goal && it.start.trace == self.trace);
        let case = cases
            .filter(|case| case.start.time <= self.time)
            .max_by(|a, b| a.start.time.total_cmp(&b.start.time));
        if let Some((goal, case)) = library.game.goal(&behavior.goal).zip(case) {
            self.params = Bound::all(&goal.params, &case.goal.args);
        }
        for earlier in &behavior.steps {
            let params: &[Param] = earlier.task.params(&library.game).unwrap_or_default();
            for (alias, arg, param) in earlier
                .args
                .iter()
                .zip(params)
                .filter_map(|(arg, param)| Some((arg.alias.as_ref()?, arg, param)))
            {
                let value = self.value(library, &arg.description);
                self.params.push(Bound::new(alias, param.kind, &value));
            }
        }
        self.chosen =
            step.chosen(&library.game).map(|(_, description)| self.value(library, description));
    }

    pub fn value(&self, library: &Library, expr: &Expr) -> Value {
        self.context(library).eval(expr).to_value()
    }

    pub fn context<'a>(&'a self, library: &'a Library) -> Context<'a> {
        Context {
            params: &self.params,
            actor: self.actor.as_ref().and_then(|actor| self.state.entity(actor)),
            chosen: self.chosen.as_ref(),
            team: &self.team,
            history: Some(&self.history),
            now: self.time,
            metric: library.nearest,
            ..Context::new(&library.game, &self.state)
        }
    }
}
