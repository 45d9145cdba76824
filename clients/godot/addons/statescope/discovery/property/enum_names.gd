## Finds the enum that names the values of an integer variable.

const SsCandidate := preload("candidate.gd")
const SsOutline := preload("../script/outline.gd")
const SsSource := preload("../script/source.gd")
const SsWords := preload("../script/words.gd")


## Values by name. Empty if no enum names them.
static func find(object: Object, candidate: SsCandidate, expressions: PackedStringArray) -> Dictionary:
	var outline := SsOutline.of_value(object)
	if not candidate.memo.has("enum"):
		candidate.memo["enum"] = _declared(object, outline, candidate, "\n".join(expressions))
	var declared: Dictionary = candidate.memo["enum"]
	return declared if declared else _table(object, outline)


static func _declared(object: Object, outline: SsOutline, candidate: SsCandidate, used: String) -> Dictionary:
	var type := str(candidate.info.class_name)
	if type:
		var named := _resolve(object, outline, type)
		return named if named else _loose_constants(outline, used)
	for path: String in SsSource.captures("([\\w.]+)\\.\\w+", used):
		var found := _resolve(object, outline, path)
		if found:
			return found
	# Only now, since a hint spells IN_AIR as "In Air".
	if candidate.info.hint == PROPERTY_HINT_ENUM:
		return _from_hint(str(candidate.info.hint_string))
	var loose := _loose_constants(outline, used)
	if loose:
		return loose
	for name: String in outline.constants if candidate.is_named_state else {}:
		if SsWords.is_generic(name) and is_enum(outline.constants[name]):
			return outline.constants[name]
	return {}


# The path is like "State", "Player.State" or "res://player.gd.State".
static func _resolve(object: Object, outline: SsOutline, path: String) -> Dictionary:
	var parts := path.split(".")
	var scope: Variant = outline.constants
	var file := path.get_slice(".gd.", 0) + ".gd"
	if ".gd." in path and ResourceLoader.has_cached(file):
		scope = load(file)
		parts = path.get_slice(".gd.", 1).split(".")
	elif parts.size() > 1:
		var named: Variant = SsOutline.named_script(parts[0])
		scope = named if named else _constant(object.get_script(), parts[0])
		parts = parts.slice(1)
	for part: String in parts:
		scope = _constant(scope, part)
	if not is_enum(scope):
		scope = outline.constants.get(parts[-1])
	return scope if is_enum(scope) else {}


static func _constant(scope: Variant, name: String) -> Variant:
	if scope is Dictionary:
		var table: Dictionary = scope
		return table[name] if name in table.keys().map(func(key: Variant) -> String: return str(key)) else null
	if scope is Script:
		var script: Script = scope
		for ancestor: Script in SsOutline.lineage(script):
			if ancestor.get_script_constant_map().has(name):
				return ancestor.get_script_constant_map()[name]
	return null


# An enum with no name, or plain constants.
static func _loose_constants(outline: SsOutline, used: String) -> Dictionary:
	var names := SsSource.captures("(?<![\\w.])(\\w+)", used)
	for members: String in SsSource.captures("(?m)^enum\\s*\\{([^}]*)\\}", outline.source.text):
		var listed := SsSource.captures("(?:^|,)\\s*(\\w+)", members)
		if Array(listed).any(func(name: String) -> bool: return name in names):
			names = listed
			break
	var found := {}
	for name: String in names:
		if outline.constants.get(name) is int:
			found[name] = outline.constants[name]
	return found if found.size() >= 2 else {}


# Like "Idle,Run:4,Jump".
static func _from_hint(hint: String) -> Dictionary:
	var found := {}
	var next := 0
	for item: String in hint.split(",", false):
		if ":" in item:
			next = item.get_slice(":", 1).to_int()
		found[item.get_slice(":", 0)] = next
		next += 1
	return found


# A dictionary that the game fills as it starts.
static func _table(object: Object, outline: SsOutline) -> Dictionary:
	for name: String in outline.variables:
		if SsWords.any(name, ["states"]) and is_enum(outline.read(object, name)):
			return outline.read(object, name)
	return {}


static func is_enum(value: Variant) -> bool:
	if not value is Dictionary:
		return false
	var table: Dictionary = value
	return not table.is_empty() and table.keys().all(
		func(key: Variant) -> bool: return (key is String or key is StringName) and table[key] is int
	)
