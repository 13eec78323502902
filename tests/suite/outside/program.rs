//! Runs the real binary in a folder of its own.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::Value as Json;
use tempfile::TempDir;

use super::fixture;

pub struct Folder(TempDir);

pub struct Finished {
    pub code: i32,
    pub output: String,
    pub errors: String,
}

impl Folder {
    /// With `farm.game.json` and `farm.library.json`.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("farm.game.json", fixture::game());
        folder.write("farm.library.json", fixture::library_json());
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl ToString) {
        fs::write(self.file(name), contents.to_string()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playact"));
        command.current_dir(self.path()).args(arguments.split(' '));
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Finished {
        let done = assert_cmd::Command::from_std(self.command(arguments)).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { code: done.status.code().unwrap(), output: text(done.stdout), errors: text(done.stderr) }
    }

    /// Starts a command that listens on a free port.
    pub fn listen(&self, arguments: &str) -> Listening {
        let mut command = self.command(&format!("{arguments} --port 0"));
        let mut listening =
            Listening { child: command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), port: 0 };
        let mut line = String::new();
        BufReader::new(listening.child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        listening.port = line.trim().strip_prefix("listening on 127.0.0.1:").unwrap().parse().unwrap();
        listening
    }
}

impl Finished {
    pub fn answers(&self) -> Vec<Json> {
        self.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub struct Listening {
    child: Child,
    pub port: u16,
}

impl Listening {
    pub fn connect(&self) -> Connection {
        Connection(BufReader::new(TcpStream::connect(("127.0.0.1", self.port)).unwrap()))
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn send(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    pub fn ask(&mut self, request: &Json) -> Json {
        self.send(&format!("{request}\n"));
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}
