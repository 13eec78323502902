//! The one parser of calls: text such as `Give(cup, "Old Tom")`.
//!
//! It cuts a call into the text of its name and of each argument. What an argument means is up to
//! the caller: a value for a [`super::Call`], a formula for a cast, a typed value for a table.

use std::str::CharIndices;

/// Where a call was written, which decides what counts as a bracket, a quote or a comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallSyntax {
    /// As Playact stores it. An argument is a JSON value or a bare id, which may hold any character
    /// but a comma.
    Stored,
    /// With expressions of the condition language as arguments: `Fetch(nearest key)`.
    Formula,
    /// As a person types it in a table, with the brackets, quotes and commas of any language.
    Typed,
}

impl CallSyntax {
    /// The text before the opening bracket, and the text between the brackets. The second is `None`
    /// if the call does not end with a closing bracket. A bare name has no arguments.
    pub fn name_and_arguments(self, call: &str) -> (&str, Option<&str>) {
        let Some((name, rest)) = call.split_once(|letter| self.is_opening(letter)) else {
            return (call, Some(""));
        };
        let rest = if self == Self::Typed { rest.trim_end_matches('.') } else { rest.trim_end() };
        (name, rest.strip_suffix(|letter| self.is_closing(letter)))
    }

    /// The trimmed text of each argument in a list with commas. A blank list has none.
    pub fn arguments(self, list: &str) -> impl Iterator<Item = &str> {
        let is_blank = list.trim().is_empty();
        self.split(list, move |letter| self.is_comma(letter)).filter(move |_| !is_blank)
    }

    /// Cuts text into trimmed pieces at each separator that is outside all brackets and quotes. A
    /// separator is dropped, unless it is a closing bracket, which stays at the end of its piece.
    pub fn split(
        self,
        text: &str,
        is_separator: impl Fn(char) -> bool,
    ) -> impl Iterator<Item = &str> {
        let (mut scanner, mut next_start) = (self.scan(text), Some(0));
        std::iter::from_fn(move || {
            let start = next_start?;
            let separator = scanner.find(|it| it.is_outside && is_separator(it.letter));
            next_start = separator.map(|it| it.offset + it.letter.len_utf8());
            let end = match separator {
                Some(it) if !self.is_closing(it.letter) => it.offset,
                _ => next_start.unwrap_or(text.len()),
            };
            Some(text[start..end].trim())
        })
    }

    pub fn scan(self, text: &str) -> Scanner<'_> {
        let letters = text.char_indices();
        Scanner { syntax: self, letters, depth: 0, closing_quotes: None, previous: ',' }
    }

    /// Whether the text opens a bracket or a quotation that it does not close.
    pub fn is_unclosed(self, text: &str) -> bool {
        self.scan(text).last().is_some_and(|last| !last.is_outside)
    }

    fn is_opening(self, letter: char) -> bool {
        letter == '(' || (self == Self::Typed && letter == '（')
    }

    /// Whether this is a bracket that can end a call.
    pub fn is_closing(self, letter: char) -> bool {
        letter == ')' || (self == Self::Typed && letter == '）')
    }

    pub fn is_comma(self, letter: char) -> bool {
        letter == ',' || (self == Self::Typed && matches!(letter, '，' | '、'))
    }

    /// The characters that can end a quotation that starts with `quote`, if one can start so.
    pub fn closing_quotes(self, quote: char) -> Option<&'static str> {
        Some(match (self, quote) {
            (_, '"') => "\"",
            (Self::Formula, '\'') => "'",
            (Self::Formula, '`') => "`",
            (Self::Typed, '“' | '”' | '„') => "”“\"",
            (Self::Typed, '\'' | '‘' | '‚') => "'’‘",
            (Self::Typed, '«') => "»",
            (Self::Typed, '「') => "」",
            _ => return None,
        })
    }
}

/// Iterates over text, and tells for each character whether it is outside all brackets and quotes.
pub struct Scanner<'a> {
    syntax: CallSyntax,
    letters: CharIndices<'a>,
    depth: usize,
    /// The characters that would end the open quotation.
    closing_quotes: Option<&'static str>,
    /// The last character that was not whitespace. An escaped one counts as `_`.
    previous: char,
}

#[derive(Clone, Copy)]
pub struct ScannedChar {
    /// In bytes.
    pub offset: usize,
    pub letter: char,
    /// The outermost closing bracket or quote is outside, too.
    pub is_outside: bool,
}

impl Scanner<'_> {
    /// Whether a bracket or a quotation is open at this point.
    pub fn is_open(&self) -> bool {
        self.depth > 0 || self.closing_quotes.is_some()
    }

    fn opens_bracket(&self, letter: char) -> bool {
        match self.syntax {
            CallSyntax::Stored => letter == '[' && self.is_in_json(),
            syntax => letter == '[' || syntax.is_opening(letter),
        }
    }

    fn closes_bracket(&self, letter: char) -> bool {
        letter == ']' || (self.syntax != CallSyntax::Stored && self.syntax.is_closing(letter))
    }

    /// In a stored call, only an argument that starts with a quote or a square bracket is JSON.
    fn is_in_json(&self) -> bool {
        self.depth > 0 || self.previous == ','
    }

    /// A typed quotation begins only where an argument does, so the apostrophe of `don't` is plain.
    fn can_open_quotation(&self) -> bool {
        match self.syntax {
            CallSyntax::Stored => self.is_in_json(),
            CallSyntax::Formula => true,
            CallSyntax::Typed => ",，、;:=(（[".contains(self.previous),
        }
    }

    /// A typed quotation likewise ends only where an argument does.
    fn can_close_quotation(&self) -> bool {
        let next = || self.letters.as_str().trim_start().chars().next();
        self.syntax != CallSyntax::Typed || next().is_none_or(|it| ",，、;:)）]}".contains(it))
    }
}

impl Iterator for Scanner<'_> {
    type Item = ScannedChar;

    fn next(&mut self) -> Option<ScannedChar> {
        let (offset, letter) = self.letters.next()?;
        // A bare id may end in a backslash, which must not hide that a new argument starts.
        let has_escapes = self.closing_quotes.is_some() || self.syntax == CallSyntax::Typed;
        let is_escaped = has_escapes && self.previous == '\\';
        if let Some(quotes) = self.closing_quotes {
            if !is_escaped && quotes.contains(letter) && self.can_close_quotation() {
                self.closing_quotes = None;
            }
        } else if self.opens_bracket(letter) {
            self.depth += 1;
        } else if self.closes_bracket(letter) {
            self.depth = self.depth.saturating_sub(1);
        } else {
            self.closing_quotes =
                self.syntax.closing_quotes(letter).filter(|_| self.can_open_quotation());
        }
        if is_escaped || !letter.is_whitespace() {
            self.previous = if is_escaped { '_' } else { letter };
        }
        Some(ScannedChar { offset, letter, is_outside: !self.is_open() })
    }
}
