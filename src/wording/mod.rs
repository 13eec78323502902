//! Behaviors, conditions and descriptions in plain English, for an author who does not program.
//!
//! A [`Glossary`] holds what is known of a library's words. It gives a [`Wording`], which words
//! `values`, `conditions` and `calls`, and puts them together as a [`Sentence`]. The fixed words
//! are in [`lexicon`], which the menus of the condition editor use too.

mod calls;
mod changes;
mod conditions;
mod conduct;
mod edits;
mod english;
mod facts;
mod findings;
mod groups;
pub mod help;
pub mod lexicon;
mod page;
mod places;
mod purposes;
mod reasons;
mod sentence;
mod values;

pub use calls::{ArgumentLabel, labelled_call};
pub use changes::{StepChange, changes};
pub use conduct::Conduct;
pub use english::{spaced, third_person};
pub use facts::{FactPhrase, FactWord, StoryWording};
pub use page::{Paragraph, StepLine, plain_text};
pub use reasons::StepReason;
pub use sentence::{Part, PartKind, Sentence};

use crate::{
    game::{
        Expr, Game, Name, Param, State,
        vocabulary::{SeenValues, Vocabulary},
    },
    library::{Behavior, Library, Named, Performer, Step},
};

/// A few states are enough to tell a flag from a number or a reference.
const TRACES_SAMPLED: usize = 4;

/// What wording needs to know of one library.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    pub game: Game,
    pub seen: Vocabulary,
    pub names: Vec<Named>,
}

impl Glossary {
    pub fn of(library: &Library) -> Self {
        let mut seen = Vocabulary::default();
        for snapshots in library.states.values().take(TRACES_SAMPLED) {
            for snapshot in snapshots.first().into_iter().chain(snapshots.last()) {
                seen.add_changes(&State::default(), &snapshot.state);
            }
        }
        Self { game: library.game.clone(), seen, names: library.names() }
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording::new(&self.game, &self.seen, &self.names)
    }

    /// For the expressions of a behavior's heading, or of one of its steps.
    pub fn within(&self, behavior: &Behavior, step: Option<&Step>) -> Wording<'_> {
        let mut wording = self.wording().with_params(&behavior.names(&self.game));
        if let Some(Performer::Kinds(kinds)) = step.map(|step| &step.by)
            && let [kind] = &kinds[..]
        {
            wording.actor = format!("the {}", wording.actor_noun(kind));
        }
        for arg in behavior.steps.iter().flat_map(|step| &step.args) {
            let alias = arg.alias.as_ref().filter(|alias| english::is_preposition(alias));
            let noun = alias.zip(wording.noun_picked_by(&arg.description));
            wording.nouns.extend(noun.map(|(alias, noun)| (alias.clone(), noun)));
        }
        match step.and_then(|step| step.chosen(&self.game)) {
            Some((_, name @ Expr::Name(_))) => wording.chosen = wording.value(name),
            Some((_, other)) if let Some(noun) = wording.noun_picked_by(other) => {
                wording.chosen = format!("that {noun}");
            }
            _ => {}
        }
        wording
    }
}

/// Words expressions as they read at one point of a behavior.
#[derive(Clone)]
pub struct Wording<'a> {
    game: &'a Game,
    seen: &'a Vocabulary,
    names: &'a [Named],
    /// The parameters, aliases and variables that are in scope.
    params: Vec<Param>,
    /// What to call the actor.
    actor: String,
    /// What to call the step's target.
    chosen: String,
    /// For the aliases that are no nouns themselves, such as `to`.
    nouns: Vec<(Name, String)>,
    /// Words the constant arguments of a call that was made in a game.
    label: Option<ArgumentLabel<'a>>,
}

impl<'a> Wording<'a> {
    pub fn new(game: &'a Game, seen: &'a Vocabulary, names: &'a [Named]) -> Self {
        Self {
            game,
            seen,
            names,
            params: Vec::new(),
            actor: lexicon::ACTOR.into(),
            chosen: lexicon::CHOSEN.into(),
            nouns: Vec::new(),
            label: None,
        }
    }

    #[must_use]
    pub fn with_params(mut self, params: &[Param]) -> Self {
        self.params.extend_from_slice(params);
        self
    }

    /// Spells out what the author has named.
    #[must_use]
    pub fn without_names(self) -> Self {
        Self { names: &[], ..self }
    }

    fn param(&self, name: &Name) -> Option<&Param> {
        self.params.iter().find(|param| param.name == *name)
    }

    /// The author's name for a place or a condition.
    fn name_of(&self, expr: &Expr) -> Option<&'a str> {
        self.names.iter().find(|named| named.is(expr)).map(|named| named.name.as_str())
    }

    /// Whether any kind's attribute of this name was seen to pass a test.
    fn was_seen(&self, attribute: &Name, test: impl Fn(&SeenValues) -> bool) -> bool {
        let all = self.seen.kinds.values().chain([&self.seen.globals]);
        all.filter_map(|attributes| attributes.get(attribute)).any(test)
    }
}
