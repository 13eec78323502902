//! Damage that mostly leaves the syntax whole, and so gets further into a reader than changed bytes do.

use std::ops::Range;

const NUMBERS: [&str; 20] = [
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "-0.0",
    "63",
    "64",
    "255",
    "256",
    "1023",
    "65536",
    "100000000",
    "2147483647",
    "-2147483648",
    "4294967295",
    "9007199254740993",
    "18446744073709551615",
    "1e308",
    "1e-320",
];
const ODDITIES: [&str; 16] = [
    "", "null", "true", "[]", "{}", "\"\"", "()", "é", "İ", "𝄞", "\u{feff}", "\\u0000", "\\n",
    "\r", "#", "`",
];

/// One change. Any numbers make one.
#[derive(Clone, Copy, Debug)]
pub struct Harm {
    pub how: u8,
    pub place: usize,
    pub with: usize,
}

impl Harm {
    pub fn done_to(self, bytes: &[u8]) -> Vec<u8> {
        let words = words(bytes);
        let is_number = |word: &Range<usize>| bytes[word.start].is_ascii_digit();
        let (numbers, names): (Vec<_>, Vec<_>) = words.into_iter().partition(is_number);
        let (groups, lines) = (groups(bytes), lines(bytes));
        let one = |spans: &[Range<usize>], at: usize| {
            spans.get(at % spans.len().max(1)).cloned().unwrap_or(0..0)
        };
        let swap = |spans: &[Range<usize>]| {
            (one(spans, self.place), bytes[one(spans, self.with)].to_vec())
        };
        let oddity = ODDITIES[self.with % ODDITIES.len()].as_bytes().to_vec();
        let (span, new) = match self.how % 12 {
            0..=2 => (one(&numbers, self.place), NUMBERS[self.with % NUMBERS.len()].into()),
            3 => swap(&numbers),
            4 | 5 => swap(&names),
            6 => swap(&groups),
            7 => swap(&lines),
            8 => (one(&names, self.place), oddity),
            9 => (one(&groups, self.place), oddity),
            // An item of a list, twice or not at all.
            10 => {
                let Range { start, end } = one(&groups, self.place);
                let item = start..end + usize::from(bytes.get(end) == Some(&b','));
                (item.clone(), bytes[item].repeat(self.with % 2 * 2))
            }
            _ => {
                let at = self.place % (bytes.len() + 1);
                (at..bytes.len().min(at + self.with % 3), vec![(self.with >> 8) as u8])
            }
        };
        [&bytes[..span.start], &new, &bytes[span.end..]].concat()
    }
}

fn runs(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = bytes.chunk_by(|one, next| belongs(one) == belongs(next)).filter_map(|run| {
        end += run.len();
        belongs(&run[0]).then_some(end - run.len()..end)
    });
    runs.collect()
}

fn words(bytes: &[u8]) -> Vec<Range<usize>> {
    runs(bytes, |byte| byte.is_ascii_alphanumeric() || b"_-?".contains(byte))
}

fn lines(bytes: &[u8]) -> Vec<Range<usize>> {
    runs(bytes, |byte| *byte != b'\n')
}

/// From each opening bracket to its closing one.
fn groups(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' | b'<' => open.push(at),
            b')' | b']' | b'}' | b'>' => groups.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    groups
}
