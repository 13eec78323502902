//! What a table leaves open, and the author's answers.

use super::{
    Dash,
    calls::Source,
    deeds::Table,
    listed,
    names::key,
    numbers::{self, Decimal},
    on_line, quote,
};
use crate::game::Error;

/// What only the author can say. Each is needed only where the table leaves it open.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub players: Players,
    pub dash: Option<Dash>,
    pub decimal: Option<Decimal>,
}

/// Whose actions to learn.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Players {
    #[default]
    Unsaid,
    These(Vec<String>),
    /// Everybody's, as one side.
    All,
}

impl Table {
    /// For each of [`Self::players`], whether it is to be learned.
    pub fn chosen(&self, players: &Players) -> Result<Vec<bool>, Error> {
        let all = || listed(self.players.iter().map(|player| quote(&player.name)));
        match players {
            Players::Unsaid if self.players.len() > 1 => Err(Error::new(format!(
                "the table has the actions of {}; say whose to learn with --player, or learn them as one side with --all-players",
                all()
            ))),
            Players::These(names) => {
                let mut chosen = vec![false; self.players.len()];
                for name in names.iter().map(|name| (name, key(name))) {
                    let unknown = || Error::new(format!("the table has no player {}, only {}", quote(name.0), all()));
                    chosen[self.players.iter().position(|it| key(&it.name) == name.1).ok_or_else(unknown)?] = true;
                }
                Ok(chosen)
            }
            _ => Ok(vec![true; self.players.len()]),
        }
    }

    /// The first line of these players' on which it matters what "-" means.
    pub fn first_dash(&self, chosen: &[bool]) -> Option<usize> {
        self.players.iter().zip(chosen).filter_map(|(player, chosen)| player.dash.filter(|_| *chosen)).min()
    }

    /// The first number that the table leaves open to two readings. A game settles how many arguments there are.
    pub fn doubtful_number(&self, has_game: bool) -> Option<Error> {
        if self.decimal.is_some() {
            return None;
        }
        // Only where commas do not separate cells are points likely to group thousands, as in 500 and then 1.250.
        let may_group = self.separator != ',' && self.deeds.iter().any(|deed| !deed.time.contains('.'));
        self.deeds.iter().find_map(|deed| {
            let time = Some(&deed.time).filter(|time| may_group || time.contains(','));
            let own = deed.action.args.iter().filter(|it| matches!(it.source, Source::Cell | Source::UsualColumn));
            let cells = own.map(|argument| &argument.text).filter(|text| text.contains(','));
            let pair = deed.pair().filter(|_| !has_game && self.separator != ',');
            let doubt = time.into_iter().chain(cells).find_map(|text| numbers::two_meanings(text));
            let doubt = doubt.or(pair.map(|pair| format!("\"{pair}\" could be two arguments or one number")));
            doubt.map(|doubt| on_line(deed.line, doubt))
        })
    }
}
