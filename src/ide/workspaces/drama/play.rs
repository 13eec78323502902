//! The drama on the stage: the author plays the hero, and watches the manager at work.

use std::{path::PathBuf, sync::Arc};

use egui::Ui;
use lucide_icons::Icon;

use super::{
    DramaState, DramaWorkspace, ID, canvas, fields, files::DramaFileCommand,
    measuring::QUICK_BUDGET, staging, state::DramaPage,
};
use crate::{
    adapter,
    drama::{DramaFile, Search, tree::Tree},
    embed::{DramaManager, DramaPolicy},
    game::{Error, Name},
    ide::{
        conduct,
        context::{CommandContext, ViewContext},
        games::stage,
        model::Model,
        picture::{Board, Camera},
        theme::{ROW, Tokens},
        widgets,
        workspace::Request,
    },
    library::Library,
    load::drama::POLICY_ENDING,
    project::{Progress, files, scenes::named_library},
    sandbox::{
        self,
        drama::{DramaPerformance, LogEntry},
        stage::TICKS_PER_SECOND,
    },
    wording::Conduct,
};

/// Faster than the stage's usual speed, since walking through a dungeon takes long.
const PACE: f32 = 1.5;
const PREPARING: &str = "Preparing the manager";

#[derive(Default)]
pub(super) struct PlayState {
    manager: Manager,
    performance: Option<DramaPerformance>,
    /// How far it is from the last tick to the next.
    share: f32,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Manager {
    #[default]
    Search,
    None,
    Policy(PathBuf),
}

#[derive(Clone)]
pub(super) enum DramaPlayback {
    Choose(Manager),
    Start,
    Stop,
    Walk([i32; 2]),
    Approach(Name),
    Relent,
}

impl Request for DramaPlayback {
    type Workspace = DramaWorkspace;

    fn carry_out(
        self,
        workspace: &mut DramaWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let playing = &mut workspace.state.playing;
        match (self, &mut playing.performance) {
            (Self::Choose(manager), performance) => {
                playing.manager = manager;
                if performance.is_some() { start(&mut workspace.state, cx) } else { Ok(()) }
            }
            (Self::Start, _) => start(&mut workspace.state, cx),
            (Self::Stop, performance) => {
                *performance = None;
                Ok(())
            }
            (Self::Walk(cell), Some(performance)) => performance.walk(cell),
            (Self::Approach(id), Some(performance)) => performance.approach(&id),
            (Self::Relent, Some(performance)) => {
                performance.relent();
                Ok(())
            }
            (_, None) => Ok(()),
        }
    }
}

fn start(state: &mut DramaState, cx: &mut CommandContext<'_>) -> Result<(), Error> {
    let model = &mut *cx.model;
    state.page = DramaPage::Play;
    let (drama, project) = (state.drama()?, &model.project);
    let name = &drama.file().name;
    let staged = state
        .staged
        .as_ref()
        .ok_or_else(|| Error::new(format!("{name} has no scene; choose one in the inspector")));
    let scene = staged?.scene.clone();
    // A drama whose actions have no goals needs no behaviors.
    let none = || scene.library.is_none().then(|| Arc::new(Library::empty(sandbox::stage::game())));
    let library = named_library(project, &scene)
        .filter(|it| adapter::of(&it.game.name).has_scenes())
        .or_else(none);
    let library = library.ok_or_else(|| {
        Error::new(format!("the scene {} needs a library of the stage", scene.name))
    })?;
    let ready = match &state.playing.manager {
        Manager::Search => None,
        Manager::None => Some(DramaPolicy::None),
        Manager::Policy(path) => {
            let tree = Tree::from_json(project.text(path).map_or("", |text| text), &drama);
            Some(DramaPolicy::Tree(tree.map_err(|error| error.in_file(project.shorten(path)))?))
        }
    };
    let work = move |progress: &Progress| {
        let search = || {
            crate::ide::threads::for_job(progress, |workers| {
                Search::new(&drama, QUICK_BUDGET, workers).map_err(Error::new)
            })
            .map(DramaPolicy::Search)
        };
        let manager = DramaManager::new(drama.clone(), ready.map_or_else(search, Ok)?);
        DramaPerformance::new(&scene, library, manager)
            .map_err(|error| error.at(format!("scene {}", scene.name)))
    };
    cx.cancel_named(PREPARING);
    cx.in_background_for(PREPARING, work, |DramaWorkspace { state, .. }, _, performance| {
        if state.is_current(&performance.drama) {
            state.playing.performance = Some(performance);
        }
        Ok(())
    });
    Ok(())
}

/// The stage runs only while somebody on it is doing something, so a window left alone is idle.
pub(super) fn advance(state: &mut DramaState, model: &Model, seconds: f32) {
    if model.workspace != ID || state.page != DramaPage::Play {
        return;
    }
    let PlayState { performance: Some(performance), share, .. } = &mut state.playing else {
        return;
    };
    *share += seconds * PACE * TICKS_PER_SECOND as f32;
    while *share >= 1.0 && !performance.is_at_rest() {
        performance.step();
        *share -= 1.0;
    }
    *share = share.min(1.0);
}

pub(super) fn show(
    ui: &mut Ui,
    ViewContext { state, out, jobs, .. }: ViewContext<'_, DramaState>,
    camera: &mut Camera,
) {
    let PlayState { performance: Some(performance), share, .. } = &state.playing else {
        let is_staged = state.staged.is_some();
        let advice = match is_staged {
            true => {
                "Play the hero yourself. The manager sends characters to you, and hides or moves what you seek."
            }
            false => {
                "Choose a scene for this drama in the inspector. The sample dungeon-small comes with one."
            }
        };
        return widgets::empty(ui, Icon::Gamepad2, "Play it on the stage", advice, |ui| {
            match is_staged {
                true if jobs.iter().any(|job| job.name == PREPARING) => {
                    drop(widgets::note(ui, "The manager is rehearsing…"))
                }
                true => out
                    .on(widgets::primary(ui, Icon::Play, "Begin the story"), DramaPlayback::Start),
                false => out.on(
                    widgets::button(ui, Icon::Castle, "Open dungeon-small"),
                    DramaFileCommand::Samples,
                ),
            }
        });
    };
    canvas::caption(
        ui,
        "Click the floor to walk, a thing to take or use it, and a character to go up to it.",
    );
    let tokens = Tokens::of(ui);
    let mut picture = stage::paint(&performance.stage, *share, tokens);
    for thing in performance.manager.available().filter_map(|point| performance.thing(point)) {
        if let Some(at) = picture.anchor_of(thing) {
            picture.ring(at, tokens.warning);
        }
    }
    let hero = performance.stage.id(performance.player);
    if let Some(at) = picture.anchor_of(hero) {
        picture.brackets(at, tokens.keyword);
    }
    let board = Board::sense(ui, "The stage", &picture, camera, |id| performance.stage.title(id));
    board.paint(ui, &picture);
    if let Some((id, response)) = board.hovered {
        response.on_hover_text(performance.stage.title(&id));
    }
    if let Some(click) = board.click.filter(|click| click.entity.as_ref() != Some(hero)) {
        out.send(click.entity.map_or_else(
            || DramaPlayback::Walk(picture.position(click.at).cell()),
            DramaPlayback::Approach,
        ));
    }
    if !performance.is_at_rest() || *share < 1.0 {
        ui.ctx().request_repaint();
    }
}

pub(super) fn inspect(
    ui: &mut Ui,
    cx @ ViewContext { model, state, out, .. }: ViewContext<'_, DramaState>,
    file: &DramaFile,
) {
    let (PlayState { manager, performance, .. }, tokens) = (&state.playing, Tokens::of(ui));
    let restart = |ui: &mut Ui| {
        if performance.is_some() {
            out.on(
                widgets::tool(ui, Icon::Square, "Stop, and change the staging"),
                DramaPlayback::Stop,
            );
            out.on(widgets::tool(ui, Icon::RotateCcw, "Begin again"), DramaPlayback::Start);
        }
    };
    widgets::section_with(ui, "Performance", restart, |ui| {
        let words = |manager: &Manager| match manager {
            Manager::Search => "the search".into(),
            Manager::None => "none".into(),
            Manager::Policy(path) => files::stem(path).trim_end_matches(".policy").to_string(),
        };
        let kept =
            model.project.texts(POLICY_ENDING).map(|policy| Manager::Policy(policy.path.clone()));
        let choices = [Manager::Search, Manager::None]
            .into_iter()
            .chain(kept)
            .map(|it| (it.clone(), words(&it)));
        if let Some(it) = fields::pick(ui, "Manager", &words(manager), choices) {
            out.send(DramaPlayback::Choose(it));
        }
        if performance.as_ref().is_some_and(|performance| !state.is_current(&performance.drama)) {
            widgets::warning(ui, "The drama has changed. Begin again to play the new one.");
        }
    });
    let Some(performance) = performance else { return staging::show(ui, cx, file) };
    let (manager, file) = (&performance.manager, performance.drama.file());
    let title_of = |name: &str| {
        file.point(name).map_or(name.into(), |point| canvas::title(&file.points[point]))
    };
    widgets::section(ui, if manager.is_over() { "The end" } else { "What you can do" }, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        if let Some(quality) = manager.quality() {
            ui.label(format!("This story's quality is {quality:.3}."));
            for score in manager.scores() {
                ui.horizontal(|ui| {
                    widgets::entry(
                        ui,
                        &score.feature.replace('_', " "),
                        &format!("{:.2}", score.value),
                    )
                });
            }
        }
        for name in manager.available() {
            let title = title_of(name);
            match performance.thing(name) {
                Some(thing) => {
                    let row = widgets::row(ui, &format!("Go for {name}"), false, ROW, |ui| {
                        widgets::entry(ui, &title, &performance.stage.title(thing))
                    });
                    out.on(row, DramaPlayback::Approach(thing.clone()));
                }
                None => drop(ui.add(egui::Label::new(title).wrap())),
            }
        }
        if !manager.is_over() && !manager.course().denied().is_empty() {
            ui.add_space(6.0);
            out.on(widgets::button(ui, Icon::LockOpen, "I am stuck"), DramaPlayback::Relent);
        }
    });
    let DramaPerformance { stage, pursuits, player, .. } = performance;
    conduct::ask(ui, stage.others(*player), |actor| {
        let reason = match performance.action_of(stage.who(actor)?) {
            Some(action) => format!(
                "The manager sent it, with {}, for “{}”.",
                action.name,
                title_of(&action.point)
            ),
            None => "The manager has given it nothing to do now.".into(),
        };
        Some(Conduct::on_stage(stage, pursuits, actor, reason))
    });
    widgets::section(ui, "The story so far, latest first", |ui| {
        for beat in performance.beats.iter().rev() {
            let (icon, colour, words) = match beat {
                LogEntry::Happened(point) => {
                    (Icon::Check, tokens.good, canvas::title(&file.points[*point]))
                }
                LogEntry::Took(action) => {
                    let action = &file.actions[*action];
                    (
                        canvas::effect_icon(action.does),
                        tokens.keyword,
                        format!("The manager: {}", action.name),
                    )
                }
                LogEntry::Lapsed(point) => (
                    Icon::Hourglass,
                    tokens.weak,
                    format!("Possible again: {}", canvas::title(&file.points[*point])),
                ),
                LogEntry::Fault(words) => (Icon::TriangleAlert, tokens.bad, words.clone()),
            };
            ui.horizontal_top(|ui| {
                widgets::icon(ui, icon, colour);
                ui.add(egui::Label::new(words).wrap());
            });
        }
        if performance.beats.is_empty() {
            widgets::note(ui, "Nothing has happened yet. Click something with a ring around it.");
        }
    });
}
