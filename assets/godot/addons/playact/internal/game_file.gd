extends RefCounted
## Keeps the game file up to date with the recorder's goals, the controls that characters read and
## the orders that were given. Whatever else is in the file stays.

const World := preload("world.gd")
const Names := preload("names.gd")
const Controls := preload("controls.gd")

var name: String
## The goal that a whole level is played for.
var root: String
var _world: World
var _path: String
var _goals: Array[Dictionary] = []
var _orders: Dictionary[String, Dictionary] = {}
## The controls' revision when the file was last brought up to date, or -1 if it is due.
var _revision := -1


func _init(world: World, folder: String, goals: Dictionary[String, String]) -> void:
	_world = world
	var title: String = ProjectSettings.get_setting("application/config/name")
	name = Names.identifier(title.to_snake_case()) if title else "game"
	_path = folder.path_join(name + ".game.json")
	for signature in goals:
		_add_goal(signature, goals[signature])
	if not root:
		_add_goal("Play()", "")


## Null if there is no such goal.
func parameters_of(goal: String) -> Variant:
	var found := _named(_goals, goal)
	return found.params if found else null


## The channel of each action that has one.
func channels() -> Dictionary:
	var found := {}
	for control in _world.controls.all():
		found[control.name] = control.channel
	for action: Dictionary in _read().get("actions", []):
		found[action.name] = str(action.get("channel", ""))
	return found


func note_order(action: String, arguments: Dictionary) -> void:
	if _orders.has(action):
		return
	var params := []
	for key: Variant in arguments:
		params.append({"name": str(key), "type": _type_of(arguments[key])})
	_orders[action] = {"name": action, "params": params}
	_revision = -1


func update() -> void:
	if _revision == _world.controls.revision:
		return
	_revision = _world.controls.revision
	var game := _read()
	if game.is_empty():
		return
	var before := JSON.stringify(game)
	var actions: Array = game.get_or_add("actions", [])
	for control in _world.controls.all():
		if not _named(actions, control.name):
			actions.append(_describe(control))
		if control.type != Controls.Type.TAP:
			_named(actions, control.name).get_or_add("held", true)
	for order: Dictionary in _orders.values():
		if not _named(actions, order.name):
			actions.append(order)
	var goals: Array = game.get_or_add("goals", [])
	for goal in _goals:
		var stored := _named(goals, goal.name)
		if not stored:
			goals.append(goal)
			continue
		stored.erase("success")
		stored.erase("ongoing")
		if stored.get("params", []).size() != goal.params.size():
			stored.erase("params")
		stored.merge(goal)
	game.format = "playact-game/2"
	game.root = root
	if JSON.stringify(game) != before:
		_write(JSON.stringify(game, "  ", false) + "\n")


func _add_goal(signature: String, condition: String) -> void:
	var goal := {"name": signature.get_slice("(", 0).strip_edges(), "params": []}
	var inside := signature.get_slice("(", 1).get_slice(")", 0) if "(" in signature else ""
	for param in inside.strip_edges().split(",", false):
		var type := param.get_slice(":", 1).strip_edges() if ":" in param else "entity"
		goal.params.append({"name": param.get_slice(":", 0).strip_edges(), "type": type})
	goal.merge({"success": condition} if condition.strip_edges() else {"ongoing": true})
	_goals.append(goal)
	if not root and goal.params.is_empty():
		root = goal.name + "()"


## Empty if the file is there and cannot be used. It is then left alone.
func _read() -> Dictionary:
	if not FileAccess.file_exists(_path):
		return {"format": "", "name": name}
	var text := FileAccess.get_file_as_string(_path)
	return JSON.parse_string(text) if _is_valid(text, "is left as it is") else {}


func _write(text: String) -> void:
	if not _is_valid(text, "cannot be made from the recorder's goals and the orders"):
		return
	DirAccess.make_dir_recursive_absolute(_path.get_base_dir())
	var file := FileAccess.open(_path + ".tmp", FileAccess.WRITE)
	var is_stored := file and file.store_string(text)
	file = null
	if not is_stored or DirAccess.rename_absolute(_path + ".tmp", _path) != OK:
		_world.log_error("%s: cannot write the game file" % _path)


func _is_valid(text: String, consequence: String) -> bool:
	var session: RefCounted = ClassDB.instantiate(&"PlayactNativeSession")
	var error: String = session.check_game(text)
	if error:
		_world.log_error("%s %s: %s" % [_path, consequence, error])
	return error.is_empty()


static func _describe(control: Controls.Entry) -> Dictionary:
	var params := []
	for parameter: String in control.parameters():
		params.append({"name": parameter, "type": "number", "range": [-1, 1]})
	return {"name": control.name, "params": params, "channel": control.channel}


static func _type_of(value: Variant) -> String:
	match typeof(value):
		TYPE_OBJECT, TYPE_NIL:
			return "entity"
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I:
			return "position"
		TYPE_INT, TYPE_FLOAT:
			return "number"
		TYPE_BOOL:
			return "boolean"
	return "text"


static func _named(items: Array, wanted: String) -> Dictionary:
	for item: Dictionary in items:
		if item.name == wanted:
			return item
	return {}
