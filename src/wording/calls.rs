//! Actions and goals as verb phrases: "give the ring to Julian".
//!
//! A call is worded by a phrase such as `give {item} to {to}`. A game's adapter may supply it.
//! Otherwise it is made from the call's name and parameters.

use super::{
    Part, PartKind, Wording,
    conditions::counted,
    english::{VerbForm, ends_in_s, inflected, is_preposition, plural, spaced, with_article},
    groups::kind_noun,
    sentence::joined,
    values::{is_person, number_of, text_of},
};
use crate::{
    adapter,
    game::{
        Expr, Game, Name, Param, ParamType, Value, controls::Skill, expr::Operator,
        vocabulary::Vocabulary,
    },
    library::{ExpressionSlot, Task},
};

/// Verbs whose object is where they lead.
const MOTIONS: [&str; 9] =
    ["go", "walk", "move", "march", "run", "fly", "drive", "travel", "return"];
const DIRECTIONS: [&str; 9] =
    ["left", "right", "up", "down", "north", "south", "east", "west", "forward"];
/// Names for a top goal that say nothing of what it does.
const GENERIC_GOALS: [&str; 5] = ["main", "root", "top", "default", "behavior"];
/// Parameters that stand for the person to whom a thing goes.
const RECIPIENTS: [&str; 9] =
    ["who", "whom", "person", "customer", "client", "buyer", "guest", "friend", "recipient"];

/// Words an argument of a call, given its parameter.
pub type ArgumentLabel<'a> = &'a dyn Fn(&Param, &Value) -> String;

/// A goal or an action with its arguments, as "give coin to Ada". `None` unless the game has it
/// with as many parameters.
pub fn labelled_call(
    game: &Game,
    task: &Task,
    args: &[Value],
    label: ArgumentLabel<'_>,
) -> Option<String> {
    task.params(game).filter(|params| params.len() == args.len())?;
    let (seen, args) = (Vocabulary::default(), args.iter().cloned().map(Expr::Const));
    let wording = Wording { label: Some(label), ..Wording::new(game, &seen, &[]) };
    let args: Vec<Expr> = args.collect();
    Some(joined(&wording.call(task, Some(&args.iter().collect::<Vec<_>>()), VerbForm::Plain)))
}

enum Token {
    Words(String),
    /// The index of a parameter.
    Argument(usize),
}

fn words(text: impl Into<String>) -> Token {
    Token::Words(text.into())
}

/// `None` unless the phrase has a place for exactly these parameters.
fn parsed(phrase: &str, params: &[Param]) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    for word in phrase.split(' ') {
        tokens.push(match word.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            Some(name) => Token::Argument(params.iter().position(|param| param.name == name)?),
            None => words(word),
        });
    }
    let placed = tokens.iter().filter(|token| matches!(token, Token::Argument(_))).count();
    (placed == params.len()).then_some(tokens)
}

/// Reads a name as a verb and its first parameter as the object.
fn guessed(name: &str, params: &[Param]) -> Vec<Token> {
    let spaced_name = spaced(name);
    let mut verb: Vec<&str> = spaced_name.split(' ').collect();
    if verb[0].len() < 2 || !verb[0].chars().all(|it| it.is_ascii_alphabetic()) {
        verb = vec!["do", name];
    } else if DIRECTIONS.contains(&verb[0]) {
        verb.insert(0, "go");
    } else if GENERIC_GOALS.contains(&spaced_name.as_str()) {
        verb = vec!["play"];
    }
    if let [first, second] = params
        && verb.len() == 1
        && params.iter().all(|it| it.kind == ParamType::Entity && !is_preposition(&it.name))
        && let [is_first, is_second] = [first, second].map(|it| RECIPIENTS.contains(&&*it.name))
        && is_first != is_second
    {
        // As in "sell an item to a customer".
        let (thing, person) = (usize::from(is_first), usize::from(is_second));
        return vec![words(verb[0]), Token::Argument(thing), words("to"), Token::Argument(person)];
    }
    let mut after_object = Vec::new();
    if let Some(first) = params.first() {
        let last = verb[verb.len() - 1];
        if verb.len() > 1 && first.name == last && first.kind == ParamType::Entity {
            verb.pop();
        } else if verb.len() > 2 && is_preposition(verb[1]) && !is_preposition(last) {
            // As in "put the item on sale".
            after_object = verb.split_off(1);
        }
    }
    let mut tokens: Vec<Token> = verb.iter().copied().map(words).collect();
    let takes_object = verb.len() == 1 || is_preposition(verb[verb.len() - 1]) || verb[1] == "up";
    let mut has_with = false;
    for (index, param) in params.iter().enumerate() {
        let is_place = matches!(param.kind, ParamType::Entity | ParamType::Position);
        let is_open = index == 0 && is_preposition(verb[verb.len() - 1]);
        match param.kind {
            _ if is_open => {}
            _ if is_preposition(&param.name) => tokens.push(words(param.name.as_str())),
            _ if index == 0 && is_place && MOTIONS.contains(&verb[0]) => tokens.push(words("to")),
            ParamType::Position => tokens.push(words("at")),
            ParamType::Entity | ParamType::Text if index == 0 && takes_object => {}
            _ => {
                let joint = if std::mem::replace(&mut has_with, true) { "and" } else { "with" };
                tokens.push(words(joint));
                match (param.kind, spaced(&param.name)) {
                    (ParamType::Entity, _) => {}
                    (ParamType::Number, noun) => tokens.push(words(with_article(&noun) + " of")),
                    (_, noun) => tokens.push(words(format!("the {noun}"))),
                }
            }
        }
        tokens.push(Token::Argument(index));
        tokens.extend(after_object.drain(..).map(words));
    }
    tokens
}

/// A parameter as a heading has it: "a unit", "someone".
fn indefinite(param: &Param) -> String {
    let noun = spaced(&param.name);
    match param.kind {
        _ if is_person(&noun) => "someone".into(),
        ParamType::Position if is_preposition(&noun) => "a place".into(),
        _ if is_preposition(&noun) => "something".into(),
        _ if ends_in_s(&noun) => format!("some {noun}"),
        _ => with_article(&noun),
    }
}

impl Wording<'_> {
    fn phrase(&self, task: &Task, args: Option<&[&Expr]>) -> Vec<Token> {
        let (name, params) = (task.name(), task.params(self.game).unwrap_or_default());
        let action = self.game.action(&name.into()).filter(|_| task.goal().is_none());
        match action.map(|action| (action, &action.skill)) {
            Some((_, Some(Skill::Go { then, .. }))) if !params.is_empty() => {
                let mut tokens = guessed("go", params);
                tokens.extend(then.iter().map(|then| words(format!("to {}", spaced(then)))));
                return tokens;
            }
            Some((_, Some(Skill::Steer))) if params.len() == 1 => {
                return vec![words("steer"), Token::Argument(0)];
            }
            Some((action, _)) if action.is_key() && params.is_empty() => {
                return vec![words("press"), words(name)];
            }
            _ => {}
        }
        let phrases = adapter::of(&self.game.name).phrases();
        let given = phrases.iter().find(|(own, _)| *own == name);
        // A phrase can begin with an argument only if that is a word, which is then the verb.
        let has_verb = |tokens: &Vec<Token>| match tokens[0] {
            Token::Argument(index) => args.and_then(|args| text_of(args.get(index)?)).is_some(),
            Token::Words(_) => true,
        };
        let given = given.and_then(|(_, phrase)| parsed(phrase, params)).filter(has_verb);
        given.unwrap_or_else(|| guessed(name, params))
    }

    /// A call as parts, the verb first. Without `args`, its parameters stand for themselves.
    pub(super) fn call(&self, task: &Task, args: Option<&[&Expr]>, form: VerbForm) -> Vec<Part> {
        let params = task.params(self.game).unwrap_or_default();
        let (tokens, mut parts) = (self.phrase(task, args), Vec::<Part>::new());
        let arg = |index: usize| args.and_then(|args| args.get(index).copied());
        let slot = |index| PartKind::Slot(ExpressionSlot::Description(index));
        let mut tokens = tokens.iter().peekable();
        while let Some(token) = tokens.next() {
            let index = match token {
                Token::Argument(index) => *index,
                Token::Words(words) => {
                    match &mut parts[..] {
                        [] => parts.push(Part::new(words, PartKind::Task)),
                        [verb] if verb.kind == PartKind::Task => verb.text += &format!(" {words}"),
                        _ => parts.push(Part::plain(words)),
                    }
                    continue;
                }
            };
            let is_noun = |next: &&Token| match next {
                Token::Words(word) => !is_preposition(word) && word != "and",
                Token::Argument(index) => params[*index].kind == ParamType::Text,
            };
            let noun =
                tokens.next_if(|next| params[index].kind == ParamType::Number && is_noun(next));
            let Some(noun) = noun else {
                let text = arg(index).map_or_else(
                    || indefinite(&params[index]),
                    |arg| match text_of(arg) {
                        Some(verb) if parts.is_empty() => verb.to_string(),
                        _ => self.argument(task, index, arg),
                    },
                );
                parts.push(Part::new(text, slot(index)));
                continue;
            };
            let (kind, noun_kind) = match noun {
                Token::Words(word) => (Some(Name::from(word.as_str())), PartKind::Plain),
                Token::Argument(index) => (arg(*index).and_then(text_of).cloned(), slot(*index)),
            };
            let (number, is_one, ending) =
                self.quantity(task, &params[index], arg(index), kind.as_ref());
            let noun = match (kind, noun) {
                (Some(kind), _) if is_one => self.actor_noun(&kind),
                (Some(kind), _) => plural(&self.actor_noun(&kind)),
                (None, Token::Argument(index)) => {
                    let kind = arg(*index).map_or(indefinite(&params[*index]), |it| self.value(it));
                    format!("of {kind}")
                }
                (None, Token::Words(word)) => word.clone(),
            };
            parts.extend([Part::new(number, slot(index)), Part::new(noun, noun_kind)]);
            parts.extend(ending.map(Part::plain));
        }
        if let Some(verb) = parts.first_mut() {
            verb.text = inflected(&verb.text, form);
        }
        parts
    }

    /// One argument of a call, which reads by its parameter.
    pub fn argument(&self, task: &Task, index: usize, arg: &Expr) -> String {
        let param = task.params(self.game).and_then(|params| params.get(index));
        if let (Some(label), Some(param), Expr::Const(value)) = (self.label, param, arg) {
            return label(param, value);
        }
        let action = self.game.action(&task.name().into()).filter(|_| task.goal().is_none());
        match (text_of(arg), param) {
            (Some(word), Some(param))
                if param.name == "kind" || self.seen.kinds.contains_key(word) =>
            {
                with_article(&kind_noun(word))
            }
            (None, Some(param)) if param.name == "kind" && matches!(arg, Expr::Name(_)) => {
                format!("one of {}", self.value(arg))
            }
            _ if index == 0 && action.is_some_and(|it| it.skill == Some(Skill::Steer)) => {
                self.pulls(arg)
            }
            (_, Some(param)) if *arg == Expr::Actor && param.kind == ParamType::Entity => {
                "oneself".into()
            }
            _ => self.value(arg),
        }
    }

    /// A number that stands before a noun, whether the noun is singular, and what follows it.
    fn quantity(
        &self,
        task: &Task,
        param: &Param,
        number: Option<&Expr>,
        kind: Option<&Name>,
    ) -> (String, bool, Option<&'static str>) {
        let measure = task.goal().and_then(|goal| self.game.goal(goal)?.measure(&param.name));
        let is_present_amount = |expr: &Expr| {
            let group = counted(expr).filter(|(_, is_coming)| !is_coming);
            measure.is_some_and(|measure| measure.of == expr)
                || group.is_some_and(|(all, _)| {
                    let members = self.clone().without_names().members(all);
                    all.kind.as_ref() == kind && members.is_ours && members.clauses.is_empty()
                })
        };
        let spelled = |number: f64| if number == 1.0 { "one".into() } else { rounded(number) };
        match number {
            None => ("enough".into(), false, None),
            Some(fixed) if let Some(it) = number_of(fixed) => (spelled(it), it == 1.0, None),
            Some(same) if is_present_amount(same) => ("as many".into(), false, Some("as now")),
            Some(Expr::Binary(Operator::Add, now, more))
                if let Some(more) = number_of(more).filter(|_| is_present_amount(now)) =>
            {
                (format!("{} more", spelled(more)), more == 1.0, None)
            }
            Some(Expr::Name(_)) => ("that many".into(), false, None),
            Some(other) => (format!("({})", self.value(other)), false, None),
        }
    }

    fn task_called(&self, name: &Name) -> Option<Task> {
        let action = self.game.action(name).map(|_| Task::Action(name.clone()));
        action.or_else(|| self.game.goal(name).map(|_| Task::Goal(name.clone())))
    }

    /// The verb of an action or goal, with the words that follow it before any argument.
    fn verb(&self, task: &Task, form: VerbForm) -> String {
        self.call(task, None, form).first().map(|verb| verb.text.clone()).unwrap_or_default()
    }

    /// As "building a Barracks".
    pub(super) fn under_way(&self, name: &Name, with: Option<&Expr>) -> String {
        let task = self.task_called(name).unwrap_or_else(|| Task::Action(name.clone()));
        let verb = self.verb(&task, VerbForm::Continuous);
        match with {
            Some(with) => format!("{verb} {}", self.argument(&task, 0, with)),
            None => without_preposition(&verb).into(),
        }
    }

    /// As "it has not yet been greeted". `adverb` is empty, or ends in a space.
    pub(super) fn happened(&self, name: &Name, about: Option<&Expr>, adverb: &str) -> String {
        let (has, been) = if adverb == "last " { ("", "was last") } else { ("has ", "been") };
        let Some(action) = self.game.action(name) else {
            let with = about.map(|it| format!(" with {}", self.value(it))).unwrap_or_default();
            return format!("“{}” {has}{adverb}happened{with}", spaced(name));
        };
        let verb = inflected(&spaced(name), VerbForm::Participle);
        let has_object = action.params.iter().any(|param| param.kind == ParamType::Entity);
        match about {
            Some(object) if has_object && *object != Expr::Actor => {
                let adverb = if has.is_empty() { "" } else { adverb };
                let to = action.params.first().map(|it| &it.name).filter(|it| is_preposition(it));
                let to = to.map(|it| format!(" {it}")).unwrap_or_default();
                format!("{} {has}{adverb}{been} {verb}{to}", self.value(object))
            }
            subject => {
                let subject = subject.map_or("the team".into(), |it| self.value(it));
                // Only a regular verb's participle is also its past tense.
                let has = if verb.split(' ').next().is_some_and(|it| it.ends_with("ed")) {
                    has
                } else {
                    "has "
                };
                format!("{subject} {has}{adverb}{verb}")
            }
        }
    }
}

fn rounded(number: f64) -> String {
    ((number * 100.0).round() / 100.0).to_string()
}

fn without_preposition(verb: &str) -> &str {
    verb.rsplit_once(' ').filter(|(_, last)| is_preposition(last)).map_or(verb, |(rest, _)| rest)
}
