//! Fitting a call as it is written to an action or a goal of a game.

use std::{borrow::Cow, collections::HashMap};

use super::{
    calls::{Argument, ArgumentSource, CellCall},
    listed,
    names::{key, whole},
    numbers::{self, Decimal},
    quote,
};
use crate::game::{Call, Error, Game, Name, Param, ParamType, Value, did_you_mean};

/// A game's actions, or its goals.
pub struct Signatures<'a> {
    game: &'a Name,
    what: &'static str,
    all: Vec<(&'a Name, &'a [Param])>,
    /// Indices into `all`, by exact name and by normalised name.
    indices: HashMap<String, usize>,
    mark: Decimal,
}

impl<'a> Signatures<'a> {
    pub fn of_actions(game: &'a Game, mark: Decimal) -> Self {
        Self::new(
            game,
            "action",
            game.actions.iter().map(|it| (&it.name, &it.params[..])).collect(),
            mark,
        )
    }

    pub fn of_goals(game: &'a Game, mark: Decimal) -> Self {
        Self::new(
            game,
            "goal",
            game.goals.iter().map(|it| (&it.name, &it.params[..])).collect(),
            mark,
        )
    }

    fn new(
        game: &'a Game,
        what: &'static str,
        all: Vec<(&'a Name, &'a [Param])>,
        mark: Decimal,
    ) -> Self {
        let names = all.iter().map(|(name, _)| name).zip(0..);
        let keys = names.clone().map(|(name, index)| (key(name), index));
        let indices = keys.chain(names.map(|(name, index)| (name.to_string(), index))).collect();
        Self { game: &game.name, what, all, indices, mark }
    }

    pub fn find(&self, name: &str) -> Option<(&'a Name, &'a [Param])> {
        self.indices
            .get(name)
            .or_else(|| self.indices.get(&key(name)))
            .map(|index| self.all[*index])
    }

    /// The call as the game has it, and its parameters. The first `skipped` arguments are left out.
    pub fn fit(&self, written: &CellCall, skipped: usize) -> Result<(Call, &'a [Param]), Error> {
        let is_clear =
            |pair: String| self.mark == Decimal::Comma || numbers::two_meanings(&pair).is_none();
        if written.pairs().next().is_none() || !written.pairs().all(is_clear) {
            return self.fit_as_read(written, skipped);
        }
        // The parameters settle whether `2,5` is one number or two, and the mark does where both
        // would fit.
        let joined = written.with_decimal_commas();
        let [first, second] =
            if self.mark == Decimal::Comma { [&*joined, written] } else { [written, &*joined] };
        self.fit_as_read(first, skipped)
            .or_else(|error| self.fit_as_read(second, skipped).map_err(|_| error))
    }

    fn fit_as_read(
        &self,
        written: &CellCall,
        skipped: usize,
    ) -> Result<(Call, &'a [Param]), Error> {
        let (name, params) = self.find(&written.name).ok_or_else(|| {
            let known = match listed(self.all.iter().map(|(name, _)| name)) {
                known if known.is_empty() => "it has none".into(),
                known => format!("it has {known}"),
            };
            Error::new(format!(
                "{} has no {} called {}; {known}",
                self.game,
                self.what,
                quote(&written.name)
            ))
        })?;
        let bound = bind(name, written.args.get(skipped..).unwrap_or_default(), params)?;
        let values = params.iter().zip(&bound).map(|(param, argument)| {
            let cause = || {
                format!(
                    "{name}'s {} must be {}, and {} is not",
                    param.name,
                    param.kind,
                    quote(&argument.text)
                )
            };
            value(argument, param, self.mark).ok_or_else(|| Error::new(cause()))
        });
        Ok((Call::new(name, values.collect::<Result<_, _>>()?), params))
    }
}

/// Each text that is none of its parameter's choices, and that in words.
pub fn unlisted<'a>(
    call: &'a Call,
    params: &'a [Param],
) -> impl Iterator<Item = (&'a Name, String)> {
    call.args.iter().zip(params).filter_map(|(value, param)| {
        let text = value
            .as_text()
            .filter(|text| !param.choices.is_empty() && !param.choices.contains(text))?;
        let hint = did_you_mean(text, param.choices.iter().map(Name::as_str));
        Some((text, format!("{} is no known {} of {}; {hint}", quote(text), param.name, call.name)))
    })
}

/// Binds an argument to each parameter: by name, then by position, and last from columns such as
/// `Target`.
pub fn bind<'a>(
    owner: &str,
    args: &'a [Argument],
    params: &[Param],
) -> Result<Vec<Cow<'a, Argument>>, Error> {
    let refuse = |why: String| {
        let names = params.iter().map(|param| param.name.as_str()).collect::<Vec<_>>().join(", ");
        Error::new(format!("{owner} {why}; write it as {owner}({names})"))
    };
    let mut slots: Vec<Option<Cow<'a, Argument>>> = vec![None; params.len()];
    let mut unnamed: Vec<&Argument> =
        args.iter().filter(|argument| argument.name.is_none()).collect();
    let mut spare = Vec::new();
    for (name, argument) in
        args.iter().filter_map(|argument| Some((argument.name.as_ref()?, argument)))
    {
        let index = params.iter().position(|param| param.name == *name);
        let index = index.or_else(|| params.iter().position(|param| key(&param.name) == key(name)));
        let is_column =
            matches!(argument.source, ArgumentSource::UsualColumn | ArgumentSource::OtherColumn);
        let is_needed = slots.iter().filter(|slot| slot.is_none()).count() > unnamed.len();
        match index {
            Some(index) if slots[index].is_none() && (is_needed || !is_column) => {
                slots[index] = Some(Cow::Borrowed(argument))
            }
            None if argument.source == ArgumentSource::UsualColumn => spare.push(argument),
            _ if is_column => {}
            Some(_) => return Err(refuse(format!("is given its {name} twice"))),
            None => return Err(refuse(format!("has no argument called {}", quote(name)))),
        }
    }
    let open: Vec<usize> = (0..params.len()).filter(|index| slots[*index].is_none()).collect();
    for (done, index) in open.iter().enumerate() {
        let (param, later) = (&params[*index], &open[done + 1..]);
        let is_number =
            |argument: &&&Argument| !argument.quoted && argument.text.parse::<f64>().is_ok();
        let is_number = |argument: &&&Argument| {
            is_number(argument)
                || (unnamed.len() > later.len() + 1 && numbers::is_pair(&argument.text))
        };
        let loose = if param.kind == ParamType::Position {
            unnamed.iter().take_while(is_number).count()
        } else {
            0
        };
        slots[*index] = if loose >= 2 {
            // Numbers in a row make a position, with a third if no later parameter needs it.
            let needed: usize = later
                .iter()
                .map(|it| 1 + usize::from(params[*it].kind == ParamType::Position))
                .sum();
            let axes = if loose > 2 && unnamed.len() >= needed + 3 { 3 } else { 2 };
            let text =
                unnamed.drain(..axes).map(|axis| axis.text.as_str()).collect::<Vec<_>>().join("; ");
            Some(Cow::Owned(Argument { text, ..Argument::default() }))
        } else if !unnamed.is_empty() {
            Some(Cow::Borrowed(unnamed.remove(0)))
        } else {
            let fitting =
                spare.iter().position(|argument| value(argument, param, Decimal::Point).is_some());
            let fitting = fitting.ok_or_else(|| refuse(format!("lacks its {}", param.name)))?;
            Some(Cow::Borrowed(spare.remove(fitting)))
        };
    }
    match unnamed.first() {
        Some(extra) => Err(refuse(format!("has no place for {}", quote(&extra.text)))),
        None => Ok(slots.into_iter().flatten().collect()),
    }
}

/// The argument as a parameter's type holds it.
pub fn value(argument: &Argument, param: &Param, mark: Decimal) -> Option<Value> {
    let text = argument.text.as_str();
    // Where commas stand between arguments, none is a decimal one.
    let mark = if argument.source == ArgumentSource::Call { Decimal::Point } else { mark };
    match param.kind {
        ParamType::Number => mark.read(text).map(Value::from),
        ParamType::Position => numbers::position(text, mark).map(Value::from),
        ParamType::Boolean => match key(text).as_str() {
            "true" | "yes" | "1" => Some(true.into()),
            "false" | "no" | "0" => Some(false.into()),
            _ => None,
        },
        ParamType::Entity if argument.quoted => (!text.is_empty()).then(|| text.into()),
        ParamType::Entity => (!text.starts_with(['[', '('])).then(|| whole(text).into()),
        ParamType::Text if argument.quoted => Some(text.into()),
        ParamType::Text => {
            let choice = param.choices.iter().find(|choice| key(choice) == key(text));
            Some(choice.map_or(text, Name::as_str).into())
        }
    }
}
