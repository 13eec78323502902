//! One tick of a troupe, and how its characters evaluate formulas during it.

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use smallvec::SmallVec;

use super::{
    Beat, Happening, Outcome, Troupe,
    character::{Character, Circumstances, Presence},
    idle::Until,
    spatial::{Circle, NearbyEntities},
};
use crate::{
    cast::compiled::{CompiledCast, CompiledFormula, CompiledRole, NameSource},
    game::{
        Call, Context, Doing, Ended, Entity, Name, ParamType, Tick, Value,
        expr::{Bound, Datum},
    },
    library::Library,
    planner::Decision,
};

/// One tick of a troupe. In its methods, `me` is the index of a character.
pub(super) struct TroupeTick<'a> {
    pub troupe: &'a mut Troupe,
    pub compiled: &'a CompiledCast,
    pub library: &'a Library,
    pub common: &'a Tick,
    /// What each character goes by.
    pub views: &'a [&'a Tick],
    pub now: f64,
    /// The time of the tick before.
    pub before: f64,
    /// Decides `roll` and `random` in this tick's conditions.
    seed: u64,
    /// Those who may have to resume or choose, or be given another action.
    touched: Vec<usize>,
    pub decision: Decision,
    /// What the characters are doing. It is left empty unless some condition asks.
    pub team: Vec<Doing>,
}

impl<'a> TroupeTick<'a> {
    pub fn new(
        troupe: &'a mut Troupe,
        compiled: &'a CompiledCast,
        library: &'a Library,
        common: &'a Tick,
        views: &'a [&'a Tick],
        before: f64,
    ) -> Self {
        let (now, seed, touched, decision) =
            (common.time, troupe.planner.next_seed(), Vec::new(), Decision::default());
        let team = match compiled.reads_team {
            true => troupe.characters.iter().filter_map(doing).collect(),
            false => Vec::new(),
        };
        Self {
            troupe,
            compiled,
            library,
            common,
            views,
            now,
            before,
            seed,
            touched,
            decision,
            team,
        }
    }

    /// Shows those who decide later in this tick what a character is now doing.
    #[inline]
    pub fn update_team(&mut self, me: usize) {
        if self.compiled.reads_team {
            let character = &self.troupe.characters[me];
            self.team.retain(|other| other.actor != character.id);
            self.team.extend(doing(character));
        }
    }

    pub fn decide(mut self) -> Decision {
        for ended in &self.common.ended {
            if let Some(me) = self.troupe.index_by_actor.get(&ended.actor) {
                self.end_action(*me as usize, ended);
            }
        }
        let recipients = self.recipients();
        let (awake, mut cued, mut with_motor) = (self.wake(), Vec::new(), Vec::new());
        for me in &awake {
            self.update_presence(*me);
        }
        for me in awake {
            // Noted here, since in a crowd each pass over the characters misses the cache.
            with_motor.extend(self.troupe.characters[me].motor.is_some().then_some(me));
            if self.troupe.characters[me].presence == Presence::Here {
                self.notice(me, &recipients);
                self.continue_behavior(me);
                cued.extend((!self.troupe.characters[me].pending.is_empty()).then_some(me));
            }
        }
        for me in &cued {
            self.touch(*me);
        }
        for me in cued {
            self.respond(me);
        }
        self.resume_or_choose();
        for me in with_motor {
            self.touch(me);
        }
        self.tell_the_game();
        self.decision.fallback = self.troupe.planner.take_fallbacks();
        self.decision
    }

    /// The characters that cannot be skipped in this tick.
    fn wake(&mut self) -> Vec<usize> {
        let Troupe { idle_caches, characters, spatial, .. } = &mut *self.troupe;
        let own = |me: usize| Some(self.views[me]).filter(|view| !std::ptr::eq(*view, self.common));
        let mut awake = Vec::with_capacity(idle_caches.len());
        for (me, cache) in idle_caches.iter_mut().enumerate() {
            if !cache.can_skip(self.now, own(me), spatial) {
                cache.wake(&characters[me].id, &self.views[me].state, own(me).is_some());
                awake.push(me);
            }
        }
        awake
    }

    /// A character's own entity, in the state that it goes by.
    #[inline]
    pub fn body(&self, me: usize) -> Option<&'a Entity> {
        Some(self.views[me].state.entities().get(self.troupe.idle_caches[me].body? as usize)?)
    }

    /// What a character knows to be in a circle.
    #[inline]
    pub fn search(&mut self, me: usize, kind: Option<&Name>, circle: Circle) -> NearbyEntities<'a> {
        match self.views[me] {
            view if std::ptr::eq(view, self.common) => {
                self.troupe.spatial.search(&view.state, kind, circle)
            }
            view => circle.search(&view.state, kind),
        }
    }

    /// Takes in whether a character is in the state, and any new part or dismissal that the game
    /// asked for.
    fn update_presence(&mut self, me: usize) {
        let (view, body) = (self.views[me], self.body(me));
        if !std::ptr::eq(view, self.common) {
            for ended in &view.ended {
                self.end_action(me, ended);
            }
        }
        self.follow_inputs(me);
        if let Some(requested_part) = self.troupe.characters[me].requested_part.take() {
            self.abandon_all(me);
            let character = &mut self.troupe.characters[me];
            character.told.take_if(|_| body.is_none());
            character.motor.take_if(|_| body.is_none());
            match requested_part.and_then(|part| Character::new(&part, self.compiled)) {
                Some(new) => {
                    *character = Character {
                        told: character.told.take(),
                        motor: character.motor.take(),
                        taken_over: character.taken_over,
                        ..new
                    }
                }
                None => {
                    character.presence = Presence::Dismissed;
                    self.troupe.index_by_actor.remove(&character.id);
                }
            }
        }
        match (self.troupe.characters[me].presence, body) {
            (Presence::Awaited, Some(body)) => {
                let character = &mut self.troupe.characters[me];
                (character.presence, character.motives_at, character.id) =
                    (Presence::Here, self.now, body.id.clone());
                let role = character.role as usize;
                self.take_role(me, role, Vec::new());
            }
            (Presence::Away, Some(_)) => self.troupe.characters[me].presence = Presence::Here,
            (Presence::Here, None) => {
                self.abandon_all(me);
                let character = &mut self.troupe.characters[me];
                (character.presence, character.told, character.motor) =
                    (Presence::Away, None, None);
            }
            _ => {}
        }
    }

    fn end_action(&mut self, me: usize, ended: &Ended) {
        let character = &mut self.troupe.characters[me];
        let is_over = |told: &mut Call| ended.only.as_ref().is_none_or(|only| *only == told.name);
        let is_own = character.id == ended.actor && character.motor.is_none();
        let Some(action) = character.told.take_if(|told| is_own && is_over(told)) else { return };
        if let Some(goal_run) = character.stack.last_mut().and_then(|top| top.goal_run.as_mut()) {
            goal_run.end_action(ended.ok);
        }
        self.note_end(me, ended, &action);
    }

    pub fn note_end(&mut self, me: usize, ended: &Ended, action: &Call) {
        let character = &mut self.troupe.characters[me];
        (self.troupe.idle_caches[me].behavior_until, self.troupe.idle_caches[me].action_ended) =
            (Until::default(), true);
        if let Some(history) = &mut character.history
            && ended.ok
            && self.compiled.remembered.contains(&action.name)
        {
            history.completed(self.now, &ended.actor, action);
            history.forget(&self.views[me].state);
        }
    }

    /// Those who have waited longest choose first, so that nobody always loses a partner to the
    /// same other.
    fn resume_or_choose(&mut self) {
        let mut idle = self.touched.clone();
        idle.retain(|me| {
            self.troupe.characters[*me].stack.last().is_none_or(|top| top.interrupted_at.is_some())
        });
        let chose_at = |me: &usize| self.troupe.characters[*me].chose_at;
        idle.sort_unstable_by(|a, b| chose_at(a).total_cmp(&chose_at(b)).then(a.cmp(b)));
        for me in &idle {
            self.resume(*me);
        }
        for me in idle {
            let character = &self.troupe.characters[me];
            if character.is_free() && character.stack.is_empty() {
                self.choose(me);
            }
        }
    }

    fn tell_the_game(&mut self) {
        self.touched.sort_unstable();
        for me in &std::mem::take(&mut self.touched) {
            self.troupe.idle_caches[*me].touched = false;
            self.troupe.idle_caches[*me].behavior_until =
                self.behavior_idle_until(*me).map_or_else(Until::default, Until);
            self.troupe.idle_caches[*me].must_wake |=
                !self.troupe.characters[*me].pending.is_empty();
            if self.give_inputs(*me) {
                continue;
            }
            let Character { id, stack, told, .. } = &mut self.troupe.characters[*me];
            let running = stack.last().filter(|top| top.interrupted_at.is_none());
            let wanted = running.and_then(|top| top.goal_run.as_ref()?.action());
            if wanted != told.as_ref() {
                match wanted {
                    Some(action) => {
                        self.decision.actions.push(self.troupe.planner.action_for(id, action))
                    }
                    None => self.decision.cancel.push(id.clone()),
                }
                *told = wanted.cloned();
            }
        }
    }

    #[inline]
    pub fn role(&self, me: usize) -> &'a CompiledRole {
        &self.compiled.roles[self.troupe.characters[me].role as usize]
    }

    /// Marks a character as one that may need a new behavior or action in this tick.
    #[inline]
    pub fn touch(&mut self, me: usize) {
        self.touched.extend(
            (!std::mem::replace(&mut self.troupe.idle_caches[me].touched, true)).then_some(me),
        );
    }

    pub fn report(
        &mut self,
        me: usize,
        event: Beat,
        name: &Name,
        with: Option<Name>,
        outcome: Option<Outcome>,
    ) {
        let actor = self.troupe.characters[me].id.clone();
        self.troupe.happenings.push(Happening {
            time: self.now,
            actor,
            event,
            name: name.clone(),
            with,
            outcome,
        });
        self.touch(me);
    }

    /// The world as this character knows it, with its options.
    #[inline]
    pub fn context(&self, me: usize) -> Context<'_> {
        let character = &self.troupe.characters[me];
        Context {
            params: &character.options,
            actor: self.body(me),
            team: &self.team,
            history: character.history.as_deref(),
            now: self.now,
            metric: self.library.nearest,
            ..Context::new(&self.library.game, &self.views[me].state)
        }
    }

    #[inline]
    pub fn eval<T>(
        &self,
        me: usize,
        formula: &CompiledFormula,
        (circumstances, seed): (Option<&Circumstances>, u64),
        read: impl for<'b> FnOnce(&Context<'b>, Datum<'b>) -> T,
    ) -> T {
        let context = Context { chosen: circumstances.map(|it| &it.who), seed, ..self.context(me) };
        if formula.names.is_empty() {
            return read(&context, context.eval(&formula.expr));
        }
        let (character, mut random) = (&self.troupe.characters[me], SmallRng::seed_from_u64(seed));
        let bound = |(name, source): &(Name, NameSource)| match source {
            NameSource::Option => character.option(name).cloned(),
            NameSource::Motive(index) => Some(Bound::new(
                name,
                ParamType::Number,
                &character.motive(self.role(me), *index, self.now).into(),
            )),
            NameSource::Partner => {
                Some(Bound::new(name, ParamType::Entity, &circumstances?.partner.clone().into()))
            }
            NameSource::Event => {
                circumstances?.event.iter().find(|bound| bound.name == *name).cloned()
            }
            NameSource::Roll => {
                Some(Bound::new(name, ParamType::Number, &random.random::<f64>().into()))
            }
        };
        let params: SmallVec<[Bound; 4]> = formula.names.iter().filter_map(bound).collect();
        let context = Context { params: &params, ..context };
        read(&context, context.eval(&formula.expr))
    }

    #[inline]
    pub fn holds(
        &self,
        me: usize,
        condition: Option<&CompiledFormula>,
        circumstances: Option<&Circumstances>,
    ) -> bool {
        let seed = self.seed.wrapping_add(me as u64);
        condition
            .is_none_or(|formula| self.eval(me, formula, (circumstances, seed), |_, it| it.holds()))
    }

    #[inline]
    pub fn amount(&self, me: usize, formula: &CompiledFormula) -> Option<f64> {
        self.eval(me, formula, (None, 0), |_, amount| amount.number())
            .filter(|amount| amount.is_finite())
    }

    pub fn value(
        &mut self,
        me: usize,
        formula: &CompiledFormula,
        kind: ParamType,
        given: Option<&Circumstances>,
    ) -> Option<Value> {
        let seed = self.troupe.planner.next_seed();
        self.eval(me, formula, (given, seed), |context, datum| context.argument(kind, &datum))
    }
}

fn doing(character: &Character) -> Option<Doing> {
    let running = character.stack.last().filter(|top| top.interrupted_at.is_none())?;
    running.goal_run.as_ref()?.doing(&character.id)
}
