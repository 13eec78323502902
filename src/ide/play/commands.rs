//! Commands for the game that is being demonstrated or watched, and its clock.

use std::{path::PathBuf, sync::Arc};

use super::LiveView;
use crate::{
    game::{Action, Error, Name},
    ide::{
        command::Select,
        context::CommandContext,
        games::{self, SetupForm},
        model::Model,
        workspace::WorkspaceId,
    },
    live::{
        DeclaredGoal, GameChange, LiveSession, PlayMode, SPEEDS, SessionInput, StartedGame, Take,
        is_over,
    },
    project::{Document, Edit},
};

/// For the game in the workspace that is shown.
#[derive(Clone)]
pub enum PlayCommand {
    Setup(Arc<dyn SetupForm>),
    /// For the RTS: a built-in map's name, or a map file.
    Map(PathBuf),
    Record {
        name: String,
    },
    /// Saves the recording that is under way, and begins another with this set-up.
    Retake(Arc<dyn SetupForm>),
    Run,
    /// Shows Rehearse, and runs the selected library with this set-up.
    Watch(Arc<dyn SetupForm>),
    /// Ends a recording and shows it in Annotate, or ends a run.
    Finish,
    /// Clears the board of a game that is over.
    Clear,
    /// Closes a recording whose game or level is over.
    CloseTake,
    /// Goes back to the moment before the author's last order.
    UndoOrder,
    /// Shows an earlier moment of the demonstration, by its time.
    Rewind(f64),
    /// Drops what was recorded after the moment that is shown.
    RecordFromHere,
    /// Replaces what the actor is doing.
    Give(Action),
    /// Waits until the actor is free.
    Queue(Action),
    /// Puts a key down, in place of what the actor is doing, and lets time run.
    Press(Action),
    /// Lets go of the key that this actor has down.
    Release(Name),
    Alter(GameChange),
    Declare(DeclaredGoal),
    EndGoal(DeclaredGoal),
    TogglePause,
    /// Whether to pause when one of the author's actors falls idle.
    AwaitOrders(bool),
    Step,
    /// An index into [`SPEEDS`].
    Speed(usize),
    Faster(isize),
}

impl PlayCommand {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        let model = &mut *cx.model;
        match self {
            Self::Setup(setup) => {
                cx.clear_board()?;
                cx.model.set_setup(setup);
            }
            Self::Map(path) => {
                let setup = games::rts::on_map(model, &path)?;
                cx.carry_out(Self::Setup(Arc::new(setup)))?;
            }
            Self::Record { name } => {
                let again = name.clone();
                if !games::of(&model.game().name)
                    .defer_start(cx, Box::new(|| Self::Record { name: again }.into()))
                {
                    cx.record(&name)?;
                }
            }
            Self::UndoOrder => {
                model.reopen_demonstration()?;
                model.live_mut().map_or(Ok(()), |live| live.undo_order())?;
                *cx.status = match model.live().and_then(|live| live.game().remote()) {
                    Some(_) => "Your game cannot go back, but the trace will leave that order out",
                    None => "Undid the last order",
                }
                .into();
            }
            Self::Rewind(time) => {
                if let Some(live) =
                    model.games.demonstration.as_mut().filter(|it| it.take.is_some())
                {
                    live.seek_time(time);
                }
            }
            Self::RecordFromHere => {
                model.live_mut().map_or(Ok(()), |live| live.record_from_here())?
            }
            Self::Retake(setup) => {
                let name = model.games.name.clone();
                cx.end_demonstration()?;
                cx.carry_out(Self::Setup(setup))?;
                cx.record(&name)?;
            }
            Self::Run => {
                if !games::of(&model.game().name).defer_start(cx, Box::new(|| Self::Run.into())) {
                    cx.run(true)?;
                }
            }
            Self::Watch(setup) => {
                cx.carry_out(WorkspaceId::REHEARSE)?;
                cx.carry_out(Self::Setup(setup))?;
                cx.carry_out(Self::Run)?;
            }
            Self::Finish if model.workspace == WorkspaceId::REHEARSE => {
                if model.games.run.as_ref().is_some_and(|run| run.take.is_some()) {
                    return cx.carry_out(super::DebugCommand::HandBack);
                }
                model.games.run = None;
            }
            Self::Finish => {
                cx.end_demonstration()?;
                let model = &mut *cx.model;
                if model.games.demonstration.take().is_some() && model.games.kept.is_some() {
                    model.workspace = WorkspaceId::ANNOTATE;
                }
            }
            Self::Clear => cx.clear_board()?,
            Self::CloseTake if model.workspace == WorkspaceId::REHEARSE => cx.hand_back(true)?,
            Self::CloseTake => cx.end_level()?,
            Self::Give(action) => cx.order(&action, SessionInput::Give),
            Self::Queue(action) => cx.order(&action, SessionInput::Queue),
            Self::Press(key) => {
                cx.order(&key, SessionInput::Press);
                if let Some(live) = cx.model.live_mut() {
                    live.set_paused(false);
                }
            }
            Self::Release(actor) => {
                model.live_mut().map_or(Ok(()), |live| live.input(SessionInput::Release(actor)))?
            }
            Self::Alter(alter) => {
                model.live_mut().map_or(Ok(()), |live| live.input(SessionInput::Alter(alter)))?
            }
            Self::Declare(declared) => cx.declare(declared)?,
            Self::EndGoal(goal) => {
                model.live_mut().map_or(Ok(()), |live| live.input(SessionInput::EndGoal(goal)))?
            }
            Self::TogglePause => {
                if let Some(live) = model.live_mut() {
                    let paused = !live.paused;
                    live.set_paused(paused);
                }
            }
            Self::AwaitOrders(awaits) => model.games.awaits_orders = awaits,
            Self::Step => {
                if let Some(live) = model.live_mut() {
                    live.step();
                }
            }
            Self::Speed(speed) => {
                if let Some(live) = model.live_mut() {
                    live.speed = speed;
                }
            }
            Self::Faster(steps) => {
                if let Some(live) = model.live_mut() {
                    live.speed = live.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
                }
            }
        }
        Ok(())
    }
}

impl CommandContext<'_> {
    fn begin(&mut self, purpose: PlayMode) -> Result<StartedGame, Error> {
        self.release_port()?;
        let model = &mut *self.model;
        let start = model.games.setups[purpose as usize].setup.start(&model.project, purpose)?;
        let ctx = self.egui.clone();
        start
            .game
            .remote()
            .inspect(|remote| remote.wake_with(Arc::new(move || wake_even_if_hidden(&ctx))));
        self.status.clear();
        Ok(start)
    }

    /// Ends whatever a remote game is connected to, since all workspaces have the same port.
    pub fn release_port(&mut self) -> Result<(), Error> {
        let is_remote =
            |live: &Option<LiveView>| live.iter().any(|it| it.game().remote().is_some());
        if is_remote(&self.model.games.demonstration) {
            self.end_demonstration()?;
            self.model.games.demonstration = None;
        }
        if is_remote(&self.model.games.run) {
            self.hand_back(true)?;
            self.model.games.run = None;
        }
        Ok(())
    }

    /// Records or runs a remote game that has been started again, as its last launch was.
    fn follow_relaunch(&mut self) -> Result<(), Error> {
        let Some(start) = self.model.live().and_then(|live| live.relaunched()) else {
            return Ok(());
        };
        self.egui.request_repaint();
        match self.model.purpose() {
            PlayMode::Demonstrate => self.record_game(start, &self.model.games.name.clone()),
            PlayMode::Rehearse => {
                let speed = self.model.games.run.take().map(|last| last.speed);
                self.run_game(start, true, speed)
            }
        }
    }

    fn record(&mut self, name: &str) -> Result<(), Error> {
        self.end_demonstration()?;
        self.model.games.demonstration = None;
        let start = self.begin(PlayMode::Demonstrate)?;
        self.record_game(start, name)
    }

    fn record_game(&mut self, start: StartedGame, name: &str) -> Result<(), Error> {
        let model = &mut *self.model;
        let mut live = LiveSession::new(start.game, model.project.game().clone(), None);
        (model.games.name, model.games.kept) = (name.into(), None);
        // The game starts paused for the first orders, unless it is a remote game that waits for an
        // answer.
        (live.take, live.paused) = (Some(model.new_take()?), live.game().remote().is_none());
        model.games.demonstration = Some(live.into());
        Ok(())
    }

    /// Starts a run, in which the library pursues its goal unless it is only to be tried.
    pub(super) fn run(&mut self, pursues: bool) -> Result<(), Error> {
        self.hand_back(true)?;
        let model = &mut *self.model;
        model.library()?;
        let speed = model.games.run.take().map(|last| last.speed);
        let start = self.begin(PlayMode::Rehearse)?;
        self.run_game(start, pursues, speed)
    }

    fn run_game(
        &mut self,
        start: StartedGame,
        pursues: bool,
        speed: Option<usize>,
    ) -> Result<(), Error> {
        let (model, is_remote) = (&mut *self.model, start.game.remote().is_some());
        let library = model.library()?.library.clone();
        let mut run = LiveSession::run(start, model.project.game().clone(), &library, pursues)?;
        run.speed = speed.unwrap_or(if is_remote { 1 } else { 2 });
        (model.games.run, model.games.library) =
            (Some(run.into()), model.selection.library.clone());
        Ok(())
    }

    /// Gives an order. A refused one is only noted in the status bar, since misclicks are common.
    fn order(&mut self, action: &Action, input: fn(Action) -> SessionInput) {
        let live = self.model.live_mut();
        let refusal = live.and_then(|live| {
            let checked = live.check(action).and_then(|()| live.record_from_here());
            checked.and_then(|()| live.input(input(action.clone()))).err()
        });
        *self.status = refusal.map(|error| format!("No order given: {error}")).unwrap_or_default();
    }

    fn declare(&mut self, DeclaredGoal { goal, actors }: DeclaredGoal) -> Result<(), Error> {
        let Some(live) = self.model.live_mut().filter(|live| live.take.is_some()) else {
            return Ok(());
        };
        live.record_from_here()?;
        let game = live.controller().definition();
        let declared = DeclaredGoal { goal: game.conform_goal(&goal)?, actors };
        let words = live.labels.call(game, &declared.goal);
        *self.status =
            if is_over(game, &live.summary.state, &declared.goal, declared.actors.first()) {
                format!("“{words}” is met already, so it was not declared")
            } else {
                live.input(SessionInput::EndGoal(declared.clone()))?;
                live.input(SessionInput::Declare(declared))?;
                format!("Declared “{words}”")
            };
        Ok(())
    }

    /// Ends the shown workspace's game, unless it is being recorded.
    fn clear_board(&mut self) -> Result<(), Error> {
        if self.model.workspace == WorkspaceId::REHEARSE {
            self.hand_back(true)?;
            self.model.games.run = None;
        } else {
            self.model.games.demonstration.take_if(|live| live.take.is_none());
        }
        Ok(())
    }

    /// Each level of a remote game is a trace of its own.
    fn end_level(&mut self) -> Result<(), Error> {
        self.end_demonstration()?;
        let model = &mut *self.model;
        let Some(first) =
            model.games.demonstration.as_mut().and_then(|live| live.next_level.take())
        else {
            return Ok(());
        };
        let mut take = model.new_take()?;
        take.add(first);
        if let Some(live) = &mut model.games.demonstration {
            live.take = Some(take);
        }
        Ok(())
    }

    /// Ends the demonstration's take, if there is one, and selects its trace.
    fn end_demonstration(&mut self) -> Result<(), Error> {
        let model = &mut *self.model;
        let Some(take) = model.games.demonstration.as_mut().and_then(|live| live.end_take()) else {
            return Ok(());
        };
        *self.status = match take.close(&mut model.project)? {
            Some(path) => {
                let status = format!("Recorded {}", model.project.shorten(&path));
                model.games.kept = Some(path.clone());
                model.select(Select::Trace(path));
                status
            }
            None => "No order was given, so no trace was kept".into(),
        };
        Ok(())
    }

    /// Keeps whatever is being recorded, since the author is leaving the project or its game.
    pub fn close_recording(&mut self) -> Result<(), Error> {
        self.end_demonstration()?;
        let Model { project, games, .. } = &mut *self.model;
        games.demonstration = None;
        let take = games.run.take().and_then(|mut run| run.end_take());
        take.map_or(Ok(()), |take| take.close(project).map(drop))
    }
}

/// Lets time pass in the game that is shown.
pub fn advance(cx: &mut CommandContext<'_>, seconds: f32) {
    games::of(&cx.model.game().name).prepare(cx);
    if let Err(error) = cx.follow_relaunch() {
        cx.report(error);
    }
    let Model { games, workspace, .. } = &*cx.model;
    let all =
        [(&games.demonstration, WorkspaceId::DEMONSTRATE), (&games.run, WorkspaceId::REHEARSE)];
    for (hidden, _) in all.iter().filter(|(_, home)| home != workspace) {
        hidden.as_ref().inspect(|live| live.hold_remote());
    }
    let (breakpoints, awaits_orders) =
        (cx.model.games.breakpoints.clone(), cx.model.games.awaits_orders);
    let Some(live) = cx.model.live_mut() else { return };
    live.elapse(seconds);
    let played = live.catch_up(&breakpoints, awaits_orders);
    let written = live.take.as_mut().map_or(Ok(()), Take::write);
    match live.needs_frame() {
        true if live.game().remote().is_some() => wake_even_if_hidden(cx.egui),
        true => cx.egui.request_repaint(),
        false => {}
    }
    let due =
        (!live.is_seeking()).then(|| std::mem::take(&mut live.deferred)).filter(|_| played.is_ok());
    if live.take.is_some() && (live.ending().is_some() || live.next_level.is_some()) {
        cx.send(PlayCommand::CloseTake);
    }
    for error in [played, written].into_iter().filter_map(Result::err) {
        cx.report(error);
    }
    for command in due.into_iter().flatten() {
        cx.send(command);
    }
}

/// A remote game often covers the window, and must be answered all the same.
fn wake_even_if_hidden(ctx: &egui::Context) {
    ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaintWhileHidden);
}

impl Model {
    /// Records on in a demonstration whose game has ended, in place of the trace that it left.
    fn reopen_demonstration(&mut self) -> Result<(), Error> {
        let is_closed =
            self.live().is_some_and(|it| it.take.is_none() && it.is_rewindable_demonstration());
        let kept = self.games.kept.as_ref().and_then(|path| self.project.trace(path));
        let Some(Document { path, content, .. }) = kept.filter(|_| is_closed) else {
            return Ok(());
        };
        let (path, recorded, take) = (path.clone(), content.clone(), self.new_take()?);
        self.project.derive(Edit::Trace { path, trace: None });
        self.games.kept = None;
        if let Some(live) = &mut self.games.demonstration {
            live.reopen(take, &recorded);
        }
        Ok(())
    }

    fn new_take(&self) -> Result<Take, Error> {
        let about = format!("Played in the IDE {}.", self.games.setups[0].setup.about());
        Take::start(&self.project, &self.games.name, about, None)
    }
}
