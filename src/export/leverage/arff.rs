//! A training set as ARFF, which Weka reads, and as CSV.

use std::collections::{HashMap, VecDeque};

use crate::{drama::tree::TrainingSet, game::Error, tables};

/// The heading of the last column.
const CLASS: &str = "action";

fn quoted(name: &str) -> String {
    match !name.is_empty()
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-:.".contains(letter))
    {
        true => name.into(),
        false => format!(
            "'{}'",
            name.replace('\\', "\\\\").replace('\'', "\\'").replace(char::is_control, " ")
        ),
    }
}

fn flags(table: &TrainingSet, row: usize) -> impl Iterator<Item = &str> {
    (0..table.headings.len()).map(move |column| if table.holds(row, column) { "1" } else { "0" })
}

pub fn write(table: &TrainingSet, relation: &str) -> String {
    let classes: Vec<String> = table.class_names.iter().map(|name| quoted(name)).collect();
    let mut text = format!("@relation {}\n\n", quoted(relation));
    text.extend(
        table.headings.iter().map(|heading| format!("@attribute {} {{0,1}}\n", quoted(heading))),
    );
    text += &format!("@attribute {CLASS} {{{}}}\n\n@data\n", classes.join(","));
    for row in 0..table.rows() {
        text.extend(
            flags(table, row)
                .flat_map(|flag| [flag, ","])
                .chain([&classes[table.class(row)], "\n"]),
        );
    }
    text
}

pub fn write_csv(table: &TrainingSet) -> String {
    let headings: Vec<&str> = table.headings.iter().map(String::as_str).chain([CLASS]).collect();
    let row =
        |row| flags(table, row).chain([table.class_names[table.class(row)].as_str()]).collect();
    tables::write([headings].into_iter().chain((0..table.rows()).map(row)))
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
            let end =
                letters.as_str().find(|letter| is_gap(letter) || letter == '{' || letter == '}');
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
        let name =
            word(&mut text).ok_or_else(|| Error::new("the attribute has no name"))?.into_owned();
        let mut list = (text.trim_start().strip_prefix('{')).ok_or_else(|| {
            Error::new(format!("{name} must list its values in braces, as in {{0,1}}"))
        })?;
        Ok(Self {
            values: std::iter::from_fn(|| word(&mut list)).map(String::from).collect(),
            name,
        })
    }

    fn index(&self, value: &str) -> Result<usize, Error> {
        let unknown = || {
            Error::new(format!(
                "{} cannot be {value}, but only {}",
                self.name,
                self.values.join(" or ")
            ))
        };
        self.values.iter().position(|known| known == value).ok_or_else(unknown)
    }
}

/// The attributes of a training set. They say what each column and class of its table stands for.
pub struct Attributes {
    flags: Vec<Attribute>,
    class: Attribute,
}

/// Reads a dense ARFF file whose last attribute is the class, and whose others have two values
/// each.
pub fn read(text: &str) -> Result<(TrainingSet, Attributes), Error> {
    let mut flags = header(&mut lines(text))?;
    let class =
        flags.pop().filter(|class| (1..=usize::from(u16::MAX)).contains(&class.values.len()));
    let class = class.ok_or_else(|| {
        Error::new("the last attribute is the class, and needs from 1 to 65,535 values")
    })?;
    if let Some(Attribute { name, values }) =
        flags.iter().find(|attribute| attribute.values.len() != 2)
    {
        return Err(Error::new(format!("{name} has {} values, and a flag has two", values.len())));
    }
    // So that the order in which a file lists them changes nothing.
    for flag in &mut flags {
        flag.values.sort();
    }
    let attributes = Attributes { flags, class };
    Ok((attributes.read(text)?, attributes))
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// Reads up to and with the line `@data`.
fn header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Attribute>, Error> {
    let mut attributes = Vec::new();
    for (number, mut line) in lines {
        let here = |error: Error| error.at(format!("line {number}"));
        match word(&mut line).unwrap_or_default().to_lowercase().as_str() {
            "@relation" => {}
            "@attribute" => attributes.push(Attribute::read(line).map_err(here)?),
            "@data" => return Ok(attributes),
            _ => {
                return Err(here(Error::new(
                    "an ARFF file starts with @relation, @attribute and @data lines",
                )));
            }
        }
    }
    Err(Error::new("this is not an ARFF file: it has no @data"))
}

impl Attributes {
    /// Reads a file that has these attributes. They and their values are known by name, in whatever
    /// order.
    pub fn read(&self, text: &str) -> Result<TrainingSet, Error> {
        let mut lines = lines(text);
        let columns = self.columns(&header(&mut lines)?)?;
        let mut table = TrainingSet::new(
            self.flags.iter().map(|it| it.name.clone()).collect(),
            self.class.values.clone(),
        );
        let mut row = vec![0; columns.len()];
        for (number, line) in lines {
            self.read_row(line, &columns, &mut row)
                .map_err(|error| error.at(format!("line {number}")))?;
            table.push(row.iter().map(|value| *value == 1), row[self.flags.len()]);
        }
        if table.rows() == 0 { Err(Error::new("there are no rows after @data")) } else { Ok(table) }
    }

    /// For each of a file's attributes, its index among the flags and the class.
    fn columns(&self, listed: &[Attribute]) -> Result<Vec<usize>, Error> {
        let mut indices: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for (index, own) in self.flags.iter().chain([&self.class]).enumerate() {
            indices.entry(&own.name).or_default().push_back(index);
        }
        let differ = |how: String| {
            Error::new(format!("its attributes differ from those of the training set: {how}"))
        };
        let column = |it: &Attribute| {
            let index = indices.get_mut(it.name.as_str()).and_then(VecDeque::pop_front);
            index.ok_or_else(|| differ(format!("it has {} too", it.name)))
        };
        let columns = listed.iter().map(column).collect::<Result<_, _>>()?;
        match indices.values().flatten().min() {
            Some(index) => Err(differ(format!(
                "it lacks {}",
                self.flags.get(*index).unwrap_or(&self.class).name
            ))),
            None => Ok(columns),
        }
    }

    /// Fills `row` with the index of each value, with the class last.
    fn read_row(&self, mut line: &str, columns: &[usize], row: &mut [usize]) -> Result<(), Error> {
        if line.starts_with('{') {
            return Err(Error::new("this row is sparse; save the file with every value"));
        }
        let miscount =
            |how| Error::new(format!("this row has {how} than {} values", columns.len()));
        for column in columns {
            let value = word(&mut line).ok_or_else(|| miscount("fewer"))?;
            row[*column] = self.flags.get(*column).unwrap_or(&self.class).index(&value)?;
        }
        word(&mut line).map_or(Ok(()), |_| Err(miscount("more")))
    }
}
