@tool
class_name PlayactEntity
extends Node
## Makes its parent one of the things that Playact sees.
##
## The parent's position is always reported. Tick the other properties that a player goes by.

const Names := preload("internal/names.gd")
const World := preload("internal/world.gd")
const _TICK_PREFIX := "report/"
const _RESERVED: PackedStringArray = ["id", "kind", "x", "y", "z", "position"]
const _COMMON: PackedStringArray = ["visible", "velocity", "linear_velocity", "angular_velocity"]

## What sort of thing it is, such as [code]coin[/code]. If empty, it is the name of the parent's
## scene file, or else of its script, or else its own name without digits.
@export var kind: String
## If empty, it is the parent's name, or a numbered one if that was taken. Set it on a node that
## you spawn again when you restore a save.
@export var id: String:
	set(value):
		var was_in_state := _world != null
		if was_in_state:
			_leave()
		id = value
		_is_id_chosen = true
		if was_in_state:
			_join()
## While this is off, the entity is not in the state.
@export var enabled := true:
	set(value):
		var was := enabled
		enabled = value
		if was and not value:
			_leave()
		elif value and not was and is_inside_tree():
			_join()
## Reports the way that the parent faces, as [code]heading[/code]. An agent always does.
@export var heading := false
## The parent's properties to report. One can also be a method without parameters, or a path such
## as [code]stats:health[/code]. They are read when the node enters the tree.
@export var properties: PackedStringArray

## Null while it is not in the state.
var _world: World
## The game set the id. A duplicate of a node also gets an id that Playact gave.
var _is_id_chosen := false


func _enter_tree() -> void:
	_join()


func _exit_tree() -> void:
	_leave()


## The kind that it is reported as.
func get_kind() -> String:
	if kind:
		return kind
	var parent := get_parent()
	var script := parent.get_script() as Script
	var found := ""
	if parent.scene_file_path:
		found = parent.scene_file_path.get_file().get_basename()
	elif script and script.resource_path and not script.resource_path.contains("::"):
		found = script.resource_path.get_file().get_basename()
	elif not parent.name.begins_with("@"):
		found = String(parent.name).rstrip("0123456789_ ")
	return Names.identifier((found if found else parent.get_class()).to_snake_case())


func _join() -> void:
	if Engine.is_editor_hint():
		return
	get_parent().set_meta(&"playact_entity", true)
	var world := World.current()
	if not enabled or not world or not world.add_entity(self):
		return
	_world = world
	var readable := PackedStringArray()
	for property in properties:
		var problem := _problem_with(property)
		if problem:
			world.log_error("%s: %s" % [get_parent().get_path(), problem])
		elif property not in readable:
			readable.append(property)
	world.scene.add(get_parent(), id, get_kind(), readable, _has_heading())


func _leave() -> void:
	if is_instance_valid(_world):
		_world.remove_entity(self)
	_world = null


func _has_heading() -> bool:
	return heading and "heading" not in properties


func _problem_with(property: String) -> String:
	var parent := get_parent()
	var first := property.get_slice(":", 0)
	if property in _RESERVED:
		return '"%s" is left out, since Playact uses that name itself' % property
	if first in parent or parent.has_method(first):
		return ""
	# In the editor, a node has only the exported variables of its script.
	if Engine.is_editor_hint() and first in _script_variables():
		return ""
	return 'it has no property or method called "%s"' % first


func _script_variables() -> PackedStringArray:
	var names := PackedStringArray()
	var script := get_parent().get_script() as Script
	for property: Dictionary in script.get_script_property_list() if script else []:
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.name not in _RESERVED:
			names.append(property.name)
	return names


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	for property in properties:
		var problem := _problem_with(property)
		if problem:
			warnings.append(problem)
	return warnings


# The inspector has a tick box for each of the parent's variables.
func _get_property_list() -> Array[Dictionary]:
	var boxes: Array[Dictionary] = []
	if not Engine.is_editor_hint() or not get_parent():
		return boxes
	var names := Array(_COMMON).filter(func(it: String) -> bool: return it in get_parent())
	names.append_array(_script_variables())
	for own: String in names:
		boxes.append(
			{"name": _TICK_PREFIX + own, "type": TYPE_BOOL, "usage": PROPERTY_USAGE_EDITOR}
		)
	return boxes


func _get(box: StringName) -> Variant:
	if not box.begins_with(_TICK_PREFIX):
		return null
	return box.trim_prefix(_TICK_PREFIX) in properties


func _set(box: StringName, ticked: Variant) -> bool:
	if not box.begins_with(_TICK_PREFIX):
		return false
	var property := box.trim_prefix(_TICK_PREFIX)
	var changed := properties.duplicate()
	changed.erase(property)
	if ticked:
		changed.append(property)
	properties = changed
	return true
