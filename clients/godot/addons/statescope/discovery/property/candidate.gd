extends RefCounted
## A script variable whose name or type suggests the active state, and what its script does with it.

const SsCandidate := preload("candidate.gd")
const SsOutline := preload("../script/outline.gd")
const SsSource := preload("../script/source.gd")
const SsWords := preload("../script/words.gd")

const _TYPES := [TYPE_NIL, TYPE_INT, TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH, TYPE_OBJECT, TYPE_CALLABLE]

var name: String
var info: Dictionary
## Its name or its type says "state". The others need more evidence.
var is_named_state: bool
## Its name says "current" or "active", or is just "state".
var is_named_current: bool
## Whatever its name, the script listens for its object to ask for a transition.
var asks_for_transitions: bool
## Its name is like "state_name", which often only repeats another variable.
var is_secondary: bool
## For each function that assigns it, the expressions assigned.
var assignments: Dictionary
## The function that runs on each assignment, if the source shows one.
var setter: String
## Conclusions that hold for every instance.
var memo := {}

var _source: SsSource


## The likeliest first.
static func all_of(outline: SsOutline) -> Array[SsCandidate]:
	if not outline.memo.has("candidates"):
		var first: Array[SsCandidate] = []
		var rest: Array[SsCandidate] = []
		for variable: Dictionary in outline.variables.values():
			if variable.type in _TYPES and (_is_suggestive(variable) or _asks_for_transitions(variable, outline)):
				var candidate := SsCandidate.new(outline, variable)
				if not candidate._is_reference():
					(rest if candidate.is_secondary else first).append(candidate)
		first.append_array(rest)
		outline.memo.candidates = first
	return outline.memo.candidates


func _init(outline: SsOutline, variable: Dictionary) -> void:
	info = variable
	name = variable.name
	_source = outline.source
	var words := SsWords.of(name)
	is_named_state = _noun(name) in SsWords.STATE or _has_state_type(variable)
	asks_for_transitions = _asks_for_transitions(variable, outline)
	is_named_current = SsWords.any(name, SsWords.CURRENT) or SsWords.is_generic(name)
	is_secondary = words[-1] in SsWords.FORM
	assignments = _source.assignments(name)
	setter = "@%s_setter" % name
	if not outline.methods.has(setter):
		setter = _source.accessor(name, "set")


func is_exported() -> bool:
	return info.usage & PROPERTY_USAGE_EDITOR != 0


## What the script assigns to it once the node is set up.
func later_values() -> PackedStringArray:
	if memo.has("later"):
		return memo.later
	var values := PackedStringArray()
	memo.later = values
	for function: String in assignments:
		if function.lstrip("_") not in SsWords.SET_UP + ["enter_tree", "@%s_setter" % name]:
			var assigned: PackedStringArray = assignments[function]
			values.append_array(assigned)
	return values


## Whether it only ever repeats another object's state, as a label's or an animator's does.
func is_copy() -> bool:
	if not memo.has("copy"):
		var values := later_values()
		var copies := SsSource.captures(
			"(?m)^(?:str\\()?[\\w$%/.()]+\\.(\\w*(?:_s|S|\\bs)tate\\w*)(?:\\(\\))?(?:\\.name)?\\)? *$", "\n".join(values)
		)
		var own := Array(copies).filter(func(word: String) -> bool: return not SsWords.any(word, SsWords.OTHER))
		memo.copy = not values.is_empty() and own.size() == values.size()
	return memo.copy


## Whether the script does something else in each frame, depending on it.
func steers_frames() -> bool:
	return _source.comparisons(name, _source.each_frame()).size() >= 2


# Like `idle_state`, which points at one state for good.
func _is_reference() -> bool:
	return info.type == TYPE_OBJECT and not is_named_current and later_values().is_empty()


static func _is_suggestive(variable: Dictionary) -> bool:
	var own: String = variable.name
	if SsWords.of(own).is_empty() or SsWords.any(own, SsWords.OTHER):
		return false
	var noun := _noun(own)
	if noun in SsWords.STATE or noun in SsWords.LIKE_STATE or noun.is_empty():
		return not noun.ends_with("states")
	return _has_state_type(variable) and (variable.type == TYPE_INT or SsWords.any(own, SsWords.CURRENT))


static func _asks_for_transitions(variable: Dictionary, outline: SsOutline) -> bool:
	var own: String = variable.name
	if variable.type != TYPE_OBJECT or not SsWords.any(own, SsWords.CURRENT):
		return false
	var pattern := SsSource.own(own) + "\\.\\w*[tT]ransition\\w*\\.connect\\((\\w+)"
	return Array(SsSource.captures(pattern, outline.source.text)).any(
		func(handler: String) -> bool: return outline.source.assignments(own).has(handler)
	)


# The last word that says what the variable is: "state" for `current_state_name`, "" for `current`.
static func _noun(identifier: String) -> String:
	var words := SsWords.of(identifier).duplicate()
	words.reverse()
	for word: String in words:
		if word not in SsWords.FORM and word not in SsWords.CURRENT:
			return word
	return "" if SsWords.any(identifier, SsWords.CURRENT) else words[0]


static func _has_state_type(variable: Dictionary) -> bool:
	var words := SsWords.of(str(variable.class_name).get_slice(".", str(variable.class_name).count(".")))
	return not words.is_empty() and words[-1] in SsWords.STATE
