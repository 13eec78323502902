//! Printing and reading back changes nothing that runs.

use playact::internal::{
    game::{ActionType, Expr, Game, GoalType, Metric, Name, Param, ParamType},
    library::{Argument, Behavior, Evidence, Flag, Id, Library, Performer, Step, Task, script},
    project::files,
};
use proptest::{collection::vec, option, prelude::*, sample::select};

use crate::{seeded::config, teach::properties::values, written::library_from_script};

/// With names that the script uses itself, and one that is both an action and a goal.
fn game() -> Game {
    let params = |count: usize| {
        ["first", "as"][..count].iter().map(|name| Param::new(*name, ParamType::Entity)).collect()
    };
    let action = |(name, count): (&str, usize)| ActionType {
        name: name.into(),
        params: params(count),
        ..Default::default()
    };
    let goal = |(name, count): (&str, usize)| GoalType {
        name: name.into(),
        params: params(count),
        ..Default::default()
    };
    Game {
        name: "a game".into(),
        actions: [("Go", 1), ("try", 0), ("if", 2), ("Wait", 1), ("Both", 1), ("behavior", 0)]
            .map(action)
            .into(),
        goals: [("Top", 0), ("Both", 2), ("repeat", 1), ("two words", 2)].map(goal).into(),
        ..Game::default()
    }
}

/// It speaks of no parameter but those that the goal has.
fn closed(expr: &Expr, params: &[Param]) -> Expr {
    let names: Vec<Name> = params.iter().map(|param| param.name.clone()).collect();
    let (unknown, known) =
        (expr.unknown_names(&names), names.first().cloned().map_or(Expr::Actor, Expr::Name));
    let closed = expr.rewritten(&|part| {
        matches!(part, Expr::Name(name) if unknown.contains(name)).then(|| known.clone())
    });
    // As the language reads it, where a variable hides a word of its own.
    closed.to_string().parse().unwrap()
}

fn step() -> impl Strategy<Value = (Step, u8)> {
    let game = game();
    let actions = game.actions.iter().map(|it| Task::Action(it.name.clone()));
    let tasks: Vec<Task> =
        actions.chain(game.goals.iter().map(|it| Task::Goal(it.name.clone()))).collect();
    let task = prop_oneof![4 => select(tasks), 1 => (0.0..1e4).prop_map(Task::Wait)];
    let by = prop_oneof![
        Just(Performer::Anyone),
        Just(Performer::Team),
        vec(values::name(), 0..3).prop_map(Performer::Kinds),
        values::expression().prop_map(Performer::Described),
    ];
    let args = vec((values::expression(), option::weighted(0.3, values::name())), 2);
    let conditions =
        (option::of(values::expression()), option::weighted(0.3, values::expression()));
    let chance =
        option::weighted(0.3, prop_oneof![0.0..=1.0, select(vec![0.0, 0.07, 0.35, 1.0, 1e-9])]);
    (task, args, by, conditions, chance, any::<[u8; 3]>()).prop_map(
        move |(task, args, by, (guard, unless), chance, bits)| {
            let args = args.into_iter().take(task.params(&game).unwrap().len());
            let args = args.map(|(description, alias)| Argument {
                description,
                alias,
                evidence: Evidence::default(),
            });
            let by =
                if by == Performer::Team && task.goal().is_none() { Performer::Anyone } else { by };
            let mut step = Step {
                args: args.collect(),
                by,
                guard,
                unless,
                chance,
                ..Step::new(Id::default(), task, [])
            };
            for (bit, flag) in (0..).zip(Flag::ALL) {
                step.set_flag(flag, (bits[0] & bits[1]) >> bit & 1 == 1);
            }
            if step.repeats() && step.by != Performer::Team && bits[0] % 2 == 0 {
                step.group = Some(2 + u32::from(bits[1]));
            }
            if let Task::Wait(time) = step.task {
                step.longest = (bits[0] % 3 > 0).then(|| time + f64::from(bits[1]));
            }
            (step, bits[2])
        },
    )
}

fn behavior() -> impl Strategy<Value = Behavior> {
    let conditions = vec(option::weighted(0.3, values::expression()), 3);
    let name = option::weighted(0.3, values::name());
    (select(game().goals), name, conditions, vec(step(), 0..5), any::<[bool; 3]>()).prop_map(
        |(goal, name, conditions, steps, [team, ends_early, in_sequence])| {
            let close = |expr: &mut Expr| *expr = closed(expr, &goal.params);
            let condition =
                |place: usize| conditions[place].as_ref().map(|it| closed(it, &goal.params));
            let mut behavior = Behavior {
                goal: goal.name.clone(),
                name: name.unwrap_or_default().to_string(),
                precondition: condition(0),
                alive: condition(1),
                suits: condition(2),
                team,
                ends_early,
                ..Behavior::default()
            };
            for (place, (mut step, follows)) in steps.into_iter().enumerate() {
                step.id = Id::of(place);
                step.after =
                    (0..place).filter(|earlier| follows >> earlier & 1 == 1).map(Id::of).collect();
                step.args
                    .iter_mut()
                    .map(|arg| &mut arg.description)
                    .chain(&mut step.guard)
                    .chain(&mut step.unless)
                    .for_each(close);
                if let Performer::Described(actor) = &mut step.by {
                    close(actor);
                }
                behavior.steps.push(step);
            }
            if in_sequence {
                behavior.put_in_sequence();
            }
            behavior
        },
    )
}

/// With ids made from `seed` and their places.
fn numbered(seed: &str, mut behaviors: Vec<Behavior>) -> Vec<Behavior> {
    for (number, behavior) in behaviors.iter_mut().enumerate() {
        behavior.id = Id::of(format!("{seed} {number}"));
        let old: Vec<Id> = behavior.steps.iter().map(|step| step.id).collect();
        for id in
            behavior.steps.iter_mut().flat_map(|step| step.after.iter_mut().chain([&mut step.id]))
        {
            *id = Id::of(format!("{seed} {number} {:?}", old.iter().position(|it| it == id)));
        }
    }
    behaviors
}

fn library() -> impl Strategy<Value = Library> {
    (vec(behavior(), 0..4), select(vec![Metric::Steps, Metric::Straight])).prop_map(
        |(behaviors, nearest)| Library {
            behaviors: numbered("learned", behaviors),
            nearest,
            ..Library::empty(game())
        },
    )
}

/// All that a run depends on, but for the record of where behaviors were shown.
fn running(library: &Library) -> (Metric, Vec<Behavior>) {
    let bare = |step: Step| {
        let args = step
            .args
            .iter()
            .map(|arg| Argument { evidence: Evidence::default(), ..arg.clone() })
            .collect();
        Step {
            args,
            evidence: Evidence::default(),
            sources: Vec::new(),
            corrections: Vec::new(),
            precedents: Vec::new(),
            ..step
        }
    };
    let bare = |it: Behavior| Behavior {
        team: it.team && it.steps.iter().all(|step| !step.repeats()),
        steps: it.steps.into_iter().map(bare).collect(),
        demonstrations: 0,
        cases: Vec::new(),
        situations: Vec::new(),
        questions: Vec::new(),
        left_out: Vec::new(),
        patience: None,
        ..it
    };
    (library.nearest, numbered("", library.edited_behaviors().into_iter().map(bare).collect()))
}

#[track_caller]
fn check(library: &Library) {
    let text = script::text(library);
    let read = library_from_script(&text, &library.game)
        .unwrap_or_else(|errors| panic!("{errors:?} in:\n{text}"));
    assert_eq!(running(&read), running(library), "{text}");
    let mut applied = library.clone();
    applied.apply_script(&text).unwrap();
    assert_eq!(applied.edits, library.edits, "{text}");
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn any_library_reads_back_as_itself(library in library()) {
        check(&library);
    }

    #[test]
    fn any_script_applied_to_any_library_is_what_then_runs(learned in library(), wanted in library()) {
        let mut library = learned.clone();
        library.apply_script(&script::text(&wanted)).unwrap();
        let mut library = Library::from_json(&library.to_json()).unwrap();
        prop_assert_eq!(running(&library), running(&wanted));
        prop_assert_eq!(&library.behaviors, &learned.behaviors);
        while library.revert(0).is_some() {
            prop_assert_eq!(library.problems(), []);
        }
        prop_assert_eq!(library, learned);
    }

    #[test]
    fn a_damaged_script_is_read_or_refused_with_places(library in library(), cuts in vec((any::<usize>(), 0..9usize), 1..4)) {
        let mut letters: Vec<char> = script::text(&library).chars().collect();
        for (start, length) in cuts {
            let start = start % (letters.len() + 1);
            letters.drain(start..(start + length).min(letters.len()));
        }
        let text = String::from_iter(letters);
        let problems = script::read(&text, &library.game).problems;
        prop_assert!(problems.iter().all(|it| text.get(it.span.clone()).is_some() && it.line <= text.lines().count()));
        prop_assert_eq!(library.clone().apply_script(&text).is_ok(), problems.is_empty());
    }
}

#[test]
fn every_library_in_the_repository_reads_back_as_itself() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut folders, mut checked) =
        (Vec::from(["assets", "behaviors", "examples"].map(|name| root.join(name))), 0);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.to_string_lossy().ends_with(files::LIBRARY_ENDING) {
                check(&files::load_library(&path).unwrap());
                checked += 1;
            }
        }
    }
    assert!(checked >= 3);
}
