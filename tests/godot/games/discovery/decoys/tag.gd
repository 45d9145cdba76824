extends Node
## A state that carries its own id, and points at other states.

enum State { BASE, DRAGGED }

@export var state := State.DRAGGED
@export var idle_state: Node

var next_state: Node


func _ready() -> void:
	idle_state = self


func enter() -> void:
	next_state = idle_state
