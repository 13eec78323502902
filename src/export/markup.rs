//! What the SVG and DOT exports share.

use crate::game::{Game, Name};

pub(super) const INK: &str = "#1f2430";
pub(super) const FAINT_INK: &str = "#667085";
pub(super) const RULE_LINE: &str = "#d5d9e2";
pub(super) const PANEL: &str = "#f7f8fb";

/// Dark enough to carry white text.
const GOAL_COLOURS: [&str; 8] =
    ["#3b5bdb", "#0b7f6b", "#b8500f", "#8a3fbf", "#b72e63", "#1473a8", "#5a7a12", "#7a5c3e"];

pub(super) fn goal_colour(game: &Game, goal: &Name) -> &'static str {
    GOAL_COLOURS
        [game.goals.iter().position(|known| known.name == *goal).unwrap_or(0) % GOAL_COLOURS.len()]
}

/// Text that XML takes as text. It has no way to write most control characters.
pub fn escaped(text: &str) -> String {
    let mut markup = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => markup += "&amp;",
            '<' => markup += "&lt;",
            '>' => markup += "&gt;",
            '"' => markup += "&quot;",
            _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => {
                markup.push('\u{fffd}')
            }
            _ => markup.push(letter),
        }
    }
    markup
}
