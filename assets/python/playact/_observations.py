"""Turns an environment's observations into Playact's states."""

from __future__ import annotations

import dataclasses
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import Entity, State, Value

MOST_VALUES = 1000


def plain(value: Any) -> Any:
    """The same with Python's own types in place of NumPy's, which JSON cannot write."""
    if isinstance(value, np.floating) and value.itemsize < 8:
        # The shortest decimal that means this number, so that 0.1 is not 0.10000000149.
        return float(str(value))
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        return value.item()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | list | tuple):
        return [plain(item) for item in value]
    return value


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Value]]:
    if isinstance(value, Mapping):
        parts: Iterable[tuple[Any, Any]] = sorted(value.items())
    elif isinstance(value, list):
        parts = enumerate(value)
    else:
        yield name, value
        return
    for key, part in parts:
        yield from _leaves(f"{name}_{key}" if name else str(key), part)


def _size(observation: Any) -> int:
    if isinstance(observation, Mapping):
        return sum(map(_size, observation.values()))
    if isinstance(observation, tuple):
        return sum(map(_size, observation))
    return math.prod(np.shape(observation))


def named(actor: str, observation: Any, names: Sequence[str | None] | None) -> Entity:
    """An actor with its observation's values as attributes. `x`, `y` and `z` are its position."""
    if (size := _size(observation)) > MOST_VALUES:
        raise ValueError(f"an observation has {size} values, which is too many to name; give `entities` instead")
    values = dict(_leaves("" if isinstance(observation, Mapping) else "obs", plain(observation)))
    if names is not None:
        if len(names) != len(values):
            raise ValueError(f"there are {len(names)} names for an observation of {len(values)} values")
        values = {name: value for name, value in zip(names, values.values(), strict=True) if name}
    kind = re.sub(r"[\W_]*\d+$", "", actor) or "agent"
    return Entity(actor, kind, attributes=values)


def described(given: State | Iterable[Entity], actors: Iterable[str]) -> State:
    """What the user's own function gave, as a state that can be sent."""
    state = given if isinstance(given, State) else State(list(given))
    ids = {str(entity.id) for entity in state.entities}
    for actor in actors:
        if actor not in ids:
            raise ValueError(f"`entities` must give an entity with the id {actor!r}, since that is who acts")
    entities = [Entity(plain(it.id), it.kind, plain(it.position), plain(it.attributes)) for it in state.entities]
    blocked = None if state.blocked is None else plain(list(state.blocked))
    return dataclasses.replace(
        state, entities=entities, globals=plain(state.globals), size=plain(state.size), blocked=blocked
    )
