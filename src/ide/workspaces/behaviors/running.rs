//! The run of Rehearse, as seen from here: the steps that are under way, and a way to play on.

use std::collections::BTreeSet;

use egui::{Margin, Panel, Ui};
use lucide_icons::Icon;

use super::BehaviorsWorkspace;
use crate::{
    game::Error,
    ide::{
        context::{CommandContext, ViewContext},
        model::Model,
        play::LiveView,
        theme::Tokens,
        widgets,
        workspace::{Request, WorkspaceId},
    },
    library::Id,
};

/// A game that is taken over, or that runs in a program of its own, is played only in Rehearse.
fn can_play(run: &LiveView) -> bool {
    run.take.is_none() && run.game().remote().is_none()
}

pub(super) fn steps(model: &Model) -> BTreeSet<Id> {
    let trees = model.games.run.iter().flat_map(|run| &run.summary.trees);
    trees.flat_map(|tree| tree.running_steps()).collect()
}

pub(super) fn bar(ui: &mut Ui, cx: ViewContext<'_>) {
    let Some(run) = cx.model.games.run.as_ref().filter(|run| run.ending().is_none()) else {
        return;
    };
    let tokens = Tokens::of(ui);
    let panel = Panel::bottom("run").exact_size(32.0).resizable(false);
    panel.frame(tokens.panel_frame(Margin::symmetric(10, 0))).show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            if can_play(run) {
                let (icon, name) = if run.paused {
                    (Icon::Play, "Play the run")
                } else {
                    (Icon::Pause, "Pause the run")
                };
                cx.out.on(widgets::tool(ui, icon, name), TogglePause);
            }
            widgets::icon(ui, Icon::CirclePlay, tokens.good);
            let reason = run.pause_reason.as_ref().map(|it| format!(" Paused: {}", it.words));
            let time = widgets::time(run.time());
            widgets::aside(
                ui,
                format!("Under way in the run, at {time}.{}", reason.unwrap_or_default()),
            );
        })
    });
}

pub(super) fn advance(cx: &mut CommandContext<'_>, seconds: f32) {
    let (is_shown, games) = (cx.model.workspace == WorkspaceId::BEHAVIORS, &mut cx.model.games);
    let Some(run) = games.run.as_mut().filter(|run| is_shown && can_play(run) && !run.paused)
    else {
        return;
    };
    run.elapse(seconds);
    let played = run.catch_up(&games.breakpoints, false);
    if run.needs_frame() {
        cx.egui.request_repaint();
    }
    if let Err(error) = played {
        cx.report(error);
    }
}

#[derive(Clone)]
struct TogglePause;

impl Request for TogglePause {
    type Workspace = BehaviorsWorkspace;

    fn carry_out(
        self,
        workspace: &mut BehaviorsWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        if let Some(run) = &mut cx.model.games.run {
            let paused = !run.paused;
            run.set_paused(paused);
            workspace.plays_run = !paused;
        }
        Ok(())
    }
}
