use std::path::PathBuf;

use crate::{
    cli::{Answer, print, tell},
    game::Error,
    microrts::{Replay, Verification, verify},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// microRTS replays, as XML or zipped
    #[arg(required = true, value_name = "REPLAY")]
    replays: Vec<PathBuf>,
}

impl Arguments {
    /// One bad file does not keep the rest from being checked.
    pub(super) fn run(self) -> Result<Answer, Error> {
        let (total, mut agreeing, mut unchecked) = (self.replays.len(), 0, 0);
        for path in &self.replays {
            let name = path.display();
            match Replay::load(path)
                .and_then(|replay| verify(&replay))
                .map_err(|error| error.in_file(&name))
            {
                Ok(Verification::Agrees { entries, cycles }) => {
                    agreeing += 1;
                    print(format_args!("{name}: ok, {entries} states over {cycles} cycles\n"))?;
                }
                Ok(Verification::Differs(difference)) => {
                    print(format_args!("{name}: differs at {difference}\n"))?
                }
                Err(error) if total == 1 => return Err(error),
                Err(error) => {
                    unchecked += 1;
                    tell(format_args!("error: {error}"));
                }
            }
        }
        if total > 1 {
            print(format_args!("{agreeing} of {total} replays agree with the rules\n"))?;
        }
        if unchecked > 0 {
            return Err(Error::new(format!("{unchecked} of {total} replays could not be checked")));
        }
        Ok(if agreeing == total { Answer::Yes } else { Answer::No })
    }
}
