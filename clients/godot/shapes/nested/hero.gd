extends "../stage.gd"
## Nested states with path ids. The signal comes before the property changes.

const Manager := preload("manager.gd")

@onready var _manager: Manager = $FSM


func advance() -> void:
	for id: String in _next([["Move/Walk"], ["Move/Run", "Air/Jump", "Air/Fall"], ["Idle"]]):
		_manager.transition(id)
