extends Node
## Runs first in each physics frame: reads the state, has the libraries decide, and records.
##
## It adds itself to the tree when the first entity appears. Time is counted in physics frames.

const World := preload("world.gd")
const Controls := preload("controls.gd")
const Grid := preload("grid.gd")
const Link := preload("link.gd")
const LocalDriver := preload("local_driver.gd")
const SAVE_FORMAT := "playact-godot-save/1"

## Emitted at the start of each physics frame in which a step is still waiting.
signal resumed

static var _current: World
static var _has_failed := false

var scene: RefCounted = ClassDB.instantiate(&"PlayactNativeScene")
var controls := Controls.new()
var grid := Grid.new(scene)
var recorder: PlayactRecorder
## Null until there is a recorder, and in a release build.
var link: Link
var entities: Dictionary[String, PlayactEntity] = {}
## The agents that have read a person's input.
var readers: Dictionary[PlayactAgent, bool] = {}

var _time := 0
## By the library's path.
var _drivers: Dictionary[String, LocalDriver] = {}
## The agents whose library, goal or role has changed since the last step.
var _changed: Dictionary[PlayactAgent, bool] = {}
## The ids that were taken from names in this level, and the last number of each kind.
var _names: Dictionary[String, bool] = {}
var _numbers: Dictionary[String, int] = {}
var _to_restore: Dictionary
var _is_stepping := false


## Null if the native extension is missing. The game can then still be played by a person.
static func current() -> World:
	if is_instance_valid(_current):
		return _current
	if not ClassDB.class_exists(&"PlayactNativeScene"):
		if not _has_failed:
			push_error("Playact: " + PlayactLibrary.NO_EXTENSION)
		_has_failed = true
		return null
	_current = World.new()
	_current.name = "PlayactWorld"
	_current.process_mode = Node.PROCESS_MODE_ALWAYS
	_current.process_physics_priority = -1_000_000
	(Engine.get_main_loop() as SceneTree).root.add_child.call_deferred(
		_current, false, INTERNAL_MODE_FRONT
	)
	return _current


func _physics_process(_delta: float) -> void:
	if _is_stepping:
		resumed.emit()
		return
	_is_stepping = true
	await _step()
	_is_stepping = false


func _exit_tree() -> void:
	if link:
		link.close()


# It returns within the frame, unless Playact's answer is late. The link then pauses the tree.
func _step() -> void:
	if link:
		await link.before_state()
	if get_tree().paused or entities.is_empty() or not grid.update():
		return
	if recorder:
		recorder.end_entry()
	elif Playact.interval > 1 and _time % Playact.interval != 0 and not _to_restore:
		_time += 1
		return
	if link:
		await link.settle()
	_assign_drivers()
	scene.gather(false)
	if _to_restore:
		_restore_now()
	for driver: LocalDriver in _drivers.values():
		driver.tick(_time)
	_time += 1
	if recorder:
		recorder.begin_entry()
	if link:
		await link.after_state()


## Logs a message as an error, unless it has been logged before.
func log_error(message: String) -> void:
	scene.log_error(message)


## Gives the entity an id, and says whether it can be added.
func add_entity(entity: PlayactEntity) -> bool:
	var parent := entity.get_parent()
	for other: Node in parent.get_children():
		if other != entity and other is PlayactEntity and other._world:
			log_error("%s has two entity nodes; an agent is one too" % parent.get_path())
			return false
	if entities.is_empty():
		_begin_level()
	var holder: PlayactEntity = entities.get(entity.id)
	if holder and holder._is_id_chosen:
		log_error('%s: the id "%s" is taken, so it gets another' % [parent.get_path(), entity.id])
	if holder or not entity.id:
		entity.id = _new_id(parent.name, entity.get_kind())
		entity._is_id_chosen = false
	entities[entity.id] = entity
	grid.note_body(parent)
	return true


func remove_entity(entity: PlayactEntity) -> void:
	entities.erase(entity.id)
	scene.remove(entity.id)
	if entity is PlayactAgent:
		_changed.erase(entity)
		readers.erase(entity)


func note_changed(agent: PlayactAgent) -> void:
	_changed[agent] = true


func set_recorder(new: PlayactRecorder) -> void:
	recorder = new
	if new and not link and OS.is_debug_build():
		link = Link.new(self)


## Values as the line protocol has them. Those that cannot be sent are logged and left out.
func encode(values: Dictionary, what: String) -> Dictionary:
	var encoded := {}
	for key: Variant in values:
		var json: String = scene.encode(values[key], '%s, "%s"' % [what, key])
		if json:
			encoded[str(key)] = JSON.parse_string(json)
	return encoded


func decode(values: Dictionary) -> Dictionary:
	return scene.decode(JSON.stringify(values, "", false, true))


func save() -> String:
	var drivers := {}
	for path in _drivers:
		if not _drivers[path].error:
			drivers[path] = _drivers[path].save()
	var saved := {"format": SAVE_FORMAT, "time": _time, "numbers": _numbers, "libraries": drivers}
	return JSON.stringify(saved, "", false, true)


func restore(text: String) -> void:
	var json := JSON.new()
	var saved: Dictionary = json.data if json.parse(text) == OK and json.data is Dictionary else {}
	if saved.get("format") == SAVE_FORMAT and saved.has_all(["time", "numbers", "libraries"]):
		_to_restore = saved
	else:
		log_error("cannot restore: the text is not from Playact.save()")


func _restore_now() -> void:
	var saved := _to_restore
	_to_restore = {}
	_time = int(saved.time)
	for kind: String in saved.numbers:
		_numbers[kind] = maxi(_numbers.get(kind, 0), int(saved.numbers[kind]))
	for path: String in _drivers.keys():
		var driver := _drivers[path]
		if saved.libraries.has(path):
			var error := driver.restore(saved.libraries[path])
			if not error:
				continue
			log_error("%s: cannot restore, so its agents start afresh: %s" % [path, error])
		# Its own time may be later than the save's.
		_drivers.erase(path)
		for agent: PlayactAgent in driver.agents.values():
			agent._set_driver(null)
			note_changed(agent)
	_assign_drivers()


func _begin_level() -> void:
	_time = 0
	_drivers.clear()
	_names.clear()
	_numbers.clear()
	grid.begin_level()


func _new_id(node_name: String, kind: String) -> String:
	var id := node_name
	while id.begins_with("@") or _names.has(id) or entities.has(id):
		_numbers[kind] = _numbers.get(kind, 0) + 1
		id = "%s_%d" % [kind, _numbers[kind]]
	if id == node_name:
		_names[id] = true
	return id


func _assign_drivers() -> void:
	while _changed:
		var agent: PlayactAgent
		for first in _changed:
			agent = first
			break
		_changed.erase(agent)
		if link and link.claim(agent):
			continue
		var path := ResourceUID.ensure_path(agent.library)
		if path and not _drivers.has(path):
			_drivers[path] = LocalDriver.new(self, path)
		var driver: LocalDriver = _drivers.get(path)
		agent._set_driver(driver)
		# A handler of its signals may have removed it.
		if driver and is_instance_valid(agent) and agent._world:
			driver.start(agent)
