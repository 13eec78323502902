//! The script while it is being typed. It may have errors, so it is kept in a file of its own until
//! it is applied.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::commands::{Target, edit_library, library_to_edit};
use crate::{
    game::Error,
    ide::{context::CommandContext, model::Model, widgets::count},
    library::{Library, script},
    project::{Edit, files},
};

/// How many seconds of typing a crash can cost.
const SAVE_AFTER: f64 = 0.5;

/// A script's text, with what each part of it stands for.
pub(super) struct ScriptText {
    pub text: String,
    pub problems: Vec<script::ScriptProblem>,
    /// In bytes.
    pub parts: Vec<(Range<usize>, Target)>,
}

pub(super) struct ScriptDraft {
    pub source: ScriptText,
    /// The library whose script it began as.
    base: Library,
    is_saved: bool,
}

#[derive(Default)]
pub(super) struct ScriptDrafts {
    by_library: BTreeMap<PathBuf, ScriptDraft>,
    /// When the oldest typing that is not saved was first noticed.
    unsaved_since: Option<f64>,
}

impl ScriptText {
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
            let own = below.enumerate().take_while(|(index, line)| {
                *index == 0 || (line.starts_with("    ") && line.trim_start().starts_with('#'))
            });
            let length: usize = own.map(|(_, line)| line.len()).sum();
            span.end = text[..span.end + length].trim_end().len();
        }
        Self { text, problems: script.problems, parts }
    }
}

impl ScriptDraft {
    /// Why it cannot be applied.
    pub fn refusal(&self) -> Option<String> {
        let (errors, first) =
            (count(self.source.problems.len(), "error"), self.source.problems.first()?.to_error());
        Some(format!(
            "Not applied: the script has {errors} ({first}); mend it, or discard the changes"
        ))
    }
}

impl ScriptDrafts {
    pub(super) fn current(&self, model: &Model) -> Option<&ScriptDraft> {
        self.by_library.get(model.selection.library.as_ref()?)
    }

    pub(super) fn set_text(&mut self, model: &Model, text: String) -> Result<(), Error> {
        let Some(path) = model.selection.library.clone() else { return Ok(()) };
        let base = match self.by_library.remove(&path) {
            Some(draft) => draft.base,
            None => library_to_edit(model)?,
        };
        self.by_library.insert(
            path,
            ScriptDraft { source: ScriptText::of(text, &base), base, is_saved: false },
        );
        Ok(())
    }

    /// Takes up the draft that an earlier run left behind.
    pub(super) fn recover(&mut self, model: &Model) {
        let left = model
            .selection
            .library
            .as_ref()
            .and_then(|library| model.project.text(&draft_path(model, library)));
        if let Some(text) = left.filter(|_| self.current(model).is_none()) {
            // Without a library there is nothing to take it up for.
            let _ = self.set_text(model, String::clone(text));
        }
    }

    pub(super) fn discard(&mut self, model: &mut Model) {
        let Some(library) = model.selection.library.clone() else { return };
        self.by_library.remove(&library);
        model.project.derive(Edit::Text { path: draft_path(model, &library), text: None });
    }

    /// Makes the library run as the draft says, if there is one.
    pub(super) fn apply(&mut self, model: &mut Model) -> Result<(), Error> {
        let Some(draft) = self.current(model) else { return Ok(()) };
        draft.refusal().map_or(Ok(()), |refusal| Err(Error::new(refusal)))?;
        let (text, mut base) = (draft.source.text.clone(), draft.base.clone());
        edit_library(model, "edit the script".into(), |library| {
            if library.behaviors == base.behaviors
                && script::check_learning(&script::file_text(&base), library).is_ok()
            {
                return library.apply_script(&text);
            }
            // The library was learned again while the author typed. The draft is applied to the old
            // version, so that what learning changed does not count as an edit.
            base.apply_script(&text)?;
            let outcomes = std::mem::take(&mut library.outcomes);
            library.inherit(&base);
            library.outcomes = outcomes;
            Ok(())
        })?;
        self.discard(model);
        Ok(())
    }

    /// Saves what was typed, now and then.
    pub(super) fn save(&mut self, cx: &mut CommandContext<'_>) {
        let (now, model) = (cx.egui.input(|input| input.time), &mut *cx.model);
        if self.by_library.values().all(|draft| draft.is_saved) {
            self.unsaved_since = None;
            return;
        }
        let wait = *self.unsaved_since.get_or_insert(now) + SAVE_AFTER - now;
        if wait > 0.0 {
            return cx.egui.request_repaint_after(Duration::from_secs_f64(wait));
        }
        self.unsaved_since = None;
        let unsaved = self.by_library.iter_mut().filter(|(_, draft)| !draft.is_saved);
        let texts = unsaved.map(|(library, draft)| {
            draft.is_saved = true;
            (library.clone(), Arc::new(draft.source.text.clone()))
        });
        for (library, text) in texts.collect::<Vec<_>>() {
            model
                .project
                .derive(Edit::Text { path: draft_path(model, &library), text: Some(text) });
        }
    }
}

fn draft_path(model: &Model, library: &Path) -> PathBuf {
    model.project.folder().join("drafts").join(format!("{}.txt", files::stem(library)))
}
