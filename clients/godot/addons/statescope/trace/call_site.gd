extends RefCounted
## Finds the game's line that caused a report.

const SsWire := preload("../wire.gd")

const ADDON := "res://addons/statescope/"

var _plumbing: PackedStringArray
# The paths seen so far of the addon's scripts and the plumbing, and of the game's.
var _passed := {}
var _games := {}
# From Godot 4.5. It is far quicker than get_stack(), unless it must walk C#'s stack too.
var _has_backtraces := Engine.has_method("capture_script_backtraces") and Engine.get_script_language_count() == 1


## The result of get_stack(), with the methods of a ScriptBacktrace.
class Stack:
	var frames := get_stack()

	func get_frame_count() -> int:
		return frames.size()

	func get_frame_file(index: int) -> String:
		return frames[index]["source"]

	func get_frame_line(index: int) -> int:
		return frames[index]["line"]


## [param plumbing] has the prefixes of the scripts that only pass a request on.
func _init(plumbing: PackedStringArray) -> void:
	_plumbing = plumbing + PackedStringArray([ADDON])


## Puts a site among the fields of a step.
static func added_to(fields: Dictionary, site: Array) -> Dictionary:
	if site:
		fields.file = SsWire.text(str(site[0]))
		fields.line = site[1]
	return fields


## The file and line, or nothing where Godot keeps no call stack. The result is the caller's to change.
func find(is_request := false) -> Array:
	var stack: Object = Engine.call(&"capture_script_backtraces")[0] if _has_backtraces else Stack.new()
	var count: int = stack.call(&"get_frame_count")
	# The first two frames are this one and its caller's, which is the addon's.
	for index: int in range(2, count):
		@warning_ignore("unsafe_method_access")
		if stack.get_frame_file(index) not in _passed:
			var file: String = stack.call(&"get_frame_file", index)
			# The first frame outside the addon emits the signal, whoever asked, unless it is the request itself.
			if (file in _games or _is_game(file)) and (is_request or not _is_ours(stack, index - 1)):
				return [file, stack.call(&"get_frame_line", index)]
	for index: int in range(count - 1, 1, -1):
		if not _is_ours(stack, index):
			return [stack.call(&"get_frame_file", index), stack.call(&"get_frame_line", index)]
	return []


func _is_ours(stack: Object, index: int) -> bool:
	var file: String = stack.call(&"get_frame_file", index)
	return file.begins_with(ADDON)


func _is_game(file: String) -> bool:
	for prefix: String in _plumbing:
		if file.begins_with(prefix):
			_passed[file] = true
			return false
	_games[file] = true
	return true
