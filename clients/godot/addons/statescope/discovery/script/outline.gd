extends RefCounted
## What a script and its bases declare, worked out once for all its instances. It holds neither the
## script nor any resource, so it keeps nothing of the game loaded.

const SsOutline := preload("outline.gd")
const SsSource := preload("source.gd")
const SsWords := preload("words.gd")

const _CACHE_LIMIT := 4096

## Godot's descriptions, by name.
var variables := {}
var methods := {}
var signals := {}
## The constants that are integers or text, and the enums.
var constants := {}
var source: SsSource
## Whether it reports its own changes of state.
var tells_changes: bool
## Conclusions that hold for every instance, under any key.
var memo := {}

var _getters := {}
var _has_file := false

static var _by_script := {}
static var _class_paths := {}


static func of(script: Script) -> SsOutline:
	var key := script.get_instance_id()
	if not _by_script.has(key):
		if _by_script.size() >= _CACHE_LIMIT:
			_by_script.clear()
		_by_script[key] = SsOutline.new(script)
	return _by_script[key]


## Null for anything but a live object with a script.
static func of_value(value: Variant) -> SsOutline:
	var script := script_of(value)
	return of(script) if script else null


static func script_of(value: Variant) -> Script:
	if not is_instance_valid(value):
		return null
	var object: Object = value
	return object.get_script()


static func forget_all() -> void:
	_by_script.clear()


## The script of a `class_name` or an autoload, if the game has it loaded.
static func named_script(global_name: String) -> Script:
	var path: String = class_paths().get(global_name, "")
	if path and ResourceLoader.has_cached(path):
		return load(path) as Script
	var tree := Engine.get_main_loop() as SceneTree
	if ProjectSettings.has_setting("autoload/" + global_name):
		return script_of(tree.root.get_node_or_null(global_name))
	return null


static func class_paths() -> Dictionary:
	if _class_paths.is_empty():
		for entry: Dictionary in ProjectSettings.get_global_class_list():
			_class_paths[str(entry["class"])] = entry.path
	return _class_paths


## The script itself first, and its furthest base last.
static func lineage(script: Script) -> Array[Script]:
	var all: Array[Script] = []
	while script:
		all.append(script)
		script = script.get_base_script()
	return all


func _init(script: Script) -> void:
	source = SsSource.new(script)
	tells_changes = "Statescope.changed(" in source.text
	_has_file = script is GDScript and "::" not in script.resource_path
	for variable: Dictionary in script.get_script_property_list():
		if variable.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			variables[variable.name] = variable
	for method: Dictionary in script.get_script_method_list():
		if not methods.has(method.name):
			var defaults: Array = method.default_args
			var arguments: Array = method.args
			methods[method.name] = {args = arguments, required = arguments.size() - defaults.size()}
	for declared: Dictionary in script.get_script_signal_list():
		signals[declared.name] = declared.args
	for ancestor: Script in lineage(script):
		var own := ancestor.get_script_constant_map()
		for constant: StringName in own:
			if _is_plain(own[constant]):
				constants[String(constant)] = own[constant]


## A variable's value, with no getter run. Null where that is impossible.
func read(object: Object, variable: String) -> Variant:
	if not has_getter(variable):
		return object.get(variable) if variables.has(variable) else null
	return inst_to_dict(object).get(variable) if _has_file else null


func has_getter(variable: String) -> bool:
	if not _getters.has(variable):
		_getters[variable] = _finds_accessor(variable, "get")
	return _getters[variable]


func has_setter(variable: String) -> bool:
	return _finds_accessor(variable, "set")


## Whether some method's name has one of the words.
func has_method_with(words: Array) -> bool:
	if not memo.has(words):
		memo[words] = methods.keys().any(
			func(method: String) -> bool: return SsWords.any(method, words) and not _is_engine_callback(method)
		)
	return memo[words]


func _finds_accessor(variable: String, kind: String) -> bool:
	if methods.has("@%s_%ster" % [variable, kind]):
		return true
	if source.text:
		return not source.accessor(variable, kind).is_empty()
	# Nothing shows which method `get = f` names, so any that could be it counts.
	return _has_file and methods.keys().any(func(method: String) -> bool: return SsWords.any(method, [kind]))


static func _is_engine_callback(method: String) -> bool:
	return SsWords.any(method, ["tree", "body", "area", "mouse", "screen", "focus"])


static func _is_plain(value: Variant) -> bool:
	if value is Dictionary:
		var table: Dictionary = value
		return table.values().all(_is_plain)
	return typeof(value) in [TYPE_INT, TYPE_STRING, TYPE_STRING_NAME]
