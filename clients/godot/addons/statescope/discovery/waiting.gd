extends RefCounted
## Nodes that may turn out to be machines once a variable changes.

const SsOutline := preload("script/outline.gd")

## By key: the node's id, what was seen, the variable if it has no getter, and the key.
var watches := {}

var _per_tick: int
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
		var is_direct := outline.variables.has(variable) and not outline.has_getter(variable)
		var key := [object_id, variable]
		# In place, since it may be waiting for its turn.
		var watch: Array = watches.get(key, [])
		watch.assign([node.get_instance_id(), seen, StringName(variable if is_direct else ""), key])
		watches[key] = watch


## Nodes whose variable has changed, each with the key of that variable. They wait no longer.
func take_changed() -> Array[Array]:
	var changed: Array[Array] = []
	if _turns.is_empty():
		_turns = watches.values()
	for _turn: int in mini(_per_tick, _turns.size()):
		var watch: Array = _turns.pop_back()
		var node_id: int = watch[0]
		var direct: StringName = watch[2]
		var key: Array = watch[3]
		var object_id: int = key[0]
		var object := instance_from_id(object_id)
		if object and is_instance_id_valid(node_id):
			if direct and is_same(object.get(direct), watch[1]):
				continue
			var outline := SsOutline.of_value(object)
			if outline and is_same(token(outline.read(object, str(key[1]))), watch[1]):
				continue
			changed.append([instance_from_id(node_id), key])
		watches.erase(key)
	return changed
