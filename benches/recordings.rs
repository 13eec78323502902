//! Recordings of real size: the disk that they take, and the most memory that `playact learn` holds
//! for them. Also the most that it takes to open them as a project, as the window does.
//!
//! Run it with `cargo bench --bench recordings`, on Linux. Words after `--` choose the rows that
//! have them.

#[path = "recordings/herd.rs"]
mod herd;

use std::{
    env,
    fs::{self, File},
    io::BufWriter,
    path::Path,
    process::{Command, ExitCode},
    sync::Arc,
    time::Instant,
};

use playact::internal::{
    cli,
    library::script,
    project::{Project, files},
};

use self::herd::Herd;

/// Set for the copy of this program that runs the command.
const AS_PLAYACT: &str = "PLAYACT_BENCH_COMMAND";
/// Its value for the copy that opens the project.
const OPENING: &str = "open";
const MOST_DISK_MB: f64 = 300.0;
const MOST_MEMORY_MB: f64 = 1000.0;

struct Row {
    title: &'static str,
    traces: u64,
    minutes: usize,
    entities: usize,
    is_restless: bool,
}

const ROWS: [Row; 3] = [
    Row {
        title: "large: ten minutes, 500 moving",
        traces: 1,
        minutes: 10,
        entities: 500,
        is_restless: true,
    },
    Row {
        title: "thirty: ten minutes, 50 moving",
        traces: 30,
        minutes: 10,
        entities: 50,
        is_restless: true,
    },
    Row {
        title: "hour: 3,000 motionless",
        traces: 1,
        minutes: 60,
        entities: 3000,
        is_restless: false,
    },
];

impl Row {
    /// Gives the file's size in MB.
    fn record(&self, folder: &Path, seed: u64) -> f64 {
        let path = folder.join(format!("{seed}.trace.jsonl"));
        let file = BufWriter::new(File::create(&path).expect("the trace can be made"));
        Herd::new(self.entities, self.is_restless, seed).record(self.minutes, file);
        fs::metadata(path).expect("the trace is there").len() as f64 / 1e6
    }

    fn holds(&self) -> bool {
        let folder = tempfile::tempdir().expect("a folder can be made");
        let folder = folder.path();
        fs::write(folder.join("herd.game.json"), herd::GAME).expect("the game can be written");
        let disk = (0..self.traces).map(|seed| self.record(folder, seed)).fold(0.0, f64::max);

        let (memory, seconds) = measure(folder, "", &["learn", ".", "-o", "herd.library.json"]);
        let (opened, _) = measure(folder, OPENING, &[]);

        let learned = script::text(
            &files::load_library(&folder.join("herd.library.json")).expect("the library reads"),
        );
        let is_right = [
            "  repeat Fleece(nearest sheep where woolly)",
            "  if animal.wet: Dry(animal)",
            "  Shear(animal)",
        ]
        .iter()
        .all(|it| learned.contains(it));
        println!(
            "{:34}{disk:12.0}{memory:12.0}{seconds:12.0}{opened:12.0}{is_right:>14}",
            self.title
        );
        if !is_right {
            println!("{learned}");
        }
        disk <= MOST_DISK_MB && memory <= MOST_MEMORY_MB && is_right
    }
}

/// Runs a copy of this program, and gives its peak in MB and its seconds.
fn measure(folder: &Path, role: &str, arguments: &[&str]) -> (f64, f64) {
    let mut copy = Command::new(env::current_exe().expect("this program has a path"));
    copy.current_dir(folder).env(AS_PLAYACT, role).args(arguments);
    let (start, done) = (Instant::now(), copy.output().expect("the command starts"));
    let (seconds, told) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&done.stderr));
    assert!(done.status.success(), "{told}");
    let kib = told
        .split("VmHWM:")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok());
    (kib.expect("the system tells the peak") * 1024.0 / 1e6, seconds)
}

fn open_project() -> ExitCode {
    let project = Project::open(Path::new("."), Arc::new(|| {})).expect("the project opens");
    ExitCode::from(u8::from(!project.damaged().is_empty()))
}

fn main() -> ExitCode {
    if let Some(role) = env::var_os(AS_PLAYACT) {
        let code = if role == OPENING { open_project() } else { cli::run() };
        eprintln!("{}", fs::read_to_string("/proc/self/status").unwrap_or_default());
        return code;
    }
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!(
        "{:34}{:>12}{:>12}{:>12}{:>12}{:>14}",
        "", "a trace, MB", "learn, MB", "learn, s", "open, MB", "right script"
    );
    println!("{:34}{MOST_DISK_MB:12}{MOST_MEMORY_MB:12}", "Target");
    let rows = ROWS.iter().filter(|row| words.iter().all(|word| row.title.contains(word)));
    ExitCode::from(u8::from(rows.filter(|row| !row.holds()).count() > 0))
}
