## Decides whether a variable holds a machine's active state, and which adapter understands it.

const SsCandidate := preload("candidate.gd")
const SsEnumNames := preload("enum_names.gd")
const SsFreshAdapter := preload("fresh_adapter.gd")
const SsMethodAdapter := preload("method_adapter.gd")
const SsObjectAdapter := preload("object_adapter.gd")
const SsOutline := preload("../script/outline.gd")
const SsPropertyAdapter := preload("property_adapter.gd")
const SsSource := preload("../script/source.gd")
const SsStateTable := preload("state_table.gd")
const SsSwitch := preload("switch.gd")
const SsValueAdapter := preload("value_adapter.gd")
const SsVerdict := preload("../verdict.gd")
const SsWords := preload("../script/words.gd")

var _object: Object
var _outline: SsOutline
var _candidate: SsCandidate
var _verdict: SsVerdict


static func applies_to(object: Object) -> bool:
	var outline := SsOutline.of_value(object)
	return outline != null and not SsCandidate.all_of(outline).is_empty()


static func examine(object: Object, verdict: SsVerdict) -> void:
	var has_machine := false
	for candidate: SsCandidate in SsCandidate.all_of(SsOutline.of_value(object)):
		if verdict.adapter_for(object, candidate.name):
			has_machine = true
			continue
		if has_machine and candidate.is_secondary:
			verdict.reject('"%s" only repeats the state' % candidate.name)
			continue
		if candidate.memo.has("doubt") and not (candidate.memo.has("changes") or verdict.changed):
			verdict.wait(object, candidate.name, str(candidate.memo.doubt), true)
			continue
		var adapter := new(object, candidate, verdict)._adapter()
		if adapter:
			adapter.attach(object, candidate, verdict)
			verdict.take(adapter, adapter.account(), candidate.name)
			has_machine = true


func _init(object: Object, candidate: SsCandidate, verdict: SsVerdict) -> void:
	_object = object
	_outline = SsOutline.of_value(object)
	_candidate = candidate
	_verdict = verdict


func _adapter() -> SsPropertyAdapter:
	var value: Variant = _outline.read(_object, _candidate.name)
	if _candidate.is_copy():
		return _reject("only copies another object's state")
	match typeof(value):
		TYPE_INT:
			return _for_number(value)
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			return _for_text(value)
		TYPE_CALLABLE:
			return _for_method(value)
		TYPE_OBJECT, TYPE_NIL:
			return _for_object(value)
	return _reject("holds a %s, which names no state" % type_string(typeof(value)))


func _for_object(value: Variant) -> SsPropertyAdapter:
	if not is_instance_valid(value):
		var is_computed := _outline.has_getter(_candidate.name)
		return _wait("holds nothing yet" + (", and its getter is never run" if is_computed else ""))
	var state: Object = value
	var node := state as Node
	if state.get_script() == null:
		return _reject("holds an object with no script")
	if not _is_treated_as_state(state):
		return _reject("holds an object that is not entered, left and run as a state is")
	if not _is_changed(_candidate.is_named_current and _outline.source.text.is_empty()):
		return _doubt()
	var is_made := Array(_candidate.later_values()).any(func(code: String) -> bool: return ".new(" in code)
	var is_lasting := not SsStateTable.holding(_object, state).is_empty() or (
		not is_made and (_is_in_a_variable(state) or (node != null and node.owner != null))
	)
	if is_lasting or (node and not is_made and _has_siblings(node)):
		return SsObjectAdapter.new()
	return SsFreshAdapter.new()


func _for_number(value: Variant) -> SsPropertyAdapter:
	var names := SsEnumNames.find(_object, _candidate, _expressions([TYPE_INT]))
	if names.is_empty():
		if _candidate.is_named_state and SsStateTable.looks_like_state(SsObjectAdapter.look_up(_object, value)):
			return SsObjectAdapter.new()
		var why := "is a number that no enum names"
		return _wait(why) if _candidate.is_named_state and _outline.variables.has("states") else _reject(why)
	return _for_values(names, TYPE_INT)


func _for_text(value: Variant) -> SsPropertyAdapter:
	var types := [TYPE_STRING, TYPE_STRING_NAME]
	var state := SsObjectAdapter.look_up(_object, value)
	if SsStateTable.looks_like_state(state) and _is_changed(_candidate.is_named_current):
		return SsObjectAdapter.new()
	var names := {}
	var keys := SsStateTable.largest(_object, func(table: Dictionary) -> bool: return table.has(value))
	for name: Variant in _literals(types) + (keys.keys() if _switch(types) else []):
		names[str(name)] = str(name)
	if names.size() < 2:
		return _wait("names no state yet") if str(value).is_empty() else _reject("is text with no set of values")
	return _for_values(names, TYPE_STRING)


func _for_values(names: Dictionary, type: Variant.Type) -> SsPropertyAdapter:
	var types := [TYPE_INT] if type == TYPE_INT else [TYPE_STRING, TYPE_STRING_NAME]
	if not _candidate.is_named_state:
		var is_phase := SsWords.any(_candidate.name, ["phase", "fase"])
		if not (_steers_frames() or (is_phase and type == TYPE_INT)):
			return _reject('is not named "state", and does not steer _process or _physics_process')
	var is_plausible := _outline.source.text.is_empty() and not _candidate.is_exported()
	if not _is_changed(is_plausible or _switch(types) != null):
		_doubt()
		# With a declared enum, the same goes for every instance.
		if _candidate.info.type == TYPE_INT and _candidate.memo.get("enum"):
			_candidate.memo.doubt = _verdict.remarks[-1]
		return null
	var adapter := SsValueAdapter.new()
	adapter.names = names
	adapter.type = type
	return adapter


func _for_method(value: Variant) -> SsPropertyAdapter:
	var callable: Callable = value
	if not callable.is_valid():
		return _wait("holds no method yet")
	if not (_candidate.is_named_state and _is_changed(_candidate.is_named_current and _outline.source.text.is_empty())):
		return _reject("holds a callback that is no state")
	if not _candidate.memo.has("methods"):
		var words := SsSource.captures("(\\w+)\\b(?! *\\()", "\n".join(_expressions([TYPE_CALLABLE])))
		var known := Array(words).filter(func(word: String) -> bool: return word in _outline.methods)
		_candidate.memo.methods = PackedStringArray(known)
	var adapter := SsMethodAdapter.new()
	adapter.methods = _candidate.memo.methods
	return adapter


func _switch(types: Array) -> SsSwitch:
	return SsSwitch.choose(_outline, _candidate, types)


# Whether the variable ever changes. Where the script does not show it, only watching can.
func _is_changed(is_likely: bool) -> bool:
	if not _candidate.memo.has("changes") and _verdict.saw_change(_object, _candidate.name):
		_candidate.memo.changes = true
	if _candidate.setter and _candidate.is_named_current:
		return true
	return is_likely or _candidate.memo.has("changes") or not _candidate.later_values().is_empty()


func _steers_frames() -> bool:
	if not _candidate.memo.has("steers"):
		_candidate.memo.steers = _candidate.steers_frames()
	return _candidate.memo.steers


# Any two of these will do: its name, its methods, and the script's calling them.
func _is_treated_as_state(state: Object) -> bool:
	var signs := int(_candidate.is_named_state) + int(SsStateTable.looks_like_state(state))
	return _candidate.asks_for_transitions or signs == 2 or (signs == 1 and _is_run(state))


func _is_run(state: Object) -> bool:
	var source := _outline.source
	if not _candidate.memo.has("calls"):
		var pattern := SsSource.own(_candidate.name) + "\\.(\\w+)\\("
		_candidate.memo.calls = Array(SsSource.captures(pattern, source.text))
		_candidate.memo.is_run_each_frame = not SsSource.search(pattern, source.each_frame()).is_empty()
	var script := SsOutline.script_of(state)
	var calls: Array = _candidate.memo.calls
	var is_called := calls.any(func(method: String) -> bool: return SsOutline.of(script).methods.has(method))
	# An object of data, such as a saved game, is also handed over and called, but it is one of a kind.
	var has_kin: bool = script.get_base_script() != null or _candidate.memo.is_run_each_frame
	has_kin = has_kin or SsStateTable.looks_like_state(state)
	var is_switched := _switch(SsObjectAdapter.ARGUMENT_TYPES) != null
	return has_kin and ((is_called and state is Node) or (is_switched and (is_called or source.text.is_empty())))


func _is_in_a_variable(state: Object) -> bool:
	return _outline.variables.keys().any(
		func(name: String) -> bool:
			return name != _candidate.name and not SsWords.any(name, SsWords.OTHER) and is_same(_outline.read(_object, name), state)
	)


func _has_siblings(node: Node) -> bool:
	var parent := node.get_parent()
	var base := SsStateTable.base_of(node, "")
	return parent != null and parent.get_children().any(
		func(other: Node) -> bool:
			return other != node and not other.is_queued_for_deletion() and SsStateTable.is_alike(other, node, base)
	)


# All that the script assigns to the variable, passes to its switch, or compares it with.
func _expressions(types: Array) -> PackedStringArray:
	var key := ["expressions", types]
	if not _candidate.memo.has(key):
		var source := _outline.source
		var all := PackedStringArray([source.declaration(_candidate.name)])
		for assigned: PackedStringArray in _candidate.assignments.values():
			all.append_array(assigned)
		if _switch(types):
			all.append_array(source.calls(_switch(types).method))
		_candidate.memo[key] = all + source.comparisons(_candidate.name)
	return _candidate.memo[key]


func _literals(types: Array) -> Array:
	if not _candidate.memo.has("literals"):
		var code := "\n".join(_expressions(types))
		var found := Array(SsSource.captures("(?m)(?:^|[=,\\[]|\\belse) *&?[\"']([\\w /-]+)[\"']", code))
		for word: String in SsSource.captures("(\\w+)", code):
			if typeof(_outline.constants.get(word)) in types:
				found.append(_outline.constants[word])
		_candidate.memo.literals = found
	return _candidate.memo.literals


func _reject(why: String) -> SsPropertyAdapter:
	_verdict.reject('"%s" %s' % [_candidate.name, why])
	return null


func _doubt() -> SsPropertyAdapter:
	return _wait("has not changed, and the script never changes it", true)


func _wait(why: String, is_doubted := false) -> SsPropertyAdapter:
	_verdict.wait(_object, _candidate.name, '"%s" %s' % [_candidate.name, why], is_doubted)
	return null
