extends "fixture.gd"
## An enum. The variable is in the base script, and the enum that names it is here.

enum Facing { NORTH, SOUTH }
enum Position { CLOSED, OPENING, OPEN, JAMMED = 9 }

@export var facing := Facing.SOUTH


func _ready() -> void:
	set_state(Position.CLOSED)


func advance() -> void:
	set_state(Position.CLOSED if state >= Position.OPEN else state + 1)


func hit(force: int) -> void:
	if force > 3:
		state = Position.JAMMED


func _entered() -> void:
	Journal.note(name, str(Position.find_key(state)))
