extends "state.gd"

@warning_ignore("unused_signal")
signal child_state_entered

@onready var _initial_state := substates()[0]


func _entered_with(target: Node) -> Array[Node]:
	for state: Node in substates():
		if state == target or (target and state.is_ancestor_of(target)):
			return [state]
	return [_initial_state]
