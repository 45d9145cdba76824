extends "property_adapter.gd"
## A machine that makes a new object each time it enters a state. Its states are scripts.

const SsStateTable := preload("state_table.gd")

# By state: the script's instance id, and its key in the game's table. And the reverse of both.
var _scripts := {}
var _keys := {}
var _by_script := {}
var _by_key := {}


func describe() -> void:
	var active := SsOutline.script_of(_value())
	if active == null:
		return
	var table := _table_with(active)
	for key: Variant in table:
		var script := _script_in(table[key])
		if script:
			var state := _add(script)
			_keys[state] = key
			_by_key[str(key)] = state
	if table.is_empty():
		for script: Script in _reachable(active):
			_add(script)


func state_object(state: int) -> Object:
	return _value() if subject() and _state_named(_value()) == state else null


func has_lasting_objects() -> bool:
	return false


func check_force(state: int, payload: Variant) -> String:
	if not _has(state):
		return 'nothing shows how the game makes a "%s"; give Statescope.watch() a way' % chart.paths[state]
	return super(state, payload)


func _what() -> String:
	return "a new object for each state"


func _argument_types() -> Array:
	return [TYPE_OBJECT, TYPE_STRING, TYPE_STRING_NAME, TYPE_INT]


func _may_assign() -> bool:
	return _outline.has_setter(_variable)


func _has(state: int) -> bool:
	var script := _script_of(state)
	if script == null or _keys.has(state):
		return script != null
	if _switch and _switch.target.type not in [TYPE_NIL, TYPE_OBJECT]:
		return false
	return not _constructor_arguments(script).has(null)


func _state_of(held: Variant) -> int:
	var script := SsOutline.script_of(held)
	return _add(script) if script else 0


func _state_named(argument: Variant) -> int:
	var script := SsOutline.script_of(argument)
	if script:
		return _by_script.get(script.get_instance_id(), 0)
	return _by_key.get(str(argument), 0) if typeof(argument) in [TYPE_INT, TYPE_STRING, TYPE_STRING_NAME] else 0


func _spell(state: int, type: int, is_target: bool) -> Variant:
	if _keys.has(state) and type != TYPE_OBJECT and not (_switch and _switch.is_direct):
		return _keys[state]
	if not is_target:
		return _value()
	var script := _script_of(state)
	if _switch and "%s.new(" % _switch.target.name in _outline.source.body(_switch.method):
		return script
	return script.callv("new", _constructor_arguments(script))


# The table, of the machine or of a factory that it holds, that has this script or its scene.
func _table_with(script: Script) -> Dictionary:
	var has_script := func(table: Dictionary) -> bool: return script in table.values().map(_script_in)
	var found := SsStateTable.largest(subject(), has_script)
	for variable: String in _outline.variables:
		var held: Variant = _outline.read(subject(), variable) if SsWords.any(variable, ["factory", "states"]) else null
		if found.is_empty() and SsOutline.script_of(held):
			var factory: Object = held
			found = SsStateTable.largest(factory, has_script)
	return found


static func _script_in(entry: Variant) -> Script:
	if not is_instance_valid(entry):
		return null
	if entry is PackedScene:
		var scene: PackedScene = entry
		var nodes := scene.get_state()
		for index: int in nodes.get_node_property_count(0) if nodes.get_node_count() else 0:
			if nodes.get_node_property_name(0, index) == &"script":
				return nodes.get_node_property_value(0, index)
	return entry if entry is Script else null


func _add(script: Script) -> int:
	var id := script.get_instance_id()
	if not _by_script.has(id):
		var name := SsNaming.script_name(script)
		if name.is_empty():
			name = _inner_name(script)
		_by_script[id] = chart.add_state(name)
		_scripts[_by_script[id]] = id
	return _by_script[id]


func _inner_name(script: Script) -> String:
	for object: Object in [subject(), owner()]:
		for outer: Script in SsOutline.lineage(SsOutline.script_of(object)):
			var name: Variant = outer.get_script_constant_map().find_key(script)
			if name:
				return name
	var active: Object = _value()
	return SsNaming.object_name(active)


func _script_of(state: int) -> Script:
	var id: int = _scripts.get(state, 0)
	return instance_from_id(id) as Script


# Null stands for an argument that cannot be guessed.
func _constructor_arguments(script: Script) -> Array:
	var constructor: Dictionary = SsOutline.of(script).methods.get("_init", {args = [], required = 0})
	var parameters: Array = constructor.args
	var required: int = constructor.required
	return parameters.slice(0, required).map(
		func(parameter: Dictionary) -> Object:
			for object: Object in [owner(), subject()]:
				if _is_of_type(object, str(parameter.class_name)):
					return object
			return null
	)


static func _is_of_type(object: Object, type: String) -> bool:
	return object.is_class(type) or SsOutline.named_script(type) in SsOutline.lineage(SsOutline.script_of(object))


# The state scripts that the machine, its owner and those states mention. A base class may be shared
# with other machines, so not all that extend it are this one's.
func _reachable(active: Script) -> Array[Script]:
	var found: Array[Script] = [active]
	var base := active.get_base_script()
	if base == null:
		return found
	base = SsOutline.lineage(base)[-1]
	var unread: Array[Script] = [active, SsOutline.script_of(subject()), SsOutline.script_of(owner())]
	while unread:
		var script: Script = unread.pop_back()
		for made: Script in _made_by(script) if script else []:
			if made != base and made not in found and base in SsOutline.lineage(made):
				found.append(made)
				unread.append(made)
	return found


static func _made_by(script: Script) -> Array:
	var outline := SsOutline.of(script)
	if not outline.memo.has("made"):
		outline.memo.made = SsSource.captures("(\\w+)\\.new\\(", outline.source.text)
	var made := script.get_script_constant_map().values()
	for name: String in outline.memo.made:
		made.append(SsOutline.named_script(name))
	return made.filter(func(value: Variant) -> bool: return value is Script)
