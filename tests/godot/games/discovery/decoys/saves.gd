extends Node
## Variables named "state" that hold data.

var game_state := {gold = 3}
var button_state := false
var rng_state := 7
var status := "Loading"
var state_name := "Ohio"
var current := 0.5


func _process(_delta: float) -> void:
	button_state = not button_state
	rng_state += 1
	status = "Ready"
