//! From a table's rows to a trace.
//!
//! A state has an entity for each name that the rows use. Nothing is known of it but that id, and
//! what the table's further columns say.

use std::collections::{BTreeSet, HashSet};

use super::{
    Dash,
    action_rows::{ActionRow, Table},
    calls::{ArgumentSource, CellCall},
    choices::Choices,
    fit::{Signatures, unlisted},
    hierarchy::Goals,
    missing::known_to,
    moments::{Moment, entries, times},
    names::{Spellings, key},
    numbers::Decimal,
    observations::{self, Column, Observation},
    on_line,
};
use crate::{
    game::{Action, Call, Entity, Error, Game, Name, Param, ParamType, State, Value, limits},
    trace::{ActionId, Annotation, ShownAction, Status, Trace},
};

#[derive(Clone, Debug)]
pub struct Imported {
    pub trace: Trace,
    /// The game that was worked out, if none was given. It has the trace's name.
    pub game: Option<Game>,
    /// What was passed over or assumed.
    pub warnings: Vec<Error>,
}

/// The entities that the rows mention.
struct EntityIds {
    spellings: Spellings,
    ids: BTreeSet<Name>,
}

impl EntityIds {
    fn enter(&mut self, name: &str) -> Name {
        let id = self.spellings.settle(name);
        self.ids.insert(id.clone());
        id
    }

    fn enter_arguments(&mut self, (mut call, params): (Call, &[Param])) -> Call {
        for (value, _) in
            call.args.iter_mut().zip(params).filter(|(_, param)| param.kind == ParamType::Entity)
        {
            *value = value.as_text().map(|name| self.enter(name)).into();
        }
        call
    }
}

impl Table {
    /// Makes a trace of this name. Without a game, it works one out.
    pub fn import(
        &self,
        name: &str,
        game: Option<&Game>,
        choices: &Choices,
    ) -> Result<Imported, Error> {
        let chosen = self.chosen(&choices.players)?;
        if let (None, Some(line)) = (choices.dash, self.first_dash(&chosen)) {
            return Err(Dash::unsaid(line));
        }
        if let Some(doubt) =
            choices.decimal.is_none().then(|| self.doubtful_number(game.is_some())).flatten()
        {
            return Err(Error::new(format!(
                "{doubt}; say which with --decimal point or --decimal comma"
            )));
        }
        let mark = choices.decimal.or(self.decimal).unwrap_or_default();
        let action_rows: Vec<&ActionRow> =
            self.action_rows.iter().filter(|action_row| chosen[action_row.player]).collect();
        let mut warnings = self.warnings.clone();
        if mark == Decimal::Comma {
            warnings.extend(self.assumed_numbers(game.is_none() && choices.decimal.is_none()));
        }
        let no_game = Game { name: name.into(), ..Game::default() };
        let mut worked_out = game
            .is_none()
            .then(|| self.work_out(&no_game, &action_rows, mark, &mut warnings))
            .transpose()?;
        let rules = game.or(worked_out.as_ref()).unwrap_or(&no_game);

        let mut entity_ids = EntityIds { spellings: self.spellings.clone(), ids: BTreeSet::new() };
        let actions =
            self.actions(&action_rows, &Signatures::of_actions(rules, mark), &mut entity_ids)?;
        let mut goals = self.goals(
            &action_rows,
            &Signatures::of_goals(rules, mark),
            choices.dash,
            &mut entity_ids,
        )?;
        warnings.extend(goals.put_outermost_first(game.and_then(Game::root_goal).as_ref()));
        warnings
            .extend(entity_ids.spellings.warning().into_iter().chain(self.unread_columns(game)));

        warnings.extend(self.unlisted_choice(rules));

        let shown = actions.into_iter().enumerate().map(|(index, action)| {
            let annotations =
                goals.of_action(index).map(|goal| Annotation::new(goal.clone(), Status::Authored));
            ShownAction {
                annotations: annotations.collect(),
                ..ShownAction::new(ActionId::default(), action)
            }
        });
        let acting =
            action_rows.iter().zip(shown).map(|(action_row, shown)| (*action_row, Some(shown)));
        let idle = self
            .idle_rows
            .iter()
            .filter(|action_row| chosen[action_row.player])
            .map(|action_row| (action_row, None));
        let mut rows: Vec<_> = acting.chain(idle).collect();
        rows.sort_by_key(|(action_row, _)| action_row.line);
        let moments = self.moments(rows, rules, mark, &mut entity_ids);
        let times = times(&moments, mark, &mut warnings)?;
        limits::ENTITIES
            .check(entity_ids.ids.len())
            .map_err(|error| error.at("its names, each of which is an entity"))?;
        let state =
            State::new(entity_ids.ids.iter().map(|id| Entity::new(id, Entity::UNKNOWN_KIND)));
        let mut trace = Trace::new(name, &rules.name);
        trace.entries = entries(times.into_iter().zip(moments).collect(), state);
        // Otherwise it would be written, and then not open.
        let (mut tally, mut before) = (limits::TraceTotals::of(trace.entries.len())?, None);
        trace.entries.iter().try_for_each(|entry| {
            tally.add(&entry.tick.state, before.replace(&entry.tick.state))
        })?;
        let held = if self.has_state() { "ids and what its columns say" } else { "ids" };
        trace.header.about = format!("Imported from a table, so its states hold only {held}.");
        if let Some(game) = &mut worked_out {
            set_root(game, goals.root());
        }
        if self.has_state() {
            if let Some(game) = &mut worked_out {
                mark_lone_goal_ongoing(game, action_rows.len());
            }
            game.or(worked_out.as_ref()).inspect(|game| serve_ongoing_root(&mut trace, game));
        }
        worked_out.iter().try_for_each(|game| {
            limits::DEFINITIONS.check(game.actions.len() + game.goals.len())
        })?;
        Ok(Imported { trace, game: worked_out, warnings })
    }

    /// Whether any column says how things stood.
    pub fn has_state(&self) -> bool {
        !self.state_columns.is_empty()
    }

    fn moments<'a>(
        &self,
        rows: Vec<(&'a ActionRow, Option<ShownAction>)>,
        game: &Game,
        mark: Decimal,
        entity_ids: &mut EntityIds,
    ) -> Vec<Moment<'a>> {
        let params = game.actions.iter().flat_map(|action| &action.params);
        let params: HashSet<String> =
            params.map(|param| key(&param.name)).chain(["target".into()]).collect();
        let mut moments = Vec::with_capacity(rows.len());
        for (action_row, shown) in rows {
            let action = shown.as_ref().map(|shown| &shown.action);
            let actor = action
                .map_or_else(|| entity_ids.enter(&action_row.actor), |action| action.actor.clone());
            let argument = |name: &str| {
                action?.args.iter().find(|(param, _)| key(param) == key(name)).map(|it| it.1)
            };
            let given = action_row
                .action
                .args
                .iter()
                .filter(|it| it.source != ArgumentSource::OtherColumn)
                .count();
            let is_argument = |column: &Column| {
                let is_wanted = action.is_some_and(|action| given < action.args.values().len());
                is_wanted && argument(&column.name).is_some()
            };
            let mut observations = Vec::new();
            for (column, cell) in self
                .state_columns
                .iter()
                .zip(&action_row.observed)
                .filter(|(it, _)| !is_argument(it))
            {
                let (mut attribute, value) = (
                    column.attribute.clone(),
                    observations::value(cell, mark, &entity_ids.spellings),
                );
                let entity = |value: &Value| {
                    value.as_text().filter(|id| entity_ids.ids.contains(*id)).cloned()
                };
                let owner = match column.owner.as_deref() {
                    // It is other actions' argument, and this row has none.
                    None if value == Value::Null && params.contains(&key(&column.name)) => continue,
                    None | Some("actor") => Some(actor.clone()),
                    Some("globals") => None,
                    Some(param) if params.contains(&key(param)) => {
                        let first = || {
                            action
                                .filter(|_| param == "target")?
                                .args
                                .values()
                                .iter()
                                .find_map(entity)
                        };
                        let Some(id) = argument(param).and_then(entity).or_else(first) else {
                            continue;
                        };
                        Some(id)
                    }
                    Some(name) => {
                        Some(entity_ids.spellings.find(name).cloned().unwrap_or_else(|| {
                            attribute = format!("{name}.{attribute}").into();
                            actor.clone()
                        }))
                    }
                };
                observations.push(Observation { owner, attribute, value });
            }
            moments.push(Moment { action_row, actor, shown, observations });
        }
        moments
    }

    /// Where the table has only players, every action may name its actor first, as `Build(5,
    /// "farm", 4, 22)` does.
    fn actions(
        &self,
        action_rows: &[&ActionRow],
        known: &Signatures<'_>,
        entity_ids: &mut EntityIds,
    ) -> Result<Vec<Action>, Error> {
        let fit_all = |skipped: usize| {
            let fit = |action_row: &&ActionRow| {
                let undivided = |error| {
                    action_row
                        .undivided
                        .as_ref()
                        .and_then(|it| known.fit(it, skipped).ok())
                        .ok_or(error)
                };
                let has_actor = skipped == 0
                    || action_row.action.args.first().is_some_and(|first| first.name.is_none());
                let fitted = known.fit(&action_row.action, skipped).or_else(undivided);
                fitted
                    .and_then(|it| {
                        has_actor.then_some(it).ok_or_else(|| {
                            Error::new("the action names no actor first, as those above do")
                        })
                    })
                    .map_err(|error| (action_row.line, error))
            };
            action_rows.iter().map(fit).collect::<Result<Vec<_>, _>>()
        };
        let (fitted, actor_is_first) = match (fit_all(0), (!self.names_actors).then(|| fit_all(1)))
        {
            (Ok(plain), Some(Ok(other)))
                if plain.iter().zip(&other).any(|(a, b)| is_flatter(&b.0, &a.0)) =>
            {
                let cause = "the first number could be the actor or part of the position; write the position as \
                             [x, y] or [x, y, z], or add a column headed Actor";
                return Err(on_line(action_rows[0].line, cause));
            }
            (Ok(plain), _) => (plain, false),
            (Err(_), Some(Ok(other))) => (other, true),
            (Err((first, _)), Some(Err((line, error)))) if line > first => {
                return Err(error.at(format!("line {line}")));
            }
            (Err((line, error)), _) => return Err(error.at(format!("line {line}"))),
        };
        let action = |(action_row, (call, params)): (&&ActionRow, (Call, &[Param]))| {
            let actor = entity_ids.enter(if actor_is_first {
                &action_row.action.args[0].text
            } else {
                &action_row.actor
            });
            let Call { name, args } = entity_ids.enter_arguments((call, params));
            Action { actor, name, args: params.iter().map(|param| &param.name).zip(args).collect() }
        };
        Ok(action_rows.iter().zip(fitted).map(action).collect())
    }

    fn goals(
        &self,
        action_rows: &[&ActionRow],
        known: &Signatures<'_>,
        dash: Option<Dash>,
        entity_ids: &mut EntityIds,
    ) -> Result<Goals, Error> {
        let (mut goals, mut fitted, mut repeated) =
            (Goals::default(), vec![Vec::new(); self.goal_cells.len()], 0);
        for action_row in action_rows {
            let mut cells = Vec::new();
            for cell in
                action_row.goals.iter().filter(|cell| !cell.dashed || dash == Some(Dash::Continue))
            {
                let (line, written) = &self.goal_cells[cell.index];
                if cell.dashed {
                    let length = |it: &CellCall| {
                        it.name.len() + it.args.iter().map(|it| it.text.len() + 1).sum::<usize>()
                    };
                    repeated += written.iter().map(length).sum::<usize>();
                } else {
                    for goal in written {
                        let goal =
                            known.fit(goal, 0).map_err(|error| error.at(format!("line {line}")))?;
                        fitted[cell.index].push(goals.index_of(entity_ids.enter_arguments(goal)));
                    }
                }
                cells.push(fitted[cell.index].clone());
            }
            limits::TABLE_REPEATS
                .check(repeated)
                .map_err(|error| error.at(format!("line {}", action_row.line)))?;
            goals.of_actions.push(cells);
        }
        Ok(goals)
    }

    /// The first text that is none of its parameter's choices. A game may have more, but most often
    /// it is misspelt.
    fn unlisted_choice(&self, game: &Game) -> Option<Error> {
        let known = known_to(game);
        let has_choices = |known: &Signatures<'_>, call: &CellCall| {
            known
                .find(&call.name)
                .is_some_and(|(_, params)| params.iter().any(|param| !param.choices.is_empty()))
        };
        self.calls().find_map(|(line, call)| {
            let known = known.iter().find(|known| has_choices(known, call))?;
            let (call, params) = known.fit(call, 0).or_else(|_| known.fit(call, 1)).ok()?;
            unlisted(&call, params).next().map(|(_, cause)| on_line(line, cause))
        })
    }

    fn unread_columns(&self, game: Option<&Game>) -> Option<Error> {
        let params =
            game.into_iter().flat_map(|game| &game.actions).flat_map(|action| &action.params);
        let read: HashSet<String> =
            params.map(|param| key(&param.name)).chain(["x", "y", "z"].map(Into::into)).collect();
        let unread = self.other_columns.iter().filter(|(name, _)| !read.contains(&key(name)));
        super::unread_columns(unread.map(|(_, heading)| heading))
    }
}

/// Whether a position of the first has fewer axes than the second's.
fn is_flatter(first: &Call, second: &Call) -> bool {
    first
        .args
        .iter()
        .zip(&second.args)
        .any(|pair| matches!(pair, (Value::List(a), Value::List(b)) if a.len() < b.len()))
}

/// Names the root of a game that was worked out. Otherwise any goal without parameters would be
/// taken for it.
fn set_root(game: &mut Game, root: Option<&Call>) {
    game.root = Some(root.cloned().unwrap_or_else(|| game.add_main_goal()));
}

/// Marks a lone goal as ongoing if a few actions keep recurring under it. They are then chosen by
/// the state, and are not a sequence of steps.
fn mark_lone_goal_ongoing(game: &mut Game, rows: usize) {
    if let [only] = &mut game.goals[..] {
        only.ongoing = rows > 2 * game.actions.len();
    }
}

/// A table of observations and actions needs no column of goals.
fn serve_ongoing_root(trace: &mut Trace, game: &Game) {
    let root =
        game.root_goal().filter(|root| game.goal(&root.name).is_some_and(|goal| goal.ongoing));
    if let Some(root) =
        root.filter(|_| trace.actions().all(|(_, shown)| shown.annotations.is_empty()))
    {
        for shown in trace.actions_mut() {
            shown.annotate(root.clone(), Status::Authored);
        }
    }
}
