use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{
    Action, Call, Error, Expr, Metric, Name, Record, Value,
    controls::{Controls, Skill},
    did_you_mean,
    expr::Operator,
    fog::Fog,
    json::{self, Format},
    version_1,
};

/// What a game says about itself: its actions and goals, and whatever else helps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Game {
    /// Traces and libraries name their game by it.
    pub name: Name,
    /// What actors can do.
    #[serde(default)]
    pub actions: Vec<ActionType>,
    /// Why they do it.
    #[serde(default)]
    pub goals: Vec<GoalType>,
    /// The goal that covers a whole demonstration; otherwise the first without parameters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<Call>,
    /// Attributes that are worked out from others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived: Vec<Derived>,
    /// How each kind of entity is drawn.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub kinds: BTreeMap<Name, KindStyle>,
    /// What `nearest` measures. Left out, it is learned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Metric>,
    /// What its keys and sticks do.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub controls: Controls,
    /// Its states hold only what is in sight. Playact then remembers the rest, and says where to look.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fog: Option<Fog>,
}

/// Something that an actor can be told to do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct ActionType {
    pub name: Name,
    /// A description for the author.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    #[serde(default)]
    pub params: Vec<Param>,
    /// A condition over `actor` and the parameters. The action is given only where it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precondition: Option<Expr>,
    /// What it draws from a stock that all actors share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// It is a key or a stick, which is down for just as long as it is wanted. Left out, that is learned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<bool>,
    /// It replaces only an action on the same channel, so that an actor can do several things at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<Skill>,
}

impl ActionType {
    pub fn is_key(&self) -> bool {
        self.held == Some(true)
    }

    /// Whether this is a key or a steering skill. These are decided anew in every tick.
    pub fn is_continuous(&self) -> bool {
        self.is_key() || self.skill == Some(Skill::Steer)
    }
}

/// What an action draws from a stock that all actors share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Cost {
    /// The global that holds what is left once the actions under way are paid for.
    pub global: Name,
    /// A formula over `actor` and the parameters.
    pub amount: Expr,
}

/// Something that actions are done for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct GoalType {
    pub name: Name,
    /// A description for the author.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    #[serde(default)]
    pub params: Vec<Param>,
    /// What the goal can be about. It is suggested only where this held just before it was met.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precondition: Option<Expr>,
    /// A condition over `actor` and the parameters. Without one, the goal is met when its behavior's steps are done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub success: Option<Expr>,
    /// Kept up, and never finished.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub ongoing: bool,
}

/// A parameter of an action or a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Param {
    pub name: Name,
    #[serde(rename = "type")]
    pub kind: ParamType,
    /// For text: the values to offer in a form. Others are accepted too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Name>,
    /// For a number: the least and the most that it is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// For an entity: the only kinds that it is given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<Name>,
}

/// What a parameter takes. A position is `[x, y]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ParamType {
    Entity,
    Position,
    Number,
    Text,
    Boolean,
}

/// An attribute that is worked out from others, for entities that do not carry it. `it` is the entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Derived {
    pub name: Name,
    /// Left out, every kind has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Name>,
    pub value: Expr,
}

/// How a kind is drawn in a schematic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(transform = super::schema::allow_color))]
pub struct KindStyle {
    /// As `#rrggbb`.
    #[serde(default, alias = "color", skip_serializing_if = "Option::is_none")]
    pub colour: Option<String>,
}

impl ParamType {
    pub const ALL: [Self; 5] =
        [Self::Entity, Self::Position, Self::Number, Self::Text, Self::Boolean];

    /// The value as this type holds it: an id given as a number becomes text.
    pub fn conform(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Entity, _) => value.as_id().map(Value::Text),
            (Self::Position, _) => value.as_point().map(|_| value.clone()),
            (Self::Number, Value::Number(_))
            | (Self::Text, Value::Text(_))
            | (Self::Boolean, Value::Bool(_)) => Some(value.clone()),
            _ => None,
        }
    }
}

impl fmt::Display for ParamType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Entity => "an entity",
            Self::Position => "a position",
            Self::Number => "a number",
            Self::Text => "text",
            Self::Boolean => "true or false",
        })
    }
}

impl Param {
    pub fn new(name: impl Into<Name>, kind: ParamType) -> Self {
        Self { name: name.into(), kind, choices: Vec::new(), range: None, kinds: Vec::new() }
    }

    /// The value of the keyword `chosen` for a call: its first entity or position argument.
    pub fn chosen<'a>(params: &[Self], args: &'a [Value]) -> Option<&'a Value> {
        params
            .iter()
            .position(|param| matches!(param.kind, ParamType::Entity | ParamType::Position))
            .and_then(|at| args.get(at))
    }

    fn conform(&self, owner: &Name, value: &Value) -> Result<Value, Error> {
        let wrong = || {
            Error::new(format!("{owner}'s {} must be {}, and {value} is not", self.name, self.kind))
        };
        self.kind.conform(value).ok_or_else(wrong)
    }
}

/// What a success condition compares a number parameter with.
#[derive(Clone, Copy, Debug)]
pub struct Measure<'a> {
    pub of: &'a Expr,
    /// Add this to the measured value to get the most demanding argument for which the goal is met.
    pub slack: f64,
    /// Add this as well to get the next argument, for which it is not.
    pub further: f64,
}

impl GoalType {
    /// For `count(Light) >= wanted`, the measure of `wanted` is `count(Light)`.
    pub fn measure(&self, param: &Name) -> Option<Measure<'_>> {
        let is_param = |expr: &Expr| matches!(expr, Expr::Name(name) if name == param);
        self.success.as_ref()?.conjuncts().into_iter().find_map(|part| {
            let Expr::Binary(operator, left, right) = part else { return None };
            let (of, side) = if is_param(right) {
                (left, 1.0)
            } else {
                (is_param(left).then_some(right)?, -1.0)
            };
            let (slack, further) = match operator {
                Operator::Equal => (0.0, 1.0),
                Operator::AtLeast => (0.0, side),
                Operator::AtMost => (0.0, -side),
                Operator::Greater => (-side, side),
                Operator::Less => (side, -side),
                _ => return None,
            };
            Some(Measure { of, slack, further })
        })
    }
}

impl Game {
    pub const FORMAT: Format = Format { kind: "game", version: 2 };

    /// Reads a game file, and refuses one with any of [`Self::problems`].
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let mut file: serde_json::Value = Self::FORMAT.parse(text)?;
        let mut game: Self = if version_1::take_own_fields(&mut file).is_empty() {
            Self::FORMAT.parse(text)?
        } else {
            serde_json::from_str(&file.to_string()).map_err(|error| json::unlocated(&error))?
        };
        game.check_limits()?;
        let of_actions = game.actions.iter_mut().map(|it| {
            (&it.params, [it.precondition.as_mut(), it.cost.as_mut().map(|it| &mut it.amount)])
        });
        let of_goals = game
            .goals
            .iter_mut()
            .map(|it| (&it.params, [it.precondition.as_mut(), it.success.as_mut()]));
        for (params, conditions) in of_actions.chain(of_goals) {
            for condition in conditions.into_iter().flatten() {
                for param in params {
                    *condition = condition.shadowed_by(&param.name);
                }
            }
        }
        game.problems().into_iter().next().map_or(Ok(game), Err)
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: String,
            #[serde(flatten)]
            game: &'a Game,
        }

        let format = if version_1::holds(self) { version_1::FORMAT } else { Self::FORMAT };
        serde_json::to_string_pretty(&File { format: format.tag(), game: self }).unwrap_or_default()
            + "\n"
    }

    pub fn action(&self, name: &Name) -> Option<&ActionType> {
        self.actions.iter().find(|action| action.name == *name)
    }

    pub fn goal(&self, name: &Name) -> Option<&GoalType> {
        self.goals.iter().find(|goal| goal.name == *name)
    }

    /// Whether `other` looks like an edited or renamed copy of this game: it has the same name, or
    /// most of the same actions.
    pub fn is_version_of(&self, other: &Self) -> bool {
        let shared =
            self.actions.iter().filter(|action| other.action(&action.name).is_some()).count();
        self.name == other.name || 2 * shared > self.actions.len().min(other.actions.len())
    }

    pub fn root_goal(&self) -> Option<Call> {
        let first = || self.goals.iter().find(|goal| goal.params.is_empty());
        self.root.clone().or_else(|| first().map(|goal| Call::new(&goal.name, Vec::new())))
    }

    /// Adds a goal that can be the root, under a name that no other has.
    pub fn add_main_goal(&mut self) -> Call {
        let mut name = String::from("Main");
        while self.goal(&name.as_str().into()).is_some() {
            name.push('_');
        }
        self.goals.push(GoalType { name: name.as_str().into(), ..GoalType::default() });
        Call::new(name, Vec::new())
    }

    /// The call with its arguments converted to the parameters' types, or why it is no goal of this
    /// game.
    pub fn conform_goal(&self, call: &Call) -> Result<Call, Error> {
        let goal = self.goal(&call.name).ok_or_else(|| {
            let hint = did_you_mean(&call.name, self.goals.iter().map(|goal| goal.name.as_str()));
            Error::new(format!("{} has no goal called {}; {hint}", self.name, call.name))
        })?;
        if call.args.len() != goal.params.len() {
            let names: Vec<&str> = goal.params.iter().map(|param| param.name.as_str()).collect();
            return Err(Error::new(format!(
                "{call} does not fit the goal {}({})",
                goal.name,
                names.join(", ")
            )));
        }
        let args = goal
            .params
            .iter()
            .zip(&call.args)
            .map(|(param, value)| param.conform(&goal.name, value));
        Ok(Call::new(&goal.name, args.collect::<Result<_, _>>()?))
    }

    /// The action as a call, with its arguments in the parameters' order and converted to their
    /// types, or why it is no action of this game. Undeclared arguments are ignored.
    pub fn conform_action(&self, action: &Action) -> Result<Call, Error> {
        let known = self.action(&action.name).ok_or_else(|| {
            let hint =
                did_you_mean(&action.name, self.actions.iter().map(|action| action.name.as_str()));
            Error::new(format!("{} has no action called {}; {hint}", self.name, action.name))
        })?;
        let args = known.params.iter().map(|param| match action.args.value(&param.name) {
            Some(value) => param.conform(&known.name, value),
            None => {
                Err(Error::new(format!("{} lacks its argument \"{}\"", known.name, param.name)))
            }
        });
        Ok(Call::new(&known.name, args.collect::<Result<_, _>>()?))
    }

    /// The reverse of [`Self::conform_action`].
    pub fn action_for(&self, actor: &Name, call: &Call) -> Action {
        let params = self.action(&call.name).map_or(&[][..], |action| &action.params);
        let args: Record =
            params.iter().map(|param| &param.name).zip(call.args.iter().cloned()).collect();
        Action { actor: actor.clone(), name: call.name.clone(), args }
    }
}
