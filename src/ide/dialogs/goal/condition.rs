//! A condition built from menus, with its text there for those who want it.

use egui::{RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::{
    clause::{Clause, Subject, Test},
    vocabulary::Vocabulary,
};
use crate::{
    game::{Expr, Name, Param, ParamType, Value, expr::Operator},
    ide::widgets,
};

const COMPARISONS: [(Operator, &str); 6] = [
    (Operator::AtLeast, "is at least"),
    (Operator::AtMost, "is at most"),
    (Operator::Greater, "is more than"),
    (Operator::Less, "is less than"),
    (Operator::Equal, "is"),
    (Operator::Unequal, "is not"),
];

pub struct ConditionForm {
    clauses: Vec<Clause>,
    /// `and` or `or`.
    joint: Operator,
    /// Present while the author edits the text in place of the menus.
    text: Option<String>,
}

/// What the menus of one clause can offer.
struct Words<'a> {
    vocabulary: &'a Vocabulary,
    params: &'a [Param],
    /// The clause's, which tells its menus from those of the others.
    number: usize,
}

/// The clauses of a condition and the word between them, if menus can say it.
fn taken_apart(condition: &Expr) -> Option<(Vec<Clause>, Operator)> {
    let joint = if matches!(condition, Expr::Binary(Operator::Or, ..)) { Operator::Or } else { Operator::And };
    let (mut rest, mut clauses) = (condition, Vec::new());
    while let Expr::Binary(operator, left, right) = rest
        && *operator == joint
    {
        clauses.insert(0, Clause::from_expr(right)?);
        rest = left;
    }
    clauses.insert(0, Clause::from_expr(rest)?);
    Some((clauses, joint))
}

impl ConditionForm {
    pub fn new(condition: Option<&Expr>, vocabulary: &Vocabulary) -> Self {
        let parts = condition.and_then(taken_apart);
        let text = condition.filter(|_| parts.is_none()).map(Expr::to_string);
        let (clauses, joint) = parts.unwrap_or_else(|| (vec![first_clause(vocabulary)], Operator::And));
        Self { clauses, joint, text }
    }

    /// Follows a parameter whose name has changed.
    pub fn rename(&mut self, old: &Name, new: &Name) {
        let references = self.clauses.iter_mut().flat_map(Clause::references);
        references.filter(|it| **it == Expr::Name(old.clone())).for_each(|it| *it = Expr::Name(new.clone()));
    }

    /// Gives the condition, unless its text cannot be read.
    pub fn show(&mut self, ui: &mut Ui, vocabulary: &Vocabulary, params: &[Param]) -> Option<Expr> {
        if self.text.is_some() {
            return self.as_text(ui);
        }
        let (mut removed, several) = (None, self.clauses.len() > 1);
        for (place, clause) in self.clauses.iter_mut().enumerate() {
            let words = Words { vocabulary, params, number: place + 1 };
            widgets::field(ui, if place == 0 { "When" } else { self.joint.symbol() }, |ui, _| {
                ui.spacing_mut().item_spacing.x = 4.0;
                words.clause(ui, clause);
                if several && widgets::tool(ui, Icon::X, &format!("Remove condition {}", place + 1)).clicked() {
                    removed = Some(place);
                }
            });
        }
        removed.map(|place| self.clauses.remove(place));
        let condition =
            self.clauses.iter().map(Clause::to_expr).reduce(|left, right| left.binary(self.joint, right))?;
        widgets::field(ui, "", |ui, _| {
            if widgets::button(ui, Icon::Plus, "Add a condition").clicked() {
                self.clauses.push(first_clause(vocabulary));
            }
            if several {
                let joints = [(Operator::And, "All must hold".into()), (Operator::Or, "One is enough".into())];
                self.joint = widgets::segments(ui, &self.joint, joints).unwrap_or(self.joint);
            }
            if widgets::button(ui, Icon::Code, "Edit as text").clicked() {
                self.text = Some(condition.to_string());
            }
        });
        widgets::code_block(ui, RichText::new(condition.to_string()).monospace().weak());
        Some(condition)
    }

    fn as_text(&mut self, ui: &mut Ui) -> Option<Expr> {
        let text = self.text.as_mut()?;
        let editor = TextEdit::multiline(text).font(egui::TextStyle::Monospace).desired_rows(2).margin(8);
        ui.add(editor.desired_width(f32::INFINITY)).accessible_name("Condition");
        let condition = text.parse::<Expr>().map_err(|error| widgets::failure(ui, &error.to_string())).ok();
        let parts = condition.as_ref().and_then(taken_apart);
        let label = if parts.is_some() { "Back to the menus" } else { "Start again with menus" };
        if widgets::button(ui, Icon::ListChecks, label).clicked() {
            self.text = None;
            parts.into_iter().for_each(|parts| (self.clauses, self.joint) = parts);
        }
        condition
    }
}

fn first_clause(vocabulary: &Vocabulary) -> Clause {
    let subject = Subject::Count { kind: vocabulary.kinds.keys().next().cloned(), only: None };
    Clause { subject, test: Test::Compare(Operator::AtLeast, Expr::constant(1)) }
}

impl Words<'_> {
    /// A menu that sets `value` to one of the labelled choices.
    fn pick<T: PartialEq + Clone>(
        &self,
        ui: &mut Ui,
        name: &str,
        value: &mut T,
        width: f32,
        choices: Vec<(T, String)>,
    ) {
        let current =
            choices.iter().find(|(choice, _)| choice == value).map_or("Choose…".into(), |(_, label)| label.clone());
        if let Some(choice) = widgets::menu(ui, &format!("{name} {}", self.number), &current, width, choices) {
            *value = choice;
        }
    }

    /// The parameters of these types, and `actor` if entities are among them.
    fn named(&self, kinds: &[ParamType]) -> Vec<(Expr, String)> {
        let params = self.params.iter().filter(|param| kinds.contains(&param.kind));
        let actor = kinds.contains(&ParamType::Entity).then(|| (Expr::Actor, "the actor".into()));
        params.map(|param| (Expr::Name(param.name.clone()), param.name.to_string())).chain(actor).collect()
    }

    fn clause(&self, ui: &mut Ui, clause: &mut Clause) {
        let example = self.subject(ui, &mut clause.subject);
        let fits = match (&clause.test, &example) {
            (Test::Is(_), example) => matches!(example, Value::Bool(_) | Value::Null),
            (Test::Compare(_, Expr::Const(value)), example) => {
                std::mem::discriminant(value) == std::mem::discriminant(example)
            }
            (Test::Compare(..), example) => !matches!(example, Value::Bool(_)),
        };
        match (&mut clause.test, example) {
            (test, Value::Number(_)) if !fits => *test = Test::Compare(Operator::AtLeast, Expr::constant(1)),
            (test, text @ Value::Text(_)) if !fits => *test = Test::Compare(Operator::Equal, Expr::Const(text)),
            (test, Value::Bool(_)) if !fits => *test = Test::Is(true),
            (Test::Is(holds), _) => {
                let exists = matches!(clause.subject, Subject::Exists(_));
                let [yes, no] = if exists { ["is there", "is gone"] } else { ["is true", "is false"] };
                self.pick(ui, "Test", holds, 104.0, vec![(true, yes.into()), (false, no.into())]);
            }
            (Test::Compare(operator, operand), example) => {
                let numeric = example.as_number().is_some();
                let comparisons =
                    COMPARISONS[if numeric { 0 } else { 4 }..].iter().map(|(it, words)| (*it, words.to_string()));
                self.pick(ui, "Test", operator, 116.0, comparisons.collect());
                self.operand(ui, operand, numeric);
            }
        }
    }

    /// Gives a value of the type that the subject has.
    fn subject(&self, ui: &mut Ui, subject: &mut Subject) -> Value {
        let Vocabulary { kinds, attributes, globals } = self.vocabulary;
        let (entities, places) =
            (self.named(&[ParamType::Entity]), self.named(&[ParamType::Entity, ParamType::Position]));
        let first = |choices: &[(Expr, String)]| choices.first().map_or(Expr::Actor, |(choice, _)| choice.clone());
        let names = |known: &std::collections::BTreeMap<Name, Value>| {
            known.keys().map(|it| (it.clone(), it.to_string())).collect()
        };
        let starts = [
            Some((first_clause(self.vocabulary).subject, "The number of")),
            attributes
                .keys()
                .next()
                .map(|name| (Subject::Attribute { entity: first(&entities), name: name.clone() }, "An attribute of")),
            Some((Subject::Exists(first(&entities)), "The entity")),
            Some((Subject::Distance(Expr::Actor, first(&places)), "The distance from")),
            globals.keys().next().map(|name| (Subject::Global(name.clone()), "The game's")),
        ];
        let same_sort = |other: &Subject| std::mem::discriminant(other) == std::mem::discriminant(subject);
        let starts = starts
            .into_iter()
            .flatten()
            .map(|(it, words)| (if same_sort(&it) { subject.clone() } else { it }, words.into()));
        let starts = starts.collect();
        self.pick(ui, "Subject", subject, 138.0, starts);
        match subject {
            Subject::Count { kind, only } => {
                let choices = kinds.keys().map(|kind| (Some(kind.clone()), kind.to_string()));
                self.pick(ui, "Kind", kind, 96.0, choices.chain([(None, "anything".into())]).collect());
                let flags = self.vocabulary.flags(kind.as_ref()).into_iter().flat_map(|flag| {
                    [
                        (Some((flag.clone(), true)), flag.to_string()),
                        (Some((flag.clone(), false)), format!("not {flag}")),
                    ]
                });
                self.pick(ui, "Only", only, 104.0, [(None, "in all".into())].into_iter().chain(flags).collect());
                1.into()
            }
            Subject::Attribute { entity, name } => {
                self.pick(ui, "Entity", entity, 96.0, entities);
                self.pick(ui, "Attribute", name, 104.0, names(attributes));
                attributes.get(name).cloned().unwrap_or_default()
            }
            Subject::Exists(entity) => {
                self.pick(ui, "Entity", entity, 96.0, entities);
                true.into()
            }
            Subject::Distance(from, to) => {
                self.pick(ui, "From", from, 96.0, places.clone());
                self.pick(
                    ui,
                    "To",
                    to,
                    104.0,
                    places.into_iter().map(|(it, name)| (it, format!("to {name}"))).collect(),
                );
                1.into()
            }
            Subject::Global(name) => {
                self.pick(ui, "Global", name, 130.0, names(globals));
                globals.get(name).cloned().unwrap_or_default()
            }
        }
    }

    fn operand(&self, ui: &mut Ui, operand: &mut Expr, numeric: bool) {
        let mut choices =
            self.named(if numeric { &[ParamType::Number] } else { &[ParamType::Text, ParamType::Entity] });
        choices.retain(|(choice, _)| *choice != Expr::Actor);
        if !choices.is_empty() || !matches!(operand, Expr::Const(_)) {
            let blank = if numeric { Expr::constant(1) } else { Expr::constant("") };
            let constant = Some(operand.clone()).filter(|it| matches!(it, Expr::Const(_))).unwrap_or(blank);
            choices.push((constant, if numeric { "the number" } else { "the text" }.into()));
            self.pick(ui, "Value", operand, 112.0, choices);
        }
        let name = format!("Constant {}", self.number);
        match operand {
            Expr::Const(Value::Number(number)) => {
                ui.add_sized([48.0, 26.0], egui::DragValue::new(number)).accessible_name(name);
            }
            Expr::Const(Value::Text(text)) => {
                let mut typed = text.to_string();
                widgets::text_field(ui, &name, &mut typed, "", (ui.available_width() - 34.0).clamp(48.0, 120.0));
                *text = typed.into();
            }
            _ => {}
        }
    }
}
