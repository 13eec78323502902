//! The details of what is selected, beneath the histogram that shows what editing them does.

use egui::Ui;
use lucide_icons::Icon;

use super::{
    DramaState,
    canvas::{self, EFFECTS},
    charts, endings, fields,
    forms::DramaDialog,
    staging,
    state::{Navigate, OpenDrama},
    weights,
};
use crate::{
    drama::{
        DramaFile, Subject,
        file::{Action, Does, Need, Player, PlotPoint},
    },
    editing::{drama as rules, drama::DramaEdit},
    ide::{
        context::ViewContext,
        theme::{ROW, Tokens},
        widgets,
    },
};

const ANYWHERE: &str = "wherever the player is";

pub(super) fn show(
    ui: &mut Ui,
    cx: ViewContext<'_, DramaState>,
    open: &OpenDrama,
    file: &DramaFile,
) {
    let subject = cx.state.subject;
    if open.drama.is_some() {
        widgets::section(ui, "Quality of the stories", |ui| charts::preview(ui, cx, open));
    }
    problems(ui, cx, open);
    ui.push_id(format!("{subject:?}"), |ui| match subject {
        Subject::Point(index) => point(ui, cx, file, index),
        Subject::Action(index) => action(ui, cx, file, index),
        Subject::Room(index) => room(ui, cx, file, index),
        Subject::Whole | Subject::Feature(_) => {
            // Until there is a plot, choosing its scene is the likely next step.
            let is_new = file.points.len() == 1;
            if is_new {
                staging::scene(ui, cx, file);
            }
            endings::show(ui, cx, file, open.preview.found.as_ref());
            weights::show(ui, cx, file);
            part(ui, cx, file, ("Drama", Subject::Whole), |ui| {
                let players = Player::ALL.into_iter().map(|player| (player, player.name().into()));
                if let Some(player) = fields::pick(ui, "Player", file.player.name(), players) {
                    cx.out.send(DramaEdit::new("choose the player", file, |file| {
                        file.player = player
                    }));
                }
            });
        }
    });
}

fn problems(ui: &mut Ui, cx: ViewContext<'_, DramaState>, open: &OpenDrama) {
    const MOST_SHOWN: usize = 6;
    if open.findings.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(open.findings.len(), "problem"), |ui| {
        for (index, finding) in open.findings.iter().take(MOST_SHOWN).enumerate() {
            let (say, words) = (
                if finding.is_error { widgets::failure } else { widgets::warning },
                finding.error.to_string(),
            );
            let rect = ui.scope(|ui| say(ui, &words)).response.rect;
            let response = ui
                .interact(rect, ui.scope_id().with(index), egui::Sense::click())
                .accessible_name(format!("Go to {words}"));
            cx.out.on(
                response.on_hover_cursor(egui::CursorIcon::PointingHand),
                Navigate::Subject(finding.subject),
            );
        }
    });
}

/// A section that starts with the part's name, and has the button that removes it.
fn part(
    ui: &mut Ui,
    cx: ViewContext<'_, DramaState>,
    file: &DramaFile,
    (heading, subject): (&str, Subject),
    rest: impl FnOnce(&mut Ui),
) {
    let name = rules::name_of(file, subject);
    let tools = |ui: &mut Ui| {
        if subject != Subject::Whole
            && widgets::tool(ui, Icon::Trash, &format!("Remove the {}", heading.to_lowercase()))
                .clicked()
            && let Some(removal) = rules::remove(file, subject)
        {
            cx.out.send(removal);
        }
    };
    widgets::section_with(ui, heading, tools, |ui| {
        if let Some(new) = fields::text(ui, "Name", name, "") {
            cx.out.send(rules::rename(file, subject, &new));
        }
        rest(ui);
    });
}

fn point(ui: &mut Ui, cx: ViewContext<'_, DramaState>, file: &DramaFile, index: usize) {
    let (old, out) = (&file.points[index], cx.out);
    let mut new: PlotPoint = old.clone();
    let others = || file.points.iter().map(|point| &point.name).filter(|name| **name != old.name);
    part(ui, cx, file, ("Plot point", Subject::Point(index)), |ui| {
        new.text =
            fields::text(ui, "Text", &old.text, "What happens").unwrap_or_else(|| old.text.clone());
        if cx.state.staged.is_some() {
            widgets::field(ui, "When", |ui, width| {
                staging::event_menu(ui, cx, file, Some(index), width)
            });
        }
        new.quest = fields::text(ui, "Quest", &old.quest, "Its subplot")
            .unwrap_or_else(|| old.quest.clone());
        let rooms = [(None, ANYWHERE.into())]
            .into_iter()
            .chain(file.rooms.iter().map(|it| (Some(it.name.clone()), it.name.clone())));
        new.location = fields::pick(ui, "Room", old.location.as_deref().unwrap_or(ANYWHERE), rooms)
            .unwrap_or(old.location.clone());
        new.ending = fields::tick(ui, "It ends the story", old.ending).unwrap_or(old.ending);
        if new.ending != old.ending {
            new.share = None;
        }
    });
    widgets::section(ui, "Comes after", |ui| {
        let needs = old.after.iter().enumerate().filter_map(|(need_index, need)| {
            let adding = format!("Add an alternative to constraint {}", need_index + 1);
            let changed = ui
                .push_id(need_index, |ui| {
                    fields::names(ui, (&adding, "or "), need.names(), others())
                })
                .inner;
            changed.map_or_else(|| Some(need.clone()), Need::any_of)
        });
        new.after = needs.collect();
        new.after.extend(
            fields::names(ui, ("Add a constraint", ""), &[], others()).and_then(Need::any_of),
        );
    });
    widgets::section(ui, "Possible only before", |ui| {
        let changed = fields::names(ui, ("Add what rules it out", ""), &old.before, others());
        new.before = changed.unwrap_or_else(|| old.before.clone());
    });
    widgets::section(ui, "Never in a story with", |ui| {
        let excluded = rules::excluded(file, index);
        if let Some(changed) = fields::names(ui, ("Add an exclusion", ""), &excluded, others()) {
            out.send(rules::set_excluded(file, index, &changed));
        }
    });
    widgets::section(ui, "Motivated by", |ui| {
        let changed = fields::names(ui, ("Add a motive", ""), &old.motivated_by, others());
        new.motivated_by = changed.unwrap_or_else(|| old.motivated_by.clone());
    });
    widgets::section(ui, "The manager can", |ui| {
        for (index, action) in
            file.actions.iter().enumerate().filter(|(_, action)| action.point == old.name)
        {
            let row = widgets::row(ui, &format!("Edit {}", action.name), false, ROW, |ui| {
                widgets::icon(ui, canvas::effect_icon(action.does), Tokens::of(ui).weak);
                widgets::entry(ui, &action.name, action.does.name());
            });
            out.on(row, Navigate::Subject(Subject::Action(index)));
        }
        let effects = EFFECTS.map(|does| (does, does.name().to_string()));
        let added =
            widgets::menu(ui, "Add an action", "Add an action", ui.available_width(), effects);
        if let Some(does) = added {
            out.send(rules::add_action(file, &old.name, does));
        }
    });
    widgets::section(ui, "In the game", |ui| {
        match &old.when {
            Some(when) => {
                let mut events = cx.state.staged.iter().flat_map(|staged| &staged.events);
                match events.find(|event| event.when == *when) {
                    Some(event) => {
                        drop(widgets::note(ui, format!("It has happened once {}.", event.words)))
                    }
                    None => widgets::code_block(ui, when.to_string()),
                }
            }
            None => drop(widgets::note(
                ui,
                "The game reports it by name. Or let a condition tell when it has happened.",
            )),
        }
        out.on(
            widgets::button(ui, Icon::Pencil, "Set the condition"),
            DramaDialog::Condition(index),
        );
    });
    if new != *old {
        out.send(DramaEdit::new(format!("change {}", old.name), file, |file| {
            file.points[index] = new
        }));
    }
}

fn action(ui: &mut Ui, cx: ViewContext<'_, DramaState>, file: &DramaFile, index: usize) {
    let (old, out) = (&file.actions[index], cx.out);
    let (mut new, mut slid) = (old.clone(), None);
    let mut slider = |ui: &mut Ui, label, value: f64, range, step| {
        let moved =
            widgets::field(ui, label, |ui, _| widgets::slider(ui, label, value, range, step));
        slid = moved.and(Some(label)).or(slid);
        moved
    };
    part(ui, cx, file, ("Action", Subject::Action(index)), |ui| {
        let effects = EFFECTS.into_iter().map(|does| (does, does.name().into()));
        if let Some(does) =
            fields::pick(ui, "Does", old.does.name(), effects).filter(|does| *does != old.does)
        {
            let to =
                file.rooms.first().filter(|_| does == Does::Relocate).map(|room| room.name.clone());
            new = Action { does, to, lasts: None, strength: None, early: false, ..old.clone() };
        }
        new.point =
            fields::name(ui, "Plot point", &old.point, file.points.iter().map(|it| &it.name))
                .unwrap_or(old.point.clone());
        match old.does {
            Does::Hint => {
                let strength = old.strength.unwrap_or(Action::USUAL_STRENGTH);
                new.strength = slider(ui, "Strength", strength, 1.0..=30.0, 0.5).or(new.strength);
            }
            Does::Deny => {
                let words = |lasts: Option<i32>| {
                    lasts.map_or("until re-enabled".into(), |it| {
                        widgets::count(it.max(0) as usize, "plot point")
                    })
                };
                let spans =
                    [None].into_iter().chain((1..=8).map(Some)).map(|lasts| (lasts, words(lasts)));
                new.lasts =
                    fields::pick(ui, "Lasts", &words(old.lasts), spans).unwrap_or(new.lasts);
            }
            Does::Relocate => {
                let rooms = file.rooms.iter().map(|room| &room.name);
                new.to =
                    fields::name(ui, "To", old.to.as_deref().unwrap_or("Choose a room"), rooms)
                        .or(new.to.take());
            }
            Does::Cause | Does::ReEnable => {}
        }
        new.manipulation =
            slider(ui, "Pushiness", old.manipulation, 0.0..=1.0, 0.05).unwrap_or(old.manipulation);
        widgets::note(ui, "How manipulated it makes the player feel.");
        if !matches!(old.does, Does::Cause | Does::ReEnable) {
            new.early = fields::tick(ui, "Even before the plot point is possible", old.early)
                .unwrap_or(new.early);
        }
    });
    widgets::section(ui, "In the game", |ui| {
        match &old.goal {
            Some(goal) => widgets::code_block(
                ui,
                format!("{}: {goal}", old.actor.as_deref().unwrap_or("anyone")),
            ),
            None => drop(widgets::note(
                ui,
                "The game is told its name. Or give a character a goal that carries it out.",
            )),
        }
        out.on(widgets::button(ui, Icon::Pencil, "Set the goal"), DramaDialog::Goal(index));
    });
    if new != *old {
        let label = slid.map_or(format!("change {}", old.name), |what| {
            format!("set the {} of {}", what.to_lowercase(), old.name)
        });
        let revision = DramaEdit::new(label, file, |file| file.actions[index] = new);
        out.send(if slid.is_some() { revision.joining_last_edit() } else { revision });
    }
}

fn room(ui: &mut Ui, cx: ViewContext<'_, DramaState>, file: &DramaFile, index: usize) {
    let (name, out) = (&file.rooms[index].name, cx.out);
    part(ui, cx, file, ("Room", Subject::Room(index)), |ui| {
        let old = rules::room_positions(file)[index].map(f64::from);
        let mut at = old;
        for (label, along) in ["Column", "Row"].into_iter().zip(&mut at) {
            widgets::field(ui, label, |ui, _| widgets::number_field(ui, label, along));
        }
        if at != old {
            let at = Some(at.map(|along| along.clamp(-1e4, 1e4) as f32));
            out.send(
                DramaEdit::new(format!("move {name}"), file, |file| file.rooms[index].at = at)
                    .joining_last_edit(),
            );
        }
        let is_start = file.start.as_ref().map_or(index == 0, |start| start == name);
        if let Some(starts) = fields::tick(ui, "The player starts here", is_start) {
            out.send(DramaEdit::new("move the start", file, |file| {
                file.start = starts.then(|| name.clone())
            }));
        }
    });
    widgets::section(ui, "Doors to", |ui| {
        let others = || (0..file.rooms.len()).filter(|other| *other != index);
        let name = |room: usize| &file.rooms[room].name;
        let doors: Vec<String> = others()
            .filter(|other| rules::has_door(file, index, *other))
            .map(name)
            .cloned()
            .collect();
        if let Some(changed) = fields::names(ui, ("Add a door", ""), &doors, others().map(name))
            && let Some(other) = others()
                .find(|other| changed.contains(name(*other)) != doors.contains(name(*other)))
        {
            out.send(rules::toggle_door(file, index, other));
        }
    });
    widgets::section(ui, "Plot points here", |ui| {
        let here = file
            .points
            .iter()
            .enumerate()
            .filter(|(_, point)| point.location.as_ref() == Some(name));
        for (index, point) in here {
            let row = widgets::row(ui, &format!("Edit {}", point.name), false, ROW, |ui| {
                widgets::entry(ui, &point.name, &point.quest)
            });
            out.on(row, Navigate::Subject(Subject::Point(index)));
        }
        if widgets::button(ui, Icon::Plus, "Add a plot point here").clicked() {
            out.send(rules::add_point(file, Subject::Room(index)));
        }
    });
}
