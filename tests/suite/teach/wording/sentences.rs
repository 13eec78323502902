use playact::internal::{
    game::{Expr, Game, expr::Function},
    library::{ExpressionSlot, script},
    sandbox::{rts, stage},
    story::StoryFile,
    wording::{Glossary, PartKind, StoryWording, changes, help, lexicon},
};

use super::{library, sample, sentence};
use crate::teach::fixture::Rules;

#[track_caller]
fn check(game: &Game, heading: &str, cases: &[(&str, &str)]) {
    for (steps, expected) in cases {
        assert_eq!(sentence(&library(game, &format!("behavior {heading}\n  {steps}"))), *expected);
    }
}

#[test]
fn rules_of_the_rts_read_as_sentences() {
    check(
        &rts::game(),
        "WinGame()",
        &[
            (
                "repeat KillUnit(nearest entity where enemy) by each Ranged, in groups of 3",
                "Each Ranged unit kills the nearest enemy, once 3 are ready to start together.",
            ),
            (
                "repeat if count(Ranged where mine) >= 3: Attack(Worker with the least hp where enemy) by each Ranged",
                "Whenever we have at least 3 Ranged units, each Ranged unit attacks the enemy Worker with the lowest hp.",
            ),
            (
                "repeat if not ever(\"Move\", actor): Move(free(inward(nearest Barracks where mine, 1, 3), 3)) by each Light",
                "Each Light moves to a free spot 4 steps in front of our nearest Barracks, if it has not yet moved.",
            ),
            (
                "repeat if count(Heavy where mine) + underway(\"Train\", \"Heavy\") < 6: HaveUnits(\"Heavy\", count(Heavy where mine) + 1) by each Barracks",
                "Whenever we have fewer than 6 Heavies (counting those on the way), each Barracks works toward one more Heavy.",
            ),
            (
                "HaveUnits(\"Light\", count(Heavy where mine) + 1)",
                "Work toward (the number of our Heavies plus 1) Lights.",
            ),
            (
                "when not any(u in entity: u.enemy and steps(u, actor) <= 4): Build(\"Base\", [3, 4])",
                "Once there is no enemy that is within 4 steps of the actor, build a Base at the spot (3, 4).",
            ),
            (
                "Stop()\n  otherwise 40% of the time: try Train(\"Worker\") by one Base",
                "Otherwise, 40% of the time, one Base tries to train a Worker.",
            ),
            (
                "1. Stop()\n  2. Wait(5)\n  3. Wait(20 to 60), after 1 and 2",
                "After steps 1 and 2, wait for 20 to 60.",
            ),
        ],
    );
}

#[test]
fn lines_and_gestures_of_the_stage_read_as_sentences() {
    check(
        &stage::game(),
        "Greet(who)",
        &[
            (
                "Speak(who, \"Hello, \" + who.name + \"!\")",
                "Say “Hello, [that person's name]!” to that person.",
            ),
            ("Animate(\"bow\") unless who.down", "Bow, unless that person is down."),
            ("Animate(who.gesture)", "Animate that person's gesture."),
        ],
    );
}

#[test]
fn any_game_is_worded_from_its_own_names() {
    let rules = Rules::new()
        .action("PutOnSale(ware)", "")
        .action("Tag(ware, price: number)", "")
        .action("a7()", "")
        .goal("KeepShop()", "");
    check(
        &rules.game,
        "KeepShop()",
        &[
            ("repeat PutOnSale(any ware)", "Again and again, put any ware on sale."),
            (
                "Tag(nearest ware where not ever(\"Tag\", it), 2 * (globals.base_price + 1))",
                "Tag the nearest ware that has not yet been tagged with a price of twice (the game's base price plus 1).",
            ),
            (
                "if not (actor.tired or all(w in ware: w.sold)): a7()",
                "If the actor is not tired and not every ware is sold, do a7.",
            ),
            (
                "if actor.awake and (actor.has_key or not (actor.age >= 3)): a7()",
                "If the actor is awake and (the actor has key or the actor's age is not at least 3), do a7.",
            ),
        ],
    );
}

#[test]
fn each_part_of_a_step_is_one_part_of_its_sentence() {
    let script = "behavior WinGame()\n  repeat if globals.stock > 5: Build(\"Base\", [1, 1]) by each Worker unless actor.busy";
    let library = library(&rts::game(), script);
    let behavior = &library.edited_behaviors()[0];
    let parts = Glossary::of(&library).step(behavior, &behavior.steps[0]).parts;
    for slot in ExpressionSlot::all_of(behavior.steps.first()) {
        assert_eq!(
            parts.iter().filter(|it| it.kind == PartKind::Slot(slot)).count(),
            1,
            "{slot:?}"
        );
    }
}

#[test]
fn every_function_has_words_for_each_argument() {
    let glossary = Glossary::default();
    for function in Function::ALL {
        let most = *function.arity().end();
        assert_eq!(lexicon::function(function).before.len(), most.max(1), "{function:?}");
        let words = glossary.wording().value(&function.of(vec![Expr::Actor; most]));
        assert!(
            !words.contains('(') && words.matches("the actor").count() >= most.min(1),
            "{words}"
        );
    }
}

#[test]
fn every_word_of_a_learned_script_has_help() {
    let library = sample();
    let (glossary, behaviors) = (Glossary::of(&library), library.edited_behaviors());
    let mut explained = 0;
    for line in script::lines(&library).iter().filter(|line| line.behavior.is_some()) {
        let behavior = behaviors.iter().find(|it| Some(it.id) == line.behavior);
        for span in (0..line.code.len()).filter_map(|offset| help::word_at(&line.code, offset)) {
            let word = &line.code[span.clone()];
            if word.parse::<f64>().is_err() {
                assert!(
                    glossary.help(&line.code, span, behavior).is_some(),
                    "{word} in {}",
                    line.code
                );
                explained += 1;
            }
        }
    }
    assert!(explained > 100);
    assert_eq!(help::word_at("Say(\"if\")  # if", 5), None);
    assert_eq!(help::word_at("Say(\"if\")  # if", 13), None);
}

#[test]
fn changes_pair_a_step_with_its_earlier_self() {
    let before =
        library(&rts::game(), "behavior WinGame()\n  Stop()\n  Train(\"Light\")\n  Wait(3)");
    let after =
        library(&rts::game(), "behavior WinGame()\n  Train(\"Heavy\")\n  Move([1, 1])\n  Wait(3)");
    let changes = changes(&before, &after);
    let pairs: Vec<_> =
        changes.iter().map(|it| (it.before.as_deref(), it.after.as_deref())).collect();
    assert_eq!(
        pairs,
        [
            (Some("Train a Light."), Some("Train a Heavy.")),
            (None, Some("Move to the spot (1, 1).")),
            (Some("Stop."), None)
        ]
    );
}

#[test]
fn names_that_are_no_verbs_or_nouns_still_read() {
    let game = Rules::new()
        .action("Walk(to: position)", "")
        .action("Sell(customer, item)", "")
        .action("Wave(at, words: text)", "")
        .ongoing("Main()")
        .game;
    check(
        &game,
        "Main()",
        &[
            (
                "if not globals.music_plays: Walk([1, 2])",
                "If “music plays” does not hold, walk to the spot (1, 2).",
            ),
            ("Sell(any guest, any cake)", "Sell any cake to any guest."),
            (
                "when actor.y > globals.height * 0.5: Walk([1, 2])",
                "Once the actor's y is more than half the game's height, walk to the spot (1, 2).",
            ),
            (
                "if chosen.rich: Sell(any guest, any cake)",
                "Sell any cake to any guest, if that guest is rich.",
            ),
            ("Wave(any guest as at, \"Hi\")\n  Sell(at, any cake)", "Sell any cake to that guest."),
            (
                "Sell(latest(\"Spoke\").by, latest(\"Spoke\").thing)",
                "Sell the thing in the latest “spoke” event to whoever last spoke.",
            ),
        ],
    );
    let library = library(&game, "behavior Main()\n  Walk([1, 2])");
    assert_eq!(
        Glossary::of(&library).heading(&library.edited_behaviors()[0]).to_string(),
        "To play:"
    );
}

#[test]
fn a_storys_facts_read_as_clauses_whether_or_not_they_hold() {
    let mut file = StoryFile::new("", "");
    file.names.extend(
        [("bob", "Bob"), ("ada", "Ada"), ("cake", "the cake")].map(|(a, b)| (a.into(), b.into())),
    );
    file.templates.insert("sell".into(), "{actor} sells {item} to {who}.".into());
    file.templates.insert("sing".into(), "A song is heard.".into());
    for (fact, params, expected) in [
        ("has bob cake", "?who ?item", ["Bob has the cake", "Bob does not have the cake"]),
        ("at bob old-mill", "?who ?place", ["Bob is at old mill", "Bob is not at old mill"]),
        (
            "carries ?who cake",
            "?who ?what",
            ["“who” carries the cake", "“who” does not carry the cake"],
        ),
        (
            "lies cake hall",
            "?what ?place",
            ["the cake lies in hall", "the cake does not lie in hall"],
        ),
        (
            "in-love bob ada",
            "?who ?other",
            ["Bob is in love with Ada", "Bob is not in love with Ada"],
        ),
        ("can-sell ada", "?actor", ["Ada can sell", "Ada cannot sell"]),
        (
            "did-sell ada bob cake",
            "?actor ?who ?item",
            ["Ada has sold the cake to Bob", "Ada has not sold the cake to Bob"],
        ),
        (
            "did-sing ada bob",
            "?actor ?who",
            ["Ada has done sing with Bob", "Ada has not done sing with Bob"],
        ),
        ("trains-run", "", ["trains run", "not: trains run"]),
    ] {
        let [words, params] = [fact, params].map(|it| it.split_whitespace().collect::<Vec<_>>());
        let said = [true, false]
            .map(|holds| StoryWording(&file).fact(words[0], &params, &words[1..], holds));
        assert_eq!(said, expected);
    }
}
