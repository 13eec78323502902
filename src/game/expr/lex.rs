//! Splits the text of an expression into tokens.

use winnow::{
    Parser,
    ascii::digit1,
    combinator::{alt, delimited, opt, preceded, repeat},
    error::EmptyError,
    token::{any, none_of, one_of, take_while},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// A name in backticks, which is never a keyword.
    Quoted(String),
    Text(String),
    Number(f64),
    Symbol(&'a str),
}

type Lexed<T> = Result<T, EmptyError>;

pub fn starts_word(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

/// The marks and joiners count too, without which Hindi, Thai or Persian cannot be spelled.
pub fn continues_word(letter: char) -> bool {
    letter.is_alphanumeric() || unicode_ident::is_xid_continue(letter)
}

/// The tokens with their byte offsets, or the offset at which none can be read.
pub fn tokens(text: &str) -> Result<Vec<(usize, Token<'_>)>, usize> {
    let (mut rest, mut tokens) = (text, Vec::new());
    loop {
        rest = rest.trim_start();
        let offset = text.len() - rest.len();
        if rest.is_empty() {
            return Ok(tokens);
        }
        tokens.push((offset, token(&mut rest).map_err(|_| offset)?));
    }
}

fn token<'a>(rest: &mut &'a str) -> Lexed<Token<'a>> {
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let number = (digit1, opt(('.', digit1)), opt(exponent)).take();
    alt((
        number
            .verify_map(|digits: &str| digits.parse().ok().filter(|n: &f64| n.is_finite()))
            .map(Token::Number),
        (one_of(starts_word), take_while(0.., continues_word)).take().map(Token::Word),
        alt((quoted('"'), quoted('\''))).map(Token::Text),
        quoted('`').map(Token::Quoted),
        alt(("==", "!=", "<=", ">=", one_of(|symbol| "<>+-*/()[],.:%".contains(symbol)).take()))
            .map(Token::Symbol),
    ))
    .parse_next(rest)
}

fn quoted<'a>(quote: char) -> impl Parser<&'a str, String, EmptyError> {
    let code = take_while(4, |digit: char| digit.is_ascii_hexdigit())
        .verify_map(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
    let escaped =
        alt(('n'.value('\n'), 't'.value('\t'), 'r'.value('\r'), preceded('u', code), any));
    delimited(quote, repeat(0.., alt((preceded('\\', escaped), none_of([quote, '\\'])))), quote)
}
