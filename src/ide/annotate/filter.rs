//! Narrowing a trace to some of its actions: in the table, on the timeline, and for whatever selects many at once.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use egui::Ui;
use lucide_icons::Icon;

use super::{
    AnnotateView, Command, Sheet,
    chore::{Chore, Version},
};
use crate::{
    game::{Game, Name},
    ide::{App, model::Model, roster::Roster, theme::GAP, widgets},
    project::Progress,
    trace::{ActionId, Ending, Span, Status, Trace},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Each word must occur in the names of an action, its actor, its arguments or its goals.
    pub words: String,
    pub actor: Option<Name>,
    pub sort: Sort,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    All,
    /// With no goal of the author's but the whole game's.
    Unexplained,
    Suggested,
    Failed,
    /// Replaced by another before it ended, as a misclick is.
    CutShort,
}

/// The actions that pass the filter.
#[derive(Default)]
pub struct Found {
    pub actions: Vec<ActionId>,
    places: HashMap<ActionId, usize>,
    /// The lanes of their actors, rising.
    pub lanes: Vec<usize>,
}

#[derive(Default)]
pub struct Search {
    pub filter: Filter,
    pub found: Option<Found>,
    chore: Chore<(Version<Trace>, Filter)>,
}

impl Found {
    pub fn has(&self, action: ActionId) -> bool {
        self.places.contains_key(&action)
    }

    pub fn place(&self, action: ActionId) -> Option<usize> {
        self.places.get(&action).copied()
    }
}

impl Sort {
    const ALL: [(Self, &str); 5] = [
        (Self::All, "All actions"),
        (Self::Unexplained, "Without a goal"),
        (Self::Suggested, "With a suggestion"),
        (Self::Failed, "Failed"),
        (Self::CutShort, "Cut short"),
    ];
}

impl Filter {
    fn find(&self, game: &Game, trace: &Trace, roster: &Roster) -> Found {
        let (root, words) = (game.root_goal(), self.words.to_lowercase());
        let passes = |Span { shown, ending, .. }: &Span<'_>| {
            let of_sort = match self.sort {
                Sort::All => true,
                Sort::Unexplained => shown.goals().all(|goal| Some(goal) == root.as_ref()),
                Sort::Suggested => shown.with_status(Status::Suggested).next().is_some(),
                Sort::Failed => *ending == Ending::Failed,
                Sort::CutShort => matches!(ending, Ending::Replaced(_)),
            };
            let has_words = || {
                let goals = shown.annotations.iter().filter(|it| it.status != Status::Rejected);
                let names = [roster.label(&shown.action.actor), roster.action(game, &shown.action)];
                let names: Vec<_> =
                    names.into_iter().chain(goals.map(|it| roster.call(game, &it.goal))).collect();
                let text = names.join(" ").to_lowercase();
                words.split_whitespace().all(|word| occurs(word, &text))
            };
            of_sort
                && self.actor.as_ref().is_none_or(|it| *it == shown.action.actor)
                && (words.is_empty() || has_words())
        };
        let (mut found, mut lanes, mut matched) =
            (Found::default(), HashMap::new(), HashSet::new());
        for span in trace.spans_in(game) {
            let next = lanes.len();
            let lane = *lanes
                .entry((&span.shown.action.actor, game.channel_of(&span.shown.action.name)))
                .or_insert(next);
            if passes(&span) {
                found.places.insert(span.shown.id, found.actions.len());
                found.actions.push(span.shown.id);
                found.lanes.extend(matched.insert(lane).then_some(lane));
            }
        }
        found.lanes.sort_unstable();
        found
    }
}

/// A number must stand whole, so that "worker 1" does not find worker 12.
fn occurs(word: &str, text: &str) -> bool {
    if word.chars().all(|letter| letter.is_ascii_digit()) {
        return text.split(|letter: char| !letter.is_ascii_digit()).any(|number| number == word);
    }
    text.contains(word)
}

pub fn advance(app: &mut App) {
    let Some(Model { study, annotate: super::State { search, .. }, .. }) = &mut app.model else {
        return;
    };
    let studied = study.as_ref().filter(|_| search.filter != Filter::default());
    let key = studied.map(|study| (Version::of(&study.trace), search.filter.clone()));
    search.found.take_if(|_| key.is_none());
    let work = |model: &Model| {
        let (study, filter) = (model.study.as_ref()?, model.annotate.search.filter.clone());
        let (game, trace, roster) =
            (Arc::clone(&study.game), study.trace.clone(), study.roster.clone());
        Some(("Searching".into(), move |_: &Progress| filter.find(&game, &trace, &roster)))
    };
    app.keep_up(
        |model| &mut model.annotate.search.chore,
        key,
        work,
        |model, found| {
            model.annotate.search.found = Some(found);
        },
    );
}

impl AnnotateView {
    pub(super) fn search_bar(&mut self, ui: &mut Ui, Sheet { desk, study, .. }: Sheet<'_>) {
        const MENU: f32 = 132.0;
        let old = &desk.model.annotate.search.filter;
        let (mut new, mut cleared) = (old.clone(), false);
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        let fields = |ui: &mut Ui| {
            let hint = old
                .actor
                .as_ref()
                .map_or("Search".into(), |it| format!("Search {}", study.roster.label(it)));
            let width = ui.available_width() - MENU - GAP / 2.0;
            let field = widgets::text_field(ui, "Search actions", &mut new.words, &hint, width);
            if std::mem::take(&mut self.wants_search) {
                field.request_focus();
            }
            let current =
                Sort::ALL.iter().find(|(sort, _)| *sort == old.sort).map_or("", |(_, label)| label);
            let sorts = Sort::ALL.map(|(sort, label)| (sort, label.to_owned()));
            new.sort = widgets::menu(ui, "Show", current, MENU, sorts).unwrap_or(old.sort);
        };
        widgets::ends(ui, fields, |ui| {
            cleared = *old != Filter::default()
                && widgets::tool(ui, Icon::X, "Clear the filter").clicked();
        });
        if cleared || new != *old {
            desk.out.send(Command::Filter(if cleared { Filter::default() } else { new }));
        }
    }
}
