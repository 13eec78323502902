//! The author's own goals, and the actions that their tables bring, which live in the project's
//! game file.

use std::path::Path;

use super::{Document, Edit, Project, files, folder};
use crate::{
    game::{Call, Error, Game, GoalType, Name},
    library::{Library, Renames},
    sandbox::{built_in_game, is_built_in_goal},
    trace::{Header, Trace},
};

impl Project {
    /// A name like `name` that no built-in game and no game of the project has.
    pub fn new_game_name(&self, name: &str) -> String {
        let is_taken = |path: &Path| {
            let name = files::stem(path);
            built_in_game(&name).is_some() || self.game_names().any(|other| *other == name.as_str())
        };
        files::stem(&folder::free_path(&self.folder, name, files::GAME_ENDING, is_taken))
    }

    /// The edit that adds a game in a file of its own, and turns to it.
    pub fn game_addition(&self, game: Game) -> Edit {
        let Document { path, content, .. } =
            Document::unsaved_game(&self.folder, game, &self.games);
        Edit::GameFile { path, game: Some(content) }
    }

    /// Whether the author may change this goal: any but those that come with a built-in game.
    pub fn owns_goal(&self, name: &Name) -> bool {
        !is_built_in_goal(&self.game().name, name)
    }

    /// The chosen game's goals, with the author's own before those that come with it.
    pub fn listed_goals(&self) -> Vec<&GoalType> {
        let mut goals: Vec<_> = self.game().goals.iter().collect();
        goals.sort_by_key(|goal| !self.owns_goal(&goal.name));
        goals
    }

    /// The edit that adds a copy of a goal, and the copy's name.
    pub fn goal_copy(&self, goal: &GoalType) -> Result<(Name, Edit), Error> {
        let mut names = (2..).map(|number| Name::from(format!("{}{number}", goal.name)));
        let name = names.find(|name| self.game().goal(name).is_none()).unwrap_or_default();
        Ok((name.clone(), self.goal_edit(None, Some(GoalType { name, ..goal.clone() }))?))
    }

    /// The edit that replaces the goal `old` with `new`. Without `old` it adds a goal, and without
    /// `new` it removes one. Renames are carried through the project's files. It is refused if the
    /// game would be invalid, or an annotation would lose its goal.
    pub fn goal_edit(&self, old: Option<&Name>, mut new: Option<GoalType>) -> Result<Edit, Error> {
        let (mut game, mut renames) = (Game::clone(self.game()), Renames::default());
        let index = game.goals.iter().position(|goal| Some(&goal.name) == old);
        if let Some((old, new)) = index.map(|index| &game.goals[index]).zip(new.as_mut()) {
            renames.add_goal(old, new);
            // The form does not show the precondition, so it still has the old names.
            if let Some(precondition) =
                new.precondition.as_mut().filter(|it| Some(&**it) == old.precondition.as_ref())
            {
                renames.expr(&old.name, precondition);
            }
        }
        game.goals.splice(
            index.map_or(game.goals.len()..game.goals.len(), |index| index..index + 1),
            new,
        );
        if let Some(root) = &mut game.root {
            renames.rename_goal(root);
        }
        if let Some(problem) = game.problems().into_iter().next() {
            return Err(problem);
        }
        let mut edits = Vec::new();
        for trace in self.traces() {
            let fits = |goal: &Call| {
                let mut goal = goal.clone();
                renames.rename_goal(&mut goal);
                game.conform_goal(&goal).is_ok()
            };
            let mut used = trace.content.actions().flat_map(|(_, shown)| shown.goals());
            if let Some(goal) =
                used.find(|goal| self.game().conform_goal(goal).is_ok() && !fits(goal))
            {
                let cause = format!(
                    "actions here serve {goal}, which would no longer fit; take it off them first"
                );
                return Err(Error::new(cause).in_file(self.shorten(&trace.path)));
            }
            let renamed = renamed_trace(&trace.content, &renames);
            edits.extend(
                renamed.map(|it| Edit::Trace { path: trace.path.clone(), trace: Some(it.into()) }),
            );
        }
        for Document { path, content, .. } in self.libraries().filter(|_| !renames.is_empty()) {
            let mut library = Library::clone(content);
            library.rename(&renames);
            edits.extend(
                (library != **content)
                    .then(|| Edit::Library { path: path.clone(), library: Some(library.into()) }),
            );
        }
        edits.extend(
            old.filter(|_| !renames.is_empty())
                .into_iter()
                .flat_map(|old| self.renamed_calls(old, &renames)),
        );
        edits.insert(0, self.game_edit(game));
        Ok(Edit::All(edits))
    }

    /// The edit that replaces the chosen game.
    pub fn game_edit(&self, game: Game) -> Edit {
        Edit::Game { path: self.games[self.chosen_game].path.clone(), game: game.into() }
    }
}

/// `None` if it names no goal that was renamed.
fn renamed_trace(trace: &Trace, renames: &Renames) -> Option<Trace> {
    let (mut copy, mut has_changed) = ((!renames.is_empty()).then(|| trace.clone())?, false);
    let Header { overrides, correction, .. } = &mut copy.header;
    let annotations = copy
        .entries
        .iter_mut()
        .flat_map(|entry| &mut entry.actions)
        .flat_map(|it| &mut it.annotations);
    let related = overrides.iter_mut().flat_map(|it| [&mut it.first.0, &mut it.second.0]);
    for goal in annotations
        .map(|it| &mut it.goal)
        .chain(related)
        .chain(correction.iter_mut().flat_map(|it| &mut it.goal))
    {
        let before = goal.name.clone();
        renames.rename_goal(goal);
        has_changed |= goal.name != before;
    }
    has_changed.then_some(copy)
}
