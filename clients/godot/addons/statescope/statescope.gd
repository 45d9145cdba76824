extends Node
## The autoload. It finds the game's state machines and records them, with no call from the game.
##
## Where it does not record, as in a release export, every method here does nothing, and the rest of
## the addon is not even compiled. That is why this file names none of the addon's types.

const SsSettings := preload("settings.gd")

const _LAST := (1 << 31) - 1

## Whether each machine's name and state are drawn on screen.
var labels: bool:
	get:
		return _scope != null and _scope.get_indexed("labels:shows_all")
	set(shown):
		if _scope:
			_scope.get("labels")["shows_all"] = shown

# calls.gd and scope.gd, or null.
var _calls: RefCounted
var _scope: RefCounted


func _init() -> void:
	var settings := SsSettings.new()
	if settings.records:
		var calls: GDScript = load("res://addons/statescope/calls.gd")
		_calls = calls.new(settings)
		_scope = _calls.get("scope")
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = _LAST
	process_physics_priority = _LAST


func _ready() -> void:
	set_process(_scope != null)
	set_physics_process(_scope != null)
	if _scope:
		_scope.call("start", get_tree())


func _process(_delta: float) -> void:
	_scope.call("end_frame")


func _physics_process(_delta: float) -> void:
	_scope.call("end_tick")


func _exit_tree() -> void:
	if _scope:
		_scope.call("stop")
	_scope = null
	_calls = null
	set_process(false)
	set_physics_process(false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		_pass_on("let_go", [])


## The id of this run's recording, or "".
func recording() -> String:
	return _scope.get("recording") if _scope else ""


## Records a machine whose state is [param property] of [param object], in place of any that
## discovery found in that property. The options are:
## [br]- [code]states[/code]: an enum, a dictionary of values by name, or an array of values.
## [br]- [code]force[/code]: the Callable that changes the state. It gets a value, and any payload.
## [br]- [code]signal[/code]: a Signal that is emitted after each change, which makes it exact.
## [br]- [code]name[/code] and [code]chart[/code]: names for the machine and its chart.
func watch(object: Object, property: String, options := {}) -> void:
	_pass_on("watch", [object, property, options])


## Records the machine that an adapter of your own tells about. See adapter.gd.
func add(adapter: RefCounted) -> void:
	_pass_on("add", [adapter])


## Lets discovery find every machine of a shape of your own.
func add_shape(shape: Object) -> void:
	_pass_on("add_shape", [shape])


## Lets clients send [param event] to the machines of [param object], which is the handler's own
## unless given. The handler gets the payload, if there is one, and may return false to decline.
func add_event(event: String, handler: Callable, object: Object = null) -> void:
	_pass_on("add_event", [event, handler, object])


## Makes the polled machines of [param object] exact. Call it after each change of state.
func changed(object: Object) -> void:
	_pass_on("changed", [object])


## Marks this moment on the timeline.
func bookmark(text: String) -> void:
	_pass_on("bookmark", [text])


## Why discovery took a node for a machine, or did not. With no node, a report on the whole game.
func explain(node: Node = null) -> String:
	return _calls.call("explain", node) if _scope else "Statescope does not record in this build."


# Records are written on the main thread alone.
func _pass_on(method: StringName, arguments: Array) -> void:
	if _scope and OS.get_thread_caller_id() == OS.get_main_thread_id():
		_calls.callv(method, arguments)
	elif _scope:
		_pass_on.call_deferred(method, arguments)
