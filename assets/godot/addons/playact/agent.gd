@tool
class_name PlayactAgent
extends PlayactEntity
## Makes its parent a character that a person or a library can play.
##
## Read the character's input from this node instead of from [Input]. Without a [member library]
## the answers are the person's. An agent is also an entity.

## An action has begun, by the library's decision or through [method order]. Entities among its
## arguments are nodes, and places are vectors. Call [method finish] when an order is over.
signal action_started(action: String, arguments: Dictionary)
## An action is no longer wanted, or is about to be replaced by another.
signal action_cancelled(action: String)
## The goal has been met.
signal succeeded
## The library has given up on the goal.
signal failed(reason: String)

const Controls := preload("internal/controls.gd")
const Driver := preload("internal/driver.gd")
## How far a library must push a stick for one of its directions to count as pressed.
const _DEAD_ZONE := 0.2

## The library or exported cast that plays the character.
@export_file("*.library.json", "*.cast.json") var library: String:
	set(value):
		library = value
		_changed()
## The goal to pursue, such as [code]Collect()[/code]. If empty, it is the library's top goal.
## Setting it starts the goal again. See also [method Playact.goal].
@export var goal: String:
	set(value):
		goal = value
		_changed()
## With a cast, the role to play. If empty, it is the part that the cast has for this id.
@export var role: String:
	set(value):
		role = value
		_changed()
## The role's options, by name. Set them before the role.
@export var options: Dictionary

## Who decides. Null while a person does.
var _driver: Driver
## The arguments of the actions under way, by the action's name.
var _doing: Dictionary[String, Dictionary] = {}
## The sticks among those as vectors, by their left actions. Each is worked out when it is first read.
var _sticks: Dictionary[StringName, Vector2] = {}
## The actions as they were before this frame's decision, and when that was taken.
var _before: Dictionary[String, Dictionary] = {}
var _physics_frame := -1
var _process_frame := -1
## The controls that the character has read, by name.
var _read: Dictionary[String, Controls.Entry] = {}


## As [method Input.get_vector]. It is recorded as a stick.
func get_vector(
	left: StringName, right: StringName, up: StringName, down: StringName, dead_zone := -1.0
) -> Vector2:
	if _sticks.has(left):
		return _sticks[left]
	if not _world:
		return Input.get_vector(left, right, up, down, dead_zone)
	var control := _world.controls.stick(left, right, up, down)
	var stick: Variant = _doing.get(control.name)
	if stick:
		var way := Vector2(Controls.Entry.axis_value(stick.x), Controls.Entry.axis_value(stick.y))
		_sticks[left] = way.limit_length()
		return _sticks[left]
	if _driver:
		return Vector2.ZERO
	_note(control).dead_zone = dead_zone
	return Input.get_vector(left, right, up, down, dead_zone)


## As [method Input.get_axis].
func get_axis(negative: StringName, positive: StringName) -> float:
	if _world:
		_note(_world.controls.axis(negative, positive))
	return get_action_strength(positive) - get_action_strength(negative)


## As [method Input.get_action_strength]. By itself, an action is recorded as up or down.
func get_action_strength(action: StringName) -> float:
	var control := _key(action, true)
	if not _is_decided(control):
		return Input.get_action_strength(action)
	return control.strength(action, _doing)


## As [method Input.is_action_pressed].
func is_action_pressed(action: StringName) -> bool:
	var control := _key(action, true)
	if not _is_decided(control):
		return Input.is_action_pressed(action)
	return control.strength(action, _doing) > _DEAD_ZONE


## As [method Input.is_action_just_pressed].
func is_action_just_pressed(action: StringName) -> bool:
	var control := _key(action, false)
	if not _is_decided(control):
		return Input.is_action_just_pressed(action)
	return _has_crossed(control, action, _before, _doing)


## As [method Input.is_action_just_released].
func is_action_just_released(action: StringName) -> bool:
	var control := _key(action, true)
	if not _is_decided(control):
		return Input.is_action_just_released(action)
	return _has_crossed(control, action, _doing, _before)


## Gives an order as the person who plays, such as [code]order("Water", {"plant": node})[/code].
## It is recorded, and emits [signal action_started]. It is ignored while a library plays.
func order(action: String, arguments: Dictionary = {}) -> void:
	if _driver:
		return
	if _world and _world.recorder:
		_world.recorder.note_order(self, action, arguments)
	_begin(action, arguments, {})


## Reports that the order under way is over, and whether it worked.
func finish(ok := true) -> void:
	for action: String in _doing.keys():
		if _world and _world.controls.has(action):
			continue
		_doing.erase(action)
		if _driver:
			_driver.note_end(id, action, ok)
		elif _world and _world.recorder:
			_world.recorder.note_end(self, action, ok)


## Whether a library decides now, here or in Playact's window.
func is_played_by_library() -> bool:
	return _driver != null


## Why the character does what it does, in words for a person.
func why() -> String:
	return _driver.why(id) if _driver else "No library plays it."


func _join() -> void:
	super()
	_changed()


func _leave() -> void:
	_set_driver(null)
	super()


func _has_heading() -> bool:
	return "heading" not in properties


func _changed() -> void:
	if _world:
		_world.note_changed(self)


func _note(control: Controls.Entry) -> Controls.Entry:
	if not _driver:
		_read[control.name] = control
		_world.readers[self] = true
	return control


func _key(action: StringName, is_held: bool) -> Controls.Entry:
	return _note(_world.controls.key(action, is_held)) if _world else null


# A person can also press the character's keys in Playact's window.
func _is_decided(control: Controls.Entry) -> bool:
	return _driver != null or (control != null and _doing.has(control.name))


func _has_crossed(
	control: Controls.Entry, action: StringName, up: Dictionary, down: Dictionary
) -> bool:
	var is_now := _process_frame == Engine.get_process_frames()
	if Engine.is_in_physics_frame():
		is_now = _physics_frame == Engine.get_physics_frames()
	return (
		is_now
		and control.strength(action, down) > _DEAD_ZONE
		and control.strength(action, up) <= _DEAD_ZONE
	)


func _set_driver(driver: Driver) -> void:
	if driver == _driver:
		return
	if _driver:
		_driver.remove(self)
	_driver = driver
	if is_inside_tree() and not get_parent().is_queued_for_deletion():
		_cancel_all()
	_doing.clear()
	_sticks.clear()


func _remember() -> void:
	if _physics_frame != Engine.get_physics_frames():
		_physics_frame = Engine.get_physics_frames()
		_process_frame = Engine.get_process_frames()
		_before = _doing.duplicate()


func _begin(action: String, arguments: Dictionary, channels: Dictionary) -> void:
	_remember()
	var channel: String = channels.get(action, "")
	for other: String in _doing.keys():
		if other != action and channels.get(other, "") == channel:
			_cancel(other)
	_doing[action] = arguments
	_sticks.clear()
	action_started.emit(action, arguments)


func _cancel(action: String) -> void:
	_remember()
	if _doing.erase(action):
		_sticks.clear()
		action_cancelled.emit(action)


func _cancel_all() -> void:
	for action: String in _doing.keys():
		_cancel(action)


func _conclude(has_succeeded: bool, reason: String) -> void:
	if has_succeeded:
		succeeded.emit()
	elif failed.has_connections():
		failed.emit(reason)
	else:
		push_warning("Playact: %s has given up: %s" % [id, reason])
