extends RefCounted
## Runs the server's commands in order, each at most once and only before its deadline.

## The field of an Outcome message is ready.
signal answered(outcome: String)

const SsEntry := preload("../entry.gd")
const SsHold := preload("hold.gd")
const SsIncoming := preload("../link/incoming.gd")
const SsOrder := preload("order.gd")
const SsOutcomes := preload("outcomes.gd")
const SsRegistry := preload("../registry.gd")
const SsRemoteEvents := preload("remote_events.gd")
const SsTrace := preload("../trace/trace.gd")
const SsWire := preload("../wire.gd")

const _MAX_QUEUED := 1024
# How long a forced state may take to come.
const _AWAITED_FRAMES := 15
const _HOLD_VERBS := ["VERB_PAUSE", "VERB_RESUME", "VERB_STEP"]

var _trace: SsTrace
var _registry: SsRegistry
var _hold: SsHold
var _events: SsRemoteEvents
var _allowed: bool
var _outcomes := SsOutcomes.new()
var _queue: Array[Dictionary] = []
# The command that has started and is not answered, its results so far, and its open orders.
var _current := {}
var _results: Array[Dictionary] = []
var _orders: Array[SsOrder] = []
var _running: SsOrder
var _machines_left := 0
var _last_frame := 0


func _init(trace: SsTrace, registry: SsRegistry, hold: SsHold, events: SsRemoteEvents, allowed: bool) -> void:
	_trace = trace
	_registry = registry
	_hold = hold
	_events = events
	_allowed = allowed


func take(command: Dictionary) -> void:
	var id := SsIncoming.text(command, "id")
	if id.length() > 20 or id.is_empty() or id.lstrip("0123456789"):
		return
	command.verb = SsIncoming.text(command, "verb")
	if _outcomes.has(id):
		for outcome: String in _outcomes.of(id):
			answered.emit(outcome)
	elif id == _current.get("id") or _queue.any(func(each: Dictionary) -> bool: return each.id == id):
		return
	elif not _allowed:
		var fix := "turn on allow_control under Project Settings > Statescope"
		_answer(command, _same_for_all(command, SsWire.Reason.NOT_ALLOWED, fix))
	elif _queue.size() >= _MAX_QUEUED:
		_answer(command, _same_for_all(command, SsWire.Reason.QUEUE_FULL))
	else:
		_queue.append(command)


## The server repeats those that it still wants, and a pause must not outlive it.
func forget_queued() -> void:
	_queue.clear()


func note_error(error: String) -> void:
	if _running and _running.error.is_empty():
		_running.error = error


## Runs the queue, as far as it can. In the middle of a change, it stops at a force or a send.
func run(is_safe: bool) -> void:
	if _current and _running == null and _is_over():
		_conclude()
	while _queue and _current.is_empty() and (is_safe or not needs_safe_point()):
		var command: Dictionary = _queue.pop_front()
		_start(command, is_safe)


func needs_safe_point() -> bool:
	return not _queue.is_empty() and _queue[0].verb in ["VERB_FORCE", "VERB_SEND"]


## A breakpoint was hit. Answers the command that is running, so that the game can be held inside it,
## unless it has more machines to go to.
func make_way() -> bool:
	if _machines_left > 0:
		return false
	if _current:
		_running = null
		_conclude()
	return true


func _start(command: Dictionary, is_safe: bool) -> void:
	var deadline := SsIncoming.integer(command, "deadline")
	if deadline != 0 and Time.get_ticks_usec() > deadline:
		_answer(command, _same_for_all(command, SsWire.Reason.EXPIRED, "expired: the command never ran"))
		return
	_current = command
	_last_frame = Engine.get_process_frames() + _AWAITED_FRAMES
	var by := SsWire.text(SsIncoming.text(command, "by"))
	by = by if by else "remote"
	if command.verb in _HOLD_VERBS:
		_set_sender(by)
		_change_hold(command)
		_set_sender("")
	else:
		var machines := SsIncoming.list(command, "machines")
		for index: int in machines.size():
			_machines_left = machines.size() - index
			_give_order(command, SsIncoming.as_integer(machines[index]), by, is_safe)
		_machines_left = 0
	# A resumed game first finishes the change that it was held in, so that the answer has its outcome.
	if _current and _is_over() and _current.get("verb") != "VERB_RESUME":
		_conclude()
	_trace.awaited = not _orders.is_empty()
	_trace.reconsider()


func _give_order(command: Dictionary, id: int, by: String, is_safe: bool) -> void:
	var entry: SsEntry = _registry.live.get(id)
	if entry == null or _registry.end_if_freed(entry):
		_results.append(_result(id, SsWire.Reason.ENDED, "the machine has ended"))
		return
	# What changed earlier is not the sender's doing. Halfway through a change, polling would mislead.
	if is_safe:
		_registry.poll_one(entry.adapter)
	if _trace.with_values or command.verb == "VERB_SET":
		entry.values.record_all()
	var order := SsOrder.new(entry, command)
	_orders.append(order)
	_running = order
	_machines_left -= 1
	_set_sender(by)
	order.run(by, _events)
	if is_safe and is_instance_valid(entry.adapter.subject()):
		_registry.poll_one(entry.adapter)
	_running = null
	if order in _orders and not order.is_awaited():
		_orders.erase(order)
		_results.append(order.finish(_trace.catalog.steps))
	_set_sender("")


func _change_hold(command: Dictionary) -> void:
	var reason := SsWire.Reason.NONE
	var message := ""
	if not SsHold.is_possible():
		reason = SsWire.Reason.UNSUPPORTED
		message = "a game in a browser cannot be held"
	elif command.verb == "VERB_PAUSE" and not _hold.pause():
		reason = SsWire.Reason.PAUSED
		message = "the game is paused already"
	elif command.verb == "VERB_RESUME" and not _hold.resume():
		reason = SsWire.Reason.NOT_PAUSED
		message = "nothing is paused"
	elif command.verb == "VERB_STEP" and not _hold.step():
		reason = SsWire.Reason.NOT_PAUSED
		message = "the game is not paused; pause it, then step"
	_results = _same_for_all(command, reason, message)


func _is_over() -> bool:
	if _hold.blocks():
		return true
	if _hold.is_stepping and _current.get("verb") == "VERB_STEP":
		return false
	var is_late := Engine.get_process_frames() >= _last_frame
	return is_late or not _orders.any(func(order: SsOrder) -> bool: return order.is_awaited())


func _conclude() -> void:
	for order: SsOrder in _orders:
		if Engine.get_process_frames() < _last_frame:
			order.cut_short()
		_results.append(order.finish(_trace.catalog.steps))
	_orders.clear()
	_trace.awaited = false
	_set_sender("")
	_answer(_current, _results)
	_current = {}
	_results = []


func _answer(command: Dictionary, results: Array[Dictionary]) -> void:
	for outcome: String in _outcomes.add(str(command.id), results):
		answered.emit(outcome)


func _same_for_all(command: Dictionary, reason: SsWire.Reason, message := "") -> Array[Dictionary]:
	var results: Array[Dictionary] = []
	for id: Variant in SsIncoming.list(command, "machines"):
		results.append(_result(SsIncoming.as_integer(id), reason, message))
	return results


func _result(id: int, reason: SsWire.Reason, message: String) -> Dictionary:
	return {machine = maxi(id, 0), taken = reason == SsWire.Reason.NONE, reason = reason, message = message}


func _set_sender(by: String) -> void:
	_trace.by = by
	_trace.reconsider()
