use std::path::PathBuf;

use super::{Playing, load, play::policy, some_stories};
use crate::{
    cli::print,
    drama::{Policy, Simulation, Subtask, balance, leverage::mean_quality},
    game::Error,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Endings {
    /// A drama file, or dungeon-small, dungeon-medium or dungeon-large
    drama: PathBuf,
    /// search, or a policy file
    #[arg(long, default_value = "search")]
    policy: PathBuf,
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = some_stories())]
    stories: u64,
    #[command(flatten)]
    playing: Playing,
}

impl Endings {
    pub(super) fn run(self) -> Result<(), Error> {
        let drama = load(&self.drama, self.playing.player)?;
        let runs = crate::cli::progress::with_progress(self.playing.threads, |workers, _| {
            let (preparing, playing) =
                (Subtask::new(workers, 0.0..0.3), Subtask::new(workers, 0.3..1.0));
            let manager = policy(&self.policy, &drama, self.playing.budget, &preparing)?;
            let simulation = Simulation::new(&drama, self.stories, self.playing.seed);
            let play = |policy| simulation.play(policy, &playing).map_err(Error::new);
            Ok::<_, Error>([play(Policy::None)?, play(manager.as_policy())?])
        })?;
        let [none, managed] = runs.each_ref().map(|stories| drama.ending_shares(stories));
        let (percent, figure) = (|it: f64| format!("{:.1}%", 100.0 * it), |it| format!("{it:.3}"));
        let mut rows = vec![("ending", ["wanted", "no manager", "managed"].map(String::from))];
        for (none, managed) in none.iter().zip(&managed) {
            let shares = [none.wanted, none.found, managed.found];
            rows.push((drama.point_name(none.point), shares.map(percent)));
        }
        for (name, [none, managed]) in [
            ("balance", [balance(&none), balance(&managed)]),
            ("quality", runs.each_ref().map(|stories| mean_quality(stories))),
        ] {
            rows.push((name, [String::new(), figure(none), figure(managed)]));
        }
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let line = |(name, [wanted, none, managed]): &(&str, [String; 3])| {
            format!("{name:width$}  {wanted:>6}  {none:>10}  {managed:>7}\n")
        };
        print(rows.iter().map(line).collect::<String>())
    }
}
