extends "../adapter.gd"
## What the adapters of all shapes share: a subject that is not kept alive, names, and signals that
## are disconnected again.

const SsNaming := preload("naming.gd")
const SsOutline := preload("script/outline.gd")
const SsVerdict := preload("verdict.gd")

# Older versions lack the name.
const _CONNECT_APPEND_SOURCE_OBJECT := 16

var _subject_id: int
var _node_id: int
var _owner_id: int
var _suffix: String
var _connections: Array[Array] = []


## [param node] is the subject or holds it, and [param variables] lead from there to the state.
func place(object: Object, node: Node, variables := []) -> void:
	_subject_id = object.get_instance_id()
	_node_id = node.get_instance_id()
	var host := SsNaming.owner_of(node)
	_owner_id = host.get_instance_id()
	_suffix = SsNaming.suffix(node, host, variables)


func subject() -> Object:
	return instance_from_id(_subject_id) if is_instance_id_valid(_node_id) else null


func owner() -> Node:
	return instance_from_id(_owner_id if is_instance_id_valid(_owner_id) else _node_id) as Node


func machine_name() -> String:
	return SsNaming.name_of(owner()) + _suffix


func chart_key() -> String:
	var script: Script = subject().get_script()
	return "%s|%s|%s" % [SsNaming.origin_of(owner()), _suffix, script.resource_path if script else ""]


func chart_name() -> String:
	return SsNaming.kind_of(owner()) + _suffix


# Signals are only hints: a game can change its state without them.
func wants_polling() -> bool:
	return true


func has_lasting_objects() -> bool:
	return true


func stop() -> void:
	for connection: Array in _connections:
		var emitter: Signal = connection[0]
		var handler: Callable = connection[1]
		if is_instance_id_valid(emitter.get_object_id()) and emitter.is_connected(handler):
			emitter.disconnect(handler)
	_connections.clear()


func _listen(object: Object, signal_name: StringName, handler: Callable, flags := 0) -> void:
	if object.has_signal(signal_name) and not object.is_connected(signal_name, handler):
		object.connect(signal_name, handler, flags)
		_connections.append([Signal(object, signal_name), handler])


## The handler gets [param object] as its last argument. From Godot 4.6 that needs no Callable of its own.
func _listen_with_source(object: Object, signal_name: StringName, handler: Callable) -> void:
	if Engine.get_version_info().hex >= 0x040600:
		_listen(object, signal_name, handler, _CONNECT_APPEND_SOURCE_OBJECT)
	else:
		_listen(object, signal_name, handler.bind(object))


## A script variable, with no getter run. Null if there is none.
static func _peek(object: Object, variable: String) -> Variant:
	var outline := SsOutline.of_value(object)
	return outline.read(object, variable) if outline else null
