//! What a workspace shows, panel by panel.

use egui::Ui;

use super::{
    annotate::AnnotateView, behaviors::BehaviorsView, cast::CastView, command::Desk,
    demonstrate::DemonstrateView, drama::DramaView, levels::LevelsView, model::Workspace,
    pins::PinsView, rehearse::RehearseView, scores::ScoresView, stage::ScenesView,
    story::StoryView, timeline::Timeline,
};

pub trait View {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>);

    /// It is scrolled for the view.
    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>);

    /// Further panels that the author can dock anywhere, each with its title and its usual place.
    fn panels(&self) -> &'static [(&'static str, Place)] {
        &[]
    }

    fn panel(&mut self, _title: &str, _: &mut Ui, _: Desk<'_>) {}
}

/// Where a panel is until the author moves it. Panels of one place are tabs of one another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// To the right of the centre, with this share of their room.
    Beside(f32),
    Below,
    WithInspector,
}

#[derive(Default)]
pub struct Views {
    pub demonstrate: DemonstrateView,
    pub annotate: AnnotateView,
    pub behaviors: BehaviorsView,
    pub rehearse: RehearseView,
    pub scores: ScoresView,
    pub levels: LevelsView,
    pub scenes: ScenesView,
    pub cast: CastView,
    pub story: StoryView,
    pub drama: DramaView,
    pub timeline: Timeline,
    pub pins: PinsView,
}

impl Views {
    pub fn of(&mut self, workspace: Workspace) -> &mut dyn View {
        match workspace {
            Workspace::Demonstrate => &mut self.demonstrate,
            Workspace::Annotate => &mut self.annotate,
            Workspace::Behaviors => &mut self.behaviors,
            Workspace::Rehearse => &mut self.rehearse,
            Workspace::Scores => &mut self.scores,
            Workspace::Levels => &mut self.levels,
            Workspace::Scenes => &mut self.scenes,
            Workspace::Cast => &mut self.cast,
            Workspace::Story => &mut self.story,
            Workspace::Drama => &mut self.drama,
        }
    }
}
