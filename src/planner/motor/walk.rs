//! Takes one actor to where an order can be carried out, and carries it out there.

use serde::{Deserialize, Serialize};

use super::{
    Inputs,
    ground::{Ground, Leg, Occupant, Walls},
    steer,
};
use crate::{
    game::{
        Call, Context, Entity, Name, Point, Value,
        controls::{Cell, Lattice, Move, Pose, Skill, Stance, Vector, visible_signs},
        stable_hash,
    },
    planner::playbook::Playbook,
};

/// A walk fails once it has come no nearer for as long as it takes to cover this many cells.
const MOST_STEPS_IN_VAIN: f64 = 60.0;
/// How much a hazard at arm's length outweighs the target, off a grid.
const REPULSION: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Walk {
    pub order: Call,
    stage: Stage,
    /// The least distance that was left, and when.
    progress: Option<[f64; 2]>,
    #[serde(skip)]
    pub course: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
enum Stage {
    Going,
    /// A key is down that should take it to the next cell.
    Stepping {
        from: Cell,
        to: Cell,
        since: f64,
        is_contested: bool,
    },
    /// Something that moves got in the way of the last step.
    Jostled,
    Pressing {
        action: Name,
        since: f64,
        signs: Vec<Value>,
        ended: Option<bool>,
    },
    Over(bool),
}

/// An order's skill, as it applies now.
struct Aim<'a> {
    stance: Stance,
    then: Option<&'a Name>,
    patience: Option<f64>,
    actor: &'a Entity,
    entity: Option<&'a Entity>,
    /// The actor's own position where the stance has no target.
    at: Point,
}

impl Walk {
    pub fn new(order: Call) -> Self {
        Self { order, stage: Stage::Going, progress: None, course: Vec::new() }
    }

    pub fn is_pressing(&self, name: &Name) -> bool {
        matches!(&self.stage, Stage::Pressing { action, .. } if action == name)
    }

    pub fn note_press(&mut self, ok: bool) {
        if let Stage::Pressing { ended, .. } = &mut self.stage {
            *ended = Some(ok);
        }
    }

    /// `None` if the target is gone.
    fn aim<'a>(&self, playbook: &'a Playbook, context: &Context<'a>) -> Option<Aim<'a>> {
        let Some(Skill::Go { stance, then, patience }) = &playbook.action(&self.order.name)?.skill else { return None };
        let (actor, target) = (context.actor?, self.order.args.first().filter(|_| stance.has_target()));
        let entity = target.and_then(|target| context.state.entity(target.as_text()?));
        let at = match target {
            Some(target) => target.as_point().or_else(|| entity?.position)?,
            None => actor.position?,
        };
        Some(Aim { stance: *stance, then: then.as_ref(), patience: *patience, actor, entity, at })
    }

    /// Takes in a new state. Says whether the order worked, if it is over.
    pub fn review(&mut self, playbook: &Playbook, context: &Context<'_>, walls: &mut Walls) -> Option<bool> {
        let controls = &context.game.controls;
        let aim = match (&self.stage, self.aim(playbook, context)) {
            (Stage::Over(ok), _) => return Some(*ok),
            // What is picked up or touched may vanish.
            (Stage::Pressing { ended, .. }, None) => return Some(ended.unwrap_or(true)),
            (_, None) => return Some(self.course.len() <= 2),
            (_, Some(aim)) => aim,
        };
        match &mut self.stage {
            Stage::Pressing { since, signs, ended, .. } => {
                return match (ended.take(), aim.patience) {
                    (Some(false), _) => Some(false),
                    (ended, None) => ended,
                    _ if *signs != visible_signs(context.state, aim.actor, aim.entity) => Some(true),
                    (_, Some(patience)) => (context.now - *since > patience).then_some(false),
                };
            }
            Stage::Stepping { from, to, since, is_contested } => {
                let is_overdue = (context.now - *since) * controls.speed >= 0.99 * controls.cell.unwrap_or(0.0);
                if controls.pose_of(aim.actor).is_none_or(|(_, pose)| pose.cell != *from) {
                    self.stage = Stage::Going;
                } else if is_overdue && *is_contested {
                    self.stage = Stage::Jostled;
                } else if is_overdue {
                    walls.add(*from, *to);
                    (self.stage, self.progress) = (Stage::Going, None);
                }
            }
            _ => {}
        }
        let has_arrived = || match controls.pose_of(aim.actor) {
            Some((lattice, pose)) => pose.suits(aim.stance, lattice.cell(aim.at), lattice),
            None => aim.is_within_reach(),
        };
        (aim.then.is_none() && has_arrived()).then_some(true)
    }

    pub fn inputs(&mut self, playbook: &Playbook, context: &Context<'_>, walls: &mut Walls) -> Inputs {
        let Some(aim) = self.aim(playbook, context) else {
            self.stage = Stage::Over(false);
            return Inputs::new();
        };
        let going = match (&self.stage, context.game.controls.pose_of(aim.actor)) {
            (Stage::Pressing { .. }, _) => None,
            (_, Some((lattice, pose))) => self.on_a_grid(playbook, context, &aim, (lattice, pose), walls),
            _ => self.in_the_open(playbook, context, &aim),
        };
        if let Some(inputs) = going {
            return inputs;
        }
        self.course.clear();
        let Some(then) = aim.then else { return Inputs::new() };
        if !self.is_pressing(then) {
            let signs = visible_signs(context.state, aim.actor, aim.entity);
            self.stage = Stage::Pressing { action: then.clone(), since: context.now, signs, ended: None };
        }
        let args = self.order.args.iter().skip(usize::from(aim.stance.has_target())).cloned().collect();
        Inputs::from_iter([Call::new(then, args)])
    }

    /// `None` once it has arrived.
    fn on_a_grid(
        &mut self,
        playbook: &Playbook,
        context: &Context<'_>,
        aim: &Aim<'_>,
        (lattice, pose): (Lattice, Pose),
        walls: &mut Walls,
    ) -> Option<Inputs> {
        let moves = &context.game.controls.moves;
        if let Some(turn) = moves.iter().find(|it| it.turn != 0.0).filter(|_| pose.facing.is_none()) {
            return Some(steer::call_for(playbook, turn));
        }
        let ground = Ground::new(context, lattice, aim.entity, matches!(aim.stance, Stance::Within(0.0)));
        let search = |walls: &Walls| {
            let mut routes = [Occupant::Passable, Occupant::Moving].into_iter();
            routes.find_map(|passing| aim.route(&ground, pose, moves, walls, passing))
        };
        // A step may have failed for a reason that has passed.
        let Some(route) = search(walls).or_else(|| walls.forget().then(|| search(walls))?) else {
            self.stage = Stage::Over(false);
            return Some(Inputs::new());
        };
        let mut leg = *route.first()?;
        self.course =
            [pose].iter().chain(route.iter().map(|(_, pose)| pose)).map(|it| lattice.point(it.cell)).collect();
        self.course.dedup();
        self.note_progress(context, route.len() as f64 * lattice.width, lattice.width);

        let moving_danger = |cell: Cell| ground.danger(cell, |hazard| hazard.moves);
        if moving_danger(pose.cell) == 0.0 && moving_danger(leg.1.cell) > 0.0 {
            self.stage = if self.stage == Stage::Over(false) { Stage::Over(false) } else { Stage::Going };
            return Some(Inputs::new());
        }
        // Two who are in each other's way must not both do the same, so each draws by where it stands.
        let is_blocked = ground.occupant(leg.1.cell) == Some(Occupant::Moving);
        let draw = stable_hash(&format!("{} {:?}", context.now, pose.cell)) as usize >> 8;
        if (is_blocked || self.stage == Stage::Jostled) && draw.is_multiple_of(2) {
            let is_free = |cell: Cell| ground.occupant(cell) <= Some(Occupant::Passable) && !walls.has(pose.cell, cell);
            let asides: Vec<Leg> =
                moves.iter().map(|it| pose.after(it)).enumerate().filter(|(_, it)| is_free(it.cell)).collect();
            let Some(aside) = asides.get(draw / 2 % (asides.len() + 1)) else { return Some(Inputs::new()) };
            leg = *aside;
        }
        let (from, to) = (pose.cell, leg.1.cell);
        let is_same_step = matches!(self.stage, Stage::Stepping { to: known, .. } if known == to);
        if !is_same_step && self.stage != Stage::Over(false) {
            let around = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]]
                .map(|[x, y]: Cell| [to[0].saturating_add(x), to[1].saturating_add(y)]);
            let is_contested = around.iter().any(|cell| ground.occupant(*cell) == Some(Occupant::Moving));
            self.stage =
                if from == to { Stage::Going } else { Stage::Stepping { from, to, since: context.now, is_contested } };
        }
        Some(steer::call_for(playbook, &moves[leg.0]))
    }

    /// As [`Self::on_a_grid`]. It heads for the farthest cell of its route that it can see.
    fn in_the_open(&mut self, playbook: &Playbook, context: &Context<'_>, aim: &Aim<'_>) -> Option<Inputs> {
        let (controls, here) = (&context.game.controls, aim.actor.position.filter(|_| !aim.is_within_reach())?);
        let lattice = Lattice::through(Point::default(), 1.0);
        let ground = Ground::new(context, lattice, aim.entity, true);
        self.course = vec![here];
        if !context.state.terrain().blocked.is_empty() && !ground.is_clear(here, aim.at) {
            let moves = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]].map(|by| Move { by, ..Move::default() });
            let (start, end) = (Pose { cell: here.cell(), facing: None }, aim.at.cell());
            let reach = u32::from(!ground.is_floor(end));
            let left = |pose: Pose| steps_between(pose.cell, end).checked_sub(reach).filter(|left| *left > 0);
            let Some(route) = ground.route(start, &moves, &Walls::default(), Occupant::Fixed, left) else {
                self.stage = Stage::Over(false);
                return Some(Inputs::new());
            };
            let points: Vec<Point> = route.iter().map(|(_, pose)| lattice.point(pose.cell)).collect();
            let in_sight = points.iter().take_while(|point| ground.is_clear(here, **point)).count();
            self.course.extend(&points[in_sight.saturating_sub(1)..]);
        }
        self.course.push(aim.at);
        let length = self.course.windows(2).map(|pair| Vector::between(pair[0], pair[1]).length()).sum();
        self.note_progress(context, length, (length / 20.0).max(controls.speed));

        let mut pull = Vector::between(here, self.course[1]).unit();
        for hazard in &ground.hazards {
            let offset = Vector::between(here, hazard.at);
            let depth = REPULSION * (1.0 - offset.length() / (1.5 * hazard.clearance)).max(0.0);
            // Partly sideways, or one that lies straight ahead would only hold it back.
            let side = offset.rotated(90.0_f64.copysign(offset.cross(pull))).unit();
            pull = pull + (side * 0.5 - offset.unit()) * depth;
        }
        let drift =
            if controls.speed > 0.0 { context.velocity(aim.actor) * (1.0 / controls.speed) } else { Vector::ZERO };
        let sideways = drift - pull.unit() * drift.dot(pull.unit());
        Some(steer::inputs(playbook, context, (pull.unit() - sideways * controls.inertia).unit(), None))
    }

    fn note_progress(&mut self, context: &Context<'_>, left: f64, step: f64) {
        let [_, since] =
            *self.progress.insert(self.progress.filter(|[least, _]| *least <= left).unwrap_or([left, context.now]));
        if (context.now - since) * context.game.controls.speed > MOST_STEPS_IN_VAIN * step {
            self.stage = Stage::Over(false);
        }
    }
}

impl Aim<'_> {
    fn is_within_reach(&self) -> bool {
        let reach = if let Stance::Within(reach) = self.stance { reach } else { f64::INFINITY };
        self.actor.position.is_some_and(|here| Vector::between(here, self.at).length() <= reach)
    }

    fn route(
        &self,
        ground: &Ground<'_>,
        start: Pose,
        moves: &[Move],
        walls: &Walls,
        passing: Occupant,
    ) -> Option<Vec<Leg>> {
        let (lattice, target) = (ground.lattice, ground.lattice.cell(self.at));
        let slack = match self.stance {
            Stance::Within(reach) => (2.0 * reach / lattice.width) as u32,
            Stance::Facing => 1,
            Stance::FacingBeside => 2,
            Stance::FacingFree | Stance::FacingWall => u32::MAX,
        };
        let stride = moves.iter().map(|it| (it.by[0].abs() + it.by[1].abs()) as u32).max().unwrap_or(1).max(1);
        let to = |is_right_ahead: &dyn Fn(Cell, Cell) -> bool| {
            let has_arrived = |pose: Pose| {
                pose.suits(self.stance, target, lattice) && pose.ahead().is_none_or(|it| is_right_ahead(pose.cell, it))
            };
            let left = |pose: Pose| steps_between(pose.cell, target).saturating_sub(slack) / stride;
            ground.route(start, moves, walls, passing, |pose| (!has_arrived(pose)).then(|| left(pose)))
        };
        let is_empty = |cell: Cell| ground.occupant(cell).is_none();
        let is_open = |from: Cell, cell: Cell| ground.is_floor(cell) && !walls.has(from, cell);
        let is_free = |from: Cell, cell: Cell| is_empty(cell) && is_open(from, cell);
        let is_apart = |[x, y]: Cell| {
            [[1, 0], [-1, 0], [0, 1], [0, -1]]
                .into_iter()
                .all(|[dx, dy]: Cell| is_empty([x.saturating_add(dx), y.saturating_add(dy)]))
        };
        match self.stance {
            Stance::Within(_) | Stance::Facing => to(&|_, _| true),
            Stance::FacingBeside => to(&is_free),
            // What is put down beside something may shut it in.
            Stance::FacingFree => to(&|from, cell| is_free(from, cell) && is_apart(cell)).or_else(|| to(&is_free)),
            // With no wall known, going straight on finds one.
            Stance::FacingWall => to(&|from, cell| is_empty(cell) && !is_open(from, cell)).or_else(|| {
                let mut legs = moves.iter().map(|it| start.after(it)).enumerate();
                legs.find(|(_, next)| next.cell != start.cell && is_empty(next.cell)).map(|leg| vec![leg])
            }),
        }
    }
}

fn steps_between(a: Cell, b: Cell) -> u32 {
    a[0].abs_diff(b[0]).saturating_add(a[1].abs_diff(b[1]))
}
