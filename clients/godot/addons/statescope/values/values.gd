extends RefCounted
## Reads, records and sets the values of one machine.

const SsAdapter := preload("../adapter.gd")
const SsField := preload("field.gd")
const SsLayout := preload("layout.gd")
const SsTrace := preload("../trace/trace.gd")
const SsWire := preload("../wire.gd")

const _MAX_EXTRA_FIELDS := 256
const _NO_SOURCE := [0]

## What was last recorded, by field. It holds no object, array or dictionary of the game's.
var last := {}

var _adapter: SsAdapter
var _trace: SsTrace
# The chart's layouts, and its fields that belong to no script.
var _shared: Dictionary
# By state, or by -1 - index for the adapter's value objects: that object's id, its layout or null,
# and what its variables held when they were last read.
var _sources := {}


func _init(adapter: SsAdapter, trace: SsTrace, shared: Dictionary) -> void:
	_adapter = adapter
	_trace = trace
	_shared = shared


## Records what has changed in the owner, in two states and in those above them.
func record_around(from: int, to: int) -> void:
	if not _record_own():
		return
	var parents := _adapter.chart.parents
	# A state's id is higher than its ancestors', so those that the two share come up once.
	while from or to:
		var state := maxi(from, to)
		_record_object(state, _adapter.state_object(state))
		from = parents[from] if from == state else from
		to = parents[to] if to == state else to


## Records what has changed anywhere.
func record_all() -> void:
	if not _record_own():
		return
	for state: int in range(1, _adapter.chart.paths.size()):
		var object := _adapter.state_object(state)
		_record_object(state, object)
		_record_timers(state, object)


## Has the field recorded again, even if it has not changed.
func forget(field: SsField) -> void:
	last.erase(field)
	_sources.clear()


## The field with this name, the object that has it (null for an extra value), and its value. Empty
## if there is none.
func find(name: String) -> Array:
	var found := []
	for reading: Array in _read_all() if is_instance_valid(_adapter.subject()) else []:
		var field: SsField = reading[0]
		if field.name == name:
			return reading
		if found.is_empty() and field.name.nocasecmp_to(name) == 0:
			found = reading
	return found


func _read_all() -> Array:
	var readings := []
	var objects := {}
	var own := _adapter.value_objects()
	for index: int in own.size():
		objects[-1 - index] = own[index]
	for state: int in range(1, _adapter.chart.paths.size()):
		objects[state] = _adapter.state_object(state)
	for source: int in objects:
		var object: Object = objects[source] if is_instance_valid(objects[source]) else null
		var layout := _layout(source, object) if object else null
		if layout:
			var members := layout.read(object)
			for field: SsField in layout.fields:
				readings.append([field, object, members.get(field.key)])
		if source > 0:
			readings.append_array(_read_timers(source, object))
	return readings + _read_extras()


func _read_timers(state: int, object: Object) -> Array:
	var readings := []
	var node := object as Node if is_instance_valid(object) else null
	for child: Node in node.get_children() if node else []:
		var timer := child as Timer
		if timer:
			var name := "Timer%d" % (readings.size() + 1) if "@" in timer.name else String(timer.name)
			var field := _own_field("%s.%s.wait_time" % [_adapter.chart.paths[state], name], &"wait_time")
			if field:
				field.minimum = 0.001
				readings.append([field, timer, timer.wait_time])
	return readings


func _read_extras() -> Array:
	var readings := []
	var extras := _adapter.extra_values()
	for key: Variant in extras:
		var field := _own_field(str(key), str(key))
		if field:
			readings.append([field, null, extras[key]])
	return readings


# Null for an object with no variables to read.
func _layout(source: int, object: Object) -> SsLayout:
	var script: Script = object.get_script()
	if not script is GDScript:
		return null
	var prefix := _adapter.chart.paths[source] + "." if source > 0 else ""
	if source < -1 and object is Node:
		prefix = String((object as Node).name) + "."
	var key := [script.get_instance_id(), prefix]
	if not _shared.has(key):
		var layout := SsLayout.new(script as GDScript, prefix, source == -1)
		_shared[key] = layout if layout.fields else null
	return _shared[key]


# Null past the limit, since a game may make keys up without end.
func _own_field(name: String, key: StringName) -> SsField:
	var fields: Dictionary = _shared.get(null, {})
	_shared[null] = fields
	if not fields.has(name) and fields.size() < _MAX_EXTRA_FIELDS:
		fields[name] = SsField.new(name, key, true)
	return fields.get(name)


# The values that belong to no state. False if the machine is gone.
func _record_own() -> bool:
	if _adapter.machine.slot == 0 or not is_instance_valid(_adapter.subject()):
		return false
	var source := 0
	for object: Object in _adapter.value_objects():
		source -= 1
		_record_object(source, object)
	_record_readings(_read_extras())
	return true


func _record_object(source: int, object: Object) -> void:
	if not is_instance_valid(object):
		return
	var known: Array = _sources.get(source, _NO_SOURCE)
	if known[0] != object.get_instance_id():
		known = [object.get_instance_id(), _layout(source, object), []]
		_sources[source] = known
		if source > 0:
			_record_timers(source, object)
	var layout: SsLayout = known[1]
	if layout == null:
		return
	var members := layout.read(object)
	var keys := layout.keys
	var seen: Array = known[2]
	if seen.is_empty():
		seen.resize(keys.size())
		seen.fill(_NO_SOURCE)
	for index: int in keys.size():
		var value: Variant = members[keys[index]]
		if not is_same(value, seen[index]):
			seen[index] = _record(layout.fields[index], value)


func _record_timers(state: int, object: Object) -> void:
	_record_readings(_read_timers(state, object))


func _record_readings(readings: Array) -> void:
	for reading: Array in readings:
		var field: SsField = reading[0]
		_record(field, reading[2])


# Gives what to compare the next reading with, which is nothing that it would keep alive.
func _record(field: SsField, value: Variant) -> Variant:
	var plain: Variant = value
	if typeof(value) == TYPE_NIL or typeof(value) >= TYPE_RID:
		plain = _summary(value, last.has(field))
		if plain == null:
			return value if is_instance_valid(value) and value is Node else null
		# No reading equals this, so the next is summed up again.
		value = field
	if not is_same(plain, last.get(field)):
		if field.id == 0:
			field.define(_trace.catalog, _adapter.chart.id, plain)
		last[field] = plain
		_trace.append_value(_adapter.machine.slot, field.step, field.to_json(plain))
	return value


# Words for what is not plain, or null for what says nothing: the owner's own parts, resources, and
# a reference that has never been set.
func _summary(value: Variant, was_recorded: bool) -> Variant:
	var type := typeof(value)
	if type >= TYPE_DICTIONARY:
		return "%s of %d" % [type_string(type), len(value)]
	if type == TYPE_OBJECT and is_instance_valid(value) and value is Node:
		var node: Node = value
		var owner := _adapter.owner()
		if was_recorded or not (owner and (node == owner or owner.is_ancestor_of(node))):
			return String(node.name)
	if not was_recorded:
		return null
	if type == TYPE_OBJECT and not is_instance_valid(value):
		return "(freed)" if str(value) == "<Freed Object>" else "null"
	return "null" if type == TYPE_NIL else type_string(type)
