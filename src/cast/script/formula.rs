use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::game::{CallSyntax, Expr, Name, Value, json};

/// A condition, a description or a number as the author gave it, which may not be readable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formula(pub String);

impl Formula {
    pub fn as_number(&self) -> Option<f64> {
        self.0.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn expr(&self) -> Option<Expr> {
        self.0.parse().ok()
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<f64> for Formula {
    fn from(number: f64) -> Self {
        Self(number.to_string())
    }
}

impl From<&Expr> for Formula {
    fn from(expr: &Expr) -> Self {
        Self(expr.to_string())
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_number() {
            Some(number) => json::number(&number, serializer),
            None => serializer.serialize_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Text(text) => Ok(text.as_str().into()),
            Value::Null => {
                Err(de::Error::custom("a condition, a description or a number is needed here"))
            }
            other => Ok(Self(other.to_string())),
        }
    }
}

/// A goal of the library, with a formula for each of its parameters: `Fetch(nearest key)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(from = "String", into = "String")]
#[serde(rename = "Errand")]
pub struct GoalCall {
    pub goal: Name,
    pub args: Vec<Formula>,
}

/// Text that is no call is kept whole as the goal's name, and so is reported as an unknown goal.
impl From<&str> for GoalCall {
    fn from(text: &str) -> Self {
        match CallSyntax::Formula.name_and_arguments(text) {
            (goal, Some(list)) => {
                let args = CallSyntax::Formula.arguments(list).map(Formula::from).collect();
                Self { goal: goal.trim().into(), args }
            }
            (_, None) => Self { goal: text.trim().into(), args: Vec::new() },
        }
    }
}

impl From<String> for GoalCall {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<GoalCall> for String {
    fn from(errand: GoalCall) -> Self {
        errand.to_string()
    }
}

impl fmt::Display for GoalCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.goal.contains('(') {
            return f.write_str(&self.goal);
        }
        write!(
            f,
            "{}({})",
            self.goal,
            self.args.iter().map(|arg| arg.0.as_str()).collect::<Vec<_>>().join(", ")
        )
    }
}
