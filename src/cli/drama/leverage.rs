use std::path::PathBuf;

use super::{Playing, load, some_stories};
use crate::{
    cli::{print, tell, tell_kept},
    drama::{
        Drama,
        file::Weights,
        leverage::{Experiment, Sweep},
    },
    export::leverage::{exports, report_json, report_text},
    game::{Error, did_you_mean},
    load::drama::BUILT_IN_DRAMAS,
    project::{files, output},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The drama to measure, and then versions of it, each of which is compared with the one before
    #[arg(value_name = "DRAMA", default_values = BUILT_IN_DRAMAS.map(|(name, _)| name))]
    dramas: Vec<PathBuf>,
    /// Also compare the first drama with itself under other weights, as in motivation=1,choices=4
    #[arg(long, value_name = "FEATURE=WEIGHT", value_delimiter = ',', value_parser = weight)]
    weights: Vec<(String, f64)>,
    /// How many stories to learn the trees from, and how many others to try them on
    #[arg(long, default_value_t = Sweep::default().stories, value_name = "N", value_parser = some_stories())]
    stories: u64,
    /// The same for each version, when versions are compared
    #[arg(long, default_value_t = Experiment::default().change_stories, value_name = "N", value_parser = some_stories())]
    change_stories: u64,
    /// How many stories each policy plays for its variety
    #[arg(long, default_value_t = Experiment::default().variety_runs, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    runs: u64,
    /// The fewest decisions in a leaf, for each tree of the sweep
    #[arg(long, value_name = "N", value_delimiter = ',', default_values_t = Sweep::default().leaf_sizes, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    leaf_sizes: Vec<usize>,
    /// The share of the search's gain in quality that counts as close
    #[arg(long, default_value_t = Sweep::default().close, value_name = "SHARE", value_parser = super::trees::share)]
    close: f64,
    /// A folder for the plots, the policies, and the training set as ARFF and CSV
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    playing: Playing,
}

fn weight(text: &str) -> Result<(String, f64), &'static str> {
    let pair = text
        .rsplit_once('=')
        .and_then(|(name, weight)| Some((name.trim().into(), weight.trim().parse().ok()?)));
    pair.ok_or("write a feature and a number, as in choices=4")
}

fn reweighed(drama: &Drama, weights: &[(String, f64)]) -> Result<Drama, Error> {
    let mut file = drama.file().clone();
    file.name += " reweighed";
    for (name, weight) in weights {
        let names = || drama.file().weights().map(|(name, _)| name);
        let names = || names().chain([Weights::BALANCE]);
        let mut balance = file.weights.ending_balance;
        let known =
            file.weights_mut().chain([&mut balance]).zip(names()).find(|(_, it)| it == name);
        let unknown =
            || Error::new(format!("there is no feature {name}; {}", did_you_mean(name, names())));
        *known.ok_or_else(unknown)?.0 = *weight;
        file.weights.ending_balance = balance;
    }
    Drama::new(file)
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let dramas = self
            .dramas
            .iter()
            .map(|path| load(path, self.playing.player))
            .collect::<Result<Vec<_>, _>>()?;
        let Some((drama, others)) = dramas.split_first() else { return Ok(()) };
        let mut others: Vec<(usize, Drama)> = others.iter().cloned().enumerate().collect();
        if !self.weights.is_empty() {
            others
                .push((0, reweighed(drama, &self.weights).map_err(|error| error.at("--weights"))?));
        }
        // Before the minutes of work, not after them.
        if let Some(folder) = &self.output {
            std::fs::create_dir_all(folder)
                .map_err(|error| files::io_error(folder, "make", &error))?;
        }
        let mut leaf_sizes = self.leaf_sizes;
        leaf_sizes.sort_unstable();
        leaf_sizes.dedup();
        let experiment = Experiment {
            sweep: Sweep {
                stories: self.stories,
                leaf_sizes,
                close: self.close,
                seed: self.playing.seed,
            },
            budget: self.playing.budget,
            change_stories: self.change_stories,
            variety_runs: self.runs,
        };
        let leverage = crate::cli::progress::with_progress(self.playing.threads, |workers, _| {
            experiment.run(drama, &others, workers).map_err(Error::new)
        })?;
        print(if self.json {
            report_json(drama, &leverage)
        } else {
            report_text(drama, &leverage)
        })?;
        if let Some(folder) = &self.output {
            let exports = exports(drama, &leverage);
            let inputs: Vec<_> = self.dramas.iter().map(PathBuf::as_path).collect();
            tell_kept(output::write_all(folder, &exports, &inputs)?);
            tell(format_args!("{}: wrote {} files", folder.display(), exports.len()));
        }
        Ok(())
    }
}
