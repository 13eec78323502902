//! The selected character or role, with each fault where it stands.

use egui::{Label, RichText, Ui};
use lucide_icons::Icon;

use super::{
    CastState, Selected,
    commands::{CastDialog, CastEdit},
    why,
};
use crate::{
    cast::{FaultLocation, Part, Role, RoleBehavior, RoleItem},
    editing::cast::OpenCast,
    game::{Name, Value},
    ide::{context::ViewContext, theme::Tokens, widgets},
};

pub fn show(ui: &mut Ui, cx: ViewContext<'_, CastState>) {
    let state = cx.state;
    match state.cast().zip(state.selected.as_ref()) {
        Some((cast, Selected::Actor(actor))) => character(ui, cx, cast, actor),
        Some((cast, Selected::Role(name))) => {
            if let Some(it) = cast.role(name) {
                role(ui, cx, cast, it);
            }
        }
        None => widgets::section(ui, "Nothing is selected", |ui| {
            widgets::note(ui, "Choose a character, a role or a pattern.")
        }),
    }
}

fn character(ui: &mut Ui, cx: ViewContext<'_, CastState>, cast: &OpenCast, actor: &Name) {
    let (ViewContext { state, out, .. }, title) = (cx, cast.title(actor));
    let form = || CastDialog::Part(Some(actor.clone()), None);
    let Some(part) = cast.casting.part(actor) else {
        return widgets::section(ui, &title, |ui| {
            widgets::note(ui, "It has no role. It follows its script, if it has one.");
            out.on(widgets::primary(ui, Icon::UserPlus, "Give it a role"), form());
        });
    };
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        out.on(widgets::tool(ui, Icon::Pencil, "Change its role or options"), form());
        out.on(
            widgets::tool(ui, Icon::CopyPlus, "Adapt the role for this character alone"),
            CastEdit::Adapt(actor.clone()),
        );
        out.on(
            widgets::tool(ui, Icon::VenetianMask, "Show its role"),
            CastEdit::Select(Selected::Role(part.role.clone())),
        );
    };
    widgets::section_with(ui, &format!("{title} as {}", part.role), tools, |ui| {
        if !part.options.is_empty() {
            widgets::note(ui, options_of(cast, part));
        }
        for fault in cast.faults_in_part(actor) {
            let option = if let FaultLocation::Part { option: Some(name), .. } = &fault.location {
                format!("{name}: ")
            } else {
                String::new()
            };
            widgets::warning(ui, &format!("{option}{}", fault.cause));
        }
    });
    if let Some(run) = &state.run
        && let Ok(portrait) = run.performance.troupe().snapshot(actor)
    {
        why::show(ui, cast, run, &portrait);
    }
}

fn options_of(cast: &OpenCast, part: &Part) -> String {
    let shown = |(name, value): (&Name, &Value)| {
        format!(
            "{name}: {}",
            value.as_text().map_or_else(|| value.to_string(), |id| cast.title(id))
        )
    };
    part.options.iter().map(shown).collect::<Vec<_>>().join("  ·  ")
}

fn role(
    ui: &mut Ui,
    ViewContext { out, .. }: ViewContext<'_, CastState>,
    cast: &OpenCast,
    role: &Role,
) {
    let name = || role.name.clone();
    let warn = |ui: &mut Ui, is_here: &dyn Fn(Option<&RoleItem>) -> bool| {
        for fault in cast.faults_in_role(&role.name) {
            match &fault.location {
                FaultLocation::Role { item, .. } if is_here(item.as_ref()) => match item {
                    Some(RoleItem::Option(_, name) | RoleItem::Motive(_, name)) => {
                        widgets::warning(ui, &format!("{name}: {}", fault.cause))
                    }
                    _ => widgets::warning(ui, &fault.cause),
                },
                _ => {}
            }
        }
    };
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        out.on(
            widgets::tool(ui, Icon::Pencil, "Edit its name, options and motives"),
            CastDialog::Role(Some(name())),
        );
        out.on(
            widgets::tool(ui, Icon::Stamp, "Save it as a pattern"),
            CastDialog::PatternName(name()),
        );
    };
    widgets::section_with(ui, &role.name, tools, |ui| {
        let options: Vec<&str> = role.options.iter().map(|option| option.name.as_str()).collect();
        let motives: Vec<&str> = role.motives.iter().map(|motive| motive.name.as_str()).collect();
        let lists = [("Options", options), ("Motives", motives)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty());
        let lines = lists.map(|(what, names)| format!("{what}: {}.", names.join(", ")));
        let copied = (!cast.holds(&role.name))
            .then(|| "Editing a pattern gives this cast a copy of its own.".into());
        let about = Some(role.about.clone()).filter(|about| !about.is_empty());
        about
            .into_iter()
            .chain(lines)
            .chain(copied)
            .for_each(|line: String| drop(widgets::note(ui, line)));
        warn(ui, &|item| matches!(item, None | Some(RoleItem::Option(..) | RoleItem::Motive(..))));
        out.on(
            widgets::button(ui, Icon::UserPlus, "Cast someone in it"),
            CastDialog::Part(None, Some(name())),
        );
    });
    let tools = |ui: &mut Ui| {
        out.on(widgets::tool(ui, Icon::Plus, "New behavior"), CastDialog::Behavior(name(), None))
    };
    widgets::section_with(ui, "Behaviors", tools, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, behavior) in role.behaviors.iter().enumerate() {
            let topic =
                behavior.topic.as_ref().map(|topic| format!(" ({topic})")).unwrap_or_default();
            let (icon, when) = trigger_summary(behavior);
            let row = two_lines(ui, "Behavior", icon, &format!("{}{topic}", behavior.name), &when);
            out.on(row, CastDialog::Behavior(name(), Some(index)));
            warn(ui, &|item| matches!(item, Some(RoleItem::Behavior(at, _)) if *at == index));
        }
        if role.behaviors.is_empty() {
            widgets::note(ui, "Add one: a goal of the library, and when to pursue it.");
        }
    });
    let tools = |ui: &mut Ui| {
        out.on(
            widgets::tool(ui, Icon::Plus, "New change of role"),
            CastDialog::Change(name(), None),
        )
    };
    widgets::section_with(ui, "Changes of role", tools, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, change) in role.changes.iter().enumerate() {
            let row = two_lines(
                ui,
                "Change to",
                Icon::ArrowRightLeft,
                &change.role,
                &format!("When {}", change.cue),
            );
            out.on(row, CastDialog::Change(name(), Some(index)));
            warn(ui, &|item| matches!(item, Some(RoleItem::Change(at, _)) if *at == index));
        }
        if role.changes.is_empty() {
            widgets::note(ui, "Add one, and a cue will give the character another role.");
        }
    });
}

fn trigger_summary(behavior: &RoleBehavior) -> (Icon, String) {
    let urges: Vec<&str> = behavior
        .urges
        .iter()
        .filter(|(_, urge)| **urge > 0.0)
        .map(|(name, _)| name.as_str())
        .collect();
    let icon = if behavior.topic.is_some() { Icon::MessagesSquare } else { Icon::Footprints };
    match &behavior.cue {
        Some(cue) => (Icon::Zap, format!("When {cue}")),
        None if behavior.reactive => (Icon::Ear, "When a partner asks".into()),
        None if urges.is_empty() => (icon, "By its own choice".into()),
        None => (icon, format!("Urged by {}", urges.join(" and "))),
    }
}

fn two_lines(ui: &mut Ui, what: &str, icon: Icon, name: &str, remark: &str) -> egui::Response {
    widgets::row(ui, &format!("{what} {name}"), false, 36.0, |ui| {
        widgets::icon(ui, icon, Tokens::of(ui).keyword);
        ui.vertical(|ui| {
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 0.0);
            ui.add_space(3.0);
            ui.add(Label::new(RichText::new(name)).truncate());
            widgets::aside(ui, remark);
        });
    })
}
