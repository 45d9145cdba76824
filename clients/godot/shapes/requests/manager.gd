extends Node

const Journal := preload("../journal.gd")
const State := preload("state.gd")

var state: State

var _stack: Array[State] = []


func _ready() -> void:
	for child: State in get_children():
		child.finished.connect(_on_finished)
	state = $Ready
	Journal.note(owner.name, state.name)


func _on_finished(next: String) -> void:
	state.exit()
	if next == "Stagger":
		_stack.append(state)
	state = _stack.pop_back() if next == "previous" else get_node(next)
	Journal.note(owner.name, state.name)
	if next != "previous":
		state.enter()
