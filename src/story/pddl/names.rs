//! Declarations of types, objects and predicates, and the handling of undeclared names.

use rustc_hash::FxHashSet;

use super::{
    Object, ObjectId, Pddl, Predicate, PredicateId, Term, Type, TypeId, Variable,
    derived::Definition, intentions::EXPRESSION_TYPES, tree::Node,
};
use crate::{
    game::limits,
    story::{Diagnostic, SourceKind, SourceSpan},
};

const MAX_WARNINGS: usize = 200;

/// Builds a [`Pddl`] from the sections of a domain and a problem, and collects warnings.
#[derive(Default)]
pub(super) struct PddlReader {
    /// The predicates that a goal which is handed on may have, if the domain lists them.
    pub delegatable: Option<Vec<String>>,
    pub pddl: Pddl,
    pub notes: Vec<Diagnostic>,
    /// The variables in scope, outermost first.
    pub scope: Vec<String>,
    /// Objects below this id are the domain's own.
    pub constants: usize,
    /// Whether a name without a declaration is an error, as it is once the domain and the problem
    /// have been read.
    pub is_strict: bool,
    /// Those of derived predicates, until all sections have been read.
    pub definitions: Vec<Definition>,
    pub first_cost: Option<SourceSpan>,
    /// The functions that costs name, and where.
    pub used_functions: Vec<(String, SourceSpan)>,
    warned: FxHashSet<String>,
    predicate_names: FxHashSet<String>,
}

impl PddlReader {
    pub fn of(pddl: Pddl) -> Self {
        Self { pddl, is_strict: true, ..Self::default() }
    }

    /// Adds a warning, unless the same message was given before.
    pub fn warn(&mut self, span: SourceSpan, message: impl Into<String>) {
        let message = message.into();
        if self.warned.len() < MAX_WARNINGS && self.warned.insert(message.clone()) {
            self.notes.push(span.warning(message));
        }
    }

    pub fn type_id(&mut self, name: &str) -> TypeId {
        let types = &mut self.pddl.types;
        *self.pddl.type_ids.entry(name.into()).or_insert_with(|| {
            types.push(Type { parents: Vec::new() });
            types.len() - 1
        })
    }

    /// Reads `a b - t c - (either u v) d`. Unless it `declares` types, those that it names should
    /// be known.
    pub fn typed(
        &mut self,
        nodes: &[Node],
        declares: bool,
    ) -> Result<Vec<(SourceSpan, Variable)>, Diagnostic> {
        let (mut list, mut first_untyped, mut nodes) =
            (Vec::<(SourceSpan, Variable)>::new(), 0, nodes.iter());
        while let Some(node) = nodes.next() {
            let word = node.name("a name")?;
            let names = match word.strip_prefix('-') {
                None => {
                    list.push((node.span, Variable { name: word.into(), types: vec![0] }));
                    continue;
                }
                Some("") => match nodes
                    .next()
                    .ok_or_else(|| node.span.error("a type is missing after this dash"))?
                {
                    either if either.head() == "either" => either
                        .rest()
                        .iter()
                        .map(|it| Ok((it.name("a type")?, it.span)))
                        .collect::<Result<_, _>>()?,
                    single => vec![(single.name("a type")?, single.span)],
                },
                Some(name) => {
                    self.warn(
                        node.span,
                        format!("a space is missing in {word}; it is read as the type {name}"),
                    );
                    vec![(name, node.span)]
                }
            };
            let mut types = Vec::new();
            for (name, span) in names {
                let is_known =
                    self.pddl.type_ids.contains_key(name) || EXPRESSION_TYPES.contains(&name);
                if !declares && !is_known {
                    self.warn(
                        span,
                        format!("the type {name} is not declared; it is read as a kind of object"),
                    );
                }
                types.push(self.type_id(name));
            }
            if types.len() > limits::PDDL_EITHER.max {
                return Err(node.span.error(limits::PDDL_EITHER.cause()));
            }
            for (_, variable) in &mut list[first_untyped..] {
                variable.types.clone_from(&types);
            }
            first_untyped = list.len();
        }
        Ok(list)
    }

    /// Reads variables, and brings them into scope.
    pub fn variables(&mut self, nodes: &[Node]) -> Result<Vec<Variable>, Diagnostic> {
        let outer = self.scope.len();
        let mut variables = Vec::new();
        for (span, variable) in self.typed(nodes, false)? {
            let name = &variable.name;
            if self.scope[outer..].contains(name) {
                return Err(span.error(format!("there are two variables called {name}")));
            }
            self.enter_scope(span, name)?;
            variables.push(variable);
        }
        Ok(variables)
    }

    pub fn enter_scope(&mut self, span: SourceSpan, name: &str) -> Result<(), Diagnostic> {
        if self.scope.len() == limits::PDDL_VARIABLES.max {
            return Err(span.error(limits::PDDL_VARIABLES.cause()));
        } else if !name.starts_with('?') {
            self.warn(span, format!("{name} lacks its question mark; it is read as a variable"));
        }
        self.scope.push(name.into());
        Ok(())
    }

    pub fn declare_types(&mut self, section: &Node) -> Result<(), Diagnostic> {
        for (_, kind) in self.typed(section.rest(), true)? {
            let id = self.type_id(&kind.name);
            self.pddl.types[id].parents.extend(kind.types);
        }
        Ok(())
    }

    pub fn declare_objects(&mut self, section: &Node) -> Result<(), Diagnostic> {
        for (span, Variable { name, types }) in self.typed(section.rest(), false)? {
            if name.starts_with(['?', ':']) {
                return Err(span.error(format!("{name} cannot be the name of an object")));
            } else if self.pddl.object(&name).is_some() {
                self.warn(span, format!("{name} is declared twice; it is read as one object"));
            } else if !name.starts_with(char::is_alphabetic) {
                self.warn(
                    span,
                    format!(
                        "the name {name} does not start with a letter, which other planners refuse"
                    ),
                );
            }
            let id = self.object_id(&name);
            self.pddl.objects[id as usize].types.extend(types);
        }
        Ok(())
    }

    pub fn declare_predicates(&mut self, section: &Node) -> Result<(), Diagnostic> {
        for node in section.rest() {
            let name = node
                .list("a predicate")?
                .first()
                .ok_or_else(|| node.span.error("a predicate needs a name"))?;
            let name = name.name("a predicate's name")?;
            let params: Vec<Variable> =
                self.typed(node.rest(), false)?.into_iter().map(|(_, it)| it).collect();
            if params.len() > limits::PDDL_ARITY.max {
                return Err(node.head_span().error(limits::PDDL_ARITY.cause()));
            }
            if let Some(constant) = params.iter().find(|param| !param.name.starts_with('?')) {
                let message = format!(
                    "{} in the declaration of {name} is read as a parameter",
                    constant.name
                );
                self.warn(node.span, message);
            }
            match self.pddl.predicate_ids.get(&(name.into(), params.len())) {
                Some(known) => {
                    let earlier = &mut self.pddl.predicates[*known as usize].params;
                    for (earlier, param) in earlier.iter_mut().zip(params) {
                        earlier.types.extend(param.types);
                    }
                    self.warn(
                        node.span,
                        format!("{name} is declared twice; it is read as one predicate"),
                    );
                }
                None => drop(self.add_predicate(name, params, node.span)),
            }
        }
        Ok(())
    }

    fn add_predicate(
        &mut self,
        name: &str,
        params: Vec<Variable>,
        span: SourceSpan,
    ) -> PredicateId {
        let id = self.pddl.predicates.len() as PredicateId;
        self.pddl.predicate_ids.insert((name.into(), params.len()), id);
        self.predicate_names.insert(name.into());
        self.pddl.predicates.push(Predicate {
            name: name.into(),
            params,
            definition: None,
            stratum: None,
            modal: None,
            span,
        });
        id
    }

    pub fn has_predicate(&self, name: &str, arity: usize) -> bool {
        self.pddl.predicate_ids.contains_key(&(name.into(), arity))
    }

    pub fn predicate(
        &mut self,
        name: &str,
        arity: usize,
        span: SourceSpan,
    ) -> Result<PredicateId, Diagnostic> {
        if let Some(id) = self.pddl.predicate_ids.get(&(name.into(), arity)) {
            return Ok(*id);
        } else if arity > limits::PDDL_ARITY.max {
            return Err(span.error(limits::PDDL_ARITY.cause()));
        } else if self.is_strict {
            return Err(span.error(format!("there is no predicate {name} with {arity} arguments")));
        } else if self.predicate_names.contains(name) {
            let message = format!(
                "{name} has another number of arguments elsewhere; with {arity} it is a fact apart"
            );
            self.warn(span, message);
        } else {
            self.warn(
                span,
                format!("the predicate {name} is not declared; it is read as it is used"),
            );
        }
        Ok(self.add_untyped_predicate(name, arity, span))
    }

    pub fn add_untyped_predicate(
        &mut self,
        name: &str,
        arity: usize,
        span: SourceSpan,
    ) -> PredicateId {
        let params =
            (1..=arity).map(|index| Variable { name: format!("?x{index}"), types: vec![0] });
        self.add_predicate(name, params.collect(), span)
    }

    pub fn object_id(&mut self, name: &str) -> ObjectId {
        let objects = &mut self.pddl.objects;
        *self.pddl.object_ids.entry(name.into()).or_insert_with(|| {
            objects.push(Object { name: name.into(), types: Vec::new(), expression: None });
            objects.len() as ObjectId - 1
        })
    }

    pub fn term(&mut self, node: &Node) -> Result<Term, Diagnostic> {
        let nested = || node.span.error("functions and facts as arguments are not supported");
        let name = node.word().ok_or_else(nested)?;
        if let Some(index) = self.scope.iter().rposition(|variable| variable == name) {
            return Ok(Term::Variable(index));
        }
        match self.pddl.object(name).map(|id| id as usize) {
            None if name.starts_with('?') => {
                return Err(node.span.error(format!("{name} is neither a parameter nor a quantifier's variable")));
            }
            None if self.is_strict => return Err(node.span.error(format!("there is no object {name}"))),
            None => self.warn(
                node.span,
                format!("{name} is not declared; it is read as an object without a type, which quantifiers pass over"),
            ),
            Some(id)
                if node.span.part == SourceKind::Domain
                    && id >= self.constants
                    && !self.pddl.objects[id].types.is_empty() =>
            {
                self.warn(node.span, format!("{name} is an object of the problem; it is read as a constant"));
            }
            Some(_) => {}
        }
        Ok(Term::Object(self.object_id(name)))
    }
}
