extends "../stage.gd"
## A coordinator Resource, shared by state nodes anywhere in the scene.

const State := preload("state.gd")

@onready var _any_state: State = $Quiet


func advance() -> void:
	var trigger: String = _next(["Bump", "Kick", "Hush"])
	_any_state.coordinator.process_trigger(trigger)
