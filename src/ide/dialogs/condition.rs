//! The form that asks for one condition, whatever it is for.

use egui::Ui;
use lucide_icons::Icon;

use super::{Buttons, Form};
use crate::{
    game::{Expr, Param},
    ide::{
        command::Command,
        condition::{ConditionEditor, MenuVocabulary},
        widgets,
    },
};

pub struct ConditionForm {
    pub title: String,
    pub advice: Option<&'static str>,
    /// What the condition may speak of, beside the state.
    pub params: Vec<Param>,
    pub button: (Icon, &'static str),
    /// Takes away the condition that there is.
    pub delete: Option<Command>,
    editor: ConditionEditor,
    save: Box<dyn Fn(Expr) -> Command>,
}

impl ConditionForm {
    pub fn new<C: Into<Command>>(
        title: impl Into<String>,
        vocabulary: MenuVocabulary,
        old: Option<&Expr>,
        save: impl Fn(Expr) -> C + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            advice: None,
            params: Vec::new(),
            button: (Icon::Check, "Save"),
            delete: None,
            editor: ConditionEditor::new("Condition", vocabulary, old),
            save: Box::new(move |condition| save(condition).into()),
        }
    }
}

impl Form for ConditionForm {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn width(&self) -> f32 {
        700.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        if let Some(advice) = self.advice {
            widgets::note(ui, advice);
        }
        let save = self.editor.show(ui, &self.params).map(&self.save);
        Buttons {
            delete: self.delete.clone(),
            ..Buttons::confirm(self.button.0, self.button.1, save)
        }
    }
}
