//! The fields of a cue, which the forms for behaviors and for changes of role share.

use egui::Ui;
use lucide_icons::Icon;

use super::{CastDraft, formula::FormulaScope, name_field, optional};
use crate::{
    cast::{Cue, CueKind, Formula, Lexicon, Role},
    game::{Name, Param, ParamType},
    ide::{theme::ROW, widgets},
};

fn label(kind: CueKind) -> &'static str {
    match kind {
        CueKind::Said => "Something is said to it",
        CueKind::Event => "It sees or hears an event",
        CueKind::Range => "Someone comes near a place",
        CueKind::After => "It has had the role for a time",
        CueKind::Every => "At regular times",
        CueKind::Finished => "It finishes a behavior",
        CueKind::Condition => "A condition comes to hold",
    }
}

/// Without the phrases that were left blank.
pub fn tidied(mut cue: Cue) -> Cue {
    if let Some(phrases) = &mut cue.said {
        phrases.retain(|phrase| !phrase.trim().is_empty());
    }
    cue
}

impl CastDraft {
    pub(super) fn first_cue(&self, kind: CueKind, role: &Role) -> Cue {
        let blank = Cue::default();
        match kind {
            CueKind::Said => Cue { said: Some(vec![String::new()]), ..blank },
            CueKind::Event => {
                Cue { event: Some(self.events.first().cloned().unwrap_or_default()), ..blank }
            }
            CueKind::Range => {
                let kind = self.cast.scene.as_ref().map(|_| "character".into());
                Cue { near: Some("actor".into()), within: Some(3.0.into()), kind, ..blank }
            }
            CueKind::After => Cue { after: Some(300.0.into()), ..blank },
            CueKind::Every => Cue { every: Some(300.0.into()), ..blank },
            CueKind::Finished => Cue {
                finished: Some(
                    role.behaviors.first().map(|it| it.name.clone()).unwrap_or_default(),
                ),
                ..blank
            },
            CueKind::Condition => Cue { condition: Some(Formula::default()), ..blank },
        }
    }

    /// `trial` is a line that the author types to see whether it would match.
    pub(super) fn cue(&mut self, ui: &mut Ui, cue: &mut Cue, role: &Role, trial: &mut String) {
        let (kind, scope) = (cue.kinds().first().copied(), FormulaScope::of(role));
        let kinds = CueKind::ALL.map(|kind| (kind, label(kind).into()));
        let chosen = widgets::field(ui, "When", |ui, width| {
            widgets::menu(ui, "Cue", kind.map_or("Choose…", label), width, kinds)
        });
        if let Some(chosen) = chosen.filter(|chosen| [*chosen] != cue.kinds()[..]) {
            *cue = self.first_cue(chosen, role);
            self.builders.retain(|name, _| !name.starts_with("Cue"));
        }
        if let Some(phrases) = &mut cue.said {
            self.phrases(ui, phrases, trial);
            ui.checkbox(&mut cue.overhears, "Also when it is said to someone else");
        }
        if let Some(event) = &mut cue.event {
            widgets::field(ui, "Event", |ui, width| {
                name_field(ui, "Event", event, "Its name", width - 148.0);
                let known = self.events.iter().map(|name| (name.clone(), name.to_string()));
                if let Some(name) = widgets::menu(ui, "Known events", "Known events", 140.0, known)
                {
                    *event = name;
                }
            });
        }
        if let Some(position) = &mut cue.near {
            self.formula(
                ui,
                ["Place", "Cue place"],
                position,
                &Param::new("", ParamType::Position),
                &scope,
            );
            self.amount(
                ui,
                ["Within", "Cue range"],
                cue.within.get_or_insert_with(|| 3.0.into()),
                &scope,
            );
            self.who_comes_near(ui, cue);
        }
        for time in cue.after.iter_mut().chain(&mut cue.every) {
            self.amount(ui, ["Time", "Cue time"], time, &scope);
        }
        if let Some(name) = &mut cue.finished {
            let names = role.behaviors.iter().map(|behavior| behavior.name.clone());
            widgets::field(ui, "Behavior", |ui, width| {
                widgets::choose(ui, "Finished behavior", name, width, names)
            });
        }
        if cue.kinds() != [CueKind::Condition] {
            optional(ui, "Only if a condition holds as well", &mut cue.condition, Formula::default);
        }
        let scope = scope.with_cue(Some(cue));
        self.condition(ui, "Cue condition", &mut cue.condition, &scope);
    }

    fn who_comes_near(&self, ui: &mut Ui, cue: &mut Cue) {
        let worded = |(kind, who): &(Option<Name>, Option<Formula>)| match (kind, who) {
            (_, Some(who)) if who.0 == "actor" => "The character itself".into(),
            (_, Some(who)) => who.to_string(),
            (Some(kind), _) => format!("Any {kind}"),
            _ => String::from("Anything"),
        };
        let kinds = self
            .vocabulary
            .kinds()
            .filter(|kind| *kind != "event")
            .map(|kind| (Some(kind.clone()), None));
        let choices = [(None, Some("actor".into())), (None, None)].into_iter().chain(kinds);
        let (current, choices) = (
            worded(&(cue.kind.clone(), cue.who.clone())),
            choices.map(|it| (it.clone(), worded(&it))),
        );
        if let Some(chosen) = widgets::field(ui, "Who", |ui, width| {
            widgets::menu(ui, "Who comes near", &current, width, choices)
        }) {
            (cue.kind, cue.who) = chosen;
        }
    }

    fn phrases(&self, ui: &mut Ui, phrases: &mut Vec<String>, trial: &mut String) {
        let mut removed = None;
        for (index, phrase) in phrases.iter_mut().enumerate() {
            widgets::field(ui, if index == 0 { "Like" } else { "Or" }, |ui, width| {
                let name = format!("Phrase {}", index + 1);
                widgets::text_field(
                    ui,
                    &name,
                    phrase,
                    "An example of what is said",
                    width - ROW - 10.0,
                );
                removed = widgets::tool(ui, Icon::X, &format!("Remove {name}"))
                    .clicked()
                    .then_some(index)
                    .or(removed);
            });
        }
        if let Some(index) = removed {
            drop(phrases.remove(index));
        }
        widgets::field(ui, "", |ui, width| {
            phrases.extend(
                widgets::button(ui, Icon::Plus, "Add a phrase").clicked().then(String::new),
            );
            let width = ui.available_width().min(width) - 110.0;
            widgets::text_field(ui, "Try a line", trial, "Try a line, typos and all", width);
            if !trial.trim().is_empty() && !phrases.is_empty() {
                let lexicon =
                    Lexicon::new(phrases.iter().map(String::as_str), &self.cast.casting.synonyms);
                let likeness = phrases
                    .iter()
                    .map(|phrase| lexicon.likeness(trial, phrase))
                    .fold(0.0, f64::max);
                let verdict = if likeness >= Lexicon::MATCH { "Matches" } else { "No match" };
                widgets::aside(ui, format!("{verdict}, {:.0}%", 100.0 * likeness));
            }
        });
        if phrases.iter().all(|phrase| phrase.trim().is_empty()) {
            widgets::note(
                ui,
                "With no phrase, it answers whatever no other cue of the role matches.",
            );
        }
    }
}
