extends RefCounted
## Reads the graph of a godot-statecharts chart from its nodes, without evaluating anything.

const SsChart := preload("../../chart.gd")
const SsOutline := preload("../script/outline.gd")
const SsWire := preload("../../wire.gd")

## The state nodes by state. They are children of the chart's node, and go when it does.
var nodes := {}
## The states below each state that can be active. 0 is the top.
var children := {0: PackedInt32Array()}
## Each is {node, from, to, leaf, event, name, edge, is_guarded, is_delayed}. Its leaf is where it is
## sure to end, or 0.
var transitions: Array[Dictionary] = []
## The same, listed by their event's name.
var by_name := {}
var has_regions := false
## The root's state, which is 0 unless the root is part of every path.
var top := 0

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
		top = _states[root]
	for node: Node in _states:
		for child: Node in node.get_children():
			if child.has_signal("taken"):
				_add_transition(child, node)


## The leaves at or below a state.
func leaves_in(state: int) -> Array:
	var found := [] if children[state] else [state]
	for child: int in children[state]:
		found.append_array(leaves_in(child))
	return found


## By leaf, the set of events that it is sure to be left on. Empty if the fate of any event is not
## known beforehand, as with a guard that has no transition to fall back on, a delay, or regions.
func sure_events() -> Dictionary:
	var sure := {}
	for leaf: int in leaves_in(0):
		sure[leaf] = {}
	var guarded := []
	for transition: Dictionary in transitions:
		var from: int = transition.from
		if transition.event and transition.is_delayed:
			return {}
		for leaf: int in leaves_in(from) if transition.event and children.has(from) else []:
			if transition.is_guarded:
				guarded.append([leaf, transition.name])
			else:
				sure[leaf][transition.name] = true
	return sure if guarded.all(func(case: Array) -> bool: return case[1] in sure[case[0]]) and not has_regions else {}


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
		node = node, from = from, to = to, leaf = _leaf_of(to), event = event, name = StringName(name), edge = edge,
		is_guarded = not guard.is_empty(), is_delayed = delay not in ["0.0", "0", "<null>"],
	})
	by_name[StringName(name)] = by_name.get(StringName(name), []) + [transitions[-1]]


# The leaf that entering this state leads to. 0 where a history state decides, or there is none.
func _leaf_of(state: int) -> int:
	if state == 0 or not children.has(state):
		return 0
	if not children[state]:
		return state
	var node: Node = nodes[state]
	var initial: int = _states.get(_peek(node, "_initial_state"), 0)
	return _leaf_of(initial) if initial > state else 0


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
