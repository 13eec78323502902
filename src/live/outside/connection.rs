//! The connection to an outside game. A thread reads its lines, and waits for the window to answer
//! each.

use std::{
    cell::{Cell, RefCell},
    io::{BufRead, BufReader, ErrorKind},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread,
    time::Duration,
};

use super::spool::{Cursor, Spool};
use crate::{
    game::Error,
    live::Remote,
    project::Waker,
    server::{converse, http::NotHttp},
};

const ACCEPT_EVERY: Duration = Duration::from_millis(25);
/// How long a frame waits for the line after an answer. A game that sends at once is thus not held
/// to the frame rate.
const NEXT_LINE_WAIT: Duration = Duration::from_micros(500);

pub struct Connection {
    address: SocketAddr,
    shared: Arc<Shared>,
    lines: Receiver<String>,
    answers: Sender<Result<String, Error>>,
    /// The lines so far. `None` in a demonstration, which cannot be rewound.
    spool: Option<RefCell<Spool>>,
    just_answered: Cell<bool>,
    closed: Cell<bool>,
    /// Why the last line was refused, if it was.
    refusal: RefCell<Option<Error>>,
}

struct Shared {
    socket: Mutex<Socket>,
    waker: OnceLock<Waker>,
}

/// The window can close it at once, whatever the thread is waiting for.
enum Socket {
    Listening(TcpListener),
    /// With the listener, until the first line shows that this is a game.
    Connected(TcpStream, Option<TcpListener>),
    Closed,
}

impl Shared {
    fn socket(&self) -> MutexGuard<'_, Socket> {
        self.socket.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self) {
        self.waker.get().inspect(|wake| wake());
    }

    /// The first game that connects, and what it sends. Nobody listens after that.
    fn accept_game(&self) -> Option<(TcpStream, impl BufRead + use<>)> {
        loop {
            let stream = self.accept()?;
            self.wake();
            let mut input = NotHttp::new(BufReader::new(stream.try_clone().ok()?));
            let is_http =
                input.fill_buf().is_err_and(|error| error.kind() == ErrorKind::InvalidData);
            let mut socket = self.socket();
            let Socket::Connected(_, listener) = &mut *socket else { return None };
            match listener.take().filter(|_| is_http) {
                Some(listener) => *socket = Socket::Listening(listener),
                None => return Some((stream, input)),
            }
        }
    }

    fn accept(&self) -> Option<TcpStream> {
        loop {
            let mut socket = self.socket();
            let Socket::Listening(listener) = &*socket else { return None };
            let accepted = listener.accept().and_then(|(stream, _)| {
                stream.set_nonblocking(false)?;
                stream.set_nodelay(true)?;
                Ok((Socket::Connected(stream.try_clone()?, Some(listener.try_clone()?)), stream))
            });
            if let Ok((connected, stream)) = accepted {
                *socket = connected;
                return Some(stream);
            }
            drop(socket);
            thread::sleep(ACCEPT_EVERY);
        }
    }
}

impl Connection {
    /// Listens on the loopback address, which no other computer can reach.
    pub fn listen(port: u16, keeps_lines: bool) -> Result<Self, Error> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            listener.set_nonblocking(true).and(listener.local_addr()).map(|at| (listener, at))
        });
        let (listener, address) = bound.map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Error::new(format!(
                "port {port} is in use; stop what listens there, or choose another"
            )),
            _ => Error::new(format!("cannot listen on port {port}: {error}")),
        })?;
        let shared = Arc::new(Shared {
            socket: Mutex::new(Socket::Listening(listener)),
            waker: OnceLock::new(),
        });
        let ((heard, lines), (answers, replies), theirs) = (channel(), channel(), shared.clone());
        thread::spawn(move || {
            let Some((stream, input)) = theirs.accept_game() else { return };
            // However the connection ends, the game is over.
            let _ = converse(input, &stream, |line| {
                let asked = heard.send(line.to_owned()).ok().inspect(|()| theirs.wake());
                asked
                    .and_then(|()| replies.recv().ok())
                    .unwrap_or_else(|| Err(Error::new("Playact has stopped this run")))
            });
            drop(heard);
            theirs.wake();
        });
        let (spool, (just_answered, closed, refusal)) =
            (keeps_lines.then(RefCell::default), Default::default());
        Ok(Self { address, shared, lines, answers, spool, just_answered, closed, refusal })
    }

    pub fn is_closed(&self) -> bool {
        self.closed.get()
    }

    /// Whether the line at a cursor is still to be answered.
    pub fn is_at_end(&self, cursor: Cursor) -> bool {
        self.spool.as_ref().is_none_or(|spool| spool.borrow().end() == cursor)
    }

    /// The line at a cursor, which moves on. `None` if the game has not sent it yet.
    pub fn next_line(&self, cursor: &mut Cursor) -> Result<Option<String>, Error> {
        if let Some(spool) = self.spool.as_ref().filter(|_| !self.is_at_end(*cursor)) {
            let line = spool.borrow().read(cursor);
            return line.map(Some).map_err(|error| {
                Error::new(format!("cannot read the game's lines again: {error}"))
            });
        }
        let received = self.lines.recv_timeout(if self.just_answered.take() {
            NEXT_LINE_WAIT
        } else {
            Duration::ZERO
        });
        self.closed.set(received == Err(RecvTimeoutError::Disconnected));
        let Ok(line) = received else { return Ok(None) };
        if let Some(mut spool) = self.spool.as_ref().map(RefCell::borrow_mut) {
            let unkept = |error| {
                Error::new(format!("cannot keep the game's lines in a temporary file: {error}"))
            };
            spool
                .push(&line)
                .map_err(unkept)
                .inspect_err(|error| self.reply(Err(error.clone())))?;
            *cursor = spool.end();
        }
        Ok(Some(line))
    }

    pub fn reply(&self, answer: Result<String, Error>) {
        self.refusal.replace(answer.as_ref().err().cloned());
        self.just_answered.set(self.answers.send(answer).is_ok());
    }
}

impl Remote for Connection {
    fn wake_with(&self, waker: Waker) {
        self.shared.waker.get_or_init(|| waker);
    }

    fn notice(&self) -> Option<String> {
        match *self.shared.socket() {
            Socket::Listening(_) => Some(format!("Waiting for your game on {}", self.address)),
            _ => self
                .refusal
                .borrow()
                .as_ref()
                .map(|error| format!("The game's last line was refused: {error}")),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Socket::Connected(stream, _) =
            std::mem::replace(&mut *self.shared.socket(), Socket::Closed)
        {
            // It may have closed already.
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}
