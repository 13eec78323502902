//! What a column holds, by its heading.

use super::names::key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnRole {
    Time,
    Player,
    Actor,
    Action,
    /// Any number of arguments in a cell.
    Arguments,
    /// One argument, by its position: `Arg 2`.
    Numbered,
    /// One argument, by its name: `Arg: speed`.
    Named,
    /// One argument, under a heading that usually means one: `Target`.
    Usual,
    Goals,
    /// This and the next four are columns of exported annotations.
    Key,
    Suggested,
    Rejected,
    Begins,
    Continues,
    /// An argument only if the game has a parameter of that name.
    Other,
}

const ARGUMENT: &str = "arguments args parameters params argument parameter param arg";

/// Of two columns for one thing, the one whose heading comes first here is read. Goals are listed
/// from outer to inner.
const HEADINGS: [(ColumnRole, &str); 13] = [
    (
        ColumnRole::Time,
        "time cycle gametime timestamp tick frame seconds secs sec clock timecode elapsed t when",
    ),
    (ColumnRole::Time, "start starttime datetime turn step"),
    (ColumnRole::Player, "player side team owner faction"),
    (ColumnRole::Actor, "actor character unit agent who npc performer subject entity speaker"),
    (ColumnRole::Action, "action command order verb act move event activity"),
    (ColumnRole::Arguments, ARGUMENT),
    (ColumnRole::Arguments, "actionarguments actionargs actionparameters actionparams"),
    (ColumnRole::Usual, "target object item to text position destination"),
    (ColumnRole::Goals, "goal annotation intent intention purpose objective why subgoal"),
    (ColumnRole::Suggested, "suggested"),
    (ColumnRole::Rejected, "rejected"),
    (ColumnRole::Begins, "begins"),
    (ColumnRole::Continues, "continues"),
];

/// The heading of the column that ties exported rows to their actions.
pub use crate::project::ANNOTATIONS_KEY as KEY;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Heading {
    pub role: ColumnRole,
    /// Its index among the headings of its role.
    pub rank: usize,
    /// As in `Goal 2`.
    pub number: Option<u32>,
    /// In lower case, as the name of an argument.
    pub name: String,
}

impl Heading {
    pub fn read(cell: &str) -> Self {
        let bare = without_asides(cell).to_lowercase();
        let name = bare
            .split(|it: char| !it.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>();
        let folded = key(&name.concat());
        let word = folded.trim_end_matches(|last: char| last.is_ascii_digit());
        let number = folded[word.len()..].parse().ok();
        let heading = |role, rank, name: &[&str]| Self { role, rank, number, name: name.join("_") };
        let known = HEADINGS
            .iter()
            .flat_map(|(role, words)| words.split(' ').map(move |word| (*role, word)));
        // `Player id`, `Action name` and `Goals` are `Player`, `Action` and `Goal`.
        let found =
            ["", "s", "id", "name", "type"].iter().enumerate().find_map(|(looseness, ending)| {
                let word = word.strip_suffix(ending)?;
                let (rank, (role, _)) =
                    known.clone().enumerate().find(|(_, (_, known))| *known == word)?;
                let describes_actor = *ending == "type" && role != ColumnRole::Action;
                (!describes_actor).then_some((role, rank * 8 + looseness))
            });
        match (found, name.as_slice()) {
            _ if folded == key(KEY) => heading(ColumnRole::Key, 0, &name),
            (Some((ColumnRole::Arguments, _)), _) if number.is_some() => {
                heading(ColumnRole::Numbered, 0, &name)
            }
            (_, [first, rest @ ..])
                if !rest.is_empty() && ARGUMENT.split(' ').any(|word| word == *first) =>
            {
                heading(ColumnRole::Named, 0, rest)
            }
            (Some((role, rank)), _) => heading(role, rank, &name),
            (None, _) => heading(ColumnRole::Other, 0, &name),
        }
    }
}

/// Without a unit in brackets, or markup.
pub fn without_asides(cell: &str) -> String {
    let mut inside = false;
    let is_kept = |letter: &char| {
        inside =
            matches!(letter, '(' | '[' | '<') || (inside && !matches!(letter, ')' | ']' | '>'));
        !inside
    };
    cell.chars().take(200).filter(is_kept).collect()
}
