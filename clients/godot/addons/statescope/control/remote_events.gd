extends RefCounted
## The events that the game itself offers to clients, by the object that they belong to.

const SsAdapter := preload("../adapter.gd")
const SsCoercion := preload("../values/coercion.gd")
const SsEntry := preload("../entry.gd")
const SsRegistry := preload("../registry.gd")
const SsWire := preload("../wire.gd")

# Discovery has this many frames to find an object's machine.
const _PATIENCE := 30

var _registry: SsRegistry
var _name_for: Callable
# By object id: its handlers by event, the frame at which it gets a stand-in, and that stand-in.
var _handlers := {}
var _due := {}
var _stand_ins := {}


## A machine with one state, for events whose object has no machine.
class SsStandIn extends SsAdapter:
	var _object: int
	var _name: String

	func _init(object: int, name: String) -> void:
		_object = object
		_name = name

	func subject() -> Object:
		return instance_from_id(_object)

	func chart_name() -> String:
		return _name

	func machine_name() -> String:
		return _name

	func is_stand_in() -> bool:
		return true

	func supports() -> int:
		return 0

	func leaves() -> PackedInt32Array:
		return PackedInt32Array([chart.add_state("Ready", 0, SsWire.StateKind.FINAL)])


func _init(registry: SsRegistry, name_for: Callable) -> void:
	_registry = registry
	_name_for = name_for
	registry.beginning.connect(_on_beginning)
	registry.removed.connect(_on_removed)


func add(object: Object, event: String, handler: Callable) -> void:
	var id := object.get_instance_id()
	var handlers: Dictionary = _handlers.get(id, {})
	handlers[event] = handler
	_handlers[id] = handlers
	_due[id] = Engine.get_process_frames() + _PATIENCE
	for adapter: SsAdapter in _registry.adapters_of(object):
		adapter.chart.event(event)


## The handler of the machine's event, or an invalid Callable.
func find(entry: SsEntry, event: String) -> Callable:
	for id: int in entry.adapter.machine.objects:
		for name: String in _handlers.get(id, {}):
			if name.nocasecmp_to(event) == 0:
				return _handlers[id][name]
	return Callable()


## The arguments that a handler takes a payload as, or else why it cannot, as a String.
static func arguments(handler: Callable, payload: Variant) -> Variant:
	for method: Dictionary in handler.get_object().get_method_list():
		if method.name != handler.get_method() or handler.get_bound_arguments_count() != 0:
			continue
		var parameters: Array = method.args
		if payload == null:
			if parameters.size() > len(method.default_args):
				return "it needs a payload for \"%s\"" % parameters[0].name
			return []
		if parameters.is_empty():
			return "it takes no payload"
		var type: int = parameters[0].type
		var argument: Variant = SsCoercion.to_type(payload, type)
		if argument == null:
			return "its payload must be " + SsCoercion.in_words(type)
		return [argument]
	if payload != null and not SsCoercion.has_room(handler, 1):
		return "it takes no payload"
	return [] if payload == null else [payload]


## Runs once a frame.
func tick() -> void:
	for id: int in _due.keys():
		if _due[id] > Engine.get_process_frames():
			return
		_due.erase(id)
		var object := instance_from_id(id)
		if object == null:
			_handlers.erase(id)
		elif _registry.adapters_of(object).all(func(each: SsAdapter) -> bool: return each.machine.slot == 0):
			var stand_in := SsStandIn.new(id, str(_name_for.call(object)))
			_stand_ins[id] = stand_in
			_registry.add(stand_in)


func _on_beginning(entry: SsEntry) -> void:
	for id: int in entry.adapter.machine.objects:
		for event: String in _handlers.get(id, {}):
			entry.adapter.chart.event(event)
		var stand_in: SsAdapter = _stand_ins.get(id)
		if stand_in and stand_in != entry.adapter:
			_registry.remove.call_deferred(stand_in)


func _on_removed(adapter: SsAdapter) -> void:
	for id: int in adapter.machine.objects:
		if _stand_ins.get(id) == adapter:
			_stand_ins.erase(id)
		if _handlers.has(id):
			_due.erase(id)
			_due[id] = Engine.get_process_frames() + _PATIENCE
