//! Changes to a drama. Each keeps the names that refer to one another in step.

use std::path::Path;

use super::{plot_events::PlotEvent, staging::StagedScene};
use crate::{
    drama::{
        DramaFile, Subject,
        file::{Action, Does, Need, PlotPoint, Room},
    },
    game::{Error, Expr, Name},
    project::{Edit, Project},
};

/// The drama's next version, as one step to undo.
#[derive(Clone)]
pub struct DramaEdit {
    label: String,
    file: Result<Box<DramaFile>, Error>,
    /// What to select once it is made.
    pub select: Option<Subject>,
    /// It is part of a drag, and is undone with the rest of it.
    joins_last_edit: bool,
    /// A plot point that it renames, or with `None` removes.
    point: Option<(String, Option<String>)>,
    /// A plot point, with the thing that is to stand for it in the scene.
    thing: Option<(String, Option<Name>)>,
}

impl DramaEdit {
    /// `label` completes "Undo ...".
    pub fn new(
        label: impl Into<String>,
        file: &DramaFile,
        change: impl FnOnce(&mut DramaFile),
    ) -> Self {
        let mut file = Box::new(file.clone());
        change(&mut file);
        Self {
            label: label.into(),
            file: Ok(file),
            select: None,
            joins_last_edit: false,
            point: None,
            thing: None,
        }
    }

    pub fn refused(error: Error) -> Self {
        Self {
            label: String::new(),
            file: Err(error),
            select: None,
            joins_last_edit: false,
            point: None,
            thing: None,
        }
    }

    pub fn joining_last_edit(self) -> Self {
        Self { joins_last_edit: true, ..self }
    }

    /// Has the drama's scene follow a plot point to its new name. Nothing else is named there but
    /// the drama itself.
    fn following(self, subject: Subject, old: &str, new: Option<&str>) -> Self {
        Self {
            point: matches!(subject, Subject::Point(_))
                .then(|| (old.into(), new.map(String::from))),
            ..self
        }
    }

    /// Makes it the next version of the drama at `path`, along with the scene that stages that.
    /// Says whether anything changed.
    pub fn apply(
        self,
        project: &mut Project,
        path: &Path,
        old: Option<&DramaFile>,
        staged: Option<&StagedScene>,
    ) -> Result<bool, Error> {
        let file = self.file?;
        if old == Some(&*file) {
            return Ok(false);
        }
        let mut edit = Edit::text(path.into(), file.to_json());
        let restaged = staged.and_then(|staged| {
            staged.edit(|staging| {
                staging.name.clone_from(&file.name);
                if let Some((old, new)) =
                    self.point.as_ref().filter(|(old, _)| file.point(old).is_none())
                {
                    staging.follow_point(old, new.as_deref());
                }
                if let Some((point, thing)) = self.thing {
                    staging.follow_point(&point, None);
                    staging.things.extend(thing.map(|thing| (point, thing)));
                }
            })
        });
        if let Some(restaged) = restaged {
            edit = Edit::All(vec![edit, restaged]);
        }
        if self.joins_last_edit {
            project.edit_on(self.label, edit)
        } else {
            project.edit(self.label, edit)
        }
        Ok(true)
    }

    fn selecting(self, subject: Subject) -> Self {
        Self { select: Some(subject), ..self }
    }
}

/// The first of `name`, `name_2`, `name_3`... that is not taken.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names =
        (1..).map(|number| if number == 1 { name.into() } else { format!("{name}_{number}") });
    names.find(|name: &String| !is_taken(name)).unwrap_or_default()
}

/// Adds a plot point, in the quest and the room of what is selected.
pub fn add_point(file: &DramaFile, beside: Subject) -> DramaEdit {
    let (quest, location) = match beside {
        Subject::Point(point) => {
            (file.points[point].quest.clone(), file.points[point].location.clone())
        }
        Subject::Room(room) => (String::new(), Some(file.rooms[room].name.clone())),
        _ => Default::default(),
    };
    let name = free_name("plot_point", |name| file.point(name).is_some());
    let point = PlotPoint { name, quest, location, ..PlotPoint::default() };
    DramaEdit::new("add a plot point", file, |file| file.points.push(point))
        .selecting(Subject::Point(file.points.len()))
}

/// Has a plot point happen with an event of the scene, or with `None` adds one that does. A drama's
/// only ending comes after a new one, since otherwise the story could end before it.
/// A text that is still the `old_words` of its last event is replaced.
pub fn set_event(
    file: &DramaFile,
    point: Option<usize>,
    event: &PlotEvent,
    old_words: Option<&String>,
) -> DramaEdit {
    let index = point.unwrap_or(file.points.len());
    let name = point.map_or_else(
        || free_name(&event.name, |it| file.point(it).is_some()),
        |it| file.points[it].name.clone(),
    );
    let label = format!("{} {name}", if point.is_some() { "change" } else { "add" });
    let edit = DramaEdit::new(label, file, |file| {
        if point.is_none() {
            let mut endings: Vec<_> = file.points.iter_mut().filter(|it| it.ending).collect();
            if let [ending] = &mut endings[..] {
                ending.after.push(Need::One(name.clone()));
            }
            file.points.push(PlotPoint { name: name.clone(), ..PlotPoint::default() });
        }
        let room = event.room.clone().filter(|room| file.room(room).is_some());
        let point = &mut file.points[index];
        if point.text.is_empty() || Some(&point.text) == old_words {
            point.text.clone_from(&event.words);
        }
        (point.when, point.location) = (Some(event.when.clone()), room.or(point.location.take()));
    });
    DramaEdit { thing: Some((name, event.thing.clone())), ..edit }.selecting(Subject::Point(index))
}

pub fn add_action(file: &DramaFile, point: &str, does: Does) -> DramaEdit {
    let name = format!("{}_{point}", does.name().replace('-', ""));
    let action = Action {
        name: free_name(&name, |name| file.actions.iter().any(|action| action.name == name)),
        does,
        point: point.into(),
        // A denial that expires is valid without a second action that re-enables the point.
        lasts: (does == Does::Deny).then_some(2),
        to: file.rooms.first().filter(|_| does == Does::Relocate).map(|room| room.name.clone()),
        manipulation: if does == Does::Cause { 0.7 } else { 0.2 },
        ..Action::default()
    };
    DramaEdit::new("add an action", file, |file| file.actions.push(action))
        .selecting(Subject::Action(file.actions.len()))
}

/// Adds a room on the free square nearest to the selected room, or else to the last, with a door
/// between them.
pub fn add_room(file: &DramaFile, beside: Subject) -> DramaEdit {
    let taken = room_positions(file);
    let from =
        if let Subject::Room(room) = beside { Some(room) } else { file.rooms.len().checked_sub(1) };
    let [x, y] = from.map_or([-1.0, 0.0], |room| taken[room]);
    let mut around = (1..=u16::MAX)
        .map(f32::from)
        .flat_map(|far| [[x + far, y], [x, y + far], [x - far, y], [x, y - far]]);
    let room = Room {
        name: free_name("room", |name| file.room(name).is_some()),
        at: around.find(|at| !taken.contains(at)),
        doors: from.map(|room| file.rooms[room].name.clone()).into_iter().collect(),
    };
    DramaEdit::new("add a room", file, |file| file.rooms.push(room))
        .selecting(Subject::Room(file.rooms.len()))
}

pub fn has_door(file: &DramaFile, a: usize, b: usize) -> bool {
    [(a, b), (b, a)]
        .iter()
        .any(|(from, to)| file.rooms[*from].doors.contains(&file.rooms[*to].name))
}

pub fn toggle_door(file: &DramaFile, a: usize, b: usize) -> DramaEdit {
    let name = |room: usize| &file.rooms[room].name;
    if !has_door(file, a, b) {
        return DramaEdit::new("add a door", file, |file| {
            file.rooms[a].doors.push(name(b).clone())
        });
    }
    DramaEdit::new("remove a door", file, |file| {
        file.rooms[a].doors.retain(|door| door != name(b));
        file.rooms[b].doors.retain(|door| door != name(a));
    })
}

/// Makes one plot point come after another, or frees it if it does already.
pub fn toggle_order(file: &DramaFile, first: usize, second: usize) -> DramaEdit {
    let (need, name) = (Need::One(file.points[first].name.clone()), &file.points[second].name);
    DramaEdit::new(format!("order {name}"), file, |file| {
        let after = &mut file.points[second].after;
        if after.contains(&need) { after.retain(|other| *other != need) } else { after.push(need) }
    })
}

/// The plot points that exclude this one, or that it excludes.
pub fn excluded(file: &DramaFile, point: usize) -> Vec<String> {
    let own = &file.points[point];
    let others = file
        .points
        .iter()
        .filter(|other| other.excludes.contains(&own.name) && !own.excludes.contains(&other.name));
    own.excludes.iter().chain(others.map(|other| &other.name)).cloned().collect()
}

/// Makes `names` the result of [`excluded`]. An exclusion that stays is listed where it was.
pub fn set_excluded(file: &DramaFile, point: usize, names: &[String]) -> DramaEdit {
    let (name, old) = (&file.points[point].name, excluded(file, point));
    DramaEdit::new(format!("change {name}"), file, |file| {
        for other in file.points.iter_mut().filter(|other| !names.contains(&other.name)) {
            other.excludes.retain(|excluded| excluded != name);
        }
        let own = &mut file.points[point].excludes;
        own.retain(|excluded| names.contains(excluded));
        own.extend(names.iter().filter(|name| !old.contains(name)).cloned());
    })
}

/// Replaces a name in a list, or with `None` drops it.
fn replace_in(names: &mut Vec<String>, old: &str, new: Option<&str>) {
    *names = names
        .iter()
        .filter_map(|name| if name == old { new } else { Some(name.as_str()) })
        .map(String::from)
        .collect();
}

fn replace_point(file: &mut DramaFile, old: &str, new: Option<&str>) {
    for point in &mut file.points {
        for names in [&mut point.motivated_by, &mut point.before, &mut point.excludes] {
            replace_in(names, old, new);
        }
        let needs = point.after.iter().filter_map(|need| {
            let mut names = need.names().to_vec();
            replace_in(&mut names, old, new);
            Need::any_of(names)
        });
        point.after = needs.collect();
    }
    let is_old = |part: &Expr| matches!(part, Expr::Name(name) if name.as_str() == old);
    let Some(new) = new else {
        file.actions.retain(|action| action.point != old);
        return file.features.retain(|feature| !feature.score.contains(is_old));
    };
    for action in file.actions.iter_mut().filter(|action| action.point == old) {
        action.point = new.into();
    }
    for feature in &mut file.features {
        feature.score =
            feature.score.rewritten(&|part| is_old(part).then(|| Expr::Name(new.into())));
    }
}

fn replace_room(file: &mut DramaFile, old: &str, new: Option<&str>) {
    for room in &mut file.rooms {
        replace_in(&mut room.doors, old, new);
    }
    file.actions.retain(|action| new.is_some() || action.to.as_deref() != Some(old));
    let locations = file.points.iter_mut().map(|point| &mut point.location);
    let rooms = locations
        .chain(file.actions.iter_mut().map(|action| &mut action.to))
        .chain([&mut file.start]);
    for room in rooms.filter(|room| room.as_deref() == Some(old)) {
        *room = new.map(String::from);
    }
}

/// Does nothing if the drama has no such room, or has one of the new name.
pub fn rename_room(file: &mut DramaFile, old: &str, new: &str) {
    if let Some(index) = file.room(old).filter(|_| file.room(new).is_none()) {
        file.rooms[index].name = new.into();
        replace_room(file, old, Some(new));
    }
}

pub fn name_of(file: &DramaFile, subject: Subject) -> &str {
    match subject {
        Subject::Whole => &file.name,
        Subject::Point(index) => &file.points[index].name,
        Subject::Action(index) => &file.actions[index].name,
        Subject::Room(index) => &file.rooms[index].name,
        Subject::Feature(index) => &file.features[index].name,
    }
}

pub fn rename(file: &DramaFile, subject: Subject, new: &str) -> DramaEdit {
    let old = name_of(file, subject);
    let is_taken = match subject {
        Subject::Whole => false,
        Subject::Point(_) => file.point(new).is_some(),
        Subject::Action(_) => file.actions.iter().any(|action| action.name == new),
        Subject::Room(_) => file.room(new).is_some(),
        Subject::Feature(_) => file.weights().any(|(name, _)| name == new),
    };
    if new.is_empty() || is_taken {
        let why =
            if is_taken { format!("{new} is taken") } else { "a name cannot be empty".into() };
        return DramaEdit::refused(Error::new(format!("{old} keeps its name, since {why}")));
    }
    DramaEdit::new(format!("rename {old}"), file, |file| match subject {
        Subject::Whole => file.name = new.into(),
        Subject::Point(index) => {
            file.points[index].name = new.into();
            replace_point(file, old, Some(new));
        }
        Subject::Action(index) => file.actions[index].name = new.into(),
        Subject::Room(index) => {
            file.rooms[index].name = new.into();
            replace_room(file, old, Some(new));
        }
        Subject::Feature(index) => file.features[index].name = new.into(),
    })
    .following(subject, old, Some(new))
}

/// Removes a part of the drama, along with everything that depends on it. `None` for the whole
/// drama.
pub fn remove(file: &DramaFile, subject: Subject) -> Option<DramaEdit> {
    let old = (subject != Subject::Whole).then(|| name_of(file, subject))?;
    let removal = DramaEdit::new(format!("remove {old}"), file, |file| match subject {
        Subject::Whole => {}
        Subject::Point(index) => {
            file.points.remove(index);
            // Of two with one name, the other is what the rest now refer to.
            if file.point(old).is_none() {
                replace_point(file, old, None);
            }
        }
        Subject::Action(index) => drop(file.actions.remove(index)),
        Subject::Room(index) => {
            file.rooms.remove(index);
            if file.room(old).is_none() {
                replace_room(file, old, None);
            }
        }
        Subject::Feature(index) => drop(file.features.remove(index)),
    });
    Some(removal.following(subject, old, None).selecting(Subject::Whole))
}

/// Where each room is drawn, in squares. Rooms without a position fill rows below the others.
pub fn room_positions(file: &DramaFile) -> Vec<[f32; 2]> {
    let own = |room: &Room| room.at.map(|at| at.map(|along| along.clamp(-1e4, 1e4)));
    let below = file.rooms.iter().filter_map(own).map(|[_, y]| y + 1.0).fold(0.0, f32::max);
    let across = file.rooms.iter().filter(|room| room.at.is_none()).count().isqrt() + 1;
    let mut free =
        (0..).map(|index: usize| [(index % across) as f32, below + (index / across) as f32]);
    file.rooms.iter().filter_map(|room| own(room).or_else(|| free.next())).collect()
}
