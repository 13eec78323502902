//! A scout, a guard and a medic march from camp to camp, each at their own pace, and none moves on
//! until all are there.
//!
//! The scout surveys each camp, the guard fights off ambushes, and the medic heals. No
//! demonstration shows a loss.

use playact::{Action, Annotated, Ended, Entity, State, Tick};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::level::{Level, Size, steps, text};

/// Each role with its steps a tick, and the action that it alone can do.
const ROLES: [(&str, i32, &str); 3] =
    [("scout", 3, "Survey"), ("guard", 2, "Fight"), ("medic", 1, "Heal")];
const TICKS_A_FIGHT: u32 = 10;
const NIGHTFALL: u32 = 1000;

pub struct Squad {
    time: u32,
    members: Vec<Member>,
    /// In the order of the road. The squad starts at the first, and the last is the market.
    camps: Vec<Camp>,
    bandits: Vec<(String, [i32; 2])>,
    /// Who will be lost, and when.
    loss: Option<(&'static str, u32)>,
    ended: Vec<Ended>,
    faults: Vec<String>,
}

/// A member has its role for an id.
struct Member {
    role: &'static str,
    pace: i32,
    craft: &'static str,
    position: [i32; 2],
    /// The last camp that it came to.
    reached: usize,
    wounded: bool,
    doing: Option<Action>,
    /// The ticks that it has spent at its action's target.
    effort: u32,
}

struct Camp {
    id: String,
    position: [i32; 2],
    visited: bool,
    surveyed: bool,
    /// Where bandits lie hidden until someone comes.
    ambush: Vec<[i32; 2]>,
    /// The role that their trap catches.
    victim: Option<&'static str>,
}

fn target(action: &Action) -> &str {
    action.args.iter().next().map_or("", |(param, _)| text(action, param))
}

impl Squad {
    #[must_use]
    pub fn losing(self, role: &'static str, time: u32) -> Self {
        Self { loss: Some((role, time)), ..self }
    }

    /// The first camp that some member has yet to reach.
    fn next_camp(&self) -> Option<&Camp> {
        self.camps.get(self.members.iter().map(|member| member.reached).min()? + 1)
    }

    fn has(&self, role: &str) -> bool {
        self.members.iter().any(|member| member.role == role)
    }

    /// The demonstrator's action for an idle member, as its name, parameter, target and goal.
    fn choice<'a>(&'a self, member: &Member) -> Option<[&'a str; 4]> {
        let camp = &self.camps[member.reached];
        let bandit =
            self.bandits.iter().min_by_key(|(_, position)| steps(member.position, *position));
        match (member.role, bandit, self.members.iter().find(|mate| mate.wounded)) {
            ("scout", ..) if !camp.surveyed => Some(["Survey", "camp", &camp.id, "Chart"]),
            ("guard", Some((bandit, _)), _) => Some(["Fight", "bandit", bandit, "Defeat"]),
            ("medic", _, Some(mate)) => Some(["Heal", "patient", mate.role, "Mend"]),
            _ => self
                .next_camp()
                .filter(|next| next.id != camp.id)
                .map(|next| ["March", "to", &next.id, "Gather"]),
        }
    }

    /// Walks a member towards its action's target and acts there. Once the action is over, says
    /// whether it worked.
    fn pursue(&mut self, who: usize, action: &Action, state: &State) -> Option<bool> {
        let member = &mut self.members[who];
        let able = action.name == "March" || action.name == member.craft;
        let Some(there) = state.find(target(action)).and_then(|it| it.position).filter(|_| able)
        else {
            return Some(false);
        };
        let there = there.cell();
        for _ in 0..member.pace {
            let axis = usize::from(member.position[0] == there[0]);
            member.position[axis] += (there[axis] - member.position[axis]).signum();
        }
        member.effort += u32::from(member.position == there);
        let needed = if action.name == "Fight" { TICKS_A_FIGHT } else { 1 };
        (member.effort >= needed).then(|| self.finish(who, action).is_some())
    }

    /// `None` if the target is of the wrong kind.
    fn finish(&mut self, who: usize, action: &Action) -> Option<()> {
        let camp = self.camps.iter().position(|camp| camp.id == target(action));
        match action.name.as_str() {
            "March" => self.arrive(who, camp?),
            "Survey" => self.camps[camp?].surveyed = true,
            "Fight" => drop(
                self.bandits.remove(self.bandits.iter().position(|(id, _)| id == target(action))?),
            ),
            _ => self.members.iter_mut().find(|mate| mate.role == target(action))?.wounded = false,
        }
        Some(())
    }

    fn arrive(&mut self, who: usize, order: usize) {
        let (member, camp) = (&mut self.members[who], &mut self.camps[order]);
        (member.reached, camp.visited) = (order, true);
        member.wounded |= camp.victim.take_if(|role| *role == member.role).is_some();
        let bandit = |(number, position)| (format!("bandit{order}{number}"), position);
        self.bandits.extend(camp.ambush.drain(..).enumerate().map(bandit));
    }
}

impl Level for Squad {
    const GAME: &str = "squad";
    const GAME_FILE: &str = include_str!("squad.game.json");
    const GOAL: &str = "ReachMarket()";

    fn new(seed: u64, size: Size) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (market, breadth) = if size == Size::Small { (5, 14) } else { (9, 24) };
        let camp = |order: i32| {
            let [x, y] = [order * 5 + random.random_range(0..3), random.random_range(0..breadth)];
            let on_the_road = order != 0 && order != market;
            let bandits = if on_the_road { random.random_range(0..3) } else { 0 };
            let victim = (bandits > 0).then(|| ROLES[random.random_range(0..ROLES.len())].0);
            let ambush = (0..bandits)
                .map(|_| [x + random.random_range(-3..=3), y + random.random_range(1..=4)]);
            let id = format!("camp{order}");
            Camp {
                id,
                position: [x, y],
                visited: order == 0,
                surveyed: !on_the_road,
                ambush: ambush.collect(),
                victim,
            }
        };
        let camps: Vec<Camp> = (0..=market).map(camp).collect();
        let position = camps[0].position;
        let member = |(role, pace, craft)| Member {
            role,
            pace,
            craft,
            position,
            reached: 0,
            wounded: false,
            doing: None,
            effort: 0,
        };
        let members = ROLES.map(member).into();
        Self {
            time: 0,
            members,
            camps,
            bandits: Vec::new(),
            loss: None,
            ended: Vec::new(),
            faults: Vec::new(),
        }
    }

    fn observe(&self) -> Tick {
        let at = |id: &str, kind, [x, y]: [i32; 2]| Entity::new(id, kind).at(x, y);
        let members = self.members.iter().map(|member| {
            let entity = at(member.role, member.role, member.position).with("mine", true);
            entity.with("reached", &*self.camps[member.reached].id).with("wounded", member.wounded)
        });
        let camps = self.camps.iter().enumerate().map(|(order, camp)| {
            let entity = at(&camp.id, "camp", camp.position)
                .with("order", order as u32)
                .with("visited", camp.visited);
            entity.with("surveyed", camp.surveyed).with("market", order + 1 == self.camps.len())
        });
        let bandits = self.bandits.iter().map(|(id, position)| at(id, "bandit", *position));
        let mut tick = Tick::new(self.time, State::new(members.chain(camps).chain(bandits)));
        tick.ended.clone_from(&self.ended);
        tick
    }

    fn demonstrate(&self) -> Vec<Annotated> {
        let order = |member: &Member| {
            let [name, param, target, goal] = self.choice(member)?;
            let action = Action::new(member.role, name).with(param, target);
            Some(Annotated::new(action).serving(Self::GOAL).serving(format!("{goal}({target})")))
        };
        self.members.iter().filter(|member| member.doing.is_none()).filter_map(order).collect()
    }

    fn begin(&mut self, action: &Action) {
        if action.name == "March" && self.next_camp().is_none_or(|next| next.id != target(action)) {
            self.faults.push(format!(
                "at {} the {} left the squad for {}",
                self.time,
                action.actor,
                target(action)
            ));
        }
        for member in self.members.iter_mut().filter(|member| action.actor == member.role) {
            (member.doing, member.effort) = (Some(action.clone()), 0);
        }
    }

    fn cancel(&mut self, actor: &str) {
        for member in self.members.iter_mut().filter(|member| member.role == actor) {
            member.doing = None;
        }
    }

    fn step(&mut self) {
        let state = self.observe().state;
        self.time += 1;
        self.ended.clear();
        self.members.retain(|member| self.loss != Some((member.role, self.time)));
        for who in 0..self.members.len() {
            let Some(action) = self.members[who].doing.take() else { continue };
            match self.pursue(who, &action, &state) {
                Some(worked) => self.ended.push(Ended::new(&action.actor, worked)),
                None => self.members[who].doing = Some(action),
            }
        }
    }

    fn is_over(&self) -> bool {
        self.next_camp().is_none() || self.time >= NIGHTFALL
    }

    fn faults(&self) -> Vec<String> {
        let undone = [
            (self.next_camp().is_some(), "the squad did not reach the market"),
            (
                self.has("scout") && self.camps.iter().any(|camp| !camp.surveyed),
                "the scout left a camp unsurveyed",
            ),
            (self.has("guard") && !self.bandits.is_empty(), "the guard left bandits on the road"),
            (
                self.has("medic") && self.members.iter().any(|member| member.wounded),
                "the medic left a wound",
            ),
        ];
        self.faults
            .iter()
            .cloned()
            .chain(undone.iter().filter(|(so, _)| *so).map(|(_, fault)| fault.to_string()))
            .collect()
    }
}
