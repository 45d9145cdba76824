extends Node
## A machine that is a table of edges, as a game might write for itself.

signal changed(event: String)
signal refused(event: String, by_guards: bool)
signal handled(event: String)

## By state, and then by event: the next state, or a Callable that says whether it took the event.
## The event "" is taken at once.
var edges := {}
var at := ""


func deliver(event: String, payload: Variant = null) -> void:
	var row: Dictionary = edges[at]
	var edge: Variant = row.get(event)
	var handler: Callable = edge if edge is Callable else Callable()
	if edge is String:
		enter(str(edge), event)
	elif handler.is_valid() and handler.call(payload):
		handled.emit(event)
	else:
		refused.emit(event, edge != null)


func enter(next: String, event := "") -> void:
	at = next
	changed.emit(event)
	var row: Dictionary = edges[at]
	if row.has(""):
		deliver("")
