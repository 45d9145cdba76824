extends "../stage.gd"

var state := 0


func set_state(value: int) -> void:
	state = value
	_entered()


func _entered() -> void:
	pass
