//! The Guard pattern written by hand as a bonsai-bt tree, to be as fast as that can fairly be.
//!
//! Each level of priority is a loop of its own, and all run side by side. A leaf whose level does
//! not have the guard stays running, which is how an interrupted sequence resumes, and no subtree
//! is built anew until its loop goes round.

use bonsai_bt::{
    Action as Leaf, ActionArgs, BT, Behavior, Event, Failure, RUNNING, Select, Sequence, Status,
    Success, UpdateArgs, WaitForever, WhenAll, While,
};
use playact::internal::game::{Action, Entity, Metric, Name, Point, Tick, Value};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

use super::world::{GUARDS_A_POST, Names};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Level {
    Ambient,
    Talk,
    Answer,
    Warn,
    Attack,
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pastime {
    Patrol,
    Rest,
    Check,
    Talk,
}

#[derive(Clone, Copy, Debug)]
enum Node {
    /// Runs until this level is cued.
    Await(Level),
    Release(Level),
    Choose,
    Chose(Pastime),
    AddToMotives([f64; 3]),
    Propose,
    /// Runs until the partner has finished its turn.
    Attend,
    PassTurn,
    Do(Level, Task),
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Stroll,
    Leave,
    Turn,
    Sit,
    Use,
    Strike,
    Gesture(&'static str),
    Say(&'static str),
    Pause(u32),
}

/// Duty, tiredness and threat.
const RATES: [f64; 3] = [0.3, 0.05, 0.08];
const SHIFT: f64 = 1e6;

struct Blackboard {
    id: Name,
    seat: Name,
    post: Names,
    /// Attribute names and kinds, made once.
    words: [Name; 4],
    random: SmallRng,
    motives: [f64; 3],
    pastime: Pastime,
    cued: [bool; 6],
    /// The level whose action is under way, and whether that has ended.
    acting: Option<(Level, bool)>,
    paused_for: u32,
    stranger: Option<Name>,
    stranger_is_near: bool,
    has_the_turn: bool,
    talks_again_at: f64,
}

pub struct Guard(BT<Node, Blackboard>);

fn tree() -> Behavior<Node> {
    use self::{Level::*, Node::*, Task::*};
    let steps = |level: Level, tasks: &[Task]| {
        tasks.iter().map(move |task| Leaf(Do(level, *task))).collect::<Vec<_>>()
    };
    let pastime = |pastime, tasks: &[Task], effects| {
        Sequence(
            [vec![Leaf(Chose(pastime))], steps(Ambient, tasks), vec![Leaf(AddToMotives(effects))]]
                .concat(),
        )
    };
    let forever = |body| While(Box::new(WaitForever), body);
    let latent = |level, tasks: &[Task], threat| {
        let end = vec![Leaf(AddToMotives([0.0, 0.0, threat])), Leaf(Release(level))];
        forever([vec![Leaf(Await(level))], steps(level, tasks), end].concat())
    };
    let turn = |line| {
        [vec![Leaf(Attend)], steps(Talk, &[Say(line), Gesture("shrug")]), vec![Leaf(PassTurn)]]
            .concat()
    };
    let leg = [Stroll, Turn, Pause(20), Gesture("nod")];
    WhenAll(vec![
        latent(Level::Leave, &[Task::Leave], 0.0),
        latent(Attack, &[Strike, Say("Stop, thief!"), Strike], 100.0),
        latent(Warn, &[Say("Stand back from there!"), Gesture("frown")], 40.0),
        latent(Answer, &[Say("Move along, please.")], 0.0),
        forever(
            [
                vec![Leaf(Await(Talk))],
                turn("Cold one today."),
                turn("Rain by nightfall."),
                vec![Leaf(Release(Talk))],
            ]
            .concat(),
        ),
        forever(vec![
            Leaf(Choose),
            Select(vec![
                pastime(Pastime::Patrol, &[leg, leg].concat(), [-40.0, 10.0, 0.0]),
                pastime(Pastime::Rest, &[Sit, Pause(80), Gesture("smile")], [0.0, -70.0, 0.0]),
                pastime(Pastime::Check, &[Use, Gesture("point"), Use], [-10.0, 0.0, -70.0]),
                Leaf(Propose),
            ]),
        ]),
    ])
}

impl Guard {
    pub fn new(number: usize, post: &Names) -> Self {
        let blackboard = Blackboard {
            id: post.guards[number % GUARDS_A_POST].clone(),
            seat: post.seats[number % GUARDS_A_POST].clone(),
            post: post.clone(),
            words: ["character", "look", "feeling", "inside"].map(Name::from),
            random: SmallRng::seed_from_u64(number as u64),
            motives: [60.0, 10.0, 20.0],
            pastime: Pastime::Patrol,
            cued: [true, false, false, false, false, false],
            acting: None,
            paused_for: 0,
            stranger: None,
            stranger_is_near: false,
            has_the_turn: false,
            talks_again_at: 0.0,
        };
        Self(BT::new(tree(), blackboard))
    }
}

pub fn decide(guards: &mut [Guard], posts: &[Tick]) -> Vec<Action> {
    let (mut actions, update) = (Vec::new(), Event::from(UpdateArgs { dt: 1.0 }));
    for (pair, tick) in guards.chunks_exact_mut(GUARDS_A_POST).zip(posts) {
        for indices in [[0, 1], [1, 0]] {
            let Ok([Guard(guard), Guard(mate)]) = pair.get_disjoint_mut(indices) else { continue };
            if let Some(chest) = guard.blackboard_mut().sense(tick) {
                let mate = mate.blackboard_mut();
                guard.tick(
                    &update,
                    &mut |leaf: ActionArgs<'_, Event, Node>, blackboard: &mut Blackboard| {
                        blackboard
                            .run(*leaf.action, mate, (tick.time, chest), &mut actions)
                            .map_or(RUNNING, |status| (status, leaf.dt))
                    },
                );
            }
        }
    }
    actions
}

impl Blackboard {
    /// Sets the cues, and returns where the container is.
    fn sense(&mut self, tick: &Tick) -> Option<Point> {
        let ([character, look, feeling, inside], state) = (&self.words, &tick.state);
        let (me, chest) = (state.entity(&self.id)?, state.entity(&self.post.container)?.position?);
        let is_stranger = |other: &&Entity| {
            other.attributes.value(look) != me.attributes.value(look)
                && !other
                    .attributes
                    .value(feeling)
                    .and_then(Value::as_number)
                    .is_some_and(|feeling| feeling > 0.0)
        };
        let is_near = |other: &&Entity| {
            other.position.is_some_and(|at| Metric::Straight.between(at, chest) <= 2.0)
        };
        let near = state.of_kind(Some(character)).filter(is_near).find(is_stranger);
        if near.is_some() != std::mem::replace(&mut self.stranger_is_near, near.is_some())
            && let Some(stranger) = near
        {
            (self.cued[Level::Warn as usize], self.stranger) = (true, Some(stranger.id.clone()));
        }
        for event in &tick.events {
            let text = |name| event.get(name).and_then(Value::as_text);
            let by = text("by").and_then(|id| state.entity(id));
            self.cued[Level::Attack as usize] |= text("thing") == Some(&self.post.item);
            self.cued[Level::Answer as usize] |=
                text("to") == Some(&self.id) && by.iter().any(is_stranger);
        }
        let kept_in =
            state.entity(&self.post.item).and_then(|item| item.attributes.value(inside)?.as_text());
        self.cued[Level::Leave as usize] |=
            kept_in != Some(&self.post.container) || tick.time >= SHIFT;
        if let Some((_, ended)) = &mut self.acting {
            *ended |= tick.ended.iter().any(|it| it.actor == self.id);
        }
        self.add_to_motives(RATES);
        Some(chest)
    }

    fn add_to_motives(&mut self, effects: [f64; 3]) {
        for (motive, effect) in self.motives.iter_mut().zip(effects) {
            *motive = (*motive + effect).clamp(0.0, 100.0);
        }
    }

    fn has(&self, level: Level) -> bool {
        !self.cued[level as usize + 1..].contains(&true)
    }

    /// `None` while it runs.
    fn run(
        &mut self,
        node: Node,
        mate: &mut Self,
        (now, chest): (f64, Point),
        actions: &mut Vec<Action>,
    ) -> Option<Status> {
        match node {
            Node::Await(level) => self.cued[level as usize].then_some(())?,
            Node::Release(level) => self.cued[level as usize] = false,
            Node::Choose if self.has(Level::Ambient) => {
                let [duty, tiredness, threat] = self.motives;
                let may_talk =
                    duty < 50.0 && now >= self.talks_again_at && mate.has(Level::Ambient);
                let appeals = [
                    15.0 + 0.7 * duty,
                    tiredness - 0.2 * threat,
                    threat,
                    if may_talk { 40.0 } else { 0.0 },
                ];
                let weights = appeals.map(|appeal: f64| appeal.max(0.0).powi(4));
                let mut left = self.random.random::<f64>() * weights.iter().sum::<f64>();
                let drawn = weights.iter().position(|weight| {
                    left -= weight;
                    left < 0.0
                });
                self.pastime = [Pastime::Patrol, Pastime::Rest, Pastime::Check, Pastime::Talk]
                    [drawn.unwrap_or(0)];
            }
            Node::Choose => return None,
            Node::Chose(pastime) => {
                return Some(if self.pastime == pastime { Success } else { Failure });
            }
            Node::AddToMotives(effects) => self.add_to_motives(effects),
            Node::Propose => {
                (self.cued[Level::Talk as usize], mate.cued[Level::Talk as usize]) = (true, true);
                (self.has_the_turn, mate.has_the_turn, self.talks_again_at) =
                    (true, false, now + 620.0);
            }
            Node::Attend => self.has_the_turn.then_some(())?,
            Node::PassTurn => (self.has_the_turn, mate.has_the_turn) = (false, true),
            Node::Do(level, _)
                if !self.has(level) || (level == Level::Talk && !mate.has(level)) =>
            {
                return None;
            }
            Node::Do(_, Task::Pause(time)) => {
                self.paused_for = (self.paused_for + 1) % (time + 1);
                (self.paused_for == 0).then_some(())?;
            }
            Node::Do(level, task) => match self.acting {
                Some((acting, true)) if acting == level => self.acting = None,
                Some((acting, false)) if acting == level => return None,
                _ => {
                    let other = self
                        .stranger
                        .clone()
                        .filter(|_| level != Level::Talk)
                        .unwrap_or_else(|| mate.id.clone());
                    actions.extend(self.action(task, other, chest));
                    self.acting = Some((level, false));
                    return None;
                }
            },
        }
        Some(Success)
    }

    fn action(&mut self, task: Task, other: Name, chest: Point) -> Option<Action> {
        let mut aside = || (6.0 * self.random.random::<f64>() - 3.0).round();
        let (name, param, value): (_, _, Value) = match task {
            Task::Stroll => ("Walk", "to", Point::new(chest.x + aside(), chest.y + aside()).into()),
            Task::Leave => ("Walk", "to", self.post.room.clone().into()),
            Task::Turn => ("Turn", "toward", chest.into()),
            Task::Sit => ("Sit", "seat", self.seat.clone().into()),
            Task::Use => ("Use", "thing", self.post.container.clone().into()),
            Task::Strike => ("Strike", "target", other.into()),
            Task::Gesture(gesture) => ("Animate", "gesture", gesture.into()),
            Task::Say(line) => {
                return Some(Action::new(&self.id, "Speak").with("to", other).with("text", line));
            }
            Task::Pause(_) => return None,
        };
        Some(Action::new(&self.id, name).with(param, value))
    }
}
