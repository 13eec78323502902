//! What the views show: the project, the one selection, and what is worked out from those.

mod demonstration;
mod lanes;
mod live;
mod reading;
mod selection;
mod study;

use std::path::PathBuf;

use lucide_icons::Icon;

pub use demonstration::Demonstration;
pub use lanes::{Bar, Lane, Lanes, Subject};
pub use live::{Live, SPEEDS};
pub use reading::Reading;
pub use selection::Selection;
pub use study::{Row, Study};

use super::picture::{Moment, Screenshot};
use crate::{
    exchange::microrts::{BUILT_IN_MAPS, load_map},
    game::{Error, Game},
    project::{Document, Project, files},
    sandbox::rts::{Entrant, Map, Played, Player, Script, Side},
    trace::{Shown, Trace},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workspace {
    Demonstrate,
    Annotate,
    Behaviors,
    Rehearse,
}

impl Workspace {
    /// In the order of the work.
    pub const ALL: [Self; 4] = [Self::Demonstrate, Self::Annotate, Self::Behaviors, Self::Rehearse];

    pub fn label(self) -> (Icon, &'static str) {
        match self {
            Self::Demonstrate => (Icon::Gamepad2, "Demonstrate"),
            Self::Annotate => (Icon::Tags, "Annotate"),
            Self::Behaviors => (Icon::Workflow, "Behaviors"),
            Self::Rehearse => (Icon::CirclePlay, "Rehearse"),
        }
    }

    /// The others show a game as it is played.
    pub fn shows_trace(self) -> bool {
        matches!(self, Self::Annotate | Self::Behaviors)
    }

    /// An outside game is played in its own program.
    pub fn suits(self, project: &Project) -> bool {
        project.is_playable() || self.shows_trace()
    }
}

/// The terms of a game of the RTS.
#[derive(Clone, Debug)]
pub struct Setup {
    pub map: Map,
    pub opponent: Opponent,
    pub side: Side,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opponent {
    Script(Script),
    Library(PathBuf),
}

impl Opponent {
    pub fn name(&self) -> String {
        match self {
            Self::Script(script) => script.name().into(),
            Self::Library(path) => format!("{} (learned)", files::stem(path)),
        }
    }

    pub fn entrant(&self, project: &Project) -> Result<Entrant, Error> {
        let player = match self {
            Self::Script(script) => Player::Script(*script),
            Self::Library(path) => {
                let gone = || Error::new("this library is no longer in the project").in_file(path.display());
                Player::Library(project.library(path).ok_or_else(gone)?.content.clone())
            }
        };
        Ok(Entrant { name: self.name(), player })
    }
}

/// How a library fared on every map.
pub struct Scores {
    pub library: std::sync::Arc<crate::library::Library>,
    pub opponent: Opponent,
    pub games: Vec<Played>,
}

pub struct Model {
    pub project: Project,
    pub workspace: Workspace,
    pub selection: Selection,
    /// Of the selected trace.
    pub study: Option<Study>,
    /// Of the selected library.
    pub reading: Option<Reading>,
    /// For demonstrating, and for rehearsing.
    setups: [Setup; 2],
    pub demonstration: Option<Demonstration>,
    pub run: Option<Live>,
    pub scores: Option<Scores>,
}

impl Model {
    pub fn new(project: Project) -> Result<Self, Error> {
        let setup = |map: usize| {
            let (map, opponent) = (load_map(BUILT_IN_MAPS[map].0)?, Opponent::Script(Script::Passive));
            Ok::<_, Error>(Setup { map, opponent, side: 0 })
        };
        let begins = project.is_playable() && project.traces().next().is_none();
        let mut model = Self {
            workspace: if begins { Workspace::Demonstrate } else { Workspace::Annotate },
            project,
            selection: Selection::default(),
            study: None,
            reading: None,
            setups: [setup(0)?, setup(1)?],
            demonstration: None,
            run: None,
            scores: None,
        };
        model.refresh();
        Ok(model)
    }

    pub fn game(&self) -> &Game {
        self.project.game()
    }

    pub fn setup(&self) -> &Setup {
        &self.setups[usize::from(self.workspace == Workspace::Rehearse)]
    }

    pub fn setup_mut(&mut self) -> &mut Setup {
        &mut self.setups[usize::from(self.workspace == Workspace::Rehearse)]
    }

    /// The built-in maps by name, and the project's by path.
    pub fn maps(&self) -> impl Iterator<Item = PathBuf> {
        BUILT_IN_MAPS.iter().map(|(name, _)| name.into()).chain(self.project.maps().iter().cloned())
    }

    /// The game in the workspace that is shown.
    pub fn live(&self) -> Option<&Live> {
        match self.workspace {
            Workspace::Demonstrate => self.demonstration.as_ref().map(|demonstration| &demonstration.live),
            Workspace::Rehearse => self.run.as_ref(),
            _ => None,
        }
    }

    pub fn live_mut(&mut self) -> Option<&mut Live> {
        match self.workspace {
            Workspace::Demonstrate => self.demonstration.as_mut().map(|demonstration| &mut demonstration.live),
            Workspace::Rehearse => self.run.as_mut(),
            _ => None,
        }
    }

    pub fn trace(&self) -> Option<&Document<Trace>> {
        self.project.trace(self.selection.trace.as_ref()?)
    }

    /// The selected library, for what cannot be done without one.
    pub fn library(&self) -> Result<&Reading, Error> {
        self.reading.as_ref().ok_or_else(|| Error::new("there is no library yet; learn one first"))
    }

    /// The selected action that is pictured.
    pub fn focused(&self) -> Option<&Shown> {
        Some(self.study.as_ref()?.row(self.selection.focus?)?.shown(&self.trace()?.content))
    }

    /// The picture of an entry of the selected trace, with an action of that entry highlighted.
    pub fn moment(&self, entry: usize, shown: Option<&Shown>) -> Option<Moment> {
        let (trace, study) = (self.trace()?, self.study.as_ref()?);
        let entry = trace.content.entries.get(entry)?;
        let screenshot = |image| Screenshot { project: self.project.folder().into(), trace: trace.path.clone(), image };
        Some(Moment {
            game: self.project.game().clone(),
            roster: study.roster.clone(),
            state: entry.tick.state.clone(),
            action: shown.filter(|shown| entry.actions.contains(shown)).map(|shown| shown.action.clone()),
            screenshot: entry.image.clone().map(screenshot),
        })
    }

    pub fn selected_moment(&self) -> Option<Moment> {
        self.moment(self.selection.entry, self.focused())
    }

    /// Brings the selection, and what is worked out from it, up to date with the project.
    pub fn refresh(&mut self) {
        let Self { project, selection, .. } = self;
        if !self.workspace.suits(project) {
            self.workspace = Workspace::Annotate;
        }
        let trace = selection.trace.as_ref().and_then(|path| project.trace(path)).or_else(|| project.traces().next());
        let same_trace = self.study.as_ref().map(|study| &study.path) == trace.map(|trace| &trace.path);
        let earlier = self.study.take().filter(|_| same_trace);
        self.study = trace.map(|trace| match earlier {
            Some(study) if study.revision == project.revision() => study,
            earlier => Study::of(project, trace, earlier),
        });
        if !same_trace {
            selection.start_on(self.study.as_ref());
        }
        // An edit can renumber the intervals.
        let intervals = self.study.as_ref().map_or(&[][..], |study| &study.outline.intervals);
        selection
            .interval
            .take_if(|place| intervals.get(*place).is_none_or(|it| it.actions.first() != selection.focus.as_ref()));

        let library = selection.library.as_ref().and_then(|path| project.library(path));
        let library = library.or_else(|| project.libraries().next());
        selection.library = library.map(|library| library.path.clone());
        let kept = self.reading.take().filter(|reading| library.is_some_and(|library| reading.is_of(library)));
        if kept.is_none() {
            (self.run, selection.behavior, selection.step) = (None, None, None);
        }
        self.reading = kept.or_else(|| library.map(Reading::of));
    }
}
