//! The forms with a field or two.

use egui::Ui;
use lucide_icons::Icon;

use super::{CastDraft, CastEdit, heading, name_field, number, optional, replace, trimmed};
use crate::{
    cast::Casting,
    game::Name,
    ide::{
        dialogs::{
            Buttons, Form,
            path_field::{PathField, PathKind},
        },
        model::Model,
        widgets,
        workspaces::cast::CAST_ENDING,
    },
    project::{files, folder::EXPORTS},
};

pub struct PatternForm {
    draft: CastDraft,
    role: Name,
    name: Name,
}

impl PatternForm {
    pub fn new(draft: CastDraft, role: Name) -> Self {
        let name = Casting::default().free_name(&role, &draft.cast.built_in);
        Self { draft, role, name }
    }
}

impl Form for PatternForm {
    fn title(&self) -> String {
        format!("Save {} as a pattern", self.role)
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::field(ui, "Name", |ui, width| {
            name_field(ui, "Name", &mut self.name, "What it is called", width)
        });
        widgets::note(
            ui,
            "Every cast of this project can use it. A cast takes a copy, so that its file stands by itself.",
        );
        let (name, cast) = (trimmed(&self.name), &self.draft.cast);
        let is_built_in = cast.built_in.pattern(&name).is_some();
        if is_built_in {
            widgets::warning(ui, "A built-in pattern has this name.");
        } else if cast.catalogue().pattern(&name).is_some() {
            widgets::warning(ui, "It takes the place of your pattern of this name.");
        }
        let save = (!name.is_empty() && !is_built_in)
            .then(|| CastEdit::SavePattern { role: self.role.clone(), name });
        Buttons::confirm(Icon::Stamp, "Save", save)
    }
}

pub struct SettingsForm {
    casting: Casting,
    /// A group a line.
    synonyms: String,
}

impl SettingsForm {
    pub fn new(draft: CastDraft) -> Self {
        let groups: Vec<String> =
            draft.cast.casting.synonyms.iter().map(|group| group.join(", ")).collect();
        Self { casting: draft.cast.casting, synonyms: groups.join("\n") }
    }
}

impl Form for SettingsForm {
    fn title(&self) -> String {
        "Settings of the cast".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let casting = &mut self.casting;
        widgets::field(ui, "Patience", |ui, _| {
            let mut patience = casting.patience.unwrap_or(Casting::PATIENCE);
            if number(ui, "Patience", &mut patience, 0.001..=1e9, 1.0) {
                casting.patience = Some(patience);
            }
            widgets::aside(ui, "How long anyone waits for a partner, or to act on a cue.");
        });
        ui.horizontal(|ui| {
            optional(
                ui,
                "In a game with one state for all, events carry only so far",
                &mut casting.hearing,
                || 10.0,
            );
            casting
                .hearing
                .iter_mut()
                .for_each(|hearing| _ = number(ui, "Hearing", hearing, 0.001..=1e9, 0.2));
        });
        heading(ui, "Words that mean the same in what is said");
        let field = egui::TextEdit::multiline(&mut self.synonyms)
            .hint_text("ruby, gem, jewel\nA group on each line");
        ui.add(field.desired_rows(4).desired_width(f32::INFINITY).margin(8))
            .accessible_name("Synonyms");
        let words = |line: &str| {
            line.split([',', ' ']).filter(|it| !it.is_empty()).map(String::from).collect::<Vec<_>>()
        };
        casting.synonyms =
            self.synonyms.lines().map(words).filter(|group| group.len() > 1).collect();
        Buttons::confirm(
            Icon::Check,
            "Save",
            Some(replace("change the cast's settings".into(), casting.clone(), None)),
        )
    }
}

pub struct ExportCastForm {
    path: PathField,
    faults: usize,
}

impl ExportCastForm {
    pub fn new(model: &Model, draft: &CastDraft) -> Self {
        let name = files::stem(&draft.cast.path);
        Self {
            path: PathField::for_new(
                PathKind::FileToWrite,
                &model.project,
                EXPORTS,
                &name,
                CAST_ENDING,
            ),
            faults: draft.cast.faults.len(),
        }
    }
}

impl Form for ExportCastForm {
    fn title(&self) -> String {
        "Export the cast".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::note(
            ui,
            "One file with the roles, the parts and the library, for playact serve or a game to load.",
        );
        self.path.show(ui, "File");
        self.path.warn_of_replacing(ui);
        if self.faults > 0 {
            let faults = widgets::count(self.faults, "fault");
            widgets::warning(
                ui,
                &format!("The cast has {faults}. Whatever is at fault will not run."),
            );
        }
        Buttons::confirm(Icon::Download, "Export", self.path.path().map(CastEdit::Export))
    }

    fn take_dropped(&mut self, path: std::path::PathBuf) {
        self.path.set(&path);
    }
}
