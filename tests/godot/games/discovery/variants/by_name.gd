extends "res://shapes/stage.gd"
## The variable holds a child's name. Its signal gives only the new state, after that one's enter.

signal state_changed(state: StringName)

const Step := preload("res://shapes/nested/state.gd")

## A typed dictionary logs an error when it is searched for another type.
var sounds: Dictionary[int, StringName] = {1: &"click"}
var current := &"Sit"


func _ready() -> void:
	for key: String in ["Sit", "Rise", "Stretch", "Stand"]:
		var step := Step.new()
		step.name = key
		add_child(step)
	Journal.note(name, current)


func advance() -> void:
	goto(str(_next(["Rise", "Sit"])))


func goto(next: StringName) -> void:
	current = next
	Journal.note(name, next)
	if next == &"Rise":
		goto(&"Stretch")
	elif next == &"Stretch":
		goto(&"Stand")
	state_changed.emit(next)
