extends RefCounted
## Turns what a person presses and orders into the actions and the ends of a trace's entries.
##
## An entry has a frame's first state, and all that was done from then until the next frame.

const World := preload("world.gd")
const Controls := preload("controls.gd")

var _world: World
var _recorder: PlayactRecorder
var _goals: PackedStringArray
var _has_entry := false
var _ended: Array[Dictionary] = []
var _actions: Array[Dictionary] = []
## By actor and then by channel, the control that is down as [control, arguments].
var _down: Dictionary[String, Dictionary] = {}
## The keys that are down are recorded again, since they now serve other goals.
var _has_new_goals := false
## By actor, the orders and ends that are in no entry yet. An entry takes an end and then an order.
var _waiting: Dictionary[String, Array] = {}


func _init(world: World, recorder: PlayactRecorder, goals: PackedStringArray) -> void:
	_world = world
	_recorder = recorder
	_goals = goals


func set_goals(goals: PackedStringArray) -> void:
	_goals = goals
	_has_new_goals = true


func has_entry() -> bool:
	return _has_entry


func begin_entry() -> void:
	_has_entry = true
	for id in _waiting:
		var queue := _waiting[id]
		if queue and queue[0].has("ok"):
			_ended.append(queue.pop_front())
		for item: Dictionary in queue:
			item.erase("is_early")


func end_entry() -> Dictionary:
	for id: String in _waiting.keys():
		var queue := _waiting[id]
		var order := {}
		while queue and queue[0].has("name") and not queue[0].has("is_early"):
			order = queue.pop_front()
		if order:
			_actions.append(order)
		if queue.is_empty() or not _world.entities.has(id):
			_waiting.erase(id)
	var extras := {"ended": _ended, "actions": _actions}
	_ended = []
	_actions = []
	_has_entry = false
	return extras


func note_order(agent: PlayactAgent, action: String, arguments: Dictionary) -> void:
	var encoded := _world.encode(arguments, "the order %s is not recorded" % action)
	if encoded.size() < arguments.size():
		return
	var order := _action(agent.id, action, encoded)
	# An entry can name only the entities of its own state.
	for value: Variant in [agent.get_parent()] + arguments.values():
		if is_instance_valid(value) and _world.scene.is_new(value):
			order.is_early = true
	_waiting.get_or_add(agent.id, []).append(order)


func note_end(agent: PlayactAgent, action: String, ok: bool) -> void:
	_waiting.get_or_add(agent.id, []).append({"actor": agent.id, "ok": ok, "only": action})


## Compares what is pressed with what was, for each agent that has read a person's input.
func sample() -> void:
	if not _has_entry:
		return
	for agent in _world.readers:
		if not agent._driver and _recorder.has_subject(agent):
			if not _world.scene.is_new(agent.get_parent()):
				_sample(agent)
	_has_new_goals = false


func _sample(agent: PlayactAgent) -> void:
	var before: Dictionary = _down.get(agent.id, {})
	var now := {}
	for control: Controls.Entry in agent._read.values():
		var arguments: Variant = null if control.is_replaced else control.sample()
		if arguments == null:
			continue
		var kept: Array = before.get(control.channel, [null])
		# Of two keys on one channel, the one that is recorded stays until it is let go.
		if not now.has(control.channel) or kept[0] == control:
			now[control.channel] = [control, arguments]
	for channel: String in before:
		var control: Controls.Entry = before[channel][0]
		if not now.has(channel) or control.type == Controls.Type.TAP:
			_ended.append({"actor": agent.id, "ok": true, "only": control.name})
	for channel: String in now:
		var control: Controls.Entry = now[channel][0]
		if (
			now[channel] != before.get(channel, [])
			or control.type == Controls.Type.TAP
			or _has_new_goals
		):
			_actions.append(_action(agent.id, control.name, now[channel][1]))
	_down[agent.id] = now


func _action(actor: String, name: String, arguments: Dictionary) -> Dictionary:
	return {"actor": actor, "name": name, "args": arguments, "goals": _goals}
