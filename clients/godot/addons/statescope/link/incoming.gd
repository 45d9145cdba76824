## Reads the fields of what a server sent. One that is missing or of the wrong type gives a default.


static func object(message: Variant, key: String) -> Dictionary:
	var found: Variant = _field(message, key)
	return found if found is Dictionary else {}


static func list(message: Variant, key: String) -> Array:
	var found: Variant = _field(message, key)
	return found if found is Array else []


static func text(message: Variant, key: String) -> String:
	var found: Variant = _field(message, key)
	return found if found is String else ""


static func integer(message: Variant, key: String) -> int:
	return as_integer(_field(message, key))


## JSON spells a 64-bit integer as a string.
static func as_integer(found: Variant) -> int:
	if found is float:
		var real: float = found
		return int(real) if absf(real) < 9e18 else 0
	var digits: String = found if found is String else ""
	var fits := digits.length() <= 20 and digits.is_valid_int() and absf(digits.to_float()) < 9.2e18
	return digits.to_int() if fits else 0


## An enum's number, from its name after the prefix.
static func choice(message: Variant, key: String, prefix: String, choices: Dictionary) -> int:
	return choices.get(text(message, key).trim_prefix(prefix), 0)


## A Value message as null, a bool, an int, a float, text, or JSON's arrays and dictionaries.
## One that is malformed is null.
static func value(message: Dictionary) -> Variant:
	if text(message, "integer") == str(integer(message, "integer")):
		return integer(message, "integer")
	if message.has("vector"):
		return list(message.vector, "parts")
	if message.has("json"):
		return parse(text(message, "json"))
	for key: String in ["number", "boolean", "text"]:
		if message.has(key):
			return message[key]
	return null


## Null for what is not JSON. Unlike JSON.parse_string(), it logs nothing.
static func parse(json: String) -> Variant:
	var parser := JSON.new()
	return parser.data if parser.parse(json) == OK else null


static func _field(message: Variant, key: String) -> Variant:
	if not message is Dictionary:
		return null
	var fields: Dictionary = message
	return fields.get(key)
