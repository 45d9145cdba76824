extends Node

const Journal := preload("../journal.gd")


func enter(_data: Dictionary) -> void:
	Journal.note(owner.name, name)


func exit() -> void:
	pass
