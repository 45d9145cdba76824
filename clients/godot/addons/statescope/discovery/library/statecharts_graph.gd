extends RefCounted
## Reads the graph of a godot-statecharts chart from its nodes, without evaluating anything.

const SsChart := preload("../../chart.gd")
const SsOutline := preload("../script/outline.gd")
const SsWire := preload("../../wire.gd")

## The state nodes by state. They are children of the chart's node, and go when it does.
var nodes := {}
## The states below each state that can be active. 0 is the top.
var children := {0: PackedInt32Array()}
## Each is {node, from, to, event, name, edge, is_guarded}.
var transitions: Array[Dictionary] = []
var has_regions := false

var _chart: SsChart
var _states := {}


static func is_state(node: Node) -> bool:
	return node.has_signal("state_entered") and node.has_signal("transition_pending")


func _init(chart: SsChart, root: Node) -> void:
	_chart = chart
	# A compound root is always active and says nothing, so it is left out of every path.
	if _is_compound(root):
		_states[root] = 0
		nodes[0] = root
		_add_children(root, 0)
	else:
		_add_state(root, 0, true)
	for node: Node in _states:
		for child: Node in node.get_children():
			if child.has_signal("taken"):
				_add_transition(child, node)


func _add_state(node: Node, parent: int, is_initial: bool) -> void:
	var kind := SsWire.StateKind.PLAIN
	if _peek(node, "_sub_states") != null:
		kind = SsWire.StateKind.PARALLEL
		has_regions = true
	elif _peek(node, "deep") != null:
		kind = SsWire.StateKind.DEEP_HISTORY if _peek(node, "deep") else SsWire.StateKind.SHALLOW_HISTORY
	var state := _chart.add_state(node.name, parent, kind, is_initial)
	_states[node] = state
	nodes[state] = node
	if kind <= SsWire.StateKind.PARALLEL:
		var siblings: PackedInt32Array = children[parent]
		siblings.append(state)
		children[state] = PackedInt32Array()
		if kind == SsWire.StateKind.PARALLEL or _is_compound(node):
			_add_children(node, state)


func _add_children(node: Node, state: int) -> void:
	for child: Node in node.get_children():
		if is_state(child):
			_add_state(child, state, is_same(child, _peek(node, "_initial_state")))


func _add_transition(node: Node, source: Node) -> void:
	var path: NodePath = _peek(node, "to")
	var from: int = _states[source]
	var to: int = _states.get(node.get_node_or_null(path), 0)
	var name := str(_peek(node, "event"))
	var event := _chart.event(name)
	var delay := str(_peek(node, "delay_in_seconds"))
	var guard := _guard_text(_peek(node, "guard"))
	var edge := _chart.edge(from, to, event, delay.to_float() if delay.is_valid_float() and delay.to_float() > 0 else -1.0, guard)
	transitions.append({
		node = node, from = from, to = to, event = event, name = StringName(name), edge = edge,
		is_guarded = not guard.is_empty(), is_delayed = delay not in ["0.0", "0", "<null>"],
	})


static func _guard_text(value: Variant) -> String:
	var script := SsOutline.script_of(value)
	if script == null:
		return ""
	var guard: Object = value
	var file := script.resource_path.get_file().get_basename()
	if _peek(guard, "expression"):
		return str(_peek(guard, "expression"))
	if _peek(guard, "guards") is Array:
		var parts: Array = _peek(guard, "guards")
		return "(%s)" % (" or " if "any" in file else " and ").join(parts.map(_guard_text))
	if _peek(guard, "guard"):
		return "not " + _guard_text(_peek(guard, "guard"))
	if _peek(guard, "state"):
		return "in " + str(_peek(guard, "state")).get_file()
	return file


static func _is_compound(node: Node) -> bool:
	return node.has_signal("child_state_entered")


static func _peek(object: Object, variable: String) -> Variant:
	return SsOutline.of_value(object).read(object, variable)
