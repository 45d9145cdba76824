extends "ordered.gd"
## A chart in the shape of godot-statecharts whose transitions all name a leaf: a ring of three states.

const _STAND_IN := "res://shapes/statechart/stand_in/"


func _ready() -> void:
	var turnstile := Node.new()
	turnstile.name = "Turnstile"
	var root := _add(_add(turnstile, "chart", "StateChart"), "compound", "Root")
	for number: int in 3:
		var transition := _add(_add(root, "state", "S%d" % number), "transition", "Next")
		transition.set("event", &"next" if number < 2 else &"reset")
		transition.set("to", NodePath("../../S%d" % ((number + 1) % 3)))
	add_child(turnstile)


func order_rounds(count: int) -> void:
	for _round: int in count:
		for event: StringName in [&"next", &"next", &"next", &"reset"]:
			$Turnstile/StateChart.call("send_event", event)


func _add(parent: Node, script: String, its_name: String) -> Node:
	var kind: GDScript = load(_STAND_IN + script + ".gd")
	var node: Node = kind.new()
	node.name = its_name
	parent.add_child(node)
	return node
