extends "res://shapes/stage.gd"
## A typed enum with a setter that emits, and a getter that must never run.

signal changed

enum Mood { CALM, ALERT, ANGRY }

var reads := 0
var state := Mood.CALM:
	get:
		reads += 1
		return state
	set(value):
		state = value
		Journal.note(name, str(Mood.find_key(value)))
		changed.emit()


func _ready() -> void:
	Journal.note(name, "CALM")


func advance() -> void:
	for mood: Mood in _next([[Mood.ALERT, Mood.ANGRY], [Mood.CALM]]):
		state = mood
