extends Node

signal event_received(event: StringName)

const State := preload("state.gd")
const Transition := preload("transition.gd")

var _state: State
var _expression_properties := {}
var _frozen := false
var _locked_down := false


func _ready() -> void:
	assert(get_child_count() == 1)
	_state = get_child(0)
	_state.enter_towards.call_deferred(null)


func send_event(event: StringName) -> void:
	_locked_down = true
	event_received.emit(event)
	_state.offer(event, self)
	_locked_down = false


func set_expression_property(property: StringName, value: Variant) -> void:
	_expression_properties[property] = value


func freeze() -> void:
	_frozen = true


func _run_transition(transition: Transition, _source: Node) -> void:
	transition.taken.emit()
	var target: State = transition._target
	var branch := target
	while not (branch.get_parent() as State)._state_active:
		branch = branch.get_parent()
	for sibling: State in (branch.get_parent() as State).substates():
		sibling.leave()
	branch.enter_towards(target)
