//! The roles of a cast, checked and compiled once for all its characters.

mod compiler;
mod cues;
mod fault;
mod formula;
mod parts;

pub use fault::{CastFault, FaultLocation, RoleItem};
pub(super) use formula::{CompiledFormula, EVENT, NameSource};
pub(super) use parts::part_faults;

use super::{Casting, Catalogue, Lexicon, Role, speech::Meanings};
use crate::{
    game::{Expr, Name, ParamType, State, expr::Function},
    library::{Id, Library},
};

#[derive(Debug)]
pub(super) struct CompiledCast {
    pub roles: Vec<CompiledRole>,
    pub patience: f64,
    pub hearing: Option<f64>,
    pub lexicon: Lexicon,
    /// The actions and events whose past some condition asks about. A character remembers no
    /// others.
    pub remembered: Vec<Name>,
    /// Some condition asks what the other characters are doing, so each tick has to list that.
    pub reads_team: bool,
    /// Saved characters point into the roles, so a save fits only roles of the same shape.
    pub shape: Id,
}

/// A role without whatever is at fault in it.
#[derive(Debug, Default)]
pub(super) struct CompiledRole {
    pub written: Role,
    /// For each option.
    pub defaults: Vec<Option<CompiledFormula>>,
    pub behaviors: Vec<CompiledRoleBehavior>,
    pub changes: Vec<CompiledChange>,
    pub cues: Vec<CompiledCue>,
    /// The indices of the cues that are checked whenever the character is updated, since the cache
    /// cannot vouch for them.
    pub polled_cues: Vec<usize>,
    /// The options whose entities its cacheable cues read.
    pub watched_options: Vec<Name>,
}

impl CompiledRole {
    /// All that a saved character points into, and nothing else, so that a save outlasts the tuning
    /// of a role and any change in how roles are written. Saves hold its hash, so the text must
    /// stay as it is.
    fn outline(&self) -> String {
        let motives = self.written.motives.iter().map(|motive| format!("motive {}\n", motive.name));
        let behaviors = self.behaviors.iter().map(|behavior| {
            let goals: Vec<&str> = behavior.goals.iter().map(|call| call.goal.as_str()).collect();
            format!("behavior {} {} {}\n", behavior.written.name, behavior.rank, goals.join(" "))
        });
        let cues = self.cues.iter().map(|cue| match cue.response {
            CueResponse::Behavior(index) => format!("cue of behavior {index}\n"),
            CueResponse::Change(index) => format!("cue of change {index}\n"),
        });
        format!(
            "role {}\n{}",
            self.written.name,
            motives.chain(behaviors).chain(cues).collect::<String>()
        )
    }
}

/// A behavior, ready to run.
#[derive(Debug)]
pub(super) struct CompiledRoleBehavior {
    pub written: super::RoleBehavior,
    pub goals: Vec<CompiledGoal>,
    /// A higher one interrupts a lower.
    pub rank: u16,
    pub condition: Option<CompiledFormula>,
    pub within: Option<CompiledFormula>,
    pub limit: Option<CompiledFormula>,
    pub cooldown: Option<CompiledFormula>,
    /// Each with the motive's index in the role.
    pub urges: Vec<(usize, f64)>,
    pub effects: Vec<(usize, f64)>,
    /// The options that it speaks of.
    pub needs: Vec<Name>,
}

impl CompiledRoleBehavior {
    pub const INDEPENDENT: u16 = 0;
    pub const COLLABORATIVE: u16 = 1;
    pub const LATENT: u16 = 2;
}

/// A goal, with a formula for each argument.
#[derive(Debug)]
pub(super) struct CompiledGoal {
    pub goal: Name,
    pub args: Vec<(ParamType, CompiledFormula)>,
}

/// A change of role, ready to run.
#[derive(Debug)]
pub(super) struct CompiledChange {
    pub role: usize,
    pub options: Vec<(Name, CompiledFormula)>,
    pub urgent: bool,
}

/// A cue, with what it sets off.
#[derive(Debug)]
pub(super) struct CompiledCue {
    pub written: super::Cue,
    pub trigger: CueTrigger,
    pub condition: Option<CompiledFormula>,
    pub response: CueResponse,
    /// Only time, its options' entities and what is in its range can set it off, so it need not be
    /// checked while those stay the same.
    pub cacheable: bool,
    /// The options that it and its response speak of.
    pub needs: Vec<Name>,
}

#[derive(Debug)]
pub(super) enum CueTrigger {
    Said(Vec<Meanings>),
    Event(Name),
    Range { centre: CompiledFormula, within: CompiledFormula, who: Option<CompiledFormula> },
    After(CompiledFormula),
    Every(CompiledFormula),
    Finished(Name),
    Condition,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CueResponse {
    Behavior(usize),
    Change(usize),
}

/// Everything that is wrong with a cast. Given the world's state, that includes the entities that
/// it lacks.
pub fn faults(
    casting: &Casting,
    catalogue: &Catalogue,
    library: &Library,
    world: Option<&State>,
) -> Vec<CastFault> {
    let (compiled, mut faults) = CompiledCast::new(casting, catalogue, library, world);
    let mut cast = std::collections::BTreeSet::new();
    for part in &casting.parts {
        if cast.insert(&part.actor) {
            faults.extend(part_faults(&compiled, part, world));
        } else {
            faults.push(CastFault::of_part(
                part,
                None,
                "it has a part already, and this one is passed over",
            ));
        }
    }
    faults
}

impl CompiledCast {
    pub fn new(
        casting: &Casting,
        catalogue: &Catalogue,
        library: &Library,
        world: Option<&State>,
    ) -> (Self, Vec<CastFault>) {
        let written = casting.roles_in_use(catalogue);
        let phrases = written
            .iter()
            .flat_map(|role| cues::of(role))
            .flat_map(|cue| cue.said.iter().flatten());
        let lexicon = Lexicon::new(phrases.map(String::as_str), &casting.synonyms);
        let mut faults = Vec::new();
        let positive = |what: &str, amount: Option<f64>, faults: &mut Vec<CastFault>| {
            let cause = || format!("{what} must be more than 0");
            faults.extend(
                amount
                    .filter(|it| *it <= 0.0)
                    .map(|_| CastFault { location: FaultLocation::Cast, cause: cause() }),
            );
            amount.filter(|amount| *amount > 0.0)
        };
        let patience =
            positive("patience", casting.patience, &mut faults).unwrap_or(Casting::PATIENCE);
        let hearing = positive("hearing", casting.hearing, &mut faults);
        for (index, role) in casting.roles.iter().enumerate() {
            if casting.roles[..index].iter().any(|earlier| earlier.name == role.name) {
                let location = FaultLocation::Role { role: role.name.clone(), item: None };
                faults.push(CastFault {
                    location,
                    cause: "two roles have this name, and the second is passed over".into(),
                });
            }
        }
        let mut compiler = compiler::Compiler::new(&written, catalogue, library, &lexicon, world);
        let roles: Vec<CompiledRole> = written.iter().map(|role| compiler.role(role)).collect();
        let (role_faults, references) = compiler.finish();
        faults.extend(role_faults);
        let shape = Id::of(roles.iter().map(CompiledRole::outline).collect::<String>());
        let (remembered, reads_team) = asked_about(library, &references);
        (Self { roles, patience, hearing, lexicon, remembered, reads_team, shape }, faults)
    }

    pub fn role_index(&self, role: &Name) -> Option<usize> {
        self.roles.iter().position(|known| known.written.name == *role)
    }
}

/// What the roles' conditions and the goals that they can lead to ask about the past, and whether
/// they ask about the team.
fn asked_about(library: &Library, references: &compiler::References) -> (Vec<Name>, bool) {
    let (behaviors, game) = (library.edited_behaviors(), &library.game);
    let mut goals: Vec<&Name> = references.goals.iter().collect();
    let mut expressions: Vec<&Expr> = references.conditions.iter().collect();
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
    let (mut names, mut reads_team) = (Vec::new(), false);
    for expression in expressions {
        expression.walk(&mut |part| {
            reads_team |= matches!(
                part,
                Expr::Call(Function::Claimed | Function::Doing | Function::Underway, _)
            );
            if let Expr::Call(Function::Since | Function::Ever | Function::Latest, args) = part
                && let Some(Expr::Const(name)) = args.first()
            {
                names.extend(name.as_text().filter(|name| !names.contains(*name)).cloned());
            }
        });
    }
    (names, reads_team)
}
