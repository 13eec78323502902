//! Compiles a role, and says what is wrong with each thing that it has to leave out.

use std::collections::BTreeMap;

use super::{
    Aim, Fault, Item, Place, Playable, Response, Routine, Shift, Term,
    cues::company_of,
    term::{Company, RESERVED},
};
use crate::{
    cast::{Behavior, Catalogue, Change, Errand, Formula, Lexicon, Motive, Role},
    game::{Expr, Name, ParamType, State, did_you_mean},
    library::Library,
};

pub(super) struct Compiler<'a> {
    roles: &'a [&'a Role],
    catalogue: &'a Catalogue,
    library: &'a Library,
    pub lexicon: &'a Lexicon,
    world: Option<&'a State>,
    /// The goals that have a behavior which is not switched off.
    taught: Vec<Name>,
    /// The options that the item in hand speaks of.
    pub needs: Vec<Name>,
    faults: Vec<Fault>,
    asked: Asked,
}

/// All that the roles speak of.
#[derive(Default)]
pub(super) struct Asked {
    pub goals: Vec<Name>,
    pub conditions: Vec<Expr>,
}

pub(super) type Compiled<T> = Result<T, String>;

impl<'a> Compiler<'a> {
    pub fn new(
        roles: &'a [&'a Role],
        catalogue: &'a Catalogue,
        library: &'a Library,
        lexicon: &'a Lexicon,
        world: Option<&'a State>,
    ) -> Self {
        let taught = library.edited_behaviors().into_iter().map(|behavior| behavior.goal).collect();
        let (needs, faults, asked) = Default::default();
        Self { roles, catalogue, library, lexicon, world, taught, needs, faults, asked }
    }

    pub fn finish(self) -> (Vec<Fault>, Asked) {
        (self.faults, self.asked)
    }

    pub fn role(&mut self, role: &Role) -> Playable {
        let mut playable = Playable { written: role.clone(), ..Playable::default() };
        for (place, option) in role.options.iter().enumerate() {
            let default = self.item(role, Item::Option(place, option.name.clone()), |compiler| {
                check_name(&option.name, role.options[..place].iter().map(|it| &it.name))?;
                let read = |default| compiler.value(default, option.kind, role, Company::default());
                option.default.as_ref().map(read).transpose()
            });
            playable.defaults.push(default.flatten());
        }
        for (place, motive) in role.motives.iter().enumerate() {
            self.item(role, Item::Motive(place, motive.name.clone()), |_| {
                let earlier = role.motives[..place].iter().map(|it| &it.name);
                check_name(&motive.name, earlier.chain(role.options.iter().map(|it| &it.name)))?;
                require(
                    (0.0..=Motive::FULL).contains(&motive.start),
                    "it must start between 0 and 100",
                )
            });
        }
        for (place, behavior) in role.behaviors.iter().enumerate() {
            self.item(role, Item::Behavior(place, behavior.name.clone()), |compiler| {
                require(!behavior.name.trim().is_empty(), "it needs a name")?;
                let is_new = role.behaviors[..place]
                    .iter()
                    .all(|it| it.name != behavior.name || it.topic != behavior.topic);
                require(is_new, "the role has another behavior of this name and topic")?;
                let routine = compiler.routine(behavior, role)?;
                let response = Response::Routine(playable.routines.len());
                playable.alerts.extend(
                    behavior
                        .cue
                        .as_ref()
                        .map(|cue| compiler.alert(cue, role, response))
                        .transpose()?,
                );
                playable.routines.push(routine);
                Ok(())
            });
        }
        for (place, change) in role.changes.iter().enumerate() {
            self.item(role, Item::Change(place, change.role.clone()), |compiler| {
                let shift = compiler.shift(change, role)?;
                playable.alerts.push(compiler.alert(
                    &change.cue,
                    role,
                    Response::Shift(playable.shifts.len()),
                )?);
                playable.shifts.push(shift);
                Ok(())
            });
        }
        playable.sort_cues();
        playable
    }

    fn item<T>(
        &mut self,
        role: &Role,
        item: Item,
        compile: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Option<T> {
        self.needs.clear();
        let place = Place::Role { role: role.name.clone(), item: Some(item) };
        compile(self).map_err(|cause| self.faults.push(Fault { place, cause })).ok()
    }

    fn routine(&mut self, behavior: &Behavior, role: &Role) -> Compiled<Routine> {
        let (latent, collaborative) = (behavior.cue.is_some(), behavior.topic.is_some());
        require(
            collaborative || !behavior.reactive,
            "a reactive behavior needs a topic to answer on",
        )?;
        require(
            !latent || !behavior.reactive,
            "a reactive behavior is begun by its partner, and cannot have a cue",
        )?;
        let stirs = latent && !behavior.effects.is_empty();
        require(
            !behavior.goals.is_empty() || collaborative || stirs || behavior.limit.is_some(),
            "it needs a goal",
        )?;
        let alone = behavior.cue.as_ref().map(company_of).unwrap_or_default();
        let company = Company { partner: collaborative, ..alone };
        let goals = behavior
            .goals
            .iter()
            .map(|errand| self.aim(errand, role, company))
            .collect::<Compiled<_>>()?;
        let mut amount = |what, formula: &Option<Formula>| {
            formula.as_ref().map(|it| self.amount(what, it, role)).transpose()
        };
        Ok(Routine {
            within: amount("its range", &behavior.within)?,
            limit: amount("its limit", &behavior.limit)?,
            cooldown: amount("its cooldown", &behavior.cooldown)?,
            condition: behavior
                .condition
                .as_ref()
                .map(|it| self.term(it, role, company))
                .transpose()?,
            rank: match (latent, collaborative) {
                (true, _) => Routine::LATENT + u16::from(behavior.priority),
                (false, true) => Routine::COLLABORATIVE,
                (false, false) => Routine::INDEPENDENT,
            },
            urges: by_motive(&behavior.urges, role)?,
            effects: by_motive(&behavior.effects, role)?,
            needs: self.needs.clone(),
            written: behavior.clone(),
            goals,
        })
    }

    fn aim(&mut self, errand: &Errand, role: &Role, company: Company) -> Compiled<Aim> {
        let game = &self.library.game;
        let goal = game.goal(&errand.goal).ok_or_else(|| {
            let hint = did_you_mean(&errand.goal, game.goals.iter().map(|goal| goal.name.as_str()));
            format!("the library has no goal called {}; {hint}", errand.goal)
        })?;
        if errand.args.len() != goal.params.len() {
            let names: Vec<&str> = goal.params.iter().map(|param| param.name.as_str()).collect();
            return Err(format!(
                "{errand} does not fit the goal {}({})",
                goal.name,
                names.join(", ")
            ));
        }
        if !self.taught.contains(&goal.name) {
            return Err(format!(
                "the library has no behavior for {}; demonstrate it and learn again",
                goal.name
            ));
        }
        let args = goal.params.iter().zip(&errand.args);
        let args =
            args.map(|(param, arg)| Ok((param.kind, self.value(arg, param.kind, role, company)?)));
        let args = args.collect::<Compiled<_>>()?;
        self.asked
            .goals
            .extend((!self.asked.goals.contains(&goal.name)).then(|| goal.name.clone()));
        Ok(Aim { goal: goal.name.clone(), args })
    }

    fn shift(&mut self, change: &Change, role: &Role) -> Compiled<Shift> {
        let place =
            self.roles.iter().position(|role| role.name == change.role).ok_or_else(|| {
                let known = self
                    .roles
                    .iter()
                    .copied()
                    .chain(&self.catalogue.patterns)
                    .map(|role| role.name.as_str());
                let known: std::collections::BTreeSet<&str> = known.collect();
                format!(
                    "there is no role or pattern called {}; {}",
                    change.role,
                    did_you_mean(&change.role, known)
                )
            })?;
        let next = self.roles[place];
        let mut options = Vec::new();
        for (name, formula) in &change.options {
            let option = next.option(name).ok_or_else(|| {
                let hint =
                    did_you_mean(name, next.options.iter().map(|option| option.name.as_str()));
                format!("{} has no option called {name}; {hint}", next.name)
            })?;
            options.push((
                name.clone(),
                self.value(formula, option.kind, role, company_of(&change.cue))?,
            ));
        }
        Ok(Shift { role: place, options, urgent: change.urgent })
    }

    pub fn term(&mut self, formula: &Formula, role: &Role, company: Company) -> Compiled<Term> {
        let term = Term::read(formula, (role, &self.library.game), company, &mut self.needs)?;
        self.asked.conditions.push(term.expr.clone());
        Ok(term)
    }

    /// A term that must come to this type, as far as can be told before it runs.
    pub fn value(
        &mut self,
        formula: &Formula,
        kind: ParamType,
        role: &Role,
        company: Company,
    ) -> Compiled<Term> {
        let mut term = self.term(formula, role, company)?;
        let is_place = matches!(kind, ParamType::Entity | ParamType::Position);
        // Anything else may refer to an entity that no option names.
        term.steady &= !is_place
            || matches!(&term.expr, Expr::Name(name) if role.option(name).is_some_and(|it| it.kind != ParamType::Text));
        match &term.expr {
            Expr::Const(value) if is_place && value.as_id().is_some() => {
                let lacks = |id: &Name| self.world.is_some_and(|world| world.entity(id).is_none());
                value
                    .as_id()
                    .filter(lacks)
                    .map_or(Ok(()), |id| Err(format!("there is no prop or character called {id}")))
            }
            Expr::Const(value) => {
                require(kind.conform(value).is_some(), &format!("{value} is not {kind}"))
            }
            Expr::Name(name) => match role.option(name).map(|option| option.kind) {
                Some(ParamType::Entity) if is_place => Ok(()),
                Some(given) if given != kind => {
                    Err(format!("the option {name} is {given}, where {kind} is needed"))
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }?;
        Ok(term)
    }

    /// A time or a distance.
    pub fn amount(&mut self, what: &str, formula: &Formula, role: &Role) -> Compiled<Term> {
        require(
            formula.as_number().is_none_or(|number| number >= 0.0),
            &format!("{what} cannot be less than 0"),
        )?;
        self.value(formula, ParamType::Number, role, Company::default())
    }
}

pub(super) fn require(holds: bool, otherwise: &str) -> Compiled<()> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn check_name<'a>(name: &Name, mut others: impl Iterator<Item = &'a Name>) -> Compiled<()> {
    let is_word = Formula::from(name.as_str()).expr() == Some(Expr::Name(name.clone()));
    require(
        is_word,
        "its name must be one word of letters, digits and _ that conditions do not use already",
    )?;
    require(!RESERVED.contains(&name.as_str()), "this name has a meaning of its own in a role")?;
    require(others.all(|other| other != name), "the role has another option or motive of this name")
}

fn by_motive(amounts: &BTreeMap<Name, f64>, role: &Role) -> Compiled<Vec<(usize, f64)>> {
    let place = |(name, amount): (&Name, &f64)| match role
        .motives
        .iter()
        .position(|motive| motive.name == *name)
    {
        Some(place) => Ok((place, *amount)),
        None => {
            let hint = did_you_mean(name, role.motives.iter().map(|motive| motive.name.as_str()));
            Err(format!("the role has no motive called {name}; {hint}"))
        }
    };
    amounts.iter().map(place).collect()
}
