//! Runs the real binary.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use playact::internal::project::Output;
use serde_json::Value as Json;
use tempfile::TempDir;

/// The binary, to be run in a folder.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_playact"));
    command.current_dir(folder);
    command
}

/// The arguments are split at each space. Where one holds a space, use [`command`] and [`Finished::of`].
pub fn run(folder: &Path, arguments: &str) -> Finished {
    feed(folder, arguments, "")
}

pub fn feed(folder: &Path, arguments: &str, input: impl Into<Vec<u8>>) -> Finished {
    let mut command = command(folder);
    command.args(arguments.split(' '));
    Finished::of(command, input)
}

/// Writes a file in one step, as another program would, and makes the folders on the way.
pub fn put(path: &Path, contents: impl AsRef<[u8]>) {
    Output::any(path).overwrite(contents).unwrap();
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// An empty folder to run commands in, which is removed with it.
pub struct Folder(TempDir);

pub struct Finished {
    pub code: i32,
    pub output: String,
    pub errors: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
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

    pub fn run(&self, arguments: &str) -> Finished {
        run(self.path(), arguments)
    }

    pub fn feed(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Finished {
        feed(self.path(), arguments, input)
    }

    /// Starts a command that listens on a free port.
    pub fn listen(&self, arguments: &str) -> Listening {
        let mut command = command(self.path());
        command.args(arguments.split(' ')).args(["--port", "0"]);
        let mut listening = Listening {
            child: command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
            port: 0,
        };
        let mut line = String::new();
        BufReader::new(listening.child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        listening.port =
            line.trim().strip_prefix("listening on 127.0.0.1:").unwrap().parse().unwrap();
        listening
    }
}

impl Finished {
    pub fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let done = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: done.status.code().unwrap(),
            output: text(done.stdout),
            errors: text(done.stderr),
        }
    }

    /// Holds that it ended with this exit code, and gives its output and then its errors.
    #[track_caller]
    pub fn printed_with(self, code: i32) -> String {
        let printed = self.output + &self.errors;
        assert_eq!(self.code, code, "{printed}");
        printed
    }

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
