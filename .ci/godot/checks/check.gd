extends SceneTree
## Runs each method whose name begins with `check_`, and exits with 1 if any fails or logs an error
## that it did not expect. The arguments after `--` are the playact program, and a part of a name.


class Errors:
	extends Logger

	var messages := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_backtraces: Array[ScriptBacktrace],
	) -> void:
		messages.append(rationale if rationale else code)


## Whatever a check adds to it is freed afterwards.
var level: Node
## An empty folder for each check.
var folder: String
var program := OS.get_cmdline_user_args()[0]
var _errors := Errors.new()
var _failures := 0


func _initialize() -> void:
	OS.add_logger(_errors)
	var wanted := "".join(OS.get_cmdline_user_args().slice(1, 2))
	await process_frame
	for method in get_method_list():
		if not method.name.begins_with("check_") or (wanted and wanted not in method.name):
			continue
		var before := _failures
		var scratch := DirAccess.create_temp("playact")
		folder = scratch.get_current_dir()
		new_level()
		await call(method.name)
		new_level()
		await frames(2)
		expect_errors([])
		print("ok      " if _failures == before else "FAILED  ", method.name)
	OS.remove_logger(_errors)
	quit(1 if _failures else 0)


func new_level() -> void:
	if is_instance_valid(level):
		level.free()
	level = Node.new()
	root.add_child(level)


func frames(count: int) -> void:
	for _frame in count:
		await process_frame


func expect(holds: bool, what: String) -> void:
	if not holds:
		_failures += 1
		print("  not so: ", what)


func expect_equal(found: Variant, wanted: Variant) -> void:
	var texts := [JSON.stringify(found), JSON.stringify(wanted)]
	expect(JSON.parse_string(texts[0]) == JSON.parse_string(texts[1]), "%s is %s" % texts)


## Since the last call, just one error was logged for each of these texts, and has it.
func expect_errors(parts: PackedStringArray) -> void:
	var logged := _errors.messages.duplicate()
	_errors.messages.clear()
	var do_match := logged.size() == parts.size()
	for index in parts.size() if do_match else 0:
		do_match = do_match and parts[index] in logged[index]
	expect(do_match, "the errors %s are %s" % [logged, parts])


## Runs the playact program, and gives what it printed.
func playact(arguments: PackedStringArray) -> String:
	var output := []
	var code := OS.execute(program, arguments, output, true)
	expect(code == 0, "playact %s succeeds: %s" % [" ".join(arguments), output])
	return "".join(output)


## Learns from what has been recorded in the folder, and gives the library's path.
func learn() -> String:
	var library := folder.path_join("learned.library.json")
	var game := folder.path_join("courier.game.json")
	playact(["learn", "--game", game, folder.path_join("traces"), "-o", library])
	return library


func add_recorder(goals: Dictionary[String, String]) -> PlayactRecorder:
	var recorder := PlayactRecorder.new()
	recorder.folder = folder
	recorder.port = 0
	recorder.goals = goals
	level.add_child(recorder)
	return recorder


## Adds a node to the level, with an entity or an agent.
func add(body: Node, entity: PlayactEntity, kind: String, properties: Array = []) -> Node:
	entity.name = "Entity"
	entity.kind = kind
	entity.properties = properties
	body.add_child(entity)
	level.add_child(body)
	return body
