//! A copy of the window's side of a conversation, with which the connection's thread answers.

use super::conversation::Conversation;
use crate::{
    game::Error,
    index::EntityLabels,
    live::{Breakpoint, Controller},
};

pub struct StandIn {
    conversation: Conversation,
    controller: Controller,
    pub breakpoints: Vec<Breakpoint>,
    /// The time of the first tick that it must leave to the window.
    stop: Option<f64>,
    is_done: bool,
}

impl StandIn {
    pub fn new(
        conversation: &Conversation,
        controller: &Controller,
        breakpoints: &[Breakpoint],
        stop: Option<f64>,
    ) -> Self {
        Self {
            conversation: conversation.clone(),
            controller: controller.clone(),
            breakpoints: breakpoints.into(),
            stop,
            is_done: false,
        }
    }

    pub fn stops_before(&self, line: &str) -> bool {
        let at_tick = |time| self.conversation.at_tick(line, &self.controller, time);
        self.stop.and_then(at_tick).is_some()
    }

    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        let Self { conversation, controller, breakpoints, .. } = self;
        let before = controller.last().map(|tick| tick.time);
        let watched = if controller.is_in_control() { &[] } else { &breakpoints[..] };
        let held: Vec<_> =
            watched.iter().map(|it| it.holders(controller, &conversation.actors)).collect();
        let answer = conversation.answer(line, controller);
        let (report, labels) = (controller.take_report(), EntityLabels::default());
        let pauses = watched.iter().zip(&held).any(|(it, held)| {
            let actors = &conversation.actors;
            it.pause_reason(controller, actors, &report.events, held, &labels).is_some()
        });
        self.is_done = pauses || report.begins_level(before);
        answer
    }

    /// Whether the window must act before another line is answered: at a breakpoint, and when a new
    /// level ends a take.
    pub fn is_done(&self) -> bool {
        self.is_done
    }
}
