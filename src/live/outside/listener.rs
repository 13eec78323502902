//! The window's port, and the socket of the game that is connected to it.

use std::{
    io::{BufRead, BufReader, ErrorKind},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use crate::{game::Error, server::http::NotHttp};

const ACCEPT_EVERY: Duration = Duration::from_millis(25);

/// The window can close it at once, whatever its thread is waiting for.
pub struct Listener {
    pub address: SocketAddr,
    sockets: Mutex<Sockets>,
}

#[derive(Default)]
struct Sockets {
    /// `None` once it is closed or handed on.
    port: Option<TcpListener>,
    game: Option<TcpStream>,
}

impl Listener {
    /// Listens on the loopback address, which no other computer can reach.
    pub fn bind(port: u16) -> Result<Self, Error> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            listener.set_nonblocking(true).and(listener.local_addr()).map(|at| (listener, at))
        });
        let (port, address) = bound.map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Error::new(format!(
                "port {port} is in use; stop what listens there, or choose another"
            )),
            _ => Error::new(format!("cannot listen on port {port}: {error}")),
        })?;
        Ok(Self { address, sockets: Mutex::new(Sockets { port: Some(port), game: None }) })
    }

    /// Gives the port, without closing it, to a listener for the next game.
    pub fn hand_on(&self) -> Self {
        let sockets = Sockets { port: self.sockets().port.take(), game: None };
        Self { address: self.address, sockets: Mutex::new(sockets) }
    }

    pub fn has_game(&self) -> bool {
        self.sockets().game.is_some()
    }

    /// The first game that connects and speaks, and what it sends. `None` once the port is closed.
    pub fn accept_game(&self, on_change: &dyn Fn()) -> Option<(TcpStream, impl BufRead + use<>)> {
        loop {
            let stream = self.accept()?;
            on_change();
            let mut input = NotHttp::new(BufReader::new(stream.try_clone().ok()?));
            if input.fill_buf().is_ok_and(|first| !first.is_empty()) {
                return Some((stream, input));
            }
            self.sockets().game = None;
            on_change();
        }
    }

    fn accept(&self) -> Option<TcpStream> {
        loop {
            let mut sockets = self.sockets();
            let accepted = sockets.port.as_ref()?.accept().and_then(|(stream, _)| {
                stream.set_nonblocking(false)?;
                stream.set_nodelay(true)?;
                Ok((stream.try_clone()?, stream))
            });
            if let Ok((kept, stream)) = accepted {
                sockets.game = Some(kept);
                return Some(stream);
            }
            drop(sockets);
            thread::sleep(ACCEPT_EVERY);
        }
    }

    pub fn close(&self) {
        if let Some(game) = std::mem::take(&mut *self.sockets()).game {
            // It may have closed already.
            let _ = game.shutdown(Shutdown::Both);
        }
    }

    fn sockets(&self) -> MutexGuard<'_, Sockets> {
        self.sockets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
