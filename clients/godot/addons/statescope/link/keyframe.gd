extends RefCounted
## The live machines at one position. It is cheap to take, and becomes a snapshot only after a gap.

const SsEntry := preload("../entry.gd")
const SsField := preload("../values/field.gd")
const SsTrace := preload("../trace/trace.gd")
const SsWire := preload("../wire.gd")

const _MESSAGE_LENGTH := 64 * 1024
# More than this would not fit a message beside others.
const _MACHINE_LENGTH := 48 * 1024

var position: int

var _head: Dictionary
var _machines: Array[Dictionary] = []
var _readings: Array[Dictionary] = []


## The trace's open batch must be empty.
func _init(trace: SsTrace, live: Dictionary) -> void:
	position = trace.position
	_head = {position = position, time = trace.now, frame = trace.frame, transitions = position - trace.others}
	_machines.append({paused = trace.paused})
	_readings.append({})
	for entry: SsEntry in live.values():
		var machine := entry.adapter.machine
		var leaves := [{state = machine.leaf, since = machine.since}] if machine.leaf else []
		for state: int in machine.more_leaves:
			leaves.append({state = state, since = machine.more_leaves[state]})
		_machines.append({
			slot = machine.slot, id = machine.id, chart = machine.chart.id, name = machine.name,
			supports = machine.supports, began = machine.began, leaves = leaves,
		})
		_readings.append(entry.values.last.duplicate())


## Each is the field of one GameMessage.
func messages() -> Array[PackedByteArray]:
	var all: Array[PackedByteArray] = []
	var next := 0
	while next < _machines.size():
		var head := SsWire.json(_head).trim_suffix("}") + ',"offset":%d,"total":%d' % [next, _machines.size()]
		var parts := PackedStringArray()
		var length := 0
		while next < _machines.size() and length < _MESSAGE_LENGTH:
			parts.append(_machine(next))
			length += parts[-1].length()
			next += 1
		all.append(('"snapshot":%s,"machines":[%s]}' % [head, ",".join(parts)]).to_utf8_buffer())
	return all


func _machine(index: int) -> String:
	var values := PackedStringArray()
	var length := 0
	for field: SsField in _readings[index]:
		var reading := SsWire.json({id = field.id, value = field.encode(_readings[index][field])})
		if length + reading.length() < _MACHINE_LENGTH:
			values.append(reading)
			length += reading.length()
	return '%s,"values":[%s]}' % [SsWire.json(_machines[index]).trim_suffix("}"), ",".join(values)]
