//! Cuts a script into headings and steps, each with the lines that continue it and the author's
//! comments on it.

use std::ops::Range;

use super::authors_part;
use crate::game::expr::is_unprintable;

#[derive(Clone, Debug, Default)]
pub(super) struct Statement {
    /// In bytes, from its first word to its last.
    pub span: Range<usize>,
    pub note: Vec<String>,
    indent: usize,
}

/// A heading with its steps. Only the first block can lack a heading.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub heading: Option<Statement>,
    pub body: Vec<Statement>,
    /// The least indentation in the body.
    margin: Option<usize>,
}

/// The text with spaces in place of its comments, so that every offset holds for both, and its
/// blocks.
pub(super) fn split(text: &str) -> (String, Vec<Block>) {
    let text = if text.contains('\n') { text.into() } else { text.replace('\r', "\n") };
    let (mut code, mut blocks) = (String::with_capacity(text.len()), vec![Block::default()]);
    let mut above: Vec<String> = Vec::new();
    for line in text.split_inclusive('\n') {
        let (own, comment) = line.split_at(comment_start(line).unwrap_or(line.len()));
        let words = own.trim_start();
        let margin = &own[..own.len() - words.len()];
        let indent = margin.chars().map(|it| if it == '\t' { 4 } else { 1 }).sum();
        let start = code.len() + margin.len();
        let remark_end = comment.strip_suffix('\n').map_or(comment.len(), str::len);
        code.extend([own, &" ".repeat(remark_end), &comment[remark_end..]]);
        // The comment is normalised as printing would, so that it survives a round trip.
        let comment = comment.replace(is_unprintable, " ");
        let remark =
            comment.strip_prefix('#').map(str::trim).and_then(authors_part).map(String::from);
        let Some(block) = blocks.last_mut() else { continue };
        if words.is_empty() {
            // What stands indented below a step is a question that printing put there.
            let is_question = |it: &String| {
                it.split_whitespace().next() == Some("Or")
                    || above.last().is_some_and(String::is_empty)
            };
            let is_deeper = block.margin.is_some_and(|least| indent > least);
            let remark =
                remark.map(|it| if is_deeper && is_question(&it) { String::new() } else { it });
            above.extend(remark);
            continue;
        }
        let note = above.drain(..).chain(remark).filter(|it| !it.is_empty()).collect();
        let statement = Statement { span: start..start + words.trim_end().len(), note, indent };
        let at_margin = block.heading.as_ref().is_none_or(|heading| indent <= heading.indent);
        if at_margin && matches!(words.split_whitespace().next(), Some("behavior" | "behaviour")) {
            blocks.push(Block { heading: Some(statement), ..Block::default() });
        } else {
            block.margin = Some(block.margin.map_or(indent, |least| least.min(indent)));
            block.body.push(statement);
        }
    }
    for block in &mut blocks {
        block.join_continuations(&code);
    }
    let last = blocks.last_mut().and_then(|block| block.body.last_mut().or(block.heading.as_mut()));
    if let Some(last) = last {
        last.note.extend(above.drain(..).filter(|it| !it.is_empty()));
    }
    (code, blocks)
}

impl Block {
    /// Steps may be indented by any amount. A line that is indented further than they are continues
    /// the one above.
    fn join_continuations(&mut self, code: &str) {
        let least = self.margin.unwrap_or(0);
        for line in std::mem::take(&mut self.body) {
            // A line that is only slightly deeper is more likely a misaligned step, unless its
            // words show that it continues.
            let far = if self.body.is_empty() {
                self.heading.as_ref().map_or(least, |it| it.indent)
            } else {
                least
            } + 4;
            let continues = |above: &Statement| {
                line.indent > least
                    && (line.indent >= far
                        || runs_on(&code[above.span.clone()], &code[line.span.clone()]))
            };
            match self.body.last_mut().or(self.heading.as_mut()).filter(|above| continues(above)) {
                Some(above) => {
                    above.span.end = line.span.end;
                    above.note.extend(line.note);
                }
                None => self.body.push(line),
            }
        }
    }
}

fn runs_on(above: &str, line: &str) -> bool {
    const CONNECTIVES: [&str; 8] = ["and", "or", "where", "by", "unless", "to", "from", "as"];
    // Counting the brackets of a very long statement for each further line would take quadratic
    // time.
    if above.len() > 10_000 {
        return true;
    }
    let is_heading = above.starts_with("behavio");
    let is_open = above.matches('(').count() > above.matches(')').count()
        || (above.ends_with([':', ',', '+', '-', '*', '/', '=', '<', '>']) && !is_heading);
    let words =
        above.split_whitespace().next_back().into_iter().chain(line.split_whitespace().next());
    is_open || line.starts_with(',') || words.into_iter().any(|word| CONNECTIVES.contains(&word))
}

fn comment_start(line: &str) -> Option<usize> {
    let (mut quote, mut escaped) = (None, false);
    for (offset, letter) in line.char_indices() {
        match (quote, letter) {
            _ if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if open == letter => quote = None,
            (None, '"' | '\'' | '`') => quote = Some(letter),
            (None, '#') => return Some(offset),
            _ => {}
        }
    }
    None
}
