//! Why characters act, in words: "To get the ark, Indiana travels to Tanis."

use super::{
    FactPhrase, FactWord, StoryWording,
    english::{ends_in_s, plain_form},
};
use crate::{
    game::capitalised,
    story::{
        ActId, Intention, Literal, Plan, SourceKind, Story,
        pddl::tree::{self, Node},
    },
};

/// The verb of a clause about oneself, as it stands after "to".
fn infinitive(verb: &str) -> Option<String> {
    let words: Vec<&str> = verb.split(' ').collect();
    let (first, rest) = match words[..] {
        ["is", "at"] => ("get to".into(), &words[2..]),
        ["is", "not", ..] => ("stop being".into(), &words[2..]),
        ["is", ..] => ("be".into(), &words[1..]),
        ["does", "not", ..] => ("no longer".into(), &words[2..]),
        ["has", "not" | "done", ..] => return None,
        ["has", ..] => ("get".into(), &words[1..]),
        [verb, ..] if ends_in_s(verb) => (plain_form(verb), &words[1..]),
        _ => return None,
    };
    Some([&[first.as_str()], rest].concat().join(" "))
}

fn goal_node(story: &Story, intention: &Intention) -> Option<Node> {
    tree::parse(&story.task.goal_text(intention), SourceKind::Story, &mut Vec::new()).ok()?.pop()
}

impl StoryWording<'_> {
    /// A goal as what its owner is to do, if each of its parts is about the owner.
    fn own_goal(story: &Story, owner: &str, goal: &Node) -> Option<String> {
        if goal.head() == "and" {
            let parts = goal.rest().iter().map(|part| Self::own_goal(story, owner, part));
            return Some(parts.collect::<Option<Vec<_>>>()?.join(" and "));
        }
        let (FactPhrase(mut words), terms) = Self::phrase_of(story, goal)?;
        let [FactWord::Argument(0), FactWord::Verb(verb), ..] = &mut words[..] else { return None };
        *verb = infinitive(verb).filter(|_| terms[0] == owner)?;
        let args: Vec<String> = terms.iter().map(|it| StoryWording(&story.file).term(it)).collect();
        Some(FactPhrase(words.split_off(1)).filled(&args))
    }

    /// As "Indiana wants to get the ark", or "Indiana wants: the army has the ark".
    pub(super) fn wish_of(story: &Story, who: &str, goal: &Node, holds: bool) -> Option<String> {
        let (name, verb) =
            (StoryWording(&story.file).term(who), if holds { "wants" } else { "does not want" });
        Some(match Self::own_goal(story, who, goal) {
            Some(own) => format!("{name} {verb} to {own}"),
            None => format!("{name} {verb}: {}", Self::clause(story, goal)?),
        })
    }

    pub fn wish(story: &Story, intention: &Intention) -> String {
        Self::literal(story, Literal::new(intention.fact, true))
    }

    /// As "to get the ark", or "so that the army has the ark".
    pub fn purpose(story: &Story, intention: &Intention) -> String {
        let owner = &story.task.pddl.objects[intention.agent as usize].name;
        let goal = goal_node(story, intention);
        match goal.as_ref().and_then(|goal| Self::own_goal(story, owner, goal)) {
            Some(own) => format!("to {own}"),
            None => {
                let clause = goal.and_then(|goal| Self::clause(story, &goal));
                format!("so that {}", clause.unwrap_or_else(|| story.task.goal_text(intention)))
            }
        }
    }

    /// A sentence for each step. One that `is_told` says why its actor acts, unless that
    /// was the last reason given for the same character.
    pub fn sentences(story: &Story, plan: &Plan, is_told: impl Fn(usize) -> bool) -> Vec<String> {
        let mut given: Vec<&Intention> = Vec::new();
        let sentence = |(step, act): (usize, &ActId)| {
            let mut intentions = plan.reasons_for(step).iter().map(|it| it.intention(&story.task));
            let own = intentions.find(|it| story.task.act(*act).actor() == Some(it.agent));
            let is_new = |own: &&Intention| {
                given.iter().rfind(|it| it.agent == own.agent).is_none_or(|it| it.fact != own.fact)
            };
            let Some(own) = own.filter(is_new).filter(|_| is_told(step)) else {
                return story.sentence(*act);
            };
            given.push(own);
            let (purpose, clause) = (Self::purpose(story, own), story.clause(*act));
            // An author's own first word may be a name, which must keep its capital.
            match story.rules_of(*act).template.as_ref().is_none_or(|it| it.starts_with('{')) {
                true => capitalised(&format!("{purpose}, {clause}")),
                false => format!("{}, {purpose}.", story.sentence(*act).trim_end_matches('.')),
            }
        };
        plan.steps.iter().enumerate().map(sentence).collect()
    }
}
