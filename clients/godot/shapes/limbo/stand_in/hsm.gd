extends "state.gd"

const State := preload("state.gd")

## The child that each event leads to.
@export var targets := {}

var blackboard := Board.new()
var blackboard_plan := Plan.new()

var _child: State


class Board:
	var _values := {}
	var _getters := {}

	func set_var(key: StringName, value: Variant) -> void:
		_values[key] = value

	func get_var(key: StringName) -> Variant:
		var getter: Callable = _getters.get(key, Callable())
		return getter.call() if getter else _values[key]

	func list_vars() -> Array:
		return _values.keys()

	func bind_var_to_property(key: StringName, object: Object, property: StringName) -> void:
		bind(key, object, property)

	func bind(key: StringName, object: Object, property: StringName) -> void:
		_values[key] = null
		_getters[key] = object.get.bind(property)


class Plan:
	## Properties of the machine's parent, by variable.
	var bindings := {}

	func _get(property: StringName) -> Variant:
		var bound: String = bindings.get(property.trim_prefix("binding/"), "")
		if bound:
			return NodePath("..:" + bound)
		return null

	func get_base_plan() -> Plan:
		return null


func get_blackboard() -> Board:
	return blackboard


func get_blackboard_plan() -> Plan:
	return blackboard_plan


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
	for key: String in blackboard_plan.bindings:
		blackboard.bind(key, get_parent(), str(blackboard_plan.bindings[key]))
	super()
	change_active_state(get_child(0) as State)


func exit() -> void:
	_child.exit()
	_child = null
	super()
