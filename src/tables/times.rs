//! The column of times: numbers in any unit, or clock times, which become seconds.

use super::{numbers::Decimal, quote};
use crate::game::Error;

const DAY: f64 = 86_400.0;

/// Reads the times of a table from the top down.
#[derive(Default)]
pub struct Clock<'a> {
    mark: Decimal,
    first_date: Option<&'a str>,
    /// The last time of day, and the midnights that have passed.
    last: f64,
    days: f64,
    /// The first time such as `2:17`, which could be hours and minutes.
    pub short: Option<&'a str>,
}

impl<'a> Clock<'a> {
    pub fn new(mark: Decimal) -> Self {
        Self { mark, ..Self::default() }
    }

    pub fn read(&mut self, cell: &'a str) -> Result<f64, Error> {
        let unreadable = || match cell {
            "" => Error::new("the action has no time; fill it in"),
            _ => Error::new(format!(
                "{} is no time; write a number such as 137.5, or a clock time such as 0:02:17.5",
                quote(cell)
            )),
        };
        let Some(colon) = cell.find(':') else {
            return self
                .mark
                .read(cell.strip_suffix('s').unwrap_or(cell).trim_end())
                .ok_or_else(unreadable);
        };
        let (date, time) = cell.split_at(cell[..colon].rfind([' ', 'T']).map_or(0, |gap| gap + 1));
        let date = date.trim_end_matches([' ', 'T', ',']);
        if !date.is_empty() {
            let first = *self.first_date.get_or_insert(date);
            let days = if first == date {
                Some(0)
            } else {
                day(date).zip(day(first)).map(|(day, first)| day - first)
            };
            let doubt = || {
                Error::new(format!(
                    "cannot tell how long {} is after {}; write dates as 2025-03-31, and only those that exist",
                    quote(date),
                    quote(first)
                ))
            };
            return Ok(
                days.ok_or_else(doubt)? as f64 * DAY + time_of_day(time).ok_or_else(unreadable)?
            );
        }
        let is_short = time.matches(':').count() == 1 && !time.ends_with(['m', 'M']);
        if is_short {
            self.short = self.short.or(Some(cell).filter(|cell| !cell.contains(['.', ','])));
            return seconds(time).ok_or_else(unreadable);
        }
        let time = time_of_day(time).ok_or_else(unreadable)?;
        self.days += f64::from(self.last < DAY && self.last - time > DAY * 0.75);
        self.last = time;
        Ok(self.days * DAY + time)
    }
}

/// `14:05`, `2:05:30 PM` or `14:05:30.5+01:00`.
fn time_of_day(text: &str) -> Option<f64> {
    let end = text
        .find(|letter: char| !letter.is_ascii_digit() && !":.,".contains(letter))
        .unwrap_or(text.len());
    let (digits, suffix) = (&text[..end], text[end..].trim().to_ascii_lowercase());
    let of_day = |digits: &str| {
        Some(seconds(digits)? * if digits.matches(':').count() == 1 { 60.0 } else { 1.0 })
    };
    let time = of_day(digits)?;
    match suffix.as_str() {
        "" | "z" | "utc" => Some(time),
        "am" => Some(time % (DAY / 2.0)),
        "pm" => Some(time % (DAY / 2.0) + DAY / 2.0),
        zone if zone.starts_with('+') => Some(time - of_day(&zone[1..])?),
        zone => Some(time + of_day(zone.strip_prefix('-')?)?),
    }
}

/// `m:ss` or `h:mm:ss`, with any fraction. It is the very number that the seconds written out would
/// be.
fn seconds(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let parts: Vec<u32> =
        whole.splitn(3, ':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let total = parts.iter().fold(0, |total, part| total * 60 + u64::from(*part));
    let is_sound = parts.len() > 1 && parts[1..].iter().all(|part| *part < 60);
    format!("{total}.{fraction}")
        .parse()
        .ok()
        .filter(|_| is_sound && fraction.bytes().all(|it| it.is_ascii_digit()))
}

/// The number of a day that is written as `2025-03-31`.
fn day(date: &str) -> Option<i64> {
    let parts = date.splitn(3, ['-', '/']).map(|part| part.parse::<u16>().ok().map(i64::from));
    let [year @ 1000..=9999, month @ 1..=12, day @ 1..=31] = parts.collect::<Option<Vec<_>>>()?[..]
    else {
        return None;
    };
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + i64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    if day > days {
        return None;
    }
    // With the year beginning in March, the leap day is its last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    Some(year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day)
}
