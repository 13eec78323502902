"""A leaf for a py_trees tree, which pursues one of a library's goals."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from . import Decision, Id, Runtime, Tick

_STATUSES = {"running": Status.RUNNING, "succeeded": Status.SUCCESS, "failed": Status.FAILURE}
_running: weakref.WeakKeyDictionary[Runtime, PursueGoal] = weakref.WeakKeyDictionary()


class PursueGoal(Behaviour):
    """Runs until its goal succeeds or fails. When the tree interrupts it, its actors are told to cancel.

    `observe` gives the game's tick, and `act` carries out a decision. `goal` may be a function, which is called
    each time that the leaf begins. Leaves can share a runtime if no two of them run at once.
    """

    def __init__(
        self,
        name: str,
        runtime: Runtime,
        goal: str | Callable[[], str],
        actors: Sequence[Id],
        observe: Callable[[], Tick],
        act: Callable[[Decision], object],
    ) -> None:
        super().__init__(name)
        self._runtime, self._goal, self._actors, self._observe, self._act = runtime, goal, actors, observe, act

    def initialise(self) -> None:
        self._runtime.start(self._goal() if callable(self._goal) else self._goal, self._actors)
        _running[self._runtime] = self

    def update(self) -> Status:
        decision = self._runtime.tick(self._observe())
        self.feedback_message = decision.failure or ""
        self._act(decision)
        return _STATUSES[decision.status]

    def terminate(self, new_status: Status) -> None:
        # A selector starts the leaf that takes over before it stops this one. If they share the runtime, that
        # leaf's decision has already replaced or cancelled this one's actions.
        if _running.get(self._runtime) is not self:
            return
        del _running[self._runtime]
        if new_status == Status.INVALID:
            self._act(Decision([], list(self._actors), "running", None, []))
