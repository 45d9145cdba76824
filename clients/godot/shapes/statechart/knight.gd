extends "../stage.gd"
## A chart with two regions. The scripts in stand_in/ have the interface of godot-statecharts.

const StandIn := preload("stand_in/chart.gd")
const State := preload("stand_in/state.gd")

@onready var _chart: StandIn = $StateChart


func _ready() -> void:
	_chart.set_expression_property(&"stamina", 1)
	for node: Node in _chart.find_children("*"):
		if node is State and (node as State).substates().is_empty():
			node.connect("state_entered", Journal.note.bind(name, str($StateChart/Root.get_path_to(node))))


func advance() -> void:
	var event: String = _next(["wake", "walk", "draw", "stop", "sheathe", "rest"])
	_chart.send_event(event)
