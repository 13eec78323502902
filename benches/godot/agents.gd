extends SceneTree
## 200 farmers pick 300 plants, which ripen again. Each behavior is played by a library and by
## GDScript that was written for it, and whole frames are timed. The argument after `--` is the
## folder that has the libraries. It exits with 1 if a library misses its target.

enum Way { ORDERS, STEERING, WALKING }

const FARMERS := 200
const PLANTS := 300
const SIDE := 2000.0
const SPEED := 1.6
const REACH := 8.0
const RIPENING := 90
const WARM_UP := 60
const FRAMES := 300
const ROUNDS := 3


class Plant:
	extends Node2D

	var ripe := true


class Farm:
	extends Node

	var plants: Array[Plant] = []
	var picked := 0
	var _frame := 0
	var _ripening: Dictionary[int, Array] = {}
	var _by_cell: Dictionary[Vector2i, Plant] = {}

	func _physics_process(_delta: float) -> void:
		_frame += 1
		for plant: Plant in _ripening.get(_frame, []):
			plant.ripe = true
		_ripening.erase(_frame)

	func plant_at(place: Vector2) -> Plant:
		return _by_cell.get(Vector2i(place / (4 * REACH)))

	func sow(plant: Plant) -> void:
		while not plant.position or plant_at(plant.position):
			var cell := (Vector2(randf(), randf()) * SIDE / (4 * REACH)).floor()
			plant.position = (cell + Vector2(0.5, 0.5)) * 4 * REACH
		_by_cell[Vector2i(plant.position / (4 * REACH))] = plant
		plants.append(plant)
		add_child(plant)

	func pick(plant: Plant) -> void:
		if plant and plant.ripe:
			plant.ripe = false
			picked += 1
			_ripening.get_or_add(_frame + RIPENING, []).append(plant)

	func nearest_ripe(place: Vector2) -> Plant:
		var nearest: Plant = null
		var least := INF
		for plant in plants:
			if plant.ripe:
				var distance := place.distance_squared_to(plant.position)
				if distance < least:
					least = distance
					nearest = plant
		return nearest


class Farmer:
	extends Node2D

	var farm: Farm
	var way: Way
	## Null where the behavior is written by hand.
	var agent: PlayactAgent
	var target: Plant

	func _physics_process(_delta: float) -> void:
		if agent and way != Way.ORDERS:
			position += agent.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * SPEED
			farm.pick(farm.plant_at(position))
			return
		if not agent and (way == Way.STEERING or not target):
			target = farm.nearest_ripe(position)
		if not target:
			return
		position = position.move_toward(target.position, SPEED)
		if way != Way.ORDERS:
			farm.pick(farm.plant_at(position))
		if position.distance_to(target.position) <= REACH:
			farm.pick(target)
			target = null
			if agent:
				agent.finish()

	func begin(_action: String, arguments: Dictionary) -> void:
		target = arguments.plant


func _initialize() -> void:
	print("behavior  interval  by hand us  library us  ratio  picked by hand  by the library")
	var met := [
		await _compare(Way.STEERING, 1),
		await _compare(Way.ORDERS, 1),
		await _compare(Way.ORDERS, 15),
		await _compare(Way.WALKING, 1),
	]
	print("target: a ratio of at most 1")
	quit(1 if false in met else 0)


## Prints the quickest of a few rounds for each, and says whether the library was no slower.
func _compare(way: Way, interval: int) -> bool:
	Playact.interval = interval
	var name: String = Way.keys()[way].to_lower()
	var library := OS.get_cmdline_user_args()[0].path_join(name + ".library.json")
	var by_hand := Vector2.INF
	var learned := Vector2.INF
	for _round in ROUNDS:
		by_hand = by_hand.min(await _play(way, ""))
		learned = learned.min(await _play(way, library))
	var ratio := learned.x / by_hand.x
	var row := [name, interval, by_hand.x, learned.x, ratio, by_hand.y, learned.y]
	print("%-8s %9d %11d %11d %6.2f %15d %15d" % row)
	return ratio <= 1.0 and learned.y >= 0.8 * by_hand.y


## Gives the microseconds of a frame, and how many plants were picked.
func _play(way: Way, library: String) -> Vector2:
	await process_frame
	seed(1)
	var farm := Farm.new()
	for _plant in PLANTS:
		var plant := Plant.new()
		if library:
			var entity := PlayactEntity.new()
			entity.kind = "plant"
			entity.properties = ["ripe"]
			plant.add_child(entity)
		farm.sow(plant)
	for _farmer in FARMERS:
		farm.add_child(_farmer_of(farm, way, library))
	root.add_child(farm)
	for _frame in WARM_UP:
		await process_frame
	var began := Time.get_ticks_usec()
	for _frame in FRAMES:
		await process_frame
	var result := Vector2(float(Time.get_ticks_usec() - began) / FRAMES, farm.picked)
	farm.free()
	return result


func _farmer_of(farm: Farm, way: Way, library: String) -> Farmer:
	var farmer := Farmer.new()
	farmer.farm = farm
	farmer.way = way
	farmer.position = Vector2(randf(), randf()) * SIDE
	if library:
		farmer.agent = PlayactAgent.new()
		farmer.agent.kind = "farmer"
		farmer.agent.library = library
		if way == Way.ORDERS:
			farmer.agent.action_started.connect(farmer.begin)
		farmer.add_child(farmer.agent)
	return farmer
