extends "../found_adapter.gd"
## A LimboHSM, with the machines nested in it as parent states. Its edges and events cannot be listed.

const SsBindings := preload("limbo_bindings.gd")

var _nodes := {}
var _states := {}
var _has_left := false
var _bound := PackedStringArray()


static func applies_to(object: Object) -> bool:
	return object is Node and _is_state(object)


static func examine(object: Object, verdict: SsVerdict) -> void:
	var node := object as Node
	if not _is_machine(node) or (node.get_parent() and _is_machine(node.get_parent())):
		verdict.rule_out("it is one state of a LimboHSM")
		return
	var adapter := new()
	adapter.place(node, node)
	verdict.take(adapter, "it is a LimboHSM")


func supports() -> int:
	return SEND | FORCE | OPEN_EVENTS


func describe() -> void:
	_add_children(subject() as Node, 0)
	_bound = SsBindings.in_scripts([owner(), subject()] + _nodes.keys().map(state_object))


func leaves() -> PackedInt32Array:
	var root := subject()
	var leaf: Object = root.call("get_leaf_state") if root else null
	if leaf == root or not root.call("is_active"):
		return PackedInt32Array()
	if not _states.has(leaf.get_instance_id()):
		describe()
	return PackedInt32Array([_states[leaf.get_instance_id()]])


func state_object(state: int) -> Object:
	var id: int = _nodes.get(state, 0)
	return instance_from_id(id)


func extra_values() -> Dictionary:
	var blackboard: Object = subject().call("get_blackboard")
	var plan: Object = subject().call("get_blackboard_plan")
	var values := {}
	for variable: StringName in blackboard.call("list_vars") if blackboard else []:
		if not SsBindings.may_be_bound(variable, _bound, plan):
			values[variable] = blackboard.call("get_var", variable)
	return values


func set_extra_value(name: String, value: Variant) -> void:
	var blackboard: Object = subject().call("get_blackboard")
	blackboard.call("set_var", name, value)


func check_force(state: int, payload: Variant) -> String:
	if state_object(state) == null:
		return 'this machine has no state "%s"' % chart.paths[state]
	return "only an event can carry a payload to a LimboHSM" if payload != null else check_send("", null)


func force(state: int, _payload: Variant) -> void:
	if chart.parents[state]:
		force(chart.parents[state], null)
	var node := state_object(state) as Node
	if not node.call("is_active"):
		node.get_parent().call("change_active_state", node)


func check_send(_event: String, _payload: Variant) -> String:
	return "" if subject().call("is_active") else "the LimboHSM is not active"


func send(event: String, payload: Variant) -> void:
	subject().call("dispatch", event, payload)


func _add_children(parent: Node, parent_state: int) -> void:
	for child: Node in parent.get_children():
		if not _is_state(child):
			continue
		var name := String(child.name) if SsNaming.has_real_name(child) else SsNaming.kind_of(child)
		var state := chart.add_state(name, parent_state)
		_nodes[state] = child.get_instance_id()
		machine.state_object_added.emit()
		_states[child.get_instance_id()] = state
		if _is_machine(child):
			_add_children(child, state)
		else:
			_listen(child, &"entered", _on_entered.bind(state))
			_listen(child, &"exited", _on_exited.bind(state))


# A state that is left inside its own _enter emits `exited` first, and `entered` when it is long gone.
func _on_entered(state: int) -> void:
	if state in leaves() and (state != machine.leaf or _has_left):
		_has_left = false
		machine.go(state)


func _on_exited(state: int) -> void:
	_has_left = true
	if state != machine.leaf:
		machine.go(state)


static func _is_state(object: Object) -> bool:
	return object.has_signal("entered") and object.has_signal("exited") and ["dispatch", "get_root"].all(object.has_method)


static func _is_machine(object: Object) -> bool:
	return ["get_leaf_state", "change_active_state"].all(object.has_method)
