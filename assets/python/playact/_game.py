"""What the Gymnasium and PettingZoo wrappers share. Observations and actions are by actor here."""

from __future__ import annotations

import os
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from . import Action, Connection, Entity, Recorder, Runtime, State, Tick
from ._actions import ActionMap
from ._observations import described, named
from .project import WINDOW_PORT, Project, answer_levels

GOAL = "Play()"


class SteppedGame(ABC):
    """An environment in which every actor takes an action in every step."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        actions: ActionMap,
        names: Sequence[str | None] | None,
        entities: Callable[[Mapping[str, Any]], State | Iterable[Entity]] | None,
        success: str | None,
        screenshots: int,
    ) -> None:
        if names is not None and entities is not None:
            raise ValueError("give `names` or `entities`, and not both")
        goal = {"name": "Play", **({"success": success} if success else {"ongoing": True})}
        self.project = Project(folder, actions.describe(), [goal])
        self._actions, self._names, self._entities, self._screenshots = actions, names, entities, screenshots

    def script(self) -> str:
        """What was learned, as text."""
        return self.project.script()

    def score(self, seeds: Iterable[int] = range(1000, 1020)) -> list[float]:
        """The library's total reward on each of these levels."""
        scores = []
        for seed in seeds:
            with self.project.serve(seed) as runtime:
                scores.append(self._play_level(runtime, seed))
        return scores

    def practise(self, games: int = 300, faithfulness: float = 0.5, seed: int = 0) -> str:
        """Improves the library by playing, and returns the report. Ask for the `policy` again afterwards."""
        return self.project.practise(self._play_level, games, faithfulness, seed)

    def answer_levels(self, port: int = WINDOW_PORT) -> int:
        """Plays the levels that the window's Scores, or a command with `--port`, asks for. Returns how many."""
        with Runtime(Connection.tcp(port)) as runtime:
            return answer_levels(runtime.connection, self._play_level)

    @abstractmethod
    def _play_level(self, runtime: Runtime, seed: int) -> float: ...

    @abstractmethod
    def _render(self) -> Any: ...

    def _state(self, observations: Mapping[str, Any], actors: Iterable[str]) -> State:
        if self._entities:
            return described(self._entities(observations), actors)
        return State([named(actor, observations[actor], self._names) for actor in actors])


class Episode:
    """Writes one episode as a trace. One without a step leaves no file.

    A state is made when its observation arrives, since the user's function may read the environment itself.
    """

    def __init__(self, game: SteppedGame, observations: Mapping[str, Any], actors: Iterable[str], draws: bool) -> None:
        self.path: Path | None = None
        self._game, self._draws, self._time = game, draws and game._screenshots > 0, 0
        self._recorder: Recorder | None = None
        self._acting: list[str] = []
        self.observe(observations, actors)

    def observe(self, observations: Mapping[str, Any], actors: Iterable[str]) -> None:
        self._state = self._game._state(observations, actors)
        is_due = self._draws and self._time % self._game._screenshots == 0
        self._frame = self._game._render() if is_due else None

    def act(self, values: Mapping[str, Any]) -> None:
        self._write([it for actor, value in values.items() for it in self._game._actions.encode(actor, value)])

    def close(self) -> None:
        """Records the last state."""
        if self._recorder:
            with self._recorder:
                self._write([])
            self._recorder = None

    def _write(self, actions: list[Action]) -> None:
        self.path = self.path or self._game.project.new_trace()
        self._recorder = self._recorder or self._game.project.record(self.path)
        tick = Tick(self._time, self._state, dict.fromkeys(self._acting, True))
        for action in actions:
            action.goals = [GOAL]
        self._recorder.record(tick, actions, self._save_frame(self.path))
        self._time, self._acting = self._time + 1, [str(action.actor) for action in actions]

    def _save_frame(self, trace: Path) -> str | None:
        if self._frame is None:
            return None
        name = f"{trace.name.removesuffix('.trace.jsonl')}/{self._time}.png"
        (trace.parent / name).parent.mkdir(exist_ok=True)
        Image.fromarray(np.asarray(self._frame, np.uint8)).save(trace.parent / name)
        return name


class Pilot:
    """Asks a runtime what each actor does. Each is an agent of its own, which starts when it is first seen."""

    def __init__(self, game: SteppedGame, runtime: Runtime) -> None:
        self._game, self._runtime, self._time = game, runtime, 0
        self._started: set[str] = set()
        self._acting: list[str] = []

    def decide(self, observations: Mapping[str, Any], actors: Sequence[str]) -> dict[str, Any]:
        for actor in sorted(self._started.difference(actors)):
            self._runtime.stop(actor)
        for actor in actors:
            if actor not in self._started:
                self._runtime.start(GOAL, [actor], actor)
        tick = Tick(self._time, self._game._state(observations, actors), dict.fromkeys(self._acting, True))
        decision = self._runtime.tick(tick)
        self._time, self._acting = self._time + 1, [str(action.actor) for action in decision.actions]
        self._started = set(actors)
        # A goal that is over starts again, since the episode goes on.
        if decision.status != "running":
            self._stop()
        own = {actor: [it for it in decision.actions if str(it.actor) == actor] for actor in actors}
        return {actor: self._game._actions.decode(actions) for actor, actions in own.items()}

    def reset(self) -> None:
        self._stop()
        self._time = 0

    def _stop(self) -> None:
        for actor in sorted(self._started):
            self._runtime.stop(actor)
        self._started, self._acting = set(), []


class ServedPolicy:
    """A library in a process of its own, which ends when this is closed or collected."""

    def __init__(self, game: SteppedGame, seed: int) -> None:
        self.runtime = game.project.serve(seed)
        self._pilot = Pilot(game, self.runtime)
        self._close = weakref.finalize(self, self.runtime.close)

    def reset(self) -> None:
        """Forgets the episode so far. Call it when the environment is reset."""
        self._pilot.reset()

    def close(self) -> None:
        self._close()
