use std::borrow::Cow;

use super::{Datum, Expr, Operator, Quantified, Quantifier};
use crate::game::{Call, Doing, Entity, Game, History, Metric, Name, Param, ParamType, Point, State, Value};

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
        params.iter().zip(args).map(|(param, value)| Self::new(&param.name, param.kind, value)).collect()
    }
}

/// Everything that an expression can see.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub params: &'a [Bound],
    pub actor: Option<&'a Entity>,
    pub chosen: Option<&'a Value>,
    /// What the team is doing. The actor's own entry is passed over.
    pub team: &'a [Doing],
    pub history: Option<&'a History>,
    pub now: f64,
    /// What `nearest` measures.
    pub metric: Metric,
    /// Decides `random`.
    pub luck: u64,
}

/// The entities that quantifiers and descriptions have in hand, innermost first.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a, 'outer> {
    pub it: Option<&'a Entity>,
    variable: Option<(&'a Name, &'a Entity, &'outer Scope<'a, 'outer>)>,
    /// How many derived attributes are being worked out, one within another.
    deriving: u8,
}

impl<'a> Scope<'a, '_> {
    pub fn with_it(self, it: &'a Entity) -> Self {
        Self { it: Some(it), ..self }
    }

    fn variable(&self, name: &Name) -> Option<&'a Entity> {
        let (own, entity, outer) = self.variable?;
        if own == name { Some(entity) } else { outer.variable(name) }
    }
}

/// Ends derived attributes that are defined by one another.
const MOST_DERIVING: u8 = 4;

impl<'a> Context<'a> {
    /// A context with no actor, parameters or past.
    pub fn new(game: &'a Game, state: &'a State) -> Self {
        let metric = game.nearest.unwrap_or_default();
        Self {
            game,
            state,
            params: &[],
            actor: None,
            chosen: None,
            team: &[],
            history: None,
            now: 0.0,
            metric,
            luck: 0,
        }
    }

    pub fn eval(&self, expr: &'a Expr) -> Datum<'a> {
        self.eval_in(expr, &Scope::default())
    }

    pub fn holds(&self, expr: &'a Expr) -> bool {
        self.eval(expr).holds()
    }

    /// Evaluates with `it` as this entity.
    pub fn eval_on(&self, expr: &'a Expr, it: &'a Entity) -> Datum<'a> {
        self.eval_in(expr, &Scope::default().with_it(it))
    }

    /// Whether a goal's success condition holds; `None` if it has none.
    pub fn is_met(&self, goal: &Call) -> Option<bool> {
        let known = self.game.goal(&goal.name)?;
        let params = Bound::all(&known.params, &goal.args);
        Some(Context { params: &params, ..*self }.holds(known.success.as_ref()?))
    }

    /// Whether the game's precondition lets the actor start this action.
    pub fn allows(&self, action: &Call) -> bool {
        let Some(known) = self.game.action(&action.name) else { return false };
        known.precondition.as_ref().is_none_or(|precondition| {
            Context { params: &Bound::all(&known.params, &action.args), ..*self }.holds(precondition)
        })
    }

    /// The global that this action draws on, and how much it takes.
    pub fn cost(&self, action: &Call) -> Option<(&'a Name, f64)> {
        let known = self.game.action(&action.name)?;
        let cost = known.cost.as_ref()?;
        let params = Bound::all(&known.params, &action.args);
        Some((&cost.global, Context { params: &params, ..*self }.eval(&cost.amount).number()?))
    }

    /// The entity that a datum is or refers to.
    #[inline]
    pub fn entity(&self, datum: &Datum<'a>) -> Option<&'a Entity> {
        match datum {
            Datum::Entity(entity) => Some(entity),
            Datum::Text(id) => self.state.entity(id),
            Datum::Number(number) => self.state.find(&number.to_string()).filter(|entity| entity.numbered),
            _ => None,
        }
    }

    /// The position that a datum is or has.
    #[inline]
    pub fn position(&self, datum: &Datum<'a>) -> Option<Point> {
        datum.point().or_else(|| self.entity(datum)?.position)
    }

    /// A datum as the argument of a parameter of this type, if it can be one.
    pub fn argument(&self, kind: ParamType, datum: &Datum<'a>) -> Option<Value> {
        match kind {
            ParamType::Entity => Some(self.entity(datum)?.id.clone().into()),
            ParamType::Position => Some(self.position(datum)?.into()),
            ParamType::Boolean => Some(datum.holds().into()),
            // To twelve digits, so that 393 * 1.2 is not 471.59999999999997.
            ParamType::Number => match datum.number().filter(|number| number.is_finite())? {
                whole if whole.fract() == 0.0 => Some(whole.into()),
                number => format!("{number:.11e}").parse::<f64>().ok().map(Value::from),
            },
            ParamType::Text => kind.conform(&datum.to_value()),
        }
    }

    /// An entity's own, built-in or derived attribute.
    pub fn attribute(&self, entity: &'a Entity, name: &Name) -> Datum<'a> {
        self.attribute_in(entity, name, &Scope::default())
    }

    #[inline]
    fn attribute_in(&self, entity: &'a Entity, name: &Name, scope: &Scope<'a, '_>) -> Datum<'a> {
        if let Some(value) = entity.attributes.value(name) {
            return value.into();
        }
        match name.as_str() {
            "id" => Datum::Entity(entity),
            "kind" => Datum::Text(Cow::Borrowed(&entity.kind)),
            "x" | "y" | "z" => coordinate(entity.position, name),
            _ => {
                let mut derived = self.game.derived.iter().filter(|derived| derived.name == *name);
                match derived.find(|derived| derived.kind.as_ref().is_none_or(|kind| *kind == entity.kind)) {
                    Some(derived) if scope.deriving < MOST_DERIVING => {
                        let scope = Scope { it: Some(entity), variable: None, deriving: scope.deriving + 1 };
                        Context { params: &[], ..*self }.eval_in(&derived.value, &scope)
                    }
                    _ => Datum::Null,
                }
            }
        }
    }

    pub(super) fn eval_in(&self, expr: &'a Expr, scope: &Scope<'a, '_>) -> Datum<'a> {
        let entity = |entity: Option<&'a Entity>| entity.map_or(Datum::Null, Datum::Entity);
        match expr {
            Expr::Const(value) => value.into(),
            Expr::Actor => entity(self.actor),
            Expr::It => entity(scope.it),
            Expr::Chosen => self.chosen.map_or(Datum::Null, Into::into),
            Expr::Name(name) => self.named(name, scope),
            Expr::Global(name) => self.state.globals().value(name).map_or(Datum::Null, Into::into),
            Expr::Attribute(owner, name) => match self.eval_in(owner, scope) {
                Datum::Event(event) => event.value(name).map_or(Datum::Null, Into::into),
                owner => match self.entity(&owner) {
                    Some(entity) => self.attribute_in(entity, name, scope),
                    None => coordinate(owner.point(), name),
                },
            },
            Expr::Not(inner) => Datum::Bool(!self.eval_in(inner, scope).holds()),
            Expr::Negate(inner) => self.eval_in(inner, scope).number().map_or(Datum::Null, |n| Datum::Number(-n)),
            Expr::Binary(operator, left, right) => self.binary(*operator, left, right, scope),
            Expr::Call(function, args) => self.call(*function, args, scope).unwrap_or_default(),
            Expr::Quantified(quantified) => self.quantified(quantified, scope),
            Expr::Pick(pick) => entity(self.pick_in(pick, scope, |_| true)),
        }
    }

    #[inline]
    fn named(&self, name: &Name, scope: &Scope<'a, '_>) -> Datum<'a> {
        if let Some(entity) = scope.variable(name) {
            return Datum::Entity(entity);
        }
        match self.params.iter().find(|bound| bound.name == *name) {
            Some(Bound { value, entity: true, .. }) => self.entity(&value.into()).map_or(Datum::Null, Datum::Entity),
            Some(bound) => (&bound.value).into(),
            None => scope.it.map_or(Datum::Null, |it| self.attribute_in(it, name, scope)),
        }
    }

    fn binary(&self, operator: Operator, left: &'a Expr, right: &'a Expr, scope: &Scope<'a, '_>) -> Datum<'a> {
        let (left, right) = (self.eval_in(left, scope), || self.eval_in(right, scope));
        match operator {
            Operator::Or => Datum::Bool(left.holds() || right().holds()),
            Operator::And => Datum::Bool(left.holds() && right().holds()),
            Operator::Equal => Datum::Bool(self.same(&left, &right())),
            Operator::Unequal => Datum::Bool(!self.same(&left, &right())),
            _ => match (left, right()) {
                (Datum::Number(a), Datum::Number(b)) => arithmetic(operator, a, b),
                (a, b) if operator == Operator::Add => joined(&a, &b).unwrap_or_default(),
                _ => Datum::Null,
            },
        }
    }

    /// Equality, where `7` and `"7"` are the same if they are an entity's id.
    #[inline]
    fn same(&self, a: &Datum<'a>, b: &Datum<'a>) -> bool {
        match (a, b) {
            (id @ Datum::Text(_), number @ Datum::Number(_)) | (number @ Datum::Number(_), id @ Datum::Text(_)) => {
                self.entity(id).is_some_and(|entity| Datum::Entity(entity).equals(number))
            }
            _ => a.equals(b),
        }
    }

    fn quantified(&self, quantified: &'a Quantified, scope: &Scope<'a, '_>) -> Datum<'a> {
        let mut verdicts = self.state.of_kind(quantified.kind.as_ref()).map(|entity| {
            let scope = match &quantified.variable {
                Some(name) => Scope { variable: Some((name, entity, scope)), ..*scope },
                None => scope.with_it(entity),
            };
            self.eval_in(&quantified.condition, &scope).holds()
        });
        match quantified.quantifier {
            Quantifier::All => Datum::Bool(verdicts.all(|holds| holds)),
            Quantifier::Any => Datum::Bool(verdicts.any(|holds| holds)),
            Quantifier::Count => Datum::Number(verdicts.filter(|holds| *holds).count() as f64),
        }
    }
}

fn coordinate<'a>(point: Option<Point>, axis: &str) -> Datum<'a> {
    match (point, axis) {
        (Some(point), "x") => Datum::Number(point.x),
        (Some(point), "y") => Datum::Number(point.y),
        (Some(point), "z") => Datum::Number(point.z),
        _ => Datum::Null,
    }
}

fn arithmetic<'a>(operator: Operator, a: f64, b: f64) -> Datum<'a> {
    match operator {
        Operator::Less => Datum::Bool(a < b),
        Operator::AtMost => Datum::Bool(a <= b),
        Operator::Greater => Datum::Bool(a > b),
        Operator::AtLeast => Datum::Bool(a >= b),
        Operator::Add => Datum::Number(a + b),
        Operator::Subtract => Datum::Number(a - b),
        Operator::Multiply => Datum::Number(a * b),
        Operator::Divide if b != 0.0 => Datum::Number(a / b),
        _ => Datum::Null,
    }
}

/// `+` on text: a template such as `"Hi " + who.name`.
fn joined<'a>(left: &Datum<'_>, right: &Datum<'_>) -> Option<Datum<'a>> {
    let text = |datum: &Datum<'_>| match datum {
        Datum::Number(number) => Some(Value::Number(*number).to_string()),
        other => other.name().map(Name::to_string),
    };
    Some(Datum::Text(Cow::Owned((text(left)? + &text(right)?).into())))
}
