//! The report on the last learning, above the script: the share of decisions, and the findings
//! beneath it.

use egui::{
    CursorIcon, Label, Margin, Panel, ProgressBar, RichText, Role, ScrollArea, Sense, Ui,
    WidgetInfo,
};
use lucide_icons::Icon;

use super::{
    commands::{LibraryCommand, Target},
    sentence,
};
use crate::{
    ide::{
        context::ViewContext,
        theme::{RADIUS, Tokens, font},
        widgets,
    },
    index::LibraryIndex,
    library::{Finding, FindingKind, Findings, Fit},
};

/// From these shares on, the headline is green, and amber. They are a guide to the eye, and decide
/// nothing.
const GOOD_SHARE: f64 = 0.9;
const FAIR_SHARE: f64 = 0.6;
/// The findings scroll beyond this share of the view's height, so that the script stays in sight.
const MOST_HEIGHT: f32 = 0.26;

pub(super) fn show(ui: &mut Ui, cx: ViewContext<'_>, findings: &Findings, is_open: bool) {
    if findings.is_empty() {
        return;
    }
    let height = ui.available_height() * MOST_HEIGHT;
    let frame = Tokens::of(ui).panel_frame(Margin::symmetric(12, 6));
    Panel::top("report").frame(frame).resizable(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::line(ui, |ui| headline(ui, findings.fit), |ui| switch(ui, cx, findings, is_open));
        if let Some(notice) = findings.edit_notice() {
            widgets::note(ui, sentence(notice));
        }
        if is_open && !findings.items.is_empty() {
            let list = ScrollArea::vertical()
                .max_height(height)
                .min_scrolled_height(height)
                .auto_shrink([false, true]);
            list.show(ui, |ui| {
                for (index, finding) in findings.items.iter().enumerate() {
                    ui.push_id(index, |ui| row(ui, cx, finding));
                }
                if let Some(more) = findings.more_notice() {
                    widgets::note(ui, sentence(&more));
                }
            });
        }
    });
}

fn headline(ui: &mut Ui, fit: Option<Fit>) {
    let Some(fit) = fit else {
        widgets::title(ui, "Report");
        return;
    };
    let tokens = Tokens::of(ui);
    let colour = match fit.share() {
        GOOD_SHARE.. => tokens.good,
        FAIR_SHARE.. => tokens.warning,
        _ => tokens.bad,
    };
    ui.label(RichText::new(format!("{}%", fit.percent())).font(font::bold(18.0)).color(colour));
    ui.add(
        ProgressBar::new(fit.share() as f32).desired_width(64.0).desired_height(5.0).fill(colour),
    );
    let words = format!(
        "The library would have made {} of your {}",
        fit.matched,
        widgets::count(fit.decisions, "decision")
    );
    ui.add(Label::new(words).truncate());
}

fn switch(ui: &mut Ui, cx: ViewContext<'_>, findings: &Findings, is_open: bool) {
    if findings.items.is_empty() {
        return;
    }
    let (icon, name) = if is_open {
        (Icon::ChevronUp, "Hide the findings")
    } else {
        (Icon::ChevronDown, "Show the findings")
    };
    cx.out.on(widgets::tool(ui, icon, name), LibraryCommand::ShowFindings(!is_open));
    widgets::aside(ui, widgets::count(findings.items.len() + findings.more_divergences, "finding"));
}

/// A click goes to its moment if it has one, and otherwise selects its step or behavior.
fn row(ui: &mut Ui, cx: ViewContext<'_>, finding: &Finding) {
    let tokens = Tokens::of(ui);
    let target = finding.behavior.map(|behavior| Target { behavior, step: finding.step });
    let library_index = cx.model.library_index.as_ref();
    let text = library_index.map_or_else(
        || finding.text.clone(),
        |it| it.glossary().finding(&it.library, &it.behaviors, finding),
    );
    // Painted beneath the text once the row's height is known.
    let ground = ui.painter().add(egui::Shape::Noop);
    let rect = egui::Frame::new()
        .inner_margin(Margin::symmetric(6, 3))
        .show(ui, |ui| contents(ui, finding, &text, library_index))
        .response
        .rect;
    let response = ui.interact(rect, ui.scope_id().with("finding"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &text));
    let is_selected =
        finding.moment.is_none() && target.is_some() && target == Target::selected(cx.model);
    if is_selected || response.contains_pointer() || response.has_focus() {
        let fill = if is_selected { tokens.selected() } else { tokens.raised };
        ui.painter().set(ground, egui::Shape::rect_filled(rect, RADIUS, fill));
    }
    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    match (&finding.moment, target) {
        (Some(moment), _) => {
            cx.out.on(response, LibraryCommand::ShowMoment(moment.clone(), target))
        }
        (None, Some(target)) => cx.out.on(response, target.select()),
        (None, None) => {}
    }
}

fn contents(ui: &mut Ui, finding: &Finding, text: &str, library_index: Option<&LibraryIndex>) {
    let tokens = Tokens::of(ui);
    let icon = match finding.kind {
        FindingKind::PoorFit => Icon::TriangleAlert,
        FindingKind::NeverStarted => Icon::CircleSlash,
        FindingKind::LeftOut => Icon::CircleMinus,
        FindingKind::Uncalled => Icon::Unlink,
        FindingKind::Divergence => Icon::Film,
    };
    let location = library_index.filter(|_| finding.location.is_some()).and_then(|index| {
        let behavior = index.behavior(finding.behavior?)?;
        Some(match finding.step.and_then(|id| behavior.step(id)) {
            Some(step) => index.glossary().step(behavior, step),
            None => index.glossary().heading(behavior),
        })
    });
    ui.take_available_width();
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_top(|ui| {
        widgets::icon(
            ui,
            icon,
            if finding.kind.is_warning() { tokens.warning } else { tokens.weak },
        );
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(text).size(12.0)).wrap().selectable(false));
            if let Some(location) = location.filter(|_| finding.kind != FindingKind::Uncalled) {
                let location = RichText::new(location.to_string().trim_end_matches(':'))
                    .size(11.0)
                    .color(tokens.weak);
                ui.add(Label::new(location).truncate().selectable(false));
            }
        });
    });
}
