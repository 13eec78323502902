//! What counts as like an example phrase. The verdicts are model-labelled.

use playact::internal::cast::Lexicon;

#[track_caller]
fn check(example: &str, like: &[&str], unlike: &[&str]) {
    let lexicon = Lexicon::new([example], &[vec!["ruby".into(), "gem".into(), "jewel".into()]]);
    let wrong = |(said, wanted): &(&&str, bool)| {
        (lexicon.likeness(said, example) >= Lexicon::MATCH) != *wanted
    };
    let cases = like.iter().map(|said| (said, true)).chain(unlike.iter().map(|said| (said, false)));
    let wrong: Vec<_> =
        cases.filter(wrong).map(|(said, _)| (said, lexicon.likeness(said, example))).collect();
    assert!(wrong.is_empty(), "{example}: {wrong:?}");
}

#[test]
fn wording_order_and_politeness_do_not_matter() {
    let like = [
        "WHO DO YOU LOVE",
        "Tell me, please: whom have you loved?",
        "are you in love with anyone",
        "who's the one you adore",
    ];
    check(
        "Who do you love?",
        &like,
        &["Who do you hate?", "Where do you live?", "I love cake", "who are you", ""],
    );
    let like = ["where's the ruby", "Do you know where that gem is?", "the jewel, where?"];
    check("Where is the ruby?", &like, &["Where is the tavern?", "Is it raining?"]);
    check("Hello", &["hi", "Hey there!", "well hello, Shara"], &["help", "hell", "goodbye"]);
}

#[test]
fn typos_are_forgiven_and_other_words_are_not_taken_for_them() {
    let like = ["waht are yuo gaurding", "what r u guardin", "whatt are you garding"];
    check("What are you guarding?", &like, &["What are you reading?", "What are you doing?"]);
    check(
        "I hate you",
        &["i haet you", "I hatte you", "i dispise you"],
        &["I have you", "I am late"],
    );
    check("Open door 12", &["opne the door 12"], &["Shut window 12"]);
}

#[test]
fn a_denial_is_not_what_it_denies() {
    check("I love you", &["I really do love you"], &["I don't love you", "I never loved you"]);
    check("I do not trust him", &["i dont trust him", "I can’t trust him"], &["I trust him"]);
}

#[test]
fn other_languages_keep_their_letters() {
    check(
        "Wo ist der Schlüssel?",
        &["der schlüsel ist wo", "WO IST DER SCHLÜSSEL"],
        &["Guten Morgen"],
    );
}
