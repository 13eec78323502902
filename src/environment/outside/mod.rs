//! A game in a program of its own, which asks for levels over the line protocol. Any number of
//! copies of it can take attempts from one queue.

mod connection;

use std::{
    collections::{BTreeMap, VecDeque},
    io::{BufRead, Write},
    net::{SocketAddr, TcpStream},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use self::connection::Connection;
use super::{Attempt, Environment, Playthrough, Stopped};
use crate::{
    game::{
        Error,
        workers::{DynWorkers, Workers},
    },
    server::{Server, converse},
};

/// How long a game may be silent.
pub const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);
/// A level that lasts this many times the patience is taken never to end.
const LEVEL_PATIENCE: u32 = 10;
/// How often cancelling and silence are looked for.
const POLL: Duration = Duration::from_millis(50);
/// Room for the planner's deepest recursion, as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// When it is dropped, every game that asks for a level is told that there are no more.
pub struct OutsideLevels {
    shared: Arc<Shared>,
    patience: Duration,
    /// `None` for a game on a pipe, which cannot come back once it has gone.
    address: Option<SocketAddr>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

/// Attempts are numbered in the order in which they were queued.
#[derive(Default)]
struct Queue {
    queued: u64,
    waiting: VecDeque<(u64, Attempt)>,
    playing: BTreeMap<u64, Playing>,
    results: BTreeMap<u64, Result<Playthrough, Error>>,
    connections: usize,
    /// When any game last sent a line or went away. `None` before the first.
    heard: Option<Instant>,
    is_done: bool,
}

struct Playing {
    began: Instant,
    heard: Instant,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, queue: MutexGuard<'a, Queue>) -> MutexGuard<'a, Queue> {
        self.changed.wait_timeout(queue, POLL).unwrap_or_else(PoisonError::into_inner).0
    }

    fn serve(&self, input: impl BufRead, output: impl Write) -> Result<(), Error> {
        let mut connection = Connection::new(self);
        converse(input, output, |line| connection.answer(line))
    }
}

impl OutsideLevels {
    /// For one game on a pipe. `open` gives the pipe, on the thread that then answers it.
    pub fn on_pipe<R: BufRead, W: Write>(
        open: impl FnOnce() -> (R, W) + Send + 'static,
        patience: Duration,
    ) -> Result<Self, Error> {
        Self::start(None, patience, |shared| {
            let (input, output) = open();
            // The end of the connection is all that the queue needs to know of a failure.
            drop(shared.serve(input, output));
        })
    }

    /// For any number of games on a TCP port. Port 0 picks a free one.
    pub fn listen(host: &str, port: u16, patience: Duration) -> Result<Self, Error> {
        let server = Server::bind(host, port)?;
        Self::start(Some(server.address()), patience, move |shared| {
            let goes_on = || !shared.lock().is_done;
            server.run_while(goes_on, |input, output| shared.serve(input, output), drop);
        })
    }

    fn start(
        address: Option<SocketAddr>,
        patience: Duration,
        serve: impl FnOnce(&Shared) + Send + 'static,
    ) -> Result<Self, Error> {
        let levels = Self { shared: Arc::default(), patience, address };
        let shared = levels.shared.clone();
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || serve(&shared));
        started.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        Ok(levels)
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// Tells the games that there are no more levels, and waits until they have gone or are silent.
    pub fn finish(self) {
        let mut queue = self.shared.lock();
        queue.is_done = true;
        self.shared.changed.notify_all();
        let is_heard = |queue: &Queue| queue.heard.is_some_and(|it| it.elapsed() < self.patience);
        while queue.connections > 0 && is_heard(&queue) {
            queue = self.shared.wait(queue);
        }
    }

    /// Gives up the levels whose games are silent or never end.
    fn expire(&self, queue: &mut Queue) {
        let seconds = |time: Duration| time.as_secs_f64();
        let longest = self.patience.saturating_mul(LEVEL_PATIENCE);
        let Queue { playing, results, heard, .. } = queue;
        playing.retain(|number, it| {
            let cause = if it.heard.elapsed() > self.patience {
                format!("the game was silent for {} s", seconds(self.patience))
            } else if it.began.elapsed() > longest {
                format!("it had not ended after {} s", seconds(longest))
            } else {
                return true;
            };
            results.insert(*number, Err(Error::new(cause)));
            // The game gets as long again to be started anew.
            *heard = Some(Instant::now());
            false
        });
    }

    /// The first game is awaited for as long as it takes, since a person may have to start it.
    fn is_gone(&self, queue: &Queue) -> bool {
        let is_pipe_closed = self.address.is_none() && queue.connections == 0;
        let is_silent = |heard: Instant| heard.elapsed() > self.patience;
        queue.playing.is_empty() && queue.heard.is_some_and(|it| is_pipe_closed || is_silent(it))
    }
}

impl Environment for OutsideLevels {
    fn play(
        &self,
        attempts: &[Attempt],
        workers: &DynWorkers<'_>,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Playthrough, Error>>, Stopped> {
        let mut queue = self.shared.lock();
        let numbers = queue.queued..queue.queued + attempts.len() as u64;
        queue.queued = numbers.end;
        queue.waiting = numbers.zip(attempts.iter().cloned()).collect();
        // The games were not silent while they waited for this.
        queue.heard = queue.heard.map(|_| Instant::now());
        self.shared.changed.notify_all();
        let mut reported = 0;
        loop {
            self.expire(&mut queue);
            for _ in std::mem::replace(&mut reported, queue.results.len())..queue.results.len() {
                on_game();
            }
            if reported == attempts.len() {
                return Ok(std::mem::take(&mut queue.results).into_values().collect());
            }
            let stopped = workers.is_cancelled().then_some(Stopped::Cancelled);
            if let Some(stopped) = stopped.or(self.is_gone(&queue).then_some(Stopped::GameGone)) {
                (queue.waiting, queue.playing, queue.results) = Default::default();
                return Err(stopped);
            }
            queue = self.shared.wait(queue);
        }
    }
}

impl Drop for OutsideLevels {
    fn drop(&mut self) {
        self.shared.lock().is_done = true;
        self.shared.changed.notify_all();
        // The server looks at `is_done` only when a connection comes.
        if let Some(address) = self.address {
            drop(TcpStream::connect_timeout(&address, POLL));
        }
    }
}
