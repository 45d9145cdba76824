extends RefCounted
## The game's connection to Statescope: joins the parts, and runs them in step with the game.

const SsAddress := preload("link/address.gd")
const SsBreakpoints := preload("control/breakpoints.gd")
const SsCommands := preload("control/commands.gd")
const SsDiscovery := preload("discovery/discovery.gd")
const SsEntry := preload("entry.gd")
const SsErrors := preload("trace/errors.gd")
const SsHold := preload("control/hold.gd")
const SsIncoming := preload("link/incoming.gd")
const SsLabels := preload("labels.gd")
const SsLink := preload("link/link.gd")
const SsRegistry := preload("registry.gd")
const SsRemoteEvents := preload("control/remote_events.gd")
const SsSettings := preload("settings.gd")
const SsSocket := preload("link/socket.gd")
const SsTrace := preload("trace/trace.gd")
const SsWatch := preload("watch.gd")
const SsWire := preload("wire.gd")

const _MAX_WATCHED := 1024
const _MIN_BUFFER_KIB := 64.0
const _HELD_NAP_MS := 4

var recording := Crypto.new().generate_random_bytes(8).hex_encode()
var trace := SsTrace.new()
var registry := SsRegistry.new(trace)
var discovery := SsDiscovery.new(registry)
var events := SsRemoteEvents.new(registry, name_for)
var labels := SsLabels.new(registry.live)
var hold := SsHold.new(trace)

var _settings: SsSettings
var _errors := SsErrors.new(trace)
var _breakpoints := SsBreakpoints.new(trace, registry.live)
var _commands: SsCommands
var _link: SsLink
var _tree: SceneTree
var _discovers := false
var _watched: Array[int] = []
# The sums of the frames' and of the physics ticks' lengths, which keep pace with each other.
var _frame_time := 0.0
var _physics_time := 0.0
var _is_blocking := false


## Null, after a warning, if the settings cannot work.
static func socket_for(settings: SsSettings) -> SsSocket:
	var address := SsAddress.new(settings.text("server/url"))
	var path := settings.text("server/certificate_authority")
	var authority := X509Certificate.new() if address.secure and path else null
	var fault := ""
	if not address.is_valid:
		fault = "the server's URL should be like http://127.0.0.1:7867; check STATESCOPE_URL and the project's settings"
	elif authority and not (FileAccess.file_exists(path) and authority.load(path) == OK):
		fault = "cannot read the certificate authority \"%s\"" % path
	if fault:
		push_warning("Statescope is not recording: " + fault)
		return null
	return SsSocket.new(address, TLSOptions.client(authority) if address.secure else null)


func _init(settings: SsSettings, socket: SsSocket) -> void:
	_settings = settings
	trace.with_values = settings.flag("record/values")
	trace.with_lines = settings.flag("record/source_lines")
	trace.reconsider()
	labels.shows_all = settings.flag("screen/labels")
	registry.can_pause = settings.allows_control and SsHold.is_possible()
	socket.count_errors = _errors.get.bind("count")
	var buffer_bytes := int(maxf(settings.number("server/buffer_kib"), _MIN_BUFFER_KIB) * 1024)
	_link = SsLink.new(socket, trace, registry.live, _hello(), buffer_bytes)
	_commands = SsCommands.new(trace, registry, hold, events, settings.allows_control)
	_link.commanded.connect(_commands.take)
	_link.watched_changed.connect(_on_watched_changed)
	_link.disconnected.connect(_on_disconnected)
	if settings.allows_control:
		_link.breakpoints_changed.connect(_breakpoints.replace)
	_commands.answered.connect(_link.answer)
	_breakpoints.hit.connect(_on_breakpoint_hit)
	_errors.noticed.connect(_commands.note_error)
	_errors.recorded.connect(_link.flush)


func start(tree: SceneTree) -> void:
	_tree = tree
	tree.process_frame.connect(_on_process_frame)
	tree.physics_frame.connect(_on_physics_frame)
	_errors.start()
	_link.receive()
	if SsHold.is_possible():
		_link.wait_for_welcome(_settings.number("server/wait_for_breakpoints"))
	_discovers = _settings.flag("record/discovery")
	if _discovers:
		discovery.start(tree)


func stop() -> void:
	_tree.process_frame.disconnect(_on_process_frame)
	_tree.physics_frame.disconnect(_on_physics_frame)
	_breakpoints.replace([])
	hold.resume()
	_errors.stop()
	_link.finish(_settings.number("server/flush_timeout") if SsHold.is_possible() else 0.0)
	if _discovers:
		discovery.stop()
	registry.clear()
	trace.express.stop()
	labels.clear()


## Runs after the game's own physics tick.
func end_tick() -> void:
	_observe()
	if hold.blocks():
		_block(true)


## Runs after the game's own frame.
func end_frame() -> void:
	_observe()
	registry.sweep()
	events.tick()
	_errors.tick()
	hold.end_frame()
	_exchange(true)
	if not labels.is_idle():
		labels.draw(_tree.root)
	if hold.blocks():
		_block(true)


func name_for(object: Object) -> String:
	return discovery.name_for(object as Node) if object is Node else SsWatch.type_name(object)


func _observe() -> void:
	if _discovers:
		discovery.tick()
	registry.poll()


func _exchange(is_safe: bool) -> void:
	_link.receive()
	_commands.run(is_safe)
	for id: int in _watched:
		var entry: SsEntry = registry.live.get(id)
		if entry and trace.with_values:
			entry.values.record_all()
	_link.flush()


# Holds the game right here. A command that needs a safe point lets it go on to the next one.
func _block(is_safe: bool) -> void:
	if _is_blocking:
		return
	_is_blocking = true
	var drawn := []
	while hold.blocks() and (is_safe or not _commands.needs_safe_point()):
		_exchange(is_safe)
		# As Godot's own debugger does, so that the window stays alive.
		DisplayServer.force_process_and_drop_events()
		var shown := [labels.selected, trace.position]
		if shown != drawn and DisplayServer.window_can_draw():
			drawn = shown
			labels.draw(_tree.root)
			RenderingServer.force_draw()
		OS.delay_msec(_HELD_NAP_MS)
	hold.after_blocking()
	_is_blocking = false


func _hello() -> Dictionary:
	var game := str(ProjectSettings.get_setting("application/config/name", ""))
	var tags := {engine = "Godot " + str(Engine.get_version_info().string), platform = OS.get_name()}
	# Its Stop button kills the game, which clients then do not show as a crash.
	if OS.has_feature("editor") and EngineDebugger.is_active():
		tags.editor = "Godot"
	return {
		protocol = 1, recording = recording, game = SsWire.text(game if game else "Godot"),
		build = SsWire.text(str(ProjectSettings.get_setting("application/config/version", ""))),
		tags = tags, token = SsWire.text(_settings.text("server/token")),
		key = Crypto.new().generate_random_bytes(16).hex_encode(),
		maxMessage = SsSocket.MAX_INCOMING_BYTES,
		allowControl = _settings.allows_control, started = int(Time.get_unix_time_from_system() * 1e6),
	}


func _on_process_frame() -> void:
	_frame_time += _tree.root.get_process_delta_time()
	trace.advance(int(_frame_time * 1e6), Engine.get_process_frames())


func _on_physics_frame() -> void:
	_physics_time += _tree.root.get_physics_process_delta_time()
	trace.advance(int(_physics_time * 1e6), Engine.get_process_frames())


func _on_breakpoint_hit() -> void:
	if hold.blocks() or not SsHold.is_possible():
		return
	var may_block := _commands.make_way()
	hold.pause()
	if may_block:
		_block(false)


# The dashboard watches the machine that is selected, and the one before it for a moment longer.
func _on_watched_changed(machines: Array) -> void:
	var before := _watched
	_watched = []
	for id: Variant in machines.slice(0, _MAX_WATCHED):
		_watched.append(SsIncoming.as_integer(id))
	var added := _watched.filter(func(id: int) -> bool: return id not in before)
	if added.size() == 1 or _watched.size() == 1:
		labels.selected = added[0] if added else _watched[0]
	if labels.selected not in _watched or not _settings.allows_control:
		labels.selected = 0


func _on_disconnected() -> void:
	_commands.forget_queued()
	_breakpoints.replace([])
	_on_watched_changed([])
	hold.resume()
