extends RefCounted
## Reads, records and sets the values of one machine.

const SsAdapter := preload("../adapter.gd")
const SsField := preload("field.gd")
const SsLayout := preload("layout.gd")
const SsTrace := preload("../trace/trace.gd")
const SsWire := preload("../wire.gd")

const _MAX_EXTRA_FIELDS := 256

## What was last recorded, by field. It holds no object, array or dictionary of the game's.
var last := {}

var _adapter: SsAdapter
var _trace: SsTrace
# The chart's layouts, and its fields that belong to no script.
var _shared: Dictionary


func _init(adapter: SsAdapter, trace: SsTrace, shared: Dictionary) -> void:
	_adapter = adapter
	_trace = trace
	_shared = shared


## Records what has changed in the owner, in two states and in those above them.
func record_around(from: int, to: int) -> void:
	var states := PackedInt32Array()
	for leaf: int in [from, to]:
		while leaf and leaf not in states:
			states.append(leaf)
			leaf = _adapter.chart.parents[leaf]
	_visit(states, _record)


## Records what has changed anywhere.
func record_all() -> void:
	_visit(range(1, _adapter.chart.paths.size()), _record)


## The field with this name, the object that has it (null for an extra value), and its value. Empty
## if there is none.
func find(name: String) -> Array:
	var found := []
	_visit(range(1, _adapter.chart.paths.size()), func(object: Object, fields: Array, members: Dictionary) -> void:
		for field: SsField in fields:
			if field.name == name or (found.is_empty() and field.name.nocasecmp_to(name) == 0):
				found.assign([field, object, members.get(field.key)])
	)
	return found


# Calls `visit` with each object, its fields, and their values by key.
func _visit(states: PackedInt32Array, visit: Callable) -> void:
	if not is_instance_valid(_adapter.subject()):
		return
	var objects := _adapter.value_objects()
	for index: int in objects.size():
		if is_instance_valid(objects[index]) and objects.find(objects[index]) == index:
			var node := objects[index] as Node
			_visit_script(objects[index], String(node.name) + "." if index and node else "", visit)
	for state: int in states:
		var object := _adapter.state_object(state)
		if is_instance_valid(object):
			var prefix := _adapter.chart.paths[state] + "."
			_visit_script(object, prefix, visit)
			_visit_timers(object as Node, prefix, visit)
	var extras := _adapter.extra_values()
	for key: Variant in extras:
		var field := _own_field(str(key), str(key))
		if field:
			visit.call(null, [field], {field.key: extras[key]})


func _visit_script(object: Object, prefix: String, visit: Callable) -> void:
	var script: Script = object.get_script()
	if not script is GDScript:
		return
	var key := [script.get_instance_id(), prefix]
	var layout: SsLayout = _shared.get(key)
	if layout == null:
		layout = SsLayout.new(script as GDScript, prefix)
		_shared[key] = layout
	if layout.fields:
		visit.call(object, layout.fields, layout.read(object))


func _visit_timers(state: Node, prefix: String, visit: Callable) -> void:
	if state == null:
		return
	var unnamed := 0
	for child: Node in state.get_children():
		var timer := child as Timer
		if timer == null:
			continue
		var name := String(timer.name)
		if name.begins_with("@"):
			unnamed += 1
			name = "Timer%d" % unnamed
		var field := _own_field("%s%s.wait_time" % [prefix, name], &"wait_time")
		if field:
			field.minimum = 0.001
			visit.call(timer, [field], {field.key: timer.wait_time})


# Null past the limit, since a game may make keys up without end.
func _own_field(name: String, key: StringName) -> SsField:
	var fields: Dictionary = _shared.get(null, {})
	_shared[null] = fields
	if not fields.has(name) and fields.size() < _MAX_EXTRA_FIELDS:
		fields[name] = SsField.new(name, key, true)
	return fields.get(name)


func _record(_object: Object, fields: Array, members: Dictionary) -> void:
	var machine := _adapter.machine
	for field: SsField in fields:
		var value: Variant = members.get(field.key)
		if value == null or typeof(value) >= TYPE_RID:
			value = _summary(value, last.has(field))
		if value == null or is_same(value, last.get(field)) or machine.slot == 0:
			continue
		if field.id == 0:
			field.define(_trace.catalog, machine.chart.id, value)
		last[field] = value
		_trace.append(machine.slot, field.step, {value = field.encode(value)})
		_trace.seal_if_full()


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
