//! Which columns of a table of actions hold what, and the action that a row spreads over them.

use super::{
    calls::{self, Argument, Source, Written},
    headings::Role,
    names::is_blank,
    rows::Row,
    sheet::Sheet,
};
use crate::game::{Error, Name, limits};

/// Where each thing is in a row.
pub struct Layout {
    pub time: usize,
    pub player: usize,
    pub actor: Option<usize>,
    pub action: usize,
    pub arguments: Vec<(Role, Name, usize)>,
    pub goals: Vec<usize>,
}

impl Layout {
    pub fn of(sheet: &Sheet<'_>) -> Result<Self, Error> {
        let action = sheet.column(Role::Action)?.ok_or_else(|| sheet.lacks("Action"))?;
        let time = sheet.column(Role::Time)?.ok_or_else(|| sheet.lacks("Time"))?;
        let actor = sheet.column(Role::Actor)?;
        let player =
            sheet.column(Role::Player)?.or(actor).ok_or_else(|| sheet.lacks("Actor or Player"))?;
        let roles = [Role::Arguments, Role::Numbered, Role::Named, Role::Usual, Role::Other];
        let arguments = roles.into_iter().flat_map(|role| sheet.columns(role));
        // A parameter may be called `unit` or `order`.
        let arguments = arguments.map(|(it, place)| (it.role, it, place));
        let spare = [Role::Time, Role::Player, Role::Actor, Role::Action].into_iter();
        let spare = spare
            .flat_map(|role| sheet.columns(role).skip(1))
            .map(|(it, place)| (Role::Other, it, place));
        let arguments = arguments
            .chain(spare)
            .filter(|(_, heading, _)| !heading.name.is_empty())
            .take(limits::PARAMETERS.most * 2);
        let arguments = arguments
            .map(|(role, heading, place)| (role, heading.name.as_str().into(), place))
            .collect();
        let goals = sheet
            .columns(Role::Goals)
            .map(|(_, place)| place)
            .take(limits::TABLE_GOALS.most)
            .collect();
        Ok(Self { time, player, actor, action, arguments, goals })
    }

    pub fn action_in(&self, row: &Row<'_>) -> Result<(Written, Option<Written>), Error> {
        let mut action = Written::read(row.cell(self.action))?;
        let mut list = None;
        for (role, name, column) in
            self.arguments.iter().filter(|(.., column)| !is_blank(row.cell(*column)))
        {
            let cell = row.cell(*column);
            let named =
                |source| Argument { name: Some(name.clone()), source, ..Argument::value(cell) };
            match role {
                Role::Arguments => {
                    let start = action.args.len();
                    action.args.extend(calls::arguments(cell)?);
                    list = Some((start..action.args.len(), cell))
                        .filter(|(places, _)| places.len() > 1)
                        .or(list);
                }
                Role::Numbered => action
                    .args
                    .push(Argument { source: Source::Cell, ..Argument::maybe_named(cell, &['=']) }),
                Role::Named => action.args.push(named(Source::Cell)),
                Role::Usual => action.args.push(named(Source::UsualColumn)),
                _ => action.args.push(named(Source::OtherColumn)),
            }
        }
        action.args.extend(position_in(&action.args));
        limits::PARAMETERS
            .check(action.args.iter().filter(|it| it.source != Source::OtherColumn).count())?;
        let undivided = list.map(|(places, cell)| {
            let mut undivided = action.clone();
            undivided.args.splice(
                places,
                [Argument { text: cell.into(), source: Source::Cell, ..Argument::default() }],
            );
            undivided
        });
        Ok((action, undivided))
    }
}

/// The columns `X`, `Y` and perhaps `Z` as one argument.
fn position_in(args: &[Argument]) -> Option<Argument> {
    let columns = args.iter().filter(|argument| argument.source == Source::OtherColumn);
    let axis = |axis: &str| {
        Some(
            columns
                .clone()
                .find(|it| it.name.as_ref().is_some_and(|it| *it == axis))?
                .text
                .as_str(),
        )
    };
    let text = [Some(axis("x")?), Some(axis("y")?), axis("z")]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("; ");
    Some(Argument {
        name: Some("position".into()),
        text: format!("[{text}]"),
        source: Source::UsualColumn,
        ..Argument::default()
    })
}
