//! The text of a library's picture, before it is laid out.

use std::collections::HashMap;

use crate::{
    game::{Expr, GoalType, Name, capitalised},
    library::{Behavior, Id, Library, Step, script},
    wording::Glossary,
};

/// Narrower than the script, since goals stand side by side.
pub(super) const DEFAULT_COLUMNS: usize = 52;
/// In bytes. A longer line is broken even within a word: Graphviz refuses a very long one, and
/// Chinese has no spaces.
const LONGEST_LINE: usize = 300;

/// A goal that has a behavior or is called by one.
pub(super) struct GoalOutline {
    pub name: Name,
    /// Its name and parameters.
    pub heading: Vec<String>,
    /// When it is met.
    pub note: Vec<String>,
    pub behaviors: Vec<BehaviorOutline>,
}

pub(super) struct BehaviorOutline {
    pub id: Id,
    pub caption: Vec<String>,
    pub steps: Vec<StepOutline>,
}

pub(super) struct StepOutline {
    pub id: Id,
    pub lines: Vec<String>,
    pub is_rule: bool,
    /// The index of the goal that it calls.
    pub calls: Option<usize>,
    /// The indices of the steps that it follows.
    pub after: Vec<usize>,
}

/// How a picture's text is written.
#[derive(Clone, Copy)]
pub enum Notation<'a> {
    Script,
    Sentences(&'a Glossary),
}

impl Notation<'_> {
    fn condition(self, behavior: &Behavior, condition: &Expr) -> String {
        match self {
            Self::Script => condition.to_string(),
            Self::Sentences(glossary) => glossary.within(behavior, None).condition(condition),
        }
    }

    fn wrapped(self, text: &str, room: usize) -> Vec<String> {
        let lines = wrapped(text, room);
        match self {
            Self::Script => lines,
            Self::Sentences(_) => lines.iter().map(|line| line.trim_start().into()).collect(),
        }
    }
}

/// The outlines of all goals, the top goal first. `room` is how many columns a line may take.
pub(super) fn outline(library: &Library, notation: Notation<'_>, room: usize) -> Vec<GoalOutline> {
    let behaviors = library.edited_behaviors();
    let top = library.top.iter().map(|top| &top.name);
    let used = behaviors
        .iter()
        .flat_map(|behavior| [&behavior.goal].into_iter().chain(behavior.subgoals()));
    let (mut goals, mut indices) = (Vec::new(), HashMap::new());
    for goal in top.chain(used).filter_map(|name| library.game.goal(name)) {
        indices.entry(&goal.name).or_insert_with(|| {
            goals.push(goal_outline(library, goal, notation, room));
            goals.len() - 1
        });
    }
    for behavior in &behaviors {
        let steps = behavior
            .steps
            .iter()
            .map(|step| step_outline(behavior, step, &indices, notation, room))
            .collect();
        if let Some(index) = indices.get(&behavior.goal) {
            goals[*index].behaviors.push(BehaviorOutline {
                id: behavior.id,
                caption: caption(behavior, notation, room),
                steps,
            });
        }
    }
    for goal in goals.iter_mut().filter(|goal| goal.behaviors.is_empty()) {
        goal.note.push("no behavior yet".into());
    }
    goals
}

fn goal_outline(
    library: &Library,
    goal: &GoalType,
    notation: Notation<'_>,
    room: usize,
) -> GoalOutline {
    let blank = Behavior { goal: goal.name.clone(), ..Behavior::default() };
    let heading = match notation {
        Notation::Script => script::heading(&library.game, &blank),
        Notation::Sentences(glossary) => capitalised(&glossary.goal(&goal.name)),
    };
    let note = match &goal.success {
        _ if goal.ongoing => "kept up, and never finished".into(),
        Some(success) => format!("until {}", notation.condition(&blank, success)),
        None => "until its steps are done".into(),
    };
    GoalOutline {
        name: goal.name.clone(),
        heading: notation.wrapped(&heading, room),
        note: notation.wrapped(&note, room),
        behaviors: Vec::new(),
    }
}

fn caption(behavior: &Behavior, notation: Notation<'_>, room: usize) -> Vec<String> {
    let plural = if behavior.demonstrations == 1 { "" } else { "s" };
    let conditions = [
        (&behavior.suits, "preferred if"),
        (&behavior.precondition, "if"),
        (&behavior.alive, "while"),
    ];
    let conditions = conditions.into_iter().filter_map(|(test, word)| {
        Some(format!("{word} {}", notation.condition(behavior, test.as_ref()?)))
    });
    let origin = match behavior.demonstrations {
        0 => "written".into(),
        shown => format!("from {shown} demonstration{plural}"),
    };
    let title =
        if behavior.name.is_empty() { origin } else { format!("{}: {origin}", behavior.name) };
    let lines = [title].into_iter().chain(conditions);
    lines.flat_map(|line| notation.wrapped(&line, room)).collect()
}

fn step_outline(
    behavior: &Behavior,
    step: &Step,
    indices: &HashMap<&Name, usize>,
    notation: Notation<'_>,
    room: usize,
) -> StepOutline {
    let text = match notation {
        Notation::Script => script::statement(step),
        Notation::Sentences(glossary) => glossary.step(behavior, step).to_string(),
    };
    let index = |id: &Id| behavior.steps.iter().position(|other| other.id == *id);
    StepOutline {
        id: step.id,
        lines: notation.wrapped(&text, room),
        is_rule: step.repeats(),
        calls: step.task.goal().and_then(|goal| indices.get(goal)).copied(),
        after: step.after.iter().filter_map(index).collect(),
    }
}

/// The room that text takes in a monospace font, where East Asian letters and emoji take two
/// columns.
pub(super) fn columns(text: &str) -> usize {
    text.chars().map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum()
}

/// Breaks after a guard if that is in reach, and otherwise as late as it can.
fn wrapped(text: &str, room: usize) -> Vec<String> {
    // How far a guard may stick out, rather than leave its last word to the next line.
    let overhang = room.saturating_sub(DEFAULT_COLUMNS - 12).min(12);
    let (mut lines, mut rest, mut indent) = (Vec::new(), text, "");
    loop {
        let head = &rest[..rest.floor_char_boundary(LONGEST_LINE)];
        if head.len() == rest.len() && indent.len() + columns(rest) <= room {
            break;
        }
        let spaces = || head.match_indices(' ').map(|(offset, _)| offset);
        let within = |room: usize| {
            spaces().take_while(move |offset| indent.len() + columns(&rest[..*offset]) <= room)
        };
        let after_guard = within(room + overhang).find(|offset| rest[..*offset].ends_with(':'));
        let (end, next) = match after_guard.or(within(room).last()).or(spaces().next()) {
            Some(space) => (space, space + 1),
            None if head.len() < rest.len() => (head.len(), head.len()),
            None => break,
        };
        lines.push(format!("{indent}{}", &rest[..end]));
        (rest, indent) = (&rest[next..], "  ");
    }
    lines.push(format!("{indent}{rest}"));
    lines
}
