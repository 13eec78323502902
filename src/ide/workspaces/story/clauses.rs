//! Conditions, effects and facts as rows of menus.

use egui::{Frame, Margin, RichText, Stroke, Ui};
use lucide_icons::Icon;

use super::forms::together;
use crate::{
    game::capitalised,
    ide::{
        theme::{Tokens, font},
        widgets,
    },
    story::{
        StoryFile,
        pddl::{
            outline::{Declared, Outline, Splice},
            tree::Node,
        },
    },
    wording::{FactWord, StoryWording},
};

const MOST_ROWS: usize = 150;

#[derive(Clone, Copy, PartialEq)]
pub enum ClauseKind {
    Condition,
    Effect,
    /// Plain facts, as at the start.
    Facts,
    /// What the characters intend at the start.
    Wishes,
}

#[derive(Clone)]
pub struct Clauses<'a> {
    pub outline: &'a Outline,
    pub file: &'a StoryFile,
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
            ClauseKind::Facts | ClauseKind::Wishes => vec![],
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
        let wish = |who: &str| format!("(intends {who} (and))");
        if self.kind == ClauseKind::Wishes {
            let label = |who| capitalised(&format!("{} wants…", StoryWording(self.file).term(who)));
            return self.terms("object").map(|who| (label(who), wish(who))).collect();
        }
        let anyone = self.terms("object").next().filter(|_| self.kind != ClauseKind::Facts);
        let groups = groups.into_iter().chain(anyone.map(|who| ("someone wants…", wish(who))));
        self.atoms(&[])
            .into_iter()
            .chain(groups.map(|(label, text)| (label.into(), text)))
            .collect()
    }

    /// The variables and objects that can stand where a type is wanted. The player comes first
    /// among the objects, since most facts that an author adds are about the player.
    fn terms(&self, wanted: &str) -> impl Iterator<Item = &str> {
        let is_player = |it: &&Declared| Some(&it.name) == self.file.player.as_ref();
        let (objects, others) = (self.outline.objects.iter(), move |it: &&Declared| !is_player(it));
        let all =
            self.scope.iter().chain(objects.clone().find(is_player)).chain(objects.filter(others));
        all.filter(move |it| self.outline.fits(&it.kind, wanted)).map(|it| it.name.as_str())
    }

    /// Each predicate with arguments that fit it, which are the `old` ones where they do.
    fn atoms(&self, old: &[Node]) -> Vec<(String, String)> {
        let declared = self.outline.predicates().map(|it| (it.head(), None));
        let equality = (self.kind == ClauseKind::Condition).then_some(("=", Some(2)));
        let write = |(head, count): (&str, Option<usize>)| {
            let (params, mut terms) = (self.params(head, count), Vec::new());
            for (at, (_, kind)) in params.iter().enumerate() {
                let kept =
                    self.terms(kind).find(|term| old.get(at).and_then(Node::word) == Some(*term));
                let unused = || self.terms(kind).find(|term| !terms.contains(term));
                terms.push(kept.or_else(unused).or_else(|| self.terms(kind).next())?);
            }
            let names: Vec<&str> = params.iter().map(|(name, _)| name.as_str()).collect();
            let label = capitalised(&StoryWording(self.file).fact(head, &names, &terms, true));
            Some((label, format!("({})", [&[head], &terms[..]].concat().join(" "))))
        };
        declared.chain(equality).filter_map(write).collect()
    }

    /// The names and the types of a predicate's parameters. With a `count`, there are just so many.
    fn params(&self, predicate: &str, count: Option<usize>) -> Vec<(String, String)> {
        let declared = self.outline.predicates().find(|it| it.head() == predicate);
        let declared = declared.into_iter().flat_map(|it| Declared::all(it.rest()));
        let mut params: Vec<_> = declared.map(|it| (it.name, it.kind)).collect();
        params.resize(count.unwrap_or(params.len()), (String::new(), "object".into()));
        params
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
            ("not", [wish]) if is_wish(wish) => self.wish(ui, node, wish, remover),
            _ if is_wish(node) => self.wish(ui, node, node, remover),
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
        self.signed_row(ui, whole, atom, &|ui| {
            self.words(ui, atom);
            remover(ui);
        });
    }

    /// `(intends who goal)`, with the goal's own rows below it.
    fn wish(&self, ui: &mut Ui, whole: &Node, wish: &Node, remover: &dyn Fn(&mut Ui)) {
        let [who, goal] = wish.rest() else { return };
        self.signed_row(ui, whole, wish, &|ui| {
            self.term_menu(ui, &format!("{} character", self.name), who, "object");
            ui.label(RichText::new("wants").color(Tokens::of(ui).keyword));
            remover(ui);
        });
        let clauses = Self { kind: ClauseKind::Condition, ..self.inner("goal") };
        indented(ui, |ui| clauses.slot(ui, Some(goal), &|_| Splice::after(goal.span, "")));
    }

    fn term_menu(&self, ui: &mut Ui, name: &str, term: &Node, kind: &str) {
        let wording = StoryWording(self.file);
        let terms = self.terms(kind).map(|term| (term, wording.term(term)));
        if let Some(chosen) = fitted_menu(ui, name, &wording.term(&term.to_string()), terms) {
            self.change(Splice::replace(term.span, chosen));
        }
    }

    /// A row that starts with whether `atom` holds. `whole` is the atom or its negation.
    fn signed_row(&self, ui: &mut Ui, whole: &Node, atom: &Node, rest: &dyn Fn(&mut Ui)) {
        let text = &self.source[atom.span.range()];
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if matches!(self.kind, ClauseKind::Condition | ClauseKind::Effect) {
                let words = if self.kind == ClauseKind::Effect {
                    ["now:", "no longer:"]
                } else {
                    ["true:", "false:"]
                };
                let signs = [text.to_owned(), format!("(not {text})")]
                    .into_iter()
                    .zip(words.map(String::from));
                let current = words[usize::from(whole.span != atom.span)];
                let chosen = fitted_menu(ui, &format!("{} sign", self.name), current, signs);
                if let Some(text) = chosen {
                    self.change(Splice::replace(whole.span, text));
                }
            } else if whole.span != atom.span {
                ui.label("not");
            }
            rest(ui);
        });
    }

    /// A fact as a clause, in which its verb and each of its arguments is a menu.
    fn words(&self, ui: &mut Ui, atom: &Node) {
        let (wording, args) = (StoryWording(self.file), atom.rest());
        let params = self.params(atom.head(), Some(args.len()));
        let names: Vec<&str> = params.iter().map(|(name, _)| name.as_str()).collect();
        for word in wording.phrase(atom.head(), &names, true).0 {
            match word {
                FactWord::Joint(words) => drop(ui.label(words)),
                FactWord::Verb(verb) => {
                    // The choices are worked out only while the menu is open.
                    let atoms = std::iter::once(()).flat_map(|()| self.atoms(args));
                    let (name, atoms) =
                        (format!("{} fact", self.name), atoms.map(|(label, text)| (text, label)));
                    if let Some(text) = fitted_menu(ui, &name, &verb, atoms) {
                        self.change(Splice::replace(atom.span, text));
                    }
                }
                FactWord::Argument(index) => {
                    let name = format!("{} argument {}", self.name, index + 1);
                    self.term_menu(ui, &name, &args[index], &params[index].1);
                }
            }
        }
    }
}

pub fn is_wish(node: &Node) -> bool {
    node.head() == "intends"
        && matches!(node.rest(), [who, goal] if who.word().is_some() && goal.word().is_none())
}

/// A menu that is as wide as what it shows.
fn fitted_menu<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let text = ui.painter().layout_no_wrap(current.into(), font::body(), Tokens::of(ui).text);
    let width = (text.size().x + 44.0).min(260.0);
    together(ui, width + 4.0, |ui| widgets::menu(ui, name, current, width, choices))
}

fn indented(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let rect = Frame::new()
        .inner_margin(Margin { left: 16, ..Margin::ZERO })
        .show(ui, contents)
        .response
        .rect;
    ui.painter().vline(rect.left() + 4.0, rect.y_range(), Stroke::new(1.5, Tokens::of(ui).hover));
}
