extends "res://shapes/stage.gd"
## Nothing is called a state, but what is current asks for a transition.

var current_screen: Screen
var _screens := {title = Title, credits = Credits}


class Screen:
	@warning_ignore("unused_signal")
	signal transition_requested(key: String)


class Title extends Screen:
	pass


class Credits extends Screen:
	pass


func _ready() -> void:
	switch_screen("title")


func advance() -> void:
	var leaving := current_screen
	leaving.transition_requested.emit(_next(["credits", "title"]))


func switch_screen(key: String) -> void:
	var script: GDScript = _screens[key]
	current_screen = script.new()
	current_screen.transition_requested.connect(switch_screen)
	Journal.note(name, key.capitalize())
