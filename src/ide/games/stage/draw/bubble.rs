//! Names and speech bubbles, which lie over everything else.

use egui::{Color32, Pos2, Rect, Vec2, pos2, vec2};

use super::{INK, PAPER, SHADOW, StageEntity, darker};
use crate::{
    ide::{
        picture::{Drawing, Figure},
        theme::Tokens,
    },
    sandbox::stage::GESTURES,
};

const NAME_SIZE: f32 = 0.46;
/// In ems, as is the next.
const LEADING: f32 = 1.22;
const WIDEST_LINE: f32 = 13.0;
const MOST_LINES: usize = 6;

/// About how many ems wide text is. A picture is laid out with no font at hand.
pub fn width_of(text: &str) -> f32 {
    let width = |letter: char| match letter {
        ' ' | 'i' | 'l' | 'j' | 'I' | '.' | ',' | '\'' | '!' | ':' | ';' => 0.28,
        'f' | 't' | 'r' => 0.38,
        'm' | 'w' | 'M' | 'W' => 0.88,
        '\u{2e80}'.. => 1.0,
        _ if letter.is_uppercase() => 0.7,
        _ => 0.59,
    };
    text.chars().map(width).sum()
}

fn wrapped(text: &str) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in text.split_whitespace() {
        if !line.is_empty() && width_of(&line) + width_of(word) > WIDEST_LINE {
            lines.push(std::mem::take(&mut line));
        }
        line.extend((!line.is_empty()).then_some(' '));
        for letter in word.chars() {
            // A word that is longer than a line is broken anywhere.
            if width_of(&line) > WIDEST_LINE + 1.0 {
                lines.push(std::mem::take(&mut line));
            }
            line.push(letter);
        }
    }
    lines.push(line);
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines[MOST_LINES - 1].push('…');
    }
    lines
}

/// Beneath its owner if there is room, and else above or to a side, wherever it hides the least of
/// other names and people.
fn name_tag(
    person: StageEntity<'_>,
    at: Pos2,
    people: &[(StageEntity<'_>, Pos2)],
    taken: &[Rect],
) -> Rect {
    // In a small picture, letters are drawn up to this much larger than they are laid out, so that
    // they can be read.
    const ENLARGED: f32 = 1.35;
    let size = vec2(width_of(person.name()) * NAME_SIZE * ENLARGED + 0.1, NAME_SIZE * ENLARGED);
    let (aside, beside) = ((size.x / 2.0 - 0.4).max(0.2), size.x / 2.0 + 0.3);
    let offsets = [0.0, -aside, aside].into_iter().flat_map(|x| [vec2(x, 0.78), vec2(x, -1.25)]);
    let tags = offsets
        .chain([vec2(-beside, -0.2), vec2(beside, -0.2)])
        .map(|it| Rect::from_center_size(at + it, size));
    let others = people.iter().filter(|(_, other)| *other != at);
    let bodies =
        others.map(|(_, it)| Rect::from_center_size(*it - vec2(0.0, 0.15), vec2(0.6, 1.2)));
    let harm = |tag: &Rect| {
        let hidden =
            |other: Rect| if other.intersects(*tag) { other.intersect(*tag).area() } else { 0.0 };
        let is_under_bubble = person.text("saying").is_some() && tag.bottom() < at.y - 0.5;
        (taken.iter().copied().map(hidden).sum::<f32>() * 200.0
            + bodies.clone().map(hidden).sum::<f32>() * 50.0) as u32
            + 4 * u32::from(is_under_bubble)
    };
    tags.min_by_key(harm).unwrap_or(Rect::from_center_size(at, size))
}

/// `em` is the size of speech, in cells.
pub fn captions(
    picture: &mut Drawing,
    people: &[(StageEntity<'_>, Pos2)],
    em: f32,
    tokens: &Tokens,
) {
    let mut tags: Vec<Rect> = Vec::new();
    for (person, at) in people {
        let tag = name_tag(*person, *at, people, &tags);
        let ink = if person.is_remembered() { darker(PAPER, 0.4) } else { PAPER };
        // An outline, where a plate would be left blank once the name is too small to show.
        let mut pen = picture.pen(tag.center());
        for [x, y] in
            [[-0.045, -0.045], [0.045, -0.045], [-0.045, 0.045], [0.045, 0.045], [0.0, 0.07]]
        {
            pen.text(x, y, person.name(), NAME_SIZE, INK);
        }
        pen.text(0.0, 0.0, person.name(), NAME_SIZE, ink);
        tags.push(tag);
    }
    let mut taken: Vec<Rect> =
        people.iter().map(|(_, at)| Rect::from_center_size(*at, vec2(0.6, 1.7))).collect();
    for (person, at) in people.iter().filter(|(person, _)| !person.is_remembered()) {
        // A gesture that has no drawing is told in words.
        let undrawn = person
            .text("gesture")
            .filter(|gesture| **gesture != "strike" && !GESTURES.contains(&gesture.as_str()));
        if let Some(text) =
            person.text("saying").map(ToString::to_string).or(undrawn.map(|it| format!("({it})")))
        {
            taken.push(bubble(picture, *at, &wrapped(&text), em, &taken, tokens));
        }
    }
}

/// Above or below the speaker, wherever it hides the least of what is `taken`. Says where it is.
fn bubble(
    picture: &mut Drawing,
    speaker: Pos2,
    lines: &[String],
    em: f32,
    taken: &[Rect],
    tokens: &Tokens,
) -> Rect {
    let widest = lines.iter().map(|line| width_of(line)).fold(1.0, f32::max);
    let (size, bounds) =
        (vec2(widest * em + 0.7, lines.len() as f32 * LEADING * em + 0.35), picture.bounds);
    let placed = |(side, shift): (f32, f32)| {
        let slack = ((bounds.width() - size.x) / 2.0).max(0.0);
        let x = (speaker.x + shift * (size.x / 2.0 - 0.5))
            .clamp(bounds.center().x - slack, bounds.center().x + slack);
        Rect::from_center_size(pos2(x, speaker.y + side * (size.y / 2.0 + 1.4)), size)
    };
    let positions =
        [(-1.0, 0.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (1.0, -1.0)].map(placed);
    let harm = |rect: &Rect| {
        let hidden: f32 = taken
            .iter()
            .filter(|other| other.intersects(*rect))
            .map(|other| other.intersect(*rect).area())
            .sum();
        // Below, it costs a little, so that it does not flit about when someone walks past.
        (hidden * 6.0 + f32::from(rect.top() > speaker.y) * 1.5) as u32
            + 100 * u32::from(rect.top() < bounds.top() || rect.bottom() > bounds.bottom())
    };
    let rect = positions.into_iter().min_by_key(harm).unwrap_or(positions[0]);
    let (edge, tip) = if rect.center().y < speaker.y {
        (rect.bottom() - 0.03, -1.05)
    } else {
        (rect.top() + 0.03, 1.08)
    };
    let root = speaker.x.max(rect.left() + 0.5).min(rect.right() - 0.5);
    let outline = if tokens.dark { SHADOW } else { Color32::from_black_alpha(90) };
    picture.figures.push(Figure::Slab {
        rect: rect.expand(0.05).translate(Vec2::DOWN * 0.03),
        radius: 0.36,
        fill: outline,
    });
    picture.figures.push(Figure::Slab { rect, radius: 0.32, fill: PAPER });
    let mut pen = picture.pen(Pos2::ZERO);
    pen.polygon(&[[root - 0.2, edge], [root + 0.2, edge], [speaker.x, speaker.y + tip]], PAPER);
    for (row, line) in lines.iter().enumerate() {
        pen.text(
            rect.center().x,
            rect.top() + 0.17 + (row as f32 + 0.5) * LEADING * em,
            line,
            em,
            INK,
        );
    }
    rect
}
