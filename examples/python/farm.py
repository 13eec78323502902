"""A farm that is played by a script, learned from, and then played by Playact on a field that it has not seen.

From the top of the source: PYTHONPATH=assets/bindings python3 examples/python/farm.py PLAYACT EMPTY_FOLDER
"""

import math
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playact import (
    Action,
    Connection,
    DramaManager,
    Entity,
    Event,
    Matching,
    Mediator,
    PlayactError,
    Recorder,
    Release,
    Runtime,
    State,
    Tick,
    Troupe,
    View,
    goal,
)

GAME, CAST = Path("examples/farm/farm.game.json"), Path("examples/farm/farm.cast.json")
NAMES = ["kale", "żółta dynia", "大根", 'pea "early"', "свёкла", "yam, red", "🌽", "leek"]
YARD = Path("examples/farm/yard.library.json")
FARMER = 7


@dataclass
class Plant:
    name: str
    position: tuple[float, float]
    size: float
    dry: bool
    picked: bool = False


class Field:
    """A dry plant needs one and a half times its size in water before it can be picked."""

    def __init__(self, level: int, plants: int) -> None:
        self.time, self.farmer = 0.0, (0.0, 0.0)
        self.ended: dict[str | int, bool] = {}
        self.plants: list[Plant] = []
        for n, name in enumerate(NAMES[:plants]):
            position = ((n * 7 + level * 5) % 13 + 0.5, (n * n * 3 + level) % 11)
            self.plants.append(Plant(name, position, size=1 + (n + level * 3) / 4, dry=(n + level) % 2 == 0))

    def tick(self) -> Tick:
        plants = [
            Entity(it.name, "plant", it.position, {"size": it.size, "dry": it.dry, "picked": it.picked})
            for it in self.plants
        ]
        ended, self.ended = self.ended, {}
        return Tick(self.time, State([Entity(FARMER, "farmer", self.farmer), *plants]), ended)

    def steps_to(self, plant: Plant) -> float:
        return abs(plant.position[0] - self.farmer[0]) + abs(plant.position[1] - self.farmer[1])

    def carry_out(self, action: Action) -> None:
        plant = next(it for it in self.plants if it.name == action.args["plant"])
        self.time, self.farmer = self.time + 1 + self.steps_to(plant), plant.position
        if action.name == "Water":
            expect(plant.dry and math.isclose(action.args["litres"], plant.size * 1.5), f"{action} to fit {plant}")
            plant.dry = False
        else:
            expect(not plant.dry, f"{plant} to be watered first")
            plant.picked = True
        self.ended[action.actor] = True

    def demonstrated(self) -> Action | None:
        """Stands in for a player."""
        plant = min((it for it in self.plants if not it.picked), key=self.steps_to, default=None)
        if plant is None:
            return None
        goals = ["Harvest()", goal("Tend", plant.name)]
        if plant.dry:
            return Action(FARMER, "Water", {"plant": plant.name, "litres": plant.size * 1.5}, goals)
        return Action(FARMER, "Pick", {"plant": plant.name}, goals)


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"expected {what}")


def expect_error(kind: type[Exception], call: Callable[[], object]) -> None:
    try:
        call()
    except kind as error:
        print(f"refused, as it should be: {error}")
    else:
        sys.exit(f"expected a {kind.__name__}")


def record(recorder: Recorder, level: int) -> str:
    recorder.begin("farm", about=f"level {level}")
    field = Field(level, 5)
    expect_error(PlayactError, lambda: recorder.record(field.tick(), [Action(FARMER, "Dance")]))
    while action := field.demonstrated():
        recorder.record(field.tick(), [action])
        field.carry_out(action)
    return recorder.record(field.tick())


def play(runtime: Runtime, successor: Runtime) -> None:
    """After the first action, the successor goes on from a save."""
    field = Field(4, 8)
    expect_error(PlayactError, lambda: runtime.start("Plough()", [FARMER]))
    runtime.start("Harvest()", Matching('kind == "farmer"'))
    runtime.change(actors=[FARMER])
    decision = runtime.tick(field.tick())
    expect("Harvest" in runtime.why(FARMER) and "Tend" in runtime.goal_tree(), "explanations")
    successor.restore(runtime.save())
    while decision.actions:
        print(decision.actions[0])
        expect(decision.actions[0].actor == FARMER, "a number as the id")
        field.carry_out(decision.actions[0])
        decision = successor.tick(field.tick())
    expect(decision.status == "succeeded" and all(it.picked for it in field.plants), "a whole harvest")
    expect(successor.agents()["main"].status == "succeeded", "a finished agent")
    runtime.stop()
    expect(runtime.tick(Tick(1, State(changes=True))).cancel == [FARMER], "a stopped agent's action to be cancelled")


def play_keys(runtime: Runtime) -> None:
    """The farmer walks and waves at once, on two channels."""
    farmer, crow = Entity(FARMER, "farmer", (0, 0)), Entity("crow", "crow", (5, 5))
    runtime.start("Guard()", [FARMER])
    both = runtime.tick(Tick(0, State([farmer, crow]))).actions
    expect({it.name for it in both} == {"Right", "Wave"}, "two keys")
    again = runtime.tick(Tick(1, State([farmer, crow]), ended_actions={(FARMER, "Wave"): True})).actions
    expect([it.name for it in again] == ["Wave"], "only the key that ended to be given again")
    expect(runtime.tick(Tick(2, State([farmer]))).release == [Release(FARMER, "Wave")], "one key to be let go")


def play_cast(troupe: Troupe) -> None:
    tick = Field(4, 8).tick()
    troupe.cast(FARMER, "Farmer", {"crop": "大根"}, {"worry": 30.5})
    decision = troupe.tick(Tick(0, State()), {FARMER: View(tick.state, [Event("Dawn")])})
    expect(decision.actions[0].args["plant"] == "大根", "the farmer to tend the crop that he sees")
    expect([it.event for it in decision.happenings] == ["role", "start"], "a role and a behavior")
    expect(troupe.characters(FARMER)[0].motives == {"worry": 30.5} and "Tend" in troupe.why(FARMER), "a character")
    troupe.take_over(FARMER)
    troupe.hand_back(FARMER)
    troupe.dismiss(FARMER)
    troupe.tick(Tick(1, tick.state))
    expect(not troupe.characters(), "nobody left")
    troupe.restart()


def play_drama(manager: DramaManager) -> None:
    direction = manager.observe(State([Entity("hero", "person"), Entity("key", "prop", None, {"holder": "hero"})]))
    expect(direction.happened == manager.story() == ["get_key"], "a plot point from the state")
    while direction.quality is None:
        direction = manager.report(direction.available[0]) if direction.available else manager.relent()
    expect(0 < direction.quality <= 1, "an ending with a quality")
    manager.restart()
    expect("get_key" in manager.standing().available, "a new story")


def play_story(mediator: Mediator) -> None:
    mediator.join("ambrose")
    walks = ["(walk ambrose library dining_room)", "(walk julian hall dining_room)"]
    expect([it.happened for _, it in mediator.decide_together(walks)] == walks[::-1], "the first player first")
    expect(mediator.decide(walks[0]).ruling == "impossible", "no second walk")
    mediator.leave("ambrose")
    plans = mediator.alternatives(2)
    mediator.follow(plans[1])
    standing = mediator.standing()
    expect(standing.plan == plans[1] and standing.players == ["julian"], "another story")
    mediator.observe(standing.cues[0])


@contextmanager
def listening(program: str, *arguments: str | Path) -> Iterator[int]:
    """Runs a server on a free port."""
    with subprocess.Popen([program, *arguments, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield int(server.stdout.readline().rpartition(":")[2])
        finally:
            server.terminate()


def main(program: str, folder: Path) -> None:
    def spawn(*arguments: str | Path) -> Connection:
        return Connection.spawn(*arguments, program=program)

    expect_error(ValueError, Entity("bean", "plant", attributes={"kind": "runner"}).to_json)
    library, cast = folder / "farm.library.json", folder / "farm.cast.json"
    recording: list[str | Path] = ["record", "--game", GAME, "-o", folder / "day.trace.jsonl"]
    with Recorder(spawn(*recording)) as recorder:
        traces = [record(recorder, level) for level in (1, 2)]
    with listening(program, *recording) as port, Recorder(Connection.tcp(port)) as recorder:
        traces.append(record(recorder, 3))
    subprocess.run([program, "learn", "--game", GAME, *traces, "-o", library], check=True)
    subprocess.run([program, "cast", "export", CAST, "--library", library, "-o", cast], check=True)

    with (
        listening(program, "serve", library) as port,
        Runtime(spawn("serve", library)) as runtime,
        Runtime(Connection.tcp(port)) as successor,
    ):
        play(runtime, successor)
    expect_error(ConnectionError, runtime.save)
    with Runtime(spawn("serve", YARD)) as runtime:
        play_keys(runtime)
    with Troupe(spawn("serve", cast)) as troupe:
        play_cast(troupe)
    with Mediator(spawn("serve", "assets/stories/mystery/mystery.story.json")) as mediator:
        play_story(mediator)
    with DramaManager(spawn("serve", "dungeon-small", "--policy", "none")) as manager:
        play_drama(manager)
    print("All is as expected.")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
