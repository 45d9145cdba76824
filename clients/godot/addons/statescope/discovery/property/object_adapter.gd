extends "property_adapter.gd"
## A machine with a lasting object for each state: child nodes, or the objects in a table. Its
## variable holds the active one, or that one's name or key.

const SsStateTable := preload("state_table.gd")

const ARGUMENT_TYPES := [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH, TYPE_OBJECT, TYPE_INT]

# By state: the object's instance id, and its key in the game's table.
var _objects := {}
var _keys := {}
# States by instance id, and by every name, path and key in lower case.
var _by_object := {}
var _by_name := {}
var _base_path := ""


## The object that a name, path or key stands for in this machine, or null.
static func look_up(object: Object, key: Variant) -> Object:
	var table := SsStateTable.largest(
		object, func(each: Dictionary) -> bool: return SsOutline.script_of(each.get(key)) != null
	)
	if table:
		return table[key]
	var node := object as Node
	if node == null or key is int or str(key).is_empty():
		return null
	for folder: Node in [node] + node.get_children().filter(_is_folder):
		for child: Node in folder.get_children():
			if child.get_script() and str(key).get_file().nocasecmp_to(child.name) == 0:
				return child
	return node.get_node_or_null(NodePath(str(key))) if node.is_inside_tree() else null


func describe() -> void:
	var active := _active_object(_value())
	if active:
		_list(active)


func start() -> void:
	super()
	for state: int in _objects:
		_listen_to_state(state_object(state), state)


func state_object(state: int) -> Object:
	var id: int = _objects.get(state, 0)
	return instance_from_id(id)


func plumbing() -> PackedStringArray:
	var paths := super()
	if _base_path:
		paths.append(_base_path)
	return paths


func _what() -> String:
	return "the active one of its states" if typeof(_value()) == TYPE_OBJECT else "the key of its active state"


func _argument_types() -> Array:
	return ARGUMENT_TYPES


# With no setter, an assignment would skip the states' exit and enter.
func _may_assign() -> bool:
	return _outline.has_setter(_variable)


func _has(state: int) -> bool:
	if state_object(state) == null:
		describe()
	var needs_key: bool = _switch != null and _switch.target.type == TYPE_INT
	return state_object(state) != null and (_keys.has(state) or not needs_key)


func _state_of(held: Variant) -> int:
	var known := _state_named(held)
	var active := _active_object(held) if known == 0 else null
	if active == null:
		return known
	_list(active)
	for state: int in _objects:
		_listen_to_state(state_object(state), state)
	return _by_object[active.get_instance_id()]


func _state_named(argument: Variant) -> int:
	if typeof(argument) == TYPE_OBJECT:
		var object: Object = argument if is_instance_valid(argument) else null
		return _by_object.get(object.get_instance_id(), 0) if object else 0
	return _by_name.get(str(argument).to_lower(), 0) if typeof(argument) in _argument_types() else 0


func _spell(state: int, type: int, is_target: bool) -> Variant:
	var object := state_object(state)
	if type == TYPE_NIL and (_switch.is_direct or not is_target):
		type = typeof(_value())
	if type == TYPE_OBJECT or object == null:
		return object
	var key: Variant = _keys.get(state)
	# An array's indices are keys only to a method that takes a number.
	if key != null and (type == TYPE_INT or not key is int or (type == TYPE_NIL and _has_numbered_table())):
		return key
	var node := object as Node
	var from := subject() as Node
	var is_path := _switch != null and _switch.takes_path if _outline.source.text else chart.parents[state] != 0
	if node and from and from.is_ancestor_of(node) and (type == TYPE_NODE_PATH or is_path):
		return str(from.get_path_to(node))
	return String(node.name) if node else chart.paths[state]


func _has_numbered_table() -> bool:
	return not SsSource.search("\\[ *%s *\\]" % _switch.target.name, _outline.source.body(_switch.method)).is_empty()


func _active_object(held: Variant) -> Object:
	if typeof(held) == TYPE_OBJECT or held == null:
		return held if is_instance_valid(held) else null
	return look_up(subject(), held)


func _list(active: Object) -> void:
	var base := SsStateTable.base_of(active, str(_candidate.info.class_name))
	var table := SsStateTable.holding(subject(), active)
	var states: Array[Object] = []
	for value: Variant in table.values():
		if SsOutline.script_of(value) and (base == null or SsStateTable.is_alike(value, active, base)):
			states.append(value)
	if table.is_empty():
		states = _unlisted_states(active, base)
	if active not in states:
		states.append(active)
	_base_path = base.resource_path if base and base != active.get_script() else ""
	_forget_freed()
	for object: Object in states:
		_add(object, states, table.find_key(object))


func _unlisted_states(active: Object, base: Script) -> Array[Object]:
	var found: Array[Object] = []
	var node := active as Node
	var manager := subject() as Node
	if node and node.get_parent() and active.get_script():
		var is_below := manager != null and manager.is_ancestor_of(node) and manager != owner()
		found = SsStateTable.below(manager if is_below else node.get_parent(), active, base, _variable)
	for variable: String in _outline.variables if found.is_empty() and active.get_script() else {}:
		var value: Variant = _outline.read(subject(), variable)
		if SsStateTable.is_alike(value, active, base) and value not in found:
			found.append(value)
	found.erase(subject())
	return found


func _add(object: Object, states: Array[Object], key: Variant) -> void:
	var state: int = _by_object.get(object.get_instance_id(), 0)
	if state == 0:
		state = chart.state(_path_of(object, states, key))
		if state_object(state) and object is Node and (object as Node).get_parent():
			state = chart.state("%s/%s" % [(object as Node).get_parent().name, chart.paths[state]])
		_objects[state] = object.get_instance_id()
		machine.state_object_added.emit()
		_by_object[object.get_instance_id()] = state
		_by_name.merge({chart.paths[state].get_file().to_lower(): state, chart.paths[state].to_lower(): state})
	if key != null and typeof(key) != TYPE_OBJECT:
		_keys[state] = key
		_by_name[str(key).to_lower()] = state


func _path_of(object: Object, states: Array[Object], key: Variant) -> String:
	var node := object as Node
	if node and SsNaming.has_real_name(node):
		var above := node.get_parent()
		return _path_of(above, states, null) + "/" + node.name if above in states else String(node.name)
	return str(key) if key is String or key is StringName else SsNaming.object_name(object)


func _forget_freed() -> void:
	for id: int in _by_object.keys():
		if not is_instance_id_valid(id):
			_by_object.erase(id)


static func _is_folder(node: Node) -> bool:
	return node.get_script() == null
