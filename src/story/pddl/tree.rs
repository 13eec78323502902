//! Parses PDDL into a tree of lists and words, each with its location.

use std::fmt;

use crate::{
    game::limits,
    story::{Diagnostic, SourceKind, SourceSpan},
};

/// A word, or a list in brackets.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: SourceSpan,
    /// In lower case, since PDDL knows no case. A list has none.
    word: Option<String>,
    pub items: Vec<Node>,
}

impl Node {
    pub fn word(&self) -> Option<&str> {
        self.word.as_deref()
    }

    /// The word that a list starts with, or nothing.
    pub fn head(&self) -> &str {
        self.items.first().and_then(Self::word).unwrap_or_default()
    }

    /// What follows the head.
    pub fn rest(&self) -> &[Self] {
        self.items.get(1..).unwrap_or_default()
    }

    /// The location of the head, which is short enough to underline.
    pub fn head_span(&self) -> SourceSpan {
        self.items.first().map_or(self.span, |head| head.span)
    }

    pub fn name(&self, what: &str) -> Result<&str, Diagnostic> {
        self.word().ok_or_else(|| self.span.error(format!("{what} is expected here, not a list")))
    }

    pub fn list(&self, what: &str) -> Result<&[Self], Diagnostic> {
        match self.word() {
            Some(word) => {
                Err(self.span.error(format!("{what} in brackets is expected here, not {word}")))
            }
            None => Ok(&self.items),
        }
    }

    /// The `:key value ...` pairs of an action or an axiom.
    pub fn fields(&self) -> Vec<(&Self, &[Self])> {
        let is_key = |node: &Self| node.word().is_some_and(|word| word.starts_with(':'));
        let runs = self.rest().chunk_by(|_, next| !is_key(next));
        runs.filter_map(<[Self]>::split_first).filter(|(key, _)| is_key(key)).collect()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.word() {
            Some(word) => f.write_str(word),
            None => write!(
                f,
                "({})",
                self.items.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")
            ),
        }
    }
}

/// All that stands at the top level of a text.
pub fn parse(
    text: &str,
    part: SourceKind,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Node>, Diagnostic> {
    let span = |start, end| SourceSpan { part, start, end };
    if text.len() > limits::PDDL_SIZE.max {
        return Err(span(0, 0).error(limits::PDDL_SIZE.cause()));
    }
    let is_blank = |letter: char| {
        letter.is_whitespace() || letter.is_control() || "\u{feff}\u{200b}".contains(letter)
    };
    let mut open: Vec<(usize, Vec<Node>)> = Vec::new();
    let (mut items, mut at, mut word_end, mut has_warned) = (Vec::new(), 0, None, false);
    // A section that starts inside another shows where a bracket is missing better than the end of
    // the text does.
    let mut unclosed = None;
    while let Some(letter) = text[at..].chars().next() {
        let start = at;
        at += letter.len_utf8();
        match letter {
            ';' => at = text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length),
            '(' if open.len() == limits::PDDL_DEPTH.max => {
                return Err(span(start, at).error(limits::PDDL_DEPTH.cause()));
            }
            '(' => {
                if open.len() > 1 && text[at..].starts_with(':') {
                    unclosed = unclosed.or(open.last().map(|(start, _)| *start));
                }
                open.push((start, std::mem::take(&mut items)));
            }
            ')' => {
                let (first, outer) = open
                    .pop()
                    .ok_or_else(|| span(start, at).error("this bracket closes nothing"))?;
                let list = Node {
                    span: span(first, at),
                    word: None,
                    items: std::mem::replace(&mut items, outer),
                };
                items.push(list);
            }
            _ if is_blank(letter) => {}
            _ => {
                at = text[at..]
                    .find(|next| is_blank(next) || "();?".contains(next))
                    .map_or(text.len(), |it| at + it);
                if word_end == Some(start) && !std::mem::replace(&mut has_warned, true) {
                    let message = format!(
                        "a space is missing before {}; it is read as a word apart",
                        &text[start..at]
                    );
                    notes.push(span(start, at).warning(message));
                }
                word_end = Some(at);
                items.push(Node {
                    span: span(start, at),
                    word: Some(text[start..at].to_lowercase()),
                    items: vec![],
                });
            }
        }
    }
    match open.last() {
        Some((last, _)) => {
            let start = unclosed.unwrap_or(*last);
            Err(span(start, start + 1).error("this bracket is never closed"))
        }
        None => Ok(items),
    }
}
