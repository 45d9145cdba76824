extends Node

@warning_ignore("unused_signal")
signal taken

const Guard := preload("guard.gd")

@export var to: NodePath
@export var event := &""
@export var guard: Guard

@warning_ignore("unused_private_class_variable")
@onready var _target := get_node(to)


func accepts(sent: StringName, chart: Node) -> bool:
	return sent == event and (guard == null or guard.is_satisfied(chart))


func take() -> void:
	find_parent("StateChart").call("_run_transition", self, get_parent())
