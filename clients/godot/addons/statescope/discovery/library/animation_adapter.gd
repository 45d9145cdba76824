extends "../found_adapter.gd"
## A state machine in an AnimationTree, with those nested directly in it as parent states.

const _TRAVEL := "travel"

# Like "parameters/" or "parameters/Legs/": what the names of this machine's parameters start with.
var _prefix: String
var _graph_id: int
# By state, with 0 for the top: the playback parameter of each state that is a machine itself.
var _playbacks := {}
var _states := {}
# Parameters by the names of their conditions.
var _conditions := {}
var _is_forcing := false
# The nested machine that has been entered and has not started yet, and the frame and tick of that.
var _entering := 0
var _entered_at := Vector2i.ZERO


static func applies_to(object: Object) -> bool:
	return object is AnimationTree


static func examine(object: Object, verdict: SsVerdict) -> void:
	var tree := object as AnimationTree
	var graphs := {}
	_find_graphs(tree.tree_root, "", true, graphs)
	if graphs.is_empty():
		verdict.reject("its tree_root has no state machine")
	for path: String in graphs:
		var graph: Object = graphs[path]
		var adapter := new()
		adapter.place(tree, tree, Array(path.split("/", false)))
		adapter._prefix = "parameters/" + path
		adapter._graph_id = graph.get_instance_id()
		verdict.take(adapter, "parameters/%splayback is a state machine" % path, "playback:" + path)
	# A script on the tree may hold a machine of its own.
	verdict.settled = false


func subject() -> Object:
	return super() if is_instance_id_valid(_graph_id) else null


func chart_key() -> String:
	return super() + _prefix


func supports() -> int:
	return SEND | FORCE | (0 if ClassDB.class_has_signal("AnimationNodeStateMachinePlayback", "state_started") else POLLED)


func describe() -> void:
	chart.event(_TRAVEL)
	_add_graph(instance_from_id(_graph_id) as AnimationNodeStateMachine, 0, _prefix)


func start() -> void:
	for state: int in _playbacks:
		if _playback(state):
			_listen(_playback(state), &"state_started", _on_started.bind(state))


func leaves() -> PackedInt32Array:
	var state := 0
	while _playbacks.has(state):
		var playback := _playback(state)
		if playback == null or playback.get_current_node().is_empty():
			break
		if playback.get_current_node() == &"Start" and machine.leaf == 0:
			return PackedInt32Array()
		state = _state_in(state, playback.get_current_node())
		if _playbacks.has(state) and _is_about_to_start(state):
			return machine.leaves()
	return PackedInt32Array([state] if state else [])


func extra_values() -> Dictionary:
	var values := {}
	for name: String in _conditions:
		values[name] = subject().get(str(_conditions[name]))
	return values


func set_extra_value(name: String, value: Variant) -> void:
	subject().set(str(_conditions[name]), value)


func check_force(state: int, payload: Variant) -> String:
	if state not in _states.values():
		return 'this tree has no state "%s"' % chart.paths[state]
	return "an animation takes no payload" if payload != null else _check_active()


func force(state: int, _payload: Variant) -> void:
	_is_forcing = true
	_start(state)
	machine.sync(leaves())
	_is_forcing = false


func check_send(event: String, payload: Variant) -> String:
	if event != _TRAVEL:
		return _check_active() if _conditions.has(event) else 'this tree has no condition "%s"' % event
	if not _states.has([0, StringName(str(payload))]):
		return "travel needs the name of a top-level state as its payload"
	return _check_active()


## A condition is true for one step of the tree.
func send(event: String, payload: Variant) -> void:
	if event == _TRAVEL:
		_playback(0).travel(str(payload))
		_step()
		return
	var before: Variant = extra_values()[event]
	set_extra_value(event, true)
	_step()
	set_extra_value(event, before)


func _add_graph(graph: AnimationNodeStateMachine, parent: int, prefix: String) -> void:
	_playbacks[parent] = StringName(prefix + "playback")
	var initial := []
	for index: int in graph.get_transition_count():
		if graph.get_transition_from(index) == &"Start":
			initial.append(String(graph.get_transition_to(index)))
	for name: String in _names_in(graph):
		if name in ["Start", "End"]:
			continue
		var state := chart.add_state(name, parent, SsChart.SsWire.StateKind.PLAIN, initial == [name])
		_states[[parent, StringName(name)]] = state
		if graph.get_node(name) is AnimationNodeStateMachine:
			_add_graph(graph.get_node(name) as AnimationNodeStateMachine, state, prefix + name + "/")
	for index: int in graph.get_transition_count():
		var transition := graph.get_transition(index)
		var condition := String(transition.advance_condition)
		if condition:
			_conditions[condition] = prefix + "conditions/" + condition
		if graph.get_transition_from(index) != &"Start":
			var from := _state_in(parent, graph.get_transition_from(index))
			var to := _state_in(parent, graph.get_transition_to(index))
			chart.edge(from, to, chart.event(condition), -1.0, transition.advance_expression)


func _state_in(parent: int, name: StringName) -> int:
	var key := [parent, name]
	if not _states.has(key):
		_states[key] = chart.add_state(name, parent)
	return _states[key]


# A nested machine still shows its last state for one step of the tree.
func _is_about_to_start(state: int) -> bool:
	if machine.leaf == 0 or chart.within(machine.leaf, state) or _is_forcing:
		return false
	var now := Vector2i(Engine.get_process_frames(), Engine.get_physics_frames())
	if _entering != state:
		_entering = state
		_entered_at = now
	return now.x < _entered_at.x + 2 or now.y < _entered_at.y + 2


func _on_started(name: StringName, parent: int) -> void:
	var state: int = _states.get([parent, name], 0)
	if state and name != &"Start" and state != machine.leaf and not _playbacks.has(state) and _is_running(parent):
		_entering = 0
		if not _is_forcing:
			machine.go(state)


func _is_running(state: int) -> bool:
	if state == 0:
		return true
	var parent := chart.parents[state]
	return _is_running(parent) and _states.get([parent, _playback(parent).get_current_node()]) == state


func _start(state: int) -> void:
	var parent := chart.parents[state]
	if parent and not chart.within(machine.leaf, parent):
		_start(parent)
	_playback(parent).start(chart.paths[state].get_file())
	_step()


# A playback only notes a request. A step of no length carries it out, so that it can be read back,
# and another starts a nested machine.
func _step() -> void:
	for _level: int in mini(_playbacks.size(), 2):
		(subject() as AnimationTree).advance(0)


func _check_active() -> String:
	return "" if (subject() as AnimationTree).active else "the AnimationTree is not active"


func _playback(state: int) -> AnimationNodeStateMachinePlayback:
	var tree := instance_from_id(_subject_id)
	var parameter: StringName = _playbacks[state]
	return tree.get(parameter) if tree else null


static func _find_graphs(node: AnimationNode, path: String, is_outermost: bool, graphs: Dictionary) -> void:
	var is_graph := node is AnimationNodeStateMachine
	if is_graph and is_outermost:
		graphs[path] = node
	if is_graph or node is AnimationNodeBlendTree:
		for name: String in _names_in(node):
			var inner: AnimationNode = node.call("get_node", name)
			_find_graphs(inner, path + name + "/", not is_graph, graphs)


# Before 4.5 only the property list tells, as "states/Idle/node" or "nodes/Legs/node".
static func _names_in(node: AnimationNode) -> PackedStringArray:
	var names := PackedStringArray()
	for property: Dictionary in node.get_property_list():
		var parts := str(property.name).split("/")
		if parts.size() == 3 and parts[2] == "node":
			names.append(parts[1])
	return names
