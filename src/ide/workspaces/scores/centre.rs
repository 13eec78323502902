//! The middle of the workspace: its toolbar, and the page that is shown.

use std::time::Duration;

use egui::{Frame, Margin, ProgressBar, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{
    Page, ScoresCommand, ScoresState, grid,
    job::{GamesJob, JobKind},
    levels, practice, rehearsing,
};
use crate::ide::{
    command::{Command, DialogKind},
    context::ViewContext,
    model::error_text,
    theme::{GAP, Tokens},
    widgets::{self, count},
};

pub fn show(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let ViewContext { model, state, out, .. } = cx;
    let Some(library) = model.library_index.as_ref().map(|index| index.name.as_str()) else {
        let advice = "Learn a library first. It can then be scored and practised on many games.";
        return widgets::canvas(ui, |ui| {
            widgets::empty(ui, Icon::LayoutGrid, "Nothing to rehearse", advice, |ui| {
                out.on(
                    widgets::primary(ui, Icon::GraduationCap, "Learn behaviors"),
                    DialogKind::Learn,
                );
            });
        });
    };
    widgets::toolbar(ui, "scores", |ui| toolbar(ui, cx, library));
    widgets::canvas(ui, |ui| {
        let is_grid = state.page == Page::Results && model.project.adapter().has_maps();
        let area = ScrollArea::new([is_grid, true]).id_salt(("scores", state.page as u8));
        area.auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::same(16)).show(ui, |ui| {
                for error in state.errors.iter().flatten() {
                    widgets::failure(ui, &error_text(Some(model), error));
                }
                waiting(ui, cx);
                match state.page {
                    Page::Practice => practice::show(ui, cx, library),
                    Page::Results if is_grid => grid::show(ui, cx, library),
                    Page::Results => levels::show(ui, cx, library),
                }
            });
        });
    });
}

fn toolbar(ui: &mut Ui, cx: ViewContext<'_, ScoresState>, library: &str) {
    let ViewContext { state, out, jobs, .. } = cx;
    let pages = [(Page::Results, "Results".into()), (Page::Practice, "Practice".into())];
    if let Some(page) = widgets::segments(ui, &state.page, pages) {
        out.send(ScoresCommand::Show(page));
    }
    let Some((own, job)) = state.running(jobs) else { return start_buttons(ui, cx, library) };
    let stop = match own.kind {
        JobKind::Rehearsal => "Stop rehearsing",
        JobKind::Practice => "Stop practising",
        JobKind::Other => "Stop",
    };
    out.on(widgets::button(ui, Icon::X, stop), Command::CancelJob(job.id));
    match job.progress.share() {
        _ if job.progress.is_cancelled() => widgets::aside(ui, "Stopping"),
        Some(share) => {
            ui.add(ProgressBar::new(share).desired_width(180.0).desired_height(6.0))
                .accessible_name("Games played");
            widgets::aside(ui, format!("{}: {:.0}%", job.name, share * 100.0))
        }
        None => widgets::aside(ui, &job.name),
    };
    ui.ctx().request_repaint_after(Duration::from_millis(200));
}

fn start_buttons(ui: &mut Ui, cx: ViewContext<'_, ScoresState>, library: &str) {
    let ViewContext { model, state, out, .. } = cx;
    let has_grid = model.project.adapter().has_maps();
    if has_grid && state.grid.games() == 0 {
        ui.disable();
    }
    if state.page == Page::Practice {
        out.on(widgets::primary(ui, Icon::Dumbbell, "Practise"), ScoresCommand::Practise);
        let tip = "Find the moment at which a demonstration would teach most";
        let find = widgets::button(ui, Icon::Search, "Find what to show").on_hover_text(tip);
        return out.on(find, ScoresCommand::FindQuestion);
    }
    let play = widgets::primary(ui, Icon::Play, rehearsing::command_name(model));
    out.on(play, ScoresCommand::Rehearse);
    let amount = if has_grid {
        format!("{} of {library}, from both sides", count(state.grid.games(), "game"))
    } else {
        format!("{} of {library}", count(state.levels() as usize, "level"))
    };
    widgets::aside(ui, amount);
}

/// Says where an outside game is to connect, until it has played a level.
fn waiting(ui: &mut Ui, ViewContext { state, jobs, .. }: ViewContext<'_, ScoresState>) {
    if let Some((GamesJob { address: Some(address), .. }, job)) = state.running(jobs)
        && job.progress.share().is_none_or(|share| share == 0.0)
    {
        let text = format!("Waiting for your game to ask for levels on {address}");
        widgets::callout(ui, Icon::Plug, Tokens::of(ui).keyword, &text);
        ui.add_space(GAP);
    }
}
