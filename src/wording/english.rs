//! The little English grammar that wording needs.

const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];

const PREPOSITIONS: [&str; 17] = [
    "to", "at", "toward", "towards", "from", "with", "on", "onto", "in", "into", "by", "for",
    "about", "near", "under", "through", "against",
];

const PARTICIPLES: &str = "be:been bring:brought build:built buy:bought catch:caught cut:cut \
    dig:dug do:done draw:drawn drink:drunk drive:driven eat:eaten feed:fed fight:fought \
    find:found flee:fled fly:flown get:got give:given go:gone have:had hide:hidden hit:hit \
    hold:held keep:kept leave:left make:made meet:met pay:paid put:put read:read ride:ridden \
    run:run say:said see:seen sell:sold send:sent set:set shoot:shot shut:shut sing:sung sit:sat \
    sleep:slept speak:spoken stand:stood steal:stolen strike:struck sweep:swept swim:swum \
    take:taken teach:taught tell:told throw:thrown win:won write:written";

const IRREGULAR_PASTS: &str = "ate bought broke built came caught fell fled found gave heard left \
    lost paid said sat saw sold spoke stole stood struck threw took won";

/// An identifier as words: `HaveUnits` and `have_units` both give "have units".
pub fn spaced(name: &str) -> String {
    let (mut words, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if matches!(letter, '_' | '.') || (letter.is_uppercase() && previous.is_lowercase()) {
            words.push(' ');
        }
        if !matches!(letter, '_' | '.') {
            words.extend(letter.to_lowercase());
        }
        previous = letter;
    }
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_empty() { name.into() } else { words }
}

pub fn is_preposition(word: &str) -> bool {
    PREPOSITIONS.contains(&word)
}

/// Whether a word ends as a plural or as a verb in the third person does.
pub fn ends_in_s(word: &str) -> bool {
    word.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending))
}

fn without_final_y(word: &str) -> Option<&str> {
    word.strip_suffix('y').filter(|stem| !stem.ends_with(VOWELS))
}

fn with_s(word: &str) -> String {
    match without_final_y(word) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "z", "ch", "sh"].iter().any(|it| word.ends_with(it)) => {
            format!("{word}es")
        }
        None => format!("{word}s"),
    }
}

pub fn plural(noun: &str) -> String {
    match noun {
        "person" => "people".into(),
        _ if ends_in_s(noun) => noun.into(),
        _ => with_s(noun),
    }
}

pub fn with_article(noun: &str) -> String {
    let lower = noun.to_lowercase();
    let has_vowel = lower.starts_with(VOWELS) && !lower.starts_with("uni");
    format!("{} {noun}", if has_vowel { "an" } else { "a" })
}

#[derive(Clone, Copy, PartialEq)]
pub enum VerbForm {
    /// As "attack".
    Plain,
    /// As "attacks".
    ThirdPerson,
    /// As "attacking".
    Continuous,
    /// As "attacked".
    Participle,
}

/// Inflects the first word of a phrase.
pub fn inflected(phrase: &str, form: VerbForm) -> String {
    let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    let irregular = |pair: &'static str| pair.strip_prefix(verb)?.strip_prefix(':');
    let verb = match (form, verb) {
        (VerbForm::Plain, _) => verb.into(),
        (VerbForm::ThirdPerson, "have") => "has".into(),
        (VerbForm::ThirdPerson, "be") => "is".into(),
        (VerbForm::ThirdPerson, "do" | "go") => format!("{verb}es"),
        (VerbForm::ThirdPerson, _) => with_s(verb),
        (VerbForm::Continuous, _) if verb == "be" || verb.ends_with("ee") => format!("{verb}ing"),
        (VerbForm::Continuous, _) => format!("{}ing", stem(verb)),
        (VerbForm::Participle, _) => {
            match (PARTICIPLES.split_whitespace().find_map(irregular), without_final_y(verb)) {
                (Some(participle), _) => participle.into(),
                (None, Some(stem)) => format!("{stem}ied"),
                (None, None) => format!("{}ed", stem(verb)),
            }
        }
    };
    verb + rest
}

/// As "hands over" for "hand over".
pub fn third_person(phrase: &str) -> String {
    inflected(phrase, VerbForm::ThirdPerson)
}

/// As "reply" for "replies".
pub fn plain_form(verb: &str) -> String {
    let sibilants = ["sses", "xes", "ches", "shes", "oes"];
    match verb.strip_suffix("ies") {
        _ if verb == "has" => "have".into(),
        Some(stem) if stem.len() > 1 => format!("{stem}y"),
        _ if sibilants.iter().any(|it| verb.ends_with(it)) => verb[..verb.len() - 2].into(),
        _ => verb.strip_suffix('s').unwrap_or(verb).into(),
    }
}

/// Whether a word is a verb in the past tense, as the names of events often are.
pub fn is_past_tense(word: &str) -> bool {
    let is_regular = word.ends_with("ed") && !word.ends_with("eed");
    is_regular || IRREGULAR_PASTS.split_whitespace().any(|past| past == word)
}

/// What "-ing" and "-ed" are added to: "mov" for "move", and "stopp" for "stop".
fn stem(verb: &str) -> String {
    let letters: Vec<char> = verb.chars().collect();
    let has_one_vowel = letters.iter().filter(|letter| VOWELS.contains(letter)).count() == 1;
    match letters[..] {
        [.., vowel, last] if has_one_vowel && VOWELS.contains(&vowel) && !"wxy".contains(last) => {
            format!("{verb}{last}")
        }
        _ => verb.strip_suffix('e').unwrap_or(verb).into(),
    }
}

/// As "a, b and c".
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}
