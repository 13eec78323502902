//! The words for the parts of the language. The menus, the sentences and the script's help all
//! take them from here.

use crate::game::expr::{Function, Operator, Quantifier, Rank};

pub const ACTOR: &str = "the actor";
pub const CHOSEN: &str = "the target";
pub const GLOBALS: &str = "the game's";

pub const COMPARISONS: [(Operator, &str); 6] = [
    (Operator::Equal, "is"),
    (Operator::Unequal, "is not"),
    (Operator::AtLeast, "is at least"),
    (Operator::AtMost, "is at most"),
    (Operator::Greater, "is more than"),
    (Operator::Less, "is less than"),
];

pub const ARITHMETIC: [(Operator, &str); 4] = [
    (Operator::Add, "plus"),
    (Operator::Subtract, "minus"),
    (Operator::Multiply, "times"),
    (Operator::Divide, "divided by"),
];

pub const QUANTIFIERS: [Quantifier; 3] = [Quantifier::Count, Quantifier::All, Quantifier::Any];

pub fn operator(operator: Operator) -> &'static str {
    let mut all = COMPARISONS.iter().chain(&ARITHMETIC);
    all.find(|(it, _)| *it == operator).map_or(operator.symbol(), |(_, words)| words)
}

pub fn quantifier(quantifier: Quantifier) -> &'static str {
    match quantifier {
        Quantifier::Count => "the number of",
        Quantifier::All => "every",
        Quantifier::Any => "at least one",
    }
}

pub fn rank(rank: &Rank) -> &'static str {
    match rank {
        Rank::Any => "any",
        Rank::First => "the first",
        Rank::Last => "the last",
        Rank::Random => "a random",
        Rank::Nearest(_) => "the nearest",
        Rank::Farthest(_) => "the farthest",
        Rank::Least(_) => "the lowest",
        Rank::Greatest(_) => "the highest",
        Rank::Like(_) => "the most similar",
    }
}

/// A function in words.
pub struct FunctionWords {
    /// What stands before each argument. The first also names the function in a menu.
    pub before: &'static [&'static str],
    pub help: &'static str,
}

pub fn function(function: Function) -> FunctionWords {
    use Function as F;
    let (before, help): (&[&str], _) = match function {
        F::Exists => (&["whether there is"], "Whether it is in the game."),
        F::Distance => (&["the distance from", "to"], "The distance in a straight line."),
        F::Steps => (&["the steps from", "to"], "The distance along the axes, ignoring walls."),
        F::Has => (&["whether the list", "has"], "Whether the list holds the value."),
        F::Lookup => (&["the entry in the list", "for"], "What follows the key in the list."),
        F::Abs => (&["the size of"], "The number without its sign."),
        F::Round => (&["the whole number nearest"], "The nearest whole number."),
        F::Min => (&["the lesser of", "and"], "The lesser of two numbers."),
        F::Max => (&["the greater of", "and"], "The greater of two numbers."),
        F::Bonus => (&["a bonus if", "of"], "The amount if the condition holds, or else 0."),
        F::Claimed => {
            (&["how many team-mates are after"], "How many team-mates have it as their target.")
        }
        F::Doing => (&["the present action of"], "The action that this team-mate is doing."),
        F::Underway => (
            &["how many team-mates are at", "with"],
            "How many team-mates are doing this action or pursuing this goal.",
        ),
        F::Since => {
            (&["the time since", "with"], "The time since this action or event last happened.")
        }
        F::Ever => {
            (&["whether there ever was", "with"], "Whether this action or event has happened.")
        }
        F::Latest => (&["the latest event"], "The last event of this name."),
        F::Offset => {
            (&["the place beside", "by", "and"], "A place so far right of and below another.")
        }
        F::Inward => (
            &["the place inward of", "by", "and"],
            "A place so far from another along each axis, toward the middle of the world. It \
             suits either side of a map.",
        ),
        F::Between => {
            (&["the place between", "and", "at"], "The place that share of the way from a to b.")
        }
        F::Free => (
            &["the free cell nearest", "with room"],
            "The nearest cell that is free, if possible with that many free neighbours.",
        ),
        F::Limit => (&["the number", "kept from", "to"], "The number, kept between two others."),
        F::Either => (
            &["depending on whether", "then", "otherwise"],
            "One value if the condition holds, and the other if not.",
        ),
        F::Strongest => (
            &["whether the strongest urge is"],
            "Whether this number is above 0 and above those of the other rules.",
        ),
        F::Toward => (&["a pull toward", "from farther than"], "A pull toward the place."),
        F::Avoid => {
            (&["a pull away from", "within"], "A pull away from each, stronger when it is nearer.")
        }
        F::Dodge => (
            &["a pull out of the path of", "by", "looking ahead"],
            "A pull away from where each is about to pass.",
        ),
        F::Velocity => (&["the velocity of"], "How fast it moves, and which way."),
        F::Ahead => (&["the place ahead of", "by the time"], "Where it will be after that time."),
        F::Bearing => (&["the angle to"], "How far the actor must turn to face it, in degrees."),
        F::Middle => (&["the middle of the world"], "The middle of the level."),
    };
    FunctionWords { before, help }
}
