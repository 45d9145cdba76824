extends RefCounted
## Carries out the autoload's methods. It is loaded only where the game records.

const SsAdapter := preload("adapter.gd")
const SsScope := preload("scope.gd")
const SsSettings := preload("settings.gd")
const SsWatch := preload("watch.gd")

# An object that has one of these most likely has a machine besides the one that is watched.
const _USUAL_VARIABLES: Array[String] = ["state", "_state", "current_state", "_current_state"]

## Null if the settings cannot work.
var scope: SsScope


func _init(settings: SsSettings) -> void:
	var socket := SsScope.socket_for(settings)
	if socket:
		scope = SsScope.new(settings, socket)


func watch(object: Object, property: String, options: Dictionary) -> void:
	var fault := SsWatch.fault_in(object, property, options)
	if fault:
		push_warning("Statescope.watch(): " + fault)
		return
	var is_second := _USUAL_VARIABLES.any(func(name: String) -> bool: return name != property and name in object)
	for other: SsAdapter in scope.registry.adapters_of(object):
		if other.subject() == object and other.state_variable() == property:
			scope.registry.remove(other)
		elif not other.is_stand_in():
			is_second = true
	add(SsWatch.new(object, property, options.duplicate(), scope.name_for(object), "." + property if is_second else ""))


func add(adapter: Object) -> void:
	if adapter is SsAdapter:
		scope.registry.add(adapter as SsAdapter)
	else:
		push_warning("Statescope.add() needs an object whose script extends addons/statescope/adapter.gd.")


func add_shape(shape: Object) -> void:
	scope.discovery.add_shape(shape)


func add_event(event: String, handler: Callable, object: Object) -> void:
	var target := object if object else handler.get_object()
	# A lambda that never uses self belongs to its script.
	if event.is_empty() or not handler.is_valid() or target == null or target is Script:
		push_warning("Statescope.add_event() needs a name, a handler and, for this handler, an object such as self.")
	else:
		scope.events.add(target, event, handler)


func changed(object: Object) -> void:
	for adapter: SsAdapter in scope.registry.adapters_of(object):
		adapter.poll()
		adapter.machine.poll_soon()


func bookmark(text: String) -> void:
	scope.registry.bookmark(text)


func explain(node: Node) -> String:
	return scope.discovery.explain(node)


func let_go() -> void:
	scope.hold.resume()
