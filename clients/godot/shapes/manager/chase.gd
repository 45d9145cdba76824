extends "state.gd"

var target := ""


func enter(data: Dictionary) -> void:
	super(data)
	target = data.target
