//! The games. Between them, they give each of the learner's priors something to do.

mod auction;
mod diver;
mod fishery;
mod landslide;
mod pasture;
mod theatre;

use super::rules::Rules;

pub const ALL: [&dyn Rules; 6] = [
    &diver::Diver,
    &fishery::Fishery,
    &landslide::Landslide,
    &pasture::Pasture,
    &theatre::Theatre,
    &auction::Auction,
];
