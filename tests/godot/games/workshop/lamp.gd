extends RefCounted
## A machine with no signal, which tells of its changes in one line.

enum Glow { OFF, DIM, BRIGHT }

var glow := Glow.OFF


func turn(next: Glow) -> void:
	glow = next
	Statescope.changed(self)
