//! What the story commands print.

use serde_json::json;

use crate::{
    embed::CharacterReason,
    story::{
        ActId, Budget, Halt, Link, Mediator, Plan, PlanCount, Plot, Story, Survey, Task, Teller,
        Telling,
    },
    wording::StoryWording,
};

/// A line for each step. With `why`, its reasons follow it as a comment.
pub fn steps(task: &Task, plot: &Plot, why: bool) -> String {
    let mut text = String::new();
    for (step, act) in plot.steps.iter().enumerate() {
        text += &task.act_text(*act);
        for reason in plot.reasons.get(step).into_iter().flatten().filter(|_| why) {
            let intention = reason.intention(task);
            let agent = &task.pddl.objects[intention.agent as usize].name;
            text += &format!(" ; {agent} intends {}", task.goal_text(intention));
            let undone = task.act_texts(&reason.undone(&plot.steps[step..]));
            if !undone.is_empty() {
                text += &format!(", and does not get to {}", undone.join(" "));
            }
        }
        text += "\n";
    }
    text
}

pub fn plan_json(task: &Task, plan: &Plan) -> String {
    let link = |link: &Link| json!({"from": link.from, "to": link.to, "fact": task.literal_text(link.literal)});
    let links: Vec<_> = plan.links.iter().map(link).collect();
    let mut whole =
        json!({"steps": task.act_texts(&plan.steps), "links": links, "orderings": plan.orderings});
    if !plan.reasons.is_empty() {
        whole["reasons"] = json!(CharacterReason::all(task, plan));
    }
    format!("{whole}\n")
}

pub fn survey(mediator: &Mediator, survey: &Survey) -> String {
    let mut text = String::new();
    for breach in &survey.breaches {
        let steps = mediator.story().task.act_texts(&breach.sequence);
        let (act, doubt) = (
            steps.last().map_or("", String::as_str),
            if breach.is_shortest { "" } else { " (a shorter way may exist)" },
        );
        text += &format!("{act} breaks the story: {}{doubt}\n", breach.lost);
        for (number, (act, step)) in (1..).zip(breach.sequence.iter().zip(&steps)) {
            text += &format!(
                "  {number}. {step}{}\n",
                if mediator.is_players(*act) { "" } else { "  ; next" }
            );
        }
    }
    text + &format!("{survey}\n")
}

pub fn prose(story: &Story, events: &Plan, telling: &Telling) -> String {
    let line = |(event, sentence): (usize, String)| match telling.tells(event) {
        true => format!("{sentence}\n"),
        false => format!("[withheld: {sentence}]\n"),
    };
    let sentences = StoryWording::sentences(story, events, |event| telling.tells(event));
    let mut lines: Vec<String> = sentences.into_iter().enumerate().map(line).collect();
    let caveat = if telling.is_best { "" } else { "; not every telling was tried" };
    lines.insert(
        telling.point,
        format!("\n[suspense {:.2}: {}{caveat}]\n\n", telling.count.suspense(), telling.count),
    );
    lines.concat()
}

pub fn telling_json(
    story: &Story,
    teller: &mut Teller,
    telling: &Telling,
    budget: &mut Budget,
) -> Result<String, Halt> {
    let curve: Vec<f64> = teller
        .curve(|event| telling.tells(event), budget)?
        .into_iter()
        .map(PlanCount::suspense)
        .collect();
    let sentences = StoryWording::sentences(story, &teller.plan, |event| telling.tells(event));
    let event = |(event, act): (usize, &ActId)| {
        json!({
            "action": story.task.act_text(*act),
            "text": sentences[event],
            "told": telling.tells(event),
            "backbone": telling.backbone.contains(&event),
        })
    };
    let telling = json!({
        "events": teller.plan.steps.iter().enumerate().map(event).collect::<Vec<_>>(),
        "point": telling.point,
        "plans": telling.count.plans,
        "suspense": telling.count.suspense(),
        "exact": telling.is_best && telling.count.is_exact,
        "curve": curve,
    });
    Ok(format!("{telling}\n"))
}
