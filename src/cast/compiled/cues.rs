//! Compiles cues, and sorts out which of them can be cached.

use super::{
    CompiledCue, CompiledRole, CueResponse, CueTrigger,
    compiler::{CompileResult, Compiler, require},
    formula::Scope,
};
use crate::{
    cast::{Cue, CueKind, Role},
    game::{Expr, ParamType, did_you_mean},
};

pub(super) fn of(role: &Role) -> impl Iterator<Item = &Cue> {
    role.behaviors
        .iter()
        .flat_map(|behavior| &behavior.cue)
        .chain(role.changes.iter().map(|change| &change.cue))
}

pub(super) fn scope_of(cue: &Cue) -> Scope {
    let event = cue.said.is_some() || cue.event.is_some();
    Scope { who: event || cue.near.is_some(), partner: false, event }
}

impl CompiledRole {
    /// Works out which cues are cacheable, and which options those depend on.
    pub(super) fn classify_cues(&mut self) {
        for (index, cue) in self.cues.iter_mut().enumerate() {
            let (formulas, moves) = match &cue.trigger {
                CueTrigger::Said(_) | CueTrigger::Event(_) | CueTrigger::Finished(_) => continue,
                CueTrigger::Range { centre, within, .. } => ([Some(centre), Some(within)], true),
                CueTrigger::After(time) => ([Some(time), cue.condition.as_ref()], false),
                CueTrigger::Every(time) => ([Some(time), None], false),
                CueTrigger::Condition => ([cue.condition.as_ref(), None], false),
            };
            let names_one = matches!(cue.trigger, CueTrigger::Range { who: Some(_), .. });
            cue.cacheable =
                !names_one && formulas.iter().flatten().all(|formula| formula.cacheable);
            self.polled_cues.extend((moves || !cue.cacheable).then_some(index));
            for formula in formulas.into_iter().flatten().filter(|formula| formula.cacheable) {
                formula.expr.walk(&mut |part| match part {
                    Expr::Name(name) if !self.watched_options.contains(name) => {
                        self.watched_options.push(name.clone())
                    }
                    _ => {}
                });
            }
        }
    }
}

impl Compiler<'_> {
    pub fn cue(
        &mut self,
        cue: &Cue,
        role: &Role,
        response: CueResponse,
    ) -> CompileResult<CompiledCue> {
        let kinds = cue.kinds();
        require(
            kinds.len() < 2,
            "a cue has only one of said, event, near, after, every and finished",
        )?;
        let has_range = cue.within.is_some() || cue.kind.is_some() || cue.who.is_some();
        require(
            !has_range || kinds == [CueKind::Range],
            "within, kind and who belong to a cue with near",
        )?;
        let trigger = self.trigger(cue, role)?;
        let condition =
            cue.condition.as_ref().map(|it| self.formula(it, role, scope_of(cue))).transpose()?;
        Ok(CompiledCue {
            written: cue.clone(),
            trigger,
            condition,
            response,
            cacheable: true,
            needs: self.needs.clone(),
        })
    }

    fn trigger(&mut self, cue: &Cue, role: &Role) -> CompileResult<CueTrigger> {
        let alone = Scope::default();
        Ok(match cue {
            Cue { said: Some(phrases), .. } => {
                let examples: Vec<_> =
                    phrases.iter().map(|phrase| self.lexicon.meanings_of(phrase, &[])).collect();
                require(
                    examples.iter().all(|meanings| !meanings.is_empty()),
                    "an example phrase has no words",
                )?;
                CueTrigger::Said(examples)
            }
            Cue { event: Some(event), .. } => {
                require(!event.trim().is_empty(), "its cue needs the name of an event")?;
                CueTrigger::Event(event.clone())
            }
            Cue { near: Some(centre), within, who, .. } => CueTrigger::Range {
                centre: self.value(centre, ParamType::Position, role, alone)?,
                within: self.amount(
                    "its range",
                    within.as_ref().ok_or("a cue with near needs within")?,
                    role,
                )?,
                who: who
                    .as_ref()
                    .map(|who| self.value(who, ParamType::Entity, role, alone))
                    .transpose()?,
            },
            Cue { after: Some(time), .. } => {
                CueTrigger::After(self.amount("its time", time, role)?)
            }
            Cue { every: Some(time), .. } => {
                require(time.as_number() != Some(0.0), "its time must be more than 0")?;
                CueTrigger::Every(self.amount("its time", time, role)?)
            }
            Cue { finished: Some(name), .. } => {
                let names = || role.behaviors.iter().map(|behavior| behavior.name.as_str());
                let unknown = format!(
                    "the role has no behavior called {name}; {}",
                    did_you_mean(name, names())
                );
                require(names().any(|known| name == known), &unknown)?;
                CueTrigger::Finished(name.clone())
            }
            Cue { condition: Some(_), .. } => CueTrigger::Condition,
            _ => {
                return Err(
                    "a cue needs one of said, event, near, after, every, finished and if".into()
                );
            }
        })
    }
}
