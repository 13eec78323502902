//! Cutting a call into its name and its arguments, in each of the syntaxes.

use playact::{
    Value,
    internal::game::{
        Call,
        CallSyntax::{self, Formula, Stored, Typed},
    },
};

#[track_caller]
fn check(syntax: CallSyntax, call: &str, expected: &[&str]) {
    let (name, list) = syntax.name_and_arguments(call);
    let found: Vec<&str> = [name].into_iter().chain(syntax.arguments(list.unwrap())).collect();
    assert_eq!(found, expected);
}

#[test]
fn every_syntax_keeps_quotations_and_lists_whole() {
    for syntax in [Stored, Formula, Typed] {
        check(syntax, "Idle", &["Idle"]);
        check(syntax, "Idle( )", &["Idle"]);
        check(syntax, r#"Say("a \", b", [1, [2, 3]])"#, &["Say", r#""a \", b""#, "[1, [2, 3]]"]);
        assert_eq!(syntax.name_and_arguments("Go(home"), ("Go", None));
    }
}

#[test]
fn a_stored_id_may_hold_brackets_quotes_and_backslashes() {
    check(
        Stored,
        r#"Go(a(b, 5", x[1, y\, "c, d")"#,
        &["Go", "a(b", "5\"", "x[1", r"y\", r#""c, d""#],
    );
}

#[test]
fn a_formula_may_hold_calls_and_any_quotation() {
    check(
        Formula,
        "Go(min(a, b), x + 'c, d', `e, f`)",
        &["Go", "min(a, b)", "x + 'c, d'", "`e, f`"],
    );
}

#[test]
fn a_typed_call_may_have_apostrophes_and_any_punctuation() {
    check(Typed, "Say(don't, 'it's so, Tom').", &["Say", "don't", "'it's so, Tom'"]);
    check(Typed, "言う（「あ、い」、う）", &["言う", "「あ、い」", "う"]);
}

#[test]
fn a_stored_call_that_cannot_be_read_says_why() {
    assert_eq!("Go(a,)".parse(), Ok(Call::new("Go", vec![Value::from("a")])));
    for (text, cause) in [
        ("(a)", "it has no name"),
        ("Go(a", "it does not end with )"),
        ("Go(a,,b)", "an argument is missing"),
        ("Go(,)", "an argument is missing"),
        ("Go([1, 2)", "an argument is not valid JSON"),
        (r#"Go("a" "b")"#, "a comma is missing"),
    ] {
        let error = text.parse::<Call>().unwrap_err();
        assert!(error.cause().ends_with(cause), "{text}: {error}");
    }
}
