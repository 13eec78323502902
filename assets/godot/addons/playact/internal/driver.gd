@abstract
extends RefCounted
## What decides for some agents: a library in this process, or Playact over a connection.

const World := preload("world.gd")

## The agents that it decides for, by id.
var agents: Dictionary[String, PlayactAgent] = {}
## The channel of each action that has one.
var channels: Dictionary = {}
var _world: World
var _ended: Array[Dictionary] = []
## The actions that were started by the last decision, each as [actor, name, arguments].
var _started: Array = []

@abstract func why(id: String) -> String


func remove(agent: PlayactAgent) -> void:
	agents.erase(agent.id)


func note_end(id: String, action: String, ok: bool) -> void:
	_ended.append({"actor": id, "ok": ok, "only": action})


## The actions that have ended since the last call. A tap ends after one frame.
func _take_ended() -> Array[Dictionary]:
	for action: Array in _started:
		var agent: PlayactAgent = agents.get(action[0])
		if agent and _world.controls.is_tap(action[1]) and agent._doing.erase(action[1]):
			note_end(action[0], action[1], true)
	_started = []
	var ended := _ended
	_ended = []
	return ended


## Any signal's handler may remove an agent, so each is looked up when its turn comes.
func _carry_out(decision: Dictionary) -> void:
	for id: String in decision.get("cancel", []):
		if agents.has(id):
			agents[id]._cancel_all()
	for release: Array in decision.get("release", []):
		if agents.has(release[0]):
			agents[release[0]]._cancel(release[1])
	_started = decision.get("actions", [])
	for action: Array in _started:
		if agents.has(action[0]):
			agents[action[0]]._begin(action[1], action[2], channels)
	for end: Array in decision.get("finished", []):
		if agents.has(end[0]):
			agents[end[0]]._conclude(end[1], end[2])
