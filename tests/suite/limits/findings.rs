//! What the fuzzer found, each as the changes to a parser's sound input that brought it out.

use super::parsers;

/// Holds that the changed input is still read, and so gets as far as it did.
#[track_caller]
fn check(parser: &str, changes: &[(&str, &str)]) {
    let parser = parsers::all().find(|it| it.name == parser).unwrap();
    let mut seeds = (parser.seeds)().into_iter().map(|seed| String::from_utf8(seed).unwrap());
    let seed = seeds.find(|seed| changes.iter().all(|(sound, _)| seed.contains(sound))).unwrap();
    let input =
        changes.iter().fold(seed, |input, (sound, harmed)| input.replacen(sound, harmed, 1));
    (parser.read)(input.as_bytes()).unwrap();
}

#[test]
fn a_comment_with_a_control_character_reads_back_the_same() {
    check("script", &[("for, 0 against", "for,\x000 against")]);
    check("script", &[("for, 0 against", "again\x14")]);
}

#[test]
fn a_place_is_looked_for_on_ground_of_the_least_size() {
    check("trace", &[("\"size\": [6, 4]", "\"size\": [-2147483648, -2147483648]")]);
}

#[test]
fn steps_on_an_unknown_entity_and_on_one_of_a_nameless_kind_get_different_ids() {
    check(
        "trace",
        &[("\"kind\": \"plant\"", "\"kind\": \"\""), ("{\"plant\": 7}", "{\"plant\": 1}")],
    );
}
