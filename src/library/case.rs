use serde::{Deserialize, Serialize};

use super::Id;
use crate::game::{Action, Call, Name, State, json};

/// One goal as it was pursued once, with its concrete parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Case {
    pub id: Id,
    pub goal: Call,
    pub start: Moment,
    #[serde(serialize_with = "json::number")]
    pub end: f64,
    /// Whether the goal's success condition came to hold.
    pub met: bool,
    /// Its own actions and direct subgoals, in the order in which they started.
    pub steps: Vec<CaseStep>,
    /// The entries of the trace at which one of its actors was free and was given nothing, as first and last of each run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<[usize; 2]>,
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} in {} at time {}", self.goal, self.start.trace, self.start.time)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct CaseStep {
    pub id: Id,
    #[serde(flatten)]
    pub deed: CaseTask,
    pub moment: Moment,
    /// The places of the steps that it had to follow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CaseTask {
    Action(Action),
    Subgoal { goal: Call, case: Id },
}

/// A place in a demonstration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Moment {
    pub trace: Name,
    /// The entry's place in the trace when the library was learned.
    pub entry: usize,
    #[serde(serialize_with = "json::number")]
    pub time: f64,
    /// The id of the action that started there.
    pub action: u32,
}

/// The state at one entry of a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub entry: usize,
    pub state: State,
}

/// Stores each trace's states as changes from one to the next.
pub(super) mod snapshots {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::Snapshot;
    use crate::game::{Detail, RawState, StateReader, json, limits::TraceTotals};

    type ByTrace = BTreeMap<String, Vec<Snapshot>>;

    /// With more entities than this over all states, only the attributes that changed are written.
    const MAX_WRITTEN_WHOLE: usize = 10_000;

    pub fn serialize<S: Serializer>(traces: &ByTrace, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(written(traces))
    }

    /// The items that [`serialize`] writes, each as a line of JSON.
    pub fn lines(traces: &ByTrace) -> Vec<String> {
        written(traces).map(|trace| json::line(&trace)).collect()
    }

    fn written(traces: &ByTrace) -> impl Iterator<Item = impl Serialize> {
        let entities: usize =
            traces.values().flatten().map(|snapshot| snapshot.state.entity_count()).sum();
        let detail = if entities > MAX_WRITTEN_WHOLE { Detail::Attribute } else { Detail::Entity };
        traces.iter().map(move |(trace, snapshots)| {
            let before =
                [None].into_iter().chain(snapshots.iter().map(|snapshot| Some(&snapshot.state)));
            let written = snapshots
                .iter()
                .zip(before)
                .map(|(now, before)| (now.entry, now.state.written_after(before, detail)));
            (trace, written.collect::<Vec<_>>())
        })
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByTrace, D::Error> {
        let traces = Vec::<(String, Vec<(usize, RawState<'de>)>)>::deserialize(deserializer)?;
        let read = |(trace, states): (String, Vec<(usize, RawState<'de>)>)| {
            let (mut reader, mut tally) = (StateReader::interning(), TraceTotals::default());
            let snapshots = states.into_iter().map(|(entry, raw)| {
                let (before, state) = (reader.last().clone(), reader.read(raw)?);
                tally.add(&state, Some(&before)).map(|()| Snapshot { entry, state })
            });
            Ok((trace, snapshots.collect::<Result<_, _>>().map_err(de::Error::custom)?))
        };
        traces.into_iter().map(read).collect()
    }
}
