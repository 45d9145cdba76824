extends "../stage.gd"
## An AnimationTree with a nested state machine.

@onready var _tree: AnimationTree = $AnimationTree


func advance() -> void:
	var playback: AnimationNodeStateMachinePlayback = _tree["parameters/playback"]
	var next: String = _next(["Dance", "spin", "Bow", "Wait"])
	_tree["parameters/Dance/conditions/spin"] = next == "spin"
	if next != "spin":
		playback.travel(next)


## Each animation calls this as it starts.
func began(state: String) -> void:
	Journal.note(name, state)
