//! Recognises the languages of other planners, so that a message can name them.

use super::tree::Node;

/// A language, and groups of marks. It is recognised if some line starts with a mark of each group.
const LANGUAGES: [(&str, &[&[&str]]); 7] = [
    ("SAS+, which Fast Downward makes from PDDL", &[&["begin_version", "begin_variable"]]),
    ("RDDL", &[&["domain ", "non-fluents ", "instance "], &["pvariables", "domain =", "domain="]]),
    (
        "the language of the Sabre narrative planner",
        &[&["property ", "entity "], &["type ", "action ", "utility", "trigger "]],
    ),
    ("ANML", &[&["fluent ", "function ", "constant "], &["action ", "instance "]]),
    ("the language of the SHOP planners", &[&["(defdomain", "(defproblem"]]),
    ("Ceptre", &[&["stage "], &["#trace", "#interactive", "context "]]),
    ("an answer set program", &[&["#show", "#program", "#const"]]),
];

/// The message for a text that is not PDDL, if its language is recognised.
pub fn foreign_language(text: &str) -> Option<String> {
    let has_one = |marks: &&[&str]| {
        text.lines().any(|line| marks.iter().any(|mark| line.trim_start().starts_with(mark)))
    };
    let (name, _) = LANGUAGES.iter().find(|(_, groups)| groups.iter().all(has_one))?;
    Some(format!("this is {name}; Playact reads only PDDL"))
}

/// The first section that shows a `define` to be in a language that extends PDDL, with the message.
pub(super) fn extension(define: &Node) -> Option<(&Node, &'static str)> {
    define.rest().iter().find_map(|section| {
        let has = |word| section.rest().iter().any(|it| it.word().unwrap_or(it.head()) == word);
        let message = match section.head() {
            ":task" | ":method" | ":htn" => {
                "this is HDDL, and hierarchical tasks are not supported"
            }
            ":predicates" | ":objects" | ":constants" if has(":private") => {
                "this is MA-PDDL, and agents with private facts are not supported"
            }
            ":action" if has(":agent") => {
                "this is MA-PDDL, whose :agent is not supported; make the agent a parameter"
            }
            _ => return None,
        };
        Some((section, message))
    })
}
