extends SceneTree
## Plays levels of the example, and prints each one's score: record|show|library FIRST COUNT.

const Demonstrator := preload("demonstrator.gd")
const MOST_SECONDS := 60.0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	for number in range(int(arguments[1]), int(arguments[1]) + int(arguments[2])):
		await _play(arguments[0], number)
	quit()


func _play(mode: String, number: int) -> void:
	await process_frame
	seed(number)
	var level: Level = load("res://level.tscn").instantiate()
	level.get_node("PlayactRecorder").recording = mode == "record"
	level.get_node("PlayactRecorder").port = 0
	root.add_child(level)
	# It would load the next level itself.
	level.set_physics_process(false)
	if mode == "library":
		level.courier.agent.library = Courier.LIBRARY
	else:
		level.add_child(Demonstrator.new())
	while level.courier.delivered < Level.PARCELS and level.seconds < MOST_SECONDS:
		await physics_frame
		level.seconds += 0.0 if paused else 1.0 / Engine.physics_ticks_per_second
	print("score ", level.parcels_a_minute())
	level.free()
