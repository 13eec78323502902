//! Reads a page's Markdown into blocks that are simple to lay out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub enum Block {
    /// With its level, from 1.
    Heading(usize, Vec<Span>),
    Paragraph(Vec<Span>),
    /// An item of a list, with its bullet or number.
    Item(String, Vec<Span>),
    Code(String),
    /// The name of its file, without a folder, and its caption.
    Picture(String, String),
    /// Rows of cells. The first row has the headings.
    Table(Vec<Vec<Vec<Span>>>),
}

/// A run of text in one style.
#[derive(Clone, Default)]
pub struct Span {
    pub text: String,
    pub is_strong: bool,
    pub is_code: bool,
    pub link: Option<String>,
}

fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

impl Block {
    /// Without its styles. A table has a line for each row.
    pub fn text(&self) -> String {
        match self {
            Self::Heading(_, spans) | Self::Paragraph(spans) | Self::Item(_, spans) => plain(spans),
            Self::Code(text) | Self::Picture(_, text) => text.clone(),
            Self::Table(rows) => {
                let line = |row: &Vec<Vec<Span>>| {
                    row.iter().map(|cell| plain(cell)).collect::<Vec<_>>().join(": ")
                };
                rows.iter().map(line).collect::<Vec<_>>().join("\n")
            }
        }
    }
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut reader = Reader::default();
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => reader.start(tag),
            Event::End(tag) => reader.end(tag),
            Event::Text(text) => reader.push(&text, false),
            Event::Code(text) => reader.push(&text, true),
            Event::SoftBreak | Event::HardBreak => reader.push(" ", false),
            _ => {}
        }
    }
    reader.blocks
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    spans: Vec<Span>,
    /// The style of the text that comes next.
    style: Span,
    /// The file of the picture whose caption is being read.
    picture: Option<String>,
    /// For each list that is open, the number of its next item, if it is numbered.
    lists: Vec<Option<u64>>,
    /// The bullet or number of an item whose text has not ended yet.
    marker: Option<String>,
    rows: Vec<Vec<Vec<Span>>>,
}

impl Reader {
    fn push(&mut self, text: &str, is_code: bool) {
        self.spans.push(Span { text: text.into(), is_code, ..self.style.clone() });
    }

    fn end_paragraph(&mut self) {
        let spans = std::mem::take(&mut self.spans);
        if !spans.is_empty() {
            self.blocks.push(match self.marker.take() {
                Some(marker) => Block::Item(marker, spans),
                None => Block::Paragraph(spans),
            });
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Strong | Tag::Emphasis => self.style.is_strong = true,
            Tag::Link { dest_url, .. } => self.style.link = Some(dest_url.to_string()),
            Tag::Image { dest_url, .. } => {
                self.end_paragraph();
                self.picture = dest_url.rsplit('/').next().map(String::from);
            }
            Tag::List(first) => {
                self.end_paragraph();
                self.lists.push(first);
            }
            Tag::Item => {
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                self.marker = Some(number.map_or("•".into(), |number| format!("{number}.")));
            }
            Tag::CodeBlock(_) => self.end_paragraph(),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        use std::mem::take;
        match tag {
            TagEnd::Strong | TagEnd::Emphasis => self.style.is_strong = false,
            TagEnd::Link => self.style.link = None,
            TagEnd::Image => {
                let caption = plain(&take(&mut self.spans));
                self.blocks.extend(self.picture.take().map(|file| Block::Picture(file, caption)));
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::Paragraph | TagEnd::Item => self.end_paragraph(),
            TagEnd::Heading(level) => {
                self.blocks.push(Block::Heading(level as usize, take(&mut self.spans)))
            }
            TagEnd::CodeBlock => {
                self.blocks.push(Block::Code(plain(&take(&mut self.spans)).trim_end().into()))
            }
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(take(&mut self.spans));
                }
            }
            TagEnd::Table => self.blocks.push(Block::Table(take(&mut self.rows))),
            _ => {}
        }
    }
}
