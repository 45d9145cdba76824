extends RefCounted
## Reads, records and sets the values of one machine.

const SsAdapter := preload("../adapter.gd")
const SsField := preload("field.gd")
const SsLayout := preload("layout.gd")
const SsMachine := preload("../machine.gd")
const SsTrace := preload("../trace/trace.gd")

const _MAX_EXTRA_FIELDS := 256
const _BITS := 32
# No reading is the same as this.
const _UNREAD := [0]

## What was last recorded, by field. It holds no object, array or dictionary of the game's.
var last := {}

var _adapter: SsAdapter
var _trace: SsTrace
# The chart's layouts, and its fields that belong to no script.
var _shared: Dictionary
var _is_lasting: bool
# A source for each of the adapter's value objects, and by state. It has what each of the object's
# variables held when it was last read, then its layout or null, and its id. It is empty for no object.
var _own: Array[Array] = []
var _states: Array[Array] = []
# The same as _own, while the adapter need not be asked for them.
var _lasting: Array[Array] = []
# A bit for each of the first states that has no values, nor any state above it.
var _bare := 1
var _extras := {}
var _machine: SsMachine
var _parents: PackedInt32Array


func _init(adapter: SsAdapter, trace: SsTrace, shared: Dictionary) -> void:
	_adapter = adapter
	_machine = adapter.machine
	_parents = adapter.chart.parents
	_is_lasting = adapter.has_lasting_objects()
	_trace = trace
	_shared = shared
	_machine.state_object_added.connect(_forget_bare)


## Records what has changed in the owner, in two states and in those above them.
func record_around(from: int, to: int) -> void:
	for source: Array in _lasting:
		if not _record_source(source):
			_lasting = []
	if _lasting.is_empty():
		if not is_instance_valid(_adapter.subject()):
			return
		_record_own()
	var extras := _adapter.extra_values()
	if extras:
		_record_extras(extras)
	if from | to >= _BITS or _bare >> from & _bare >> to & 1 == 0:
		_record_states(from, to)


## Records what has changed anywhere.
func record_all() -> void:
	if _machine.slot == 0 or not is_instance_valid(_adapter.subject()):
		return
	record_around(0, 0)
	for state: int in range(1, _parents.size()):
		_record_state(state)
		_record_timers(state, _adapter.state_object(state))


## Has the field recorded again, even if it has not changed.
func forget(field: SsField) -> void:
	last.erase(field)
	_own.clear()
	_lasting = []
	_states.clear()
	_extras.clear()
	_forget_bare()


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
	return readings + _read_extras(_adapter.extra_values())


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


func _read_extras(extras: Dictionary) -> Array:
	var readings := []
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
		var layout := SsLayout.new(object, prefix, source == -1)
		_shared[key] = layout if layout.fields else null
	return _shared[key]


# Null past the limit, since a game may make keys up without end.
func _own_field(name: String, key: StringName) -> SsField:
	var fields: Dictionary = _shared.get(null, {})
	_shared[null] = fields
	if not fields.has(name) and fields.size() < _MAX_EXTRA_FIELDS:
		fields[name] = SsField.new(name, key, true)
	return fields.get(name)


func _record_own() -> void:
	var objects := _adapter.value_objects()
	_own.resize(objects.size())
	for index: int in objects.size():
		_own[index] = _record_object(-1 - index, objects[index], _own[index])
	if _is_lasting and [] not in _own:
		_lasting = _own


func _record_extras(extras: Dictionary) -> void:
	for key: Variant in extras:
		if not is_same(extras[key], _extras.get(key, _UNREAD)):
			var field := _own_field(str(key), str(key))
			if field:
				_extras[key] = _record(field, extras[key])


func _record_states(from: int, to: int) -> void:
	# A state's id is higher than its ancestors', so those that the two share come up once.
	while from or to:
		var state := maxi(from, to)
		_record_state(state)
		from = _parents[from] if from == state else from
		to = _parents[to] if to == state else to


func _record_state(state: int) -> void:
	if state >= _states.size():
		_states.resize(_parents.size())
	var source := _states[state]
	if not (_is_lasting and source and _record_source(source)):
		source = _record_object(state, _adapter.state_object(state), source)
		_states[state] = source
	if _is_lasting and state < _BITS and source.size() <= 2:
		_bare |= (_bare >> _parents[state] & 1) << state


func _forget_bare() -> void:
	_bare = 1


# Gives the object's source, which is the given one unless that is another object's.
func _record_object(number: int, object: Object, source: Array) -> Array:
	if not is_instance_valid(object):
		return []
	if source.is_empty() or source[-1] != object.get_instance_id():
		var layout := _layout(number, object)
		source = []
		source.resize(layout.keys.size() if layout else 0)
		source.fill(_UNREAD)
		source.append_array([layout, object.get_instance_id()])
		if number > 0:
			_record_timers(number, object)
	_record_source(source)
	return source


# False if its object is freed.
func _record_source(source: Array) -> bool:
	var id: int = source[-1]
	var object := instance_from_id(id)
	var layout: SsLayout = source[-2]
	if object == null or layout == null:
		return object != null
	var keys := layout.keys
	if layout.has_getters:
		var members := layout.read(object)
		for index: int in keys.size():
			if not is_same(members.get(keys[index]), source[index]):
				source[index] = _record(layout.fields[index], members.get(keys[index]))
		return true
	for index: int in keys.size():
		if not is_same(object.get(keys[index]), source[index]):
			source[index] = _record(layout.fields[index], object.get(keys[index]))
	return true


func _record_timers(state: int, object: Object) -> void:
	for reading: Array in _read_timers(state, object):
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
		_trace.append_value(_machine.slot, field.step, field.to_json(plain))
	return value


# Words for what is not plain, or null for what says nothing: the owner's own parts, resources, and
# a reference that has never been set.
func _summary(value: Variant, was_recorded: bool) -> Variant:
	var type := typeof(value)
	if type >= TYPE_DICTIONARY:
		return type_string(type) + " of " + str(len(value))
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
