//! The nine actions and the four keys.

use super::{Cell, Kind, LONGEST_SIDE};
use crate::game::{Action, Call, Error, Name, Record, Value, did_you_mean, limits};

/// The gestures that have a drawing. Any other word can be animated too.
pub const GESTURES: [&str; 10] =
    ["wave", "smile", "bow", "nod", "shrug", "laugh", "frown", "point", "cry", "gasp"];

/// Each key, with the step that it takes.
const KEYS: [(&str, Cell); 4] =
    [("Up", [0, -1]), ("Down", [0, 1]), ("Left", [-1, 0]), ("Right", [1, 0])];

const SIGNATURES: [(&str, &[&str]); 13] = [
    ("Walk", &["to"]),
    ("Turn", &["toward"]),
    ("Speak", &["to", "text"]),
    ("Animate", &["gesture"]),
    ("Take", &["item"]),
    ("Give", &["item", "to"]),
    ("Use", &["thing"]),
    ("Sit", &["seat"]),
    ("Strike", &["target"]),
    ("Up", &[]),
    ("Down", &[]),
    ("Left", &[]),
    ("Right", &[]),
];

/// An action of the stage, with its arguments resolved to the indices of things.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ResolvedAction {
    Walk(Target),
    Turn(Target),
    Speak {
        to: u32,
        text: Name,
    },
    Animate(Name),
    Take(u32),
    Give {
        item: u32,
        to: u32,
    },
    Use(u32),
    Sit(u32),
    Strike(u32),
    /// Takes this step again and again, and never ends by itself.
    Key(Cell),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    Cell(Cell),
    Thing(u32),
}

fn step_of(action: &Name) -> Option<Cell> {
    KEYS.iter().find(|(key, _)| action == key).map(|(_, step)| *step)
}

/// Whether an action is one of the four that last until they are let go.
pub fn is_key(action: &Name) -> bool {
    step_of(action).is_some()
}

fn params_of(name: &Name) -> Result<&'static [&'static str], Error> {
    SIGNATURES.iter().find(|(known, _)| name == known).map(|(_, params)| *params).ok_or_else(|| {
        let hint = did_you_mean(name, SIGNATURES.map(|(known, _)| known));
        Error::new(format!("the stage has no action called {name}; {hint}"))
    })
}

/// An action with its arguments in order.
pub(super) fn call_of(action: &Action) -> Result<Call, Error> {
    let lacks = |param| Error::new(format!("{} lacks its argument \"{param}\"", action.name));
    let args = params_of(&action.name)?
        .iter()
        .map(|param| action.args.get(param).cloned().ok_or_else(|| lacks(param)));
    Ok(Call::new(&action.name, args.collect::<Result<_, _>>()?))
}

/// The reverse of [`call_of`].
pub(super) fn action_of(actor: &Name, call: &Call) -> Action {
    let params = params_of(&call.name).unwrap_or_default();
    let mut action = Action::new(actor, &call.name);
    action.args = params.iter().copied().zip(call.args.iter().cloned()).collect::<Record>();
    action
}

/// Whether an argument of an action is one that names a thing, where others are words.
pub(super) fn names_thing(call: &Call, argument: usize) -> bool {
    let param = params_of(&call.name).unwrap_or_default().get(argument);
    param.is_some_and(|param| !["text", "gesture"].contains(param))
}

impl ResolvedAction {
    /// Resolves a call. `find` gives a thing's index and kind, or says why it cannot be named.
    pub fn read(
        call: &Call,
        find: impl Fn(&Name) -> Result<(u32, Kind), Error>,
    ) -> Result<Self, Error> {
        let params = params_of(&call.name)?;
        if params.len() != call.args.len() {
            return Err(Error::new(format!(
                "{call} does not fit {}({})",
                call.name,
                params.join(", ")
            )));
        }
        if let Some(step) = step_of(&call.name) {
            return Ok(Self::Key(step));
        }
        let wrong = |at: usize, wanted: &str| {
            Error::new(format!(
                "{}'s \"{}\" must be {wanted}, and {} is not",
                call.name, params[at], call.args[at]
            ))
        };
        let thing = |at: usize, wanted: &str, fits: fn(Kind) -> bool| {
            let (thing, kind) = find(&call.args[at].as_id().ok_or_else(|| wrong(at, wanted))?)?;
            if fits(kind) { Ok(thing) } else { Err(wrong(at, wanted)) }
        };
        let character = |at| thing(at, "a character", |kind| kind == Kind::Character);
        let prop = |at| thing(at, "a prop", |kind| kind == Kind::Prop);
        let target = || match call.args[0].as_point().map(|point| point.cell()) {
            Some(cell) if cell.iter().all(|at| (-LONGEST_SIDE..LONGEST_SIDE).contains(at)) => {
                Ok(Target::Cell(cell))
            }
            _ => thing(0, "a position on the stage, or a thing", |_| true).map(Target::Thing),
        };
        let text = |at: usize| match &call.args[at] {
            Value::Text(text) if text.chars().count() > limits::SPEECH.max => {
                Err(limits::SPEECH.error())
            }
            Value::Text(text) if !text.trim().is_empty() => Ok(text.clone()),
            _ => Err(wrong(at, "some words")),
        };
        let receives = |kind| matches!(kind, Kind::Character | Kind::Container | Kind::Room);
        let usable =
            |kind| matches!(kind, Kind::Door | Kind::Container | Kind::Fixture | Kind::Prop);
        Ok(match call.name.as_str() {
            "Walk" => Self::Walk(target()?),
            "Turn" => Self::Turn(target()?),
            "Speak" => Self::Speak { to: character(0)?, text: text(1)? },
            "Animate" => Self::Animate(text(0)?),
            "Take" => Self::Take(prop(0)?),
            "Give" => Self::Give {
                item: prop(0)?,
                to: thing(1, "a character, a container or a room", receives)?,
            },
            "Use" => Self::Use(thing(0, "a door, a container, a fixture or a prop", usable)?),
            "Sit" => Self::Sit(thing(0, "a seat", |kind| kind == Kind::Seat)?),
            _ => Self::Strike(character(0)?),
        })
    }

    /// The thing that the actor goes to or faces.
    pub fn object(&self) -> Option<u32> {
        match self {
            Self::Walk(Target::Cell(_))
            | Self::Turn(Target::Cell(_))
            | Self::Animate(_)
            | Self::Key(_) => None,
            Self::Walk(Target::Thing(thing))
            | Self::Turn(Target::Thing(thing))
            | Self::Speak { to: thing, .. }
            | Self::Give { to: thing, .. }
            | Self::Take(thing)
            | Self::Use(thing)
            | Self::Sit(thing)
            | Self::Strike(thing) => Some(*thing),
        }
    }

    /// Every thing that it names.
    pub fn things(&self) -> impl Iterator<Item = u32> + use<> {
        self.object().into_iter().chain(if let Self::Give { item, .. } = self {
            Some(*item)
        } else {
            None
        })
    }

    /// In ticks, once the actor is within reach.
    pub fn duration(&self) -> u32 {
        match self {
            Self::Walk(_) | Self::Key(_) => 0,
            Self::Turn(_) => 2,
            // Long enough for the bubble to be read.
            Self::Speak { text, .. } => (12 + text.chars().count() as u32 / 2).min(80),
            Self::Animate(_) => 12,
            Self::Take(_) | Self::Give { .. } | Self::Sit(_) => 5,
            Self::Use(_) | Self::Strike(_) => 8,
        }
    }
}
