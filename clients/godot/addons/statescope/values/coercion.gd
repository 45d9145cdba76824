## Turns what a client sent into the type that a variable or parameter has.

const _PARTS := {
	TYPE_VECTOR2: 2, TYPE_VECTOR2I: 2, TYPE_VECTOR3: 3, TYPE_VECTOR3I: 3, TYPE_VECTOR4: 4, TYPE_VECTOR4I: 4,
	TYPE_COLOR: 4,
}
const _WORDS := {
	TYPE_BOOL: "true or false", TYPE_INT: "an integer", TYPE_FLOAT: "a number", TYPE_STRING: "text",
	TYPE_STRING_NAME: "text",
}


## Null if it does not fit.
static func to_type(value: Variant, type: int) -> Variant:
	if _PARTS.has(type):
		return _to_vector(value, type)
	match [type, typeof(value)]:
		[TYPE_FLOAT, TYPE_INT]:
			return value * 1.0
		[TYPE_INT, TYPE_FLOAT]:
			var real: float = value
			if real == floorf(real) and absf(real) < 9e15:
				return int(real)
		[TYPE_STRING_NAME, TYPE_STRING]:
			return StringName(str(value))
		[TYPE_STRING, TYPE_INT], [TYPE_STRING, TYPE_FLOAT], [TYPE_STRING, TYPE_BOOL]:
			return str(value)
	return value if type == TYPE_NIL or type == typeof(value) else null


## The numbers of a vector or colour, or nothing for any other value.
static func parts(value: Variant) -> Array[float]:
	var all: Array[float] = []
	for index: int in _PARTS.get(typeof(value), 0):
		all.append(value[index] * 1.0)
	return all


static func in_words(type: int) -> String:
	if _PARTS.has(type):
		return "%d numbers, for a %s" % [_PARTS[type], type_string(type)]
	return _WORDS.get(type, "of type " + type_string(type))


## Whether the Callable has this many parameters. Before 4.3, Godot does not say.
static func has_room(callable: Variant, count: int) -> bool:
	@warning_ignore("unsafe_method_access")
	return Engine.get_version_info().hex < 0x040300 or callable.get_argument_count() >= count


static func is_vector(type: int) -> bool:
	return _PARTS.has(type)


static func _to_vector(value: Variant, type: int) -> Variant:
	var given: Array = value if value is Array else []
	if given.size() != _PARTS[type]:
		return null
	var whole := type in [TYPE_VECTOR2I, TYPE_VECTOR3I, TYPE_VECTOR4I]
	var vector: Variant = type_convert(null, type)
	for index: int in given.size():
		var part: Variant = to_type(given[index], TYPE_INT if whole else TYPE_FLOAT)
		if part == null:
			return null
		vector[index] = part
	return vector
