//! Headings and steps as the script writes them.

use crate::{
    game::{Game, Name, Value, expr::Word},
    library::{Argument, Behavior, Id, Performer, Step, Task},
};

/// Words that can begin a line, and so cannot be the bare name of what a step calls.
const OPENERS: [&str; 13] = [
    "otherwise",
    "repeat",
    "interrupt",
    "urgently",
    "when",
    "try",
    "action",
    "goal",
    "pause",
    "do",
    "behavior",
    "behaviour",
    "script",
];

/// As `Deliver(item)`.
pub fn heading(game: &Game, behavior: &Behavior) -> String {
    let params = game.goal(&behavior.goal).map_or(&[][..], |goal| &goal.params);
    let params: Vec<String> = params.iter().map(|param| Word(&param.name).to_string()).collect();
    format!("{}({})", Word(&behavior.goal), params.join(", "))
}

/// With its name and conditions, as `behavior Deliver(item) if actor.has_cart`.
pub fn full_heading(game: &Game, behavior: &Behavior) -> String {
    let mut code = format!("behavior {}", heading(game, behavior));
    if !behavior.name.is_empty() {
        code += &format!(" called {}", crate::game::Expr::constant(behavior.name.as_str()));
    }
    for (word, condition) in [
        ("preferred if", &behavior.suits),
        ("if", &behavior.precondition),
        ("while", &behavior.alive),
    ] {
        if let Some(condition) = condition {
            code += &format!(" {word} {condition}");
        }
    }
    if behavior.team && behavior.steps.iter().all(|step| !step.repeats()) {
        code += " as a team";
    }
    if behavior.ends_early { code + ", over when its steps are" } else { code }
}

/// As `Drop(the depot where colour == item.colour)`.
pub fn call(step: &Step) -> String {
    let argument = |arg: &Argument| match &arg.alias {
        Some(alias) => format!("{} as {}", arg.description, Word(alias)),
        None => arg.description.to_string(),
    };
    let name = step.task.name();
    let name = if OPENERS.contains(&name) { format!("`{name}`") } else { Word(name).to_string() };
    match (&step.task, step.longest) {
        (Task::Wait(time), None) => format!("Wait({})", Value::Number(*time)),
        (Task::Wait(time), Some(longest)) => {
            format!("Wait({} to {})", Value::Number(*time), Value::Number(longest))
        }
        _ => format!("{name}({})", step.args.iter().map(argument).collect::<Vec<_>>().join(", ")),
    }
}

/// As `one cook or maid`.
pub fn performer(by: &Performer, repeat: bool) -> String {
    match by {
        Performer::Anyone => "anyone".into(),
        Performer::Kinds(kinds) if kinds.is_empty() => "nobody".into(),
        Performer::Kinds(kinds) => {
            let kinds: Vec<String> = kinds.iter().map(|kind| Word(kind).to_string()).collect();
            format!("{} {}", if repeat { "each" } else { "one" }, kinds.join(" or "))
        }
        Performer::Described(actor) => format!("({actor})"),
        Performer::Team => "the team".into(),
    }
}

/// A step on one line, without its number or what it follows.
pub fn statement(step: &Step) -> String {
    qualified(step, "")
}

/// The statement with `keyword` before the call.
fn qualified(step: &Step, keyword: &str) -> String {
    let mut text = String::from(if step.otherwise { "otherwise " } else { "" });
    text += match (step.repeats(), step.interrupt) {
        (true, true) => "interrupt ",
        (true, false) => "repeat ",
        (false, true) => "urgently ",
        (false, false) => "",
    };
    let word = match (&step.guard, step.stops(), step.waits) {
        (Some(_), true, _) => "while",
        (Some(_), false, true) => "when",
        _ => "if",
    };
    let chance = step.chance.map(|chance| format!("{}% of the time", percent(chance)));
    let conditions: Vec<String> =
        step.guard.iter().map(|guard| format!("{word} {guard}")).chain(chance).collect();
    if !conditions.is_empty() {
        text += &(conditions.join(", ") + ": ");
    }
    if step.is_tentative() {
        text += "try ";
    }
    text += &format!("{keyword}{}", call(step));
    if step.by != Performer::Anyone {
        text += &format!(" by {}", performer(&step.by, step.repeats()));
    }
    if let Some(purpose) = &step.unless {
        text += &format!(" unless {purpose}");
    }
    if let Some(size) = step.group {
        text += &format!(", in groups of {size}");
    }
    let endings = [
        (step.retarget, ", retargeting"),
        (step.yields(), ", yielding"),
        (step.stops() && word != "while", ", stopping"),
        (step.waits && word != "when", ", waiting"),
    ];
    endings
        .into_iter()
        .filter(|(applies, _)| *applies)
        .fold(text, |text, (_, ending)| text + ending)
}

/// A chance as a percentage. It moves the decimal point in the text, since multiplying would not
/// read back as the same number.
pub fn percent(chance: f64) -> String {
    let digits = chance.to_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let fraction = format!("{fraction:0<2}");
    let whole = format!("{whole}{}", &fraction[..2]);
    let whole = Some(whole.trim_start_matches('0')).filter(|it| !it.is_empty()).unwrap_or("0");
    if fraction.len() > 2 { format!("{whole}.{}", &fraction[2..]) } else { whole.into() }
}

/// What a bare name can stand for. A game's own `Wait` comes before the pause.
pub(super) fn meanings(game: &Game, name: &Name) -> Vec<Task> {
    let action = game.action(name).map(|_| Task::Action(name.clone()));
    let own: Vec<Task> =
        action.into_iter().chain(game.goal(name).map(|_| Task::Goal(name.clone()))).collect();
    if own.is_empty() && *name == "Wait" { vec![Task::Wait(0.0)] } else { own }
}

/// Where a behavior's order is not simply top to bottom, its steps are numbered and each says which
/// it follows.
pub(super) fn ordered_statements(game: &Game, behavior: &Behavior) -> Vec<String> {
    let unmistakable = |step: &Step| {
        let keyword = match (&step.task, &meanings(game, &step.task.name().into())[..]) {
            (Task::Wait(_), [Task::Wait(_)]) | (Task::Action(_) | Task::Goal(_), [] | [_]) => "",
            (Task::Wait(_), _) => "pause ",
            (Task::Action(_), _) => "action ",
            (Task::Goal(_), _) => "goal ",
        };
        qualified(step, keyword)
    };
    if behavior.is_in_sequence() {
        return behavior.steps.iter().map(unmistakable).collect();
    }
    let number = |id: &Id| {
        behavior.steps.iter().position(|step| step.id == *id).map(|index| (index + 1).to_string())
    };
    let numbered = |(index, step): (usize, &Step)| {
        let after: Vec<String> = step.after.iter().filter_map(number).collect();
        let after = if after.is_empty() {
            String::new()
        } else {
            format!(", after {}", after.join(" and "))
        };
        format!("{}. {}{after}", index + 1, unmistakable(step))
    };
    behavior.steps.iter().enumerate().map(numbered).collect()
}
