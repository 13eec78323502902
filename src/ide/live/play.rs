//! Commands for the game that is being demonstrated or watched, and its clock.

use std::{path::PathBuf, sync::Arc};

use super::{
    Alter, Declared, Live, Purpose, SPEEDS, Setup, Start, Take, history::Input, intent,
    pilot::watched_planner,
};
use crate::{
    game::{Action, Error, Name},
    ide::{
        App,
        command::{Request, Select},
        model::{Model, Workspace},
    },
};

/// The name of a built-in game's one agent.
const AGENT: &str = "player";

/// For the game in the workspace that is shown.
#[derive(Clone)]
pub enum Play {
    Setup(Arc<dyn Setup>),
    /// For the RTS: a built-in map's name, or a map file.
    Map(PathBuf),
    Record {
        name: String,
    },
    /// Keeps the recording under way, and begins another on these terms.
    Retake(Arc<dyn Setup>),
    Run,
    /// Turns to Rehearse, and runs the selected library on these terms.
    Watch(Arc<dyn Setup>),
    /// Ends a recording and turns to annotating it, or ends a run.
    Finish,
    /// Clears the board of a game that is over.
    Clear,
    /// Replaces what the actor is doing.
    Give(Action),
    /// Waits until the actor is free.
    Queue(Action),
    /// Puts a key down, in place of what the actor is doing, and lets time run.
    Press(Action),
    /// Lets go of the key that this actor has down.
    Release(Name),
    Alter(Alter),
    Declare(Declared),
    EndGoal(Declared),
    TogglePause,
    /// Whether to pause when one of the author's actors falls idle.
    AwaitOrders(bool),
    Step,
    /// One of the speeds, by its place.
    Speed(usize),
    Faster(isize),
}

impl Request for Play {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let model = app.model()?;
        match self {
            Self::Setup(setup) => {
                app.clear_board()?;
                app.model()?.set_setup(setup);
            }
            Self::Map(path) => {
                let setup = super::rts::on_map(model, &path)?;
                app.carry_out(Self::Setup(Arc::new(setup)))?;
            }
            Self::Record { name } => app.record(&name)?,
            Self::Retake(setup) => {
                let name = model.games.name.clone();
                app.end_demonstration()?;
                app.carry_out(Self::Setup(setup))?;
                app.record(&name)?;
            }
            Self::Run => app.run(true)?,
            Self::Watch(setup) => {
                app.carry_out(Workspace::Rehearse)?;
                app.carry_out(Self::Setup(setup))?;
                app.run(true)?;
            }
            Self::Finish if model.workspace == Workspace::Rehearse => {
                if model.games.run.as_ref().is_some_and(|run| run.take.is_some()) {
                    return app.carry_out(super::Debug::HandBack);
                }
                model.games.run = None;
            }
            Self::Finish => {
                app.end_demonstration()?;
                let model = app.model()?;
                if model.games.demonstration.take().is_some() && model.games.kept.is_some() {
                    model.workspace = Workspace::Annotate;
                }
            }
            Self::Clear => app.clear_board()?,
            Self::Give(action) => app.order(&action, Input::Give),
            Self::Queue(action) => app.order(&action, Input::Queue),
            Self::Press(key) => {
                if let Some(live) = model.live_mut() {
                    live.set_paused(false);
                }
                app.order(&key, Input::Press);
            }
            Self::Release(actor) => {
                model.live_mut().map_or(Ok(()), |live| live.input(Input::Release(actor)))?
            }
            Self::Alter(alter) => {
                model.live_mut().map_or(Ok(()), |live| live.input(Input::Alter(alter)))?
            }
            Self::Declare(declared) => app.declare(declared)?,
            Self::EndGoal(goal) => {
                model.live_mut().map_or(Ok(()), |live| live.input(Input::EndGoal(goal)))?
            }
            Self::TogglePause => {
                if let Some(live) = model.live_mut() {
                    live.set_paused(!live.paused);
                }
            }
            Self::AwaitOrders(awaits) => model.games.awaits_orders = awaits,
            Self::Step => model.live_mut().into_iter().for_each(Live::step),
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

impl App {
    fn begin(&mut self, purpose: Purpose) -> Result<Start, Error> {
        let model = self.model()?;
        let start = model.games.setups[purpose as usize].setup.start(&model.project, purpose)?;
        let ctx = self.ctx.clone();
        start
            .game
            .remote()
            .inspect(|remote| remote.wake_with(Arc::new(move || wake_even_if_hidden(&ctx))));
        self.status.clear();
        Ok(start)
    }

    fn record(&mut self, name: &str) -> Result<(), Error> {
        self.end_demonstration()?;
        self.model()?.games.demonstration = None;
        let game = self.begin(Purpose::Demonstrate)?.game;
        let model = self.model()?;
        let mut live = Live::new(game, model.project.game().clone(), None);
        (model.games.name, model.games.kept) = (name.into(), None);
        // The first orders need no hurry, but a remote game is not kept waiting.
        (live.take, live.paused) = (Some(model.new_take()?), live.game().remote().is_none());
        model.games.demonstration = Some(live);
        Ok(())
    }

    /// Starts a run, in which the library pursues its goal unless it is only to be tried.
    pub(super) fn run(&mut self, pursues: bool) -> Result<(), Error> {
        self.hand_back(true)?;
        let model = self.model()?;
        let library = model.library()?.library.clone();
        // The run before may hold a port that this one needs.
        let speed = model.games.run.take().map(|last| last.speed);
        let Start { game, actors, goal, seed } = self.begin(Purpose::Rehearse)?;
        let (mut planner, is_remote) =
            (watched_planner(library.clone(), seed), game.remote().is_some());
        if pursues && !is_remote {
            let goal = goal.or_else(|| library.top.clone()).or_else(|| library.game.root_goal());
            planner.start(
                AGENT,
                &goal.ok_or_else(|| Error::new("this library has no top goal to pursue"))?,
                actors,
            )?;
        }
        let model = self.model()?;
        let mut run = Live::new(game, model.project.game().clone(), Some(planner));
        run.speed = speed.unwrap_or(if is_remote { 1 } else { 2 });
        (model.games.run, model.games.library) = (Some(run), model.selection.library.clone());
        Ok(())
    }

    /// A misclick in the heat of a game deserves a word, and no more.
    fn order(&mut self, action: &Action, input: fn(Action) -> Input) {
        let live = self.model.as_mut().and_then(Model::live_mut);
        let refusal = live.and_then(|live| {
            live.check(action).and_then(|()| live.input(input(action.clone()))).err()
        });
        self.status = refusal.map(|error| format!("No order given: {error}")).unwrap_or_default();
    }

    fn declare(&mut self, Declared { goal, actors }: Declared) -> Result<(), Error> {
        let Some(live) = self.model()?.live_mut().filter(|live| live.take.is_some()) else {
            return Ok(());
        };
        let game = live.pilot().game.clone();
        let declared = Declared { goal: game.conform_goal(&goal)?, actors };
        let words = live.roster.call(&game, &declared.goal);
        self.status =
            if intent::is_over(&game, &live.sight.state, &declared.goal, declared.actors.first()) {
                format!("{words} is met already, so it was not declared")
            } else {
                live.input(Input::EndGoal(declared.clone()))?;
                live.input(Input::Declare(declared))?;
                format!("Declared {words}")
            };
        Ok(())
    }

    /// Takes the workspace's game off the board, unless it is being demonstrated.
    fn clear_board(&mut self) -> Result<(), Error> {
        if self.model()?.workspace == Workspace::Rehearse {
            self.hand_back(true)?;
            self.model()?.games.run = None;
        } else {
            self.model()?.games.demonstration.take_if(|live| live.take.is_none());
        }
        Ok(())
    }

    /// Lets time pass in the game that is shown.
    pub(super) fn advance_games(&mut self, seconds: f32) {
        let Some(model) = &mut self.model else { return };
        let (breakpoints, rehearses) =
            (model.games.breakpoints.clone(), model.workspace == Workspace::Rehearse);
        let awaits_orders = model.games.awaits_orders;
        let Some(live) = model.live_mut() else { return };
        live.elapse(seconds);
        let played = live.catch_up(&breakpoints, awaits_orders);
        let written = live.take.as_mut().map_or(Ok(()), Take::write);
        match live.is_restless() {
            true if live.game().remote().is_some() => wake_even_if_hidden(&self.ctx),
            true => self.ctx.request_repaint(),
            false => {}
        }
        let is_ready = !live.is_seeking();
        let due =
            live.past.as_mut().filter(|_| is_ready).map(|past| std::mem::take(&mut past.put_off));
        let due = due.filter(|_| played.is_ok());
        let take_is_over =
            live.take.is_some() && (live.ending().is_some() || live.next_level.is_some());
        for error in [played, written].into_iter().filter_map(Result::err) {
            self.report(error);
        }
        if take_is_over {
            let closed = if rehearses { self.hand_back(true) } else { self.end_level() };
            self.conclude(closed);
        }
        for command in due.into_iter().flatten() {
            self.dispatch(command);
        }
    }

    /// Each level of a remote game is a trace of its own.
    fn end_level(&mut self) -> Result<(), Error> {
        self.end_demonstration()?;
        let model = self.model()?;
        let Some(first) =
            model.games.demonstration.as_mut().and_then(|live| live.next_level.take())
        else {
            return Ok(());
        };
        let mut take = model.new_take()?;
        take.add(first);
        for (live, take) in model.games.demonstration.iter_mut().zip([take]) {
            live.take = Some(take);
        }
        Ok(())
    }

    /// Ends the demonstration's take, if there is one, and selects its trace.
    fn end_demonstration(&mut self) -> Result<(), Error> {
        let Some(model) = &mut self.model else { return Ok(()) };
        let Some(take) = model.games.demonstration.as_mut().and_then(Live::end_take) else {
            return Ok(());
        };
        self.status = match take.close(&mut model.project)? {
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
    pub(in crate::ide) fn close_recording(&mut self) -> Result<(), Error> {
        self.end_demonstration()?;
        let Some(Model { project, games, .. }) = &mut self.model else { return Ok(()) };
        games.demonstration = None;
        let take = games.run.take().and_then(|mut run| run.end_take());
        take.map_or(Ok(()), |take| take.close(project).map(drop))
    }
}

/// A remote game often covers the window, and must be answered all the same.
fn wake_even_if_hidden(ctx: &egui::Context) {
    ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaintWhileHidden);
}

impl Model {
    fn new_take(&self) -> Result<Take, Error> {
        let about = format!("Played in the IDE {}.", self.games.setups[0].setup.about());
        Take::start(&self.project, &self.games.name, about, None)
    }
}
