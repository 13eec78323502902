//! When each action of a table began and ended.

use std::collections::HashMap;

use super::{
    action_rows::ActionRow,
    numbers::Decimal,
    observations::{self, Observation},
    on_line, quote,
    times::Clock,
};
use crate::{
    game::{Ended, Error, Name, State, Tick},
    trace::{ActionId, Entry, ShownAction},
};

/// One row, with its action and observations resolved.
pub struct Moment<'a> {
    pub action_row: &'a ActionRow,
    pub actor: Name,
    /// `None` if the actor did nothing.
    pub shown: Option<ShownAction>,
    pub observations: Vec<Observation>,
}

/// Actors may be listed one after another, but each one's rows are in order: a time that runs back
/// is likely a slip.
pub fn times(
    rows: &[Moment<'_>],
    mark: Decimal,
    warnings: &mut Vec<Error>,
) -> Result<Vec<f64>, Error> {
    let (mut clock, mut latest, mut times) = (Clock::new(mark), HashMap::new(), Vec::new());
    for Moment { action_row, actor, .. } in rows {
        let time = clock
            .read(&action_row.time)
            .map_err(|error| error.at(format!("line {}", action_row.line)))?;
        if let Some((_, before)) =
            latest.insert(actor, (time, action_row)).filter(|(before, _)| time < *before)
        {
            let (from, to, line) = (quote(&before.time), quote(&action_row.time), before.line);
            let cause = format!(
                "time runs backwards, from {from} on line {line} to {to}; correct it, or sort the rows by time"
            );
            return Err(on_line(action_row.line, cause));
        }
        times.push(time);
    }
    let short = |time| {
        format!(
            "times such as {} were read as minutes and seconds; for hours, add \":00\"",
            quote(time)
        )
    };
    warnings.extend(clock.short.map(short).map(Error::new));
    Ok(times)
}

/// An action has finished at its actor's next row. An actor's last one lasts until the next entry.
pub fn entries(mut rows: Vec<(f64, Moment<'_>)>, mut state: State) -> Vec<Entry> {
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let last_rows: HashMap<Name, usize> =
        rows.iter().map(|(_, row)| row.actor.clone()).zip(0..).collect();
    let entry = |time, ended, state: &State| Entry {
        tick: Tick { ended, ..Tick::new(time, state.clone()) },
        ..Entry::default()
    };
    let (mut entries, mut seen_in, mut retiring, mut id) =
        (Vec::<Entry>::new(), HashMap::new(), Vec::new(), 0);
    for (row, (time, Moment { actor, shown, observations, .. })) in rows.into_iter().enumerate() {
        let (before, was_acting) = seen_in.get(&actor).copied().unzip();
        if entries.last().is_none_or(|last| last.tick.time != time) || before == Some(entries.len())
        {
            entries.push(entry(time, std::mem::take(&mut retiring), &state));
        }
        seen_in.insert(actor.clone(), (entries.len(), shown.is_some()));
        let Some(now) = entries.last_mut() else { continue };
        state = observations::apply(&state, observations);
        now.tick.state = state.clone();
        now.tick.ended.extend((was_acting == Some(true)).then(|| Ended::new(&actor, true)));
        let Some(shown) = shown else { continue };
        now.actions.push(ShownAction { id: ActionId(id), ..shown });
        id += 1;
        retiring.extend((last_rows.get(&actor) == Some(&row)).then(|| Ended::new(&actor, true)));
    }
    let end = entries.last().map_or(0.0, |last| last.tick.time + 1.0);
    entries.push(entry(end, retiring, &state));
    entries
}
