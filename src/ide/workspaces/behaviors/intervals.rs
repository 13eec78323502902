//! The selected trace's goal intervals, with Allen's relations between them and what each is
//! reduced to.

use std::ops::Range;

use egui::{Color32, Rangef, Rect, ScrollArea, Sense, Stroke, Ui, vec2};
use lucide_icons::Icon;

use crate::{
    ide::{
        command::{ProjectCommand, Select},
        context::ViewContext,
        learning::Suggest,
        theme::{GAP, Tokens},
        timeline::Axis,
        widgets,
        workspace::WorkspaceId,
    },
    index::TraceIndex,
    learn::{Allen, IntervalLink},
    trace::{Link, Status},
};

const ROW: f32 = 32.0;

/// Where the columns of a row lie.
struct Columns {
    name: Rangef,
    bars: Rangef,
    relation: Rangef,
    link: Rangef,
}

impl Columns {
    fn of(row: Rangef) -> Self {
        let link = Rangef::new(row.max - 132.0, row.max);
        let relation = Rangef::new(link.min - 136.0, link.min - GAP);
        let name = Rangef::new(row.min, row.min + (row.span() * 0.3).min(300.0));
        Self { bars: Rangef::new(name.max + GAP, relation.min - GAP * 2.0), name, relation, link }
    }
}

pub fn show(ui: &mut Ui, cx: ViewContext<'_>, reveal: bool) {
    let Some(trace_index) = cx.model.trace_index.as_ref().filter(|index| !index.tree.is_empty())
    else {
        let advice = "An interval is a goal, from its first action to its last. Give some actions goals to see them.";
        return widgets::empty(ui, Icon::ChartNoAxesGantt, "No intervals", advice, |ui| {
            cx.out
                .on(widgets::primary(ui, Icon::Tags, "Give actions goals"), WorkspaceId::ANNOTATE);
            if cx.model.trace_index.is_some() {
                cx.out.on(widgets::button(ui, Icon::Sparkles, "Suggest"), Suggest);
            }
        });
    };
    let chosen =
        cx.model.selection.interval.filter(|index| *index < trace_index.outline.intervals.len());
    egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 0)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        let columns = Columns::of(header.x_range().shrink(6.0));
        let (trace, other) = (
            crate::project::files::stem(&trace_index.path),
            if chosen.is_some() { "the selected" } else { "its parent" },
        );
        for (x, heading) in [
            (columns.name, format!("Goals of {trace}")),
            (columns.bars, "When".into()),
            (columns.relation, format!("Against {other}")),
            (columns.link, "Learned as".into()),
        ] {
            widgets::within(ui, Rect::from_x_y_ranges(x, header.y_range()), |ui| {
                widgets::aside(ui, heading)
            });
        }
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            trace_index.tree.len(),
            |ui, rows| {
                let corner = ui.cursor().min - vec2(0.0, rows.start as f32 * ROW);
                if let Some(row) =
                    trace_index.tree.iter().position(|(index, _)| reveal && Some(*index) == chosen)
                {
                    ui.scroll_to_rect(
                        Rect::from_min_size(corner + vec2(0.0, row as f32 * ROW), vec2(0.0, ROW)),
                        None,
                    );
                }
                for (index, depth) in &trace_index.tree[rows] {
                    ui.push_id(index, |ui| {
                        row(ui, cx, trace_index, &columns, *index, *depth, chosen)
                    });
                }
            },
        );
    });
}

fn row(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    trace_index: &TraceIndex,
    columns: &Columns,
    index: usize,
    depth: usize,
    chosen: Option<usize>,
) {
    let (tokens, game, intervals) =
        (Tokens::of(ui), cx.model.game(), &trace_index.outline.intervals);
    let (interval, axis) =
        (&intervals[index], Axis::new(trace_index.lanes.time.clone(), columns.bars));
    let colour = |index: usize| tokens.goal(game, &intervals[index].goal.name);
    let name = trace_index.labels.call(game, &interval.goal);
    let response =
        widgets::row(ui, &format!("Interval {name}"), chosen == Some(index), ROW, |ui| {
            let y = ui.max_rect().y_range();
            let indent = (depth as f32 * 14.0).min(columns.name.span() / 2.0);
            widgets::within(
                ui,
                Rect::from_x_y_ranges(columns.name.min + indent..=columns.name.max, y),
                |ui| {
                    widgets::chip(
                        ui,
                        &name,
                        colour(index),
                        if interval.authored { Status::Authored } else { Status::Suggested },
                    );
                },
            );
            ui.painter().hline(columns.bars, y.center(), tokens.line());
            if let Some(chosen) = chosen {
                let band = axis.bar(&intervals[chosen].time, y);
                ui.painter().rect_filled(band, 0, colour(chosen).gamma_multiply(0.1));
                for x in [band.left(), band.right()] {
                    ui.painter().vline(x, y, Stroke::new(1.0, colour(chosen).gamma_multiply(0.5)));
                }
            }
            ui.painter().rect_filled(axis.bar(&interval.time, y.shrink(11.0)), 3, colour(index));
            // One that the author took out of its parent still shows that choice, so that it can be
            // taken back.
            let overruled = || trace_index.outline.overridden_before(index);
            let Some(other) =
                chosen.or(interval.parent).or_else(overruled).filter(|other| *other != index)
            else {
                return;
            };
            let (relation, other_name) = (
                trace_index.outline.relation(index, other),
                trace_index.labels.call(game, &intervals[other].goal),
            );
            widgets::within(ui, Rect::from_x_y_ranges(columns.relation, y), |ui| {
                diagram(ui, relation, colour(index), colour(other));
                ui.label(relation.to_string())
                    .on_hover_text(format!("{name} {relation} {other_name}"));
            });
            widgets::within(ui, Rect::from_x_y_ranges(columns.link, y.shrink(3.0)), |ui| {
                link_menu(
                    ui,
                    cx,
                    trace_index.outline.link(index, other),
                    [index, other],
                    &format!("Link of {name}"),
                );
            });
        });
    cx.out.on(response, Select::Interval(index));
}

/// How `this` stands to `other` in a behavior, and the ways in which the author can overrule that.
fn link_menu(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    reduced: IntervalLink,
    [this, other]: [usize; 2],
    name: &str,
) {
    let ways = [
        (Link::Subgoal, this, other, "its subgoal"),
        (Link::Subgoal, other, this, "its parent"),
        (Link::Sequence, this, other, "before it"),
        (Link::Sequence, other, this, "after it"),
        (Link::Parallel, this, other, "in parallel"),
    ];
    let holds = |(link, first, ..): &&(Link, usize, usize, &str)| {
        *link == reduced.link && (*link == Link::Parallel || *first == reduced.first)
    };
    let current = ways.iter().find(holds).map_or("", |(.., words)| words);
    let choices = ways.map(|(link, first, second, words)| {
        (ProjectCommand::Link { first, second, link: Some(link) }, words.to_string())
    });
    let undo = reduced.overridden.then(|| {
        (ProjectCommand::Link { first: this, second: other, link: None }, "as demonstrated".into())
    });
    let current = if reduced.overridden { format!("{current} (set)") } else { current.into() };
    if reduced.overridden {
        ui.visuals_mut().override_text_color = Some(Tokens::of(ui).warning);
    }
    let chosen =
        widgets::menu(ui, name, &current, ui.available_width(), choices.into_iter().chain(undo));
    if let Some(edit) = chosen {
        cx.out.send(edit);
    }
}

/// Two little bars that stand in a relation.
fn diagram(ui: &mut Ui, relation: Allen, upper: Color32, lower: Color32) {
    const CELL: f32 = 5.0;
    const OTHER: Range<u8> = 2..5;
    let (rect, _) = ui.allocate_exact_size(vec2(7.0 * CELL, 11.0), Sense::hover());
    let spans = (0..7).flat_map(|start| (start + 1..=7).map(move |end| start..end));
    let this =
        spans.filter(|span| Allen::between(span, &OTHER) == relation).max_by_key(|span| span.len());
    for (span, top, colour) in [(this.unwrap_or(OTHER), 0.0, upper), (OTHER, 7.0, lower)] {
        let corner = rect.min + vec2(f32::from(span.start) * CELL, top);
        ui.painter().rect_filled(
            Rect::from_min_size(corner, vec2(span.len() as f32 * CELL, 4.0)),
            1,
            colour,
        );
    }
}

pub fn legend(ui: &mut Ui, cx: ViewContext<'_>) {
    let tokens = Tokens::of(ui);
    widgets::section(ui, "Relations", |ui| {
        let advice = "Select an interval to see how every other stands to it. If one is not what you meant, set it in \
            the last column, and learn again.";
        widgets::note(ui, advice);
        if cx.model.trace().is_some_and(|trace| !trace.content.header.overrides.is_empty()) {
            widgets::callout(
                ui,
                Icon::Info,
                tokens.keyword,
                "Relations that you set count from the next learning on.",
            );
        }
    });
    use Allen::*;
    for (heading, meaning, relations) in [
        ("Sequence", "One is over before the other starts.", &[Before, Meets, After, MetBy][..]),
        (
            "Subgoal",
            "One lies within the other, and shares its actions. If they share none, they are parallel.",
            &[During, Starts, Finishes, Contains, StartedBy, FinishedBy, Equals],
        ),
        ("Parallel", "Both are pursued at once.", &[Overlaps, OverlappedBy]),
    ] {
        widgets::section(ui, heading, |ui| {
            widgets::note(ui, meaning);
            egui::Grid::new(heading)
                .min_row_height(16.0)
                .min_col_width(0.0)
                .spacing([6.0, 4.0])
                .show(ui, |ui| {
                    for pair in relations.chunks(2) {
                        for relation in pair {
                            diagram(ui, *relation, tokens.keyword, tokens.weak);
                            ui.allocate_ui(vec2(74.0, 16.0), |ui| {
                                ui.take_available_width();
                                ui.small(relation.to_string())
                            });
                        }
                        ui.end_row();
                    }
                });
        });
    }
}
