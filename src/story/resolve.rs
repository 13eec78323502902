//! A story: its task, with every name in its file resolved.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::AtomicBool},
};

use fixedbitset::FixedBitSet;

use super::{
    ActId, Budget, Condition, Diagnosed, Diagnostic, Halt, Motives, NoPlan, Players, Plot, Solver,
    SourceKind, SourceSpan, StoryFile, Task,
    binding::Bindings,
    pddl::{ObjectId, Pddl, plain_name},
    prose,
};
use crate::game::{Error, did_you_mean};

/// The texts of a story, and what to call each in a message. Both are in the order of [`SourceKind`].
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub names: [String; 3],
    pub texts: [Arc<String>; 3],
}

impl Sources {
    pub fn text(&self, part: SourceKind) -> &str {
        &self.texts[part as usize]
    }

    pub fn locate(&self, note: &Diagnostic) -> Error {
        note.located(self.text(note.span.part)).in_file(&self.names[note.span.part as usize])
    }
}

/// What the story file says of one action.
#[derive(Clone, Debug, Default)]
pub struct ActionRules {
    pub failure_modes: Vec<usize>,
    /// The parameter that a failure is put down to.
    pub blame: usize,
    pub is_failure_mode: bool,
    pub is_repair: bool,
    pub prevent: bool,
    pub observed: bool,
    pub once: bool,
    pub lasting: bool,
    pub template: Option<String>,
}

/// A grounded task, with what the story file says about its player, failure modes, prose and game.
/// Get one from [`Story::read`].
#[derive(Debug)]
pub struct Story {
    pub file: StoryFile,
    pub task: Task,
    pub player: Option<ObjectId>,
    /// Those with whom it starts, which is the `player` alone.
    pub players: Arc<Players>,
    /// For each action.
    pub rules: Vec<ActionRules>,
    /// What the reader hopes for.
    pub hope: Condition,
    pub(super) bindings: Bindings,
    pub(super) plot: Vec<ActId>,
    pub(super) names: BTreeMap<ObjectId, String>,
    /// For the ending, by any act but a failure mode.
    pub(super) solver: Solver,
    pub(super) repairs: FixedBitSet,
}

/// Resolves the names in a story file, and reports each unknown one with its location.
pub(super) struct NameResolver<'a> {
    pub text: &'a str,
    pub pddl: &'a Pddl,
    pub notes: &'a mut Vec<Diagnostic>,
}

impl NameResolver<'_> {
    /// The location of the last string of `path`, found by searching for each string after the one
    /// before.
    pub fn location(&self, path: &[&str]) -> SourceSpan {
        path.iter().fold(SourceSpan { part: SourceKind::Story, start: 0, end: 0 }, |span, name| {
            let quoted = serde_json::Value::from(*name).to_string();
            let found = self.text[span.end..].find(&quoted).map(|offset| span.end + offset);
            found.map_or(span, |start| SourceSpan { start, end: start + quoted.len(), ..span })
        })
    }

    pub fn refuse(&mut self, path: &[&str], message: impl std::fmt::Display) {
        self.notes.push(self.location(path).error(message));
    }

    fn find<'n>(
        &mut self,
        path: &[&str],
        what: &str,
        known: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<usize> {
        let name = path.last()?.trim().to_lowercase();
        let index = known.clone().position(|known| known == name);
        if index.is_none() {
            self.refuse(path, format!("there is no {what} {name}; {}", did_you_mean(&name, known)));
        }
        index
    }

    pub fn action(&mut self, path: &[&str]) -> Option<usize> {
        self.find(path, "action", self.pddl.actions.iter().map(|it| it.name.as_str()))
    }

    pub fn object(&mut self, path: &[&str]) -> Option<ObjectId> {
        self.find(path, "object", self.pddl.objects.iter().map(|it| it.name.as_str()))
            .map(|it| it as ObjectId)
    }

    pub fn predicate(&mut self, path: &[&str]) -> Option<usize> {
        self.find(path, "predicate", self.pddl.predicates.iter().map(|it| it.name.as_str()))
    }

    fn rules(&mut self, file: &StoryFile) -> Vec<ActionRules> {
        let actions = &self.pddl.actions;
        let blank =
            |count: usize| ActionRules { blame: count.saturating_sub(1), ..ActionRules::default() };
        let mut rules: Vec<ActionRules> =
            actions.iter().map(|action| blank(action.params.len())).collect();
        for (name, modes) in &file.failure_modes {
            let Some(action) = self.action(&["failure_modes", name]) else { continue };
            for path in modes.iter().map(|mode| ["failure_modes", name, mode]) {
                match self.action(&path) {
                    Some(mode) if mode == action => {
                        self.refuse(&path, format!("{name} cannot be its own failure mode"))
                    }
                    Some(mode) if actions[mode].params.len() != actions[action].params.len() => {
                        self.refuse(
                            &path,
                            format!("{} must take the same arguments as {name}", path[2]),
                        );
                    }
                    Some(mode) => {
                        rules[action].failure_modes.push(mode);
                        rules[mode].is_failure_mode = true;
                    }
                    None => {}
                }
            }
        }
        for (name, param) in &file.blame {
            let Some(action) = self.action(&["blame", name]) else { continue };
            let names: Vec<String> =
                actions[action].params.iter().map(|it| it.plain_name()).collect();
            let path = ["blame", name, &plain_name(param)];
            rules[action].blame =
                self.find(&path, "parameter", names.iter().map(String::as_str)).unwrap_or(0);
        }
        for (name, template) in &file.templates {
            let Some(action) = self.action(&["templates", name]) else { continue };
            match prose::fill(template, &actions[action].params, |_| String::new()) {
                Ok(_) => rules[action].template = Some(template.clone()),
                Err(cause) => self.refuse(&["templates", name, template], cause),
            }
        }
        self.marks(file, &mut rules);
        rules
    }

    fn marks(&mut self, file: &StoryFile, rules: &mut [ActionRules]) {
        type Mark = fn(&mut ActionRules) -> &mut bool;
        let lists: [(&str, &Vec<String>, Mark); 5] = [
            ("prevent", &file.prevent, |it| &mut it.prevent),
            ("observed", &file.observed, |it| &mut it.observed),
            ("repairs", &file.repairs, |it| &mut it.is_repair),
            ("once", &file.once, |it| &mut it.once),
            ("lasting", &file.lasting, |it| &mut it.lasting),
        ];
        for (key, names, mark) in lists {
            for name in names {
                let Some(action) = self.action(&[key, name]) else { continue };
                let rules = &mut rules[action];
                *mark(rules) = true;
                let idle = match key {
                    "prevent" if rules.failure_modes.is_empty() => {
                        "has no failure mode, so it cannot be prevented"
                    }
                    "observed" if !rules.failure_modes.is_empty() => {
                        "is only observed, so its failure modes never show"
                    }
                    "repairs" if rules.is_failure_mode => {
                        "is a failure mode, so it is never planned as a repair"
                    }
                    "once" | "lasting" if !rules.is_failure_mode => {
                        "is no failure mode, so this has no effect"
                    }
                    _ => continue,
                };
                self.notes.push(self.location(&[key, name]).warning(format!("{name} {idle}")));
            }
        }
    }

    fn plot(&mut self, task: &Task, events: &[String]) -> Vec<ActId> {
        let (mut facts, mut plot) = (task.start.clone(), Vec::new());
        for event in events {
            match task
                .read_act(event)
                .map(|act| act.filter(|act| task.act(*act).precondition.holds(&facts)))
            {
                Ok(Some(act)) => {
                    facts = task.act(act).apply(&facts);
                    plot.push(act);
                }
                refused => {
                    let cause = refused
                        .err()
                        .unwrap_or_else(|| format!("{event} is not possible at that point"));
                    self.refuse(
                        &["plot", event],
                        format!("event {} of the plot: {cause}", plot.len() + 1),
                    );
                    break;
                }
            }
        }
        plot
    }
}

impl Task {
    /// Reads a domain and a problem that have no story file.
    pub fn read(sources: &Sources, cancel: &AtomicBool) -> Diagnosed<Self> {
        let Diagnosed { value, mut notes } =
            Pddl::read(sources.text(SourceKind::Domain), sources.text(SourceKind::Problem));
        let task = value
            .and_then(|pddl| Self::new(pddl, &[], cancel).map_err(|note| notes.push(note)).ok());
        Diagnosed::new(task, notes)
    }
}

impl Story {
    /// `file` is what the story's own text says.
    pub fn read(file: StoryFile, sources: &Sources, cancel: &AtomicBool) -> Diagnosed<Self> {
        let Diagnosed { value, mut notes } =
            Pddl::read(sources.text(SourceKind::Domain), sources.text(SourceKind::Problem));
        let story = value.and_then(|pddl| {
            Self::resolve(file, pddl, sources.text(SourceKind::Story), &mut notes, cancel)
        });
        Diagnosed::new(story, notes)
    }

    fn resolve(
        file: StoryFile,
        pddl: Pddl,
        text: &str,
        notes: &mut Vec<Diagnostic>,
        cancel: &AtomicBool,
    ) -> Option<Self> {
        let open: Vec<_> =
            file.facts.keys().filter_map(|name| pddl.predicate(&name.to_lowercase())).collect();
        let task = Task::new(pddl, &open, cancel).map_err(|note| notes.push(note)).ok()?;
        let mut checker = NameResolver { text, pddl: &task.pddl, notes };
        let (rules, bindings) = (checker.rules(&file), checker.bindings(&file));
        let player = file.player.as_ref().and_then(|name| checker.object(&["player", name]));
        let names = file
            .names
            .iter()
            .filter_map(|(id, name)| Some((checker.object(&["names", id])?, name.clone())));
        let names = names.collect();
        let plot = checker.plot(&task, &file.suspense.plot);
        let hope = match &file.suspense.hope {
            Some(text) => task
                .condition(text, cancel)
                .map_err(|cause| checker.refuse(&["hope", text], cause))
                .ok()?,
            None => task.goal(),
        };
        if file.patience.is_some_and(|seconds| seconds < 0.0) {
            checker
                .refuse(&["patience"], "patience is a number of seconds, and cannot be negative");
        }
        for key in file.others.keys().filter(|key| *key != "$schema") {
            checker.notes.push(
                checker
                    .location(&[key])
                    .warning(format!("\"{key}\" is no field of a story, and is left out")),
            );
        }
        let of = |act: ActId| &rules[task.act(act).action];
        let solver = Solver::new(&task, task.goal(), |act| !of(act).is_failure_mode);
        let repairs =
            task.act_ids().filter(|act| of(*act).is_repair).map(|act| act as usize).collect();
        let motives = Motives::new(&task, |act| !of(act).is_failure_mode, cancel);
        let motives = motives.map_err(|note| notes.push(note)).ok()?;
        let players = Arc::new(Players::new(Vec::from_iter(player), motives.as_ref()));
        Some(Self {
            file,
            task,
            player,
            players,
            rules,
            hope,
            bindings,
            plot,
            names,
            solver,
            repairs,
        })
    }

    pub fn rules_of(&self, act: ActId) -> &ActionRules {
        &self.rules[self.task.act(act).action]
    }

    /// Neither a failure mode nor a repair.
    pub fn is_ordinary(&self, act: ActId) -> bool {
        !self.rules_of(act).is_failure_mode && !self.rules_of(act).is_repair
    }

    /// Up to `count` different plans from the start, with neither failure modes nor repairs.
    pub fn plots(
        &self,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Result<Vec<Plot>, NoPlan>, Halt> {
        self.task.plots(self.players.motives(), |act| self.is_ordinary(act), count, budget)
    }

    /// All that happens in the telling: the author's plot, or else a plan.
    pub fn events(&self, budget: &mut Budget) -> Result<Result<Plot, NoPlan>, Halt> {
        if self.plot.is_empty() {
            return Ok(self.plots(1, budget)?.map(|mut plots| plots.swap_remove(0)));
        }
        let plotter = self.players.plotter(self, &self.repairs);
        plotter.explain(&self.task.start, &self.plot, budget).map(Ok)
    }

    /// The steps of a plot that lack a reason, by their index, each with the agent that has none.
    pub fn unexplained(&self, plot: &Plot) -> Vec<(usize, ObjectId)> {
        let intent = self.players.plotter(self, &self.repairs).intent();
        intent.map(|intent| intent.unexplained(plot)).unwrap_or_default()
    }
}
