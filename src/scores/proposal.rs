//! The changes that practice found, and which of them the author has accepted.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use super::PinFiles;
use crate::{game::Error, library::Library, pins::Pin, practice::Practised};

#[derive(Clone)]
pub struct Proposal {
    /// The library's file.
    pub path: PathBuf,
    pub practised: Arc<Practised>,
    /// The library as it was practised.
    original: Arc<Library>,
    /// The library after each acceptance, with the indices of its findings. What is accepted is
    /// looked up here, so that it follows undo and redo.
    versions: Vec<(Arc<Library>, BTreeSet<usize>)>,
}

impl Proposal {
    pub fn new(path: PathBuf, original: Arc<Library>, practised: Practised) -> Self {
        let versions = vec![(original.clone(), BTreeSet::new())];
        Self { path, practised: Arc::new(practised), original, versions }
    }

    /// The indices of the findings that `library` has. `None` if it has changed in another way,
    /// since the findings could then undo the author's work.
    pub fn accepted_in(&self, library: &Arc<Library>) -> Option<&BTreeSet<usize>> {
        let same = self.versions.iter().find(|(known, _)| Arc::ptr_eq(known, library));
        let equal = || self.versions.iter().find(|(known, _)| known == library);
        same.or_else(equal).map(|(_, accepted)| accepted)
    }

    /// Gives `library` with `more` findings. The pins are checked again, since practice tried the
    /// findings only in their order, and there may be new pins.
    pub fn accept(
        &mut self,
        library: &Arc<Library>,
        more: &[usize],
        pins: &PinFiles,
    ) -> Result<Arc<Library>, Error> {
        let mut accepted = self.accepted_in(library).ok_or_else(Self::outdated)?.clone();
        accepted.extend(more);
        let mut changed = Library::clone(&self.original);
        for finding in accepted.iter().filter_map(|index| self.practised.findings.get(*index)) {
            finding.accept(&mut changed)?;
        }
        let changed = Arc::new(changed);
        let holds = |pin: &Pin, library: &Arc<Library>| matches!(pin.check(library), Ok(None));
        for (name, pin) in pins.read(&self.path, library)? {
            if holds(&pin, library) && !holds(&pin, &changed) {
                return Err(Error::new(format!("that change would break the pin {name}")));
            }
        }
        self.versions.push((changed.clone(), accepted));
        Ok(changed)
    }

    pub fn outdated() -> Error {
        Error::new("the library has changed since it was practised; undo that, or practise again")
    }
}
