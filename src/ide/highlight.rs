//! Script text in its colours: each goal in its own, as everywhere.

use egui::{Color32, TextFormat, text::LayoutJob};

use super::theme::{Tokens, font};
use crate::game::{Game, expr::continues_word};

const LINE: f32 = 20.0;
const KEYWORDS: &str = "script for behavior called repeat interrupt urgently otherwise if when while try unless by each one \
    the team and or not as after preferred where with nearest farthest first last any all count greatest least random \
    retargeting yielding stopping waiting in groups do nothing true false null";

pub fn highlighted(code: &str, game: &Game, tokens: &Tokens) -> LayoutJob {
    let mut job = LayoutJob::default();
    append(&mut job, code, game, tokens);
    job
}

/// A whole script, with its lines well apart.
pub(super) fn script_job(text: &str, game: &Game, tokens: &Tokens) -> LayoutJob {
    let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
    // Line by line, so that a quote that is not closed colours no more than its own.
    for line in text.split_inclusive('\n') {
        append(&mut job, line, game, tokens);
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(font::code(), tokens.text));
    }
    for section in &mut job.sections {
        section.format.line_height = Some(LINE);
    }
    job
}

fn append(job: &mut LayoutJob, mut rest: &str, game: &Game, tokens: &Tokens) {
    let mut is_attribute = false;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => None,
            '"' | '\'' | '`' => closing_quote(rest, first),
            _ => rest.find(|letter| {
                continues_word(letter) != continues_word(first) || "\"'`#".contains(letter)
            }),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        let colour = if is_attribute && continues_word(first) && !first.is_ascii_digit() {
            tokens.text
        } else {
            colour(token, after.starts_with('('), game, tokens)
        };
        job.append(token, 0.0, TextFormat::simple(font::code(), colour));
        (rest, is_attribute) = (after, token.ends_with('.'));
    }
}

/// The offset just past it.
fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let closes = |(_, letter): &(usize, char)| {
        let closes = !escaped && *letter == quote;
        escaped = !escaped && *letter == '\\';
        closes
    };
    text.char_indices().skip(1).find(closes).map(|(offset, _)| offset + 1)
}

fn colour(token: &str, is_called: bool, game: &Game, tokens: &Tokens) -> Color32 {
    let name = token.trim_matches('`').into();
    match token.chars().next().unwrap_or(' ') {
        '#' => tokens.weak,
        _ if game.goal(&name).is_some() => tokens.goal(game, &name),
        _ if game.action(&name).is_some() => tokens.strong,
        _ if KEYWORDS.split(' ').any(|keyword| keyword == token)
            && (is_called || token != "count") =>
        {
            tokens.keyword
        }
        '"' | '\'' | '0'..='9' => tokens.good,
        first if first.is_alphanumeric() || "_`".contains(first) => tokens.text,
        _ => tokens.weak,
    }
}
