//! Actions and goals as they are written in a cell: `Give(cup, to = "Old Tom")`.
//!
//! [`CallSyntax::Typed`] cuts the text up. This adds what only tables have: named arguments,
//! several goals in a cell, and commas that may be decimal ones.

use std::borrow::Cow;

use super::{numbers, quote};
use crate::game::{CallSyntax, Error, Name, limits};

const SYNTAX: CallSyntax = CallSyntax::Typed;

/// An action or a goal as a table has it, before it is fitted to a game.
#[derive(Clone, Debug, Default)]
pub struct CellCall {
    pub name: String,
    pub args: Vec<Argument>,
}

/// An argument whose type is not known yet.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub name: Option<Name>,
    /// Without its quotes.
    pub text: String,
    pub quoted: bool,
    pub source: ArgumentSource,
    /// It may be the end of the number before it, as the 5 of `dough, 2,5` is.
    pub may_be_fraction: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ArgumentSource {
    #[default]
    Call,
    /// A cell of its own, in which a comma may be a decimal one.
    Cell,
    /// A column such as `Target`, whose name need not be the parameter's.
    UsualColumn,
    /// A column that may have nothing to do with the action.
    OtherColumn,
}

/// As [`CallSyntax::split`], but refuses too many pieces, and a bracket or a quotation left open.
fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> Result<Vec<&str>, Error> {
    // Far more than any cell holds, and few enough not to fill the memory.
    let pieces: Vec<&str> =
        SYNTAX.split(text, is_separator).take(limits::TABLE_COLUMNS.max + 2).collect();
    limits::TABLE_COLUMNS.check(pieces.len() - 1)?;
    if SYNTAX.is_unclosed(text) {
        return Err(Error::new(format!(
            "{} opens a bracket or a quotation that it does not close; close it",
            quote(text)
        )));
    }
    Ok(pieces)
}

/// The text of each goal in a cell. Whatever stands between them is left out.
pub fn goals(cell: &str) -> Result<Vec<&str>, Error> {
    // As a trace lists them.
    if let Ok(goals) = serde_json::from_str::<Vec<&str>>(cell) {
        return limits::TABLE_GOALS.check(goals.len()).map(|()| goals);
    }
    let pieces = pieces(cell, |letter| {
        SYNTAX.is_closing(letter) || SYNTAX.is_comma(letter) || ";|>\n".contains(letter)
    })?;
    let goals =
        pieces.into_iter().map(|piece| piece.trim_matches([' ', '/', '+', '&', '-', '→', '.']));
    let goals: Vec<&str> = goals.filter(|goal| !goal.is_empty()).collect();
    limits::TABLE_GOALS.check(goals.len()).map(|()| goals)
}

impl CellCall {
    /// Without arguments, the brackets may be left out.
    pub fn read(text: &str) -> Result<Self, Error> {
        let refuse = |why: &str| {
            Error::new(format!("{} {why}; write it as Name(argument, ...)", quote(text)))
        };
        let (name, inside) = SYNTAX.name_and_arguments(text);
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_foreign = |letter: char| letter.is_control() || SYNTAX.is_closing(letter);
        if name.is_empty() || name.starts_with('#') || name.contains(is_foreign) {
            return Err(refuse("does not start with a name"));
        }

        let inside = inside.ok_or_else(|| refuse("does not end with its closing bracket"))?;
        if pieces(text, |letter| SYNTAX.is_closing(letter))?.len() > 2 {
            return Err(refuse("is more than one call"));
        }
        Ok(Self { name, args: arguments(inside)? })
    }

    /// Each number such as `2,5`, which has been read as two arguments.
    pub fn pairs(&self) -> impl Iterator<Item = String> {
        let pairs = self.args.windows(2).filter(|pair| pair[1].may_be_fraction);
        pairs.map(|pair| format!("{},{}", pair[0].text, pair[1].text))
    }

    /// The call with each of its [`Self::pairs`] as one number.
    pub fn with_decimal_commas(&self) -> Cow<'_, Self> {
        if self.pairs().next().is_none() {
            return Cow::Borrowed(self);
        }
        let mut args: Vec<Argument> = Vec::new();
        for argument in &self.args {
            match args.last_mut().filter(|_| argument.may_be_fraction) {
                Some(whole) => {
                    (whole.text, whole.source) =
                        (format!("{},{}", whole.text, argument.text), ArgumentSource::Cell)
                }
                None => args.push(argument.clone()),
            }
        }
        Cow::Owned(Self { name: self.name.clone(), args })
    }
}

/// Arguments with commas between them, or with semicolons, which leave the comma free to be a
/// decimal one.
pub fn arguments(list: &str) -> Result<Vec<Argument>, Error> {
    let list =
        list.strip_prefix('{').and_then(|object| object.strip_suffix('}')).unwrap_or(list).trim();
    let (mut parts, mut source) = (pieces(list, |letter| letter == ';')?, ArgumentSource::Cell);
    if parts.len() == 1 {
        (parts, source) = (pieces(list, |letter| SYNTAX.is_comma(letter))?, ArgumentSource::Call);
    }
    if parts.len() == 1 && list.split_whitespace().all(|word| word.contains('=')) {
        parts = pieces(list, char::is_whitespace)?;
        parts.retain(|part| !part.is_empty());
    }
    limits::PARAMETERS.check(parts.len())?;
    if parts.contains(&"") {
        return Err(Error::new(format!(
            "{} leaves an argument out; fill it in, or write \"\" for no text",
            quote(list)
        )));
    }
    let args = parts
        .into_iter()
        .map(|part| Argument { source, ..Argument::maybe_named(part, &['=', ':']) });
    let mut args: Vec<Argument> = args.collect();
    if source == ArgumentSource::Call {
        mark_fractions(list, &mut args);
    }
    Ok(args)
}

/// A comma with no space after it may be a decimal one, unless the list has such a comma that
/// cannot be.
fn mark_fractions(list: &str, args: &mut [Argument]) {
    let commas =
        SYNTAX.scan(list).filter(|it| it.is_outside && SYNTAX.is_comma(it.letter)).zip(1..);
    let tight = commas.filter(|(it, _)| {
        it.letter == ',' && !list[it.offset + 1..].starts_with(char::is_whitespace)
    });
    let indices: Vec<usize> = tight.map(|(_, index)| index).collect();
    let is_number = |index: &usize| {
        let (whole, fraction) = (&args[index - 1], &args[*index]);
        let is_plain = !whole.quoted && !fraction.quoted && fraction.name.is_none();
        is_plain && numbers::is_pair(&format!("{},{}", whole.text, fraction.text))
    };
    if indices.iter().all(is_number) && indices.windows(2).all(|pair| pair[1] > pair[0] + 1) {
        for index in indices {
            args[index].may_be_fraction = true;
        }
    }
}

impl Argument {
    pub fn value(text: &str) -> Self {
        let mut letters = text.chars();
        let closers = letters.next().and_then(|first| SYNTAX.closing_quotes(first));
        if closers.zip(letters.next_back()).is_some_and(|(closers, last)| closers.contains(last)) {
            let text = serde_json::from_str(text).unwrap_or_else(|_| letters.as_str().to_owned());
            return Self { text, quoted: true, ..Self::default() };
        }
        Self { text: text.into(), ..Self::default() }
    }

    pub fn maybe_named(text: &str, signs: &[char]) -> Self {
        let sign = SYNTAX.scan(text).find(|it| it.is_outside && signs.contains(&it.letter));
        let named = sign.map(|sign| {
            (Self::value(text[..sign.offset].trim()).text, text[sign.offset + 1..].trim())
        });
        let is_word = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        match named
            .filter(|(name, value)| is_word(name) && !value.is_empty() && !value.starts_with("//"))
        {
            Some((name, value)) => Self { name: Some(name.into()), ..Self::value(value) },
            None => Self::value(text),
        }
    }
}
