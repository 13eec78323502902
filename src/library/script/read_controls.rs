//! Reads the lines that `controls` writes.

use super::controls::{TYPES, usual_scale, usual_type};
use crate::{
    game::{
        ActionType, Expr, Game, Param, Value,
        controls::{Heading, Movement, Obstacle, Skill, Stance},
        expr::{Parsed, Parser},
        limits,
    },
    library::Setting,
};

pub(super) const LABELS: [&str; 7] =
    ["keys", "channels", "moves", "motion", "heading", "obstacles", "skill"];

/// A line's settings, each with its offset. Each move is a setting of its own, and a speed or an
/// inertia of 0 is none.
pub(super) fn line(parser: &mut Parser<'_>, game: &Game) -> Parsed<Vec<(usize, Setting)>> {
    let label = parser.name("a line of the controls")?;
    if label == "skill" {
        return Ok(vec![(parser.offset(), Setting::Skill(skill_action(parser, game)?))]);
    }
    parser.need(":")?;
    if parser.eat("none") {
        return Ok(Vec::new());
    }
    let items = list(parser, |parser| {
        let offset = parser.offset();
        let setting = match label.as_str() {
            "keys" => Setting::Key(parser.name("an action")?),
            "channels" => return channel(parser),
            "moves" => one_move(parser)
                .map(|own| Setting::Moves { action: own.action.clone(), moves: vec![own] })?,
            "motion" => motion(parser)?,
            "heading" => Setting::Heading(heading(parser)?),
            _ => Setting::Obstacle(obstacle(parser)?),
        };
        let is_none = matches!(setting, Setting::Speed(0.0) | Setting::Inertia(0.0));
        Ok(if is_none { Vec::new() } else { vec![(offset, setting)] })
    })?;
    Ok(items.concat())
}

fn list<T>(parser: &mut Parser<'_>, item: impl Fn(&mut Parser<'_>) -> Parsed<T>) -> Parsed<Vec<T>> {
    let mut items = vec![item(parser)?];
    while parser.eat(",") {
        items.push(item(parser)?);
    }
    Ok(items)
}

/// What follows an opening bracket, with the closing one.
fn bracketed<T>(
    parser: &mut Parser<'_>,
    item: impl Fn(&mut Parser<'_>) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    let items = if parser.sees(0, ")") { Vec::new() } else { list(parser, item)? };
    parser.need(")").map(|()| items)
}

fn number(parser: &mut Parser<'_>) -> Parsed<f64> {
    let refusal = parser.expected("a number");
    match parser.value() {
        Ok(Value::Number(number)) if number.is_finite() => Ok(number),
        _ => Err(refusal),
    }
}

fn amount(parser: &mut Parser<'_>) -> Parsed<f64> {
    let refusal = parser.expected("a number of 0 or more");
    number(parser).ok().filter(|number| *number >= 0.0).ok_or(refusal)
}

fn words(parser: &mut Parser<'_>, words: &str) -> Parsed<()> {
    words.split(' ').try_for_each(|word| parser.need(word))
}

/// Whether an item has further words. If so, and they are none of its own, `usage` says which it
/// has.
fn end_of_item(parser: &Parser<'_>, usage: &str) -> Parsed<()> {
    if parser.is_done() || parser.sees(0, ",") {
        Ok(())
    } else {
        Err(parser.expected(&format!("{usage}, or a comma")))
    }
}

fn channel(parser: &mut Parser<'_>) -> Parsed<Vec<(usize, Setting)>> {
    let channel = parser.name("a channel with its actions, as in: legs (Left, Right)")?;
    parser.need("(")?;
    bracketed(parser, |parser| {
        Ok((
            parser.offset(),
            Setting::Channel { action: parser.name("an action")?, channel: channel.clone() },
        ))
    })
}

fn one_move(parser: &mut Parser<'_>) -> Parsed<Movement> {
    let mut own = Movement { action: parser.name("an action")?, ..Movement::default() };
    if parser.eat("(") {
        own.param = Some(parser.name("a parameter")?);
        own.value = parser.eat(":").then(|| parser.value()).transpose()?;
        parser.need(")")?;
    }
    if parser.eat("[") {
        own.by = [number(parser)?, parser.need(",").and_then(|()| number(parser))?];
        parser.need("]")?;
    }
    loop {
        match ["relative", "facing", "turns"].into_iter().find(|word| parser.eat(word)) {
            Some("relative") => own.relative = true,
            Some("facing") => own.faces = true,
            Some(_) => own.turn = number(parser)?,
            None => {
                return end_of_item(parser, "a direction such as [1, 0], relative, facing, turns")
                    .map(|()| own);
            }
        }
    }
}

fn motion(parser: &mut Parser<'_>) -> Parsed<Setting> {
    match ["grid", "speed", "inertia"].into_iter().find(|word| parser.eat(word)) {
        Some("grid") => number(parser).map(Setting::Cell),
        Some("speed") => number(parser).map(Setting::Speed),
        Some(_) => number(parser).map(Setting::Inertia),
        None => Err(parser.expected("grid, speed or inertia")),
    }
}

fn heading(parser: &mut Parser<'_>) -> Parsed<Heading> {
    let mut own = Heading { attribute: parser.name("an attribute")?, ..Heading::default() };
    if parser.eat("(") {
        let word = |parser: &mut Parser<'_>| {
            let word = match parser.name("a value with its degrees, as in: north: 270") {
                Ok(word) => word,
                Err(refusal) => number(parser).map_err(|_| refusal)?.to_string().as_str().into(),
            };
            Ok((word, parser.need(":").and_then(|()| number(parser))?))
        };
        own.words = bracketed(parser, word)?.into_iter().collect();
    }
    own.scale = if parser.eat("times") { number(parser)? } else { usual_scale(&own) };
    own.offset = if parser.eat("plus") { number(parser)? } else { 0.0 };
    Ok(own)
}

fn obstacle(parser: &mut Parser<'_>) -> Parsed<Obstacle> {
    let mut own = Obstacle { kind: parser.name("a kind of entity")?, ..Obstacle::default() };
    loop {
        match ["moving", "clearance", "passable"].into_iter().find(|word| parser.eat(word)) {
            Some("moving") => own.moves = true,
            Some("clearance") => own.clearance = amount(parser)?,
            Some(_) => {
                own.passable =
                    Some(if parser.eat("if") { parser.expression()? } else { Expr::constant(true) })
            }
            None => return end_of_item(parser, "moving, clearance, passable").map(|()| own),
        }
    }
}

/// What the script does not say of a skill stays as the game has it.
fn skill_action(parser: &mut Parser<'_>, game: &Game) -> Parsed<ActionType> {
    let name = parser.name("the skill's name")?;
    parser.need("(")?;
    let written = bracketed(parser, |parser| {
        let (offset, name) = (parser.offset(), parser.name("a parameter")?);
        if !parser.eat(":") {
            return Ok((offset, name, None));
        }
        let kind = TYPES.iter().find(|(word, _)| parser.eat(word));
        Ok((
            offset,
            name,
            Some(
                kind.ok_or_else(|| parser.expected("entity, position, number, text or boolean"))?.1,
            ),
        ))
    })?;
    parser.need(":")?;
    let skill = skill(parser)?;
    let known =
        game.action(&name).filter(|action| action.skill.is_some()).cloned().unwrap_or_default();
    let mut params = Vec::new();
    for (index, (offset, name, kind)) in written.into_iter().enumerate() {
        limits::PARAMETERS.check(index + 1).map_err(|error| (offset, error.cause().to_string()))?;
        let kind = kind.or(usual_type(&skill).filter(|_| index == 0));
        let kind = kind.ok_or_else(|| (offset, format!("give its type, as in {name}: number")))?;
        let same = known.params.iter().find(|param| param.name == name && param.kind == kind);
        params.push(same.cloned().unwrap_or_else(|| Param::new(name, kind)));
    }
    let about =
        if known.skill.as_ref() == Some(&skill) { known.about.clone() } else { String::new() };
    Ok(ActionType { name, params, about, skill: Some(skill), held: None, channel: None, ..known })
}

fn skill(parser: &mut Parser<'_>) -> Parsed<Skill> {
    let stance = match ["steer", "go", "face"].into_iter().find(|word| parser.eat(word)) {
        Some("steer") => return Ok(Skill::Steer),
        Some("go") if parser.eat("within") => {
            let reach = amount(parser)?;
            words(parser, "of it").map(|()| Stance::Within(reach))?
        }
        Some("go") => words(parser, "to it").map(|()| Stance::Within(0.0))?,
        Some(_) if parser.eat("it") => Stance::Facing,
        Some(_) if parser.sees(1, "wall") => {
            words(parser, "a wall").map(|()| Stance::FacingWall)?
        }
        Some(_) => {
            words(parser, "a free cell")?;
            if parser.eat("beside") {
                parser.need("it").map(|()| Stance::FacingBeside)?
            } else {
                Stance::FacingFree
            }
        }
        None => {
            return Err(parser
                .expected("what it does, such as: go to it, go within 2 of it, face it, steer"));
        }
    };
    let then = parser
        .eat(",")
        .then(|| parser.need("then").and_then(|()| parser.name("an action")))
        .transpose()?;
    let patience = parser
        .eat("for")
        .then(|| words(parser, "up to").and_then(|()| amount(parser)))
        .transpose()?;
    Ok(Skill::Go { stance, then, patience })
}
