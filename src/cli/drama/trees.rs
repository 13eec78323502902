use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use super::{Playing, load, some_stories};
use crate::{
    cli::{print, tell, write},
    drama::{
        Search, Subtask,
        tree::{Classifier, Compilation},
    },
    export::leverage::{arff, tree_text},
    game::Error,
    load::drama::load_policy,
    project::{FileKind, Output, files},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Compile {
    /// A drama file, or a built-in drama's name
    drama: PathBuf,
    /// The policy file to write
    #[arg(short, long, value_name = "POLICY")]
    output: PathBuf,
    /// The share of the search's gain in quality that is enough. Less gives a smaller tree
    #[arg(long, default_value_t = Compilation::default().keep, value_name = "SHARE", value_parser = share)]
    keep: f64,
    /// How many stories each round learns from
    #[arg(long, default_value_t = Compilation::default().stories, value_name = "N", value_parser = some_stories())]
    stories: u64,
    #[command(flatten)]
    playing: Playing,
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("a share is from 0 to 1, as in 0.9")
}

impl Compile {
    pub(super) fn run(self) -> Result<(), Error> {
        let drama = load(&self.drama, self.playing.player)?;
        let output = Output::new(&self.output, &FileKind::tagged("policy"), &[&self.drama])?;
        let (stories, keep, seed) = (self.stories, self.keep, self.playing.seed);
        let compiled = crate::cli::progress::with_progress(self.playing.threads, |workers, _| {
            let search = Search::new(&drama, self.playing.budget, &Subtask::new(workers, 0.0..0.1))
                .map_err(Error::new)?;
            let compilation = Compilation { stories, keep, seed, ..Compilation::default() };
            compilation.run(&drama, &search, &Subtask::new(workers, 0.1..1.0)).map_err(Error::new)
        })?;
        write(output, compiled.tree.to_json(&drama))?;
        let (nodes, kept) = (compiled.tree.size(), 100.0 * compiled.kept);
        tell(format_args!(
            "{}: {nodes} nodes, which keep {kept:.1}% of the search's gain",
            self.output.display()
        ));
        if compiled.kept < keep {
            tell("warning: that is less than --keep asks for; more --stories may help");
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Show {
    /// A drama file, or a built-in drama's name
    drama: PathBuf,
    policy: PathBuf,
}

impl Show {
    pub(super) fn run(self) -> Result<(), Error> {
        let drama = load(&self.drama, None)?;
        print(tree_text(&load_policy(&self.policy, &drama)?, &drama))
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Classify {
    /// An ARFF file of flags, with the class last
    training: PathBuf,
    /// An ARFF file with the same attributes and values in any order, on which to measure the accuracy too
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// The fewest rows in a leaf
    #[arg(long, default_value_t = 2, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    leaf_size: u32,
}

fn load_table<T>(path: &Path, read: impl FnOnce(&str) -> Result<T, Error>) -> Result<T, Error> {
    read(&files::read_text(path)?).map_err(|error| error.in_file(path.display()))
}

impl Classify {
    pub(super) fn run(self) -> Result<(), Error> {
        let (training, attributes) = load_table(&self.training, arff::read)?;
        let test =
            self.test.map(|path| load_table(&path, |text| attributes.read(text))).transpose()?;
        let start = Instant::now();
        let tree = Classifier::learn(&training, self.leaf_size as usize);
        tell(format_args!("learned in {:.3} s", start.elapsed().as_secs_f64()));
        let accuracy =
            |name, table| format!("{name} accuracy: {:.2}%\n", 100.0 * tree.accuracy(table));
        let held_out = test.as_ref().map(|test| accuracy("held-out", test)).unwrap_or_default();
        print(format_args!("nodes: {}\n{}{held_out}", tree.size(), accuracy("training", &training)))
    }
}
