//! Checks a character's options against every role that it can come to play.

use super::{CastFault, CompiledCast, CompiledRole, CueResponse};
use crate::{
    cast::{Motive, Part},
    game::{Name, ParamType, State, Value, did_you_mean},
};

pub(in crate::cast) fn part_faults(
    compiled: &CompiledCast,
    part: &Part,
    world: Option<&State>,
) -> Vec<CastFault> {
    let lacks = |id: &Name| world.is_some_and(|world| world.entity(id).is_none());
    let Some(first) = compiled.role_index(&part.role) else {
        let hint =
            did_you_mean(&part.role, compiled.roles.iter().map(|role| role.written.name.as_str()));
        return vec![CastFault::of_part(
            part,
            None,
            format!("there is no role or pattern called {}; {hint}", part.role),
        )];
    };
    let mut faults = Vec::new();
    if lacks(&part.actor) {
        faults.push(CastFault::of_part(
            part,
            None,
            format!("there is no character called {}", part.actor),
        ));
    }
    let roles = reachable_roles(compiled, first, part);
    let options = || roles.iter().flat_map(|(role, _)| &role.written.options);
    for (name, value) in part.options.iter().filter(|(_, value)| **value != Value::Null) {
        let cause = match options().find(|option| option.name == *name) {
            None => {
                let hint = did_you_mean(name, options().map(|option| option.name.as_str()));
                Some(format!("{} has no option called {name}; {hint}", part.role))
            }
            Some(option) => match option.kind.conform(value) {
                None => Some(format!("it must be {}, and {value} is not", option.kind)),
                Some(Value::Text(id)) if option.kind == ParamType::Entity && lacks(&id) => {
                    Some(format!("there is no prop or character called {id}"))
                }
                Some(_) => None,
            },
        };
        faults.extend(cause.map(|cause| CastFault::of_part(part, Some(name), cause)));
    }
    for (role, set) in roles.iter().filter_map(|(role, set)| Some((role, set.as_ref()?))) {
        let unset = role.written.options.iter().filter(|it| !it.optional && it.default.is_none());
        for option in unset.filter(|option| !set.contains(&&option.name)) {
            faults.push(CastFault::of_part(
                part,
                Some(&option.name),
                format!("{} needs it to be set", role.written.name),
            ));
        }
    }
    let motives =
        || compiled.roles[first].written.motives.iter().map(|motive| motive.name.as_str());
    for (name, value) in part.motives.iter() {
        if !motives().any(|known| name == known) {
            let hint = did_you_mean(name, motives());
            faults.push(CastFault::of_part(
                part,
                None,
                format!("{} has no motive called {name}; {hint}", part.role),
            ));
        } else if !value.as_number().is_some_and(|level| (0.0..=Motive::FULL).contains(&level)) {
            faults.push(CastFault::of_part(
                part,
                None,
                format!("the motive {name} must start between 0 and 100"),
            ));
        }
    }
    faults
}

/// Each role that changes lead to, with the options that are set by then: `None` if the way there
/// is switched off.
fn reachable_roles<'a>(
    compiled: &'a CompiledCast,
    first: usize,
    part: &'a Part,
) -> Vec<(&'a CompiledRole, Option<Vec<&'a Name>>)> {
    let given = part
        .options
        .iter()
        .filter(|(_, value)| **value != Value::Null)
        .map(|(name, _)| name)
        .collect();
    let mut roles: Vec<(usize, Option<Vec<&Name>>)> = vec![(first, Some(given))];
    let mut next = 0;
    while let Some((index, set)) = roles.get(next).cloned() {
        let role = &compiled.roles[index];
        for cue in &role.cues {
            let CueResponse::Change(change) = cue.response else { continue };
            let change = &role.changes[change];
            let has_default =
                |name| role.written.option(name).is_some_and(|option| option.default.is_some());
            let set = set.clone().filter(|set| {
                cue.needs.iter().all(|name| set.contains(&name) || has_default(name))
            });
            let set = set.map(|set| {
                set.into_iter().chain(change.options.iter().map(|(name, _)| name)).collect()
            });
            if !roles
                .iter()
                .any(|(known, how)| *known == change.role && (how.is_some() || set.is_none()))
            {
                roles.push((change.role, set));
            }
        }
        next += 1;
    }
    roles.into_iter().map(|(index, set)| (&compiled.roles[index], set)).collect()
}
