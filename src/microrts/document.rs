//! microRTS writes the same data as XML or as JSON. Both are read into one kind of tree, so that
//! one reader serves both.

use std::{borrow::Cow, fmt::Display, ops::RangeInclusive, str::FromStr};

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};
use serde_json::Value;

use crate::game::{Error, json, limits};

/// An XML element, or a JSON object named by its key. A JSON array is a node whose children have no
/// name.
#[derive(Debug, Default)]
pub(super) struct Node<'a> {
    pub name: Cow<'a, str>,
    attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    pub text: Cow<'a, str>,
    pub children: Vec<Node<'a>>,
    /// Where it starts in its XML text.
    line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Xml,
    Json,
}

impl Language {
    pub fn of(text: &str) -> Self {
        if text.trim_start().starts_with('<') { Self::Xml } else { Self::Json }
    }
}

impl<'a> Node<'a> {
    /// Reads either language. `root` is the element that XML must start with, and `what` says what
    /// that is.
    pub fn parse(text: &'a str, root: &str, what: &str) -> Result<Self, Error> {
        if !text.trim_start().starts_with('{') {
            return Self::from_xml(text, root, what);
        }
        // Each part but the first follows one of these bytes, so counting them bounds the parts.
        limits::MICRORTS_PARTS.check(text.bytes().filter(|byte| b",[{".contains(byte)).count())?;
        let value = serde_json::from_str(text).map_err(|error| json::located(&error, 1))?;
        Ok(Self::from_json(String::new(), value))
    }

    fn from_json(name: String, value: Value) -> Self {
        let mut node = Self { name: name.into(), ..Self::default() };
        match value {
            Value::Object(members) => {
                for (key, member) in members {
                    match member {
                        Value::Object(_) | Value::Array(_) => {
                            node.children.push(Self::from_json(key, member))
                        }
                        Value::String(text) => node.attributes.push((key.into(), text.into())),
                        plain => node.attributes.push((key.into(), plain.to_string().into())),
                    }
                }
            }
            Value::Array(items) => {
                node.children.extend(items.into_iter().map(|it| Self::from_json(String::new(), it)))
            }
            Value::String(text) => node.text = text.into(),
            plain => node.text = plain.to_string().into(),
        }
        node
    }

    pub fn from_xml(text: &'a str, root: &str, what: &str) -> Result<Self, Error> {
        Self::from_long_xml(text, root, what, |_, _| Ok(false))
    }

    /// As [`Self::from_xml`], but calls `take` with each finished element and its ancestors. An
    /// element for which it returns `true` is left out of the tree, which saves memory.
    pub fn from_long_xml(
        text: &'a str,
        root: &str,
        what: &str,
        mut take: impl FnMut(&[Self], &Self) -> Result<bool, Error>,
    ) -> Result<Self, Error> {
        if text.trim().is_empty() {
            return Err(Error::new(format!("it is empty, where a microRTS {what} was expected")));
        }
        let foreign = |found: &str| {
            Error::new(format!("this is not a microRTS {what}, which starts with <{root}>{found}"))
        };
        if Language::of(text) != Language::Xml {
            return Err(foreign("").at("line 1"));
        }
        let mut reader = Reader::from_str(text);
        let mut open: Vec<Self> = Vec::new();
        let (mut line, mut counted, mut parts) = (1, 0, 0);
        loop {
            let position = (reader.buffer_position() as usize).clamp(counted, text.len());
            line +=
                text.as_bytes()[counted..position].iter().filter(|byte| **byte == b'\n').count();
            counted = position;
            let here = |error: Error| error.at(format!("line {line}"));
            let event = reader.read_event().map_err(|error| here(malformed(error)))?;
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                let node = Self::from_tag(tag, line).map_err(here)?;
                if open.is_empty() && node.name != root {
                    return Err(here(foreign(&format!("; it starts with <{}>", node.name))));
                }
                parts += 1 + node.attributes.len();
                limits::MICRORTS_PARTS
                    .check(parts)
                    .and(limits::XML_DEPTH.check(open.len() + 1))
                    .map_err(here)?;
                open.push(node);
            }
            match event {
                Event::End(_) | Event::Empty(_) => {
                    let node = open.pop().ok_or_else(|| here(foreign("")))?;
                    let is_taken = take(&open, &node)?;
                    match open.last_mut() {
                        None => return Ok(node),
                        Some(_) if is_taken => parts -= node.parts(),
                        Some(parent) => parent.children.push(node),
                    }
                }
                Event::DocType(declarations) if declarations.contains("<!ENTITY") => {
                    return Err(here(limits::XML_ENTITIES.error()));
                }
                Event::GeneralRef(_) => {
                    let reference =
                        text.get(position..reader.buffer_position() as usize).unwrap_or_default();
                    let letter = quick_xml::escape::unescape(reference)
                        .map_err(|error| here(malformed(error)))?;
                    if let Some(node) = open.last_mut() {
                        node.text.to_mut().push_str(&letter);
                    }
                }
                Event::CData(content) => {
                    if let Some(it) = open.last_mut() {
                        it.text.to_mut().push_str(&content);
                    }
                }
                Event::Text(_) => {
                    let content = text
                        .get(position..reader.buffer_position() as usize)
                        .unwrap_or_default()
                        .trim();
                    if let Some(node) = open.last_mut().filter(|_| !content.is_empty()) {
                        node.text += content;
                    }
                }
                Event::Eof => {
                    let Some(node) = open.last() else { return Err(here(foreign(""))) };
                    return Err(here(Error::new(format!(
                        "the text stops inside <{}>; it may have been cut short",
                        node.name
                    ))));
                }
                _ => {}
            }
        }
    }

    fn parts(&self) -> usize {
        1 + self.attributes.len() + self.children.iter().map(Self::parts).sum::<usize>()
    }

    fn from_tag(tag: &BytesStart<'_>, line: usize) -> Result<Self, Error> {
        if tag.len() > limits::XML_TAG.max {
            limits::XML_TAG.check(tag.chars().count())?;
        }
        let mut node = Self {
            name: tag.name().as_ref().to_owned().into(),
            line: Some(line),
            ..Self::default()
        };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let value = quick_xml::escape::unescape(&attribute.value).map_err(malformed)?;
            node.attributes
                .push((attribute.key.as_ref().to_owned().into(), value.into_owned().into()));
        }
        Ok(node)
    }

    /// Adds this node's line to an error.
    pub fn locate(&self, error: Error) -> Error {
        match self.line {
            Some(line) => error.at(format!("line {line}")),
            None => error,
        }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        self.locate(Error::new(cause))
    }

    fn lacks(&self, name: &str) -> Error {
        match self.line {
            Some(_) => self.error(format!("<{}> lacks its {name}", self.name)),
            None => Error::new(format!("an object lacks its \"{name}\"")),
        }
    }

    pub fn find(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The child with either of the names that the two languages give it.
    pub fn child(&self, xml: &str, json: &str) -> Result<&Self, Error> {
        let name = if self.line.is_some() { xml } else { json };
        self.find(name).ok_or_else(|| self.lacks(name))
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_ref())
    }

    pub fn word(&self, name: &str) -> Result<&str, Error> {
        self.attribute(name).ok_or_else(|| self.lacks(name))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, Error> {
        let text = self.word(name)?;
        text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(format!(
                "{name} is \"{text:.40}\", and must be a whole number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    /// An amount, a time or a coordinate.
    pub fn amount(&self, name: &str, least: i32) -> Result<i32, Error> {
        let size = self.word(name)?.trim().parse::<f64>().map_or(0.0, f64::abs);
        limits::AMOUNT.check(size as usize).map_err(|error| self.locate(error.at(name)))?;
        self.number(name, least..=limits::AMOUNT.max as i32)
    }

    /// As [`Self::number`], for one that may be left out.
    pub fn number_or(
        &self,
        name: &str,
        range: RangeInclusive<i32>,
        default: i32,
    ) -> Result<i32, Error> {
        self.attribute(name).map_or(Ok(default), |_| self.number(name, range))
    }

    pub fn flag(&self, name: &str) -> Result<bool, Error> {
        let text = self.attribute(name).unwrap_or("false");
        text.parse()
            .map_err(|_| self.error(format!("{name} is \"{text:.40}\", and must be true or false")))
    }
}

fn malformed(error: impl Display) -> Error {
    Error::new(format!(
        "this is not well-formed XML, and may have been cut short: {:.200}",
        error.to_string()
    ))
}
