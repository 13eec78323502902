//! What the characters have begun and ended.

use egui::{Frame, ScrollArea, Ui};

use super::{CastState, Selected, commands::CastEdit};
use crate::{
    cast::{Beat, Happening, Outcome},
    editing::cast::OpenCast,
    ide::{
        context::ViewContext,
        file_list,
        theme::{GAP, Tokens},
        widgets,
    },
};

/// Newest first.
pub fn show(
    ui: &mut Ui,
    ViewContext { state, out, .. }: ViewContext<'_, CastState>,
    cast: &OpenCast,
) {
    let Some(run) = state.run.as_ref().filter(|run| !run.log.is_empty()) else {
        return file_list::advise(
            ui,
            "Play a scene whose characters have roles, to see what each begins and ends.",
        );
    };
    Frame::new().inner_margin(GAP / 2.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("happenings").auto_shrink(false).show_rows(
            ui,
            22.0,
            run.log.len(),
            |ui, shown| {
                for happening in run.log.iter().rev().take(shown.end).skip(shown.start) {
                    let (words, is_own) =
                        (describe(cast, happening), state.actor() == Some(&happening.actor));
                    let row = widgets::row(ui, &words, false, 22.0, |ui| {
                        ui.add_sized(
                            [44.0, 18.0],
                            egui::Label::new(
                                egui::RichText::new(widgets::time(happening.time)).small().weak(),
                            ),
                        );
                        let colour =
                            if is_own { Tokens::of(ui).strong } else { Tokens::of(ui).weak };
                        ui.add(
                            egui::Label::new(egui::RichText::new(&words).color(colour)).truncate(),
                        );
                    });
                    out.on(row, CastEdit::Select(Selected::Actor(happening.actor.clone())));
                }
            },
        );
    });
}

fn describe(
    cast: &OpenCast,
    Happening { actor, event, name, with, outcome, .. }: &Happening,
) -> String {
    let verb = match (event, outcome) {
        (Beat::Start, _) => "starts",
        (Beat::Interrupt, _) => "is interrupted in",
        (Beat::Resume, _) => "resumes",
        (Beat::Role, _) => "takes the role",
        (Beat::Finish, Some(Outcome::Failed)) => "fails at",
        (Beat::Finish, Some(Outcome::Abandoned)) => "abandons",
        (Beat::Finish, _) => "finishes",
    };
    let with =
        with.as_ref().map(|partner| format!(" with {}", cast.title(partner))).unwrap_or_default();
    format!("{} {verb} {name}{with}", cast.title(actor))
}
