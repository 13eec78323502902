//! Which columns of a table of actions hold what, and the action that a row spreads over them.

use super::{
    calls::{self, Argument, ArgumentSource, CellCall},
    headings::ColumnRole,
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
    pub arguments: Vec<(ColumnRole, Name, usize)>,
    pub goals: Vec<usize>,
}

impl Layout {
    pub fn of(sheet: &Sheet<'_>) -> Result<Self, Error> {
        let action = sheet.column(ColumnRole::Action)?.ok_or_else(|| sheet.lacks("Action"))?;
        let time = sheet.column(ColumnRole::Time)?.ok_or_else(|| sheet.lacks("Time"))?;
        let actor = sheet.column(ColumnRole::Actor)?;
        let player = sheet
            .column(ColumnRole::Player)?
            .or(actor)
            .ok_or_else(|| sheet.lacks("Actor or Player"))?;
        let roles = [
            ColumnRole::Arguments,
            ColumnRole::Numbered,
            ColumnRole::Named,
            ColumnRole::Usual,
            ColumnRole::Other,
        ];
        let arguments = roles.into_iter().flat_map(|role| sheet.columns(role));
        // A parameter may be called `unit` or `order`.
        let arguments = arguments.map(|(it, index)| (it.role, it, index));
        let spare = [ColumnRole::Time, ColumnRole::Player, ColumnRole::Actor, ColumnRole::Action]
            .into_iter();
        let spare = spare
            .flat_map(|role| sheet.columns(role).skip(1))
            .map(|(it, index)| (ColumnRole::Other, it, index));
        let arguments = arguments
            .chain(spare)
            .filter(|(_, heading, _)| !heading.name.is_empty())
            .take(limits::PARAMETERS.max * 2);
        let arguments = arguments
            .map(|(role, heading, index)| (role, heading.name.as_str().into(), index))
            .collect();
        let goals = sheet
            .columns(ColumnRole::Goals)
            .map(|(_, index)| index)
            .take(limits::TABLE_GOALS.max)
            .collect();
        Ok(Self { time, player, actor, action, arguments, goals })
    }

    pub fn action_in(&self, row: &Row<'_>) -> Result<(CellCall, Option<CellCall>), Error> {
        let mut action = CellCall::read(row.cell(self.action))?;
        let mut list = None;
        for (role, name, column) in
            self.arguments.iter().filter(|(.., column)| !is_blank(row.cell(*column)))
        {
            let cell = row.cell(*column);
            let named =
                |source| Argument { name: Some(name.clone()), source, ..Argument::value(cell) };
            match role {
                ColumnRole::Arguments => {
                    let start = action.args.len();
                    action.args.extend(calls::arguments(cell)?);
                    list = Some((start..action.args.len(), cell))
                        .filter(|(range, _)| range.len() > 1)
                        .or(list);
                }
                ColumnRole::Numbered => action.args.push(Argument {
                    source: ArgumentSource::Cell,
                    ..Argument::maybe_named(cell, &['='])
                }),
                ColumnRole::Named => action.args.push(named(ArgumentSource::Cell)),
                ColumnRole::Usual => action.args.push(named(ArgumentSource::UsualColumn)),
                _ => action.args.push(named(ArgumentSource::OtherColumn)),
            }
        }
        action.args.extend(position_in(&action.args));
        limits::PARAMETERS.check(
            action.args.iter().filter(|it| it.source != ArgumentSource::OtherColumn).count(),
        )?;
        let undivided = list.map(|(range, cell)| {
            let mut undivided = action.clone();
            undivided.args.splice(
                range,
                [Argument {
                    text: cell.into(),
                    source: ArgumentSource::Cell,
                    ..Argument::default()
                }],
            );
            undivided
        });
        Ok((action, undivided))
    }
}

/// The columns `X`, `Y` and perhaps `Z` as one argument.
fn position_in(args: &[Argument]) -> Option<Argument> {
    let columns = args.iter().filter(|argument| argument.source == ArgumentSource::OtherColumn);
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
        source: ArgumentSource::UsualColumn,
        ..Argument::default()
    })
}
