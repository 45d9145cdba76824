extends Node

signal finished(next: String)

@export var leads_to := ""


func enter() -> void:
	if leads_to:
		finished.emit(leads_to)


func exit() -> void:
	pass
