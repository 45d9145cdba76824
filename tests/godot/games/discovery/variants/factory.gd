extends "res://shapes/stage.gd"
## A table makes a new object, of an inner class, for each entry.

enum Move { SERVE, RALLY }

var current_state: Play
var _plays := {Move.SERVE: Serve, Move.RALLY: Rally}


class Play:
	func enter() -> String:
		return ""


class Serve extends Play:
	func enter() -> String:
		return "Serve"


class Rally extends Play:
	func enter() -> String:
		return "Rally"


func _ready() -> void:
	switch_state(Move.SERVE)


func advance() -> void:
	switch_state(Move.RALLY if current_state is Serve else Move.SERVE)


func switch_state(move: Move) -> void:
	var script: GDScript = _plays[move]
	current_state = script.new()
	Journal.note(name, current_state.enter())
