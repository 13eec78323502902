//! When each action of a table began and ended.

use std::collections::HashMap;

use super::{deeds::Deed, numbers::Decimal, on_line, quote, times::Clock};
use crate::{
    game::{Action, Ended, Error, Name, State, Tick},
    trace::{ActionId, Entry, Shown},
};

/// Actors may be listed one after another, but each one's rows are in order: a time that runs back is likely a slip.
pub fn times(deeds: &[&Deed], actions: &[Action], mark: Decimal, warnings: &mut Vec<Error>) -> Result<Vec<f64>, Error> {
    let (mut clock, mut latest, mut times) = (Clock::new(mark), HashMap::new(), Vec::new());
    for (deed, action) in deeds.iter().zip(actions) {
        let time = clock.read(&deed.time).map_err(|error| error.at(format!("line {}", deed.line)))?;
        if let Some((_, before)) = latest.insert(&action.actor, (time, deed)).filter(|(before, _)| time < *before) {
            let (from, to, line) = (quote(&before.time), quote(&deed.time), before.line);
            let cause = format!(
                "time runs backwards, from {from} on line {line} to {to}; correct it, or sort the rows by time"
            );
            return Err(on_line(deed.line, cause));
        }
        times.push(time);
    }
    let short =
        |time| format!("times such as {} were read as minutes and seconds; for hours, add \":00\"", quote(time));
    warnings.extend(clock.short.map(short).map(Error::new));
    Ok(times)
}

/// An action has finished when its actor starts the next. An actor's last one lasts until the next entry.
pub fn entries(mut rows: Vec<(f64, Shown)>, state: &State) -> Vec<Entry> {
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let last_rows: HashMap<Name, u32> = rows.iter().map(|(_, shown)| shown.action.actor.clone()).zip(0..).collect();
    let entry = |time, ended| Entry { tick: Tick { ended, ..Tick::new(time, state.clone()) }, ..Entry::default() };
    let (mut entries, mut acted_in, mut retiring) = (Vec::<Entry>::new(), HashMap::new(), Vec::new());
    for (row, (time, shown)) in (0..).zip(rows) {
        let actor = shown.action.actor.clone();
        let before = acted_in.get(&actor).copied();
        if entries.last().is_none_or(|last| last.tick.time != time) || before == Some(entries.len()) {
            entries.push(entry(time, std::mem::take(&mut retiring)));
        }
        acted_in.insert(actor.clone(), entries.len());
        let Some(now) = entries.last_mut() else { continue };
        now.tick.ended.extend(before.map(|_| Ended::new(&actor, true)));
        now.actions.push(Shown { id: ActionId(row), ..shown });
        retiring.extend((last_rows.get(&actor) == Some(&row)).then(|| Ended::new(&actor, true)));
    }
    let end = entries.last().map_or(0.0, |last| last.tick.time + 1.0);
    entries.push(entry(end, retiring));
    entries
}
