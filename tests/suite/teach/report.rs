//! The findings on a learned library. Its report is written out here, so that nothing depends on the learner's choices.

use playact::internal::library::{Divergence, Evidence, FindingKind, Library, Moment, TraceFit};

use super::script::{rules, tending};
use crate::{
    program::{Folder, assert_mentions},
    written::library_from_script,
};

const SCRIPT: &str = "behavior Harvest()\n  repeat Tend(nearest plant)\n\
    behavior Tend(crop)\n  if crop.dry: Water(crop)\n  Say(\"hi\")\n  Pick(crop)\n\
    behavior Salute()\n  Wave()\n";

fn diverging(trace: &str, matched: usize) -> TraceFit {
    let divergence = Divergence {
        moment: Moment { trace: trace.into(), entry: 1, time: 1.0, action: 1 },
        actor: "ann".into(),
        shown: Some("Pick(bean)".parse().unwrap()),
        wanted: None,
        kinds: Default::default(),
        step: None,
        why: "its guard does not hold".into(),
    };
    TraceFit { trace: trace.into(), decisions: 10, matched, divergence: Some(divergence) }
}

/// A library with a finding of each kind. It diverges from the trace `tuesday` at its second action.
pub fn reported() -> Library {
    let behaviors = library_from_script(SCRIPT, &rules().game).unwrap().edited_behaviors();
    let mut library = Library { behaviors, ..Library::empty(rules().game) };
    let tend = &mut library.behaviors[1];
    tend.steps[0].evidence = Evidence { support: 3, against: 2 };
    tend.steps[1].args[0].evidence = Evidence { support: 104, against: 196 };
    tend.left_out = vec![("Weed".into(), 4)];
    library.report.never_started = vec![tend.steps[2].id];
    let perfect = TraceFit { trace: "monday".into(), decisions: 20, matched: 20, divergence: None };
    library.report.traces = vec![perfect, diverging("tuesday", 6)];
    library
}

const SHARE: &str = "the library would have made 87% of the demonstrated decisions (26 of 30)";
const FINDINGS: [&str; 6] = [
    "nothing in the demonstrations explains when Water starts: it is right 3 times of 5 \
     (in Tend: if crop.dry: Water(crop))",
    "nothing in the demonstrations explains Say's words: it is right 104 times of 300 (in Tend: Say(\"hi\"))",
    "Pick would not have started at any demonstrated moment (in Tend: Pick(crop))",
    "no step does Weed, which was shown 4 times in no pattern (in behavior Tend)",
    "nothing under Harvest calls Salute, so it runs only if it is started by name (in behavior Salute)",
    "tuesday at 1: you gave ann Pick(bean); the library does nothing, because its guard does not hold",
];

fn texts(library: &Library) -> Vec<String> {
    library.findings().items.iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_of_finding_is_a_sentence() {
    let mut library = reported();
    assert_eq!(library.findings().fit.unwrap().to_string(), SHARE);
    assert_eq!(texts(&library), FINDINGS);
    let divergence = library.report.traces[1].divergence.as_mut().unwrap();
    (divergence.wanted, divergence.why) = (divergence.shown.take(), String::new());
    assert_eq!(
        texts(&library)[5],
        "tuesday at 1: you let ann wait; the library gives it Pick(bean)"
    );
    let divergence = library.report.traces[1].divergence.as_mut().unwrap();
    (divergence.actor, divergence.wanted) = ("7".into(), Some("Pick(\"12\")".parse().unwrap()));
    divergence.kinds = [("7".into(), "farmer".into()), ("12".into(), "plant".into())].into();
    assert_eq!(
        texts(&library)[5],
        "tuesday at 1: you let farmer 7 wait; the library gives it Pick(plant 12)"
    );
}

#[test]
fn a_step_fits_badly_from_two_against_and_more_than_a_third() {
    for (support, against, is_poor) in
        [(0, 1, false), (0, 2, true), (4, 2, false), (5, 3, true), (usize::MAX, 9, false)]
    {
        let mut library = reported();
        library.behaviors[1].steps[0].evidence = Evidence { support, against };
        assert_eq!(
            texts(&library)[0].contains("when Water"),
            is_poor,
            "{support} for, {against} against"
        );
    }
}

#[test]
fn of_many_traces_those_that_fit_worst_are_told() {
    let mut library = reported();
    library.report.traces = (0..300)
        .map(|day| diverging(&format!("day{day}"), if day == 77 { 9 } else { 10 }))
        .collect();
    let findings = library.findings();
    let told: Vec<_> =
        findings.items.iter().filter(|it| it.kind == FindingKind::Divergence).collect();
    assert!(told.len() == 20 && told[0].text.starts_with("day77 "), "{told:?}");
    assert_eq!(findings.more_notice().unwrap(), "the library also diverges from 280 more traces");
    assert_eq!(findings.fit.unwrap().percent(), 99);
}

#[test]
fn an_edit_is_noted_and_takes_the_findings_that_it_mends() {
    let mut library = reported();
    library.apply_script(&SCRIPT.replace("Wave()", "Wave() # politely")).unwrap();
    assert!(!library.findings().is_edited);
    library
        .apply_script(&SCRIPT.replace("crop.dry", "not crop.wet").replace("Pick(crop)", "Salute()"))
        .unwrap();
    assert!(library.findings().is_edited);
    assert_eq!(texts(&library), [FINDINGS[1], FINDINGS[3], FINDINGS[5]]);
}

#[test]
fn a_library_without_a_report_has_only_the_findings_that_need_none() {
    let shipped = reported().for_shipping();
    assert_eq!(shipped.findings().fit, None);
    assert_eq!(texts(&shipped), [FINDINGS[0], FINDINGS[1], FINDINGS[3], FINDINGS[4]]);
}

#[test]
fn check_and_learn_print_the_same_findings() {
    let folder = Folder::new();
    folder.write("farm.library.json", reported().to_json());
    let printed = folder.run("check farm.library.json").printed_with(0);
    assert_mentions(&printed, &FINDINGS);
    assert_mentions(
        &printed,
        &[&format!("note: farm.library.json: {SHARE}"), "0 errors and 3 warnings"],
    );

    // What is written is kept by learning, and nothing calls it.
    let written = library_from_script("behavior Salute()\n  Wave()", &rules().game).unwrap();
    folder.write("farm.library.json", written.to_json());
    folder.write("farm.game.json", rules().game.to_json());
    folder.write("day.trace.jsonl", tending("day", &["Water", "Pick"]).to_jsonl());
    let learning = folder.run("learn --game farm.game.json day.trace.jsonl -o farm.library.json");
    assert_eq!((learning.code, learning.output.lines().count()), (0, 1));
    assert_mentions(&learning.errors, &[FINDINGS[4]]);
    let checked = folder.run("check farm.library.json").output.replace("farm.library.json: ", "");
    assert_mentions(&checked, &learning.errors.lines().collect::<Vec<_>>());
}
