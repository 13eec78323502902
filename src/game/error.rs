use std::fmt::{self, Write};

use super::expr::is_unprintable;

/// Why some input was refused: the file, the location in it and the cause, as far as each is known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    file: Option<String>,
    /// Outermost first.
    locations: Vec<String>,
    cause: String,
}

impl Error {
    #[doc(hidden)]
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, locations: Vec::new(), cause: cause.to_string() }
    }

    pub(crate) fn not_utf8() -> Self {
        Self::new(
            "this is not UTF-8 text; if it is text in another encoding, such as Windows-1252, save it as UTF-8",
        )
    }

    /// Adds a location, such as a line or a field, that contains the locations added so far.
    #[doc(hidden)]
    #[must_use]
    pub fn at(mut self, location: impl fmt::Display) -> Self {
        self.locations.insert(0, location.to_string());
        self
    }

    #[must_use]
    pub(crate) fn with_remark(self, remark: impl fmt::Display) -> Self {
        Self { cause: format!("{} {remark}", self.cause), ..self }
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// What is wrong, without the file and the location.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let locations = (!self.locations.is_empty()).then(|| self.locations.join(", "));
        let parts = self
            .file
            .iter()
            .chain(&locations)
            .flat_map(|part| [part.as_str(), ": "])
            .chain([self.cause.as_str()]);
        // The message may quote a file. Control characters are escaped, so that they cannot drive
        // the terminal or hide the fault.
        parts.flat_map(str::chars).try_for_each(|letter| match is_unprintable(letter) {
            true => write!(f, "{}", letter.escape_default()),
            false => f.write_char(letter),
        })
    }
}

/// Whether `loose` looks to be `joined` with its accents written apart, as macOS writes some names.
fn is_decomposed(loose: &str, joined: &str) -> bool {
    let bare = || {
        loose.chars().filter(|it| !matches!(it, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}'))
    };
    bare().count() < loose.chars().count()
        && bare().count() == joined.chars().count()
        && !joined.is_ascii()
        && bare().zip(joined.chars()).all(|(bare, whole)| bare == whole || !whole.is_ascii())
}

/// A hint to end a message about an unknown name. It offers the known name that differs only in
/// case or in how accents are encoded, or else lists the known names.
pub fn did_you_mean<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 64;
    let known: Vec<&str> = known.into_iter().collect();
    match known.iter().find(|name| name.to_lowercase() == unknown.to_lowercase()) {
        Some(name) => format!("did you mean {name}?"),
        None if let Some(name) =
            known.iter().find(|it| is_decomposed(it, unknown) || is_decomposed(unknown, it)) =>
        {
            format!(
                "did you mean {name}? In one of the two, an accent is written apart from its letter"
            )
        }
        None if known.is_empty() => "there are none".into(),
        None if known.len() > MAX_LISTED => {
            format!(
                "the choices are {} and {} more",
                known[..MAX_LISTED].join(", "),
                known.len() - MAX_LISTED
            )
        }
        None => format!("the choices are {}", known.join(", ")),
    }
}
