extends RefCounted
## The server's breakpoints, checked as each record is written.

## A breakpoint that holds the game was hit.
signal hit

const SsChart := preload("../chart.gd")
const SsCoercion := preload("../values/coercion.gd")
const SsEntry := preload("../entry.gd")
const SsField := preload("../values/field.gd")
const SsIncoming := preload("../link/incoming.gd")
const SsMachine := preload("../machine.gd")
const SsTrace := preload("../trace/trace.gd")
const SsWire := preload("../wire.gd")

const _DEFAULT_KINDS := ["KIND_BEGAN", "KIND_TRANSITION", "KIND_HANDLED", "KIND_REFUSAL"]
const _WORDS := {
	"chart": "of chart", "enters": "enters", "exits": "exits", "state": "in", "from": "from", "to": "to",
	"event": "on",
}

var _trace: SsTrace
var _live: Dictionary
var _breakpoints := []
# By the whole breakpoint, since a new one may have the id of one that was removed.
var _hits := {}
# The breakpoints that a step matches, by step.
var _matching := {}


func _init(trace: SsTrace, live: Dictionary) -> void:
	_trace = trace
	_live = live


func replace(breakpoints: Array) -> void:
	_breakpoints = breakpoints
	_matching.clear()
	var hits := {}
	for each: Variant in breakpoints:
		hits[each] = _hits.get(each, 0)
	_hits = hits
	_trace.check = _check if breakpoints else Callable()
	_trace.reconsider()


func _check(machine: SsMachine, steps: PackedInt32Array) -> void:
	var candidates := []
	for step: int in steps:
		if not _matching.has(step):
			_matching[step] = _breakpoints.filter(_matches.bind(machine.chart, _trace.catalog.steps[step]))
		for each: Variant in _matching[step]:
			if each not in candidates:
				candidates.append(each)
	var holds := false
	for each: Variant in candidates:
		var id := SsIncoming.integer(each, "id")
		var filter := SsIncoming.object(each, "match")
		if not _names(SsIncoming.text(filter, "machine"), machine):
			continue
		if not _is_true(SsIncoming.object(each, "condition"), machine):
			continue
		_hits[each] += 1
		if _hits[each] < SsIncoming.integer(each, "hitCount"):
			continue
		machine.note({kind = SsWire.Kind.BREAK}, {text = SsWire.text("breakpoint %d: %s" % [id, _describe(filter)])})
		if SsIncoming.text(each, "action") != "ACTION_TRAP":
			holds = true
		elif EngineDebugger.is_active():
			breakpoint
	if holds:
		hit.emit()


func _matches(each: Variant, chart: SsChart, step: Dictionary) -> bool:
	var filter := SsIncoming.object(each, "match")
	var kinds := SsIncoming.list(filter, "kinds")
	var kind: int = step.kind
	var from: int = step.get("from", 0)
	var to: int = step.get("to", 0)
	var event: int = step.get("event", 0)
	var reason := SsIncoming.choice(filter, "reason", "REASON_", SsWire.Reason)
	if "KIND_" + str(SsWire.Kind.find_key(kind)) not in (kinds if kinds else _DEFAULT_KINDS):
		return false
	if reason and reason != step.get("reason", 0):
		return false
	if not (_is_named(filter, "chart", chart.name) and _is_named(filter, "event", chart.events[event])):
		return false
	var changes := kind == SsWire.Kind.BEGAN or kind == SsWire.Kind.TRANSITION
	var kept := chart.above_both(from, to) if kind == SsWire.Kind.TRANSITION else 0
	return (
		_is_in(filter, "from", chart, from) and _is_in(filter, "to", chart, to)
		and (_is_in(filter, "state", chart, from) or _is_in(filter, "state", chart, to))
		and _is_in(filter, "enters", chart, to if changes else 0, kept)
		and _is_in(filter, "exits", chart, from if changes else 0, kept)
	)


func _is_named(filter: Dictionary, key: String, name: String) -> bool:
	var wanted := SsIncoming.text(filter, key)
	return wanted.is_empty() or wanted.nocasecmp_to(name) == 0


# Whether the leaf is in the state that the filter names, while `kept` is not.
func _is_in(filter: Dictionary, key: String, chart: SsChart, leaf: int, kept := 0) -> bool:
	var wanted := SsIncoming.text(filter, key)
	for state: int in chart.find_states(wanted):
		if chart.within(leaf, state) and not chart.within(kept, state):
			return true
	return wanted.is_empty()


func _names(pattern: String, machine: SsMachine) -> bool:
	if pattern.is_empty() or pattern == "#%d" % machine.id:
		return true
	# String.matchn() takes exponential time over stars, and its "?" refuses a dot.
	var wanted := pattern.left(SsWire.MAX_TEXT_BYTES).to_lower()
	var name := machine.name.to_lower()
	var at := 0
	var next := 0
	var star := -1
	var after_star := 0
	while at < name.length():
		if next < wanted.length() and wanted[next] == "*":
			star = next
			after_star = at
			next += 1
		elif next < wanted.length() and wanted[next] in ["?", name[at]]:
			at += 1
			next += 1
		elif star < 0:
			return false
		else:
			after_star += 1
			at = after_star
			next = star + 1
	return wanted.substr(next).lstrip("*").is_empty()


func _is_true(condition: Dictionary, machine: SsMachine) -> bool:
	var entry: SsEntry = _live.get(machine.id)
	if condition.is_empty() or entry == null:
		return condition.is_empty()
	var found := entry.values.find(SsIncoming.text(condition, "name"))
	if found.is_empty():
		return false
	var field: SsField = found[0]
	var order := _compare(field, found[2], SsIncoming.value(SsIncoming.object(condition, "value")))
	match SsIncoming.text(condition, "op"):
		"OP_NOT_EQUAL":
			return order != 0
		"OP_LESS":
			return order < 0
		"OP_LESS_OR_EQUAL":
			return order <= 0
		"OP_GREATER":
			return order > 0
		"OP_GREATER_OR_EQUAL":
			return order >= 0
	return order == 0


# Negative, 0 or positive, or NAN for values that have no order.
func _compare(field: SsField, actual: Variant, wanted: Variant) -> float:
	if (actual is int or actual is float) and (wanted is int or wanted is float):
		return actual - wanted
	if wanted is String and (field.choices or actual is String or actual is StringName):
		return str(field.encode(actual).get("text")).nocasecmp_to(str(wanted))
	return 0.0 if is_same(actual, SsCoercion.to_type(wanted, typeof(actual))) else NAN


func _describe(filter: Dictionary) -> String:
	var machine := SsIncoming.text(filter, "machine")
	var text := machine if machine else "any machine"
	for key: String in _WORDS:
		if SsIncoming.text(filter, key):
			text += " %s %s" % [_WORDS[key], filter[key]]
	return text
