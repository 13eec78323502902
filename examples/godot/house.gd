class_name House
extends Node2D

var colour: Color


func _draw() -> void:
	draw_colored_polygon([Vector2(-14, -2), Vector2(0, -15), Vector2(14, -2)], colour.darkened(0.3))
	draw_rect(Rect2(-10, -2, 20, 15), colour)
