use serde::{Deserialize, Serialize};

use crate::drama::{Drama, Playthrough};

/// A fact about a story so far, which a tree can test. `T` is a number, or in a file a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[cfg_attr(
    feature = "cli",
    schemars(description = "A fact about a story so far, which a tree can test.")
)]
pub enum Flag<T = u8> {
    Happened(T),
    /// The action has been taken.
    Used(T),
    /// Both have happened, and in this order.
    Before(T, T),
    /// It is the plot point that has just happened.
    Last(T),
    /// The player could bring it about now.
    Available(T),
}

impl<T> Flag<T> {
    /// The same flag with its plot points and its action mapped, as from numbers to names.
    pub fn convert<U, E>(
        &self,
        point: impl Fn(&T) -> Result<U, E>,
        action: impl Fn(&T) -> Result<U, E>,
    ) -> Result<Flag<U>, E> {
        Ok(match self {
            Self::Happened(it) => Flag::Happened(point(it)?),
            Self::Used(it) => Flag::Used(action(it)?),
            Self::Before(first, second) => Flag::Before(point(first)?, point(second)?),
            Self::Last(it) => Flag::Last(point(it)?),
            Self::Available(it) => Flag::Available(point(it)?),
        })
    }
}

impl Flag {
    /// The flags of Chen, Nelson and Mateas: what has happened, and what happened before what.
    pub fn of_history(drama: &Drama) -> Vec<Self> {
        let points = 0..drama.points.len() as u8;
        let pairs =
            points.clone().flat_map(|first| points.clone().map(move |second| (first, second)));
        let before = pairs
            .filter(|(first, second)| first != second)
            .map(|(first, second)| Self::Before(first, second));
        points
            .clone()
            .map(Self::Happened)
            .chain((0..drama.effects.len() as u8).map(Self::Used))
            .chain(before)
            .collect()
    }

    /// Those of [`Self::of_history`], and flags for the present state, which the history gives only
    /// indirectly.
    pub fn all(drama: &Drama) -> Vec<Self> {
        let present = (0..drama.points.len() as u8)
            .flat_map(|point| [Self::Last(point), Self::Available(point)]);
        present.chain(Self::of_history(drama)).collect()
    }

    pub fn holds(self, course: &Playthrough) -> bool {
        match self {
            Self::Happened(point) => course.happened().has(point.into()),
            Self::Used(action) => course.has_used(action),
            Self::Before(first, second) => course
                .position(first.into())
                .zip(course.position(second.into()))
                .is_some_and(|(first, second)| first < second),
            Self::Last(point) => course.last() == Some(point.into()),
            Self::Available(point) => course.available().has(point.into()),
        }
    }

    pub fn named(self, drama: &Drama) -> Flag<String> {
        let point = |point: &u8| {
            Ok::<_, std::convert::Infallible>(drama.point_name((*point).into()).to_string())
        };
        let Ok(named) = self.convert(point, |action| Ok(drama.action(*action).name.clone()));
        named
    }

    /// As a column of a table.
    pub fn heading(self, drama: &Drama) -> String {
        // So that no two pairs have one heading.
        let apart = |name: String| name.replace('\\', "\\\\").replace(':', "\\:");
        match self.named(drama) {
            Flag::Happened(point) => format!("happened:{point}"),
            Flag::Used(action) => format!("used:{action}"),
            Flag::Before(first, second) => format!("before:{}:{}", apart(first), apart(second)),
            Flag::Last(point) => format!("last:{point}"),
            Flag::Available(point) => format!("available:{point}"),
        }
    }

    /// That it holds, or that it does not, in words.
    pub fn words(self, drama: &Drama, holds: bool) -> String {
        let not = if holds { "" } else { " not" };
        match self.named(drama) {
            Flag::Happened(point) => format!("{point} has{not} happened"),
            Flag::Used(action) => format!("{action} has{not} been used"),
            Flag::Before(first, second) => format!("{second} has{not} come after {first}"),
            Flag::Last(point) => format!("{point} has{not} just happened"),
            Flag::Available(point) => format!("{point} is{not} available"),
        }
    }
}
