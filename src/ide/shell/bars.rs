//! The strips along the top and the bottom of the window.

use egui::{Color32, Margin, Panel, ProgressBar, RichText, Sense, Spinner, Ui, vec2};
use lucide_icons::Icon;

use super::{LOGO_BOUNDS, logo, menus::menus};
use crate::{
    game::capitalised,
    ide::{
        command::{Binding, Command, Outbox, ProjectCommand},
        model::Model,
        picture::Projection,
        theme::{GAP, Tokens, font},
        widgets,
        workspace::{WorkspaceId, WorkspaceTab},
    },
    project::Job,
};

pub fn top_bar(
    ui: &mut Ui,
    model: Option<&Model>,
    bindings: &dyn Fn() -> Vec<Binding>,
    out: &Outbox,
) {
    let tokens = Tokens::of(ui);
    Panel::top("top bar")
        .exact_size(42.0)
        .frame(tokens.panel_frame(Margin::symmetric(12, 0)))
        .show(ui, |ui| {
            let leading = |ui: &mut Ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::hover());
                Projection::fitting(LOGO_BOUNDS, rect).paint(ui.painter(), &logo(tokens));
                menus(ui, bindings, out);
                model.inspect(|model| workspaces(ui, model, out));
            };
            ui.horizontal_centered(|ui| widgets::ends(ui, leading, |ui| tools(ui, model, out)));
        });
}

/// In the middle of the room that is left. Where it is short they lose their icons, and then all
/// but one their names.
fn workspaces(ui: &mut Ui, model: &Model, out: &Outbox) {
    const PADDING: f32 = 9.0;
    const ICON: f32 = 21.0;
    let shown: Vec<_> = model.tabs().collect();
    let word = |it: &WorkspaceTab| {
        ui.painter().layout_no_wrap(it.label().1.into(), font::body(), Color32::WHITE).size().x
    };
    let (words, count) = (shown.iter().map(word).sum::<f32>(), shown.len() as f32);
    let frames = count * (PADDING * 2.0 + 2.0);
    let room = ui.available_width() - GAP * 2.0;
    let (has_words, has_icons) = (words + frames <= room, words + frames + count * ICON <= room);
    let width = frames
        + if has_words {
            words
        } else {
            shown.iter().find(|tab| tab.id == model.workspace).map_or(0.0, word)
        };
    let width = width + if has_icons || !has_words { count * ICON } else { 0.0 };
    ui.add_space(((room - width) / 2.0).max(0.0) + GAP);
    (ui.spacing_mut().button_padding, ui.spacing_mut().item_spacing.x) = (vec2(PADDING, 6.0), 2.0);
    for workspace in shown {
        let ((icon, label), selected) = (workspace.label(), workspace.id == model.workspace);
        let response = match (has_words, has_icons) {
            (true, false) => widgets::plain_tab(ui, label, selected),
            (false, _) if !selected => widgets::tool(ui, icon, label),
            _ => widgets::tab(ui, icon, label, selected),
        };
        out.on(response, workspace.id);
    }
}

fn tools(ui: &mut Ui, model: Option<&Model>, out: &Outbox) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let (icon, name) =
        if Tokens::of(ui).dark { (Icon::Sun, "Light theme") } else { (Icon::Moon, "Dark theme") };
    out.on(widgets::tool(ui, icon, name), Command::ToggleTheme);
    out.on(widgets::tool(ui, Icon::Search, "Find a command"), Command::Palette);
    let project = model.map(|model| &model.project);
    for (icon, verb, label, edit) in [
        (
            Icon::Redo2,
            "Redo",
            project.and_then(|project| project.redo_label()),
            ProjectCommand::Redo,
        ),
        (
            Icon::Undo2,
            "Undo",
            project.and_then(|project| project.undo_label()),
            ProjectCommand::Undo,
        ),
    ] {
        let tip = format!("{verb} {}", label.unwrap_or_default());
        out.on(
            ui.add_enabled_ui(label.is_some(), |ui| widgets::tool_with_tip(ui, icon, verb, &tip))
                .inner,
            edit,
        );
    }
    ui.spacing_mut().item_spacing.x = 8.0;
}

pub fn status_bar<T>(
    ui: &mut Ui,
    model: Option<&Model>,
    jobs: &[Job<T>],
    status: &str,
    out: &Outbox,
) {
    let tokens = Tokens::of(ui);
    let activity = |ui: &mut Ui| {
        for job in jobs {
            ui.add(Spinner::new().size(12.0).color(tokens.keyword));
            ui.label(RichText::new(&job.name).small());
            if let Some(share) = job.progress.share() {
                ui.add(
                    ProgressBar::new(share)
                        .desired_width(80.0)
                        .desired_height(5.0)
                        .fill(tokens.accent),
                );
            }
            let cancel = ui
                .link(RichText::new("Cancel").small())
                .accessible_name(format!("Cancel {}", job.name));
            out.on(cancel, Command::CancelJob(job.id));
        }
        if jobs.is_empty() {
            widgets::aside(ui, status);
        }
    };
    let saving = |ui: &mut Ui| match model.map(|model| &model.project) {
        Some(project) if project.has_unsaved_work() => {
            out.on(ui.link(RichText::new("Save again").small()), ProjectCommand::SaveAgain);
            ui.label(RichText::new("Some changes are not saved").small().color(tokens.bad));
        }
        Some(project) => {
            let text = if project.is_saving() { "Saving" } else { "All changes saved" };
            widgets::aside(ui, text);
            widgets::aside(ui, format!("{}  ·", project.name()))
                .on_hover_text(project.folder().display().to_string());
            if let Some(model) = model {
                fit(ui, model, out);
            }
        }
        None => {}
    };
    Panel::bottom("status bar")
        .exact_size(26.0)
        .frame(tokens.panel_frame(Margin::symmetric(12, 0)))
        .show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal_centered(|ui| widgets::ends(ui, activity, saving));
        });
}

/// The selected library's share of the demonstrated decisions, in the workspaces in which it can be
/// learned again.
fn fit(ui: &mut Ui, model: &Model, out: &Outbox) {
    let is_wanted = matches!(
        model.workspace,
        WorkspaceId::ANNOTATE | WorkspaceId::BEHAVIORS | WorkspaceId::REHEARSE
    );
    let Some(library_index) = model.library_index.as_ref().filter(|_| is_wanted) else { return };
    let Some(fit) = library_index.findings.fit else { return };
    widgets::aside(ui, "·");
    let text = format!("{} fits {}% of your decisions", library_index.name, fit.percent());
    let link = ui.link(RichText::new(text).small()).on_hover_text(capitalised(&fit.to_string()));
    out.on(link, WorkspaceId::BEHAVIORS);
}
