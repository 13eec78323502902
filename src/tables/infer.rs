//! Working out a game's actions and goals from the way in which a table uses them.

use std::collections::HashMap;

use super::{
    calls::{Argument, ArgumentSource, CellCall},
    fit::bind,
    names::{Spellings, key},
    numbers::{self, Decimal},
    on_line, quote,
};
use crate::game::{Error, Name, Param, ParamType, limits};

/// The name and the parameters of each thing that is called, in the order of first use. Each call
/// comes with its line.
pub fn signatures(
    calls: &[(usize, &CellCall)],
    actors: &Spellings,
    warnings: &mut Vec<Error>,
) -> Result<Vec<(Name, Vec<Param>)>, Error> {
    let mut spellings = Spellings::of(calls.iter().map(|(_, call)| call.name.as_str()));
    let (mut indices, mut groups) = (HashMap::new(), Vec::<(Name, Vec<_>)>::new());
    for (line, call) in calls {
        let name = spellings.settle(&call.name);
        let index = *indices.entry(name.clone()).or_insert(groups.len());
        if index == groups.len() {
            limits::DEFINITIONS
                .check(index + 1)
                .map_err(|error| error.at(format!("line {line}")))?;
            groups.push((name, Vec::new()));
        }
        groups[index].1.push((*line, *call));
    }
    warnings.extend(spellings.warning());
    groups
        .into_iter()
        .map(|(name, calls)| params(&name, &calls, actors, warnings).map(|params| (name, params)))
        .collect()
}

fn own(call: &CellCall) -> impl Iterator<Item = &Argument> {
    call.args.iter().filter(|argument| argument.source != ArgumentSource::OtherColumn)
}

fn params(
    name: &str,
    calls: &[(usize, &CellCall)],
    actors: &Spellings,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Param>, Error> {
    let named = |call: &CellCall| own(call).filter(|argument| argument.name.is_some()).count();
    let Some((model_line, model)) = calls.iter().rev().max_by_key(|(_, call)| named(call)) else {
        return Ok(Vec::new());
    };
    // No argument can be called by a number, so these stand for the names that the table does not
    // give.
    let names = own(model)
        .enumerate()
        .map(|(index, it)| it.name.clone().unwrap_or_else(|| (index + 1).to_string().into()));
    let mut params: Vec<Param> = names.map(|name| Param::new(name, ParamType::Text)).collect();
    let mut kinds: Vec<Option<ApparentType>> = vec![None; params.len()];
    // For each parameter, the first value that may be a number gone wrong, and whether others are
    // numbers.
    let mut odd = vec![(None, false); params.len()];
    for (line, call) in calls {
        let args: Vec<Argument> = own(call).cloned().collect();
        if args.len() != params.len() {
            let (here, there) = (args.len(), params.len());
            let cause = format!(
                "{name} has a different number of arguments here ({here}) and on line {model_line} ({there}); \
                 give it the same ones everywhere, with quotes around text that has a comma"
            );
            return Err(on_line(*line, cause));
        }
        let bound = bind(name, &args, &params).map_err(|error| error.at(format!("line {line}")))?;
        for ((kind, (first_odd, wants_number)), argument) in
            kinds.iter_mut().zip(&mut odd).zip(&bound)
        {
            let looks = ApparentType::of(argument, actors);
            let is_number = matches!(looks, ApparentType::Whole | ApparentType::Fraction);
            *wants_number |= is_number || looks == ApparentType::Amount;
            if !is_number && !argument.quoted {
                first_odd.get_or_insert_with(|| (*line, quote(&argument.text)));
            }
            *kind = Some(kind.map_or(looks, |kind| kind.with(looks)));
        }
    }
    for (line, value) in
        odd.into_iter().filter_map(|(first, wants_number)| first.filter(|_| wants_number))
    {
        let cause = format!(
            "{value} is no plain number, so this argument of {name} is never read as one; correct it if it should be"
        );
        warnings.push(on_line(line, cause));
    }
    for (index, looks) in kinds.into_iter().enumerate() {
        let (kind, usual_name) = match looks {
            Some(ApparentType::Whole | ApparentType::Fraction) => (ParamType::Number, "number"),
            Some(ApparentType::Position) => (ParamType::Position, "place"),
            Some(ApparentType::Boolean) => (ParamType::Boolean, "flag"),
            Some(ApparentType::Word) => (ParamType::Entity, "target"),
            Some(ApparentType::Text | ApparentType::Amount) | None => (ParamType::Text, "text"),
        };
        params[index].kind = kind;
        if params[index].name.starts_with(|first: char| first.is_ascii_digit()) {
            let mut names =
                (1..).map(|n| if n == 1 { usual_name.into() } else { format!("{usual_name}{n}") });
            let free = names.find(|name| params.iter().all(|param| key(&param.name) != *name));
            params[index].name = free.unwrap_or_default().into();
        }
    }
    Ok(params)
}

/// The type that an argument appears to have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ApparentType {
    Whole,
    Fraction,
    Position,
    Boolean,
    /// A number with a unit or a currency, without quotes.
    Amount,
    /// A word without quotes, or an actor's name.
    Word,
    Text,
}

impl ApparentType {
    fn of(argument: &Argument, actors: &Spellings) -> Self {
        let text = argument.text.as_str();
        // Such as 007 would not come back from a number as it was.
        let is_id = text.bytes().all(|it| it.is_ascii_digit())
            && (text.len() > 15 || (text.len() > 1 && text.starts_with('0')));
        let is_word = || {
            !text.contains(|it: char| it.is_whitespace() || "!?,！？。".contains(it))
                && !text.starts_with(['[', '('])
        };
        match Decimal::Point.read(text) {
            _ if argument.quoted => Self::Text,
            Some(_) if is_id => Self::Word,
            Some(number) if number.fract() == 0.0 => Self::Whole,
            Some(_) => Self::Fraction,
            None if numbers::position(text, Decimal::Point).is_some() => Self::Position,
            None if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => {
                Self::Boolean
            }
            None if numbers::is_amount(text) => Self::Amount,
            None if is_word() || actors.find(text).is_some() => Self::Word,
            None => Self::Text,
        }
    }

    /// The narrowest type that holds both.
    fn with(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Whole, Self::Fraction) | (Self::Fraction, Self::Whole) => Self::Fraction,
            (Self::Whole, Self::Word) | (Self::Word, Self::Whole) => Self::Word,
            _ => Self::Text,
        }
    }
}
