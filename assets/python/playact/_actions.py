"""Converts between the values of a Gymnasium action space and Playact's actions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from gymnasium import spaces

from . import Action, Json
from ._observations import plain

Names: TypeAlias = "Sequence[str | None] | Sequence[Sequence[str | None]]"


class ActionMap(Protocol):
    def describe(self) -> list[Json]:
        """The actions, for the game file."""

    def encode(self, actor: str, value: Any) -> list[Action]: ...

    def decode(self, actions: Sequence[Action]) -> Any: ...


class Keys:
    """Groups of keys, of which one in each group is down. The key called None is no key at all."""

    def __init__(self, space: spaces.Space[Any], groups: list[list[str | None]]) -> None:
        names = [name for group in groups for name in group if name]
        if len(set(names)) < len(names):
            raise ValueError(f"the actions' names must differ: {names}")
        self._space, self._groups = space, groups
        self._first = np.broadcast_to(np.ravel(getattr(space, "start", 0)), len(groups))

    def describe(self) -> list[Json]:
        channels = [{"channel": f"part_{index}"} if len(self._groups) > 1 else {} for index in range(len(self._groups))]
        return [
            {"name": name, **own} for group, own in zip(self._groups, channels, strict=True) for name in group if name
        ]

    def encode(self, actor: str, value: Any) -> list[Action]:
        indices = np.ravel(value).astype(int) - self._first
        if len(indices) != len(self._groups) or any(
            not 0 <= i < len(it) for i, it in zip(indices, self._groups, strict=True)
        ):
            raise ValueError(f"{value!r} is not in {self._space}")
        return [
            Action(actor, name) for group, index in zip(self._groups, indices, strict=True) if (name := group[index])
        ]

    def decode(self, actions: Sequence[Action]) -> Any:
        down = {action.name for action in actions}
        indices = []
        for group in self._groups:
            idle = group.index(None) if None in group else 0
            indices.append(next((index for index, name in enumerate(group) if name in down), idle))
        values = self._first + indices
        return values.astype(self._space.dtype).reshape(self._space.shape) if self._space.shape else int(values[0])


class Stick:
    """One action with a number for each axis."""

    NAME = "Act"

    def __init__(self, space: spaces.Box, axes: list[str]) -> None:
        self._space, self._axes = space, axes

    def describe(self) -> list[Json]:
        params = []
        for name, least, most in zip(self._axes, self._space.low.flat, self._space.high.flat, strict=True):
            bounds = {"range": plain([least, most])} if np.isfinite([least, most]).all() else {}
            params.append({"name": name, "type": "number", **bounds})
        return [{"name": self.NAME, "params": params, "held": True}]

    def encode(self, actor: str, value: Any) -> list[Action]:
        if np.size(value) != len(self._axes):
            raise ValueError(f"{value!r} is not in {self._space}")
        values = plain(np.ravel(self._limited(value)))
        return [Action(actor, self.NAME, dict(zip(self._axes, values, strict=True)))]

    def decode(self, actions: Sequence[Action]) -> Any:
        args = next((action.args for action in actions if action.name == self.NAME), {})
        return self._limited([args.get(axis) or 0.0 for axis in self._axes])

    def _limited(self, value: Any) -> Any:
        within = np.clip(np.reshape(value, self._space.shape), self._space.low, self._space.high)
        return within.astype(self._space.dtype)


def _fitting(names: Any, usual: list[Any]) -> list[Any]:
    if names is None:
        return usual
    if isinstance(names, str) or len(names) != len(usual):
        raise ValueError(f"`actions` must have {len(usual)} items for this action space, and is {names!r}")
    return list(names)


def action_map(space: spaces.Space[Any], names: Names | None) -> ActionMap:
    if isinstance(space, spaces.Discrete):
        return Keys(space, [_fitting(names, [f"Action{index}" for index in range(space.n)])])
    if isinstance(space, spaces.MultiBinary):
        buttons = _fitting(names, [f"Button{index}" for index in range(np.prod(space.shape))])
        return Keys(space, [[None, name] for name in buttons])
    if isinstance(space, spaces.MultiDiscrete):
        usual = [[f"Part{part}Action{index}" for index in range(n)] for part, n in enumerate(space.nvec.flat)]
        return Keys(space, [_fitting(*pair) for pair in zip(_fitting(names, usual), usual, strict=True)])
    if isinstance(space, spaces.Box):
        return Stick(space, _fitting(names, [f"axis_{index}" for index in range(space.low.size)]))
    raise ValueError(f"{space} cannot be played; an action space is Discrete, MultiDiscrete, MultiBinary or Box")
