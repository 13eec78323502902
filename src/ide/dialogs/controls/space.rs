//! How the actor says which way it faces, the width of a cell, and how fast the actor goes.

use std::collections::{BTreeMap, BTreeSet};

use egui::Ui;

use super::{ANY_NUMBER, ControlsForm, number, part};
use crate::{
    game::{Name, controls::Heading},
    ide::widgets,
};

/// Each attribute that could be a heading, with its words if it is no number.
type Attributes = BTreeMap<Name, BTreeSet<Name>>;

impl ControlsForm {
    pub(super) fn space(&mut self, ui: &mut Ui) {
        let (stated, learned) = (&mut self.stated.controls, &self.learned.controls);
        let attributes = self.vocabulary.numbers_and_words();
        let first = attributes.iter().next().map(blank).unwrap_or_default();
        part(ui, "Heading", &mut stated.heading, (learned.heading.clone(), first), |ui, own| {
            heading(ui, own, &attributes)
        });
        let figure = |name: &'static str, meaning: &'static str, most: f64| {
            move |ui: &mut Ui, value: &mut f64| {
                ui.horizontal(|ui| {
                    number(ui, name, value, 1e-6..=most);
                    ui.weak(meaning);
                });
            }
        };
        let width = figure("Cell", "wide. The actor goes from one cell to the next.", f64::MAX);
        part(ui, "Cell", &mut stated.cell, (learned.cell, 1.0), width);
        for (name, meaning, most, own, known) in [
            ("Speed", "in one unit of time", f64::MAX, &mut stated.speed, learned.speed),
            (
                "Inertia",
                "of its velocity is kept from one tick to the next",
                1.0,
                &mut stated.inertia,
                learned.inertia,
            ),
        ] {
            // A game that says 0 has said nothing.
            let [mut value, known] = [*own, known].map(|it| (it != 0.0).then_some(it));
            part(ui, name, &mut value, (known, 0.5), figure(name, meaning, most));
            *own = value.unwrap_or(0.0);
        }
    }
}

fn blank((attribute, words): (&Name, &BTreeSet<Name>)) -> Heading {
    let ways = [0.0, 90.0, 180.0, 270.0].into_iter().cycle();
    let scale = if words.is_empty() { 1.0 } else { 0.0 };
    Heading {
        attribute: attribute.clone(),
        words: words.iter().cloned().zip(ways).collect(),
        scale,
        offset: 0.0,
    }
}

fn heading(ui: &mut Ui, heading: &mut Heading, attributes: &Attributes) {
    ui.horizontal(|ui| {
        ui.weak("is the attribute");
        let choices = attributes.iter().map(|it| (it, it.0.to_string()));
        let chosen = widgets::menu(ui, "Heading attribute", &heading.attribute, 150.0, choices);
        if let Some(chosen) = chosen.filter(|(name, _)| **name != heading.attribute) {
            *heading = blank(chosen);
        }
        if heading.words.is_empty() {
            ui.weak("times");
            number(ui, "Heading scale", &mut heading.scale, ANY_NUMBER);
            ui.weak("plus");
            number(ui, "Heading offset", &mut heading.offset, ANY_NUMBER);
        }
        ui.weak("in degrees");
    });
    for (word, degrees) in &mut heading.words {
        widgets::field(ui, word, |ui, _| {
            number(ui, &format!("Degrees of {word}"), degrees, -360.0..=360.0)
        });
    }
    for word in attributes.get(&heading.attribute).into_iter().flatten() {
        if !heading.words.contains_key(word)
            && ui.button(format!("Say which way {word} is")).clicked()
        {
            heading.words.insert(word.clone(), 0.0);
        }
    }
}
