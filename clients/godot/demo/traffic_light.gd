extends Node2D
## A traffic light as a tutorial would write it. Discovery finds it by its enum.

signal state_changed

enum Light { GREEN, ORANGE, RED }

const _COLOURS: Array[Color] = [Color.LIME_GREEN, Color.ORANGE, Color.RED]

@export_range(0.1, 60.0) var green_seconds := 2.0
@export_range(0.1, 60.0) var orange_seconds := 1.0
@export_range(0.1, 60.0) var red_seconds := 2.0

var state := Light.GREEN
var presses := 0

var _elapsed := 0.0


func _ready() -> void:
	Statescope.add_event("RedButton", press_red_button)


func _process(delta: float) -> void:
	_elapsed += delta
	if _elapsed >= [green_seconds, orange_seconds, red_seconds][state]:
		set_state((state + 1) % Light.size() as Light)


func _draw() -> void:
	draw_rect(Rect2(-40, 0, 80, 220), Color(0.05, 0.05, 0.06))
	for light: int in Light.size():
		draw_circle(Vector2(0, 180 - 70 * light), 28, _COLOURS[light].darkened(0.0 if light == state else 0.8))


func set_state(next: Light) -> void:
	state = next
	_elapsed = 0.0
	queue_redraw()
	state_changed.emit()


## Whether the press changed anything.
func press_red_button() -> bool:
	presses += 1
	if state == Light.RED:
		return false
	set_state(Light.RED)
	return true
