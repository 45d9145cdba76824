extends "../stage.gd"
## Nested machines. The scripts in stand_in/ have the interface of LimboHSM, which is native code.

const Hsm := preload("stand_in/hsm.gd")

var sniffs := 0
var scent: int:
	get:
		sniffs += 1
		return sniffs

@onready var _hsm: Hsm = $LimboHSM


func _ready() -> void:
	_hsm.blackboard.set_var(&"hunger", 3)
	_hsm.blackboard.bind_var_to_property(&"trail", self, &"scent")
	_hsm.blackboard_plan.bindings["wind"] = "scent"
	_hsm.enter()


func advance() -> void:
	var event: String = _next(["scent", "close", "lost"])
	_hsm.dispatch(event)
