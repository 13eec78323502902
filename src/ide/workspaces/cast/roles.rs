//! The cast's roles, and the catalogue of patterns.

use egui::{Response, Ui};
use lucide_icons::Icon;

use super::{
    CastState, Selected,
    commands::{CastDialog, CastEdit},
};
use crate::{
    cast::{FaultLocation, Role},
    editing::cast::OpenCast,
    ide::{
        command::ProjectCommand,
        context::ViewContext,
        file_list,
        model::error_text,
        theme::{ROW, Tokens},
        widgets,
    },
};

pub fn show(ui: &mut Ui, cx: ViewContext<'_, CastState>, cast: &OpenCast) {
    let out = cx.out;
    widgets::scrolled(ui, "roles", |ui| {
        let tools = |ui: &mut Ui| {
            out.on(widgets::tool(ui, Icon::Plus, "New role"), CastDialog::Role(None));
            out.on(
                widgets::tool(ui, Icon::Film, "Make a role from a take"),
                CastDialog::RoleFromTake,
            );
            out.on(
                widgets::tool(ui, Icon::SlidersHorizontal, "Settings of the cast"),
                CastDialog::Settings,
            );
        };
        file_list::list(ui, "Own roles", tools, |ui| {
            for role in &cast.casting.roles {
                drop(entry(ui, cx, cast, "Role", role));
            }
            if cast.casting.roles.is_empty() {
                file_list::advise(ui, "Make one from a take, write one, or adapt a pattern.");
            }
            for it in cast.faults.iter().filter(|it| it.location == FaultLocation::Cast) {
                widgets::warning(ui, &it.cause);
            }
        });
        let tools = |ui: &mut Ui| {
            out.on(
                widgets::tool(ui, Icon::UserPlus, "Cast a character"),
                CastDialog::Part(None, None),
            )
        };
        file_list::list(ui, "Patterns", tools, |ui| {
            for pattern in &cast.built_in.patterns {
                drop(entry(ui, cx, cast, "Pattern", pattern));
            }
            for (path, pattern) in &cast.saved {
                match pattern {
                    Ok(pattern) => {
                        let row = entry(ui, cx, cast, "Pattern", pattern);
                        file_list::offer_removal(
                            &row,
                            cx.out,
                            ProjectCommand::RemoveText(path.clone()),
                        );
                    }
                    Err(error) => widgets::failure(ui, &error_text(Some(cx.model), error)),
                }
            }
            if cast.built_in.patterns.is_empty() && cast.saved.is_empty() {
                file_list::advise(ui, "Save a role as a pattern, to use it in other casts.");
            }
        });
    });
}

fn entry(
    ui: &mut Ui,
    ViewContext { state, out, .. }: ViewContext<'_, CastState>,
    cast: &OpenCast,
    what: &str,
    role: &Role,
) -> Response {
    let (tokens, this) = (Tokens::of(ui), Selected::Role(role.name.clone()));
    // A role of the cast's own stands in for the pattern of its name.
    let is_in_force = (what == "Role") == cast.holds(&role.name);
    let is_faulty = is_in_force && cast.faults_in_role(&role.name).next().is_some();
    let name = format!("{what} {}{}", role.name, if is_faulty { ", with faults" } else { "" });
    let row =
        widgets::row(ui, &name, is_in_force && state.selected.as_ref() == Some(&this), ROW, |ui| {
            match (is_faulty, what) {
                (true, _) => widgets::icon(ui, Icon::TriangleAlert, tokens.warning),
                (_, "Role") => widgets::icon(ui, Icon::VenetianMask, tokens.weak),
                _ => widgets::icon(ui, Icon::Stamp, tokens.weak),
            };
            let players = cast
                .casting
                .parts
                .iter()
                .filter(|part| is_in_force && part.role == role.name)
                .count();
            widgets::entry(
                ui,
                &role.name,
                &Some(players).filter(|it| *it > 0).map(|it| it.to_string()).unwrap_or_default(),
            );
        });
    out.on(row.clone(), CastEdit::Select(this));
    row
}
