use playact::internal::story::{Sources, Story, Task};
use serde_json::json;

use super::fixture::{NEVER, defined, notes, plan, shipped_sources, sources, task, with_fields};

/// Each expected note is the start of one that was given.
#[track_caller]
fn check_notes(found: &[String], expected: &[&str]) {
    let agree = found.len() == expected.len()
        && found.iter().zip(expected).all(|(found, it)| found.starts_with(it));
    assert!(agree, "{found:#?}");
}

#[track_caller]
fn check(sources: Sources, expected_plan: &str, expected_notes: &[&str]) {
    check_notes(&notes(&Task::read(&sources, &NEVER), &sources), expected_notes);
    assert_eq!(plan(&task(&sources)), expected_plan);
}

#[track_caller]
fn refuses(sources: Sources, expected: &str) {
    let reading = Task::read(&sources, &NEVER);
    let errors: Vec<_> =
        notes(&reading, &sources).into_iter().filter(|note| note.starts_with("error")).collect();
    assert!(
        reading.value.is_none() && errors.len() == 1 && errors[0].contains(expected),
        "{errors:#?}"
    );
}

#[test]
fn types_constants_and_equality() {
    let domain = "(:types horse - animal horse - gift ring - gift person) (:constants King - person)
        (:predicates (has ?p - person ?g - gift) (fed ?a))
        (:action give :parameters (?from ?to - person ?g - gift)
          :precondition (and (has ?from ?g) (not (= ?from ?to))) :effect (and (not (has ?from ?g)) (has ?to ?g)))
        (:action feed :parameters (?a - (either animal person)) :precondition (has king ?a) :effect (fed ?a))";
    let problem = |goal| {
        format!(
            "(:objects ann - person ash - horse opal - ring) (:init (has ann ash) (has ann opal)) (:goal {goal})"
        )
    };
    check(defined(domain, &problem("(FED Ash)")), "(give ann king ash) (feed ash)", &[]);
    check(defined(domain, &problem("(fed opal)")), "(fed opal) cannot be reached", &[]);
}

#[test]
fn quantifiers_choices_and_conditional_effects() {
    let domain = "(:predicates (guest ?x) (asleep ?x) (deaf ?x) (shaken ?x) (fed))
        (:action ring :effect (forall (?x) (when (not (deaf ?x)) (not (asleep ?x)))))
        (:action shake :parameters (?x) :precondition (and (deaf ?x) (exists (?y) (and (guest ?y) (not (asleep ?y)))))
          :effect (not (asleep ?x)))
        (:action serve :precondition (forall (?x) (imply (guest ?x) (or (shaken ?x) (not (asleep ?x))))) :effect (fed))";
    let problem = "(:objects a b cat) (:init (guest a) (guest b) (asleep a) (asleep b) (asleep cat) (deaf b) (deaf cat)) (:goal (fed))";
    check(defined(domain, problem), "(ring) (shake b) (serve)", &[]);
}

#[test]
fn slips_with_one_meaning_are_warned_of_where_they_stand() {
    let domain = "(define (domain tale)\r\n(:types hero)\r\n(:predicates (open ark))\r\n\
        (:action go :parameters (?h -hero ?to - place)\r\n\
        :preconditions (awake?h) :effect (and (at ?h ?to) (open vault) (seen ghost))))";
    let problem = "(define (problem 01)\n(:objects ann - hero 52nd - place vault)\n(:init (and (awake ann)))\n(:goal (at ann 52nd)))";
    let expected = [
        "warning: domain: line 3, column 14: ark in the declaration of open",
        "warning: domain: line 4, column 29: a space is missing in -hero",
        "warning: domain: line 5, column 1: :preconditions is read as :precondition",
        "warning: domain: line 5, column 17: the predicate awake is not declared",
        "warning: domain: line 5, column 22: a space is missing before ?h",
        "warning: domain: line 5, column 40: the predicate at is not declared",
        "warning: domain: line 5, column 57: vault is an object of the problem",
        "warning: domain: line 5, column 65: the predicate seen is not declared",
        "warning: domain: line 5, column 70: ghost is not declared",
        "warning: problem: line 1, column 9: the problem names no :domain",
        "warning: problem: line 2, column 22: the name 52nd does not start with a letter",
        "warning: problem: line 2, column 29: the type place is not declared",
        "warning: problem: line 3, column 9: :init takes a list of facts",
    ];
    check(sources(domain, problem, ""), "(go ann 52nd)", &expected);
}

const CHEAPEST: &str = "(:metric minimize (total-cost))";

#[test]
fn costs_choose_the_plan_if_the_metric_asks() {
    let domain = "(:predicates (in) (known)) (:functions (total-cost))
(:action break-in :effect (and (in) (increase (total-cost) 2.5)))
(:action befriend :effect (and (known) (increase (total-cost) 1) (increase (total-cost) 1.25)))
(:action be-let-in :precondition (known) :effect (in))";
    let with =
        |metric| defined(domain, &format!("(:init (= (total-cost) 0)) (:goal (in)) {metric}"));
    check(with(CHEAPEST), "(befriend) (be-let-in)", &[]);
    check(with("(:metric minimize (total-time))"), "(break-in)", &[]);
    check(
        with(""),
        "(break-in)",
        &["warning: domain: line 3, column 37: the problem has no (:metric"],
    );
    check(
        with("(:metric maximize (total-cost))"),
        "(break-in)",
        &["warning: problem: line 2, column 42: only minimize (total-cost)"],
    );
}

#[test]
fn a_cost_may_come_from_functions_and_a_step_without_their_value_cannot_happen() {
    let domain =
        "(:predicates (at ?a) (toll ?a)) (:action go :parameters (?a ?b) :precondition (at ?a)
        :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (+ 1 (* 2 (far ?a ?b))))
          (when (toll ?b) (increase (total-cost) 50))))";
    let with = |more| {
        let roads = "(= (far a b) 1) (= (far b d) 1) (= (far a c) 2) (= (far c d) 2)";
        let start = format!("(:objects a b c d) (:init (at a) {roads} {more})");
        defined(domain, &format!("{start} (:goal (at d)) {CHEAPEST}"))
    };
    check(with(""), "(go a b) (go b d)", &[]);
    check(with("(toll b)"), "(go a c) (go c d)", &[]);
    check(with("(= (far a d) 2)"), "(go a d)", &[]);
    check(with("(= (far a d) 3)"), "(go a b) (go b d)", &[]);
    check(
        with("(= (far a d) -1)"),
        "(go a b) (go b d)",
        &["warning: problem: line 2, column 111: a cost must be a number from 0"],
    );
}

#[test]
fn local_variables_are_further_parameters_and_an_object_equals_itself() {
    let domain = "(:predicates (at ?a ?p) (met ?a ?b)) (:action meet :vars (?p) :parameters (?a ?b)
        :precondition (and (at ?a ?p) (at ?b ?p) (not (= ?a ?b))) :effect (met ?a ?b))";
    let problem = "(:objects al bo inn) (:goal (met al bo))
(:init (= al al) (= al bo) (not (= al inn)) (at al inn) (at bo inn))";
    let expected = ["warning: problem: line 3, column 18: al and bo are two objects"];
    check(defined(domain, problem), "(meet al bo inn)", &expected);
}

#[test]
fn a_derived_fact_may_have_constants_and_repeated_variables_in_its_head() {
    let domain = "(:types lord) (:constants king) (:predicates (obeys ?a ?b) (sworn ?a) (vain ?a))
        (:derived (obeys ?a - lord king) (sworn ?a)) (:derived (obeys ?a ?a) (vain ?a))
        (:action swear :parameters (?a) :effect (sworn ?a))
        (:action preen :parameters (?a) :effect (vain ?a))";
    let wanting = |goal| defined(domain, &format!("(:objects al - lord bo) (:goal {goal})"));
    check(wanting("(obeys al king)"), "(swear al)", &[]);
    check(wanting("(obeys bo bo)"), "(preen bo)", &[]);
    check(wanting("(obeys al bo)"), "(obeys al bo) cannot be reached", &[]);
    check(wanting("(obeys bo king)"), "(obeys bo king) cannot be reached", &[]);
}

#[test]
fn derived_facts_may_use_each_other_and_the_negations_of_lower_ones() {
    let domain =
        "(:constants a) (:predicates (next ?x ?y) (cut ?x) (even ?x) (odd ?x) (lost ?x) (rung))
        (:derived (even ?x) (or (= ?x a) (exists (?y) (and (next ?y ?x) (not (cut ?y)) (odd ?y)))))
        (:derived (odd ?x) (exists (?y) (and (next ?y ?x) (even ?y))))
        (:derived (lost ?x) (or (and (not (even ?x)) (not (odd ?x)))
          (exists (?y) (and (next ?x ?y) (lost ?y)))))
        (:action cut :parameters (?x) :precondition (odd ?x) :effect (cut ?x))
        (:axiom :context (lost a) :implies (rung))";
    let wanting = |goal| {
        let start = "(:objects b c d) (:init (next a b) (next b c) (next c d) (next d c))";
        defined(domain, &format!("{start} (:goal {goal})"))
    };
    check(wanting("(and (even c) (odd d) (not (lost a)))"), "", &[]);
    // c and d would still support each other, if a cycle counted as a proof.
    check(wanting("(not (odd d))"), "(cut b)", &[]);
    check(wanting("(rung)"), "(cut b)", &[]);
    check(wanting("(odd c)"), "(odd c) cannot be reached", &[]);
}

#[test]
fn the_language_of_another_planner_is_named() {
    for (text, expected) in [
        ("type place;\nentity Inn : place;\naction go(c : character) { };", "the Sabre narrative"),
        ("begin_version\n3\nend_version", "line 1, column 1: this is SAS+"),
        ("// fire\ndomain fire {\n  pvariables { lit : { state-fluent }; };\n}", "this is RDDL"),
        ("(defdomain errand ((:operator (!go ?a) () () ())))", "the SHOP planners"),
        ("fluent boolean lit;\naction light() { };", "this is ANML"),
        ("(define (domain d) (:task a) (:method m))", "line 1, column 21: this is HDDL"),
        ("(define (domain d) (:action a :agent ?a))", "this is MA-PDDL"),
        ("Once upon a time", "this is not a PDDL domain"),
    ] {
        refuses(sources(text, "(define (problem p) (:goal (p)))", ""), expected);
    }
}

/// The facts after some steps, in alphabetical order.
fn facts_after(task: &Task, steps: &[&str]) -> Vec<String> {
    let acts: Vec<_> = steps.iter().map(|step| task.read_act(step).unwrap().unwrap()).collect();
    let facts = task.run(&task.start, &acts).unwrap();
    let mut texts: Vec<_> = facts.iter().map(|it| task.literal_text(facts.literal(it))).collect();
    for text in &texts {
        assert!(task.read_fact(text).is_ok(), "{text}");
    }
    texts.sort();
    texts
}

#[test]
fn an_intention_is_one_fact_wherever_it_is_written() {
    let task = task(&defined(
        "(:types person) (:predicates (sad ?p - person))
        (:action order :parameters (?p ?q - person ?goal - expression)
          :precondition (not (intends ?q ?goal))
          :effect (and (intends ?q ?goal) (delegated ?p ?goal ?q)) :consent (?q) :agents (?p ?p))
        (:action cheer :parameters (?p ?q - person) :precondition (intends ?p (not (sad ?q)))
          :effect (and (not (sad ?q)) (not (intends ?p (not (sad ?q))))) :actors (?p ?q))",
        "(:objects al bo - person) (:goal (not (sad al)))
        (:init (sad al) (intends al (and (sad bo) (forall (?p - person) (sad ?p)))))",
    ));
    let own = "(intends al (and (sad bo) (forall (?x1 - person) (sad ?x1))))";
    let (order, handed) = ("(order al bo (not (sad al)))", "(delegated al (not (sad al)) bo)");
    let ordered = [handed, own, "(intends bo (not (sad al)))", "(sad al)"];
    assert_eq!(facts_after(&task, &[order]), ordered);
    assert_eq!(facts_after(&task, &[order, "(cheer bo al)"]), [handed, own]);
    let agents = |step| task.act(task.read_act(step).unwrap().unwrap()).agents.to_vec();
    assert_eq!([agents(order), agents("(cheer bo al)")], [vec![0], vec![1, 0]]);
}

#[test]
fn axioms_change_facts_at_the_start_and_after_each_step() {
    let task = task(&defined(
        "(:constants cup guard) (:predicates (has ?p ?x) (lies ?x) (hurt ?p) (mess))
        (:action grab :parameters (?p) :precondition (lies cup)
          :effect (and (has ?p cup) (not (lies cup))))
        (:action trip :parameters (?p) :effect (hurt ?p))
        (:axiom :vars (?p) :context (and (hurt ?p) (has ?p cup))
          :implies (and (not (has ?p cup)) (lies cup) (mess)))
        (:axiom :vars (?p) :context (and (mess) (hurt ?p)) :implies (intends guard (not (hurt ?p))))
        (:axiom :context (lies cup) :implies (intends guard (has guard cup)))",
        "(:objects al) (:init (lies cup)) (:goal (mess))",
    ));
    let wants_cup = "(intends guard (has guard cup))";
    assert_eq!(facts_after(&task, &["(grab al)"]), ["(has al cup)", wants_cup]);
    let dropped =
        ["(hurt al)", wants_cup, "(intends guard (not (hurt al)))", "(lies cup)", "(mess)"];
    assert_eq!(facts_after(&task, &["(grab al)", "(trip al)"]), dropped);
    assert_eq!(facts_after(&task, &["(trip al)", "(grab al)"]), dropped);
}

#[test]
fn intentions_that_cannot_be_used_are_warned_of() {
    let domain = "(:predicates (free ?x))
(:action flee :parameters (?x) :effect (and (free ?x) (intends ?x (free ?y))) :agents (?x ?z))";
    let expected = [
        "warning: domain: line 3, column 10: nobody in this story intends anything",
        "warning: domain: line 3, column 73: ?y is neither a parameter",
        "warning: domain: line 3, column 91: ?z is neither a parameter",
    ];
    check(defined(domain, "(:objects a) (:goal (free a))"), "(flee a)", &expected);
}

#[test]
fn derived_facts_and_pairs_of_axioms_stand_for_their_condition() {
    let common = "(:types gun) (:predicates (has ?p ?g) (armed ?p) (in ?p))
        (:action drop :parameters (?p ?g) :precondition (has ?p ?g) :effect (not (has ?p ?g)))
        (:action enter :parameters (?p) :precondition (not (armed ?p)) :effect (in ?p))";
    let derived = "(:derived (armed ?p) (exists (?g - gun) (has ?p ?g)))";
    let on = "(:axiom :vars (?p) :context (and (not (armed ?p)) (exists (?g - gun) (has ?p ?g))) :implies (armed ?p))";
    let off = "(:axiom :vars (?p) :context (and (armed ?p) (forall (?g - gun) (not (has ?p ?g)))) :implies (not (armed ?p)))";
    let with = |rules: &str| {
        defined(
            &format!("{common} {rules}"),
            "(:objects colt - gun al hat) (:init (has al colt) (has al hat)) (:goal (in al))",
        )
    };
    check(with(derived), "(drop al colt) (enter al)", &[]);
    check(with(&format!("{on} {off}")), "(drop al colt) (enter al)", &[]);
    // Without the second axiom, nothing makes the fact false again.
    check(with(on), "(in al) cannot be reached", &[]);
    refuses(
        with("(:derived (armed ?p) (exists (?q) (not (armed ?q))))"),
        "armed depends on itself through the negation of armed",
    );
    refuses(with("(:derived (in ?p) (armed ?p))"), "in is derived, so no action may change it");
}

#[test]
fn a_feature_that_is_not_supported_is_named() {
    for (domain, start, expected) in [
        ("(:durative-action a)", "", "line 2, column 2: durative actions are not supported"),
        (
            "(:action a :precondition (> (gold) 3))",
            "",
            "line 2, column 27: numeric fluents (>) are not supported",
        ),
        (
            "(:action a :effect (decrease (gold) 3))",
            "",
            "numeric fluents (decrease) are not supported",
        ),
        ("(:action a :effect (oneof (p) (q)))", "", "uncertain outcomes (oneof) are not supported"),
        ("(:action a :observe (p))", "", ":observe is not supported"),
        ("(:method m)", "", "hierarchical tasks are not supported"),
        ("", "(at 10 (p))", "timed initial facts are not supported"),
    ] {
        refuses(defined(domain, &format!("(:init {start}) (:goal (p))")), expected);
    }
}

#[test]
fn what_has_no_one_meaning_is_refused_where_it_stands() {
    for (domain, expected) in [
        ("(:action a :effect (p ?x))", "domain: line 2, column 23: ?x is neither a parameter"),
        ("(:action a :parameters (?x ?x))", "line 2, column 28: there are two variables called ?x"),
        (
            "(:action a :precondition (not (p) (q)))",
            "line 2, column 27: not takes one condition, and has 2",
        ),
        ("(:action a :effect (or (p) (q)))", "line 2, column 21: or cannot stand here"),
        (
            "(:action a :effect (p)\n(:action b :effect (q))",
            "line 2, column 1: this bracket is never closed",
        ),
        ("(:action a :effect (p)))", "line 2, column 25: this bracket closes nothing"),
        ("(:action a)) (:action b", "line 2, column 12: this bracket closes the domain too early"),
    ] {
        refuses(defined(domain, "(:goal (p))"), expected);
    }
    refuses(defined("", "(:init)"), "problem: line 1, column 9: the problem has no :goal");
    let problem = "(define (problem p) (:goal (p)))";
    refuses(
        sources(problem, problem, ""),
        "domain: line 1, column 2: this is a PDDL problem, where a domain was expected",
    );
    refuses(sources("; nothing", problem, ""), "the text is empty");
}

#[test]
fn each_section_gives_its_own_error() {
    let sources =
        defined("(:action a :effect (p ?x))\n(:action b :effect (p ?y))", "(:goal (p ?z))");
    let errors = Task::read(&sources, &NEVER).notes.into_iter().filter(|note| note.is_error);
    let marked: Vec<_> =
        errors.map(|note| &sources.text(note.span.part)[note.span.range()]).collect();
    assert_eq!(marked, ["?x", "?y", "?z"]);
}

#[test]
fn a_wrong_name_in_the_story_file_is_reported_where_it_stands() {
    for (fields, expected) in [
        (json!({"player": "rob"}), "error: story: line 5, column 13: there is no object rob"),
        (
            json!({"failure_modes": {"buy": ["jam"]}}),
            "error: story: line 7, column 7: there is no action jam",
        ),
        (
            json!({"failure_modes": {"buy": ["go"]}}),
            "error: story: line 7, column 7: go must take the same arguments",
        ),
        (
            json!({"templates": {"go": "{whom}"}}),
            "error: story: line 6, column 11: there is no parameter whom",
        ),
        (
            json!({"blame": {"buy": "shop"}}),
            "error: story: line 6, column 12: there is no parameter shop",
        ),
        (
            json!({"suspense": {"hope": "(rich bob)"}}),
            "error: story: line 6, column 13: there is no predicate rich",
        ),
        (
            json!({"suspense": {"plot": ["(go bob vending beach)"]}}),
            "error: story: line 7, column 7: event 1 of the plot",
        ),
        (
            json!({"facts": {"at": "whom.here"}}),
            "error: story: line 6, column 11: whom is not a parameter",
        ),
        (
            json!({"goals": {"go": ["GoTo(to"]}}),
            "error: story: line 7, column 7: cannot read the goal",
        ),
        (json!({"prevent": ["go"]}), "warning: story: line 6, column 5: go has no failure mode"),
        (
            json!({"failure-modes": {}}),
            "warning: story: line 5, column 3: \"failure-modes\" is no field",
        ),
    ] {
        let (file, sources) = with_fields(shipped_sources("island"), fields);
        check_notes(&notes(&Story::read(file, &sources, &NEVER), &sources), &[expected]);
    }
}
