extends RefCounted
## One running machine, which its adapter reports to. States, events and edges are its chart's ids.
##
## A report from a signal handler gets the file and line of the code that caused the signal.

## It first has a leaf, and needs its id and slot now.
signal beginning
## A record that values go with is about to be written, or "began" has been.
signal wants_values(from: int, to: int)
signal wants_poll

const CallSite := preload("trace/call_site.gd")
const Chart := preload("chart.gd")
const Trace := preload("trace/trace.gd")
const Wire := preload("wire.gd")

var chart: Chart
## The active leaf, or the first of several. 0 for none.
var leaf := 0

## The rest belongs to the addon. The slot is 0 before the machine begins and after it ends.
var id := 0
var slot := 0
var name := ""
var supports := {}
var began := 0
var since := 0
## The time of entry of each active leaf but the first.
var more_leaves := {}
var plumbing := PackedStringArray()
## While a command runs: its event or state, its payload as a Value, and the steps that it caused.
var sent := 0
var forced := false
var payload := {}
var caused := PackedInt32Array()

var _trace: Trace
var _slots: PackedInt32Array
var _steps: PackedInt32Array
var _step_ids: Dictionary


func _init(trace: Trace, its_chart: Chart) -> void:
	chart = its_chart
	_trace = trace
	_slots = trace.slots
	_steps = trace.steps
	_step_ids = its_chart.steps


## The only active leaf gave way to [param to]. If that is the same state, it was entered again.
func go(to: int, event := 0, edge := 0) -> void:
	var step: int = _step_ids.get(leaf | to << 14 | event << 28 | edge << 42, 0)
	if step == 0 or slot == 0 or not _trace.plain:
		move(leaf, to, event, edge)
		return
	leaf = to
	since = _trace.now
	_slots.append(slot)
	_steps.append(step)
	if _steps.size() >= Trace.BATCH_RECORDS:
		_trace.seal()


## Leaf [param from] gave way to [param to], and any other regions stay as they are. The cause is
## worked out unless it is given.
func move(from: int, to: int, event := 0, edge := 0, cause := Wire.Cause.NONE) -> void:
	if slot == 0:
		_begin(PackedInt32Array([to] if to else []))
	elif from or to:
		_change(PackedInt32Array([from, to]), event, edge, cause)


## These are now the active leaves. Whatever differs is recorded as one change.
func sync(active: PackedInt32Array, event := 0, edge := 0, cause := Wire.Cause.NONE) -> void:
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
func refuse(reason: Wire.Reason, event := 0, to := 0) -> void:
	_unchanged({kind = Wire.Kind.REFUSAL, reason = reason, to = to}, event)


## An event was taken, and no state changed.
func handled(event: int, edge := 0) -> void:
	_unchanged({kind = Wire.Kind.HANDLED, edge = edge}, event)


## Asks for the adapter's [code]poll()[/code] at the end of this frame or physics tick.
func poll_soon() -> void:
	wants_poll.emit()


func leaves() -> PackedInt32Array:
	var all := PackedInt32Array([leaf] if leaf else [])
	all.append_array(more_leaves.keys())
	return all


## Writes a record of this machine that changes no leaf.
func record(fields: Dictionary, detail := {}) -> void:
	if slot == 0:
		return
	fields.chart = chart.id
	var step := _trace.catalog.step(fields)
	_trace.append(slot, step, detail)
	_written(PackedInt32Array([step]))


func _begin(active: PackedInt32Array) -> void:
	if active.is_empty() or id != 0:
		return
	beginning.emit()
	began = _trace.now
	var steps := PackedInt32Array()
	for state: int in active:
		var detail := {} if steps else {machine = id, name = name, supports = supports}
		steps.append(_trace.catalog.step({
			chart = chart.id, kind = Wire.Kind.BEGAN, to = state, joined = not steps.is_empty(),
		}))
		_replace(0, state)
		_trace.append(slot, steps[-1], detail)
	wants_values.emit(-1, -1)
	_written(steps)


func _change(pairs: PackedInt32Array, event: int, edge: int, cause: int) -> void:
	var site := _site()
	if _trace.with_values:
		wants_values.emit(pairs[0], pairs[1])
	if forced and caused.is_empty():
		cause = Wire.Cause.COMMAND
	elif event == 0 and caused.is_empty():
		event = sent
	var usual := cause == Wire.Cause.NONE and site.is_empty() and pairs.size() == 2
	if cause == Wire.Cause.NONE:
		cause = chart.edge_causes[edge]
	if cause == Wire.Cause.NONE and (event or site):
		cause = Wire.Cause.EVENT if event else Wire.Cause.CODE
	var steps := PackedInt32Array()
	for index: int in range(0, pairs.size(), 2):
		var from := pairs[index]
		var to := pairs[index + 1]
		var key := from | to << 14 | event << 28 | edge << 42
		var known: Variant = key if usual else [key, cause, index > 0, site]
		var step: int = _step_ids.get(known, 0)
		if step == 0:
			var fields := {
				chart = chart.id, kind = Wire.Kind.TRANSITION, from = from, to = to, event = event,
				edge = edge, cause = cause, joined = index > 0,
			}
			step = _trace.catalog.step(CallSite.added_to(fields, site))
			_step_ids[known] = step
		_replace(from, to)
		_trace.append(slot, step, {} if steps else _payload_detail())
		steps.append(step)
	_written(steps)


func _unchanged(fields: Dictionary, event: int) -> void:
	if slot == 0:
		return
	fields.from = leaf
	fields.event = event
	CallSite.added_to(fields, _site())
	if _trace.with_values:
		wants_values.emit(leaf, 0)
	record(fields, _payload_detail())


func _site() -> Array:
	if _trace.with_lines and not _trace.polling and _trace.by.is_empty():
		return CallSite.find(plumbing)
	return []


func _payload_detail() -> Dictionary:
	return {value = payload} if payload and caused.is_empty() else {}


func _written(steps: PackedInt32Array) -> void:
	if sent or forced:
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
		leaf = to
		since = _trace.now
	else:
		leaf = more_leaves.keys()[0]
		since = more_leaves[leaf]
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
