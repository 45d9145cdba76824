extends RefCounted
## Every machine's first leaf, by slot, and two signal handlers that record a plain transition from
## these arrays alone. With many machines, most of a handler's cost is in reaching their own objects.

## The open batch should be sealed.
signal filled

## The active leaf, and the time of its entry. Slot 0 stays empty.
var leaves := PackedInt32Array([0])
var entered := PackedInt64Array([0])
## Not 0 while a machine's own handlers must see everything.
var barred := PackedByteArray([0])
## The trace's time, and whether a transition is only a slot and a step.
var now := 0
var is_open := false

var _slots: PackedInt32Array
var _steps: PackedInt32Array
var _most_records: int
var _main_thread := OS.get_main_thread_id()
# By slot, the event that a transition has just answered.
var _answered: Array[StringName] = [&""]
# By slot, its own handlers. A bound Callable would be copied on every call.
var _handlers: Array[Array] = [[]]


func _init(slots: PackedInt32Array, steps: PackedInt32Array, most_records: int) -> void:
	_slots = slots
	_steps = steps
	_most_records = most_records


## A machine begins in this slot.
func clear(slot: int) -> void:
	if slot >= leaves.size():
		leaves.resize(2 * slot)
		entered.resize(2 * slot)
		barred.resize(2 * slot)
		_answered.resize(2 * slot)
		_handlers.resize(2 * slot)
	leaves[slot] = 0
	barred[slot] = 0
	_answered[slot] = &""
	_handlers[slot] = []


## Gives the number by which the two below call this handler.
func keep(slot: int, handler: Callable) -> int:
	_handlers[slot].append(handler)
	return _handlers[slot].size() - 1


## For a signal that says that [param event] takes a machine between two leaves. In any but the plain
## case it calls handler [param otherwise].
func on_taken(slot: int, from: int, to: int, step: int, event: StringName, otherwise: int) -> void:
	if not is_open or OS.get_thread_caller_id() != _main_thread or leaves[slot] != from or barred[slot]:
		_handler(slot, otherwise).call()
		return
	leaves[slot] = to
	entered[slot] = now
	_answered[slot] = event
	_slots.append(slot)
	_steps.append(step)
	if _steps.size() >= _most_records:
		filled.emit()


## For a signal that follows every event. It passes on those that [method on_taken] did not answer.
func on_event(event: StringName, slot: int, otherwise: int) -> void:
	if OS.get_thread_caller_id() == _main_thread and _answered[slot] == event and entered[slot] == now:
		_answered[slot] = &""
	else:
		_handler(slot, otherwise).call(event)


func _handler(slot: int, number: int) -> Callable:
	return _handlers[slot][number]
