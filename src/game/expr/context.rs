//! The context in which an expression is evaluated. Expressions read the state only through it, so
//! that a [`Tracker`] sees every read.

use smallvec::SmallVec;

use super::{
    Datum, Expr, Tracker,
    eval::Scope,
    reads::{EVERYONE, GLOBALS, Key, POSITION, PRESENCE},
};
use crate::game::{
    ActionType, Call, Doing, Entity, Game, GoalType, History, Metric, Name, Param, ParamType,
    Point, State, Value,
};

/// A parameter with its value.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Bound {
    pub name: Name,
    pub value: Value,
    /// The value is an id, and so is null once its entity has gone.
    pub entity: bool,
}

impl Bound {
    pub fn new(name: &Name, kind: ParamType, value: &Value) -> Self {
        Self { name: name.clone(), value: value.clone(), entity: kind == ParamType::Entity }
    }

    pub fn all(params: &[Param], args: &[Value]) -> Vec<Self> {
        params
            .iter()
            .zip(args)
            .map(|(param, value)| Self::new(&param.name, param.kind, value))
            .collect()
    }
}

/// Everything that an expression can read: the game, the state, the actor, the parameters and the
/// past. Build one with [`Context::new`], set the fields that apply, and call [`Context::eval`] or
/// [`Context::holds`].
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub params: &'a [Bound],
    pub actor: Option<&'a Entity>,
    pub chosen: Option<&'a Value>,
    /// What the team is doing. The actor's own entry is ignored.
    pub team: &'a [Doing],
    pub history: Option<&'a History>,
    pub now: f64,
    /// What `nearest` measures.
    pub metric: Metric,
    /// The seed for descriptions that pick at `random`.
    pub seed: u64,
    /// Records which parts of the state are read.
    pub tracker: Option<&'a Tracker>,
    /// Speeds up searches in large states. It must belong to `state`.
    pub position_cache: Option<&'a super::PositionCache>,
}

impl<'a> Context<'a> {
    /// A context with no actor, parameters or past.
    #[inline]
    pub fn new(game: &'a Game, state: &'a State) -> Self {
        Self {
            game,
            state,
            params: &[],
            actor: None,
            chosen: None,
            team: &[],
            history: None,
            now: 0.0,
            metric: game.nearest.unwrap_or_default(),
            seed: 0,
            tracker: None,
            position_cache: None,
        }
    }

    pub fn eval(&self, expr: &'a Expr) -> Datum<'a> {
        self.eval_in(expr, &Scope::default())
    }

    pub fn holds(&self, expr: &'a Expr) -> bool {
        self.holds_in(expr, &Scope::default())
    }

    /// Evaluates with `it` as this entity.
    pub fn eval_on(&self, expr: &'a Expr, it: &'a Entity) -> Datum<'a> {
        self.eval_in(expr, &Scope::default().with_it(it))
    }

    /// An entity's own, built-in or derived attribute.
    pub fn attribute(&self, entity: &'a Entity, name: &Name) -> Datum<'a> {
        self.attribute_in(entity, name, &Scope::default())
    }

    /// Whether a goal's success condition holds; `None` if it has none.
    pub fn is_met(&self, goal: &Call) -> Option<bool> {
        self.is_met_with(self.game.goal(&goal.name)?, &goal.args)
    }

    pub fn is_met_with(&self, goal: &GoalType, args: &[Value]) -> Option<bool> {
        let success = goal.success.as_ref()?;
        Some(self.with_arguments(&goal.params, args, |context| context.holds(success)))
    }

    /// Whether the game's precondition lets the actor start this action.
    pub fn allows(&self, action: &Call) -> bool {
        self.game.action(&action.name).is_some_and(|known| self.allows_with(known, &action.args))
    }

    pub fn allows_with(&self, action: &ActionType, args: &[Value]) -> bool {
        let is_of_its_kinds = |(param, arg): (&Param, &Value)| {
            param.kinds.is_empty()
                || self.entity(&arg.into()).is_none_or(|entity| param.kinds.contains(&entity.kind))
        };
        let precondition = action.precondition.as_ref();
        action.params.iter().zip(args).all(is_of_its_kinds)
            && precondition.is_none_or(|condition| {
                self.with_arguments(&action.params, args, |context| context.holds(condition))
            })
    }

    /// The global that this action draws on, and how much it takes.
    pub fn cost(&self, action: &Call) -> Option<(&'a Name, f64)> {
        self.cost_with(self.game.action(&action.name)?, &action.args)
    }

    pub fn cost_with<'b>(&self, action: &'b ActionType, args: &[Value]) -> Option<(&'b Name, f64)> {
        let cost = action.cost.as_ref()?;
        Some((
            &cost.global,
            self.with_arguments(&action.params, args, |context| {
                context.eval(&cost.amount).number()
            })?,
        ))
    }

    #[inline]
    fn with_arguments<T>(
        &self,
        params: &[Param],
        args: &[Value],
        ask: impl FnOnce(Context<'_>) -> T,
    ) -> T {
        let mut bound = SmallVec::<[Bound; 4]>::new();
        for (param, value) in params.iter().zip(args) {
            bound.push(Bound::new(&param.name, param.kind, value));
        }
        ask(Context { params: &bound, ..*self })
    }

    /// The entity that a datum is or refers to.
    #[inline]
    pub fn entity(&self, datum: &Datum<'a>) -> Option<&'a Entity> {
        match datum {
            Datum::Entity(entity) => Some(entity),
            Datum::Text(id) => self.with_id(id),
            Datum::Number(number) => self.with_number(*number),
            _ => None,
        }
    }

    pub fn with_id(&self, id: &Name) -> Option<&'a Entity> {
        self.note(id.key(), PRESENCE);
        self.state.entity(id)
    }

    fn with_number(&self, number: f64) -> Option<&'a Entity> {
        let whole = number as i32;
        let id = if f64::from(whole) == number {
            Name::of_whole(whole.into())
        } else {
            number.to_string().into()
        };
        self.with_id(&id).filter(|entity| entity.numbered)
    }

    /// The position that a datum is or has.
    #[inline]
    pub fn position(&self, datum: &Datum<'a>) -> Option<Point> {
        datum.point().or_else(|| self.position_of(self.entity(datum)?))
    }

    #[inline]
    pub fn position_of(&self, entity: &Entity) -> Option<Point> {
        self.note(entity.id.key(), POSITION);
        entity.position
    }

    #[inline]
    pub fn global(&self, name: &Name) -> Option<&'a Value> {
        self.note(GLOBALS, name.key());
        self.state.globals().value(name)
    }

    /// The entities of a kind, or all of them. Tells the tracker that `part` of each is read.
    #[inline]
    pub(super) fn each(
        &self,
        kind: Option<&Name>,
        part: Option<Key>,
    ) -> impl Iterator<Item = &'a Entity> + use<'a> {
        let owner = kind.map_or(EVERYONE, Name::key);
        self.note(owner, PRESENCE);
        if let Some(part) = part {
            self.note(owner, part);
        }
        self.state.of_kind(kind)
    }

    #[inline]
    pub(super) fn note(&self, owner: Key, part: Key) {
        if let Some(tracker) = self.tracker {
            tracker.note(owner, part);
        }
    }

    /// A datum as the argument of a parameter of this type, if it can be one.
    pub fn argument(&self, kind: ParamType, datum: &Datum<'a>) -> Option<Value> {
        match kind {
            ParamType::Entity => Some(self.entity(datum)?.id.clone().into()),
            ParamType::Position => Some(self.position(datum)?.into()),
            ParamType::Boolean => Some(datum.holds().into()),
            // Rounded to twelve digits, so that 393 * 1.2 is not 471.59999999999997.
            ParamType::Number => match datum.number().filter(|number| number.is_finite())? {
                whole if whole.fract() == 0.0 => Some(whole.into()),
                number => format!("{number:.11e}").parse::<f64>().ok().map(Value::from),
            },
            ParamType::Text => Some(datum.name()?.clone().into()),
        }
    }
}
