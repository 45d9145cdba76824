extends Resource

signal state_entered(state: Node)

var active_state: Node
var states: Array[Node] = []


func register(state: Node) -> void:
	states.append(state)
	if active_state == null:
		activate_state(state)


func process_trigger(trigger: String, data: Variant = null) -> void:
	var winner: Node = null
	var highest := 0
	for state: Node in states:
		var bid: int = state.call("bid", trigger)
		if state != active_state and bid > highest:
			winner = state
			highest = bid
	if winner:
		deactivate_state(active_state)
		activate_state(winner, trigger, data)


func activate_state(state: Node, trigger := "", data: Variant = null) -> void:
	active_state = state
	state.call("enter", data)
	# More arguments than the signal declares.
	emit_signal(&"state_entered", state, trigger, data)


func deactivate_state(state: Node) -> void:
	state.call("exit")
	active_state = null
