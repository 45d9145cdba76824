extends "../stage.gd"
## A method as the state, called in each frame.

var state := hover
var charge := 1.0


func _ready() -> void:
	Journal.note(name, "hover")


func _process(delta: float) -> void:
	state.call(delta)


func advance() -> void:
	if state == hover:
		state = scan
	else:
		state = recharge if state == scan else hover
	Journal.note(name, state.get_method())


func hover(delta: float) -> void:
	charge = move_toward(charge, 0, delta / 8)


func scan(delta: float) -> void:
	charge = move_toward(charge, 0, delta / 2)


func recharge(delta: float) -> void:
	charge = move_toward(charge, 1, delta)
