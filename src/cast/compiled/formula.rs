//! Compiles a role's formulas, and finds which names each needs.

use std::cell::RefCell;

use crate::{
    cast::{Formula, Role},
    game::{Error, Expr, Game, Name, ParamType, did_you_mean, expr::Function},
};

/// Whoever set off a cue.
const WHO: &str = "who";
const PARTNER: &str = "partner";
/// `event.item` is bound under that whole name.
pub(in crate::cast) const EVENT: &str = "event";
/// A number from 0 up to 1, drawn anew wherever it stands.
const ROLL: &str = "roll";

pub(super) const RESERVED: [&str; 4] = [WHO, PARTNER, EVENT, ROLL];

/// A formula, ready to evaluate. `who` has become `chosen`.
#[derive(Clone, Debug)]
pub(in crate::cast) struct CompiledFormula {
    pub expr: Expr,
    /// The names that it needs bound. Empty if the character's options will do as they are.
    pub names: Vec<(Name, NameSource)>,
    /// Its value changes only when an entity that an option names does, so it can be cached.
    pub cacheable: bool,
    /// Given if its value changes only when some entity does, and not with time, chance or the
    /// globals. It is the formula with `it` for `who`, so that an entity which is at hand need not
    /// be looked up by its id.
    pub about_it: Option<Expr>,
}

/// Where a name in a formula gets its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::cast) enum NameSource {
    Option,
    Motive(usize),
    Partner,
    Event,
    Roll,
}

/// The names that a formula may use where it stands, beside its role's options and motives.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    pub who: bool,
    pub partner: bool,
    pub event: bool,
}

impl CompiledFormula {
    /// Adds the options that it speaks of to `needs`.
    pub(super) fn read(
        formula: &Formula,
        (role, game): (&Role, &Game),
        scope: Scope,
        needs: &mut Vec<Name>,
    ) -> Result<Self, String> {
        let expr: Expr = formula.0.parse().map_err(|error: Error| error.to_string())?;
        check_names(&expr, role, scope)?;
        let names = RefCell::new(Vec::<(Name, NameSource)>::new());
        let bind = |name: Name, source| {
            let is_new = names.borrow().iter().all(|(known, _)| *known != name);
            names.borrow_mut().extend(is_new.then(|| (name.clone(), source)));
            Some(Expr::Name(name))
        };
        let expr = expr.rewritten(&|part| match part {
            Expr::Attribute(owner, name) if scope.event && **owner == Expr::Name(EVENT.into()) => {
                bind(format!("{EVENT}.{name}").into(), NameSource::Event)
            }
            Expr::Name(name) if scope.who && name == WHO => Some(Expr::Chosen),
            Expr::Name(name) if scope.partner && name == PARTNER => {
                bind(name.clone(), NameSource::Partner)
            }
            Expr::Name(name) if name == ROLL => {
                let count = names.borrow().len();
                bind(format!("{ROLL}.{count}").into(), NameSource::Roll)
            }
            Expr::Name(name) if role.option(name).is_some() => {
                bind(name.clone(), NameSource::Option)
            }
            Expr::Name(name) => bind(
                name.clone(),
                NameSource::Motive(role.motives.iter().position(|it| it.name == *name)?),
            ),
            _ => None,
        });
        let mut names = names.into_inner();
        for (name, _) in names.iter().filter(|(_, source)| *source == NameSource::Option) {
            needs.extend((!needs.contains(name)).then(|| name.clone()));
        }
        if names.iter().all(|(_, source)| *source == NameSource::Option) {
            names.clear();
        }
        let cacheable = is_cacheable(&expr, role, game);
        let reads_only_entities = names.is_empty() && reads_only_entities(&expr, role, game);
        let about_it = reads_only_entities
            .then(|| expr.rewritten(&|part| (*part == Expr::Chosen).then_some(Expr::It)));
        Ok(Self { expr, names, cacheable, about_it })
    }
}

fn is_cacheable(expr: &Expr, role: &Role, game: &Game) -> bool {
    let kind = |expr: &Expr| {
        if let Expr::Name(name) = expr { role.option(name).map(|it| it.kind) } else { None }
    };
    let is_entity_or_position =
        |expr: &Expr| matches!(kind(expr), Some(ParamType::Entity | ParamType::Position));
    match expr {
        Expr::Const(_) => true,
        Expr::Name(_) => kind(expr).is_some(),
        Expr::Attribute(owner, name) => {
            is_entity_or_position(owner) && game.derived.iter().all(|derived| derived.name != *name)
        }
        Expr::Call(Function::Exists | Function::Distance | Function::Steps, args) => {
            args.iter().all(is_entity_or_position)
        }
        Expr::Not(_) | Expr::Negate(_) | Expr::Binary(..) => {
            expr.children().iter().all(|it| is_cacheable(it, role, game))
        }
        _ => false,
    }
}

fn reads_only_entities(expr: &Expr, role: &Role, game: &Game) -> bool {
    !expr.contains(|part| match part {
        Expr::Name(name) => role.option(name).is_none(),
        Expr::Attribute(_, name) => game.derived.iter().any(|derived| derived.name == *name),
        Expr::Const(_) | Expr::Actor | Expr::Chosen => false,
        Expr::Not(_) | Expr::Negate(_) | Expr::Binary(..) => false,
        Expr::Call(Function::Exists | Function::Distance | Function::Steps, _) => false,
        _ => true,
    })
}

fn check_names(expr: &Expr, role: &Role, scope: Scope) -> Result<(), String> {
    let allowed = RESERVED.into_iter().zip([scope.who, scope.partner, scope.event, true]);
    let mut known: Vec<Name> = role.options.iter().map(|option| option.name.clone()).collect();
    known.extend(role.motives.iter().map(|motive| motive.name.clone()));
    known.extend(allowed.filter(|(_, allowed)| *allowed).map(|(word, _)| word.into()));
    let Some(unknown) = expr.unknown_names(&known).into_iter().next() else { return Ok(()) };
    let hint =
        did_you_mean(&unknown, known.iter().map(Name::as_str).chain(["actor", "an id in quotes"]));
    Err(match unknown.as_str() {
        WHO => format!("\"{expr}\" speaks of who, which only an event, speech or a range gives"),
        PARTNER => format!("\"{expr}\" speaks of partner, which only a behavior with a topic has"),
        EVENT => format!("\"{expr}\" speaks of event, which only an event or speech gives"),
        _ => format!("the role has no option or motive called {unknown}; {hint}"),
    })
}
