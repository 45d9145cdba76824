extends Node
## The autoload. It finds the game's state machines and records them, with no call from the game.
##
## Where it does not record, as in a release export, every method here does nothing.

const SsAdapter := preload("adapter.gd")
const SsScope := preload("scope.gd")
const SsSettings := preload("settings.gd")
const SsWatch := preload("watch.gd")

const _LAST := (1 << 31) - 1

## Whether each machine's name and state are drawn on screen.
var labels: bool:
	get:
		return _scope != null and _scope.labels.shows_all
	set(shown):
		if _scope:
			_scope.labels.shows_all = shown

var _scope: SsScope


func _init() -> void:
	var settings := SsSettings.new()
	var socket := SsScope.socket_for(settings) if settings.records else null
	if socket:
		_scope = SsScope.new(settings, socket)
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = _LAST
	process_physics_priority = _LAST


func _ready() -> void:
	set_process(_scope != null)
	set_physics_process(_scope != null)
	if _scope:
		_scope.start(get_tree())


func _process(_delta: float) -> void:
	_scope.end_frame()


func _physics_process(_delta: float) -> void:
	_scope.end_tick()


func _exit_tree() -> void:
	if _scope:
		_scope.stop()
	_scope = null
	set_process(false)
	set_physics_process(false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST and _scope:
		_scope.hold.resume()


## The id of this run's recording, or "".
func recording() -> String:
	return _scope.recording if _scope else ""


## Records a machine whose state is [param property] of [param object], in place of any that
## discovery found there. The options are:
## [br]- [code]states[/code]: an enum, a dictionary of values by name, or an array of values.
## [br]- [code]force[/code]: the Callable that changes the state. It gets a value, and any payload.
## [br]- [code]signal[/code]: a Signal that is emitted after each change, which makes it exact.
## [br]- [code]name[/code] and [code]chart[/code]: names for the machine and its chart.
func watch(object: Object, property: String, options := {}) -> void:
	if _scope == null or _defers(watch.bind(object, property, options)):
		return
	var fault := SsWatch.fault_in(object, property, options)
	if fault:
		push_warning("Statescope.watch(): " + fault)
		return
	for other: SsAdapter in _scope.registry.adapters_of(object):
		var watched := other as SsWatch
		if other.subject() == object and (watched == null or watched.property_path == NodePath(property)):
			_scope.registry.remove(other)
	add(SsWatch.new(object, property, options.duplicate(), _scope.name_for(object)))


## Records the machine that an adapter of your own tells about.
func add(adapter: SsAdapter) -> void:
	if _scope and not _defers(add.bind(adapter)):
		_scope.registry.add(adapter)


## Lets discovery find every machine of a shape of your own.
func add_shape(shape: Object) -> void:
	if _scope:
		_scope.discovery.add_shape(shape)


## Lets clients send [param event] to the machines of [param object], which is the handler's own
## unless given. The handler gets the payload, if there is one, and may return false to decline.
func add_event(event: String, handler: Callable, object: Object = null) -> void:
	if _scope == null or _defers(add_event.bind(event, handler, object)):
		return
	var target := object if object else handler.get_object()
	# A lambda that never uses self belongs to its script.
	if event.is_empty() or not handler.is_valid() or target == null or target is Script:
		push_warning("Statescope.add_event() needs a name, a handler and, for this handler, an object such as self.")
	else:
		_scope.events.add(target, event, handler)


## Makes the polled machines of [param object] exact. Call it after each change of state.
func changed(object: Object) -> void:
	if _scope and OS.get_thread_caller_id() == OS.get_main_thread_id():
		for adapter: SsAdapter in _scope.registry.adapters_of(object):
			adapter.poll()


## Marks this moment on the timeline.
func bookmark(text: String) -> void:
	if _scope and not _defers(bookmark.bind(text)):
		_scope.registry.bookmark(text)


## Why discovery took a node for a machine, or did not. With no node, a report on the whole game.
func explain(node: Node = null) -> String:
	return _scope.discovery.explain(node) if _scope else "Statescope does not record in this build."


# Records are written on the main thread alone.
func _defers(this_call: Callable) -> bool:
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		return false
	this_call.call_deferred()
	return true
