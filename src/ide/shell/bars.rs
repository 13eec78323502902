//! The strips along the top and the bottom of the window.

use egui::{Button, Margin, Panel, Rect, RichText, Sense, Spinner, Ui, vec2};
use lucide_icons::Icon;

use super::{LOGO_BOUNDS, logo};
use crate::{
    ide::{
        command::{Command, Edit, Outbox, Topic, bindings},
        model::{Model, Workspace},
        picture::Projection,
        theme::{Tokens, font},
        widgets,
    },
    project::Job,
};

pub fn top_bar(ui: &mut Ui, model: Option<&Model>, out: &Outbox) {
    let tokens = Tokens::of(ui);
    Panel::top("top bar").exact_size(44.0).frame(tokens.panel_frame(Margin::symmetric(12, 0))).show(ui, |ui| {
        let bar = ui.max_rect();
        let brand = |ui: &mut Ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::hover());
            Projection::fitting(LOGO_BOUNDS, rect).paint(ui.painter(), &logo(tokens));
            ui.label(RichText::new("Playact").font(font::bold(14.0)).color(tokens.strong));
            project_menu(ui, model, out);
        };
        ui.horizontal_centered(|ui| widgets::ends(ui, brand, |ui| tools(ui, model, out)));
        if let Some(model) = model {
            workspaces(ui, bar, model, out);
        }
    });
}

fn project_menu(ui: &mut Ui, model: Option<&Model>, out: &Outbox) {
    let name = model.map_or("Project".into(), |model| model.project.name());
    let name = if name.chars().count() > 24 { name.chars().take(23).chain(['…']).collect() } else { name };
    let button = Button::new((name, widgets::mark(Icon::ChevronDown))).frame_when_inactive(false);
    egui::Popup::menu(&ui.add(button).accessible_name("Project menu")).width(230.0).show(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.x = 7.0;
        for binding in bindings(model) {
            let (icon, enabled) = match binding.command {
                Command::Ask(Topic::NewProject) => (Icon::FolderPlus, true),
                Command::Ask(Topic::OpenProject) => (Icon::FolderOpen, true),
                Command::Reload => (Icon::RefreshCw, model.is_some()),
                Command::Ask(Topic::Import(_)) => (Icon::Import, model.is_some_and(|it| it.project.is_rts())),
                Command::Ask(Topic::Learn) => (Icon::GraduationCap, model.is_some_and(|it| it.study.is_some())),
                Command::Ask(Topic::Export) => (Icon::Share, model.is_some_and(|it| it.reading.is_some())),
                _ => continue,
            };
            let item = Button::new((widgets::mark(icon), binding.label.as_str())).gap(8.0);
            let item = item.shortcut_text(binding.keys.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default());
            out.on(ui.add_enabled(enabled, item).accessible_name(&binding.label), binding.command);
        }
    });
}

/// In the middle of the bar.
fn workspaces(ui: &mut Ui, bar: Rect, model: &Model, out: &Outbox) {
    const WIDTH: f32 = 100.0;
    let shown: Vec<_> = Workspace::ALL.into_iter().filter(|workspace| workspace.suits(&model.project)).collect();
    widgets::within(ui, Rect::from_center_size(bar.center(), vec2(WIDTH * shown.len() as f32, bar.height())), |ui| {
        ui.spacing_mut().button_padding = vec2(7.0, 6.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        for workspace in shown {
            let (icon, label) = workspace.label();
            out.on(widgets::tab(ui, icon, label, workspace == model.workspace), workspace);
        }
    });
}

fn tools(ui: &mut Ui, model: Option<&Model>, out: &Outbox) {
    ui.spacing_mut().item_spacing.x = 4.0;
    out.on(widgets::tool(ui, Icon::Keyboard, "Keys"), Topic::Keys);
    let (icon, name) = if Tokens::of(ui).dark { (Icon::Sun, "Light theme") } else { (Icon::Moon, "Dark theme") };
    out.on(widgets::tool(ui, icon, name), Command::ToggleTheme);
    let project = model.map(|model| &model.project);
    for (icon, verb, label, edit) in [
        (Icon::Redo2, "Redo", project.and_then(|project| project.redo_label()), Edit::Redo),
        (Icon::Undo2, "Undo", project.and_then(|project| project.undo_label()), Edit::Undo),
    ] {
        let tip = format!("{verb} {}", label.unwrap_or_default());
        out.on(ui.add_enabled_ui(label.is_some(), |ui| widgets::tool_with_tip(ui, icon, verb, &tip)).inner, edit);
    }
    ui.spacing_mut().item_spacing.x = 8.0;
}

pub fn status_bar<T>(ui: &mut Ui, model: Option<&Model>, jobs: &[Job<T>], status: &str, out: &Outbox) {
    let tokens = Tokens::of(ui);
    let activity = |ui: &mut Ui| {
        for job in jobs {
            ui.add(Spinner::new().size(12.0).color(tokens.keyword));
            ui.label(RichText::new(&job.name).small());
            let cancel = ui.link(RichText::new("Cancel").small()).accessible_name(format!("Cancel {}", job.name));
            out.on(cancel, Command::CancelJob(job.id));
        }
        if jobs.is_empty() {
            widgets::aside(ui, status);
        }
    };
    let saving = |ui: &mut Ui| match model.map(|model| &model.project) {
        Some(project) if project.has_unsaved_work() => {
            out.on(ui.link(RichText::new("Save again").small()), Edit::SaveAgain);
            ui.label(RichText::new("Some changes are not saved").small().color(tokens.bad));
        }
        Some(project) => {
            let text = if project.is_saving() { "Saving" } else { "All changes saved" };
            widgets::aside(ui, text).on_hover_text(project.folder().display().to_string());
        }
        None => {}
    };
    Panel::bottom("status bar").exact_size(26.0).frame(tokens.panel_frame(Margin::symmetric(12, 0))).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal_centered(|ui| widgets::ends(ui, activity, saving));
    });
}
