//! The controls as the script writes them: a line for each kind of setting, and one for each skill.

use crate::{
    game::{
        ActionType, Expr, Name, ParamType, Value,
        controls::{Heading, Movement, Obstacle, Skill, Stance},
        expr::Word,
    },
    library::Setting,
};

pub(super) const TYPES: [(&str, ParamType); 5] = [
    ("entity", ParamType::Entity),
    ("position", ParamType::Position),
    ("number", ParamType::Number),
    ("text", ParamType::Text),
    ("boolean", ParamType::Boolean),
];

/// The lines, each with the settings that it shows. Those that share a line are to be next to one
/// another.
pub(super) fn statements(settings: &[Setting]) -> Vec<(String, &[Setting])> {
    let line = |own: &[Setting]| {
        let items: Vec<String> = match own[0] {
            Setting::Channel { .. } => channels(own),
            _ => own.iter().map(item).collect(),
        };
        format!("{}: {}", label(&own[0]), items.join(", "))
    };
    settings.chunk_by(|a, b| label(a) == label(b)).map(|own| (line(own), own)).collect()
}

/// One setting as a line of its own, as `motion: speed 2`.
pub fn setting(setting: &Setting) -> String {
    statements(std::slice::from_ref(setting)).into_iter().map(|(line, _)| line).collect()
}

fn label(setting: &Setting) -> String {
    match setting {
        Setting::Key(_) => "keys".into(),
        Setting::Channel { .. } => "channels".into(),
        Setting::Moves { .. } => "moves".into(),
        Setting::Cell(_) | Setting::Speed(_) | Setting::Inertia(_) => "motion".into(),
        Setting::Heading(_) => "heading".into(),
        Setting::Obstacle(_) => "obstacles".into(),
        Setting::Skill(action) => format!("skill {}({})", word(&action.name), params(action)),
    }
}

fn item(setting: &Setting) -> String {
    match setting {
        Setting::Key(action) | Setting::Channel { action, .. } => word(action),
        Setting::Moves { moves, .. } => moves.iter().map(one_move).collect::<Vec<_>>().join(", "),
        Setting::Cell(width) => format!("grid {}", number(*width)),
        Setting::Speed(speed) => format!("speed {}", number(*speed)),
        Setting::Inertia(share) => format!("inertia {}", number(*share)),
        Setting::Heading(own) => heading(own),
        Setting::Obstacle(own) => obstacle(own),
        Setting::Skill(action) => action.skill.iter().map(skill).collect(),
    }
}

fn channels(settings: &[Setting]) -> Vec<String> {
    let mut all: Vec<(&Name, Vec<String>)> = Vec::new();
    for setting in settings {
        let Setting::Channel { action, channel } = setting else { continue };
        match all.iter_mut().find(|(name, _)| *name == channel) {
            Some((_, actions)) => actions.push(word(action)),
            None => all.push((channel, vec![word(action)])),
        }
    }
    all.iter()
        .map(|(channel, actions)| format!("{} ({})", word(channel), actions.join(", ")))
        .collect()
}

fn one_move(own: &Movement) -> String {
    let mut text = word(&own.action);
    if let Some(param) = &own.param {
        let value = own.value.as_ref().map(|value| format!(": {}", Expr::Const(value.clone())));
        text += &format!("({}{})", word(param), value.unwrap_or_default());
    }
    let parts = [
        (own.by != [0.0; 2], format!(" [{}, {}]", number(own.by[0]), number(own.by[1]))),
        (own.relative, " relative".into()),
        (own.faces, " facing".into()),
        (own.turn != 0.0, format!(" turns {}", number(own.turn))),
    ];
    with(text, parts)
}

fn heading(own: &Heading) -> String {
    let words: Vec<String> =
        own.words.iter().map(|(name, way)| format!("{}: {}", word(name), number(*way))).collect();
    let parts = [
        (!words.is_empty(), format!(" ({})", words.join(", "))),
        (own.scale != usual_scale(own), format!(" times {}", number(own.scale))),
        (own.offset != 0.0, format!(" plus {}", number(own.offset))),
    ];
    with(word(&own.attribute), parts)
}

/// What a heading without `times` has. Words need no scale.
pub(super) fn usual_scale(heading: &Heading) -> f64 {
    if heading.words.is_empty() { 1.0 } else { 0.0 }
}

fn obstacle(own: &Obstacle) -> String {
    let condition = own.passable.as_ref().filter(|it| **it != Expr::constant(true));
    let parts = [
        (own.moves, " moving".into()),
        (own.clearance != 0.0, format!(" clearance {}", number(own.clearance))),
        (own.passable.is_some(), " passable".into()),
        (condition.is_some(), condition.map(|it| format!(" if {it}")).unwrap_or_default()),
    ];
    with(word(&own.kind), parts)
}

fn params(action: &ActionType) -> String {
    let param = |(index, param): (usize, &crate::game::Param)| {
        let usual = action.skill.as_ref().and_then(usual_type).filter(|_| index == 0);
        let named = TYPES.iter().find(|(_, kind)| *kind == param.kind && usual != Some(*kind));
        word(&param.name) + &named.map(|(name, _)| format!(": {name}")).unwrap_or_default()
    };
    action.params.iter().enumerate().map(param).collect::<Vec<_>>().join(", ")
}

/// The type of a skill's first parameter, where the script does not give it.
pub(super) fn usual_type(skill: &Skill) -> Option<ParamType> {
    match skill {
        Skill::Steer => Some(ParamType::Position),
        Skill::Go { stance, .. } => stance.has_target().then_some(ParamType::Entity),
    }
}

fn skill(skill: &Skill) -> String {
    let Skill::Go { stance, then, patience } = skill else { return "steer".into() };
    let mut text = match stance {
        Stance::Within(0.0) => "go to it".into(),
        Stance::Within(reach) => format!("go within {} of it", number(*reach)),
        Stance::Facing => "face it".into(),
        Stance::FacingBeside => "face a free cell beside it".into(),
        Stance::FacingFree => "face a free cell".into(),
        Stance::FacingWall => String::from("face a wall"),
    };
    text.extend(then.iter().map(|then| format!(", then {}", word(then))));
    text.extend(patience.iter().map(|time| format!(" for up to {}", number(*time))));
    text
}

fn with<const N: usize>(text: String, parts: [(bool, String); N]) -> String {
    parts.into_iter().filter(|(applies, _)| *applies).fold(text, |text, (_, part)| text + &part)
}

fn number(number: f64) -> Value {
    // Adding 0 makes -0 into 0.
    Value::Number(number + 0.0)
}

fn word(name: &Name) -> String {
    let is_reserved = ["behavior", "behaviour", "none"].contains(&name.as_str());
    if is_reserved { format!("`{name}`") } else { Word(name).to_string() }
}
