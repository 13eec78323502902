extends RefCounted
## Decides the size and the origin of Playact's cells, and reports the blocked ones.

const CELL_2D := 32.0
const CELL_3D := 1.0

var _scene: RefCounted
var _walls: Array[PlayactWalls] = []
var _is_3d := false
var _is_stale := true
## The cell that Playact knows as [0, 0]. It is chosen once in a level, so that nothing jumps.
var _corner: Variant = null


func _init(scene: RefCounted) -> void:
	_scene = scene


func begin_level() -> void:
	_is_3d = false
	_corner = null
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
		_corner = null


func invalidate() -> void:
	_is_stale = true


## Measures the walls if they have changed. False while those of a new level cannot be measured.
func update() -> bool:
	if not _is_stale:
		return true
	if not _walls.all(func(walls: PlayactWalls) -> bool: return walls._is_measurable()):
		return _corner != null
	_is_stale = false
	var layout := Rect2(Vector2.ZERO, Vector2.ONE * (CELL_3D if _is_3d else CELL_2D))
	if _walls:
		layout = _walls[0]._first_cell(layout.size)
	var blocked: Dictionary[Vector2i, bool] = {}
	for walls in _walls:
		walls._measure(layout, blocked)
	var room := _enclosure(blocked)
	if _corner == null:
		_corner = room.position
	var corner: Vector2i = _corner
	var cells: Array[Vector2i] = []
	for cell in blocked:
		cells.append(cell - corner)
	_scene.set_space(layout.position + Vector2(corner) * layout.size, layout.size, _is_3d)
	_scene.set_walls(cells, room.size if room.position == corner else Vector2i.ZERO)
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
