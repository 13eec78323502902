//! What the author is told about a learned library. `learn`, `check` and the window all show these,
//! so that their counts agree.

use std::{collections::BTreeSet, fmt};

use super::{Behavior, Change, Divergence, Evidence, Id, Library, Moment, Step, TraceFit, script};
use crate::game::{Call, Name, count};

/// Beyond this many traces, only those that fit worst have their divergence told.
const MAX_DIVERGENCES: usize = 20;

/// How well a library fits its demonstrations, and what may be wrong with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// `None` for a library without a report, such as one that was shipped.
    pub fit: Option<Fit>,
    /// The author has changed how the library runs, which its report takes no account of.
    pub is_edited: bool,
    /// In the order of their kinds.
    pub items: Vec<Finding>,
    /// The traces whose divergence is not among the items.
    pub more_divergences: usize,
}

/// How many of the demonstrated decisions the library would have made. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    pub matched: usize,
    /// Never 0.
    pub decisions: usize,
}

/// One thing to tell the author. It prints as its text, and then its location.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub text: String,
    /// The behavior's goal, and the step as the script has it. A divergence has none, since its
    /// text says where it is.
    pub location: Option<String>,
    /// Both are among those that run.
    pub behavior: Option<Id>,
    pub step: Option<Id>,
    pub moment: Option<Moment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    /// The demonstrations often disagree with a step's timing, or with one of its arguments.
    PoorFit,
    NeverStarted,
    /// An action that was shown, and is in no step.
    LeftOut,
    /// A behavior that the top goal does not lead to.
    Uncalled,
    Divergence,
}

impl Library {
    pub fn findings(&self) -> Findings {
        let behaviors = self.edited_behaviors();
        let called = self.top.as_ref().map(|top| called_goals(&top.name, &behaviors));
        let mut items = Vec::new();
        for behavior in &behaviors {
            let is_called = called.as_ref().is_none_or(|called| called.contains(&behavior.goal));
            items.extend(self.behavior_findings(behavior, is_called));
            for step in &behavior.steps {
                items.extend(self.step_findings(behavior, step));
            }
        }
        items.sort_by_key(|finding| finding.kind);

        let mut diverging: Vec<&TraceFit> =
            self.report.traces.iter().filter(|it| it.divergence.is_some()).collect();
        let share = |trace: &TraceFit| trace.matched as f64 / trace.decisions.max(1) as f64;
        diverging.sort_by(|a, b| share(a).total_cmp(&share(b)));
        for divergence in
            diverging.iter().take(MAX_DIVERGENCES).filter_map(|trace| trace.divergence.as_ref())
        {
            items.push(divergence_finding(divergence, &behaviors));
        }

        let fit = Fit::of(&self.report.traces);
        let mut changes = self.edits.changes.iter().map(|edit| &edit.change);
        let is_edited = fit.is_some()
            && changes.any(|change| {
                !matches!(change, Change::Note(_) | Change::Name(_) | Change::Term(_))
            });
        Findings {
            fit,
            is_edited,
            items,
            more_divergences: diverging.len().saturating_sub(MAX_DIVERGENCES),
        }
    }

    fn behavior_findings(&self, behavior: &Behavior, is_called: bool) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (action, times) in &behavior.left_out {
            let text = format!(
                "no step does {action}, which was shown {} in no pattern",
                count(*times, "time")
            );
            findings.push(Finding::about(FindingKind::LeftOut, text, behavior, None));
        }
        if let Some(top) = self.top.as_ref().filter(|_| !is_called) {
            let (top, goal) = (&top.name, &behavior.goal);
            let text = format!(
                "nothing under {top} calls {goal}, so it runs only if it is started by name"
            );
            findings.push(Finding::about(FindingKind::Uncalled, text, behavior, None));
        }
        findings
    }

    fn step_findings(&self, behavior: &Behavior, step: &Step) -> Vec<Finding> {
        let (task, mut findings) = (step.task.name(), Vec::new());
        let mut add = |kind, text| findings.push(Finding::about(kind, text, behavior, Some(step)));
        if let Some(record) = poor_record(step.evidence) {
            add(
                FindingKind::PoorFit,
                format!("nothing in the demonstrations explains when {task} starts: {record}"),
            );
        }
        for (arg, param) in step.args.iter().zip(step.task.params(&self.game).unwrap_or_default()) {
            if let Some(record) = poor_record(arg.evidence) {
                let param = &param.name;
                add(
                    FindingKind::PoorFit,
                    format!("nothing in the demonstrations explains {task}'s {param}: {record}"),
                );
            }
        }
        if self.report.never_started.contains(&step.id) {
            add(
                FindingKind::NeverStarted,
                format!("{task} would not have started at any demonstrated moment"),
            );
        }
        findings
    }
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.fit.is_none() && self.items.is_empty()
    }

    /// What to say after the share, if the library has been edited.
    pub fn edit_notice(&self) -> Option<&'static str> {
        self.is_edited
            .then_some("the library has been edited, and this report is about what was learned")
    }

    /// What to say after the items, if some divergences are not among them.
    pub fn more_notice(&self) -> Option<String> {
        let more = count(self.more_divergences, "more trace");
        (self.more_divergences > 0).then(|| format!("the library also diverges from {more}"))
    }
}

impl Fit {
    fn of(traces: &[TraceFit]) -> Option<Self> {
        let mut fit = Self { matched: 0, decisions: 0 };
        for trace in traces {
            fit.matched = fit.matched.saturating_add(trace.matched.min(trace.decisions));
            fit.decisions = fit.decisions.saturating_add(trace.decisions);
        }
        (fit.decisions > 0).then_some(fit)
    }

    /// From 0 to 1.
    pub fn share(self) -> f64 {
        self.matched as f64 / self.decisions as f64
    }

    /// Rounded, but 100 only if every decision is matched.
    pub fn percent(self) -> u32 {
        let rounded = (self.share() * 100.0).round() as u32;
        if self.matched < self.decisions { rounded.min(99) } else { rounded }
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, Self { matched, decisions }) = (self.percent(), self);
        write!(
            f,
            "the library would have made {percent}% of the demonstrated decisions ({matched} of {decisions})"
        )
    }
}

impl Finding {
    fn about(kind: FindingKind, text: String, behavior: &Behavior, step: Option<&Step>) -> Self {
        let location = match step {
            Some(step) => format!("{}: {}", behavior.goal, script::statement(step)),
            None => format!("behavior {}", behavior.goal),
        };
        Self {
            kind,
            text,
            location: Some(location),
            behavior: Some(behavior.id),
            step: step.map(|it| it.id),
            moment: None,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{} (in {location})", self.text),
            None => f.write_str(&self.text),
        }
    }
}

impl FindingKind {
    /// Whether a step is likely to be wrong. The other kinds are often as the author means them.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::PoorFit | Self::NeverStarted)
    }
}

/// The counts in words, if more than a third are against. A single moment against may be a slip.
fn poor_record(Evidence { support, against }: Evidence) -> Option<String> {
    let is_poor = against >= 2 && against > support / 2;
    is_poor.then(|| {
        format!("it is right {} of {}", count(support, "time"), support.saturating_add(against))
    })
}

fn called_goals<'a>(top: &'a Name, behaviors: &'a [Behavior]) -> BTreeSet<&'a Name> {
    let (mut called, mut pending) = (BTreeSet::new(), vec![top]);
    while let Some(goal) = pending.pop() {
        if called.insert(goal) {
            pending.extend(
                behaviors
                    .iter()
                    .filter(|behavior| behavior.goal == *goal)
                    .flat_map(Behavior::subgoals),
            );
        }
    }
    called
}

impl Divergence {
    /// "Worker 5" for an id that is only a number.
    pub fn label(&self, id: &Name) -> Option<String> {
        self.kinds.get(id).map(|kind| format!("{kind} {id}"))
    }

    /// Says what differs, with the orders as `said` writes them.
    pub fn text(&self, said: impl Fn(&Call) -> String) -> String {
        let Self { moment, actor, shown, wanted, why, .. } = self;
        let actor = self.label(actor).unwrap_or_else(|| actor.to_string());
        let shown = shown
            .as_ref()
            .map_or_else(|| format!("let {actor} wait"), |it| format!("gave {actor} {}", said(it)));
        let wanted = wanted
            .as_ref()
            .map_or_else(|| "does nothing".into(), |it| format!("gives it {}", said(it)));
        let because = if why.is_empty() { String::new() } else { format!(", because {why}") };
        let time = (moment.time * 100.0).round() / 100.0;
        format!("{} at {time}: you {shown}; the library {wanted}{because}", moment.trace)
    }
}

fn divergence_finding(divergence: &Divergence, behaviors: &[Behavior]) -> Finding {
    let Divergence { moment, step, .. } = divergence;
    let behavior =
        step.and_then(|step| behaviors.iter().find(|behavior| behavior.step(step).is_some()));
    Finding {
        kind: FindingKind::Divergence,
        text: divergence.text(|call| call.written_with(|arg| divergence.label(arg.as_text()?))),
        location: None,
        behavior: behavior.map(|behavior| behavior.id),
        step: step.filter(|_| behavior.is_some()),
        moment: Some(moment.clone()),
    }
}
