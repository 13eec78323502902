//! The forms that join a story to a game: an action to goals, and a fact to a condition.

use egui::Ui;
use lucide_icons::Icon;

use super::{StoryState, forms::FormContext, play::setting, requests::StoryEdit};
use crate::{
    game::{Call, Error, Expr, Game, GoalType, Param, ParamType, Value},
    ide::{
        condition::MenuVocabulary, context::ViewContext, dialogs::condition::ConditionForm,
        model::Model, widgets,
    },
    sandbox::stage::{self, Stage},
    story::{
        StoryFile,
        pddl::{outline::Declared, plain_name},
    },
};

fn first_call(goal: &GoalType, params: &[String]) -> Call {
    let mut things = params.iter().skip(1).rev().chain(params.first()).cycle();
    let blank = |param: &Param| match param.kind {
        ParamType::Entity | ParamType::Position => things.next().cloned().into(),
        ParamType::Number => Value::Number(1.0),
        ParamType::Boolean => true.into(),
        _ => Value::from("…"),
    };
    Call::new(goal.name.clone(), goal.params.iter().map(blank).collect())
}

pub fn goals(ui: &mut Ui, forms: FormContext<'_>, name: &str, params: &[String]) {
    let ViewContext { model, state, .. } = forms.cx;
    let is_elsewhere = forms.file.scene.is_some() && !model.project.adapter().has_scenes();
    let game: &Game =
        if is_elsewhere { state.stage_game.get_or_init(stage::game) } else { model.game() };
    let old = forms.file.goals.get(name).cloned().unwrap_or_default();
    let (mut new, mut is_typing) = (old.clone(), false);
    let choices =
        || game.goals.iter().map(|goal| (first_call(goal, params), goal.name.to_string()));
    for (at, text) in old.iter().enumerate() {
        let (label, read) = (
            format!("Goal {} of {name}", at + 1),
            text.parse::<Call>().unwrap_or_else(|_| Call::new(text.as_str(), vec![])),
        );
        let (mut call, mut is_removed) = (read.clone(), false);
        let menu = |ui: &mut Ui| {
            call = widgets::menu(ui, &label, &read.name, ui.available_width(), choices())
                .unwrap_or(read.clone())
        };
        widgets::line(ui, menu, |ui| {
            is_removed = widgets::tool(ui, Icon::X, &format!("Remove {label}")).clicked()
        });
        for (param, arg) in
            game.goal(&call.name).iter().flat_map(|goal| &goal.params).zip(&mut call.args)
        {
            let name = format!("{label} {}", param.name);
            is_typing |= widgets::field(ui, &param.name, |ui, width| {
                argument(ui, &name, param, arg, params, width)
            });
        }
        if is_removed {
            new.remove(at);
            break;
        } else if call != read {
            new[at] = call.to_string();
        }
    }
    new.extend(
        widgets::menu(ui, "Add a goal", "Add a goal…", ui.available_width(), choices())
            .map(|call| call.to_string()),
    );
    if old.is_empty() {
        widgets::note(
            ui,
            "Without a goal, it just happens. With one, a learned behavior performs it.",
        );
    }
    let (label, has_changed) = (format!("change the goals of {name}"), new != old);
    let revise = |file: &mut StoryFile| {
        file.goals.insert(name.into(), new);
        file.goals.retain(|_, goals| !goals.is_empty());
    };
    match (has_changed, is_typing) {
        (true, true) => forms.keep_revising(label, revise),
        (true, false) => forms.revise(label, revise),
        _ => {}
    }
}

/// Says whether it is being typed or dragged.
fn argument(
    ui: &mut Ui,
    name: &str,
    param: &Param,
    arg: &mut Value,
    params: &[String],
    width: f32,
) -> bool {
    let before = arg.clone();
    let mut text = arg.as_text().map_or_else(|| arg.to_string(), |text| text.to_string());
    match (param.kind, arg) {
        (ParamType::Number, Value::Number(number)) => {
            widgets::number_field(ui, name, number);
            return Value::Number(*number) != before;
        }
        (ParamType::Boolean, Value::Bool(holds)) => {
            drop(ui.checkbox(holds, "").accessible_name(name))
        }
        (ParamType::Text, arg) => {
            let is_typed = widgets::text_field(ui, name, &mut text, "", width).changed();
            *arg = if is_typed { text.into() } else { before };
            return is_typed;
        }
        (_, arg) => {
            let chosen = widgets::menu(
                ui,
                name,
                &text,
                width,
                params.iter().map(|it| (it.as_str().into(), it.clone())),
            );
            *arg = chosen.unwrap_or(before);
        }
    }
    false
}

/// Asks when a predicate holds in the game.
pub fn fact_form(
    state: &StoryState,
    model: &Model,
    predicate: String,
) -> Result<ConditionForm, Error> {
    let open = state.open.as_ref().ok_or_else(|| Error::new("no story is open"))?;
    let file = open.file.clone()?;
    let declared = open
        .outline
        .iter()
        .flat_map(|outline| outline.predicates())
        .find(|it| it.head() == predicate);
    let variables = declared.map(|declared| Declared::all(declared.rest())).unwrap_or_default();
    let params =
        variables.iter().map(|it| Param::new(plain_name(&it.name), ParamType::Entity)).collect();
    let vocabulary = match file.scene {
        Some(_) => {
            let (scene, library) = setting(&model.project, &file)?;
            MenuVocabulary::of_states(&library.game, [&Stage::new(&scene)?.world()])
        }
        None => MenuVocabulary::of(model),
    };
    let old: Option<Expr> = file.facts.get(&predicate).and_then(|text| text.parse().ok());
    let (title, is_bound) =
        (format!("“{predicate}” holds in the game when"), file.facts.contains_key(&predicate));
    let change = move |verb: &str, condition: Option<Expr>| {
        let mut file = file.clone();
        file.facts.remove(&predicate);
        file.facts.extend(condition.map(|condition| (predicate.clone(), condition.to_string())));
        StoryEdit {
            label: format!("{verb} the fact {predicate}"),
            file: Some(file),
            ..StoryEdit::default()
        }
    };
    let delete = is_bound.then(|| change("unbind", None).into());
    let mut form =
        ConditionForm::new(title, vocabulary, old.as_ref(), move |it| change("bind", Some(it)));
    form.advice = Some(
        "The story follows this in the game. If it tests one attribute, a step can also set that on the stage.",
    );
    (form.params, form.button, form.delete) = (params, (Icon::Link, "Bind"), delete);
    Ok(form)
}
