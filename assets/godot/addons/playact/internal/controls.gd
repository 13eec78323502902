extends RefCounted
## The keys, axes and sticks that characters have read, each under the name of its Playact action.

enum Type { TAP, KEY, AXIS, STICK }

const Names := preload("names.gd")
## What each axis of a stick has while two keys are down. Other values have two decimals.
const DIAGONAL := 0.707
const DIRECTIONS: Array[Array] = [
	["left", "right", "up", "down"],
	["left", "right", "forward", "back"],
	["left", "right", "forward", "backward"],
]
## Keys whose names differ only in opposite words share a channel, and so replace one another.
const OPPOSITES: Dictionary[String, String] = {
	"left": "sideways",
	"right": "sideways",
	"up": "vertical",
	"down": "vertical",
	"forward": "lengthwise",
	"back": "lengthwise",
	"backward": "lengthwise",
}


## One key, axis or stick. A tap is a key that is only ever asked whether it was just pressed.
class Entry:
	extends RefCounted

	var name: String
	var type: Type
	var channel: String
	## Its actions in the Input Map: one for a key, and otherwise negative and positive by axis.
	var actions: Array[StringName]
	var dead_zone := -1.0
	## Its actions have turned out to be parts of a larger control.
	var is_replaced := false

	## A library may combine a diagonal's value with any other, and means a key that is down.
	static func axis_value(value: float) -> float:
		return signf(value) if absf(value) == DIAGONAL else value

	func parameters() -> Array:
		return [[], [], ["value"], ["x", "y"]][type]

	## The arguments of what the person presses now, or null if that is nothing.
	func sample() -> Variant:
		match type:
			Type.STICK:
				var way := Input.get_vector(
					actions[0], actions[1], actions[2], actions[3], dead_zone
				)
				if way.abs().is_equal_approx(Vector2.ONE.normalized()):
					return {"x": signf(way.x) * DIAGONAL, "y": signf(way.y) * DIAGONAL}
				if way:
					return {"x": snappedf(way.x, 0.01), "y": snappedf(way.y, 0.01)}
			Type.AXIS:
				var value := Input.get_axis(actions[0], actions[1])
				if value:
					return {"value": snappedf(value, 0.01)}
			_:
				if Input.is_action_just_pressed(actions[0]):
					return {}
				if type == Type.KEY and Input.is_action_pressed(actions[0]):
					return {}
		return null

	## How far an Input Map action is pressed, given the arguments of the actions under way.
	func strength(action: StringName, doing: Dictionary) -> float:
		if not doing.has(name):
			return 0.0
		if type <= Type.KEY:
			return 1.0
		var index := actions.find(action)
		var value := axis_value(doing[name].get(parameters()[index >> 1], 0.0))
		return clampf(value if index & 1 else -value, 0.0, 1.0)


## Counts the changes, so that the game file is written only after one.
var revision := 0
var _by_action: Dictionary[StringName, Entry] = {}
var _by_name: Dictionary[String, Entry] = {}


func all() -> Array[Entry]:
	return _by_name.values()


func has(name: String) -> bool:
	return _by_name.has(name)


func is_tap(name: String) -> bool:
	return _by_name.has(name) and _by_name[name].type == Type.TAP


## The control that an action is, or is a part of.
func key(action: StringName, is_held: bool) -> Entry:
	var control: Entry = _by_action.get(action)
	if not control:
		control = _add(action, Type.TAP, [action])
		control.channel = _channel_of_key(action)
	if is_held and control.type == Type.TAP:
		control.type = Type.KEY
		revision += 1
		return _join_directions(action)
	return control


func axis(negative: StringName, positive: StringName) -> Entry:
	var control: Entry = _by_action.get(negative)
	if control and control.type >= Type.AXIS:
		return control
	var prefix := _common_prefix([negative, positive])
	var name := "%s_%s" % [negative, positive.trim_prefix(prefix)]
	_add(name, Type.AXIS, [negative, positive])
	return _join_directions(negative)


func stick(left: StringName, right: StringName, up: StringName, down: StringName) -> Entry:
	var control: Entry = _by_action.get(left)
	if control and control.type == Type.STICK:
		return control
	var actions: Array[StringName] = [left, right, up, down]
	var prefix := _common_prefix(actions)
	return _add(prefix + "stick" if prefix else "_".join(actions), Type.STICK, actions)


# Four keys for the four directions are one stick. Games slow a diagonal's two keys down, and a
# stick's values show that, so the effect of each can be learned.
func _join_directions(action: StringName) -> Entry:
	for words: Array in DIRECTIONS:
		for word: String in words:
			var at := action.to_lower().rfind(word)
			var found: Array[StringName] = []
			for other: String in words if at >= 0 else []:
				var name := action.left(at) + other + action.substr(at + word.length())
				for known in _by_action:
					if (
						known.nocasecmp_to(name) == 0
						and _by_action[known].type in [Type.KEY, Type.AXIS]
					):
						found.append(known)
			if found.size() == 4:
				return stick(found[0], found[1], found[2], found[3])
	return _by_action[action]


func _add(name: String, type: Type, actions: Array[StringName]) -> Entry:
	var control := Entry.new()
	control.name = Names.identifier(name.to_pascal_case())
	control.channel = control.name.to_snake_case()
	control.type = type
	control.actions = actions
	for action in actions:
		if _by_action.has(action):
			_by_action[action].is_replaced = true
			_by_name.erase(_by_action[action].name)
		_by_action[action] = control
	_by_name[control.name] = control
	revision += 1
	return control


static func _channel_of_key(action: StringName) -> String:
	var words := PackedStringArray()
	for word in action.to_snake_case().split("_"):
		words.append(OPPOSITES.get(word, word))
	return Names.identifier("_".join(words))


static func _common_prefix(actions: Array[StringName]) -> String:
	var prefix := actions[0].left(actions[0].rfind("_") + 1)
	var is_shared := actions.all(func(it: StringName) -> bool: return it.begins_with(prefix))
	return prefix if is_shared else ""
