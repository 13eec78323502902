//! What the learner believes before it has seen a demonstration: the assumptions that can be
//! switched off, and what each part of the grammar costs.

/// An assumption about people or games. The `lessons` benchmark measures what each is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prior {
    Reaction,
    Slips,
    Causes,
    Settings,
    Shortage,
    Nearness,
    Scale,
    Groups,
    FirstTime,
    Unbroken,
    Preemption,
    HeldOut,
    Support,
    Replacement,
    Saving,
}

impl Prior {
    pub const ALL: [Self; 15] = [
        Self::Reaction,
        Self::Slips,
        Self::Causes,
        Self::Settings,
        Self::Shortage,
        Self::Nearness,
        Self::Scale,
        Self::Groups,
        Self::FirstTime,
        Self::Unbroken,
        Self::Preemption,
        Self::HeldOut,
        Self::Support,
        Self::Replacement,
        Self::Saving,
    ];

    pub fn reason(self) -> &'static str {
        match self {
            Self::Reaction => "People act some time after the cause, so a usual delay is no wait.",
            Self::Slips => "An order that is replaced within that time was not meant.",
            Self::Causes => {
                "An action needs what it uses up, and is not done to what it has already changed."
            }
            Self::Settings => {
                "A running total or a constant of the level fits by chance, and carries over to nothing."
            }
            Self::Shortage => "Things are made, and lasting work is staffed, up to a number.",
            Self::Nearness => {
                "What pursues a target also starts when that is nearer than was ever let pass."
            }
            Self::Scale => "On a level twice the size, near may be twice as far.",
            Self::Groups => {
                "Actors that stand about and then get one order were waiting for each other."
            }
            Self::FirstTime => "A team's members are often given something once each.",
            Self::Unbroken => {
                "A match with the goal that every choice had, and few others did, is no accident."
            }
            Self::Preemption => {
                "A rule above work that never ends must be allowed to interrupt it."
            }
            Self::Replacement => "A team makes another of a kind that it needs, once it has none.",
            Self::Saving => "Who waits while only the cheaper thing is affordable is saving up.",
            Self::HeldOut => "A threshold must also fit the trace that it was not fitted on.",
            Self::Support => {
                "The more decisions there are, the more of them a chance pattern can cover."
            }
        }
    }
}

/// What each part of a condition or a description costs, in bits. Parts that are closer to the
/// actor and its goal are cheaper.
pub(super) mod bits {
    // Terms.
    pub const ACTOR: f64 = 0.2;
    pub const CHOSEN: f64 = 0.4;
    pub const GLOBAL: f64 = 2.0;
    /// Each attribute along a path.
    pub const HOP: f64 = 1.0;
    /// More for a number that is read as an id, since any small number may happen to be one.
    pub const NUMERIC_ID: f64 = 2.0;

    // Features of a guard.
    pub const FLAG: f64 = 1.0;
    pub const NUMBER: f64 = 1.5;
    pub const WORD: f64 = 2.0;
    /// One value of an attribute that has too many to test each.
    pub const RARE_WORD: f64 = 5.5;
    pub const RELATION: f64 = 2.5;
    pub const OFFSET: f64 = 6.0;
    /// An absolute coordinate is expensive, since it often only tells the levels apart.
    pub const COORDINATE: f64 = 14.0;
    pub const COUNT: f64 = 3.5;
    pub const NEAREST: f64 = 4.0;
    /// An attribute or an offset of the nearest of a group, or the group's extreme.
    pub const DESCRIBED: f64 = 6.5;
    pub const FARTHEST: f64 = 7.0;
    pub const TEAM_MATES: f64 = 6.0;
    pub const EVENT: f64 = 2.5;
    pub const OWN_PAST: f64 = 5.0;
    pub const OTHER_PAST: f64 = 9.0;
    /// Choosing a threshold, unless it only asks for none or some.
    pub const THRESHOLD: f64 = 2.0;

    // The costs, or extra costs, of features under the priors of those names.
    pub const SHORTAGE: f64 = -1.0;
    pub const NEARNESS: f64 = 1.0;
    pub const GROUP: f64 = 0.0;
    pub const FIRST_TIME: f64 = 1.5;
    pub const SETTING: f64 = 4.0;
    /// For a distance to what stays put, which only says where the actor happened to stand.
    pub const LOCATION: f64 = 4.0;

    // Descriptions.
    /// Searching, as against following a path.
    pub const SEARCH: f64 = 2.5;
    pub const NEAREST_RANK: f64 = 0.3;
    pub const RANDOM_RANK: f64 = 2.5;
    pub const ATTRIBUTE_RANK: f64 = 2.5;
    pub const LIST_ORDER_RANK: f64 = 4.0;
    pub const INDIRECT_RANK: f64 = 5.0;
    pub const LANDMARK_RANK: f64 = 7.5;
    /// Each weight of a weighted sum.
    pub const WEIGHT: f64 = 3.0;
    pub const FLAG_FILTER: f64 = 2.0;
    pub const WORD_FILTER: f64 = 4.0;
    pub const BOUND_FILTER: f64 = 5.5;
    /// Added for a minimum distance, which is seldom meant, and if wrong makes an actor ignore what
    /// is next to it.
    pub const NOT_TOO_NEAR: f64 = 4.0;
    /// A discount for a limit on the measure that the rank uses, since people take the best only if
    /// it is good enough.
    pub const GOOD_ENOUGH: f64 = -4.0;
    /// A comparison with a term whose name ends as the attribute's does, as in `colour ==
    /// item.colour`.
    pub const LIKE_NAMED: f64 = 0.5;
    pub const UNLIKE_NAMED: f64 = 2.0;

    // Steps.
    pub const STEP: f64 = 1.0;
    /// That a rule follows a step, or a step a rule.
    pub const LINK: f64 = 2.0;
    /// A second rule for the same thing.
    pub const FURTHER_RULE: f64 = 3.0;
    pub const INTERRUPT: f64 = 1.0;
}
