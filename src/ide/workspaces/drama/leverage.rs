//! The three measures of leverage.

use std::sync::Arc;

use egui::{Frame, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{
    DramaState,
    charts::{self, Series},
    fields,
    measuring::{Baseline, ExperimentSetup, MEASURING, MeasureCommand, Measurement},
};
use crate::{
    drama::leverage::Leverage,
    ide::{
        context::ViewContext,
        theme::{ROW, Tokens, font},
        widgets,
    },
    load::drama::DRAMA_ENDING,
    project::files,
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Aspect {
    #[default]
    Complexity,
    Change,
    Variety,
}

#[derive(Default)]
pub(super) struct LeverageView {
    aspect: Aspect,
    /// The tree that the author picked, and from which results.
    picked: Option<(Arc<Measurement>, usize)>,
    as_triggers: bool,
}

impl LeverageView {
    fn tree(&self, measured: &Arc<Measurement>) -> usize {
        let found = &measured.leverage.complexity;
        let closest = found.closest().and_then(|closest| {
            found.trees.iter().position(|it| it.leaf_size == closest.leaf_size)
        });
        self.picked
            .as_ref()
            .filter(|(of, _)| Arc::ptr_eq(of, measured))
            .map(|(_, tree)| *tree)
            .or(closest)
            .unwrap_or(0)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: ViewContext<'_, DramaState>) {
        let Some(measured) = cx.state.measured() else {
            let advice = "See how many triggers would do the manager's work, how many an edit changes, and how varied \
                          the stories stay.";
            return widgets::empty(
                ui,
                Icon::ChartLine,
                "What does the manager save you?",
                advice,
                |ui| button(ui, cx),
            );
        };
        Frame::new().inner_margin(12).show(ui, |ui| {
            let aspects = [Aspect::Complexity, Aspect::Change, Aspect::Variety]
                .map(|it| (it, format!("{it:?}")));
            ui.horizontal(|ui| {
                self.aspect = widgets::segments(ui, &self.aspect, aspects).unwrap_or(self.aspect);
                if !cx.state.is_current(&measured.drama) {
                    ui.colored_label(
                        Tokens::of(ui).warning,
                        "The drama has changed since this was measured.",
                    );
                }
            });
            ui.add_space(6.0);
            match self.aspect {
                Aspect::Complexity => self.complexity(ui, cx, measured),
                Aspect::Change => {
                    widgets::scrolled(ui, "change", |ui| change(ui, &measured.leverage))
                }
                Aspect::Variety => {
                    widgets::scrolled(ui, "variety", |ui| variety(ui, &measured.leverage))
                }
            }
        });
    }

    fn complexity(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_, DramaState>,
        measured: &Arc<Measurement>,
    ) {
        let (found, tree, tokens) =
            (&measured.leverage.complexity, self.tree(measured), Tokens::of(ui));
        let series = found.policies().enumerate().map(|(index, (name, summary))| Series {
            name,
            summary,
            colour: colour(tokens, index, tree),
            is_bold: index < 2 || index == tree + 2,
        });
        charts::histograms(
            ui,
            "Histograms of each policy",
            ui.available_height() * 0.4,
            &series.collect::<Vec<_>>(),
        );
        let learned = &found.trees[tree];
        let words = match (
            found.closest().is_some_and(|it| it.leaf_size == learned.leaf_size),
            found.is_close(learned),
        ) {
            (true, true) => "The smallest tree that comes close".into(),
            (true, false) => "None comes close. The best tree".into(),
            _ => format!("Tree: {}", learned.name()),
        };
        let tools = |ui: &mut Ui| {
            cx.out.on(
                widgets::button(ui, Icon::Save, "Keep as a policy"),
                MeasureCommand::Keep(tree),
            );
            let forms = [(false, "Tree".into()), (true, "Triggers".into())];
            self.as_triggers =
                widgets::segments(ui, &self.as_triggers, forms).unwrap_or(self.as_triggers);
        };
        widgets::line(
            ui,
            |ui| widgets::title(ui, format!("{words}, {}", widgets::count(learned.nodes, "node"))),
            tools,
        );
        let lines = &measured.texts[tree][usize::from(self.as_triggers)];
        if lines.is_empty() {
            widgets::note(
                ui,
                "This tree never acts, so it has no triggers. Pick a larger one at the right.",
            );
        }
        const LINE: f32 = 19.0;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE;
        ScrollArea::both().id_salt(("tree", tree, self.as_triggers)).auto_shrink(false).show_rows(
            ui,
            LINE,
            lines.len(),
            |ui, shown| {
                for line in &lines[shown] {
                    ui.horizontal(|ui| {
                        let rect = ui.allocate_space(egui::vec2(18.0 * line.depth as f32, LINE)).1;
                        for depth in 0..line.depth {
                            ui.painter().vline(
                                rect.left() + 12.0 + 18.0 * depth as f32,
                                rect.y_range(),
                                tokens.line(),
                            );
                        }
                        ui.label(
                            RichText::new(&line.text).font(font::code()).color(if line.is_leaf {
                                tokens.good
                            } else {
                                tokens.text
                            }),
                        );
                    });
                }
            },
        );
    }

    pub fn inspect(&mut self, ui: &mut Ui, cx: ViewContext<'_, DramaState>) {
        let ViewContext { model, state, out, .. } = cx;
        widgets::section(ui, "Experiment", |ui| {
            let setup = &state.setup;
            let sizes = [(false, "quick: 500 stories"), (true, "full: 2,500 stories")];
            let choices = sizes.into_iter().map(|(is_full, words)| (is_full, words.into()));
            if let Some(is_full) =
                fields::pick(ui, "Size", sizes[usize::from(setup.is_full)].1, choices)
            {
                out.send(MeasureCommand::Set(ExperimentSetup { is_full, ..setup.clone() }));
            }
            let words = |baseline: &Baseline| match baseline {
                Baseline::Nothing => "nothing".into(),
                Baseline::Original => "itself, as it was opened".into(),
                Baseline::Other(path) => files::stem(path),
            };
            let is_other = |path: &std::path::PathBuf| {
                state.open.as_ref().is_some_and(|open| open.path != *path)
            };
            let others = model
                .project
                .texts(DRAMA_ENDING)
                .map(|drama| drama.path.clone())
                .filter(is_other)
                .map(Baseline::Other);
            let choices = [Baseline::Nothing, Baseline::Original]
                .into_iter()
                .chain(others)
                .map(|it| (it.clone(), words(&it)));
            if let Some(baseline) = fields::pick(ui, "Against", &words(&setup.baseline), choices) {
                out.send(MeasureCommand::Set(ExperimentSetup { baseline, ..setup.clone() }));
            }
            if state.measured().is_some() {
                button(ui, cx);
            }
        });
        let Some(measured) = state.measured() else { return };
        let (found, tree, tokens) =
            (&measured.leverage.complexity, self.tree(measured), Tokens::of(ui));
        widgets::section(ui, "Policies", |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, (name, summary)) in found.policies().enumerate() {
                let learned = index.checked_sub(2).map(|tree| &found.trees[tree]);
                let remark = learned.map_or_else(
                    || format!("mean {:.3}", summary.quality),
                    |it| format!("{}, {:.0}%", widgets::count(it.nodes, "node"), 100.0 * it.kept),
                );
                let key =
                    |ui: &mut Ui| charts::key(ui, colour(tokens, index, tree), &name, &remark);
                if widgets::row(ui, &format!("Policy {name}"), index == tree + 2, ROW, key)
                    .clicked()
                    && learned.is_some()
                {
                    (self.picked, self.aspect) =
                        (Some((measured.clone(), index - 2)), Aspect::Complexity);
                }
            }
            ui.add_space(6.0);
            widgets::note(
                ui,
                "A tree's percentage is the share of the search's gain in quality that it keeps.",
            );
        });
    }
}

fn colour(tokens: &Tokens, index: usize, tree: usize) -> egui::Color32 {
    match index {
        0 => tokens.weak,
        1 => tokens.keyword,
        _ if index == tree + 2 => tokens.good,
        _ => tokens.good.gamma_multiply(0.35),
    }
}

fn button(ui: &mut Ui, cx: ViewContext<'_, DramaState>) {
    match cx.jobs.iter().find(|job| job.name == MEASURING) {
        Some(job) => drop(
            ui.add(egui::ProgressBar::new(job.progress.share().unwrap_or(0.0)).text("Measuring…")),
        ),
        None => cx.out.on(widgets::primary(ui, Icon::Play, "Measure"), MeasureCommand::Run),
    }
}

fn change(ui: &mut Ui, leverage: &Leverage) {
    let (Some(change), tokens) = (leverage.changes.first(), Tokens::of(ui)) else {
        let advice = "At the right, choose another drama, or this one as it was before your edits. Then measure again.";
        return widgets::empty(ui, Icon::GitCompare, "Nothing to compare with", advice, |_| {});
    };
    widgets::title(ui, "The smallest tree that comes close");
    let largest = leverage.versions.iter().map(|version| version.nodes).max().unwrap_or(1);
    for version in &leverage.versions {
        let remark = format!(
            "{}, for {}",
            widgets::count(version.nodes, "node"),
            widgets::count(version.points, "plot point")
        );
        charts::bar(
            ui,
            &version.name,
            version.nodes as f32 / largest as f32,
            tokens.keyword,
            &remark,
        );
    }
    ui.add_space(12.0);
    widgets::title(ui, "From one version to the other");
    let chance = leverage.versions.first().and_then(|version| version.noise);
    let edits = [
        (
            "With the manager",
            Some(change.drama_edits),
            "of plot points, actions and weights",
            tokens.good,
        ),
        ("With triggers", change.tree_edits, "of the tree", tokens.keyword),
        ("By chance alone", chance, "between two trees of one version", tokens.weak),
    ];
    let most = edits.iter().filter_map(|(_, count, ..)| *count).max().unwrap_or(0).max(1);
    for (name, count, what, colour) in edits {
        let remark = count.map_or("the trees are too large to compare".into(), |it| {
            format!("{} {what}", widgets::count(it, "edit"))
        });
        charts::bar(ui, name, count.unwrap_or(0) as f32 / most as f32, colour, &remark);
    }
}

fn variety(ui: &mut Ui, Leverage { variety, .. }: &Leverage) {
    let (runs, tokens) = (variety.first().map_or(0, |first| first.summary.stories), Tokens::of(ui));
    widgets::title(ui, format!("Distinct stories in {runs} runs"));
    let most = variety.iter().map(|policy| policy.summary.distinct).max().unwrap_or(1);
    for (index, policy) in variety.iter().enumerate() {
        let summary = &policy.summary;
        let remark = format!(
            "{} distinct, branching {:.2}, quality {:.3}",
            summary.distinct, summary.branching, summary.quality
        );
        let colour = colour(tokens, index, index.saturating_sub(2));
        charts::bar(ui, &policy.policy, summary.distinct as f32 / most as f32, colour, &remark);
    }
}
