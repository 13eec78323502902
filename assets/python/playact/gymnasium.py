"""Records a Gymnasium environment, learns from that, and gives back a policy.

game = GymGame(gymnasium.make("CartPole-v1"), "cartpole", names=["x", "speed", "angle", "spin"])
game.record(teacher, episodes=3)
policy = game.learn()
"""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, SupportsFloat

import gymnasium

from . import Entity, Runtime, State
from ._actions import Names, action_map
from ._game import Episode, Pilot, ServedPolicy, SteppedGame

ACTOR = "player"
"""The id of the entity that acts."""


class Policy(ServedPolicy):
    """Call it with an observation to get an action."""

    def __call__(self, observation: Any) -> Any:
        return self._pilot.decide({ACTOR: observation}, [ACTOR])[ACTOR]

    def why(self) -> str:
        """The reasons for the last action."""
        return self.runtime.why(ACTOR)


class GymGame(SteppedGame):
    """An environment with a Playact project in `folder`.

    `names` has a name for each value of an observation, or None to leave it out. `entities` is instead a function
    from an observation to entities or a state, in which the one who acts has the id "player".

    `actions` names the action space's values, buttons or axes. None is a value that does nothing. `success` is a
    condition under which an episode is won. With `screenshots`, every so many steps' frame is kept.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        folder: str | os.PathLike[str],
        *,
        names: Sequence[str | None] | None = None,
        entities: Callable[[Any], State | Iterable[Entity]] | None = None,
        actions: Names | None = None,
        success: str | None = None,
        screenshots: int = 0,
    ) -> None:
        if screenshots and env.render_mode != "rgb_array":
            raise ValueError('screenshots need an environment with render_mode="rgb_array"')
        by_actor = (lambda observations: entities(observations[ACTOR])) if entities else None
        super().__init__(folder, action_map(env.action_space, actions), names, by_actor, success, screenshots)
        self.env = env

    def record(self, policy: Callable[[Any], Any], episodes: int = 3, seed: int = 0) -> list[Path]:
        """Records a policy on the levels from `seed` on, and returns the traces."""
        env = RecordEpisodes(self)
        try:
            for level in range(seed, seed + episodes):
                _play(env, policy, level)
        finally:
            env.finish()
        return env.traces

    def record_person(self, **options: Any) -> list[Path]:
        """Opens a window, and records until it is closed. The options are those of `gymnasium.utils.play.play`."""
        # It needs pygame, which nothing else here does.
        from gymnasium.utils.play import play

        env = RecordEpisodes(self)
        try:
            play(env, **options)
        finally:
            env.finish()
        return env.traces

    def import_minari(self, dataset: Iterable[Any], episodes: int | None = None) -> list[Path]:
        """Makes traces of a Minari data set's episodes, or of the first so many."""
        traces = []
        for stored in itertools.islice(dataset, episodes):
            episode = Episode(self, {ACTOR: _step(stored.observations, 0)}, [ACTOR], draws=False)
            try:
                for index in range(len(stored)):
                    episode.act({ACTOR: _step(stored.actions, index)})
                    episode.observe({ACTOR: _step(stored.observations, index + 1)}, [ACTOR])
            finally:
                episode.close()
            traces += [episode.path] if episode.path else []
        return traces

    def learn(self) -> Policy:
        """Learns from all that is recorded in the folder."""
        self.project.learn()
        return self.policy()

    def policy(self, seed: int = 0) -> Policy:
        """The library as it is now, with any edits and practice."""
        return Policy(self, seed)

    def _play_level(self, runtime: Runtime, seed: int) -> float:
        pilot = Pilot(self, runtime)
        return _play(self.env, lambda observation: pilot.decide({ACTOR: observation}, [ACTOR])[ACTOR], seed)

    def _render(self) -> Any:
        return self.env.render()


class RecordEpisodes(gymnasium.Wrapper[Any, Any, Any, Any]):
    """The game's environment, for a loop of your own. Each episode becomes a trace."""

    def __init__(self, game: GymGame) -> None:
        super().__init__(game.env)
        self.traces: list[Path] = []
        self._game = game
        self._episode: Episode | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self.finish()
        observation, info = self.env.reset(seed=seed, options=options)
        self._episode = Episode(self._game, {ACTOR: observation}, [ACTOR], draws=True)
        return observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        if self._episode:
            self._episode.act({ACTOR: action})
        observation, reward, terminated, truncated, info = self.env.step(action)
        if self._episode:
            self._episode.observe({ACTOR: observation}, [ACTOR])
        if terminated or truncated:
            self.finish()
        return observation, reward, terminated, truncated, info

    def finish(self) -> None:
        """Closes the trace of an episode that has not ended."""
        episode, self._episode = self._episode, None
        if episode and episode.path:
            episode.close()
            self.traces.append(episode.path)

    def close(self) -> None:
        self.finish()
        super().close()


def _play(env: gymnasium.Env[Any, Any], policy: Callable[[Any], Any], seed: int) -> float:
    observation, _ = env.reset(seed=seed)
    total, is_over = 0.0, False
    while not is_over:
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        total, is_over = total + float(reward), terminated or truncated
    return total


def _step(values: Any, index: int) -> Any:
    """One step of an episode, which Minari stores with a series for each part of a space."""
    if isinstance(values, Mapping):
        return {key: _step(part, index) for key, part in values.items()}
    if isinstance(values, tuple):
        return tuple(_step(part, index) for part in values)
    return values[index]
