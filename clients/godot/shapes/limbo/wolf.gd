extends "../stage.gd"
## Nested machines. The scripts in stand_in/ have the interface of LimboHSM, which is native code.

const Hsm := preload("stand_in/hsm.gd")

@onready var _hsm: Hsm = $LimboHSM


func _ready() -> void:
	_hsm.blackboard.set_var(&"hunger", 3)
	_hsm.enter()


func advance() -> void:
	var event: String = _next(["scent", "close", "lost"])
	_hsm.dispatch(event)
