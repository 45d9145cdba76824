extends "../found_adapter.gd"
## A chart of the addon godot-statecharts. It is only listened to: no guard is evaluated, no child
## added, and no signal connected that would turn a state's processing on.

const SsGraph := preload("statecharts_graph.gd")
const SsReasons := preload("../../wire.gd").Reason

var _graph: SsGraph
var _node: Node
# Whether the root's signal tells of every event, and not only the leaves' of the refused ones.
var _hears_all := false
# The transition under way, which the next leaf to be entered is the result of.
var _event := 0
var _edge := 0
var _source := 0
# The event that a transition has just answered, and one that the root's own transitions may yet.
var _answered := &""
var _open := &"":
	set(name):
		_open = name
		machine.bar_express(name != &"")
var _open_site := []


static func applies_to(object: Object) -> bool:
	return object is Node and (_is_chart(object) or SsGraph.is_state(object as Node))


static func examine(object: Object, verdict: SsVerdict) -> void:
	var node := object as Node
	if not _is_chart(node):
		verdict.rule_out("it is one state of a godot-statecharts chart")
	elif verdict.adapter_for(node):
		verdict.settled = true
	elif is_instance_valid(_peek(node, "_state")):
		var adapter := new()
		adapter.place(node, node)
		verdict.take(adapter, "it is a godot-statecharts chart")
	else:
		verdict.wait(node, "_state", "the chart has no root state")


func supports() -> int:
	return SEND | FORCE


func wants_polling() -> bool:
	return false


func describe() -> void:
	_node = subject()
	_graph = SsGraph.new(chart, _root())


func start() -> void:
	# Where every transition is sure of its leaf, one signal says all, which is much of the cost saved.
	var is_direct := not _graph.has_regions and _graph.transitions.all(func(each: Dictionary) -> bool: return each.leaf != 0)
	_listen_to_chart(is_direct)
	if machine.slot == 0:
		_listen(machine, &"beginning", _listen_to_chart.bind(is_direct))
	# The first state may not have been entered yet.
	machine.poll_soon()


func leaves() -> PackedInt32Array:
	var found := PackedInt32Array()
	_collect_leaves(0, found)
	return found


# Loading a saved chart changes its states with no signal.
func poll() -> void:
	if _open:
		_close_event()
	var leaf: Variant = _graph.nodes.get(machine.leaf) if machine.leaf else null
	var is_current: bool = is_instance_valid(leaf) and leaf[&"_state_active"]
	if is_current and _graph.has_regions:
		for state: int in machine.more_leaves:
			is_current = is_current and _is_active(state)
	if not is_current and is_instance_valid(_node):
		_sync(leaves())


func state_object(state: int) -> Object:
	var node: Variant = _graph.nodes.get(state)
	return node if is_instance_valid(node) else null


func extra_values() -> Dictionary:
	return _node.get(&"_expression_properties") if is_instance_valid(_node) else {}


func set_extra_value(name: String, value: Variant) -> void:
	_node.call("set_expression_property", name, value)


func plumbing() -> PackedStringArray:
	return PackedStringArray([_folder() + "/"])


func check_force(state: int, payload: Variant) -> String:
	if state_object(state) == null:
		return 'this chart has no state "%s"' % chart.paths[state]
	if _peek(_node, "_transitions_processing_active"):
		return "the chart is in the middle of a transition; step or resume first"
	return _check(payload)


func force(state: int, _payload: Variant) -> void:
	for transition: Dictionary in _graph.transitions:
		var from: int = transition.from
		if transition.to == state and _is_active(from):
			var declared: Node = transition.node
			declared.call("take")
			return
	# The chart runs a transition that is never added to the tree, so history and signals are its own.
	var script: GDScript = load(_folder().path_join("transition.gd"))
	var passing: Node = script.new()
	passing.set("_target", state_object(state))
	passing.set("_dirty", false)
	_node.call("_run_transition", passing, _root())
	passing.free()


func check_send(_name: String, payload: Variant) -> String:
	return _check(payload)


func send(name: String, _payload: Variant) -> void:
	_node.call("send_event", name)


func _listen_to_chart(is_direct: bool) -> void:
	stop()
	var is_express := is_direct and machine.slot != 0
	var sure := _graph.sure_events()
	_hears_all = sure.is_empty()
	for transition: Dictionary in _graph.transitions:
		var node: Node = transition.node
		var facts := [transition.event, transition.edge, transition.name, transition.from]
		var handler := _on_leaf_taken.bindv(facts + [transition.leaf]) if is_direct else _on_taken.bindv(facts)
		if is_express and _is_plain(transition):
			handler = machine.express_taken.call(
				_graph.leaves_in.call(transition.from), transition.leaf, transition.event, transition.edge,
				transition.name if _hears_all else &"", handler
			)
		_listen(node, &"taken", handler)
	for state: int in _graph.children:
		if state and not _graph.children[state] and not is_direct:
			_listen(state_object(state), &"state_entered", _on_region_entered if _graph.has_regions else _on_entered.bind(state))
	# A leaf hears of an event first. That is the cheaper to listen to, since it is about to emit anyway.
	for leaf: int in sure if machine.slot else {}:
		var expected: Dictionary = sure[leaf]
		_listen_with_source(state_object(leaf), &"event_received", machine.all_but(expected, state_object(leaf), _on_event))
	# The root hears of it after the states below it have had their turn.
	if _hears_all:
		_listen(_root(), &"event_received", machine.express_event(_on_event) if is_express else _on_event)


# With a delay, and with the root's own transitions, the root's signal does not follow `taken`.
func _is_plain(transition: Dictionary) -> bool:
	var is_apart: bool = transition.event and _hears_all and (transition.is_delayed or transition.from == _graph.top)
	return transition.edge and not is_apart and _graph.children.has(transition.from)


func _on_taken(event: int, edge: int, name: StringName, source: int) -> void:
	# A saved chart may have been loaded since the last poll.
	if source != machine.leaf and not _graph.has_regions and not chart.within(machine.leaf, source):
		_sync(leaves())
	_event = event
	_edge = edge
	_source = source
	if _open:
		if _open == name:
			_open = &""
			return
		_close_event()
	# Only while the chart is locked is it answering an event; otherwise a delay has run out.
	if _hears_all and event and _node.get(&"_locked_down"):
		_answered = name


func _on_leaf_taken(event: int, edge: int, name: StringName, source: int, to: int) -> void:
	if source != machine.leaf or _open:
		_on_taken(event, edge, name, source)
		_event = 0
		_edge = 0
	elif _hears_all and event and _node.get(&"_locked_down"):
		_answered = name
	machine.go(to, event, edge)


func _on_entered(state: int) -> void:
	machine.go(state, _event, _edge)
	_event = 0
	_edge = 0


func _on_region_entered() -> void:
	var active := PackedInt32Array()
	if not _collect_leaves(0, active):
		machine.poll_soon()
		return
	var before := machine.leaves()
	if active.size() == before.size() and Array(active).all(func(state: int) -> bool: return state in before):
		for state: int in active:
			if _edge and chart.within(state, _source):
				machine.move(state, state, _event, _edge)
	_sync(active)


func _on_event(name: StringName) -> void:
	if _open:
		_close_event()
	if name == _answered:
		_answered = &""
		return
	if machine.is_off_thread():
		return
	for transition: Dictionary in _graph.by_name.get(name, []):
		if transition.from == _graph.top:
			_open = name
			_open_site = machine.site()
			machine.poll_soon()
			return
	# A saved chart may have been loaded, or the first state not yet been entered.
	if not _is_active(machine.leaf):
		machine.poll_soon()
	_explain(name)


func _close_event() -> void:
	var name := _open
	_open = &""
	machine.given_site = _open_site
	_explain(name)
	machine.given_site = []


# Says why an event led to no transition.
func _explain(name: StringName) -> void:
	var event := chart.event(name)
	var reason := SsReasons.NO_TRANSITION
	for transition: Dictionary in _graph.by_name.get(name, []):
		var from: int = transition.from
		if not _is_active(from):
			continue
		if is_same(state_object(from).get(&"_pending_transition"), transition.node):
			var edge: int = transition.edge
			machine.handled(event, edge)
			return
		if transition.is_guarded:
			reason = SsReasons.GUARDS_REFUSED
	machine.refuse(reason, event)


func _sync(active: PackedInt32Array) -> void:
	machine.sync(active, _event, _edge)
	_event = 0
	_edge = 0


# False while a transition has left some region without a leaf.
func _collect_leaves(state: int, found: PackedInt32Array) -> bool:
	var below: PackedInt32Array = _graph.children[state]
	var is_whole := true
	var count := 0
	for child: int in below:
		if _is_active(child):
			count += 1
			is_whole = _collect_leaves(child, found) and is_whole
	if below.is_empty() and state:
		found.append(state)
	return is_whole and count == (below.size() if chart.kinds[state] else mini(below.size(), 1))


func _is_active(state: int) -> bool:
	var node := state_object(state)
	return node != null and node.get(&"_state_active")


func _check(payload: Variant) -> String:
	if payload != null:
		return "godot-statecharts takes no payload; set its expression properties instead"
	return "the chart is frozen, and would discard this" if _peek(_node, "_frozen") else ""


func _root() -> Node:
	return _peek(_node, "_state")


func _folder() -> String:
	return SsOutline.lineage(SsOutline.script_of(subject()))[-1].resource_path.get_base_dir()


static func _is_chart(object: Object) -> bool:
	return object.has_signal("event_received") and ["send_event", "set_expression_property"].all(object.has_method)
