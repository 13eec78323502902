//! What the matcher knows of English. In another language it still forgives typos, order and extra
//! words.

/// Words that say little, by what they weigh beside any other word's 1.
pub(super) const WORD_WEIGHTS: [(f64, &str); 4] = [
    (
        0.1,
        "a an the is am are was were be been do does did have has had will would shall should can could may might to \
         of in on at for with about by from and or but so that this these those it please just really very quite well \
         oh then now there here any some tell say know perhaps ever actually kindly as if",
    ),
    (0.3, "i you we he she they"),
    (0.5, "who what where when why how"),
    (0.6, NEGATION),
];

pub(super) const NEGATION: &str = "not";

/// The first of each group stands for the rest.
pub(super) const SYNONYMS: [&str; 29] = [
    "i me my mine myself",
    "you your yours yourself u ya ur",
    "we us our",
    "he him his",
    "she her hers",
    "they them their",
    "who whom whose",
    "what which",
    "not never no",
    "please pls plz",
    "hello hi hey hiya greetings howdy",
    "goodbye bye farewell",
    "thanks thank thx cheers",
    "yes yeah yep aye",
    "sorry apologise apologize apologies",
    "love adore fancy",
    "hate despise loathe detest dislike resent",
    "give hand lend",
    "see saw seen notice spot",
    "think thought feel felt opinion reckon",
    "find found locate",
    "kill murder slay",
    "steal stole stolen rob",
    "marry marriage wed wedding",
    "someone anyone somebody anybody",
    "something anything",
    "help assist aid",
    "stupid idiot fool foolish dumb",
    "buy bought purchase",
];

/// Everyday words, which are taken as meant however like another word they are.
pub(super) const COMMON: &str = "live lose lost like late last left life look long move made make more most must name \
    near need nice once open over part play read rest same seem show take talk than them time told turn wait walk want \
    went wine word work gate date fate hat hit hot hold home hope hear head hard half hall held hell gave game good \
    gone come came call care cold door dear done down each even fine fire food full keep kind king think thing three \
    whole while white whether other there chess cheat";

/// What follows an apostrophe, and the word that it stands for.
pub(super) const CLITICS: [(&str, &str); 7] = [
    ("n't", "not"),
    ("'s", "is"),
    ("'re", "are"),
    ("'m", "am"),
    ("'ve", "have"),
    ("'ll", "will"),
    ("'d", "would"),
];

/// Contractions that are irregular, or typed without their apostrophe.
pub(super) const CONTRACTIONS: [(&str, &str); 14] = [
    ("can't", "can not"),
    ("cant", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("wont", "will not"),
    ("dont", "do not"),
    ("doesnt", "does not"),
    ("didnt", "did not"),
    ("isnt", "is not"),
    ("im", "i am"),
    ("youre", "you are"),
    ("whats", "what is"),
    ("whos", "who is"),
    ("wheres", "where is"),
];

/// A word without its ending, so that "loves", "loved" and "loving" are one.
pub(super) fn stem(word: &str) -> String {
    let without = |ending: &str| word.strip_suffix(ending).filter(|stem| stem.chars().count() >= 3);
    if let Some(stem) = without("ies").or_else(|| without("ied")) {
        return format!("{stem}y");
    }
    let plain = ["ing", "ed", "es", "ly", "e"].into_iter().find_map(without);
    let mut stem = plain
        .or_else(|| without("s").filter(|stem| !stem.ends_with('s')))
        .unwrap_or(word)
        .to_string();
    let mut last = stem.chars().rev();
    if stem.chars().count() > 3 && last.next() == last.next() {
        stem.pop();
    }
    stem
}
