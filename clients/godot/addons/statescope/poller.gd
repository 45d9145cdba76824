extends RefCounted
## The adapters that are polled after every frame and physics tick. Most machines stand still, so one
## loop reads their variables, and calls an adapter only when its own has changed.

const SsAdapter := preload("adapter.gd")
const SsWaiting := preload("discovery/waiting.gd")

# No variable holds the same as this.
const _UNSEEN := [0]

## Where each adapter is in the arrays below.
var indices := {}

# One entry each for an adapter: its subject's id, or 0 once it is removed, and what the variable held.
var _adapters: Array[SsAdapter] = []
var _subjects := PackedInt64Array()
var _variables: Array[StringName] = []
var _seen := []


func add(adapter: SsAdapter) -> void:
	var subject := adapter.subject()
	var variable := adapter.deciding_variable() if subject else &""
	indices[adapter] = _adapters.size()
	_adapters.append(adapter)
	# With no such variable, this object's own stands in, and is never seen to be the same.
	_subjects.append((subject if variable else self).get_instance_id())
	_variables.append(variable if variable else &"_seen")
	_seen.append(_UNSEEN)


func has(adapter: SsAdapter) -> bool:
	return indices.has(adapter)


## Has the adapter polled next time, whatever its variable holds. False if it is not here.
func stir(adapter: SsAdapter) -> bool:
	if indices.has(adapter):
		_seen[indices[adapter]] = _UNSEEN
	return indices.has(adapter)


## It may be called from inside [method poll].
func remove(adapter: SsAdapter) -> void:
	if indices.has(adapter):
		_adapters[indices[adapter]] = null
		_subjects[indices[adapter]] = 0
		indices.erase(adapter)


func poll() -> void:
	if _adapters.size() > 2 * indices.size():
		_close_gaps()
	for index: int in _subjects.size():
		var object := instance_from_id(_subjects[index])
		if object and not is_same(object.get(_variables[index]), _seen[index]):
			_poll_one(index, object)


func _poll_one(index: int, object: Object) -> void:
	if object != self:
		var token: Variant = SsWaiting.token(object.get(_variables[index]))
		if is_same(token, _seen[index]):
			return
		_seen[index] = token
	_adapters[index].poll()


func _close_gaps() -> void:
	var adapters := indices.keys()
	indices.clear()
	_adapters.clear()
	_subjects.clear()
	_variables.clear()
	_seen.clear()
	for adapter: SsAdapter in adapters:
		add(adapter)
