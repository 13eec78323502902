//! The Practice page: the plot of the score, the changes that were found, and what to show next.

use egui::{CollapsingHeader, Frame, Label, Ui};
use egui_plot::{AxisHints, Line, Plot};
use lucide_icons::Icon;

use super::{ScoresCommand, ScoresState, job::JobKind, practising, summary};
use crate::{
    game::{Game, capitalised},
    ide::{
        command::Outbox,
        context::ViewContext,
        highlight::highlighted,
        theme::{GAP, RADIUS, ROW, Tokens},
        widgets,
    },
    learn::ShownDecision,
    practice::{Finding, Practised, StepChange},
    scores::{LevelSource, Question},
};

const PLOT_HEIGHT: f32 = 170.0;
/// How many contradicted moments are listed before the rest are folded away.
const FIRST_MOMENTS: usize = 3;

pub fn show(ui: &mut Ui, cx: ViewContext<'_, ScoresState>, library: &str) {
    let ViewContext { model, state, jobs, .. } = cx;
    if let Some(found) = state.question(model) {
        question(ui, cx.out, found);
    }
    if state.running(jobs).is_some_and(|(job, _)| job.kind == JobKind::Practice) {
        widgets::title(ui, "Trying changes");
        widgets::note(ui, "Stopping keeps the best changes so far.");
        return plot(ui, state);
    }
    let Some(proposal) = state.proposal(model) else { return introduction(ui, cx, library) };
    widgets::title(ui, practising::outcome(&proposal.practised));
    plot(ui, state);
    let lost = proposal.practised.lost.iter().map(|it| (it.name.clone(), it.problem.to_string()));
    summary::lost_levels(ui, lost);
    if !proposal.practised.findings.is_empty() {
        findings(ui, cx, &proposal.practised, library);
    }
}

fn introduction(ui: &mut Ui, cx: ViewContext<'_, ScoresState>, library: &str) {
    widgets::title(ui, format!("Let {library} practise"));
    widgets::note(
        ui,
        "Practice tries small changes to the script in many games, and proposes those that play \
         better. Nothing changes until you accept it.",
    );
    let opponents = LevelSource::opponents(&cx.state.grid);
    if cx.model.project.adapter().has_maps() && !opponents.is_empty() {
        widgets::note(
            ui,
            format!("It plays on the grid's maps, against {}.", opponents.join(", ")),
        );
    }
}

fn plot(ui: &mut Ui, state: &ScoresState) {
    const NAME: &str = "Plot of the score";
    let (points, tokens) = (state.curve.points(), Tokens::of(ui));
    if points.is_empty() {
        return;
    }
    let plot = Plot::new(NAME)
        .height(PLOT_HEIGHT)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(12.0..=14.0)])
        .grid_color(tokens.border)
        .include_x(0.0);
    let line = Line::new("Score", points).color(tokens.keyword).width(2.0);
    plot.show(ui, |plot| plot.line(line)).response.accessible_name(NAME);
    widgets::aside(ui, "The recent mean score of the best library so far, by the games played");
    ui.add_space(GAP);
}

fn findings(ui: &mut Ui, cx: ViewContext<'_, ScoresState>, practised: &Practised, library: &str) {
    let (accepted, out) = (cx.state.accepted.as_ref(), cx.out);
    let is_accepted = |index: usize| accepted.is_some_and(|it| it.contains(&index));
    let open: Vec<usize> = (0..practised.findings.len()).filter(|it| !is_accepted(*it)).collect();
    let can_accept = accepted.is_some() && cx.state.running(cx.jobs).is_none();
    let button = |ui: &mut Ui, findings: Vec<usize>, label: &str| {
        let enabled = can_accept && !findings.is_empty();
        let response = ui.add_enabled_ui(enabled, |ui| widgets::button(ui, Icon::Check, label));
        out.on(response.inner, ScoresCommand::Accept(findings));
    };
    if accepted.is_none() {
        let text = format!("{library} has changed since. Undo that, or practise again.");
        widgets::warning(ui, &text);
    } else if practised.stopped.is_some() {
        widgets::warning(ui, "These were not checked on fresh levels, and may be no better.");
    }
    if practised.findings.len() > 1 {
        ui.horizontal(|ui| {
            button(ui, open, "Accept all");
            widgets::aside(ui, "Each gain is on top of the changes above it.");
        });
    }
    for (index, finding) in practised.findings.iter().enumerate() {
        let number = index + 1;
        card(ui, |ui| {
            widgets::line(
                ui,
                |ui| widgets::title(ui, format!("Change {number}")),
                |ui| {
                    if is_accepted(index) {
                        ui.colored_label(Tokens::of(ui).good, "Accepted")
                            .accessible_name(format!("Change {number} is accepted"));
                    } else {
                        button(ui, vec![index], &format!("Accept change {number}"));
                    }
                },
            );
            ui.add(Label::new(finding.summary()).wrap());
            script_changes(ui, finding, cx.model.game());
            ui.push_id(index, |ui| contradicted(ui, out, &finding.contradicts));
        });
    }
}

fn script_changes(ui: &mut Ui, finding: &Finding, game: &Game) {
    let tokens = Tokens::of(ui);
    for sentence in &finding.rearrangements {
        ui.add(Label::new(capitalised(sentence)).wrap());
    }
    for steps in finding.steps.chunk_by(|a, b| a.heading == b.heading) {
        widgets::code_frame(ui, |ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            widgets::aside(ui, format!("in {}", steps[0].heading));
            for StepChange { before, after, .. } in steps {
                let lines = [
                    (before, "Before", Icon::Minus, tokens.bad),
                    (after, "After", Icon::Plus, tokens.good),
                ];
                for (line, word, icon, colour) in lines {
                    let Some(line) = line else { continue };
                    ui.horizontal_top(|ui| {
                        widgets::icon(ui, icon, colour);
                        ui.add(Label::new(highlighted(line, game, tokens)).wrap())
                            .accessible_name(format!("{word}: {line}"));
                    });
                }
            }
        });
    }
}

fn contradicted(ui: &mut Ui, out: &Outbox, decisions: &[ShownDecision]) {
    let rows = |ui: &mut Ui, decisions: &[ShownDecision]| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for decision in decisions {
            let words = format!("Contradicts {decision}");
            let row = widgets::row(ui, &words, false, ROW, |ui| {
                widgets::icon(ui, Icon::Eye, Tokens::of(ui).warning);
                ui.add(Label::new(&words).truncate());
            });
            out.on(row, ScoresCommand::ShowMoment(decision.moment.clone()));
        }
    };
    let (first, rest) = decisions.split_at(decisions.len().min(FIRST_MOMENTS));
    rows(ui, first);
    if !rest.is_empty() {
        CollapsingHeader::new(format!("{} more", rest.len())).show(ui, |ui| rows(ui, rest));
    }
}

fn question(ui: &mut Ui, out: &Outbox, Question { level, time, words, .. }: &Question) {
    card(ui, |ui| {
        let open = |ui: &mut Ui| {
            out.on(widgets::button(ui, Icon::Eye, "Open the moment"), ScoresCommand::OpenQuestion)
        };
        widgets::line(ui, |ui| widgets::title(ui, "What should happen here?"), open);
        ui.add(Label::new(words).wrap());
        let advice = "Open it, and take over to show what you want.";
        widgets::note(ui, format!("At time {} of {level}. {advice}", widgets::time(*time)));
    });
    ui.add_space(GAP);
}

fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let tokens = Tokens::of(ui);
    let frame = Frame::new().fill(tokens.panel).stroke(tokens.line()).corner_radius(RADIUS);
    frame.inner_margin(GAP * 1.5).show(ui, |ui| {
        ui.take_available_width();
        contents(ui);
    });
}
