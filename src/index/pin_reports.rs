//! Checks each pin against the libraries that it applies to, and reuses the results that still
//! hold.

use std::{path::PathBuf, sync::Arc};

use super::EntityLabels;
use crate::{
    game::{Error, Name},
    library::Library,
    pins::{ENDING, Pin, PinFailure},
    project::{Progress, Project, files},
    trace::Entry,
};

/// All that the checks depend on.
#[derive(Clone, Default)]
pub struct PinInputs {
    game: Name,
    pins: Vec<(PathBuf, Arc<String>)>,
    libraries: Vec<(PathBuf, Arc<Library>)>,
}

pub struct PinReport {
    pub path: PathBuf,
    text: Arc<String>,
    /// With the names of its entities.
    pub pin: Result<(Arc<Pin>, Arc<EntityLabels>), Error>,
    pub checks: Vec<LibraryCheck>,
}

#[derive(Clone)]
pub struct LibraryCheck {
    pub path: PathBuf,
    library: Arc<Library>,
    pub breach: Result<Option<PinFailure>, Error>,
}

impl PinInputs {
    pub fn of(project: &Project) -> Self {
        Self {
            game: project.game().name.clone(),
            pins: project
                .texts(ENDING)
                .map(|pin| (pin.path.clone(), pin.content.clone()))
                .collect(),
            libraries: project
                .libraries()
                .map(|library| (library.path.clone(), library.content.clone()))
                .collect(),
        }
    }

    pub fn has_pins(&self) -> bool {
        !self.pins.is_empty()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        fn same<T>(a: &[(PathBuf, Arc<T>)], b: &[(PathBuf, Arc<T>)]) -> bool {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1))
        }
        self.game == other.game
            && same(&self.pins, &other.pins)
            && same(&self.libraries, &other.libraries)
    }

    /// A report on each pin of the game. What `known` has already is not worked out again.
    pub fn check(&self, known: &[Arc<PinReport>], progress: &Progress) -> Vec<Arc<PinReport>> {
        progress.set_total(self.pins.len());
        let report = |(path, text): &(PathBuf, Arc<String>)| {
            let known =
                known.iter().find(|report| report.path == *path && Arc::ptr_eq(&report.text, text));
            let pin = known.map_or_else(|| read(text), |report| report.pin.clone());
            let check = |(path, library): &(PathBuf, Arc<Library>)| {
                let (pin, _) =
                    pin.as_ref().ok().filter(|(pin, _)| pin.is_for(&files::stem(path), library))?;
                let mut earlier = known.into_iter().flat_map(|report| &report.checks);
                let breach = earlier
                    .find(|it| Arc::ptr_eq(&it.library, library))
                    .map(|it| it.breach.clone());
                Some(LibraryCheck {
                    path: path.clone(),
                    library: library.clone(),
                    breach: breach.unwrap_or_else(|| pin.check(library)),
                })
            };
            let checks = self.libraries.iter().filter_map(check).collect();
            progress.add(1);
            let is_ours = !pin.as_ref().is_ok_and(|(pin, _)| pin.terms.game != self.game);
            is_ours.then(|| {
                Arc::new(PinReport { path: path.clone(), text: text.clone(), pin, checks })
            })
        };
        self.pins.iter().take_while(|_| !progress.is_cancelled()).filter_map(report).collect()
    }
}

impl PinReport {
    pub fn holds(&self) -> bool {
        !self.checks.is_empty() && self.checks.iter().all(|checked| checked.breach == Ok(None))
    }
}

fn read(text: &str) -> Result<(Arc<Pin>, Arc<EntityLabels>), Error> {
    let pin = Pin::from_json(text)?;
    let labels = labels_of(&pin);
    Ok((Arc::new(pin), labels))
}

pub fn labels_of(pin: &Pin) -> Arc<EntityLabels> {
    let mut labels = EntityLabels::of(&pin.lead_up);
    labels.extend(&[Entry { tick: pin.moment.clone(), ..Entry::default() }]);
    Arc::new(labels)
}
