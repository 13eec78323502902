use crate::{
    cast::{Formula, Role},
    game::{Expr, Name, did_you_mean},
};

/// Whoever set off a cue.
const WHO: &str = "who";
pub(in crate::cast) const PARTNER: &str = "partner";
/// `event.item` is bound under that whole name.
pub(in crate::cast) const EVENT: &str = "event";

pub(super) const RESERVED: [&str; 3] = [WHO, PARTNER, EVENT];

/// A formula, ready to evaluate. `who` has become `chosen`.
#[derive(Clone, Debug)]
pub(in crate::cast) struct Term {
    pub expr: Expr,
    /// It speaks of no motive, partner or event, so the character's options are all the names that it needs.
    pub plain: bool,
}

/// What a formula may speak of where it stands, beside its role's options and motives.
#[derive(Clone, Copy, Default)]
pub(super) struct Company {
    pub who: bool,
    pub partner: bool,
    pub event: bool,
}

impl Term {
    /// Adds the options that it speaks of to `needs`.
    pub(super) fn read(
        formula: &Formula,
        role: &Role,
        company: Company,
        needs: &mut Vec<Name>,
    ) -> Result<Self, String> {
        let expr: Expr = formula.0.parse().map_err(|error: crate::game::Error| error.to_string())?;
        let allowed = RESERVED.into_iter().zip([company.who, company.partner, company.event]);
        let mut known: Vec<Name> = role.options.iter().map(|option| option.name.clone()).collect();
        known.extend(role.motives.iter().map(|motive| motive.name.clone()));
        known.extend(allowed.filter(|(_, allowed)| *allowed).map(|(word, _)| word.into()));
        if let Some(unknown) = expr.unknown_names(&known).first() {
            let hint = did_you_mean(unknown, known.iter().map(Name::as_str).chain(["actor"]));
            return Err(match unknown.as_str() {
                WHO => format!("\"{formula}\" speaks of who, which only an event, speech or a range gives"),
                PARTNER => format!("\"{formula}\" speaks of partner, which only a behavior with a topic has"),
                EVENT => format!("\"{formula}\" speaks of event, which only an event or speech gives"),
                _ => format!("the role has no option or motive called {unknown}; {hint}, or an id in quotes"),
            });
        }
        let is = |expr: &Expr, word: &str| matches!(expr, Expr::Name(name) if name == word);
        let expr = expr.rewritten(&|part| match part {
            _ if company.who && is(part, WHO) => Some(Expr::Chosen),
            Expr::Attribute(owner, name) if company.event && is(owner, EVENT) => {
                Some(Expr::Name(format!("{EVENT}.{name}").into()))
            }
            _ => None,
        });
        let mut plain = true;
        expr.walk(&mut |part| match part {
            Expr::Name(name) if role.option(name).is_some() => {
                needs.extend((!needs.contains(name)).then(|| name.clone()));
            }
            Expr::Name(name) => plain &= !known.contains(name) && !name.contains('.'),
            _ => {}
        });
        Ok(Self { expr, plain })
    }
}
