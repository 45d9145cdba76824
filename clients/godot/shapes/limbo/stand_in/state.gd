extends Node

signal entered
signal exited

const Journal := preload("../../journal.gd")

## An event that the state sends from inside its own enter.
@export var on_enter := &""

var _is_active := false


func is_active() -> bool:
	return _is_active


func get_root() -> Node:
	return get_parent().call("get_root") if get_parent().has_method("get_root") else self


func dispatch(event: StringName, _cargo: Variant = null) -> bool:
	return get_root().call("offer", event)


func offer(_event: StringName) -> bool:
	return false


func enter() -> void:
	_is_active = true
	if get_child_count() == 0:
		Journal.note(owner.name, str(get_root().get_path_to(self)))
	if on_enter:
		dispatch(on_enter)
	entered.emit()


func exit() -> void:
	exited.emit()
	_is_active = false
