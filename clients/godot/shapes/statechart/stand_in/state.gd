extends Node

signal state_entered
signal state_exited
signal event_received(event: StringName)
@warning_ignore("unused_signal")
signal transition_pending

const State := preload("state.gd")
const Transition := preload("transition.gd")

var _state_active := false


func substates() -> Array[Node]:
	return get_children().filter(func(child: Node) -> bool: return child is State)


func enter_towards(target: Node) -> void:
	_state_active = true
	state_entered.emit()
	for state: State in _entered_with(target):
		state.enter_towards(target)


func leave() -> void:
	if _state_active:
		for state: State in substates():
			state.leave()
		_state_active = false
		state_exited.emit()


func offer(event: StringName, chart: Node) -> bool:
	if not _state_active:
		return false
	var is_taken := substates().any(func(state: State) -> bool: return state.offer(event, chart))
	event_received.emit(event)
	for child: Node in [] if is_taken else get_children():
		if child is Transition and (child as Transition).accepts(event, chart):
			(child as Transition).take()
			return true
	return is_taken


func _entered_with(_target: Node) -> Array[Node]:
	return []
