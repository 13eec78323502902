//! Compiles a role, and says what is wrong with each thing that it has to leave out.

use std::collections::BTreeMap;

use super::{
    CastFault, CompiledChange, CompiledFormula, CompiledGoal, CompiledRole, CompiledRoleBehavior,
    CueResponse, FaultLocation, RoleItem,
    cues::scope_of,
    formula::{RESERVED, Scope},
};
use crate::{
    cast::{Catalogue, Formula, GoalCall, Lexicon, Motive, Role, RoleBehavior, RoleChange},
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
    goals_with_behavior: Vec<Name>,
    /// The options that the item being compiled refers to.
    pub needs: Vec<Name>,
    faults: Vec<CastFault>,
    references: References,
}

/// The goals and conditions that the roles refer to.
#[derive(Default)]
pub(super) struct References {
    pub goals: Vec<Name>,
    pub conditions: Vec<Expr>,
}

pub(super) type CompileResult<T> = Result<T, String>;

impl<'a> Compiler<'a> {
    pub fn new(
        roles: &'a [&'a Role],
        catalogue: &'a Catalogue,
        library: &'a Library,
        lexicon: &'a Lexicon,
        world: Option<&'a State>,
    ) -> Self {
        let goals_with_behavior =
            library.edited_behaviors().into_iter().map(|behavior| behavior.goal).collect();
        let (needs, faults, references) = Default::default();
        Self {
            roles,
            catalogue,
            library,
            lexicon,
            world,
            goals_with_behavior,
            needs,
            faults,
            references,
        }
    }

    pub fn finish(self) -> (Vec<CastFault>, References) {
        (self.faults, self.references)
    }

    pub fn role(&mut self, role: &Role) -> CompiledRole {
        let mut compiled_role = CompiledRole { written: role.clone(), ..CompiledRole::default() };
        for (index, option) in role.options.iter().enumerate() {
            let default =
                self.item(role, RoleItem::Option(index, option.name.clone()), |compiler| {
                    check_name(&option.name, role.options[..index].iter().map(|it| &it.name))?;
                    let read =
                        |default| compiler.value(default, option.kind, role, Scope::default());
                    option.default.as_ref().map(read).transpose()
                });
            compiled_role.defaults.push(default.flatten());
        }
        for (index, motive) in role.motives.iter().enumerate() {
            self.item(role, RoleItem::Motive(index, motive.name.clone()), |_| {
                let earlier = role.motives[..index].iter().map(|it| &it.name);
                check_name(&motive.name, earlier.chain(role.options.iter().map(|it| &it.name)))?;
                require(
                    (0.0..=Motive::FULL).contains(&motive.start),
                    "it must start between 0 and 100",
                )
            });
        }
        for (index, behavior) in role.behaviors.iter().enumerate() {
            self.item(role, RoleItem::Behavior(index, behavior.name.clone()), |compiler| {
                require(!behavior.name.trim().is_empty(), "it needs a name")?;
                let is_new = role.behaviors[..index]
                    .iter()
                    .all(|it| it.name != behavior.name || it.topic != behavior.topic);
                require(is_new, "the role has another behavior of this name and topic")?;
                let compiled = compiler.behavior(behavior, role)?;
                let response = CueResponse::Behavior(compiled_role.behaviors.len());
                compiled_role.cues.extend(
                    behavior
                        .cue
                        .as_ref()
                        .map(|cue| compiler.cue(cue, role, response))
                        .transpose()?,
                );
                compiled_role.behaviors.push(compiled);
                Ok(())
            });
        }
        for (index, change) in role.changes.iter().enumerate() {
            self.item(role, RoleItem::Change(index, change.role.clone()), |compiler| {
                let compiled = compiler.change(change, role)?;
                compiled_role.cues.push(compiler.cue(
                    &change.cue,
                    role,
                    CueResponse::Change(compiled_role.changes.len()),
                )?);
                compiled_role.changes.push(compiled);
                Ok(())
            });
        }
        compiled_role.classify_cues();
        compiled_role
    }

    fn item<T>(
        &mut self,
        role: &Role,
        item: RoleItem,
        compile: impl FnOnce(&mut Self) -> CompileResult<T>,
    ) -> Option<T> {
        self.needs.clear();
        let location = FaultLocation::Role { role: role.name.clone(), item: Some(item) };
        compile(self).map_err(|cause| self.faults.push(CastFault { location, cause })).ok()
    }

    fn behavior(
        &mut self,
        behavior: &RoleBehavior,
        role: &Role,
    ) -> CompileResult<CompiledRoleBehavior> {
        let (latent, collaborative) = (behavior.cue.is_some(), behavior.topic.is_some());
        require(
            collaborative || !behavior.reactive,
            "a reactive behavior needs a topic to answer on",
        )?;
        require(
            !latent || !behavior.reactive,
            "a reactive behavior is begun by its partner, and cannot have a cue",
        )?;
        let has_effects = latent && !behavior.effects.is_empty();
        require(
            !behavior.goals.is_empty() || collaborative || has_effects || behavior.limit.is_some(),
            "it needs a goal",
        )?;
        let alone = behavior.cue.as_ref().map(scope_of).unwrap_or_default();
        let scope = Scope { partner: collaborative, ..alone };
        let goals = behavior
            .goals
            .iter()
            .map(|call| self.goal(call, role, scope))
            .collect::<CompileResult<_>>()?;
        let mut amount = |what, formula: &Option<Formula>| {
            formula.as_ref().map(|it| self.amount(what, it, role)).transpose()
        };
        Ok(CompiledRoleBehavior {
            within: amount("its range", &behavior.within)?,
            limit: amount("its limit", &behavior.limit)?,
            cooldown: amount("its cooldown", &behavior.cooldown)?,
            condition: behavior
                .condition
                .as_ref()
                .map(|it| self.formula(it, role, scope))
                .transpose()?,
            rank: match (latent, collaborative) {
                (true, _) => CompiledRoleBehavior::LATENT + u16::from(behavior.priority),
                (false, true) => CompiledRoleBehavior::COLLABORATIVE,
                (false, false) => CompiledRoleBehavior::INDEPENDENT,
            },
            urges: by_motive(&behavior.urges, role)?,
            effects: by_motive(&behavior.effects, role)?,
            needs: self.needs.clone(),
            written: behavior.clone(),
            goals,
        })
    }

    fn goal(&mut self, call: &GoalCall, role: &Role, scope: Scope) -> CompileResult<CompiledGoal> {
        let game = &self.library.game;
        let goal = game.goal(&call.goal).ok_or_else(|| {
            let hint = did_you_mean(&call.goal, game.goals.iter().map(|goal| goal.name.as_str()));
            format!("the library has no goal called {}; {hint}", call.goal)
        })?;
        if call.args.len() != goal.params.len() {
            let names: Vec<&str> = goal.params.iter().map(|param| param.name.as_str()).collect();
            return Err(format!(
                "{call} does not fit the goal {}({})",
                goal.name,
                names.join(", ")
            ));
        }
        if !self.goals_with_behavior.contains(&goal.name) {
            return Err(format!(
                "the library has no behavior for {}; demonstrate it and learn again",
                goal.name
            ));
        }
        let args = goal.params.iter().zip(&call.args);
        let args =
            args.map(|(param, arg)| Ok((param.kind, self.value(arg, param.kind, role, scope)?)));
        let args = args.collect::<CompileResult<_>>()?;
        self.references
            .goals
            .extend((!self.references.goals.contains(&goal.name)).then(|| goal.name.clone()));
        Ok(CompiledGoal { goal: goal.name.clone(), args })
    }

    fn change(&mut self, change: &RoleChange, role: &Role) -> CompileResult<CompiledChange> {
        let index =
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
        let next = self.roles[index];
        let mut options = Vec::new();
        for (name, formula) in &change.options {
            let option = next.option(name).ok_or_else(|| {
                let hint =
                    did_you_mean(name, next.options.iter().map(|option| option.name.as_str()));
                format!("{} has no option called {name}; {hint}", next.name)
            })?;
            options.push((
                name.clone(),
                self.value(formula, option.kind, role, scope_of(&change.cue))?,
            ));
        }
        Ok(CompiledChange { role: index, options, urgent: change.urgent })
    }

    pub fn formula(
        &mut self,
        formula: &Formula,
        role: &Role,
        scope: Scope,
    ) -> CompileResult<CompiledFormula> {
        let compiled =
            CompiledFormula::read(formula, (role, &self.library.game), scope, &mut self.needs)?;
        self.references.conditions.push(compiled.expr.clone());
        Ok(compiled)
    }

    /// A formula that must have this type, as far as can be told before it runs.
    pub fn value(
        &mut self,
        formula: &Formula,
        kind: ParamType,
        role: &Role,
        scope: Scope,
    ) -> CompileResult<CompiledFormula> {
        let mut compiled = self.formula(formula, role, scope)?;
        let is_entity_or_position = matches!(kind, ParamType::Entity | ParamType::Position);
        // Anything else may refer to an entity that no option names.
        compiled.cacheable &= !is_entity_or_position
            || matches!(&compiled.expr, Expr::Name(name) if role.option(name).is_some_and(|it| it.kind != ParamType::Text));
        match &compiled.expr {
            Expr::Const(value) if is_entity_or_position && value.as_id().is_some() => {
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
                Some(ParamType::Entity) if is_entity_or_position => Ok(()),
                Some(given) if given != kind => {
                    Err(format!("the option {name} is {given}, where {kind} is needed"))
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }?;
        Ok(compiled)
    }

    /// A time or a distance.
    pub fn amount(
        &mut self,
        what: &str,
        formula: &Formula,
        role: &Role,
    ) -> CompileResult<CompiledFormula> {
        require(
            formula.as_number().is_none_or(|number| number >= 0.0),
            &format!("{what} cannot be less than 0"),
        )?;
        self.value(formula, ParamType::Number, role, Scope::default())
    }
}

pub(super) fn require(holds: bool, otherwise: &str) -> CompileResult<()> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn check_name<'a>(name: &Name, mut others: impl Iterator<Item = &'a Name>) -> CompileResult<()> {
    let is_word = Formula::from(name.as_str()).expr() == Some(Expr::Name(name.clone()));
    require(
        is_word,
        "its name must be one word of letters, digits and _ that conditions do not use already",
    )?;
    require(!RESERVED.contains(&name.as_str()), "this name has a meaning of its own in a role")?;
    require(others.all(|other| other != name), "the role has another option or motive of this name")
}

fn by_motive(amounts: &BTreeMap<Name, f64>, role: &Role) -> CompileResult<Vec<(usize, f64)>> {
    let indexed = |(name, amount): (&Name, &f64)| match role
        .motives
        .iter()
        .position(|motive| motive.name == *name)
    {
        Some(index) => Ok((index, *amount)),
        None => {
            let hint = did_you_mean(name, role.motives.iter().map(|motive| motive.name.as_str()));
            Err(format!("the role has no motive called {name}; {hint}"))
        }
    };
    amounts.iter().map(indexed).collect()
}
