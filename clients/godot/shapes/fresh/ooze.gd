extends "state.gd"


func enter() -> String:
	return "Ooze"
