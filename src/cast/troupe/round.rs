//! One tick of a troupe, and how its characters evaluate formulas during it.

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use smallvec::SmallVec;

use super::{
    Beat, Happening, Outcome, Troupe,
    character::{Character, Circumstances, Presence},
    chart::{Circle, Found},
};
use crate::{
    cast::repertoire::{Playable, Repertoire, Source, Term},
    game::{
        Call, Context, Ended, Entity, Name, ParamType, Tick, Value,
        expr::{Bound, Datum},
    },
    library::Library,
    planner::Decision,
};

/// A character is named by its place, as `me`.
pub(super) struct Round<'a> {
    pub troupe: &'a mut Troupe,
    pub repertoire: &'a Repertoire,
    pub library: &'a Library,
    pub common: &'a Tick,
    /// What each character goes by.
    pub views: &'a [&'a Tick],
    pub now: f64,
    /// The time of the tick before.
    pub before: f64,
    /// Decides `roll` and `random` in this tick's conditions.
    luck: u64,
    /// Those who may have to resume or choose, or be given another action.
    touched: Vec<usize>,
    pub decision: Decision,
}

impl<'a> Round<'a> {
    pub fn new(
        troupe: &'a mut Troupe,
        repertoire: &'a Repertoire,
        library: &'a Library,
        common: &'a Tick,
        views: &'a [&'a Tick],
        before: f64,
    ) -> Self {
        let (now, luck, touched, decision) =
            (common.time, troupe.coach.luck(), Vec::new(), Decision::default());
        Self { troupe, repertoire, library, common, views, now, before, luck, touched, decision }
    }

    pub fn play(mut self) -> Decision {
        for ended in &self.common.ended {
            if let Some(me) = self.troupe.places.get(&ended.actor) {
                self.end_action(*me as usize, ended);
            }
        }
        let audience = self.audience();
        let (awake, mut cued) = (self.wake(), Vec::new());
        for me in &awake {
            self.attend(*me);
        }
        for me in awake.iter().copied() {
            if self.troupe.characters[me].presence == Presence::Here {
                self.notice(me, &audience);
                self.carry_on(me);
                cued.extend((!self.troupe.characters[me].pending.is_empty()).then_some(me));
            }
        }
        for me in &cued {
            self.touch(*me);
        }
        for me in cued {
            self.respond(me);
        }
        self.fill_idleness();
        for me in awake {
            if self.troupe.characters[me].motor.is_some() {
                self.touch(me);
            }
        }
        self.tell_the_game();
        self.decision.fallback = self.troupe.coach.take_fallbacks();
        self.decision
    }

    /// Those whose lull is over.
    fn wake(&mut self) -> Vec<usize> {
        let Troupe { lulls, characters, chart, .. } = &mut *self.troupe;
        let own = |me: usize| Some(self.views[me]).filter(|view| !std::ptr::eq(*view, self.common));
        let awake: Vec<usize> =
            (0..lulls.len()).filter(|me| !lulls[*me].lasts(self.now, own(*me), chart)).collect();
        for me in &awake {
            lulls[*me].wake(&characters[*me].id, &self.views[*me].state, own(*me).is_some());
        }
        awake
    }

    /// A character's own entity, in the state that it goes by.
    #[inline]
    pub fn body(&self, me: usize) -> Option<&'a Entity> {
        Some(self.views[me].state.entities().get(self.troupe.lulls[me].body? as usize)?)
    }

    /// What a character knows to be in a circle.
    #[inline]
    pub fn search(&mut self, me: usize, kind: Option<&Name>, circle: Circle) -> Found<'a> {
        match self.views[me] {
            view if std::ptr::eq(view, self.common) => {
                self.troupe.chart.search(&view.state, kind, circle)
            }
            view => circle.search(&view.state, kind),
        }
    }

    /// Follows a character's comings and goings, and what the game asked for it.
    fn attend(&mut self, me: usize) {
        let (view, body) = (self.views[me], self.body(me));
        if !std::ptr::eq(view, self.common) {
            for ended in &view.ended {
                self.end_action(me, ended);
            }
        }
        self.follow_inputs(me);
        if let Some(order) = self.troupe.characters[me].order.take() {
            self.abandon_all(me);
            let character = &mut self.troupe.characters[me];
            character.told.take_if(|_| body.is_none());
            character.motor.take_if(|_| body.is_none());
            match order.and_then(|part| Character::new(&part, self.repertoire)) {
                Some(new) => {
                    *character = Character {
                        told: character.told.take(),
                        motor: character.motor.take(),
                        lent: character.lent,
                        ..new
                    }
                }
                None => {
                    character.presence = Presence::Dismissed;
                    self.troupe.places.remove(&character.id);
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
        if let Some(pursuit) = character.stack.last_mut().and_then(|top| top.pursuit.as_mut()) {
            pursuit.end_action(ended.ok);
        }
        self.note_end(me, ended, &action);
    }

    pub fn note_end(&mut self, me: usize, ended: &Ended, action: &Call) {
        let character = &mut self.troupe.characters[me];
        (self.troupe.lulls[me].behavior_until, self.troupe.lulls[me].action_ended) = (None, true);
        if let Some(history) = &mut character.history
            && ended.ok
            && self.repertoire.remembered.contains(&action.name)
        {
            history.completed(self.now, &ended.actor, action);
            history.forget(&self.views[me].state);
        }
    }

    /// Those who have waited longest choose first, so that nobody always loses a partner to the same other.
    fn fill_idleness(&mut self) {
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
            self.troupe.lulls[*me].touched = false;
            self.troupe.lulls[*me].behavior_until = self.untroubled_until(*me);
            self.troupe.lulls[*me].alert |= !self.troupe.characters[*me].pending.is_empty();
            if self.give_inputs(*me) {
                continue;
            }
            let Character { id, stack, told, .. } = &mut self.troupe.characters[*me];
            let running = stack.last().filter(|top| top.interrupted_at.is_none());
            let wanted = running.and_then(|top| top.pursuit.as_ref()?.action());
            if wanted != told.as_ref() {
                match wanted {
                    Some(action) => {
                        self.decision.actions.push(self.library.game.action_for(id, action))
                    }
                    None => self.decision.cancel.push(id.clone()),
                }
                *told = wanted.cloned();
            }
        }
    }

    #[inline]
    pub fn role(&self, me: usize) -> &'a Playable {
        &self.repertoire.roles[self.troupe.characters[me].role as usize]
    }

    #[inline]
    pub fn touch(&mut self, me: usize) {
        self.touched
            .extend((!std::mem::replace(&mut self.troupe.lulls[me].touched, true)).then_some(me));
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
        term: &Term,
        (circumstances, luck): (Option<&Circumstances>, u64),
        read: impl for<'b> FnOnce(&Context<'b>, Datum<'b>) -> T,
    ) -> T {
        let context = Context { chosen: circumstances.map(|it| &it.who), luck, ..self.context(me) };
        if term.names.is_empty() {
            return read(&context, context.eval(&term.expr));
        }
        let (character, mut dice) = (&self.troupe.characters[me], SmallRng::seed_from_u64(luck));
        let bound = |(name, source): &(Name, Source)| match source {
            Source::Option => character.option(name).cloned(),
            Source::Motive(place) => Some(Bound::new(
                name,
                ParamType::Number,
                &character.motive(self.role(me), *place, self.now).into(),
            )),
            Source::Partner => {
                Some(Bound::new(name, ParamType::Entity, &circumstances?.partner.clone().into()))
            }
            Source::Event => circumstances?.event.iter().find(|bound| bound.name == *name).cloned(),
            Source::Roll => Some(Bound::new(name, ParamType::Number, &dice.random::<f64>().into())),
        };
        let params: SmallVec<[Bound; 4]> = term.names.iter().filter_map(bound).collect();
        let context = Context { params: &params, ..context };
        read(&context, context.eval(&term.expr))
    }

    #[inline]
    pub fn holds(
        &self,
        me: usize,
        condition: Option<&Term>,
        circumstances: Option<&Circumstances>,
    ) -> bool {
        let luck = self.luck.wrapping_add(me as u64);
        condition.is_none_or(|term| self.eval(me, term, (circumstances, luck), |_, it| it.holds()))
    }

    #[inline]
    pub fn amount(&self, me: usize, term: &Term) -> Option<f64> {
        self.eval(me, term, (None, 0), |_, amount| amount.number())
            .filter(|amount| amount.is_finite())
    }

    pub fn value(
        &mut self,
        me: usize,
        term: &Term,
        kind: ParamType,
        given: Option<&Circumstances>,
    ) -> Option<Value> {
        let luck = self.troupe.coach.luck();
        self.eval(me, term, (given, luck), |context, datum| context.argument(kind, &datum))
    }
}
