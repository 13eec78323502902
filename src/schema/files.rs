//! The files, but for those that only the window knows.

use schemars::{Schema, SchemaGenerator, json_schema};

use super::SchemaEntry;
use crate::{
    cast::{CastWithLibrary, Role},
    drama,
    drama::{DramaFile, tree::Tree},
    embed::{DramaManager, Runtime, Troupe},
    export::leverage::report_schema,
    game::{Game, schema::allow},
    library::Library,
    pins::Pin,
    project::journal_schema,
    sandbox::{
        drama::Staging,
        stage::{Lessons, Scene},
    },
    story::{Mediator, StoryFile},
    trace,
    trace::{Entry, Header},
};

pub const FILES: &[SchemaEntry] = &[
    SchemaEntry::new("game", "A game's actions and goals", |it| Game::FORMAT.schema::<Game>(it)),
    SchemaEntry::new("trace", "One line of a demonstration: its header, or an entry", trace_line),
    SchemaEntry::new("library", "The behaviors that were learned for a game", |it| {
        Library::FORMAT.schema::<Library>(it)
    }),
    SchemaEntry::new(
        "pin",
        "A moment of a game, with what one actor is expected to do there",
        Pin::schema,
    )
    .read_by(|text| Pin::from_json(text).map(drop)),
    SchemaEntry::new("scene", "The rooms, props and characters of a stage", scene),
    SchemaEntry::new("lessons", "Scripted demonstrations on the stage", |it| {
        Lessons::FORMAT.schema::<Lessons>(it)
    })
    .read_by(|text| Lessons::from_json(text).map(drop)),
    SchemaEntry::new("cast", "Roles, and who plays them", CastWithLibrary::schema),
    SchemaEntry::new("pattern", "A role that any cast can use", Role::pattern_schema)
        .read_by(|text| Role::from_json(text).map(drop)),
    SchemaEntry::new("story", "What an author says of a story beside its PDDL", StoryFile::schema),
    SchemaEntry::new("drama", "Plot points, and what a manager can do about them", |it| {
        drama::file::FORMAT.schema::<DramaFile>(it)
    }),
    SchemaEntry::new(
        "policy",
        "A decision tree that stands in for the drama manager's search",
        Tree::schema,
    ),
    SchemaEntry::new("leverage", "The results of the authorial leverage experiment", report_schema),
    SchemaEntry::new("save", "A runtime's agents in mid-game", Runtime::save_schema),
    SchemaEntry::new("troupe", "A cast's characters in mid-game", Troupe::save_schema),
    SchemaEntry::new("mediator", "A mediated story in mid-game", Mediator::save_schema),
    SchemaEntry::new("drama-save", "A managed drama in mid-game", DramaManager::save_schema),
    SchemaEntry::new(
        "journal",
        "One line of the changes that a window had yet to save",
        journal_schema,
    ),
];

fn trace_line(generator: &mut SchemaGenerator) -> Schema {
    let header = trace::FORMAT.schema::<Header>(generator);
    generator.definitions_mut().insert("Header".into(), header.into());
    json_schema!({"anyOf": [{"$ref": "#/definitions/Header"}, Entry::schema(generator)]})
}

/// A scene keeps its `drama` among the fields that it does not read itself.
fn scene(generator: &mut SchemaGenerator) -> Schema {
    let mut scene = Scene::FORMAT.schema::<Scene>(generator);
    allow(&mut scene, "drama", generator.subschema_for::<Staging>());
    scene
}
