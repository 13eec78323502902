//! The pane in which an open question is answered, beside a picture of each reading.

use std::sync::Arc;

use egui::{Margin, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{BehaviorsWorkspace, board::PicturedMoment, commands::LibraryCommand};
use crate::{
    game::{Error, Value, capitalised},
    ide::{
        context::{CommandContext, ViewContext},
        theme::{GAP, ROW, Tokens},
        widgets,
    },
    index::{LibraryIndex, StepMoment},
    library::{Id, Question},
    trace::Trace,
};

pub(super) struct QuestionPane {
    pub behavior: Id,
    pub question: Question,
    job: u64,
    /// A moment at which the readings differ, once one has been found.
    example: Option<PicturedMoment>,
}

impl QuestionPane {
    /// Starts the search for a moment to show.
    pub fn open(
        cx: &mut CommandContext<'_>,
        behavior: Id,
        question: Question,
    ) -> Result<Self, Error> {
        let library_index = cx.model.library()?;
        let (own, step) = library_index
            .step(question.step)
            .ok_or_else(|| Error::new("that question is no longer open"))?;
        let (library, own, step, asked) =
            (library_index.library.clone(), own.clone(), step.clone(), question.clone());
        let traces: Vec<Arc<Trace>> =
            cx.model.project.traces().map(|it| it.content.clone()).collect();
        let work = move |_: &_| {
            let traces: Vec<&Trace> = traces
                .iter()
                .map(|it| &**it)
                .filter(|it| it.problems(&library.game).is_empty())
                .collect();
            Ok((StepMoment::where_they_differ(&library, (&own, &step), &asked, &traces), asked))
        };
        let then = |workspace: &mut BehaviorsWorkspace,
                    cx: &mut CommandContext<'_>,
                    (moment, asked): (Option<_>, _)| {
            if let Some(pane) = workspace.question.as_mut().filter(|pane| pane.question == asked) {
                pane.example = moment.map(|moment| PicturedMoment::new(cx.model, moment));
            }
            Ok(())
        };
        let job = cx.in_background_for("Looking for a difference", work, then);
        Ok(Self { behavior, question, job, example: None })
    }

    /// Shows it, and says whether it is to stay open.
    pub fn show(&self, ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) -> bool {
        let asking = library_index
            .behavior(self.behavior)
            .filter(|it| it.questions.contains(&self.question));
        let Some(behavior) = asking else { return false };
        let mut stays = true;
        let remark = match &self.example {
            Some(example) => example.origin(),
            None if cx.jobs.iter().any(|job| job.id == self.job) => {
                "Looking for a moment at which they differ…".into()
            }
            None => "They come to the same at every moment that was looked at.".into(),
        };
        widgets::toolbar(ui, "question", |ui| {
            let title = |ui: &mut Ui| {
                widgets::title(ui, "Which did you mean?");
                widgets::aside(ui, remark);
            };
            widgets::ends(ui, title, |ui| stays = !ui.button("Leave it open").clicked());
        });
        let readings = library_index.glossary().readings(behavior, &self.question);
        egui::CentralPanel::no_frame()
            .frame(Tokens::of(ui).panel_frame(Margin::symmetric(10, 8)))
            .show(ui, |ui| {
                ui.columns(2, |columns| {
                    for ((ui, words), is_other) in
                        columns.iter_mut().zip(readings).zip([false, true])
                    {
                        let label = capitalised(&words);
                        let button = widgets::wrapping_button(
                            widgets::mark(Icon::Check),
                            label.as_str().into(),
                        );
                        let button = ui.add(button.min_size(vec2(ui.available_width(), ROW + GAP)));
                        let answer =
                            LibraryCommand::Answer(self.behavior, self.question.clone(), is_other);
                        cx.out
                            .on(button.accessible_name(format!("Answer: {label}")), answer.clone());
                        if let Some(picture) = self.picture(ui, library_index, is_other) {
                            cx.out.on(picture, answer);
                        }
                    }
                })
            });
        stays && !(cx.has_keys && ui.input(|input| input.key_pressed(egui::Key::Escape)))
    }

    fn picture(
        &self,
        ui: &mut Ui,
        library_index: &LibraryIndex,
        is_other: bool,
    ) -> Option<egui::Response> {
        let (example, library) = (self.example.as_ref()?, &*library_index.library);
        let readings = [&self.question.taken, &self.question.other];
        let [own, rival] = if is_other { [readings[1], readings[0]] } else { readings };
        let outcome = match example.moment.value(library, own) {
            Value::Bool(true) => "Here the step would start".into(),
            Value::Bool(false) => "Here the step would not start".into(),
            _ => format!("Here that is {}", example.describe(library, own)),
        };
        widgets::aside(ui, &outcome);
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Picture: {outcome}")));
        // Both pictures show the same part of the board, so that only the marks differ.
        let (scene, _) = example.drawing(&example.marks(library, own), Tokens::of(ui));
        let results: Vec<_> =
            [own, rival].iter().filter_map(|it| example.marks(library, it).pop()).collect();
        let (_, positions) = example.drawing(&results, Tokens::of(ui));
        scene.paint_in(ui, rect, scene.view_of(&positions, 1.2, rect));
        Some(response.on_hover_cursor(egui::CursorIcon::PointingHand))
    }
}
