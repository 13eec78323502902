//! What each word of the script means.

use std::ops::Range;

use super::{Glossary, Wording, lexicon};
use crate::{
    game::{
        Name, Param, capitalised,
        expr::{Function, continues_word},
    },
    library::Behavior,
};

/// Each entry's words are separated by spaces.
const KEYWORDS: [(&str, &str); 58] = [
    ("script", "The first line gives the script's version and its game."),
    ("behavior behaviour", "One way to reach a goal. Its steps are below it."),
    ("called", "Your name for the behavior. It has no effect on play."),
    ("preferred", "Where this holds, the behavior is tried before the goal's others."),
    ("repeat", "A standing rule. It starts again and again, for every free actor that fits."),
    ("interrupt", "A standing rule that may take an actor away from a step below it."),
    ("urgently", "The step runs once, and may take an actor away from a step below it."),
    ("otherwise", "The step is skipped if the one before it was carried out."),
    ("if", "It starts only if this holds."),
    ("when waiting", "The step waits until its condition holds."),
    ("while stopping", "It starts only if its condition holds, and stops when that ends."),
    ("try", "The behavior goes on even if this step fails."),
    ("unless", "The step is skipped if this already holds."),
    ("by", "Who carries out the step."),
    ("each", "The rule applies to every actor of this kind."),
    ("one", "The step goes to one actor of this kind, if possible an idle one near the work."),
    ("team", "No one actor does it all. Each step goes to an actor that fits."),
    ("groups", "Actors that are new to the rule wait until this many are ready."),
    ("retargeting", "The actor changes to a better target in the middle of the action."),
    ("yielding", "Another rule may take the actor once this one's reason has passed."),
    ("after", "The step waits for the steps with these numbers."),
    ("as", "Gives this a name that later steps can use."),
    ("over steps are its", "The goal counts as met as soon as the steps are done."),
    ("time of", "With a percentage, how often the step is taken when it could be."),
    ("do nothing", "The behavior has no steps."),
    ("Wait pause", "The actor stays idle for this long."),
    ("action goal", "Says whether the action or the goal of this name is meant."),
    ("actor", "Whoever carries out the step."),
    ("it", "The one that is being looked at, as each is tested or ranked in turn."),
    ("chosen", "The step's target: its first argument that is a thing or a place."),
    ("globals", "The values that belong to the whole game, such as a stock or a score."),
    ("entity", "A thing of any kind."),
    ("where", "Only those for which this holds."),
    ("nearest", "The one that is nearest to the actor, or to what follows \"to\"."),
    ("farthest", "The one that is farthest from the actor, or from what follows \"from\"."),
    ("to from", "What a distance is measured from, or the other end of a range."),
    ("with greatest least", "The one with the highest or the lowest value of a number."),
    ("most like", "The one whose attributes are most similar to these."),
    ("first last", "The first or the last one in the game's own order."),
    ("random", "One at random."),
    ("the", "One that fits."),
    ("any", "One that fits. Before a bracket, whether there is at least one."),
    ("all", "Whether this holds for every one."),
    ("count", "How many there are."),
    ("in", "Names each one of a kind in turn, or begins \"in groups of\"."),
    ("and", "Both must hold."),
    ("or", "One is enough."),
    ("not", "The opposite."),
    ("true false", "Yes, or no."),
    ("null none", "Nothing, as when a description finds no one."),
    ("id kind x y z", "What every thing has: its id, its kind and its coordinates."),
    ("keys", "The actions that are held down for as long as a step wants them."),
    ("channels", "Actions on different channels can run at the same time."),
    ("moves turns relative facing", "How each key moves or turns the actor."),
    ("motion grid speed inertia", "The width of a cell, and how fast and how far the actor moves."),
    ("heading times plus", "The attribute that says which way the actor faces."),
    ("obstacles passable moving clearance", "What is in the actor's way, and when."),
    ("skill go face steer then", "An action that Playact carries out by pressing the game's keys."),
];

/// The word or sign at a byte offset of a line. Comments and quoted text have none.
pub fn word_at(line: &str, offset: usize) -> Option<Range<usize>> {
    let (before, letter) = (line.get(..offset)?, line.get(offset..)?.chars().next()?);
    let outside_quotes = before.split('"').step_by(2).any(|part| part.contains('#'));
    if outside_quotes || before.matches('"').count() % 2 == 1 {
        return None;
    }
    let is_sign = |it: char| "=!<>+-*/".contains(it);
    let belongs = |it: char| if is_sign(letter) { is_sign(it) } else { continues_word(it) };
    let start = before.trim_end_matches(belongs).len();
    let end = line.len() - line[offset..].trim_start_matches(belongs).len();
    belongs(letter).then_some(start..end)
}

impl Glossary {
    /// Explains the word at `span` of a line, which belongs to `behavior` if there is one.
    pub fn help(
        &self,
        line: &str,
        span: Range<usize>,
        behavior: Option<&Behavior>,
    ) -> Option<String> {
        let word = line.get(span.clone())?;
        let (name, before) = (Name::from(word), &line[..span.start]);
        let wording = behavior.map_or_else(|| self.wording(), |it| self.within(it, None));
        if before.ends_with("globals.") {
            return Some(format!("A value of the whole game.{}", wording.values_seen(&name)));
        }
        if before.ends_with('.') && !word.starts_with(|it: char| it.is_ascii_digit()) {
            return wording.attribute_help(&name).or_else(|| keyword(word));
        }
        let is_called = line[span.end..].starts_with('(');
        let function = Function::ALL.into_iter().find(|it| is_called && it.name() == word);
        if let Some(function) = function {
            return Some(format!("{}: {}", function.usage(), lexicon::function(function).help));
        }
        if let Some(Param { kind, .. }) = wording.param(&name).filter(|_| !is_called) {
            return Some(format!(
                "Given to this behavior, or named by a step of it. It is {kind}."
            ));
        }
        let mut operators = lexicon::COMPARISONS.iter().chain(&lexicon::ARITHMETIC);
        if let Some((_, words)) = operators.find(|(it, _)| it.symbol() == word) {
            return Some(capitalised(words) + ".");
        }
        let goal = self.game.goal(&name).map(|goal| format!("A goal. {}", goal.about));
        let action = self.game.action(&name).map(|it| format!("An action. {}", it.about));
        let kind = self.seen.kinds.contains_key(&name).then(|| "A kind of thing.".into());
        let found = goal.or(action).or(kind).or_else(|| keyword(word));
        found.or_else(|| wording.attribute_help(&name)).map(|help| help.trim_end().into())
    }
}

fn keyword(word: &str) -> Option<String> {
    let found = KEYWORDS.iter().find(|(words, _)| words.split(' ').any(|it| it == word));
    found.map(|(_, help)| help.to_string())
}

impl Wording<'_> {
    fn attribute_help(&self, name: &Name) -> Option<String> {
        if let Some(derived) = self.game.derived.iter().find(|derived| derived.name == *name) {
            return Some(format!(
                "An attribute that is worked out: {}.",
                self.value(&derived.value)
            ));
        }
        let owners = self.seen.kinds.iter().filter(|(_, own)| own.contains_key(name));
        let owners: Vec<String> = owners.map(|(kind, _)| kind.to_string()).collect();
        let listed = super::english::listed(&owners, "and");
        (!owners.is_empty()).then(|| format!("An attribute of {listed}.{}", self.values_seen(name)))
    }

    fn values_seen(&self, name: &Name) -> &'static str {
        if self.was_seen(name, |seen| seen.refers()) {
            " It refers to another thing."
        } else if self.was_seen(name, |seen| seen.numbers.is_some()) {
            " It is a number."
        } else if self.was_seen(name, |seen| seen.truths.contains(&true)) {
            " It is yes or no."
        } else {
            ""
        }
    }
}
