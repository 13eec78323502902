use std::{cmp::Ordering, fmt, ops::Range};

/// Allen's thirteen relations, of which exactly one holds between any two intervals that are not
/// empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Allen {
    Before,
    Meets,
    Overlaps,
    Starts,
    During,
    Finishes,
    Equals,
    FinishedBy,
    Contains,
    StartedBy,
    OverlappedBy,
    MetBy,
    After,
}

impl Allen {
    /// The converse of each relation is at the mirrored index.
    pub const ALL: [Self; 13] = [
        Self::Before,
        Self::Meets,
        Self::Overlaps,
        Self::Starts,
        Self::During,
        Self::Finishes,
        Self::Equals,
        Self::FinishedBy,
        Self::Contains,
        Self::StartedBy,
        Self::OverlappedBy,
        Self::MetBy,
        Self::After,
    ];

    /// How `a` stands to `b`. Both are half-open.
    pub fn between<T: Ord>(a: &Range<T>, b: &Range<T>) -> Self {
        use Ordering::{Equal, Greater, Less};
        match (a.end.cmp(&b.start), a.start.cmp(&b.end), a.start.cmp(&b.start), a.end.cmp(&b.end)) {
            (Less, ..) => Self::Before,
            (Equal, ..) => Self::Meets,
            (_, Greater, ..) => Self::After,
            (_, Equal, ..) => Self::MetBy,
            (.., Less, Less) => Self::Overlaps,
            (.., Less, Equal) => Self::FinishedBy,
            (.., Less, Greater) => Self::Contains,
            (.., Equal, Less) => Self::Starts,
            (.., Equal, Equal) => Self::Equals,
            (.., Equal, Greater) => Self::StartedBy,
            (.., Greater, Less) => Self::During,
            (.., Greater, Equal) => Self::Finishes,
            (.., Greater, Greater) => Self::OverlappedBy,
        }
    }

    /// How `b` stands to `a`.
    #[must_use]
    pub fn converse(self) -> Self {
        Self::ALL[Self::ALL.len() - 1 - self as usize]
    }
}

/// The words between the two intervals' names.
impl fmt::Display for Allen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Before => "before",
            Self::Meets => "meets",
            Self::Overlaps => "overlaps",
            Self::Starts => "starts",
            Self::During => "during",
            Self::Finishes => "finishes",
            Self::Equals => "equals",
            Self::FinishedBy => "finished by",
            Self::Contains => "contains",
            Self::StartedBy => "started by",
            Self::OverlappedBy => "overlapped by",
            Self::MetBy => "met by",
            Self::After => "after",
        })
    }
}
