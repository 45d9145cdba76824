extends "property_adapter.gd"
## A machine whose state is one of its own methods, held as a Callable.

## The methods that the script is seen to assign.
var methods := PackedStringArray()

var _methods := {}
var _states := {}


func describe() -> void:
	for method: String in methods:
		_add(method)


func _what() -> String:
	return "the method to call"


func _argument_types() -> Array:
	return [TYPE_CALLABLE]


func _state_of(held: Variant) -> int:
	if not held is Callable:
		return 0
	var callable: Callable = held
	return _add(callable.get_method()) if callable.is_valid() else 0


func _state_named(argument: Variant) -> int:
	if not argument is Callable:
		return 0
	var callable: Callable = argument
	return _states.get(String(callable.get_method()), 0) if callable.is_valid() else 0


func _has(state: int) -> bool:
	return _outline.methods.has(_methods.get(state, ""))


func _spell(state: int, _type: int, _is_target: bool) -> Variant:
	var method: String = _methods.get(state, "")
	return Callable(subject(), method)


func _add(method: String) -> int:
	if not _states.has(method):
		_states[method] = chart.add_state(method)
		_methods[_states[method]] = method
	return _states[method]
