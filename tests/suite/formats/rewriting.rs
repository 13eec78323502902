//! Reads a file of any format with the product's own reader, and writes it again.

#[cfg(feature = "ide")]
use playact::internal::ide;
use playact::{
    Cast, DramaManager, Error, Mediator, Runtime, Story, Troupe,
    internal::{
        cast::{CastWithLibrary, Role},
        drama::{Drama, DramaFile, tree::Tree},
        game::{Detail, Game},
        library::Library,
        pins::Pin,
        sandbox::{
            drama::Staging,
            stage::{Lessons, Scene},
        },
        story::StoryFile,
        trace::{EntryWriter, Trace},
    },
};

use super::fixture::{formats, frozen};

pub type Rewriter = Box<dyn Fn(&str) -> Result<String, Error>>;

pub fn story() -> Story {
    story_of(&frozen("story-1.json")).unwrap()
}

fn story_of(text: &str) -> Result<Story, Error> {
    Story::from_texts(text, &frozen("story-1.domain.pddl"), &frozen("story-1.problem.pddl"))
}

/// Each format that can be read from text, with its newest version. What is saved fits the other frozen files.
pub fn rewriters() -> impl Iterator<Item = (String, u32, Rewriter)> {
    formats()
        .into_iter()
        .filter_map(|(kind, version)| rewriter(&kind).map(|rewriter| (kind, version, rewriter)))
}

fn rewriter(kind: &str) -> Option<Rewriter> {
    Some(match kind {
        "game" => Box::new(|text| Ok(Game::from_json(text)?.to_json())),
        // As a long trace is written, which uses all of the format.
        "trace" => Box::new(|text| {
            let (trace, mut writer) =
                (Trace::from_jsonl("trace", text)?, EntryWriter::with_detail(Detail::Attribute));
            Ok(trace.header.line()
                + &trace.entries.iter().map(|entry| writer.line(entry)).collect::<String>())
        }),
        "library" => Box::new(|text| Ok(Library::from_json(text)?.to_json())),
        "pin" => Box::new(|text| Ok(Pin::from_json(text)?.to_json())),
        "scene" => Box::new(|text| {
            let scene = Scene::draft(text)?;
            scene.other.contains_key("drama").then(|| Staging::of(&scene)).transpose()?;
            Ok(scene.to_json())
        }),
        "cast" => Box::new(|text| Ok(CastWithLibrary::from_json(text)?.to_json())),
        "pattern" => Box::new(|text| Ok(Role::from_json(text)?.to_json())),
        "story" => {
            Box::new(|text| story_of(text).and_then(|_| Ok(StoryFile::from_json(text)?.to_json())))
        }
        "drama" => Box::new(|text| Ok(DramaFile::from_json(text)?.to_json())),
        // Playact writes none, so what it makes of one is tested by playing it.
        "lessons" => Box::new(|text| Lessons::from_json(text).map(|_| text.into())),
        "policy" => {
            let drama = Drama::from_json(&frozen("drama-1.json")).unwrap();
            Box::new(move |text| Ok(Tree::from_json(text, &drama)?.to_json(&drama)))
        }
        "save" => {
            let library = playact::Library::from_json(&frozen("library-1.json")).unwrap();
            resaving(move || Runtime::new(&library), Runtime::restore, Runtime::save)
        }
        "troupe" => {
            let cast = Cast::from_json(&frozen("cast-1.json")).unwrap();
            resaving(move || Troupe::new(&cast).with_explanations(), Troupe::restore, Troupe::save)
        }
        "mediator" => {
            let story = story();
            resaving(move || Mediator::new(&story), Mediator::restore, Mediator::save)
        }
        "drama-save" => {
            let (drama, policy) = (
                playact::Drama::from_json(&frozen("drama-1.json")).unwrap(),
                frozen("policy-1.json"),
            );
            let manager = move || DramaManager::with_policy(&drama, &policy).unwrap();
            resaving(manager, DramaManager::restore, DramaManager::save)
        }
        #[cfg(feature = "ide")]
        "grid" => Box::new(|text| Ok(playact::internal::scores::Grid::from_json(text)?.to_json())),
        #[cfg(feature = "ide")]
        "scores" => {
            Box::new(|text| Ok(playact::internal::scores::Scores::from_json(text)?.to_json()))
        }
        #[cfg(feature = "ide")]
        "settings" => Box::new(|text| ide::Settings::from_json(text)?.to_json()),
        #[cfg(not(feature = "ide"))]
        "grid" | "scores" | "settings" => return None,
        // One is only written, and the other is read from its folder. Each has a test of its own.
        "leverage" | "journal" => return None,
        _ => panic!("nothing here opens a {kind}; add it"),
    })
}

fn resaving<T: 'static>(
    make: impl Fn() -> T + 'static,
    restore: fn(&mut T, &str) -> Result<(), Error>,
    save: fn(&T) -> String,
) -> Rewriter {
    Box::new(move |text| {
        let mut running = make();
        restore(&mut running, text).map(|()| save(&running))
    })
}
