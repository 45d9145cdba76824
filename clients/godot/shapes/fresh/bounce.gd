extends "state.gd"


func enter() -> String:
	return "Bounce"
