extends Node

@export var patience := 3

var visits := 0


func _init() -> void:
	var timer := Timer.new()
	timer.name = "Rest"
	timer.wait_time = 2.0
	add_child(timer)


func enter() -> void:
	visits += 1
	if name == &"Broken":
		var nobody: Node = null
		nobody.queue_free()
