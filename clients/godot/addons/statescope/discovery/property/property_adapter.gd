extends "../found_adapter.gd"
## A machine whose active state is in one script variable. That variable is the truth: it is polled,
## and signals add the hops between two polls, and each one's file and line.
##
## A subclass says what the variable's values mean.

const SsAnnouncements := preload("announcements.gd")
const SsCandidate := preload("candidate.gd")
const SsSource := preload("../script/source.gd")
const SsSwitch := preload("switch.gd")
const SsTrail := preload("trail.gd")
const SsWaiting := preload("../waiting.gd")
const SsWords := preload("../script/words.gd")

var _outline: SsOutline
var _candidate: SsCandidate
var _variable: StringName
var _has_getter: bool
var _switch: SsSwitch
var _trail := SsTrail.new()
# The variable as the last poll left it, and whether a signal has come since.
var _seen: Variant = NAN
var _is_stirred := false


func attach(object: Object, candidate: SsCandidate, verdict: SsVerdict) -> void:
	place(object, verdict.node, [verdict.holder, candidate.name])
	_outline = SsOutline.of_value(object)
	_candidate = candidate
	_variable = candidate.name
	_has_getter = _outline.has_getter(_variable)
	_switch = SsSwitch.choose(_outline, candidate, _argument_types())


## For [code]Statescope.explain()[/code].
func account() -> String:
	var how := "it cannot be forced"
	if _switch:
		how = "force calls %s()" % _switch.method
	elif _may_assign():
		how = "force assigns it"
	var seen := "it is polled" if supports() & POLLED else "a signal tells each change"
	if _outline.tells_changes:
		seen = "the script tells each change"
	return '"%s" holds %s; %s; %s' % [_variable, _what(), seen, how]


func state_variable() -> String:
	return _variable


func supports() -> int:
	var is_exact: bool = SsAnnouncements.of_machine(_outline, _candidate).is_exact
	return (FORCE if _switch or _may_assign() else 0) | (0 if is_exact else POLLED)


func value_objects() -> Array[Object]:
	var objects: Array[Object] = [owner()]
	if subject() != owner():
		objects.append(subject())
	return objects


func start() -> void:
	var announced := SsAnnouncements.of_machine(_outline, _candidate)
	for signal_name: String in announced.names:
		_listen(subject(), signal_name, _on_pair if announced.has_pair else _on_change)


func leaves() -> PackedInt32Array:
	var state := _actual()
	return PackedInt32Array([state] if state else [])


func deciding_variable() -> StringName:
	return &"" if _has_getter else _variable


func poll() -> void:
	var object := instance_from_id(_subject_id)
	if object == null:
		return
	var value: Variant = _outline.read(object, _variable) if _has_getter else object.get(_variable)
	if is_same(value, _seen) and not _is_stirred:
		return
	value = SsWaiting.token(value)
	if _is_stirred or not is_same(value, _seen):
		_seen = value
		_is_stirred = false
		if subject():
			_settle(true)


func check_force(state: int, payload: Variant) -> String:
	if not _has(state):
		return 'this machine has no way to "%s", which is not among its own states' % chart.paths[state]
	if _switch:
		return _switch.check(payload)
	return "" if payload == null else '"%s" is assigned directly, so it takes no payload' % _variable


func force(state: int, payload: Variant) -> void:
	if _switch:
		subject().callv(_switch.method, _switch.arguments(_spell, machine.leaf, state, payload))
	else:
		subject().set(_variable, _spell(state, typeof(_value()), true))


## What the variable holds, in words.
func _what() -> String:
	return ""


## The types of parameter that could take one of the states.
func _argument_types() -> Array:
	return []


## The state that a value of the variable stands for, added to the chart if it is new. 0 for none.
func _state_of(_held: Variant) -> int:
	return 0


## The known state that a signal's argument stands for, or 0.
func _state_named(_argument: Variant) -> int:
	return 0


## Whether this machine can be sent to the state. Others that share the chart may have more.
func _has(_state: int) -> bool:
	return false


## The state as a parameter of this type wants it, as the new state or as the one being left.
func _spell(_state: int, _type: int, _is_target: bool) -> Variant:
	return null


## Whether a plain assignment is how the game itself changes the state.
func _may_assign() -> bool:
	return true


func _value() -> Variant:
	return _outline.read(subject(), _variable)


func _actual() -> int:
	return _state_of(_value())


func _listen_to_state(object: Object, state: int) -> void:
	var outline := SsOutline.of_value(object)
	if outline and not SsAnnouncements.of_machine(_outline, _candidate).has_pair:
		for signal_name: String in SsAnnouncements.of_state(outline):
			_listen(object, signal_name, _on_request.bind(state))


# A signal may be emitted with more arguments than it declares, so handlers take any number.
func _on_pair(
	a: Variant = null, b: Variant = null, _c: Variant = null, _d: Variant = null, _e: Variant = null,
	_f: Variant = null
) -> void:
	if not _may_look():
		return
	var actual := _actual()
	var is_reversed: bool = SsAnnouncements.of_machine(_outline, _candidate).is_reversed
	var from := _state_named(b if is_reversed else a)
	var to := _state_named(a if is_reversed else b)
	_hint(from if from else machine.leaf, to if to else actual)


func _on_change(
	a: Variant = null, _b: Variant = null, _c: Variant = null, _d: Variant = null, _e: Variant = null,
	_f: Variant = null
) -> void:
	if not _may_look():
		return
	_settle(false)
	var actual := _actual()
	var to := _state_named(a)
	if to == 0 or to == machine.leaf:
		to = actual
	var depth := _nesting() if to != machine.leaf else 1
	if depth > 1:
		_hint(-depth, to)
	elif to != actual or _trail.hints.is_empty():
		_hint(machine.leaf, to)


# The asking state is bound, so it is the last argument given.
func _on_request(
	a: Variant = null, b: Variant = null, c: Variant = null, d: Variant = null, e: Variant = null,
	f: Variant = null, g: Variant = null
) -> void:
	if not _may_look():
		return
	var given := [a, b, c, d, e, f, g].filter(func(argument: Variant) -> bool: return typeof(argument) != TYPE_NIL)
	var asker: int = given.pop_back()
	var to := _actual()
	for argument: Variant in given.slice(0, 2):
		if _state_named(argument) not in [0, asker]:
			to = _state_named(argument)
			break
	# The machine's own signal may have told this change already.
	if not (to == machine.leaf and _trail.hints.is_empty() and _is_stirred):
		_hint(asker, to, true)


func _hint(from: int, to: int, is_request := false) -> void:
	if not _is_stirred:
		machine.poll_soon()
	_is_stirred = true
	_trail.add(from, to, machine.site(is_request))
	_settle(false)


func _settle(is_final: bool) -> void:
	var actual := _actual()
	if _trail.hints:
		for hop: Dictionary in _trail.take_chain(machine.leaf, actual, is_final):
			var to: int = hop.to
			var site: Array = hop.site
			_go(site, to)
	if is_final:
		if actual == 0:
			machine.sync(PackedInt32Array())
		elif actual != machine.leaf:
			_go(_trail.site_of(actual), actual)
		_trail.hints.clear()


func _go(site: Array, to: int) -> void:
	machine.given_site = site
	machine.go(to)
	machine.given_site = []


# A change on another thread is left to the next poll.
func _may_look() -> bool:
	return OS.get_thread_caller_id() == OS.get_main_thread_id() and subject() != null


# How many calls of the function that emitted the signal are under way.
func _nesting() -> int:
	var frames := get_stack().filter(
		func(frame: Dictionary) -> bool: return not str(frame.source).begins_with("res://addons/statescope/")
	)
	return frames.filter(
		func(frame: Dictionary) -> bool: return frame.function == frames[0].function and frame.source == frames[0].source
	).size()
