extends "res://shapes/stage.gd"
## A table of scenes, of which a new instance is made for each entry.

const State := preload("res://shapes/fresh/state.gd")

var current_state: State
var _scenes := {}


func _ready() -> void:
	for key: String in ["ooze", "split"]:
		var script: GDScript = load("res://shapes/fresh/%s.gd" % key)
		var root: Node = script.new()
		var scene := PackedScene.new()
		scene.pack(root)
		root.free()
		_scenes[key] = scene
	change_state("ooze")


func advance() -> void:
	change_state(str(_next(["split", "ooze"])))


func change_state(key: String) -> void:
	if current_state:
		current_state.queue_free()
	var scene: PackedScene = _scenes[key]
	current_state = scene.instantiate()
	add_child(current_state)
	Journal.note(name, current_state.enter())
