extends Node2D
## The root of a shape's scene. Its timer calls [method advance], which plays the next line of a part.

const Journal := preload("journal.gd")

var _line := -1


func advance() -> void:
	pass


func _next(part: Array) -> Variant:
	_line += 1
	return part[_line % part.size()]
