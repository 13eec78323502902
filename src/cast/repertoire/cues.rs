use super::{
    Alert, Playable, Response, Trigger,
    compile::{Compiled, Compiler, require},
    term::Company,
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

pub(super) fn company_of(cue: &Cue) -> Company {
    let event = cue.said.is_some() || cue.event.is_some();
    Company { who: event || cue.near.is_some(), partner: false, event }
}

impl Playable {
    pub(super) fn sort_cues(&mut self) {
        for (place, alert) in self.alerts.iter_mut().enumerate() {
            let (terms, moves) = match &alert.trigger {
                Trigger::Said(_) | Trigger::Event(_) | Trigger::Finished(_) => continue,
                Trigger::Range { place, within, .. } => ([Some(place), Some(within)], true),
                Trigger::After(time) => ([Some(time), alert.condition.as_ref()], false),
                Trigger::Every(time) => ([Some(time), None], false),
                Trigger::Condition => ([alert.condition.as_ref(), None], false),
            };
            let names_one = matches!(alert.trigger, Trigger::Range { who: Some(_), .. });
            alert.steady = !names_one && terms.iter().flatten().all(|term| term.steady);
            self.restless.extend((moves || !alert.steady).then_some(place));
            for term in terms.into_iter().flatten().filter(|term| term.steady) {
                term.expr.walk(&mut |part| match part {
                    Expr::Name(name) if !self.anchored.contains(name) => {
                        self.anchored.push(name.clone())
                    }
                    _ => {}
                });
            }
        }
    }
}

impl Compiler<'_> {
    pub fn alert(&mut self, cue: &Cue, role: &Role, response: Response) -> Compiled<Alert> {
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
            cue.condition.as_ref().map(|it| self.term(it, role, company_of(cue))).transpose()?;
        Ok(Alert {
            written: cue.clone(),
            trigger,
            condition,
            response,
            steady: true,
            needs: self.needs.clone(),
        })
    }

    fn trigger(&mut self, cue: &Cue, role: &Role) -> Compiled<Trigger> {
        let alone = Company::default();
        Ok(match cue {
            Cue { said: Some(phrases), .. } => {
                let gists: Vec<_> =
                    phrases.iter().map(|phrase| self.lexicon.gist(phrase, &[])).collect();
                require(
                    gists.iter().all(|gist| !gist.is_empty()),
                    "an example phrase has no words",
                )?;
                Trigger::Said(gists)
            }
            Cue { event: Some(event), .. } => {
                require(!event.trim().is_empty(), "its cue needs the name of an event")?;
                Trigger::Event(event.clone())
            }
            Cue { near: Some(place), within, who, .. } => Trigger::Range {
                place: self.value(place, ParamType::Position, role, alone)?,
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
            Cue { after: Some(time), .. } => Trigger::After(self.amount("its time", time, role)?),
            Cue { every: Some(time), .. } => {
                require(time.as_number() != Some(0.0), "its time must be more than 0")?;
                Trigger::Every(self.amount("its time", time, role)?)
            }
            Cue { finished: Some(name), .. } => {
                let names = || role.behaviors.iter().map(|behavior| behavior.name.as_str());
                let unknown = format!(
                    "the role has no behavior called {name}; {}",
                    did_you_mean(name, names())
                );
                require(names().any(|known| name == known), &unknown)?;
                Trigger::Finished(name.clone())
            }
            Cue { condition: Some(_), .. } => Trigger::Condition,
            _ => {
                return Err(
                    "a cue needs one of said, event, near, after, every, finished and if".into()
                );
            }
        })
    }
}
