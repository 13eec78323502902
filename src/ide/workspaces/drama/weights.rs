//! The evaluation: the weight of each feature, and the author's own features.

use egui::Ui;
use lucide_icons::Icon;

use super::{DramaState, fields};
use crate::{
    drama::{
        DramaFile, Subject,
        file::{OwnFeature, Weights},
    },
    editing::{drama as rules, drama::DramaEdit},
    game::{Expr, expr::Word},
    ide::{context::ViewContext, widgets},
};

/// In the order of [`Weights::NAMES`].
pub(super) const FEATURES: [(&str, &str); 7] = [
    ("Motivation", "Plot points come after what motivates them."),
    ("Thought flow", "One plot point follows another of the same quest."),
    ("Location flow", "One plot point is near the one before."),
    ("Plot mixing", "The opening touches many quests."),
    ("Plot homing", "The close keeps to one quest."),
    ("Choices", "The player has several things to do."),
    ("Manipulativity", "The manager is seldom pushy."),
];

/// The formulas that menus can make: their words, and their text with A and B for plot points.
const TEMPLATES: [(&str, &str); 7] = [
    ("happens", "exists(A)"),
    ("does not happen", "not exists(A)"),
    ("comes late", "A / length"),
    ("comes early", "1 - A / length"),
    ("comes before", "A < B"),
    ("comes right before", "A + 1 == B and exists(A)"),
    ("comes long before", "(B - A) / length"),
];

/// A formula as its menus show it.
#[derive(Clone, PartialEq)]
struct FormulaTemplate {
    shape: usize,
    points: [String; 2],
}

impl FormulaTemplate {
    fn formula(&self) -> Option<Expr> {
        let word = |letter: char| match letter {
            'A' => Word(&self.points[0]).to_string(),
            'B' => Word(&self.points[1]).to_string(),
            other => other.into(),
        };
        TEMPLATES[self.shape].1.chars().map(word).collect::<String>().parse().ok()
    }

    fn of(formula: &Expr, file: &DramaFile) -> Option<Self> {
        let mut named = formula
            .unknown_names(&[])
            .into_iter()
            .map(|name| name.to_string())
            .filter(|it| file.point(it).is_some());
        let first = named.next()?;
        let other =
            || file.points.iter().map(|point| point.name.clone()).find(|name| *name != first);
        let second =
            named.find(|name| *name != first).or_else(other).unwrap_or_else(|| first.clone());
        let orders = [[first.clone(), second.clone()], [second, first]];
        let mut templates = orders.iter().flat_map(|points| {
            (0..TEMPLATES.len()).map(|shape| Self { shape, points: points.clone() })
        });
        templates.find(|template| template.formula().as_ref() == Some(formula))
    }

    fn edit(&mut self, ui: &mut Ui, file: &DramaFile) {
        let point = |ui: &mut Ui, label, current: &mut String| {
            if let Some(name) =
                fields::name(ui, label, current, file.points.iter().map(|point| &point.name))
            {
                *current = name;
            }
        };
        point(ui, "Good if", &mut self.points[0]);
        let shapes =
            TEMPLATES.iter().enumerate().map(|(shape, (words, _))| (shape, words.to_string()));
        self.shape = fields::pick(ui, "it", TEMPLATES[self.shape].0, shapes).unwrap_or(self.shape);
        if TEMPLATES[self.shape].1.contains('B') {
            point(ui, "this one", &mut self.points[1]);
        }
    }
}

pub(super) fn show(ui: &mut Ui, cx: ViewContext<'_, DramaState>, file: &DramaFile) {
    let weight = |ui: &mut Ui, weight_index: usize, name: &str| {
        let value = file.weights().nth(weight_index).map_or(0.0, |(_, weight)| weight);
        if let Some(moved) =
            widgets::slider(ui, &format!("Weight of {name}"), value, 0.0..=10.0, 0.5)
        {
            let change = |file: &mut DramaFile| {
                file.weights_mut().nth(weight_index).into_iter().for_each(|it| *it = moved)
            };
            cx.out.send(DramaEdit::new(format!("weigh {name}"), file, change).joining_last_edit());
        }
    };
    widgets::section(ui, "What makes a story good", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (weight_index, (name, about)) in FEATURES.into_iter().enumerate() {
            ui.horizontal(|ui| {
                widgets::cell(ui, 92.0, name).on_hover_text(about);
                weight(ui, weight_index, &name.to_lowercase());
            });
        }
    });
    let tools = |ui: &mut Ui| {
        let first = || {
            FormulaTemplate { shape: 2, points: [file.points.first()?.name.clone(), String::new()] }
                .formula()
        };
        if widgets::tool(ui, Icon::Plus, "Add a feature").clicked()
            && let Some(score) = first()
        {
            let name =
                rules::free_name("feature", |name| file.weights().any(|(known, _)| known == name));
            cx.out.send(DramaEdit::new("add a feature", file, |file| {
                file.features.push(OwnFeature { name, weight: 1.0, score })
            }));
        }
    };
    widgets::section_with(ui, "Features of your own", tools, |ui| {
        for (index, feature) in file.features.iter().enumerate() {
            ui.push_id(index, |ui| {
                own(ui, cx, file, index);
                widgets::field(ui, "Weight", |ui, _| {
                    weight(ui, Weights::NAMES.len() + index, &feature.name)
                });
                ui.add_space(6.0);
            });
        }
        if file.features.is_empty() {
            widgets::note(
                ui,
                "Add one with + to wish that a plot point comes late, or before another.",
            );
        }
    });
}

fn own(
    ui: &mut Ui,
    ViewContext { out, .. }: ViewContext<'_, DramaState>,
    file: &DramaFile,
    index: usize,
) {
    let (OwnFeature { name, score, .. }, subject) =
        (&file.features[index], Subject::Feature(index));
    let rescore = |score: Expr| {
        DramaEdit::new(format!("change {name}"), file, |file| file.features[index].score = score)
    };
    let rename = |ui: &mut Ui| {
        let new = widgets::settled_text(
            ui,
            &format!("Name of feature {}", index + 1),
            name,
            "",
            ui.available_width(),
        );
        if let Some(new) = new {
            out.send(rules::rename(file, subject, &new));
        }
    };
    widgets::line(ui, rename, |ui| {
        if widgets::tool(ui, Icon::Trash, &format!("Remove {name}")).clicked()
            && let Some(removal) = rules::remove(file, subject)
        {
            out.send(removal);
        }
    });
    if let Some(old) = FormulaTemplate::of(score, file) {
        let mut new = old.clone();
        new.edit(ui, file);
        if let Some(score) = (new != old).then(|| new.formula()).flatten() {
            out.send(rescore(score));
        }
    }
    if let Some(typed) = fields::text(ui, "Formula", &score.to_string(), "") {
        out.send(typed.parse::<Expr>().map_or_else(DramaEdit::refused, rescore));
    }
}
