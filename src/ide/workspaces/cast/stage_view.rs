//! The middle of the workspace: the scene as it plays, under the controls that play it.

use egui::Ui;
use lucide_icons::Icon;

use super::{
    CastState, Selected,
    commands::{CastDialog, CastEdit},
    run::{Playback, SPEEDS, SceneRun},
};
use crate::{
    editing::cast::OpenCast,
    game::Name,
    ide::{
        context::ViewContext,
        games::stage,
        model::error_text,
        picture::{Board, Camera},
        scenes::SceneCommand,
        theme::Tokens,
        widgets,
        workspace::WorkspaceId,
    },
};

pub fn show(ui: &mut Ui, cx: ViewContext<'_, CastState>, camera: &mut Camera) {
    let ViewContext { model, state, out, .. } = cx;
    if let Some((cast, run)) = state.cast().zip(state.run.as_ref()) {
        widgets::toolbar(ui, "cast transport", |ui| playback(ui, cx, cast, run));
        return widgets::canvas(ui, |ui| picture(ui, cx, cast, run, camera));
    }
    let guard_post = |ui: &mut Ui| {
        out.on(widgets::button(ui, Icon::Shield, "Open the guard post"), CastEdit::OpenGuardPost)
    };
    widgets::canvas(ui, |ui| match &state.open {
        Some(Err(error)) => {
            widgets::empty(
                ui,
                Icon::CircleAlert,
                "This file cannot be read",
                &error_text(Some(model), error),
                |_| {},
            );
        }
        Some(Ok(cast)) if cast.scene.is_some() => {
            let advice = "Its roles can be edited, and it will play once its things are in order.";
            widgets::empty(ui, Icon::TriangleAlert, "This scene has a problem", advice, |ui| {
                out.on(widgets::primary(ui, Icon::Armchair, "Mend the scene"), WorkspaceId::SCENES);
            });
        }
        Some(Ok(_)) => {
            let advice = "Make roles from your library's goals and cast characters in them. Then export the cast, and \
                          run it in your game with playact serve or the embedded Troupe.";
            widgets::empty(ui, Icon::Users, "This cast plays in your own game", advice, |ui| {
                out.on(widgets::primary(ui, Icon::Download, "Export the cast"), CastDialog::Export);
            });
        }
        None => {
            let advice =
                "A cast gives characters roles, which decide what goal each pursues and when.";
            widgets::empty(ui, Icon::Users, "No cast yet", advice, |ui| {
                if model.project.adapter().has_scenes() {
                    out.on(widgets::primary(ui, Icon::Plus, "Make a scene"), SceneCommand::New);
                } else {
                    out.on(widgets::primary(ui, Icon::Plus, "Make a cast"), CastEdit::New);
                }
                guard_post(ui);
            });
        }
    });
}

fn playback(
    ui: &mut Ui,
    ViewContext { state, out, .. }: ViewContext<'_, CastState>,
    cast: &OpenCast,
    run: &SceneRun,
) {
    let settings = &state.playback;
    let (icon, word) = if settings.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    let leading = |ui: &mut Ui| {
        out.on(widgets::primary(ui, icon, word), Playback::Toggle);
        out.on(widgets::tool(ui, Icon::StepForward, "Go to the next happening"), Playback::Next);
        out.on(widgets::tool(ui, Icon::RotateCcw, "Begin the scene again"), Playback::Restart);
        let tip = format!("Begin again with other luck. The seed is now {}.", settings.seed);
        out.on(
            widgets::tool_with_tip(ui, Icon::Dices, "Begin again with other luck", &tip),
            Playback::Reseed,
        );
        let speed = widgets::segments(
            ui,
            &settings.speed,
            SPEEDS.map(|speed| (speed, format!("{speed}×"))),
        );
        if let Some(speed) = speed {
            out.send(Playback::Speed(speed));
        }
        widgets::aside(ui, format!("Tick {}", run.stage.time()));
    };
    widgets::ends(ui, leading, |ui| {
        out.on(widgets::tool(ui, Icon::Download, "Export the cast"), CastDialog::Export);
        let perform = SceneCommand::Perform(Some(cast.path.clone()), None);
        out.on(widgets::tool(ui, Icon::Gamepad2, "Join in as a character"), perform);
    });
    if settings.playing {
        ui.ctx().request_repaint();
    }
}

fn picture(
    ui: &mut Ui,
    ViewContext { state, out, .. }: ViewContext<'_, CastState>,
    cast: &OpenCast,
    run: &SceneRun,
    camera: &mut Camera,
) {
    let tokens = Tokens::of(ui);
    let mut scene = stage::paint(&run.stage, run.share, tokens);
    let board = Board::sense(ui, "The scene", &scene, camera, |id: &Name| {
        format!("{} on stage", run.stage.title(id))
    });
    if let Some((actor, at)) =
        state.actor().and_then(|actor| Some((actor, scene.anchor_of(actor)?)))
    {
        let portrait = run.performance.troupe().snapshot(actor).ok();
        let partner = portrait
            .and_then(|portrait| scene.anchor_of(portrait.stack.first()?.partner.as_ref()?));
        if let Some(partner) = partner {
            scene.ring(partner, tokens.good);
        }
        scene.brackets(at, tokens.accent);
    }
    board.paint(ui, &scene);
    let clicked =
        board.click.and_then(|click| click.entity).filter(|id| cast.characters().contains(id));
    if let Some(actor) = clicked {
        out.send(CastEdit::Select(Selected::Actor(actor)));
    }
}
