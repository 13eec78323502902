//! `(intends who goal)` and `(delegated who goal whom)`. Both become ordinary facts. Goals that
//! differ only in their objects share a predicate, whose arguments are the characters and then
//! those objects. So one intention is one fact, wherever it was written.

use super::{
    Atom, Effect, Formula, ObjectId, Pddl, PredicateId, Term, TypeId, names::PddlReader, tree::Node,
};
use crate::{
    game::limits,
    story::{Diagnostic, SourceSpan},
};

/// Glaive's types for a parameter that stands for a goal.
pub const EXPRESSION_TYPES: [&str; 3] = ["expression", "literal", "imposable"];

/// How a character stands to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attitude {
    Intends,
    /// It has handed the goal to another character.
    Delegated,
}

impl Attitude {
    const ALL: [Self; 2] = [Self::Intends, Self::Delegated];

    fn word(self) -> &'static str {
        match self {
            Self::Intends => "intends",
            Self::Delegated => "delegated",
        }
    }

    /// How many of a fact's arguments are characters.
    pub fn characters(self) -> usize {
        self as usize + 1
    }
}

/// What makes a predicate one about goals.
#[derive(Clone, Debug)]
pub struct Modal {
    pub attitude: Attitude,
    /// A condition on the arguments after the characters. Without one, the last argument is an
    /// [`Expression`].
    pub goal: Option<Formula>,
}

/// A goal as an object, which a parameter of type `expression` can stand for.
#[derive(Clone, Debug)]
pub struct Expression {
    /// For each attitude.
    predicates: [PredicateId; 2],
    args: Vec<ObjectId>,
}

impl Formula {
    pub(super) fn each_term(&mut self, visit: &mut impl FnMut(&mut Term)) {
        match self {
            Self::Atom(_, atom) => {
                for term in &mut atom.terms {
                    visit(term);
                }
            }
            Self::Equal(_, left, right) => {
                visit(left);
                visit(right);
            }
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.each_term(visit);
                }
            }
            Self::Forall(_, inner) | Self::Exists(_, inner) => inner.each_term(visit),
        }
    }

    /// Replaces each object, and each of the `outer` variables, by a parameter of its own. Returns
    /// the terms that were replaced.
    fn parameterise(&mut self, outer: usize) -> Vec<Term> {
        let is_own = |term: &Term| matches!(term, Term::Variable(index) if *index >= outer);
        let mut args = Vec::new();
        self.each_term(&mut |term| args.extend(Some(*term).filter(|term| !is_own(term))));
        let mut next = 0;
        self.each_term(&mut |term| match term {
            Term::Variable(index) if *index >= outer => *index = *index - outer + args.len(),
            _ => (*term, next) = (Term::Variable(next), next + 1),
        });
        args
    }
}

impl Pddl {
    /// Whether its characters need reasons for their steps. Some classical domains have `:agents`
    /// and no intentions at all.
    pub fn is_intentional(&self) -> bool {
        self.actions.iter().any(|action| !action.agents.is_empty())
            && self.predicates.iter().any(|predicate| predicate.modal.is_some())
    }

    /// The same fact with the goal written out, if it names its goal by an [`Expression`].
    pub fn spelled_out<K: FromIterator<u32>>(&self, key: &[u32]) -> Option<K> {
        let modal = self.predicates[key[0] as usize].modal.as_ref()?;
        let (last, characters) = key[1..].split_last().filter(|_| modal.goal.is_none())?;
        let expression = self.objects[*last as usize].expression.as_ref()?;
        let predicate = expression.predicates[modal.attitude as usize];
        Some([predicate].iter().chain(characters).chain(&expression.args).copied().collect())
    }

    fn object_names(&self, args: &[ObjectId]) -> Vec<String> {
        args.iter().map(|object| self.objects[*object as usize].name.clone()).collect()
    }

    /// As in `(has bob coin)` or `(intends bob (not (stranded bob)))`.
    pub fn write_fact(&self, predicate: PredicateId, args: &[ObjectId]) -> String {
        self.write_atom(predicate, self.object_names(args))
    }

    /// A goal, with these objects for its parameters.
    pub fn write_goal(&self, goal: &Formula, args: &[ObjectId]) -> String {
        self.write_formula(goal, &mut self.object_names(args))
    }

    fn write_atom(&self, predicate: PredicateId, mut args: Vec<String>) -> String {
        let predicate = &self.predicates[predicate as usize];
        if let Some(modal) = &predicate.modal {
            let mut rest = args.split_off(modal.attitude.characters());
            let goal = modal.goal.as_ref().map(|goal| self.write_formula(goal, &mut rest));
            args.insert(1, goal.unwrap_or_else(|| rest.concat()));
        }
        args.insert(0, predicate.name.clone());
        format!("({})", args.join(" "))
    }

    fn write_formula(&self, formula: &Formula, names: &mut Vec<String>) -> String {
        let name = |term: &Term| match term {
            Term::Variable(index) => names[*index].clone(),
            Term::Object(object) => self.objects[*object as usize].name.clone(),
        };
        let signed = |holds: bool, text: String| if holds { text } else { format!("(not {text})") };
        match formula {
            Formula::Atom(holds, atom) => signed(
                *holds,
                self.write_atom(atom.predicate, atom.terms.iter().map(name).collect()),
            ),
            Formula::Equal(holds, left, right) => {
                signed(*holds, format!("(= {} {})", name(left), name(right)))
            }
            Formula::All(parts) | Formula::Any(parts) => {
                let parts: Vec<_> = parts.iter().map(|it| self.write_formula(it, names)).collect();
                let head = if matches!(formula, Formula::All(_)) { "and" } else { "or" };
                match &parts[..] {
                    [one] => one.clone(),
                    _ => format!("({head} {})", parts.join(" ")),
                }
            }
            Formula::Forall(types, inner) | Formula::Exists(types, inner) => {
                let head = if matches!(formula, Formula::Forall(..)) { "forall" } else { "exists" };
                let variable = format!("?x{}", names.len());
                names.push(variable.clone());
                let body = self.write_formula(inner, names);
                names.pop();
                format!("({head} ({variable} - {}) {body})", self.write_types(types))
            }
        }
    }

    fn write_types(&self, types: &[TypeId]) -> String {
        let named = self.type_ids.iter().filter(|(_, id)| types.contains(id));
        let mut names: Vec<&str> = named.map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        match names[..] {
            [one] => one.into(),
            _ => format!("(either {})", names.join(" ")),
        }
    }
}

/// An effect's literal, with the types of the variables around it.
type TypedEffect = (bool, Atom, Vec<Vec<TypeId>>);

fn collect_effects(effects: &[Effect], types: &mut Vec<Vec<TypeId>>, all: &mut Vec<TypedEffect>) {
    for effect in effects {
        match effect {
            Effect::Set(holds, atom) => all.push((*holds, atom.clone(), types.clone())),
            Effect::Cost(_) => {}
            Effect::When(_, inner) => collect_effects(inner, types, all),
            Effect::Forall(own, inner) => {
                types.push(own.clone());
                collect_effects(inner, types, all);
                types.pop();
            }
        }
    }
}

impl PddlReader {
    /// `None` also for the author's own predicate of that name.
    fn attitude(&self, node: &Node) -> Option<Attitude> {
        let attitude = Attitude::ALL.into_iter().find(|it| it.word() == node.head())?;
        let count = node.rest().len();
        let is_plain = node.rest().iter().all(|it| it.word().is_some());
        let is_own = self.has_predicate(node.head(), count) || count != attitude.characters() + 1;
        (!(is_plain && is_own)).then_some(attitude)
    }

    /// A fact, which may be about a goal. One whose goal cannot be read is left out with a warning.
    pub fn fact(&mut self, node: &Node) -> Result<Option<Atom>, Diagnostic> {
        let Some(attitude) = self.attitude(node) else { return self.atom(node).map(Some) };
        let outer = self.scope.len();
        match self.modal_atom(attitude, node) {
            Err(note) if !self.is_strict => {
                self.scope.truncate(outer);
                self.warn(note.span, format!("{}; this intention is left out", note.message));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    fn modal_atom(&mut self, attitude: Attitude, node: &Node) -> Result<Atom, Diagnostic> {
        let span = node.head_span();
        let (characters, goal) = match (attitude, node.rest()) {
            (Attitude::Intends, [who, goal]) => (vec![who], goal),
            (Attitude::Delegated, [who, goal, whom]) => (vec![who, whom], goal),
            (Attitude::Intends, _) => {
                return Err(span.error("intends takes a character and a goal"));
            }
            (Attitude::Delegated, _) => {
                return Err(span.error("delegated takes a character, a goal and another character"));
            }
        };
        let mut terms: Vec<Term> =
            characters.into_iter().map(|it| self.term(it)).collect::<Result<_, _>>()?;
        let pattern = match goal.word() {
            Some(word) if !self.scope.iter().any(|variable| variable == word) => {
                return Err(goal.span.error(format!("a goal in brackets is expected, not {word}")));
            }
            Some(_) => {
                terms.push(self.term(goal)?);
                None
            }
            None => {
                let mut pattern = self.formula(goal, true)?;
                terms.extend(pattern.parameterise(self.scope.len()));
                Some(pattern)
            }
        };
        if terms.len() > limits::PDDL_ARITY.max {
            return Err(span.error(limits::PDDL_ARITY.cause()));
        }
        let count = terms.len() - attitude.characters();
        Ok(Atom { predicate: self.modal_predicate(attitude, pattern, count, span), terms })
    }

    /// `count` is the number of the goal's parameters.
    fn modal_predicate(
        &mut self,
        attitude: Attitude,
        goal: Option<Formula>,
        count: usize,
        span: SourceSpan,
    ) -> PredicateId {
        let blanks = &mut vec!["?".to_owned(); count];
        let pattern = goal.as_ref().map(|goal| self.pddl.write_formula(goal, blanks));
        let arity = attitude.characters() + count;
        // No word of PDDL has a space in it, so this is no name of the author's.
        let key = (format!("{} {}", attitude.word(), pattern.unwrap_or_default()), arity);
        if let Some(known) = self.pddl.predicate_ids.get(&key) {
            return *known;
        }
        let id = self.add_untyped_predicate(&key.0, arity, span);
        let predicate = &mut self.pddl.predicates[id as usize];
        (predicate.name, predicate.modal) =
            (attitude.word().into(), Some(Modal { attitude, goal }));
        id
    }

    /// The characters who must have a reason for an action. `:agents` counts before the other two
    /// words for it.
    pub fn agents(&mut self, section: &Node) -> Vec<Term> {
        let fields = section.fields();
        let values = [":agents", ":consent", ":actors"]
            .into_iter()
            .find_map(|word| fields.iter().find(|(key, _)| key.word() == Some(word)))
            .map_or(&[][..], |(_, values)| values);
        let names = values.iter().flat_map(|value| match value.word() {
            Some(_) => std::slice::from_ref(value),
            None => &value.items,
        });
        let mut agents = Vec::new();
        let mut is_type = false;
        for name in names {
            let is_dash = name.word() == Some("-");
            if std::mem::replace(&mut is_type, is_dash) || is_dash {
                continue;
            }
            match self.term(name) {
                Ok(agent) => agents.push(agent),
                Err(note) => self.warn(note.span, format!("{}; it is no agent", note.message)),
            }
        }
        agents
    }

    /// Runs once every section has been read.
    pub fn finish_intentions(&mut self) -> Result<(), Diagnostic> {
        let willing = self.pddl.actions.iter().find(|action| !action.agents.is_empty());
        if let Some(span) = willing.map(|it| it.span).filter(|_| !self.pddl.is_intentional()) {
            self.warn(span, "nobody in this story intends anything, so its agents need no reasons");
        }
        let open =
            self.pddl.predicates.iter().find(|predicate| {
                predicate.modal.as_ref().is_some_and(|modal| modal.goal.is_none())
            });
        let Some(span) = open.map(|predicate| predicate.span) else { return Ok(()) };
        let mut effects = Vec::new();
        for action in self.pddl.schemas() {
            let params = &mut action.params.iter().map(|it| it.types.clone()).collect();
            collect_effects(&action.effects, params, &mut effects);
        }
        let types = self.goal_types(&effects);
        if types.is_empty() {
            self.warn(span, "a variable that stands for a goal needs the type expression");
            return Ok(());
        }
        self.declare_expressions(effects, &types, span)
    }

    /// Glaive's types for a goal, and any other type without objects that an effect uses as one.
    fn goal_types(&self, effects: &[TypedEffect]) -> Vec<TypeId> {
        let known = EXPRESSION_TYPES.iter().filter_map(|name| self.pddl.type_ids.get(*name));
        let mut types: Vec<TypeId> = known.copied().collect();
        for (_, atom, variables) in effects {
            if let Some(Modal { goal: None, .. }) =
                self.pddl.predicates[atom.predicate as usize].modal
                && let Some(Term::Variable(index)) = atom.terms.last()
                && self.pddl.members(&variables[*index]).is_empty()
            {
                types.extend(&variables[*index]);
            }
        }
        types.sort_unstable();
        types.dedup();
        types
    }

    /// Makes an object of each literal that an effect may bring about, and of each goal that is
    /// intended at the start. `:delegatable` narrows the former.
    fn declare_expressions(
        &mut self,
        mut effects: Vec<TypedEffect>,
        types: &[TypeId],
        span: SourceSpan,
    ) -> Result<(), Diagnostic> {
        if let Some(names) = &self.delegatable {
            effects.retain(|(holds, atom, _)| {
                *holds && names.contains(&self.pddl.predicates[atom.predicate as usize].name)
            });
        }
        effects.extend(
            self.pddl.start.iter().map(|atom| (true, atom.clone(), Vec::new())).filter(
                |(_, atom, _)| self.pddl.predicates[atom.predicate as usize].modal.is_some(),
            ),
        );
        let mut room = limits::FACTS.max;
        for (holds, atom, variables) in effects {
            let (goal, terms) = match &self.pddl.predicates[atom.predicate as usize].modal {
                Some(Modal { attitude, goal: Some(goal) }) if variables.is_empty() => {
                    (goal.clone(), atom.terms[attitude.characters()..].to_vec())
                }
                Some(_) => continue,
                None => {
                    let mut goal = Formula::Atom(holds, atom);
                    let terms = goal.parameterise(variables.len());
                    (goal, terms)
                }
            };
            let mut combinations = vec![Vec::new()];
            for term in &terms {
                let members = match term {
                    Term::Variable(index) => self.pddl.members(&variables[*index]),
                    Term::Object(object) => vec![*object],
                };
                room = room.checked_sub(combinations.len() * members.len()).ok_or_else(|| {
                    let limit = limits::FACTS;
                    span.error(format!("the goals that this can stand for are over {limit}"))
                })?;
                let extended = combinations.iter().flat_map(|args: &Vec<ObjectId>| {
                    members.iter().map(move |member| [&args[..], &[*member]].concat())
                });
                combinations = extended.collect();
            }
            let predicates = Attitude::ALL.map(|attitude| {
                self.modal_predicate(attitude, Some(goal.clone()), terms.len(), span)
            });
            for args in combinations {
                let id = self.object_id(&self.pddl.write_goal(&goal, &args));
                let object = &mut self.pddl.objects[id as usize];
                object.types = types.to_vec();
                object.expression = Some(Expression { predicates, args });
            }
        }
        Ok(())
    }
}
