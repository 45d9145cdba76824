extends RefCounted
## A WebSocket that keeps trying to connect, and never waits.

signal opened
signal received(message: Dictionary)
signal closed

const SsAddress := preload("address.gd")
const SsIncoming := preload("incoming.gd")
const SsWire := preload("../wire.gd")

const MAX_INCOMING_BYTES := 64 * 1024

const _FIRST_RETRY_MS := 50
const _LAST_RETRY_MS := 1000
# After a server's refusal, and after a failure that Godot itself logs.
const _REFUSED_RETRY_MS := 5000
const _NOISY_RETRY_MS := 60000
const _HANDSHAKE_MS := 10000
const _HEARTBEAT_SECONDS := 10.0
const _MESSAGES_A_POLL := 256
const _CLOSE_NORMAL := 1000

var is_open := false
## How many connections have failed or ended.
var failures := 0
## Gives the number of errors that Godot has logged.
var count_errors := func() -> int: return 0

var _address: SsAddress
var _tls: TLSOptions
var _peer: WebSocketPeer
var _retry_ms := _FIRST_RETRY_MS
var _due_ms := 0
var _last_warning := ""


func _init(address: SsAddress, tls: TLSOptions) -> void:
	_address = address
	_tls = tls


func poll() -> void:
	if _peer == null:
		if Time.get_ticks_msec() >= _due_ms:
			_connect()
		return
	var errors: int = count_errors.call()
	_peer.poll()
	match _peer.get_ready_state():
		WebSocketPeer.STATE_OPEN:
			_read()
		WebSocketPeer.STATE_CONNECTING:
			if Time.get_ticks_msec() >= _due_ms:
				drop()
		_:
			if not is_open and count_errors.call() != errors:
				drop("the handshake failed; check the URL, and the certificate's authority", _NOISY_RETRY_MS)
			else:
				drop(_peer.get_close_reason() if _peer.get_close_code() != _CLOSE_NORMAL else "")


## Whether another message may be sent now. A stalled server's share waits in the backlog instead.
func has_room() -> bool:
	return (
		is_open and _peer.get_ready_state() == WebSocketPeer.STATE_OPEN
		and _peer.get_current_outbound_buffered_amount() == 0
	)


## Sends a GameMessage with this field.
func send(field: PackedByteArray) -> void:
	var message := str('{"clock":', Time.get_ticks_usec(), ",").to_ascii_buffer()
	message.append_array(field)
	message.append("}".unicode_at(0))
	_peer.send(message, WebSocketPeer.WRITE_MODE_TEXT)


## The server is a good one, so the next failure is retried soon.
func trust() -> void:
	_retry_ms = _FIRST_RETRY_MS


func retry_now() -> void:
	if _peer == null:
		_due_ms = 0


## Ends the connection. A fault is logged, unless it was the last one too.
func drop(fault := "", fault_retry_ms := _REFUSED_RETRY_MS) -> void:
	if _peer:
		_peer.close(-1)
	_peer = null
	failures += 1
	_due_ms = Time.get_ticks_msec() + (fault_retry_ms if fault else _retry_ms)
	_retry_ms = mini(_retry_ms * 2, _LAST_RETRY_MS)
	if fault and fault != _last_warning:
		_last_warning = fault
		push_warning("Statescope is not recording to %s: %s" % [_address.dashboard(), fault.strip_escapes()])
	if is_open:
		is_open = false
		closed.emit()


func _connect() -> void:
	_peer = WebSocketPeer.new()
	_peer.inbound_buffer_size = SsWire.MAX_MESSAGE_BYTES
	_peer.outbound_buffer_size = 2 * SsWire.MAX_MESSAGE_BYTES
	# From Godot 4.4, a server that vanishes without closing is noticed.
	_peer.set("heartbeat_interval", _HEARTBEAT_SECONDS)
	_due_ms = Time.get_ticks_msec() + _HANDSHAKE_MS
	if _peer.connect_to_url(_address.socket(), _tls) != OK:
		drop()


func _read() -> void:
	if not is_open:
		is_open = true
		opened.emit()
	for _turn: int in _MESSAGES_A_POLL:
		if _peer == null or _peer.get_available_packet_count() == 0:
			return
		var packet := _peer.get_packet()
		var message: Variant = SsIncoming.parse(packet.get_string_from_utf8()) if _peer.was_string_packet() else null
		if message is Dictionary:
			received.emit(message)
		else:
			drop("it sent something other than JSON")
