extends RefCounted
## What the registry keeps for one adapter.

signal left_tree

const SsAdapter := preload("adapter.gd")
const SsOutline := preload("discovery/script/outline.gd")
const SsTrace := preload("trace/trace.gd")
const SsValues := preload("values/values.gd")

var adapter: SsAdapter
var values: SsValues

var _node := 0


func _init(its_adapter: SsAdapter, trace: SsTrace, shared_values: Dictionary) -> void:
	adapter = its_adapter
	values = SsValues.new(adapter, trace, shared_values)
	var subject := adapter.subject()
	var owner := adapter.owner()
	adapter.machine.objects.append(subject.get_instance_id())
	if owner and owner != subject:
		adapter.machine.objects.append(owner.get_instance_id())
	var node: Node = subject if subject is Node else owner
	if node:
		_node = node.get_instance_id()
		node.tree_exiting.connect(_on_tree_exiting)
	adapter.machine.record_values = values.record_around


func is_in_tree() -> bool:
	var node := instance_from_id(_node) as Node
	return node != null and node.is_inside_tree()


## Whether the game reports each change of this machine by itself.
func is_told_of_changes() -> bool:
	for object: int in adapter.machine.objects:
		var outline := SsOutline.of_value(instance_from_id(object))
		if outline and outline.tells_changes:
			return true
	return false


func _on_tree_exiting() -> void:
	left_tree.emit()
