## Which of a script's signals speak of a change of state.

const SsCandidate := preload("candidate.gd")
const SsOutline := preload("../script/outline.gd")
const SsSource := preload("../script/source.gd")
const SsWords := preload("../script/words.gd")

const _REQUEST := ["finished", "done", "completed", "request", "requested", "next"]
const _FAILURE := ["failed", "rejected", "refused", "denied", "blocked"]


## The signals of the machine's own script, as {names, has_pair, is_reversed, is_exact}. One that
## gives both states is taken alone, so that no change is announced twice.
static func of_machine(outline: SsOutline, candidate: SsCandidate) -> Dictionary:
	if not candidate.memo.has("signals"):
		var names := outline.signals.keys().filter(_announces.bind(outline, candidate))
		var found := {names = names, has_pair = false, is_reversed = false}
		for name: String in names:
			var arguments: Array = outline.signals[name]
			if arguments.size() >= 2 and arguments.slice(0, 2).all(_is_state_argument):
				var is_reversed := SsWords.any(str(arguments[0].name), ["new", "next", "to"])
				is_reversed = is_reversed or SsWords.any(str(arguments[1].name), ["old", "previous", "prev", "from", "last"])
				found = {names = [name], has_pair = true, is_reversed = is_reversed}
		found.is_exact = _covers_every_change(names, outline.source, candidate)
		candidate.memo.signals = found
	return candidate.memo.signals


## The signals by which a state asks for another.
static func of_state(outline: SsOutline) -> Array:
	if not outline.memo.has("requests"):
		outline.memo.requests = outline.signals.keys().filter(
			func(name: String) -> bool: return SsWords.any(name, SsWords.CHANGE + _REQUEST)
		)
	return outline.memo.requests


static func _announces(name: String, outline: SsOutline, candidate: SsCandidate) -> bool:
	var about := SsWords.STATE + Array(SsWords.of(candidate.name)) + ["transition", "transitioned", "switched"]
	if not (SsWords.any(name, about) or name == "changed") or SsWords.any(name, _FAILURE):
		return false
	if outline.source.text.is_empty():
		return true
	return candidate.assignments.keys().any(_emits.bind([name], outline.source))


static func _covers_every_change(names: Array, source: SsSource, candidate: SsCandidate) -> bool:
	if _emits(candidate.setter, names, source):
		return true
	var changers := candidate.assignments.keys().filter(
		func(function: String) -> bool: return not SsWords.any(function, SsWords.SET_UP + ["tree"])
	)
	return not changers.is_empty() and changers.all(_emits.bind(names, source))


static func _emits(function: String, names: Array, source: SsSource) -> bool:
	return names.any(func(name: String) -> bool: return name in source.body(function))


static func _is_state_argument(argument: Dictionary) -> bool:
	return SsWords.any(str(argument.name), SsWords.STATE + SsWords.OTHER + SsWords.CURRENT)
