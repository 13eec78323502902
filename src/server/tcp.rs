//! A TCP server with a thread for each connection, whatever but HTTP is spoken over it, and
//! the connection to a game that is a server itself.

use std::{
    io::{BufReader, ErrorKind},
    net::{SocketAddr, TcpListener, TcpStream},
    thread,
    time::Duration,
};

use super::http::NotHttp;
use crate::game::Error;

/// Room for the planner's deepest recursion, as the main thread has.
pub const STACK_BYTES: usize = 8 << 20;
/// Accepting fails while the process is out of file handles, which only another connection's end
/// can mend.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

/// Connects to a game that listens at `HOST:PORT`.
pub fn connect(address: &str) -> Result<TcpStream, Error> {
    let stream = TcpStream::connect(address).and_then(|it| it.set_nodelay(true).map(|()| it));
    stream.map_err(|error| {
        let advice = match error.kind() {
            ErrorKind::InvalidInput => "; write it as HOST:PORT",
            ErrorKind::ConnectionRefused => "; start the game first",
            _ => "",
        };
        Error::new(format!("cannot connect to {address}: {error}{advice}"))
    })
}

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Port 0 picks a free one.
    pub fn bind(host: &str, port: u16) -> Result<Self, Error> {
        let bound = TcpListener::bind((host, port))
            .and_then(|listener| listener.local_addr().map(|address| Self { listener, address }));
        bound.map_err(|error| Error::new(format!("cannot listen on {host}:{port}: {error}")))
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves for as long as the process lives. What goes wrong with one connection is reported,
    /// and ends only that.
    pub fn run(
        &self,
        serve: impl Fn(NotHttp<BufReader<&TcpStream>>, &TcpStream) -> Result<(), Error> + Sync,
        report: impl Fn(Error) + Sync,
    ) {
        self.run_while(|| true, serve, report);
    }

    /// As [`Self::run`], until `goes_on` is false after a connection has come.
    pub fn run_while(
        &self,
        goes_on: impl Fn() -> bool,
        serve: impl Fn(NotHttp<BufReader<&TcpStream>>, &TcpStream) -> Result<(), Error> + Sync,
        report: impl Fn(Error) + Sync,
    ) {
        let (serve, report) = (&serve, &report);
        thread::scope(|scope| {
            while goes_on() {
                let started = self.listener.accept().and_then(|(stream, peer)| {
                    // A game waits for each answer, so none may be held back to fill a packet.
                    stream.set_nodelay(true)?;
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                        if let Err(error) = serve(NotHttp::new(BufReader::new(&stream)), &stream) {
                            report(error.at(format!("connection from {peer}")));
                        }
                    })
                });
                if let Err(error) = started {
                    report(Error::new(format!("cannot take a connection: {error}")));
                    thread::sleep(PAUSE_AFTER_FAILURE);
                }
            }
        });
    }
}
