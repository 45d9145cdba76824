extends RefCounted
## Finds the game's machines as nodes enter the tree.
##
## A shape is any object, or a script with static methods, that has these two:
## [codeblock]
## func applies_to(object: Object) -> bool         # asked once for each script or native class
## func examine(object: Object, verdict) -> void   # see verdict.gd
## [/codeblock]

const SsAdapter := preload("../adapter.gd")
const SsHolders := preload("holders.gd")
const SsNaming := preload("naming.gd")
const SsOutline := preload("script/outline.gd")
const SsRegistry := preload("../registry.gd")
const SsVerdict := preload("verdict.gd")
const SsWaiting := preload("waiting.gd")

## Nothing at or below a node in this group is taken.
const IGNORE_GROUP := &"statescope_ignore"
const _KIND_LIMIT := 4096

var _shapes: Array[Object] = [
	preload("library/statecharts_adapter.gd"),
	preload("library/limbo_adapter.gd"),
	preload("library/animation_adapter.gd"),
	preload("property/coordinator_adapter.gd"),
	preload("property/property_shape.gd"),
]
var _registry: SsRegistry
var _tree: SceneTree
# Machines that have yet to start, and variables that most likely never change.
var _unstarted := SsWaiting.new(128)
var _doubted := SsWaiting.new(16)
var _fresh := []
# By script or native class: the shapes that apply, and the variables that may hold a machine.
var _kinds := {}
# Adapters by their verdict's key, and by adapter what was said when it was taken.
var _adapters := {}
var _origins := {}


func _init(registry: SsRegistry) -> void:
	_registry = registry


func start(tree: SceneTree) -> void:
	_tree = tree
	tree.node_added.connect(_queue)
	_registry.removed.connect(_on_removed)
	_queue_all()


func stop() -> void:
	if _tree == null:
		return
	_tree.node_added.disconnect(_queue)
	_registry.removed.disconnect(_on_removed)
	_tree = null
	_fresh.clear()
	_adapters.clear()
	_origins.clear()
	SsOutline.forget_all()


func tick() -> void:
	if not (_unstarted.watches or _doubted.watches):
		return
	for change: Array in _unstarted.take_changed() + _doubted.take_changed():
		var node: Node = change[0]
		var variable: Array = change[1]
		_adopt(node, variable)


## The shape is asked before those that were added earlier, about every node that is no machine yet.
func add_shape(shape: Object) -> void:
	if not (shape and shape.has_method("applies_to") and shape.has_method("examine")):
		push_error("Statescope: a shape needs the methods applies_to(object) and examine(object, verdict).")
		return
	_shapes.push_front(shape)
	_kinds.clear()
	if _tree:
		_queue_all()


func name_for(node: Node) -> String:
	return SsNaming.name_of(node)


## Why the node was or wasn't taken. With no node, the same for each node that some shape looked at.
func explain(node: Node) -> String:
	if node:
		var lines := _account(node)
		return "\n".join(lines) if lines else _why_passed_over(node)
	var report := PackedStringArray()
	for each: Node in _tree.root.find_children("*", "", true, false) if _tree else []:
		for line: String in _account(each):
			report.append("%s: %s" % [each.get_path(), line])
	return "\n".join(report)


func _queue(node: Node) -> void:
	# By the end of the frame the node is ready, and its variables are set.
	if _fresh.is_empty():
		_adopt_fresh.call_deferred()
	_fresh.append(node)


func _queue_all() -> void:
	for node: Node in _tree.root.find_children("*", "", true, false):
		_queue(node)


func _adopt_fresh() -> void:
	var nodes := _fresh
	_fresh = []
	for each: Variant in nodes:
		if is_instance_valid(each):
			var node: Node = each
			var script: Script = node.get_script()
			# Most nodes are of a kind that is known to be of no interest, and are spared the call.
			var known: Variant = _kinds.get(script.get_instance_id()) if script else _kinds.get(node.get_class())
			if known or (known == null and _kind_of(node)):
				_adopt(node)


func _adopt(node: Node, changed := []) -> void:
	if _is_ignored(node) or node.is_queued_for_deletion():
		return
	var verdict := SsVerdict.new(node, _adapters)
	verdict.changed = changed
	_examine(node, verdict)
	for taken: Dictionary in verdict.taken:
		var adapter: SsAdapter = taken.adapter
		if not _adapters.has(taken.key) and not _is_watched(adapter.subject(), adapter.state_variable()):
			_adapters[taken.key] = adapter
			_origins[adapter] = {key = taken.key, why = taken.why, node = node.get_instance_id()}
			_registry.add(adapter)
	for awaited: Dictionary in verdict.awaited:
		var object_id: int = awaited.object
		var variable: String = awaited.variable
		(_doubted if awaited.is_doubted else _unstarted).add(node, object_id, variable)
	for warning: String in verdict.warnings:
		_registry.bookmark(warning)


func _examine(node: Node, verdict: SsVerdict) -> void:
	var kind := _kind_of(node)
	if kind.is_empty():
		return
	_ask_shapes(node, kind, verdict)
	var holders: PackedStringArray = kind.holders
	for variable: String in holders:
		var held := SsHolders.held(node, variable, verdict)
		if held and _kind_of(held):
			verdict.holder = variable
			_ask_shapes(held, _kind_of(held), verdict)


func _ask_shapes(object: Object, kind: Dictionary, verdict: SsVerdict) -> void:
	verdict.settled = false
	for shape: Object in kind.shapes:
		if not verdict.settled:
			shape.call("examine", object, verdict)


# Empty for the many scripts and classes that are of no interest.
func _kind_of(object: Object) -> Dictionary:
	var script: Script = object.get_script()
	var key: Variant = object.get_class()
	if script:
		key = script.get_instance_id()
	var known: Variant = _kinds.get(key)
	if known != null:
		return known
	if _kinds.size() >= _KIND_LIMIT:
		_kinds.clear()
	var kind := {}
	if not (script and script.resource_path.begins_with("res://addons/statescope/")):
		var shapes := _shapes.filter(func(shape: Object) -> bool: return shape.call("applies_to", object))
		var holders := SsHolders.variables_of(script)
		if shapes or holders:
			kind = {shapes = shapes, holders = holders}
	_kinds[key] = kind
	return kind


func _is_ignored(node: Node) -> bool:
	if node.is_inside_tree() and not node.get_tree().has_group(IGNORE_GROUP):
		return false
	while node and not node.is_in_group(IGNORE_GROUP):
		node = node.get_parent()
	return node != null


# Whether the game has given an adapter of its own for this object, or for this variable of it.
func _is_watched(object: Object, variable := "") -> bool:
	for adapter: SsAdapter in _registry.adapters_of(object):
		if not _origins.has(adapter) and adapter.subject() == object and not adapter.is_stand_in():
			if variable.is_empty() or adapter.state_variable() in ["", variable]:
				return true
	return false


func _on_removed(adapter: SsAdapter) -> void:
	var origin: Dictionary = _origins.get(adapter, {})
	if origin.is_empty():
		return
	_origins.erase(adapter)
	_adapters.erase(origin.key)
	# A node that outlives its machine may hold a new one by now.
	var node_id: int = origin.node
	if is_instance_id_valid(node_id) and not is_instance_valid(adapter.subject()):
		_queue(instance_from_id(node_id) as Node)


func _account(node: Node) -> PackedStringArray:
	var lines := PackedStringArray()
	if _is_watched(node):
		return PackedStringArray(["Taken: the game asked for it."])
	if _kind_of(node).is_empty():
		return lines
	if _is_ignored(node):
		return PackedStringArray(['Not taken: it or an ancestor is in the group "%s".' % IGNORE_GROUP])
	for adapter: SsAdapter in _origins:
		var origin: Dictionary = _origins[adapter]
		if origin.node == node.get_instance_id() and is_instance_valid(adapter.subject()):
			lines.append('Taken as "%s": %s.' % [adapter.machine_name(), origin.why])
	var verdict := SsVerdict.new(node, _adapters)
	verdict.dry = true
	_examine(node, verdict)
	for taken: Dictionary in verdict.taken:
		if not _adapters.has(taken.key):
			lines.append("Not taken yet, though %s." % taken.why)
	for remark: String in verdict.remarks:
		lines.append("Not taken: %s." % remark)
	return lines


func _why_passed_over(node: Node) -> String:
	if node.get_script() == null:
		return "Not taken: it has no script."
	return (
		'Not taken: no variable of its script is named like the active state ("state", "current_state"), '
		+ "or holds a machine. Statescope.watch() takes a variable of any name."
	)
