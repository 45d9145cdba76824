extends "../stage.gd"
## A manager node with a child for each state, and no signal.

const Manager := preload("manager.gd")

@export var speed := 40.0

var player_in_range := false

@onready var _manager: Manager = $StateMachine


func advance() -> void:
	var next: String = _next(["Patrol", "Chase", "Attack", "Idle"])
	player_in_range = next in ["Chase", "Attack"]
	_manager._hand_over(next, {target = "player"})
