extends "property_adapter.gd"
## A machine whose states are plain values: the members of an enum, or texts.

## Values by name, as far as they are known.
var names := {}
var type := TYPE_INT

var _states := {}
var _values := {}


func describe() -> void:
	for name: Variant in names:
		_add(str(name), names[name])


func _what() -> String:
	return "a member of an enum" if type == TYPE_INT else "a state's name"


func _argument_types() -> Array:
	return [TYPE_INT] if type == TYPE_INT else [TYPE_STRING, TYPE_STRING_NAME]


func _state_of(held: Variant) -> int:
	var known := _state_named(held)
	if known or held == null or str(held).is_empty():
		return known
	# A table can grow, and a number outside it is the usual way to say "no state yet".
	var name: Variant = names.find_key(held) if type == TYPE_INT else held
	if name == null and (machine.leaf == 0 or str(held) == "-1"):
		return 0
	return _add(str(held if name == null else name), held)


func _state_named(argument: Variant) -> int:
	if argument is int:
		return _states.get(argument, 0)
	return _states.get(str(argument), 0) if argument is String or argument is StringName else 0


func _has(state: int) -> bool:
	return _values.has(state)


func _spell(state: int, _type: int, _is_target: bool) -> Variant:
	return _values.get(state, _value())


func _add(name: String, value: Variant) -> int:
	var key: Variant = value if value is int else str(value)
	if not _states.has(key):
		var state := chart.state(name)
		# The chart has a limit, and past it all further states are one.
		if _values.has(state):
			return state
		_states[key] = state
		_values[state] = value
	return _states[key]
