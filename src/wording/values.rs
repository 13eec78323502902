//! Values as noun phrases: "the nearest enemy", "the item's colour".

use super::{
    Wording,
    english::{ends_in_s, is_past_tense, is_preposition, listed, spaced},
    lexicon,
};
use crate::game::{
    Expr, Name, ParamType, Value,
    expr::{Function, Operator, Quantifier},
};

/// An owner of more words than this follows "of", and takes no "'s".
const LONGEST_POSSESSOR: usize = 3;

pub(super) fn constant(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::Bool(value) => if *value { "yes" } else { "no" }.into(),
        Value::Number(_) => value.to_string(),
        Value::Text(text) => format!("“{text}”"),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(constant).collect();
            match value.as_point() {
                Some(_) => format!("the spot ({})", items.join(", ")),
                None if items.is_empty() => "an empty list".into(),
                None => listed(&items, "and"),
            }
        }
    }
}

pub(super) fn number_of(expr: &Expr) -> Option<f64> {
    if let Expr::Const(value) = expr { value.as_number() } else { None }
}

pub(super) fn text_of(expr: &Expr) -> Option<&Name> {
    if let Expr::Const(value) = expr { value.as_text() } else { None }
}

pub(super) fn is_person(param: &str) -> bool {
    matches!(param, "who" | "whom")
}

/// The factors that English has a word for.
fn multiple(factor: f64) -> Option<&'static str> {
    let words =
        [(0.25, "a quarter of"), (0.5, "half"), (0.75, "three quarters of"), (2.0, "twice")];
    words.into_iter().find(|(own, _)| *own == factor).map(|(_, words)| words)
}

/// A field of the last event of a name.
fn of_latest(event: &str, field: &Name) -> String {
    let is_verb = event.split(' ').next().is_some_and(is_past_tense);
    match field.as_str() {
        "by" if is_verb => format!("whoever last {event}"),
        "by" => format!("whoever caused the latest {event}"),
        _ => {
            let noun = if is_preposition(field) { "target".into() } else { spaced(field) };
            match is_verb {
                true => format!("the {noun} in the latest “{event}” event"),
                false => format!("the latest {event}'s {noun}"),
            }
        }
    }
}

impl Wording<'_> {
    /// Any expression as a noun phrase.
    pub fn value(&self, expr: &Expr) -> String {
        if let Some(name) = self.name_of(expr) {
            return name.into();
        }
        if let Some((owner, attribute)) = self.as_attribute(expr) {
            return self.attribute(owner, attribute);
        }
        match expr {
            Expr::Const(value) => constant(value),
            Expr::Actor => self.actor.clone(),
            Expr::Chosen => self.chosen.clone(),
            Expr::Name(name) => self.reference(name),
            Expr::Global(name) => format!("{} {}", lexicon::GLOBALS, self.noun_of(name)),
            Expr::Negate(inner) => format!("minus {}", self.operand(inner)),
            Expr::Binary(operator, left, right)
                if lexicon::ARITHMETIC.iter().any(|(it, _)| it == operator) =>
            {
                self.quotation(expr).unwrap_or_else(|| self.arithmetic(*operator, left, right))
            }
            Expr::Quantified(all) if all.quantifier == Quantifier::Count => {
                format!("{} {}", lexicon::quantifier(all.quantifier), self.members(all).all())
            }
            Expr::Pick(pick) => self.picked(pick),
            Expr::Call(function, args) => self.function(*function, args),
            Expr::Not(_) | Expr::Binary(..) | Expr::Quantified(_) => {
                format!("whether {}", self.condition(expr))
            }
            Expr::It | Expr::Attribute(..) => "it".into(),
        }
    }

    /// A parameter or an alias, as "that unit".
    pub(super) fn reference(&self, name: &Name) -> String {
        let is_place = self.param(name).is_some_and(|param| param.kind == ParamType::Position);
        match self.nouns.iter().find(|(alias, _)| alias == name) {
            Some((_, noun)) => format!("that {noun}"),
            None if is_person(name) => "that person".into(),
            None if is_preposition(name) && is_place => "that place".into(),
            None if is_preposition(name) => "that one".into(),
            None if ends_in_s(name) => format!("those {}", spaced(name)),
            None => format!("that {}", spaced(name)),
        }
    }

    /// The kind of thing that a description chooses, as "enemy".
    pub(super) fn noun_picked_by(&self, description: &Expr) -> Option<String> {
        let Expr::Pick(pick) = description else { return None };
        Some(self.group(&pick.kind, pick.filter.as_ref()).noun)
    }

    /// The owner and the name of an attribute. A bare name that is no parameter is one of `it`.
    pub(super) fn as_attribute<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, &'e Name)> {
        match expr {
            Expr::Attribute(owner, name) => Some((owner, name)),
            Expr::Name(name) if self.param(name).is_none() => Some((&Expr::It, name)),
            _ => None,
        }
    }

    /// A number that is named by a participle, such as `gathered`, needs a noun.
    pub(super) fn noun_of(&self, attribute: &Name) -> String {
        if *attribute == "inside" {
            return "container".into();
        }
        let is_participle = attribute.ends_with("ed") && !attribute.ends_with("eed");
        let is_amount = (is_participle || *attribute == "carrying")
            && self.was_seen(attribute, |seen| seen.numbers.is_some());
        format!("{}{}", spaced(attribute), if is_amount { " amount" } else { "" })
    }

    fn attribute(&self, owner: &Expr, name: &Name) -> String {
        if let Expr::Call(Function::Latest, args) = owner
            && let Some(event) = args.first().and_then(text_of)
        {
            return of_latest(&spaced(event), name);
        }
        let (owner, noun) = (self.value(owner), self.noun_of(name));
        let is_plain = self.was_seen(name, |it| it.numbers.is_some() || it.lists);
        let refers = self.was_seen(name, |seen| seen.refers());
        match noun.as_str() {
            "holding" if !is_plain => format!("what {owner} is holding"),
            _ if refers && !is_plain && ends_in_s(&noun) => format!("the one {owner} {noun}"),
            _ if refers && noun.ends_with("ed") => format!("what {owner} has {noun}"),
            _ if owner == "it" => format!("its {noun}"),
            _ if owner.split(' ').count() > LONGEST_POSSESSOR => format!("the {noun} of {owner}"),
            _ => format!("{owner}'s {noun}"),
        }
    }

    fn operand(&self, expr: &Expr) -> String {
        if expr.is_sum() { format!("({})", self.value(expr)) } else { self.value(expr) }
    }

    fn arithmetic(&self, operator: Operator, left: &Expr, right: &Expr) -> String {
        let share = match (operator, number_of(left), number_of(right)) {
            (Operator::Multiply, None, Some(factor)) => multiple(factor).zip(Some(left)),
            (Operator::Multiply, Some(factor), None) => multiple(factor).zip(Some(right)),
            (Operator::Divide, None, Some(divisor)) => multiple(1.0 / divisor).zip(Some(left)),
            _ => None,
        };
        if let Some((words, whole)) = share {
            return format!("{words} {}", self.operand(whole));
        }
        let is_sum = matches!(operator, Operator::Add | Operator::Subtract);
        let left = if is_sum { self.value(left) } else { self.operand(left) };
        format!("{left} {} {}", lexicon::operator(operator), self.operand(right))
    }

    /// Joined text as one quotation, with what is filled in between square brackets.
    fn quotation(&self, expr: &Expr) -> Option<String> {
        let (mut pieces, mut rest) = (Vec::new(), expr);
        while let Expr::Binary(Operator::Add, left, right) = rest {
            pieces.push(&**right);
            rest = left;
        }
        pieces.push(rest);
        pieces.iter().find_map(|piece| text_of(piece))?;
        let words = |piece: &&Expr| {
            text_of(piece).map_or_else(|| format!("[{}]", self.value(piece)), Name::to_string)
        };
        Some(format!("“{}”", pieces.iter().rev().map(words).collect::<String>()))
    }

    fn function(&self, function: Function, args: &[Expr]) -> String {
        if let Some(place) = self.place(function, args) {
            return place;
        }
        match (function, args) {
            (Function::Since, [name, about @ ..]) if let Some(name) = text_of(name) => {
                format!("the time since {}", self.happened(name, about.first(), "last "))
            }
            (Function::Underway, [name, with @ ..]) if let Some(name) = text_of(name) => {
                format!("the number of team-mates {}", self.under_way(name, with.first()))
            }
            (Function::Claimed, [target]) => {
                format!("the number of team-mates after {}", self.value(target))
            }
            (Function::Latest, [name]) if let Some(name) = text_of(name) => {
                format!("the latest {}", spaced(name))
            }
            (Function::Bonus, [condition, amount]) => {
                format!("a bonus of {} if {}", self.value(amount), self.condition(condition))
            }
            (Function::Either, [condition, then, otherwise]) => {
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                format!("{then} if {}, or else {otherwise}", self.condition(condition))
            }
            _ => {
                let before = lexicon::function(function).before;
                let words = |(index, before): (usize, &&str)| match args.get(index) {
                    Some(arg) => Some(format!("{before} {}", self.operand(arg))),
                    None => (index == 0).then(|| before.to_string()),
                };
                before.iter().enumerate().filter_map(words).collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// Brings a variable into scope.
    pub(super) fn with_variable(&self, name: &Name) -> Self {
        self.clone().with_params(&[crate::game::Param::new(name, ParamType::Entity)])
    }
}
