extends "state.gd"

@onready var _sub_states := substates()


func _entered_with(_target: Node) -> Array[Node]:
	return _sub_states
