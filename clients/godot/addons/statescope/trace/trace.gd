extends RefCounted
## Collects records as columns, and seals them into batches.

## A batch was sealed: its field in a GameMessage, and its records' positions.
signal sealed(field: PackedByteArray, first: int, end: int)

const SsCallSite := preload("call_site.gd")
const SsCatalog := preload("catalog.gd")
const SsExpress := preload("express.gd")
const SsWire := preload("../wire.gd")

## With these, a batch stays below the protocol's limit whatever its details hold.
const BATCH_RECORDS := 8192
const _BATCH_DETAIL_LENGTH := 64 * 1024

var catalog := SsCatalog.new()
## The open batch. Machines share these two arrays, and append plain transitions themselves.
var slots := PackedInt32Array()
var steps := PackedInt32Array()
var express := SsExpress.new(catalog, slots, steps)
## Game time in microseconds, and the frame.
var now := 0
var frame := 0
## The position of the open batch.
var position := 0
## How many records so far were no transitions.
var others := 0
## Whether the whole game is held.
var paused := false

var with_values := true
var with_lines := true
## The sender of the command that is running, or "".
var by := ""
## Called with a machine and a step after each record, while there are breakpoints.
var check := Callable()
## Whether a command waits for a state that it forced.
var awaited := false
## Whether a command or a breakpoint has an interest in transitions.
var careful := false
## Whether the game is being polled, so that the call stack says nothing.
var polling := false

var _counts := PackedInt64Array()
var _times := PackedInt64Array()
var _frames := PackedInt64Array()
var _walls := PackedInt64Array()
var _stamped := 0
var _highest_slot := 0
var _details := PackedStringArray()
var _detail_length := 0


## Call after changing any of the settings and interests above.
func reconsider() -> void:
	careful = not by.is_empty() or awaited or check.is_valid()
	express.room = 0 if careful else BATCH_RECORDS
	express.set_detail(with_values, with_lines)


func time() -> int:
	return now


## Later records belong to this time and frame.
func advance(new_time: int, new_frame: int) -> void:
	if slots.size() > _stamped:
		_stamp()
	now = maxi(now, new_time)
	express.advance(now)
	frame = new_frame


func append(slot: int, step: int, detail := {}) -> void:
	if catalog.steps[step].kind != SsWire.Kind.TRANSITION:
		others += 1
	if by:
		detail = detail.duplicate()
		detail.by = by
	_highest_slot = maxi(_highest_slot, slot)
	if detail:
		var text := '{"index":%d,%s' % [slots.size(), SsWire.json(detail).substr(1)]
		_details.append(text)
		_detail_length += text.length()
	slots.append(slot)
	steps.append(step)


## [param value] is the JSON of a Value. Values are most of the records, so this builds no Dictionary.
func append_value(slot: int, step: int, value: String) -> void:
	var text := '{"index":' + str(slots.size()) + ',"value":' + value + (',"by":%s}' % SsWire.json(by) if by else "}")
	others += 1
	_details.append(text)
	_detail_length += text.length()
	slots.append(slot)
	steps.append(step)
	if _detail_length >= _BATCH_DETAIL_LENGTH:
		seal()


## A record of the whole game.
func note(kind: SsWire.Kind, text := "", site := []) -> void:
	var step := catalog.step(SsCallSite.added_to({kind = kind}, site))
	append(0, step, {text = SsWire.text(text)} if text else {})
	seal_if_full()


## Only between changes, since the records of one change travel together.
func seal_if_full() -> void:
	if slots.size() >= BATCH_RECORDS or _detail_length >= _BATCH_DETAIL_LENGTH or _counts.size() > 1024:
		seal()


## With no records, the batch tells that time has passed.
func seal() -> void:
	if slots.size() > _stamped or _times.is_empty() or _times[-1] < now:
		_stamp()
	var columns := ""
	if slots:
		columns = ',"slots":"' + _column(slots, _highest_slot) + '","steps":"' + _column(steps, catalog.steps.size()) + '"'
	var text := str('"batch":{"position":', position, ',"counts":', _counts, ',"times":', _times, ',"frames":', _frames, ',"walls":', _walls, columns)
	# Only details need more than ASCII, which is much the quicker to convert.
	var field := (text + ',"details":[' + ",".join(_details) + "]}").to_utf8_buffer() if _details else (text + "}").to_ascii_buffer()
	var first := position
	position += slots.size()
	slots.clear()
	steps.clear()
	_counts.clear()
	_times.clear()
	_frames.clear()
	_walls.clear()
	_details.clear()
	_stamped = 0
	_detail_length = 0
	sealed.emit(field, first, position)


# In base64, and as narrow as it can be. Dropping an image's channels narrows it with no loop here.
static func _column(numbers: PackedInt32Array, highest: int) -> String:
	var bytes := numbers.to_byte_array()
	if highest <= 0xFFFF:
		var image := Image.create_from_data(numbers.size(), 1, false, Image.FORMAT_RGBA8, bytes)
		image.convert(Image.FORMAT_R8 if highest <= 0xFF else Image.FORMAT_RG8)
		bytes = image.get_data()
	return Marshalls.raw_to_base64(bytes)


func _stamp() -> void:
	_counts.append(slots.size() - _stamped)
	_times.append(now)
	_frames.append(frame)
	_walls.append(int(Time.get_unix_time_from_system() * 1e6))
	_stamped = slots.size()
