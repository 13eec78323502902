//! The form that makes a role from takes.

use std::sync::Arc;

use egui::Ui;
use lucide_icons::Icon;

use super::{CastDraft, heading, name_field, trimmed};
use crate::{
    cast::{Cue, FaultLocation, Formula, Part, Role, RoleBehavior},
    editing::{cast::OpenCast, role_from_take::role_from},
    game::{Error, Game, Name, Param, Value, capitalised},
    ide::{
        dialogs::{Buttons, Form},
        model::Model,
        widgets,
        workspaces::cast::commands::CastEdit,
    },
    library::{Library, Task},
    project::learning::source_traces,
    trace::Trace,
    wording::labelled_call,
};

pub struct RoleFromTakeForm {
    draft: CastDraft,
    game: Arc<Game>,
    name: Name,
    /// Each with whether it is ticked.
    takes: Vec<(Arc<Trace>, bool)>,
    /// The libraries from which a scene that names none can get one.
    libraries: Vec<(String, Arc<Library>)>,
    library: Option<String>,
    /// Made from the ticked takes, with no name yet.
    made: Result<(Role, Part), Error>,
    casts_actor: bool,
}

impl RoleFromTakeForm {
    pub fn new(draft: CastDraft, model: &Model) -> Result<Self, Error> {
        let selected = model
            .trace()
            .ok_or_else(|| Error::new("there is no take yet; record one in Demonstrate"))?;
        let takes = model.project.traces().map(|it| (it.content.clone(), it.path == selected.path));
        let names_none = draft.cast.scene.as_ref().is_some_and(|scene| scene.library.is_none());
        let libraries = model.project.libraries().filter(|_| names_none);
        let mut form = Self {
            game: model.project.game().clone(),
            name: draft
                .cast
                .casting
                .free_name(&capitalised(&selected.name()), &draft.cast.catalogue()),
            takes: takes.collect(),
            libraries: libraries.map(|it| (it.name(), it.content.clone())).collect(),
            library: None,
            made: Ok(Default::default()),
            casts_actor: true,
            draft,
        };
        form.make();
        Ok(form)
    }

    fn make(&mut self) {
        let ticked: Vec<&Trace> =
            self.takes.iter().filter(|it| it.1).map(|(take, _)| &**take).collect();
        self.made = match ticked.is_empty() {
            true => Err(Error::new("tick a take")),
            false => role_from(&self.game, &Name::default(), &ticked),
        };
        let learned = |(_, library): &&(String, Arc<Library>)| {
            let sources = source_traces(library);
            ticked.iter().filter(|take| sources.contains(&take.name.as_str().into())).count()
        };
        if let Some((name, library)) = self.libraries.iter().rev().max_by_key(learned) {
            (self.library, self.draft.cast.library) = (Some(name.clone()), library.clone());
            self.draft.checked = None;
        }
    }
}

/// As `When told something like "Cake, please": hand the thing named to whoever it was`.
fn in_words(behavior: &RoleBehavior, part: &Part, cast: &OpenCast, game: &Game) -> String {
    let argument = |Formula(text): &Formula| -> String {
        match text.as_str() {
            "who" => "whoever it was".into(),
            "event.thing" => "the thing named".into(),
            "actor" => "itself".into(),
            _ => part
                .options
                .get(text)
                .and_then(|it| it.as_id())
                .map_or(text.clone(), |id| cast.title(&id)),
        }
    };
    let goals = behavior.goals.iter().map(|it| {
        let args: Vec<Value> = it.args.iter().map(|arg| argument(arg).into()).collect();
        let label = |_: &Param, arg: &Value| arg.as_text().map(Name::to_string).unwrap_or_default();
        labelled_call(game, &Task::Goal(it.goal.clone()), &args, &label)
            .unwrap_or_else(|| it.goal.to_string())
    });
    let when = behavior.cue.clone().map_or("it has nothing else to do".into(), |cue| {
        Cue { condition: None, ..cue }.to_string()
    });
    format!("When {when}: {}", goals.collect::<Vec<_>>().join(", then "))
}

impl Form for RoleFromTakeForm {
    fn title(&self) -> String {
        "A role from a take".into()
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::field(ui, "Name", |ui, width| {
            name_field(ui, "Name", &mut self.name, "What it is called", width)
        });
        let mut has_changed = false;
        widgets::field(ui, "Takes", |ui, _| {
            ui.horizontal_wrapped(|ui| {
                for (take, is_ticked) in &mut self.takes {
                    has_changed |= ui.checkbox(is_ticked, &take.name).changed();
                }
            })
        });
        if has_changed {
            self.make();
        }
        let (name, cast) = (trimmed(&self.name), &self.draft.cast);
        let confirm = |save: Option<CastEdit>| Buttons::confirm(Icon::Check, "Make the role", save);
        let (role, part) = match &self.made {
            Ok((role, part)) => (
                Role { name: name.clone(), ..role.clone() },
                Part { role: name.clone(), ..part.clone() },
            ),
            Err(error) => {
                widgets::warning(ui, &format!("{}.", capitalised(&error.to_string())));
                return confirm(None);
            }
        };
        heading(ui, "What it does");
        for behavior in &role.behaviors {
            ui.add(egui::Label::new(in_words(behavior, &part, cast, &self.game)).wrap());
        }
        let is_here = cast.scene.is_none() || cast.characters().contains(&part.actor);
        if is_here {
            ui.checkbox(&mut self.casts_actor, format!("Cast {} in it", cast.title(&part.actor)));
        }
        if cast.role(&name).is_some() {
            widgets::warning(ui, "Another role or pattern has this name.");
        }
        if name.is_empty() || cast.role(&name).is_some() {
            return confirm(None);
        }
        let mut casting = cast.casting.clone();
        casting.roles.push(role);
        if is_here && self.casts_actor {
            casting.parts.retain(|other| other.actor != part.actor);
            casting.parts.push(part);
        }
        self.draft.warn(
            ui,
            &casting,
            |at| matches!(at, FaultLocation::Role { role, .. } if *role == name),
        );
        confirm(Some(CastEdit::AddRole {
            role: name,
            casting: Box::new(casting),
            library: self.library.clone(),
        }))
    }
}
