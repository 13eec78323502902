//! Guesses the keys that were never demonstrated. A few demonstrations may never go left, or may
//! turn only one way.

use crate::game::{
    Game, Name,
    controls::{Heading, Movement},
};

const OPPOSITES: [[&str; 2]; 6] = [
    ["left", "right"],
    ["up", "down"],
    ["north", "south"],
    ["east", "west"],
    ["forward", "back"],
    ["forward", "backward"],
];
const WAYS: [[f64; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];

/// Adds moves for actions that pass `is_untried`. First come those whose names are the opposite of
/// a known move. Then, if one of the four directions is missing, it goes to the action that the
/// game lists nearest to the known moves.
pub(super) fn guess(game: &Game, moves: &mut Vec<Movement>, is_untried: impl Fn(&Name) -> bool) {
    let index =
        |name: &Name| game.actions.iter().position(|action| action.name == *name).unwrap_or(0);
    let mut untried: Vec<&Name> =
        game.actions.iter().filter(|it| it.params.is_empty()).map(|it| &it.name).collect();
    untried.retain(|name| is_untried(name) && moves.iter().all(|known| known.action != **name));
    untried.retain(|name| {
        let Some(known) =
            moves.iter().find(|known| known.param.is_none() && are_opposites(&known.action, name))
        else {
            return true;
        };
        moves.push(Movement {
            action: (*name).clone(),
            by: known.by.map(|it| 0.0 - it),
            turn: 0.0 - known.turn,
            ..known.clone()
        });
        false
    });
    let lacking: Vec<[f64; 2]> = WAYS
        .into_iter()
        .filter(|way| moves.iter().all(|it| it.relative || it.by != *way))
        .collect();
    let apart = |name: &&Name| {
        moves.iter().map(|known| index(&known.action).abs_diff(index(name))).sum::<usize>()
    };
    if let ([by], Some(name)) = (&lacking[..], untried.into_iter().min_by_key(apart)) {
        moves.push(Movement {
            action: name.clone(),
            by: *by,
            faces: moves[0].faces,
            ..Movement::default()
        });
    }
    moves.sort_by_key(|input| index(&input.action));
}

/// Adds the opposite of each known heading: an actor that was only seen to face east and south may
/// also face west and north.
pub(super) fn add_opposite_words(heading: &mut Heading) {
    for (word, degrees) in heading.words.clone() {
        let styles: [fn(&str) -> String; 3] =
            [str::to_lowercase, str::to_uppercase, |it| it[..1].to_uppercase() + &it[1..]];
        let mut pairs = both_ways().flat_map(|pair| styles.map(|style| pair.map(style)));
        if let Some([_, opposite]) = pairs.find(|[own, _]| word == own.as_str()) {
            heading.words.entry(opposite.into()).or_insert((degrees + 180.0).rem_euclid(360.0));
        }
    }
}

fn both_ways() -> impl Iterator<Item = [&'static str; 2]> {
    OPPOSITES.into_iter().flat_map(|[first, second]| [[first, second], [second, first]])
}

fn are_opposites(a: &Name, b: &Name) -> bool {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    both_ways().any(|[word, opposite]| a.contains(word) && a.replace(word, opposite) == b)
}
