//! `story play`: for a program on the other end of a pipe, or for a person at a terminal.

use std::{
    io::{self, BufRead, Read},
    sync::mpsc,
    thread,
};

use super::{Answer, NEVER, no_plan, print, tell};
use crate::{
    game::{Error, limits},
    project::files,
    server::story::{PlayerTurn, reply, take_turn},
    story::{ChoiceKind, Mediator, PlanStatus, Ruling, RulingOutcome, Speculation, Story},
};

pub fn run(mut mediator: Mediator, stdio: bool) -> Result<Answer, Error> {
    match mediator.settle(&NEVER).map(|()| mediator.course()) {
        Ok(PlanStatus::Planned(_)) => {}
        Ok(PlanStatus::Lost(why)) => return Ok(no_plan(why)),
        _ => {
            tell("the search for the first plan gave up");
            return Ok(Answer::GaveUp);
        }
    }
    let (ahead, work) = mpsc::channel::<Speculation>();
    thread::spawn(move || work.iter().for_each(|speculation| speculation.run(&NEVER)));
    let mut input = files::decode_stream(io::stdin().lock());
    loop {
        if !stdio {
            print(let_others_act(&mut mediator) + &menu(&mediator))?;
            if mediator.course().steps().is_empty() {
                return Ok(if mediator.course().is_over() { Answer::Yes } else { Answer::No });
            }
        }
        // Without the thread, each decision is made when it is needed.
        let _ = mediator.speculation().map(|speculation| ahead.send(speculation));
        let Some(line) = read_line(&mut input)? else { return Ok(Answer::Yes) };
        let turn = match &line {
            Ok(line) if line.is_empty() => continue,
            Ok(line) => {
                let numbered = line
                    .parse::<usize>()
                    .ok()
                    .and_then(|it| mediator.choices().get(it.checked_sub(1)?));
                let action = numbered
                    .filter(|_| !stdio)
                    .map(|choice| mediator.story().task.act_text(choice.act));
                take_turn(&mut mediator, action.as_ref().unwrap_or(line))
            }
            Err(cause) => {
                PlayerTurn { outcome: RulingOutcome::IMPOSSIBLE, error: Some(cause.clone()) }
            }
        };
        print(if stdio {
            format!("{}\n", reply(&mediator, turn))
        } else {
            narrate(mediator.story(), turn)
        })?;
    }
}

/// `None` at the end of the input.
fn read_line(input: &mut impl BufRead) -> Result<Option<Result<String, String>>, Error> {
    let mut bytes = Vec::new();
    let unread = |error| Error::new(format!("cannot read the input: {error}"));
    let length = input
        .by_ref()
        .take(limits::LINE.max as u64 + 1)
        .read_until(b'\n', &mut bytes)
        .map_err(unread)?;
    if length > limits::LINE.max && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unread)?;
        return Ok(Some(Err(limits::LINE.cause())));
    }
    Ok((length > 0).then(|| {
        files::decode(bytes).map(|line| line.trim().into()).map_err(|error| error.cause().into())
    }))
}

fn narrate(story: &Story, turn: PlayerTurn) -> String {
    let said = turn.outcome.happened.map(|act| story.sentence(act)).or(turn.error);
    let aside = if turn.outcome.ruling == Ruling::Accommodate {
        " [The story takes another course.]"
    } else {
        ""
    };
    format!("{}{aside}\n", said.unwrap_or_else(|| "You cannot do that now.".into()))
}

fn let_others_act(mediator: &mut Mediator) -> String {
    let mut text = String::new();
    while !mediator.cues().is_empty() {
        let turn = take_turn(mediator, "next");
        text += &narrate(mediator.story(), turn);
    }
    text
}

fn menu(mediator: &Mediator) -> String {
    if let Some(trouble) = mediator.course().trouble() {
        return format!("The story is lost: {trouble}.\n");
    } else if mediator.course().is_over() {
        return "The end.\n".into();
    }
    let lines = (1..).zip(mediator.choices()).map(|(number, choice)| {
        let mark = if choice.kind == ChoiceKind::Constituent { '*' } else { ' ' };
        format!("{mark}{number:>3}  {}\n", mediator.story().sentence(choice.act))
    });
    format!("\n{}Type a number (* follows the plan):\n", lines.collect::<String>())
}
