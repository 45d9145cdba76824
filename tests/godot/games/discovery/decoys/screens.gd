extends Node
## The current one of several things that are no states.

var current_target: Node
var current: Node
var on_state: Callable = queue_free


func _process(_delta: float) -> void:
	current_target = get_node("../Door")
	current = get_parent()
