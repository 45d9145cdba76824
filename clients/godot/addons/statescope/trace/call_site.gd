extends RefCounted
## Finds the game's line that caused a report.

const SsWire := preload("../wire.gd")

const ADDON := "res://addons/statescope/"

enum { _GAME = 1, _PLUMBING, _OURS }

var _plumbing: PackedStringArray
# One of the three above, by a script's path.
var _roles := {}


## [param plumbing] has the prefixes of the scripts that only pass a request on.
func _init(plumbing: PackedStringArray) -> void:
	_plumbing = plumbing


## Puts a site among the fields of a step.
static func added_to(fields: Dictionary, site: Array) -> Dictionary:
	if site:
		fields.file = SsWire.text(str(site[0]))
		fields.line = site[1]
	return fields


## The file and line, or nothing where Godot keeps no call stack.
func find(is_request := false) -> Array:
	var found := {}
	# The first of the game's frames emits the signal, whoever asked, unless it is the request itself.
	var is_past_emitter := is_request
	for frame: Dictionary in get_stack():
		var role: int = _roles.get(frame["source"], 0)
		if role == 0:
			role = _learn(str(frame["source"]))
		if role != _OURS:
			found = frame
			if role == _GAME and is_past_emitter:
				break
			is_past_emitter = true
	return [found["source"], found["line"]] if found else []


func _learn(source: String) -> int:
	_roles[source] = _OURS if source.begins_with(ADDON) else _GAME
	for prefix: String in _plumbing:
		if source.begins_with(prefix) and _roles[source] == _GAME:
			_roles[source] = _PLUMBING
	return _roles[source]
