extends RefCounted
## Decides the size and the origin of Playact's cells, and reports the blocked ones.

const CELL_2D := 32.0
const CELL_3D := 1.0

var _scene: RefCounted
var _walls: Array[PlayactWalls] = []
var _is_3d := false
## Cell [0, 0], on the ground.
var _layout: Rect2
var _is_stale := true
var _has_been_measured := false


func _init(scene: RefCounted) -> void:
	_scene = scene


func begin_level() -> void:
	_is_3d = false
	_has_been_measured = false
	_is_stale = true


func note_body(node: Node) -> void:
	if node is Node3D and not _is_3d:
		_is_3d = true
		_is_stale = true


func add(walls: PlayactWalls) -> void:
	_walls.append(walls)
	_is_stale = true


func remove(walls: PlayactWalls) -> void:
	_walls.erase(walls)
	_is_stale = true
	if _walls.is_empty():
		_has_been_measured = false


func invalidate() -> void:
	_is_stale = true


## Sets how places are converted, which is known before the walls can be measured.
func lay_out() -> void:
	if not _is_stale:
		return
	_layout = Rect2(Vector2.ZERO, Vector2.ONE * (CELL_3D if _is_3d else CELL_2D))
	if _walls:
		_layout = _walls[0]._first_cell(_layout.size)
	_scene.set_space(_layout.position, _layout.size, _is_3d)


## Measures the walls if they have changed. False while those of a new level cannot be measured.
func update() -> bool:
	if not _is_stale:
		return true
	if not _walls.all(func(walls: PlayactWalls) -> bool: return walls._is_measurable()):
		return _has_been_measured
	lay_out()
	_is_stale = false
	_has_been_measured = true
	var blocked: Dictionary[Vector2i, bool] = {}
	for walls in _walls:
		walls._measure(_layout, blocked)
	# A state's size counts from cell [0, 0].
	var room := _enclosure(blocked)
	_scene.set_walls(blocked.keys(), Vector2i.ZERO if room.position else room.size)
	return true


## The bounds of the cells if they form a closed outer wall, and otherwise an empty rectangle.
static func _enclosure(blocked: Dictionary[Vector2i, bool]) -> Rect2i:
	if blocked.is_empty():
		return Rect2i()
	var bounds := Rect2i(blocked.keys()[0], Vector2i.ONE)
	for cell in blocked:
		bounds = bounds.merge(Rect2i(cell, Vector2i.ONE))
	if bounds.size.x < 3 or bounds.size.y < 3:
		return Rect2i()
	var inside := bounds.grow(-1)
	var on_edge := blocked.keys().filter(
		func(cell: Vector2i) -> bool: return not inside.has_point(cell)
	)
	var is_closed := on_edge.size() == bounds.get_area() - inside.get_area()
	return bounds if is_closed and blocked.size() < bounds.get_area() else Rect2i()
