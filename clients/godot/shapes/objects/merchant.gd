extends "../stage.gd"
## A RefCounted machine in a variable. Greet and Haggle are left inside their own enter, so the
## signals arrive in reverse order.

const Routine := preload("routine.gd")

var brain := Routine.new()


func _ready() -> void:
	brain.begin(name, {Sleep = "", Greet = "Haggle", Haggle = "Sell", Sell = "", Count = ""})


func advance() -> void:
	var next: String = _next(["Greet", "Count", "Sleep"])
	brain.switch_to(next)
