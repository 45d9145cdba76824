## Finds a machine's states: in the game's own table if it has one, or else among its children.

const SsOutline := preload("../script/outline.gd")
const SsWords := preload("../script/words.gd")

const _NOT_TABLES := ["stack", "history", "queue", "previous", "active"]
# Anything larger is the game's data, such as a map.
const _TABLE_LIMIT := 1024


## The largest dictionary or array among the object's variables for which [param fits] holds, given
## it as a dictionary. An array's keys are its indices.
static func largest(object: Object, fits: Callable) -> Dictionary:
	var outline := SsOutline.of_value(object)
	var best := {}
	for name: String in _table_variables(outline):
		var table := _as_dictionary(outline.read(object, name))
		if table.size() > best.size() and fits.call(table):
			best = table
	return best


static func holding(object: Object, state: Object) -> Dictionary:
	return largest(object, func(table: Dictionary) -> bool: return table.find_key(state) != null)


## Whether the object has what a state has: a method to enter or to exit it.
static func looks_like_state(value: Variant) -> bool:
	var outline := SsOutline.of_value(value)
	return outline != null and (outline.has_method_with(SsWords.ENTER) or outline.has_method_with(SsWords.EXIT))


## The script that all states of a machine extend: the variable's type, or else the furthest base of
## this state that is like a state.
static func base_of(state: Object, type: String) -> Script:
	var lineage := SsOutline.lineage(SsOutline.script_of(state))
	var base: Script = null
	for script: Script in lineage:
		if script.resource_path == SsOutline.class_paths().get(type, "?"):
			return script
		var outline := SsOutline.of(script)
		if script != lineage[0] and (base == null or outline.has_method_with(SsWords.ENTER)):
			base = script
	return base


## Whether [param value] is a state like [param sample]. States with no common base are told by the
## methods that they share.
static func is_alike(value: Variant, sample: Object, base: Script) -> bool:
	var script := SsOutline.script_of(value)
	if script == null or base:
		return base in SsOutline.lineage(script)
	if looks_like_state(sample):
		return looks_like_state(value)
	var methods := SsOutline.of(script).methods
	return SsOutline.of_value(sample).methods.keys().any(
		func(method: String) -> bool: return methods.has(method) and not method.begins_with("_")
	)


## The states below a node, through folders and parent states, but not into another machine.
static func below(node: Node, sample: Object, base: Script, variable: String) -> Array[Object]:
	var found: Array[Object] = []
	for child: Node in node.get_children():
		var is_state := is_alike(child, sample, base)
		if is_state:
			found.append(child)
		var outline := SsOutline.of_value(child)
		if outline == null or (is_state and not outline.variables.has(variable)):
			found.append_array(below(child, sample, base, variable))
	return found


static func _table_variables(outline: SsOutline) -> Array:
	if not outline.memo.has("tables"):
		outline.memo.tables = outline.variables.keys().filter(
			func(name: String) -> bool:
				var type: int = outline.variables[name].type
				return type in [TYPE_NIL, TYPE_DICTIONARY, TYPE_ARRAY] and not SsWords.any(name, _NOT_TABLES)
		)
	return outline.memo.tables


static func _as_dictionary(value: Variant) -> Dictionary:
	var table := {}
	if not (value is Dictionary or value is Array) or len(value) > _TABLE_LIMIT:
		return table
	# Always a copy, since a typed dictionary logs an error when it is searched for another type.
	if value is Dictionary:
		var own: Dictionary = value
		table.merge(own)
	else:
		for item: Variant in value:
			table[table.size()] = item
	return table
