extends RefCounted
## Writes one trace and its screenshots, under the first number that is free.

const World := preload("world.gd")
const SCREENSHOT_WIDTH := 640
## Entries are held back until the first action, up to this many bytes.
const MOST_HELD := 4 << 20
const NEW_MSEC := 3000

var _world: World
var _folder: String
var _game: String
var _writer: RefCounted = ClassDB.instantiate(&"PlayactNativeWriter")
var _file: FileAccess
var _held: PackedStringArray
var _held_bytes := 0
var _has_action := false
var _has_failed := false
var _began := Time.get_ticks_msec()
var _time := 0
var _next_screenshot := 0
var _pictures: PackedStringArray
var _screenshot_tasks: PackedInt64Array


func _init(world: World, folder: String, game: String) -> void:
	_world = world
	_folder = folder.path_join("traces")
	_game = game
	_held.append(_writer.begin_file(game))


func append(extras: Dictionary, screenshot_interval: float) -> void:
	_has_action = _has_action or not extras.actions.is_empty()
	if not _file and not _has_failed and (_has_action or _held_bytes > MOST_HELD):
		_open()
	if _has_failed:
		return
	if _file and _has_action and screenshot_interval > 0.0 and _time >= _next_screenshot:
		_next_screenshot = _time + ceili(screenshot_interval * Engine.physics_ticks_per_second)
		extras.image = _screenshot()
	var entry: Dictionary = _writer.entry(_world.scene, _time, JSON.stringify(extras, "", false))
	_time += 1
	if entry.has("error"):
		_world.log_error("a frame is not recorded: " + entry.error)
	elif _file:
		_store(entry.line)
	else:
		_held.append(entry.line)
		_held_bytes += entry.line.length()


## Gives the trace's path, or an empty string if none was kept.
func close() -> String:
	for task in _screenshot_tasks:
		WorkerThreadPool.wait_for_task_completion(task)
	if not _file:
		return ""
	var path := _file.get_path()
	_file.close()
	if not _has_action:
		DirAccess.remove_absolute(path)
		var pictures := path.trim_suffix(".trace.jsonl")
		for picture in _pictures:
			DirAccess.remove_absolute(picture)
		if _pictures:
			DirAccess.remove_absolute(pictures)
	return path if _has_action else ""


## Removes the trace if it only covers the moments in which the window was being connected to.
func discard_if_new() -> void:
	if Time.get_ticks_msec() - _began < NEW_MSEC:
		_has_action = false


func _open() -> void:
	if DirAccess.make_dir_recursive_absolute(_folder) == OK:
		# The editor would import the screenshots, and export them with the game.
		FileAccess.open(_folder.path_join(".gdignore"), FileAccess.WRITE)
	var number := 1
	while FileAccess.file_exists(_path(number)):
		number += 1
	_file = FileAccess.open(_path(number), FileAccess.WRITE)
	if _file:
		_store("".join(_held))
	else:
		_fail(_path(number), FileAccess.get_open_error())
	_held.clear()


func _path(number: int) -> String:
	return _folder.path_join("%s-%d.trace.jsonl" % [_game, number])


func _store(text: String) -> void:
	if not _file.store_string(text):
		_fail(_file.get_path(), ERR_FILE_CANT_WRITE)
	# Stopping the game from the editor kills it.
	_file.flush()


func _fail(path: String, error: Error) -> void:
	_has_failed = true
	_world.log_error("%s: cannot write the trace: %s" % [path, error_string(error)])


## Gives the picture's path from the trace, or null if nothing is drawn.
func _screenshot() -> Variant:
	if DisplayServer.get_name() == "headless":
		return null
	var image := _world.get_viewport().get_texture().get_image()
	var pictures := _file.get_path().get_file().trim_suffix(".trace.jsonl")
	var relative := pictures.path_join("%d.png" % _time)
	var path := _folder.path_join(relative)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	_pictures.append(path)
	_screenshot_tasks.append(WorkerThreadPool.add_task(_save_picture.bind(image, path)))
	return relative


static func _save_picture(image: Image, path: String) -> void:
	var scale := minf(1.0, float(SCREENSHOT_WIDTH) / image.get_width())
	image.resize(ceili(image.get_width() * scale), ceili(image.get_height() * scale))
	image.save_png(path)
