class_name Level
extends Node2D
## A random town. When every parcel has been delivered, another begins.

const SIZE := Vector2i(21, 14)
const PARCELS := 5
const COLOURS: Array[Color] = [Color.INDIAN_RED, Color.STEEL_BLUE, Color.SEA_GREEN]

var seconds := 0.0

@onready var walls: TileMapLayer = $Walls
@onready var courier: Courier = $Courier


func _ready() -> void:
	var free := _build_walls()
	free.shuffle()
	courier.position = walls.map_to_local(free.pop_back())
	var houses: Array[House] = []
	for colour in COLOURS:
		var house: House = preload("house.tscn").instantiate()
		house.colour = colour
		house.position = walls.map_to_local(free.pop_back())
		houses.append(house)
		add_child(house, true)
	for _number in PARCELS:
		var parcel: Parcel = preload("parcel.tscn").instantiate()
		parcel.address = houses.pick_random()
		parcel.position = walls.map_to_local(free.pop_back())
		add_child(parcel, true)


func _physics_process(delta: float) -> void:
	seconds += delta
	if courier.delivered == PARCELS:
		get_tree().reload_current_scene.call_deferred()


func parcels_a_minute() -> float:
	return courier.delivered * 60.0 / seconds


## Gives the cells that are left free. No two walls touch, so all of those can be reached.
func _build_walls() -> Array[Vector2i]:
	var inside := Rect2i(Vector2i.ZERO, SIZE).grow(-1)
	var blocks: Array[Rect2i] = []
	for _attempt in 14:
		var length := randi_range(2, 5)
		var size := Vector2i(length, 1) if randf() < 0.5 else Vector2i(1, length)
		var block := Rect2i(Vector2i(randi() % SIZE.x, randi() % SIZE.y), size)
		if inside.grow(-1).encloses(block) and not blocks.any(block.grow(1).intersects):
			blocks.append(block)
	var free: Array[Vector2i] = []
	for y in SIZE.y:
		for x in SIZE.x:
			var cell := Vector2i(x, y)
			var is_wall := blocks.any(func(block: Rect2i) -> bool: return block.has_point(cell))
			if is_wall or not inside.has_point(cell):
				walls.set_cell(cell, 0, Vector2i.ZERO)
			else:
				free.append(cell)
	return free
