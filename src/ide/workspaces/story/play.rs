//! Going through a story: step by step, or as the player on the stage.

use std::{sync::Arc, time::Duration};

use egui::{Align2, Panel, RichText, Ui};
use lucide_icons::Icon;

use super::{StoryState, StoryWorkspace, bad_list, open::StoryAnalysis, view::BAD_LIST};
use crate::{
    game::{Error, Name},
    ide::{
        command::Command,
        context::{CommandContext, ViewContext},
        games::stage,
        picture::{Board, Camera},
        theme::Tokens,
        widgets,
        workspace::Request,
    },
    library::Library,
    project::{
        Progress, Project,
        scenes::{named_library, named_scene},
    },
    sandbox::{
        stage::{Cell, Kind, Scene, TICKS_PER_SECOND},
        story::{Session, StagedStory},
    },
    story::{ActId, StoryFile},
};

#[derive(Clone)]
pub(super) enum StoryPlayback {
    /// Takes the story to the stage, or pauses or resumes it there.
    Toggle,
    Reset,
    Try(ActId),
    Cue(ActId),
    Walk(Cell),
}

/// The scene that a story is played in, and the behaviors of its characters.
pub fn setting(project: &Project, file: &StoryFile) -> Result<(Scene, Arc<Library>), Error> {
    let name = file
        .scene
        .as_ref()
        .ok_or_else(|| Error::new("the story has no scene; choose one in the inspector"))?;
    let scene = named_scene(project, name)?;

    let library = named_library(project, &scene)
        .ok_or_else(|| Error::new(format!("the scene {name} has no library; learn one first")))?;
    Ok((scene, library))
}

impl Request for StoryPlayback {
    type Workspace = StoryWorkspace;

    fn carry_out(
        self,
        workspace: &mut StoryWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (state, project) = (&mut workspace.state, &cx.model.project);
        let Some(open) = &mut state.open else { return Ok(()) };
        let soundness = open.valid_analysis().map(drop);
        let is_worked_out = open.is_read
            && open.analysis.as_ref().is_some_and(|analysis| analysis.suspense.is_some());
        if matches!(self, Self::Reset) && !is_worked_out {
            // This makes the jobs that the author cancelled start again.
            open.jobs.clear();
        }
        let Some(StoryAnalysis { story, session, .. }) = &mut open.analysis else { return Ok(()) };
        match self {
            Self::Toggle if session.show.is_some() && !session.is_over() => {
                state.is_running ^= true
            }
            Self::Toggle => {
                let (scene, library) = soundness.and_then(|()| setting(project, &story.file))?;
                (*session, state.is_running) =
                    (Session::on_stage(story.clone(), &scene, library)?, true);
                cx.send(Command::ShowPanel(BAD_LIST));
            }
            Self::Reset => (*session, state.is_running) = (Session::new(story.clone()), false),
            Self::Try(act) => {
                (session.requested_act, state.is_running) = (Some(act), session.show.is_some())
            }
            Self::Cue(act) => session.cue(act),
            Self::Walk(to) => {
                session.walk(to);
                state.is_running = true;
            }
        }
        Ok(())
    }
}

pub fn advance(state: &mut StoryState, cx: &mut CommandContext<'_>, seconds: f32) {
    let Some(StoryAnalysis { session, .. }) =
        state.open.as_mut().and_then(|open| open.analysis.as_mut())
    else {
        return;
    };
    if session.show.is_none() {
        session.step();
    } else if state.is_running {
        state.share += seconds * TICKS_PER_SECOND as f32;
        for _ in 0..state.share as u32 {
            session.step();
        }
        (state.share, state.is_running) = (state.share.fract(), !session.is_over());
        cx.egui.request_repaint();
    }
    if session.requested_act.is_some() && session.show.is_none() {
        cx.egui.request_repaint_after(Duration::from_millis(50));
    }
    if let Some(speculation) = session.mediator.speculation() {
        let run = move |progress: &Progress| {
            speculation.run(&progress.cancelled);
            Ok(())
        };
        cx.in_background("Planning ahead", run, |_, ()| Ok(()));
    }
}

#[derive(Default)]
pub struct StageView {
    camera: Camera,
    /// The thing whose actions are offered.
    focus: Option<Name>,
}

impl StageView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_, StoryState>,
        analysis: &StoryAnalysis,
        show: &StagedStory,
    ) {
        let (tokens, StoryAnalysis { story, session, .. }) = (Tokens::of(ui), analysis);
        let frame = tokens.panel_frame(egui::Margin::symmetric(12, 0));
        Panel::bottom("caption").exact_size(32.0).resizable(false).frame(frame).show(ui, |ui| {
            ui.horizontal_centered(|ui| caption(ui, analysis));
        });
        let about = |id: &Name| -> Vec<ActId> {
            let acts = session.mediator.choices().iter().map(|choice| choice.act);
            acts.filter(|act| {
                story.task.act(*act).args[1..].iter().any(|object| story.entity(*object) == id)
            })
            .collect()
        };
        widgets::canvas(ui, |ui| {
            let mut picture = stage::paint(&show.stage, cx.state.share, tokens);
            let board =
                Board::sense(ui, "Stage", &picture, &mut self.camera, |id| show.stage.title(id));
            if let Some(click) = &board.click {
                let is_thing = |id: &Name| {
                    show.stage.entity(id).is_some_and(|it| it.kind != Kind::Room.as_str())
                };
                self.focus =
                    click.entity.clone().filter(|id| is_thing(id) && !about(id).is_empty());
                if self.focus.is_none() {
                    cx.out.send(StoryPlayback::Walk(picture.position(click.at).cell()));
                }
            }
            let offers = self.focus.as_ref().map(about).unwrap_or_default();
            let marks = [
                (Some(show.stage.id(show.player)), tokens.accent),
                (self.focus.as_ref().filter(|_| !offers.is_empty()), tokens.warning),
            ];
            for (id, colour) in marks {
                if let Some(at) = id.and_then(|id| picture.anchor_of(id)) {
                    picture.brackets(at, colour);
                }
            }
            board.paint(ui, &picture);
            if offers.is_empty() {
                return;
            }
            widgets::overlay(ui, "offers", board.response.rect, Align2::CENTER_BOTTOM, |ui| {
                ui.vertical(|ui| {
                    for act in offers {
                        if widgets::button(ui, Icon::Hand, &story.sentence(act)).clicked() {
                            cx.out.send(StoryPlayback::Try(act));
                            self.focus = None;
                        }
                    }
                });
            });
        });
    }
}

fn caption(ui: &mut Ui, StoryAnalysis { story, session, .. }: &StoryAnalysis) {
    let tokens = Tokens::of(ui);
    let last = session.log.last();
    let (icon, colour) = bad_list::sign(last.and_then(|it| it.ruling), tokens);
    let words = last.map_or("Click the floor to walk, or a thing to act on it.".into(), |it| {
        story.sentence(it.act)
    });
    let leading = |ui: &mut Ui| {
        widgets::icon(ui, if last.is_some() { icon } else { Icon::MousePointerClick }, colour);
        ui.add(egui::Label::new(words).truncate());
    };
    widgets::ends(ui, leading, |ui| {
        if session.is_over() {
            ui.label(RichText::new("The end").color(tokens.good));
        } else if session.mediator.course().trouble().is_some() {
            ui.label(RichText::new("The ending is lost").color(tokens.bad));
        }
    });
}
