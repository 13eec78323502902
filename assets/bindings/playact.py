"""A client of Playact's line protocol, for Python 3.10 and later. It needs only the standard library.

    with Runtime(Connection.spawn("serve", "farm.library.json")) as runtime:
        runtime.start("Harvest()", ["bob"])
        bob, yam = Entity("bob", "farmer", (7, 7)), Entity("yam", "plant", (6, 9), {"picked": False})
        for action in runtime.tick(Tick(0, State([bob, yam]))).actions:
            print(action.actor, action.name, action.args)

A request that Playact refuses raises `PlayactError` and changes nothing. A connection that is lost raises
`ConnectionError`. Use a connection from one thread at a time.
docs/reference/protocol.md in Playact's source has the details.
"""

from __future__ import annotations

import contextlib
import json
import os
import socket
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, Literal, TypeAlias, TypeVar

Id: TypeAlias = str | int
Value: TypeAlias = "bool | float | str | Sequence[Value] | Mapping[str, Value] | None"
"""Text that equals an entity's id refers to that entity, and a position is two or three numbers."""
Actors: TypeAlias = "Iterable[Id] | Matching"
Status: TypeAlias = Literal["running", "succeeded", "failed"]
Mode: TypeAlias = Literal["recording", "running", "paused", "taken_over"]
Json: TypeAlias = dict[str, Any]

_Self = TypeVar("_Self", bound="_Client")


class PlayactError(Exception):
    """Playact refused a request. The connection goes on."""


def goal(name: str, *args: Value) -> str:
    """A goal as text, such as `Deliver("e7")`, whatever characters its arguments have."""
    return f"{name}({', '.join(json.dumps(arg, ensure_ascii=False, allow_nan=False) for arg in args)})"


def find_program() -> str:
    """The `playact` that came with this package, or else the one on the PATH."""
    own = os.path.join(os.path.dirname(__file__), "bin", "playact.exe" if os.name == "nt" else "playact")
    return own if os.path.isfile(own) else "playact"


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


@dataclass
class Entity:
    """One thing in a game's world. Its position is (x, y) or (x, y, z)."""

    id: Id
    kind: str
    position: Sequence[float] | None = None
    attributes: Mapping[str, Value] = field(default_factory=dict)

    def to_json(self) -> Json:
        position = () if self.position is None else self.position
        own = {"id": self.id, "kind": self.kind, **dict(zip("xyz", position, strict=False))}
        if clashes := own.keys() & self.attributes.keys():
            raise ValueError(f"entity {self.id}: an attribute cannot be called {min(clashes)}")
        return {**self.attributes, **own}


@dataclass
class State:
    """The world at one moment, as the side that decides knows it. `size` and `blocked` hold until replaced.

    With `changes`, it lists only the entities that changed, each whole, and the ids that are `gone`.
    """

    entities: Sequence[Entity] = ()
    globals: Mapping[str, Value] | None = None
    size: tuple[int, int] | None = None
    blocked: Iterable[tuple[int, int]] | None = None
    changes: bool = False
    gone: Sequence[Id] = ()

    def to_json(self) -> Json:
        return _given(
            changes=self.changes or None,
            entities=[entity.to_json() for entity in self.entities],
            gone=list(self.gone) or None,
            globals=None if self.globals is None else dict(self.globals),
            size=self.size,
            blocked=None if self.blocked is None else list(self.blocked),
        )


@dataclass
class Event:
    """Something said, a door slammed."""

    name: str
    attributes: Mapping[str, Value] = field(default_factory=dict)

    def to_json(self) -> Json:
        return {**self.attributes, "name": self.name}


@dataclass
class Tick:
    """What a game reports at one moment. `ended` says, by actor, whether an action that is now over worked.

    `ended_actions` says the same by actor and action, for an actor whose actions on other channels go on.
    """

    time: float
    state: State
    ended: Mapping[Id, bool] = field(default_factory=dict)
    events: Sequence[Event] = ()
    ended_actions: Mapping[tuple[Id, str], bool] = field(default_factory=dict)

    def to_json(self) -> Json:
        single = [{"actor": actor, "ok": ok, "only": name} for (actor, name), ok in self.ended_actions.items()]
        return {
            "time": self.time,
            "state": self.state.to_json(),
            "ended": [{"actor": actor, "ok": ok} for actor, ok in self.ended.items()] + single,
            "events": [event.to_json() for event in self.events],
        }


@dataclass
class View:
    """What one character alone knows in a tick. The state is whole."""

    state: State
    events: Sequence[Event] = ()

    def to_json(self) -> Json:
        return {"state": self.state.to_json(), "events": [event.to_json() for event in self.events]}


@dataclass
class Action:
    """Something that an actor does. In a recording, `goals` are those that it serves, outermost first."""

    actor: Id
    name: str
    args: Mapping[str, Any] = field(default_factory=dict)
    goals: Sequence[str] = ()

    def to_json(self) -> Json:
        return {"actor": self.actor, "name": self.name, "args": dict(self.args), "goals": list(self.goals)}


@dataclass(frozen=True)
class Matching:
    """As an agent's actors: every entity for which a condition such as `mine` holds at the time."""

    condition: str


@dataclass(frozen=True)
class Agent:
    """How an agent's goal stands."""

    status: Status
    failure: str | None


@dataclass(frozen=True)
class Happening:
    """A character's behavior or role `name` has had an `event`: start, interrupt, resume, finish or role."""

    time: float
    actor: Id
    event: str
    name: str
    partner: Id | None
    outcome: str | None


@dataclass(frozen=True)
class Fallback:
    """A step of `goal` that was forced because its behavior had stalled. `actor` is None for the team's subgoal."""

    actor: Id | None
    goal: str
    step: str


@dataclass(frozen=True)
class Release:
    """An action that is to stop, while its actor goes on with others on other channels."""

    actor: Id
    name: str


@dataclass(frozen=True)
class Decision:
    """What the game is to do after a tick: start `actions`, stop the actors in `cancel` and what is in `release`."""

    actions: list[Action]
    cancel: list[Id]
    status: Status
    failure: str | None
    happenings: list[Happening]
    fallback: list[Fallback] = field(default_factory=list)
    release: list[Release] = field(default_factory=list)
    mode: Mode | None = None
    """What the window is doing with the game, if it is the window that answered."""

    @staticmethod
    def from_json(answer: Json) -> Decision:
        actions = [Action(it["actor"], it["name"], it["args"]) for it in answer["actions"]]
        happenings = [
            Happening(it["time"], it["actor"], it["event"], it["name"], it.get("with"), it.get("outcome"))
            for it in answer.get("happenings", [])
        ]
        fallback = [Fallback(it.get("actor"), it["goal"], it["step"]) for it in answer.get("fallback", [])]
        cancel = answer.get("cancel", [])
        release = [Release(it["actor"], it["name"]) for it in answer.get("release", [])]
        status, failure = answer["status"], answer.get("failure")
        return Decision(actions, cancel, status, failure, happenings, fallback, release, answer.get("mode"))


@dataclass(frozen=True)
class Character:
    """`behaviors` has the one on top, and then those that it interrupted. Motives run from 0 to 100."""

    actor: Id
    role: str
    behaviors: list[str]
    motives: dict[str, float]


@dataclass(frozen=True)
class DramaAction:
    """An action of the drama file. If it has a `goal`, its `actor` is to pursue that."""

    name: str
    does: str
    point: str
    to: str | None
    goal: str | None
    actor: str | None


@dataclass(frozen=True)
class Direction:
    """What a drama manager took in, and what the game is to do. There is a `quality` once the story is over."""

    happened: list[str]
    lapsed: list[str]
    action: DramaAction | None
    available: list[str]
    denied: list[str]
    quality: float | None

    @staticmethod
    def from_json(answer: Json) -> Direction:
        it = answer["action"]
        action = it and DramaAction(it["name"], it["does"], it["point"], it.get("to"), it.get("goal"), it.get("actor"))
        return Direction(
            answer["happened"], answer["lapsed"], action, answer["available"], answer["denied"], answer.get("quality")
        )


@dataclass(frozen=True)
class Verdict:
    """What came of a player's action. `happened` is what the game is to show, and None if it was impossible."""

    ruling: Literal["allow", "accommodate", "intervene", "impossible"]
    happened: str | None


@dataclass(frozen=True)
class StoryStanding:
    """How a mediated story stands. `plan` is None while there is none, and `failure` says why none is coming."""

    plan: list[str] | None
    cues: list[str]
    choices: list[str]
    players: list[str]
    reasons: list[Json]
    failure: str | None


class Connection:
    """A line to `playact serve`, `playact record` or the IDE."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], release: Callable[[], object]) -> None:
        self._incoming, self._outgoing, self._release = incoming, outgoing, release

    @staticmethod
    def spawn(*arguments: str | os.PathLike[str], program: str | os.PathLike[str] | None = None) -> Connection:
        """Starts `playact ARGUMENTS --stdio`, which ends with the connection. Its errors go to our standard error."""
        command = [program or find_program(), *arguments, "--stdio"]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert child.stdin and child.stdout

        def release() -> None:
            # It exits at the end of its input, unless it is in the middle of a long search.
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(5)
            child.kill()
            child.wait()

        return Connection(child.stdout, child.stdin, release)

    @staticmethod
    def tcp(port: int, host: str = "127.0.0.1", timeout: float | None = None) -> Connection:
        """Connects to a Playact that was given `--port`. An answer that is `timeout` seconds late closes the line."""
        link = socket.create_connection((host, port), timeout)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return Connection(link.makefile("rb"), link.makefile("wb"), link.close)

    def ask(self, request: Mapping[str, object]) -> Json:
        """Sends any request, and returns its answer."""
        line = json.dumps(request, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
        if self._outgoing.closed:
            raise ConnectionError("the connection to Playact is closed")
        try:
            self._outgoing.write(line)
            self._outgoing.flush()
            reply = self._incoming.readline()
            if not reply.endswith(b"\n"):
                raise ConnectionError("Playact has gone; if it could not start, it said why on standard error")
        except BaseException:
            # An answer that was not read would be taken for that of the next request.
            self.close()
            raise
        answer: Json = json.loads(reply)
        if "error" in answer:
            raise PlayactError(answer["error"])
        return answer

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._outgoing.close()
        self._incoming.close()
        self._release()


class _Client:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def close(self) -> None:
        self.connection.close()

    def __enter__(self: _Self) -> _Self:  # noqa: PYI019 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Session(_Client):
    def save(self) -> str:
        """Text to keep in the game's own save."""
        return str(self.connection.ask({"save": {}})["saved"])

    def restore(self, saved: str) -> None:
        """Goes on from a save of the same content, exactly as it would have."""
        self.connection.ask({"restore": saved})


def _actors(actors: Actors | None) -> str | list[Id] | None:
    if isinstance(actors, str):
        raise TypeError(f"actors are a list of ids or a condition: [{actors!r}] or Matching({actors!r})")
    if isinstance(actors, Matching):
        return actors.condition
    return None if actors is None else list(actors)


class Runtime(_Session):
    """Runs agents, over `playact serve LIBRARY`. All agents decide on one state a tick."""

    def start(self, goal: str, actors: Actors, name: str = "main") -> None:
        """Starts an agent on a goal such as `Harvest()`, in place of any agent of that name."""
        self.connection.ask({"start": {"name": name, "goal": goal, "actors": _actors(actors)}})

    def change(self, goal: str | None = None, actors: Actors | None = None, name: str = "main") -> None:
        """Gives an agent another goal, other actors, or both. With other actors alone it keeps its progress."""
        self.connection.ask({"change": _given(name=name, goal=goal, actors=_actors(actors))})

    def stop(self, name: str = "main") -> None:
        """Removes an agent. The next decision cancels its actions."""
        self.connection.ask({"stop": {"name": name}})

    def tick(self, tick: Tick) -> Decision:
        """Takes in one moment. Call it when an action ends or the state changes; more often does no harm."""
        return Decision.from_json(self.connection.ask(tick.to_json()))

    def agents(self) -> dict[str, Agent]:
        """By name. One that has finished stays until it is stopped."""
        agents = self.connection.ask({"inspect": {}})["agents"]
        return {name: Agent(it["status"], it.get("failure")) for name, it in agents.items()}

    def why(self, actor: Id) -> str:
        """Why an actor is doing what it does. The wording is for people, and may change."""
        return str(self.connection.ask({"why": {"actor": actor}})["why"])

    def goal_tree(self, name: str = "main") -> str:
        """An agent's live goal tree, a line for each goal and step."""
        return str(self.connection.ask({"why": {"name": name}})["why"])


class Troupe(_Session):
    """Runs characters, over `playact serve CAST`. Each takes its role in the first tick whose state has it."""

    def tick(self, tick: Tick, views: Mapping[Id, View] | None = None) -> Decision:
        """A character who has a view goes by that, and the others by the tick."""
        seen = {str(actor): view.to_json() for actor, view in (views or {}).items()}
        return Decision.from_json(self.connection.ask({**tick.to_json(), "views": seen}))

    def cast(
        self,
        actor: Id,
        role: str,
        options: Mapping[str, Value] | None = None,
        motives: Mapping[str, float] | None = None,
    ) -> None:
        """Gives an actor a role from the next tick on, with its options and where its motives start."""
        part = {"actor": actor, "role": role, "options": dict(options or {}), "motives": dict(motives or {})}
        self.connection.ask({"cast": part})

    def dismiss(self, actor: Id) -> None:
        self.connection.ask({"dismiss": {"actor": actor}})

    def take_over(self, actor: Id) -> None:
        """Leaves a character to the game, as for a cut scene."""
        self.connection.ask({"take_over": {"actor": actor}})

    def hand_back(self, actor: Id) -> None:
        self.connection.ask({"hand_back": {"actor": actor}})

    def restart(self) -> None:
        """Begins again as the cast's file has it. Time may then start again."""
        self.connection.ask({"start": {}})

    def characters(self, actor: Id | None = None) -> list[Character]:
        """All, or only that one."""
        characters = self.connection.ask({"inspect": _given(actor=actor)})["characters"]
        return [Character(it["actor"], it["role"], it["behaviors"], it["motives"]) for it in characters]

    def why(self, actor: Id) -> str:
        """Explains a character, from its role and motives down to its action."""
        return str(self.connection.ask({"why": {"actor": actor}})["why"])


class Mediator(_Session):
    """Keeps a story's ending within reach, over `playact serve STORY`. All connections to it share the story."""

    def attempt(self, action: str, now: float) -> Verdict | None:
        """Rules on a player's action without any search. None means undecided: ask again in the next frame."""
        answer = self.connection.ask({"attempt": {"action": action, "now": now}})
        return None if answer["ruling"] is None else Verdict(answer["ruling"], answer["happened"])

    def decide(self, action: str) -> Verdict:
        return self.decide_together([action])[0][1]

    def decide_together(self, actions: Iterable[str]) -> list[tuple[str, Verdict]]:
        """Settles actions that were tried at the same time, in the order in which their players joined."""
        rulings = self.connection.ask({"together": list(actions)})["rulings"]
        return [(it["action"], Verdict(it["ruling"], it["happened"])) for it in rulings]

    def join(self, character: str) -> None:
        """Makes a character a player, until it leaves or this connection ends."""
        self.connection.ask({"join": character})

    def leave(self, character: str) -> None:
        self.connection.ask({"leave": character})

    def observe(self, action: str) -> None:
        """Takes in an action that has happened: a character's step, or one that nothing stops."""
        self.connection.ask({"observe": action})

    def observe_fact(self, fact: str, holds: bool) -> None:
        self.connection.ask({"observe_fact": {"fact": fact, "holds": holds}})

    def alternatives(self, count: int) -> list[list[str]]:
        """Up to `count` different plans, of which the first is the present one."""
        return list(self.connection.ask({"alternatives": count})["alternatives"])

    def follow(self, steps: Iterable[str]) -> None:
        self.connection.ask({"follow": list(steps)})

    def standing(self, wait: bool = False) -> StoryStanding:
        """With `wait`, it first searches for a plan if one is wanted."""
        it = self.connection.ask({"replan" if wait else "inspect": {}})
        return StoryStanding(it["plan"], it["cues"], it["choices"], it["players"], it["reasons"], it["failure"])


class DramaManager(_Session):
    """Follows one story, over `playact serve DRAMA`, and after each plot point picks an action or none."""

    def report(self, point: str) -> Direction:
        return Direction.from_json(self.connection.ask({"happened": point}))

    def observe(self, state: State) -> Direction:
        """Takes in every plot point whose `when` holds in this state, and then decides once."""
        return Direction.from_json(self.connection.ask({"state": state.to_json()}))

    def relent(self) -> Direction:
        """Lifts one denial. Call it when the player has long made no progress."""
        return Direction.from_json(self.connection.ask({"relent": True}))

    def restart(self) -> None:
        self.connection.ask({"restart": True})

    def standing(self) -> Direction:
        """What is available and denied now. Nothing is decided."""
        return Direction.from_json(self.connection.ask({"inspect": {}}))

    def story(self) -> list[str]:
        """The plot points so far, in order."""
        return list(self.connection.ask({"inspect": {}})["story"])


class Recorder(_Client):
    """Records demonstrations, over `playact record`."""

    def begin(self, game: str, about: str | None = None) -> None:
        """Begins another trace, in which time starts again. The first needs none if `--game` was given."""
        self.connection.ask(_given(format="playact-trace/1", game=game, about=about))

    def record(self, tick: Tick, actions: Iterable[Action] = (), image: str | None = None) -> str:
        """Records a moment and the actions chosen in it, and returns the trace's file.

        Record the moments without actions too: they teach when to wait. `image` is a screenshot's path, from the
        trace's folder.
        """
        entry = {**tick.to_json(), "actions": [action.to_json() for action in actions], **_given(image=image)}
        return str(self.connection.ask(entry)["trace"])
