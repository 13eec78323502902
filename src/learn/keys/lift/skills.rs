//! Adds a skill for each way in which the demonstrator approached things. A skill is an action that
//! Playact carries out itself.

use super::{
    arrivals::{Arrival, TargetCandidate, salience},
    skill_for, stride,
};
use crate::{
    game::{
        ActionType, Game, Name, Param, ParamType,
        controls::{Skill, Stance},
    },
    learn::{
        grouped,
        keys::{controls::rounded, track::Track, unused_name},
        median, quantile, share,
    },
};

/// An action is done at things where at least this share of its presses had one in the same stance.
const AT_THINGS: f64 = 0.7;

type Pressed<'a> = (&'a Track<'a>, &'a Arrival);

pub(super) fn add(game: &mut Game, tracks: &[Track<'_>], arrivals: &[Vec<Arrival>]) {
    let all = || {
        tracks
            .iter()
            .zip(arrivals)
            .flat_map(|(track, own)| own.iter().map(move |arrival| (track, arrival)))
    };
    let presses = all()
        .filter_map(|(track, it)| Some((track.presses[it.press?].call.name.clone(), (track, it))));
    for (action, own) in grouped(presses) {
        let patience = patience(&action, &own);
        for stance in stances(game, &own) {
            add_one(game, stance, Some(&action), patience, ParamType::Entity);
        }
    }
    let is_plain_walk = |(track, arrival): &Pressed<'_>| {
        let then = arrival.press.map(|press| &track.presses[press].call.name);
        then.is_none()
            || arrival.candidates.iter().all(|candidate| skill_for(game, candidate, then).is_none())
    };
    let stops = all()
        .filter(is_plain_walk)
        .filter_map(|(_, it)| it.stops.iter().rev().max_by_key(|it| it.salience));
    let (at_positions, at_things): (Vec<&TargetCandidate>, Vec<&TargetCandidate>) =
        stops.partition(|stop| stop.salience == 0);
    let stride = median(tracks.iter().map(|track| stride(game, track)).collect());
    // Off a grid, nobody stops at an exact position.
    let least = if game.controls.cell.is_some() { 0.0 } else { rounded(0.75 * stride, 2) };
    let reach =
        down_to_two_digits(quantile(at_things.iter().filter_map(|it| distance(it)).collect(), 0.0))
            .max(least);
    for (stops, reach, kind) in
        [(at_things, reach, ParamType::Entity), (at_positions, least, ParamType::Position)]
    {
        if !stops.is_empty() {
            add_one(game, Stance::Within(reach), None, None, kind);
        }
    }
}

fn distance(candidate: &TargetCandidate) -> Option<f64> {
    if let Stance::Within(distance) = candidate.stance { Some(distance) } else { None }
}

fn down_to_two_digits(number: f64) -> f64 {
    let rounded = rounded(number, 2);
    if rounded > number { self::rounded(0.94 * number, 2) } else { rounded }
}

/// The stances in which an action was given: at most one toward entities, and those for putting
/// something down.
fn stances(game: &Game, presses: &[Pressed<'_>]) -> Vec<Stance> {
    let has = |(_, arrival): &Pressed<'_>, stance: Stance| {
        arrival.candidates.iter().any(|it| it.stance == stance)
    };
    let is_put_down = |it: &Pressed<'_>| has(it, Stance::FacingFree) || has(it, Stance::FacingWall);
    let (put_down, others): (Vec<Pressed<'_>>, Vec<Pressed<'_>>) =
        presses.iter().partition(|it| is_put_down(it));
    let count = |stance: Stance| put_down.iter().filter(|it| has(it, stance)).count();
    let mut stances = match (count(Stance::FacingFree), count(Stance::FacingWall)) {
        (0, 0) => Vec::new(),
        (free, wall) if wall > free => vec![Stance::FacingWall],
        _ => [Stance::FacingFree, Stance::FacingBeside]
            .into_iter()
            .filter(|it| count(*it) > 0)
            .collect(),
    };
    let best = |(_, arrival): &Pressed<'_>, stance: Stance| {
        let suits = |it: &&TargetCandidate| match (distance(it), stance) {
            (Some(distance), Stance::Within(reach)) => distance <= reach,
            _ => it.stance == stance,
        };
        arrival.candidates.iter().filter(suits).rev().max_by_key(|it| it.salience).cloned()
    };
    let possible = match game.controls.cell {
        Some(width) => vec![Stance::Facing, Stance::Within(0.0), Stance::Within(width * 1.001)],
        None => vec![Stance::Within(f64::INFINITY)],
    };
    let is_usual = |stance: &Stance| share(&others, |it| best(it, *stance).is_some()) >= AT_THINGS;
    // A wider stance is preferred only if it covers more entities that the press changed.
    let merit = |stance: &Stance| {
        others
            .iter()
            .filter_map(|it| best(it, *stance))
            .filter(|it| it.salience >= salience::CHANGED)
            .count()
    };
    let at_things = possible.into_iter().filter(is_usual).rev().max_by_key(merit);
    stances.extend(at_things.map(|stance| match (stance, game.controls.cell) {
        (Stance::Within(reach), Some(width)) => Stance::Within(reach.min(width)),
        (Stance::Within(_), None) => Stance::Within(rounded(
            median(others.iter().filter_map(|it| distance(&best(it, stance)?)).collect()),
            2,
        )),
        _ => stance,
    }));
    stances
}

/// How long the demonstrator usually kept pressing before something changed. `None` where that
/// cannot be seen.
fn patience(action: &Name, presses: &[Pressed<'_>]) -> Option<f64> {
    let mut waits = Vec::new();
    for (track, arrival) in presses.iter().filter(|(_, arrival)| arrival.shows) {
        let counted = |index: usize| {
            presses.iter().any(|it| std::ptr::eq(it.0, *track) && it.1.press == Some(index))
        };
        let is_in_vain =
            |index: &usize| track.presses[*index].call.name == *action && !counted(*index);
        let first =
            (0..arrival.press?).rev().take_while(is_in_vain).last().unwrap_or(arrival.press?);
        waits.push(
            track.time(track.presses[arrival.press?].end - 1)
                - track.time(track.presses[first].start),
        );
    }
    (waits.len() == presses.len()).then(|| rounded(quantile(waits, 0.9), 2))
}

fn add_one(
    game: &mut Game,
    stance: Stance,
    then: Option<&Name>,
    patience: Option<f64>,
    kind: ParamType,
) {
    let target = Some(if kind == ParamType::Position {
        crate::game::Point::default().into()
    } else {
        "".into()
    });
    if skill_for(game, &TargetCandidate { stance, target, salience: 0 }, then).is_some() {
        return;
    }
    let (name, about) = match (then, stance) {
        (None, _) if kind == ParamType::Position => {
            ("GoToPlace".into(), "Walks to a place.".into())
        }
        (None, _) if game.goal(&"GoTo".into()).is_some() => {
            ("WalkTo".into(), "Walks to something.".into())
        }
        (None, _) => ("GoTo".into(), "Walks to something.".into()),
        (Some(then), Stance::Within(_) | Stance::Facing) => {
            (format!("{then}At"), format!("Walks to something, and gives {then} there."))
        }
        (Some(then), Stance::FacingBeside) => (
            format!("{then}Beside"),
            format!("Faces a free cell beside something, and gives {then}."),
        ),
        (Some(then), Stance::FacingFree) => {
            (format!("{then}Aside"), format!("Faces a free cell out of the way, and gives {then}."))
        }
        (Some(then), Stance::FacingWall) => (
            format!("{then}AtWall"),
            format!("Faces a cell that cannot be entered, and gives {then}."),
        ),
    };
    let passed_on = then
        .and_then(|then| game.action(then))
        .map(|action| action.params.clone())
        .unwrap_or_default();
    let own = unused_name(if kind == ParamType::Position { "place" } else { "thing" }, |name| {
        passed_on.iter().any(|it| it.name == *name)
    });
    let params =
        stance.has_target().then(|| Param::new(own, kind)).into_iter().chain(passed_on).collect();
    let name = unused_name(&name, |name| game.action(name).is_some() || game.goal(name).is_some());
    let skill = Some(Skill::Go { stance, then: then.cloned(), patience });
    game.actions.push(ActionType { name, about, params, skill, ..ActionType::default() });
}
