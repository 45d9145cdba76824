extends Node
## Counts all that a held game must not do, and undoes any pause of the tree.

var phase := "Tick"
var frames := 0
var ticks := 0
var alarms := 0
var last_delta := 0.0


func _ready() -> void:
	alarms += 1
	get_tree().create_timer(0.001).timeout.connect(_ready)


func _process(delta: float) -> void:
	get_tree().paused = false
	frames += 1
	last_delta = delta


func _physics_process(_delta: float) -> void:
	ticks += 1
