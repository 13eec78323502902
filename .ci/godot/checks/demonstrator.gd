extends Node
## Plays the example by injecting input, with eight directions and a person's hesitations.

const DIRECTIONS: Dictionary[StringName, Vector2] = {
	&"move_left": Vector2.LEFT,
	&"move_right": Vector2.RIGHT,
	&"move_up": Vector2.UP,
	&"move_down": Vector2.DOWN,
}

var _level: Level
var _paths := AStarGrid2D.new()
var _random := RandomNumberGenerator.new()
var _target: Node2D
var _wait := 20


func _ready() -> void:
	process_physics_priority = -1
	_level = get_parent()
	_random.seed = hash(_level.courier.position)
	_paths.region = Rect2i(Vector2i.ZERO, Level.SIZE)
	_paths.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_paths.update()
	for cell in _level.walls.get_used_cells():
		_paths.set_point_solid(cell)


func _exit_tree() -> void:
	_steer(Vector2.ZERO)
	Input.action_release(&"use")


func _physics_process(_delta: float) -> void:
	_wait -= 1
	if _wait > 0:
		return
	Input.action_release(&"use")
	var courier := _level.courier
	if not is_instance_valid(_target):
		_target = courier.destination if courier.destination else _nearest_parcel()
	if not _target:
		return
	if courier.position.distance_to(_target.position) < Courier.REACH * 0.7:
		_steer(Vector2.ZERO)
		Input.action_press(&"use")
		_target = null
		_wait = _random.randi_range(5, 12)
		return
	var walls := _level.walls
	var path := _paths.get_id_path(
		walls.local_to_map(courier.position), walls.local_to_map(_target.position)
	)
	_steer(courier.position.direction_to(walls.map_to_local(path[mini(1, path.size() - 1)])))
	_wait = _random.randi_range(2, 5)


func _steer(way: Vector2) -> void:
	for action in DIRECTIONS:
		if way.dot(DIRECTIONS[action]) > 0.38:
			Input.action_press(action)
		else:
			Input.action_release(action)


func _nearest_parcel() -> Node2D:
	var here := _level.courier.position
	var nearest: Node2D = null
	for parcel: Node2D in get_tree().get_nodes_in_group(&"parcels"):
		if not nearest or here.distance_to(parcel.position) < here.distance_to(nearest.position):
			nearest = parcel
	return nearest
