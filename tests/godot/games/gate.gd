extends "ordered.gd"
## A chart in the shape of godot-statecharts with no regions. With "-- --guarded", "open" needs a key.

const _STAND_IN := "res://shapes/statechart/stand_in/"
const _TRANSITIONS := [
	["Shut", &"open", "Open"], ["Open/Ajar", &"push", "Open/Wide"], ["Open", &"close", "Shut"], [".", &"slam", "Shut"],
]


func _ready() -> void:
	var gate := Node.new()
	gate.name = "Gate"
	var root := _add(_add(gate, "chart", "StateChart"), "compound", "Root")
	_add(root, "state", "Shut")
	var open := _add(root, "compound", "Open")
	for leaf: String in ["Ajar", "Wide"]:
		_add(open, "state", leaf)
	for edge: Array in _TRANSITIONS:
		var transition := _add(root.get_node(str(edge[0])), "transition", str(edge[1]))
		transition.set("event", edge[1])
		transition.set("to", transition.get_path_to(root.get_node(str(edge[2]))))
	if "--guarded" in OS.get_cmdline_user_args():
		var kind: GDScript = load(_STAND_IN + "guard.gd")
		var guard: Resource = kind.new()
		guard.set("expression", "key")
		root.get_node("Shut/open").set("guard", guard)
	add_child(gate)
	order_key(1)


func order_key(key: int) -> void:
	$Gate/StateChart.call("set_expression_property", &"key", key)


func order_rounds(count: int) -> void:
	for _round: int in count:
		for event: StringName in [&"open", &"push", &"push", &"close", &"open", &"slam"]:
			$Gate/StateChart.call("send_event", event)


func order_take() -> void:
	$Gate/StateChart/Root/Shut/open.call("take")


func _add(parent: Node, script: String, its_name: String) -> Node:
	var kind: GDScript = load(_STAND_IN + script + ".gd")
	var node: Node = kind.new()
	node.name = its_name
	parent.add_child(node)
	return node
