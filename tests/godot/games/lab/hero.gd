extends "table.gd"

enum Mood { Calm, Angry }

@export_range(0, 100) var health := 100
@export var title := "Sir"
@export var mood := Mood.Calm
@export var armed := false
@export var position := Vector2.ZERO

var ratio := NAN
var essay := "x".repeat(10 << 20)
var guard_runs := 0


func _init() -> void:
	edges = {
		Idle = {Go = "Walk", Rush = "Dash", Strike = _strike, Hit = _hit},
		Walk = {Stop = "Idle", Hit = _hit},
		Dash = {"": "Walk"},
		Attack = {},
	}
	at = "Idle"


func _strike(_payload: Variant) -> bool:
	guard_runs += 3
	return false


func _hit(damage: int) -> bool:
	health -= damage
	return true
