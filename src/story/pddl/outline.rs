//! A view of PDDL for the editor's forms. Edits are splices of the text, so the author's comments
//! and layout are kept.

use super::{sections::define, tree::Node};
use crate::story::{SourceKind, SourceSpan, Sources};

/// The usual order of sections.
const SECTIONS: [&str; 8] = [
    ":domain",
    ":requirements",
    ":types",
    ":constants",
    ":predicates",
    ":objects",
    ":init",
    ":goal",
];

/// New text for a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: SourceSpan,
    pub text: String,
}

impl Splice {
    pub fn replace(span: SourceSpan, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn after(span: SourceSpan, text: impl Into<String>) -> Self {
        Self::replace(SourceSpan { start: span.end, ..span }, text)
    }

    /// Deletes a span and the whitespace before it, unless that whitespace ends a comment.
    pub fn erase(source: &str, span: SourceSpan) -> Self {
        let before = source[..span.start].trim_end();
        let follows_comment =
            before.rsplit(['\n', '\r']).next().is_some_and(|line| line.contains(';'));
        Self::replace(
            SourceSpan { start: if follows_comment { span.start } else { before.len() }, ..span },
            "",
        )
    }

    /// Adds to a list, on a line of its own if the last item has one.
    pub fn append(source: &str, list: &Node, text: &str) -> Self {
        let Some(last) = list.items.last() else {
            return Self::replace(list.span, format!("({text})"));
        };
        let indent =
            source[..last.span.start].rsplit('\n').next().filter(|start| start.trim().is_empty());
        Self::after(
            last.span,
            indent.map_or_else(|| format!(" {text}"), |indent| format!("\n{indent}{text}")),
        )
    }

    /// The splices of one text must not overlap.
    pub fn apply<'a>(source: &str, splices: impl IntoIterator<Item = &'a Self>) -> String {
        let (mut text, mut splices) = (source.to_owned(), Vec::from_iter(splices));
        splices.sort_by_key(|splice| splice.span);
        for splice in splices.into_iter().rev() {
            text.replace_range(splice.span.range(), &splice.text);
        }
        text
    }
}

/// A name in a list such as `a b - t c`.
#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    pub kind: String,
    span: SourceSpan,
    /// The name before it that shares its type.
    follows: Option<SourceSpan>,
    /// The dash and the type, if they come straight after it.
    typing: Option<SourceSpan>,
}

impl Declared {
    pub fn all(nodes: &[Node]) -> Vec<Self> {
        let (mut all, mut first_untyped, mut nodes) = (Vec::<Self>::new(), 0, nodes.iter());
        while let Some(node) = nodes.next() {
            let word = node.to_string();
            let Some(glued) = word.strip_prefix('-') else {
                let follows = all[first_untyped..].last().map(|before| before.span);
                all.push(Self {
                    name: word,
                    kind: "object".into(),
                    span: node.span,
                    follows,
                    typing: None,
                });
                continue;
            };
            let apart = if glued.is_empty() { nodes.next() } else { None };
            let (kind, end) = apart
                .map_or((glued.into(), node.span.end), |kind| (kind.to_string(), kind.span.end));
            for declared in &mut all[first_untyped..] {
                declared.kind.clone_from(&kind);
            }
            if let Some(last) = all[first_untyped..].last_mut() {
                last.typing = Some(SourceSpan { end, ..node.span });
            }
            first_untyped = all.len();
        }
        all
    }

    pub fn retype(&self, kind: &str) -> Vec<Splice> {
        let own = match self.typing {
            Some(typing) => Splice::replace(typing, format!("- {kind}")),
            None => Splice::after(self.span, format!(" - {kind}")),
        };
        self.follows
            .map(|before| Splice::after(before, format!(" - {}", self.kind)))
            .into_iter()
            .chain([own])
            .collect()
    }

    pub fn remove(&self, source: &str) -> Splice {
        let own_typing = self.typing.filter(|_| self.follows.is_none());
        Splice::erase(source, SourceSpan { end: own_typing.unwrap_or(self.span).end, ..self.span })
    }

    /// Adds a name to a list whose declarations are `nodes`, and leaves untyped ones at its end as
    /// they are.
    pub fn add(source: &str, list: &Node, nodes: &[Node], name: &str, kind: &str) -> Splice {
        let last = Self::all(nodes).pop();
        let closing =
            if last.as_ref().is_some_and(|last| last.typing.is_none()) { " - object" } else { "" };
        let line = |last: Self| {
            source[..last.span.start]
                .rsplit_once('\n')
                .filter(|(above, _)| above.len() > list.span.start)
        };
        match last.and_then(line).zip(list.items.last()) {
            Some(((_, line), end)) => {
                let indent = &line[..line.len() - line.trim_start().len()];
                Splice::after(end.span, format!("{closing}\n{indent}{name} - {kind}"))
            }
            None => Splice::append(source, list, format!("{closing} {name} - {kind}").trim_start()),
        }
    }
}

/// The sections and declarations of a story's PDDL. It needs only balanced brackets, so forms still
/// work on a story that has errors.
#[derive(Debug)]
pub struct Outline {
    pub sources: Sources,
    defines: [Node; 2],
    /// With their parents.
    pub types: Vec<Declared>,
    /// The constants too.
    pub objects: Vec<Declared>,
}

impl Outline {
    pub fn read(sources: &Sources) -> Option<Self> {
        let [domain, problem] = [SourceKind::Domain, SourceKind::Problem]
            .map(|part| define(sources.text(part), part, &mut vec![]));
        let defines = [domain.ok()?, problem.ok()?];
        let mut outline =
            Self { sources: sources.clone(), defines, types: Vec::new(), objects: Vec::new() };
        let declared = |head| {
            outline.sections(head).flat_map(|section| Declared::all(section.rest())).collect()
        };
        let [types, constants, objects]: [Vec<_>; 3] =
            [":types", ":constants", ":objects"].map(declared);
        (outline.types, outline.objects) = (types, [constants, objects].concat());
        Some(outline)
    }

    pub fn source(&self, span: SourceSpan) -> &str {
        self.sources.text(span.part)
    }

    pub fn source_of(&self, declared: &Declared) -> &str {
        self.source(declared.span)
    }

    pub fn sections<'a>(&'a self, head: &str) -> impl Iterator<Item = &'a Node> {
        self.defines.iter().flat_map(Node::rest).filter(move |section| section.head() == head)
    }

    /// Each with its name.
    pub fn actions(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.sections(":action").filter_map(|action| Some((action.rest().first()?.word()?, action)))
    }

    pub fn predicates(&self) -> impl Iterator<Item = &Node> {
        self.sections(":predicates")
            .flat_map(Node::rest)
            .filter(|predicate| !predicate.head().is_empty())
    }

    /// `object`, then the others.
    pub fn type_names(&self) -> Vec<String> {
        let mut names = vec!["object".to_owned()];
        for name in self.types.iter().map(|it| &it.name).chain(self.types.iter().map(|it| &it.kind))
        {
            names.extend((!names.contains(name)).then(|| name.clone()));
        }
        names
    }

    /// Whether something of one type can stand where another is wanted. Of an `either` it assumes
    /// so.
    pub fn fits(&self, kind: &str, wanted: &str) -> bool {
        let (mut above, mut next) = (vec![kind], 0);
        while let Some(kind) = above.get(next).copied() {
            let parents = self.types.iter().filter(|it| it.name == kind).map(|it| it.kind.as_str());
            above.extend(parents.filter(|parent| !above.contains(parent)).collect::<Vec<_>>());
            next += 1;
        }
        wanted == "object"
            || wanted.starts_with('(')
            || kind.starts_with('(')
            || above.contains(&wanted)
    }

    /// Adds to a section, which is made if there is none.
    pub fn add(&self, head: &str, text: &str) -> Splice {
        if let Some(section) = self.sections(head).last() {
            return Splice::append(self.source(section.span), section, text);
        }
        let rank =
            |head: &str| SECTIONS.iter().position(|known| *known == head).unwrap_or(SECTIONS.len());
        let define = &self.defines[usize::from(rank(head) >= rank(":objects"))];
        let before = define.rest()[1..].iter().rfind(|section| rank(section.head()) < rank(head));
        Splice::after(before.unwrap_or(&define.rest()[0]).span, format!("\n  ({head}\n    {text})"))
    }

    /// Declares a type or an object.
    pub fn declare(&self, head: &str, name: &str, kind: &str) -> Splice {
        match self.sections(head).last() {
            Some(section) => {
                Declared::add(self.source(section.span), section, section.rest(), name, kind)
            }
            None => self.add(head, &format!("{name} - {kind}")),
        }
    }

    pub fn add_action(&self, name: &str, parameters: &str) -> Splice {
        let text = format!(
            "\n\n  (:action {name}\n    :parameters ({parameters})\n    :precondition (and)\n    :effect (and))"
        );
        Splice::after(self.defines[0].items.last().unwrap_or(&self.defines[0]).span, text)
    }

    /// Takes out the facts and intentions at the start that name a predicate or an object.
    pub fn remove_facts(&self, name: &str, is_predicate: bool) -> Vec<Splice> {
        let names = |fact: &&Node| fact.mentions(name, is_predicate);
        let facts = self.sections(":init").flat_map(Node::rest).filter(names);
        facts.map(|fact| Splice::erase(self.source(fact.span), fact.span)).collect()
    }
}

impl Node {
    /// The value of an action's `:parameters`, `:precondition` or `:effect`.
    pub fn field(&self, key: &str) -> Option<&Self> {
        let is_wanted = |word: &str| word.trim_end_matches('s') == key.trim_end_matches('s');
        self.fields().into_iter().find(|(word, _)| word.word().is_some_and(is_wanted))?.1.first()
    }

    fn mentions(&self, name: &str, is_predicate: bool) -> bool {
        let is_it = |arg: &Self| !is_predicate && arg.word() == Some(name);
        is_predicate && self.head() == name
            || self.rest().iter().any(|arg| is_it(arg) || arg.mentions(name, is_predicate))
    }

    fn agent_list(&self) -> Option<&Self> {
        [":agents", ":consent", ":actors"].into_iter().find_map(|key| self.field(key))
    }

    /// The parameters and objects that must have a reason for an action.
    pub fn agents(&self) -> Vec<String> {
        let terms = self.agent_list().map_or(&[][..], |list| match list.word() {
            Some(_) => std::slice::from_ref(list),
            None => &list.items,
        });
        Declared::all(terms).into_iter().map(|term| term.name).collect()
    }

    pub fn set_agents(&self, source: &str, agents: &[String]) -> Splice {
        let list = format!("({})", agents.join(" "));
        match (self.agent_list(), self.field(":parameters")) {
            (Some(old), _) => Splice::replace(old.span, list),
            (None, Some(params)) => Splice::after(params.span, format!("\n    :agents {list}")),
            (None, None) => Splice::append(source, self, &format!(":agents {list}")),
        }
    }

    pub fn parameters(&self) -> Vec<Declared> {
        self.field(":parameters").map(|list| Declared::all(&list.items)).unwrap_or_default()
    }
}
