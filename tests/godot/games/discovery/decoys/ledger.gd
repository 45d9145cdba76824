extends Node
## An object of data that is called a state, handed over by a method and called.

var state: Progress


class Progress:
	var gold := 0

	func earn() -> void:
		gold += 1


func _ready() -> void:
	set_state(Progress.new())


func set_state(new_state: Progress) -> void:
	state = new_state
	state.earn()
