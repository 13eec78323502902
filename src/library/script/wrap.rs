//! Breaks a statement into as few lines as will hold it, at the spaces where that is easiest to
//! read.

/// A space at which a line can end.
struct Gap {
    offset: usize,
    column: usize,
    cost: usize,
}

/// `rooms` are the widths of the first line and of later ones. A comment of `comment` columns takes
/// a line of its own unless one has room for it.
pub(super) fn code(text: &str, widths: [usize; 2], comment: usize) -> Vec<&str> {
    let length = text.chars().count();
    if length <= widths[0] {
        return vec![text];
    }
    let mut gaps = gaps(text);
    gaps.push(Gap { offset: text.len(), column: length, cost: 0 });
    // Dynamic programming over the gaps, without and with the comment still to place. Each item has
    // the lines and cost of the remaining text, the gap that ends its first line, and whether the
    // comment is then still unplaced.
    let mut best = vec![[((0, 0), 0, 0); 2]; gaps.len() + 1];
    best[gaps.len()][1].0.0 = usize::from(comment > 0);
    for start in (0..gaps.len()).rev() {
        let (from, max_width) =
            start.checked_sub(1).map_or((0, widths[0]), |it| (gaps[it].column + 1, widths[1]));
        for unplaced in 0..2 {
            let ends = (start..gaps.len())
                .take_while(|end| *end == start || gaps[*end].column - from <= max_width);
            let choice = |end: usize| {
                let unplaced =
                    if gaps[end].column - from + comment <= max_width { 0 } else { unplaced };
                let (lines, cost) = best[end + 1][unplaced].0;
                ((lines + 1, cost + gaps[end].cost), end, unplaced)
            };
            let chosen =
                ends.map(choice).min_by_key(|(cost, end, _)| (*cost, std::cmp::Reverse(*end)));
            best[start][unplaced] = chosen.unwrap_or_default();
        }
    }
    let (mut parts, mut start, mut from, mut unplaced) = (Vec::new(), 0, 0, 1);
    while start < gaps.len() {
        let (_, end, still) = best[start][unplaced];
        parts.push(&text[from..gaps[end].offset]);
        (start, from, unplaced) = (end + 1, gaps[end].offset + 1, still);
    }
    parts
}

/// Each line is as long as it can be.
pub(super) fn prose(text: &str, max_width: usize) -> Vec<&str> {
    let (mut parts, mut from, mut column, mut last) = (Vec::new(), 0, 0, None::<Gap>);
    let end = Gap { offset: text.len(), column: text.chars().count(), cost: 0 };
    for gap in gaps(text).into_iter().chain([end]) {
        if let Some(last) = last.filter(|_| gap.column - column > max_width) {
            parts.push(&text[from..last.offset]);
            (from, column) = (last.offset + 1, last.column + 1);
        }
        last = Some(gap);
    }
    parts.push(&text[from..]);
    parts
}

/// The spaces outside quotes.
fn gaps(text: &str) -> Vec<Gap> {
    let (mut quote, mut escaped, mut depth, mut gaps) = (None, false, 0usize, Vec::new());
    for (column, (offset, letter)) in text.char_indices().enumerate() {
        match (quote, letter) {
            _ if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if open == letter => quote = None,
            (None, '"' | '`') => quote = Some(letter),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth = depth.saturating_sub(1),
            (None, ' ') => gaps.push(Gap {
                offset,
                column,
                cost: cost(&text[..offset], &text[offset + 1..], depth),
            }),
            _ => {}
        }
    }
    gaps
}

fn cost(before: &str, after: &str, depth: usize) -> usize {
    let (last, next) = (
        before.rsplit(' ').next().unwrap_or_default(),
        after.split(' ').next().unwrap_or_default(),
    );
    let own = match (last, next) {
        // After a guard. A colon after one word is that of a label.
        _ if last.ends_with(':') && depth == 0 && last != before => 1,
        _ if last.ends_with(',') => 3,
        (_, "and" | "or" | "unless" | "by" | "if" | "while") => 4,
        (_, "+" | "-" | "where") => 5,
        ("and" | "or" | "+" | "-", _) => 12,
        (_, "<" | "<=" | ">" | ">=" | "==" | "!=") => 25,
        ("*" | "/", _) | (_, "*" | "/") => 80,
        _ => 60,
    };
    own + 4 * depth
}
