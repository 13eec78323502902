//! Beside the scores: what is to be played, and which behaviors the games call into question.

use std::ops::RangeInclusive;

use egui::Ui;
use lucide_icons::Icon;

use super::{Page, ScoresCommand, ScoresState, rehearsing::MOST_LEVELS};
use crate::{
    environment::CoverageEntry,
    ide::{
        command::Select,
        context::ViewContext,
        file_list,
        model::error_text,
        theme::{ROW, Tokens},
        widgets,
        workspace::WorkspaceId,
    },
    live::{outside::OutsideSetup, rts::Opponent},
    practice::{FEWEST_GAMES, Settings},
    scores::{
        self,
        files::{Grid, MOST_SEEDS},
    },
};

/// How many failing behaviors and steps are listed.
const MOST_FAILING: usize = 6;
const MOST_GAMES: usize = 100_000;

pub fn show(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let (project, has_grid) = (&cx.model.project, cx.model.project.adapter().has_maps());
    if cx.state.page == Page::Practice {
        practice(ui, cx);
    } else {
        coverage(ui, cx);
        if has_grid { seeds(ui, cx) } else { levels(ui, cx) }
    }
    if !has_grid {
        return setup(ui, cx);
    }
    choices(ui, cx, "Maps", scores::files::maps(project).map(|(name, _)| name).collect(), |grid| {
        &mut grid.maps
    });
    choices(ui, cx, "Opponents", Opponent::all(project).map(|it| it.name()).collect(), |grid| {
        &mut grid.opponents
    });
}

fn coverage(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let Some(table) = cx.state.results_table.as_ref().filter(|it| !it.is_stale) else { return };
    let (coverage, tokens) = (&table.coverage, Tokens::of(ui));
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

/// A section with one whole number. Gives the number if the author changed it.
fn number(
    ui: &mut Ui,
    name: &str,
    note: &str,
    value: u64,
    range: RangeInclusive<u64>,
) -> Option<u64> {
    let mut typed = value as f64;
    widgets::section(ui, name, |ui| {
        ui.horizontal(|ui| widgets::number_field(ui, name, &mut typed));
        widgets::note(ui, note);
    });
    Some((typed as u64).clamp(*range.start(), *range.end())).filter(|new| *new != value)
}

fn seeds(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let note = "Games for each map, opponent and side. More help only where a player draws lots.";
    if let Some(seeds) = number(ui, "Seeds", note, cx.state.grid.seeds, 1..=MOST_SEEDS) {
        cx.out.send(ScoresCommand::Seeds(seeds));
    }
}

fn levels(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let note = "The same levels are played each time. More of them narrow the interval.";
    if let Some(levels) = number(ui, "Level count", note, cx.state.levels(), 1..=MOST_LEVELS) {
        cx.out.send(ScoresCommand::Levels(levels));
    }
}

fn practice(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let settings = cx.state.settings;
    widgets::section(ui, "Faithfulness", |ui| {
        let slider = |ui: &mut Ui| {
            widgets::slider(ui, "Faithfulness", settings.faithfulness, 0.0..=1.0, 0.05)
        };
        if let Some(faithfulness) = ui.horizontal(slider).inner {
            cx.out.send(ScoresCommand::Settings(Settings { faithfulness, ..settings }));
        }
        widgets::note(
            ui,
            "The price of contradicting what you showed. At 0 only the score counts, and at 1 \
             nothing may be contradicted. Your edits and pins are always kept.",
        );
    });
    let note = "The most that are played. More games can show a smaller gain.";
    let range = FEWEST_GAMES as u64..=MOST_GAMES as u64;
    if let Some(games) = number(ui, "Games", note, settings.games as u64, range) {
        cx.out.send(ScoresCommand::Settings(Settings { games: games as usize, ..settings }));
    }
}

/// Levels are played with the set-up of Rehearse, so that what is scored is what is watched.
fn setup(ui: &mut Ui, ViewContext { model, state, out, .. }: ViewContext<'_, ScoresState>) {
    widgets::section(ui, "Set-up", |ui| {
        match &state.part {
            Some(Ok(part)) => drop(widgets::note(ui, format!("The library plays {part}."))),
            Some(Err(error)) => widgets::failure(ui, &error_text(Some(model), error)),
            None if model.project.adapter().has_scenes() => {}
            None => {
                let port = match OutsideSetup::of(model.run_setup()).port {
                    0 => "a free port".into(),
                    port => format!("port {port}"),
                };
                widgets::note(ui, format!("Your game asks for levels on {port} of this computer."));
            }
        }
        out.on(widgets::button(ui, Icon::CirclePlay, "Change in Rehearse"), WorkspaceId::REHEARSE);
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
