extends Node
## A label that repeats the state of another node.

const Door := preload("res://shapes/enumerated/door.gd")

var state := 0
var previous_state := Door.Position.OPEN

@onready var _door: Door = get_node("../Door")


func _process(_delta: float) -> void:
	state = _door.state
