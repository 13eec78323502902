//! The entities of a kind that pass a filter: "our Workers that are not building".

use super::{
    Wording,
    english::{listed, plural, spaced, with_article},
    lexicon,
    values::constant,
};
use crate::game::{
    Expr, Name, Record,
    expr::{Pick, Quantified, Rank},
};

/// The flag by which games mark the player's own side.
pub(super) const OWN_SIDE: &str = "mine";
/// Flags that are nouns, and so can stand in for a kind.
pub(super) const NOUN_FLAGS: [&str; 6] = ["enemy", "foe", "friend", "ally", "player", "building"];
/// How many attributes of a model are named, after "most like".
const MOST_LIKENESSES: usize = 3;

pub(super) struct Group {
    pub is_ours: bool,
    /// In the singular, with its adjectives.
    pub noun: String,
    /// Relative clauses, as "that is not picked".
    pub clauses: Vec<String>,
}

impl Group {
    fn tail(&self) -> String {
        if self.clauses.is_empty() {
            String::new()
        } else {
            format!(" {}", listed(&self.clauses, "and"))
        }
    }

    /// As "Workers that are idle", whoever owns them.
    pub fn several(&self) -> String {
        let agreeing =
            [("that is ", "that are "), ("that has ", "that have "), ("that does ", "that do ")];
        let tail = agreeing.iter().fold(self.tail(), |tail, (one, many)| tail.replace(one, many));
        let tail = NOUN_FLAGS.iter().fold(tail, |tail, noun| {
            tail.replace(
                &format!("are not {}", with_article(noun)),
                &format!("are not {}", plural(noun)),
            )
        });
        plural(&self.noun) + &tail
    }

    /// As "our Workers".
    pub fn all(&self) -> String {
        format!("{}{}", if self.is_ours { "our " } else { "" }, self.several())
    }

    /// As "Worker that is idle", whoever owns it.
    pub fn single(&self) -> String {
        format!("{}{}", self.noun, self.tail())
    }

    /// As "any Worker of ours".
    pub fn one(&self, determiner: &str) -> String {
        let owner = if self.is_ours { " of ours" } else { "" };
        format!("{determiner} {}{owner}{}", self.noun, self.tail())
    }
}

/// A kind whose name is an adjective needs a noun.
pub(super) fn kind_noun(kind: &Name) -> String {
    let noun = kind.replace('_', " ");
    let is_adjective = noun.len() > 4 && noun.ends_with("ed") && !noun.ends_with("eed");
    if is_adjective { noun + " unit" } else { noun }
}

/// Turns a clause about "it" into a relative clause.
fn relative(clause: &str) -> String {
    if let Some(rest) = clause.strip_prefix("it ") {
        format!("that {rest}")
    } else if let Some(rest) = clause.strip_prefix("its ") {
        format!("whose {rest}")
    } else if let Some(rest) = clause.strip_suffix(" it") {
        format!("that {rest}")
    } else {
        format!("for which {clause}")
    }
}

impl Wording<'_> {
    pub(super) fn group(&self, kind: &Option<Name>, filter: Option<&Expr>) -> Group {
        let tests = filter.map_or_else(Vec::new, Expr::conjuncts);
        let mut tests: Vec<&Expr> = tests.into_iter().filter(|it| **it != Expr::TRUE).collect();
        let mut kind = kind.clone();
        if kind.is_none()
            && let Some(index) = tests.iter().position(|test| self.kind_tested(test).is_some())
        {
            kind = self.kind_tested(tests.remove(index)).cloned();
        }
        let mut noun = kind.as_ref().map(kind_noun);
        let fitting = self.names.iter().filter_map(|it| Some((it, it.tests_left(&kind, &tests)?)));
        if let Some((named, left)) = fitting.min_by_key(|(_, left)| left.len()) {
            (noun, tests) = (Some(named.name.clone()), left);
        }
        let (mut is_ours, mut clauses) = (false, Vec::new());
        for test in tests {
            match self.as_attribute(test) {
                Some((Expr::It, flag)) if *flag == OWN_SIDE => is_ours = true,
                Some((Expr::It, flag)) if NOUN_FLAGS.contains(&flag.as_str()) => {
                    noun = Some(noun.map_or(flag.to_string(), |noun| format!("{flag} {noun}")));
                }
                _ => clauses.push(relative(&self.condition(test))),
            }
        }
        Group { is_ours, noun: noun.unwrap_or_else(|| "thing".into()), clauses }
    }

    /// The kind that `kind == "..."` asks for.
    fn kind_tested<'e>(&self, test: &'e Expr) -> Option<&'e Name> {
        let Expr::Binary(crate::game::expr::Operator::Equal, left, right) = test else {
            return None;
        };
        let (owner, attribute) = self.as_attribute(left)?;
        super::values::text_of(right).filter(|_| *owner == Expr::It && *attribute == "kind")
    }

    /// The wording for a quantifier's condition, and that condition with `it` for its variable.
    /// The variable stays where an inner description has an `it` of its own.
    pub(super) fn tested(&self, all: &Quantified) -> (Self, Expr) {
        let Some(variable) = &all.variable else { return (self.clone(), all.condition.clone()) };
        let has_own_it = |it: &Expr| matches!(it, Expr::It | Expr::Pick(_) | Expr::Quantified(_));
        if all.condition.contains(has_own_it) {
            return (self.with_variable(variable), all.condition.clone());
        }
        let as_it =
            |it: &Expr| matches!(it, Expr::Name(name) if name == variable).then_some(Expr::It);
        (self.clone(), all.condition.rewritten(&as_it))
    }

    pub(super) fn members(&self, all: &Quantified) -> Group {
        let (inner, condition) = self.tested(all);
        inner.group(&all.kind, Some(&condition))
    }

    /// What to call an actor of a kind. Actors are always on the player's side.
    pub(super) fn actor_noun(&self, kind: &Name) -> String {
        self.group(&Some(kind.clone()), Some(&Expr::It.dot(OWN_SIDE))).noun
    }

    pub(super) fn picked(&self, pick: &Pick) -> String {
        let (group, rank) =
            (self.group(&pick.kind, pick.filter.as_ref()), lexicon::rank(&pick.rank));
        let (noun, tail) = (&group.noun, group.tail());
        let the = if group.is_ours { "our" } else { "the" };
        let ranked = rank.replacen("the", the, 1);
        let among = match group.clauses.is_empty() {
            true => String::new(),
            false => format!(" among {}", group.several().replacen(&plural(noun), "those", 1)),
        };
        match &pick.rank {
            Rank::Any | Rank::Random => group.one(rank),
            Rank::First | Rank::Last | Rank::Nearest(Expr::Actor) | Rank::Farthest(Expr::Actor) => {
                format!("{ranked} {noun}{tail}")
            }
            Rank::Nearest(to) => format!("{ranked} {noun} to {}{among}", self.value(to)),
            Rank::Farthest(from) => format!("{ranked} {noun} from {}{among}", self.value(from)),
            Rank::Least(measure) | Rank::Greatest(measure) => {
                let measure = self.value(measure);
                match measure.strip_prefix("its ").or(measure.strip_prefix("the ")) {
                    Some(rest) => format!("{the} {noun} with {rank} {rest}{among}"),
                    None => format!("{the} {noun} with {rank} value of {measure}{among}"),
                }
            }
            Rank::Like(model) => format!("{the} {noun} most like {}{among}", likeness(model)),
        }
    }
}

/// A model goes by its name if it has one.
fn likeness(model: &Record) -> String {
    if let Some(name) = model.get("name").filter(|name| name.as_text().is_some()) {
        return constant(name);
    }
    let pairs = model.iter().map(|(name, value)| format!("{} {}", spaced(name), constant(value)));
    let mut pairs: Vec<String> = pairs.take(MOST_LIKENESSES).collect();
    pairs.extend((model.len() > MOST_LIKENESSES).then(|| "more".into()));
    with_article(&format!("model with {}", listed(&pairs, "and")))
}
