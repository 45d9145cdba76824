extends RefCounted
## One running machine, which its adapter reports to. States, events and edges are its chart's ids.
##
## A report from a signal handler gets the file and line of the code that caused the signal.

## It first has a leaf, and needs its id and slot now.
signal beginning
signal wants_poll
## See the adapter's [code]has_lasting_objects()[/code].
@warning_ignore("unused_signal")
signal state_object_added

const SsCallSite := preload("trace/call_site.gd")
const SsChart := preload("chart.gd")
const SsTrace := preload("trace/trace.gd")
const SsWire := preload("wire.gd")

var chart: SsChart
## The active leaf, or the first of several. 0 for none.
var leaf: int:
	get:
		return _leaves[slot]
## While not empty, the file and line of every report, as [method site] gave them earlier.
var given_site := []

## The rest belongs to the addon. The slot is 0 before the machine begins and after it ends.
var id := 0
var slot := 0:
	set(given):
		_trace.express.clear(given, call_site, record_values)
		slot = given
var name := ""
var supports := {}
var began := 0
var since: int:
	get:
		return _entered[slot]
## The time of entry of each active leaf but the first.
var more_leaves := {}
var call_site: SsCallSite
## Called with two states before a record that values go with, and after "began".
var record_values: Callable
## The instance ids of its subject and its owner.
var objects: Array[int] = []
## While a command runs: its sender, its event or state, its payload, and the steps that it caused.
var by := ""
var sent := 0
var forced := 0
var payload := {}
var caused := PackedInt32Array()

var _trace: SsTrace
var _slots: PackedInt32Array
var _steps: PackedInt32Array
var _leaves: PackedInt32Array
var _entered: PackedInt64Array
var _step_ids: Dictionary
var _main_thread := OS.get_main_thread_id()


func _init(trace: SsTrace, its_chart: SsChart) -> void:
	chart = its_chart
	_trace = trace
	_slots = trace.slots
	_steps = trace.steps
	_leaves = trace.express.leaves
	_entered = trace.express.entered
	_step_ids = its_chart.steps


## The only active leaf gave way to [param to]. If that is the same state, it was entered again.
func go(to: int, event := 0, edge := 0) -> void:
	var step := 0
	if slot and not _trace.careful and OS.get_thread_caller_id() == _main_thread:
		var key := _leaves[slot] | to << 14 | event << 28 | edge << 42
		var place := site() if _trace.with_lines else given_site
		step = _step_ids.get([key, place], 0) if place else _step_ids.get(key, 0)
	if step == 0:
		move(leaf, to, event, edge)
		return
	if _trace.with_values:
		record_values.call(_leaves[slot], to)
	_leaves[slot] = to
	_entered[slot] = _trace.now
	_slots.append(slot)
	_steps.append(step)
	if _steps.size() >= SsTrace.BATCH_RECORDS:
		_trace.seal()


## A quicker stand-in for [param handler], which would call [method go] for this edge from one of the
## leaves [param from]. It is valid from the machine's beginning to its end.
func express_taken(from: Array, to: int, event: int, edge: int, event_name: StringName, handler: Callable) -> Callable:
	var steps := {}
	for state: int in from:
		steps[state] = _transition_step(state, to, event, edge, _cause(event, edge, []), false, [])
	var row := _trace.express.row_of(steps, to, chart.paths.size())
	return _trace.express.for_taken(slot, row, event_name, handler) if row else handler


## The same for a handler that gets each event's name, and is spared those that the above took.
func express_event(handler: Callable) -> Callable:
	return _trace.express.for_event(slot, handler)


## While set, those two always call their handlers.
func bar_express(is_barred: bool) -> void:
	_trace.express.bar(slot, is_barred)


## A stand-in for a handler that gets each event's name from [param source], and is spared the keys of
## [param expected]. It takes that source as a second argument.
func all_but(expected: Dictionary, source: Object, handler: Callable) -> Callable:
	return _trace.express.for_others(slot, source, expected, handler)


## Leaf [param from] gave way to [param to], and any other regions stay as they are. The cause is
## worked out unless it is given.
func move(from: int, to: int, event := 0, edge := 0, cause := SsWire.Cause.NONE) -> void:
	if is_off_thread():
		return
	if slot == 0:
		_begin(PackedInt32Array([to] if to else []))
	elif from or to:
		_change(PackedInt32Array([from, to]), event, edge, cause)


## These are now the active leaves. Whatever differs is recorded as one change.
func sync(active: PackedInt32Array, event := 0, edge := 0, cause := SsWire.Cause.NONE) -> void:
	if is_off_thread():
		return
	if slot == 0:
		_begin(active)
		return
	if active.size() == 1 and active[0] == leaf and more_leaves.is_empty():
		return
	var before := leaves()
	var gone := Array(before).filter(func(state: int) -> bool: return state not in active)
	var pairs := PackedInt32Array()
	for to: int in active:
		if to not in before:
			var from := _nearest(gone, to)
			gone.erase(from)
			pairs.append_array([from, to])
	for from: int in gone:
		pairs.append_array([from, 0])
	if pairs:
		_change(pairs, event, edge, cause)


## An event, or a request for the state [param to], changed nothing.
func refuse(reason: SsWire.Reason, event := 0, to := 0) -> void:
	_unchanged(SsWire.Kind.REFUSAL, reason, to, event, 0)


## An event was taken, and no state changed.
func handled(event: int, edge := 0) -> void:
	_unchanged(SsWire.Kind.HANDLED, SsWire.Reason.NONE, 0, event, edge)


## Asks for the adapter's [code]poll()[/code] at the end of this frame or physics tick.
func poll_soon() -> void:
	if not is_off_thread():
		wants_poll.emit()


## The file and line that a report would get now, for one that can only be made later.
## [param is_request] says that the code which emitted the signal is what asked for the change.
func site(is_request := false) -> Array:
	if given_site or not _trace.with_lines or _trace.polling or _trace.by:
		return given_site
	return call_site.find(is_request)


func leaves() -> PackedInt32Array:
	var all := PackedInt32Array([leaf] if leaf else [])
	all.append_array(more_leaves.keys())
	return all


## Writes a record that changes no leaf and hits no breakpoint, and gives its step.
func note(fields: Dictionary, detail := {}) -> int:
	fields.chart = chart.id
	var step := _trace.catalog.step(fields)
	if slot:
		_trace.append(slot, step, detail)
		_trace.seal_if_full()
	return step


func end_command() -> void:
	by = ""
	sent = 0
	forced = 0
	payload = {}
	caused.clear()


## Records are written on the main thread alone, so another thread's change is polled for.
func is_off_thread() -> bool:
	if OS.get_thread_caller_id() == _main_thread:
		return false
	poll_soon.call_deferred()
	return true


func _begin(active: PackedInt32Array) -> void:
	if active.is_empty() or id != 0:
		return
	beginning.emit()
	began = _trace.now
	var steps := PackedInt32Array()
	for state: int in active:
		var detail := {} if steps else {machine = id, name = name, supports = supports}
		steps.append(_trace.catalog.step({
			chart = chart.id, kind = SsWire.Kind.BEGAN, to = state, joined = not steps.is_empty(),
		}))
		_replace(0, state)
		_trace.append(slot, steps[-1], detail)
	for state: int in active if _trace.with_values else PackedInt32Array():
		record_values.call(0, state)
	_written(steps, false)


func _change(pairs: PackedInt32Array, event: int, edge: int, cause: int) -> void:
	var place := site()
	if _trace.with_values:
		record_values.call(pairs[0], pairs[1])
	# A forced state may come frames after its command, and other changes before it are the game's.
	var is_commanded := not by.is_empty() and (not _trace.by.is_empty() or chart.within(pairs[1], forced))
	var detail := _command_detail() if is_commanded else {}
	if detail and forced:
		cause = SsWire.Cause.COMMAND
	elif detail and event == 0:
		event = sent
	var usual := cause == SsWire.Cause.NONE and pairs.size() == 2
	if cause == SsWire.Cause.NONE:
		cause = _cause(event, edge, place)
	var steps := PackedInt32Array()
	for index: int in range(0, pairs.size(), 2):
		var from := pairs[index]
		var to := pairs[index + 1]
		var key := from | to << 14 | event << 28 | edge << 42
		var known: Variant = key
		if place or not usual:
			known = [key, place] if usual else [key, place, cause, index > 0]
		var step: int = _step_ids.get(known, 0)
		if step == 0:
			step = _transition_step(from, to, event, edge, cause, index > 0, place)
			_step_ids[known] = step
		_replace(from, to)
		_trace.append(slot, step, {} if steps else detail)
		steps.append(step)
	_written(steps, is_commanded)


func _cause(event: int, edge: int, place: Array) -> int:
	if chart.edge_causes[edge] != SsWire.Cause.NONE or not (event or place):
		return chart.edge_causes[edge]
	return SsWire.Cause.EVENT if event else SsWire.Cause.CODE


func _transition_step(from: int, to: int, event: int, edge: int, cause: int, joined: bool, place: Array) -> int:
	var fields := {
		chart = chart.id, kind = SsWire.Kind.TRANSITION, from = from, to = to, event = event,
		edge = edge, cause = cause, joined = joined,
	}
	return _trace.catalog.step(SsCallSite.added_to(fields, place))


func _unchanged(kind: int, reason: int, to: int, event: int, edge: int) -> void:
	if slot == 0 or is_off_thread():
		return
	var from := leaf
	var place := site()
	var known := [place, kind, reason, from, to, event, edge]
	var step: int = _step_ids.get(known, 0)
	if step == 0:
		var fields := {chart = chart.id, kind = kind, reason = reason, from = from, to = to, event = event, edge = edge}
		step = _trace.catalog.step(SsCallSite.added_to(fields, place))
		_step_ids[known] = step
	if _trace.with_values:
		record_values.call(from, 0)
	var is_commanded := not by.is_empty() and not _trace.by.is_empty()
	_trace.append(slot, step, _command_detail() if is_commanded else {})
	_written(PackedInt32Array([step]), is_commanded)


# For the first record that a command causes.
func _command_detail() -> Dictionary:
	if caused:
		return {}
	return {by = by, value = payload} if payload else {by = by}


func _written(steps: PackedInt32Array, is_commanded: bool) -> void:
	if is_commanded:
		caused.append_array(steps)
	_trace.seal_if_full()
	if _trace.check.is_valid():
		_trace.check.call(self, steps)


# Keeps the leaves in the order that the server has them in.
func _replace(from: int, to: int) -> void:
	if from != leaf and leaf != 0 and (from == 0 or more_leaves.erase(from)):
		if to:
			more_leaves[to] = _trace.now
	elif to or more_leaves.is_empty():
		_leaves[slot] = to
		_entered[slot] = _trace.now
	else:
		_leaves[slot] = more_leaves.keys()[0]
		_entered[slot] = more_leaves[leaf]
		more_leaves.erase(leaf)


# The one of `states` that shares the deepest ancestor with `to`, or 0.
func _nearest(states: Array, to: int) -> int:
	var best := 0
	var deepest := -1
	for state: int in states:
		# A state's id is higher than its ancestors'.
		var above := chart.above_both(state, to)
		if above > deepest:
			best = state
			deepest = above
	return best
