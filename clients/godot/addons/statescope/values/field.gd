extends RefCounted
## One named value that the machines of a chart have.

const SsCatalog := preload("../trace/catalog.gd")
const SsCoercion := preload("coercion.gd")
const SsWire := preload("../wire.gd")

const _MAX_CHOICES := 256
const _SECRETS: Array[String] = ["password", "passwd", "secret", "token", "api_key", "apikey"]

var name: String
## The property or key that it is read from.
var key: StringName
var tunable := false
## The declared type, which is TYPE_NIL for a variable that has none.
var type := TYPE_NIL
var minimum := -INF
var maximum := INF
## An enum's values by name.
var choices := {}
## 0 until it is first recorded.
var id := 0
var step := 0


func _init(field_name: String, its_key: StringName, is_tunable := false) -> void:
	name = field_name
	key = its_key
	tunable = is_tunable


func define(catalog: SsCatalog, chart: int, first: Variant) -> void:
	catalog.value_count += 1
	id = catalog.value_count
	var definition := {
		id = id, chart = chart, name = SsWire.text(name), type = _wire_type(first), tunable = tunable,
		choices = choices.keys().slice(0, _MAX_CHOICES).map(func(choice: String) -> String: return SsWire.text(choice)),
	}
	if is_finite(minimum):
		definition["min"] = minimum
	if is_finite(maximum):
		definition["max"] = maximum
	catalog.add("values", definition)
	step = catalog.step({chart = chart, kind = SsWire.Kind.VALUE, value = id})


## The same as [method encode] gives, as JSON.
func to_json(value: Variant) -> String:
	if value is int and not choices:
		return '{"integer":"' + str(value) + '"}'
	if value is bool:
		return '{"boolean":true}' if value else '{"boolean":false}'
	if value is float and not choices and value - value == 0.0:
		return '{"number":' + SsWire.json(value) + "}"
	return SsWire.json(encode(value))


## As a Value message.
func encode(value: Variant) -> Dictionary:
	var choice: Variant = choices.find_key(value)
	if choice != null:
		return {text = SsWire.text(str(choice))}
	if (value is String or value is StringName) and value and _is_secret():
		return {text = "(hidden)"}
	return to_message(value)


static func to_message(value: Variant) -> Dictionary:
	match typeof(value):
		TYPE_BOOL:
			return {boolean = value}
		TYPE_INT:
			return {integer = str(value)}
		TYPE_FLOAT:
			var real: float = value
			return {number = SsWire.number(real)}
	if SsCoercion.is_vector(typeof(value)):
		var parts := []
		for part: float in SsCoercion.parts(value):
			parts.append(SsWire.number(part))
		return {vector = {parts = parts}}
	var whole := str(value)
	var text := SsWire.text(whole)
	return {text = text, truncated = true} if text.length() < whole.length() else {text = text}


## What a client sent, as this field's type. Null if it does not fit, or is out of range.
func accept(given: Variant, current: Variant) -> Variant:
	if choices:
		for choice: String in choices:
			if choice.nocasecmp_to(str(given)) == 0 or is_same(choices[choice], given):
				return choices[choice]
		return null
	var value: Variant = SsCoercion.to_type(given, type if type != TYPE_NIL else typeof(current))
	if (value is int or value is float) and not (value >= minimum and value <= maximum):
		return null
	return value


## What [method accept] wants, in words.
func expectation(current: Variant) -> String:
	if choices:
		return "one of " + ", ".join(PackedStringArray(choices.keys()))
	var words := SsCoercion.in_words(type if type != TYPE_NIL else typeof(current))
	if is_finite(minimum) and is_finite(maximum):
		return "%s between %s and %s" % [words, _plain(minimum), _plain(maximum)]
	if is_finite(minimum) or is_finite(maximum):
		return words + (" of at least " + _plain(minimum) if is_finite(minimum) else " of at most " + _plain(maximum))
	return words


func _plain(number: float) -> String:
	return str(number).trim_suffix(".0")


# Recordings are passed around.
func _is_secret() -> bool:
	var lower := String(key).to_lower()
	return _SECRETS.any(func(word: String) -> bool: return word in lower)


func _wire_type(value: Variant) -> SsWire.ValueType:
	if choices:
		return SsWire.ValueType.ENUM
	match typeof(value):
		TYPE_BOOL:
			return SsWire.ValueType.BOOLEAN
		TYPE_INT:
			return SsWire.ValueType.INTEGER
		TYPE_FLOAT:
			return SsWire.ValueType.NUMBER
	return SsWire.ValueType.VECTOR if SsCoercion.is_vector(typeof(value)) else SsWire.ValueType.TEXT
