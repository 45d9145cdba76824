extends Node

const State := preload("state.gd")

var _current_state: State
var _table := {}


func _ready() -> void:
	for node: Node in find_children("*"):
		if node is State:
			_table[node.name.to_lower()] = node
	await get_tree().process_frame
	begin(_table.idle)


func begin(first_state: Variant) -> void:
	_current_state = first_state
	_current_state.enter({})


func _hand_over(key: String, data := {}) -> void:
	_current_state.exit()
	_current_state = _table[key.to_lower()]
	_current_state.enter(data)
