//! The plan from left to right: a card for each step with what it needs, and a curve for each
//! causal link. A dashed card is what a character meant to do, and does not get to.

use egui::{
    Color32, Pos2, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    epaint::CubicBezierShape, pos2, scroll_area::ScrollSource, text::LayoutJob, vec2,
};
use lucide_icons::Icon;

use super::{
    StoryState,
    open::{OpenStory, StoryAnalysis},
    play::StoryPlayback,
    view::advise,
};
use crate::{
    game::capitalised,
    ide::{
        context::ViewContext,
        theme::{RADIUS, Tokens, font},
        widgets,
    },
    story::{Link, NoPlan, Plan, PlanStatus, Story},
    wording::StoryWording,
};

const MARGIN: f32 = 14.0;
const NEED: f32 = 17.0;
const PRESENT: f32 = 46.0;
const MOST_WISHES: usize = 12;

/// A step, the ending, or a thwarted plan.
struct Card {
    /// `None` unless it is a step.
    step: Option<usize>,
    /// For a thwarted plan, the last step that was taken for it and the card's heading.
    thwarted: Option<(usize, String)>,
    rect: Rect,
    needs: Vec<Link>,
    /// The lines below the needs: a step's reasons, or the steps of a thwarted plan.
    notes: Vec<String>,
}

impl Card {
    fn of_step(story: &Story, plan: &Plan, step: Option<usize>) -> Self {
        let mut needs: Vec<Link> =
            plan.links.iter().filter(|link| link.to == step).copied().collect();
        needs.sort_by_key(|link| (link.from.is_none(), link.from, !link.literal.holds()));
        let reasons = step.map_or(&[][..], |step| plan.reasons_for(step));
        // An intention that a step gives is among the needs already.
        let notes = reasons
            .iter()
            .map(|reason| reason.intention(&story.task))
            .filter(|intention| needs.iter().all(|link| link.literal.fact() != intention.fact))
            .map(|intention| StoryWording::wish(story, intention))
            .collect();
        Self { step, thwarted: None, rect: Rect::NOTHING, needs, notes }
    }

    /// With the column of each.
    fn all(story: &Story, plan: &Plan, last: usize, compact: bool) -> Vec<(usize, Self)> {
        let depths = plan.depths();
        let steps = depths.iter().enumerate().map(|(step, at)| (*at, Some(step)));
        let steps =
            steps.chain([(last, None)]).map(|(at, step)| (at, Self::of_step(story, plan, step)));
        let thwarted =
            plan.thwarted().into_iter().filter(|_| !compact).map(|(step, reason, undone)| {
                let wish = StoryWording::wish(story, reason.intention(&story.task));
                let card = Self {
                    step: None,
                    thwarted: Some((step, format!("Thwarted plan. {wish}."))),
                    rect: Rect::NOTHING,
                    needs: Vec::new(),
                    notes: undone.into_iter().map(|act| story.sentence(act)).collect(),
                };
                (depths[step] + 1, card)
            });
        steps.chain(thwarted).collect()
    }
}

/// The height of a card's sentence, which has two lines or three.
fn head(compact: bool) -> f32 {
    if compact { 36.0 } else { 52.0 }
}

fn lay_out(story: &Story, plan: &Plan, room: Vec2, compact: bool) -> (Vec<Card>, Vec2) {
    let last = plan.depths().iter().max().map_or(0, |deepest| deepest + 1);
    let gap = if compact { 26.0 } else { 34.0 };
    let fitting = (room.x - 2.0 * MARGIN - PRESENT) / (last + 1) as f32 - gap;
    // A plan that has to be scrolled anyway may as well have room for its words.
    let width = if fitting < 136.0 { 184.0 } else { fitting.min(200.0) };
    let mut columns: Vec<Vec<Card>> = (0..=last).map(|_| Vec::new()).collect();
    for (column, card) in Card::all(story, plan, last, compact) {
        let rows = card.needs.len() + card.notes.len();
        let height =
            head(compact) + if compact || rows == 0 { 0.0 } else { NEED * rows as f32 + 8.0 };
        let top = columns[column].last().map_or(0.0, |above| above.rect.bottom() + gap / 3.0);
        let left = MARGIN + PRESENT + gap + column as f32 * (width + gap);
        let rect = Rect::from_min_size(pos2(left, top), vec2(width, height));
        columns[column].push(Card { rect, ..card });
    }
    let height = |column: &Vec<Card>| column.last().map_or(0.0, |card| card.rect.bottom());
    let whole = room.y.max(columns.iter().map(height).fold(0.0, f32::max) + 2.0 * MARGIN);
    for column in &mut columns {
        let shift = vec2(0.0, ((whole - height(column)) / 2.0).round());
        for card in column.iter_mut() {
            card.rect = card.rect.translate(shift);
        }
    }
    let cards: Vec<Card> = columns.into_iter().flatten().collect();
    let right = cards.last().map_or(0.0, |ending| ending.rect.right());
    (cards, vec2(right + MARGIN, whole))
}

fn curve(from: Pos2, to: Pos2) -> Vec<Pos2> {
    let reach = vec2(((to.x - from.x) / 2.0).min(70.0), 0.0);
    CubicBezierShape::from_points_stroke(
        [from, from + reach, to - reach, to],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    )
    .flatten(Some(0.2))
}

/// The points of a link. It passes above or below the cards between its ends, `lane` lines out, so
/// that it crosses no text.
fn route(from: Pos2, to: Pos2, cards: &[Card], lane: usize) -> Vec<Pos2> {
    let between =
        cards.iter().map(|card| card.rect).filter(|it| it.left() > from.x && it.right() < to.x);
    let Some(passed) = between.reduce(Rect::union) else { return curve(from, to) };
    let clearance = 4.0 + 3.0 * (lane % 3) as f32;
    let y = if to.y < passed.center().y {
        passed.top() - clearance
    } else {
        passed.bottom() + clearance
    };
    [curve(from, pos2(passed.left(), y)), curve(pos2(passed.right(), y), to)].concat()
}

pub fn show(ui: &mut Ui, cx: ViewContext<'_, StoryState>, open: &OpenStory, compact: bool) {
    let (icon, heading, advice) = match open
        .analysis
        .as_ref()
        .map(|analysis| (analysis, analysis.session.mediator.course()))
    {
        Some((analysis, PlanStatus::Planned(plan))) if !plan.steps.is_empty() => {
            if !compact {
                wishes(ui, analysis);
            }
            let room = ui.available_size() - Vec2::splat(1.0);
            let scroll = ScrollArea::both()
                .id_salt("plan")
                .auto_shrink(false)
                .scroll_source(ScrollSource::ALL);
            scroll.show(ui, |ui| PlanDrawing { analysis, plan, compact }.show(ui, cx, room));
            return;
        }
        Some((analysis, PlanStatus::Planned(_))) if analysis.session.log.is_empty() => (
            Icon::Flag,
            "The ending holds from the start",
            "Under World, say what must be true at the end.".into(),
        ),
        Some((_, PlanStatus::Planned(_))) => (
            Icon::Flag,
            "The story has reached its ending",
            "Start over to try another way.".into(),
        ),
        Some((analysis, PlanStatus::Lost(NoPlan::Unbelievable(why)))) => (
            Icon::CircleAlert,
            "No believable plan",
            format!(
                "{}. Under World, give someone a goal that it serves, or add an action that gives one.",
                capitalised(&StoryWording::message(
                    &analysis.story,
                    why.as_deref().unwrap_or("someone lacks a reason for a step")
                ))
            ),
        ),
        Some((analysis, PlanStatus::Lost(why))) => (
            Icon::CircleAlert,
            "No plan exists",
            format!(
                "{}. Add an action that brings it about, or a failure mode.",
                StoryWording::message(&analysis.story, &why.to_string())
            ),
        ),
        Some((_, PlanStatus::GaveUp)) => (
            Icon::Hourglass,
            "The search gave up",
            "A plan may exist. Fewer objects make it easier to find.".into(),
        ),
        None if open.has_errors() => (
            Icon::CircleAlert,
            "The story has errors",
            "The inspector lists them. Click one to go there.".into(),
        ),
        _ => (
            Icon::Hourglass,
            "Planning",
            "If you cancelled it, Start over takes it up again.".into(),
        ),
    };
    if compact {
        advise(ui, &format!("{heading}. {advice}"))
    } else {
        widgets::empty(ui, icon, heading, &advice, |_| {})
    }
}

/// A line with all that the characters want now.
fn wishes(ui: &mut Ui, StoryAnalysis { story, session, .. }: &StoryAnalysis) {
    let open = story.task.intentions.iter().filter(|it| it.is_open(session.mediator.facts()));
    let (open, tokens) = (open.collect::<Vec<_>>(), Tokens::of(ui));
    if open.is_empty() {
        return;
    }
    egui::Frame::new().inner_margin(egui::Margin::symmetric(MARGIN as i8, 6)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for intention in open.iter().take(MOST_WISHES) {
                let is_player = story.player == Some(intention.agent);
                let colour =
                    if is_player { tokens.accent } else { tokens.hue(intention.agent as usize) };
                let wish = format!("{}.", StoryWording::wish(story, intention));
                ui.label(egui::RichText::new(wish).small().color(colour));
            }
            if open.len() > MOST_WISHES {
                widgets::aside(ui, format!("and {} more", open.len() - MOST_WISHES));
            }
        });
    });
}

struct PlanDrawing<'a> {
    analysis: &'a StoryAnalysis,
    plan: &'a Plan,
    /// The cards do not list their needs.
    compact: bool,
}

impl PlanDrawing<'_> {
    fn port(&self, card: &Card, need: usize) -> Pos2 {
        card.rect.left_top()
            + vec2(
                0.0,
                if self.compact {
                    head(self.compact) / 2.0
                } else {
                    head(self.compact) + 4.0 + NEED * (need as f32 + 0.5)
                },
            )
    }

    fn show(&self, ui: &mut Ui, cx: ViewContext<'_, StoryState>, room: Vec2) {
        let (tokens, (mut cards, size)) =
            (Tokens::of(ui), lay_out(&self.analysis.story, self.plan, room, self.compact));
        let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
        for card in &mut cards {
            card.rect = card.rect.translate(whole.min.to_vec2());
        }
        let present =
            Rect::from_min_size(whole.left_center() + vec2(MARGIN, -14.0), vec2(PRESENT, 28.0));
        let pointed = cards
            .iter()
            .find(|card| card.thwarted.is_none() && ui.rect_contains_pointer(card.rect))
            .map(|card| card.step);
        let outlet = |step: Option<usize>| {
            let card = cards.iter().find(|card| step.is_some() && card.step == step);
            card.map_or(present.right_center(), |card| {
                card.rect.right_top() + vec2(0.0, head(self.compact) / 2.0)
            })
        };
        let mut lit = Vec::new();
        for card in &cards {
            let is_linked =
                |earlier: usize| card.needs.iter().any(|link| link.from == Some(earlier));
            let orderings = self.plan.orderings.iter();
            let unlinked =
                orderings.filter(|(it, later)| Some(*later) == card.step && !is_linked(*it));
            for earlier in unlinked.map(|(it, _)| it).chain(card.thwarted.iter().map(|(it, _)| it))
            {
                let line = route(
                    outlet(Some(*earlier)),
                    card.rect.left_top() + vec2(0.0, 12.0),
                    &cards,
                    0,
                );
                ui.painter().extend(Shape::dashed_line(
                    &line,
                    Stroke::new(1.0, tokens.weak),
                    4.0,
                    3.0,
                ));
            }
            for (need, link) in card.needs.iter().enumerate() {
                let is_lit = pointed
                    .is_some_and(|step| step == card.step || step.is_some() && step == link.from);
                let strength = match (pointed, link.from) {
                    _ if is_lit => 1.0,
                    (None, Some(_)) => 0.8,
                    (None, None) if self.plan.steps.len() < 6 => 0.45,
                    _ => 0.14,
                };
                let stroke = Stroke::new(
                    if is_lit { 1.8 } else { 1.2 },
                    self.colour(link, tokens).gamma_multiply(strength),
                );
                let line = Shape::line(
                    route(outlet(link.from), self.port(card, need), &cards, need),
                    stroke,
                );
                if is_lit {
                    lit.push(line);
                } else {
                    ui.painter().add(line);
                }
            }
        }
        ui.painter().rect(present, 14, tokens.raised, tokens.line(), StrokeKind::Inside);
        ui.painter().text(
            present.center(),
            egui::Align2::CENTER_CENTER,
            "Now",
            font::small(),
            tokens.strong,
        );
        for card in &cards {
            match &card.thwarted {
                Some((_, heading)) => self.thwarted_card(ui, card, heading),
                None => self.card(ui, cx, card),
            }
        }
        ui.painter().extend(lit);
    }

    /// A link that the player could break now stands out.
    fn colour(&self, link: &Link, tokens: &Tokens) -> Color32 {
        match link.from {
            Some(_) => tokens.keyword,
            None if self
                .analysis
                .session
                .mediator
                .choices()
                .iter()
                .any(|it| it.threatens.contains(link)) =>
            {
                tokens.warning
            }
            None => tokens.weak,
        }
    }

    /// Paints a card's heading, and its notes below its needs.
    fn words(&self, ui: &Ui, card: &Card, heading: &str, [strong, plain]: [Color32; 2]) {
        let (painter, top) =
            (ui.painter(), card.rect.with_max_y(card.rect.top() + head(self.compact)));
        let mut job = LayoutJob::simple(heading.into(), font::small(), strong, top.width() - 16.0);
        job.wrap.max_rows = if self.compact { 2 } else { 3 };
        let galley = painter.layout_job(job);
        painter.galley(top.left_center() + vec2(8.0, -galley.size().y / 2.0), galley, strong);
        for (row, note) in (card.needs.len()..).zip(&card.notes).filter(|_| !self.compact) {
            widgets::paint_line(painter, self.row(card, row), note, font::small(), plain);
        }
    }

    fn row(&self, card: &Card, index: usize) -> Rect {
        let corner = self.port(card, index) + vec2(8.0, -NEED / 2.0);
        Rect::from_min_size(corner, vec2(card.rect.width() - 12.0, NEED))
    }

    fn thwarted_card(&self, ui: &Ui, card: &Card, heading: &str) {
        let (tokens, rect) = (Tokens::of(ui), card.rect);
        let corners = [
            rect.left_top(),
            rect.right_top(),
            rect.right_bottom(),
            rect.left_bottom(),
            rect.left_top(),
        ];
        ui.painter().rect_filled(rect, 0, tokens.panel);
        ui.painter().extend(Shape::dashed_line(&corners, Stroke::new(1.0, tokens.bad), 4.0, 3.0));
        self.words(ui, card, heading, [tokens.text, tokens.weak]);
        let whole = format!("{heading} It does not come to this: {}", card.notes.join(" "));
        let response = ui.interact(rect, ui.scope_id().with(&card.thwarted), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &whole));
        response.on_hover_text(&whole);
    }

    fn card(&self, ui: &Ui, cx: ViewContext<'_, StoryState>, card: &Card) {
        let (tokens, StoryAnalysis { story, session, .. }) = (Tokens::of(ui), self.analysis);
        let act = card.step.map(|step| self.plan.steps[step]);
        let words = act.map_or("The ending".into(), |act| story.sentence(act));
        let is_players = act.is_some_and(|act| session.mediator.is_players(act));
        let is_due = self.plan.ready().any(|step| Some(step) == card.step)
            && act.is_some_and(|act| is_players || session.mediator.cues().contains(&act));
        let is_under_way =
            session.show.iter().flat_map(|show| show.under_way()).any(|it| Some(it) == act);
        let colour = match act.map(|act| story.task.act(act).actor()) {
            None => tokens.good,
            Some(_) if is_players => tokens.accent,
            Some(performer) => tokens.hue(performer.map_or(0, |it| it as usize)),
        };
        let (painter, top) =
            (ui.painter(), card.rect.with_max_y(card.rect.top() + head(self.compact)));
        painter.rect_filled(card.rect, RADIUS, tokens.panel);
        painter.rect_filled(top, RADIUS, tokens.wash(colour));
        let edge = if is_due {
            Stroke::new(if is_under_way { 2.0 } else { 1.0 }, colour)
        } else {
            tokens.line()
        };
        painter.rect_stroke(card.rect, RADIUS, edge, StrokeKind::Inside);
        self.words(ui, card, &words, [tokens.strong, colour]);
        for (need, link) in card.needs.iter().enumerate().filter(|_| !self.compact) {
            let port = self.port(card, need);
            painter.circle_filled(port, 3.0, self.colour(link, tokens));
            let row = self.row(card, need);
            let ink = if link.from.is_some() { tokens.text } else { tokens.weak };
            widgets::paint_line(
                painter,
                row,
                &StoryWording::literal(story, link.literal),
                font::small(),
                ink,
            );
        }

        let source = |link: &Link| {
            link.from.map_or("from now".into(), |step| format!("from step {}", step + 1))
        };
        let needs: Vec<String> = card
            .needs
            .iter()
            .map(|it| format!("{}, {}", StoryWording::literal(story, it.literal), source(it)))
            .collect();
        let title = card.step.map_or(words.clone(), |step| format!("Step {}: {words}", step + 1));
        let response = ui.interact(card.rect, ui.scope_id().with(card.step), Sense::click());
        response.widget_info(|| {
            let reasons: String = card.notes.iter().map(|note| format!(". {note}")).collect();
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("{title} Needs: {}{reasons}", needs.join("; ")),
            )
        });
        let request = act.filter(|_| is_due && (is_players || session.show.is_none()));
        let response = response.on_hover_ui(|ui| {
            ui.strong(&title);
            for need in &needs {
                drop(widgets::note(ui, format!("Needs: {need}")));
            }
            for note in &card.notes {
                drop(widgets::note(ui, note));
            }
            if request.is_some() {
                drop(ui.label("Click to take this step."));
            }
        });
        if let Some(act) = request {
            cx.out.on(
                response,
                if is_players { StoryPlayback::Try(act) } else { StoryPlayback::Cue(act) },
            );
        }
    }
}
