extends "driver.gd"
## One library or cast that runs in this process.

## Why the library cannot be played, if it cannot.
var error: String
var _path: String
var _session: RefCounted = ClassDB.instantiate(&"PlayactNativeSession")


func _init(world: World, path: String) -> void:
	_world = world
	_path = path
	var library := PlayactLibrary.find(path)
	error = library.error if library.error else _session.open(library.text, maxi(Playact.level, 0))
	channels = _session.channels()


func start(agent: PlayactAgent) -> void:
	agents[agent.id] = agent
	var refusal := error
	if not refusal:
		var options := _world.encode(agent.options, "an option of " + agent.id)
		refusal = _session.start(agent.id, agent.goal, agent.role, JSON.stringify(options))
	if refusal:
		_session.stop(agent.id)
		_world.log_error("%s: %s" % [_path, refusal])


func remove(agent: PlayactAgent) -> void:
	super(agent)
	_session.stop(agent.id)


func tick(time: int) -> void:
	var ended := _take_ended()
	if not _session.has_started():
		return
	var decision: Dictionary = _session.tick(_world.scene, time, JSON.stringify(ended))
	if decision.has("error"):
		_world.log_error("%s: %s" % [_path, decision.error])
	elif decision:
		_carry_out(decision)


func why(id: String) -> String:
	return _session.why(id)


func save() -> Dictionary:
	var doing := {}
	for id in agents:
		doing[id] = {}
		for action in agents[id]._doing:
			doing[id][action] = _world.encode(agents[id]._doing[action], "saving " + action)
	var started := _started.map(func(action: Array) -> Array: return action.slice(0, 2))
	return {"session": _session.save(), "doing": doing, "ended": _ended, "started": started}


## Gives an error, or an empty string.
func restore(saved: Dictionary) -> String:
	var restored: Dictionary = _session.restore(saved.session)
	if restored.has("error"):
		return restored.error
	_ended.assign(saved.ended)
	_started = saved.started
	for id: String in restored.ids:
		if not agents.has(id):
			_session.stop(id)
	for agent: PlayactAgent in agents.values():
		agent._cancel_all()
		if not saved.doing.has(agent.id):
			start(agent)
			continue
		# The game is told again, so that it need not save its characters' orders itself.
		var doing: Dictionary = saved.doing[agent.id]
		for action: String in doing:
			agent._begin(action, _world.decode(doing[action]), channels)
		agent._physics_frame = -1
		agent._process_frame = -1
	return ""
