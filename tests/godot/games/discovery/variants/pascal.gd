extends "res://shapes/stage.gd"
## Spelled as C# is. The method takes (from, to), and inactive states are out of the tree.

const Step := preload("res://shapes/nested/state.gd")

## A typed dictionary logs an error when it is searched for another type.
var sounds: Dictionary[int, StringName] = {1: &"click"}
var _currentState: Step
var _states := {}


func _ready() -> void:
	for key: String in ["Load", "Aim", "Fire"]:
		var step := Step.new()
		step.name = key
		_states[key] = step
	TransitionTo(null, "Load")


func _notification(what: int) -> void:
	for step: Node in _states.values() if what == NOTIFICATION_PREDELETE else []:
		step.queue_free()


func advance() -> void:
	TransitionTo(_currentState, str(_next(["Aim", "Fire", "Load"])))


func TransitionTo(fromState: Step, toState: String) -> void:
	if fromState != _currentState:
		return
	if _currentState:
		remove_child(_currentState)
	_currentState = _states[toState]
	add_child(_currentState)
	Journal.note(name, toState)
