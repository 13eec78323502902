//! Conditions as clauses: "we have fewer than 3 Workers".

use super::{
    Wording,
    english::{ends_in_s, listed, plain_form, spaced, with_article},
    groups::{Group, NOUN_FLAGS, OWN_SIDE, kind_noun},
    lexicon,
    values::{number_of, text_of},
};
use crate::game::{
    Expr, Name, Value,
    expr::{Function, Operator, Quantified, Quantifier},
};

fn is(holds: bool) -> &'static str {
    if holds { "is" } else { "is not" }
}

fn said_to_hold(name: &str, holds: bool) -> String {
    format!("“{name}” {}", if holds { "holds" } else { "does not hold" })
}

/// Whether a flag's name has a subject of its own, as "enemy survives" does.
fn is_statement(words: &str) -> bool {
    let has_own_verb = |first: &str| ["is", "has", "can"].contains(&first);
    words.split_once(' ').is_some_and(|(first, rest)| !has_own_verb(first) && ends_in_s(rest))
}

fn opposite(operator: Operator) -> Operator {
    match operator {
        Operator::Equal => Operator::Unequal,
        Operator::Unequal => Operator::Equal,
        Operator::Less => Operator::AtLeast,
        Operator::AtLeast => Operator::Less,
        Operator::Greater => Operator::AtMost,
        Operator::AtMost => Operator::Greater,
        Operator::And => Operator::Or,
        Operator::Or => Operator::And,
        other => other,
    }
}

/// The comparison without its verb, as "at least".
fn bound(operator: Operator) -> &'static str {
    match operator {
        Operator::Equal => "exactly",
        Operator::Unequal => "not exactly",
        _ => lexicon::operator(operator).trim_start_matches("is "),
    }
}

impl Wording<'_> {
    /// Any expression as a clause that says that it holds.
    pub fn condition(&self, expr: &Expr) -> String {
        self.clause(expr, true)
    }

    /// Says that it holds, or that it does not.
    pub(super) fn clause(&self, expr: &Expr, holds: bool) -> String {
        if let Some(name) = self.name_of(expr) {
            return said_to_hold(name, holds);
        }
        if let Some(name) = self.name_of(&expr.clone().negated()) {
            return said_to_hold(name, !holds);
        }
        if let Some((owner, flag)) = self.as_attribute(expr) {
            return self.flag(&self.value(owner), flag, holds);
        }
        match expr {
            Expr::Const(Value::Bool(truth)) => {
                if *truth == holds { "always" } else { "never" }.into()
            }
            Expr::Not(inner) => self.clause(inner, !holds),
            Expr::Global(flag) if is_statement(&spaced(flag)) => said_to_hold(&spaced(flag), holds),
            Expr::Global(flag) => self.flag("the game", flag, holds),
            Expr::Binary(joint @ (Operator::And | Operator::Or), ..) => {
                self.joined(expr, *joint, holds)
            }
            Expr::Binary(operator, left, right) if Operator::COMPARISONS.contains(operator) => {
                self.comparison(*operator, left, right, holds)
            }
            Expr::Quantified(all) => self.quantified(all, holds),
            Expr::Call(function, args) if let Some(clause) = self.test(*function, args, holds) => {
                clause
            }
            Expr::Binary(..) | Expr::Negate(_) | Expr::Call(..) => {
                format!("{} {} zero", self.value(expr), is(!holds))
            }
            _ => self.presence(expr, holds),
        }
    }

    fn joined(&self, expr: &Expr, joint: Operator, holds: bool) -> String {
        let (mut parts, mut rest) = (Vec::new(), expr);
        while let Expr::Binary(operator, left, right) = rest
            && *operator == joint
            && self.name_of(rest).is_none()
        {
            parts.push(&**right);
            rest = left;
        }
        parts.push(rest);
        let words = |part: &&Expr| {
            let inner = if let Expr::Not(inner) = part { &**inner } else { *part };
            let is_group = matches!(inner, Expr::Binary(Operator::And | Operator::Or, ..));
            let clause = self.clause(part, holds);
            if is_group && self.name_of(inner).is_none() { format!("({clause})") } else { clause }
        };
        let joint = if holds { joint } else { opposite(joint) };
        listed(&parts.iter().rev().map(words).collect::<Vec<_>>(), joint.symbol())
    }

    fn flag(&self, owner: &str, name: &Name, holds: bool) -> String {
        let (words, is) = (spaced(name), is(holds));
        let not = |yes: &str, no: &str, rest: &str| {
            format!("{owner} {} {rest}", if holds { yes } else { no })
        };
        let is_truth = self.was_seen(name, |seen| seen.truths.contains(&true));
        let is_number = !is_truth && self.was_seen(name, |seen| seen.numbers.is_some());
        let is_thing = !is_truth && self.was_seen(name, |it| it.refers() || !it.words.is_empty());
        let something = if holds { "something" } else { "anything" };
        match words.split_once(' ').unwrap_or((&words, "")) {
            (OWN_SIDE, "") => format!("{owner} {is} ours"),
            ("is", rest) => format!("{owner} {is} {rest}"),
            ("has", rest) => not("has", "has no", rest),
            ("can", rest) => not("can", "cannot", rest),
            ("inside", "") => format!("{owner} {is} inside {something}"),
            (word, "") if NOUN_FLAGS.contains(&word) => {
                format!("{owner} {is} {}", with_article(word))
            }
            (word, "") if word.ends_with("ing") && (is_thing || is_number) => {
                format!("{owner} {is} {word} {something}")
            }
            _ if is_number => not("has some", "has no", &words),
            (verb, "") if ends_in_s(verb) => {
                let object = if is_thing { " someone" } else { "" };
                not(verb, &format!("does not {}", plain_form(verb)), "").trim_end().to_owned()
                    + object
            }
            _ if is_thing && holds => format!("{owner} has {}", with_article(&words)),
            _ if is_thing => format!("{owner} has no {words}"),
            _ => format!("{owner} {is} {words}"),
        }
    }

    fn presence(&self, thing: &Expr, holds: bool) -> String {
        match thing {
            Expr::Pick(pick) => some(&self.group(&pick.kind, pick.filter.as_ref()), holds),
            Expr::Name(name)
                if self
                    .param(name)
                    .is_some_and(|it| it.kind == crate::game::ParamType::Boolean) =>
            {
                format!("“{}” {} set", spaced(name), is(holds))
            }
            _ => format!("{} {}", self.value(thing), if holds { "is there" } else { "is gone" }),
        }
    }

    fn quantified(&self, all: &Quantified, holds: bool) -> String {
        if all.quantifier != Quantifier::All {
            return some(&self.members(all), holds);
        }
        let (inner, condition) = self.tested(all);
        let every = self.group(&all.kind, None).one(lexicon::quantifier(all.quantifier));
        let (not, clause) = (if holds { "" } else { "not " }, inner.condition(&condition));
        match clause.strip_prefix("it ").filter(|_| condition.conjuncts().len() == 1) {
            Some(rest) => format!("{not}{every} {rest}"),
            None => format!("{not}for {every}, {clause}"),
        }
    }

    /// A function that is used as a condition.
    fn test(&self, function: Function, args: &[Expr], holds: bool) -> Option<String> {
        let someone = if holds { "a team-mate" } else { "no team-mate" };
        Some(match (function, args) {
            (Function::Exists, [thing]) => self.presence(thing, holds),
            (Function::Claimed, [target]) => format!("{someone} is after {}", self.value(target)),
            (Function::Doing, [who]) => {
                format!("{} is {}", self.value(who), if holds { "busy" } else { "idle" })
            }
            (Function::Underway, [name, with @ ..]) => {
                format!("{someone} is {}", self.under_way(text_of(name)?, with.first()))
            }
            (Function::Ever, [name, about @ ..]) => {
                self.happened(text_of(name)?, about.first(), if holds { "" } else { "not yet " })
            }
            (Function::Has, [list @ Expr::Const(_), item]) => {
                format!("{} {} one of {}", self.value(item), is(holds), self.value(list))
            }
            (Function::Has, [list, item]) => {
                format!("{} {} among {}", self.value(item), is(holds), self.value(list))
            }
            (Function::Strongest, [urge]) => {
                format!("the strongest urge {} {}", is(holds), self.value(urge))
            }
            _ => return None,
        })
    }

    fn comparison(&self, operator: Operator, left: &Expr, right: &Expr, holds: bool) -> String {
        let meant = if holds { operator } else { opposite(operator) };
        if let Some((counted, is_coming)) = counted(left) {
            let coming = if is_coming { " (counting those on the way)" } else { "" };
            return self.headcount(&self.members(counted), meant, right) + coming;
        }
        let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
        // A comparison with a missing value fails either way, so its opposite would say too much.
        let (is, operator) = if is_equality { ("is", meant) } else { (is(holds), operator) };
        if let Expr::Call(function @ (Function::Steps | Function::Distance), ends) = left
            && let [from, to] = &ends[..]
        {
            let (from, to) = if *to == Expr::It { (to, from) } else { (from, to) };
            let is_in_steps =
                *function == Function::Steps && number_of(right).is_some_and(|it| it != 1.0);
            let length = self.value(right) + if is_in_steps { " steps" } else { "" };
            let (from, to) = (self.value(from), self.value(to));
            return match operator {
                Operator::AtMost => format!("{from} {is} within {length} of {to}"),
                _ => format!("{from} {is} {} {length} away from {to}", bound(operator)),
            };
        }
        match (self.as_attribute(left), text_of(right)) {
            (Some((owner, name)), Some(kind)) if is_equality && *name == "kind" => {
                let kind = with_article(&kind_noun(kind));
                format!("{} {} {kind}", self.value(owner), lexicon::operator(operator))
            }
            _ => {
                let words = lexicon::operator(operator).replacen("is", is, 1);
                format!("{} {words} {}", self.value(left), self.value(right))
            }
        }
    }

    fn headcount(&self, group: &Group, operator: Operator, limit: &Expr) -> String {
        let number = number_of(limit);
        match (operator, number) {
            (Operator::Less, Some(1.0)) | (Operator::Equal | Operator::AtMost, Some(0.0)) => {
                return some(group, false);
            }
            (Operator::AtLeast, Some(1.0)) | (Operator::Greater | Operator::Unequal, Some(0.0)) => {
                return some(group, true);
            }
            (_, None) => {
                let (counted, is) =
                    (lexicon::quantifier(Quantifier::Count), lexicon::operator(operator));
                return format!("{counted} {} {is} {}", group.all(), self.value(limit));
            }
            _ => {}
        }
        let is_one = number == Some(1.0);
        let opening = match (group.is_ours, is_one) {
            (true, _) => "we have",
            (false, true) => "there is",
            (false, false) => "there are",
        };
        let noun = if is_one { group.single() } else { group.several() };
        format!(
            "{opening} {} {} {noun}",
            bound(operator).replace("less", "fewer"),
            self.value(limit)
        )
    }
}

/// Says that a group has a member, or none.
fn some(group: &Group, holds: bool) -> String {
    let opening = if group.is_ours { "we have" } else { "there is" };
    let noun = group.single();
    format!("{opening} {}", if holds { with_article(&noun) } else { format!("no {noun}") })
}

/// The count in `count(K)` or in `count(K) + underway(..., "K")`, and whether it was the latter.
pub(super) fn counted(expr: &Expr) -> Option<(&Quantified, bool)> {
    match expr {
        Expr::Quantified(all) if all.quantifier == Quantifier::Count => Some((all, false)),
        Expr::Binary(Operator::Add, count, coming) => {
            let (Some((all, false)), Expr::Call(Function::Underway, args)) =
                (counted(count), &**coming)
            else {
                return None;
            };
            (Some(text_of(args.get(1)?)?) == all.kind.as_ref()).then_some((all, true))
        }
        _ => None,
    }
}
