extends "../stage.gd"
## States that ask by signal, on a stack. Parry is left inside its own enter.

const Manager := preload("manager.gd")

@onready var _manager: Manager = $States


func advance() -> void:
	_manager.state.finished.emit(_next(["Stagger", "previous", "Parry", "Ready"]))
