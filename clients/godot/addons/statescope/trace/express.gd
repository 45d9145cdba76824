extends RefCounted
## Every machine's first leaf, by slot, and signal handlers that deal with a plain transition from
## these arrays alone. With many machines, most of a handler's cost is in reaching their own objects.

const _HASH_BITS := 32

## The step of each plain transition, by its route plus the leaf that it leaves.
var routes := {}
## The active leaf, and the time of its entry. Slot 0 stays empty.
var leaves := PackedInt32Array([0])
var entered := PackedInt64Array([0])
## Not 0 while a machine's own handlers must see everything.
var barred := PackedByteArray([0])
## How long the handlers may make the open batch. 0 while a transition is more than a slot and a step.
var room := 0

var _slots: PackedInt32Array
var _steps: PackedInt32Array
var _now := 0
var _main_thread := OS.get_main_thread_id()
# The machine and event that a transition has just answered, as its slot and the hash of the name.
var _answered := 0
# By slot, its own handlers: for a transition by its route, and for events under 0.
var _handlers: Array[Dictionary] = [{}]
var _on_taken: Callable
var _on_event: Callable
var _on_offer: Callable
# Equal sets of events are kept once, where they stay in the cache.
var _event_sets := {}


## A number for an edge and the leaf that it ends in, to which any state's id can be added.
static func route_of(chart: int, edge: int, to: int) -> int:
	return chart << 42 | edge << 28 | to << 14


func _init(slots: PackedInt32Array, steps: PackedInt32Array) -> void:
	_slots = slots
	_steps = steps


func advance(now: int) -> void:
	_now = now
	# The game may have taken a transition with no event.
	_answered = 0


## A machine begins or ends in this slot.
func clear(slot: int) -> void:
	if slot >= leaves.size():
		leaves.resize(2 * slot)
		entered.resize(2 * slot)
		barred.resize(2 * slot)
		_handlers.resize(2 * slot)
	leaves[slot] = 0
	barred[slot] = 0
	_handlers[slot] = {}


## A handler for a signal that says that [param event], which may be empty, takes a machine along a
## route. In any but the plain case it calls [param otherwise].
func for_taken(slot: int, route: int, event: StringName, otherwise: Callable) -> Callable:
	_make_handlers()
	_handlers[slot][route] = otherwise
	return _on_taken.bind(slot, route, (slot << _HASH_BITS) + event.hash() if event else 0)


## A handler for a signal that follows every event. It passes on those that the above did not answer.
func for_event(slot: int, otherwise: Callable) -> Callable:
	_make_handlers()
	_handlers[slot][0] = otherwise
	return _on_event.bind(slot << _HASH_BITS)


## A handler that passes on the events that are no keys of [param expected].
func for_others(expected: Dictionary, otherwise: Callable) -> Callable:
	_make_handlers()
	if not _event_sets.has(expected):
		_event_sets[expected] = expected
	return _on_offer.bind(_event_sets[expected], otherwise)


## The handlers keep this object alive until then.
func stop() -> void:
	_on_taken = Callable()
	_on_event = Callable()
	_on_offer = Callable()


# Lambdas, because Godot looks a method up by name three times for each signal.
func _make_handlers() -> void:
	if _on_taken:
		return
	_on_taken = func(slot: int, route: int, answer: int) -> void:
		if OS.get_thread_caller_id() == _main_thread:
			var step: int = routes.get(route + leaves[slot], 0)
			if step and _steps.size() < room and not _answered + barred[slot]:
				leaves[slot] = route >> 14 & 0x3FFF
				entered[slot] = _now
				_answered = answer
				_slots.append(slot)
				_steps.append(step)
				return
		_handler(slot, route).call()
	_on_event = func(event: StringName, machine: int) -> void:
		if _answered == machine + event.hash():
			_answered = 0
		else:
			_handler(machine >> _HASH_BITS, 0).call(event)
	_on_offer = func(event: StringName, expected: Dictionary, otherwise: Callable) -> void:
		if event not in expected:
			otherwise.call(event)


func _handler(slot: int, number: int) -> Callable:
	return _handlers[slot][number]
