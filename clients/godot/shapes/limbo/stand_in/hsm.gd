extends "state.gd"

const State := preload("state.gd")

## The child that each event leads to.
@export var targets := {}

var blackboard := Board.new()

var _child: State


class Board:
	var _values := {}

	func set_var(key: StringName, value: Variant) -> void:
		_values[key] = value

	func get_vars_as_dict() -> Dictionary:
		return _values.duplicate()


func get_blackboard() -> Board:
	return blackboard


func get_leaf_state() -> Node:
	if _child and _child.has_method("get_leaf_state"):
		return _child.call("get_leaf_state")
	return _child if _child else self


func change_active_state(state: State) -> void:
	if _child:
		_child.exit()
	_child = state
	_child.enter()


func offer(event: StringName) -> bool:
	if _child.offer(event):
		return true
	if targets.has(String(event)):
		change_active_state(get_node(str(targets[String(event)])) as State)
	return targets.has(String(event))


func enter() -> void:
	super()
	change_active_state(get_child(0) as State)


func exit() -> void:
	_child.exit()
	_child = null
	super()
