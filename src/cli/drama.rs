use super::Answer;
use crate::game::Error;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {}
    }
}
