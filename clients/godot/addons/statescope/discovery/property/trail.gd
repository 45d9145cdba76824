extends RefCounted
## The changes that signals have announced and the property has not yet borne out.
##
## A signal can come before the property changes, in reverse order when a state is left inside its
## own enter, or for a request that is then refused. So a hint counts only as a link in a chain that
## leads from the recorded state to the one in the property.

const _LIMIT := 16

## Each is {from, to, site}. A negative `from` is unknown: minus how deep the change was nested.
var hints: Array[Dictionary] = []


func add(from: int, to: int, site: Array) -> void:
	if from != to and to != 0:
		if hints.size() >= _LIMIT:
			hints.pop_front()
		hints.append({from = from, to = to, site = site})


## Takes out the longest chain between the two states. It may start with a hint of unknown origin
## only if [param is_final], since until then the signal of the change around it may still come.
func take_chain(recorded: int, actual: int, is_final: bool) -> Array[Dictionary]:
	var chain: Array[Dictionary] = []
	var rest: Array[Dictionary] = hints.duplicate()
	var length := 0
	var at := recorded
	while true:
		var index := _next(rest, at, is_final or not chain.is_empty())
		if index < 0:
			break
		chain.append(rest.pop_at(index))
		at = chain[-1].to
		if at == actual:
			length = chain.size()
	if length:
		# Only the newest can be about a change that is still to come.
		var newest := hints[-1]
		hints.clear()
		if newest.from == actual and newest not in chain.slice(0, length):
			hints.append(newest)
	chain.resize(length)
	return chain


## Where the newest request for this state was made, if there was one.
func site_of(state: int) -> Array:
	var site := []
	for hint: Dictionary in hints:
		if hint.to == state:
			site = hint.site
	return site


static func _next(among: Array[Dictionary], from: int, may_guess: bool) -> int:
	var shallowest := -1
	for index: int in range(among.size() - 1, -1, -1):
		var hint := among[index]
		if hint.from == from:
			return index
		if may_guess and hint.from < 0 and hint.to != from:
			if shallowest < 0 or hint.from >= among[shallowest].from:
				shallowest = index
	return shallowest
