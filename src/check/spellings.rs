//! Finds names that look alike but differ. They cannot be merged, since a game must get names back
//! as it spelled them.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::{
    game::{
        Error, Game, Name,
        vocabulary::{Term, Vocabulary},
    },
    library::{Library, terms::terms_of},
};

/// Among what a library was learned from, and what its game speaks of.
pub fn lookalikes(library: &Library) -> Vec<Error> {
    let seen =
        Vocabulary::of_states(library.states.values().flatten().map(|snapshot| &snapshot.state));
    among(seen.terms().into_iter().chain(spoken_of(&library.game)).collect())
}

pub(super) fn spoken_of(game: &Game) -> impl Iterator<Item = Term> {
    let of_goals = game
        .goals
        .iter()
        .flat_map(|it| [(&it.success, &it.params), (&it.precondition, &it.params)]);
    of_goals.chain(game.actions.iter().map(|it| (&it.precondition, &it.params))).flat_map(
        move |(condition, params)| {
            let names: Vec<Name> = params.iter().map(|param| param.name.clone()).collect();
            condition.iter().flat_map(move |condition| terms_of(condition, &names, game))
        },
    )
}

pub(super) fn among(terms: BTreeSet<Term>) -> Vec<Error> {
    let mut firsts = BTreeMap::new();
    let clash = |term: &Term| {
        let (sort, name) = match term {
            Term::Kind(name) => ("kinds", name.to_string()),
            Term::Attribute(name) => ("attributes", name.to_string()),
            Term::Global(name) => ("globals", name.to_string()),
        };
        let first: &String =
            firsts.entry((sort, plain(&name).to_lowercase())).or_insert_with(|| name.clone());
        let difference = match first {
            _ if *first == name => return None,
            _ if first.nfc().eq(name.nfc()) => "whether an accent is written apart from its letter",
            _ if plain(first) == plain(&name) => "spaces or the width of letters",
            _ => "letter case",
        };
        let cause =
            format!("\"{first}\" and \"{name}\" are two {sort}, which differ only in {difference}");
        Some(Error::new(cause + "; if they are one, spell it one way"))
    };
    terms.iter().filter_map(clash).collect()
}

fn plain(name: &str) -> String {
    name.nfkc()
        .filter(|letter| !letter.is_whitespace() && !matches!(letter, '\u{200b}' | '\u{feff}'))
        .collect()
}
