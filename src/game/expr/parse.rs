//! A recursive-descent parser of expressions.

use std::str::FromStr;

use super::{
    Expr, Function, Operator, Pick, Quantified, Quantifier, Rank,
    lex::{Token, tokens},
};
use crate::game::{Error, Name, Record, Value, did_you_mean, limits};

/// Words that cannot be a bare name.
pub const KEYWORDS: &[&str] = &[
    "and", "or", "not", "true", "false", "null", "actor", "it", "chosen", "globals", "where",
    "with", "in",
];

/// Words that start a description when a kind follows, and are otherwise plain names.
const RANK_WORDS: &[&str] = &["nearest", "farthest", "the", "any", "first", "last", "random"];

/// Words that can follow an expression in the script, and so are never the kind of a description.
pub const TRAILING_KEYWORDS: &[&str] = &["as", "if", "while"];

impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |(offset, cause): SyntaxError| {
            let shown: String = text.chars().take(200).collect();
            Error::new(format!(
                "cannot read \"{shown}\" at character {}: {cause}",
                text[..offset].chars().count() + 1
            ))
        };
        let mut parser = Parser::new(text).map_err(refuse)?;
        let expr = parser.expression().map_err(refuse)?;
        if parser.is_done() {
            Ok(expr)
        } else {
            Err(refuse(parser.expected("an operator or the end")))
        }
    }
}

/// A syntax error: its byte offset and its cause.
pub type SyntaxError = (usize, String);
pub type Parsed<T> = Result<T, SyntaxError>;

/// Parses expressions from a stream of tokens. The script's parser drives it too, since a script
/// has expressions in it.
pub struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(usize, Token<'a>)>,
    next: usize,
    depth: usize,
    deepest: usize,
    /// The index of the token at which the current expression exceeds the limit on length.
    token_limit: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parsed<Self> {
        if text.len() > limits::EXPRESSION_SIZE.max {
            return Err((0, limits::EXPRESSION_SIZE.cause()));
        }
        let tokens = tokens(text).map_err(|offset| {
            let cause = match text[offset..].chars().next() {
                Some('"' | '\'' | '`') => "this quote is never closed".into(),
                Some('=') => "write == to compare".into(),
                Some('&' | '|' | '!') => "write and, or and not as words".into(),
                Some('“' | '”' | '‘' | '’') => "write straight quotes".into(),
                other => format!("{} has no meaning here", other.unwrap_or(' ')),
            };
            (offset, cause)
        })?;
        Ok(Self { text, tokens, next: 0, depth: 0, deepest: 0, token_limit: usize::MAX })
    }

    /// Parses an expression, and stops at the first token that cannot continue it.
    pub fn expression(&mut self) -> Parsed<Expr> {
        let (offset, first) = (self.offset(), self.next);
        let expr = self.bounded()?;
        if expr.search_depth() > limits::SEARCHES.max {
            return Err((offset, limits::SEARCHES.cause()));
        }
        // Expressions are stored as printed, and printing can add brackets, so the printed form
        // must be within the limits too.
        if self.may_outgrow(first, offset) {
            let printed = expr.to_string();
            Parser::new(&printed)
                .and_then(|mut again| again.bounded())
                .map_err(|(_, cause)| (offset, cause))?;
        }
        Ok(expr)
    }

    fn bounded(&mut self) -> Parsed<Expr> {
        (self.token_limit, self.deepest) = (self.next + limits::EXPRESSION_LENGTH.max, 0);
        let expr = self.expr().and_then(|expr| self.check_length().map(|()| expr));
        self.token_limit = usize::MAX;
        expr
    }

    /// Whether the text since this token and offset is so near a limit that its printed form might
    /// exceed it.
    fn may_outgrow(&self, token: usize, offset: usize) -> bool {
        self.deepest > limits::EXPRESSION_DEPTH.max / 4
            || self.next - token > limits::EXPRESSION_LENGTH.max / 4
            || self.offset() - offset > limits::EXPRESSION_SIZE.max / 8
    }

    fn check_length(&self) -> Parsed<()> {
        if self.next > self.token_limit {
            Err((self.offset(), limits::EXPRESSION_LENGTH.cause()))
        } else {
            Ok(())
        }
    }

    /// Runs `parse`, counting all that it reads as one token, because a game's lists of constants
    /// can be of any length.
    fn constants<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (first, token_limit) = (self.next, self.token_limit);
        let parsed = parse(self);
        self.token_limit = token_limit.saturating_add((self.next - first).saturating_sub(1));
        parsed
    }

    pub fn is_done(&self) -> bool {
        self.peek().is_none()
    }

    /// Takes a number, and gives it as it was written.
    pub fn digits(&mut self) -> Option<&'a str> {
        let start = self.offset();
        matches!(self.peek(), Some(Token::Number(_))).then(|| {
            self.next += 1;
            self.text[start..self.offset()].trim_end()
        })
    }

    fn ahead(&self, by: usize) -> Option<&Token<'a>> {
        self.tokens.get(self.next + by).map(|(_, token)| token)
    }

    fn peek(&self) -> Option<&Token<'a>> {
        self.ahead(0)
    }

    pub fn offset(&self) -> usize {
        self.tokens.get(self.next).map_or(self.text.trim_end().len(), |(offset, _)| *offset)
    }

    pub fn expected(&self, what: &str) -> SyntaxError {
        (self.offset(), format!("expected {what}"))
    }

    pub fn sees(&self, by: usize, text: &str) -> bool {
        matches!(self.ahead(by), Some(Token::Word(seen) | Token::Symbol(seen)) if *seen == text)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(0, text);
        self.next += usize::from(seen);
        seen
    }

    pub fn need(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("\"{text}\""))) }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        let name = match self.peek() {
            Some(Token::Word(word)) => Name::new(word),
            Some(Token::Quoted(word)) => Name::new(word),
            _ => return Err(self.expected(what)),
        };
        self.next += 1;
        Ok(name)
    }

    fn sees_name(&self, by: usize) -> bool {
        match self.ahead(by) {
            Some(Token::Word(word)) => !KEYWORDS.contains(word),
            token => matches!(token, Some(Token::Quoted(_))),
        }
    }

    fn kind(&mut self) -> Parsed<Option<Name>> {
        if self.eat("entity") { Ok(None) } else { self.name("a kind").map(Some) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth > limits::EXPRESSION_DEPTH.max {
            return Err((self.offset(), limits::EXPRESSION_DEPTH.cause()));
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn chain(
        &mut self,
        operators: &[Operator],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some(operator) = operators.iter().find(|operator| self.sees(0, operator.symbol()))
        {
            self.next += 1;
            self.check_length()?;
            left = left.binary(*operator, operand(self)?);
        }
        Ok(left)
    }

    fn expr(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            parser.chain(&[Operator::Or], |parser| parser.chain(&[Operator::And], Self::negation))
        })
    }

    fn negation(&mut self) -> Parsed<Expr> {
        if self.eat("not") {
            return Ok(Expr::Not(Box::new(self.nested(Self::negation)?)));
        }
        let left = self.sum()?;
        let Some(operator) =
            Operator::COMPARISONS.into_iter().find(|operator| self.eat(operator.symbol()))
        else {
            return Ok(left);
        };
        Ok(left.binary(operator, self.sum()?))
    }

    fn sum(&mut self) -> Parsed<Expr> {
        self.chain(&[Operator::Add, Operator::Subtract], |parser| {
            parser.chain(&[Operator::Multiply, Operator::Divide], Self::signed)
        })
    }

    fn signed(&mut self) -> Parsed<Expr> {
        if !self.eat("-") {
            return self.path();
        }
        Ok(match self.nested(Self::signed)? {
            Expr::Const(Value::Number(number)) => Expr::constant(-number),
            other => Expr::Negate(Box::new(other)),
        })
    }

    fn path(&mut self) -> Parsed<Expr> {
        let mut path = self.atom()?;
        while self.eat(".") {
            self.check_length()?;
            path = path.dot(self.name("an attribute's name")?);
        }
        Ok(path)
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let ranked = RANK_WORDS.iter().any(|word| self.sees(0, word))
            && self.sees_name(1)
            && !TRAILING_KEYWORDS.iter().any(|word| self.sees(1, word));
        if ranked || (self.sees_name(0) && (self.sees(1, "with") || self.sees(1, "most"))) {
            return self.pick();
        }
        if self.sees_name(0) && self.sees(1, "(") {
            return self.call();
        }
        if self.sees_name(0) {
            return self.name("a name").map(Expr::Name);
        }
        if self.eat("(") {
            let inner = self.expr()?;
            return self.need(")").map(|()| inner);
        }
        if self.eat("globals") {
            self.need(".")?;
            return self.name("a global's name").map(Expr::Global);
        }
        let words = [("actor", Expr::Actor), ("it", Expr::It), ("chosen", Expr::Chosen)];
        match words.into_iter().find(|(word, _)| self.eat(word)) {
            Some((_, expr)) => Ok(expr),
            None => self.value().map(Expr::Const),
        }
    }

    pub fn value(&mut self) -> Parsed<Value> {
        self.constants(|parser| parser.value_within(limits::LIST_DEPTH.max))
    }

    fn value_within(&mut self, levels: usize) -> Parsed<Value> {
        if self.eat("[") {
            let levels =
                levels.checked_sub(1).ok_or_else(|| (self.offset(), limits::LIST_DEPTH.cause()))?;
            return self.list("]", |parser| parser.value_within(levels)).map(Value::from);
        }
        let sign = if self.eat("-") { -1.0 } else { 1.0 };
        let value = match self.peek() {
            Some(Token::Number(number)) => Value::Number(sign * number),
            _ if sign < 0.0 => return Err(self.expected("a number")),
            Some(Token::Text(text)) => text.as_str().into(),
            Some(Token::Word("true")) => true.into(),
            Some(Token::Word("false")) => false.into(),
            Some(Token::Word("null")) => Value::Null,
            _ => return Err(self.expected("a value or a name")),
        };
        self.next += 1;
        Ok(value)
    }

    fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("\",\" or \"{close}\"")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn call(&mut self) -> Parsed<Expr> {
        let (offset, name) = (self.offset(), self.name("a function")?);
        self.need("(")?;
        let quantifiers =
            [("all", Quantifier::All), ("any", Quantifier::Any), ("count", Quantifier::Count)];
        if let Some((_, quantifier)) = quantifiers.iter().find(|(word, _)| name == *word) {
            return self.quantified(*quantifier);
        }
        let Some(function) = Function::ALL.into_iter().find(|function| name == function.name())
        else {
            let known = quantifiers
                .map(|(word, _)| word)
                .into_iter()
                .chain(Function::ALL.map(Function::name));
            return Err((
                offset,
                format!("there is no function {name}; {}", did_you_mean(&name, known)),
            ));
        };
        let args = self.list(")", Self::expr)?;
        if !function.arity().contains(&args.len()) {
            return Err((offset, format!("write it as {}", function.usage())));
        }
        Ok(Expr::Call(function, args))
    }

    fn quantified(&mut self, quantifier: Quantifier) -> Parsed<Expr> {
        let variable = if self.sees(1, "in") { Some(self.name("a variable")?) } else { None };
        self.next += usize::from(variable.is_some());
        let kind = self.kind()?;
        let conditional = self.eat("where") || self.eat(":");
        let condition = if conditional { self.expr()? } else { Expr::TRUE };
        let condition =
            variable.iter().fold(condition, |condition, name| condition.shadowed_by(name));
        self.need(")")?;
        Ok(Expr::Quantified(Box::new(Quantified { quantifier, variable, kind, condition })))
    }

    fn pick(&mut self) -> Parsed<Expr> {
        let word = if self.sees(1, "with") || self.sees(1, "most") {
            None
        } else {
            Some(self.name("a rank")?)
        };
        let kind = self.kind()?;
        let mut anchor =
            |word| if self.eat(word) { self.nested(Self::path) } else { Ok(Expr::Actor) };
        let rank = match word.as_deref() {
            Some("nearest") => Rank::Nearest(anchor("to")?),
            Some("farthest") => Rank::Farthest(anchor("from")?),
            Some("first") => Rank::First,
            Some("last") => Rank::Last,
            Some("random") => Rank::Random,
            _ => self.trailing_rank()?,
        };
        let filter = if self.eat("where") { Some(self.expr()?) } else { None };
        Ok(Expr::Pick(Box::new(Pick { kind, rank, filter })))
    }

    fn trailing_rank(&mut self) -> Parsed<Rank> {
        if self.eat("most") {
            self.need("like")?;
            self.need("(")?;
            let pair = |parser: &mut Self| {
                Ok((parser.name("an attribute")?, parser.need(":").and_then(|()| parser.value())?))
            };
            return Ok(Rank::Like(
                self.constants(|parser| parser.list(")", pair))?.into_iter().collect::<Record>(),
            ));
        }
        if !self.eat("with") {
            return Ok(Rank::Any);
        }
        self.need("the")?;
        if self.eat("greatest") {
            return self.nested(Self::path).map(Rank::Greatest);
        }
        if self.eat("least") {
            self.nested(Self::path).map(Rank::Least)
        } else {
            Err(self.expected("\"greatest\" or \"least\""))
        }
    }
}

impl Expr {
    /// The greatest depth of nested searches over entities.
    fn search_depth(&self) -> usize {
        let deepest =
            |parts: Vec<&Self>| parts.into_iter().map(Self::search_depth).max().unwrap_or(0);
        match self {
            // The anchor is evaluated once, and not for each entity.
            Self::Pick(pick) if let Rank::Nearest(anchor) | Rank::Farthest(anchor) = &pick.rank => {
                anchor.search_depth().max(1 + pick.filter.as_ref().map_or(0, Self::search_depth))
            }
            Self::Pick(_) | Self::Quantified(_) => 1 + deepest(self.children()),
            _ => deepest(self.children()),
        }
    }
}
