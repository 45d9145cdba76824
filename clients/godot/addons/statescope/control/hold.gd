extends RefCounted
## Whether the game is held. A paused tree would not do: games undo that, and timers run through it.
## So the scope blocks the main thread for as long as [method blocks] says.

const SsTrace := preload("../trace/trace.gd")
const SsWire := preload("../wire.gd")

## The game has been let go for one frame.
var is_stepping := false

var _trace: SsTrace
var _physics_steps := 0
var _blocked_frame := 0


func _init(trace: SsTrace) -> void:
	_trace = trace


## A browser delivers no message to a blocked page, so nothing could resume it.
static func is_possible() -> bool:
	return not OS.has_feature("web")


func blocks() -> bool:
	return _trace.paused


## Each of these says whether it changed anything.
func pause() -> bool:
	is_stepping = false
	return is_possible() and _set_paused(true)


func resume() -> bool:
	var was_stepping := is_stepping
	is_stepping = false
	return _set_paused(false) or was_stepping


func step() -> bool:
	is_stepping = _set_paused(false) or is_stepping
	return is_stepping


## Godot would make up for the lost time with several physics ticks and a long frame.
func after_blocking() -> void:
	if _physics_steps == 0:
		_physics_steps = Engine.max_physics_steps_per_frame
		Engine.max_physics_steps_per_frame = 1
	_blocked_frame = Engine.get_process_frames()


func end_frame() -> void:
	if _physics_steps and Engine.get_process_frames() > _blocked_frame:
		Engine.max_physics_steps_per_frame = _physics_steps
		_physics_steps = 0
	if is_stepping:
		pause()


func _set_paused(paused: bool) -> bool:
	if _trace.paused == paused:
		return false
	_trace.paused = paused
	_trace.note(SsWire.Kind.PAUSED if paused else SsWire.Kind.RESUMED)
	return true
