extends "ordered.gd"
## The benchmark's game: 1,000 charts of godot-statecharts, each under an owner with five variables.
## A chart is a ring of four states, or with "-- --nested" two compound states of two each, and
## "--guarded" guards its first transition. With "--track", that library's own debugger follows their
## states, and with "--all" too, their events and transitions.

const _LIBRARY := "res://addons/godot_state_charts/"
const _CHARTS := 1000
const _TRANSITIONS_A_FRAME := 500
# A round of transitions, as source, event and target. The first child is the initial state.
const _RING := [
	["State0", &"next", "State1"], ["State1", &"next", "State2"],
	["State2", &"next", "State3"], ["State3", &"next", "State0"],
]
const _NESTED := [
	["Calm/Idle", &"walk", "Calm/Patrol"], ["Calm", &"spot", "Fight"],
	["Fight/Chase", &"reach", "Fight/Attack"], ["Fight/Attack", &"win", "Calm"],
]

var _round := _NESTED if "--nested" in OS.get_cmdline_user_args() else _RING
var _sent := 0
var _charts: Array[Node] = []
var _owners: Array[Enemy] = []


class Enemy extends Node:
	var health := 100
	var speed := 2.5
	var alerted := false
	var home := Vector2.ONE
	var steps := 0


func _ready() -> void:
	holding_orders.append("run")
	for number: int in _CHARTS:
		var enemy := Enemy.new()
		enemy.name = "Enemy%d" % number
		var chart := _add(enemy, "state_chart", "StateChart")
		chart.set("track_in_editor", "--track" in OS.get_cmdline_user_args())
		_add_states(_add(chart, "compound_state", "Root"))
		add_child(enemy)
		if "--all" in OS.get_cmdline_user_args():
			for ignored: String in ["_ignore_events", "_ignore_transitions"]:
				chart.get_child(-1).set(ignored, false)
		_charts.append(chart)
		_owners.append(enemy)


## Gives the main thread's CPU time in nanoseconds, for whole frames.
func order_run(frames: int) -> int:
	await order_frames(2)
	var started := _cpu_time()
	for _frame: int in frames:
		@warning_ignore("integer_division")
		var event: StringName = _round[_sent / _CHARTS % _round.size()][1]
		for index: int in range(_sent % _CHARTS, _sent % _CHARTS + _TRANSITIONS_A_FRAME):
			_owners[index].steps += 1
			_charts[index].call("send_event", event)
		_sent += _TRANSITIONS_A_FRAME
		await get_tree().process_frame
	var spent := _cpu_time() - started
	await order_frames(5)
	return spent


func _add_states(root: Node) -> void:
	for edge: Array in _round:
		var transition := _add(_state(root, str(edge[0])), "transition", str(edge[1]).capitalize())
		transition.set("event", edge[1])
		transition.set("to", transition.get_path_to(_state(root, str(edge[2]))))
		if edge == _round[0] and "--guarded" in OS.get_cmdline_user_args():
			var kind: GDScript = load(_LIBRARY + "state_is_active_guard.gd")
			var guard: Resource = kind.new()
			guard.set("state", ^"..")
			transition.set("guard", guard)


func _state(root: Node, path: String) -> Node:
	if path and not root.has_node(path):
		var parent := _state(root, path.get_base_dir())
		_add(parent, "compound_state" if _round == _NESTED and parent == root else "atomic_state", path.get_file())
		if not parent.get("initial_state"):
			parent.set("initial_state", NodePath(path.get_file()))
	return root.get_node(path) if path else root


func _add(parent: Node, script: String, its_name: String) -> Node:
	var kind: GDScript = load(_LIBRARY + script + ".gd")
	var node: Node = kind.new()
	node.name = its_name
	parent.add_child(node)
	return node


func _cpu_time() -> int:
	# Linux brings the count up to date when the thread sleeps.
	OS.delay_usec(1)
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_int()
