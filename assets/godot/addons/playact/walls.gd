class_name PlayactWalls
extends Node
## Tells Playact where characters cannot walk, so that it finds a way round.
##
## The walls are the solid tiles and static collision shapes of its parent and everything under
## that. Under a [NavigationAgent2D] or [NavigationAgent3D], they are instead whatever is off that
## agent's navigation map.

const World := preload("internal/world.gd")
const _MOST_CELLS := 250_000
## The share of a cell that is tested, so that a wall does not block the cells that it only touches.
const _PROBE := 0.96
## How many physics frames a navigation map is waited for.
const _MAP_PATIENCE := 30

## The width of a cell, in pixels or metres. A character should be at most 0.6 as wide. Keep it
## the same in recording and in play. With 0, it is a tile's size, or else 32 pixels or 1 metre.
@export var cell_size := 0.0
## In 3D, the height at which walls are looked for. It should be above the floor.
@export var height := 0.5

var _world: World
var _changed_at := 0


func _enter_tree() -> void:
	_world = World.current()
	if not _world:
		return
	_world.grid.add(self)
	refresh()
	if _navigation_server():
		_navigation_server().map_changed.connect(_on_map_changed)


func _exit_tree() -> void:
	if is_instance_valid(_world):
		_world.grid.remove(self)
		if _navigation_server():
			_navigation_server().map_changed.disconnect(_on_map_changed)


## Measures the walls again. Call it after you change them, as when a door opens.
func refresh() -> void:
	_changed_at = Engine.get_physics_frames()
	if _world:
		_world.grid.invalidate()


func _on_map_changed(map: RID) -> void:
	if map == get_parent().get_navigation_map():
		_world.grid.invalidate()


func _navigation_server() -> Object:
	if get_parent() is NavigationAgent2D:
		return NavigationServer2D
	return NavigationServer3D if get_parent() is NavigationAgent3D else null


# The servers know of a new shape or region only after they have taken a step.
func _is_measurable() -> bool:
	var waited := Engine.get_physics_frames() - _changed_at
	if not _navigation_server():
		return waited >= 2
	return waited >= _MAP_PATIENCE or (waited >= 2 and _has_navigation())


## A cell of the grid, on the ground.
func _first_cell(usual_size: Vector2) -> Rect2:
	var cell := Rect2(Vector2.ZERO, usual_size)
	for node in _sources():
		if node is TileMapLayer and node.tile_set:
			cell = Rect2(
				node.global_position, Vector2(node.tile_set.tile_size) * node.global_scale.abs()
			)
			break
		if node is GridMap:
			cell = Rect2(_ground(node.global_position), _ground(node.cell_size))
			break
	return Rect2(cell.position, Vector2.ONE * cell_size) if cell_size > 0.0 else cell


func _measure(layout: Rect2, blocked: Dictionary[Vector2i, bool]) -> void:
	if _navigation_server():
		_measure_navigation(layout, blocked)
		return
	for node in _sources():
		if node is TileMapLayer and node.tile_set and node.enabled:
			for tile: Vector2i in node.get_used_cells():
				if _is_solid(node, tile):
					var size := Vector2(node.tile_set.tile_size)
					var rect := Rect2(node.map_to_local(tile) - size / 2, size)
					for cell in _cells(node.global_transform * rect, layout):
						blocked[cell] = true
			continue
		var body := _static_body(node)
		if body:
			var surface := _hollow_surface(node)
			var faces := surface.get_faces() if surface else PackedVector3Array()
			for cell in _cells(_footprint(node), layout):
				if blocked.has(cell):
					continue
				var centre := _centre(cell, layout)
				if _touches(body, cell, layout) or _encloses(node, surface, faces, centre):
					blocked[cell] = true


func _sources() -> Array[Node]:
	var nodes: Array[Node] = [get_parent()]
	nodes.append_array(get_parent().find_children("*", "", true, false))
	return nodes


# A game without physics has a layer of its own for its walls.
func _is_solid(layer: TileMapLayer, tile: Vector2i) -> bool:
	var physics_layers := layer.tile_set.get_physics_layers_count()
	if physics_layers == 0:
		return layer == get_parent()
	var data := layer.get_cell_tile_data(tile)
	for index in physics_layers if data and layer.collision_enabled else 0:
		if data.get_collision_polygons_count(index) > 0:
			return true
	return false


## The static body to which this node gives a shape, if it does. An entity is not a wall.
static func _static_body(node: Node) -> Node:
	var body := node
	if (
		node is CollisionShape2D
		or node is CollisionPolygon2D
		or node is CollisionShape3D
		or node is CollisionPolygon3D
	):
		body = node.get_parent()
		if not (body is StaticBody2D or body is StaticBody3D):
			return null
	elif not (node is GridMap or (node is CSGShape3D and node.is_root_shape())):
		return null
	return null if body.has_meta(&"playact_entity") else body


func _footprint(node: Node) -> Rect2:
	if node is CollisionShape2D:
		return node.global_transform * node.shape.get_rect() if node.shape else Rect2()
	if node is CollisionPolygon2D:
		return node.global_transform * _bounds(node.polygon)
	var box := AABB()
	if node is CollisionShape3D and node.shape:
		box = node.shape.get_debug_mesh().get_aabb()
	elif node is CollisionPolygon3D:
		var face := _bounds(node.polygon)
		box.position = Vector3(face.position.x, face.position.y, -node.depth / 2)
		box.size = Vector3(face.size.x, face.size.y, node.depth)
	elif node is CSGShape3D:
		box = node.get_aabb()
	elif node is GridMap:
		for cell: Vector3i in node.get_used_cells():
			box = box.merge(AABB(node.map_to_local(cell) - node.cell_size, node.cell_size * 2))
	box = node.global_transform * box
	var is_at_height := box.position.y <= height and height <= box.end.y
	return Rect2(_ground(box.position), _ground(box.size)) if is_at_height else Rect2()


func _touches(body: Node, cell: Vector2i, layout: Rect2) -> bool:
	var centre := _centre(cell, layout)
	var hits: Array[Dictionary]
	if body is Node2D:
		var query := PhysicsShapeQueryParameters2D.new()
		query.shape = RectangleShape2D.new()
		query.shape.size = layout.size * _PROBE
		query.transform = Transform2D(0.0, centre)
		hits = body.get_world_2d().direct_space_state.intersect_shape(query)
	else:
		var query := PhysicsShapeQueryParameters3D.new()
		query.shape = BoxShape3D.new()
		query.shape.size = Vector3(layout.size.x, 0.1, layout.size.y) * _PROBE
		query.transform = Transform3D(Basis(), Vector3(centre.x, height, centre.y))
		hits = body.get_world_3d().direct_space_state.intersect_shape(query)
	return hits.any(func(hit: Dictionary) -> bool: return hit.collider == body)


## Null unless the node collides only with its triangles.
static func _hollow_surface(node: Node) -> TriangleMesh:
	var faces := PackedVector3Array()
	if node is CSGShape3D and node.use_collision and node.get_meshes():
		faces = node.get_meshes()[1].get_faces()
	elif node is CollisionShape3D and node.shape is ConcavePolygonShape3D and not node.disabled:
		faces = node.shape.get_faces()
	var surface := TriangleMesh.new()
	return surface if faces and surface.create_from_faces(faces) else null


# Inside a wall, the first face overhead looks up. In a room, it is the ceiling and looks down.
func _encloses(
	node: Node, surface: TriangleMesh, faces: PackedVector3Array, centre: Vector2
) -> bool:
	if not surface:
		return false
	var inverse: Transform3D = node.global_transform.affine_inverse()
	var up := (inverse.basis * Vector3.UP).normalized()
	var hit := surface.intersect_ray(inverse * Vector3(centre.x, height, centre.y), up)
	if not hit:
		return false
	var corners := faces.slice(hit.face_index * 3, hit.face_index * 3 + 3)
	return Plane(corners[0], corners[1], corners[2]).normal.dot(up) > 0.0


func _has_navigation() -> bool:
	var server := _navigation_server()
	var map: RID = get_parent().get_navigation_map()
	var anywhere: Variant = Vector2.ZERO
	if server == NavigationServer3D:
		anywhere = Vector3.ZERO
	return (
		server.map_get_iteration_id(map) > 0
		and server.map_get_closest_point_owner(map, anywhere) in server.map_get_regions(map)
	)


func _measure_navigation(layout: Rect2, blocked: Dictionary[Vector2i, bool]) -> void:
	if not _has_navigation():
		_world.log_error("%s: its navigation map has no mesh" % get_parent().get_path())
		return
	var server := _navigation_server()
	var map: RID = get_parent().get_navigation_map()
	var corners := PackedVector2Array()
	for region: RID in server.map_get_regions(map):
		var bounds: Variant = server.region_get_bounds(region)
		corners.append_array([_ground(bounds.position), _ground(bounds.end)])
	for cell in _cells(_bounds(corners).grow(layout.size.x), layout):
		var centre := _centre(cell, layout)
		var point: Variant = centre
		if server == NavigationServer3D:
			point = Vector3(centre.x, height, centre.y)
		var nearest := _ground(server.map_get_closest_point(map, point))
		if nearest.distance_to(centre) > layout.size.x * 0.1:
			blocked[cell] = true


func _cells(area: Rect2, layout: Rect2) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	if not area.has_area():
		return cells
	var margin := Vector2.ONE * (1.0 - _PROBE) / 2
	var first := ((area.position - layout.position) / layout.size + margin).floor()
	var end := ((area.end - layout.position) / layout.size - margin).ceil()
	if (end.x - first.x) * (end.y - first.y) > _MOST_CELLS:
		_world.log_error(
			"%s: a wall covers over %d cells; raise cell_size" % [get_path(), _MOST_CELLS]
		)
		return cells
	for y in range(int(first.y), int(end.y)):
		for x in range(int(first.x), int(end.x)):
			cells.append(Vector2i(x, y))
	return cells


static func _centre(cell: Vector2i, layout: Rect2) -> Vector2:
	return layout.position + (Vector2(cell) + Vector2(0.5, 0.5)) * layout.size


static func _bounds(points: PackedVector2Array) -> Rect2:
	var bounds := Rect2(points[0], Vector2.ZERO) if points else Rect2()
	for point in points:
		bounds = bounds.expand(point)
	return bounds


static func _ground(vector: Variant) -> Vector2:
	return Vector2(vector.x, vector.z) if vector is Vector3 else vector
