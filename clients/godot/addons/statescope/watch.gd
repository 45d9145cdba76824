extends "adapter.gd"
## The adapter behind [code]Statescope.watch()[/code]: a machine whose state is one property.

const SsCoercion := preload("values/coercion.gd")

const _OPTIONS := {
	"name": [TYPE_STRING, TYPE_STRING_NAME],
	"chart": [TYPE_STRING, TYPE_STRING_NAME],
	"states": [TYPE_DICTIONARY, TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY],
	"force": [TYPE_CALLABLE],
	"signal": [TYPE_SIGNAL],
}

var _property: NodePath
var _object: int
var _options: Dictionary
var _name: String
var _chart_name: String
# What the property holds for each state, by the state's name. Objects are held weakly.
var _held := {}


## What is wrong with the arguments of [code]Statescope.watch()[/code], or "".
static func fault_in(object: Object, property: String, options: Dictionary) -> String:
	if object == null or property.get_slice(":", 0) not in object:
		return "%s has no property \"%s\"" % [object, property]
	for key: Variant in options:
		if typeof(options[key]) not in _OPTIONS.get(str(key), []):
			return "\"%s\" is of the wrong type, or is none of %s" % [key, _OPTIONS.keys()]
	return ""


func _init(object: Object, property: String, options: Dictionary, default_name: String, suffix: String) -> void:
	_object = object.get_instance_id()
	_property = property
	_options = options
	_name = options.get("name", default_name + suffix)
	_chart_name = options.get("chart", type_name(object) + suffix)
	var states: Variant = options.get("states", [])
	for each: Variant in states:
		var value: Variant = states[each] if states is Dictionary else each
		_remember(str(each) if states is Dictionary else _name_of(each), value)
	_options.erase("states")


func subject() -> Object:
	return instance_from_id(_object)


func state_variable() -> String:
	return str(_property)


func machine_name() -> String:
	return _name


func chart_key() -> String:
	var script: Script = subject().get_script()
	return "watch %s %s %s" % [chart_name(), script.resource_path if script else "", _property]


func chart_name() -> String:
	return _chart_name


func supports() -> int:
	return (FORCE if _options.has("force") else 0) | (0 if _options.has("signal") else POLLED)


# A signal is a hint, and the game may change the property without it.
func wants_polling() -> bool:
	return true


func describe() -> void:
	for name: String in _held:
		chart.state(name)


func start() -> void:
	if _options.has("signal"):
		var changed: Signal = _options["signal"]
		changed.connect(_on_changed)


func stop() -> void:
	var changed: Signal = _options.get("signal", Signal())
	if is_instance_id_valid(changed.get_object_id()) and changed.is_connected(_on_changed):
		changed.disconnect(_on_changed)


func poll() -> void:
	var object := subject()
	if object == null:
		return
	var value: Variant = object.get_indexed(_property)
	var known: Variant = _held.find_key(value)
	var name := _name_of(value) if known == null else str(known)
	if name and known == null and _held.size() < SsChart.LIMIT:
		_remember(name, value)
	machine.sync(PackedInt32Array([chart.state(name)] if name else []))


func value_objects() -> Array[Object]:
	return [subject()]


func state_object(state: int) -> Object:
	var value: Variant = _value_of(state)
	return value if typeof(value) == TYPE_OBJECT else null


func plumbing() -> PackedStringArray:
	return PackedStringArray()


func check_force(state: int, payload: Variant) -> String:
	if payload != null and not SsCoercion.has_room(_options.force, 2):
		return "its \"force\" takes no payload"
	return "list this state under \"states\" in Statescope.watch()" if _value_of(state) == null else ""


func force(state: int, payload: Variant) -> void:
	var method: Callable = _options.force
	if payload == null:
		method.call(_value_of(state))
	else:
		method.call(_value_of(state), payload)


## A name for an object's kind: its script's file, or else its class.
static func type_name(object: Object) -> String:
	var script: Script = object if object is Script else object.get_script()
	if script and script.resource_path and "::" not in script.resource_path:
		return script.resource_path.get_file().get_basename().to_pascal_case()
	return object.get_class()


func _remember(name: String, value: Variant) -> void:
	_held[name] = weakref(value) if typeof(value) == TYPE_OBJECT else value


func _value_of(state: int) -> Variant:
	var value: Variant = _held.get(chart.paths[state])
	if value is WeakRef:
		var weak: WeakRef = value
		return weak.get_ref()
	return value


func _name_of(value: Variant) -> String:
	if value is Callable:
		var method: Callable = value
		return String(method.get_method()) if method.is_valid() else ""
	if typeof(value) not in [TYPE_OBJECT, TYPE_NIL]:
		return str(value)
	if not is_instance_valid(value):
		return ""
	var object: Object = value
	for name: String in _held:
		var weak: WeakRef = _held[name] if _held[name] is WeakRef else null
		if weak and weak.get_ref() == object:
			return name
	var node := object as Node
	return String(node.name) if node and node.name and "@" not in node.name else type_name(object)


func _on_changed(_a: Variant = null, _b: Variant = null, _c: Variant = null, _d: Variant = null) -> void:
	poll()
