extends "res://shapes/stage.gd"
## A polled machine that one line makes exact.

enum Phase { DRAW, PLAY, DISCARD }

var phase := Phase.DRAW


func _ready() -> void:
	Journal.note(name, "DRAW")


func advance() -> void:
	for next: Phase in [Phase.PLAY, Phase.DISCARD, Phase.DRAW]:
		_enter_phase(next)


func _enter_phase(next: Phase) -> void:
	phase = next
	Statescope.changed(self)
	Journal.note(name, str(Phase.find_key(next)))
