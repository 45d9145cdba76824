extends Node

var visits := 0


func enter() -> void:
	visits += 1


func exit() -> void:
	pass
