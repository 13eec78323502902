class_name Playact
## What concerns the whole game: globals, events, goals as text, and saving.

const World := preload("internal/world.gd")

## While levels are being scored or practised, the number of this one. Otherwise -1.
static var level := -1
## The physics frames from one decision to the next. More than 1 makes a crowd cheaper, and suits
## only libraries that give orders. It has no effect while there is a recorder.
static var interval := 1


## Reports a value that belongs to no entity, until it is set again.
static func set_global(name: String, value: Variant) -> void:
	var world := _laid_out_world()
	if world:
		world.scene.set_global(name, value)


## Reports something that has just happened, such as a noise.
static func event(name: String, attributes: Dictionary = {}) -> void:
	var world := _laid_out_world()
	if world:
		world.scene.add_event(name, attributes)


## A goal as text, such as [code]Deliver("Parcel")[/code]. Arguments may be nodes and vectors.
static func goal(name: String, arguments: Array = []) -> String:
	var world := _laid_out_world()
	var texts := PackedStringArray()
	for argument: Variant in arguments if world else []:
		var text: String = world.scene.encode(argument, "an argument of " + name)
		texts.append(text if text else "null")
	return "%s(%s)" % [name, ", ".join(texts)]


## What all agents are in the middle of, as text to keep in the game's own save.
static func save() -> String:
	var world := World.current()
	return world.save() if world else ""


## Goes on from a save in the next physics frame. Put the saved nodes back before that.
static func restore(saved: String) -> void:
	var world := World.current()
	if world:
		world.restore(saved)


# A game may give a place in _ready, before any frame has set the cells' size.
static func _laid_out_world() -> World:
	var world := World.current()
	if world:
		world.grid.lay_out()
	return world
