//! The form for one behavior of a role.

use std::collections::BTreeMap;

use egui::Ui;
use lucide_icons::Icon;

use super::{
    CastDraft, Selected, compact, cue::tidied, formula::FormulaScope, heading, name_field, number,
    optional, replace, trimmed, whole,
};
use crate::{
    cast::{CueKind, FaultLocation, Formula, GoalCall, Role, RoleBehavior, RoleItem},
    game::{GoalType, Name},
    ide::{
        dialogs::{Buttons, Form},
        theme::ROW,
        widgets,
    },
};

pub struct BehaviorForm {
    draft: CastDraft,
    role: Role,
    /// `None` for a new one.
    index: Option<usize>,
    behavior: RoleBehavior,
    trial: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Motives,
    Cue,
    Partner,
}

impl BehaviorForm {
    pub fn new(draft: CastDraft, role: &Name, index: Option<usize>) -> Option<Self> {
        let role = draft.cast.role(role)?.clone();
        let behavior = index.map_or_else(
            || Some(RoleBehavior::default()),
            |index| role.behaviors.get(index).cloned(),
        )?;
        Some(Self { draft, role, index, behavior, trial: String::new() })
    }

    fn scope(&self) -> FormulaScope {
        FormulaScope::of(&self.role)
            .with_cue(self.behavior.cue.as_ref())
            .with_partner(self.behavior.topic.is_some())
    }

    fn start(&mut self, ui: &mut Ui) {
        let (behavior, draft) = (&mut self.behavior, &mut self.draft);
        let start = match (&behavior.cue, behavior.reactive) {
            (Some(_), _) => Trigger::Cue,
            (None, true) => Trigger::Partner,
            (None, false) => Trigger::Motives,
        };
        let choices = [
            (Trigger::Motives, "By its motives"),
            (Trigger::Cue, "On a cue"),
            (Trigger::Partner, "When a partner asks"),
        ];
        let chosen = widgets::field(ui, "Begins", |ui, _| {
            widgets::segments(ui, &start, choices.map(|(it, label)| (it, label.into())))
        });
        if let Some(chosen) = chosen.filter(|chosen| *chosen != start) {
            behavior.cue =
                (chosen == Trigger::Cue).then(|| draft.first_cue(CueKind::Said, &self.role));
            behavior.reactive = chosen == Trigger::Partner;
            behavior.topic =
                behavior.topic.take().or_else(|| behavior.reactive.then(Name::default));
        }
        if let Some(cue) = &mut behavior.cue {
            draft.cue(ui, cue, &self.role, &mut self.trial);
            widgets::field(ui, "Priority", |ui, _| {
                whole(ui, "Priority", &mut behavior.priority, u8::MAX);
                widgets::aside(
                    ui,
                    "It interrupts all that has no cue, and cued behaviors of a lower priority.",
                );
            });
        }
    }

    fn partner_fields(&mut self, ui: &mut Ui) {
        let (behavior, draft) = (&mut self.behavior, &mut self.draft);
        if !behavior.reactive {
            optional(ui, "With a partner", &mut behavior.topic, Name::default);
        }
        let Some(topic) = &mut behavior.topic else { return };
        widgets::field(ui, "Topic", |ui, width| {
            name_field(ui, "Topic", topic, "What both sides are about", width - 148.0);
            let roles = draft.cast.casting.roles.iter().chain(&draft.cast.built_in.patterns);
            let known: std::collections::BTreeSet<&Name> =
                roles.flat_map(|it| &it.behaviors).flat_map(|it| &it.topic).collect();
            let chosen = widgets::menu(
                ui,
                "Known topics",
                "Known topics",
                140.0,
                known.into_iter().map(|it| (it, it.to_string())),
            );
            if let Some(chosen) = chosen {
                *topic = chosen.clone();
            }
        });
        ui.horizontal(|ui| {
            optional(ui, "Only one who is near", &mut behavior.within, || 10.0.into());
            if !behavior.reactive {
                ui.checkbox(&mut behavior.together, "Both act at once, in place of taking turns");
            }
        });
        if let Some(it) = &mut behavior.within {
            draft.amount(ui, ["Within", "Partner's range"], it, &FormulaScope::of(&self.role));
        }
    }

    fn goals(&mut self, ui: &mut Ui) {
        let (scope, goals) = (self.scope(), self.draft.goals.clone());
        let (behavior, draft) = (&mut self.behavior, &mut self.draft);
        let errand_for = |goal: &GoalType| GoalCall {
            goal: goal.name.clone(),
            args: goal.params.iter().map(|it| scope.first(it)).collect(),
        };
        let choices = || goals.iter().map(|goal| (goal, goal.name.to_string()));
        let (mut removed, mut raised) = (None, None);
        for (index, errand) in behavior.goals.iter_mut().enumerate() {
            let name = format!("Goal {}", index + 1);
            widgets::field(ui, &name, |ui, width| {
                if let Some(goal) =
                    widgets::menu(ui, &name, &errand.goal, width - 2.0 * (ROW + 10.0), choices())
                {
                    *errand = errand_for(goal);
                    draft.builders.retain(|builder, _| !builder.starts_with(&name));
                }
                let up = ui
                    .add_enabled_ui(index > 0, |ui| {
                        widgets::tool(ui, Icon::ArrowUp, &format!("Raise {name}"))
                    })
                    .inner;
                raised = up.clicked().then_some(index).or(raised);
                removed = widgets::tool(ui, Icon::X, &format!("Remove {name}"))
                    .clicked()
                    .then_some(index)
                    .or(removed);
            });
            let Some(goal) = goals.iter().find(|goal| goal.name == errand.goal) else { continue };
            errand.args.truncate(goal.params.len());
            errand
                .args
                .extend(goal.params[errand.args.len()..].iter().map(|param| scope.first(param)));
            for (param, arg) in goal.params.iter().zip(&mut errand.args) {
                draft.formula(
                    ui,
                    [&format!("  {}", param.name), &format!("{name} {}", param.name)],
                    arg,
                    param,
                    &scope,
                );
            }
        }
        if let Some(index) = raised {
            behavior.goals.swap(index - 1, index);
        }
        if let Some(index) = removed {
            drop(behavior.goals.remove(index));
        }
        if raised.or(removed).is_some() {
            draft.builders.retain(|builder, _| !builder.starts_with("Goal"));
        }
        if let Some(goal) = widgets::field(ui, "", |ui, _| {
            widgets::menu(ui, "Add a goal", "Add a goal", 160.0, choices())
        }) {
            behavior.goals.push(errand_for(goal));
            if behavior.name.is_empty() {
                behavior.name = goal.name.clone();
            }
        }
    }

    fn motives(&mut self, ui: &mut Ui) {
        let (is_chosen, behavior) = (self.behavior.is_spontaneous(), &mut self.behavior);
        if is_chosen {
            widgets::field(ui, "Appeal", |ui, _| {
                let mut appeal = behavior.base_appeal();
                if number(ui, "Appeal", &mut appeal, -1e6..=1e6, 1.0) {
                    behavior.appeal = Some(appeal);
                }
                widgets::aside(
                    ui,
                    "Before motives count. The more it appeals, the likelier it is chosen.",
                );
            });
        }
        let amount =
            |ui: &mut Ui, name: String, amounts: &mut BTreeMap<Name, f64>, motive: &Name, speed| {
                let mut amount = amounts.get(motive).copied().unwrap_or(0.0);
                if number(ui, &name, &mut amount, -1e3..=1e3, speed) {
                    amounts.insert(motive.clone(), amount);
                    amounts.retain(|_, amount| *amount != 0.0);
                }
            };
        for motive in self.role.motives.iter().map(|motive| &motive.name) {
            widgets::field(ui, motive, |ui, _| {
                if is_chosen {
                    amount(ui, format!("Urge of {motive}"), &mut behavior.urges, motive, 0.02);
                    widgets::aside(ui, "appeal for each point, and");
                }
                amount(ui, format!("Effect on {motive}"), &mut behavior.effects, motive, 1.0);
                widgets::aside(ui, "points when it is finished");
            });
        }
    }

    fn limits(&mut self, ui: &mut Ui) {
        let (scope, plain) = (self.scope(), FormulaScope::of(&self.role));
        let (behavior, draft) = (&mut self.behavior, &mut self.draft);
        ui.horizontal(|ui| {
            optional(ui, "Only under a condition", &mut behavior.condition, Formula::default);
            optional(ui, "For a limited time", &mut behavior.limit, || 100.0.into());
            optional(ui, "Not again for a time", &mut behavior.cooldown, || 100.0.into());
            ui.checkbox(&mut behavior.once, "Only once");
        });
        draft.condition(ui, "Condition", &mut behavior.condition, &scope);
        if let Some(limit) = &mut behavior.limit {
            draft.amount(ui, ["Limit", "Limit"], limit, &plain);
        }
        if let Some(time) = &mut behavior.cooldown {
            draft.amount(ui, ["Cooldown", "Cooldown"], time, &plain);
        }
    }
}

impl Form for BehaviorForm {
    fn title(&self) -> String {
        format!(
            "{} of {}",
            if self.index.is_some() { "A behavior" } else { "A new behavior" },
            self.role.name
        )
    }

    fn width(&self) -> f32 {
        700.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        compact(ui);
        widgets::field(ui, "Name", |ui, width| {
            name_field(ui, "Name", &mut self.behavior.name, "What it is called", width)
        });
        self.start(ui);
        self.partner_fields(ui);
        heading(ui, "What it does");
        self.goals(ui);
        if self.behavior.is_spontaneous() || !self.role.motives.is_empty() {
            heading(ui, "Motives");
            self.motives(ui);
        }
        heading(ui, "Limits");
        self.limits(ui);

        let mut behavior =
            RoleBehavior { name: trimmed(&self.behavior.name), ..self.behavior.clone() };
        (behavior.topic, behavior.cue) =
            (behavior.topic.as_ref().map(trimmed), behavior.cue.map(tidied));
        behavior.within.take_if(|_| behavior.topic.is_none());
        let (name, role, index) = (
            behavior.name.clone(),
            &self.role.name,
            self.index.unwrap_or(self.role.behaviors.len()),
        );
        let is_complete =
            !name.is_empty() && behavior.topic.as_ref().is_none_or(|topic| !topic.is_empty());
        let casting = self.draft.with_role(role, |role| {
            let old: Vec<RoleBehavior> = role
                .behaviors
                .splice(index..index + usize::from(self.index.is_some()), [behavior])
                .collect();
            for old in &old {
                role.follow_behavior(&old.name, &name);
            }
        });
        let is_here = |at: &FaultLocation| matches!(at, FaultLocation::Role { role: of, item: Some(RoleItem::Behavior(at, _)) } if of == role && *at == index);
        if is_complete {
            self.draft.warn(ui, &casting, is_here);
        }
        let then = || Some(Selected::Role(role.clone()));
        let verb = if self.index.is_some() { "change" } else { "add" };
        let save =
            is_complete.then(|| replace(format!("{verb} the behavior {name}"), casting, then()));
        let delete = self.index.map(|index| {
            let casting = self.draft.with_role(role, |role| drop(role.behaviors.remove(index)));
            replace(
                format!("delete the behavior {}", self.role.behaviors[index].name),
                casting,
                then(),
            )
            .into()
        });
        Buttons { delete, ..Buttons::confirm(Icon::Check, "Save", save) }
    }
}
