extends "../stage.gd"
## A new node for each entry, which Godot names like "@Node@17".

const Bounce := preload("bounce.gd")
const Ooze := preload("ooze.gd")
const Split := preload("split.gd")
const State := preload("state.gd")

var state: State


func _ready() -> void:
	become(Ooze.new())


func advance() -> void:
	var script: GDScript = _next([Bounce, Split, Ooze])
	var next: State = script.new()
	become(next)


func become(next: State) -> void:
	if state:
		state.queue_free()
	state = next
	add_child(state)
	Journal.note(name, state.enter())
