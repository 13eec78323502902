//! A training set as ARFF, which Weka reads, and as CSV.

use crate::{drama::tree::Table, exchange, game::Error};

/// The heading of the last column.
const CLASS: &str = "action";

fn quoted(name: &str) -> String {
    match !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-:.".contains(letter)) {
        true => name.into(),
        false => format!("'{}'", name.replace('\\', "\\\\").replace('\'', "\\'").replace(char::is_control, " ")),
    }
}

fn flags(table: &Table, row: usize) -> impl Iterator<Item = &str> {
    (0..table.headings.len()).map(move |column| if table.holds(row, column) { "1" } else { "0" })
}

pub fn write(table: &Table, relation: &str) -> String {
    let classes: Vec<String> = table.class_names.iter().map(|name| quoted(name)).collect();
    let mut text = format!("@relation {}\n\n", quoted(relation));
    text.extend(table.headings.iter().map(|heading| format!("@attribute {} {{0,1}}\n", quoted(heading))));
    text += &format!("@attribute {CLASS} {{{}}}\n\n@data\n", classes.join(","));
    for row in 0..table.rows() {
        text.extend(flags(table, row).flat_map(|flag| [flag, ","]).chain([&classes[table.class(row)], "\n"]));
    }
    text
}

pub fn write_csv(table: &Table) -> String {
    let headings: Vec<&str> = table.headings.iter().map(String::as_str).chain([CLASS]).collect();
    let row = |row| flags(table, row).chain([table.class_names[table.class(row)].as_str()]).collect();
    exchange::table::write([headings].into_iter().chain((0..table.rows()).map(row)))
}

/// Takes the first word off some text, with or without quotes. `None` at the end or at a comment.
fn word<'a>(text: &mut &'a str) -> Option<std::borrow::Cow<'a, str>> {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
    *text = text.trim_start_matches(is_gap);
    let mut letters = text.chars();
    let quote = match letters.next()? {
        '%' | '}' => return None,
        quote @ ('\'' | '"') => quote,
        first => {
            let end = letters.as_str().find(|letter| is_gap(letter) || letter == '{' || letter == '}');
            let (word, rest) = text.split_at(end.map_or(text.len(), |end| end + first.len_utf8()));
            *text = rest;
            return Some(word.into());
        }
    };
    let mut word = String::new();
    while let Some(letter) = letters.next().filter(|letter| *letter != quote) {
        word.extend(if letter == '\\' { letters.next() } else { Some(letter) });
    }
    *text = letters.as_str();
    Some(word.into())
}

struct Attribute {
    name: String,
    values: Vec<String>,
}

impl Attribute {
    fn read(mut text: &str) -> Result<Self, Error> {
        let name = word(&mut text).ok_or_else(|| Error::new("the attribute has no name"))?.into_owned();
        let mut list = (text.trim_start().strip_prefix('{'))
            .ok_or_else(|| Error::new(format!("{name} must list its values in braces, as in {{0,1}}")))?;
        Ok(Self { values: std::iter::from_fn(|| word(&mut list)).map(String::from).collect(), name })
    }

    fn index(&self, value: &str) -> Result<usize, Error> {
        let unknown = || Error::new(format!("{} cannot be {value}, but only {}", self.name, self.values.join(" or ")));
        self.values.iter().position(|known| known == value).ok_or_else(unknown)
    }
}

/// Reads a dense ARFF file whose last attribute is the class, and whose others have two values each.
pub fn read(text: &str) -> Result<Table, Error> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('%'));
    let mut attributes = Vec::new();
    loop {
        let (number, mut line) = lines.next().ok_or_else(|| Error::new("this is not an ARFF file: it has no @data"))?;
        let here = |error: Error| error.at(format!("line {number}"));
        match word(&mut line).unwrap_or_default().to_lowercase().as_str() {
            "@relation" => {}
            "@attribute" => attributes.push(Attribute::read(line).map_err(here)?),
            "@data" => break,
            _ => return Err(here(Error::new("an ARFF file starts with @relation, @attribute and @data lines"))),
        }
    }
    let class = attributes.pop().filter(|class| (1..=usize::from(u16::MAX)).contains(&class.values.len()));
    let class =
        class.ok_or_else(|| Error::new("the last attribute is the class, and needs from 1 to 65,535 values"))?;
    if let Some(Attribute { name, values }) = attributes.iter().find(|attribute| attribute.values.len() != 2) {
        return Err(Error::new(format!("{name} has {} values, and a flag has two", values.len())));
    }
    let mut table = Table::new(attributes.iter().map(|it| it.name.clone()).collect(), class.values.clone());
    let mut row = Vec::new();
    for (number, line) in lines {
        let class =
            read_row(line, &attributes, &class, &mut row).map_err(|error| error.at(format!("line {number}")))?;
        table.push(row.iter().copied(), class);
    }
    if table.rows() == 0 { Err(Error::new("there are no rows after @data")) } else { Ok(table) }
}

/// Fills `row` with the flags, and returns the class.
fn read_row(mut line: &str, flags: &[Attribute], class: &Attribute, row: &mut Vec<bool>) -> Result<usize, Error> {
    if line.starts_with('{') {
        return Err(Error::new("this row is sparse; save the file with every value"));
    }
    let miscount = |how| Error::new(format!("this row has {how} than {} values", flags.len() + 1));
    row.clear();
    for flag in flags {
        row.push(flag.index(&word(&mut line).ok_or_else(|| miscount("fewer"))?)? == 1);
    }
    let class = class.index(&word(&mut line).ok_or_else(|| miscount("fewer"))?)?;
    word(&mut line).map_or(Ok(class), |_| Err(miscount("more")))
}
