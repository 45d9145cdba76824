extends Node
## Enums that are no states, though they change and steer each frame.

enum Direction { LEFT, RIGHT }
enum Weapon { SWORD, BOW }

var direction := Direction.LEFT
var current_weapon := Weapon.SWORD


func _process(_delta: float) -> void:
	match direction:
		Direction.LEFT:
			direction = Direction.RIGHT
			current_weapon = Weapon.BOW
		Direction.RIGHT:
			direction = Direction.LEFT
			current_weapon = Weapon.SWORD
