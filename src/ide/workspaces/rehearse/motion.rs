//! Why an actor that is played with keys moves as it does: its pulls, its path and its keys.

use egui::{Color32, Pos2, Ui, Vec2};
use lucide_icons::Icon;

use super::evidence::{WhyContext, figure, remark};
use crate::{
    game::{Value, capitalised, controls::Skill},
    ide::{
        picture::{Drawing, Figure, to_pos2},
        play::{LiveView, board},
        theme::Tokens,
        widgets,
    },
    planner::{ActorActivity, Explanation, GoalLevel},
    wording::Wording,
};

/// The length of the longest arrow, in widths of an entity.
const LONGEST_PULL: f32 = 2.6;

pub fn keys(ui: &mut Ui, why: WhyContext<'_>, explanation: &Explanation) {
    let Some(inputs) = &explanation.inputs else { return };
    let tokens = Tokens::of(ui);
    if let [_, .., end] = explanation.route[..] {
        let legs =
            explanation.route.windows(2).map(|pair| to_pos2(pair[0]).distance(to_pos2(pair[1])));
        let words = format!(
            "A path of {} to {}",
            figure(&f64::from(legs.sum::<f32>()).into()),
            figure(&end.into())
        );
        remark(ui, Icon::Route, tokens.keyword, &words);
    }
    let names: Vec<String> = inputs.iter().map(|call| why.call(call)).collect();
    let words = if names.is_empty() {
        "No key is down".into()
    } else {
        format!("Keys: {}", names.join(", "))
    };
    remark(ui, Icon::Keyboard, tokens.keyword, &words);
}

/// Each in the colour of its arrow.
pub fn pulls(ui: &mut Ui, wording: &Wording<'_>, level: &GoalLevel) {
    let tokens = Tokens::of(ui);
    for (number, pull) in level.pulls.iter().enumerate() {
        remark(
            ui,
            Icon::MoveUpRight,
            tokens.hue(number),
            &format!("{} pulls {}", capitalised(&wording.pulls(&pull.expr)), figure(&pull.value)),
        );
    }
    if let Some(total) = total(level) {
        remark(ui, Icon::MoveUpRight, tokens.strong, &format!("In all: {}", figure(total)));
        widgets::note(ui, "The keys that agree best with that are pressed.");
    }
}

fn total(level: &GoalLevel) -> Option<&Value> {
    level.adapted.args.first().filter(|_| !level.pulls.is_empty())
}

/// The positions that a picture must include to show the path and the pulls.
pub fn extent(scene: &Drawing, run: &LiveView) -> Vec<Pos2> {
    let Some(explanation) = &run.summary.explanation else { return Vec::new() };
    let steers =
        explanation.chain.iter().chain(&explanation.alongside).any(|level| !level.pulls.is_empty());
    let reach = Vec2::splat((LONGEST_PULL - 0.5) * scene.unit);
    let corners =
        scene.anchor_of(&explanation.actor).filter(|_| steers).map(|at| [at - reach, at + reach]);
    explanation.route.iter().copied().map(to_pos2).chain(corners.into_iter().flatten()).collect()
}

/// Marks the actor that is asked about, with its path and its pulls.
pub fn mark(scene: &mut Drawing, run: &LiveView, tokens: &Tokens) -> Option<()> {
    let (actor, _) = run.asked.as_ref()?;
    board::mark(scene, run, actor, tokens);
    let (explanation, at) = (run.summary.explanation.as_ref()?, scene.anchor_of(actor)?);
    let game = &run.controller().planner_of(actor)?.library().game;
    if let ActorActivity::Acting(call) = &explanation.activity
        && matches!(game.action(&call.name)?.skill, Some(Skill::Go { .. }))
    {
        for target in scene.targets(game, &game.action_for(actor, call)) {
            scene.brackets(target, tokens.warning);
        }
    }
    if let [_, rest @ .., end] = &explanation.route[..] {
        let points =
            [at].into_iter().chain(rest.iter().chain([end]).copied().map(to_pos2)).collect();
        scene.figures.push(Figure::Line {
            points,
            width: 0.07 * scene.unit,
            colour: tokens.keyword,
        });
        scene.pen(to_pos2(*end)).disc(0.0, 0.0, 0.13, tokens.keyword);
    }
    for level in explanation.chain.iter().chain(&explanation.alongside) {
        let terms = level
            .pulls
            .iter()
            .enumerate()
            .map(|(number, pull)| (&pull.value, tokens.hue(number), 0.06));
        let all = total(level).map(|total| (total, tokens.strong, 0.11)).into_iter().chain(terms);
        let arrows: Vec<_> = all
            .filter_map(|(pull, colour, width)| {
                Some((to_pos2(pull.as_point()?).to_vec2(), colour, width))
            })
            .collect();
        let longest = arrows.iter().map(|(pull, ..)| pull.length()).fold(0.0, f32::max);
        for (pull, colour, width) in arrows {
            arrow(scene, at, pull * (LONGEST_PULL / longest), width, colour);
        }
    }
    Some(())
}

/// It starts at the edge of the entity, so that a short one is not hidden by it.
fn arrow(scene: &mut Drawing, from: Pos2, pull: Vec2, width: f32, colour: Color32) {
    const EDGE: f32 = 0.6;
    if !pull.is_finite() || pull.length() < 0.02 {
        return;
    }
    let (way, tip, head) =
        (pull.normalized(), EDGE + pull.length(), (3.5 * width).min(pull.length()));
    let at = |along: f32, across: f32| (way * along + way.rot90() * across).into();
    let mut pen = scene.pen(from);
    pen.line(&[at(EDGE, 0.0), at(tip - head, 0.0)], width, colour);
    pen.polygon(&[at(tip, 0.0), at(tip - head, 0.55 * head), at(tip - head, -0.55 * head)], colour);
}
