use super::{rewrite, rules, warnings, watering};
use crate::written::library_from_script;

/// The steps of Tend, and a part of each warning.
#[track_caller]
fn check(steps: &str, expected: &[&str]) {
    let text = format!("behavior Harvest()\nrepeat Tend(any plant)\nbehavior Tend(crop){steps}");
    let found = warnings(&library_from_script(&text, &rules().game).unwrap());
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(it, part)| it.contains(part)),
        "{found:#?}"
    );
}

#[test]
fn a_step_that_can_never_start_is_told_why() {
    for guard in [
        "false",
        "1 > 2",
        "crop.wet and not crop.wet",
        "crop.size < 2 and crop.wet and crop.size >= 2",
        "crop.size == 1 and crop.size > 3",
        "crop.kind == \"a\" and crop.kind == \"b\" or count(plant) < 0",
    ] {
        check(&format!("\nif {guard}: Wave()"), &["it can never start: "]);
    }
    check("\n0% of the time: Wave()", &["0% of the time"]);
    check("\nif crop.wet and crop.big: Wave() unless crop.wet", &["wherever it would start"]);
    check(
        "\nwhen false: Wave()\nPick(crop)",
        &["cannot hold", "it follows Wave(), which waits for ever"],
    );
    check("\nPick(nearest plant where wet and not wet)", &["nothing can fit"]);
    check("\nSay(3)", &["its words must be text"]);
    check("\nPick(wetted)\nWater(any plant as wetted)", &["wetted is named only by a later step"]);
    check("\nrepeat Pick(crop)\nrepeat if crop.wet: Pick(crop)", &["step 1 does the same"]);
}

#[test]
fn what_may_well_start_is_left_alone() {
    check(
        "\nif crop.size <= 2 and crop.size >= 2: Wave()\nif false or crop.wet: Wave() unless crop.big",
        &[],
    );
    check("\nrepeat if crop.wet: Pick(crop)\nrepeat Pick(crop)\ninterrupt Pick(crop)", &[]);
    check("\nWater(any plant as wetted)\nPick(wetted)\nTend(crop.next)", &[]);
}

#[test]
fn behaviors_that_come_to_nothing_are_named() {
    check("\nSalute()", &["the goal Salute has no behavior"]);
    check(" if false while 0\nWave()", &["is never tried", "fails at once"]);
    check("\ndo nothing", &["no steps"]);
    check("\nTend(crop)", &["its own goal with the same arguments"]);
}

#[test]
fn a_word_that_no_demonstration_has_is_warned_of_on_its_step() {
    let mut library = watering();
    assert_eq!(warnings(&library), [""; 0]);
    rewrite(
        &mut library,
        &[("Pick(crop)", "if crop.wett and latest(\"Rain\").heavy: Pick(any plnt) by one farmer")],
    );
    let strange = |term: &str| format!("it speaks of {term}, which no demonstration has");
    assert_eq!(warnings(&library), ["the kind plnt", "the attribute wett"].map(strange));
    assert_eq!(library.warnings()[0].step, Some(library.behaviors[1].steps[1].id));
}
