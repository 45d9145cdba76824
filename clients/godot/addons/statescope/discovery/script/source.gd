extends RefCounted
## The text of a script and its bases, for what reflection cannot tell: who assigns a variable, and
## what. C# scripts, inner classes and tokenised exports have none.

## Everything but comments.
var text := ""
## Bodies by function name. An override is followed by what it overrides, and an inline setter is
## named "@<variable>_setter", as Godot names it.
var bodies := {}

var _parameters := {}


func _init(script: Script) -> void:
	var comment := RegEx.create_from_string(
		"(?m)^((?:[^#\"'\\n]|\"(?:[^\"\\\\\\n]|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)*+')*+)#.*$"
	)
	while script is GDScript:
		text += comment.sub(script.source_code.replace("\r", ""), "$1", true) + "\n"
		script = script.get_base_script()
	text = text.strip_edges()
	var rest := "(.*(?:\\n(?:[ \\t)].*)?(?=\\n|\\z))*+)"
	for found: RegExMatch in search("(?m)^(?:@\\w+ +)*(?:static )?func +(\\w+) *\\(([^)]*)" + rest, text):
		_add(found.get_string(1), found.get_string(2), found.get_string(3))
	for found: RegExMatch in search("(?m)^(?:@\\w+(?:\\(.*\\))? +)*var +(\\w+)" + rest, text):
		for setter: RegExMatch in search("(?s)\\bset *\\((\\w+)[^)]*\\)(.*)", found.get_string(2)):
			_add("@%s_setter" % found.get_string(1), setter.get_string(1), setter.get_string(2))


static func search(pattern: String, within: String) -> Array[RegExMatch]:
	return RegEx.create_from_string("(*UCP)" + pattern).search_all(within)


## The first group of every match.
static func captures(pattern: String, within: String) -> PackedStringArray:
	var all := PackedStringArray()
	for found: RegExMatch in search(pattern, within):
		all.append(found.get_string(1))
	return all


static func mentions(within: String, identifier: String) -> bool:
	return identifier in within and not search(own(identifier), within).is_empty()


## A pattern for the script's own variable or method of this name, and not another object's.
static func own(identifier: String) -> String:
	return "(?<![\\w.\"'])(?:self\\.)?%s\\b" % identifier


func body(function: String) -> String:
	return bodies.get(function, "")


func each_frame() -> String:
	return body("_process") + body("_physics_process")


## For each function that assigns the variable, the expressions that it assigns.
func assignments(variable: String) -> Dictionary:
	var all := {}
	for function: String in bodies:
		if variable not in body(function):
			continue
		var parameters: String = _parameters[function]
		var shadowed := mentions(parameters, variable) or search("\\bvar +%s\\b" % variable, body(function))
		var target := "\\bself\\." + variable if shadowed else own(variable)
		var values := captures(target + " *[-+]?=(?!=) *(.*)", body(function))
		if values:
			all[function] = values
	return all


## The rest of the line that declares the variable.
func declaration(variable: String) -> String:
	return "".join(captures("(?m)^(?:@\\w+(?:\\(.*\\))? +)*var +%s\\b(.*)" % variable, text))


## The function that `set = f` or `get = f` names for the variable, or "".
func accessor(variable: String, kind: String) -> String:
	var pattern := "(?m)^(?:@.* )?var +%s\\b.*?(?:\\n[ \\t].*?)*?\\b%s *= *(\\w+)" % [variable, kind]
	return "".join(captures(pattern, text))


## The arguments, as written, of each call of one of the script's methods.
func calls(method: String, within := text) -> PackedStringArray:
	if method not in within:
		return PackedStringArray()
	return captures("(?<!func )" + own(method) + "(?:\\.bind|\\.call_deferred)? *\\((.*)\\)", within)


## What the variable is compared with, and the labels of each `match` on it.
func comparisons(variable: String, within := text) -> PackedStringArray:
	var all := captures(own(variable) + " *(?:[=!]=|in\\b|not in\\b) *(\\[.*\\]|[\\w.&\"]+)", within)
	var block := "(?m)^([ \\t]+)match *\\(?%s\\)? *:.*\\n\\s*?^(\\1[ \\t]+)((?:.*\\n?)(?:(?:\\2.*|[ \\t]*)(?:\\n|\\z))*+)"
	for found: RegExMatch in search(block % own(variable), within):
		var indent := found.get_string(2)
		all.append_array(captures("(?m)^%s([^\\s:][^:\\n]*):" % indent, indent + found.get_string(3)))
	return all


func _add(function: String, parameters: String, code: String) -> void:
	bodies[function] = body(function) + code + "\n"
	_parameters[function] = parameters
