import pytest
from playact import Entity, State, Tick
from playact.project import Project, run
from playact.py_trees import PursueGoal
from py_trees.behaviours import Failure, Running
from py_trees.common import Status
from py_trees.composites import Selector


class Garden:
    def __init__(self):
        self.time, self.is_picked, self.ended, self.told = 0, False, {}, []

    def observe(self):
        self.time += 1
        ended, self.ended = self.ended, {}
        plant = Entity("bean", "plant", attributes={"picked": self.is_picked})
        return Tick(self.time, State([Entity("ann", "farmer"), plant]), ended)

    def act(self, decision):
        self.told += [f"cancel {actor}" for actor in decision.cancel] + [action.name for action in decision.actions]


@pytest.fixture
def runtime(tmp_path):
    crop = [{"name": "crop", "type": "entity"}]
    goals = [{"name": "Tend", "params": crop, "success": "crop.picked"}, {"name": "Hide"}]
    project = Project(tmp_path / "farm", [{"name": "Pick", "params": crop}, {"name": "Duck"}], goals)
    (tmp_path / "script.txt").write_text(
        "script 2 for farm\nbehavior Tend(crop)\n  Pick(crop)\nbehavior Hide()\n  Duck()\n"
    )
    run("apply", tmp_path / "script.txt", project.library, "--game", project.game_file)
    with project.serve() as runtime:
        yield runtime


def leaf(runtime, garden, goal):
    return PursueGoal("leaf", runtime, goal, ["ann"], garden.observe, garden.act)


def test_it_runs_until_its_goal_is_met(runtime):
    garden = Garden()
    tend = leaf(runtime, garden, lambda: "Tend(bean)")
    tend.tick_once()
    tend.tick_once()
    assert (tend.status, garden.told) == (Status.RUNNING, ["Pick"])
    garden.is_picked, garden.ended = True, {"ann": True}
    tend.tick_once()
    assert (tend.status, garden.told) == (Status.SUCCESS, ["Pick"])


def test_it_fails_with_a_reason(runtime):
    garden = Garden()
    tend = leaf(runtime, garden, "Tend(bean)")
    for _ in range(20):
        tend.tick_once()
        garden.ended = {"ann": False}
        if tend.status != Status.RUNNING:
            break
    assert tend.status == Status.FAILURE
    assert "Pick" in tend.feedback_message


@pytest.mark.parametrize(("is_leaf", "told"), [(False, ["Pick", "cancel ann"]), (True, ["Pick", "Duck"])])
def test_an_interrupted_leaf_cancels_only_what_nothing_replaced(runtime, is_leaf, told):
    garden = Garden()
    tree = Selector("root", memory=False, children=[Failure("calm"), leaf(runtime, garden, "Tend(bean)")])
    tree.tick_once()
    tree.replace_child(tree.children[0], leaf(runtime, garden, "Hide()") if is_leaf else Running("alarm"))
    tree.tick_once()
    assert garden.told == told
