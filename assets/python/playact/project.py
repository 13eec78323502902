"""A project folder, laid out as the window expects it, and the commands that work on it."""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from . import Connection, Json, PlayactError, Recorder, Runtime, find_program

PlayLevel: TypeAlias = Callable[[Runtime, int], float]
"""Plays the level with this seed by asking the runtime, and returns its score."""

WINDOW_PORT = 7529


def run(*arguments: str | os.PathLike[str]) -> str:
    """Runs a command, and returns what it printed. Its notes and warnings go to our standard error."""
    done = subprocess.run([find_program(), *arguments], capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise PlayactError((done.stdout + done.stderr).strip())
    print(done.stderr, end="", file=sys.stderr)
    return done.stdout


def answer_levels(connection: Connection, play: PlayLevel) -> int:
    """Plays the levels that Scores or practice asks for, and returns how many there were."""
    played = 0
    while "level" in (answer := connection.ask({"next": {}})):
        connection.ask({"result": {"score": play(Runtime(connection), answer["level"])}})
        played += 1
    return played


class Project:
    """One game's file, traces and library. The game has the folder's name.

    `actions` and `goals` are as in a game file. They replace those of the same names, and whatever else is in the
    file stays.
    """

    def __init__(self, folder: str | os.PathLike[str], actions: Sequence[Json], goals: Sequence[Json]) -> None:
        self.folder = Path(folder).resolve()
        self.name = self.folder.name
        self.game_file = self.folder / f"{self.name}.game.json"
        self.traces = self.folder / "traces"
        self.library = self.folder / "behaviors" / f"{self.name}.library.json"
        self.traces.mkdir(parents=True, exist_ok=True)
        self.library.parent.mkdir(exist_ok=True)
        self._describe({"actions": actions, "goals": goals})

    def new_trace(self) -> Path:
        """The first numbered name that no trace has."""
        paths = (self.traces / f"{self.name}-{number}.trace.jsonl" for number in itertools.count(1))
        return next(path for path in paths if not path.exists())

    def record(self, trace: Path) -> Recorder:
        return Recorder(Connection.spawn("record", "--game", self.game_file, "-o", trace))

    def learn(self) -> None:
        """Learns from all the traces. Edits to the library are kept."""
        if not any(self.traces.glob("*.trace.jsonl")):
            raise PlayactError(f"{self.traces}: nothing has been recorded yet")
        run("learn", "--game", self.game_file, self.traces, "-o", self.library)

    def script(self) -> str:
        """The library as text."""
        return run("show", self._learned())

    def serve(self, seed: int = 0) -> Runtime:
        return Runtime(Connection.spawn("serve", self._learned(), "--seed", str(seed)))

    def practise(self, play: PlayLevel, games: int = 300, faithfulness: float = 0.5, seed: int = 0) -> str:
        """Improves the library in at most so many games, and returns the report of what changed."""
        options = ["--games", str(games), "--faithfulness", str(faithfulness), "--seed", str(seed), "--stdio"]
        command = [find_program(), "practice", str(self._learned()), str(self.traces), "-o", str(self.library)]
        with (
            tempfile.TemporaryFile("w+", encoding="utf-8") as report,
            subprocess.Popen(command + options, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=report) as child,
        ):
            assert child.stdin and child.stdout
            connection = Connection(child.stdout, child.stdin, child.wait)
            try:
                answer_levels(connection, play)
            except ConnectionError:
                if child.wait() == 0:
                    raise
            finally:
                connection.close()
            report.seek(0)
            if child.returncode:
                raise PlayactError(report.read().strip())
            return report.read()

    def _learned(self) -> Path:
        if not self.library.exists():
            raise PlayactError(f"{self.library}: nothing has been learned yet")
        return self.library

    def _describe(self, lists: Mapping[str, Sequence[Json]]) -> None:
        before = self.game_file.read_text("utf-8") if self.game_file.exists() else None
        if before is not None:
            run("check", self.game_file)
        game = json.loads(before or "{}") | {"format": "playact-game/2", "name": self.name}
        for field, items in lists.items():
            game[field] = list({it["name"]: it for it in [*game.get(field, []), *items]}.values())
        if before is not None and game == json.loads(before):
            return
        # A description that Playact refuses must not replace one that it accepts.
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            draft = Path(scratch, self.game_file.name)
            draft.write_text(json.dumps(game, indent=2, ensure_ascii=False) + "\n", "utf-8")
            run("check", draft)
            draft.replace(self.game_file)
