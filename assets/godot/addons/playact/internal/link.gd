extends "driver.gd"
## Lends the recorder's agents to whatever listens on its port: the window, or a command that
## scores, practises or serves a library.
##
## While an answer is late, the tree is paused and frames go on being drawn.

const Connection := preload("connection.gd")

enum Mode { OFF, GREETING, REFUSED, RECORDING, RUNNING, TAKEN_OVER }

const MODES: Dictionary[String, Mode] = {
	"recording": Mode.RECORDING, "running": Mode.RUNNING, "taken_over": Mode.TAKEN_OVER
}
## How long a frame waits for an answer. Without a display there is nothing else to do.
const WAIT_USEC := 8_000
const HEADLESS_WAIT_USEC := 100_000
## How many physics frames a new level may take to bring a recorder.
const LEVEL_PATIENCE := 600

var _connection := Connection.new()
var _mode := Mode.OFF
## Whether Playact says which level to play.
var _has_levels := false
var _port := -1
var _is_headless := DisplayServer.get_name() == "headless"
## Null between levels.
var _writer: RefCounted
var _time := 0
## The agents that Playact has been told of, and those whose goals it is still to be told.
var _told: Dictionary[String, bool] = {}
var _untold: Dictionary[String, bool] = {}
var _finished: Dictionary[String, bool] = {}
var _has_had_agent := false
## The ends of whatever was under way when a person took over or handed back.
var _interrupted: Array[Dictionary] = []
## The scene that is loaded again for each level.
var _level_scene: String
## The last answer, and the mode that it named.
var _answer: Dictionary
var _wanted := Mode.OFF


func _init(world: World) -> void:
	_world = world
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--playact-port="):
			_port = argument.get_slice("=", 1).to_int()


func why(_id: String) -> String:
	return "It is played over the connection. Ask in Playact's window."


## Takes over an agent that has come or changed, if it is one to be lent.
func claim(agent: PlayactAgent) -> bool:
	if _mode < Mode.RECORDING or not _world.recorder or not _world.recorder.has_subject(agent):
		return false
	agent._set_driver(self if _decides() else null)
	agents[agent.id] = agent
	_untold[agent.id] = true
	return true


## Called when the frame begins, even if the game has paused itself.
func before_state() -> void:
	if _mode < Mode.RECORDING:
		_greet()
	if not _has_levels:
		return
	if _writer and _world.get_tree().paused:
		end_level(false)
	if not _writer:
		await _next_level()


## Waits for the answers that are due, and follows the mode that they name.
func settle() -> void:
	if _mode < Mode.RECORDING:
		return
	await _wait()
	var is_due := _wanted != _mode if _writer else not _has_levels
	if is_due and _mode != Mode.OFF and _world.recorder:
		_enter(_wanted)


## Sends the state that has just been read, unless a person plays, and carries out the answer.
func after_state() -> void:
	if not _writer or not _world.recorder:
		return
	_tell_agents()
	if not _decides():
		return
	send_entry({"ended": _take_ended()})
	await _wait()
	if _has_levels and _writer:
		var is_over := _has_had_agent and _finished.has_all(_told.keys())
		if is_over or _time >= _world.recorder.time_limit * Engine.physics_ticks_per_second:
			end_level(false)


func send_entry(extras: Dictionary) -> void:
	if not _writer:
		return
	if _interrupted:
		extras.ended = _interrupted + extras.get("ended", [])
		_interrupted = []
	var entry: Dictionary = _writer.entry(_world.scene, _time, JSON.stringify(extras, "", false))
	_time += 1
	if entry.has("error"):
		_world.log_error("a frame cannot be sent: " + entry.error)
	else:
		_connection.send(entry.line)


## If the level `is_closing`, its last state has been read and not yet sent.
func end_level(is_closing: bool) -> void:
	if not _writer:
		return
	if is_closing and _decides():
		send_entry({})
	_writer = null
	if _has_levels:
		var score: Variant = _world.recorder.evaluate_score()
		_send({"result": {} if score == null else {"score": score}})
	else:
		for id in _told:
			_send({"stop": {"name": id}})
	_told.clear()


## The game is quitting. A socket that is closed with answers unread may lose its last lines.
func close() -> void:
	var deadline := Time.get_ticks_usec() + HEADLESS_WAIT_USEC
	while _connection.unanswered > 0 and _connection.receive(deadline) != null:
		pass
	_connection.close()


func _decides() -> bool:
	return _mode == Mode.RUNNING


func _send(request: Dictionary) -> void:
	_connection.send(JSON.stringify(request) + "\n")


# The window names its mode in every answer, and `serve` names none. Whatever hands out levels
# refuses everything until one is asked for.
func _greet() -> void:
	if _mode == Mode.OFF:
		var port := _port if _port >= 0 or not _world.recorder else _world.recorder.port
		if port > 0 and _world.recorder and _connection.reach(port):
			_mode = Mode.GREETING
			_send({"inspect": {}})
		return
	var answer: Variant = _connection.receive(0)
	if not _connection.is_open():
		_connection.close()
		_mode = Mode.OFF
	elif answer == null or _mode == Mode.REFUSED:
		return
	elif answer.has("error") and "next" in answer.error:
		_has_levels = true
		_wanted = Mode.RUNNING
		_mode = _wanted
	elif answer.has("error"):
		_world.log_error("the program on Playact's port cannot be used: " + answer.error)
		_mode = Mode.REFUSED
	elif answer.get("mode") == "paused":
		_send({"inspect": {}})
	else:
		_wanted = MODES.get(answer.get("mode", "running"), Mode.RUNNING)
		_mode = _wanted


func _enter(mode: Mode) -> void:
	var recorder := _world.recorder
	_mode = mode
	var is_new_level := _writer == null
	if is_new_level:
		_writer = ClassDB.instantiate(&"PlayactNativeWriter")
		_time = 0
		agents.clear()
		_finished.clear()
		_has_had_agent = false
		_ended.clear()
		recorder.game_file.update()
		channels = recorder.game_file.channels()
		if mode == Mode.RECORDING:
			_send({"format": "playact-trace/2", "game": recorder.game_file.name})
	recorder.set_demonstrating(not _decides())
	for agent in recorder.subjects():
		var was_told := _told.has(agent.id) and not _untold.has(agent.id)
		claim(agent)
		if was_told:
			_untold.erase(agent.id)
	if not is_new_level:
		for id in agents:
			_interrupted.append({"actor": id, "ok": true})


func _tell_agents() -> void:
	for id: String in _told.keys():
		if not _world.entities.has(id):
			_told.erase(id)
			agents.erase(id)
			_send({"stop": {"name": id}})
	for id in _untold:
		if _mode != Mode.RECORDING and _world.entities.has(id):
			var goal := agents[id].goal if agents[id].goal else _world.recorder.game_file.root
			_send(
				{"change" if _told.has(id) else "start": {"name": id, "goal": goal, "actors": [id]}}
			)
			_told[id] = true
			_has_had_agent = true
			_finished.erase(id)
	_untold.clear()


## Takes in every answer that is due. The game is paused for as long as that takes.
func _wait() -> void:
	var tree := _world.get_tree()
	var has_paused := false
	while true:
		var deadline := Time.get_ticks_usec() + (HEADLESS_WAIT_USEC if _is_headless else WAIT_USEC)
		while _connection.unanswered > 0:
			var answer: Variant = _connection.receive(deadline)
			if answer == null:
				break
			_take_in(answer)
		if _connection.unanswered == 0 or not _connection.is_open():
			break
		has_paused = has_paused or not tree.paused
		tree.paused = true
		await _world.resumed
	if has_paused:
		tree.paused = false
	if not _connection.is_open() and not _answer.has("done"):
		push_error("Playact: the connection was lost, so the game goes on by itself")
		_disconnect(1)


func _take_in(answer: Dictionary) -> void:
	_answer = answer
	_wanted = MODES.get(answer.get("mode", ""), _wanted)
	if answer.has("error"):
		_world.log_error("a line was refused: %s" % answer.error)
	if not _writer or not answer.has("actions"):
		return
	var decision := {
		"cancel": answer.get("cancel", []), "release": [], "actions": [], "finished": []
	}
	for release: Dictionary in answer.get("release", []):
		decision.release.append([release.actor, release.name])
	for action: Dictionary in answer.actions:
		decision.actions.append([action.actor, action.name, _world.decode(action.args)])
	var standings: Dictionary = answer.get("agents", {})
	for id: String in standings:
		if standings[id].status != "running" and not _finished.has(id):
			_finished[id] = true
			var has_succeeded: bool = standings[id].status == "succeeded"
			decision.finished.append([id, has_succeeded, standings[id].get("failure", "")])
	for id: String in agents.keys():
		if not is_instance_valid(agents[id]) or not agents[id]._world:
			agents.erase(id)
	_carry_out(decision)


func _next_level() -> void:
	var tree := _world.get_tree()
	if not _level_scene and tree.current_scene:
		_level_scene = tree.current_scene.scene_file_path
	if not _level_scene:
		_world.log_error("levels cannot be played, since the current scene is not from a file")
		_disconnect(1)
		return
	tree.paused = true
	_send({"next": {}})
	await _wait()
	if not _has_levels or not _answer.has("level"):
		tree.paused = false
		if _has_levels:
			_disconnect(0 if _answer.has("done") else 1)
		return
	# The game may have asked for a change of scene itself, which must not come after this one.
	await _world.resumed
	Playact.level = int(_answer.level)
	seed(Playact.level)
	tree.change_scene_to_file(_level_scene)
	await _world.resumed
	while not tree.current_scene:
		await _world.resumed
	tree.paused = false
	for _frame in LEVEL_PATIENCE:
		if _world.recorder:
			_enter(_wanted)
			return
		await _world.resumed
	_world.log_error("%s: the scene has no PlayactRecorder when it is loaded" % _level_scene)
	_disconnect(1)


## Gives the agents back. A game without a display that was there for levels quits.
func _disconnect(exit_code: int) -> void:
	if _has_levels and _is_headless:
		_world.get_tree().quit(exit_code)
	_connection.close()
	_mode = Mode.OFF
	_has_levels = false
	_writer = null
	_answer = {}
	_level_scene = ""
	Playact.level = -1
	_told.clear()
	agents.clear()
	if _world.recorder:
		_world.recorder.set_demonstrating(false)
		for agent in _world.recorder.subjects():
			_world.note_changed(agent)
