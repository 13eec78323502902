//! A demonstration beside the run, at the same time.

use egui::{Margin, Panel, Ui};
use lucide_icons::Icon;

use crate::{
    ide::{
        context::ViewContext,
        picture::{Board, Camera, picture_of_entry},
        play::{DebugCommand, LiveView},
        theme::{GAP, Tokens},
        widgets,
    },
    live::{Comparison, Difference},
};

/// The menu that starts a comparison.
pub fn menu(ui: &mut Ui, ViewContext { model, out, .. }: ViewContext<'_>) {
    let traces = model.project.traces().filter(|it| it.content.header.correction.is_none());
    let traces = traces.map(|trace| (trace.path.clone(), trace.name()));
    let (name, width) = ("Compare with a demonstration", ui.available_width());
    if let Some(trace) = widgets::menu(ui, name, "Compare with a demonstration…", width, traces) {
        out.send(DebugCommand::Compare(Some(trace)));
    }
}

/// Takes the top of the `ui` for the difference in words, and its left half for the demonstration.
pub fn show(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    run: &LiveView,
    comparison: &Comparison,
    camera: &mut Camera,
) {
    let (tokens, Comparison { trace, labels, .. }) = (Tokens::of(ui), comparison);
    let frame = tokens.panel_frame(Margin::symmetric(10, 5));
    Panel::top("difference").resizable(false).frame(frame).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            cx.out.on(widgets::tool(ui, Icon::X, "Stop comparing"), DebugCommand::Compare(None));
            ui.vertical(|ui| {
                ui.add(
                    egui::Label::new(egui::RichText::new(summary(run, comparison)).size(12.0))
                        .wrap(),
                );
                if !comparison.starts_alike {
                    widgets::note(ui, format!("The two begin differently. {}", trace.header.about));
                }
            })
        })
    });
    let half = Panel::left("demonstration").exact_size(ui.available_width() / 2.0).resizable(false);
    half.frame(tokens.canvas_frame()).show(ui, |ui| {
        caption(ui, &format!("You, in {}", trace.name));
        let entry = trace.entry_at(run.time());
        let difference =
            comparison.difference.as_ref().filter(|it| trace.entry_at(it.time) == entry);
        let actions = trace.entries.get(entry).map_or(&[][..], |entry| &entry.actions);
        let shown = actions.iter().find(|it| difference.is_some_and(|own| own.action == it.action));
        let game = cx.model.project.game();
        let Some(moment) =
            picture_of_entry((game, labels), trace, None, entry, shown.or(actions.last()))
        else {
            return;
        };
        let scene = moment.scene(tokens);
        let label = |id: &_| format!("{}, as shown", labels.label(id));
        Board::sense(ui, "The demonstration", &scene, camera, label).paint(ui, &scene);
    });
    caption(ui, "The library");
}

fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(GAP);
    ui.vertical_centered(|ui| widgets::title(ui, text));
}

fn summary(run: &LiveView, comparison: &Comparison) -> String {
    let Some(Difference { time, action, is_of_run }) = &comparison.difference else {
        let is_over = run.ending().is_some() || run.head() > comparison.span()[1];
        return if is_over {
            "The library gave the same orders, at about the same times."
        } else {
            "No difference so far."
        }
        .into();
    };
    let (labels, giver, other) = match is_of_run {
        true => (&run.labels, "the library", "You"),
        false => (&comparison.labels, "you", "The library"),
    };
    let (actor, order) =
        (labels.label(&action.actor), labels.action(run.controller().definition(), action));
    format!(
        "First difference, at {}: {giver} told {actor} to {order}. {other} gave no such order around then.",
        widgets::time(*time)
    )
}
