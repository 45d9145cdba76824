extends "res://shapes/stage.gd"
## A dictionary numbers the states, and the first is set a frame late.

var state: Variant = null
var states := {}


func _ready() -> void:
	for key: String in ["dry", "wet", "frozen"]:
		states[key] = states.size()
	await get_tree().process_frame
	set_state(0)


func advance() -> void:
	var next: int = states[_next(["wet", "frozen", "dry"])]
	set_state(next)


func set_state(new_state: int) -> void:
	state = new_state
	Journal.note(name, str(states.find_key(state)))
