//! What a table's rows mean.

use std::sync::atomic::AtomicBool;

use playact::internal::{
    game::{Game, ParamType},
    learn::{Options, learn},
    library::script,
    sandbox::{rts, stage},
    tables::{Choices, Dash, Imported, Players},
    trace::ActionEnding,
};

use super::{BAKERY, check, check_refusal, choices, import, rows};
use crate::program::assert_mentions;

/// The script that is learned, without its remarks.
fn learned(Imported { trace, game, .. }: &Imported, given: Option<&Game>) -> String {
    let game = given.or(game.as_ref()).unwrap();
    let text =
        script::text(&learn(game, &[trace], Options::default(), &AtomicBool::new(false)).unwrap());
    text.lines().map(|line| line.split('#').next().unwrap().trim_end().to_owned() + "\n").collect()
}

#[test]
fn a_dash_continues_that_players_goal_or_is_none() {
    let of = |dash| rows(&import(BAKERY, None, &choices("ines", dash)).unwrap().trace);
    let mut expected = [
        "4 Ines Light(oven)",
        "62 Ines Knead(dough, 2.5) for Bake(rye)",
        "90.25 Ines Put(dough, oven) for Bake(rye)",
        "1300 Ines Say(Olaf, \"Ready, Olaf!\") for Call(Olaf)",
    ];
    assert_eq!(of(Dash::Continue), expected);
    expected[2] = "90.25 Ines Put(dough, oven)";
    assert_eq!(of(Dash::None), expected);
}

#[test]
fn a_long_speech_is_learned_as_one_chain() {
    let lines = (0..400).map(|line| format!("{line},Ann,Say(\"line {line}\"),Recite()\n"));
    let table = format!("Time,Actor,Action,Goals\n{}", lines.collect::<String>());
    let Imported { trace, game, .. } = import(&table, None, &Choices::default()).unwrap();
    let library =
        learn(&game.unwrap(), &[&trace], Options::default(), &AtomicBool::new(false)).unwrap();
    let steps = &library.behaviors[0].steps;
    assert_eq!(steps.len(), 400);
    assert!(steps.windows(2).all(|pair| pair[1].after == [pair[0].id]));
}

#[test]
fn the_author_is_asked_only_what_matters() {
    check_refusal(BAKERY, None, &["\"Ines\", \"Olaf\"", "--player", "--all-players"]);
    let only =
        |name: &str| Choices { players: Players::These(vec![name.into()]), ..Choices::default() };
    assert_mentions(
        &import(BAKERY, None, &only("Ines")).unwrap_err().to_string(),
        &["line 6", "--dash continue"],
    );
    assert_mentions(
        &import(BAKERY, None, &only("Uma")).unwrap_err().to_string(),
        &["no player \"Uma\"", "Olaf"],
    );
    let calm = BAKERY.replace("Rest(),-", "Rest(),");
    assert_eq!(
        rows(&import(&calm, None, &only("Olaf")).unwrap().trace),
        ["10.5 Olaf Sweep() for Tidy()", "75 Olaf Rest()"]
    );
    check(
        "Time,Who,Action,Goal\n1,Ann,Nod,-\n2,Ann,Bow,Thank",
        None,
        &["1 Ann Nod()", "2 Ann Bow() for Thank()"],
    );
}

#[test]
fn a_goals_steps_are_learned_in_order_and_follow_its_parameter() {
    let imported = import(BAKERY, None, &choices("Ines", Dash::Continue)).unwrap();
    let script = learned(&imported, None);
    let bake = "behavior Bake(target)\n  Knead(\"dough\", 2.5)\n  Put(\"dough\", \"oven\")\n";
    assert_mentions(
        &script,
        &["  Bake(\"rye\")\n  Call(\"Olaf\")\n", bake, "Say(target, \"Ready, \" + target + \"!\")"],
    );

    assert!(imported.trace.spans().iter().all(|span| span.ending == ActionEnding::Finished));
}

#[test]
fn the_outer_goal_is_found_whichever_end_of_the_cell_it_is_at() {
    let table = |cells: [&str; 3]| {
        format!(
            "Cycle\tPlayer\tAction\tAnnotation\n1\t0\tDig(3)\t{}\n2\t0\tSow(3)\t{}\n3\t0\tReap(4)\t{}",
            cells[0], cells[1], cells[2]
        )
    };
    let rows = |last| {
        ["1 0 Dig(3) for Farm(0) for Plant(0, 3)", "2 0 Sow(3) for Farm(0) for Plant(0, 3)", last]
    };
    for both in [
        "Farm(0) Plant(0,3)",
        "Plant(0,3); Farm(0)",
        r#"["Farm(0)", "Plant(0,3)"]"#,
        "\"Plant(0,3)\nFarm(0)\"",
        "Plant(0,3)\n\t\t\tFarm(0)",
    ] {
        let shown = check(&table([both, both, "Farm(0)"]), None, &rows("3 0 Reap(4) for Farm(0)"));
        assert_eq!(shown.warnings, []);
        let tied = check(&table([both; 3]), None, &rows("3 0 Reap(4) for Farm(0) for Plant(0, 3)"));
        assert_mentions(&tied.warnings[0].to_string(), &["Farm(0) was taken"]);
        assert_eq!(tied.game.as_ref().unwrap().root_goal().unwrap().to_string(), "Farm(0)");
        assert_mentions(&learned(&tied, None), &["behavior Farm(number)\n  Plant("]);
    }
    check(
        "Subgoal,Time,Actor,Action,Goal\nWin(),1,a,Dig(),Plant(3)",
        None,
        &["1 a Dig() for Plant(3) for Win()"],
    );
}

#[test]
fn arguments_may_be_anywhere() {
    let (game, expected) = (
        stage::game(),
        ["1 Ann Speak(Bo, \"Hi, Bo\")", "2 Ann Walk([3.5, 4])", "3 Ann Animate(wave)"],
    );
    for table in [
        "t,actor,action\n1,Ann,Speak(Bo, \"Hi, Bo\")\n2,Ann,Walk([3.5, 4])\n3,Ann,Animate(Wave)",
        "t;actor;action\n1;Ann;speak (text = “Hi, Bo”, to = Bo)\n2;Ann;\"Walk(3,5; 4)\"\n3;Ann;ANIMATE('wave')",
        "t;actor;action;arguments\n1;Ann;Speak;Bo, \"Hi, Bo\"\n2;Ann;Walk;3.5, 4\n3;Ann;Animate;gesture=wave",
        "t;actor;action;args\n1;Ann;Speak;{\"to\": \"Bo\", \"text\": \"Hi, Bo\"}\n2;Ann;Walk;(3.5, 4)\n3;Ann;Animate;wave",
        "t;actor;action;Arg 2;Arg 1\n1;Ann;Speak;Hi, Bo;Bo\n2;Ann;Walk;4;3,5\n3;Ann;Animate;;wave",
        "t;actor;action;arguments;;mood\n1;Ann;Speak;Bo;\"\"\"Hi, Bo\"\"\";ok\n2;Ann;Walk;3.5;4\n3;Ann;Animate;wave",
        "t;actor;action;text;target;x;y;gesture\n1;Ann;Speak;Hi, Bo;Bo\n2;Ann;Walk;-;-;3,5;4\n3;Ann;Animate;;;;;wave",
    ] {
        check(table, Some(&game), &expected);
    }
}

#[test]
fn an_action_may_name_its_unit_first() {
    let game = rts::game();
    let table = "Cycle,Player,Action,Annotation\n5,0,Build(7,\"Barracks\",4,2),HaveUnits(barracks,1) WinGame\n5,0,Train(3,Worker),\n9,0,Move(7,1,1),";
    let expected = [
        "5 7 Build(Barracks, [4, 2]) for WinGame() for HaveUnits(Barracks, 1)",
        "5 3 Train(Worker)",
        "9 7 Move([1, 1])",
    ];
    let script = learned(&check(table, Some(&game), &expected), Some(&game));
    assert_mentions(&script, &["behavior HaveUnits(", "Build("]);
    check(
        "Cycle,Side,Unit,Order\n5,0,3,Train(Worker)\n6,0,7.0,Stop",
        Some(&game),
        &["5 3 Train(Worker)", "6 7 Stop()"],
    );
    check_refusal(
        "Cycle,Player,Action\n9,0,Move(7,1,1)",
        Some(&game),
        &["line 2", "the actor or part of the position"],
    );
}

#[test]
fn a_game_is_worked_out_from_how_the_arguments_look() {
    let table = "Time;Actor;Action;Arg: speed;Goal\n1;Old Tom;Do(cup, \"hot\", 2, [1, 2], true, Old Tom);1,5;Rest\n2;Old Tom;Do(7, cold, 2.5, [3, 4], false, 007);2;Sip(cup)";
    let expected = [
        "1 Old Tom Do(cup, hot, 2, [1, 2], true, \"Old Tom\", 1.5) for Rest()",
        "2 Old Tom Do(\"7\", cold, 2.5, [3, 4], false, \"007\", 2) for Sip(cup)",
    ];
    let Imported { game, trace, .. } = check(table, None, &expected);
    let game = Game::from_json(&game.unwrap().to_json()).unwrap();
    let params: Vec<_> =
        game.actions[0].params.iter().map(|param| (param.name.as_str(), param.kind)).collect();
    use ParamType::*;
    let kinds = [
        ("target", Entity),
        ("text", Text),
        ("number", Number),
        ("place", Position),
        ("flag", Boolean),
        ("target2", Entity),
        ("speed", Number),
    ];
    assert_eq!(params, kinds);
    assert_eq!(
        game.root_goal().unwrap().to_string(),
        "Main()",
        "and not Rest(), which has no parameters either"
    );
    assert!(game.goals.iter().all(|goal| goal.success.is_none()));
    let ids: Vec<_> =
        trace.entries[0].tick.state.of_kind(None).map(|entity| entity.id.as_str()).collect();
    assert_eq!(ids, ["007", "7", "Old Tom", "cup"]);
}

#[test]
fn a_number_that_has_become_text_is_pointed_out() {
    for (first, second, odd) in [
        ("2.5", "n/a", "line 3: \"n/a\""),
        ("$2.5", "$3", "line 2: \"$2.5\""),
        ("2", "3 kg", "line 3: \"3 kg\""),
    ] {
        let table = format!("Time,Actor,Action,Arg: price\n1,a,Pay,{first}\n2,a,Pay,{second}");
        let imported = import(&table, None, &Choices::default()).unwrap();
        assert_eq!(imported.game.unwrap().actions[0].params[0].kind, ParamType::Text);
        assert_mentions(&imported.warnings[0].to_string(), &[odd, "no plain number"]);
    }
}

#[test]
fn a_long_run_of_different_entities_is_a_rule_over_any_kind() {
    let rows: String =
        (0..60).map(|n| format!("{n},a,Fetch(box{n}),Clear() Carry(box{n})\n")).collect();
    let imported =
        import(&format!("Time,Actor,Action,Goals\n{rows}"), None, &Choices::default()).unwrap();
    let script = learned(&imported, None);
    assert_mentions(&script, &["repeat Carry(", " entity", "Fetch(target)"]);
    assert!(!script.contains("box") && !script.contains('`'), "{script}");
}

#[test]
fn actors_may_be_listed_one_after_another() {
    let table = "Time,Team,Unit,Action\n1,red,a,Dig\n5,red,a,Sow\n5,red,a,Rest\n2,red,b,Dig";
    let trace = check(table, None, &["1 a Dig()", "2 b Dig()", "5 a Sow()", "5 a Rest()"]).trace;
    assert!(trace.spans().iter().all(|span| span.ending == ActionEnding::Finished));
}

#[test]
fn a_fault_is_named_with_its_line_its_value_and_its_fix() {
    let game = stage::game();
    for (row, parts) in [
        ("2,Ann,Dance()", ["no action called \"Dance\"", "Walk, Turn"]),
        ("2,Ann,Speak(Bo)", ["lacks its text", "Speak(to, text)"]),
        ("2,Ann,Take(cup, jug)", ["no place for \"jug\"", "Take(item)"]),
        ("2,Ann,Take(thing=cup)", ["\"thing\"", "Take(item)"]),
        ("2,Ann,Walk(home)", ["must be a position", "\"home\""]),
        ("2,Ann,Take(cup", ["\"Take(cup\"", "closing bracket"]),
        ("2,Ann,Take(cup) Use(cup)", ["more than one call", "write it as"]),
        ("2,Ann,Take(cup),Grab(cup)", ["no goal called \"Grab\"", "Greet"]),
        ("2,Ann,,Greet(Bo)", ["\"Greet(Bo)\"", "no action"]),
        ("2,Ann,Take(#REF!)", ["\"#REF!\"", "formula"]),
        ("2,,Take(cup)", ["who does \"Take\"", "fill"]),
        ("soon,Ann,Take(cup)", ["\"soon\" is no time", "clock time"]),
        ("0.5,Ann,Take(cup)", ["runs backwards", "sort the rows"]),
        ("2,5,Ann,Take(cup),Fetch(cup)", ["beyond the last heading", "quotes"]),
    ] {
        let table = format!("Time,Actor,Action,Goals\n1,Ann,Take(cup)\n{row}");
        check_refusal(&table, Some(&game), &["line 3", parts[0], parts[1]]);
    }
    check_refusal(
        "Time,Actor,Action\n1,a,Go(x)\n2,a,Go(x, y)",
        None,
        &["line 3", "line 2", "number of arguments"],
    );
    check_refusal("Actor,Action\na,Go", None, &["line 1", "no column is headed Time"]);
    check_refusal("Time,Actor,Action,action\n1,a,Go,Run", None, &["columns 3 and 4", "rename"]);
    check_refusal("1,a,Go", None, &["no row names the columns"]);
    check_refusal("Time,Actor,Action\n", None, &["no row below"]);
    check_refusal(" \n", None, &["empty"]);
}
