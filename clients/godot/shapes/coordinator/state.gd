extends Node

const Coordinator := preload("coordinator.gd")
const Journal := preload("../journal.gd")

@export var coordinator: Coordinator
@export var bids := {}

var is_running := false
var volume: Variant


func _ready() -> void:
	coordinator.register(self)


func bid(trigger: String) -> int:
	return bids.get(trigger, 0)


func enter(data: Variant) -> void:
	is_running = true
	volume = data
	Journal.note(owner.name, name)


func exit() -> void:
	is_running = false
