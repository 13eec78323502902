//! What the story commands print.

use serde_json::json;

use crate::story::{
    ActId, Budget, Halt, Link, Plan, PlanCount, Story, Survey, Task, Teller, Telling,
};

pub fn plan_json(task: &Task, plan: &Plan) -> String {
    let link = |link: &Link| json!({"from": link.from, "to": link.to, "fact": task.literal_text(link.literal)});
    let links: Vec<_> = plan.links.iter().map(link).collect();
    format!(
        "{}\n",
        json!({"steps": task.act_texts(&plan.steps), "links": links, "orderings": plan.orderings})
    )
}

pub fn survey(story: &Story, survey: &Survey) -> String {
    let mut text = String::new();
    for breach in &survey.breaches {
        let steps = story.task.act_texts(&breach.sequence);
        let (act, doubt) = (
            steps.last().map_or("", String::as_str),
            if breach.is_shortest { "" } else { " (a shorter way may exist)" },
        );
        text += &format!("{act} breaks the story: {}{doubt}\n", breach.lost);
        for (number, (act, step)) in (1..).zip(breach.sequence.iter().zip(&steps)) {
            text += &format!(
                "  {number}. {step}{}\n",
                if story.is_players(*act) { "" } else { "  ; next" }
            );
        }
    }
    text + &format!("{survey}\n")
}

pub fn prose(story: &Story, events: &[ActId], telling: &Telling) -> String {
    let line = |(event, act): (usize, &ActId)| match telling.tells(event) {
        true => format!("{}\n", story.sentence(*act)),
        false => format!("[withheld: {}]\n", story.sentence(*act)),
    };
    let mut lines: Vec<String> = events.iter().enumerate().map(line).collect();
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
    let event = |(event, act): (usize, &ActId)| {
        json!({
            "action": story.task.act_text(*act),
            "text": story.sentence(*act),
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
