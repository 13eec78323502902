class_name Parcel
extends Node2D

var address: House


func _draw() -> void:
	draw_rect(Rect2(-7, -6, 14, 12), Color.BURLYWOOD)
	draw_rect(Rect2(-2, -6, 4, 12), address.colour)
