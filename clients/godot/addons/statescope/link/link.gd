extends RefCounted
## The conversation with the server: hello, catalog, snapshot, batches, outcomes and goodbye.

signal commanded(command: Dictionary)
signal breakpoints_changed(breakpoints: Array)
signal watched_changed(machines: Array)
signal disconnected

const SsBacklog := preload("backlog.gd")
const SsIncoming := preload("incoming.gd")
const SsKeyframe := preload("keyframe.gd")
const SsSocket := preload("socket.gd")
const SsTrace := preload("../trace/trace.gd")
const SsWire := preload("../wire.gd")

# While nothing happens, the server is told this often that time has passed.
const _IDLE_MS := 100
# So that catching up costs no frame much.
const _BYTES_A_FLUSH := 1024 * 1024
const _MAX_OUTCOMES := 4096

var is_welcome := false

var _socket: SsSocket
var _trace: SsTrace
var _live: Dictionary
var _hello: Dictionary
var _backlog: SsBacklog
var _definitions_sent := 0
# The server has, or is being sent, every record before this.
var _sent := 0
var _snapshot: Array[PackedByteArray] = []
# Each is the position that it must follow, and its message.
var _outcomes: Array[Array] = []
var _idle_due_ms := 0
var _was_welcome := false
var _busy := false


func _init(socket: SsSocket, trace: SsTrace, live: Dictionary, hello: Dictionary, buffer_bytes: int) -> void:
	_socket = socket
	_trace = trace
	_live = live
	_hello = hello
	_backlog = SsBacklog.new(buffer_bytes, _take_keyframe)
	trace.sealed.connect(_on_sealed)
	socket.opened.connect(_on_opened)
	socket.received.connect(_on_received)
	socket.closed.connect(_on_closed)


func receive() -> void:
	_busy = true
	_socket.poll()
	_busy = false


## Sends what there is, as far as the socket takes it. Only between changes.
func flush() -> void:
	if _busy or not is_welcome:
		return
	_busy = true
	# Behind a slow server, records gather into fewer and fuller batches.
	if _send() and (_trace.slots or Time.get_ticks_msec() >= _idle_due_ms):
		_idle_due_ms = Time.get_ticks_msec() + _IDLE_MS
		_trace.seal()
		_send()
	_busy = false


## Queues the field of an Outcome message, to follow the records so far.
func answer(outcome: String) -> void:
	if _outcomes.size() >= _MAX_OUTCOMES:
		_socket.drop("it sends commands, and does not read their outcomes")
	elif is_welcome:
		_outcomes.append([_trace.position + _trace.slots.size(), outcome.to_utf8_buffer()])


## Waits for the server's welcome, unless there is no server.
func wait_for_welcome(seconds: float) -> void:
	var failures := _socket.failures
	var deadline := Time.get_ticks_msec() + int(seconds * 1000)
	while not is_welcome and _socket.failures == failures and Time.get_ticks_msec() < deadline:
		receive()
		OS.delay_msec(1)


## Sends the rest and a goodbye. It waits for a server that is there, and hardly for one that is not.
func finish(seconds: float) -> void:
	var deadline := Time.get_ticks_msec() + int(seconds * 1000)
	_trace.seal()
	receive()
	_socket.retry_now()
	wait_for_welcome(seconds if _was_welcome or _socket.is_open else seconds / 8)
	var said_goodbye := false
	# The server hangs up once it has committed the goodbye.
	while is_welcome:
		if not said_goodbye and _send():
			said_goodbye = true
			_socket.send(('"goodbye":{"position":%d}' % _trace.position).to_ascii_buffer())
		if Time.get_ticks_msec() >= deadline:
			break
		receive()
		OS.delay_msec(1)
	_socket.drop()


# Whether everything that is sealed has been sent, and there is room for more.
func _send() -> bool:
	var budget := _BYTES_A_FLUSH
	while budget > 0 and _socket.has_room():
		var message := _next_message()
		if message.is_empty():
			return true
		_socket.send(message)
		budget -= message.size()
	return false


func _next_message() -> PackedByteArray:
	if _snapshot.is_empty() and _sent < _backlog.first:
		_seal_records()
		_snapshot = _backlog.restart().messages()
		_sent = _backlog.first
	if _definitions_sent < _trace.catalog.size():
		var part := _trace.catalog.message(_definitions_sent)
		_definitions_sent = part[1]
		return str(part[0]).to_utf8_buffer()
	if _snapshot:
		return _snapshot.pop_front()
	if _outcomes and _outcomes[0][0] <= _sent:
		return _outcomes.pop_front()[1]
	if _sent < _backlog.end:
		var batch := _backlog.batch_at(_sent)
		_sent = batch[1]
		return batch[0]
	return PackedByteArray()


func _seal_records() -> void:
	if _trace.slots:
		_trace.seal()


func _take_keyframe() -> SsKeyframe:
	return SsKeyframe.new(_trace, _live)


func _on_sealed(field: PackedByteArray, first: int, end: int) -> void:
	if first < end:
		_backlog.add(field, end)
	elif is_welcome and _sent == end and _snapshot.is_empty() and _socket.has_room():
		_socket.send(field)


func _on_opened() -> void:
	_socket.send(('"hello":' + SsWire.json(_hello)).to_utf8_buffer())


func _on_received(message: Dictionary) -> void:
	if message.has("welcome") and not is_welcome:
		_take_welcome(SsIncoming.object(message, "welcome"))
	elif not is_welcome:
		return
	elif message.has("ack"):
		_backlog.forget_before(mini(SsIncoming.integer(message.ack, "position"), _sent))
	elif message.has("command"):
		commanded.emit(SsIncoming.object(message, "command"))
	elif message.has("breakpoints"):
		breakpoints_changed.emit(SsIncoming.list(message.breakpoints, "breakpoints"))
	elif message.has("watched"):
		watched_changed.emit(SsIncoming.list(message.watched, "machines"))


func _take_welcome(welcome: Dictionary) -> void:
	var position := SsIncoming.integer(welcome, "position")
	if position < 0 or position > _backlog.end:
		_socket.drop("it claims records that this game never made")
		return
	is_welcome = true
	_was_welcome = true
	_socket.trust()
	_definitions_sent = 0
	_sent = position
	_backlog.forget_before(position)
	breakpoints_changed.emit(SsIncoming.list(SsIncoming.object(welcome, "breakpoints"), "breakpoints"))


func _on_closed() -> void:
	if not is_welcome:
		return
	is_welcome = false
	_snapshot.clear()
	_outcomes.clear()
	# The next server may never have seen this recording, and can then start from here.
	_seal_records()
	_backlog.mark()
	disconnected.emit()
