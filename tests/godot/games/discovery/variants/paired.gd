extends "res://shapes/stage.gd"
## Two machines in one script. The first one's method also resets the second.

enum State { SHEATHED, SWINGING }
enum ComboState { DEAF, LISTENING, QUEUED }

var state := State.SHEATHED
var combo_state := ComboState.DEAF


func _ready() -> void:
	Journal.note(name, "SHEATHED")
	Journal.note(name + ".combo_state", "DEAF")


func advance() -> void:
	change_state(State.SHEATHED if state == State.SWINGING else State.SWINGING)


func change_state(new_state: State) -> void:
	state = new_state
	combo_state = ComboState.LISTENING if state == State.SWINGING else ComboState.DEAF
	Journal.note(name, str(State.find_key(state)))
	Journal.note(name + ".combo_state", str(ComboState.find_key(combo_state)))
