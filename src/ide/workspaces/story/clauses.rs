//! Conditions, effects and facts as rows of menus.

use egui::{Frame, Margin, RichText, Stroke, Ui};
use lucide_icons::Icon;

use super::forms::together;
use crate::{
    ide::{theme::Tokens, widgets},
    story::pddl::{
        outline::{Declared, Outline, Splice},
        tree::Node,
    },
};

const MOST_ROWS: usize = 150;

#[derive(Clone, Copy, PartialEq)]
pub enum ClauseKind {
    Condition,
    Effect,
    /// Plain facts, as at the start.
    Facts,
}

#[derive(Clone)]
pub struct Clauses<'a> {
    pub outline: &'a Outline,
    /// The text that the nodes are of.
    pub source: &'a str,
    /// What the names of the controls start with.
    pub name: String,
    pub kind: ClauseKind,
    pub scope: Vec<Declared>,
    /// Takes a change, with its label.
    pub send: &'a dyn Fn(String, Vec<Splice>),
}

impl Clauses<'_> {
    fn change(&self, splice: Splice) {
        (self.send)(format!("change {}", self.name.to_lowercase()), vec![splice]);
    }

    fn inner(&self, name: impl std::fmt::Display) -> Self {
        Self { name: format!("{} {name}", self.name), ..self.clone() }
    }

    /// Shows the parts of a formula such as a precondition. If there is none, `create` adds it.
    pub fn slot(&self, ui: &mut Ui, node: Option<&Node>, create: &dyn Fn(&str) -> Splice) {
        match node {
            None => self.rows(ui, &[], false, &|text| create(&format!("(and {text})"))),
            Some(node) if node.head() == "and" => self.list(ui, node),
            Some(node) if node.items.is_empty() => self
                .rows(ui, &[], false, &|text| Splice::replace(node.span, format!("(and {text})"))),
            Some(node) => {
                let wrap = |text: &str| {
                    Splice::replace(
                        node.span,
                        format!("(and {} {text})", &self.source[node.span.range()]),
                    )
                };
                self.rows(ui, std::slice::from_ref(node), true, &wrap);
            }
        }
    }

    fn list(&self, ui: &mut Ui, node: &Node) {
        self.rows(ui, node.rest(), false, &|text| Splice::append(self.source, node, text));
    }

    pub fn rows(&self, ui: &mut Ui, nodes: &[Node], is_sole: bool, add: &dyn Fn(&str) -> Splice) {
        for (number, node) in (1..).zip(nodes).take(MOST_ROWS) {
            let row = self.inner(number);
            let remover = |ui: &mut Ui| {
                if widgets::tool(ui, Icon::X, &format!("Remove {}", row.name)).clicked() {
                    let splice = if is_sole {
                        Splice::replace(node.span, "(and)")
                    } else {
                        Splice::erase(self.source, node.span)
                    };
                    (self.send)(format!("remove {}", row.name.to_lowercase()), vec![splice]);
                }
            };
            ui.push_id(number, |ui| row.clause(ui, node, &remover));
        }
        if nodes.len() > MOST_ROWS {
            widgets::note(ui, format!("{} more are in the text.", nodes.len() - MOST_ROWS));
        }
        let shapes = self.shapes().into_iter().map(|(label, text)| (text, label));
        if let Some(text) =
            widgets::menu(ui, &format!("Add to {}", self.name), "Add…", 76.0, shapes)
        {
            (self.send)(format!("add to {}", self.name.to_lowercase()), vec![add(&text)]);
        }
    }

    /// What can be added: a label, and its text.
    fn shapes(&self) -> Vec<(String, String)> {
        let fresh = (1..)
            .map(|number| format!("?x{number}"))
            .find(|name| self.scope.iter().all(|it| it.name != *name));
        let variable = format!("({} - object) (and)", fresh.unwrap_or_default());
        let groups = match self.kind {
            ClauseKind::Facts => vec![],
            ClauseKind::Effect => {
                vec![
                    ("when…", "(when (and) (and))".into()),
                    ("for every…", format!("(forall {variable})")),
                ]
            }
            ClauseKind::Condition => vec![
                ("any of…", "(or)".into()),
                ("all of…", "(and)".into()),
                ("if…, then…", "(imply (and) (and))".into()),
                ("for every…", format!("(forall {variable})")),
                ("for some…", format!("(exists {variable})")),
            ],
        };
        self.atoms(&[])
            .into_iter()
            .chain(groups.into_iter().map(|(label, text)| (label.into(), text)))
            .collect()
    }

    /// The variables and objects that can stand where a type is wanted.
    fn terms(&self, wanted: &str) -> impl Iterator<Item = &str> {
        let all = self.scope.iter().chain(&self.outline.objects);
        all.filter(move |it| self.outline.fits(&it.kind, wanted)).map(|it| it.name.as_str())
    }

    /// Each predicate with arguments that fit it, which are the `old` ones where they do.
    fn atoms(&self, old: &[Node]) -> Vec<(String, String)> {
        let declared =
            self.outline.predicates().map(|it| (it.head(), it.head(), self.kinds(it.head(), None)));
        let equality = (self.kind == ClauseKind::Condition)
            .then(|| ("the same", "=", vec!["object".to_owned(); 2]));
        let write = |(label, head, kinds): (&str, &str, Vec<String>)| {
            let mut words = vec![head];
            for (at, kind) in kinds.iter().enumerate() {
                let kept =
                    self.terms(kind).find(|term| old.get(at).and_then(Node::word) == Some(*term));
                let unused = || self.terms(kind).find(|term| !words.contains(term));
                words.push(kept.or_else(unused).or_else(|| self.terms(kind).next())?);
            }
            Some((label.to_owned(), format!("({})", words.join(" "))))
        };
        declared.chain(equality).filter_map(write).collect()
    }

    /// The types of a predicate's parameters. With a `count`, there are just so many.
    fn kinds(&self, predicate: &str, count: Option<usize>) -> Vec<String> {
        let declared = self
            .outline
            .predicates()
            .find(|it| it.head() == predicate)
            .map(|it| Declared::all(it.rest()));
        let mut kinds: Vec<String> = declared.into_iter().flatten().map(|it| it.kind).collect();
        kinds.resize(count.unwrap_or(kinds.len()), "object".into());
        kinds
    }

    fn clause(&self, ui: &mut Ui, node: &Node, remover: &dyn Fn(&mut Ui)) {
        let is_atom = |node: &Node| {
            !["", "and", "or", "not"].contains(&node.head())
                && node.rest().iter().all(|arg| arg.word().is_some())
        };
        let part = |ui: &mut Ui, clauses: Self, node: &Node| {
            indented(ui, |ui| clauses.slot(ui, Some(node), &|_| Splice::after(node.span, "")))
        };
        let header = |ui: &mut Ui, words: &str, is_first: bool, more: &dyn Fn(&mut Ui)| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(words).color(Tokens::of(ui).keyword));
                more(ui);
                is_first.then(|| remover(ui));
            });
        };
        match (node.head(), node.rest()) {
            ("not", [atom]) if is_atom(atom) => self.literal(ui, node, atom, remover),
            _ if is_atom(node) => self.literal(ui, node, node, remover),
            (head @ ("and" | "or"), _) => {
                header(ui, if head == "or" { "any of" } else { "all of" }, true, &|_| {});
                indented(ui, |ui| self.list(ui, node));
            }
            ("not", [inner]) => {
                header(ui, "not all of", true, &|_| {});
                part(ui, self.clone(), inner);
            }
            (head @ ("imply" | "when"), [given, then]) => {
                header(ui, if head == "when" { "when" } else { "if" }, true, &|_| {});
                part(ui, Self { kind: ClauseKind::Condition, ..self.inner("if") }, given);
                header(ui, "then", false, &|_| {});
                part(ui, self.inner("then"), then);
            }
            (head @ ("forall" | "exists"), [variables, body]) => {
                let variables = Declared::all(&variables.items);
                let menus =
                    |ui: &mut Ui| variables.iter().for_each(|variable| self.variable(ui, variable));
                header(ui, if head == "forall" { "for every" } else { "for some" }, true, &menus);
                part(
                    ui,
                    Self { scope: [variables, self.scope.clone()].concat(), ..self.clone() },
                    body,
                );
            }
            _ => header(ui, "as text", true, &|ui| {
                drop(widgets::aside(ui, node.to_string().chars().take(60).collect::<String>()))
            }),
        }
    }

    fn variable(&self, ui: &mut Ui, variable: &Declared) {
        let kinds = self.outline.type_names().into_iter().map(|kind| (kind.clone(), kind));
        let plain = variable.name.trim_start_matches('?');
        ui.label(plain);
        if let Some(kind) = widgets::menu(
            ui,
            &format!("{} type of {plain}", self.name),
            &variable.kind,
            104.0,
            kinds,
        ) {
            (self.send)(format!("change the type of {plain}"), variable.retype(&kind));
        }
    }

    fn literal(&self, ui: &mut Ui, whole: &Node, atom: &Node, remover: &dyn Fn(&mut Ui)) {
        let text = &self.source[atom.span.range()];
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if self.kind != ClauseKind::Facts {
                let words = if self.kind == ClauseKind::Effect {
                    ["now", "no longer"]
                } else {
                    ["is", "is not"]
                };
                let signs = [text.to_owned(), format!("(not {text})")]
                    .into_iter()
                    .zip(words.map(String::from));
                let current = words[usize::from(whole.span != atom.span)];
                let chosen =
                    widgets::menu(ui, &format!("{} sign", self.name), current, 104.0, signs);
                if let Some(text) = chosen {
                    self.change(Splice::replace(whole.span, text));
                }
            } else if whole.span != atom.span {
                ui.label("not");
            }
            // The choices are worked out only while the menu is open.
            let atoms = std::iter::once(())
                .flat_map(|()| self.atoms(atom.rest()))
                .map(|(label, text)| (text, label));
            let current = if atom.head() == "=" { "the same" } else { atom.head() };
            let chosen = together(ui, 124.0, |ui| {
                widgets::menu(ui, &format!("{} fact", self.name), current, 120.0, atoms)
            });
            if let Some(text) = chosen {
                self.change(Splice::replace(atom.span, text));
            }
            for ((number, arg), kind) in
                (1..).zip(atom.rest()).zip(self.kinds(atom.head(), Some(atom.rest().len())))
            {
                let terms = self.terms(&kind).map(|term| (term, term.to_owned()));
                let name = format!("{} argument {number}", self.name);
                let chosen = together(ui, 112.0, |ui| {
                    widgets::menu(ui, &name, &arg.to_string(), 108.0, terms)
                });
                if let Some(term) = chosen {
                    self.change(Splice::replace(arg.span, term));
                }
            }
            remover(ui);
        });
    }
}

fn indented(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let rect = Frame::new()
        .inner_margin(Margin { left: 16, ..Margin::ZERO })
        .show(ui, contents)
        .response
        .rect;
    ui.painter().vline(rect.left() + 4.0, rect.y_range(), Stroke::new(1.5, Tokens::of(ui).hover));
}
