extends "ordered.gd"
## Offers events before its machine has a state, and after.

signal state_changed

var state := ""
var rings := 0
var mood := "Calm"


func _ready() -> void:
	Statescope.add_event("Wake", set_state.bind("Idle"))


func set_state(next: String) -> void:
	state = next
	state_changed.emit()


func order_act() -> void:
	if state == "Idle":
		set_state("Busy")
	elif state == "Busy":
		set_state("Idle")


func order_offer() -> void:
	Statescope.watch(self, "mood")
	Statescope.labels = not Statescope.labels
	assert(Statescope.labels)
	Statescope.add_event("Ring", func() -> void: rings += 1)
	Statescope.add_event("Orphan", func() -> void: print("orphan"))
