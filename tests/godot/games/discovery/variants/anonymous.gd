extends "res://shapes/stage.gd"
## An enum with no name, and no method to change it. It changes in physics ticks, two to a frame.

enum { SEED, SPROUT, BLOOM }
enum { RED, BLUE }

var state := SEED
var colour := BLUE

var _ticks := 0


func _ready() -> void:
	Journal.note(name, "SEED")


func _physics_process(_delta: float) -> void:
	if _ticks > 0:
		_ticks -= 1
		state = SEED if state == BLOOM else state + 1
		Journal.note(name, str(["SEED", "SPROUT", "BLOOM"][state]))


## It assigns the state by its argument, and is still no way to force one.
func water(litres: int) -> void:
	state = SPROUT if litres > 1 else SEED


func advance() -> void:
	_ticks += 2
