//! What can happen in a scene, offered by name as the conditions of plot points.

use crate::{
    drama::{DramaFile, file::Room},
    game::{Expr, Name, expr::Operator},
    sandbox::stage::{Area, Kind, Piece, Scene},
};

use super::story::prose_name;

/// Something that the player can bring about on the stage.
#[derive(Clone)]
pub struct PlotEvent {
    /// As "Bob takes the cake".
    pub words: String,
    /// For its plot point, as `take_cake`.
    pub name: String,
    pub when: Expr,
    /// What the player goes for, and the manager can hide or move.
    pub thing: Option<Name>,
    /// The label of the room in which it happens.
    pub room: Option<String>,
}

/// In the order of the scene's things.
pub fn plot_events(scene: &Scene, player: &Name) -> Vec<PlotEvent> {
    let Some(player) = scene.piece(player) else { return Vec::new() };
    let mut events = Vec::new();
    for piece in scene.things.iter().filter(|piece| piece.id != player.id) {
        let (it, hero) = (Expr::constant(piece.id.clone()), Expr::constant(player.id.clone()));
        let is = |left: Expr, right: &Expr| Some(left.binary(Operator::Equal, right.clone()));
        let is_carried = piece.inside.as_ref() == Some(&player.id);
        let mut add = |(verb, verbs): (&str, &str), when: Option<Expr>| {
            let called = prose_name(piece).replace(piece.title(), &scene.label(piece));
            events.extend(when.map(|when| PlotEvent {
                words: format!("{} {verbs} {called}", player.title()),
                name: format!("{verb}_{}", piece.title().to_lowercase().replace(' ', "_")),
                when,
                thing: (!matches!(piece.kind, Kind::Room | Kind::Door)).then(|| piece.id.clone()),
                room: room_of(scene, piece).map(|room| scene.label(room)),
            }));
        };
        match piece.kind {
            Kind::Room if room_of(scene, player) != Some(piece) => {
                add(("enter", "enters"), is(hero.dot("room"), &it))
            }
            Kind::Prop if !is_carried && piece.purpose.is_none() => {
                add(("take", "takes"), is(it.clone().dot("holder"), &hero))
            }
            Kind::Door | Kind::Container if !piece.open && !piece.lidless => {
                add(("open", "opens"), Some(it.clone().dot("open")))
            }
            Kind::Character if piece.attributes.get("foe") == Some(&true.into()) => {
                add(("defeat", "defeats"), Some(it.clone().dot("down")))
            }
            Kind::Character => add(
                ("meet", "meets"),
                format!("distance({hero}, {it}) < 2 and {hero}.room == {it}.room").parse().ok(),
            ),
            _ => {}
        }
        if let Some(purpose) = &piece.purpose {
            let toggled = purpose.toggle.as_ref().map(|name| {
                let was_on = piece.attributes.value(name) == Some(&true.into());
                if was_on { it.clone().dot(name).negated() } else { it.clone().dot(name) }
            });
            let set =
                || {
                    purpose.set.iter().next().and_then(|(name, value)| {
                        is(it.clone().dot(name), &Expr::Const(value.clone()))
                    })
                };
            add(("use", "uses"), toggled.or_else(set));
        }
    }
    events
}

fn room_of<'a>(scene: &'a Scene, piece: &'a Piece) -> Option<&'a Piece> {
    if piece.kind == Kind::Room {
        return Some(piece);
    }
    let holder = piece.inside.as_ref().and_then(|id| scene.piece(id));
    room_at(scene, holder.unwrap_or(piece).at?)
}

fn room_at(scene: &Scene, cell: [i32; 2]) -> Option<&Piece> {
    let covers = |area: Area| area.is_valid() && area.contains(cell);
    scene.of_kind(Kind::Room).find(|room| room.area().is_some_and(covers))
}

/// Gives a drama that has no map the scene's rooms and doors, and the player's room as its start.
pub fn fill_rooms(file: &mut DramaFile, scene: &Scene, player: &Name) {
    if !file.rooms.is_empty() {
        return;
    }
    let rooms: Vec<(&Piece, Area)> = scene
        .of_kind(Kind::Room)
        .filter_map(|it| Some((it, it.area().filter(|it| it.is_valid())?)))
        .collect();
    // A room's square is the number of rooms that lie wholly before it in a row, along each axis.
    let square = |area: Area| {
        [0, 1].map(|axis| {
            let mut before: Vec<Area> = rooms
                .iter()
                .map(|it| it.1)
                .filter(|it| it.at[axis] + it.size[axis] <= area.at[axis])
                .collect();
            before.sort_by_key(|it| it.at[axis] + it.size[axis]);
            let (mut count, mut end) = (0.0, i32::MIN);
            for it in before {
                if it.at[axis] >= end {
                    (count, end) = (count + 1.0, it.at[axis] + it.size[axis]);
                }
            }
            count
        })
    };
    for (piece, area) in &rooms {
        let at = Some(square(*area)).filter(|at| file.rooms.iter().all(|it| it.at != Some(*at)));
        file.rooms.push(Room { name: scene.label(piece), at, doors: Vec::new() });
    }
    for [x, y] in scene.of_kind(Kind::Door).filter_map(|door| door.at) {
        for sides in [
            [[x.saturating_sub(1), y], [x.saturating_add(1), y]],
            [[x, y.saturating_sub(1)], [x, y.saturating_add(1)]],
        ] {
            let [Some(from), Some(to)] =
                sides.map(|cell| file.room(&scene.label(room_at(scene, cell)?)))
            else {
                continue;
            };
            if from != to && !super::drama::has_door(file, from, to) {
                let name = file.rooms[to].name.clone();
                file.rooms[from].doors.push(name);
            }
        }
    }
    file.start = scene.piece(player).and_then(|it| room_of(scene, it)).map(|it| scene.label(it));
}
