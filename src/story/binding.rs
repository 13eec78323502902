//! Joins a story to a game: its objects are entities, its actions goals, and its facts conditions.

use super::{
    ActId, FactId, Literal, Story, StoryFile,
    pddl::{ObjectId, Variable},
    prose,
    resolve::NameResolver,
};
use crate::game::{
    Call, Context, Expr, Game, Name, ParamType, State, Value,
    expr::{Bound, Operator},
};

/// The game's counterpart of each object, action and predicate of a story.
#[derive(Debug)]
pub struct Bindings {
    /// For each object.
    entities: Vec<Name>,
    /// For each action.
    goals: Vec<Vec<Call>>,
    /// For each predicate.
    conditions: Vec<Option<Expr>>,
}

/// A change to an entity's attribute that makes a fact true or false in the game.
#[derive(Clone, Debug, PartialEq)]
pub struct AttributeChange {
    pub entity: Name,
    pub attribute: Name,
    pub value: Value,
}

fn plain_names(params: &[Variable]) -> Vec<Name> {
    params.iter().map(|param| param.plain_name().into()).collect()
}

fn read_goal(text: &str, params: &[Variable]) -> Result<Call, String> {
    let goal: Call = text.parse().map_err(|error: crate::game::Error| error.cause().to_owned())?;
    let mut texts = goal.args.iter().filter_map(Value::as_text);
    texts
        .try_for_each(|text| prose::fill(text, params, |_| String::new()).map(drop))
        .map(|()| goal.clone())
}

fn read_condition(text: &str, params: &[Variable]) -> Result<Expr, String> {
    let (condition, names) =
        (text.parse::<Expr>().map_err(|error| error.to_string())?, plain_names(params));
    let condition = names.iter().fold(condition, |condition, name| condition.shadowed_by(name));
    match condition.unknown_names(&names).first() {
        Some(name) => Err(format!("{name} is not a parameter of this fact")),
        None => Ok(condition),
    }
}

impl NameResolver<'_> {
    pub(super) fn bindings(&mut self, file: &StoryFile) -> Bindings {
        let pddl = self.pddl;
        let mut bindings = Bindings {
            entities: pddl.objects.iter().map(|object| object.name.as_str().into()).collect(),
            goals: vec![Vec::new(); pddl.actions.len()],
            conditions: vec![None; pddl.predicates.len()],
        };
        for (name, id) in &file.entities {
            let Some(object) = self.object(&["entities", name]) else { continue };
            bindings.entities[object as usize] = id.as_str().into();
        }
        for (name, goals) in &file.goals {
            let Some(action) = self.action(&["goals", name]) else { continue };
            for text in goals {
                match read_goal(text, &pddl.actions[action].params) {
                    Ok(goal) => bindings.goals[action].push(goal),
                    Err(cause) => self.refuse(&["goals", name, text], cause),
                }
            }
        }
        for (name, text) in &file.facts {
            let Some(predicate) = self.predicate(&["facts", name]) else { continue };
            match read_condition(text, &pddl.predicates[predicate].params) {
                Ok(condition) => bindings.conditions[predicate] = Some(condition),
                Err(cause) => self.refuse(&["facts", name, text], cause),
            }
        }
        bindings
    }
}

impl Story {
    pub fn entity(&self, object: ObjectId) -> &Name {
        &self.bindings.entities[object as usize]
    }

    /// The goals by which an act's actor carries it out. An argument of theirs that names
    /// a parameter becomes that entity, and other text is a template.
    pub fn goals(&self, act: ActId) -> Vec<Call> {
        let act = self.task.act(act);
        let params = &self.task.pddl.actions[act.action].params;
        let fill = |arg: &Value| -> Option<Value> {
            let text = arg.as_text()?;
            match plain_names(params).iter().position(|name| name == text) {
                Some(at) => Some(self.entity(act.args[at]).clone().into()),
                None => {
                    prose::fill(text, params, |at| self.name(act.args[at])).ok().map(Value::from)
                }
            }
        };
        let args = |goal: &Call| {
            goal.args.iter().map(|arg| fill(arg).unwrap_or_else(|| arg.clone())).collect()
        };
        self.bindings.goals[act.action]
            .iter()
            .map(|goal| Call::new(goal.name.clone(), args(goal)))
            .collect()
    }

    pub fn bound_facts(&self) -> impl Iterator<Item = FactId> {
        let is_bound =
            |fact: &FactId| self.bindings.conditions[self.task.fact(*fact).0 as usize].is_some();
        (0..self.task.fact_count() as FactId).filter(is_bound)
    }

    fn condition(&self, fact: FactId) -> Option<(&Expr, Vec<Bound>)> {
        let (predicate, args) = self.task.fact(fact);
        let condition = self.bindings.conditions[predicate as usize].as_ref()?;
        let names = plain_names(&self.task.pddl.predicates[predicate as usize].params);
        let bind = |(name, object)| {
            Bound::new(name, ParamType::Entity, &self.entity(object).clone().into())
        };
        Some((condition, names.iter().zip(args.iter().copied()).map(bind).collect()))
    }

    /// The fact's value in the game's state, if it is bound to a condition and the state can tell.
    pub fn literal_in_game(&self, fact: FactId, game: &Game, state: &State) -> Option<Literal> {
        let (condition, params) = self.condition(fact)?;
        let holds = Context { params: &params, ..Context::new(game, state) }.holds(condition);
        // Null equals null, so `what.holder == who` would say that every absent character holds
        // everything that nobody holds.
        let is_absent =
            |param: &Bound| param.value.as_id().is_some_and(|id| state.entity(&id).is_none());
        let is_vacuous = holds && params.len() > 1 && params.iter().any(is_absent);
        (!is_vacuous).then(|| Literal::new(fact, holds))
    }

    /// The change that makes a literal hold in the game. There is one only if its condition is a
    /// single attribute of an entity, alone or compared with a value.
    pub fn setting(&self, literal: Literal, game: &Game, state: &State) -> Option<AttributeChange> {
        let (condition, params) = self.condition(literal.fact())?;
        let context = Context { params: &params, ..Context::new(game, state) };
        let (condition, holds) = match condition {
            Expr::Not(inner) => (&**inner, !literal.holds()),
            other => (other, literal.holds()),
        };
        let (subject, value) = match condition {
            Expr::Binary(test @ (Operator::Equal | Operator::Unequal), subject, value) => {
                let is_equal = (*test == Operator::Equal) == holds;
                (&**subject, if is_equal { context.eval(value).to_value() } else { Value::Null })
            }
            other => (other, holds.into()),
        };
        let Expr::Attribute(owner, attribute) = subject else { return None };
        // A parameter gives its id even while its entity is out of the game.
        let named = params.iter().find(|param| **owner == Expr::Name(param.name.clone()));
        let entity = named
            .map_or_else(|| context.eval(owner).to_value(), |param| param.value.clone())
            .as_id()?;
        Some(AttributeChange { entity, attribute: attribute.clone(), value })
    }
}
