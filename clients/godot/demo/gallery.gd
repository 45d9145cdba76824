extends Node2D
## Lays out one machine of each shape: every res://shapes/NAME/NAME.tscn.

const _COLUMNS := 3
const _CELL := Vector2(280, 150)


func _ready() -> void:
	for shape: String in DirAccess.get_directories_at("res://shapes"):
		var scene: PackedScene = load("res://shapes/%s/%s.tscn" % [shape, shape])
		var cell := Node2D.new()
		cell.name = shape.to_pascal_case() + "Cell"
		cell.position = _CELL * Vector2(get_child_count() % _COLUMNS, floorf(get_child_count() / float(_COLUMNS)))
		cell.set_meta("caption", shape)
		cell.add_child(scene.instantiate())
		add_child(cell)


func _draw() -> void:
	for cell: Node2D in get_children():
		draw_circle(cell.position, 16, Color.STEEL_BLUE)
		var caption := str(cell.get_meta("caption"))
		draw_string(ThemeDB.fallback_font, cell.position + Vector2(-100, 48), caption, HORIZONTAL_ALIGNMENT_CENTER, 200)
