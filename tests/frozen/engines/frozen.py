"""A game written from the first release's manual and the comments of its client.

It runs in tests/frozen/programs, and takes the program and a folder to write in.
"""

import sys

import playact as p

PROGRAM, FOLDER = sys.argv[1:]
ENTITIES = [p.Entity("ann", "farmer", position=(0, 0)), p.Entity("bean", "plant", attributes={"dry": True})]
FARM = p.State(ENTITIES, globals={"rain": 0}, size=(4, 4), blocked=[(3, 3)])
TICK = p.Tick(0, FARM, events=[p.Event("Crow", {"by": "ann"})])


def serve(*arguments: str) -> p.Connection:
    return p.Connection.spawn("serve", *arguments, program=PROGRAM)


def is_only_type_checked() -> None:
    p.Connection.tcp(port=7000, host="127.0.0.1", timeout=1).close()


with p.Runtime(serve("farm.library.json")) as runtime:
    runtime.start("Harvest()", p.Matching("mine"), name="a")
    runtime.change(goal=p.goal("Tend", "bean"), actors=["ann"], name="a")
    decision = runtime.tick(TICK)
    assert decision.actions == [p.Action("ann", "Water", {"plant": "bean"})]
    assert (decision.cancel, decision.status, decision.failure) == ([], "running", None)
    assert runtime.why("ann") and runtime.goal_tree("a")
    runtime.restore(runtime.save())
    assert runtime.tick(p.Tick(1, p.State(changes=True, gone=["crow"]), ended={"ann": True})).actions[0].name == "Pick"
    assert [(name, agent.status, agent.failure) for name, agent in runtime.agents().items()] == [("a", "running", None)]
    runtime.stop("a")
    try:
        runtime.connection.ask({"stop": {"name": "a"}})
    except p.PlayactError:
        runtime.close()
    else:
        sys.exit("expected a refusal")

with p.Troupe(serve("farm.cast.json")) as troupe:
    troupe.restart()
    it = troupe.tick(p.Tick(0, p.State()), views={"ann": p.View(FARM, [p.Event("Dawn")])}).happenings[-1]
    assert (it.time, it.actor, it.event, it.name, it.partner, it.outcome) == (0, "ann", "start", "Tend", None, None)
    [ann] = troupe.characters("ann")
    assert (ann.actor, ann.role, ann.behaviors, ann.motives) == ("ann", "Farmer", ["Tend"], {"worry": 20})
    assert troupe.why("ann")
    troupe.take_over("ann")
    troupe.hand_back("ann")
    troupe.cast("bob", "Farmer", options={"crop": "bean"}, motives={"worry": 1})
    troupe.dismiss("ann")
    troupe.tick(TICK)
    assert [character.actor for character in troupe.characters()] == ["bob"]

with p.DramaManager(serve("well.drama.json", "--policy", "well.policy.json")) as manager:
    direction = manager.observe(FARM)
    assert (direction.happened, direction.lapsed, direction.denied) == (["drought"], [], [])
    action = direction.action
    assert action and (action.name, action.does, action.point) == ("gossip", "cause", "rumour")
    assert (action.to, action.goal, action.actor) == (None, "Tend(bean)", "tom")
    assert manager.report("rumour").available == ["well"] and manager.relent().action is None
    assert manager.report("well").quality == manager.standing().quality == 1
    manager.restart()
    assert manager.story() == []

with p.Recorder(p.Connection.spawn("record", "-o", f"{FOLDER}/frozen.trace.jsonl", program=PROGRAM)) as recorder:
    recorder.begin("farm", about="a morning")
    shown = p.Action("ann", "Water", args={"plant": "bean"}, goals=["Tend(bean)"])
    assert recorder.record(TICK, [shown]).endswith("frozen.trace.jsonl")
