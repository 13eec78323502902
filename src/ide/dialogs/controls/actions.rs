//! Whether each action is held, its channel, and what its parameters take.

use std::collections::BTreeSet;

use egui::Ui;

use super::{ANY_NUMBER, ControlsForm, NAMES, number};
use crate::{
    game::{ActionType, Name, Param, ParamType},
    ide::widgets,
};

const MAIN_CHANNEL: &str = "The main channel";

impl ControlsForm {
    pub(super) fn actions(&mut self, ui: &mut Ui) {
        let Self { stated, learned, vocabulary, .. } = self;
        // Channels are learned together or not at all, so they are stated together too.
        let states_channels = stated.actions.iter().any(|action| action.channel.is_some());
        let channels = |action: &ActionType| match states_channels {
            true => action.channel.clone(),
            false => learned.channel_of(&action.name).cloned(),
        };
        let mut channels: Vec<Option<Name>> = stated.actions.iter().map(channels).collect();
        let (before, known) = (channels.clone(), channels.iter().flatten().cloned().collect());
        let kinds: Vec<&Name> = vocabulary.kinds().collect();
        for (action, own) in
            stated.actions.iter_mut().zip(&mut channels).filter(|(it, _)| it.skill.is_none())
        {
            ui.horizontal(|ui| {
                widgets::cell(ui, NAMES, action.name.as_str());
                held(ui, action, learned.action(&action.name).is_some_and(ActionType::is_key));
                channel(ui, &action.name, own, &known, states_channels);
            });
            for param in &mut action.params {
                parameter(ui, &action.name, param, &kinds);
            }
        }
        if states_channels && ui.button("Leave the channels to be learned").clicked() {
            channels.fill(None);
        }
        if channels != before {
            for (action, channel) in stated.actions.iter_mut().zip(channels) {
                action.channel = channel;
            }
        }
        for skill in learned.actions.iter().filter(|action| action.skill.is_some()) {
            ui.horizontal(|ui| {
                widgets::cell(ui, NAMES, skill.name.as_str());
                ui.weak(format!("{} Playact does this with the keys.", skill.about).trim_start());
            });
        }
    }
}

fn held(ui: &mut Ui, action: &mut ActionType, is_learned_as_key: bool) {
    let words = |held: bool| if held { "Held, like a key" } else { "Runs until it ends" };
    let current = action
        .held
        .map_or_else(|| format!("{} (learned)", words(is_learned_as_key)), |it| words(it).into());
    let choices =
        [(None, "Leave it to be learned"), (Some(true), words(true)), (Some(false), words(false))];
    let name = format!("How {} is given", action.name);
    action.held =
        widgets::menu(ui, &name, &current, 220.0, choices.map(|(it, words)| (it, words.into())))
            .unwrap_or(action.held);
}

fn channel(
    ui: &mut Ui,
    action: &Name,
    channel: &mut Option<Name>,
    known: &BTreeSet<Name>,
    is_stated: bool,
) {
    let words = |channel: Option<&Name>| {
        channel.map_or(MAIN_CHANNEL.into(), |it| format!("The channel {it}"))
    };
    let current = words(channel.as_ref()) + if is_stated { "" } else { " (learned)" };
    let mut names =
        [action.clone()].into_iter().chain((2..).map(|number| format!("{action}{number}").into()));
    let new = (names.find(|name| !known.contains(name)), "A new channel".into());
    let choices =
        [None].into_iter().chain(known.iter().map(Some)).map(|it| (it.cloned(), words(it)));
    if let Some(chosen) =
        widgets::menu(ui, &format!("Channel of {action}"), &current, 240.0, choices.chain([new]))
    {
        *channel = chosen;
    }
}

fn parameter(ui: &mut Ui, action: &Name, param: &mut Param, kinds: &[&Name]) {
    let name = format!("{action} {}", param.name);
    ui.horizontal_wrapped(|ui| {
        ui.add_space(NAMES + ui.spacing().item_spacing.x);
        ui.weak(format!("{} is {}", param.name, param.kind));
        if param.kind == ParamType::Number {
            if ui
                .checkbox(&mut param.range.is_some(), "in a range")
                .accessible_name(format!("Limit {name}"))
                .changed()
            {
                param.range = param.range.is_none().then_some([-1.0, 1.0]);
            }
            if let Some([least, most]) = &mut param.range {
                number(ui, &format!("Least {name}"), least, ANY_NUMBER);
                ui.weak("to");
                number(ui, &format!("Most {name}"), most, ANY_NUMBER);
            }
        } else if param.kind == ParamType::Entity {
            ui.weak(if param.kinds.is_empty() {
                "of any kind, or only:"
            } else {
                "of these kinds:"
            });
            for kind in kinds.iter().copied().chain(&param.kinds).cloned().collect::<BTreeSet<_>>()
            {
                let mut is_taken = param.kinds.contains(&kind);
                if ui
                    .checkbox(&mut is_taken, kind.as_str())
                    .accessible_name(format!("{name} may be {kind}"))
                    .changed()
                {
                    param.kinds.retain(|other| *other != kind);
                    param.kinds.extend(is_taken.then_some(kind));
                }
            }
        }
    });
}
