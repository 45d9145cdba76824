extends RefCounted
## Nodes that may turn out to be machines once a variable changes.

const SsOutline := preload("script/outline.gd")

## How many variables one tick reads. More take turns.
const _PER_TICK := 128

var _watches := {}
var _turns := []


## What to keep of a value, to see later whether it changed, without keeping an object alive.
static func token(value: Variant) -> Variant:
	if typeof(value) == TYPE_OBJECT:
		if not is_instance_valid(value):
			return null
		var object: Object = value
		return object.get_instance_id()
	return value if typeof(value) <= TYPE_STRING or value is StringName else hash(value)


func add(node: Node, object_id: int, variable: String) -> void:
	var object := instance_from_id(object_id)
	var outline := SsOutline.of_value(object)
	if outline:
		var seen: Variant = token(outline.read(object, variable))
		_watches[[object_id, variable]] = [node.get_instance_id(), outline, seen]


## Nodes whose variable has changed, each with the key of that variable. They wait no longer.
func take_changed() -> Array[Array]:
	var changed: Array[Array] = []
	if _turns.is_empty():
		_turns = _watches.keys()
	for _turn: int in mini(_PER_TICK, _turns.size()):
		var key: Array = _turns.pop_back()
		var watch: Array = _watches[key]
		var node_id: int = watch[0]
		var object_id: int = key[0]
		var object := instance_from_id(object_id)
		if object and is_instance_id_valid(node_id):
			var outline: SsOutline = watch[1]
			var variable: String = key[1]
			if is_same(token(outline.read(object, variable)), watch[2]):
				continue
			changed.append([instance_from_id(node_id), key])
		_watches.erase(key)
	return changed
