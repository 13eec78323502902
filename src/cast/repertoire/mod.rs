//! The roles of a cast, checked and compiled once for all its characters.

mod compile;
mod cues;
mod fault;
mod parts;
mod term;

pub use fault::{Fault, Item, Place};
pub(super) use parts::part_faults;
pub(super) use term::{EVENT, Source, Term};

use super::{Casting, Catalogue, Lexicon, Role, speech::Gist};
use crate::{
    game::{Expr, Name, ParamType, State, expr::Function},
    library::{Id, Library},
};

#[derive(Debug)]
pub(super) struct Repertoire {
    pub roles: Vec<Playable>,
    pub patience: f64,
    pub hearing: Option<f64>,
    pub lexicon: Lexicon,
    /// The actions and events whose past some condition asks about. A character remembers no others.
    pub remembered: Vec<Name>,
    /// Saved characters point into the roles, so a save fits only roles of the same shape.
    pub shape: Id,
}

/// A role without whatever is at fault in it.
#[derive(Debug, Default)]
pub(super) struct Playable {
    pub written: Role,
    /// For each option.
    pub defaults: Vec<Option<Term>>,
    pub routines: Vec<Routine>,
    pub shifts: Vec<Shift>,
    pub alerts: Vec<Alert>,
    /// The places of the cues that have to be looked at whenever the character is.
    pub restless: Vec<usize>,
    /// The options that steady formulas of its cues read.
    pub anchored: Vec<Name>,
}

impl Playable {
    /// All that a saved character points into, and nothing else, so that a save outlasts the tuning of a role and any
    /// change in how roles are written. Saves hold its hash, so the text must stay as it is.
    fn outline(&self) -> String {
        let motives = self.written.motives.iter().map(|motive| format!("motive {}\n", motive.name));
        let routines = self.routines.iter().map(|routine| {
            let goals: Vec<&str> = routine.goals.iter().map(|aim| aim.goal.as_str()).collect();
            format!("behavior {} {} {}\n", routine.written.name, routine.rank, goals.join(" "))
        });
        let alerts = self.alerts.iter().map(|alert| match alert.response {
            Response::Routine(place) => format!("cue of behavior {place}\n"),
            Response::Shift(place) => format!("cue of change {place}\n"),
        });
        format!(
            "role {}\n{}",
            self.written.name,
            motives.chain(routines).chain(alerts).collect::<String>()
        )
    }
}

/// A behavior, ready to run.
#[derive(Debug)]
pub(super) struct Routine {
    pub written: super::Behavior,
    pub goals: Vec<Aim>,
    /// A higher one interrupts a lower.
    pub rank: u16,
    pub condition: Option<Term>,
    pub within: Option<Term>,
    pub limit: Option<Term>,
    pub cooldown: Option<Term>,
    /// By the motive's place in the role.
    pub urges: Vec<(usize, f64)>,
    pub effects: Vec<(usize, f64)>,
    /// The options that it speaks of.
    pub needs: Vec<Name>,
}

impl Routine {
    pub const INDEPENDENT: u16 = 0;
    pub const COLLABORATIVE: u16 = 1;
    pub const LATENT: u16 = 2;
}

#[derive(Debug)]
pub(super) struct Aim {
    pub goal: Name,
    pub args: Vec<(ParamType, Term)>,
}

/// A change of role, ready to run.
#[derive(Debug)]
pub(super) struct Shift {
    pub role: usize,
    pub options: Vec<(Name, Term)>,
    pub urgent: bool,
}

/// A cue, with what it sets off.
#[derive(Debug)]
pub(super) struct Alert {
    pub written: super::Cue,
    pub trigger: Trigger,
    pub condition: Option<Term>,
    pub response: Response,
    /// Only time, its options' entities and what is in its range can set it off.
    pub steady: bool,
    /// The options that it and its response speak of.
    pub needs: Vec<Name>,
}

#[derive(Debug)]
pub(super) enum Trigger {
    Said(Vec<Gist>),
    Event(Name),
    Range { place: Term, within: Term, who: Option<Term> },
    After(Term),
    Every(Term),
    Finished(Name),
    Condition,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Response {
    Routine(usize),
    Shift(usize),
}

/// Everything that is wrong with a cast. Given the world's state, that includes the entities that it lacks.
pub fn faults(
    casting: &Casting,
    catalogue: &Catalogue,
    library: &Library,
    world: Option<&State>,
) -> Vec<Fault> {
    let (repertoire, mut faults) = Repertoire::new(casting, catalogue, library, world);
    let mut cast = std::collections::BTreeSet::new();
    for part in &casting.parts {
        if cast.insert(&part.actor) {
            faults.extend(part_faults(&repertoire, part, world));
        } else {
            faults.push(Fault::of_part(
                part,
                None,
                "it has a part already, and this one is passed over",
            ));
        }
    }
    faults
}

impl Repertoire {
    pub fn new(
        casting: &Casting,
        catalogue: &Catalogue,
        library: &Library,
        world: Option<&State>,
    ) -> (Self, Vec<Fault>) {
        let written = casting.roles_in_use(catalogue);
        let phrases = written
            .iter()
            .flat_map(|role| cues::of(role))
            .flat_map(|cue| cue.said.iter().flatten());
        let lexicon = Lexicon::new(phrases.map(String::as_str), &casting.synonyms);
        let mut faults = Vec::new();
        let positive = |what: &str, amount: Option<f64>, faults: &mut Vec<Fault>| {
            let cause = || format!("{what} must be more than 0");
            faults.extend(
                amount
                    .filter(|it| *it <= 0.0)
                    .map(|_| Fault { place: Place::Cast, cause: cause() }),
            );
            amount.filter(|amount| *amount > 0.0)
        };
        let patience =
            positive("patience", casting.patience, &mut faults).unwrap_or(Casting::PATIENCE);
        let hearing = positive("hearing", casting.hearing, &mut faults);
        for (place, role) in casting.roles.iter().enumerate() {
            if casting.roles[..place].iter().any(|earlier| earlier.name == role.name) {
                let place = Place::Role { role: role.name.clone(), item: None };
                faults.push(Fault {
                    place,
                    cause: "two roles have this name, and the second is passed over".into(),
                });
            }
        }
        let mut compiler = compile::Compiler::new(&written, catalogue, library, &lexicon, world);
        let roles: Vec<Playable> = written.iter().map(|role| compiler.role(role)).collect();
        let (role_faults, asked) = compiler.finish();
        faults.extend(role_faults);
        let shape = Id::of(roles.iter().map(Playable::outline).collect::<String>());
        (
            Self {
                roles,
                patience,
                hearing,
                lexicon,
                remembered: remembered(library, &asked),
                shape,
            },
            faults,
        )
    }

    pub fn place_of(&self, role: &Name) -> Option<usize> {
        self.roles.iter().position(|known| known.written.name == *role)
    }
}

/// What the roles' conditions and the goals that they can lead to ask about the past.
fn remembered(library: &Library, asked: &compile::Asked) -> Vec<Name> {
    let (behaviors, game) = (library.edited_behaviors(), &library.game);
    let mut goals: Vec<&Name> = asked.goals.iter().collect();
    let mut expressions: Vec<&Expr> = asked.conditions.iter().collect();
    let mut next = 0;
    while let Some(goal) = goals.get(next).copied() {
        expressions.extend(game.goal(goal).and_then(|goal| goal.success.as_ref()));
        for behavior in behaviors.iter().filter(|behavior| behavior.goal == *goal) {
            expressions.extend(behavior.expressions());
            let new: Vec<&Name> =
                behavior.subgoals().into_iter().filter(|it| !goals.contains(it)).collect();
            goals.extend(new);
        }
        next += 1;
    }
    expressions.extend(game.derived.iter().map(|derived| &derived.value));
    expressions.extend(game.actions.iter().flat_map(|action| &action.precondition));
    let mut names = Vec::new();
    for expression in expressions {
        expression.walk(&mut |part| {
            if let Expr::Call(Function::Since | Function::Ever | Function::Latest, args) = part
                && let Some(Expr::Const(name)) = args.first()
            {
                names.extend(name.as_text().filter(|name| !names.contains(*name)).cloned());
            }
        });
    }
    names
}
