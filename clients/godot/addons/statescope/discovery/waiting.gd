extends RefCounted
## Nodes that may turn out to be machines once a variable changes.

const SsOutline := preload("script/outline.gd")

var _per_tick: int
var _watches := {}
var _turns := []


## What to keep of a value, to see later whether it changed: the value itself, unless that would keep
## an object alive.
static func token(value: Variant) -> Variant:
	if is_instance_valid(value) and value is RefCounted:
		var object: RefCounted = value
		return object.get_instance_id()
	if value is Callable:
		var callable: Callable = value
		return value if callable.is_standard() else hash(value)
	return typeof(value) if typeof(value) >= TYPE_DICTIONARY else value


## [param per_tick] is how many variables one tick reads. More take turns.
func _init(per_tick: int) -> void:
	_per_tick = per_tick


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
	for _turn: int in mini(_per_tick, _turns.size()):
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
