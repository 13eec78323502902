extends "check.gd"
## What the nodes report and record, and what they do about faults.

const LIBRARY := Courier.LIBRARY


class Thing:
	extends Node2D

	var value: Variant
	var other: Node

	func twice() -> int:
		return value * 2


func check_values_become_attributes() -> void:
	var friend := _thing("Friend", null)
	var thing := Thing.new()
	thing.position = Vector2(48, 80)
	thing.other = friend
	thing.value = {
		"wood": 3,
		"speed": Vector2(1, -2),
		"home_position": Vector2(16, 48),
		"bag": [{"name": &"key"}],
		"tags": PackedStringArray(["a"]),
		"broken": NAN,
		"huge": 1 << 60,
	}
	add(thing, PlayactEntity.new(), "thing", ["value", "other", "scale:x"])
	var counter := Thing.new()
	counter.value = 4
	add(counter, PlayactEntity.new(), "counter", ["twice"])
	Playact.set_global("gold", 5)
	var state := await _state()
	var wanted := {
		"id": "thing_1",
		"kind": "thing",
		"x": 1,
		"y": 2,
		"value.wood": 3,
		"value.speed.x": 1,
		"value.speed.y": -2,
		"value.home_position": [0, 1],
		"value.bag.0.name": "key",
		"value.tags": ["a"],
		"value.broken": null,
		"value.huge": "1152921504606846976",
		"other": "Friend",
		"scale.x": 1,
	}
	expect_equal(state.entities[1], wanted)
	expect_equal(state.entities[2].twice, 8)
	expect_equal(state.globals, {"gold": 5})


func check_in_3d_the_ground_is_x_and_z() -> void:
	var body := Node3D.new()
	body.name = "Ann"
	body.position = Vector3(2.5, 1, 4.5)
	body.rotation.y = -PI / 2
	add(body, PlayactAgent.new(), "")
	var wanted := {"id": "Ann", "kind": "ann", "x": 2, "y": 4, "z": 1, "heading": 0}
	expect_equal((await _state()).entities, [wanted])


func check_ids_are_kept_and_not_used_again() -> void:
	var stays := _thing("Stays", 1)
	_thing("Goes", 2).free()
	_thing("Goes", 3)
	level.add_child(Node.new())
	stays.reparent(level.get_child(-1))
	var ids: Array = (await _state()).entities.map(func(it: Dictionary) -> String: return it.id)
	expect_equal(ids, ["thing_1", "Stays"])


func check_an_id_can_be_set_and_a_duplicate_gets_its_own() -> void:
	var first := _thing("First", 1)
	level.add_child(first.duplicate())
	first.get_node("Entity").id = "chosen"
	level.add_child(first.duplicate())
	expect_errors(['the id "chosen" is taken'])
	var ids: Array = (await _state()).entities.map(func(it: Dictionary) -> String: return it.id)
	expect_equal(ids, ["thing_1", "chosen", "thing_2"])


func check_a_goal_is_written_in_cells_before_the_first_frame() -> void:
	var walls := PlayactWalls.new()
	walls.cell_size = 10
	level.add_child(walls)
	var post := _thing("Post", 1)
	expect_equal(Playact.goal("Guard", [post, Vector2(15, 35)]), 'Guard("Post", [1, 3])')


func check_a_value_that_cannot_be_sent_is_one_error() -> void:
	var circular := {}
	circular.again = circular
	_thing("Calls", quit)
	_thing("Circles", circular)
	_thing("Points", level)
	add(Node2D.new(), PlayactEntity.new(), "thing", ["helth"])
	await frames(10)
	var state := await _state()
	circular.clear()
	expect(
		state.entities.size() == 4 and not state.entities[0].has("value"), "the rest is reported"
	)
	expect_errors(
		[
			'no property or method called "helth"',
			'Calls: "value" is left out: a Callable cannot be sent',
			"or contains itself",
			"has no PlayactEntity",
		]
	)


func check_a_freed_node_is_null() -> void:
	var friend := _thing("Friend", null)
	_thing("Holder", friend)
	await frames(2)
	friend.free()
	expect_equal(
		(await _state()).entities.map(func(it: Dictionary) -> Variant: return it.value), [null]
	)


func check_a_missing_or_broken_library_is_one_error() -> void:
	FileAccess.open(folder.path_join("bad.json"), FileAccess.WRITE).store_string("[]")
	for path: String in ["res://none.library.json", folder.path_join("bad.json"), LIBRARY]:
		for _copy in 3:
			var agent := PlayactAgent.new()
			agent.library = path
			agent.goal = "Nap()"
			add(Node2D.new(), agent, "courier")
	await frames(10)
	expect_errors(["none.library.json: there is no such file", "not a Playact library", "Nap"])


func check_an_agent_can_be_freed_by_its_own_signal() -> void:
	var courier := _town(4).courier
	courier.agent.action_started.connect(
		func(_action: String, _arguments: Dictionary) -> void: courier.queue_free()
	)
	await frames(20)
	expect(not is_instance_valid(courier), "the library gave it an action")


func check_a_target_can_be_freed_on_the_way() -> void:
	var town := _town(4)
	var successes := []
	town.courier.agent.succeeded.connect(func() -> void: successes.append(true))
	await frames(8)
	expect("parcel" in town.courier.agent.why().to_lower(), "it says where it is going")
	for parcel in get_nodes_in_group(&"parcels"):
		parcel.free()
	await frames(5)
	expect(successes == [true] and town.courier.velocity == Vector2.ZERO, "it is done, and stops")


func check_a_save_goes_on_as_the_game_did() -> void:
	var town := _town(5)
	await frames(150)
	var saved := Playact.save()
	var position := town.courier.position
	var destination := String(town.courier.destination.name) if town.courier.destination else ""
	var parcels := get_nodes_in_group(&"parcels").map(func(it: Node) -> String: return it.name)
	var route := await _route(town.courier, 300)
	expect(route[0] != route[-1] and parcels.size() < Level.PARCELS, "it is in the middle of it")

	new_level()
	town = _town(5)
	town.courier.set_physics_process(false)
	await frames(30)
	town.courier.set_physics_process(true)
	town.courier.position = position
	town.courier.destination = town.get_node(destination) if destination else null
	for parcel in get_nodes_in_group(&"parcels"):
		if parcel.name not in parcels:
			parcel.free()
	Playact.restore(saved)
	expect(await _route(town.courier, 300) == route, "the route is the same")
	Playact.restore("{}")
	expect_errors(["not from Playact.save()"])


func check_an_interval_spaces_the_decisions() -> void:
	Playact.interval = 10
	var decided := []
	_town(4).courier.agent.action_started.connect(
		func(_action: String, _arguments: Dictionary) -> void:
			decided.append(Engine.get_physics_frames())
	)
	await frames(200)
	Playact.interval = 1
	var is_spaced := decided.all(func(frame: int) -> bool: return (frame - decided[0]) % 10 == 0)
	expect(decided.size() > 3 and is_spaced, "%s are ten frames apart" % [decided])


func check_libraries_are_imported_without_their_demonstrations() -> void:
	var imported := load(LIBRARY) as PlayactLibrary
	expect(imported != null, "it is a PlayactLibrary")
	expect(
		imported.text.length() < FileAccess.get_file_as_string(LIBRARY).length() / 2.0,
		"it is small"
	)


func check_orders_and_goals_are_recorded_before_their_effects() -> void:
	var agent := PlayactAgent.new()
	add(Node2D.new(), agent, "farmer")
	var bean := _thing("Bean", "dry")
	var recorder := add_recorder({"Farm()": "", "Tend(thing)": 'thing.value == "wet"'})
	recorder.goal_keys = {&"ui_accept": "Tend"}
	await frames(2)
	Input.action_press(&"ui_accept")
	await frames(1)
	Input.action_release(&"ui_accept")
	agent.order("Water", {"plant": bean, "from": Vector2(16, 16)})
	bean.value = "wet"
	agent.finish()
	agent.order("Water", {"plant": _thing("Pea", "dry"), "from": Vector2(48, 16)})
	await frames(3)
	recorder.stop()
	var entries := _lines(folder.path_join("traces/courier-1.trace.jsonl")).slice(1)
	var first := entries.find_custom(func(it: Dictionary) -> bool: return not it.actions.is_empty())
	expect_equal(entries[first].actions[0].args, {"plant": "Bean", "from": [0, 0]})
	expect_equal(entries[first].actions[0].goals, ["Farm()", "Tend(Bean)"])
	expect_equal(entries[first + 1].state.entities[0].value, "wet")
	expect_equal(entries[first + 1].ended, [{"actor": agent.id, "ok": true, "only": "Water"}])
	expect_equal(entries[first + 1].actions[0].args.plant, "Pea")
	playact(["check", folder])


func check_the_game_file_keeps_what_else_is_in_it() -> void:
	var path := folder.path_join("courier.game.json")
	var own := {
		"format": "playact-game/2", "name": "courier", "goals": [{"name": "Mine"}], "studio": "x"
	}
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(own))
	_thing("Any", 1)
	var recorder := add_recorder({"Win()": "count(thing) == 0"})
	await frames(3)
	var text := FileAccess.get_file_as_string(path)
	var game: Dictionary = JSON.parse_string(text)
	expect_equal([game.studio, game.goals[0].name, game.goals[1].name], ["x", "Mine", "Win"])
	recorder.free()
	add_recorder({"Win()": "count(thing =="})
	await frames(5)
	expect_errors(["cannot be made from the recorder's goals"])
	expect(FileAccess.get_file_as_string(path) == text, "the file is as it was")
	expect(not DirAccess.dir_exists_absolute(folder.path_join("traces")), "no empty trace is kept")


func check_walls_come_from_a_navigation_map() -> void:
	var mesh := NavigationPolygon.new()
	mesh.vertices = [Vector2(32, 32), Vector2(96, 32), Vector2(96, 64), Vector2(32, 64)]
	mesh.add_polygon([0, 1, 2, 3])
	var region := NavigationRegion2D.new()
	region.navigation_polygon = mesh
	level.add_child(region)
	var navigation := NavigationAgent2D.new()
	navigation.add_child(PlayactWalls.new())
	add(Node2D.new(), PlayactAgent.new(), "walker").add_child(navigation)
	for _frame in 35:
		# The map is built on another thread.
		OS.delay_msec(5)
		await process_frame
	var state := await _state()
	expect_equal(state.size, [4, 3])
	expect(state.blocked.size() == 10 and [1.0, 1.0] not in state.blocked, "the mesh is open")


func check_walls_in_3d_are_what_stands_on_the_floor() -> void:
	var house := CSGCombiner3D.new()
	house.use_collision = true
	level.add_child(house)
	var ground := AABB(Vector3(-9, -1, -9), Vector3(18, 1, 18))
	var roof := AABB(Vector3(-9, 3, -9), Vector3(18, 1, 18))
	for box: AABB in [ground, roof, AABB(Vector3(2, 0, 3), Vector3(2, 2, 1))]:
		var shape := CSGBox3D.new()
		shape.size = box.size
		shape.position = box.get_center()
		house.add_child(shape)
	var map := GridMap.new()
	map.cell_size = Vector3.ONE
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_mesh(0, BoxMesh.new())
	map.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	map.set_cell_item(Vector3i(-3, 0, 5), 0)
	map.set_cell_item(Vector3i(-4, -1, 5), 0)
	level.add_child(map)
	var walls := PlayactWalls.new()
	level.add_child(walls)
	add(Node3D.new(), PlayactEntity.new(), "thing")
	await frames(4)
	expect_equal((await _state()).blocked, [[-3, 5], [2, 3], [3, 3]])
	map.clear()
	walls.refresh()
	await frames(4)
	expect_equal((await _state()).blocked, [[2, 3], [3, 3]])


func check_a_character_of_a_cast_plays_its_role() -> void:
	var cast := folder.path_join("town.cast.json")
	var roles := [{"name": "Courier", "behaviors": [{"name": "Work", "goals": ["DeliverAll()"]}]}]
	var source := {"format": "playact-cast/1", "cast": {"roles": roles, "parts": []}}
	FileAccess.open(folder.path_join("source.json"), FileAccess.WRITE).store_string(
		JSON.stringify(source)
	)
	var library := ProjectSettings.globalize_path(LIBRARY)
	playact(["cast", "export", folder.path_join("source.json"), "--library", library, "-o", cast])
	var town := _town(6)
	town.courier.agent.library = cast
	town.courier.agent.role = "Courier"
	await frames(700)
	expect(town.courier.delivered > 0, "it delivers")
	town.courier.agent.role = "Mayor"
	await frames(3)
	expect_errors(["Mayor"])


func check_a_silent_playact_pauses_the_game_and_a_lost_one_is_one_error() -> void:
	var town := _town(7)
	var peer := await _connect()
	peer.put_data('{"status": "succeeded", "mode": "running"}\n'.to_utf8_buffer())
	while not paused:
		await process_frame
	var position := town.courier.position
	await frames(3)
	expect(paused and town.courier.position == position, "frames go on while the game waits")
	peer.disconnect_from_host()
	await frames(20)
	expect_errors(["the connection was lost"])
	expect(not paused and town.courier.position != position, "its own library plays again")


func check_the_window_lends_it_to_a_person_who_may_press_keys_in_either() -> void:
	var courier := _town(7).courier
	var peer := await _connect()
	var reply := {"actions": [], "status": "running", "mode": "recording"}
	courier.agent.library = ""
	Input.action_press(&"move_left")
	await frames(6)
	Input.action_release(&"move_left")
	var trace := folder.path_join("traces/courier-1.trace.jsonl")
	expect(FileAccess.file_exists(trace), "it records by itself until the window answers")
	courier.agent.library = LIBRARY
	await _answer(peer, reply, 4)
	expect(not FileAccess.file_exists(trace), "those few frames are not kept")
	expect(not courier.agent.is_played_by_library(), "a person plays while the window records")
	Input.action_press(&"move_up")
	var lines := await _answer(peer, reply, 4)
	Input.action_release(&"move_up")
	expect('"args":{"x":0,"y":-1}' in lines, "the key is sent: " + lines)
	reply.actions = [{"actor": "Courier", "name": "MoveStick", "args": {"x": 1, "y": 0}}]
	await _answer(peer, reply, 4)
	expect(courier.velocity.x > 0.0, "a key that is pressed in the window moves it")
	reply.mode = "running"
	lines = await _answer(peer, reply, 4)
	expect('"start"' in lines and courier.agent.is_played_by_library(), "it is handed over")
	peer.disconnect_from_host()
	await frames(3)
	expect_errors(["the connection was lost"])


## Adds a recorder, and gives Playact's end of its connection.
func _connect() -> StreamPeerTCP:
	var server := TCPServer.new()
	server.listen(0, "127.0.0.1")
	# The game would otherwise play on for many frames before its next try.
	OS.delay_msec(Playact.World.Link.Connection.RETRY_MSEC)
	add_recorder({"DeliverAll()": ""}).port = server.get_local_port()
	while not server.is_connection_available():
		await process_frame
	return server.take_connection()


## Gives every line the same reply until so many have come, and gives those lines.
func _answer(peer: StreamPeerTCP, reply: Dictionary, count: int) -> String:
	var lines := ""
	while lines.count("\n") < count:
		await process_frame
		var text := peer.get_utf8_string(peer.get_available_bytes())
		peer.put_data((JSON.stringify(reply) + "\n").repeat(text.count("\n")).to_utf8_buffer())
		lines += text
	return lines


func _thing(name: String, value: Variant) -> Thing:
	var thing := Thing.new()
	thing.name = name
	thing.value = value
	return add(thing, PlayactEntity.new(), "thing", ["value"])


## A level of the example, played by its library.
func _town(number: int) -> Level:
	seed(number)
	var town: Level = load("res://level.tscn").instantiate()
	town.get_node("PlayactRecorder").free()
	town.get_node("Courier/PlayactAgent").library = LIBRARY
	level.add_child(town)
	# It would load the next level itself.
	town.set_physics_process(false)
	return town


func _route(body: Node2D, count: int) -> PackedVector2Array:
	var route := PackedVector2Array()
	for _frame in count:
		await process_frame
		route.append(body.position)
	return route


## The state as a trace would have it.
func _state() -> Dictionary:
	await frames(1)
	var writer: RefCounted = ClassDB.instantiate(&"PlayactNativeWriter")
	return JSON.parse_string(writer.entry(Playact.World.current().scene, 0, "{}").line).state


func _lines(path: String) -> Array:
	return Array(FileAccess.get_file_as_string(path).split("\n", false)).map(JSON.parse_string)
