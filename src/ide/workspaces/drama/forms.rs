//! The dialogs: a plot point's condition, an action's goal, and where the measures go.

use egui::Ui;
use lucide_icons::Icon;

use super::{DramaWorkspace, fields, measuring::MeasureCommand};
use crate::{
    drama::DramaFile,
    editing::drama::DramaEdit,
    game::{Call, Error, Expr, Game, Param, ParamType, Point, Value},
    ide::{
        condition::MenuVocabulary,
        context::CommandContext,
        dialogs::{
            Buttons, Form,
            condition::ConditionForm,
            path_field::{PathField, PathKind},
        },
        widgets,
        workspace::Request,
    },
    project::{Project, folder},
    sandbox::stage::{self, Kind, Stage},
};

/// Opens a dialog about the plot point or the action at this index.
#[derive(Clone, Copy)]
pub(super) enum DramaDialog {
    Condition(usize),
    Goal(usize),
}

impl Request for DramaDialog {
    type Workspace = DramaWorkspace;

    fn carry_out(
        self,
        workspace: &mut DramaWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (model, state) = (&mut *cx.model, &mut workspace.state);
        let Some(file) = state.open.as_ref().map(|open| open.file.clone()).transpose()? else {
            return Ok(());
        };
        // A drama with a scene is played on the stage, whatever the project's game is.
        let scene = state.staged.as_ref().map(|staged| &staged.scene);
        let is_elsewhere = scene.is_some() && !model.project.adapter().has_scenes();
        let game = if is_elsewhere { stage::game() } else { model.game().clone() };
        let form: Box<dyn Form> = match self {
            Self::Condition(point) => {
                let world =
                    scene.and_then(|scene| Stage::new(scene).ok()).map(|stage| stage.world());
                let vocabulary = world.map_or_else(
                    || MenuVocabulary::of(model),
                    |world| MenuVocabulary::of_states(&game, [&world]),
                );
                Box::new(condition_form(file, point, vocabulary))
            }
            Self::Goal(action) => {
                let pieces = scene
                    .iter()
                    .flat_map(|scene| scene.things.iter().map(|it| (it, scene.label(it))));
                let pieces = pieces.filter(|(piece, _)| piece.kind != Kind::Door);
                let things = pieces
                    .map(|(it, label)| Thing { id: it.id.to_string(), label, kind: it.kind })
                    .collect();
                let (goal, actor) =
                    (file.actions[action].goal.clone(), file.actions[action].actor.clone());
                Box::new(ActionGoalForm {
                    file,
                    action,
                    game,
                    things,
                    goal,
                    actor: actor.unwrap_or_default(),
                })
            }
        };
        cx.open_dialog(form);
        Ok(())
    }
}

fn condition_form(file: DramaFile, point: usize, vocabulary: MenuVocabulary) -> ConditionForm {
    let (name, old) = (file.points[point].name.clone(), file.points[point].when.clone());
    let title = format!("{name} has happened when");
    let set = move |when: Option<Expr>| {
        DramaEdit::new(format!("change {name}"), &file, |file| file.points[point].when = when)
    };
    let delete = old.is_some().then(|| set(None).into());
    let mut form = ConditionForm::new(title, vocabulary, old.as_ref(), move |when| set(Some(when)));
    form.delete = delete;
    form
}

struct ActionGoalForm {
    file: DramaFile,
    action: usize,
    game: Game,
    /// Those of the drama's scene, if it has one.
    things: Vec<Thing>,
    goal: Option<Call>,
    actor: String,
}

struct Thing {
    id: String,
    label: String,
    kind: Kind,
}

fn blank(param: &Param) -> Value {
    match param.kind {
        ParamType::Number => 0.0.into(),
        ParamType::Boolean => false.into(),
        ParamType::Position => Point::new(0, 0).into(),
        _ => "".into(),
    }
}

/// A menu of things where any are known, and otherwise a field to type in.
fn word<'a>(ui: &mut Ui, label: &str, text: &mut String, known: impl Iterator<Item = &'a Thing>) {
    let known: Vec<&Thing> = known.collect();
    let current = known.iter().find(|it| it.id == *text).map_or(&*text, |it| &it.label).clone();
    if known.is_empty() {
        widgets::field(ui, label, |ui, width| widgets::text_field(ui, label, text, "", width));
    } else if let Some(id) =
        fields::pick(ui, label, &current, known.iter().map(|it| (&it.id, it.label.clone())))
    {
        text.clone_from(id);
    }
}

fn argument(ui: &mut Ui, param: &Param, value: &mut Value, things: &[Thing]) {
    let label = param.name.as_str();
    match (param.kind, &mut *value) {
        (_, Value::Number(number)) => {
            widgets::field(ui, label, |ui, _| widgets::number_field(ui, label, number))
        }
        (_, Value::Bool(truth)) => *truth = fields::tick(ui, label, *truth).unwrap_or(*truth),
        (ParamType::Position, _) => {
            let mut at = value.as_point().unwrap_or(Point::new(0, 0));
            widgets::field(ui, label, |ui, _| {
                widgets::number_field(ui, &format!("{label} x"), &mut at.x);
                widgets::number_field(ui, &format!("{label} y"), &mut at.y);
            });
            *value = at.into();
        }
        (kind, _) => {
            let mut text = value.as_text().map(ToString::to_string).unwrap_or_default();
            word(ui, label, &mut text, things.iter().filter(|_| kind == ParamType::Entity));
            *value = text.as_str().into();
        }
    }
}

impl Form for ActionGoalForm {
    fn title(&self) -> String {
        format!("The goal that carries out {}", self.file.actions[self.action].name)
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let characters = self.things.iter().filter(|thing| thing.kind == Kind::Character);
        word(ui, "Actor", &mut self.actor, characters);
        let current = self.goal.as_ref().map_or("Choose a goal", |goal| goal.name.as_str());
        if let Some(known) = fields::pick(
            ui,
            "Goal",
            current,
            self.game.goals.iter().map(|it| (it, it.name.to_string())),
        ) {
            self.goal = Some(Call::new(&known.name, known.params.iter().map(blank).collect()));
        }
        if let Some(goal) = &mut self.goal {
            let params = self.game.goal(&goal.name).into_iter().flat_map(|known| &known.params);
            for (param, value) in params.zip(&mut goal.args) {
                argument(ui, param, value, &self.things);
            }
        }
        let old = &self.file.actions[self.action];
        let set = |goal: Option<Call>| {
            let actor = Some(self.actor.trim().to_string())
                .filter(|actor| goal.is_some() && !actor.is_empty());
            DramaEdit::new(format!("change {}", old.name), &self.file, |file| {
                (file.actions[self.action].goal, file.actions[self.action].actor) = (goal, actor);
            })
        };
        let whole = self.goal.clone().filter(|goal| !goal.args.contains(&"".into()));
        let delete = old.goal.is_some().then(|| set(None).into());
        Buttons {
            delete,
            ..Buttons::confirm(Icon::Check, "Save", whole.map(|goal| set(Some(goal))))
        }
    }
}

pub(super) struct ExportMeasuresForm(PathField);

impl ExportMeasuresForm {
    pub fn new(project: &Project, drama: &str) -> Self {
        Self(PathField::for_new(
            PathKind::Folder,
            project,
            folder::EXPORTS,
            &format!("{drama} leverage"),
            "",
        ))
    }
}

impl Form for ExportMeasuresForm {
    fn title(&self) -> String {
        "Export the measures".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::note(
            ui,
            "The report, the plots as SVG, the training set as ARFF and CSV, and every tree as a policy.",
        );
        self.0.show(ui, "Folder");
        if self.0.path().is_some_and(|folder| folder.join("report.txt").exists()) {
            widgets::warning(
                ui,
                "This folder holds an earlier export, whose files will be replaced and kept as backups.",
            );
        }
        Buttons::confirm(Icon::Download, "Export", self.0.path().map(MeasureCommand::Export))
    }
}
