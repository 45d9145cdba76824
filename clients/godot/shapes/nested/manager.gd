extends Node

signal transitioned(from: Node, to: Node)

const Journal := preload("../journal.gd")
const State := preload("state.gd")

var current_state: State


func _ready() -> void:
	current_state = $Idle
	Journal.note(owner.name, "Idle")


func transition(id: String) -> void:
	var next: State = get_node(id)
	current_state.exit()
	next.enter()
	Journal.note(owner.name, id)
	transitioned.emit(current_state, next)
	current_state = next
