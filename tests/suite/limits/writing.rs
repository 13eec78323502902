//! What Playact writes is within its own limits.

use playact::{
    Entity, Record, Recorder, State, Tick, Value,
    internal::{
        game::{
            Expr,
            expr::{Pick, Rank},
            limits,
        },
        server::converse,
        trace::Trace,
    },
};

use crate::program::Folder;

#[test]
fn a_recorder_refuses_what_could_not_be_read_and_goes_on() {
    let ann = Entity::new("ann", "farmer");
    let deep = (0..=limits::LIST_DEPTH.max).fold(Value::Null, |inner, _| vec![inner].into());
    let mut wide = ann.clone();
    wide.attributes = (0..=limits::ATTRIBUTES.max).map(|it| (format!("a{it}"), 0)).collect();
    let excesses = [
        (
            limits::ENTITIES,
            State::new((0..=limits::ENTITIES.max).map(|id| Entity::new(id.to_string(), "ant"))),
        ),
        (limits::ATTRIBUTES, State::new([wide])),
        (limits::LIST_DEPTH, State::default().with_global("tree", deep)),
        (limits::LINE, State::default().with_global("book", "x".repeat(limits::LINE.max))),
    ];
    let (mut text, sound) = (Vec::new(), Tick::new(1, State::new([ann])));
    let mut recorder = Recorder::new(&mut text, "farm").unwrap();
    for (limit, state) in excesses {
        assert_eq!(recorder.record(&Tick::new(1, state), &[]), Err(limit.error()));
        recorder.record(&sound, &[]).unwrap();
    }
    let trace = Trace::from_jsonl("day", str::from_utf8(&text).unwrap()).unwrap();
    assert_eq!(trace.entries.iter().map(|entry| &entry.tick).collect::<Vec<_>>(), [&sound; 4]);
}

#[test]
fn a_file_is_not_replaced_by_one_that_is_too_large_to_read() {
    let folder = Folder::new();
    folder.write("hall.scene.json", "old");
    let refusal = playact::internal::project::Output::any(&folder.file("hall.scene.json"))
        .write(vec![b' '; limits::DOCUMENT.max + 1]);
    assert_eq!(
        (refusal.unwrap_err().cause(), &*folder.read("hall.scene.json")),
        (&*limits::DOCUMENT.cause(), "old")
    );
}

#[test]
fn a_save_that_could_not_be_sent_back_is_not_sent() {
    let mut answer = Vec::new();
    converse(&b"{}"[..], &mut answer, |_| Ok("x".repeat(limits::LINE.max))).unwrap();
    assert_eq!(answer, b"{\"error\":\"the answer: the line is over the limit of 16 MiB\"}\n");
}

#[test]
fn a_learned_likeness_reads_back_however_many_attributes_it_has() {
    let model: Record = (0..2000).map(|it| (format!("a{it}"), vec![it; 2])).collect();
    let learned = Expr::from(Pick { kind: None, rank: Rank::Like(model), filter: None });
    assert_eq!(learned.to_string().parse(), Ok(learned));
}

#[test]
fn an_expression_that_would_be_too_deep_in_print_is_refused() {
    let nots = |count| ("not ".repeat(count) + "x").parse::<Expr>();
    let half = limits::EXPRESSION_DEPTH.max / 2;
    assert_eq!(nots(half).unwrap().to_string().parse(), nots(half));
    assert!(nots(half + 1).unwrap_err().cause().ends_with(&limits::EXPRESSION_DEPTH.cause()));
}
