//! The facts of a story as clauses: "Bob has the cake" for `(has bob cake)`.

use super::english::{VerbForm, ends_in_s, inflected, is_preposition, plain_form};
use crate::{
    game::capitalised,
    story::{
        Literal, SourceKind, Story, StoryFile,
        pddl::{
            plain_name,
            tree::{self, Node},
        },
    },
};

/// Parameters whose argument follows "in".
const PLACES: [&str; 4] = ["place", "where", "room", "location"];

/// A predicate's words, with a place for each of its arguments.
pub struct FactPhrase(pub Vec<FactWord>);

pub enum FactWord {
    /// By its index.
    Argument(usize),
    /// What names the predicate. A phrase has one.
    Verb(String),
    Joint(String),
}

/// Words facts by the names and the sentences that a story's file gives.
#[derive(Clone, Copy)]
pub struct StoryWording<'a>(pub &'a StoryFile);

fn spaced(name: &str) -> String {
    name.replace(['-', '_'], " ")
}

/// Whether a condition has no `not` around it, and what is inside if it has.
fn signed(node: &Node) -> (bool, &Node) {
    match (node.head(), node.rest()) {
        ("not", [inner]) => (false, inner),
        _ => (true, node),
    }
}

impl FactPhrase {
    pub fn filled(&self, args: &[String]) -> String {
        let words = self.0.iter().filter_map(|word| match word {
            FactWord::Argument(index) => args.get(*index).map(String::as_str),
            FactWord::Verb(words) | FactWord::Joint(words) => Some(words.as_str()),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// Reads a predicate's name as a verb or an adjective, with its first argument as the subject.
    fn guessed(predicate: &str, params: &[String], holds: bool) -> Self {
        let words = spaced(predicate);
        let either = |yes: &str, no: &str, rest: &str| {
            format!("{} {rest}", if holds { yes } else { no }).trim().to_owned()
        };
        if params.is_empty() {
            return Self(vec![FactWord::Verb(either("", "not:", &words))]);
        }
        let (first, rest) = words.split_once(' ').unwrap_or((&words, ""));
        let (verb, is_transitive) = match first {
            "=" => (either("is", "is not", ""), true),
            "is" => (either("is", "is not", rest), false),
            "can" => (either("can", "cannot", rest), true),
            "did" => (either("has done", "has not done", rest), false),
            _ if ends_in_s(first) => {
                (either(first, &format!("does not {}", plain_form(first)), rest), rest.is_empty())
            }
            _ => (either("is", "is not", &words), false),
        };
        let is_open =
            verb.rsplit(' ').next().is_some_and(|it| is_preposition(it) || it == "inside");
        let mut phrase = vec![FactWord::Argument(0), FactWord::Verb(verb)];
        let mut has_with = false;
        for (index, param) in params.iter().enumerate().skip(1) {
            let joint = match param.as_str() {
                _ if index == 1 && is_open => None,
                _ if is_preposition(param) => Some(param.as_str()),
                _ if PLACES.contains(&param.as_str()) => Some("in"),
                _ if index == 1 && is_transitive => None,
                _ => Some(if std::mem::replace(&mut has_with, true) { "and" } else { "with" }),
            };
            phrase.extend(joint.map(|joint| FactWord::Joint(joint.into())));
            phrase.push(FactWord::Argument(index));
        }
        Self(phrase)
    }

    /// Turns "{actor} sells {item}." into "{actor} has sold {item}". `None` unless the sentence
    /// begins with the first parameter and a verb, and names each of the others once.
    fn done(sentence: &str, params: &[String], holds: bool) -> Option<Self> {
        let clause = sentence.split(':').next()?.trim_end_matches(['.', '!']);
        let (mut phrase, mut placed) = (Vec::new(), Vec::new());
        for word in clause.split_whitespace() {
            match (word.strip_prefix('{').and_then(|it| it.strip_suffix('}')), &mut phrase[..]) {
                (Some(name), _) => {
                    let index = params.iter().position(|param| *param == plain_name(name))?;
                    placed.push(index);
                    phrase.push(FactWord::Argument(index));
                }
                (None, _) if word.contains('{') => return None,
                (None, [FactWord::Argument(0)]) if ends_in_s(word) => {
                    let has = if holds { "has" } else { "has not" };
                    let participle = inflected(&plain_form(word), VerbForm::Participle);
                    phrase.push(FactWord::Verb(format!("{has} {participle}")));
                }
                (None, [.., FactWord::Verb(words) | FactWord::Joint(words)]) => {
                    *words += &format!(" {word}");
                }
                (None, _) => phrase.push(FactWord::Joint(word.into())),
            }
        }
        placed.sort_unstable();
        let has_verb = matches!(phrase.get(1), Some(FactWord::Verb(_)));
        (has_verb && placed.into_iter().eq(0..params.len())).then_some(Self(phrase))
    }
}

impl StoryWording<'_> {
    /// An object as the prose calls it, or a variable.
    pub fn term(self, term: &str) -> String {
        match term.strip_prefix('?') {
            Some(variable) => format!("“{variable}”"),
            None => self.0.names.get(term).cloned().unwrap_or_else(|| spaced(term)),
        }
    }

    /// `params` are the names of the predicate's parameters. One that is called `did-ACTION` is
    /// worded by the sentence of that action.
    pub fn phrase(self, predicate: &str, params: &[&str], holds: bool) -> FactPhrase {
        let params: Vec<String> = params.iter().map(|param| plain_name(param)).collect();
        let sentence = predicate.strip_prefix("did-").and_then(|it| self.0.templates.get(it));
        let done = sentence.and_then(|sentence| FactPhrase::done(sentence, &params, holds));
        done.unwrap_or_else(|| FactPhrase::guessed(predicate, &params, holds))
    }

    pub fn fact(self, predicate: &str, params: &[&str], terms: &[&str], holds: bool) -> String {
        let args: Vec<String> = terms.iter().map(|term| self.term(term)).collect();
        self.phrase(predicate, params, holds).filled(&args)
    }

    /// As "Bob does not have the cake".
    pub fn literal(story: &Story, literal: Literal) -> String {
        let text = story.task.literal_text(literal);
        capitalised(&Self::written(story, &text).unwrap_or(text))
    }

    /// A condition or a step that is written as in PDDL.
    fn written(story: &Story, text: &str) -> Option<String> {
        let node = tree::parse(text, SourceKind::Story, &mut Vec::new()).ok()?.pop()?;
        Self::clause(story, &node).or_else(|| {
            let act = story.task.read_act(text).ok()??;
            Some(story.sentence(act).trim_end_matches('.').into())
        })
    }

    /// A condition without variables.
    pub(super) fn clause(story: &Story, node: &Node) -> Option<String> {
        let (holds, fact) = signed(node);
        match (fact.head(), fact.rest()) {
            (joint @ ("and" | "or"), parts) if holds => {
                let parts = parts.iter().map(|part| Self::clause(story, part));
                Some(parts.collect::<Option<Vec<_>>>()?.join(&format!(" {joint} ")))
            }
            ("intends", [who, goal]) if goal.word().is_none() => {
                Self::wish_of(story, who.word()?, goal, holds)
            }
            _ => {
                let (phrase, terms) = Self::phrase_of(story, node)?;
                let args: Vec<_> =
                    terms.iter().map(|it| StoryWording(&story.file).term(it)).collect();
                Some(phrase.filled(&args))
            }
        }
    }

    /// The phrase and the arguments of a plain fact, with or without `not`.
    pub(super) fn phrase_of<'n>(
        story: &Story,
        node: &'n Node,
    ) -> Option<(FactPhrase, Vec<&'n str>)> {
        let (holds, fact) = signed(node);
        let terms: Vec<&str> = fact.rest().iter().map(Node::word).collect::<Option<_>>()?;
        let mut predicates = story.task.pddl.predicates.iter();
        let predicate =
            predicates.find(|it| it.name == fact.head() && it.params.len() == terms.len())?;
        let params: Vec<&str> = predicate.params.iter().map(|it| it.name.as_str()).collect();
        Some((StoryWording(&story.file).phrase(fact.head(), &params, holds), terms))
    }

    /// A message, with each fact and step that it has as PDDL put in words.
    pub fn message(story: &Story, text: &str) -> String {
        let (mut message, mut start, mut depth) = (String::new(), 0, 0_usize);
        for (index, letter) in text.char_indices() {
            match (letter, depth) {
                ('(', 0) => {
                    message += &text[start..index];
                    (start, depth) = (index, 1);
                }
                ('(', _) => depth += 1,
                (')', 1) => {
                    let code = &text[start..=index];
                    message +=
                        &Self::written(story, code).map_or(code.into(), |it| format!("“{it}”"));
                    (start, depth) = (index + 1, 0);
                }
                (')', 2..) => depth -= 1,
                _ => {}
            }
        }
        message + &text[start..]
    }
}
