//! What a library or a recorder answers.

use serde::Serialize;

use super::request::MAIN_AGENT;
use crate::{
    embed::Runtime,
    game::Game,
    messages::reply::{OptionalLists, OrderedMap, WireAction},
    planner::{Decision, Status},
};

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(untagged, rename = "Answer")]
pub(crate) enum AgentsAnswer {
    Decided(AgentsDecision),
    /// The answer to `inspect`.
    Inspected {
        status: Status,
        agents: OrderedMap<AgentStatus>,
    },
    /// The answer to an entry that is recorded through the C interface: text to add to the trace.
    Recorded {
        append: String,
    },
}

/// The answer to a tick. That to any other order has no actions.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Decision")]
pub(crate) struct AgentsDecision {
    actions: Vec<WireAction>,
    /// Running while any agent is, and then failed if any has.
    status: Status,
    #[serde(flatten)]
    lists: OptionalLists,
    /// Why the status is failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    /// By name, if the game has named any.
    #[serde(skip_serializing_if = "Option::is_none")]
    agents: Option<OrderedMap<AgentStatus>>,
    /// When recording: the file that the entry went to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// When recording: how many entries that file now has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries: Option<usize>,
}

/// How one agent stands.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Standing")]
pub(crate) struct AgentStatus {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
}

impl AgentsAnswer {
    /// The answer to a request that decides nothing.
    pub(super) fn acknowledgement(runtime: &Runtime) -> Self {
        Self::Decided(AgentsDecision { status: overall_status(runtime), ..Default::default() })
    }

    pub(super) fn decision(runtime: &Runtime, game: &Game, decision: &Decision) -> Self {
        let mut answer = AgentsDecision { status: overall_status(runtime), ..Default::default() };
        if let Some(state) = runtime.state() {
            answer.actions = WireAction::all(decision, game, |_| state);
            answer.lists = OptionalLists::new(decision, |_| state);
        }
        if answer.status == Status::Failed {
            answer.failure =
                runtime.agents().find_map(|agent| runtime.failure(agent)).map(String::from);
        }
        if runtime.agents().any(|agent| agent != MAIN_AGENT) {
            answer.agents = Some(statuses(runtime));
        }
        Self::Decided(answer)
    }

    pub(super) fn inspection(runtime: &Runtime) -> Self {
        Self::Inspected { status: overall_status(runtime), agents: statuses(runtime) }
    }
}

fn statuses(runtime: &Runtime) -> OrderedMap<AgentStatus> {
    let entry = |(agent, status): (&str, Status)| {
        let failure = (status == Status::Failed).then(|| runtime.failure(agent)).flatten();
        (agent.into(), AgentStatus { status, failure: failure.map(String::from) })
    };
    OrderedMap(runtime.statuses().map(entry).collect())
}

fn overall_status(runtime: &Runtime) -> Status {
    let some_agent_has = |status: &Status| runtime.statuses().any(|(_, own)| own == *status);
    [Status::Running, Status::Failed].into_iter().find(some_agent_has).unwrap_or(Status::Succeeded)
}
