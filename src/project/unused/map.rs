//! The comments, further attributes and further elements of a map's XML.

use std::collections::BTreeMap;

use quick_xml::{Reader, events::Event};

use super::Carried;

const ROOT: &str = "rts.PhysicalGameState";
const ELEMENTS: [&str; 6] = [ROOT, "terrain", "players", "rts.Player", "units", "rts.units.Unit"];
const ATTRIBUTES: [&str; 9] =
    ["width", "height", "ID", "resources", "type", "player", "x", "y", "hitpoints"];

/// An element of the map. Players and units are told apart by their ids.
struct Element<'a> {
    key: (String, String),
    /// Where its tag starts, where that tag's `>` or `/>` starts, and where its closing tag starts
    /// if it has one.
    start: usize,
    tag_end: usize,
    close: Option<usize>,
    /// What is unused: before its tag, in it, and before its closing tag.
    above: Vec<&'a str>,
    attributes: Vec<String>,
    within: Vec<&'a str>,
}

pub(super) fn is_map(text: &str) -> bool {
    text.starts_with('<') && text.contains(ROOT)
}

pub(super) fn carry<'a>(old: &str, new: &'a str) -> Option<Carried<'a>> {
    let ((old, old_tail), (elements, _)) = (read(old)?, read(new)?);
    let elements: BTreeMap<_, _> = elements.iter().map(|element| (&element.key, element)).collect();
    let lines = |parts: &[&str]| {
        parts.iter().filter(|it| !new.contains(**it)).map(|it| format!("{it}\n")).collect()
    };
    let (mut splices, mut dropped): (Vec<(_, String)>, _) =
        (vec![(new.len()..new.len(), lines(&old_tail))], 0);
    for was in &old {
        let Some(is) = elements.get(&was.key) else {
            dropped += was.above.len() + was.attributes.len() + was.within.len();
            continue;
        };
        let name = |attribute: &String| attribute.split('=').next().map(String::from);
        let lacked = was
            .attributes
            .iter()
            .filter(|it| is.attributes.iter().all(|own| name(own) != name(it)));
        splices.push((is.start..is.start, lines(&was.above)));
        splices.push((
            is.tag_end..is.tag_end,
            lacked.map(|attribute| format!(" {attribute}")).collect(),
        ));
        match (is.close, lines(&was.within)) {
            (Some(close), within) => splices.push((close..close, within)),
            (None, within) if within.is_empty() => {}
            (None, within) => splices
                .push((is.tag_end..is.tag_end + "/>".len(), format!(">{within}</{}>", is.key.0))),
        }
    }
    splices.sort_by_key(|(span, _)| span.start);
    let (mut text, mut copied) = (String::new(), 0);
    for (span, insert) in splices {
        text.extend([new.get(copied..span.start)?, &insert]);
        copied = span.end;
    }
    Some(Carried { text: text.into(), dropped })
}

/// The elements in their order, and what follows the last.
fn read(text: &str) -> Option<(Vec<Element<'_>>, Vec<&str>)> {
    let (mut reader, mut elements) = (Reader::from_str(text), Vec::<Element<'_>>::new());
    let (mut open, mut unused) = (Vec::new(), Vec::new());
    loop {
        let (start, event) = (reader.buffer_position() as usize, reader.read_event().ok()?);
        let is_open = matches!(event, Event::Start(_));
        match event {
            Event::Start(tag) | Event::Empty(tag) if ELEMENTS.contains(&tag.name().as_ref()) => {
                let (mut id, mut attributes) = (String::new(), Vec::new());
                for attribute in tag.attributes() {
                    let attribute = attribute.ok()?;
                    match (attribute.key.as_ref(), attribute.value) {
                        ("ID", value) => id = value.trim().into(),
                        (name, _) if ATTRIBUTES.contains(&name) => {}
                        (name, value) => {
                            attributes.push(format!("{name}=\"{}\"", value.replace('"', "&quot;")))
                        }
                    }
                }
                let tag_end =
                    reader.buffer_position() as usize - if is_open { ">" } else { "/>" }.len();
                let (key, above) = ((tag.name().as_ref().into(), id), std::mem::take(&mut unused));
                open.extend(is_open.then_some(elements.len()));
                elements.push(Element {
                    key,
                    start,
                    tag_end,
                    close: None,
                    above,
                    attributes,
                    within: Vec::new(),
                });
            }
            Event::End(_) => {
                let element = &mut elements[open.pop()?];
                (element.close, element.within) = (Some(start), std::mem::take(&mut unused));
            }
            Event::Start(tag) => {
                reader.read_to_end(tag.name()).ok()?;
                unused.push(text.get(start..reader.buffer_position() as usize)?);
            }
            Event::Empty(_) | Event::Comment(_) | Event::PI(_) => {
                unused.push(text.get(start..reader.buffer_position() as usize)?);
            }
            Event::Eof => return Some((elements, unused)),
            _ => {}
        }
    }
}
