//! The lines of `story play --stdio`.

use std::sync::atomic::AtomicBool;

use crate::{
    game::json,
    messages::TurnAnswer,
    story::{Mediator, Ruling, RulingOutcome},
};

/// What came of one line from the player.
pub struct PlayerTurn {
    pub outcome: RulingOutcome,
    /// Why the line could not be read.
    pub error: Option<String>,
}

/// Takes an action of the player, or `next`, and waits for the decision.
pub fn take_turn(mediator: &mut Mediator, line: &str) -> PlayerTurn {
    let never = AtomicBool::new(false);
    let outcome = if line.eq_ignore_ascii_case("next") {
        let step = mediator.cues().first().copied().filter(|act| mediator.observe(*act));
        Ok(step.map(|act| RulingOutcome { ruling: Ruling::Allow, happened: Some(act) }))
    } else {
        mediator
            .find(line)
            .map(|choice| choice.and_then(|choice| mediator.rule(choice, &never).ok()))
    };
    // Only cancelling could fail it.
    let _ = mediator.settle(&never);
    PlayerTurn {
        outcome: outcome.clone().ok().flatten().unwrap_or(RulingOutcome::IMPOSSIBLE),
        error: outcome.err(),
    }
}

/// The line that answers a turn, without its line break.
pub fn reply(mediator: &Mediator, turn: PlayerTurn) -> String {
    let task = &mediator.story().task;
    json::line(&TurnAnswer {
        ruling: turn.outcome.ruling,
        happened: turn.outcome.happened.map(|act| task.act_text(act)),
        plan: task.act_texts(mediator.course().steps()),
        lost: mediator.course().trouble(),
        error: turn.error,
    })
}
