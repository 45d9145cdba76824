extends RefCounted
## The variables of one script as fields, and a way to read them that runs no getter.

const SsCoercion := preload("coercion.gd")
const SsField := preload("field.gd")

const _MAX_FIELDS := 256
const _TUNABLE_TYPES: Array[int] = [TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING, TYPE_STRING_NAME]

var fields: Array[SsField] = []
var keys: Array[StringName] = []
## Whether [method Object.get] could run the game's code.
var has_getters: bool

static var _getter := RegEx.create_from_string("(?<![\\w.])get[\\s\\\\]*(?:[:=]|\\(\\s*\\))")


## Unless [param with_addons], it leaves out what scripts under res://addons declare: their workings.
func _init(object: Object, prefix: String, with_addons: bool) -> void:
	var script: GDScript = object.get_script()
	var path := script.resource_path
	# An inner class has neither path nor source.
	var is_inner := (path + script.source_code).is_empty()
	has_getters = _may_have_getters(script, str(inst_to_dict(object).get("@path")) if is_inner else "")
	# inst_to_dict() refuses a script that is built into a scene.
	if has_getters and not (is_inner or (path.begins_with("res://") and "::" not in path)):
		return
	var left_out := [] if with_addons else _declared_by_addons(script)
	for property: Dictionary in script.get_script_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and fields.size() < _MAX_FIELDS:
			if property.type not in [TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID] and property.name not in left_out:
				fields.append(_field(script, property, prefix))
				keys.append(fields[-1].key)


## The variables by their fields' keys.
func read(object: Object) -> Dictionary:
	if has_getters:
		return inst_to_dict(object)
	var members := {}
	for field: SsField in fields:
		members[field.key] = object.get(field.key)
	return members


static func _declared_by_addons(script: Script) -> Array:
	while script and not script.resource_path.begins_with("res://addons/"):
		script = script.get_base_script()
	if script == null:
		return []
	return script.get_script_property_list().map(func(property: Dictionary) -> String: return property.name)


static func _field(script: GDScript, property: Dictionary, prefix: String) -> SsField:
	var name: String = property.name
	var hint: String = property.hint_string
	var field := SsField.new(prefix + name, name)
	field.type = property.type
	var exported: bool = property.usage & PROPERTY_USAGE_EDITOR != 0
	field.tunable = exported and (field.type in _TUNABLE_TYPES or SsCoercion.is_vector(field.type))
	if property.hint == PROPERTY_HINT_RANGE and "," in hint:
		field.minimum = -INF if "or_less" in hint else hint.get_slice(",", 0).to_float()
		field.maximum = INF if "or_greater" in hint else hint.get_slice(",", 1).to_float()
	elif field.type == TYPE_INT and property.usage & PROPERTY_USAGE_CLASS_IS_ENUM:
		field.choices = _enum_named(script, str(property["class_name"]).get_extension())
	if property.hint == PROPERTY_HINT_ENUM and field.choices.is_empty():
		field.choices = _choices_in(hint, field.type)
	return field


static func _enum_named(script: Script, name: String) -> Dictionary:
	var choices := {}
	while script and choices.is_empty():
		var constant: Variant = script.get_script_constant_map().get(name)
		if constant is Dictionary:
			for key: Variant in constant:
				choices[str(key)] = constant[key]
		script = script.get_base_script()
	return choices


# A hint such as "Calm,Angry:5".
static func _choices_in(hint: String, type: int) -> Dictionary:
	var choices := {}
	var next := 0
	for choice: String in hint.split(",", false):
		next = choice.get_slice(":", 1).to_int() if ":" in choice else next
		choices[choice.get_slice(":", 0)] = SsCoercion.to_type(choice, type)
		if type == TYPE_INT:
			choices[choice.get_slice(":", 0)] = next
		next += 1
	return choices


# An inner class is judged by the whole of its file, and one that it extends is taken to have getters.
static func _may_have_getters(script: Script, outer_file: String) -> bool:
	var source := (load(outer_file) as Script).source_code if ResourceLoader.has_cached(outer_file) else script.source_code
	if source.is_empty() or _getter.search(source):
		return true
	return script.get_base_script() != null and _may_have_getters(script.get_base_script(), "")
