//! Walks an actor into reach of what its action is about, going by what it believes.

use smallvec::SmallVec;

use super::{
    Area, Cell, CharacterId, EventKind, Kind, Stage,
    action::{ResolvedAction, Target},
    engine::Stride,
    floor::Ground,
    thing::Place,
};
use crate::game::{Name, Value};

/// From how many cells one speaks to someone.
const EARSHOT: i32 = 2;
/// How far from a cell that is taken a walk may end.
const LEEWAY: i32 = 4;
/// How many ticks a step takes, for a character whose scene does not say.
const PACE: f64 = 3.0;
/// How often an actor may plan a new route, as when it chases someone, before it gives up.
const MAX_ROUTE_PLANS: u32 = 200;
/// How many rooms an actor looks in for someone before it gives up.
const MAX_ROOMS_SEARCHED: usize = 16;

/// The state of an actor's walk toward its target.
#[derive(Clone, Debug, Default)]
pub(super) struct Navigation {
    /// Last step first.
    pub route: Vec<Cell>,
    /// What the route leads to.
    pub aim: Option<Area>,
    pub plans: u32,
    pub searched: Vec<u32>,
}

pub(super) enum Progress {
    Going,
    Arrived,
    Failed,
}

/// Where an actor wants to be.
#[derive(Clone, Copy)]
struct Aim {
    area: Area,
    reach: i32,
    room: Option<u32>,
    /// Getting there is not arriving: the actor only looks for someone there.
    searching: bool,
}

impl Stage {
    pub(super) fn approach(
        &mut self,
        who: CharacterId,
        action: &ResolvedAction,
        way: &mut Navigation,
    ) -> Progress {
        let body = self.person(who).thing;
        let Place::Floor { cell: here, room } = self.thing(body).place else {
            return Progress::Failed;
        };
        let aim = match (action, action.object()) {
            (ResolvedAction::Walk(Target::Cell(cell)), _) => Some(Aim {
                area: Area::of(*cell),
                reach: 0,
                room: self.shared.floor.room(*cell),
                searching: false,
            }),
            (ResolvedAction::Key(step), _) => {
                self.step_toward(who, here, room, [here[0] + step[0], here[1] + step[1]]);
                return Progress::Going;
            }
            (ResolvedAction::Turn(_), _) | (_, None) => return Progress::Arrived,
            (_, Some(thing)) if thing == body || self.thing(thing).place == Place::In(body) => {
                return Progress::Arrived;
            }
            (ResolvedAction::Give { .. }, Some(thing)) if thing == room => {
                return Progress::Arrived;
            }
            (ResolvedAction::Speak { .. }, Some(thing)) => self.aim_at(who, thing, EARSHOT, way),
            (_, Some(thing)) => self.aim_at(who, thing, 1, way),
        };
        let Some(aim) = aim else { return Progress::Failed };
        let seated = *self.thing(body).value(&self.shared.keys.seat) != Value::Null;
        let within =
            aim.area.reaches(here, aim.reach) && aim.room.is_none_or(|wanted| wanted == room);
        if within
            && !aim.searching
            && (seated || (self.shared.floor.is_clear(here) && !self.is_taken(who, here)))
        {
            return Progress::Arrived;
        }
        let barred = |cell: &Cell| matches!(self.shared.floor.ground(*cell), Ground::Door(door) if self.is_barred(who, door));
        if way.aim != Some(aim.area) || way.route.is_empty() || way.route.iter().any(barred) {
            (way.aim, way.plans) = (Some(aim.area), way.plans + 1);
            match self.plan(who, here, aim).filter(|_| way.plans <= MAX_ROUTE_PLANS) {
                Some(route) if !route.is_empty() => way.route = route,
                Some(_) if !aim.searching => return Progress::Arrived,
                None if !aim.searching => return Progress::Failed,
                _ => {
                    way.searched.extend(aim.room);
                    return Progress::Going;
                }
            }
        }
        if let Some(next) = way.route.pop() {
            self.stride(who, here, room, next);
        }
        Progress::Going
    }

    fn aim_at(
        &self,
        who: CharacterId,
        thing: u32,
        reach: i32,
        way: &mut Navigation,
    ) -> Option<Aim> {
        let known = self.person(who).mind.knows(thing)?;
        match (known.place, self.thing(thing).kind) {
            (Place::Floor { cell, room }, Kind::Room) => {
                Some(Aim { area: Area::of(cell), reach: 0, room: Some(room), searching: false })
            }
            (Place::Floor { cell, room }, kind) => {
                let area = self.area_of(thing).filter(|_| !kind.moves()).unwrap_or(Area::of(cell));
                Some(Aim {
                    area,
                    reach,
                    room: (kind != Kind::Door).then_some(room),
                    searching: false,
                })
            }
            (Place::In(holder), _) => self.aim_at(who, holder, reach, way),
            (Place::Nowhere, Kind::Character) => self.search(who, way),
            (Place::Nowhere, _) => None,
        }
    }

    pub(super) fn area_of(&self, thing: u32) -> Option<Area> {
        self.shared.scene.things[self.thing(thing).piece as usize].area()
    }

    /// The next room in which to look for someone: the nearest that the actor knows, or knows a
    /// door to.
    fn search(&self, who: CharacterId, way: &mut Navigation) -> Option<Aim> {
        let Place::Floor { cell, room } = self.body(who).place else { return None };
        if !way.searched.contains(&room) {
            way.searched.push(room);
        }
        let known = self.person(who).mind.known.iter().map(|known| known.thing);
        let rooms = known.filter(|it| matches!(self.thing(*it).kind, Kind::Room | Kind::Door));
        let rooms =
            rooms.flat_map(|it| self.rooms_of(it)).filter(|room| !way.searched.contains(room));
        let aims = rooms.filter_map(|room| Some((room, self.area_of(room)?)));
        // It keeps to the room that it set out for.
        let cost = |(_, area): &(u32, Area)| {
            (way.aim != Some(Area::of(area.centre())), area.gap(cell).iter().sum::<i32>())
        };
        let (room, area) =
            aims.min_by_key(cost).filter(|_| way.searched.len() < MAX_ROOMS_SEARCHED)?;
        Some(Aim { area: Area::of(area.centre()), reach: 0, room: Some(room), searching: true })
    }

    /// Whether someone else stands at a cell of the actor's room.
    fn is_taken(&self, who: CharacterId, cell: Cell) -> bool {
        let stands = |other: &CharacterId| {
            self.person(*other).task.as_ref().is_none_or(|task| task.way.route.is_empty())
        };
        self.company(who).filter(stands).any(|other| self.body(other).cell() == Some(cell))
    }

    fn is_barred(&self, who: CharacterId, door: u32) -> bool {
        let known = self.person(who).mind.knows(door);
        known.is_some_and(|known| {
            known.entity.attributes.value(&self.shared.keys.locked) == Some(&Value::Bool(true))
        })
    }

    /// A way to a cell within reach, and if it can be, to one where nobody stands.
    fn plan(&self, who: CharacterId, here: Cell, aim: Aim) -> Option<Vec<Cell>> {
        let floor = &self.shared.floor;
        let reaches = aim.reach..=if aim.reach == 0 { LEEWAY } else { aim.reach };
        [true, false].into_iter().find_map(|alone| {
            let fits = |cell: &Cell| {
                floor.is_clear(*cell)
                    && aim.room.is_none_or(|room| floor.room(*cell) == Some(room))
                    && !(alone && self.is_taken(who, *cell))
            };
            let (near, goals) = reaches.clone().find_map(|reach| {
                let near = aim.area.grown(reach);
                let goals: SmallVec<[Cell; 24]> = near
                    .cells()
                    .filter(|cell| aim.area.reaches(*cell, reach))
                    .filter(fits)
                    .collect();
                (!goals.is_empty()).then_some((near, goals))
            })?;
            floor.route(here, near, |cell| goals.contains(&cell), |door| !self.is_barred(who, door))
        })
    }

    /// Where the way is blocked, the actor only turns.
    fn step_toward(&mut self, who: CharacterId, here: Cell, room: u32, next: Cell) {
        let is_open = match self.shared.floor.ground(next) {
            Ground::Door(door) => !self.thing(door).is(&self.shared.keys.locked),
            _ => self.shared.floor.is_clear(next),
        };
        if is_open {
            self.stride(who, here, room, next);
        } else {
            self.change(self.person(who).thing, |keys| &keys.facing, self.facing(here, next));
        }
    }

    fn stride(&mut self, who: CharacterId, here: Cell, room: u32, next: Cell) {
        let body = self.person(who).thing;
        if let Ground::Door(door) = self.shared.floor.ground(next) {
            self.set_open(who, door, true);
        }
        self.stand(who);
        let facing = self.facing(here, next);
        self.things[body as usize].set(&self.shared.keys.facing, facing);
        self.glide(who, here, next);
        let entered = self.shared.floor.room(next).unwrap_or(room);
        if entered == room {
            self.relocate(body, Place::Floor { cell: next, room });
            return self.show(body);
        }
        self.publish(self.event(EventKind::Left, who, Some(room)), self.audience(body));
        let left: SmallVec<[CharacterId; 8]> = self.company(who).collect();
        self.relocate(body, Place::Floor { cell: next, room: entered });
        for witness in left {
            self.note_all(witness, body);
            self.note(witness, entered);
        }
        self.show(body);
        self.look(who);
        self.publish(self.event(EventKind::Entered, who, Some(entered)), self.audience(body));
    }

    pub(super) fn glide(&mut self, who: CharacterId, from: Cell, to: Cell) {
        let pace = self
            .body(who)
            .value(&self.shared.keys.pace)
            .as_number()
            .unwrap_or(PACE)
            .clamp(1.0, 100.0);
        let ticks =
            (if from[0] != to[0] && from[1] != to[1] { pace * 1.4 } else { pace }).round() as u32;
        self.person_mut(who).stride =
            Stride { from, start: self.time, end: self.time.saturating_add(ticks) };
    }

    pub(super) fn facing(&self, from: Cell, to: Cell) -> Name {
        let (keys, across, down) = (&self.shared.keys, to[0] - from[0], to[1] - from[1]);
        match (across.abs() >= down.abs(), across > 0, down > 0) {
            (true, true, _) => keys.east.clone(),
            (true, false, _) => keys.west.clone(),
            (false, _, true) => keys.south.clone(),
            (false, _, false) => keys.north.clone(),
        }
    }
}
