extends RefCounted
## Every definition of the recording, in the order made. It is never dropped.

const SsWire := preload("../wire.gd")

const _MESSAGE_LENGTH := 64 * 1024

var chart_count := 0
var value_count := 0
## By id, from 1.
var steps: Array[Dictionary] = [{}]

var _fields := PackedStringArray()
var _texts := PackedStringArray()
var _step_ids := {}


## [param field] is one of the Catalog message's.
func add(field: String, definition: Dictionary) -> void:
	_fields.append(field)
	_texts.append(SsWire.json(definition))


## The id of the step with these fields of the Step message.
func step(fields: Dictionary) -> int:
	var id: int = _step_ids.get(fields, 0)
	if id == 0:
		id = steps.size()
		_step_ids[fields] = id
		steps.append(fields)
		var definition := {id = id}
		for key: Variant in fields:
			if fields[key]:
				definition[key] = fields[key]
		add("steps", definition)
	return id


func size() -> int:
	return _texts.size()


## The definitions from [param first] on that fit one message, as its text and the next index.
func message(first: int) -> Array:
	var lists := {}
	var length := 0
	var next := first
	while next < size() and length < _MESSAGE_LENGTH:
		if not lists.has(_fields[next]):
			lists[_fields[next]] = PackedStringArray()
		var list: PackedStringArray = lists[_fields[next]]
		list.append(_texts[next])
		length += _texts[next].length()
		next += 1
	var parts := PackedStringArray()
	for field: String in lists:
		var list: PackedStringArray = lists[field]
		parts.append('"%s":[%s]' % [field, ",".join(list)])
	return ['"catalog":{%s}' % ",".join(parts), next]
