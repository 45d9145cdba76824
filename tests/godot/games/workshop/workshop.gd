extends "../ordered.gd"
## Machines that Statescope.watch() covers, and orders that exercise what is Godot's own.

const Clock := preload("clock.gd")
const Guard := preload("guard.gd")
const Lamp := preload("lamp.gd")
const Post := preload("post.gd")

var _guard := Guard.new()
var _clock := Clock.new()
var _lamp := Lamp.new()
var _coins := 0


func _ready() -> void:
	_guard.name = "Guard"
	_clock.name = "Clock"
	add_child(_guard)
	add_child(_clock)
	Statescope.watch(_guard, "current", {"states": _guard.get_children(), "force": _guard.go, "signal": _guard.changed})
	Statescope.watch(_clock, "phase")
	Statescope.watch(_lamp, "glow", {states = Lamp.Glow, name = "lamp"})
	Statescope.add_event("Alarm", _guard.go.bind(_guard.get_node("Chase")), _guard)
	Statescope.add_event("Pay", _pay)


func order_chase() -> void:
	_guard.go(_guard.get_node("Chase") as Post)


func order_chase_on_thread() -> void:
	var thread := Thread.new()
	thread.start(func() -> void:
		_lamp.turn(Lamp.Glow.BRIGHT)
		Statescope.bookmark("from a thread")
		Thread.set_thread_safety_checks_enabled(false)
		order_chase()
	)
	thread.wait_to_finish()


func order_flicker() -> void:
	_lamp.turn(Lamp.Glow.DIM)
	_lamp.turn(Lamp.Glow.OFF)


func order_tock() -> void:
	_clock.phase = "Tock"


func order_last_word() -> void:
	await get_tree().create_timer(0.01).timeout
	_clock.phase = "Stopped"
	_clock.queue_free()


func order_aim() -> void:
	_guard.target = _clock


func order_free_clock() -> void:
	_clock.free()


func order_drop_lamp() -> bool:
	var lamp: WeakRef = weakref(_lamp)
	_lamp = null
	return lamp.get_ref() == null


func order_move_guard() -> void:
	remove_child(_guard)
	await order_frames(5)
	add_child(_guard)


func order_fail(times: int) -> void:
	for _time: int in times:
		(_guard.get_node("Broken") as Post).enter()


## As when the editor's debugger halts the game at the error, and the user presses Stop.
func order_fail_and_hang() -> void:
	order_chase()
	order_fail(1)
	OS.delay_msec(600_000)


func order_watch_wrongly() -> void:
	Statescope.watch(_clock, "phaze")
	Statescope.watch(_clock, "phase", {stats = []})


func order_marked() -> int:
	return Statescope.get_indexed("_scope:labels:selected")


func order_coins() -> int:
	return _coins


func order_orders() -> String:
	return _guard.orders


func order_getter_runs() -> int:
	return _guard.getter_runs


func order_nodes() -> int:
	return get_tree().get_node_count()


## Spawns and frees machines, and gives the bytes in use afterwards.
func order_spawn(frames: int) -> int:
	for _frame: int in frames:
		var guards: Array[Guard] = []
		for _number: int in 10:
			guards.append(Guard.new())
			add_child(guards[-1], true)
			Statescope.watch(guards[-1], "current")
		await get_tree().process_frame
		for guard: Guard in guards:
			guard.free()
	await order_frames(5)
	return OS.get_static_memory_usage()


func _pay(amount: int) -> bool:
	_coins += maxi(amount, 0)
	return amount > 0
