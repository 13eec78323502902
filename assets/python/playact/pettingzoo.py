"""Records some of a PettingZoo environment's agents, learns one library for them, and gives back a policy."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from pettingzoo import AECEnv
from pettingzoo.utils.conversions import aec_to_parallel

from . import Entity, Runtime, State
from ._actions import Names, action_map
from ._game import Episode, Pilot, ServedPolicy, SteppedGame

AgentPolicy: TypeAlias = Callable[[str, Any], Any]
"""Takes an agent and its observation, and gives its action."""


class TeamPolicy(ServedPolicy):
    """Call it with the observations by agent, to get the actions of those that the library plays."""

    def __init__(self, game: ZooGame, seed: int) -> None:
        super().__init__(game, seed)
        self._game = game

    def __call__(self, observations: Mapping[str, Any]) -> dict[str, Any]:
        return self._pilot.decide(observations, self._game._acting())


class ZooGame(SteppedGame):
    """An environment whose agents all act in every step, with a Playact project in `folder`.

    `agents` are those to record and to play, by default all. They must have the same action space. `others` plays
    the rest. `entities` is given the observations by agent, and its entities have the agents' names as their ids.
    The other options are as for `GymGame`.
    """

    def __init__(
        self,
        env: Any,
        folder: str | os.PathLike[str],
        *,
        agents: Sequence[str] | None = None,
        others: AgentPolicy | None = None,
        names: Sequence[str | None] | None = None,
        entities: Callable[[Mapping[str, Any]], State | Iterable[Entity]] | None = None,
        actions: Names | None = None,
        success: str | None = None,
        screenshots: int = 0,
    ) -> None:
        if isinstance(env, AECEnv) and not env.metadata.get("is_parallelizable"):
            raise ValueError("its agents take turns; only an environment in which all act at once can be wrapped")
        self.env = aec_to_parallel(env) if isinstance(env, AECEnv) else env
        self.agents, self._others = list(agents or env.possible_agents), others
        if unknown := set(self.agents).difference(env.possible_agents):
            raise ValueError(f"there is no agent {min(unknown)!r}; the agents are {env.possible_agents}")
        if not others and (rest := set(env.possible_agents).difference(self.agents)):
            raise ValueError(f"give `others`, to play {sorted(rest)}")
        space = env.action_space(self.agents[0])
        if any(env.action_space(agent) != space for agent in self.agents):
            raise ValueError("the agents have different action spaces; choose some that are alike with `agents`")
        if screenshots and getattr(env, "render_mode", None) != "rgb_array":
            raise ValueError('screenshots need an environment with render_mode="rgb_array"')
        super().__init__(folder, action_map(space, actions), names, entities, success, screenshots)

    def record(self, policy: AgentPolicy, episodes: int = 3, seed: int = 0) -> list[Path]:
        """Records a policy on the levels from `seed` on, and returns the traces."""
        traces = []
        for level in range(seed, seed + episodes):
            observations, _ = self.env.reset(seed=level)
            episode = Episode(self, observations, self._acting(), draws=True)
            try:
                while acting := self._acting():
                    actions = {agent: policy(agent, observations[agent]) for agent in acting}
                    episode.act(actions)
                    observations, _ = self._step(observations, actions)
                    episode.observe(observations, [agent for agent in self.agents if agent in observations])
            finally:
                episode.close()
            traces += [episode.path] if episode.path else []
        return traces

    def learn(self) -> TeamPolicy:
        """Learns from all that is recorded in the folder."""
        self.project.learn()
        return self.policy()

    def policy(self, seed: int = 0) -> TeamPolicy:
        """The library as it is now, with any edits and practice."""
        return TeamPolicy(self, seed)

    def _acting(self) -> list[str]:
        return [agent for agent in self.agents if agent in self.env.agents]

    def _step(self, observations: Mapping[str, Any], actions: Mapping[str, Any]) -> tuple[Mapping[str, Any], float]:
        rest = [agent for agent in self.env.agents if agent not in actions]
        theirs = {agent: self._others(agent, observations[agent]) for agent in rest} if self._others else {}
        observations, rewards, *_ = self.env.step({**theirs, **actions})
        return observations, sum(float(rewards.get(agent, 0.0)) for agent in self.agents)

    def _play_level(self, runtime: Runtime, seed: int) -> float:
        pilot, total = Pilot(self, runtime), 0.0
        observations, _ = self.env.reset(seed=seed)
        while acting := self._acting():
            observations, reward = self._step(observations, pilot.decide(observations, acting))
            total += reward
        return total

    def _render(self) -> Any:
        return self.env.render()
