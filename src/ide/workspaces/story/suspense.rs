//! The suspense curve, and the telling that it is of.

use std::sync::atomic::AtomicBool;

use egui::{Label, Panel, RichText, Ui};
use egui_plot::{GridMark, Line, LineStyle, Plot, Points, VLine};

use super::{open::StoryAnalysis, view::advise};
use crate::{
    ide::{theme::Tokens, widgets},
    story::{Budget, PlanCount, Story, Teller, Telling},
    wording::StoryWording,
};

#[derive(Clone)]
pub struct SuspenseCurves {
    /// A sentence for each.
    events: Vec<String>,
    /// The events for which someone has no reason.
    unexplained: Vec<usize>,
    telling: Telling,
    /// Before any event and after each: as it is told, and if all were told.
    curves: [Vec<PlanCount>; 2],
}

impl SuspenseCurves {
    pub fn of(story: &Story, cancel: &AtomicBool) -> Result<Self, String> {
        let (budget, gave_up) = (&mut Budget::new(2 * Budget::DEFAULT_STEPS, cancel), |_| {
            "the search gave up; let the reader look less far ahead".to_owned()
        });
        let events = story.events(budget).map_err(gave_up)?.map_err(|why| why.to_string())?;
        let unexplained = story.unexplained(&events).into_iter().map(|(event, _)| event).collect();
        let mut teller = Teller::new(story, events);
        let (point, told) = teller.choose(None, None)?;
        let telling = teller.tell(point, told, budget).map_err(gave_up)?;
        let as_told = teller.curve(|event| telling.tells(event), budget).map_err(gave_up)?;
        Ok(Self {
            events: StoryWording::sentences(story, &teller.plan, |event| telling.tells(event)),
            unexplained,
            telling,
            curves: [as_told, teller.curve(|_| true, budget).map_err(gave_up)?],
        })
    }

    /// How many events there are, how many come before the point, and how many of those are told.
    pub fn sizes(&self) -> [usize; 3] {
        [self.events.len(), self.telling.point, self.telling.told.len()]
    }
}

pub fn show(ui: &mut Ui, StoryAnalysis { story, suspense, .. }: &StoryAnalysis) {
    let suspense = match suspense {
        None => {
            return advise(
                ui,
                "Measuring suspense. If you cancelled it, Start over takes it up again.",
            );
        }
        Some(Err(why)) => {
            let why = StoryWording::message(story, &why.to_string());
            return advise(ui, &format!("There is no suspense curve: {why}."));
        }
        Some(Ok(it)) if it.events.is_empty() => {
            return advise(ui, "Nothing happens yet. Give the story an ending to reach.");
        }
        Some(Ok(suspense)) => suspense,
    };
    let (tokens, SuspenseCurves { events, unexplained, telling, curves }) =
        (Tokens::of(ui), suspense);
    let prose = Panel::right("prose")
        .exact_size(ui.available_width() * 0.48)
        .resizable(false)
        .frame(tokens.panel_frame(8));
    prose.show(ui, |ui| {
        widgets::scrolled(ui, "prose", |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for (event, sentence) in events.iter().enumerate() {
                let (mark, colour) = if telling.tells(event) {
                    ("", tokens.text)
                } else {
                    ("Withheld: ", tokens.weak)
                };
                let words = RichText::new(format!("{}. {mark}{sentence}", event + 1));
                ui.add(Label::new(words.size(12.0).color(colour)).wrap());
                if unexplained.contains(&event) {
                    widgets::warning(ui, "Someone does this without a reason.");
                }
                if event + 1 == telling.point {
                    ui.label(
                        RichText::new(format!("Here {}.", telling.count))
                            .size(12.0)
                            .color(tokens.warning),
                    );
                }
            }
        });
    });
    egui::CentralPanel::no_frame().frame(tokens.panel_frame(8)).show(ui, |ui| {
        let colours = [tokens.keyword, tokens.weak];
        ui.horizontal(|ui| {
            for (name, colour) in ["As told", "If all were told"].into_iter().zip(colours) {
                ui.label(RichText::new(format!("— {name}")).small().color(colour));
            }
            widgets::aside(
                ui,
                format!("{:.2} after event {}", telling.count.suspense(), telling.point),
            );
        });
        let marks = |values: Vec<f64>, step_size| {
            values.into_iter().map(|value| GridMark { value, step_size }).collect()
        };
        let stride = events.len().div_ceil(10);
        let plot = Plot::new(("suspense", events.len()))
            .default_x_bounds(-0.3, events.len() as f64 + 0.3)
            .default_y_bounds(-0.12, 1.12)
            .x_grid_spacer(|_| {
                marks(
                    (0..=events.len()).step_by(stride).map(|it| it as f64).collect(),
                    events.len() as f64,
                )
            })
            .y_grid_spacer(|_| marks(vec![0.0, 0.5, 1.0], 2.0))
            .x_axis_formatter(|mark, _| mark.value.to_string())
            .y_axis_formatter(|mark, _| mark.value.to_string())
            .grid_color(tokens.border)
            .show_background(false)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false);
        let shown = plot.show(ui, |plot| {
            plot.vline(
                VLine::new("The point", telling.point as f64)
                    .color(tokens.warning)
                    .style(LineStyle::dashed_dense()),
            );
            for (curve, colour) in curves.iter().zip(colours).rev() {
                let points: Vec<[f64; 2]> =
                    curve.iter().enumerate().map(|(at, it)| [at as f64, it.suspense()]).collect();
                plot.line(Line::new("Suspense", points.clone()).color(colour).width(1.5));
                plot.points(Points::new("Suspense", points).color(colour).radius(2.0));
            }
        });
        let values: Vec<String> =
            curves[0].iter().map(|count| format!("{:.2}", count.suspense())).collect();
        shown.response.accessible_name(format!("Suspense curve: {}", values.join(", ")));
    });
}
