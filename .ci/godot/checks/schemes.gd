extends "check.gd"
## A game of collecting coins round a wall, with each common way of reading input. Each is recorded
## three times, learned, and played on levels that were not shown.

enum Scheme { STICK, AXES, KEYS, TAPS, STEPS, TANK, SOLID, ORDERS }

const CELL := 32.0
const SIDE := 12
const WALL := Rect2i(5, 3, 1, 6)
const COINS := 6
const MOST_FRAMES := 4000
const KEYS: Array[StringName] = [&"ui_left", &"ui_right", &"ui_up", &"ui_down"]


## It walks through walls, and counts the frames in which it does.
class Hero:
	extends Node

	var scheme: Scheme
	var at: Vector2
	var angle := 0.0
	var rest := 0
	var target: Node
	var frames_in_wall := 0
	var agent: PlayactAgent

	func _physics_process(_delta: float) -> void:
		at += _step()
		place(get_parent(), at)
		if scheme == Scheme.TANK:
			get_parent().rotation = angle
		frames_in_wall += int(Rect2(WALL).grow(-0.1).has_point(at))
		for coin in get_tree().get_nodes_in_group(&"coins"):
			var is_wanted := scheme != Scheme.ORDERS or coin == target
			if is_wanted and at.distance_to(coin.get_meta(&"at")) < 0.5:
				coin.free()
				agent.finish()

	static func place(body: Node, cells: Vector2) -> void:
		if body is Node3D:
			body.position = Vector3(cells.x, 0.5, cells.y)
		else:
			body.position = cells * CELL

	func _step() -> Vector2:
		match scheme:
			Scheme.AXES:
				var way := Vector2(
					agent.get_axis(KEYS[0], KEYS[1]), agent.get_axis(KEYS[2], KEYS[3])
				)
				return way.limit_length() * 0.1
			Scheme.KEYS:
				return _sum(agent.is_action_pressed).limit_length() * 0.1
			Scheme.TAPS:
				return _sum(agent.is_action_just_pressed)
			Scheme.STEPS:
				var way := _sum(agent.is_action_pressed)
				rest -= 1
				if rest > 0 or not way:
					return Vector2.ZERO
				rest = 8
				return Vector2(way.x, 0) if way.x else way
			Scheme.TANK:
				angle += agent.get_axis(KEYS[0], KEYS[1]) * 0.1
				return Vector2.from_angle(angle) * 0.1 * agent.get_axis(KEYS[3], KEYS[2])
			Scheme.ORDERS:
				return at.direction_to(target.get_meta(&"at")) * 0.1 if target else Vector2.ZERO
		# As a game does that also turns its sprite.
		agent.is_action_pressed(KEYS[0])
		return agent.get_vector(KEYS[0], KEYS[1], KEYS[2], KEYS[3]) * 0.1

	func _sum(is_down: Callable) -> Vector2:
		var down := KEYS.map(func(key: StringName) -> float: return float(is_down.call(key)))
		return Vector2(down[1] - down[0], down[3] - down[2])


func check_a_stick() -> void:
	await _teach(Scheme.STICK)


func check_two_axes() -> void:
	await _teach(Scheme.AXES)


func check_four_keys() -> void:
	await _teach(Scheme.KEYS)


func check_taps_on_a_grid() -> void:
	await _teach(Scheme.TAPS)


func check_held_keys_on_a_grid() -> void:
	await _teach(Scheme.STEPS)


func check_turning_and_driving() -> void:
	await _teach(Scheme.TANK)


func check_a_stick_in_3d() -> void:
	await _teach(Scheme.SOLID)


func check_orders() -> void:
	await _teach(Scheme.ORDERS)


func _teach(scheme: Scheme) -> void:
	# The add-on remembers how a game reads its input, and each scheme is another game.
	Playact.World.current().controls = Playact.World.Controls.new()
	for number in 3:
		await _play(scheme, number, "", true)
	var library := learn()
	var spent := [0, 0]
	for number in range(10, 13):
		spent[0] += await _play(scheme, number, "", false)
		spent[1] += await _play(scheme, number, library, false)
	var script := playact(["show", library])
	print("  frames for the demonstrator and the library: ", spent)
	expect(spent[0] >= 0.8 * spent[1], "this keeps up:\n" + script)


## Gives the frames that it took.
func _play(scheme: Scheme, number: int, library: String, is_recorded: bool) -> int:
	new_level()
	seed(number)
	var paths := _build(scheme)
	var hero := Hero.new()
	hero.scheme = scheme
	hero.at = _free_place()
	hero.agent = PlayactAgent.new()
	hero.agent.library = library
	hero.agent.action_started.connect(
		func(_action: String, arguments: Dictionary) -> void: hero.target = arguments.get("coin")
	)
	add(_body(scheme, hero.at), hero.agent, "hero").add_child(hero)
	if is_recorded:
		add_recorder({"Collect()": "count(coin) == 0"})
	await frames(5)
	var spent := 0
	var target: Node
	while get_node_count_in_group(&"coins") > 0 and spent < MOST_FRAMES:
		if not library and not is_instance_valid(target):
			target = _nearest_coin(hero.at)
			if scheme == Scheme.ORDERS:
				hero.agent.order("Fetch", {"coin": target})
		if not library and scheme != Scheme.ORDERS:
			_press_toward(hero, paths, target, spent)
		await process_frame
		spent += 1
	for key in KEYS:
		Input.action_release(key)
	expect(spent < MOST_FRAMES, "level %d is finished" % number)
	expect(scheme == Scheme.ORDERS or hero.frames_in_wall < 10, "it goes round the wall")
	new_level()
	return spent


func _build(scheme: Scheme) -> AStarGrid2D:
	var wall: Node = StaticBody3D.new() if scheme == Scheme.SOLID else StaticBody2D.new()
	if scheme == Scheme.SOLID:
		wall.add_child(CollisionShape3D.new())
		wall.get_child(0).shape = BoxShape3D.new()
		wall.get_child(0).shape.size = Vector3(WALL.size.x, 2, WALL.size.y)
	else:
		wall.add_child(CollisionShape2D.new())
		wall.get_child(0).shape = RectangleShape2D.new()
		wall.get_child(0).shape.size = WALL.size * CELL
	Hero.place(wall, Rect2(WALL).get_center())
	level.add_child(wall)
	level.add_child(PlayactWalls.new())
	for _coin in COINS:
		var at := _free_place()
		var coin := add(_body(scheme, at), PlayactEntity.new(), "coin")
		coin.set_meta(&"at", at)
		coin.add_to_group(&"coins")
	var paths := AStarGrid2D.new()
	paths.region = Rect2i(-8, -8, SIDE + 16, SIDE + 16)
	paths.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	if scheme in [Scheme.TAPS, Scheme.STEPS]:
		paths.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	paths.update()
	paths.fill_solid_region(WALL)
	return paths


func _body(scheme: Scheme, at: Vector2) -> Node:
	var body: Node = Node3D.new() if scheme == Scheme.SOLID else Node2D.new()
	Hero.place(body, at)
	return body


func _free_place() -> Vector2:
	var cell := Vector2i(randi() % SIDE, randi() % SIDE)
	return _free_place() if WALL.has_point(cell) else Vector2(cell) + Vector2(0.5, 0.5)


func _nearest_coin(here: Vector2) -> Node:
	var coins := get_nodes_in_group(&"coins")
	var distance := func(coin: Node) -> float: return here.distance_to(coin.get_meta(&"at"))
	return coins.reduce(
		func(a: Node, b: Node) -> Node: return a if distance.call(a) <= distance.call(b) else b
	)


func _press_toward(hero: Hero, paths: AStarGrid2D, coin: Node, frame: int) -> void:
	var path := paths.get_id_path(hero.at.floor(), coin.get_meta(&"at").floor())
	var next: Vector2 = coin.get_meta(&"at")
	if path.size() > 1:
		next = Vector2(path[1]) + Vector2(0.5, 0.5)
	var way := hero.at.direction_to(next)
	var wanted: Array[bool] = [way.x < -0.38, way.x > 0.38, way.y < -0.38, way.y > 0.38]
	if hero.scheme == Scheme.TANK:
		var off := angle_difference(hero.angle, way.angle())
		wanted = [off < -0.1, off > 0.1, absf(off) < 0.5, false]
	for index in KEYS.size():
		if wanted[index] and (hero.scheme != Scheme.TAPS or frame % 8 < 3):
			if (
				not Input.is_action_pressed(KEYS[index])
				and (hero.scheme != Scheme.TAPS or frame % 8 == 0)
			):
				Input.action_press(KEYS[index])
		else:
			Input.action_release(KEYS[index])
