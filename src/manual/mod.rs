//! The guide and the reference, which are built into the program so that Help needs no network.

mod markdown;

use std::sync::LazyLock;

pub use markdown::{Block, Span};

macro_rules! pages {
($($path:literal,)*) => {
[$((concat!($path, ".md"), include_str!(concat!("../../docs/", $path, ".md"))),)*]
};
}

/// The guide in the order in which it is read, and then the reference.
const SOURCES: &[(&str, &str)] = &pages![
    "guide/README",
    "guide/start",
    "guide/first-lesson",
    "guide/second-lesson",
    "guide/correcting",
    "guide/rally",
    "guide/directing",
    "guide/shop",
    "guide/your-game",
    "guide/godot",
    "guide/shipping",
    "reference/annotating",
    "reference/casting",
    "reference/debugging",
    "reference/drama",
    "reference/editing",
    "reference/engines",
    "reference/fog",
    "reference/formats",
    "reference/glossary",
    "reference/godot",
    "reference/ide",
    "reference/install",
    "reference/keys",
    "reference/language",
    "reference/learning",
    "reference/levels",
    "reference/leverage",
    "reference/limits",
    "reference/own-game",
    "reference/pddl",
    "reference/practice",
    "reference/protocol",
    "reference/python",
    "reference/rehearsing",
    "reference/rts",
    "reference/rust",
    "reference/sentences",
    "reference/speed",
    "reference/stage",
    "reference/stories",
    "reference/tables",
];

macro_rules! pictures {
    ($($name:literal,)*) => {
        [$((concat!($name, ".png"), include_bytes!(concat!("../../docs/images/", $name, ".png"))),)*]
    };
}

const PICTURES: &[(&str, &[u8])] = &pictures![
    "app",
    "behaviors",
    "cast",
    "drama",
    "levels",
    "rehearse",
    "scenes",
    "scores",
    "stage",
    "story",
    "tutorial-annotate",
    "tutorial-demonstrate",
    "tutorial-heist",
    "tutorial-learn",
    "tutorial-why",
];

/// A picture as a PNG file.
pub fn picture(file: &str) -> Option<&'static [u8]> {
    PICTURES.iter().find(|(name, _)| *name == file).map(|(_, bytes)| *bytes)
}

/// How many bytes of a block a search result shows.
const EXCERPT: usize = 120;

pub struct Page {
    /// From `docs/`.
    pub path: &'static str,
    pub title: String,
    pub blocks: Vec<Block>,
}

/// A block of a page, both by their indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub page: usize,
    pub block: usize,
}

/// A section that has all the words of a search.
pub struct Found {
    /// Its first block with one of them.
    pub location: Location,
    /// The page's title, and the section's heading.
    pub title: String,
    pub excerpt: String,
}

pub fn pages() -> &'static [Page] {
    static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
        let page = |(path, text): &(&'static str, &str)| {
            let blocks = markdown::blocks(text);
            Page { path, title: blocks.first().map(Block::text).unwrap_or_default(), blocks }
        };
        SOURCES.iter().map(page).collect()
    });
    &PAGES
}

/// Where a link on a page leads. `None` if that is outside the guide and the reference.
pub fn follow(page: usize, link: &str) -> Option<Location> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let (folder, _) = pages().get(page)?.path.split_once('/')?;
    let path = file.strip_prefix("../").map_or(format!("{folder}/{file}"), String::from);
    let page =
        if file.is_empty() { page } else { pages().iter().position(|it| it.path == path)? };
    let is_target =
        |block: &Block| matches!(block, Block::Heading(..)) && anchor_of(&block.text()) == anchor;
    Some(Location { page, block: pages()[page].blocks.iter().position(is_target).unwrap_or(0) })
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let kept = heading.chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

/// The sections that have every word, whatever its case. Those with more of the words in their
/// titles come first, and then those that use them more often.
pub fn search(query: &str) -> Vec<Found> {
    let query = query.to_lowercase();
    let words: Vec<&str> = query.split_whitespace().collect();
    let mut found = Vec::new();
    for (page, Page { title, blocks, .. }) in
        pages().iter().enumerate().filter(|_| !words.is_empty())
    {
        let mut first = 0;
        for section in blocks.chunk_by(|_, next| !matches!(next, Block::Heading(..))) {
            let texts: Vec<String> = section.iter().map(Block::text).collect();
            let title =
                if first == 0 { title.clone() } else { format!("{title} › {}", texts[0]) };
            let (heading, body) = (title.to_lowercase(), texts.join("\n").to_lowercase());
            if words.iter().all(|word| body.contains(word) || heading.contains(word)) {
                let has_word = |text: &str| words.iter().any(|it| text.to_lowercase().contains(it));
                let block = texts.iter().position(|text| has_word(text)).unwrap_or(0);
                let lines = || texts.iter().skip(1).flat_map(|text| text.lines());
                let line =
                    lines().find(|line| has_word(line)).or(lines().next()).unwrap_or_default();
                let rank = (
                    words.iter().filter(|word| heading.contains(*word)).count(),
                    words.iter().map(|word| body.matches(word).count()).min(),
                );
                let location = Location { page, block: first + block };
                found.push((rank, Found { location, title, excerpt: excerpt(line, has_word) }));
            }
            first += section.len();
        }
    }
    found.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    found.into_iter().map(|(_, it)| it).collect()
}

/// The start of a line, from its first sentence that has a word of the search.
fn excerpt(line: &str, has_word: impl Fn(&str) -> bool) -> String {
    let sentences: Vec<&str> = line.split_inclusive(". ").collect();
    let from = sentences.iter().position(|it| has_word(it)).unwrap_or(0);
    let text = sentences[from..].concat();
    if text.len() <= EXCERPT {
        return text;
    }
    let start = &text[..text.floor_char_boundary(EXCERPT)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words))
}
