//! Makes the parts of a story that can be read from a scene and its takes.

mod from_takes;
mod world;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub use from_takes::{Clause, ProposedAction, demonstrated_goals};
pub use world::{object_for, prose_name};

use crate::{
    game::{Error, expr::continues_word},
    project::{Edit, Project, files, folder},
    story::{
        ENDING, Sources, StoryFile,
        pddl::outline::{Outline, Splice},
    },
};

const DOMAIN: &str =
    "(define (domain story)\n  (:requirements :adl)\n  (:types\n    person place - object))\n";
const RESERVED: [&str; 10] =
    ["and", "or", "not", "imply", "when", "forall", "exists", "either", "intends", "object"];

/// A story that is being changed in several steps, each of which reads the text that the last left.
pub struct StoryDraft {
    pub file: StoryFile,
    pub outline: Outline,
}

impl StoryDraft {
    pub fn new(file: StoryFile, sources: &Sources) -> Result<Self, Error> {
        let unreadable = || Error::new("the story's brackets do not match; mend its text first");
        Ok(Self { file, outline: Outline::read(sources).ok_or_else(unreadable)? })
    }

    /// A story with nothing in it, but for a `hero` if one is wanted.
    pub fn blank(has_hero: bool) -> Result<Self, Error> {
        let objects = if has_hero { "\n  (:objects\n    hero - person)" } else { "" };
        let problem =
            format!("(define (problem story)\n  (:domain story){objects}\n  (:goal (and)))\n");
        let mut file = StoryFile::new("", "");
        file.player = has_hero.then(|| "hero".into());
        let texts = [DOMAIN.into(), problem, String::new()].map(Arc::new);
        Self::new(file, &Sources { names: Default::default(), texts })
    }

    /// The domain and the problem.
    pub fn pddl(&self) -> [&str; 2] {
        [&self.outline.sources.texts[0], &self.outline.sources.texts[1]]
    }

    fn splice(&mut self, splice: Splice) {
        let mut sources = self.outline.sources.clone();
        let text = &mut sources.texts[splice.span.part as usize];
        *text = Splice::apply(text, [&splice]).into();
        // Every splice here adds balanced text, so the outline can be read again.
        if let Some(outline) = Outline::read(&sources) {
            self.outline = outline;
        }
    }

    fn has_predicate(&self, name: &str) -> bool {
        self.outline.predicates().any(|it| it.head() == name)
    }

    fn add_first_fact(&mut self, fact: &str) {
        let is_known = self
            .outline
            .sections(":init")
            .flat_map(|it| it.rest())
            .any(|it| it.to_string() == fact);
        if !is_known {
            self.splice(self.outline.add(":init", fact));
        }
    }
}

/// Words as a name in PDDL: `Hand over` and `HandOver` become `hand-over`. `None` if PDDL would not
/// accept it.
pub fn pddl_name(words: &str) -> Option<String> {
    let (mut spaced, mut follows_lower) = (String::new(), false);
    for letter in words.chars() {
        spaced.extend((follows_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(letter);
        follows_lower = letter.is_lowercase();
    }
    let words = spaced.split(|letter| !continues_word(letter)).filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    (name.starts_with(char::is_alphabetic) && !RESERVED.contains(&name.as_str())).then_some(name)
}

/// The first of `name`, `name-2`, `name-3`... that is not taken.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|it| !is_taken(it)).unwrap_or_default()
}

/// The path of a new story in a folder of its own, and the edits that add its three files.
pub fn adding(
    project: &Project,
    name: &str,
    mut file: StoryFile,
    pddl: [&str; 2],
) -> (PathBuf, Vec<Edit>) {
    let name = files::stem(&project.free_path("stories", name, ENDING));
    let is_taken = |folder: &Path| project.texts("").any(|text| text.path.starts_with(folder));
    let path = folder::free_path(&project.folder().join("stories"), &name, "", is_taken)
        .join(format!("{name}{ENDING}"));
    (file.domain, file.problem) = ("domain.pddl".into(), "problem.pddl".into());
    let texts = [&file.domain, &file.problem].into_iter().zip(pddl);
    let mut edits: Vec<_> =
        texts.map(|(name, text)| Edit::text(path.with_file_name(name), text)).collect();
    edits.push(Edit::text(path.clone(), file.to_json()));
    (path, edits)
}
