//! The two `define` forms. Declarations are read first, wherever they stand, and an error spoils
//! only its section.

use super::{
    Formula, Goal, Pddl,
    costs::is_total_cost,
    foreign,
    names::PddlReader,
    tree::{self, Node},
};
use crate::story::{Diagnosed, Diagnostic, SourceKind, SourceSpan};

const MAX_ERRORS: usize = 50;
const DECLARATIONS: [&str; 4] = [":types", ":constants", ":objects", ":predicates"];

impl Pddl {
    pub fn read(domain: &str, problem: &str) -> Diagnosed<Self> {
        let mut reader = PddlReader::default();
        reader.type_id("object");
        let defines =
            [(domain, SourceKind::Domain), (problem, SourceKind::Problem)].map(|(text, part)| {
                supported_define(text, part, &mut reader.notes)
                    .map_err(|note| reader.notes.push(note))
            });
        if let [Ok(domain), Ok(problem)] = &defines {
            reader.sections(domain, problem);
        }
        Diagnosed::new(Some(reader.pddl), reader.notes)
    }

    /// Reads a condition in this domain's words.
    pub fn condition(&self, text: &str) -> Result<Formula, String> {
        let nodes =
            tree::parse(text, SourceKind::Story, &mut Vec::new()).map_err(|note| note.message)?;
        PddlReader::of(self.clone())
            .formulas(&nodes, true)
            .map(Formula::All)
            .map_err(|note| note.message)
    }
}

/// As [`define`], but a text in another language is refused as that.
fn supported_define(
    text: &str,
    part: SourceKind,
    notes: &mut Vec<Diagnostic>,
) -> Result<Node, Diagnostic> {
    let count = notes.len();
    let define = define(text, part, notes).map_err(|note| {
        let is_foreign = !text.to_lowercase().contains("(define");
        let Some(cause) = foreign::foreign_language(text).filter(|_| is_foreign) else {
            return note;
        };
        notes.truncate(count);
        SourceSpan { part, start: 0, end: 0 }.error(cause)
    })?;
    match foreign::extension(&define) {
        Some((section, cause)) => Err(section.head_span().error(cause)),
        None => Ok(define),
    }
}

/// The `(define (domain ...) ...)` or `(define (problem ...) ...)` of a text, which may hold both.
pub fn define(
    text: &str,
    part: SourceKind,
    notes: &mut Vec<Diagnostic>,
) -> Result<Node, Diagnostic> {
    let (wanted, other) =
        if part == SourceKind::Domain { ("domain", "problem") } else { ("problem", "domain") };
    let mut nodes = tree::parse(text, part, notes)?;
    let defines = |node: &Node, kind| {
        node.head() == "define" && node.rest().first().is_some_and(|it| it.head() == kind)
    };
    let Some(index) = nodes.iter().position(|node| defines(node, wanted)) else {
        let span = nodes.first().map_or(SourceSpan { part, start: 0, end: 0 }, Node::head_span);
        return Err(span.error(match nodes.first() {
            None => format!("the text is empty, where a PDDL {wanted} was expected"),
            Some(node) if defines(node, other) => {
                format!("this is a PDDL {other}, where a {wanted} was expected")
            }
            Some(_) => {
                format!("this is not a PDDL {wanted}, which starts with (define ({wanted} NAME)")
            }
        }));
    };
    let define = nodes.remove(index);
    if nodes.iter().any(|node| node.head().starts_with(':')) {
        let span = SourceSpan { start: define.span.end - 1, ..define.span };
        return Err(span.error(format!(
            "this bracket closes the {wanted} too early, since sections follow it"
        )));
    }
    if let Some(stray) = nodes.iter().find(|node| !defines(node, other)) {
        notes.push(
            stray.head_span().warning(format!("this stands outside the {wanted}, and is left out")),
        );
    }
    Ok(define)
}

impl PddlReader {
    fn sections(&mut self, domain: &Node, problem: &Node) {
        let mut sections: Vec<&Node> =
            [domain, problem].into_iter().flat_map(|it| &it.rest()[1..]).collect();
        sections.sort_by_key(|it| {
            DECLARATIONS.iter().position(|head| *head == it.head()).unwrap_or(usize::MAX)
        });
        let (mut axioms, mut errors) = (Vec::new(), Vec::new());
        for section in &sections {
            self.scope.clear();
            let read = match section.head() {
                ":axiom" => self.axiom(section).map(|axiom| axioms.push(axiom)),
                _ => self.section(section),
            };
            errors.extend(read.err().filter(|_| errors.len() < MAX_ERRORS));
        }
        if errors.is_empty() {
            self.take_axioms(axioms);
            errors.extend(self.finish_definitions().and_then(|()| self.finish_intentions()).err());
        }
        self.finish_costs(sections.iter().copied().rfind(|it| it.head() == ":metric"));
        let find = |head| {
            sections.iter().find(|it| it.head() == head && it.span.part == SourceKind::Problem)
        };
        let name = |node: &Node| node.rest().first().map(Node::to_string).unwrap_or_default();
        let (own, title) = (name(&domain.rest()[0]), problem.rest()[0].span);
        match find(":domain") {
            None => {
                self.warn(title, format!("the problem names no :domain; it is read with {own}"))
            }
            Some(named) if name(named) != own => {
                self.warn(
                    named.span,
                    format!("the problem names the domain {}; it is read with {own}", name(named)),
                );
            }
            Some(_) => {}
        }
        if find(":goal").is_none() && errors.is_empty() {
            errors.push(title.error("the problem has no :goal"));
        }
        self.notes.extend(errors);
    }

    fn section(&mut self, section: &Node) -> Result<(), Diagnostic> {
        let refuse =
            |feature: &str| Err(section.head_span().error(format!("{feature} are not supported")));
        match section.head() {
            ":types" => self.declare_types(section)?,
            ":constants" => {
                self.declare_objects(section)?;
                self.constants = self.pddl.objects.len();
            }
            ":objects" => self.declare_objects(section)?,
            ":predicates" => self.declare_predicates(section)?,
            ":action" => self.action(section)?,
            ":derived" => self.derived(section)?,
            ":init" => self.start(section.rest())?,
            ":goal" => {
                if let Some(second) = section.rest().get(1) {
                    self.warn(
                        second.span,
                        "the goal has several parts; they are read as (and ...)",
                    );
                }
                self.goal(section.rest())?;
            }
            ":delegatable" => {
                let names = section.rest().iter().filter_map(Node::word).map(String::from);
                self.delegatable.get_or_insert_default().extend(names);
            }
            // Any condition can be intended.
            ":intendable" => {}
            // A feature is refused where it is used, since many files ask for more than they use.
            ":requirements" | ":domain" | ":functions" | ":length" | ":metric" => {}
            ":durative-action" => return refuse("durative actions"),
            ":process" | ":event" => return refuse("processes and events"),
            ":constraints" => return refuse("constraints"),
            ":decomposition" => return refuse("hierarchical tasks"),
            head if head.starts_with(':') => return refuse(&format!("{head} sections")),
            _ => {
                let cause = "a section such as (:action ...) is expected here; a bracket may have closed one too early";
                return Err(section.head_span().error(cause));
            }
        }
        Ok(())
    }

    fn start(&mut self, facts: &[Node]) -> Result<(), Diagnostic> {
        for fact in facts {
            match (fact.head(), fact.rest()) {
                ("and", inner) => {
                    self.warn(fact.head_span(), ":init takes a list of facts; the and is left out");
                    self.start(inner)?;
                }
                // Whatever is not stated is false already.
                ("not", [_]) => {}
                // Any use of a function other than as a cost is refused where it stands.
                ("=", [function, value]) if function.word().is_none() => {
                    self.function_value(function, value)
                }
                ("=", [total, _]) if is_total_cost(total) => {}
                // An object equals itself whether or not that is stated.
                ("=", [left, right]) => {
                    if self.term(left)? != self.term(right)? {
                        self.warn(
                            fact.span,
                            format!("{left} and {right} are two objects; this is left out"),
                        );
                    }
                }
                ("at", [_, timed]) if timed.word().is_none() => {
                    return Err(fact.head_span().error("timed initial facts are not supported"));
                }
                _ => {
                    let atom = self.fact(fact)?;
                    self.pddl.start.extend(atom);
                }
            }
        }
        Ok(())
    }

    fn goal(&mut self, parts: &[Node]) -> Result<(), Diagnostic> {
        for part in parts {
            if part.head() == "and" {
                self.goal(part.rest())?;
            } else {
                let formula = self.formula(part, true)?;
                self.pddl.goal.push(Goal { text: part.to_string(), formula, span: part.span });
            }
        }
        Ok(())
    }
}
