## Finds the game's line that caused a report.

const SsWire := preload("../wire.gd")

const ADDON := "res://addons/statescope/"


## The file and line, or nothing where Godot keeps no call stack.
static func find(plumbing: PackedStringArray, is_request := false) -> Array:
	var fallback := []
	for frame: Dictionary in get_stack():
		var source: String = frame.source
		if source.begins_with(ADDON):
			continue
		# The first of the game's frames emits the signal, whoever asked, unless it is the request itself.
		var is_emitter := fallback.is_empty() and not is_request
		if not is_emitter and not _is_plumbing(source, plumbing):
			return [source, frame.line]
		fallback = [source, frame.line]
	return fallback


## Puts a site among the fields of a step.
static func added_to(fields: Dictionary, site: Array) -> Dictionary:
	if site:
		fields.file = SsWire.text(str(site[0]))
		fields.line = site[1]
	return fields


static func _is_plumbing(source: String, plumbing: PackedStringArray) -> bool:
	for prefix: String in plumbing:
		if source.begins_with(prefix):
			return true
	return false
