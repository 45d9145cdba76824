extends RefCounted
## The states, events and edges that many machines share. Ids count from 1, and 0 means none.
## A chart only grows, and adding a thing again gives its id again.

const SsCatalog := preload("trace/catalog.gd")
const SsWire := preload("wire.gd")

## A chart holds this many states, events and edges each. Further states and events share one name,
## and further edges are left to be observed.
const LIMIT := 16000
const OVERFLOW := "(too many to list)"
const _MAX_DEPTH := 256

var id: int
var name: String
## These are indexed by id.
var paths := PackedStringArray([""])
var parents := PackedInt32Array([0])
var kinds := PackedInt32Array([0])
var events := PackedStringArray([""])
var edge_causes := PackedInt32Array([0])
## Step ids by the keys that machines make up.
var steps := {}

var _catalog: SsCatalog
var _clock: Callable
var _state_ids := {}
var _event_ids := {}
var _edge_ids := {}


func _init(catalog: SsCatalog, chart_name: String, clock: Callable) -> void:
	_catalog = catalog
	_clock = clock
	catalog.chart_count += 1
	id = catalog.chart_count
	name = SsWire.text(chart_name)
	catalog.add("charts", {id = id, name = name})


## The state at a path such as "Move/Walk". It and its ancestors are added if they are new.
func state(path: String) -> int:
	var found: int = _state_ids.get(path, 0)
	if found == 0:
		for part: String in path.split("/", false):
			found = add_state(part, found)
	return found


func add_state(state_name: String, parent := 0, kind := SsWire.StateKind.PLAIN, initial := false) -> int:
	var own := SsWire.text(state_name)
	var path := own if parent == 0 else paths[parent] + "/" + own
	if _state_ids.has(path):
		return _state_ids[path]
	if path != OVERFLOW and (paths.size() >= LIMIT or depth(parent) >= _MAX_DEPTH):
		return add_state(OVERFLOW)
	var added := paths.size()
	_state_ids[path] = added
	paths.append(path)
	parents.append(parent)
	kinds.append(kind)
	_catalog.add("states", {
		chart = id, id = added, parent = parent, name = own, kind = kind, initial = initial,
		added = _clock.call(),
	})
	return added


func event(event_name: String) -> int:
	if event_name.is_empty() or _event_ids.has(event_name):
		return _event_ids.get(event_name, 0)
	if event_name != OVERFLOW and events.size() >= LIMIT:
		return event(OVERFLOW)
	_event_ids[event_name] = events.size()
	events.append(SsWire.text(event_name))
	_catalog.add("events", {chart = id, id = events.size() - 1, name = events[-1]})
	return events.size() - 1


## A declared edge. [param from] is 0 for any state, [param to] is 0 for no target, and
## [param after] is a timer's length in seconds, or negative.
func edge(from: int, to: int, on_event := 0, after := -1.0, guard := "") -> int:
	var key := [from, to, on_event, after, guard]
	if _edge_ids.has(key) or edge_causes.size() >= LIMIT:
		return _edge_ids.get(key, 0)
	var added := edge_causes.size()
	_edge_ids[key] = added
	var definition := {
		chart = id, id = added, from = from, to = [to] if to else [], event = on_event,
		guard = SsWire.text(guard),
	}
	var cause := SsWire.Cause.EVENT if on_event else SsWire.Cause.ALWAYS
	if after >= 0:
		definition.after = int(minf(after, 1e9) * 1e6)
		cause = SsWire.Cause.TIMER
	edge_causes.append(cause)
	_catalog.add("edges", definition)
	return added


## Whether [param inner] is [param outer] or lies below it.
func within(inner: int, outer: int) -> bool:
	while inner > outer:
		inner = parents[inner]
	return inner == outer


func depth(of_state: int) -> int:
	return 0 if of_state == 0 else depth(parents[of_state]) + 1


## The nearest state above both, or above the one that is not 0.
func above_both(a: int, b: int) -> int:
	var first := parents[a if a else b]
	var second := parents[b if b else a]
	while not within(second, first):
		first = parents[first]
	return first


## The states whose path is [param wanted], or else ends with it, whatever the letter case.
func find_states(wanted: String) -> PackedInt32Array:
	var found := PackedInt32Array()
	if _state_ids.has(wanted):
		return PackedInt32Array([_state_ids[wanted]])
	for candidate: int in range(1, paths.size()):
		if paths[candidate].nocasecmp_to(wanted) == 0:
			return PackedInt32Array([candidate])
		if paths[candidate].to_lower().ends_with("/" + wanted.to_lower()):
			found.append(candidate)
	return found


func find_event(wanted: String) -> int:
	if _event_ids.has(wanted):
		return _event_ids[wanted]
	for candidate: int in range(1, events.size()):
		if events[candidate].nocasecmp_to(wanted) == 0:
			return candidate
	return 0
