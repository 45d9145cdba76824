extends RefCounted
## The game's machines: takes adapters, polls them, and ends each when its subject is freed.

## A machine is about to write its first record.
signal beginning(entry: SsEntry)
## A machine ended, or was removed before it began.
signal removed(adapter: SsAdapter)

const SsAdapter := preload("adapter.gd")
const SsCallSite := preload("trace/call_site.gd")
const SsChart := preload("chart.gd")
const SsEntry := preload("entry.gd")
const SsMachine := preload("machine.gd")
const SsPoller := preload("poller.gd")
const SsTrace := preload("trace/trace.gd")
const SsWire := preload("wire.gd")

## How many machines a frame looks at, for those that changed or were freed with no sign.
const _SWEEP := 4
## Among many machines it saves up to this many, which costs less for each.
const _SWEEP_AT_ONCE := 32

## The entries of machines that have begun, by machine id.
var live := {}
var can_pause := false

var _trace: SsTrace
var _charts := {}
var _chart_names := {}
# What the machines of a chart share in reading values, by chart id.
var _shared_values := {}
var _call_sites := {}
# Entries by their adapter's instance id, which is also what signals are bound to.
var _entries := {}
var _by_object := {}
var _poller := SsPoller.new()
var _due := {}
var _outside := {}
var _unswept := []
var _owed := 0
var _free_slots: Array[int] = []
var _last_id := 0


func _init(trace: SsTrace) -> void:
	_trace = trace


## Describes, starts and polls the adapter. Its machine begins as soon as it has a leaf.
func add(adapter: SsAdapter) -> void:
	var key := adapter.get_instance_id()
	if _entries.has(key) or not is_instance_valid(adapter.subject()):
		return
	adapter.chart = _chart_for(adapter)
	adapter.machine = SsMachine.new(_trace, adapter.chart)
	adapter.describe()
	var shared: Dictionary = _shared_values.get(adapter.chart.id, {})
	_shared_values[adapter.chart.id] = shared
	var plumbing := adapter.plumbing()
	if not _call_sites.has(plumbing):
		_call_sites[plumbing] = SsCallSite.new(plumbing)
	adapter.machine.call_site = _call_sites[plumbing]
	var entry := SsEntry.new(adapter, _trace, shared)
	_entries[key] = entry
	for object: int in adapter.machine.objects:
		var keys: Array = _by_object.get(object, [])
		_by_object[object] = keys + [key]
	if adapter.wants_polling():
		_poller.add(adapter)
	adapter.machine.beginning.connect(_on_beginning.bind(key))
	adapter.machine.wants_poll.connect(_on_wants_poll.bind(key))
	entry.left_tree.connect(_on_left_tree.bind(key))
	adapter.start()
	poll_one(adapter)


## Ends the adapter's machine, though its subject may live on.
func remove(adapter: SsAdapter) -> void:
	var key := adapter.get_instance_id()
	var entry: SsEntry = _entries.get(key)
	if entry == null:
		return
	_poller.remove(adapter)
	for table: Dictionary in [_entries, _due, _outside]:
		table.erase(key)
	for object: int in adapter.machine.objects:
		var keys: Array = _by_object[object]
		keys.erase(key)
		if keys.is_empty():
			_by_object.erase(object)
	adapter.stop()
	var machine := adapter.machine
	var slot := machine.slot
	if slot:
		live.erase(machine.id)
		machine.slot = 0
		_free_slots.append(slot)
		_trace.append(slot, _trace.catalog.step({chart = machine.chart.id, kind = SsWire.Kind.ENDED}))
		_trace.seal_if_full()
	else:
		# A late signal must not begin it.
		machine.id = -1
	removed.emit(adapter)


## The adapters whose subject or owner is this object.
func adapters_of(object: Object) -> Array[SsAdapter]:
	var found: Array[SsAdapter] = []
	for key: int in _by_object.get(object.get_instance_id(), []):
		var entry: SsEntry = _entries[key]
		found.append(entry.adapter)
	return found


## Puts a remark about the game on the timeline.
func bookmark(text: String) -> void:
	_trace.note(SsWire.Kind.BOOKMARK, text)


func poll_one(adapter: SsAdapter) -> void:
	var was_polling := _trace.polling
	_trace.polling = true
	adapter.poll()
	_trace.polling = was_polling
	_poller.stir(adapter)


## Runs after every frame and physics tick.
func poll() -> void:
	if not (_outside or _due or _poller.indices):
		return
	for key: int in _outside.keys():
		var entry: SsEntry = _entries.get(key)
		if entry and not end_if_freed(entry) and entry.is_in_tree():
			_outside.erase(key)
	_trace.polling = true
	var due := _due.values()
	_due.clear()
	_poller.poll()
	for adapter: SsAdapter in due:
		adapter.poll()
	_trace.polling = false


## Runs once a frame.
func sweep() -> void:
	_owed += _SWEEP
	if _owed < mini(_entries.size(), _SWEEP_AT_ONCE):
		return
	if _unswept.is_empty():
		_unswept = _entries.keys()
	var turns := mini(_owed, _unswept.size())
	_owed = 0
	for _turn: int in turns:
		var entry: SsEntry = _entries.get(_unswept.pop_back())
		if entry and not end_if_freed(entry) and not _poller.has(entry.adapter):
			poll_one(entry.adapter)


## Lets go of the game, and records nothing: the machines live to the end of the recording.
func clear() -> void:
	for entry: SsEntry in _entries.values():
		_poller.remove(entry.adapter)
		entry.adapter.stop()
		entry.adapter.machine.slot = 0
		entry.adapter.machine.id = -1
	for table: Dictionary in [_entries, _due, _outside, _by_object, live]:
		table.clear()


func end_if_freed(entry: SsEntry) -> bool:
	var freed := not is_instance_valid(entry.adapter.subject())
	if freed:
		remove(entry.adapter)
	return freed


func _chart_for(adapter: SsAdapter) -> SsChart:
	var key := adapter.chart_key()
	if not _charts.has(key):
		var name := adapter.chart_name()
		var count: int = _chart_names.get(name, 0) + 1
		_chart_names[name] = count
		_charts[key] = SsChart.new(_trace.catalog, name if count == 1 else "%s %d" % [name, count], _trace.time)
	return _charts[key]


func _on_beginning(key: int) -> void:
	var entry: SsEntry = _entries[key]
	var machine := entry.adapter.machine
	_last_id += 1
	machine.id = _last_id
	machine.slot = _free_slots.pop_back() if _free_slots else live.size() + 1
	machine.name = SsWire.text(entry.adapter.machine_name())
	var flags := entry.adapter.supports()
	# This is fixed from now on, and the game may yet offer an event of its own.
	machine.supports = {
		send = true, force = flags & SsAdapter.FORCE != 0, pause = can_pause,
		polled = flags & SsAdapter.POLLED != 0 and not entry.is_told_of_changes(),
	}
	live[machine.id] = entry
	beginning.emit(entry)


func _on_wants_poll(key: int) -> void:
	var entry: SsEntry = _entries.get(key)
	if entry and not _poller.stir(entry.adapter):
		_due[key] = entry.adapter


func _on_left_tree(key: int) -> void:
	var entry: SsEntry = _entries.get(key)
	if entry == null:
		return
	_outside[key] = true
	# A last state, set after this frame's poll, is about to be freed.
	if _poller.has(entry.adapter):
		poll_one(entry.adapter)
