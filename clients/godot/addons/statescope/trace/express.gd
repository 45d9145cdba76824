extends RefCounted
## Every machine's first leaf, by slot, and signal handlers that deal with a plain transition from
## these arrays. With many machines, most of a handler's cost is in reaching their own objects.

const SsCallSite := preload("call_site.gd")
const SsCatalog := preload("catalog.gd")

const _HALF := 32
# Like any answer, it is more than any room, so that one comparison checks all three.
const _BAR := 1 << 30
const _MAX_CELLS := 1 << 22

## The active leaf, and the time of its entry. Slot 0 stays empty.
var leaves := PackedInt32Array([0])
var entered := PackedInt64Array([0])
## How long the handlers may make the open batch. 0 while a command or a breakpoint has an interest.
var room := 0

var _catalog: SsCatalog
var _slots: PackedInt32Array
var _steps: PackedInt32Array
# A row for each edge, with the step that takes it from each state, or 0, and above those 32 bits the
# leaf that it leads to. And where each row starts.
var _table := PackedInt64Array([0])
var _rows := {}
var _now := 0
var _with_values := false
var _with_lines := false
var _with_either := false
# _BAR while a machine's own handlers must see everything.
var _bars := PackedInt32Array([0])
var _main_thread := OS.get_main_thread_id()
# The machine and event that a transition has just answered, as its slot and the hash of the name.
var _answered := 0
# By slot, its own handlers: for a transition by its row, and for events under 0 or their source's id.
var _handlers: Array[Dictionary] = [{}]
# By slot, what finds its lines and what records its values.
var _call_sites: Array[SsCallSite] = [null]
var _recorders: Array[Callable] = [Callable()]
# Steps with a file and line, by those two and the step without.
var _sited := {}
var _on_taken: Callable
var _on_event: Callable
# A handler for each set of events, which all machines share, so that it stays in the cache.
var _filters := {}
# What they pass on to, by the instance id of the signal's source.
var _others := {}


func _init(catalog: SsCatalog, slots: PackedInt32Array, steps: PackedInt32Array) -> void:
	_catalog = catalog
	_slots = slots
	_steps = steps


func set_detail(with_values: bool, with_lines: bool) -> void:
	_with_values = with_values
	_with_lines = with_lines
	_with_either = with_values or with_lines


func bar(slot: int, is_barred: bool) -> void:
	_bars[slot] = _BAR if is_barred else 0


func advance(now: int) -> void:
	_now = now
	# The game may have taken a transition with no event.
	_answered = 0


## A machine begins in this slot.
func clear(slot: int, call_site: SsCallSite, record_values: Callable) -> void:
	if slot >= leaves.size():
		leaves.resize(2 * slot)
		entered.resize(2 * slot)
		_bars.resize(2 * slot)
		_handlers.resize(2 * slot)
		_call_sites.resize(2 * slot)
		_recorders.resize(2 * slot)
	leaves[slot] = 0
	_bars[slot] = 0
	for key: int in _handlers[slot]:
		if _others.get(key) == _handlers[slot][key]:
			_others.erase(key)
	_handlers[slot] = {}
	_call_sites[slot] = call_site
	_recorders[slot] = record_values


## The row for an edge to the leaf [param to], which has these steps by leaf, in a chart of [param length]
## states. 0 if there are too many.
func row_of(steps: Dictionary, to: int, length: int) -> int:
	var key := [steps, length]
	if not _rows.has(key) and _table.size() + length <= _MAX_CELLS:
		_rows[key] = _table.size()
		_table.resize(_table.size() + length)
		for leaf: int in steps:
			_table[leaf - length] = steps[leaf] + (to << _HALF)
	return _rows.get(key, 0)


## A handler for a signal that says that [param event], which may be empty, takes a machine along an
## edge. In any but the plain case it calls [param otherwise].
func for_taken(slot: int, row: int, event: StringName, otherwise: Callable) -> Callable:
	_make_handlers()
	_handlers[slot][row] = otherwise
	return _on_taken.bind(slot, row, (slot << _HALF) + event.hash() if event else 0)


## A handler for a signal that follows every event. It passes on those that the above did not answer.
func for_event(slot: int, otherwise: Callable) -> Callable:
	_make_handlers()
	_handlers[slot][0] = otherwise
	return _on_event.bind(slot << _HALF)


## A handler that passes on the events that are no keys of [param expected]. It takes the event, and
## then [param source].
func for_others(slot: int, source: Object, expected: Dictionary, otherwise: Callable) -> Callable:
	_handlers[slot][source.get_instance_id()] = otherwise
	_others[source.get_instance_id()] = otherwise
	if not _filters.has(expected):
		_filters[expected] = _filter(expected, _others)
	return _filters[expected]


## The handlers keep this object alive until then.
func stop() -> void:
	_on_taken = Callable()
	_on_event = Callable()
	_filters.clear()


# Lambdas, because Godot looks a method up by name three times for each signal.
func _make_handlers() -> void:
	if _on_taken:
		return
	_on_taken = func(slot: int, row: int, answer: int) -> void:
		var cell := _table[row + leaves[slot]] if OS.get_thread_caller_id() == _main_thread else 0
		if cell and _steps.size() + _answered + _bars[slot] < room:
			_steps.append(_add_why(slot, cell & 0xFFFFFFFF, cell >> _HALF) if _with_either else cell)
			_slots.append(slot)
			leaves[slot] = cell >> _HALF
			entered[slot] = _now
			_answered = answer
		else:
			_pass_on(slot, row, [])
	_on_event = func(event: StringName, machine: int) -> void:
		if _answered == machine + event.hash():
			_answered = 0
		else:
			_pass_on(machine >> _HALF, 0, [event])


# Checking the types would cost more than the rest.
static func _filter(expected: Dictionary, others: Dictionary) -> Callable:
	return func(event: Variant, source: Variant) -> void:
		if event not in expected:
			@warning_ignore("unsafe_method_access")
			others[source.get_instance_id()].call(event)


# Records the values that precede a transition, and gives its step with the file and line.
func _add_why(slot: int, step: int, to: int) -> int:
	if _with_values:
		_recorders[slot].call(leaves[slot], to)
	if not _with_lines:
		return step
	var site := _call_sites[slot].find()
	site.append(step)
	var sited: int = _sited.get(site, 0)
	if sited == 0:
		sited = _catalog.step(SsCallSite.added_to(_catalog.steps[step].duplicate(), site.slice(0, -1)))
		_sited[site] = sited
	return sited


func _pass_on(slot: int, row: int, arguments: Array) -> void:
	var handler: Callable = _handlers[slot][row]
	handler.callv(arguments)
