extends RefCounted
## The latest commands' outcomes, for a server that asks again after a lost connection.

const SsWire := preload("../wire.gd")

const _RESULTS_A_MESSAGE := 100
const _MAX_LENGTH := 1024 * 1024

var _messages := {}
var _ids: Array[String] = []
var _length := 0


func has(id: String) -> bool:
	return _messages.has(id)


## Each is the field of one GameMessage.
func of(id: String) -> PackedStringArray:
	return _messages[id]


func add(id: String, results: Array[Dictionary]) -> PackedStringArray:
	var messages := PackedStringArray()
	for first: int in range(0, maxi(results.size(), 1), _RESULTS_A_MESSAGE):
		var part := results.slice(first, first + _RESULTS_A_MESSAGE)
		messages.append('"outcome":' + SsWire.json({command = id, results = part}))
		_length += messages[-1].length()
	while _length > _MAX_LENGTH and _ids:
		var oldest: String = _ids.pop_front()
		_length -= "".join(of(oldest)).length()
		_messages.erase(oldest)
	_messages[id] = messages
	_ids.append(id)
	return messages
