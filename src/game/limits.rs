//! How large, deep and numerous input may be. `docs/reference/limits.md` promises these, so they can
//! rise and never fall.
//!
//! The budgets of searches are not here: running out of one is an answer, and no fault of the
//! input.

use std::{fmt, sync::Arc};

use super::{Error, Record, State, Value};

/// An upper limit on input. It prints as its amount: `16 MiB`, `64 plot points`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// What is limited, as a sentence starts with it.
    pub subject: &'static str,
    pub max: usize,
    unit: &'static str,
}

const BYTES: &str = "bytes";
const MIB: usize = 1 << 20;

macro_rules! limits {
    ($($(#[$about:meta])* $name:ident: $subject:literal, $most:expr, $unit:expr;)*) => {
        $($(#[$about])* pub const $name: Limit = Limit::new($subject, $most, $unit);)*
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    FILE: "the file", 1024 * MIB, BYTES;
    /// It is read a line at a time.
    TRACE_FILE: "the trace's file", MIB.saturating_mul(16 * 1024), BYTES;
    /// Files that an author writes, as opposed to those that are recorded or learned.
    DOCUMENT: "the document", 16 * MIB, BYTES;
    /// A stream's length is known only by reading it.
    STREAM: "the pipe or device", 256 * MIB, BYTES;
    UNZIPPED: "the unzipped replay", 512 * MIB, BYTES;
    LINE: "the line", 16 * MIB, BYTES;
    /// This one is serde_json's.
    JSON_DEPTH: "the JSON", 127, "levels";
    XML_DEPTH: "the XML", 32, "levels";
    XML_TAG: "the XML tag", 10_000, "characters";
    XML_ENTITIES: "the XML", 0, "declared entities";
    MICRORTS_PARTS: "the microRTS state", 1_000_000, "elements and attributes";

    COMBINATIONS: "the controls", 256, "moves";
    SETTINGS: "the controls", 2_000, "settings";
    ENTITIES: "the state", 100_000, "entities";
    ATTRIBUTES: "the object", 10_000, "named values";
    /// Each value within an object repeats that object's name.
    NESTED_NAME: "the dotted name", 500, "letters";
    /// Leaves room for the levels of any file that holds the list.
    LIST_DEPTH: "the list", 32, "levels";
    ENTRIES: "the trace", 5_000_000, "entries";
    /// A change takes a few bytes to write, and learning goes through every entity of the state
    /// that it makes.
    SIGHTINGS: "the trace", 2_000_000_000, "entities over all its changes";
    BLOCKED: "the trace", 20_000_000, "blocked cells";
    /// An estimate of what traces take after thinning.
    HELD: "the memory for traces", MIB.saturating_mul(4096), BYTES;
    LEARNED_ENTRIES: "learning", 10_000_000, "entries";
    LEARNED_ACTIONS: "learning", 2_000_000, "actions";

    EXPRESSION_SIZE: "the expression or step", MIB, BYTES;
    /// Evaluating, printing and dropping recurse, so these two bound the stack.
    EXPRESSION_LENGTH: "the expression", 1000, "words and signs";
    EXPRESSION_DEPTH: "the expression", 32, "levels";
    /// Each multiplies the work by the number of entities.
    SEARCHES: "the expression", 6, "searches within one another";
    DERIVATION: "the derived attribute", 100_000, "parts";
    DERIVING: "the derived attribute", 8, "levels";
    /// Bounds the stack, as the length of one expression does.
    DERIVING_CHAIN: "the chain of derived attributes", 1000, "parts";
    DEFINITIONS: "the game", 10_000, "actions, goals and derived attributes";
    PARAMETERS: "the action or goal", 100, "parameters";
    BEHAVIORS: "the library", 100_000, "behaviors";
    STEPS: "the behavior", 1000, "steps";

    /// Its parts together, and also each sheet as text.
    WORKBOOK: "the unzipped workbook", 256 * MIB, BYTES;
    /// The reader allocates empty cells too.
    ODS_CELLS: "the .ods workbook", 10_000_000, "cells";
    /// As many as a spreadsheet has.
    TABLE_COLUMNS: "the row", 16_384, "cells";
    TABLE_GOALS: "the row", 100, "goals";
    /// A dash that repeats the goals above takes two bytes in a table, but their full length in the
    /// trace.
    TABLE_REPEATS: "what the dashes repeat", 256 * MIB, BYTES;

    MAP_SIDE: "the map", 1024, "cells a side";
    UNIT_TYPES: "the unit table", 256, "types";
    /// Far enough below `i32::MAX` that sums cannot overflow.
    AMOUNT: "the microRTS number", 100_000_000, "either way from 0";
    TERRAINS: "the replay", 16, "changes of terrain";
    SCENE_SIDE: "the scene", 4096, "cells a side";
    SCENE_CELLS: "the scene", 20_000_000, "cells of rooms and furniture";
    THINGS: "the scene", 100_000, "things";
    /// Each character keeps its own copy of what it knows.
    ACQUAINTANCES: "the scene", 5_000_000, "things known to its characters";
    SPEECH: "the spoken line", 500, "characters";

    PDDL_SIZE: "the PDDL", 4 * MIB, BYTES;
    PDDL_DEPTH: "the PDDL", 100, "levels";
    PDDL_ACTIONS: "the domain", 10_000, "actions";
    PDDL_VARIABLES: "the formula", 32, "variables in scope";
    PDDL_EITHER: "the either", 32, "types";
    PDDL_ARITY: "the predicate", 100, "arguments";
    PDDL_DERIVING: "the derived predicate", 8, "levels";
    ACTS: "the story", 300_000, "actions";
    FACTS: "the story", 300_000, "facts";
    /// Facts matched and parts of formulas written out.
    GROUNDING: "the story", 20_000_000, "parts";

    /// So that a set of plot points fits in a `u64`.
    PLOT_POINTS: "the drama", 64, "plot points";
    /// So that a choice among the actions and doing nothing fits in a byte.
    DRAMA_ACTIONS: "the drama", 255, "actions";
    /// Those that the check for dead ends has to try.
    EXCLUSIONS: "the drama", 20_000, "combinations of plot points that rule out others";
    ROOMS: "the drama", 2048, "rooms";
    POLICY_DEPTH: "the policy", 1000, "levels";
}

impl Limit {
    const fn new(subject: &'static str, most: usize, unit: &'static str) -> Self {
        Self { subject, max: most, unit }
    }

    #[inline]
    pub fn check(self, count: usize) -> Result<(), Error> {
        if count > self.max { Err(self.error()) } else { Ok(()) }
    }

    #[cold]
    pub fn error(self) -> Error {
        Error::new(self.cause())
    }

    /// The message for input that exceeds this limit.
    pub fn cause(self) -> String {
        format!("{} is over the limit of {self}", self.subject)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (amount, unit) =
            if self.unit == BYTES { (self.max / MIB, "MiB") } else { (self.max, self.unit) };
        let digits = amount.to_string();
        for (index, digit) in digits.char_indices() {
            let comma = if index > 0 && (digits.len() - index) % 3 == 0 { "," } else { "" };
            write!(f, "{comma}{digit}")?;
        }
        write!(f, " {unit}")
    }
}

/// The limit on the size of a file of this kind, as its format tag or the end of its name gives it.
pub fn of_kind(kind: &str) -> Limit {
    match kind {
        "game" | "scene" | "lessons" | "pattern" | "story" | "drama" => DOCUMENT,
        _ => FILE,
    }
}

/// Whether this many bytes can be allocated. A failed allocation aborts the process, so long jobs
/// check first.
pub fn is_memory_free(bytes: usize) -> bool {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

/// Running totals that keep a sequence of states within the limits of a trace, as it is read or
/// written.
#[derive(Clone, Copy, Debug, Default)]
pub struct TraceTotals {
    entries: usize,
    entities: usize,
    blocked: usize,
}

impl TraceTotals {
    /// Empty totals, or an error at once if `entries` is already too many.
    pub fn of(entries: usize) -> Result<Self, Error> {
        ENTRIES.check(entries).map(|()| Self::default())
    }

    pub fn add(&mut self, state: &State, before: Option<&State>) -> Result<(), Error> {
        self.entries += 1;
        if before.is_none_or(|before| !state.shares_entities_with(before)) {
            self.entities += state.entity_count();
        }
        let terrain = state.terrain();
        if before.is_none_or(|before| {
            !Arc::ptr_eq(before.terrain(), terrain) && before.terrain() != terrain
        }) {
            self.blocked += terrain.blocked.len();
        }
        self.check()
    }

    pub fn check(&self) -> Result<(), Error> {
        ENTRIES.check(self.entries)?;
        SIGHTINGS.check(self.entities)?;
        BLOCKED.check(self.blocked)
    }
}

/// Checks a record that was built in code. Records in files are checked as they are read.
pub fn check_record(record: &Record) -> Result<(), Error> {
    ATTRIBUTES.check(record.len())?;
    LIST_DEPTH.check(levels(record.iter_values()))
}

/// The depth of the most deeply nested list among these values.
pub fn levels<'a>(values: impl IntoIterator<Item = &'a Value>) -> usize {
    let of_one =
        |value: &Value| if let Value::List(items) = value { 1 + levels(items.iter()) } else { 0 };
    values.into_iter().map(of_one).max().unwrap_or(0)
}
