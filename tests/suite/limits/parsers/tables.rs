//! Traces and annotations as tables.

use playact::internal::{
    game::{Error, Game},
    tables::{Annotations, Choices, Dash, Decimal, Players, Table},
    trace::Trace,
};

use super::{
    Parser, of_text, reads_back,
    teaching::{FARM, day},
};

pub const PARSERS: &[Parser] = &[
    of_text!(table, [COMMAS, SEMICOLONS, TABS, STATES]),
    of_text!(annotations, [Annotations::export(&day())]),
];

const COMMAS: &str = r#"Time,Player,Action,Goals
4,Ines,Light(oven),-
10.5,Olaf,Sweep(),Tidy()
62,Ines,"Knead(dough, 2.5)","Bake(rye), Mix(dough)"
90.25,Ines,"Put(dough, [3, 4])",-
1300,Ines,"Say(Olaf, ""Ready, Olaf!"")",Call(Olaf)
"#;
const SEMICOLONS: &str = "A day on the farm;;;;\r\n;;;;\r\nTIME;Actor;action;Arguments;Goals\r\n\
    0:01;ann;Pick;bean;Harvest() Tend(bean)\r\n1:02:03;ann;Sow;(4, 2), 3;-\r\n";
const TABS: &str =
    "Cycle\tPlayer\tAction\tplant\tGoal\n8\tДаша\tPick\t豆\tTend(豆)\n\n137\tДаша\tPick\t7\t\n";
const STATES: &str = "Time,Actor,Action,Hunger,target.hot,globals.rain\n1,ann,Pick(bean),8,yes,light\n2,ann,,1.5,,\n";

pub fn table(text: &str) -> Result<(), Error> {
    let table = Table::read(text)?;
    let choices = Choices {
        players: Players::All,
        dash: Some(Dash::Continue),
        decimal: Some(Decimal::Point),
    };
    let _ = table
        .import("day", Some(&FARM.game), &choices)
        .inspect(|imported| is_sound(&imported.trace, &FARM.game));
    let imported = table.import("day", None, &choices)?;
    let game = imported.game.unwrap();
    reads_back(&game, Game::to_json, Game::from_json);
    is_sound(&imported.trace, &game);
    Annotations::read(&Annotations::export(&imported.trace)).unwrap();
    Ok(())
}

fn is_sound(trace: &Trace, game: &Game) {
    assert_eq!(Trace::from_jsonl("day", &trace.to_jsonl()).unwrap().problems(game), []);
}

fn annotations(text: &str) -> Result<(), Error> {
    let mut trace = day();
    Annotations::read(text)?
        .revision(&trace, Some(&FARM.game), Some(Dash::Continue))?
        .swap_with(&mut trace);
    is_sound(&trace, &FARM.game);
    Ok(())
}
