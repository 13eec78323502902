class_name PlayactRecorder
extends Node
## Records the agents under its parent while a person plays them, and lends them to Playact's
## window for rehearsing, scoring and practice.
##
## Each stay of this node in the tree is one level, and one trace. In a release build it does
## nothing.

## A trace has been closed. One without any action is not kept.
signal recorded(path: String)

const World := preload("internal/world.gd")
const Demonstration := preload("internal/demonstration.gd")
const GameFile := preload("internal/game_file.gd")
const TraceFile := preload("internal/trace_file.gd")

## Each goal with the condition under which it is met: [code]Collect()[/code] with
## [code]count(coin) == 0[/code]. A goal with an empty condition is kept up for ever. A parameter
## is an entity, unless it has a type: [code]Guard(post: position)[/code]. The first goal without
## parameters is what a whole level is played for.
@export var goals: Dictionary[String, String] = {}
## Input Map actions that declare a goal while you play, each with the goal's name. A parameter is
## given the nearest entity of the kind that it is named after.
@export var goal_keys: Dictionary[StringName, String] = {}
## Whether traces are written while the window is not connected.
@export var recording := true
## The Playact project: where the game file and the traces go.
@export_dir var folder := "res://playact"
## The seconds between screenshots, or 0 for none.
@export var screenshot_interval := 0.0

@export_group("Playact's window")
## Where Playact listens on this computer, or 0 not to connect. The command line can give another
## as [code]-- --playact-port=N[/code].
@export var port := 7529
## For Scores and practice, an expression over this node's parent, of which more is better. If
## empty, a level is scored by how soon its goal is met.
@export var score: String
## The seconds of game time after which such a level is ended.
@export var time_limit := 60.0

var game_file: GameFile
var _world: World
var _trace: TraceFile
var _has_begun := false
var _demonstration: Demonstration
var _declared: String


## Samples the input after the characters have read it.
func _init() -> void:
	process_physics_priority = 1_000_000


func _enter_tree() -> void:
	var world := World.current() if OS.is_debug_build() else null
	if not world:
		return
	# The recorder of the level before may still be waiting for its deletion.
	if world.recorder:
		if not world.recorder._is_being_deleted():
			world.log_error("%s: there can be only one PlayactRecorder at a time" % get_path())
			return
		world.recorder._exit_tree()
	_world = world
	_has_begun = false
	game_file = GameFile.new(world, folder, goals)
	world.set_recorder(self)


func _exit_tree() -> void:
	if not is_instance_valid(_world):
		return
	if _has_begun:
		# The level is often freed in the very frame in which its goal is met.
		end_entry()
		_world.scene.gather(true)
		begin_entry()
		end_entry()
		if _world.link:
			_world.link.end_level(true)
		stop()
	_world.set_recorder(null)
	_world = null


func _physics_process(_delta: float) -> void:
	if not _demonstration:
		return
	for action in goal_keys:
		if not InputMap.has_action(action):
			_world.log_error('%s: the Input Map has no action "%s"' % [get_path(), action])
		elif Input.is_action_just_pressed(action):
			_declare_nearest(goal_keys[action])
	_demonstration.sample()


## Says what the next actions are for, until another goal is declared. See [method Playact.goal].
## With an empty goal, they serve only the level's own.
func declare(goal: String) -> void:
	_declared = goal
	if _demonstration:
		_demonstration.set_goals(_goals_served())


## Closes the trace before the level is over.
func stop() -> void:
	var path := _trace.close() if _trace else ""
	_trace = null
	_demonstration = null
	if path:
		print("Playact: recorded ", path)
		recorded.emit(path)


## Whether an agent is one of those that it records and lends.
func has_subject(agent: PlayactAgent) -> bool:
	return get_parent().is_ancestor_of(agent)


func subjects() -> Array[PlayactAgent]:
	var found: Array[PlayactAgent] = []
	for entity: PlayactEntity in _world.entities.values():
		if entity is PlayactAgent and has_subject(entity):
			found.append(entity)
	return found


## The level's score, or null if it is to be scored by its goal.
func evaluate_score() -> Variant:
	if not score:
		return null
	var expression := Expression.new()
	var value: Variant = null
	if expression.parse(score) == OK:
		value = expression.execute([], get_parent(), false)
	if typeof(value) in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT] and is_finite(float(value)):
		return float(value)
	var cause := expression.get_error_text() if expression.get_error_text() else "it is no number"
	_world.log_error('the score "%s" cannot be used: %s' % [score, cause])
	return "none"


## The link starts or stops a demonstration of its own.
func set_demonstrating(is_on: bool) -> void:
	if _trace:
		_trace.discard_if_new()
	stop()
	_has_begun = true
	if is_on:
		_demonstration = Demonstration.new(_world, self, _goals_served())


func note_order(agent: PlayactAgent, action: String, arguments: Dictionary) -> void:
	if has_subject(agent):
		game_file.note_order(action, arguments)
		if _demonstration:
			_demonstration.note_order(agent, action, arguments)


func note_end(agent: PlayactAgent, action: String, ok: bool) -> void:
	if _demonstration and has_subject(agent):
		_demonstration.note_end(agent, action, ok)


## A state has been read.
func begin_entry() -> void:
	if not _has_begun:
		set_demonstrating(recording)
		if recording:
			_trace = TraceFile.new(_world, folder, game_file.name)
	if _demonstration:
		_demonstration.begin_entry()


## The next state is about to be read, so all that was done in the last one is known.
func end_entry() -> void:
	if _has_begun:
		game_file.update()
	if not _demonstration or not _demonstration.has_entry():
		return
	var extras := _demonstration.end_entry()
	if _trace:
		_trace.append(extras, screenshot_interval)
	else:
		_world.link.send_entry(extras)


func _goals_served() -> PackedStringArray:
	var served := PackedStringArray([game_file.root])
	if _declared and _declared != game_file.root:
		served.append(_declared)
	return served


func _declare_nearest(goal: String) -> void:
	var parameters: Variant = game_file.parameters_of(goal)
	var agents := subjects()
	if parameters == null or agents.is_empty():
		_world.log_error(
			'%s: "%s" is not one of its goals, or it has no agent' % [get_path(), goal]
		)
		return
	var body := agents[0].get_parent()
	var arguments := []
	for parameter: Dictionary in parameters:
		var nearest := _nearest(body, parameter.name)
		if not nearest:
			_world.log_error("cannot declare %s: there is no %s" % [goal, parameter.name])
			return
		arguments.append(nearest)
	declare(Playact.goal(goal, arguments))


func _nearest(body: Node, kind: String) -> Node:
	var nearest: Node = null
	var least := INF
	for entity: PlayactEntity in _world.entities.values():
		var other := entity.get_parent()
		if entity.get_kind() != kind or other == body:
			continue
		var distance := 0.0
		if (other is Node2D and body is Node2D) or (other is Node3D and body is Node3D):
			distance = other.global_position.distance_to(body.global_position)
		if distance < least:
			nearest = other
			least = distance
	return nearest


func _is_being_deleted() -> bool:
	var node: Node = self
	while node and not node.is_queued_for_deletion():
		node = node.get_parent()
	return node != null
