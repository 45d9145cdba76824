extends "ordered.gd"
## The benchmark's game: 1,000 charts of godot-statecharts, each a ring of four states under an owner
## with five variables. With "-- --track", that library's own debugger follows their states, and
## with "--all" too, their events and transitions.

const _LIBRARY := "res://addons/godot_state_charts/"
const _CHARTS := 1000
const _STATES := 4
const _TRANSITIONS_A_FRAME := 500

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
		var root := _add(chart, "compound_state", "Root")
		for state: int in _STATES:
			var transition := _add(_add(root, "atomic_state", "State%d" % state), "transition", "Next")
			transition.set("event", &"next")
			transition.set("to", NodePath("../../State%d" % ((state + 1) % _STATES)))
		root.set("initial_state", ^"State0")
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
	for frame: int in frames:
		for turn: int in _TRANSITIONS_A_FRAME:
			var index := (frame * _TRANSITIONS_A_FRAME + turn) % _CHARTS
			_owners[index].steps += 1
			_charts[index].call("send_event", &"next")
		await get_tree().process_frame
	var spent := _cpu_time() - started
	await order_frames(5)
	return spent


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
