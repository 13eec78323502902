//! Beside the grid: what is to be played, and which behaviors the games call into question.

use egui::Ui;
use lucide_icons::Icon;

use super::{ScoresCommand, ScoresState};
use crate::{
    environment::CoverageEntry,
    ide::{
        command::Select,
        context::ViewContext,
        file_list,
        theme::{ROW, Tokens},
        widgets,
        workspace::WorkspaceId,
    },
    live::rts::Opponent,
    scores::{
        self,
        files::{Grid, MOST_SEEDS},
    },
};

/// How many failing behaviors and steps are listed.
const MOST_FAILING: usize = 6;

pub fn show(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let (project, state) = (&cx.model.project, cx.state);
    if let Some(results_table) =
        state.results_table.as_ref().filter(|results_table| !results_table.is_stale)
    {
        let (coverage, tokens) = (&results_table.coverage, Tokens::of(ui));
        findings(
            ui,
            cx,
            ("Never ran", "Every behavior and step ran."),
            (Icon::CircleDashed, tokens.warning),
            &coverage.never_ran,
        );
        let failing = &coverage.failing[..coverage.failing.len().min(MOST_FAILING)];
        findings(ui, cx, ("Failed most", "Nothing failed."), (Icon::CircleX, tokens.bad), failing);
    }
    widgets::section(ui, "Seeds", |ui| {
        let mut seeds = state.grid.seeds as f64;
        ui.horizontal(|ui| widgets::number_field(ui, "Seeds", &mut seeds));
        widgets::note(
            ui,
            "Games for each map, opponent and side. More help only where a player draws lots.",
        );
        let seeds = (seeds as u64).clamp(1, MOST_SEEDS);
        if seeds != state.grid.seeds {
            cx.out.send(ScoresCommand::Seeds(seeds));
        }
    });
    choices(ui, cx, "Maps", scores::files::maps(project).map(|(name, _)| name).collect(), |grid| {
        &mut grid.maps
    });
    choices(ui, cx, "Opponents", Opponent::all(project).map(|it| it.name()).collect(), |grid| {
        &mut grid.opponents
    });
}

fn findings(
    ui: &mut Ui,
    ViewContext { out, .. }: ViewContext<'_, ScoresState>,
    (heading, none): (&str, &str),
    icon: (Icon, egui::Color32),
    findings: &[CoverageEntry],
) {
    file_list::list(
        ui,
        heading,
        |_| {},
        |ui| {
            if findings.is_empty() {
                file_list::advise(ui, none);
            }
            for CoverageEntry { behavior, step, label, tally } in findings {
                let remark = if tally.ran > 0 {
                    format!("{} of {}", tally.failed, tally.ran)
                } else {
                    String::new()
                };
                let row = widgets::row(ui, &format!("{heading}: {label}"), false, ROW, |ui| {
                    widgets::icon(ui, icon.0, icon.1);
                    widgets::entry(ui, label, &remark);
                });
                if row.clicked() {
                    out.send(step.map_or(Select::Behavior(*behavior), Select::Step));
                    out.send(WorkspaceId::BEHAVIORS);
                }
            }
        },
    );
}

/// A box for each name. One that is chosen and no longer in the project stays, so that it can be
/// taken out.
fn choices(
    ui: &mut Ui,
    cx: ViewContext<'_, ScoresState>,
    heading: &str,
    mut names: Vec<String>,
    chosen: fn(&mut Grid) -> &mut Vec<String>,
) {
    let mut grid = cx.state.grid.clone();
    let gone: Vec<String> =
        chosen(&mut grid).iter().filter(|name| !names.contains(name)).cloned().collect();
    names.extend(gone.iter().cloned());
    widgets::section(ui, heading, |ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 22.0);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        for name in &names {
            let mut is_chosen = chosen(&mut grid).contains(name);
            let label =
                if gone.contains(name) { format!("{name} (missing)") } else { name.clone() };
            if ui.checkbox(&mut is_chosen, label).changed() {
                let was = std::mem::take(chosen(&mut grid));
                let stays =
                    |other: &&String| if *other == name { is_chosen } else { was.contains(other) };
                *chosen(&mut grid) = names.iter().filter(stays).cloned().collect();
                let label = if is_chosen {
                    format!("add {name} to the grid")
                } else {
                    format!("take {name} off the grid")
                };
                cx.out.send(ScoresCommand::Choose { grid: grid.clone(), label });
            }
        }
    });
}
