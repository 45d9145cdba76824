extends RefCounted
## Puts the game's errors on the timeline. Godot offers them from 4.5.

## Emitted on the main thread, for every error.
signal noticed(text: String)
## An error has been recorded, and Godot's debugger may be about to halt the game for good.
signal recorded

const SsCallSite := preload("call_site.gd")
const SsTrace := preload("trace.gd")
const SsWire := preload("../wire.gd")

# As text, since a script that names Logger does not parse in an older Godot.
const _LOGGER := """extends Logger
var report: Callable
func _log_message(_message: String, _error: bool) -> void:
	pass
func _log_error(_function: String, file: String, line: int, code: String, rationale: String,
		_notify: bool, type: int, backtraces: Array[ScriptBacktrace]) -> void:
	if type == ERROR_TYPE_WARNING or not report.is_valid():
		return
	for backtrace: ScriptBacktrace in backtraces:
		if type != ERROR_TYPE_SCRIPT and not backtrace.is_empty():
			file = backtrace.get_frame_file(0)
			line = backtrace.get_frame_line(0)
	report.call(rationale if rationale else code, file, line, type == ERROR_TYPE_SCRIPT)
"""
# An error that repeats is recorded this often, with its count.
const _REPEAT_MS := 1000
const _MAX_PLACES := 64

## How many errors Godot has logged on the main thread.
var count := 0

var _trace: SsTrace
var _logger: Object
# By file and line: when it may be recorded again, how often it came since, and its last text.
var _recent := {}


func _init(trace: SsTrace) -> void:
	_trace = trace


func start() -> void:
	if not ClassDB.class_exists("Logger"):
		return
	var script := GDScript.new()
	script.source_code = _LOGGER
	if script.reload() == OK:
		_logger = script.new()
		_logger.set("report", _on_logged)
		OS.call("add_logger", _logger)


func stop() -> void:
	if _logger:
		OS.call("remove_logger", _logger)
	_logger = null


## Runs once a frame.
func tick() -> void:
	for place: Array in _recent.keys():
		var repeat: Dictionary = _recent[place]
		if repeat.due > Time.get_ticks_msec():
			continue
		_recent.erase(place)
		if repeat.count > 0:
			_record("%s, %d more times" % [repeat.text, repeat.count], place)


func _on_logged(message: String, file: String, line: int, is_script_error: bool) -> void:
	if OS.get_thread_caller_id() != OS.get_main_thread_id():
		_on_logged.call_deferred(message, file, line, is_script_error)
		return
	count += 1
	var text := "%s: %s (%s:%d)" % ["Script error" if is_script_error else "Error", message.left(800), file, line]
	noticed.emit(text)
	if file.begins_with(SsCallSite.ADDON):
		return
	var place := [file, line]
	if _recent.has(place):
		_recent[place].count += 1
	elif _recent.size() < _MAX_PLACES:
		_record(text, place)
		recorded.emit()
	if _recent.has(place):
		_recent[place].text = text


func _record(text: String, place: Array) -> void:
	_recent[place] = {due = Time.get_ticks_msec() + _REPEAT_MS, count = 0, text = text}
	_trace.note(SsWire.Kind.BOOKMARK, text, place)
