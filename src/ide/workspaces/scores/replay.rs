//! A recorded level of an outside game, moment by moment.

use std::sync::Arc;

use egui::{Slider, Ui};
use lucide_icons::Icon;

use super::ScoresCommand;
use crate::{
    environment::Recording,
    game::{Game, Name},
    ide::{
        context::ViewContext,
        picture::{Board, Camera, MomentPicture},
        play::board,
        theme::Tokens,
        widgets,
    },
    index::EntityLabels,
    live::PauseReason,
};

/// A recording's time has no known unit, so it is played at a steady rate.
const ENTRIES_A_SECOND: f32 = 10.0;

pub(super) struct Replay {
    pub game: Arc<Game>,
    title: String,
    level: u64,
    recording: Arc<Recording>,
    labels: Arc<EntityLabels>,
    camera: Camera,
    /// The index of the entry that is shown, with the share of its time that has passed.
    position: f32,
    is_playing: bool,
    /// An entry, an actor that is ringed in it, and why.
    remark: Option<(usize, Name, String)>,
}

impl Replay {
    pub fn new(title: String, game: Arc<Game>, level: u64, recording: Arc<Recording>) -> Self {
        let labels = Arc::new(EntityLabels::of(&recording.entries));
        let (camera, position, remark) = Default::default();
        Self { game, title, level, recording, labels, camera, position, is_playing: true, remark }
    }

    /// Pauses at a time, with `words` about an actor.
    pub fn point_out(&mut self, time: f64, actor: Name, words: String) {
        let entry = self.recording.entries.partition_point(|entry| entry.tick.time < time);
        (self.position, self.is_playing) = (entry as f32, false);
        self.remark = Some((entry, actor, words));
    }

    /// The level, the time that is shown, and what to say when a run gets there.
    pub fn moment(&self) -> Option<(u64, f64, PauseReason)> {
        let index = self.position as usize;
        let reason = match self.remark.clone().filter(|(at, ..)| *at == index) {
            Some((_, actor, words)) => PauseReason { words, actor: Some(actor) },
            None => PauseReason { words: "This is the moment that you chose".into(), actor: None },
        };
        Some((self.level, self.recording.entries.get(index)?.tick.time, reason))
    }

    pub fn show(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let last = self.recording.entries.len().saturating_sub(1);
        if self.is_playing {
            self.position += ui.input(|input| input.stable_dt).min(0.25) * ENTRIES_A_SECOND;
            self.is_playing = self.position < last as f32;
            ui.ctx().request_repaint();
        }
        self.position = self.position.min(last as f32);
        widgets::toolbar(ui, "replay", |ui| self.toolbar(ui, cx, last));
        widgets::canvas(ui, |ui| self.picture(ui));
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: ViewContext<'_>, last: usize) {
        cx.out.on(widgets::button(ui, Icon::ArrowLeft, "Back"), ScoresCommand::CloseReplay);
        widgets::title(ui, &self.title);
        let run = widgets::button(ui, Icon::Gamepad2, "Take over here").on_hover_text(
            "Your game plays this level again in Rehearse, and pauses at this moment",
        );
        cx.out.on(run, ScoresCommand::RunToMoment);
        let (icon, name) =
            if self.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        if widgets::tool(ui, icon, name).clicked() {
            self.is_playing = !self.is_playing;
            if self.position >= last as f32 {
                self.position = 0.0;
            }
        }
        let mut entry = self.position as usize;
        ui.spacing_mut().slider_width = ui.available_width().max(30.0);
        let slider = Slider::new(&mut entry, 0..=last).show_value(false).trailing_fill(true);
        if ui.add(slider).accessible_name("Moment of the level").changed() {
            (self.position, self.is_playing) = (entry as f32, false);
        }
    }

    fn picture(&mut self, ui: &mut Ui) {
        let (index, tokens) = (self.position as usize, Tokens::of(ui));
        let Some(entry) = self.recording.entries.get(index) else { return };
        let remark = self.remark.as_ref().filter(|(at, ..)| *at == index);
        let mut words = vec![format!("Time {}", widgets::time(entry.tick.time))];
        match remark {
            Some((.., remark)) => words.push(remark.clone()),
            None => words.extend(entry.actions.iter().map(|shown| {
                let action = self.labels.action(&self.game, &shown.action);
                format!("{}: {action}", self.labels.label(&shown.action.actor))
            })),
        }
        board::footer(ui, |ui| drop(widgets::aside(ui, words.join("  ·  "))));
        let moment = MomentPicture {
            game: self.game.clone(),
            labels: self.labels.clone(),
            state: entry.tick.state.clone(),
            action: entry.actions.first().map(|shown| shown.action.clone()),
            screenshot: None,
        };
        let mut scene = moment.scene(tokens);
        if let Some(at) = remark.and_then(|(_, actor, _)| scene.anchor_of(actor)) {
            scene.ring(at, tokens.keyword);
        }
        let board = Board::sense(ui, "Level", &scene, &mut self.camera, |id| self.labels.label(id));
        board.paint(ui, &scene);
    }
}
