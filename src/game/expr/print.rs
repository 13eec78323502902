//! Prints expressions so that they parse back to themselves.

use std::fmt::{self, Display, Formatter, Write};

use super::{
    Expr, Operator, Pick, Quantified, Quantifier, Rank,
    lex::{continues_word, starts_word},
    parse::{KEYWORDS, TRAILING_KEYWORDS},
};
use crate::game::{Name, Value};

/// A name as the language writes it: in backticks where it is not a plain word.
pub struct Word<'a>(pub &'a str);

impl Display for Word<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(word) = self;
        let reserved = KEYWORDS.contains(word)
            || TRAILING_KEYWORDS.contains(word)
            || ["entity", "most"].contains(word);
        if word.starts_with(starts_word) && word.chars().all(continues_word) && !reserved {
            return f.write_str(word);
        }
        quote(f, '`', word)
    }
}

/// Whether a terminal or an editor would act on this character instead of showing it, as with a
/// line break or a change of text direction.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn quote(f: &mut Formatter<'_>, mark: char, text: &str) -> fmt::Result {
    f.write_char(mark)?;
    for letter in text.chars() {
        match letter {
            '\n' | '\r' | '\t' | '\\' => write!(f, "{}", letter.escape_default()),
            _ if letter == mark => write!(f, "\\{mark}"),
            _ if is_unprintable(letter) => write!(f, "\\u{:04x}", u32::from(letter)),
            _ => f.write_char(letter),
        }?;
    }
    f.write_char(mark)
}

/// A value as the language writes it, which lacks some of JSON's escapes.
struct Literal<'a>(&'a Value);

impl Display for Literal<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Text(text) => quote(f, '"', text),
            Value::List(items) => {
                write!(
                    f,
                    "[{}]",
                    items
                        .iter()
                        .map(|item| Literal(item).to_string())
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            plain => plain.fmt(f),
        }
    }
}

struct Kind<'a>(&'a Option<Name>);

impl Display for Kind<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(kind) => Word(kind).fmt(f),
            None => f.write_str("entity"),
        }
    }
}

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 7;
const PATH: u8 = 8;

/// How tightly an expression binds. A description binds least, since its `where` takes all that
/// follows.
fn precedence(expr: &Expr) -> u8 {
    match expr {
        Expr::Pick(_) => 0,
        Expr::Binary(Operator::Or, ..) => 1,
        Expr::Binary(Operator::And, ..) => 2,
        Expr::Not(_) => NOT,
        Expr::Binary(Operator::Add | Operator::Subtract, ..) => 5,
        Expr::Binary(Operator::Multiply | Operator::Divide, ..) => 6,
        Expr::Binary(..) => COMPARISON,
        Expr::Negate(_) | Expr::Const(Value::Number(_)) => SIGN,
        _ => PATH,
    }
}

/// Prints an expression, in brackets if its precedence is below the given one.
struct AtLeast<'a>(u8, &'a Expr);

impl Display for AtLeast<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if precedence(self.1) < self.0 { write!(f, "({})", self.1) } else { self.1.fmt(f) }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Const(value) => Literal(value).fmt(f),
            Self::Actor => f.write_str("actor"),
            Self::It => f.write_str("it"),
            Self::Chosen => f.write_str("chosen"),
            Self::Name(name) => Word(name).fmt(f),
            Self::Global(name) => write!(f, "globals.{}", Word(name)),
            Self::Attribute(owner, name) => write!(f, "{}.{}", AtLeast(PATH, owner), Word(name)),
            Self::Not(inner) => write!(f, "not {}", AtLeast(COMPARISON + 1, inner)),
            Self::Negate(inner) => write!(f, "-{}", AtLeast(SIGN, inner)),
            Self::Binary(operator, left, right) => {
                let own = precedence(self);
                let left = AtLeast(own + u8::from(own == COMPARISON), left);
                write!(f, "{left} {} {}", operator.symbol(), AtLeast(own + 1, right))
            }
            Self::Call(function, args) => {
                write!(
                    f,
                    "{}({})",
                    function.name(),
                    args.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Quantified(quantified) => quantified.fmt(f),
            Self::Pick(pick) => pick.fmt(f),
        }
    }
}

impl Display for Quantified {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let word = match self.quantifier {
            Quantifier::All => "all",
            Quantifier::Any => "any",
            Quantifier::Count => "count",
        };
        let (kind, condition) = (Kind(&self.kind), &self.condition);
        match &self.variable {
            Some(variable) => write!(f, "{word}({} in {kind}: {condition})", Word(variable)),
            None if *condition == Expr::TRUE => write!(f, "{word}({kind})"),
            None if self.quantifier == Quantifier::All => write!(f, "all({kind}: {condition})"),
            None => write!(f, "{word}({kind} where {condition})"),
        }
    }
}

impl Display for Pick {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let kind = Kind(&self.kind);
        match &self.rank {
            Rank::Any if self.filter.is_some() => write!(f, "the {kind}"),
            Rank::Any => write!(f, "any {kind}"),
            Rank::First => write!(f, "first {kind}"),
            Rank::Last => write!(f, "last {kind}"),
            Rank::Random => write!(f, "random {kind}"),
            Rank::Nearest(Expr::Actor) => write!(f, "nearest {kind}"),
            Rank::Nearest(anchor) => write!(f, "nearest {kind} to {}", AtLeast(PATH, anchor)),
            Rank::Farthest(Expr::Actor) => write!(f, "farthest {kind}"),
            Rank::Farthest(anchor) => write!(f, "farthest {kind} from {}", AtLeast(PATH, anchor)),
            Rank::Greatest(measure) => {
                write!(f, "{kind} with the greatest {}", AtLeast(PATH, measure))
            }
            Rank::Least(measure) => write!(f, "{kind} with the least {}", AtLeast(PATH, measure)),
            Rank::Like(model) => {
                let pairs: Vec<_> = model
                    .iter()
                    .map(|(name, value)| format!("{}: {}", Word(name), Literal(value)))
                    .collect();
                write!(f, "{kind} most like ({})", pairs.join(", "))
            }
        }?;
        self.filter.iter().try_for_each(|filter| write!(f, " where {filter}"))
    }
}
