//! The parts of an explanation: a step's parameters, its conditions, and the behaviors that were
//! considered.

use std::cell::RefCell;

use egui::{Label, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

use crate::{
    game::{
        Call, Context, Expr, Name, Value, capitalised,
        expr::{Bound, Operator},
    },
    ide::{
        command::Select,
        context::ViewContext,
        play::{DebugCommand, LiveView},
        sentence::SentenceView,
        theme::Tokens,
        widgets,
        workspace::{Event, WorkspaceId},
    },
    index::Mark,
    library::{Behavior, Id, Library, Step},
    live::Breakpoint,
    planner::{
        ConditionCheck, ConditionKind, ConsideredBehavior, EvaluatedExpr, ExplainedParameter,
        RetrievalResult,
    },
    wording::{Glossary, PartKind, Wording},
};

const MOST_CASES: usize = 3;

/// A question about one actor of a run.
#[derive(Clone, Copy)]
pub struct WhyContext<'a> {
    pub cx: ViewContext<'a>,
    pub run: &'a LiveView,
    pub actor: &'a Name,
    /// As it was at the moment that is shown.
    pub library: &'a Library,
    /// That library's behaviors, as they run.
    pub behaviors: &'a [Behavior],
    pub glossary: &'a Glossary,
    /// Takes the marks for the part that is pointed at.
    pub marks: &'a RefCell<Vec<Mark>>,
}

impl<'a> WhyContext<'a> {
    pub fn call(self, call: &Call) -> String {
        let is_skill =
            self.library.game.action(&call.name).is_some_and(|action| action.skill.is_some());
        self.run.labels.call(if is_skill { &self.library.game } else { self.cx.model.game() }, call)
    }

    pub fn step(self, id: Id) -> Option<(&'a Behavior, &'a Step)> {
        self.behaviors.iter().find_map(|behavior| Some((behavior, behavior.step(id)?)))
    }

    /// For the expressions of a step or of a behavior's heading.
    pub fn wording(self, id: Id) -> Wording<'a> {
        let owner = self.behaviors.iter().find(|it| it.id == id || it.step(id).is_some());
        owner.map_or_else(|| self.glossary.wording(), |it| self.glossary.within(it, it.step(id)))
    }

    /// A step of `goal`, whose parts lead to their alternatives. `statement` stands in for one that is unknown.
    pub fn sentence(self, ui: &mut Ui, id: Id, goal: &Call, statement: &str) {
        let Some((behavior, step)) = self.step(id) else {
            return widgets::code_block(ui, statement);
        };
        for (kind, response) in SentenceView::small(&self.glossary.step(behavior, step)).show(ui) {
            let slot = if let PartKind::Slot(slot) = kind { Some(slot) } else { None };
            if let Some(expr) =
                slot.filter(|_| response.hovered()).and_then(|it| it.marked(behavior, step))
            {
                self.mark(step, goal, &expr);
            }
            if response.clicked() {
                self.cx.out.send(Select::Step(id));
                self.cx.out.send(WorkspaceId::BEHAVIORS);
                if let Some(slot) = slot {
                    self.cx.out.send(Event::PartChosen(id, slot));
                }
            }
        }
    }

    /// Marks what an expression of a step is about at the moment that is shown.
    fn mark(self, step: &Step, goal: &Call, expr: &Expr) {
        let (game, state) = (&self.library.game, &self.run.summary.state);
        let params = Bound::all(game.goal(&goal.name).map_or(&[], |it| &it.params), &goal.args);
        let past = self.run.controller().context().unwrap_or_else(|| Context::new(game, state));
        let context = Context {
            game,
            state,
            params: &params,
            actor: state.entity(self.actor),
            metric: self.library.nearest,
            ..past
        };
        let chosen = step.chosen(game).map(|(_, description)| context.eval(description).to_value());
        self.marks.replace(Mark::all(&Context { chosen: chosen.as_ref(), ..context }, expr));
    }

    /// Going to a step, and breaking at it.
    pub fn step_tools(self, ui: &mut Ui, step: Id, name: &str) {
        let ViewContext { model, out, .. } = self.cx;
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add_enabled_ui(
            model.library_index.as_ref().is_some_and(|index| index.step(step).is_some()),
            |ui| {
                if widgets::tool(ui, Icon::Workflow, &format!("Go to the step {name}")).clicked() {
                    out.send(Select::Step(step));
                    out.send(WorkspaceId::BEHAVIORS);
                }
                let is_set = model.games.breakpoints.contains(&Breakpoint::Step(step));
                let (icon, verb) = if is_set {
                    (Icon::CircleOff, "Do not pause")
                } else {
                    (Icon::CircleDot, "Pause")
                };
                out.on(
                    widgets::tool(ui, icon, &format!("{verb} when {name} starts")),
                    DebugCommand::Break(Breakpoint::Step(step)),
                );
            },
        );
    }

    /// Each as it was taught, and as it was adapted.
    pub fn parameters(self, ui: &mut Ui, parameters: &[ExplainedParameter]) {
        let tokens = Tokens::of(ui);
        for ExplainedParameter { name, description, taught, adapted } in parameters {
            let here = adapted
                .as_ref()
                .map_or("nothing fits".into(), |value| self.run.labels.value(value, true));
            let words = match taught {
                Some(taught) => format!("{name}: {} when taught, {here} here", self.taught(taught)),
                None => format!("{name}: {here}"),
            };
            let (icon, colour) = if adapted.is_some() {
                (Icon::Crosshair, tokens.keyword)
            } else {
                (Icon::CircleX, tokens.bad)
            };
            remark(ui, icon, colour, &words).on_hover_text(description.to_string());
        }
    }

    /// An entity of a demonstration goes by its kind there, since its id means nothing in this
    /// game.
    fn taught(self, value: &Value) -> String {
        let lessons = self.run.summary.explanation.iter().flat_map(|it| {
            let levels = it.chain.iter().map(|level| &level.nearest_moment);
            levels.chain(it.unstarted.iter().map(|step| &step.nearest_moment)).flatten()
        });
        let mut lessons = lessons
            .filter(|lesson| lesson.call.as_ref().is_some_and(|call| call.args.contains(value)));
        let entity = lessons
            .find_map(|lesson| self.library.state_at(&lesson.moment)?.entity(value.as_text()?));
        entity.map_or_else(
            || self.run.labels.value(value, false),
            |entity| format!("{} {}", entity.kind, entity.id),
        )
    }

    /// The conditions of the step or the behavior with this id.
    pub fn checks(self, ui: &mut Ui, id: Id, checks: &[ConditionCheck]) {
        let (tokens, own) = (Tokens::of(ui), self.wording(id));
        for ConditionCheck { kind, passed, evaluated: reading } in checks {
            let words = match (kind, passed) {
                (ConditionKind::Guard, true) => "The guard held",
                (ConditionKind::Guard, false) => "The guard did not hold",
                (ConditionKind::Strongest, true) => "No rule below it had a stronger urge",
                (ConditionKind::Strongest, false) => "A rule below it had a stronger urge",
                (ConditionKind::Unless, true) => "It was still needed",
                (ConditionKind::Unless, false) => "What it is for held already",
                (ConditionKind::Allowed, true) | (ConditionKind::Affordable, true) => continue,
                (ConditionKind::Allowed, false) => "The game did not allow it",
                (ConditionKind::Affordable, false) => "It cost more than there was",
                (ConditionKind::Precondition, true) => "Its precondition held",
                (ConditionKind::Precondition, false) => "Its precondition did not hold",
                (ConditionKind::Preference, true) => "It is preferred here",
                (ConditionKind::Preference, false) => "It is not preferred here",
                (ConditionKind::Alive, true) => "Its alive condition held",
                (ConditionKind::Alive, false) => "Its alive condition did not hold",
            };
            let (icon, colour) = if *passed {
                (Icon::CircleCheck, tokens.good)
            } else {
                (Icon::CircleX, tokens.bad)
            };
            remark(ui, icon, colour, words);
            if *kind != ConditionKind::Strongest {
                let is_games = matches!(kind, ConditionKind::Allowed | ConditionKind::Affordable);
                let of_game =
                    self.step(id).filter(|_| is_games).map(|(_, step)| own.for_task(step));
                ui.indent(words, |ui| self.reading(ui, of_game.as_ref().unwrap_or(&own), reading));
            }
        }
    }

    /// A condition clause by clause, with the values that each saw.
    fn reading(self, ui: &mut Ui, wording: &Wording<'_>, reading: &EvaluatedExpr) {
        let tokens = Tokens::of(ui);
        ui.spacing_mut().item_spacing.y = 2.0;
        if matches!(reading.expr, Expr::Binary(Operator::And | Operator::Or, ..))
            && !reading.parts.is_empty()
        {
            return reading.parts.iter().for_each(|part| self.reading(ui, wording, part));
        }
        let (icon, colour) =
            if reading.holds { (Icon::Check, tokens.good) } else { (Icon::X, tokens.bad) };
        let label = |value: &Value| self.run.labels.value(value, true);
        remark(ui, icon, colour, &capitalised(&wording.reading(reading, &label)));
        // A headcount's sum says no more than its clause does.
        for part in reading
            .parts
            .iter()
            .filter(|it| !it.expr.contains(|it| matches!(it, Expr::Quantified(_))))
        {
            sums(ui, wording, part);
        }
    }

    /// The behaviors for the goal, each with its score and the cases that were most alike.
    pub fn considered(self, ui: &mut Ui, considered: &[ConsideredBehavior]) {
        let tokens = Tokens::of(ui);
        widgets::aside(ui, format!("{} considered", widgets::count(considered.len(), "behavior")));
        for ConsideredBehavior {
            behavior,
            result: standing,
            similarity,
            success_rate: record,
            score,
            checks,
            cases,
        } in considered
        {
            let verdict = match standing {
                RetrievalResult::Chosen => "Chosen",
                RetrievalResult::Outscored => "Outscored",
                RetrievalResult::LessSuited => "Less suited",
                RetrievalResult::Failed => "Tried, and failed",
                RetrievalResult::Barred => "Ruled out",
                RetrievalResult::OtherActor => "For another actor",
            };
            let colour =
                if *standing == RetrievalResult::Chosen { tokens.good } else { tokens.weak };
            let figure = |ui: &mut Ui| {
                ui.label(RichText::new(format!("{score:.2}")).size(12.0).color(tokens.strong));
                let (bar, _) = ui.allocate_exact_size(vec2(56.0, 5.0), Sense::hover());
                ui.painter().rect_filled(bar, 3, tokens.hover);
                ui.painter().rect_filled(
                    bar.with_max_x(bar.left() + bar.width() * score.clamp(0.0, 1.0) as f32),
                    3,
                    colour,
                );
            };
            let name = |ui: &mut Ui| ui.label(RichText::new(verdict).size(12.0).color(colour));
            let label = format!("{verdict}, with a score of {score:.2}");
            let row = widgets::row(ui, &label, false, 20.0, |ui| widgets::ends(ui, name, figure));
            if row.on_hover_text("Go to this behavior").clicked() {
                self.cx.out.send(Select::Behavior(*behavior));
                self.cx.out.send(WorkspaceId::BEHAVIORS);
            }
            ui.indent(behavior, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                widgets::note(ui, format!("Likeness {similarity:.2} times record {record:.2}"));
                for (case, likeness) in cases
                    .iter()
                    .filter_map(|(id, it)| Some((self.library.case(*id)?, it)))
                    .take(MOST_CASES)
                {
                    widgets::aside(
                        ui,
                        format!(
                            "{likeness:.2}  {}, at {}",
                            case.start.trace,
                            widgets::time(case.start.time)
                        ),
                    );
                }
                if cases.len() > MOST_CASES {
                    widgets::aside(
                        ui,
                        format!(
                            "and {} less alike",
                            widgets::count(cases.len() - MOST_CASES, "case")
                        ),
                    );
                }
                self.checks(ui, *behavior, checks);
            });
        }
    }
}

fn is_sum(reading: &EvaluatedExpr) -> bool {
    reading.expr.is_sum() && reading.value.as_number().is_some()
}

/// The outermost sums within a value, a term to a line.
pub fn sums(ui: &mut Ui, wording: &Wording<'_>, reading: &EvaluatedExpr) {
    if !is_sum(reading) {
        return reading.parts.iter().for_each(|part| sums(ui, wording, part));
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    for term in &reading.parts {
        let words = match term.expr {
            Expr::Const(_) => format!("{} is fixed", term.expr),
            _ => format!("{} was {}", capitalised(&wording.value(&term.expr)), figure(&term.value)),
        };
        widgets::note(ui, words);
    }
    remark(
        ui,
        Icon::Sigma,
        Tokens::of(ui).keyword,
        &format!("The sum was {}", figure(&reading.value)),
    );
}

/// A number or a direction, to three digits. Terms can be so small that two decimals would say
/// nothing.
pub fn figure(value: &Value) -> String {
    match value {
        Value::Number(number) if number.abs() >= 100.0 => format!("{number:.0}"),
        Value::Number(number) => {
            (format!("{number:.2e}").parse().unwrap_or(*number) + 0.0).to_string()
        }
        Value::List(items) => {
            format!("({})", items.iter().map(figure).collect::<Vec<_>>().join(", "))
        }
        _ => "nothing".into(),
    }
}

pub fn remark(ui: &mut Ui, icon: Icon, colour: egui::Color32, text: &str) -> egui::Response {
    let row = |ui: &mut Ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().interact_size.y) = (5.0, 0.0);
        widgets::icon(ui, icon, colour);
        ui.add(Label::new(RichText::new(text).size(12.0)).wrap())
    };
    let height = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 0.0);
    let response = ui.horizontal_top(row).inner;
    ui.spacing_mut().interact_size.y = height;
    response
}
