class_name Courier
extends CharacterBody2D
## Carries one parcel at a time. It reads its input from its agent, so a library can play it too.

const SPEED := 150.0
const REACH := 24.0
const LIBRARY := "res://playact/behaviors/courier.library.json"

## Where the parcel in hand belongs.
var destination: House
var delivered := 0

@onready var agent: PlayactAgent = $PlayactAgent


func _physics_process(_delta: float) -> void:
	velocity = agent.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * SPEED
	move_and_slide()
	if agent.is_action_just_pressed(&"use"):
		_use()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"hand_over"):
		agent.library = "" if agent.library else LIBRARY


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10.0, Color.DARK_SLATE_BLUE)
	if destination:
		draw_rect(Rect2(-5, -4, 10, 8), destination.colour)


func _use() -> void:
	queue_redraw()
	if destination:
		if position.distance_to(destination.position) <= REACH:
			destination = null
			delivered += 1
		return
	for parcel: Parcel in get_tree().get_nodes_in_group(&"parcels"):
		if position.distance_to(parcel.position) <= REACH:
			destination = parcel.address
			parcel.queue_free()
			return
