//! A script against its game, or against its library where that is given too.

use super::{FileSet, Report};
use crate::{
    game::{Error, vocabulary::Term},
    library::{Library, script, terms::terms_of},
};

impl FileSet<'_> {
    pub(super) fn check_script(&self, text: &str, report: &mut Report) {
        let name = script::game_of(text);
        let given =
            self.libraries.iter().find(|it| name.as_ref().is_none_or(|name| *name == it.game.name));
        let game = || {
            name.as_ref().and_then(|name| self.game_called(name)).or(self
                .games
                .first()
                .copied()
                .cloned())
        };
        let empty = || game().map(|game| Library::empty(Library::with_top(&game).0));
        let Some(mut library) = given.map(|library| (*library).clone()).or_else(empty) else {
            return report.errors([Error::new(
                "a script is checked against its game; give its game file or its library too",
            )]);
        };
        report.errors(script::check_learning(text, &library).err());
        if let Err(errors) = library.apply_script(text) {
            return report.errors(errors);
        }
        let mut read = script::read(text, &library.game);
        read.pair_with(&library);
        let line = |offset: usize| format!("line {}", text[..offset].matches('\n').count() + 1);
        for warning in library.warnings().into_iter().filter(|warning| warning.edit.is_none()) {
            let written = read.behaviors.iter().find(|it| Some(it.behavior.id) == warning.behavior);
            let offset = written.map_or(0, |written| {
                let step =
                    written.behavior.steps.iter().position(|step| Some(step.id) == warning.step);
                step.map_or(written.heading.start, |step| written.steps[step].start)
            });
            report.warn(Error::new(warning.text).at(line(offset)));
        }
        let seen = self.seen_in_traces(&library.game.name);
        let is_unseen = |term: &Term| {
            !seen.is_empty()
                && library.states.is_empty()
                && !seen.iter().any(|(_, it)| it.has(term))
        };
        for written in &read.behaviors {
            let names: Vec<_> =
                written.behavior.names(&library.game).into_iter().map(|param| param.name).collect();
            for (step, span) in written.behavior.steps.iter().zip(&written.steps) {
                for term in step
                    .expressions()
                    .flat_map(|expr| terms_of(expr, &names, &library.game))
                    .filter(is_unseen)
                {
                    report.warn(
                        Error::new(format!("it reads {term}, which no trace has"))
                            .at(line(span.start)),
                    );
                }
            }
        }
    }
}
