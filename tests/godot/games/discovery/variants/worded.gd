extends "res://shapes/stage.gd"
## Plain text as the state.

var ai_state := "wander"


func _ready() -> void:
	Journal.note(name, ai_state)


func advance() -> void:
	match ai_state:
		"wander":
			ai_state = "follow"
		"follow":
			ai_state = "flee"
		"flee", "hide":
			ai_state = "wander"
	Journal.note(name, ai_state)
