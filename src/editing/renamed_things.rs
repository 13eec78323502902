//! Has a scene's stories, drama and takes follow a thing that gets another name or id.

use std::{path::Path, sync::Arc};

use super::{drama, story::prose_name};
use crate::{
    drama::DramaFile,
    game::{Call, Entity, Expr, Name, ParamType, Record, Value},
    load::drama::DRAMA_ENDING,
    project::{Edit, Project, files, scenes::SCENE_ENDING},
    sandbox::{
        drama::Staging,
        stage::{Kind, Piece, Scene},
    },
    story::{self, StoryFile},
    trace::{Original, Trace},
};

/// The attributes of the stage's entities, events and actions that hold words, and never an id.
const WORDS: [&str; 6] = ["name", "look", "text", "saying", "gesture", "facing"];

/// The edits to other files, when the scene at `path` changes from `before` to `after`.
pub fn following(project: &Project, path: &Path, before: &Scene, after: &Scene) -> Vec<Edit> {
    let pairs = before.things.iter().zip(&after.things);
    let mut renamed = pairs.filter(|(old, new)| old.id != new.id || old.name != new.name);
    let is_only_one = before.things.len() == after.things.len() && renamed.clone().count() == 1;
    let Some((old, new)) = renamed.next().filter(|_| is_only_one) else { return Vec::new() };
    let mut edits = Vec::new();
    for document in project.texts(story::ENDING) {
        let file = StoryFile::from_json(&document.content).ok();
        let Some(file) = file.filter(|it| it.scene == Some(files::stem(path))) else { continue };
        let changed = followed_story(file.clone(), old, new);
        edits.extend(
            (changed != file).then(|| Edit::text(document.path.clone(), changed.to_json())),
        );
    }
    for document in project.texts(DRAMA_ENDING) {
        let file = DramaFile::from_json(&document.content).ok();
        let Some(file) = file.filter(|it| Staging::is_for(before, &it.name)) else { continue };
        let mut changed = file.clone();
        follow_id_in_drama(&mut changed, &old.id, &new.id);
        if old.kind == Kind::Room {
            // A drama's room is tied to the scene's by its id or its label.
            for (old, new) in before.things.iter().zip(&after.things) {
                drama::rename_room(&mut changed, &old.id, &new.id);
                drama::rename_room(&mut changed, &before.label(old), &after.label(new));
            }
        }
        edits.extend(
            (changed != file).then(|| Edit::text(document.path.clone(), changed.to_json())),
        );
    }
    if old.id != new.id {
        let others = project.texts(SCENE_ENDING).filter(|other| other.path != path);
        let others: Vec<Scene> = others.filter_map(|it| Scene::draft(&it.content).ok()).collect();
        // A take fits a duplicate of its scene too, and then only its description tells them apart.
        let is_own = |take: &Trace| {
            let is_described =
                take.header.about.contains(&format!(" in {}, as ", files::stem(path)));
            is_take_in(take, before, &old.id)
                && (is_described || others.iter().all(|it| !is_take_in(take, it, &old.id)))
        };
        let takes = project.traces().filter(|trace| is_own(&trace.content));
        edits.extend(takes.map(|take| Edit::Trace {
            path: take.path.clone(),
            trace: Some(followed_take(project, &take.content, &old.id, &new.id).into()),
        }));
    }
    edits
}

fn followed_story(mut file: StoryFile, old: &Piece, new: &Piece) -> StoryFile {
    // An object without an entry stands for the thing whose id is its name.
    let mut objects: Vec<String> = file
        .entities
        .iter()
        .filter(|(_, id)| old.id == id.as_str())
        .map(|(object, _)| object.clone())
        .collect();
    let is_named =
        file.names.contains_key(old.id.as_str()) || file.player.as_deref() == Some(&old.id);
    objects.extend(
        (is_named && !file.entities.contains_key(old.id.as_str())).then(|| old.id.to_string()),
    );
    for object in objects {
        if let Some(name) = file.names.get_mut(&object).filter(|it| **it == prose_name(old)) {
            *name = prose_name(new);
        }
        if old.id != new.id {
            file.entities.insert(object, new.id.to_string());
        }
    }
    for condition in file.facts.values_mut() {
        let Ok(expr) = condition.parse::<Expr>() else { continue };
        let renamed = expr.with_id_renamed(&old.id, &new.id);
        if renamed != expr {
            *condition = renamed.to_string();
        }
    }
    file
}

fn follow_id_in_drama(file: &mut DramaFile, old: &Name, new: &Name) {
    for condition in file.points.iter_mut().flat_map(|point| &mut point.when) {
        *condition = condition.with_id_renamed(old, new);
    }
    for action in &mut file.actions {
        if let Some(actor) = action.actor.as_mut().filter(|actor| *old == actor.as_str()) {
            *actor = new.to_string();
        }
        for arg in action.goal.iter_mut().flat_map(|goal| &mut goal.args) {
            *arg = with_id(arg, old, new);
        }
    }
}

/// Whether a trace has seen a thing, and begins in this scene's rooms. It does not name its scene.
fn is_take_in(trace: &Trace, scene: &Scene, id: &Name) -> bool {
    let Some((first, last)) = trace.entries.first().zip(trace.entries.last()) else { return false };
    let is_of_scene = |room: &Entity| {
        scene
            .piece(&room.id)
            .is_some_and(|it| it.to_entity().attributes.get("area") == room.attributes.get("area"))
    };
    let kind = Kind::Room.as_str().into();
    last.tick.state.entity(id).is_some() && first.tick.state.of_kind(Some(&kind)).all(is_of_scene)
}

fn with_id(value: &Value, old: &Name, new: &Name) -> Value {
    match value {
        Value::Text(id) if id == old => new.clone().into(),
        Value::List(items) => {
            items.iter().map(|it| with_id(it, old, new)).collect::<Vec<_>>().into()
        }
        other => other.clone(),
    }
}

fn followed_take(project: &Project, take: &Trace, old: &Name, new: &Name) -> Trace {
    let id = |id: &Name| if id == old { new.clone() } else { id.clone() };
    let record = |record: &Record| -> Record {
        let value = |name: &Name, it: &Value| {
            if WORDS.contains(&name.as_str()) { it.clone() } else { with_id(it, old, new) }
        };
        record.iter().map(|(name, it)| (name.clone(), value(name, it))).collect()
    };
    let follow_goal = |goal: &mut Call| {
        let params = project.game().goal(&goal.name).into_iter().flat_map(|it| &it.params);
        for (_, arg) in params.zip(&mut goal.args).filter(|(it, _)| it.kind == ParamType::Entity) {
            *arg = with_id(arg, old, new);
        }
    };
    // Its lines can no longer be copied from its file.
    let mut take = Trace { original: Original::default(), ..take.clone() };
    for entry in &mut take.entries {
        let tick = &mut entry.tick;
        let entity = |it: &Entity| {
            Arc::new(Entity { id: id(&it.id), attributes: record(&it.attributes), ..it.clone() })
        };
        let entities = tick.state.of_kind(None).map(entity).collect();
        tick.state = tick.state.next(entities, tick.state.globals().clone());
        tick.events = tick.events.iter().map(record).collect();
        for ended in &mut tick.ended {
            ended.actor = id(&ended.actor);
        }
        for shown in &mut entry.actions {
            (shown.action.actor, shown.action.args) =
                (id(&shown.action.actor), record(&shown.action.args));
            for annotation in &mut shown.annotations {
                follow_goal(&mut annotation.goal);
            }
        }
    }
    for it in &mut take.header.overrides {
        follow_goal(&mut it.first.0);
        follow_goal(&mut it.second.0);
    }
    if let Some(correction) = &mut take.header.correction {
        correction.actors = correction.actors.iter().map(id).collect();
        if let Some(goal) = &mut correction.goal {
            follow_goal(goal);
        }
    }
    take
}
