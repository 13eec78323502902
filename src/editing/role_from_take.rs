//! Makes a role from what one character was shown to do.
//!
//! A goal that follows an event which concerns it becomes a behavior with that event as its cue.
//! The goals after it, up to the next such event, belong to the same behavior. Goals before the
//! first event become an ambient behavior. An argument that the event names is taken from the
//! event, and any other entity becomes an option.

use super::pursuits::{Pursuit, named};
use crate::{
    cast::{Cue, Formula, GoalCall, Part, Role, RoleBehavior, RoleOption},
    game::{Entity, Error, Expr, Game, Name, Param, ParamType, Record, State, Value},
    trace::Trace,
};

/// A line that names a thing is also given as an example for so many other things of its kind.
const MOST_EXAMPLES: usize = 12;

/// The role, and the part that gives it to the character who was shown. Takes of other characters
/// than the first one's add their behaviors too.
pub fn role_from(game: &Game, name: &Name, takes: &[&Trace]) -> Result<(Role, Part), Error> {
    let mut maker = RoleMaker {
        game,
        role: Role { name: name.clone(), ..Role::default() },
        options: Record::default(),
    };
    let mut actor = None;
    for take in takes {
        let mut pursuits = Pursuit::all_in(game, take);
        let shown = pursuits.first().map(|pursuit| pursuit.actor);
        pursuits.retain(|it| it.is_outermost && Some(it.actor) == shown);
        actor = actor.or(shown);
        maker.add_take(&pursuits);
    }
    let actor = actor.ok_or_else(|| {
        Error::new("no action in these takes has a goal; give them goals in Annotate first")
    })?;
    let names: Vec<&str> = takes.iter().map(|take| take.name.as_str()).collect();
    maker.role.about = format!("As shown in {}.", names.join(", "));
    Ok((maker.role, Part { options: maker.options, ..Part::new(actor, name) }))
}

struct RoleMaker<'a> {
    game: &'a Game,
    role: Role,
    /// The value that each of the role's options had in the takes.
    options: Record,
}

impl RoleMaker<'_> {
    fn add_take(&mut self, pursuits: &[Pursuit<'_>]) {
        let mut runs: Vec<(Option<&Record>, Vec<&Pursuit<'_>>)> = Vec::new();
        let mut since = 0;
        for pursuit in pursuits {
            let cause = cause_of(pursuit, since);
            match runs.last_mut().filter(|_| cause.is_none()) {
                Some((_, run)) => run.push(pursuit),
                None => runs.push((cause, vec![pursuit])),
            }
            since = pursuit.first + 1;
        }
        for (event, run) in runs {
            let state = &run[0].take.entries[run[0].first].tick.state;
            let goals: Vec<_> = run.iter().map(|it| self.goal_call(it, event, state)).collect();
            let cue = event.map(|event| cue_of(event, run[0].actor, &goals, state));
            self.add_behavior(RoleBehavior { goals, cue, ..RoleBehavior::default() });
        }
    }

    /// A behavior that the role has already only gains the new examples of its cue.
    fn add_behavior(&mut self, mut new: RoleBehavior) {
        let shape = |cue: &Option<Cue>| {
            cue.clone().map(|it| Cue { said: it.said.map(|_| Vec::new()), ..it })
        };
        let behaviors = &mut self.role.behaviors;
        let same = behaviors
            .iter_mut()
            .find(|it| it.goals == new.goals && shape(&it.cue) == shape(&new.cue));
        if let Some(same) = same {
            if let Some(examples) = same.cue.as_mut().and_then(|cue| cue.said.as_mut()) {
                for example in new.cue.and_then(|cue| cue.said).into_iter().flatten() {
                    examples.extend((!examples.contains(&example)).then_some(example));
                }
            }
            return;
        }
        new.name =
            free_name(&new.goals[0].goal, " ", |name| behaviors.iter().any(|it| it.name == *name));
        behaviors.push(new);
    }

    fn goal_call(
        &mut self,
        pursuit: &Pursuit<'_>,
        event: Option<&Record>,
        state: &State,
    ) -> GoalCall {
        let params = self.game.goal(&pursuit.goal.name).map_or(&[][..], |goal| &goal.params);
        let mut formula = |(param, value): (&Param, &Value)| {
            let is_entity = param.kind == ParamType::Entity;
            let is_in =
                |it: &Value| if is_entity { it.as_id() == value.as_id() } else { it == value };
            let fields = event.into_iter().flat_map(Record::iter);
            let mut fields = fields.filter(|(name, it)| *name != "name" && is_in(it));
            if is_entity && value.as_id().as_ref() == Some(pursuit.actor) {
                return "actor".into();
            }
            if is_entity && event.is_some_and(|event| event.get("by").is_some_and(is_in)) {
                return "who".into();
            }
            match fields.next() {
                Some((name, _)) => Formula::from(&Expr::Name("event".into()).dot(name)),
                None if is_entity => Formula::from(&Expr::Name(self.option(param, value, state))),
                None => Formula::from(&Expr::Const(value.clone())),
            }
        };
        GoalCall {
            goal: pursuit.goal.name.clone(),
            args: params.iter().zip(&pursuit.goal.args).map(&mut formula).collect(),
        }
    }

    /// The name of the option that stands for an entity, which is added if there is none.
    fn option(&mut self, param: &Param, value: &Value, state: &State) -> Name {
        if let Some((name, _)) = self.options.iter().find(|(_, known)| *known == value) {
            return name.clone();
        }
        // These are the cast's own words in a formula.
        let is_reserved = ["who", "partner", "event", "roll"].contains(&param.name.as_str());
        let wanted = if is_reserved { "other" } else { &param.name };
        let name = free_name(wanted, "_", |name| self.role.option(name).is_some());
        let of = value.as_id().and_then(|id| state.entity(&id)).map(|it| it.kind.clone());
        self.role.options.push(RoleOption { of, ..RoleOption::new(&name, ParamType::Entity) });
        self.options.set(&name, value.clone());
        name
    }
}

fn free_name(wanted: &str, separator: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let numbered = (2..).map(|number| Name::from(format!("{wanted}{separator}{number}")));
    [wanted.into()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The event since an entry that most likely set a pursuit off. One that was addressed to the actor
/// comes before one that only names an argument of the goal.
fn cause_of<'a>(pursuit: &Pursuit<'a>, since: usize) -> Option<&'a Record> {
    let events = || pursuit.noticed(since.min(pursuit.first + 1)..pursuit.first + 1);
    let is_about_goal = |event: &&Record| {
        ["by", "thing"]
            .iter()
            .filter_map(|it| named(event, it))
            .any(|id| pursuit.goal.mentions(&id))
    };
    let is_addressed = |event: &&Record| named(event, "to").as_ref() == Some(pursuit.actor);
    events().find(is_addressed).or_else(|| events().find(is_about_goal))
}

fn cue_of(event: &Record, actor: &Name, goals: &[GoalCall], state: &State) -> Cue {
    let is_used = goals.iter().flat_map(|goal| &goal.args).any(|arg| arg.0 == "event.thing");
    let thing = named(event, "thing").filter(|_| is_used).and_then(|id| state.entity(&id));
    let to = named(event, "to");
    let mut conditions = Vec::from_iter(
        thing.map(|it| format!("event.thing.kind == {}", Expr::constant(it.kind.clone()))),
    );
    let mut cue = Cue::default();
    if let Some(line) = event.get("text").and_then(Value::as_text) {
        let name_of = |it: &Entity| it.attributes.get("name").and_then(Value::as_text).cloned();
        let mut examples = vec![line.to_string()];
        if let Some((thing, name)) = thing.and_then(|it| Some((it, name_of(it)?))) {
            for other in state.of_kind(Some(&thing.kind)).filter_map(name_of).take(MOST_EXAMPLES) {
                let example = line.replace(name.as_str(), &other);
                examples.extend((!examples.contains(&example)).then_some(example));
            }
        }
        (cue.said, cue.overhears) = (Some(examples), to.is_some_and(|to| to != *actor));
    } else {
        cue.event = event.get("name").and_then(Value::as_text).cloned();
        conditions.extend((to.as_ref() == Some(actor)).then(|| "event.to == actor".into()));
    }
    cue.condition = (!conditions.is_empty()).then(|| Formula(conditions.join(" and ")));
    cue
}
