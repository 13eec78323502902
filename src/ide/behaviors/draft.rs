//! The script while it is being typed. It may have errors, so it is kept in a file of its own until it is applied.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::commands::Target;
use crate::{
    game::Error,
    ide::{App, model::Model, widgets::count},
    library::{Library, script},
    project::{Edit, files},
};

/// How many seconds of typing a crash can cost.
const SAVE_AFTER: f64 = 0.5;

/// A script's text, with what each part of it stands for.
pub(super) struct Sheet {
    pub text: String,
    pub problems: Vec<script::Problem>,
    /// In bytes.
    pub parts: Vec<(Range<usize>, Target)>,
}

pub(super) struct Draft {
    pub sheet: Sheet,
    /// The library whose script it began as.
    base: Library,
    is_saved: bool,
}

#[derive(Default)]
pub(super) struct Drafts {
    by_library: BTreeMap<PathBuf, Draft>,
    /// When the oldest typing that is not saved was first noticed.
    unsaved_since: Option<f64>,
}

impl Sheet {
    pub fn of(text: String, library: &Library) -> Self {
        let mut script = script::read(&text, &library.game);
        script.pair_with(library);
        let mut parts = Vec::new();
        for written in script.behaviors {
            let behavior = written.behavior.id;
            parts.push((written.heading, Target { behavior, step: None }));
            let steps =
                written.behavior.steps.iter().map(|step| Target { behavior, step: Some(step.id) });
            parts.extend(written.steps.into_iter().zip(steps));
        }
        for (span, _) in &mut parts {
            let below = text[span.end..].split_inclusive('\n');
            // The rest of its line, and the evidence and questions that printing puts beneath it.
            let own = below.enumerate().take_while(|(place, line)| {
                *place == 0 || (line.starts_with("    ") && line.trim_start().starts_with('#'))
            });
            let length: usize = own.map(|(_, line)| line.len()).sum();
            span.end = text[..span.end + length].trim_end().len();
        }
        Self { text, problems: script.problems, parts }
    }
}

impl Draft {
    /// Why it cannot be applied.
    pub fn refusal(&self) -> Option<String> {
        let (errors, first) =
            (count(self.sheet.problems.len(), "error"), self.sheet.problems.first()?.to_error());
        Some(format!(
            "Not applied: the script has {errors} ({first}); mend it, or discard the changes"
        ))
    }
}

impl Model {
    pub(super) fn script_draft(&self) -> Option<&Draft> {
        self.behaviors.drafts.by_library.get(self.selection.library.as_ref()?)
    }

    fn script_draft_path(&self, library: &Path) -> PathBuf {
        self.project.folder().join("drafts").join(format!("{}.txt", files::stem(library)))
    }

    pub(super) fn type_script(&mut self, text: String) -> Result<(), Error> {
        let Some(path) = self.selection.library.clone() else { return Ok(()) };
        let base = match self.behaviors.drafts.by_library.remove(&path) {
            Some(draft) => draft.base,
            None => self.library_to_edit()?,
        };
        self.behaviors
            .drafts
            .by_library
            .insert(path, Draft { sheet: Sheet::of(text, &base), base, is_saved: false });
        Ok(())
    }

    /// Takes up the draft that an earlier run left behind.
    pub(super) fn recover_script_draft(&mut self) {
        let left = self
            .selection
            .library
            .as_ref()
            .and_then(|library| self.project.text(&self.script_draft_path(library)));
        if let Some(text) = left.filter(|_| self.script_draft().is_none()) {
            // Without a library there is nothing to take it up for.
            let _ = self.type_script(String::clone(text));
        }
    }

    pub(super) fn drop_script_draft(&mut self) {
        let Some(library) = self.selection.library.clone() else { return };
        self.behaviors.drafts.by_library.remove(&library);
        self.project.derive(Edit::Text { path: self.script_draft_path(&library), text: None });
    }

    /// Makes the library run as the draft says, if there is one.
    pub(super) fn apply_script_draft(&mut self) -> Result<(), Error> {
        let Some(draft) = self.script_draft() else { return Ok(()) };
        draft.refusal().map_or(Ok(()), |refusal| Err(Error::new(refusal)))?;
        let (text, mut base) = (draft.sheet.text.clone(), draft.base.clone());
        self.edit_library("edit the script".into(), |library| {
            if library.behaviors == base.behaviors
                && script::check_learning(&script::file_text(&base), library).is_ok()
            {
                return library.apply_script(&text);
            }
            // It was learned again meanwhile. What that changed is not to be taken for the author's doing.
            base.apply_script(&text)?;
            let outcomes = std::mem::take(&mut library.outcomes);
            library.inherit(&base);
            library.outcomes = outcomes;
            Ok(())
        })?;
        self.drop_script_draft();
        Ok(())
    }
}

/// Saves what was typed, now and then.
pub(super) fn save(app: &mut App) {
    let (now, Some(model)) = (app.ctx.input(|input| input.time), &mut app.model) else { return };
    let drafts = &mut model.behaviors.drafts;
    if drafts.by_library.values().all(|draft| draft.is_saved) {
        drafts.unsaved_since = None;
        return;
    }
    let wait = *drafts.unsaved_since.get_or_insert(now) + SAVE_AFTER - now;
    if wait > 0.0 {
        return app.ctx.request_repaint_after(Duration::from_secs_f64(wait));
    }
    drafts.unsaved_since = None;
    let unsaved = drafts.by_library.iter_mut().filter(|(_, draft)| !draft.is_saved);
    let texts = unsaved.map(|(library, draft)| {
        draft.is_saved = true;
        (library.clone(), Arc::new(draft.sheet.text.clone()))
    });
    for (library, text) in texts.collect::<Vec<_>>() {
        model
            .project
            .derive(Edit::Text { path: model.script_draft_path(&library), text: Some(text) });
    }
}
