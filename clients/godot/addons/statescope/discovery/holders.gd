## Machines that are not in the tree, and that a node holds in a variable.

const SsOutline := preload("script/outline.gd")
const SsVerdict := preload("verdict.gd")
const SsWords := preload("script/words.gd")


## The variables that could hold an object with a script.
static func variables_of(script: Script) -> PackedStringArray:
	var found := PackedStringArray()
	if script == null:
		return found
	var outline := SsOutline.of(script)
	for name: String in outline.variables:
		var variable: Dictionary = outline.variables[name]
		var type: StringName = variable.class_name
		if variable.type not in [TYPE_NIL, TYPE_OBJECT]:
			continue
		var is_native := type not in [&"", &"Object", &"RefCounted", &"Resource"] and ClassDB.class_exists(type)
		if not is_native or _suggests_machine(variable):
			found.append(name)
	return found


## The object in the variable, unless the tree's own scan will come to it.
static func held(node: Node, name: String, verdict: SsVerdict) -> Object:
	var outline := SsOutline.of_value(node)
	var variable: Dictionary = outline.variables[name]
	var value: Variant = outline.read(node, name)
	if not is_instance_valid(value):
		if typeof(value) in [TYPE_NIL, TYPE_OBJECT] and _suggests_machine(variable):
			verdict.wait(node, name, '"%s" holds no machine yet' % name)
		return null
	var object: Object = value
	var other := object as Node
	if other and (other.get_parent() or not _suggests_machine(variable)):
		return null
	return object


static func _suggests_machine(variable: Dictionary) -> bool:
	for name: String in [variable.name, variable.class_name]:
		var words := SsWords.of(name)
		if words and (words[-1] in SsWords.MACHINE or words[-1] in ["brain", "states"]):
			return true
	return false
