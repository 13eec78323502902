//! Numbers with a decimal point or a decimal comma, and with or without marks between the
//! thousands.

use unicode_normalization::UnicodeNormalization;

/// What stands before a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    #[default]
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    /// The number as it reads with this mark, or else with the other.
    pub(super) fn read(self, text: &str) -> Option<f64> {
        let other = if self == Self::Point { Self::Comma } else { Self::Point };
        self.read_strictly(text).or_else(|| other.read_strictly(text))
    }

    fn read_strictly(self, text: &str) -> Option<f64> {
        if text.starts_with(char::is_alphabetic) {
            return None;
        }
        let (mark, between) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let text: String =
            text.nfkc().map(|letter| if letter == '−' { '-' } else { letter }).collect();
        let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
        let groups: Vec<&str> = whole.split([between, ' ', '\'', '’']).collect();
        let first = groups[0].trim_start_matches(['-', '+']);
        let is_group =
            |group: &&str| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit());
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups[1..].iter().all(is_group);
        let plain = if fraction.is_empty() {
            groups.concat()
        } else {
            format!("{}.{fraction}", groups.concat())
        };
        plain
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite() && (groups.len() == 1 || is_grouped))
    }

    /// The decimal mark that some of these numbers require, unless others require the other.
    pub(super) fn shown_by<'a>(numbers: impl Iterator<Item = &'a str>) -> Option<Self> {
        let marked = numbers.filter(|text| text.contains(['.', ',']));
        let mut needed = marked.filter_map(|text| match readings(text) {
            [Some(_), None] => Some(Self::Point),
            [None, Some(_)] => Some(Self::Comma),
            _ => None,
        });
        needed.next().filter(|first| needed.all(|other| other == *first))
    }
}

fn readings(text: &str) -> [Option<f64>; 2] {
    [Decimal::Point, Decimal::Comma].map(|mark| mark.read_strictly(text))
}

/// For a number such as `1,250`, its two meanings in words.
pub fn two_meanings(text: &str) -> Option<String> {
    match text.contains(['.', ',']).then(|| readings(text))? {
        [Some(point), Some(comma)] if point != comma => {
            Some(format!("\"{text}\" could be {point} or {comma}"))
        }
        _ => None,
    }
}

/// Whether it is such as `4,22`, which is one number or two.
pub fn is_pair(text: &str) -> bool {
    text.contains(',') && !text.contains(['.', ' ']) && Decimal::Comma.read_strictly(text).is_some()
}

/// Whether it is such as `$2.50`, `40%` or `3 kg`.
pub fn is_amount(text: &str) -> bool {
    let before_unit = text
        .rsplit_once(' ')
        .filter(|(_, unit)| unit.chars().count() <= 3)
        .map_or(text, |(number, _)| number);
    let number = before_unit.trim_matches(['$', '€', '£', '¥', '%', '°', ' ']);
    number != text && Decimal::Point.read(number).is_some()
}

/// Two or three numbers, in brackets or not.
pub fn position(text: &str, mark: Decimal) -> Option<Vec<f64>> {
    let inside = text.trim_matches(['[', ']', '(', ')', ' ']);
    let between = [";", ", ", ",", " "].into_iter().find(|between| inside.contains(between))?;
    let numbers = inside.split(between).take(4).map(|number| mark.read(number.trim()));
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() <= 3)
}
