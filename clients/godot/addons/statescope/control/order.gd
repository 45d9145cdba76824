extends RefCounted
## One force, send or set for one machine: checks it, runs it, and reads the result back.

const SsAdapter := preload("../adapter.gd")
const SsEntry := preload("../entry.gd")
const SsField := preload("../values/field.gd")
const SsIncoming := preload("../link/incoming.gd")
const SsMachine := preload("../machine.gd")
const SsRemoteEvents := preload("remote_events.gd")
const SsWire := preload("../wire.gd")

var machine: SsMachine
## The first error that the game logged while it ran.
var error := ""

var _entry: SsEntry
var _adapter: SsAdapter
var _verb: String
var _name: String
var _payload: Variant
var _state := 0
var _event := 0
var _reason := SsWire.Reason.NONE
var _message := ""
# The game's part was done, even if no state changed.
var _is_done := false


func _init(entry: SsEntry, command: Dictionary) -> void:
	_entry = entry
	_adapter = entry.adapter
	machine = _adapter.machine
	_verb = SsIncoming.text(command, "verb").trim_prefix("VERB_").to_lower()
	_name = SsWire.text(SsIncoming.text(command, "name"))
	_payload = SsIncoming.value(SsIncoming.object(command, "value"))


func run(by: String, events: SsRemoteEvents) -> void:
	machine.by = by
	match _verb:
		"force":
			_force()
		"send":
			_send(events.find(_entry, _name))
		"set":
			_tune()
		_:
			_refuse(SsWire.Reason.UNSUPPORTED, "the addon does not know this command; update it")


## Whether a forced state may yet come: many games change state deferred, or in their next frame.
func is_awaited() -> bool:
	return machine.forced != 0 and machine.slot != 0 and machine.caused.is_empty() and error.is_empty()


## The game is held, so the state that is awaited cannot come before the answer.
func cut_short() -> void:
	if is_awaited():
		_refuse(SsWire.Reason.PAUSED, "the game was asked; a deferred change comes when it goes on")


## Records the command if nothing else did, and gives its Result message.
func finish(steps: Array[Dictionary]) -> Dictionary:
	var is_recorded := not machine.caused.is_empty()
	var taken := _is_done and error.is_empty()
	for step: int in machine.caused:
		taken = taken or steps[step].kind != SsWire.Kind.REFUSAL
		_reason = steps[step].get("reason", _reason)
	if taken:
		_reason = SsWire.Reason.NONE
	elif _reason == SsWire.Reason.NONE:
		_refuse(SsWire.Reason.DECLINED, "" if error else "the game's own code was asked, and changed nothing")
	if not is_recorded and not (taken and _verb == "set"):
		var kind := SsWire.Kind.HANDLED if taken else SsWire.Kind.REFUSAL
		var detail := {by = machine.by}
		if _state == 0 and _event == 0:
			detail.text = SsWire.text("%s %s" % [_verb, _name])
		if _payload != null:
			detail.value = _payload_message()
		machine.note({
			kind = kind, from = machine.leaf, to = _state, event = _event, reason = _reason,
			cause = SsWire.Cause.COMMAND,
		}, detail)
	machine.end_command()
	return {
		machine = machine.id, taken = taken, reason = _reason, states = machine.leaves(),
		message = SsWire.text(error if error else _message),
	}


func _force() -> void:
	if not machine.supports.force:
		var fix := "no method that changes %s's state is known; name one to Statescope.watch()"
		_refuse(SsWire.Reason.UNSUPPORTED, fix % machine.name)
		return
	var states := machine.chart.find_states(_name)
	if states.size() != 1:
		_refuse(SsWire.Reason.UNKNOWN_STATE)
		return
	_state = states[0]
	for leaf: int in machine.leaves():
		if machine.chart.within(leaf, _state):
			_refuse(SsWire.Reason.ALREADY_THERE)
			return
	if _objects(_adapter.check_force(_state, _payload)):
		return
	machine.forced = _state
	machine.payload = _payload_message()
	_adapter.force(_state, _payload)


func _send(handler: Callable) -> void:
	var flags := _adapter.supports()
	if not flags & SsAdapter.SEND and machine.chart.events.size() == 1:
		_refuse(SsWire.Reason.UNSUPPORTED, "%s takes no events; offer one with Statescope.add_event()" % machine.name)
		return
	_event = machine.chart.find_event(_name)
	if not handler.is_valid() and not (flags & SsAdapter.SEND and (_event or flags & SsAdapter.OPEN_EVENTS)):
		_refuse(SsWire.Reason.UNKNOWN_EVENT, "%s does not take this event" % machine.name if _event else "")
		return
	var name := machine.chart.events[_event] if _event else _name
	var arguments: Variant = SsRemoteEvents.arguments(handler, _payload) if handler.is_valid() else []
	if arguments is String:
		_refuse(SsWire.Reason.BAD_VALUE, "%s was not sent: %s" % [name, arguments])
		return
	if not handler.is_valid() and _objects(_adapter.check_send(name, _payload)):
		return
	_event = machine.chart.event(name)
	machine.sent = _event
	machine.payload = _payload_message()
	if handler.is_valid():
		var given: Array = arguments
		_is_done = not is_same(handler.call(given[0]) if given else handler.call(), false)
	else:
		_adapter.send(name, _payload)


func _tune() -> void:
	var found := _entry.values.find(_name)
	if found.is_empty():
		_refuse(SsWire.Reason.UNKNOWN_VALUE)
		return
	var field: SsField = found[0]
	var object: Object = found[1]
	if not field.tunable or typeof(found[2]) >= TYPE_RID:
		var fix := "\"%s\" is not tunable; numbers, text and vectors with @export are"
		_refuse(SsWire.Reason.NOT_ALLOWED, fix % field.name)
		return
	var value: Variant = field.accept(_payload, found[2])
	if value == null:
		var expected := field.expectation(found[2])
		_refuse(SsWire.Reason.BAD_VALUE, "\"%s\" must be %s, not %s" % [field.name, expected, _payload])
		return
	_is_done = true
	if object:
		object.set(field.key, value)
	else:
		_adapter.set_extra_value(field.key, value)
	# The record has the sender, even if the setter kept the old value.
	_entry.values.forget(field)
	_entry.values.record_all()


func _objects(objection: String) -> bool:
	if objection:
		_refuse(SsWire.Reason.DECLINED, objection)
	return not objection.is_empty()


# With no message, the server words the reason, and suggests the nearest name.
func _refuse(reason: SsWire.Reason, message := "") -> void:
	_reason = reason
	_message = message


func _payload_message() -> Dictionary:
	if _payload is Array or _payload is Dictionary:
		var json := SsWire.json(_payload)
		return {json = json} if SsWire.text(json) == json else SsField.to_message(json)
	return {} if _payload == null else SsField.to_message(_payload)
