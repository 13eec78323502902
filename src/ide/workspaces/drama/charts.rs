//! Histograms of quality, and bars.

use egui::{Align2, Color32, Rect, Sense, Ui, vec2};
use egui_plot::{AxisHints, HoverPosition, Line, Plot};
use lucide_icons::Icon;

use super::{
    DramaState,
    measuring::{MeasureCommand, PreviewResult},
    state::OpenDrama,
    weights::FEATURES,
};
use crate::{
    drama::leverage::{BINS, Summary},
    game::capitalised,
    ide::{
        context::ViewContext,
        theme::{ROW, Tokens, font},
        widgets,
    },
};

pub(super) struct Series<'a> {
    pub name: String,
    pub summary: &'a Summary,
    pub colour: Color32,
    /// It stands out from the others.
    pub is_bold: bool,
}

pub(super) fn histograms(ui: &mut Ui, name: &str, height: f32, series: &[Series<'_>]) {
    let is_used = |bin: &usize| series.iter().any(|series| series.summary.histogram[*bin] > 0.0);
    let (first, last) =
        ((0..BINS).find(is_used).unwrap_or(0), (0..BINS).rfind(is_used).unwrap_or(0));
    let bins = first.saturating_sub(1)..(last + 2).min(BINS);
    let plot = Plot::new(name)
        .height(height)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .custom_x_axes(vec![AxisHints::new_x().label_spacing(24.0..=28.0)])
        .show_axes([true, height > 150.0])
        .grid_color(Tokens::of(ui).border)
        .include_y(0.0)
        .y_axis_formatter(|mark, _| {
            if mark.value < 0.0 { String::new() } else { format!("{:.0}%", mark.value) }
        })
        .label_formatter(|hovered| match hovered {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}: {:.1}% of stories near {:.2}", position.y, position.x))
            }
            HoverPosition::Elsewhere { .. } => None,
        });
    let shown = plot.show(ui, |plot| {
        // Those that stand out are drawn last, over the others.
        let in_order = [false, true]
            .into_iter()
            .flat_map(|bold| series.iter().filter(move |it| it.is_bold == bold));
        for Series { name, summary, colour, is_bold } in in_order {
            let tops = bins
                .clone()
                .map(|bin| [(bin as f64 + 0.5) / BINS as f64, 100.0 * summary.histogram[bin]]);
            let line = Line::new(name.clone(), tops.collect::<Vec<_>>()).color(*colour);
            plot.line(if *is_bold {
                line.width(2.0).fill(0.0).fill_alpha(0.1)
            } else {
                line.width(1.0)
            });
        }
    });
    shown.response.accessible_name(name);
}

pub(super) fn key(ui: &mut Ui, colour: Color32, name: &str, remark: &str) {
    widgets::icon(ui, Icon::Minus, colour);
    widgets::entry(ui, name, remark);
}

/// The histograms of no manager and of the search, which are dim while they are of an earlier
/// version.
pub(super) fn preview(ui: &mut Ui, cx: ViewContext<'_, DramaState>, open: &OpenDrama) {
    const HEIGHT: f32 = 96.0;
    let is_current =
        open.preview.found.as_ref().is_some_and(|found| cx.state.is_current(&found.drama));
    if !is_current && open.preview.was_cancelled(cx) {
        return cx.out.on(
            widgets::button(ui, Icon::Play, "Play stories to see it"),
            MeasureCommand::Preview,
        );
    }
    let Some(found) = &open.preview.found else {
        // As tall as the plot will be, so that what lies below does not jump.
        let (rect, _) = ui.allocate_exact_size(
            vec2(ui.available_width(), HEIGHT + 2.0 * ROW + 4.0 * PART + 6.0),
            Sense::hover(),
        );
        return widgets::within(ui, rect, |ui| {
            widgets::note(ui, "Playing stories to see how good they are…")
        });
    };
    let tokens = Tokens::of(ui);
    if !is_current {
        ui.multiply_opacity(0.4);
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let series =
        [("No manager", &found.none, tokens.weak), ("Managed", &found.search, tokens.keyword)];
    let series = series.map(|(name, summary, colour)| Series {
        name: name.into(),
        summary,
        colour,
        is_bold: true,
    });
    histograms(ui, "Histogram of quality", HEIGHT, &series);
    ui.horizontal(|ui| {
        key(ui, tokens.weak, "No manager", &format!("mean {:.3}", found.none.quality))
    });
    let remark = format!("mean {:.3}, beats {:.0}%", found.search.quality, found.search.percentile);
    ui.horizontal(|ui| key(ui, tokens.keyword, "Managed", &remark));
    parts(ui, found, open.preview.earlier.as_ref());
}

/// The height of a line of [`parts`].
const PART: f32 = 16.0;

/// What the mean is made of, in two columns. A part that the last edit changed has its colour.
fn parts(ui: &mut Ui, found: &PreviewResult, earlier: Option<&PreviewResult>) {
    fn scores(result: &PreviewResult) -> impl Iterator<Item = ((&str, f64), &f64)> {
        result.drama.file().weights().zip(&result.parts)
    }
    let tokens = Tokens::of(ui);
    let counted: Vec<_> = scores(found).filter(|((_, weight), _)| *weight > 0.0).collect();
    let size = vec2(ui.available_width(), PART * counted.len().div_ceil(2) as f32);
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    for (index, ((feature, weight), value)) in counted.into_iter().enumerate() {
        let before = earlier.and_then(|it| scores(it).find(|((other, _), _)| *other == feature));
        let before = before.map(|(_, it)| *it).filter(|it| (it - value).abs() >= 0.005);
        let (colour, change) = match before {
            Some(before) if before < *value => (tokens.good, format!(", up from {before:.2}")),
            Some(before) => (tokens.warning, format!(", down from {before:.2}")),
            None => (tokens.weak, String::new()),
        };
        let corner =
            area.min + vec2((index % 2) as f32 * (size.x / 2.0 + 5.0), (index / 2) as f32 * PART);
        let rect = Rect::from_min_size(corner, vec2(size.x / 2.0 - 5.0, PART));
        let name = capitalised(&feature.replace('_', " "));
        let figure = ui.painter().text(
            rect.right_center(),
            Align2::RIGHT_CENTER,
            format!("{value:.2}"),
            font::small(),
            colour,
        );
        widgets::paint_line(
            ui.painter(),
            rect.with_max_x(figure.left() - 2.0),
            &name,
            font::small(),
            colour,
        );
        let words = format!("{name}: {value:.2}{change}");
        let response = ui.interact(rect, ui.scope_id().with(feature), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &words));
        let about = FEATURES.iter().find(|(it, _)| *it == name).map_or("", |(_, about)| about);
        response.on_hover_text(format!("{words}. Its weight is {weight}. {about}"));
    }
}

/// A row with a name, a bar that fills `share` of its room, and a remark.
pub(super) fn bar(ui: &mut Ui, name: &str, share: f32, colour: Color32, remark: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name}: {remark}"))
    });
    let (tokens, part) = (Tokens::of(ui), |from: f32, to: f32| {
        Rect::from_x_y_ranges(
            rect.left() + from * rect.width()..=rect.left() + to * rect.width(),
            rect.y_range(),
        )
    });
    widgets::paint_line(ui.painter(), part(0.0, 0.25), name, font::body(), tokens.text);
    ui.painter().rect_filled(
        part(0.26, 0.263 + 0.26 * share.clamp(0.0, 1.0)).shrink2(vec2(0.0, 6.0)),
        2,
        colour,
    );
    widgets::paint_line(ui.painter(), part(0.54, 1.0), remark, font::small(), tokens.weak);
}
